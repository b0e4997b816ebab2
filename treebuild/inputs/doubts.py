"""Tables that could be misread in silence. Each is refused with the options that settle it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from treebuild.errors import InputError
from treebuild.inputs.grid import Column, Grid, TableReading
from treebuild.inputs.headings import is_weight_heading
from treebuild.inputs.numbers import is_number
from treebuild.text import quoted

# In a shorter table, an honest question may well tell every secret apart.
_ENOUGH_ROWS = 8
_MOST_NAMED = 5
_COST_NAME = re.compile(r"(?i)(costs?|prices?|minutes)( ?\(.*\))?:?")


def check_shape(grid: Grid, reading: TableReading, columns: list[Column]) -> None:
    """Refuse a table whose first row may be a secret, or whose secrets may be its columns."""
    replies = [c for c in columns if not c.is_all_different] or columns[1:]
    repeated = [c for c in replies if c.heading.casefold() in map(str.casefold, c.counts)]
    if reading.header is None and 2 * len(repeated) > max(len(replies), len(columns) - 1):
        raise InputError(
            f"{grid.place(repeated[0], grid.header_origin)}: {quoted(repeated[0].heading)} is also "
            "a reply in its column, like most of that row. If the row is a secret, say "
            "--no-header; if it names the columns, say --header."
        )
    names = columns[0].counts if columns else ()
    asking = [name for name in names if name.endswith("?") and name != "?"]
    settled = reading.transpose or reading.name_column is not None
    headed = any(column.heading.endswith("?") for column in grid.columns)
    if asking and not (settled or headed):
        raise InputError(
            f"{quoted(asking[0])} reads as a question, and no heading does. If the secrets are "
            f"the columns, say --transpose; if not, say --name-column {columns[0].number}."
        )


def check_row_of_numbers(grid: Grid, game: str, names: Column | None, asked: list[Column]) -> None:
    """Refuse a row that may hold costs: numbers among words, or odd numbers under such a name."""
    odd = _rows_of_lone_numbers(asked) if len(grid.origins) > 2 else []
    for row, name in enumerate(names.cells if names else ()):
        if _COST_NAME.fullmatch(name) and _holds_odd_numbers(row, asked):
            odd.append(row)
    if odd:
        name = quoted((names or grid.columns[0]).cells[odd[0]])
        where = "" if game == "key" else "use the game 'key' and "
        raise InputError(
            f"{grid.place(asked[0], grid.origins[odd[0]])}: the row {name} holds numbers unlike "
            f"the others' replies. If those are the questions' costs, {where}say --cost-row "
            f"{name}. If it is a secret, name such columns with --ask-column."
        )


def _rows_of_lone_numbers(columns: list[Column]) -> list[int]:
    """The rows that hold the only number in most of the columns of words."""
    rows: Counter[int] = Counter()
    worded = 0
    for column in columns:
        numbers = list(islice(filter(is_number, column.counts), 2))
        count = sum(column.counts[number] for number in numbers)
        worded += count < 2
        if count == 1:
            rows[column.cells.index(numbers[0])] += 1
    return [row for row, count in rows.items() if 2 * count > worded > 1]


def _holds_odd_numbers(row: int, columns: list[Column]) -> bool:
    """Whether each filled cell has a digit, and some cell is like no other of its column."""
    numeric = all(re.search(r"\d|^$", column.cells[row]) for column in columns)
    return numeric and any(column.counts[column.cells[row]] == 1 for column in columns)


def check_columns(
    grid: Grid,
    game: str,
    reading: TableReading,
    secrets: list[str],
    questions: list[Column],
    asked: list[Column],
) -> None:
    """Refuse all doubtful columns at once, so that one more run settles them."""
    own = set(secrets if game == "table" else ())
    found = [
        doubt
        for column in questions
        if game != "attributes" and column not in asked and column.heading not in own
        for doubt in islice(_no_question(column), 1)
    ]
    if reading.blank is None:
        blanks = (doubt for c in questions for doubt in _blank(grid, c, secrets, c.heading in own))
        found += islice(blanks, 1)
    found += islice((d for c in questions for d in _several_values(grid, c, game, reading)), 1)
    if found:
        raise InputError(" Also, ".join(found[:_MOST_NAMED]))


def _no_question(column: Column) -> Iterator[str]:
    ways = f"leave it out with --ignore-column {column.option}, or keep it with --ask-column"
    if is_weight_heading(column.heading) and column.heading[-1] != "?" and column.is_numeric:
        yield (
            f"{column} may hold weights. Use them with --weighted --weight-column "
            f"{column.option}, {ways}."
        )
    filled = len(column.cells) - column.counts[""]
    if len(column.counts) - ("" in column.counts) == filled >= _ENOUGH_ROWS:
        yield (
            f"{column} alone tells every secret apart, as a picture, a link or a number does "
            f"({quoted(max(column.counts))}). If it holds the names, say --name-column; "
            f"else {ways}."
        )


def _blank(grid: Grid, column: Column, secrets: list[str], is_own: bool) -> Iterator[str]:
    for row, text in enumerate(column.cells if "" in column.counts else ()):
        # A guess wins on the secret of its own name, so that cell may be empty.
        if not text and not (is_own and secrets[row] == column.heading):
            yield (
                f"{grid.place(column, grid.origins[row])}: {quoted(secrets[row])} has no reply to "
                f"{quoted(column.heading)}. Say what an empty cell means, as in --blank no, or "
                f"leave the column out with --ignore-column {column.option}."
            )


def _several_values(grid: Grid, column: Column, game: str, reading: TableReading) -> Iterator[str]:
    """A cell whose parts are replies elsewhere in its column, but which would be read whole."""
    usual = reading.value_separator
    marks = [","] if reading.split is None else []
    if game == "table" and usual:
        marks.append(usual)
    for mark in (mark for mark in marks if any(mark in text for text in column.counts)):
        between = re.compile(rf"\s*(?:{re.escape(mark)}|{re.escape(usual)})\s*")
        parts = {text: set(between.split(text.casefold())) - {""} for text in column.counts}
        seen = Counter(part for each in parts.values() for part in each)
        whole = {part for text in parts if mark not in text for part in parts[text]}
        for text in (text for text in parts if mark in text and len(parts[text]) > 1):
            all_seen = all(seen[part] > 1 for part in parts[text])
            may_be_several = all_seen or (game != "table" and not is_number(text))
            if (parts[text] & whole and may_be_several) or mark == reading.split:
                steps = ["use the game 'key'"] if game == "table" else []
                steps += ["say --split ,"] if mark == "," else []
                yield (
                    f"{grid.place(column, grid.origins[column.cells.index(text)])}: {quoted(text)} "
                    f"may be several replies. If so, {' and '.join(steps)} to part them; "
                    "if not, say --split none."
                )
