"""Units of work: plain data that any thread or machine with the same problem can run."""

from dataclasses import dataclass, field

from treebuild.search.problem import Indices, Place, Plan
from treebuild.search.structs import IMPOSSIBLE

NO_BUDGET = 1 << 62


@dataclass(frozen=True)
class Unit:
    """Search `place`, or only the trees there that start with one of `guesses`.

    With no `level`, prove that the total is at least `cutoff`, or else find the least. With one,
    only look for a good tree. If `for_depth`, every tree within the cap has total 0.
    `budget` limits the work, in vectors scanned. `start` is the best tree known.
    """

    place: Place
    for_depth: bool
    guesses: tuple[int, ...] = ()
    cutoff: int = IMPOSSIBLE
    level: int | None = None
    budget: int = NO_BUDGET
    start: Indices | None = None


@dataclass(frozen=True)
class Part:
    secrets: Indices
    lower: int
    plan: Plan | None


@dataclass
class Report:
    """What a unit found. One that overran its budget says how to cut it smaller.

    `bounds` are proven: one for the place, or one for each guess that was begun. `finished` counts
    those that were seen through. An overrun place gives its `guesses`, each with a bound, best
    first. An overrun guess gives its `parts`.
    """

    bounds: list[int] = field(default_factory=list)
    finished: int = 0
    plan: Plan | None = None
    guesses: dict[int, int] | None = None
    parts: list[Part] | None = None
    nodes: int = 0
    work: int = 0
