"""Finding a list's entries: in a literal, a Hunspell file, running words or rows."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from treebuild.errors import InputError, located
from treebuild.inputs.columns import UNUSED_WEIGHTS, sheet_entries
from treebuild.inputs.entries import (
    EVERY_COLUMN,
    MAX_BYTES,
    MAX_CELLS,
    MAX_ENTRIES,
    Entries,
    Reading,
)
from treebuild.inputs.headings import is_weight_heading, is_word_heading
from treebuild.inputs.literals import Value, is_literal, parse_literals, record_sheet
from treebuild.inputs.numbers import is_number
from treebuild.inputs.rows import (
    Row,
    Sheet,
    best_separator,
    cells_of,
    check_limit,
    csv_rows,
    lines_of,
    sample,
    unquoted,
)
from treebuild.inputs.sources import Document, WordList, is_document, name_of, read_document
from treebuild.inputs.words import normalize
from treebuild.text import quoted

_ENTRIES = "lines or entries"
# In order of preference. A space stands for any run of blanks.
_SEPARATORS = "\t;|,:= "
_BETWEEN_WORDS = ",;|、\N{FULLWIDTH COMMA}"
_AFTER_STEM = r"(?:/\S|\s[a-z]{2}:\S)"
_STRING_OF_WORDS = re.compile(r"""[\w ]{1,80}= *+["'`]++([^"'`]++)["'`]++(?:\.split.*+)?;?\s*+""")
_COMMENT = re.compile(r"[#*%]|//|/\*|;+\s|--|<!--|[-=_+|: ]{3,}$")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//)(?![A-Z/]{3,}[!?0]?$).*")
_LATER_CELLS = re.compile(r"[\t,;].*")
_MARKER = re.compile(r"\s*+(?:[-*+•]\s|#?\d{1,9}(?:[.):]|\s-))\s*(?=[^\W\d]|[\"'])")
_NEXT_ON_LINE = re.compile(r"(?<=\d)[,;] *+(?=[^\W\d])|(?<=[^\W\d]),? ++(?=\d{1,9}[.)] )")


def read_entries(source: WordList, reading: Reading) -> Entries:
    """The entries of any list but a bundled one."""
    document = None
    if is_document(source):
        options = reading.encoding, reading.sheet
        document = read_document(source, MAX_BYTES, *options, insists=reading.insists)
    with located(name_of(source)):
        entries = _text_entries(document, reading) if document else _given_entries(source, reading)
    entries.notes += document.notes if document else []
    return entries


def _given_entries(given: Any, reading: Reading) -> Entries:
    if hasattr(given, "columns"):
        raise InputError("this is a table. Give its column of words, or a dict of word to weight.")
    words = [str(word) for word in itertools.islice(given, MAX_ENTRIES + 1)]
    check_limit(len(words), MAX_ENTRIES, _ENTRIES)
    weights = [str(weight) for weight in given.values()] if isinstance(given, Mapping) else []
    unused = reading.insists and not reading.weighted and any(map(is_number, weights[:1]))
    return Entries(words, weights, notes=[f"it holds numbers, {UNUSED_WEIGHTS}"] * unused)


def _text_entries(document: Document, reading: Reading) -> Entries:
    """The entries of a list in any of the layouts of docs/reference/word-lists.md."""
    text = document.text
    check_limit(text.count("\n"), MAX_ENTRIES, _ENTRIES)
    letters = text.replace("\n", "")
    if document.has_header:
        header, *rows = (row for _, row in csv_rows(text.splitlines(), ","))
        return sheet_entries(Sheet(rows, [*range(1, len(rows) + 1)], ",", header), reading)
    plain = letters.isalpha() and letters.islower() and not reading.weighted
    if plain and reading.word_column is None and not is_word_heading((every := text.split())[0]):
        return Entries(every)
    if re.match(r"\s*<(?!!--)[?!\w]", text) and "<" not in reading.alphabet:
        raise InputError("this is HTML or XML. Save the words as text or CSV.")
    if is_literal(text) and not (reading.alphabet and reading.is_word(text.split(None, 1)[0])):
        return _array_entries(text, reading)
    if words := _STRING_OF_WORDS.fullmatch(text):
        document = Document(words[1])
    every, separator = lines_of(document)
    lines = _Lines(every, reading)
    if not reading.alphabet and _is_hunspell(lines):
        stems = [[re.split(rf"{_AFTER_STEM}|\t", line)[0].strip()] for line in lines.texts]
        entries = sheet_entries(Sheet(stems, lines.numbers), reading)
        entries.notes.append("Hunspell's affix flags are not expanded")
    elif (first := _start_of_running_words(lines, reading)) is not None:
        entries = _every_word(lines, first, reading)
    else:
        separator = separator or _separator(sample(lines.texts), reading)
        entries = sheet_entries(_sheet(lines, separator), reading)
    entries.skipped += lines.comments
    return entries


class _Lines:
    """What the lines say, without comments, bullets and numbering, and where each stands."""

    def __init__(self, every: list[str], reading: Reading) -> None:
        self.numbers = [n for n, line in enumerate(every, 1) if line.strip(' \t,;"')]
        self.texts = [every[number - 1] for number in self.numbers]
        self.comments: list[str] = []
        if not all(map(reading.is_word, self.texts)):
            if len(self.texts) == 1 and not reading.alphabet:
                self._unfold(self.texts[0].strip())
            if "#" not in reading.alphabet and self.share(r"(.*\s)?#\d") > 1 / 2:
                # As in `Wordle #1: CRANE`, these number the puzzles and begin no comments.
                self.texts = [re.sub(r"#(?=\d)", "", line) for line in self.texts]
            self._drop_markers()
            self._drop_comments(reading)

    def share(self, pattern: str | re.Pattern[str]) -> float:
        """About what share of the lines begin with `pattern`."""
        some = [line[:200] for line in sample(self.texts) if not line.startswith("# ")]
        return sum(bool(re.match(pattern, line)) for line in some) / max(len(some), 1)

    def _unfold(self, line: str) -> None:
        """Give each entry of `crane 120, dough 45` or `1. crane 2. dough` a line of its own."""
        if line[-1:].isdecimal() or _MARKER.match(line):
            self.texts = _NEXT_ON_LINE.split(line, MAX_ENTRIES)
            check_limit(len(self.texts), MAX_ENTRIES, _ENTRIES)
            self.numbers *= len(self.texts)

    def _drop_markers(self) -> None:
        if self.share(_MARKER) > 1 / 2:
            self.texts = [
                x[found.end() :] if (found := _MARKER.match(x)) else x for x in self.texts
            ]

    def _drop_comments(self, reading: Reading) -> None:
        numbers, texts, closer = [], [], ""
        for number, line in zip(self.numbers, self.texts, strict=True):
            bare = line.strip()
            if closer or (_COMMENT.match(bare) and not reading.is_word(_LATER_CELLS.sub("", bare))):
                closer = closer or {"/*": "*/", "<!": "-->"}.get(bare[:2], "")
                closer = "" if closer in bare else closer
                self.comments.append(bare)
            elif bare:
                numbers.append(number)
                commented = ("#" in line or "//" in line) and '"' not in line
                texts.append(_TRAILING_COMMENT.sub("", line) if commented else line)
        if closer:
            raise InputError(f"a comment is never closed with {closer}.")
        self.numbers, self.texts = numbers, texts


def _is_hunspell(lines: _Lines) -> bool:
    """Whether stems with flags or fields, as in `walk/DG po:verb`, follow a count or are common."""
    share = lines.share(rf"[^\W\d][^\s/,;]*+{_AFTER_STEM}")
    return share > 1 / 3 or (share > 0 and lines.texts[0].strip().isdecimal())


def _tokens(text: str, reading: Reading, most: int) -> list[str]:
    marks = "".join(mark for mark in _BETWEEN_WORDS if mark not in reading.alphabet)
    return [unquoted(token) for token in re.split(rf"[\s{marks}]+", text, maxsplit=most) if token]


def _every_word(lines: _Lines, first: int, reading: Reading) -> Entries:
    text = "\n".join(lines.texts[first:])
    # Where commas part the entries, a phrase such as `ice cream` is one entry.
    if 2 * sum(map(text.count, ",;|")) >= text.count(" ") > 0 and not reading.alphabet:
        cells = re.split(r"[\n\t,;|]+", text, maxsplit=MAX_ENTRIES)
    else:
        cells = _tokens(text, reading, MAX_ENTRIES)
    check_limit(len(cells), MAX_ENTRIES, _ENTRIES)
    words = [word for cell in cells if (word := unquoted(cell))]
    several = 1 < len(lines.texts) - first < len(words)
    notes = ["every word of a line counts (--word-column takes one column)"] * several
    return Entries(words, skipped=lines.texts[:first], notes=notes)


def _start_of_running_words(lines: _Lines, reading: Reading) -> int | None:
    """In a list with many words to a line, the index of the first line after any title."""
    if reading.word_column == EVERY_COLUMN:
        return 0
    rows = [_tokens(line[:20_000], reading, 1000) for line in lines.texts[:200]]
    has_columns = reading.weighted or (reading.word_column is not None and reading.insists)
    if not rows or has_columns or _has_heading(rows):
        return None
    words = [normalize(token[:200]) for row in rows for token in row if reading.is_word(token)]
    *above, last = rows
    # The last line is the whole list if it stands alone, or dwarfs a few lines of title.
    dwarfs_them = len(above) < 5 and len(last) > max(2 * sum(map(len, above)), 8)
    is_list = len(last) > 1 and 3 * sum(map(reading.is_word, last)) > 2 * len(last)
    if is_list and (not above or (dwarfs_them and len(set(map(len, words))) > 1)):
        return len(above)
    if reading.alphabet and len({len(token) for row in rows for token in row}) == 1:
        return 0
    if sorted(map(len, rows))[len(rows) // 2] < 2 or not words:
        return None
    wrapped = lines.texts[0].rstrip().endswith(",") and not lines.texts[-1].rstrip().endswith(",")
    if len(words) == sum(map(len, rows)) and (wrapped or words == sorted(words)):
        return 0
    return _start_of_grid(rows, words)


def _start_of_grid(rows: list[Row], words: list[str]) -> int | None:
    """Where rows of different words of one length begin. Labels and definitions are not so."""
    length, count = Counter(map(len, words)).most_common(1)[0]
    if 4 * count <= 3 * sum(map(len, rows)) or 10 * len(set(words)) < 8 * len(words):
        return None
    alike = [sum(len(normalize(token)) == length for token in row) for row in rows]
    start = next((i for i, row in enumerate(rows) if 4 * alike[i] >= 3 * len(row)), 0)
    # A row that is as wide as the rest is a row of a table, and no title.
    return None if start and len(rows[start - 1]) == len(rows[start]) else start


def _has_heading(rows: list[Row]) -> bool:
    """Whether the first row names a column of words, and is not itself a row of such words."""
    first = rows[0]
    if len(rows) == 1:
        return bool(len(first) == 2 and is_word_heading(first[0]) and is_weight_heading(first[1]))
    unlike = not set(map(len, first)) <= set(map(len, rows[1]))
    return unlike and len(first) == len(rows[1]) and any(map(is_word_heading, first))


def _separator(lines: list[str], reading: Reading) -> str:
    """The separator that best sets a column of words apart; empty for one word to a line."""
    bare = [line.strip(" ")[:2000] for line in lines]
    marks = [mark for mark in _SEPARATORS if mark not in reading.alphabet]
    usual = [mark for mark in marks if 2 * sum(mark in line for line in bare) > len(bare)]

    def words_set_apart(rows: list[Row]) -> int:
        at = [i for row in rows for i, cell in enumerate(row) if reading.is_word(cell)]
        return max(Counter(at).values(), default=0)

    # A tab is never part of an entry. Where weights are wanted, most lines may lack theirs.
    # The slack is for a title or two, which may suit another separator better.
    usual = usual or (marks if reading.weighted else ["\t"])
    return best_separator(bare, usual, words_set_apart, slack=3 / 4)


def _sheet(lines: _Lines, separator: str) -> Sheet:
    if not separator:
        return Sheet([[unquoted(line)] for line in lines.texts], lines.numbers)
    check_limit(sum(line.count(separator) for line in lines.texts), MAX_CELLS, "cells")
    if separator != " ":
        with suppress(InputError):  # Not CSV after all, so its quotes are plain text.
            row_at = dict(csv_rows(lines.texts, separator))
            rows = [list(map(unquoted, row)) for row in row_at.values()]
            return Sheet(rows, [lines.numbers[at - 1] for at in row_at], separator)
    return Sheet([cells_of(line, separator) for line in lines.texts], lines.numbers, separator)


def _array_entries(text: str, reading: Reading) -> Entries:
    groups = [value for value in parse_literals(text, MAX_CELLS) if value.items]
    lists = _lists_in(Value("", 1, groups), reading, has_quotes=any(q in text for q in "\"'`"))
    named = [found for found in lists if found.key and found.key == reading.word_column]
    every = reading.word_column == EVERY_COLUMN
    if named or every:
        reading = replace(reading, word_column=None)
    if len(lists) != 1 and (every or reading.every_array or not lists):
        parts = [sheet_entries(_records([*found.items]), reading) for found in lists]
        return Entries(
            [word for part in parts for word in part.words],
            [weight for part in parts for weight in part.weights],
            [line for part in parts for line in part.lines],
            notes=[f"all of its {len(lists):,} lists are read"] * bool(lists),
        )
    chosen = named or [found for found in lists if (found.key or "").lower() == "words"] or lists
    if len(chosen) > 1:
        names = " and ".join(quoted(found.key or f"line {found.line}") for found in chosen[:2])
        raise InputError(
            f"it holds more than one list, such as {names}. Name one with --word-column, "
            f"or take every word with --word-column {EVERY_COLUMN}."
        )
    entries = sheet_entries(_records([*chosen[0].items]), reading)
    if len(lists) > 1:
        entries.notes.append(
            f"of its {len(lists):,} lists, only {quoted(chosen[0].key or '')} is read"
        )
    return entries


def _lists_in(group: Value, reading: Reading, has_quotes: bool) -> list[Value]:
    """The groups, at or below this one, that hold words."""
    items = [*group.items]
    inner = [item for item in items if item.items != ()]
    if not inner or (len(inner) == len(items) and _are_records(inner, reading)):
        # Where words are quoted, a bare one is a name in the program.
        is_code = has_quotes and all(item.is_bare and item.key is None for item in items)
        has_words = any(
            reading.is_word(text) for row in _records(sample(items)).rows for text in row
        )
        return [group] if has_words and not is_code else []
    if 2 * len(inner) < len(items) > 4 and not any(item.key for item in items):
        raise InputError(f"line {inner[0].line}: a bracket stands among the words.")
    inner = [item for item in inner if item.key not in ("meta", "metadata", "info")]
    found = [each for item in inner for each in _lists_in(item, reading, has_quotes)]
    return [replace(each, key=each.key or group.key) for each in found]


def _are_records(groups: list[Value], reading: Reading) -> bool:
    """Whether these are the rows of one table, and not lists in their own right."""
    first, last = groups[0].items, groups[-1].items
    if len(groups) == 1:
        return any(is_word_heading(item.key or "") and reading.is_word(item.text) for item in first)
    if {item.key for item in first if item.key} & {item.key for item in last}:
        return True
    plain = not any(value.key for value in (*groups, *first)) and not any(x.items for x in first)
    alike = groups[0].text == groups[-1].text and len(first) == len(last) > 1
    return plain and alike and not all(reading.is_word(item.text) for item in last)


def _records(items: list[Value]) -> Sheet:
    sheet = record_sheet(items, MAX_CELLS)
    if sheet.header and not sheet.header[0] and not any(map(is_word_heading, sheet.header)):
        sheet.header[0] = "word"  # The keys are the words, unless a field is called so.
    return sheet
