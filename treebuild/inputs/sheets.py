"""Rows of cells, as spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from treebuild.errors import InputError

Row = list[str]

# Excel's way to name a separator, on a line of its own.
NAMED_SEPARATOR = re.compile(r' *"?sep=([^\w"\n])"?[ ,;]*$', re.MULTILINE)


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


def sheet_rows(text: str, most_cells: int) -> dict[int, Row]:
    """The filled rows by line, without the empty cells around the table or after a row."""
    named = NAMED_SEPARATOR.match(text)
    lines = text[named.end() if named else 0 :].split("\n")
    separator = named[1] if named else max("\t;,|", key=lambda mark: _evenness(lines[:50], mark))
    if text.count(separator) > most_cells:
        raise InputError(f"it has more than the limit of {most_cells:,} cells.")
    # Millions of cells hold a few replies, so equal cells share one string.
    tidy = cache(lambda cell: " ".join(cell.split()))
    rows = {line: [*map(tidy, row)] for line, row in csv_rows(lines, separator)}
    rows = {line: row for line, row in rows.items() if any(row)}
    margin = min((row.index(next(filter(None, row))) for row in rows.values()), default=0)
    for row in rows.values():
        del row[:margin]
        while not row[-1]:
            row.pop()
    return rows


def _evenness(lines: list[str], separator: str) -> int:
    """How many lines have the commonest number of separators outside quotes."""
    counts = (re.sub('"[^"]*"', "", line).count(separator) for line in lines)
    return max(Counter(filter(None, counts)).values(), default=0)
