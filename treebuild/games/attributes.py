"""Attribute games: the reply compares the secret's row of a table with the guess's."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from treebuild.errors import InputError
from treebuild.games.rules import NO, WIN, WIN_WORDS, Table
from treebuild.games.table import Tabled, check_size, check_texts, tabulated
from treebuild.text import printable

if TYPE_CHECKING:
    from treebuild.inputs.numbers import Number
    from treebuild.inputs.tables import SecretTable

ATTRIBUTES = "attributes"
MARKS = {"G": "equal", "Y": "partly", "B": "different", "+": "higher", "-": "lower"}

# These games show a partial match in orange, and none in red.
_TYPED = {
    "G": "g 🟩 🟢 ✅ green equal same",
    "Y": "y 🟨 🟧 🟡 🟠 yellow orange partly",
    "B": "b ⬛ ⬜ 🟥 🔴 ❌ black white grey gray red different",
    "+": "+ ^ ↑ ⬆ ▲ 🔼 🔺 ⏫ up higher",
    "-": "- \N{MINUS SIGN} v ↓ ⬇ ▼ 🔽 🔻 ⏬ down lower",
}
MARK_OF = {form: mark for mark, forms in _TYPED.items() for form in forms.split()}
_FORM = "|".join([*map(re.escape, sorted(MARK_OF, key=len, reverse=True)), "."])
# Gaps, the selector of an emoji's style, and what a chat adds to a name, as in `:red_square:`.
_PADDING = r"[\s,:_\ufe0f]|large|square|arrow"


class Attributes(Tabled, name=ATTRIBUTES):
    """Every secret is a guess. A reply of all G is no win where two secrets have equal rows."""

    @property
    def columns(self) -> tuple[str, ...]:
        return self.table.attributes

    def cells_of(self, guess: str) -> tuple[str, ...]:
        """The guess's own cell in each column."""
        return self.table.values[self.table.row_of[guess]]

    def marks_of(self, column: int) -> str:
        """The marks that a column can give."""
        return self._marks[column]

    def check(self) -> None:
        table, count = self.table, len(self.columns)
        check_texts("column", self.columns)
        texts = "".join(map("".join, table.values))
        replies = [reply for reply in table.replies if reply != NO or table.secrets[1:]]
        if not (
            count
            and table.guesses == table.secrets
            and list(map(len, table.values)) == [count] * len(table.secrets)
            and printable(texts) == texts
            and all(len(reply) == count and set(reply) <= MARKS.keys() for reply in replies)
        ):
            raise InputError("The table of an attribute game does not fit its columns.")

    def meaning(self) -> str:
        return (
            f"A reply marks each of {', '.join(self.columns)}: the secret's is G equal, "
            "Y partly equal, B different, + higher or - lower."
        )

    def typed_marks(self, text: str) -> str:
        """The marks that `text` holds as letters, words, squares or arrows, or else nothing."""
        tidy = re.sub(_PADDING, "", unicodedata.normalize("NFKC", text).lower())
        marks = [MARK_OF.get(form, "") for form in re.findall(_FORM, tidy)]
        return "".join(marks) if all(marks) else ""

    def typed_reply(self, text: str, guess: str) -> str | None:
        if text.strip().lower() in WIN_WORDS:
            return WIN
        marks = self.typed_marks(text)
        if len(marks) != len(self.columns) or not all(map(str.__contains__, self._marks, marks)):
            return None
        return WIN if set(marks) == {"G"} and marks not in self.table.column(guess) else marks

    def reply_form(self, guess: str) -> str:
        columns = (f"{name} ({' '.join(self._marks[at])})" for at, name in enumerate(self.columns))
        return f"a mark, square or arrow for each of {', '.join(columns)}"

    def miscount(self, guess: str, given: str, right: str) -> int:
        equal = "G" * len(self.columns)
        marks = (equal if reply == WIN else reply for reply in (given, right))
        return max(sum(map(str.__ne__, *marks)), 1)

    @cached_property
    def _marks(self) -> list[str]:
        replies = ["G" * len(self.columns), *(r for r in self.table.replies if r != NO)]
        return [
            "".join(filter(set(seen).__contains__, MARKS)) for seen in zip(*replies, strict=True)
        ]


def attribute_table(read: "SecretTable") -> Table:
    """The reply to each secret of `read` from each other."""
    check_size(len(read.secrets), len(read.secrets))
    check_texts("secret", read.secrets)
    check_texts("column", read.questions)
    # In order of name, so that the order of the file's rows changes no result.
    rows = sorted(range(len(read.secrets)), key=read.secrets.__getitem__)
    secrets = [read.secrets[row] for row in rows]
    columns = [[cells[row] for row in rows] for cells in read.cells]
    markers = [
        _ordered([read.numbers[name][row] for row in rows])
        if name in read.numbers
        else _sets(cells)
        for name, cells in zip(read.questions, columns, strict=True)
    ]
    table = tabulated(secrets, secrets, _replies(markers, len(secrets)))
    values = tuple(
        tuple(printable(", ".join(cell)) for cell in row) for row in zip(*columns, strict=True)
    )
    return Table(*(table.secrets,) * 2, table.replies, table.cells, tuple(read.questions), values)


# From a secret's row to the mark that it gives to each guess, in one column.
Marker = Callable[[int], bytes]


def _ordered(numbers: Sequence["Number | None"]) -> Marker:
    """A cell with no number, such as `unknown`, is neither higher nor lower than any."""
    known = sorted({number for number in numbers if number is not None})
    rank_of = {number: rank for rank, number in enumerate([*known, None])}
    ranks = list(map(rank_of.__getitem__, numbers))

    @cache
    def marks(rank: int) -> bytes:
        lower = b"+" if rank < len(known) else b"B"
        by_rank = (lower * rank + b"G").ljust(len(known), b"-") + b"B"
        return bytes(map(by_rank.__getitem__, ranks))

    return lambda row: marks(ranks[row])


def _sets(cells: Sequence[tuple[str, ...]]) -> Marker:
    holders: dict[str, list[int]] = {}
    for row, cell in enumerate(cells):
        for value in cell:
            holders.setdefault(value, []).append(row)

    @cache
    def marks(cell: tuple[str, ...]) -> bytes:
        found = bytearray(b"B" * len(cells))
        for value in cell:
            for row in holders[value]:
                found[row] = ord("G" if cells[row] == cell else "Y")
        return bytes(found)

    return lambda row: marks(cells[row])


def _replies(markers: Sequence[Marker], count: int) -> Iterator[list[str]]:
    """Each secret's replies, written column by column into one line and then cut apart."""
    step = len(markers) + 1
    line = bytearray(b" " * (step * count))
    for row in range(count):
        for column, marker in enumerate(markers):
            line[column::step] = marker(row)
        yield line.decode().split()
