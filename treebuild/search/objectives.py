"""What a search minimizes, and the five ways in which a unit of work can look for it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

# In a steep race each turn costs this many times the one before.
_STEEP_GROWTH = 4


@dataclass(frozen=True)
class Objective:
    """The least total. A subclass prices the turns otherwise.

    Its bounds and its ordering of guesses are in the file `name`, in the ending's folder of
    kernels. They get `deadline`, a number of guesses made, to use as they will.
    """

    name: ClassVar[str] = "total"
    deadline: int = 0

    def price(self, of_guess: int, made: int) -> int:
        """What a guess of that price costs each unit of weight, after `made` earlier guesses."""
        return of_guess


TOTAL = Objective()


@dataclass(frozen=True)
class Misses(Objective):
    """The fewest misses: the weight that is still in play once `deadline` guesses are made."""

    name: ClassVar[str] = "misses"

    def price(self, of_guess: int, made: int) -> int:
        return int(made == self.deadline)


class Method(Enum):
    SOLVE = auto()  # the least total, or a proof that it reaches a cutoff
    RACE = auto()  # a low total, among a few guesses at each position
    FIT = auto()  # any tree within the turns left, or a proof that there is none
    NARROW_FIT = auto()  # the same, among a few guesses at each position
    STEEP_RACE = auto()  # a race in which late turns are so dear that a low total is a shallow tree

    @property
    def proves(self) -> bool:
        return self in (Method.SOLVE, Method.FIT)

    @property
    def only_fits(self) -> bool:
        """Whether every tree within the turns left counts as total 0."""
        return self in (Method.FIT, Method.NARROW_FIT)

    @property
    def counts_guesses(self) -> bool:
        """Whether totals are the game's own. The others order secrets by the turns they need."""
        return self in (Method.SOLVE, Method.RACE)

    @property
    def growth(self) -> int:
        """How many times as much each turn costs as the one before."""
        return _STEEP_GROWTH if self is Method.STEEP_RACE else 1

    @property
    def heuristic(self) -> "Method":
        """The search of limited width whose totals mean the same."""
        return {Method.SOLVE: Method.RACE, Method.FIT: Method.NARROW_FIT}.get(self, self)
