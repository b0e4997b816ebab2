"""Where a list comes from: a bundled dictionary, a file, standard input or a Python value."""

import gzip
import itertools
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from treebuild.errors import InputError
from treebuild.files import FilePath, input_name
from treebuild.inputs.decoding import read_text
from treebuild.inputs.entries import MAX_ENTRIES, Entries, Reading, check_count

WordList = FilePath | Iterable[str] | Mapping[str, object]

BUNDLED = ("easy", "full")
MAX_BYTES = 64 * 2**20


def is_bundled(source: WordList | None) -> bool:
    return isinstance(source, str) and source in BUNDLED


def name_of(source: WordList) -> str:
    """What messages call a list."""
    if not isinstance(source, str | os.PathLike):
        return "The word list"
    return f"The {source} dictionary" if is_bundled(source) else input_name(source)


def bundled_words(name: str, shortest: int, longest: int) -> list[str]:
    """The words of a bundled dictionary that have these lengths, sorted."""
    packed = (Path(__file__).parent / "dictionaries" / f"{name}.txt.gz").read_bytes()
    text = "\n" + gzip.decompress(packed).decode("ascii")
    return re.findall(rf"\n(.{{{shortest},{longest}}})(?=\n)", text)


def read_entries(source: WordList, reading: Reading) -> Entries:
    """The entries of any list but a bundled one."""
    notes: list[str] = []
    text = None
    if isinstance(source, str | os.PathLike):
        text = read_text(source, MAX_BYTES, reading.encoding, notes.append)
    try:
        entries = _given_entries(source, reading) if text is None else _text_entries(text, reading)
    except InputError as error:
        raise InputError(f"{name_of(source)}: {error}") from None
    entries.notes += notes
    return entries


def _text_entries(text: str, reading: Reading) -> Entries:
    from treebuild.inputs.headings import is_word_heading

    check_count(text.count("\n"))
    letters = text.replace("\n", "")
    plain = letters.isalpha() and letters.islower() and not reading.weighted
    if plain and reading.word_column is None and not is_word_heading((words := text.split())[0]):
        return Entries(words)
    # Most lists are plain, and importing the reader of other layouts costs more than reading them.
    from treebuild.inputs.layout import parse_text

    return parse_text(text, reading)


def _given_entries(given: Any, reading: Reading) -> Entries:
    if hasattr(given, "to_csv"):  # A DataFrame or Series of pandas, whose index may be the words.
        from treebuild.inputs.layout import parse_csv

        return parse_csv(given.to_csv(index=given.index.dtype.kind not in "iu"), reading)
    if hasattr(given, "columns"):
        raise InputError("this is a table. Give its column of words, or a dict of word to weight.")
    words = [str(word) for word in itertools.islice(given, MAX_ENTRIES + 1)]
    check_count(len(words))
    weights = [str(weight) for weight in given.values()] if isinstance(given, Mapping) else []
    return Entries(words, weights, decimal_mark=".")
