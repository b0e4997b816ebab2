"""From lines of text to rows of cells."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from treebuild.errors import InputError
from treebuild.inputs.sources import Document
from treebuild.text import counted, quoted

T = TypeVar("T")
Row = list[str]

# Excel's way to name a separator, on a line of its own.
_NAMED_SEPARATOR = re.compile(r' *"?sep=([^\w"\n])"?[ ,;]*$', re.MULTILINE)


@dataclass
class Sheet:
    """Rows with their line numbers. While `header` is None, titles and a header are among them."""

    rows: list[Row]
    lines: list[int]
    separator: str = ""
    header: Row | None = None


def lines_of(document: Document) -> tuple[list[str], str]:
    """Every line, and their separator if the document tells it."""
    if named := _NAMED_SEPARATOR.match(document.text):
        return document.text[named.end() :].split("\n"), named[1]
    return document.text.split("\n"), document.separator


def best_separator(
    lines: list[str], marks: Iterable[str], fit: Callable[[list[Row]], int], slack: float = 1
) -> str:
    """The first of `marks` whose rows `fit` best, or within `slack` of it. Empty if none fits."""
    fits = {mark: fit([cells_of(line, mark) for line in lines if mark in line]) for mark in marks}
    best = max(fits.values(), default=0)
    return next((mark for mark in fits if fits[mark] >= slack * best > 0), "")


def csv_rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    """Each row, after the number of its first line."""
    ended = (line.rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {line}: a quote is astray, or a cell too long ({error}).") from None


def cells_of(line: str, separator: str) -> Row:
    """The cells of one line. A space stands for any run of blanks. A stray quote is plain text."""
    if '"' in line and separator != " ":
        with suppress(InputError):
            return [unquoted(text) for _, row in csv_rows([line], separator) for text in row]
    return [unquoted(text) for text in line.split(None if separator == " " else separator)]


def unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] in "\"'“\u2018" and text[-1] in "\"'”\u2019":
        return text[1:-1].strip()
    return text


def cell(row: Row | None, column: int) -> str:
    return row[column] if row and column < len(row) else ""


def sample(items: list[T]) -> list[T]:
    """A few hundred items from all over a list, the first among them."""
    return items[:: len(items) // 300 + 1]


def column_named(wanted: int | str, option: str, headers: Sequence[Row], width: int) -> int:
    """The index of the column that an option names, by its heading or else by its number."""
    name = " ".join(str(wanted).split())
    numbers = [str(number + 1) for number in range(width)]
    for header in [numbers] if isinstance(wanted, int) else [*headers, numbers]:
        for form in (str, str.casefold):
            if form(name) in (names := list(map(form, header))):
                return names.index(form(name))
    raise InputError(
        f"{option} names the column {quoted(name)}, which is not among its "
        f"{counted(width, 'column')}. Give a heading, or a number from 1."
    )


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"it has more than the limit of {limit:,} {what}.")
