"""A table of secrets by questions, for the games `table`, `key` and `attributes`."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treebuild.errors import InputError, located
from treebuild.files import input_name
from treebuild.inputs import doubts
from treebuild.inputs.grid import Column, Grid, TableReading, read_grid
from treebuild.inputs.headings import is_id_heading, is_weight_heading
from treebuild.inputs.numbers import (
    Number,
    Subject,
    decimal_mark,
    is_number,
    read_numbers,
    without_unit,
)
from treebuild.text import Remark, counted, quoted

Values = tuple[str, ...]

_EXAMPLE = "example"
# The end of `2.0` or `yes.`, which makes no other reply of it.
_IDLE_END = re.compile(r"(?<=\d)[.,]00?$|(?<=[^\W\d]{2})\.$")
_POINTER_TO_KEYS = "a game ends by guessing a name (the game 'key' ends once the answer is known)"


@dataclass(frozen=True)
class SecretTable:
    """What a table says, in the order of its file.

    `cells[question][secret]` holds a cell's values, sorted; in `table` there is always one.
    `weights` and `labels` go by secret and `costs` by question, and each is empty unless it was
    asked for. In `attributes`, `numbers` has each secret's number for every question that is
    ordered.
    """

    source: str
    secrets: list[str]
    questions: list[str]
    cells: list[list[Values]]
    weights: list[Number]
    labels: list[str]
    costs: list[Number]
    numbers: dict[str, list[Number | None]]


def read_table(source: Any, game: str, reading: TableReading, remark: Remark) -> SecretTable:
    """The table in a file, a DataFrame or a list of records, as `game` needs it.

    A table that leaves a doubt is refused. `remark` gets one line on how it was read.
    """
    name = input_name(source) if isinstance(source, str | os.PathLike) else "The table"
    if name == _EXAMPLE and not os.path.isfile(source):
        source = _example(game)
    grid = read_grid(source, reading, name)
    with located(name):
        table = _TableReader(grid, game, reading).table(name)
    column = "column" if game == "attributes" else "question"
    sizes = counted(len(table.secrets), "secret"), counted(len(table.questions), column)
    notes = ["read " + " by ".join(sizes), *grid.notes, *[_POINTER_TO_KEYS] * (game == "table")]
    remark(f"{name}: {'; '.join(notes)}.")
    return table


def _example(game: str) -> Path:
    path = Path(__file__).with_name("examples") / f"{game}.csv"
    if not path.exists():
        raise InputError(f"There is no file '{_EXAMPLE}', and no example for the game '{game}'.")
    return path


class _TableReader:
    """Gives each column its role, and then reads its cells."""

    def __init__(self, grid: Grid, game: str, reading: TableReading) -> None:
        self.grid, self.game, self.reading = grid, game, reading
        self.asked = grid.named(reading.ask_column, "--ask-column")
        self.weighing = grid.named(reading.weight_column, "--weight-column")
        self.labelling = grid.named(reading.label_column, "--label-column")
        self.merged: list[tuple[str, str]] = []
        naming = grid.named(reading.name_column, "--name-column")
        ignored = grid.named(reading.ignore_column, "--ignore-column")
        if both := set(ignored).intersection(self.asked + self.weighing + self.labelling + naming):
            raise InputError(f"{both.pop()} is both ignored and used. Drop one of the two options.")
        if reading.cost_row is not None:
            self.cost_row = grid.take_row(reading.cost_row, naming or grid.columns)
        if not grid.origins:
            raise InputError("it has no row but that of the costs.")

        taken = {*ignored, *self.weighing, *self.labelling}.difference(self.asked)
        free = [c for c in grid.columns if c not in taken and (c.heading or any(c.counts))]
        doubts.check_shape(grid, reading, free)
        unasked = [column for column in free if column not in self.asked]
        self.names = naming[0] if naming else self._name_column(unasked)
        numbering = [c for c in unasked if _counts_rows(c) and (c is free[0] or not c.heading)]
        numbering += [c for c in unasked[:1] if _is_id(c) and c not in numbering and not naming]
        self.left_out = ignored + [column for column in numbering if column is not self.names]
        self.questions = [c for c in free if c is not self.names and c not in self.left_out]

    def table(self, source: str) -> SecretTable:
        grid, reading, questions = self.grid, self.reading, self.questions
        if not questions:
            raise InputError("no column is left to be a question.")
        if reading.cost_row is None and (unasked := [c for c in questions if c not in self.asked]):
            doubts.check_row_of_numbers(grid, self.game, self.names, unasked)
        secrets = self._secrets()
        self._check_headings()
        if reading.weighted and not self.weighing:
            likely = [c.option for c in questions if is_weight_heading(c.heading)] + ["COLUMN"]
            raise InputError(f"say which column holds the weights: --weight-column {likely[0]}.")
        doubts.check_columns(grid, self.game, reading, secrets, questions, self.asked)
        cells = [self._cells(column) for column in questions]
        table = SecretTable(
            source,
            secrets,
            [column.heading for column in questions],
            cells,
            self._weights(secrets) if self.weighing else [],
            self._labels(secrets) if self.labelling else [],
            self._costs() if reading.cost_row is not None else [],
            self._ordered(cells) if self.game == "attributes" else {},
        )
        grid.notes[:0] = self._account(table)
        return table

    def _name_column(self, columns: list[Column]) -> Column | None:
        """The first, unless it cannot hold names. A key with labels does without."""
        if not columns:
            raise InputError("no column is left for the names. Choose one with --name-column.")
        first = columns[0]
        # In other games, a column of names that passes for a question is a doubt.
        may_be_code = self.game == "attributes" and _is_id(first)
        if first.is_all_different and not (first.is_numeric or may_be_code):
            return first
        texts = [c for c in columns if c.is_all_different and not c.is_numeric]
        if first.is_all_different and any(column.heading in first.counts for column in columns):
            return first  # These numbers are guessed, too.
        if _counts_rows(first) or (first.is_numeric and _is_id(first)):
            return [*texts, first][0]
        if called_so := [column for column in texts if "name" in column.heading.lower()]:
            return called_so[0]
        if 2 * sum(count for count in first.counts.values() if count > 1) <= len(first.cells):
            return first
        if len(texts) == 1:
            return texts[0]
        if self.labelling and not texts:
            return self.labelling[0] if self.labelling[0].is_all_different else None
        return first

    def _secrets(self) -> list[str]:
        grid, names = self.grid, self.names
        if names is None:
            return [f"row {number + 1}" for number in range(len(grid.origins))]
        if not names.is_all_different or "" in names.counts:
            places = (grid.place(names, origin) for origin in grid.origins)
            way = "If another column names the secrets, choose it with --name-column."
            if self.game == "key" and not self.labelling:
                way += f" If rows may share an answer, say --label-column {names.option}."
            _check_names(zip(places, names.cells, strict=True), way)
        return names.cells

    def _check_headings(self) -> None:
        grid = self.grid
        if column := next((each for each in self.questions if not each.heading), None):
            row = next(row for row, text in enumerate(column.cells) if text)
            raise InputError(
                f"{grid.place(column, grid.origins[row])}: {quoted(column.cells[row])} stands "
                f"under no heading. Mend the row or the header, or say --ignore-column "
                f"{column.number}."
            )
        headings = ((grid.place(c, grid.header_origin), c.heading) for c in self.questions)
        _check_names(headings, "Rename it, or leave it out by its number with --ignore-column.")

    def _cells(self, column: Column) -> list[Values]:
        mark = "" if self.game == "table" else self.reading.value_separator
        blank = " ".join(str(self.reading.blank or "").split())
        parts = {text: _parted(text or blank, mark) for text in column.counts}
        uses: Counter[str] = Counter()
        for text, each in parts.items():
            uses.update(dict.fromkeys(each, column.counts[text]))
        usual = self._usual_spellings(uses)
        values = {text: tuple(sorted({usual[x] for x in each})) for text, each in parts.items()}
        return list(map(values.__getitem__, column.cells))

    def _usual_spellings(self, uses: Counter[str]) -> dict[str, str]:
        """For each text, the commonest spelling of the same reply."""
        forms = {text: text if self.reading.keep_case else _plain(text) for text in uses}
        usual = {forms[text]: text for text in sorted(uses, key=lambda text: (uses[text], text))}
        self.merged += [(text, usual[form]) for text, form in forms.items() if text != usual[form]]
        return {text: usual[form] for text, form in forms.items()}

    def _numbers(self, texts: list[str], subject: Subject, signed: bool = False) -> list[Number]:
        texts = without_unit(texts)
        mark = decimal_mark(texts, subject, self.reading.decimal, self.grid.separator)
        return read_numbers(enumerate(texts), subject, mark, signed=signed)

    def _subject(self, column: Column, what: Callable[[int], str]) -> Subject:
        return lambda row: f"{self.grid.place(column, self.grid.origins[row])}: {what(row)}"

    def _weights(self, secrets: list[str]) -> list[Number]:
        (column,) = self.weighing
        subject = self._subject(column, lambda row: f"the weight of {quoted(secrets[row])}")
        if not any(weights := self._numbers(column.cells, subject)):
            raise InputError("every weight is zero, so there is no mean.")
        return weights

    def _labels(self, secrets: list[str]) -> list[str]:
        (column,) = self.labelling
        if "" in column.counts:
            subject = self._subject(column, lambda row: f"the label of {quoted(secrets[row])}")
            raise InputError(f"{subject(column.cells.index(''))} is missing.")
        return list(map(self._usual_spellings(column.counts).__getitem__, column.cells))

    def _costs(self) -> list[Number]:
        origin, cell_of = self.cost_row

        def subject(at: int) -> str:
            column = self.questions[at]
            return f"{self.grid.place(column, origin)}: the cost of {quoted(column.heading)}"

        try:
            costs = self._numbers([cell_of[column] for column in self.questions], subject)
        except InputError as error:
            advice = "If that column is not a question, give --ignore-column or --label-column."
            raise InputError(f"{error} {advice}") from None
        if 0 in costs:
            raise InputError(f"{subject(costs.index(0))} must be above zero.")
        return costs

    def _ordered(self, cells: list[list[Values]]) -> dict[str, list[Number | None]]:
        """The columns of numbers. Under half of the cells may hold one word, such as `unknown`."""
        unordered = self.grid.named(self.reading.unordered_column, "--unordered-column")
        found: dict[str, list[Number | None]] = {}
        for column, values in zip(self.questions, cells, strict=True):
            texts = ["|".join(cell) for cell in values]
            filled = [text for text in texts if re.search(r"\d|\|", text)]
            words = set(texts).difference(filled)
            is_numeric = len(words) < 2 and 2 * len(filled) > len(texts)
            if column in unordered or not (
                is_numeric and all(map(is_number, without_unit(filled)))
            ):
                continue
            subject = self._subject(column, lambda _: "the cell")
            numbers = self._numbers([filled[0] if t in words else t for t in texts], subject, True)
            pairs = zip(texts, numbers, strict=True)
            found[column.heading] = [None if text in words else number for text, number in pairs]
        return found

    def _account(self, table: SecretTable) -> list[str]:
        notes = [f"names from {self.names}" if self.names else "no column holds names"]
        notes += [f"weights from {column}" for column in self.weighing]
        notes += [f"labels from {column}" for column in self.labelling]
        if self.reading.cost_row is not None:
            notes.append(f"costs from row {quoted(str(self.reading.cost_row))}")
        if self.left_out:
            notes.append(f"left out {', '.join(map(str, self.left_out))}")
        if self.merged:
            text, usual = map(quoted, self.merged[0])
            notes.append(f"{text} is read as {usual}, and so on (--keep-case keeps them apart)")
        if self.game == "attributes":
            # A column that the real game does not compare would shift every later mark.
            marked = [
                quoted(heading) + " (higher or lower)" * (heading in table.numbers)
                for heading in table.questions
            ]
            notes.append(f"a reply has marks for {', '.join(marked)}")
        return notes


def _parted(cell: str, mark: str) -> list[str]:
    values = [value.strip() for value in cell.split(mark) if value.strip()] if mark else []
    return values or [cell]


def _plain(reply: str) -> str:
    """A reply without its case, its full-width forms and an idle end."""
    return _IDLE_END.sub("", unicodedata.normalize("NFKC", reply).casefold())


def _counts_rows(column: Column) -> bool:
    """Whether it holds 1, 2, 3 and so on, in some order."""
    numbers = [text.strip("#.") for text in column.counts]
    if not (column.is_all_different and all(n.isdecimal() and len(n) < 20 for n in numbers)):
        return False
    low, high = min(map(int, numbers)), max(map(int, numbers))
    return low <= 1 and high - low == len(numbers) - 1 and not is_weight_heading(column.heading)


def _is_id(column: Column) -> bool:
    """Whether it holds all-different codes: under `id` or the like, or numbers under no heading."""
    headed_so = is_id_heading(column.heading) or (not column.heading and column.is_numeric)
    return bool(headed_so) and column.is_all_different


def _check_names(names: Iterable[tuple[str, str]], way: str) -> None:
    place_of: dict[str, str] = {}
    for place, name in names:
        if not name:
            raise InputError(f"{place}: the name is missing. {way}")
        if name in place_of:
            raise InputError(f"{place}: {quoted(name)} is also the name at {place_of[name]}. {way}")
        place_of[name] = place
