"""Where units of work run."""

from collections.abc import Collection
from concurrent import futures
from concurrent.futures import Future

from treebuild.errors import TreebuildError
from treebuild.native.stacks import DeepPool
from treebuild.search.engine import Engine
from treebuild.search.units import Report, Unit
from treebuild.solve.task import Solution
from treebuild.tree.model import Tree

POLL_SECONDS = 0.05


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
