"""Finds the blind secrets: a guess at one either wins or tells nothing, as in most tables."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.search.problem import Indices

_ROWS_AT_ONCE = 32


def blind_rows(cells: NDArray[Any], columns: int, own_column: Indices) -> Indices:
    """By secret, 0 if it is not blind, or else a number that it shares with its equal rows.

    Empty if none is blind, which the first few rows show of most games.
    """
    blind = np.arange(len(cells))
    miss = cells[(blind + 1) % len(cells), own_column]
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        replies = cells[start : start + _ROWS_AT_ONCE, own_column[blind]]
        blind = blind[((replies == miss[blind]) | (replies == 0)).all(axis=0)]
        if not len(blind):
            return np.zeros(0, np.int32)
    telling = np.delete(np.arange(columns), own_column[blind])
    numbers, number_of = np.zeros(len(cells), np.int32), dict[bytes, int]()
    for secret in blind.tolist():
        numbers[secret] = number_of.setdefault(cells[secret, telling].tobytes(), secret + 1)
    return numbers
