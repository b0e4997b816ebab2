"""One limit of time, and one ear for signals, over an analysis that makes many searches."""

import math
from collections.abc import Callable

from treebuild.errors import Stopped as Stopped
from treebuild.solve.budget import Budget
from treebuild.solve.progress import Progress
from treebuild.solve.solver import Solver
from treebuild.solve.task import Solution, Task


class Clock(Budget):
    """`report` is called many times a second."""

    def __init__(self, seconds: float | None, report: Callable[[], object]) -> None:
        super().__init__(seconds)
        self.limit, self._report = math.inf if seconds is None else seconds, report

    def is_past(self, share: float = 1.0) -> bool:
        """Whether that share of the time has gone, or a signal has come."""
        self._report()
        return self.interrupted or self.elapsed >= share * self.limit

    def solve(
        self,
        solver: Solver,
        task: Task,
        budget: Budget,
        enough: Callable[[Progress], bool] = lambda _: False,
    ) -> Solution:
        """Search until `budget` is spent, or there is a tree and time is up or it is `enough`."""
        return solver.solve(
            task,
            budget,
            watch=lambda now: now.total is not None and (self.is_past() or enough(now)),
        )
