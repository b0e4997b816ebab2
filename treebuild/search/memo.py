"""The memo's memory. A short search has a small table, and touches only the start of it."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from treebuild.native.layout import aligned
from treebuild.native.library import Library
from treebuild.search.problem import Totals
from treebuild.search.structs import BUCKET_WORDS

BUCKET_BYTES = 8 * BUCKET_WORDS
_FIRST_BUCKETS = 1 << 17
_BUCKETS_PER_CALL = 1 << 20


class Buckets(NamedTuple):
    words: Totals
    bucket_mask: Totals  # one word: the buckets in use, less one


class Memo:
    """A table of `first_size` bytes, and once that is outgrown, one of `full_size()`."""

    def __init__(self, first_size: int, full_size: Callable[[], int] = int) -> None:
        self._full_size: Callable[[], int] | None = full_size
        self.table, self.stop_flag = _new_table(first_size), aligned(1, np.int64)
        self.table.bucket_mask[0] = min(_FIRST_BUCKETS, len(self.table.words) // BUCKET_WORDS) - 1
        self._stores = 0
        self._growing = threading.Lock()

    def stop(self) -> None:
        """End every unit that uses it within moments, and later ones at once, until `resume`."""
        self.stop_flag[0] = 1

    def resume(self) -> None:
        self.stop_flag[0] = 0

    def note_stores(self, count: int, kernels: Library) -> None:
        """Double the part in use whenever it is a third full. Other threads search on."""
        self._stores += count
        if not self._growing.acquire(blocking=False):
            return
        try:
            buckets = int(self.table.bucket_mask[0]) + 1
            while 3 * self._stores > 2 * buckets and self._make_room(2 * buckets):
                self.table.bucket_mask[0] = 2 * buckets - 1
                for first in range(0, buckets, _BUCKETS_PER_CALL):
                    if not self.stop_flag[0]:
                        last = min(first + _BUCKETS_PER_CALL, buckets)
                        kernels.spread_memo(self.table.words, first, last, buckets)
                buckets *= 2
        finally:
            self._growing.release()

    def _make_room(self, buckets: int) -> bool:
        """Units in hand end on the old table."""
        old = self.table
        if buckets * BUCKET_WORDS > len(old.words) and self._full_size:
            size, self._full_size = self._full_size(), None
            if size >= buckets * BUCKET_BYTES:
                table = _new_table(size)
                table.words[: len(old.words)], table.bucket_mask[:] = old.words, old.bucket_mask
                self.table = table
        return buckets * BUCKET_WORDS <= len(self.table.words)


def _new_table(size: int) -> Buckets:
    buckets = 1 << max(size // BUCKET_BYTES, 1).bit_length() - 1
    return Buckets(aligned(buckets * BUCKET_WORDS, np.int64), aligned(1, np.int64))
