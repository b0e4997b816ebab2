"""The cells of a game's table, by column, before any column has a role."""

import json
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from statistics import median_high
from typing import Any

from treebuild.errors import InputError, located
from treebuild.inputs.headings import is_total_label
from treebuild.inputs.literals import is_literal, largest_records
from treebuild.inputs.numbers import is_number
from treebuild.inputs.rows import (
    Row,
    Sheet,
    best_separator,
    check_limit,
    column_named,
    csv_rows,
    lines_of,
)
from treebuild.inputs.sources import Document, is_document, read_document
from treebuild.text import counted, quoted

ColumnName = int | str

MAX_BYTES = 256 * 2**20
MAX_CELLS = 50_000_000

_MARKDOWN_RULE = re.compile(r"(:?-{3,}:?)+")


@dataclass(frozen=True)
class TableReading:
    """How to read a table. Each field is the option of its name."""

    name_column: ColumnName | None = None
    ignore_column: ColumnName | tuple[ColumnName, ...] = ()
    ask_column: ColumnName | tuple[ColumnName, ...] = ()
    header: bool | None = None
    transpose: bool = False
    blank: str | None = None
    keep_case: bool = False
    split: str | None = None
    label_column: ColumnName | None = None
    cost_row: str | None = None
    unordered_column: ColumnName | tuple[ColumnName, ...] = ()
    weighted: bool = False
    weight_column: ColumnName | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    @property
    def value_separator(self) -> str:
        """What parts the values within a cell; empty if nothing does."""
        return "" if self.split == "none" else self.split or "|"


@dataclass(eq=False)
class Column:
    """`number` counts from 1. `origin` is the file's column, or its line if it was transposed."""

    number: int
    origin: int
    heading: str
    cells: list[str]

    def __str__(self) -> str:
        return f"column {self.option}"

    @property
    def option(self) -> str:
        """What an option takes to name this column."""
        unnamed = self.heading in ("", f"column {self.number}")
        return str(self.number) if unnamed else quoted(self.heading)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(self.cells)

    @property
    def is_all_different(self) -> bool:
        return len(self.counts) == len(self.cells)

    @property
    def is_numeric(self) -> bool:
        return 2 * sum(n for text, n in self.counts.items() if is_number(text)) > len(self.cells)


@dataclass
class Grid:
    """`origins` has the line of each row, or its column in the file if that was transposed."""

    columns: list[Column]
    origins: list[int]
    header_origin: int
    transposed: bool
    separator: str
    notes: list[str]
    unit: str = "line"

    def place(self, column: Column, origin: int) -> str:
        """Where a person finds a cell."""
        line, across = (column.origin, origin) if self.transposed else (origin, column.origin)
        return f"{self.unit} {line}, column {across}"

    def named(self, wanted: Any, option: str) -> list[Column]:
        """The columns that an option names: none, one or several."""
        names = [] if wanted is None else [wanted] if isinstance(wanted, str | int) else wanted
        header = [column.heading for column in self.columns]
        return [self.columns[column_named(name, option, [header], len(header))] for name in names]

    def take_row(self, name: str, among: list[Column]) -> tuple[int, dict[Column, str]]:
        """Remove the row that has this name in one of these columns; give its origin and cells."""
        wanted = " ".join(str(name).split()).casefold()
        for column in among:
            if (names := list(map(str.casefold, column.cells))).count(wanted) == 1:
                row = names.index(wanted)
                return self.origins.pop(row), {each: each.cells.pop(row) for each in self.columns}
        raise InputError(f"--cost-row names {quoted(str(name))}, and no one row has that name.")


def read_grid(source: Any, reading: TableReading, name: str) -> Grid:
    """The cells of a file, a DataFrame or a list of records, without titles and totals."""
    joint = reading.value_separator or "|"
    if is_document(source):
        document = read_document(source, MAX_BYTES, reading.encoding, reading.sheet, joint=joint)
    elif isinstance(source, list | tuple | dict):
        document = Document(json.dumps(source, default=str, indent=0))
    else:
        raise InputError("A table is the path of a file, a DataFrame or a list of records.")
    document.text = unicodedata.normalize("NFC", document.text)
    with located(name):
        sheet = _sheet(document, joint)
        document.text = ""  # A large one would add a quarter to the peak of memory.
        return _grid(sheet, reading, document.notes)


class _Tidy(dict[str, str]):
    """Cells with single blanks. Millions of them hold a few replies, and share those strings."""

    def __missing__(self, cell: str) -> str:
        return self.setdefault(cell, " ".join(cell.split()))


def _sheet(document: Document, joint: str) -> Sheet:
    """The filled rows."""
    tidy = _Tidy().__getitem__
    if not document.separator and is_literal(document.text):
        sheet = largest_records(document.text, joint, MAX_CELLS)
        rows = zip(sheet.lines, sheet.rows, strict=True)
    else:
        lines, separator = lines_of(document)
        sheet = Sheet([], [], separator or _even_separator([*filter(str.strip, lines[:200])][:50]))
        check_limit(document.text.count(sheet.separator), MAX_CELLS, "cells")
        rows = csv_rows(lines, sheet.separator)  # type: ignore[assignment]
    filled = [(line, cells) for line, row in rows if any(cells := [*map(tidy, row)])]
    if sheet.separator == "|":
        filled = [each for each in filled if not _MARKDOWN_RULE.fullmatch("".join(each[1]))]
    if sheet.header is not None:
        filled.insert(0, (1, [*map(tidy, sheet.header)]))
    header: Row | None = [] if sheet.header is not None or document.has_header else None
    return Sheet([row for _, row in filled], [line for line, _ in filled], sheet.separator, header)


def _even_separator(lines: list[str]) -> str:
    def evenness(rows: list[Row]) -> int:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    # Names and questions hold the later marks, so those come second.
    usual = [mark for mark in "\t;,|" if 2 * sum(mark in line for line in lines) > len(lines)]
    return best_separator(lines, usual or "\t;,|:~^/ ", evenness) or ","


def _grid(sheet: Sheet, reading: TableReading, notes: list[str]) -> Grid:
    has_header = reading.header is not False
    start, stop = 0, len(sheet.rows)
    if sheet.header is None and sheet.rows:
        start, stop = _extent(sheet, has_header and not reading.transpose)
    if skipped := sheet.rows[:start] + sheet.rows[stop:]:
        lines = counted(len(skipped), "title, note or total line")
        notes.append(f"skipped {lines} ({quoted(next(filter(None, skipped[0])))})")
    rows, lines_kept = sheet.rows[start:stop], sheet.lines[start:stop]
    unit = "line"
    if len(set(lines_kept[1:])) < len(rows) - 1:  # JSON may have all its records on one line.
        first = 0 if has_header else 1
        unit, lines_kept = "record", list(range(first, first + len(rows)))
    width = max(map(len, rows), default=0)
    check_limit(len(rows) * width, 2 * MAX_CELLS, "cells, empty or not")
    across = list(range(1, width + 1))
    if reading.transpose:
        every = enumerate(zip_longest(*rows, fillvalue=""), 1)
        turned = {number: list(column) for number, column in every if any(column)}
        rows, across, lines_kept = list(turned.values()), lines_kept, list(turned)
    if len(rows) <= has_header or len(across) < 2:
        raise InputError("a table needs a header of questions, and a row for each secret.")
    columns = []
    for number, cells in enumerate(map(list, zip_longest(*rows, fillvalue="")), 1):
        heading = cells.pop(0) if has_header else f"column {number}" * any(cells)
        columns.append(Column(number, across[number - 1], heading, cells))
    origins = lines_kept[has_header:]
    return Grid(columns, origins, lines_kept[0], reading.transpose, sheet.separator, notes, unit)


def _extent(sheet: Sheet, starts_full: bool) -> tuple[int, int]:
    """Where the table starts and stops among the rows.

    A title has one cell, or leaves half of a header's cells empty, or is narrow and set apart.
    Below the table may stand a row of totals, and notes of one cell that are set apart.
    """
    filled = [len(row) - row.count("") for row in sheet.rows]
    gaps = [at for at in range(1, len(filled)) if sheet.lines[at] > sheet.lines[at - 1] + 1]
    usual = max(median_high(filled), 2)
    wide = next((at for at, count in enumerate(filled) if count >= usual), 0)
    start = max((at for at in gaps if at <= wide and len(gaps) < len(filled) / 2), default=0)
    while start < wide and filled[start] <= max(1, starts_full * usual // 2):
        start += 1
    below = [at for at in gaps if at > start + 1]
    stop = below[0] if below and len(below) < 3 and max(filled[below[0] :]) == 1 else len(filled)
    label, *sums = filter(None, sheet.rows[stop - 1])
    return start, stop - bool(is_total_label(label) and sums and all(map(is_number, sums)))
