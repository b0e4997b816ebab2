"""Finds the endgames: sets of secrets that few guesses tell apart, as `bills fills hills` are.

They are read from the matrix. A guess at one member leaves all the others together, and so do most
other guesses. No bound takes that on trust, so a set that is missed or misjudged only costs time.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.matrix.scores import matrix_kernels
from treebuild.native.layout import LANES, padded
from treebuild.search.problem import Indices
from treebuild.search.structs import NEIGHBOURS, Survey

_SECRETS_AT_ONCE = 128
_MOST_PER_SECRET = 8
# How far from the agreement of any two secrets to that of a secret with its nearest neighbour: for
# a neighbour, and on average for the members of an endgame.
_NEAR, _CLOSE = 0.25, 0.75


def find_endgames(cells: NDArray[Any], columns: int, own_column: Indices) -> Indices:
    """By secret, the numbers of the endgames that it is in, from 1 up, and then at least one 0."""
    numbers: list[list[int]] = [[] for _ in range(len(cells))]
    largest_first = sorted(dict.fromkeys(_candidates(cells, columns, own_column)), key=len)[::-1]
    for number, members in enumerate(largest_first, 1):
        own = [numbers[secret] for secret in members]
        is_within_another = set(own[0]).intersection(*own)
        if not is_within_another and max(map(len, own)) < _MOST_PER_SECRET:
            for each in own:
                each.append(number)
    table = np.zeros((len(cells), _MOST_PER_SECRET + 1), np.int32)
    for row, each in zip(table, numbers, strict=True):
        row[: len(each)] = each
    return table


def _candidates(cells: NDArray[Any], columns: int, own_column: Indices) -> Iterator[frozenset[int]]:
    """The agreement of two secrets is the number of some sampled guesses that answer them alike."""
    kernels, count, width = matrix_kernels(cells.itemsize), len(cells), padded(len(cells))
    replies = cells[:, np.arange(LANES) * columns // LANES]
    sample = np.resize(replies, (width // LANES, LANES, LANES)).transpose(0, 2, 1).copy()
    agreed = np.zeros((_SECRETS_AT_ONCE, width), np.uint8)
    neighbours = np.zeros(NEIGHBOURS, np.int64)
    found = np.zeros(2 * (NEIGHBOURS + 2) * _SECRETS_AT_ONCE, np.int32)
    survey: Any = Survey(
        cells=cells,
        stride=cells.shape[1],
        own_column=own_column,
        secret_count=count,
        width=width,
        sample=sample,
        agreed=agreed,
        neighbours=neighbours,
    )
    batches = -(-count // _SECRETS_AT_ONCE)
    for batch in range(batches):
        secrets = np.arange(batch, count, batches, dtype=np.int32)
        kernels.count_agreements(survey, secrets, len(secrets))
        if batch == 0:
            some = agreed[: len(secrets), :count]
            usual, nearest = some.mean(), np.median(some.max(axis=1))
            survey.near = max(int(usual + _NEAR * (nearest - usual)), 1)
            survey.close = int(usual + _CLOSE * (nearest - usual))
        length = kernels.gather_endgames(survey, secrets, len(secrets), found)
        numbers = iter(found[:length].tolist())
        yield from (frozenset(islice(numbers, size)) for size in numbers)
