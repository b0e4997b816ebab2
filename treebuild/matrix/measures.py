"""Kernels that size up every guess by the parts it makes of a set of secrets."""

import numpy as np
from numpy.typing import NDArray

from treebuild.search.jit import kernel

ENTROPY, ELIMINATED, LARGEST, PARTS = range(4)

Cells = NDArray[np.uint8] | NDArray[np.uint16]
Numbers = NDArray[np.int64]

# The counters of one block of guesses stay in the first-level cache.
_BLOCK_COUNTERS = 4096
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
                part = sums[g, reply]
                sums[g, reply] = 0
                if measure == ENTROPY:
                    if part < len(_SMALL_X_LOG_X):
                        block_costs[g] += _SMALL_X_LOG_X[np.uint64(part)]
                    else:
                        block_costs[g] += part * np.log2(part)
                elif measure == ELIMINATED:
                    block_costs[g] += float(part) * float(part)
                elif measure == LARGEST:
                    block_costs[g] = max(block_costs[g], float(part))
                else:
                    block_costs[g] -= min(part, 1)
    return costs


@kernel
def part_weights(cells: Cells, weights: Numbers, replies: int) -> Numbers:
    """The weight of each part, by `[guess, reply]`, for all the secrets of `cells`."""
    sums = np.zeros((cells.shape[1], replies), np.int64)
    for secret in range(cells.shape[0]):
        row, weight = cells[secret], weights[secret]
        for guess in range(len(row)):
            sums[guess, row[guess]] += weight
    return sums
