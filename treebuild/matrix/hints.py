"""Hard mode as bits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from treebuild.matrix.spelled import letter_numbers


def hint_bits(words: Sequence[str]) -> NDArray[np.int64]:
    """For each word, a bit for each letter in its place and for each first, second, … use of one.

    The bits that a guess shares with the secret are its greens, and its count of each letter
    that is green or yellow: just what hard mode demands of the later guesses.
    """
    letters = letter_numbers(words).astype(np.int64)
    length = letters.shape[1]
    same = letters[:, :, None] == letters[:, None, :]
    earlier_uses = np.tril(same, -1).sum(axis=2)
    facts = np.hstack([np.arange(length) + 0 * letters, length + earlier_uses])
    facts = facts * (letters.max() + 1) + np.hstack([letters, letters])
    known = np.bincount(facts.ravel()) > 0
    bit = (np.cumsum(known) - 1)[facts]
    hints = np.zeros((len(words), -(-int(known.sum()) // 64)), np.int64)
    for column in bit.T:
        hints[np.arange(len(words)), column // 64] |= 1 << column % 64
    return hints
