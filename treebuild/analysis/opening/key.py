"""A key's best opening. Order matters, since a secret that is known pays for no later question.

An opening can only cost more than its own start does with free play after it. So the starts form
a tree, in which a start whose bound is no better than the leaders is not made longer.
"""

from treebuild.analysis.opening import Leaderboard, Opening, Tried
from treebuild.solve.budget import Budget
from treebuild.solve.task import Task

_FIRST_WORK, _WORK_RATIO = 3_000_000, 8


class KeyOpeningSearch(Leaderboard):
    _work = _FIRST_WORK

    def run(self, share: object) -> list[Opening]:
        """Go over the tree of starts with ever more work for each, until nothing is open."""
        self._try(tuple(sorted(self._game.guesses, key=self._game.price_of)[: self._size]))
        is_settled = False
        while not is_settled:
            bound, is_settled = self._explore(self._try(()))
            self._size_bound = max(self._size_bound, bound)
            self._work *= _WORK_RATIO
            is_settled |= self._clock.is_past()
        return list(map(self.opening, self.leaders))

    def _explore(self, start: Tried) -> tuple[int, bool]:
        """A bound on every opening that begins so, and whether more work could change nothing."""
        if start.bound >= self._cutoff:
            return start.bound, True
        if len(start.guesses) == self._size:
            return start.bound, start.finished
        longer = []
        for question in self._game.guesses:
            if self._clock.is_past():
                return start.bound, False
            if question not in start.guesses:
                longer.append(self._try((*start.guesses, question), start.bound))
        bounds, settled = zip(*map(self._explore, sorted(longer)), strict=True)
        return min(bounds), all(settled)

    def _try(self, questions: tuple[str, ...], bound: int = 0) -> Tried:
        if settled := self._settled(questions):
            return settled
        earlier = self._tried.get(questions)
        budget = Budget(None, self._work)
        solution = self._solver.solve(Task(opening=questions), budget, watch=self._clock.watch())
        total, bound = solution.best.total, max(solution.total_bound, bound)
        start = Tried(total, questions, bound, solution.finished or total == bound)
        self._tried[questions] = start = start.joined(earlier) if earlier else start
        if len(questions) == self._size:
            # Each set of questions is listed once, in its best order.
            ranked = sorted([start, *(each for each in self.leaders if each is not earlier)])
            best_of = {frozenset(each.guesses): each for each in reversed(ranked)}
            self.leaders = sorted(best_of.values())[: self._top]
        return start
