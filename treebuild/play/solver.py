"""What playing asks of a search. The caller supplies one, so that playing starts at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from treebuild.games.game import Game
from treebuild.games.rules import History
from treebuild.tree.model import Node, Objective

SEARCH_SECONDS = 3.0


class Solution(Protocol):
    """A tree for the secrets of one position; `total` is in scaled weights, counted from there."""

    @property
    def root(self) -> Node: ...
    @property
    def total(self) -> int: ...
    @property
    def worst(self) -> int: ...
    @property
    def proven(self) -> bool: ...


class Solver(Protocol):
    def solve(
        self,
        history: History,
        *,
        first: str | None = None,
        seconds: float | None = SEARCH_SECONDS,
        minimize: Objective = "mean",
    ) -> Solution: ...


SolverFactory = Callable[[Game], Solver]


class Plan(NamedTuple):
    """A way to finish from a position. `weight` is that of its secrets, scaled as `total` is."""

    root: Node
    total: int
    weight: int
    worst: int
    proven: bool
    searched: bool = True

    @property
    def mean(self) -> float:
        return self.total / self.weight


class Planner:
    """Plans positions of `game`, and makes no solver until one is needed."""

    def __init__(self, game: Game, new_solver: SolverFactory, seconds: float | None) -> None:
        self._game = game
        self._new_solver = new_solver
        self._seconds = seconds
        self._solvers: dict[bool, Solver] = {}

    def plan(
        self,
        history: History,
        secrets: Sequence[str],
        *,
        first: str | None = None,
        minimize: Objective = "mean",
    ) -> Plan:
        """The best plan found for `secrets`, which are all those that fit `history`."""
        game = weighed(self._game, secrets)
        weight = sum(game.weight_of[secret] for secret in secrets)
        if len(secrets) == 1 and first in (None, secrets[0]):
            return Plan(Node(secrets[0]), weight, weight, 1, True)
        weighted = bool(game.weights)
        if weighted not in self._solvers:
            self._solvers[weighted] = self._new_solver(game)
        solver = self._solvers[weighted]
        found = solver.solve(history, first=first, seconds=self._seconds, minimize=minimize)
        return Plan(found.root, found.total, weight, found.worst, found.proven)


def weighed(game: Game, secrets: Sequence[str]) -> Game:
    """`game`, without its weights if all of `secrets` weigh nothing: they then count equally."""
    if any(game.weight_of[secret] for secret in secrets):
        return game
    return replace(game, weights=(), weight_scale=1)
