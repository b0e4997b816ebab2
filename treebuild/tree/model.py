"""A strategy as a tree of guesses, with the options it was built under and what is proven."""

import reprlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from treebuild.errors import InputError
from treebuild.games.ending import KeyEnding
from treebuild.games.game import Game
from treebuild.tree import notebook_picture

Objective = Literal["mean", "worst", "misses"]

# No tree in a file is deeper.
MAX_DEPTH = 255
# The shipped tree for the daily puzzle, and the puzzle's limit, which a few of its games pass.
DAILY_TREE, DAILY_GUESSES = "wordle-daily", 6


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A guess, and the node that follows each reply after which the game goes on."""

    guess: str
    branches: "dict[str, Node]" = field(default_factory=dict, repr=False)

    # Comparing and pickling go through a flat list, since a tree may be too deep for recursion.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and _flat(self) == _flat(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unflattened, (_flat(self),)


_Flat = list[tuple[str, tuple[str, ...]]]


def _flat(root: Node) -> _Flat:
    """Each node's guess and replies, level by level."""
    nodes, flat = [root], []
    for node in nodes:
        replies = tuple(sorted(node.branches))
        nodes += map(node.branches.__getitem__, replies)
        flat.append((node.guess, replies))
    return flat


def _unflattened(flat: _Flat) -> Node:
    nodes = [Node(guess) for guess, _ in flat]
    children = iter(nodes[1:])
    for node, (_, replies) in zip(nodes, flat, strict=True):
        node.branches.update(zip(replies, children, strict=False))
    return nodes[0]


@dataclass(frozen=True)
class Options:
    """What a tree minimizes, and the limits on it. Its bounds hold under these alone.

    `within` goes with "misses": a miss is a secret that takes more guesses than that.
    """

    minimize: Objective = "mean"
    max_depth: int | None = None
    opening: tuple[str, ...] = ()
    first_from: tuple[str, ...] = ()
    within: int | None = None

    def __repr__(self) -> str:
        fields = (f"{name}={reprlib.repr(value)}" for name, value in vars(self).items())
        return f"Options({', '.join(fields)})"


def checked_within(within: int | None, is_wanted: bool = True, wanted_by: str = "") -> None:
    if within is None and is_wanted:
        raise InputError(f"{wanted_by} needs --within N: a miss takes more guesses than N.")
    if within is not None and not is_wanted:
        raise InputError(f"--within goes with {wanted_by}.")
    if within is not None and not 1 <= within < 1_000_000:
        raise InputError(f"--within must be from 1 to 999,999, not {within}.")


@dataclass(frozen=True)
class Figures:
    """What a strategy costs. `total` is in the game's scaled weights and prices.

    `histogram` counts the secrets by the length of their games. In a key it counts the subjects.
    """

    total: int
    histogram: dict[int, int]

    @classmethod
    def of(cls, game: Game, total: int, lengths: Mapping[str, int]) -> "Figures":
        return cls(total, dict(sorted(Counter(game.ending.by_name(lengths).values()).items())))

    @property
    def worst(self) -> int:
        return max(self.histogram)


@dataclass(frozen=True, repr=False)
class Tree:
    """A complete strategy for `game`.

    No strategy under the same options has a worst case below `worst_bound`, or a total below
    `total_bound` (scaled, like `figures`). When the worst case is minimized, `total_bound` is for
    trees no deeper than this one. `certificate` is empty, or a few secrets that on their own
    need `certified_depth` guesses. Where misses are minimized, none misses less weight than
    `misses_bound` (scaled), and the other two bounds hold whatever a strategy misses.
    The bounds of a tree `from_file` are that file's word.
    """

    game: Game
    options: Options
    root: Node
    figures: Figures
    total_bound: int
    worst_bound: int
    certificate: tuple[str, ...] = ()
    certified_depth: int = 0
    misses_bound: int = 0
    from_file: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        return f"<Tree {self.game.name}: total {self.total}, worst {self.worst}>"

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        return notebook_picture(self)

    @property
    def total(self) -> int | float:
        """The guesses, or their costs, summed over all secrets by the weights as given."""
        return self.game.unscaled(self.figures.total)

    @property
    def mean(self) -> float:
        return self.game.mean(self.figures.total)

    @property
    def worst(self) -> int:
        return self.figures.worst

    @cached_property
    def missed(self) -> int:
        """The scaled weight of its misses, or 0 unless it minimizes them."""
        within = self.options.within
        is_sure = within is None or self.worst <= within
        return 0 if is_sure else missed_weight(self.game, self.root, within or 0)

    @property
    def misses(self) -> int | float:
        """Their count, or their weight as given."""
        return self.game.unscaled_weight(self.missed)

    @property
    def optimal(self) -> bool:
        """Whether the minimized figure equals its proven bound."""
        if self.options.minimize == "worst":
            return self.worst == self.worst_bound
        if self.options.minimize == "misses":
            return self.missed == self.misses_bound
        return self.figures.total == self.total_bound

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        summary = {
            "game": self.game.name,
            "minimize": self.options.minimize,
            "secrets": sum(self.figures.histogram.values()),
            "total": self.total,
            "mean": self.mean,
            "worst": self.worst,
            "first_guess": self.root.guess,
            "total_bound": self.game.unscaled(self.total_bound),
            "worst_bound": self.worst_bound,
            "optimal": self.optimal,
            "histogram": {str(n): count for n, count in sorted(self.figures.histogram.items())},
        }
        if self.options.within is not None:
            bound = self.game.unscaled_weight(self.misses_bound)
            summary |= {"within": self.options.within, "misses": self.misses, "misses_bound": bound}
        if isinstance(ending := self.game.ending, KeyEnding):
            summary["cases"] = len(self.game.secrets)
            summary["undecided"] = list(map(list, ending.undecided))
        return summary


def bounded_depth(tree: Tree) -> int | None:
    """The depth of the trees that its bound on the total is about."""
    return tree.worst if tree.options.minimize == "worst" else tree.options.max_depth


# Picks a guess, given the secrets that are left and the guesses so far.
Choose = Callable[[list[str], tuple[str, ...]], str]


def grown_tree(game: Game, secrets: Sequence[str], choose: Choose) -> Node:
    """The tree for `secrets` whose every guess `choose` makes, depth first."""
    start: dict[str, Node] = {}  # holds the root, as branches hold every other node
    stack = [(start, "", list(secrets), tuple[str, ...]())]
    while stack:
        branches, reply, left, path = stack.pop()
        branches[reply] = node = Node(choose(left, path))
        parts = game.outcome(left, node.guess).open.items()
        stack += [(node.branches, reply, part, (*path, node.guess)) for reply, part in parts]
    return start[""]


def games_played(
    game: Game, root: Node, secrets: Sequence[str] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each of `secrets`, or else of all, with the guesses that a complete tree makes against it."""
    stack: list[tuple[Node, list[str], tuple[str, ...]]] = [
        (root, [*(secrets or game.secrets)], ())
    ]
    while stack:
        node, left, path = stack.pop()
        path += (node.guess,)
        over, going_on = game.outcome(left, node.guess)
        yield from ((secret, path) for part in over.values() for secret in part)
        stack += [(node.branches[reply], part, path) for reply, part in going_on.items()]


def measure(game: Game, root: Node) -> Figures:
    """The figures of a complete tree, by the plain rules."""
    total, lengths, weight_of = 0, {}, game.weight_of
    for secret, path in games_played(game, root):
        lengths[secret] = len(path)
        total += weight_of[secret] * (sum(map(game.price_of, path)) if game.prices else len(path))
    return Figures.of(game, total, lengths)


def missed_weight(game: Game, root: Node, within: int, secrets: Sequence[str] = ()) -> int:
    """The scaled weight of those `secrets`, or of all, that take more guesses than `within`."""
    played = games_played(game, root, secrets)
    return sum(game.weight_of[secret] for secret, path in played if len(path) > within)
