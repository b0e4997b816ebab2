"""How a game's words are shown."""

import unicodedata

from treebuild.games.avoiding import offensive_words
from treebuild.games.game import Game


def masked_words(game: Game) -> frozenset[str]:
    """The offensive words that the game avoids. They are still secrets, but are not put on show."""
    return game.avoided & offensive_words() & game.listed if game.avoided else frozenset()


def discreet(word: str, masked: frozenset[str]) -> str:
    return word[0].ljust(len(word), "•") if word in masked else word


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)
