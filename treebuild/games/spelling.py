"""Whether a game's rules can take a word."""

from collections.abc import Callable

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import Rules, lengths_text
from treebuild.inputs.words import normalize
from treebuild.text import Remark, counted, quoted

__all__ = [
    "checked_guess",
    "checked_secret",
    "checked_word",
    "lengths_text",
    "pool_text",
    "require_guessing",
    "spellings",
]


def pool_text(rules: Rules) -> str:
    """What follows `12 secrets` in a summary."""
    if rules.table:
        return "from a table"
    if rules.colors:
        return f"of {counted(rules.max_length, 'peg')} and {counted(len(rules.colors), 'colour')}"
    return f"of {lengths_text(rules)} {'symbols' if rules.letters.alphabet else 'letters'}"


def spellings(rules: Rules, words: list[str]) -> list[str]:
    """A list's entries as the game spells them."""
    if rules.table:
        return list(map(rules.kind.spelled, words))
    # No game takes a longer word, and normalizing a long run of accents takes quadratic time.
    spelled: Callable[[str], str] = normalize if rules.letters.plain else rules.letters.spelled
    return [spelled(word) if len(word) < 200 else word for word in words]


def checked_word(rules: Rules, text: object) -> str:
    """`text` as the game spells it, or an InputError if the rules cannot take it."""
    word = rules.kind.spelled(str(text))
    if reason := rules.kind.flaw(word):
        raise InputError(f"{quoted(str(text))} {reason}.")
    return word


def checked_guess(game: Game, text: object, remark: Remark | None = None) -> str:
    """A guess that a person supplied, as the lists spell it. One that they lack gets a remark."""
    if game.ending.verdict_of and game.spelled(str(text)) not in game.listed:
        raise InputError(f"{quoted(str(text))} is no question of this key.")
    guess = game.spelled(checked_word(game.rules, text))
    if remark and guess not in game.listed:
        remark(f"{quoted(guess)} is not in the word lists, but is taken as a guess.")
    return guess


def checked_secret(game: Game, text: object, advice: str = "") -> tuple[str, ...]:
    """The secret that a person named; in a key, each case that it may give."""
    if game.ending.verdict_of:
        secrets = game.ending.named(str(text).strip())
    else:
        secrets = (checked_guess(game, text),)
    if secrets[0] not in game.weight_of:
        advice = "" if game.rules.table else advice
        raise InputError(f"{quoted(secrets[0])} is not one of this game's secrets.{advice}")
    return secrets


def require_guessing(game: Game, what: str) -> None:
    """Refuse a key, for which `what` has no meaning."""
    if game.ending.verdict_of:
        raise InputError(
            f"{what} has no meaning for a key, in which no secret is guessed. "
            "The game 'table' plays a table by guessing."
        )
