"""Words as numbers, in the form that the matrix kernels read."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from treebuild.errors import InputError
from treebuild.native.layout import LANES, Bytes, Cells, Shorts, Struct

# Letters are numbered from 1. These two numbers are no letter, and differ from each other.
NO_SECRET_LETTER = 0
NO_GUESS_LETTER = 0xFFFF
COUNTED_LETTERS = 64


class Spelled(Struct):
    """Every secret and guess by letter, and the cells to fill, by `[secret, guess]`."""

    length: int
    secret_count: int
    secrets: Shorts  # by [secret, place]
    stride: int  # guesses in a row, a multiple of the vector's lanes
    guesses: Shorts  # by [block of guesses, place, lane]
    cells: Cells
    scratch: Shorts  # two vectors for each place
    counted: Shorts  # by slot, the letter that it has been filled for
    counts: Bytes  # by [slot, guess]


def letter_numbers(words: Sequence[str]) -> NDArray[np.uint16]:
    """By `[word, place]`, a small number for each letter, and 0 past the end of a word."""
    points = np.array(words, dtype=np.str_).view(np.uint32).reshape(len(words), -1)
    used = np.zeros(int(points.max()) + 1, np.bool_)
    used[points] = True
    used[0] = False
    if used.sum() >= NO_GUESS_LETTER:
        raise InputError(f"The words use more than {NO_GUESS_LETTER - 1:,} different letters.")
    numbers: NDArray[np.uint16] = np.cumsum(used).astype(np.uint16)[points]
    return numbers


def in_blocks(guesses: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """Guesses by `[block, place, lane]`. Copies of the last one fill the last block."""
    filled = np.pad(guesses, ((0, -len(guesses) % LANES), (0, 0)), mode="edge")
    filled[filled == NO_SECRET_LETTER] = NO_GUESS_LETTER
    return np.ascontiguousarray(filled.reshape(-1, LANES, guesses.shape[1]).transpose(0, 2, 1))
