"""Where units of work run, and how they get there from the frontier and back."""

from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent import futures
from concurrent.futures import Future

from treebuild.errors import TreebuildError
from treebuild.native.stacks import DeepPool
from treebuild.search.engine import Engine
from treebuild.search.jobs import Job, JobSource
from treebuild.search.units import Report, Unit
from treebuild.solve.budget import Budget
from treebuild.solve.task import Solution
from treebuild.tree.model import Tree

POLL_SECONDS = 0.05
_FIRST_BUDGET = 10_000_000
# What handing over a unit costs, in vectors.
_UNIT_WORK = 30_000
# How many units of the first budget one coordinator can keep in hand, with time to spare.
_EASY_CROWD = 64


class ClusterError(TreebuildError):
    """A cluster cannot be used. If the search had begun, `tree` is the best that it found."""

    tree: Tree | None = None
    solution: Solution | None = None


class Workers:
    # The most work in a unit: enough that handing it over costs little.
    unit_work = 40_000_000

    @property
    def count(self) -> int:
        """How many units to keep in hand. It may change during a run."""
        raise NotImplementedError

    def submit(self, unit: Unit) -> Future[Report]:
        raise NotImplementedError

    def stop(self) -> None:
        """End the units in hand, within moments. Their reports may never come."""
        raise NotImplementedError

    def wait(self, running: Collection[Future[Report]]) -> Collection[Future[Report]]:
        """Those of `running` that are done within a moment."""
        return futures.wait(running, POLL_SECONDS, futures.FIRST_COMPLETED).done


class Threads(Workers):
    def __init__(self, engine: Engine, count: int) -> None:
        self._engine, self._count = engine, count
        self._pool = DeepPool(count)
        self._in_hand: list[Future[Report]] = []

    @property
    def count(self) -> int:
        return self._count

    def submit(self, unit: Unit) -> Future[Report]:
        future = self._pool.submit(self._engine.run, unit)
        self._in_hand = [*(each for each in self._in_hand if not each.done()), future]
        return future

    def stop(self) -> None:
        self._engine.memo.stop()
        futures.wait(self._in_hand)
        self._engine.memo.resume()


class Dispatcher:
    """With one worker, what it does depends on no clock, so node counts repeat."""

    def __init__(self, sources: Callable[[], Sequence[JobSource]], budget: Budget) -> None:
        self._sources, self.budget = sources, budget
        self._running: dict[Workers, dict[Future[Report], tuple[JobSource, Job]]] = {}
        self._active: list[JobSource] = []
        self.nodes = self.work = self.steps = self._crowd = 0

    def step(self, workers: Workers) -> None:
        """Keep the workers busy, and take the reports that come within a moment."""
        running = self._running.setdefault(workers, {})
        for source, job in self._next_jobs(workers, len(running)):
            running[workers.submit(job.unit)] = source, job
        for each, running in self._running.items():
            for future in each.wait(running) if running or each is workers else ():
                source, job = running.pop(future)
                report = future.result()
                job.finish(report)
                source.charge(report.work + _UNIT_WORK - job.unit.budget // 2)
                self.nodes += report.nodes
                self.work += report.work
        self.steps += 1

    def close(self) -> None:
        """End the units in hand."""
        for workers in self._running:
            workers.stop()

    def _next_jobs(self, workers: Workers, busy: int) -> Iterator[tuple[JobSource, Job]]:
        """One walk of the frontier gives each source's jobs, however many are wanted."""
        if busy >= (count := workers.count):
            return
        budget = min(self._unit_work(count), workers.unit_work, self.budget.unit_work)
        jobs = {source: source.jobs(budget, count) for source in self._levelled()}
        while jobs and busy < count:
            source = min(jobs, key=lambda source: source.served)
            if job := next(jobs[source], None):
                job.begin()
                # Charged in advance, so that the other workers turn to other sources.
                source.charge(budget // 2)
                yield source, job
                busy += 1
            else:
                del jobs[source]
        self._crowd = busy

    def _unit_work(self, count: int) -> int:
        """Short units at first, so that a quick search is not spent on one source.

        Many workers need long units, lest they wait for this thread. Once some are idle they need
        short ones, which overrun sooner and so are cut into more.
        """
        crowded = min(_FIRST_BUDGET * (1 + self._crowd // _EASY_CROWD), self.work // (2 * count))
        return max(_FIRST_BUDGET, crowded, self.work // max(4, 8 * (count - 1)))

    def _levelled(self) -> list[JobSource]:
        """A new source starts level with the others, and is owed nothing for the past."""
        sources = list(self._sources())
        now = min((source.served for source in sources if source in self._active), default=0.0)
        for source in sources:
            if source not in self._active:
                source.served = now
        self._active = sources
        return sources
