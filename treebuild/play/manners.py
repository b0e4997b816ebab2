"""Keeping offensive words out of what a person is shown, asked to say or made to find."""

from collections.abc import Sequence

from treebuild.games.avoiding import offensive_words
from treebuild.games.game import Game
from treebuild.play.dictionary import is_english


def fit_to_hide(game: Game, secrets: list[str]) -> list[str]:
    """Those of `secrets` that are neither avoided nor offensive in English; all, if none is so."""
    unfit = game.avoided
    if not offensive_words().isdisjoint(secrets) and is_english(game):
        unfit |= offensive_words()
    return [secret for secret in secrets if secret not in unfit] or secrets


def masked(game: Game, words: Sequence[str]) -> tuple[str, ...]:
    """`words`, with stars for all but the first letter of those that are offensive and avoided."""
    unfit = game.avoided and game.avoided & offensive_words()
    return tuple(word[0].ljust(len(word), "*") if word in unfit else word for word in words)
