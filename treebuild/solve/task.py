"""What a solver is asked, and what it answers. Totals are in scaled weights."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from treebuild.games.rules import History
from treebuild.tree.model import Figures, Node, Options


class Goal(Enum):
    TOTAL = auto()  # the least total
    WORST = auto()  # the least worst case and then, if there is a time limit, the least total
    MISSES = auto()  # the least weight that takes more turns than `within`, and then the same
    FIT = auto()  # any tree within `max_depth`
    BOUND = auto()  # that no total is under `cutoff`, or else the least total
    RANKING = auto()  # the `top` guesses of `first_from`, by their least totals or misses


@dataclass(frozen=True)
class Task:
    """A goal for the secrets that fit `history`, or only for a `core` of them.

    Turns and totals count from there, with the `opening` among them. With `within` it counts
    misses, which takes a matrix that merges no secrets.
    """

    goal: Goal = Goal.TOTAL
    history: History = ()
    max_depth: int | None = None
    opening: tuple[str, ...] = ()
    first_from: tuple[str, ...] = ()
    core: tuple[str, ...] = ()
    top: int = 1
    cutoff: int = 0
    within: int | None = None

    @classmethod
    def of(cls, options: Options, history: History = ()) -> "Task":
        goal = {"mean": Goal.TOTAL, "worst": Goal.WORST, "misses": Goal.MISSES}[options.minimize]
        limits = options.max_depth, options.opening, options.first_from
        return cls(goal, history, *limits, within=options.within)


@dataclass(frozen=True)
class Strategy:
    """A tree for the secrets of a task. If `proven`, none does better by the task's goal.

    In a ranking both `total_bound` and `proven` are about the trees with this first guess, and
    `proven` also says that no guess after it, or left out, has a lower total. `misses` and
    `misses_bound` are for a task that counts them.
    """

    unpack: Callable[[], Node]
    figures: Figures
    total_bound: int
    proven: bool
    misses: int = 0
    misses_bound: int = 0
    from_file: bool = False  # whether its bounds are only a file's word

    @cached_property
    def root(self) -> Node:
        """Made when first wanted, since many callers want only the figures."""
        return self.unpack()

    @property
    def total(self) -> int:
        return self.figures.total

    @property
    def worst(self) -> int:
        return self.figures.worst


@dataclass(frozen=True)
class Solution:
    """The `strategies` found, best first: none, one, or several for a ranking.

    `total_bound` is for the trees within `max_depth`, which the search may have tightened.
    `finished` says that more time would add nothing: with no strategy, there is none.
    """

    strategies: list[Strategy]
    max_depth: int | None
    total_bound: int
    worst_bound: int
    finished: bool
    work: int

    @property
    def impossible(self) -> bool:
        return self.finished and not self.strategies

    @property
    def best(self) -> Strategy:
        """With no depth cap there always is one."""
        return self.strategies[0]
