"""Rows of cells, and which of them are data: not titles, a header or a row of totals."""

import re
from dataclasses import dataclass

from treebuild.inputs.entries import Reading, sample
from treebuild.inputs.headings import is_total_label, is_weight_heading, is_word_heading
from treebuild.inputs.sheets import Row
from treebuild.inputs.weights import ends_with_sum, is_number

# Titles and headers are looked for in this many rows, and columns in this many cells of a row.
HEAD = 40
WIDEST = 200


@dataclass
class Table:
    """Rows with their line numbers. While `header` is None, titles and a header are among them."""

    rows: list[Row]
    lines: list[int]
    separator: str = ""
    header: Row | None = None


def cell(row: Row | None, column: int) -> str:
    return row[column] if row and column < len(row) else ""


def columns_of(rows: list[Row]) -> dict[int, list[str]]:
    """A sample of each column that is not empty."""
    some = sample(rows)
    width = min(max(map(len, some), default=0), WIDEST)
    columns = {column: [cell(row, column) for row in some] for column in range(width)}
    return {column: cells for column, cells in columns.items() if any(cells)}


def numeric_columns(rows: list[Row], but: int) -> list[int]:
    columns = columns_of(rows).items()
    return [i for i, cells in columns if i != but and 2 * sum(map(is_number, cells)) >= len(cells)]


def trimmed(table: Table, column: int, reading: Reading) -> tuple[Table, list[Row]]:
    """The data of a table whose words are in `column`, under its header; and every other row."""
    rows, start = table.rows, 0
    numeric = numeric_columns(rows[min(len(rows) // 2, HEAD) :], but=column)
    while start < min(len(rows), HEAD) and _is_caption(table, start, column, numeric, reading):
        start += 1
    stop = len(rows) - _ends_with_totals(rows[start:], column, numeric)
    data = Table(rows[start:stop], table.lines[start:stop], table.separator, [])
    if start and len(rows[start - 1]) <= len(rows[-1]) + 1:
        data.header = rows[start - 1]
    return data, rows[:start] + rows[stop:]


def _is_caption(table: Table, at: int, column: int, numeric: list[int], reading: Reading) -> bool:
    """Whether a row above the data is a title or a header. In doubt it is data."""
    row = table.rows[at]
    word, numbers = cell(row, column), [cell(row, i) for i in numeric]
    later = [cell(each, column) for each in sample(table.rows[at + 1 :])]
    later = [each for each in later if reading.is_word(each) and not is_word_heading(each)]
    if not reading.is_word(word):
        is_header = is_word_heading(word) or any(map(is_weight_heading, row))
        return bool(later and (is_header or re.fullmatch(r"\d*|.* .*|.*:", word)))
    if numbers and all(map(is_number, numbers)):
        return False
    named = bool(is_word_heading(word))
    if word.lower() == str(reading.word_column).lower() and (reading.insists or named):
        return True
    # `words` and `guess` are words too, so even a heading must stand out from the list.
    odd_length = len(set(map(len, later))) == 1 and len(word) != len(later[0])
    is_sorted = len(later) > 4 and later == sorted(later)
    misfit = odd_length or (is_sorted and word.lower() > later[0].lower())
    odd_case = has_odd_case(word, later)
    others = [text for i, text in enumerate(row) if text and i != column]
    if not others:
        apart = table.lines[at + 1 : at + 2] != [table.lines[at] + 1]
        return (misfit or odd_case) if named else misfit and odd_case and apart
    if any(map(is_weight_heading, others if named else numbers)):
        return True
    stands_out = odd_length or (odd_case and (misfit or not is_sorted))
    if numbers:
        # Names where the numbers belong make an unknown header, or else a weight that is wrong.
        names = not re.search(r"\d", "".join(others)) and (named or not reading.weighted)
        return stands_out or names or len(others) > len(table.rows[-1])
    headed = any(is_word_heading(cell(above, column)) for above in table.rows[:at])
    return (misfit or odd_case) if named else stands_out and len(later) > 2 and not headed


def _ends_with_totals(rows: list[Row], column: int, numeric: list[int]) -> bool:
    """`total` is a word too, so its row must hold a sum or stand out from the list."""
    if len(rows) < 2 or not numeric or not any(map(is_total_label, rows[-1])):
        return False
    *words, last = (cell(row, column) for row in rows)
    sums = (ends_with_sum([cell(row, i) for row in rows]) for i in numeric)
    return not last.isalpha() or has_odd_case(last, words) or (len(rows) > 3 and any(sums))


def has_odd_case(word: str, others: list[str]) -> bool:
    cases = {(other.islower(), other.isupper()) for other in others}
    return len(cases) == 1 and (word.islower(), word.isupper()) not in cases
