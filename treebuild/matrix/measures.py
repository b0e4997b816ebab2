"""Kernels that size up every guess by the parts it makes of a set of secrets."""

import numpy as np
from numpy.typing import NDArray

from treebuild.search.jit import kernel

ENTROPY, ELIMINATED, LARGEST, PARTS = range(4)

Cells = NDArray[np.uint8] | NDArray[np.uint16]
Numbers = NDArray[np.int64]

# The counters of one block of guesses stay in the first-level cache.
_BLOCK_COUNTERS = 4096
_BYTE_BLOCK = 2048
_BYTE_MAX = 255
_SMALL_X_LOG_X = np.array([0.0, *(x * np.log2(x) for x in range(1, 4096))])


@kernel
def split_costs(
    cells: Cells, rows: Numbers, columns: Numbers, weights: Numbers, replies: int, measure: int
) -> NDArray[np.float64]:
    """For each guess in `columns`, a cost that is lower the better it does by `measure`.

    `rows` are the secrets, with their `weights` in the same order, and every cell is
    below `replies`. With w the weight of a part, the costs are Σ w log w, Σ w², max w and -Σ 1.
    """
    costs = np.zeros(len(columns), np.float64)
    width = max(64, _BLOCK_COUNTERS // replies)
    sums = np.zeros((width, replies), np.int64)
    for start in range(0, len(columns), width):
        block = columns[start : start + width]
        for i in range(len(rows)):
            row, weight = cells[rows[i]], weights[i]
            for g in range(len(block)):
                sums[g, row[np.uint64(block[g])]] += weight
        # Each part is read once and cleared: by its secrets if they are fewer than the replies.
        by_secret = len(rows) < replies
        block_costs = costs[start : start + width]
        for i in range(len(rows) if by_secret else replies):
            row = cells[rows[i] if by_secret else 0]
            for g in range(len(block)):
                reply = np.uint64(row[np.uint64(block[g])]) if by_secret else np.uint64(i)
                block_costs[g] = _with_part(block_costs[g], sums[g, reply], measure)
                sums[g, reply] = 0
    return costs


@kernel
def few_reply_costs(cells: Cells, rows: Numbers, replies: int, measure: int) -> NDArray[np.float64]:
    """`split_costs` for every guess, with every weight 1. It is faster when replies are few, as it
    counts each reply in bytes, a whole vector of guesses at a time."""
    costs = np.zeros(cells.shape[1], np.float64)
    counts = np.zeros((replies, _BYTE_BLOCK), np.uint8)
    sums = np.zeros((replies, _BYTE_BLOCK), np.uint32)
    for start in range(0, len(costs), _BYTE_BLOCK):
        block_costs = costs[start : start + _BYTE_BLOCK]
        for first in range(0, len(rows), _BYTE_MAX):
            for secret in rows[first : first + _BYTE_MAX]:
                row = cells[secret, start : start + _BYTE_BLOCK]
                for reply in range(replies):
                    count, number = counts[reply], np.uint8(reply)
                    for g in range(len(row)):
                        count[g] += np.uint8(row[g] == number)
            for reply in range(replies):
                count, total = counts[reply], sums[reply]
                for g in range(_BYTE_BLOCK):
                    total[g] += count[g]
                    count[g] = 0
        for total in sums:
            if total.any():
                for g in range(len(block_costs)):
                    block_costs[g] = _with_part(block_costs[g], np.int64(total[g]), measure)
                total[:] = 0
    return costs


@kernel
def _with_part(cost: float, weight: np.int64, measure: int) -> float:
    """The cost of a guess, with one more of its parts taken in."""
    if measure == ENTROPY:
        if weight < len(_SMALL_X_LOG_X):
            return cost + float(_SMALL_X_LOG_X[np.uint64(weight)])
        return cost + float(weight * np.log2(weight))
    if measure == ELIMINATED:
        return cost + float(weight) * float(weight)
    if measure == LARGEST:
        return max(cost, float(weight))
    return cost - 1 if weight else cost


@kernel
def part_weights(cells: Cells, weights: Numbers, replies: int) -> Numbers:
    """The weight of each part, by `[guess, reply]`, for all the secrets of `cells`."""
    sums = np.zeros((cells.shape[1], replies), np.int64)
    for secret in range(cells.shape[0]):
        row, weight = cells[secret], weights[secret]
        for guess in range(len(row)):
            sums[guess, row[guess]] += weight
    return sums
