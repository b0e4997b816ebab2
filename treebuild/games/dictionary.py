"""The bundled dictionaries in play: whether they suit a game, and widening its secrets."""

from collections.abc import Iterable
from dataclasses import replace

from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.inputs.sources import bundled_words

# Other languages share a fifth of their short words with English at most.
_ENGLISH_SHARE = 0.8
_BUNDLED_SHARE = 0.9


def dictionary_entries(name: str, rules: Rules) -> list[str]:
    """The words of a bundled dictionary that may have the right length, if tiles count as one."""
    longest = rules.max_length * max(map(len, rules.letters.tiles), default=1)
    return bundled_words(name, rules.min_length, longest)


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
    """`game` with its extra guesses as secrets, and all of the full dictionary that its rules
    allow if that suits it: not if its list is in another language, or is a Wordle's own."""
    if game.is_key:
        return game
    words = _dictionary("full", game) if takes_dictionary(game) else []
    return with_secrets(game, [*filter(game.rules.can_be_secret, game.extra_guesses), *words])


def wider_list(game: Game) -> str:
    """What a message calls the words that `with_full_dictionary` adds."""
    return "the full dictionary" if takes_dictionary(game) else "the guesses"


def takes_dictionary(game: Game) -> bool:
    """A person may hide any English word in Jotto, but a Wordle hides only what it lists."""
    return _is_bundled(game) if game.rules.kind.marks_letters else is_english(game)


def is_english(game: Game) -> bool:
    """Whether the full dictionary holds most of the secrets."""
    english = game.weight_of.keys() & _entries("full", game)
    return len(english) >= _ENGLISH_SHARE * len(game.secrets)


def _is_bundled(game: Game) -> bool:
    """Whether the lists are those of the bundled dictionaries, give or take some words."""
    least = _dictionary("common", game)
    if len(game.listed.intersection(least)) < _BUNDLED_SHARE * len(least):
        return False
    known = game.listed.intersection(_entries("full", game))
    return len(known) >= _BUNDLED_SHARE * len(game.listed)


def _dictionary(name: str, game: Game) -> list[str]:
    return [word for word in _entries(name, game) if not game.rules.kind.flaw(word)]


def _entries(name: str, game: Game) -> list[str]:
    rules = game.rules
    if rules.colors or rules.table:
        return []
    words = dictionary_entries(name, rules)
    return words if rules.letters.plain else list(map(game.spelled, words))
