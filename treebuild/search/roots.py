"""The positions where a search starts."""

from collections.abc import Sequence

import numpy as np

from treebuild.search.engine import Engine
from treebuild.search.frontier import Choice, PositionNode
from treebuild.search.objectives import Method
from treebuild.search.problem import Indices, PackedTree, Position, Problem, subtrees_for, total_of
from treebuild.search.structs import GUESS, IMPOSSIBLE


class Ranking(PositionNode):
    """A position whose best few guesses are all wanted."""

    wanted = 1

    @property
    def ceiling(self) -> int:
        totals = sorted(total_of(choice.tree) for choice in self.choices.values())
        return totals[self.wanted - 1] if len(totals) >= self.wanted else IMPOSSIBLE

    @property
    def settled(self) -> bool:
        ceiling = self.ceiling
        assert self.guesses is not None
        return all(
            guess in self.choices and self.bound_of(guess) >= total_of(self.choices[guess].tree)
            for guess in self.guesses[self.bounds < ceiling].tolist()
        )

    def offer(self, tree: PackedTree | None) -> None:
        if tree:
            self.choice(tree.guess)
        super().offer(tree)


def root_node(
    engine: Engine, position: Position, method: Method, first: Sequence[int] = (), wanted: int = 0
) -> PositionNode:
    """A node for `position`, whose guess is one of `first` if that is not empty.

    If `wanted`, that many of the best among `first` are to be found.
    """
    node = (Ranking if wanted else PositionNode)(engine.problem, position, method)
    if isinstance(node, Ranking):
        node.wanted = wanted
    node.lower = engine.appraise(position, method).lower
    if first and node.lower < IMPOSSIBLE:
        _restrict(engine, node, first, max(wanted, 1))
    return node


def start_from(engine: Engine, node: PositionNode, nodes: Indices) -> None:
    """Offer a tree from another search, unless it is too deep or starts with the wrong guess."""
    guess = int(nodes[0, GUESS])
    choice = node.choices.get(guess)
    if choice and choice.parts is not None:
        secrets = [part.position.secrets for part in choice.parts]
        below = subtrees_for(engine.problem, nodes, secrets)
        for part, subtree in zip(choice.parts, below, strict=True):
            start_from(engine, part, subtree)
    else:
        node.offer(engine.appraise(node.position, node.method, nodes).tree)


def _restrict(engine: Engine, node: PositionNode, first: Sequence[int], copies: int) -> None:
    """Open `node` into `first`, with at most `copies` of each symmetric family."""
    left, kept = list(dict.fromkeys(first)), list[int]()
    while left and copies:
        kept += engine.thin(node.position, left)
        left, copies = sorted(set(left) - set(kept)), copies - 1
    spread = {guess: _spread(engine.problem, node.position, guess) for guess in kept}
    node.rivals = sorted(kept, key=spread.__getitem__)
    node.open(dict.fromkeys(node.rivals, node.lower))
    size = len(node.position.secrets)
    for guess in kept:
        if spread[guess] == size * size:
            _open_idle(engine, node.choice(guess))


def _spread(problem: Problem, position: Position, guess: int) -> int:
    """The sum of the squares of the losing parts."""
    return int((np.bincount(problem.cells[position.secrets, guess])[1:] ** 2).sum())


def _open_idle(engine: Engine, choice: Choice) -> None:
    """The kernels refuse a guess that tells nothing, but a forced one is still legal."""
    position = choice.node.position
    part = engine.appraise(position.after(choice.guess, position.secrets), choice.node.method)
    choice.idle = True
    choice.open([part])
