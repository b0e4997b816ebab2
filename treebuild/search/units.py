"""Units of work: plain data that any thread or machine with the same problem can run."""

from dataclasses import dataclass, field

from treebuild.search.objectives import Method
from treebuild.search.problem import Indices, PackedTree, Position
from treebuild.search.structs import IMPOSSIBLE

NO_BUDGET = 1 << 62


@dataclass(frozen=True)
class Unit:
    """Search `position`, or only the trees there that start with one of `guesses`.

    A method that proves looks for a total under `cutoff`. The others work at a `level` of width.
    `budget` limits the work, in vectors scanned. `start` is the best tree known.
    """

    position: Position
    method: Method
    guesses: tuple[int, ...] = ()
    cutoff: int = IMPOSSIBLE
    level: int = 0
    budget: int = NO_BUDGET
    start: Indices | None = None


@dataclass(frozen=True)
class Part:
    secrets: Indices
    lower: int
    tree: PackedTree | None
    one_ply: int = IMPOSSIBLE  # the bound from a scan alone, if that is known


@dataclass
class Report:
    """What a unit found. One that overran its budget says how to cut it smaller.

    `bounds` are proven: one for the position, or one for each guess that was begun. `finished`
    counts those that were seen through. An overrun position gives its `guesses`, each with a bound,
    best first. An overrun guess gives its `parts`.
    """

    bounds: list[int] = field(default_factory=list)
    finished: int = 0
    tree: PackedTree | None = None
    guesses: dict[int, int] | None = None
    parts: list[Part] | None = None
    nodes: int = 0
    work: int = 0
