"""The top of the search tree, held outside the kernels: what is known, and what is being done.

A position is first tried as one unit of work. If that overruns its budget the position is opened
into its guesses, and a guess that overruns is opened into its parts. So units stay short however
hard the proof, and there are always enough of them to share out.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from treebuild.search.objectives import Method
from treebuild.search.problem import (
    Indices,
    PackedTree,
    Position,
    Problem,
    Totals,
    joined,
    total_of,
)
from treebuild.search.structs import HARDNESS_PER_TURN, IMPOSSIBLE, urgency_of
from treebuild.search.units import Part

_OBJECT_BYTES = 1500

_ticks = itertools.count(1)


class PositionNode:
    """A position on the frontier. `lower` is proven, and `tree` is the best tree found.

    `guesses` is None until the position is opened, and then holds every guess that a proof must
    try, with `bounds` beside it. `rivals` are those that the search for good trees looks at.
    """

    def __init__(
        self, problem: Problem, position: Position, method: Method, parent: "Choice | None" = None
    ) -> None:
        self.problem, self.position, self.method, self.parent = problem, position, method, parent
        self.weight = int(problem.weights_for(method)[position.secrets].sum())
        self.lower, self.one_ply = 0, IMPOSSIBLE
        self.tree: PackedTree | None = None
        self.guesses: Indices | None = None
        self.bounds: Totals = np.zeros(0, np.int64)
        self.rivals: list[int] | None = None
        self.rivals_last = IMPOSSIBLE  # the last level for which there are enough of them
        self.choices: dict[int, Choice] = {}
        self.levels_done = 0
        self.guess_work = 0  # what a guess here took when last tried, which sizes a batch
        self.proving: set[int | None] = set()  # guesses in hand, or None for the whole position
        self.improving: set[int | None] = set()

    @property
    def upper(self) -> int:
        return total_of(self.tree)

    @property
    def ceiling(self) -> int:
        """The total that a guess must beat to be of interest."""
        return self.upper

    @property
    def settled(self) -> bool:
        return self.lower >= self.ceiling

    @property
    def listing_bytes(self) -> int:
        listed = 0 if self.guesses is None else self._index.nbytes + 12 * len(self.bounds)
        return listed + 40 * len(self.rivals or ())

    def touch(self) -> None:
        """Mark the guesses that lead here as just worked on."""
        if self.parent:
            self.parent.touched = next(_ticks)
            self.parent.node.touch()

    def hardness(self) -> float:
        needs = self.problem.needs[self.position.secrets].clip(max=64)
        return float((HARDNESS_PER_TURN**needs).sum())

    def urgency(self) -> float:
        """The higher, the sooner a part is tried for a fit. An endgame may sink the smallest."""
        if self.problem.endgames_lead and self.position.whole:
            return -len(self.position.secrets)
        counts = np.bincount(self.problem.needs[self.position.secrets]).tolist()
        return float(sum(count * urgency_of(need) for need, count in enumerate(counts)))

    def open(self, bounds: dict[int, int]) -> None:
        self.guesses = np.array(list(bounds), np.int32)
        self.bounds = np.array(list(bounds.values()), np.int64).clip(self.lower)
        self._index = np.full(self.problem.cells.shape[1], -1, np.int32)
        self._index[self.guesses] = np.arange(len(bounds))
        self.raise_bounds({guess: choice.lower for guess, choice in self.choices.items()})

    def choice(self, guess: int) -> "Choice":
        if guess not in self.choices:
            self.choices[guess] = Choice(self, guess)
            if self.tree and self.tree.guess == guess:
                self.choices[guess].tree = self.tree
        return self.choices[guess]

    def bound_of(self, guess: int) -> int:
        """A guess that the proof need not try is no better than one that it does."""
        return int(self.bounds.item(self._index.item(guess))) if self.lists(guess) else self.lower

    def lists(self, guess: int) -> bool:
        return self.guesses is not None and bool(self._index.item(guess) >= 0)

    def raise_bounds(self, bounds: dict[int, int]) -> None:
        if self.guesses is None:
            return
        # An item at a time, without numpy's scalars: a cluster reports thousands a second.
        index_of, known = self._index.data, self.bounds.data
        for guess, bound in bounds.items():
            if (index := index_of[guess]) >= 0 and bound > known[index]:
                known[index] = bound
        self.raise_lower(int(self.bounds.min(initial=IMPOSSIBLE)))

    def raise_lower(self, lower: int) -> None:
        if lower > self.lower:
            self.lower = lower
            if self.parent:
                self.parent.gather()

    def offer(self, tree: PackedTree | None) -> None:
        if tree is None:
            return
        if (choice := self.choices.get(tree.guess)) and tree.total < total_of(choice.tree):
            choice.tree = tree
        if not self.tree or (tree.total, tree.height) < (self.tree.total, self.tree.height):
            self.tree = tree
            if self.parent:
                self.parent.gather()


class Choice:
    """A guess at a position. `parts` is None until it is opened, and has the hardest last."""

    def __init__(self, node: PositionNode, guess: int) -> None:
        self.node, self.guess = node, guess
        price = int(node.problem.prices_for(node.method)[guess])
        self.cost = node.weight * node.position.objective.price(price, len(node.position.path))
        self.lower = 0
        self.tree: PackedTree | None = None
        self.parts: list[PositionNode] | None = None
        self.levels_done = 0
        # In a round of the proof, `sharers` must gain `lacking` on the bounds beside them.
        self.cutoff = self.rounds = self.lacking = 0
        self.sharers: list[tuple[PositionNode, int]] = []
        self.touched = 0
        self.idle = False  # it tells nothing, so no kernel will search it
        self._closed_total = IMPOSSIBLE

    @property
    def upper(self) -> int:
        """The best total found, even if its tree has been let go."""
        return min(total_of(self.tree), self._closed_total)

    def close(self) -> None:
        """Let go of the parts, and of the tree unless the position may want it."""
        if self.idle:
            return
        for part in self.parts or ():
            # A report may still be on its way to one.
            part.parent = None
        self.parts, self.sharers, self.cutoff = None, [], 0
        if self.upper > self.node.ceiling:
            self.tree, self._closed_total = None, self.upper

    def open(self, parts: list[Part]) -> None:
        above, self.parts = self.node, []
        for part in parts:
            position = above.position.after(self.guess, part.secrets)
            node = PositionNode(above.problem, position, above.method, self)
            node.lower, node.tree, node.one_ply = part.lower, part.tree, part.one_ply
            self.parts.append(node)
        self.parts.sort(
            key=PositionNode.urgency if above.method.only_fits else PositionNode.hardness
        )
        self.touched = next(_ticks)
        self.gather()

    def gather(self) -> None:
        """Pass up what the parts now add up to."""
        above, parts = self.node, self.parts or []
        self.lower = min(self.cost + sum(part.lower for part in parts), IMPOSSIBLE)
        total = self.cost + above.method.growth * sum(part.upper for part in parts)
        if total < total_of(self.tree):
            below = [part.tree.nodes for part in parts if part.tree]
            self.tree = PackedTree(
                joined(above.problem, above.position.secrets, self.guess, below), total
            )
            above.offer(self.tree)
        above.raise_bounds({self.guess: self.lower})


def trim(roots: Iterable[PositionNode], least: int, allowance: Callable[[], int]) -> None:
    """Keep within `allowance`: close the refuted guesses, then those least recently worked on.

    A closed guess keeps its bound and its best total, and the memo may have the rest.
    """
    choices = [choice for node in roots for choice in _live_choices(node)]
    sizes = {choice: _bytes_of(choice) for choice in choices}
    held = sum(sizes.values())
    if held <= least or held <= allowance():
        return
    # A guess is touched whenever anything below it is, so the deeper one closes first.
    for choice in sorted(choices, key=lambda choice: choice.touched):
        if 2 * held > allowance():
            held -= sizes[choice]
            choice.close()


def _live_choices(node: PositionNode) -> Iterator[Choice]:
    for choice in node.choices.values():
        if node.bound_of(choice.guess) >= min(node.ceiling, choice.upper):
            choice.close()
        yield choice
        for part in choice.parts or ():
            yield from _live_choices(part)


def _bytes_of(choice: Choice) -> int:
    trees = [choice.tree, *(part.tree for part in choice.parts or ())]
    return sum(tree.nodes.nbytes for tree in trees if tree) + sum(
        _OBJECT_BYTES + part.position.secrets.nbytes + part.listing_bytes
        for part in choice.parts or ()
    )
