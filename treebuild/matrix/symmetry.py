"""The guesses' symbols, for the search of a game whose places and symbols may be renamed."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from treebuild.games.game import Game
from treebuild.games.renaming import is_symmetric
from treebuild.matrix.spelled import letter_numbers

# The kernel holds a set of symbols, and the image of a guess, in one integer each.
_MOST_SYMBOLS, _MOST_IMAGES = 62, 2**63 - 1


def symbols(game: Game, weight_of: Mapping[str, int], words: Sequence[str]) -> NDArray[np.uint8]:
    """`words` by `[word, place]` if the game has that symmetry, and else with no places."""
    if is_symmetric(game, weight_of, words):
        scored = game.rules.letters.of
        used = len(set("".join(map(scored, [*game.guesses, *words]))))
        if used <= _MOST_SYMBOLS and (2 * used + 1) ** game.rules.max_length <= _MOST_IMAGES:
            return (letter_numbers(list(map(scored, words))) - 1).astype(np.uint8)
    return np.zeros((len(words), 0), np.uint8)
