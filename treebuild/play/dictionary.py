"""Widening a game's list of secrets, for a secret that it lacks."""

from collections.abc import Iterable
from dataclasses import replace

from treebuild.errors import InputError
from treebuild.games.game import Game


def with_secrets(game: Game, words: Iterable[str]) -> Game:
    """`game` with `words` among its secrets. A new secret gets the least weight above 0."""
    lightest = min(filter(None, game.weight_of.values()))
    weight_of = dict.fromkeys(words, lightest) | game.weight_of
    secrets = tuple(sorted(weight_of))
    return replace(
        game,
        secrets=secrets,
        extra_guesses=tuple(word for word in game.extra_guesses if word not in weight_of),
        weights=tuple(weight_of[secret] for secret in secrets) if game.weights else (),
    )


def with_full_dictionary(game: Game) -> Game:
    """`game` with its extra guesses, and all of the full dictionary that its rules allow, as
    secrets. A code game has no dictionary, and gains only its extra guesses."""
    return with_secrets(game, [*game.extra_guesses, *_dictionary_words(game)])


def _dictionary_words(game: Game) -> tuple[str, ...]:
    # Imported here so that a game that stays on its tree starts sooner.
    from treebuild.games.load import load_game

    rules = game.rules
    if rules.colors:
        return ()
    try:
        length = f"{rules.min_length}-{rules.max_length}"
        return load_game("jotto", words="full", length=length, no_repeats=rules.no_repeats).secrets
    except InputError:  # The dictionary has no word of this length.
        return ()
