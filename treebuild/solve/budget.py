"""When a search must stop: at a limit of time or of work, or on a signal."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from treebuild.native.library import seconds_compiling
from treebuild.search.units import NO_BUDGET
from treebuild.solve.progress import Progress


class Budget:
    """Time counts from its making, all but compilation, and never cuts short the first tree.

    `work` limits each search, and `unit_work` each of its units, in vectors scanned. Unlike time,
    they give the same result on every machine. With no limit of time a search is `exact`.
    """

    def __init__(
        self, seconds: float | None = None, work: int = NO_BUDGET, unit_work: int = NO_BUDGET
    ) -> None:
        self.exact, self._seconds = seconds is None, math.inf if seconds is None else seconds
        self._work, self.unit_work = work, min(unit_work, max(work // 2, 1))
        self.interrupted = False
        self._start = time.monotonic() - seconds_compiling()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - seconds_compiling() - self._start

    def is_spent(self, work: int) -> bool:
        return work >= self._work or self.elapsed >= self._seconds

    def catching_signals(self) -> AbstractContextManager[None]:
        """Only note a signal, which could otherwise strike while a bound is half updated."""
        return handling_signals(self._note)

    def _note(self) -> None:
        self.interrupted = True


class Clock(Budget):
    """One limit of time, and one ear for signals, over an analysis that makes many searches.

    `report` is called many times a second.
    """

    def __init__(self, seconds: float | None, report: Callable[[], object]) -> None:
        super().__init__(seconds)
        self.limit, self._report = math.inf if seconds is None else seconds, report

    def is_past(self, share: float = 1.0) -> bool:
        """Whether that share of the time has gone, or a signal has come."""
        self._report()
        return self.interrupted or self.elapsed >= share * self.limit

    def watch(
        self, enough: Callable[[Progress], bool] = lambda _: False
    ) -> Callable[[Progress], bool]:
        """Ends a search once it has a tree, and time is up or that tree is `enough`."""
        return lambda now: now.total is not None and (self.is_past() or enough(now))


@contextmanager
def handling_signals(handle: Callable[[], object]) -> Iterator[None]:
    """Call `handle` in place of ending on Ctrl-C, Ctrl-Break, SIGTERM or a closed terminal."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        numbers.append(signal.SIGHUP)
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, lambda *_: handle()) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
