"""What the prover knows of positions. Threads share it without locks, and it may forget.

An entry is a key and two facts. Each half of the key is stored XORed with a fact, so an entry torn
by two writers matches nothing.
"""

import numpy as np

from treebuild.proof.checker.positions import light
from treebuild.proof.checker.table import Array

GROWTH = 4
_BUCKET, _FIRST_BUCKETS, _SAMPLE = 4, 1 << 13, 512


def new_memo() -> Array:
    return np.zeros((_FIRST_BUCKETS, _BUCKET, 4), np.int64)


def is_crowded(memo: Array) -> bool:
    return bool(np.mean(memo[:_SAMPLE, :, 0] != 0) > 0.25)


def grown(memo: Array) -> Array:
    """Each bucket is split among several, so every entry can keep its slot."""
    larger = np.zeros((GROWTH * len(memo), _BUCKET, 4), np.int64)
    for slot in range(_BUCKET):
        entries = memo[memo[:, slot, 0] != 0, slot]
        larger[(entries[:, 0] ^ entries[:, 2]) & len(larger) - 1, slot] = entries
    return larger


@light
def recall(memo: Array, low: int, high: int) -> tuple[int, bool, int, bool]:
    """The best bound, and whether a tree meets it; then the best that needs no other claim, and
    whether every guess was tried for that.
    """
    bucket = low & len(memo) - 1
    for slot in range(_BUCKET):
        deep, alone = memo[bucket, slot, 2], memo[bucket, slot, 3]
        if memo[bucket, slot, 0] ^ deep == low and memo[bucket, slot, 1] ^ alone == high:
            return deep >> 1, deep & 1 == 1, alone >> 1, alone & 1 == 1
    return 0, False, 0, False


@light
def remember(
    memo: Array, low: int, high: int, bound: int, settled: bool, alone: int, scanned: bool
) -> None:
    """A full bucket forgets its lowest bound, which is about its smallest position."""
    bucket, chosen = low & len(memo) - 1, 0
    deep, alone = 2 * bound + settled, 2 * alone + scanned
    for slot in range(_BUCKET):
        old_deep, old_alone = memo[bucket, slot, 2], memo[bucket, slot, 3]
        if memo[bucket, slot, 0] ^ old_deep == low and memo[bucket, slot, 1] ^ old_alone == high:
            chosen, deep, alone = slot, max(deep, old_deep), max(alone, old_alone)
            break
        if old_deep < memo[bucket, chosen, 2]:
            chosen = slot
    memo[bucket, chosen, 0], memo[bucket, chosen, 1] = low ^ deep, high ^ alone
    memo[bucket, chosen, 2], memo[bucket, chosen, 3] = deep, alone
