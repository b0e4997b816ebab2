"""What a list holds before any game looks at it, and the options that settle how it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from treebuild.errors import InputError
from treebuild.inputs.numbers import Number, decimal_mark, read_numbers
from treebuild.inputs.words import is_word
from treebuild.text import quoted

MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 2_000_000
MAX_CELLS = 10_000_000
EVERY_COLUMN = "all"


@dataclass(frozen=True)
class Reading:
    """How to read a list. Only an ambiguous file needs an encoding, a sheet, columns or a mark.

    The symbols of an `alphabet` take the place of letters, and are never punctuation. A table's
    `names`, with their case folded, take the place of words. Unless the reading `insists`, its
    options were given for another list, and are used only where this one leaves a doubt. With
    `every_array`, a file of several lists gives the words of them all.
    """

    weighted: bool = False
    encoding: str | None = None
    sheet: str | None = None
    word_column: int | str | None = None
    weight_column: int | str | None = None
    decimal: str | None = None
    alphabet: str = ""
    names: frozenset[str] = frozenset()
    insists: bool = True
    every_array: bool = False

    def is_word(self, text: str) -> bool:
        if self.names:
            return text.casefold() in self.names
        if self.alphabet:
            return bool(text) and not text.lower().strip(self.alphabet.lower())
        return is_word(text)


@dataclass
class Entries:
    """A list's entries as they are written, and the weight of each if weights were asked for.

    `lines` holds the line of each entry, where that is known. `skipped` holds the lines that
    are not entries, such as titles and comments, and `notes` what else the user should hear.
    `separator` is what parted the cells: beside commas, a point is a decimal mark.
    """

    words: list[str]
    weights: list[str] = field(default_factory=list)
    lines: Sequence[int] = ()
    skipped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    separator: str = ","

    def summed_weights(self, secrets: dict[int, str], decimal: str | None) -> dict[str, Number]:
        """The weight of each of `secrets`, which are by entry. A repeated word gets the sum."""
        if not any(self.weights):
            raise InputError(f"{self._subject(min(secrets))} is missing. Each word needs one.")
        mark = decimal_mark(self.weights, self._subject, decimal, self.separator)
        weights = read_numbers(((at, self.weights[at]) for at in secrets), self._subject, mark)
        weight_of: dict[str, Number] = {}
        for secret, weight in zip(secrets.values(), weights, strict=True):
            weight_of[secret] = weight_of[secret] + weight if secret in weight_of else weight
        if not any(weights):
            raise InputError("every weight is zero, so there is no mean.")
        return weight_of

    def _subject(self, index: int) -> str:
        place = f"line {self.lines[index]}" if self.lines else f"entry {index + 1}"
        return f"{place}: the weight of {quoted(self.words[index])}"
