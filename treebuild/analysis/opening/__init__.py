"""The best fixed opening: `shortlist` finds likely ones, `plain` and `search` total them.

A key's is found by `key`. What the two searches share is here.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from treebuild.games.game import Game
from treebuild.matrix.openings import Share
from treebuild.solve.budget import Clock
from treebuild.solve.solver import Solver


@dataclass(frozen=True)
class Opening:
    """The guesses of `opening`, then the best play found, take `total` and no less than
    `total_bound`. No opening of its size takes less than `size_bound`; it is `optimal` if it does
    no worse than that.
    """

    opening: tuple[str, ...]
    total: int | float
    mean: float
    total_bound: int | float
    size_bound: int | float
    optimal: bool


class Tried(NamedTuple):
    """An opening with its scaled total and bound. It is `finished` if more work changes nothing."""

    total: int
    guesses: tuple[str, ...]
    bound: int
    finished: bool

    def joined(self, earlier: "Tried") -> "Tried":
        """The best of this and an earlier try of the same opening."""
        total, bound = min(self.total, earlier.total), max(self.bound, earlier.bound)
        return Tried(total, self.guesses, bound, self.finished or total == bound)


class Leaderboard(ABC):
    """The `top` best openings of `size` guesses that a search has tried so far."""

    def __init__(self, game: Game, size: int, top: int, clock: Clock, solver: Solver) -> None:
        self._game, self._size, self._top = game, size, top
        self._clock, self._solver = clock, solver
        self._tried: dict[Hashable, Tried] = {}
        self._size_bound = 0
        self.leaders: list[Tried] = []

    @abstractmethod
    def run(self, share: Share) -> list[Opening]:
        """Search until the proof or the clock's limit, and return the leaders."""

    def opening(self, tried: Tried) -> Opening:
        game, least = self._game, self._size_bound
        total, bound, size_bound = map(game.unscaled, (tried.total, max(tried.bound, least), least))
        optimal = tried.total == least
        return Opening(tried.guesses, total, game.mean(tried.total), bound, size_bound, optimal)

    @property
    def _cutoff(self) -> float:
        """The total that an opening must beat to be among the leaders."""
        return self.leaders[-1].total if len(self.leaders) == self._top else math.inf

    def _settled(self, key: Hashable) -> Tried | None:
        """The earlier try under `key`, if another would be of no use."""
        earlier = self._tried.get(key)
        return earlier if earlier and (earlier.finished or earlier.bound >= self._cutoff) else None
