"""The memo's memory. Its size is fixed, but a short search touches only the start of it."""

import threading

import numpy as np

from treebuild.native.arrays import aligned
from treebuild.native.library import Library
from treebuild.search.structs import BUCKET_MASK, BUCKET_WORDS, SHARED_WORDS, STOP_FLAG

BUCKET_BYTES = 8 * BUCKET_WORDS
_FIRST_BUCKETS = 1 << 17
_BUCKETS_PER_CALL = 1 << 20


class Memo:
    """The table, and the words through which its threads are steered."""

    def __init__(self, kernels: Library, size: int) -> None:
        self._kernels = kernels
        self._most_buckets = 1 << max(size // BUCKET_BYTES, 1).bit_length() - 1
        self.table = aligned(self._most_buckets * BUCKET_WORDS, np.int64)
        self.shared = aligned(SHARED_WORDS, np.int64)
        self.shared[BUCKET_MASK] = min(_FIRST_BUCKETS, self._most_buckets) - 1
        self._stores = 0
        self._growing = threading.Lock()

    def note_stores(self, count: int) -> None:
        """Double the part in use whenever it is a third full. Other threads search on."""
        self._stores += count
        if not self._growing.acquire(blocking=False):
            return
        try:
            buckets = int(self.shared[BUCKET_MASK]) + 1
            while buckets < self._most_buckets and 3 * self._stores > 2 * buckets:
                self.shared[BUCKET_MASK] = 2 * buckets - 1
                for first in range(0, buckets, _BUCKETS_PER_CALL):
                    if not self.shared[STOP_FLAG]:
                        last = min(first + _BUCKETS_PER_CALL, buckets)
                        self._kernels.spread_memo(self.table, first, last, buckets)
                buckets *= 2
        finally:
            self._growing.release()
