"""The trees that an equilibrium has found, and the best mixture of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treebuild.analysis.equilibrium.payoffs import Reals
from treebuild.games.game import Game
from treebuild.games.renaming import Renaming
from treebuild.games.rules import WIN
from treebuild.tree.mixture import Forest, Mixture, Outline, outline_of
from treebuild.tree.model import Node, games_played

# Chances are whole numbers that sum to about this, which small denominators divide.
_WHOLE = math.lcm(*range(1, 17)) << 12
_LEAST_GAIN = 1e-6


class _Measured(NamedTuple):
    outline: Outline
    lengths: NDArray[np.uint8]  # by secret


class _Stock:
    """Trees with one first guess. After each reply, any of their subtrees will do."""

    def __init__(self, game: Game, guess: str) -> None:
        parts = game.split(game.secrets, guess)
        # Numbered as in an outline, where the guess itself comes first.
        replies = [WIN, *sorted(parts.keys() - {WIN})]
        part_of = {s: number for number, reply in enumerate(replies) for s in parts.get(reply, ())}
        self._parts = np.array(list(map(part_of.__getitem__, game.secrets)))
        self.trees: list[_Measured] = []

    def best(self, weights: Reals) -> _Measured:
        lengths = np.array([tree.lengths for tree in self.trees])
        totals = [np.bincount(self._parts, each * weights) for each in lengths]
        chosen = np.argmin(totals, axis=0)
        outline = tuple(self.trees[tree].outline[part] for part, tree in enumerate(chosen))
        return _Measured(outline, lengths[chosen[self._parts], np.arange(len(self._parts))])


class Guessers:
    """`lengths` has the mean guesses by [tree, orbit], and `high` is that of the best mixture."""

    def __init__(self, renaming: Renaming) -> None:
        self._renaming, self._game = renaming, renaming.game
        self.orbits = renaming.orbits(self._game.secrets)
        self.sizes = np.array(list(map(len, self.orbits)), np.float64)
        number_of = {word: number for number, orbit in enumerate(self.orbits) for word in orbit}
        self._orbit_numbers = np.array(list(map(number_of.__getitem__, self._game.secrets)))
        self.lengths: Reals = np.zeros((0, len(self.orbits)))
        self.high = math.inf
        self._trees: list[_Measured] = []
        self._stocks: dict[str, _Stock] = {}
        self._best: list[tuple[int, _Measured]] = []

    def add(self, root: Node) -> None:
        length_of = {secret: len(path) for secret, path in games_played(self._game, root)}
        lengths = np.array(list(map(length_of.__getitem__, self._game.secrets)), np.uint8)
        tree = _Measured(outline_of(root), lengths)
        self._keep(tree)
        if root.branches:
            if root.guess not in self._stocks:
                self._stocks[root.guess] = _Stock(self._game, root.guess)
            self._stocks[root.guess].trees.append(tree)

    def graft(self, chances: Reals) -> bool:
        """Add the best tree against this hider that is made of found subtrees, if it is a gain."""
        weights = (chances / self.sizes)[self._orbit_numbers]
        grafts = (stock.best(weights) for stock in self._stocks.values() if stock.trees[1:])
        best = min(grafts, key=lambda tree: tree.lengths @ weights, default=None)
        if best is None or best.lengths @ weights > (self.lengths @ chances).min() - _LEAST_GAIN:
            return False
        self._keep(best)
        return True

    def _keep(self, tree: _Measured) -> None:
        self._trees.append(tree)
        by_orbit = np.bincount(self._orbit_numbers, tree.lengths) / self.sizes
        self.lengths = np.vstack([self.lengths, by_orbit])

    def drop(self, tree: int) -> None:
        dropped = self._trees.pop(tree)
        for stock in self._stocks.values():
            stock.trees = [each for each in stock.trees if each is not dropped]
        self.lengths = np.delete(self.lengths, tree, axis=0)

    def offer(self, chances: Reals) -> None:
        """Keep the mixture by these chances, if it is the best so far."""
        whole = (chances * _WHOLE).round()
        if (high := float((whole @ self.lengths).max() / whole.sum())) < self.high:
            chosen = zip(map(int, whole), self._trees, strict=True)
            self.high, self._best = high, [(chance, tree) for chance, tree in chosen if chance]

    def mixture(self, hide_weights: Sequence[int], total_bound: int) -> Mixture:
        chances, trees = zip(*self._best, strict=True)
        forest = Forest.of(self._game, (tree.outline for tree in trees))
        totals = sum(chance * tree.lengths.astype(np.int64) for chance, tree in self._best)
        figures = tuple(np.asarray(totals).tolist()), tuple(hide_weights), total_bound
        return Mixture(self._game, self._renaming, forest, chances, *figures)
