"""Runs the prover's search on threads, within a time and a memory, and gives a proof's sections."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

from treebuild.analysis.proving.extraction import extract
from treebuild.analysis.proving.memo import GROWTH, grown, is_crowded, new_memo
from treebuild.analysis.proving.search import HALTED, TO_TRY, TRIED, new_search, solve
from treebuild.proof.checker.positions import start_of
from treebuild.proof.checker.table import NO_TREE, Array, Table, Watch

T = TypeVar("T")
_POLL_SECONDS = 0.05
# Picking the claims takes the rest.
_SHARE_OF_SEARCH = 0.7


class Prover:
    """For one table with its depth cap. Under `fits` it asks only whether any tree fits."""

    def __init__(
        self, table: Table, fits: bool, threads: int, memo_bytes: int, watch: Watch
    ) -> None:
        self._table, self._start, self._search = (
            table,
            start_of(table),
            new_search(new_memo(), fits),
        )
        self._threads, self._memo_bytes, self._watch = threads, memo_bytes, watch
        bound, self.met = solve(table, self._search, self._start, NO_TREE, False)
        self.bounds = [bound]  # Each that was reached, the highest last.

    def reach(self, target: int, doing: str, deadline: float = math.inf) -> None:
        """Raise the bound to `target`, unless a tree meets a lower one or the time runs out."""

        def must_stop() -> bool:
            return time.monotonic() > deadline or self._wants_memory()

        while self.bounds[-1] < target and not self.met and time.monotonic() <= deadline:
            if self._wants_memory():
                self._search = self._search._replace(memo=grown(self._search.memo))
            work = partial(solve, self._table, self._search, self._start, target, True)
            results = self._run(work, self._threads, doing, must_stop)
            bound, self.met = max(results)
            self.bounds += [bound] * (bound > self.bounds[-1])

    def climb(self, target: int, seconds: float, name: Callable[[int], str]) -> None:
        """The same in steps, each of about a third of the time so far, so that little is lost."""
        began = time.monotonic()
        deadline, step = began + _SHARE_OF_SEARCH * seconds, (target - self.bounds[-1]) // 256 + 1
        while self.bounds[-1] < target and not self.met and time.monotonic() < deadline:
            before, wanted = time.monotonic(), min(self.bounds[-1] + step, target)
            self.reach(wanted, name(wanted), deadline)
            took, spent = time.monotonic() - before, time.monotonic() - began
            aim = min(max(spent / 3, seconds / 50), (deadline - began - spent) / 2)
            step = int(step * min(max(aim / (took + 1e-3), 0.25), 2)) + 1

    def claims(self, bound: int, most: int) -> Array | None:
        """The claims for a bound that was reached, or None if they are more than `most`."""
        work = partial(extract, self._table, self._search, bound, most)
        return self._run(work, 1, "Picking the claims", lambda: False)[0]

    def _wants_memory(self) -> bool:
        memo = self._search.memo
        return is_crowded(memo) and (GROWTH + 1) * memo.nbytes <= self._memo_bytes

    def _run(
        self, work: Callable[[], T], threads: int, doing: str, must_stop: Callable[[], bool]
    ) -> list[T]:
        """Every thread does the same work, sharing it out by the memo, until one has finished."""
        state = self._search.state
        state[:] = 0
        with ThreadPoolExecutor(threads) as pool:
            try:
                running = [pool.submit(work) for _ in range(threads)]
                while not wait(running, _POLL_SECONDS, FIRST_COMPLETED).done and not must_stop():
                    self._watch(doing, int(state[TRIED]), int(state[TO_TRY]))
            finally:
                state[HALTED] = 1
        return [each.result() for each in running]
