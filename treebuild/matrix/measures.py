"""How well each guess splits a set of secrets, by the measures that look one guess ahead."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.matrix.scores import matrix_kernels
from treebuild.native import layout

ENTROPY, ELIMINATED, LARGEST, PARTS = range(4)
TABULATED = 4096

Cells = NDArray[np.uint8] | NDArray[np.uint16]
Numbers = NDArray[np.int64]

# The counters of one block of guesses stay in the first-level cache.
_BLOCK_COUNTERS = 4096
_FEW_REPLIES = 16
_X_LOG_X = np.arange(TABULATED) * np.log2(np.arange(TABULATED).clip(1))


class Weighing(layout.Struct):
    cells: layout.Cells
    stride: int
    replies: int  # more than any cell
    row_count: int
    rows: layout.Longs
    weights: layout.Longs  # in the order of `rows`
    block: int
    sums: layout.Longs  # zeros, for a block of guesses
    x_log_x: layout.Doubles


def split_costs(
    cells: Cells, rows: Numbers, columns: Numbers, weights: Numbers, replies: int, measure: int
) -> NDArray[np.float64]:
    """For each guess in `columns`, a cost that is lower the better it does by `measure`.

    `cells` is that of a `Scores`. `rows` are the secrets, with their `weights` in the same
    order, and every cell is below `replies`. With w the weight of a part, the costs are
    Σ w log w, Σ w², max w and -Σ 1.
    """
    plain = len(rows) < 1 << 16 and (weights == 1).all()
    if plain and replies <= _FEW_REPLIES and 4 * len(columns) > cells.shape[1]:
        return _counted_costs(cells, rows, replies, measure)[columns]
    block = max(64, _BLOCK_COUNTERS // replies)
    costs, sums = np.zeros(len(columns)), np.zeros(block * replies, np.int64)
    job = _weighing(cells, rows, weights, replies, block=block, sums=sums, x_log_x=_X_LOG_X)
    matrix_kernels(cells.itemsize).cost_guesses(job, columns, len(columns), measure, costs)
    return costs


def _counted_costs(cells: Cells, rows: Numbers, replies: int, measure: int) -> NDArray[np.float64]:
    stride = cells.strides[0] // cells.itemsize
    costs, counts, starts = np.zeros(stride), np.zeros(8 * layout.LANES, np.uint16), rows * stride
    job = _weighing(cells, starts, starts, replies, x_log_x=_X_LOG_X)
    matrix_kernels(cells.itemsize).cost_every_guess(job, measure, costs, counts)
    return costs


def part_weights(cells: Cells, weights: Numbers, replies: int) -> Numbers:
    """The weight of each part, by `[guess, reply]`, for all the secrets of `cells`."""
    rows, columns = (np.arange(size, dtype=np.int64) for size in cells.shape)
    sums = np.zeros((len(columns), replies), np.int64)
    job = _weighing(cells, rows, weights, replies)
    matrix_kernels(cells.itemsize).add_part_weights(job, columns, len(columns), sums)
    return sums


def _weighing(cells: Cells, rows: Numbers, weights: Numbers, replies: int, **more: Any) -> Any:
    return Weighing(
        cells=cells,
        stride=cells.strides[0] // cells.itemsize,
        replies=replies,
        row_count=len(rows),
        rows=rows,
        weights=weights,
        **more,
    )
