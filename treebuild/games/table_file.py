"""The table that defines a game: a row for each secret, and a column for each guess."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median_high

from treebuild.errors import InputError
from treebuild.files import FilePath, input_name
from treebuild.games.table import MAX_CELLS
from treebuild.inputs.decoding import read_text
from treebuild.inputs.entries import Entries, Reading
from treebuild.inputs.sheets import Row, sheet_rows
from treebuild.inputs.weights import Weight, summed_weights
from treebuild.text import Remark, counted, quoted

MAX_BYTES = 256 * 2**20


@dataclass
class ReplyTable:
    """`replies[s][g]` is the cell of a secret and a guess, both in the order of the file."""

    secrets: list[str]
    guesses: list[str]
    replies: list[Row]
    weights: dict[str, Weight] = field(default_factory=dict)


def read_reply_table(source: FilePath, reading: Reading, remark: Remark | None) -> ReplyTable:
    notes: list[str] = []
    text = read_text(source, MAX_BYTES, reading.encoding, notes.append)
    try:
        table = _parsed(sheet_rows(unicodedata.normalize("NFC", text), MAX_CELLS), reading, notes)
    except InputError as error:
        raise InputError(f"{input_name(source)}: {error}") from None
    if remark:
        sizes = counted(len(table.secrets), "secret"), counted(len(table.guesses), "question")
        remark(f"{input_name(source)}: {'; '.join(['read ' + ' by '.join(sizes), *notes])}.")
    return table


def _parsed(rows: dict[int, Row], reading: Reading, notes: list[str]) -> ReplyTable:
    top = _header_line(rows)
    if titles := [row[0] for line, row in rows.items() if line < top]:
        notes.append(f"skipped {counted(len(titles), 'title line')} ({quoted(titles[0])})")
    header, body = rows[top], {line: row for line, row in rows.items() if line > top}
    _check_names((f"line {top}, column {at}", name) for at, name in enumerate(header[1:], 2))
    _check_names((f"line {line}, column 1", row[0]) for line, row in body.items())
    for line, row in body.items():
        _complete(line, row, header)
    table = ReplyTable([row.pop(0) for row in body.values()], header[1:], [*body.values()])
    if reading.weighted:
        column = _weight_column(table.guesses, reading.weight_column)
        notes.append(f"weights from column {quoted(table.guesses.pop(column))}")
        entries = Entries(table.secrets, [row.pop(column) for row in table.replies], [*body])
        table.weights = summed_weights(entries, dict(enumerate(table.secrets)), reading.decimal)
    return table


def _header_line(rows: dict[int, Row]) -> int:
    """A title has one cell, or is narrower than the table and set apart from it."""
    width = max(median_high(map(len, rows.values())) if rows else 0, 2)
    wide = next((line for line, row in rows.items() if len(row) >= width), 0)
    apart = max((line for line in rows if line < wide and line + 1 not in rows), default=0)
    lines = [line for line, row in rows.items() if line > apart and len(row) > 1]
    if len(lines) < 2:
        raise InputError("a table needs a header of guesses, and a row of replies for each secret.")
    return lines[0]


def _check_names(names: Iterable[tuple[str, str]]) -> None:
    place_of: dict[str, str] = {}
    for place, name in names:
        if not name:
            raise InputError(f"{place}: the name is missing.")
        if place_of.setdefault(name, place) != place:
            raise InputError(f"{place}: {quoted(name)} is already the name at {place_of[name]}.")


def _complete(line: int, row: Row, header: Row) -> None:
    if len(row) > len(header):
        raise InputError(f"line {line}: it has {len(row)} cells, and the header {len(header)}.")
    row += [""] * (len(header) - len(row))
    for column, reply in enumerate(() if all(row) else row):
        # A guess wins on the secret of its own name, so that cell may be blank.
        if not reply and header[column] != row[0]:
            raise InputError(
                f"line {line}, column {column + 1}: {quoted(row[0])} has no reply "
                f"to {quoted(header[column])}. The cell is empty or missing."
            )


def _weight_column(guesses: Row, wanted: int | str | None) -> int:
    if wanted is None:
        raise InputError("any column may be a guess, so name the weights with --weight-column.")
    for column, name in enumerate(guesses):
        if str(wanted).lower() in (name.lower(), str(column + 2)):
            return column
    raise InputError(f"--weight-column names {quoted(str(wanted))}, which is not a column of it.")
