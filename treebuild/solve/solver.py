"""The solver, which runs every search."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from treebuild.matrix.encoding import Encoding
from treebuild.matrix.matrix import Matrix
from treebuild.search.engine import Engine
from treebuild.search.frontier import trim
from treebuild.search.improving import Polishing
from treebuild.search.memo import Memo
from treebuild.search.structs import EVERY_RULE, Pruning
from treebuild.solve.budget import Budget
from treebuild.solve.misses import MissesRun
from treebuild.solve.progress import Progress
from treebuild.solve.resources import Allowance, allot_memory, checked_threads
from treebuild.solve.runs import BoundRun, FitRun, RankingRun, Run, WorstRun
from treebuild.solve.start import Start
from treebuild.solve.task import Goal, Solution, Task
from treebuild.solve.workers import ClusterError, Dispatcher, Threads, Workers
from treebuild.tree.model import Node

if TYPE_CHECKING:
    from treebuild.solve.checkpoint.saving import Checkpoint

_RUNS = {
    Goal.TOTAL: Run,
    Goal.WORST: WorstRun,
    Goal.MISSES: MissesRun,
    Goal.FIT: FitRun,
    Goal.BOUND: BoundRun,
    Goal.RANKING: RankingRun,
}
_LEAST_POLISH, _MOST_POLISH = 1_000_000, 20_000_000


def polish_work(work: int) -> int:
    """What a finishing touch may cost, after a search of this much work."""
    return min(_LEAST_POLISH + work // 20, _MOST_POLISH)


@dataclass(frozen=True)
class Tuning:
    """What changes a search's speed, and never its answer. Tests push each to its extremes."""

    pruning: Pruning = EVERY_RULE
    polishing: Polishing = field(default_factory=Polishing)
    allowance: Allowance | None = None  # by default, what the memory allows
    steps_per_trim: int = 32


class Solver:
    """A memo for one matrix under one set of weights, which all its tasks share.

    `weights` has an integer for each secret, and is the game's own by default. `memory` limits the
    whole process, and a search that cannot fit it is refused here.
    """

    def __init__(
        self,
        matrix: Matrix,
        weights: Mapping[str, int] | None = None,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        tuning: Tuning | None = None,
    ) -> None:
        self.game, self._tuning, threads = matrix.game, tuning or Tuning(), checked_threads(threads)
        self._allowance = allowance = self._tuning.allowance or allot_memory(
            matrix, threads, memory
        )
        self.encoding = Encoding(matrix, self.game.weight_of if weights is None else weights)
        memo = Memo(allowance.first_memo, lambda: allowance.memo)
        self.engine = Engine(self.encoding.problem, memo, self._tuning.pruning)
        self.threads = Threads(self.engine, threads)

    def solve(
        self,
        task: Task,
        budget: Budget | None = None,
        *,
        starts: Sequence[Node] = (),
        deepest: int | None = None,
        watch: Callable[[Progress], object] | None = None,
        checkpoint: "Checkpoint | None" = None,
        cluster: Workers | None = None,
    ) -> Solution:
        """Search until the task's goal is proven or `budget` is spent; by default, until proven.

        `starts` are legal trees to improve on. Once a tree is deeper than `deepest`, that becomes
        the cap. `watch` is called many times a second, and ends the search by returning True.
        If `cluster` fails, its ClusterError holds the solution so far.
        """
        budget, start = budget or Budget(), Start(task, self.encoding, self.engine)
        run = _RUNS[task.goal](start, budget.exact, self._tuning.polishing)
        dispatcher, failure, best = Dispatcher(run.sources, budget), None, None
        if checkpoint:
            checkpoint.restore(run, budget)
        for root in starts:
            run.adopt(start.pack(root))
        try:
            try:
                with closing(dispatcher):
                    while not self._should_end(run, dispatcher, deepest, watch):
                        if checkpoint:
                            checkpoint.save_if_due()
                        # The first tree is made here while a cluster builds its matrices, so that
                        # a time limit holds even if it has no workers.
                        dispatcher.step(cluster if cluster and run.has_had_a_try else self.threads)
                        if dispatcher.steps % self._tuning.steps_per_trim == 0:
                            self._trim(run)
            except ClusterError as error:
                failure = error
            work = dispatcher.work
            found = run.strategies(0 if budget.interrupted else polish_work(work))
            best = found[0].root if found and checkpoint else None
        finally:
            if checkpoint:
                checkpoint.save_last(best)
        solution = Solution(found, run.cap, run.total_bound, run.worst_bound, run.finished, work)
        if failure:
            failure.solution = solution
            raise failure
        return solution

    def _should_end(
        self,
        run: Run,
        dispatcher: Dispatcher,
        deepest: int | None,
        watch: Callable[[Progress], object] | None,
    ) -> bool:
        """Take stock of `run`, and show it to `watch`."""
        budget, unscaled = dispatcher.budget, self.game.unscaled
        if deepest and max(run.worst or 0, run.worst_bound) > deepest < (run.cap or 1 << 30):
            run.tighten(deepest)
        run.take_stock()
        total = run.total
        now = Progress(
            budget.elapsed,
            None if total is None else unscaled(total),
            unscaled(run.total_bound),
            run.worst,
            run.worst_bound,
            dispatcher.nodes,
        )
        if isinstance(run, MissesRun) and run.misses is not None:
            misses, bound = map(self.game.unscaled_weight, (run.misses, run.misses_bound))
            now = now._replace(misses=misses, misses_bound=bound)
        enough = watch is not None and watch(now) is True
        spent = run.has_had_a_try and budget.is_spent(dispatcher.work)
        return enough or spent or run.finished or budget.interrupted

    def _trim(self, run: Run) -> None:
        trim(run.every_root(), self._allowance.least_frontier, lambda: self._allowance.frontier)
