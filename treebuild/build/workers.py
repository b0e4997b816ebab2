"""Where units of work run."""

import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

from treebuild.search.engine import Engine
from treebuild.search.units import Report, Unit

# The kernels recurse once for each guess of a game, and a degenerate game has thousands.
_STACK_BYTES = 64 << 20


class Workers(Protocol):
    @property
    def count(self) -> int:
        """How many units to keep in hand. It may change during a run."""

    @property
    def budget(self) -> int:
        """The most work in a unit: enough that handing it over costs little."""

    def submit(self, unit: Unit) -> Future[Report]: ...

    def close(self) -> None:
        """End the units in hand, within moments. Their reports may never come."""


class Threads:
    def __init__(self, engine: Engine, count: int, budget: int = 40_000_000) -> None:
        self.count, self.budget, self._engine = count, budget, engine
        self._pool = ThreadPoolExecutor(count, "treebuild")

    def submit(self, unit: Unit) -> Future[Report]:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            return self._pool.submit(self._engine.run, unit)
        finally:
            threading.stack_size(usual)

    def close(self) -> None:
        self._engine.stop()
        self._pool.shutdown()
        self._engine.resume()
