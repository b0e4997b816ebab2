"""A key's best opening. Order matters, since a secret that is known pays for no later question.

An opening can only cost more than its own start does with free play after it. So the starts form
a tree, in which a start whose bound is no better than the leaders is not made longer.
"""

import math
from typing import NamedTuple

from treebuild.analysis.opening import Opening
from treebuild.games.game import Game
from treebuild.solve.budget import Budget, Clock
from treebuild.solve.solver import Solver
from treebuild.solve.task import Task

_FIRST_WORK, _WORK_RATIO = 3_000_000, 8


class _RatedOpening(NamedTuple):
    total: int
    questions: tuple[str, ...]
    bound: int
    finished: bool


class KeyOpeningSearch:
    def __init__(self, game: Game, size: int, top: int, clock: Clock, solver: Solver) -> None:
        self._game, self._size, self._top = game, size, top
        self._clock, self._solver = clock, solver
        self._tried: dict[tuple[str, ...], _RatedOpening] = {}
        self._work, self._size_bound = _FIRST_WORK, 0
        self.leaders: list[_RatedOpening] = []

    def opening(self, start: _RatedOpening) -> Opening:
        game, least = self._game, self._size_bound
        totals = map(game.unscaled, (start.total, max(start.bound, least), least))
        total, bound, size_bound = totals
        mean, optimal = game.mean(start.total), start.total == least
        return Opening(start.questions, total, mean, bound, size_bound, optimal)

    def run(self, _share: object) -> list[Opening]:
        """Go over the tree of starts with ever more work for each, until nothing is open."""
        self._try(tuple(sorted(self._game.guesses, key=self._game.price_of)[: self._size]))
        is_settled = False
        while not is_settled:
            bound, is_settled = self._explore(self._try(()))
            self._size_bound = max(self._size_bound, bound)
            self._work *= _WORK_RATIO
            is_settled |= self._clock.is_past()
        return list(map(self.opening, self.leaders))

    @property
    def _cutoff(self) -> float:
        return self.leaders[-1].total if len(self.leaders) == self._top else math.inf

    def _explore(self, start: _RatedOpening) -> tuple[int, bool]:
        """A bound on every opening that begins so, and whether more work could change nothing."""
        if start.bound >= self._cutoff:
            return start.bound, True
        if len(start.questions) == self._size:
            return start.bound, start.finished
        longer = []
        for question in self._game.guesses:
            if self._clock.is_past():
                return start.bound, False
            if question not in start.questions:
                longer.append(self._try((*start.questions, question), start.bound))
        bounds, settled = zip(*map(self._explore, sorted(longer)), strict=True)
        return min(bounds), all(settled)

    def _try(self, questions: tuple[str, ...], bound: int = 0) -> _RatedOpening:
        earlier = self._tried.get(questions)
        if earlier and (earlier.finished or earlier.bound >= self._cutoff):
            return earlier
        budget = Budget(None, self._work)
        solution = self._solver.solve(Task(opening=questions), budget, watch=self._clock.watch())
        total, bound = solution.best.total, max(solution.total_bound, bound)
        if earlier:
            total, bound = min(total, earlier.total), max(bound, earlier.bound)
        start = _RatedOpening(total, questions, bound, solution.finished or total == bound)
        self._tried[questions] = start
        if len(questions) == self._size:
            # Each set of questions is listed once, in its best order.
            ranked = sorted([start, *(each for each in self.leaders if each is not earlier)])
            best_of = {frozenset(each.questions): each for each in reversed(ranked)}
            self.leaders = sorted(best_of.values())[: self._top]
        return start
