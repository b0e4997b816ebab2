"""From a table to entries: which column holds the words, and which their weights."""

from treebuild.errors import InputError
from treebuild.inputs.entries import EVERY_COLUMN, Entries, Reading, sample
from treebuild.inputs.headings import is_rank_heading, is_weight_heading, is_word_heading
from treebuild.inputs.sheets import Row
from treebuild.inputs.table import (
    HEAD,
    Table,
    cell,
    columns_of,
    has_odd_case,
    numeric_columns,
    trimmed,
)
from treebuild.inputs.words import normalize
from treebuild.text import counted, quoted


def table_entries(table: Table, reading: Reading) -> Entries:
    column, whole = _word_column(table, reading) if table.rows else 0, table
    table, skipped = trimmed(table, column, reading) if table.header is None else (table, [])
    entries = Entries([cell(row, column) for row in table.rows], lines=table.lines)
    entries.skipped = [table.separator.replace("\t", " ").join(row).strip() for row in skipped]
    if whole.header is None and table.rows and not (skipped or numeric_columns(table.rows, column)):
        first, *later = sample(entries.words)
        if reading.is_word(first) and (is_word_heading(first) or has_odd_case(first, later)):
            entries.notes.append(
                f"{quoted(first)} on line {table.lines[0]} is taken as an entry "
                f"(if it is a header, name it with --word-column)"
            )
    if len(columns_of(table.rows)) > 1:
        entries.notes.append(f"words from {_name(table, column)}")
    if reading.weighted and table.rows:
        weights = _weight_column(table, column, reading)
        entries.weights = [cell(row, weights) for row in table.rows]
        entries.notes.append(f"weights from {_name(table, weights)}")
        if table.separator == "," and not any("," in weight for weight in entries.weights):
            entries.decimal_mark = "."
    return entries


def _name(table: Table, column: int) -> str:
    name = cell(table.header, column)
    return f"column {quoted(name) if name else column + 1}"


def _headers(table: Table) -> list[Row]:
    return table.rows[:HEAD] if table.header is None else [table.header]


def _chosen_column(table: Table, wanted: int | str, option: str) -> int:
    """The column that an option names, by its number or its heading."""
    name, width = normalize(str(wanted)), max(map(len, sample(table.rows)))
    for header in [[str(number + 1) for number in range(width)], *_headers(table)]:
        if name in (names := [normalize(heading[:200]) for heading in header]):
            return names.index(name)
    raise InputError(
        f"{option} names the column {quoted(str(wanted))}, which is not among its "
        f"{counted(width, 'column')}. Give a heading, or a number from 1."
    )


def _word_column(table: Table, reading: Reading) -> int:
    likely = _likely_word_columns(table, reading)
    if reading.word_column is not None and (reading.insists or len(likely) > 1):
        return _chosen_column(table, reading.word_column, "--word-column")
    if len(likely) > 1:
        first, second = (f"{i + 1} ({quoted(cell(table.rows[-1], i))})" for i in likely[:2])
        raise InputError(
            f"columns {first} and {second} both hold words. Choose one, as in "
            f"--word-column {likely[0] + 1}, or take every word with --word-column {EVERY_COLUMN}."
        )
    return likely[0]


def _likely_word_columns(table: Table, reading: Reading) -> list[int]:
    """The columns that may be the list, after every sign that tells them apart."""
    columns = columns_of(table.rows)
    words = {column: list(filter(reading.is_word, cells)) for column, cells in columns.items()}
    for column, heading in enumerate(_headers(table)[0] if reading.alphabet else ()):
        if is_weight_heading(heading):  # Its numbers may be made of the alphabet too.
            words.pop(column, None)
    most = max(map(len, words.values()), default=0)
    likely = [column for column in words if 3 * len(words[column]) >= 2 * most > 0]
    named = [i for i in likely if any(is_word_heading(cell(row, i)) for row in _headers(table)[:3])]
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


def _weight_column(table: Table, word_column: int, reading: Reading) -> int:
    if reading.weight_column is not None:
        return _chosen_column(table, reading.weight_column, "--weight-column")
    numeric = numeric_columns(table.rows, but=word_column)
    may_be_ranks = [i for i in numeric if i < word_column or len(numeric) > 1]
    ranks = [i for i in numeric if is_rank_heading(cell(table.header, i))]
    ranks += [i for i in may_be_ranks if _counts_rows(table, i)]
    likely = [column for column in numeric if column not in ranks]
    others = likely or [column for column in columns_of(table.rows) if column != word_column]
    likely = [i for i in others if is_weight_heading(cell(table.header, i))] or likely
    if len(likely) > 1:
        names = " and ".join(_name(table, column) for column in likely[:2])
        raise InputError(f"{names} both hold numbers. Choose the weights with --weight-column.")
    if numeric and not likely:
        raise InputError(
            f"{_name(table, numeric[0])} seems to number the rows, and no other holds "
            f"weights. If these are the weights, say --weight-column {numeric[0] + 1}."
        )
    column = likely[0] if likely else word_column + 1
    after = column + 1
    if (
        not cell(table.header, after)
        and after != word_column
        and (table.header or after not in numeric)
    ):
        _check_numbers_are_whole(table, column)
    return column


def _counts_rows(table: Table, column: int) -> bool:
    cells = [cell(row, column).rstrip(".") for row in table.rows[:100]]
    counts = ([str(n + first) for n in range(len(cells))] for first in (0, 1))
    return len(cells) > 1 and cells in counts and not is_weight_heading(cell(table.header, column))


def _check_numbers_are_whole(table: Table, column: int) -> None:
    """Refuse `crane,1,200`, where a separator may have cut the weight in two."""
    for row, line in zip(table.rows, table.lines, strict=True):
        if cell(row, column + 1).isdecimal():
            raise InputError(
                f"line {line}: {quoted(row[column])} and {quoted(row[column + 1])} may be one "
                f"number. Join them, or take the first with --weight-column {column + 1}."
            )
