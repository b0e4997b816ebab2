"""From a list's rows to its entries: which rows are data, and which columns words and weights."""

import re

from treebuild.errors import InputError
from treebuild.inputs.entries import EVERY_COLUMN, Entries, Reading
from treebuild.inputs.headings import (
    is_rank_heading,
    is_total_label,
    is_weight_heading,
    is_word_heading,
)
from treebuild.inputs.numbers import ends_with_sum, is_number
from treebuild.inputs.rows import Row, Sheet, cell, column_named, sample
from treebuild.text import quoted

UNUSED_WEIGHTS = "which are not used without --weighted"

# Titles and headers are looked for in this many rows, and columns in this many cells of a row.
_HEAD = 40
_WIDEST = 200
_NO_NUMBER = re.compile(r"(?i)#?n/?a|nan|null|none|unknown|[-?\u2013\u2014]*")


def sheet_entries(sheet: Sheet, reading: Reading) -> Entries:
    column, whole = _word_column(sheet, reading) if sheet.rows else 0, sheet
    sheet, skipped = _trimmed(sheet, column, reading) if sheet.header is None else (sheet, [])
    entries = Entries([cell(row, column) for row in sheet.rows], lines=sheet.lines)
    entries.separator = sheet.separator
    entries.skipped = [sheet.separator.replace("\t", " ").join(row).strip() for row in skipped]
    if (
        whole.header is None
        and sheet.rows
        and not (skipped or _numeric_columns(sheet.rows, column))
    ):
        first, *later = sample(entries.words)
        if reading.is_word(first) and (is_word_heading(first) or _has_odd_case(first, later)):
            entries.notes.append(
                f"{quoted(first)} on line {sheet.lines[0]} is taken as an entry "
                f"(if it is a header, name it with --word-column)"
            )
    if len(_columns_of(sheet.rows)) > 1:
        entries.notes.append(f"words from {_name(sheet, column)}")
    if reading.weighted and sheet.rows:
        weights = _weight_column(sheet, column, reading)
        entries.weights = [cell(row, weights) for row in sheet.rows]
        entries.notes.append(f"weights from {_name(sheet, weights)}")
    elif reading.insists and (counts := _likely_weight_columns(sheet, column)):
        entries.notes.append(f"{_name(sheet, counts[0])} holds numbers, {UNUSED_WEIGHTS}")
    return entries


def _name(sheet: Sheet, column: int) -> str:
    name = cell(sheet.header, column)
    return f"column {quoted(name) if name else column + 1}"


def _headers(sheet: Sheet) -> list[Row]:
    return sheet.rows[:_HEAD] if sheet.header is None else [sheet.header]


def _chosen_column(sheet: Sheet, wanted: int | str, option: str) -> int:
    return column_named(wanted, option, _headers(sheet), max(map(len, sample(sheet.rows))))


def _word_column(sheet: Sheet, reading: Reading) -> int:
    likely = _likely_word_columns(sheet, reading)
    if reading.word_column is not None and (reading.insists or len(likely) > 1):
        return _chosen_column(sheet, reading.word_column, "--word-column")
    if len(likely) > 1:
        first, second = (f"{i + 1} ({quoted(cell(sheet.rows[-1], i))})" for i in likely[:2])
        raise InputError(
            f"columns {first} and {second} both hold words. Choose one, as in "
            f"--word-column {likely[0] + 1}, or take every word with --word-column {EVERY_COLUMN}."
        )
    return likely[0]


def _likely_word_columns(sheet: Sheet, reading: Reading) -> list[int]:
    """The columns that may be the list, after every sign that tells them apart."""
    columns = _columns_of(sheet.rows)
    words = {column: list(filter(reading.is_word, cells)) for column, cells in columns.items()}
    for column, heading in enumerate(_headers(sheet)[0] if reading.alphabet else ()):
        if is_weight_heading(heading):  # Its numbers may be made of the alphabet too.
            words.pop(column, None)
    most = max(map(len, words.values()), default=0)
    likely = [column for column in words if 3 * len(words[column]) >= 2 * most > 0]
    named = [i for i in likely if any(is_word_heading(cell(row, i)) for row in _headers(sheet)[:3])]
    if len(named) == 1 or not likely:
        return named or [0]
    # A column of labels, such as noun and verb, or of the words of definitions, repeats itself.
    variety = {column: len(set(words[column])) / len(words[column]) for column in likely}
    likely = [column for column in likely if variety[column] >= 0.8 * max(variety.values())]
    # A list for a game often has one length or is in capitals, unlike the text that follows it.
    of_one_length = [i for i in likely if len(set(map(len, words[i][1:]))) == 1]
    in_capitals = [i for i in likely if all(map(str.isupper, words[i][1:]))]
    # Definitions have more words in one row than in another, and the list is still sorted.
    first = [word.lower() for word in words[likely[0]][1:]]
    defined = sum(not all(cells[1:-1]) for cells in columns.values()) > 1 and first == sorted(first)
    return likely[:1] if likely[:1] in (of_one_length, in_capitals) or defined else likely


def _likely_weight_columns(sheet: Sheet, word_column: int) -> list[int]:
    numeric = _numeric_columns(sheet.rows, but=word_column)
    may_be_ranks = [i for i in numeric if i < word_column or len(numeric) > 1]
    ranks = [i for i in numeric if is_rank_heading(cell(sheet.header, i))]
    ranks += [i for i in may_be_ranks if _counts_rows(sheet, i)]
    likely = [column for column in numeric if column not in ranks]
    others = likely or [column for column in _columns_of(sheet.rows) if column != word_column]
    return [i for i in others if is_weight_heading(cell(sheet.header, i))] or likely


def _weight_column(sheet: Sheet, word_column: int, reading: Reading) -> int:
    if reading.weight_column is not None:
        return _chosen_column(sheet, reading.weight_column, "--weight-column")
    numeric = _numeric_columns(sheet.rows, but=word_column)
    likely = _likely_weight_columns(sheet, word_column)
    if len(likely) > 1:
        names = " and ".join(_name(sheet, column) for column in likely[:2])
        raise InputError(f"{names} both hold numbers. Choose the weights with --weight-column.")
    if numeric and not likely:
        raise InputError(
            f"{_name(sheet, numeric[0])} seems to number the rows, and no other holds "
            f"weights. If these are the weights, say --weight-column {numeric[0] + 1}."
        )
    column = likely[0] if likely else word_column + 1
    after = column + 1
    if (
        not cell(sheet.header, after)
        and after != word_column
        and (sheet.header or after not in numeric)
    ):
        _check_numbers_are_whole(sheet, column)
    return column


def _counts_rows(sheet: Sheet, column: int) -> bool:
    cells = [cell(row, column).rstrip(".") for row in sheet.rows[:100]]
    counts = ([str(n + first) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and cells in counts and not is_weight_heading(cell(sheet.header, column))


def _check_numbers_are_whole(sheet: Sheet, column: int) -> None:
    """Refuse `crane,1,200`, where a separator may have cut the weight in two."""
    for row, line in zip(sheet.rows, sheet.lines, strict=True):
        if cell(row, column + 1).isdecimal():
            raise InputError(
                f"line {line}: {quoted(row[column])} and {quoted(row[column + 1])} may be one "
                f"number. Join them, or take the first with --weight-column {column + 1}."
            )


def _columns_of(rows: list[Row]) -> dict[int, list[str]]:
    """A sample of each column that is not empty."""
    some = sample(rows)
    width = min(max(map(len, some), default=0), _WIDEST)
    columns = {column: [cell(row, column) for row in some] for column in range(width)}
    return {column: cells for column, cells in columns.items() if any(cells)}


def _numeric_columns(rows: list[Row], but: int) -> list[int]:
    columns = _columns_of(rows).items()
    return [i for i, cells in columns if i != but and 2 * sum(map(is_number, cells)) >= len(cells)]


def _trimmed(sheet: Sheet, column: int, reading: Reading) -> tuple[Sheet, list[Row]]:
    """The data of a sheet whose words are in `column`, under its header; and every other row."""
    rows, start = sheet.rows, 0
    numeric = _numeric_columns(rows[min(len(rows) // 2, _HEAD) :], but=column)
    while start < min(len(rows), _HEAD) and _is_caption(sheet, start, column, numeric, reading):
        start += 1
    stop = len(rows) - _ends_with_totals(rows[start:], column, numeric)
    data = Sheet(rows[start:stop], sheet.lines[start:stop], sheet.separator, [])
    is_title = start and len(rows[-1]) > 2 and len([*filter(None, rows[start - 1])]) == 1
    if start and len(rows[start - 1]) <= len(rows[-1]) + 1 and not is_title:
        data.header = rows[start - 1]
    return data, rows[:start] + rows[stop:]


def _is_caption(sheet: Sheet, at: int, column: int, numeric: list[int], reading: Reading) -> bool:
    """Whether a row above the data is a title or a header. In doubt it is data."""
    row = sheet.rows[at]
    word, numbers = cell(row, column), [cell(row, i) for i in numeric]
    later = [cell(each, column) for each in sample(sheet.rows[at + 1 :])]
    later = [each for each in later if reading.is_word(each) and not is_word_heading(each)]
    if not reading.is_word(word):
        is_header = is_word_heading(word) or any(map(is_weight_heading, row))
        return bool(later and (is_header or re.fullmatch(r"\d*|.* .*|.*:", word)))
    if numbers and all(map(is_number, numbers)):
        return False
    above = sheet.rows[at - 1] if at else []
    is_under_header = any(is_weight_heading(cell(above, i)) for i in numeric) or (
        is_word_heading(cell(above, column)) and len([*filter(None, above)]) > 1
    )
    if is_under_header and not any(map(is_weight_heading, numbers)):
        return False
    named = bool(is_word_heading(word))
    if word.lower() == str(reading.word_column).lower() and (reading.insists or named):
        return True
    # `words` and `guess` are words too, so even a heading must stand out from the list.
    odd_length = len(set(map(len, later))) == 1 and len(word) != len(later[0])
    is_sorted = len(later) > 4 and later == sorted(later)
    misfit = odd_length or (is_sorted and word.lower() > later[0].lower())
    odd_case = _has_odd_case(word, later)
    others = [text for i, text in enumerate(row) if text and i != column]
    if not others:
        apart = sheet.lines[at + 1 : at + 2] != [sheet.lines[at] + 1]
        return (misfit or odd_case) if named else misfit and odd_case and apart
    if any(map(is_weight_heading, others if named else numbers)):
        return True
    if _heads_labels(row, sheet.rows[at + 1 :]):
        return True
    stands_out = odd_length or (odd_case and (misfit or not is_sorted))
    if numbers:
        # Names where the numbers belong make an unknown header, or else a weight that is wrong.
        names = not re.search(r"\d", "".join(others)) and (named or not reading.weighted)
        names = names and not all(map(_NO_NUMBER.fullmatch, numbers))
        return stands_out or names or len(others) > len(sheet.rows[-1])
    headed = any(is_word_heading(cell(above, column)) for above in sheet.rows[:at])
    return (misfit or odd_case) if named else stands_out and len(later) > 2 and not headed


def _heads_labels(row: Row, below: list[Row]) -> bool:
    """Whether two columns or more repeat a few labels, such as yes and no, and `row` has none."""
    repeating = [i for i, cells in _columns_of(below).items() if 2 * len(set(cells)) < len(cells)]
    return len(repeating) > 1 and not any(
        cell(row, i) in ("", cell(other, i)) for other in below for i in repeating
    )


def _ends_with_totals(rows: list[Row], column: int, numeric: list[int]) -> bool:
    """`total` is a word too, so its row must hold a sum or stand out from the list."""
    if len(rows) < 2 or not numeric or not any(map(is_total_label, rows[-1])):
        return False
    *words, last = (cell(row, column) for row in rows)
    sums = (ends_with_sum([cell(row, i) for row in rows]) for i in numeric)
    return not last.isalpha() or _has_odd_case(last, words) or (len(rows) > 3 and any(sums))


def _has_odd_case(word: str, others: list[str]) -> bool:
    cases = {(other.islower(), other.isupper()) for other in others}
    return len(cases) == 1 and (word.islower(), word.isupper()) not in cases
