"""What a list holds before any game looks at it, and the options that settle how it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from treebuild.errors import InputError
from treebuild.inputs.words import is_word

T = TypeVar("T")

MAX_ENTRIES = 2_000_000
MAX_CELLS = 10_000_000
EVERY_COLUMN = "all"


@dataclass(frozen=True)
class Reading:
    """How to read a list. Only an ambiguous file needs an encoding, columns or a mark.

    The symbols of an `alphabet` take the place of letters, and are never punctuation. Unless
    the reading `insists`, `word_column` is used only where the file leaves a doubt. With
    `every_array`, a file of several lists gives the words of them all.
    """

    weighted: bool = False
    encoding: str | None = None
    word_column: int | str | None = None
    weight_column: int | str | None = None
    decimal: str | None = None
    alphabet: str = ""
    insists: bool = True
    every_array: bool = False
    colors: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "alphabet", self.alphabet or self.colors)

    def is_word(self, text: str) -> bool:
        if self.alphabet:
            return bool(text) and not text.lower().strip(self.alphabet.lower())
        return is_word(text)


@dataclass
class Entries:
    """A list's entries as they are written, and the weight of each if weights were asked for.

    `lines` holds the line of each entry, where that is known. `skipped` holds the lines that
    are not entries, such as titles and comments, and `notes` what else the user should hear.
    `decimal_mark` is empty unless the format settles it.
    """

    words: list[str]
    weights: list[str] = field(default_factory=list)
    lines: Sequence[int] = ()
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    decimal_mark: str = ""

    def place(self, index: int) -> str:
        """Where a person finds an entry."""
        return f"line {self.lines[index]}" if self.lines else f"entry {index + 1}"


def sample(items: list[T]) -> list[T]:
    """A few hundred items from all over a list, the first among them."""
    return items[:: len(items) // 300 + 1]


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells or symbols.")


def check_count(count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"it has more than the limit of {MAX_ENTRIES:,} lines or entries.")
