"""The reply to one guess, which needs the rules and no list."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from treebuild.errors import InputError
from treebuild.games.catalog import GAMES, TABLE_GAMES, rules_of
from treebuild.games.languages import letters_for
from treebuild.games.rules import Rules
from treebuild.games.typed import checked_guess, checked_secret, checked_word
from treebuild.text import Remark, log_remark, quoted

if TYPE_CHECKING:
    from treebuild.tree.sources import GameSource


def score(
    name: "GameSource",
    guess: str,
    secret: str,
    *,
    remark: Remark | None = log_remark,
    **options: Any,
) -> str:
    """The reply to `guess` in the game `name`, under the options of `load_game` that set rules.

    Two words of one length need no `length`. A Game or its tree will do too, with no options.
    """
    if isinstance(name, str) and name in GAMES:
        rules = _rules_for(name, [str(guess), str(secret)], options, remark)
    elif name in TABLE_GAMES:
        from treebuild.games.load import load_game  # late, for the other games' start-up

        return score(load_game(str(name), **options, remark=remark), guess, secret)
    else:
        from treebuild.tree.sources import as_game  # late, since a named game reads no file

        game = as_game(name)
        rules = game.rules
        for option in options:
            raise InputError(f"A tree or a Game has its own rules, so it takes no {option}.")
        if game.is_key:
            question, cases = checked_guess(game, guess), checked_secret(game, secret)
            return "|".join(sorted(game.split(cases, question)))
    guess, secret = checked_word(rules, guess), checked_word(rules, secret)
    if not rules.can_be_secret(secret):
        raise InputError(f"{quoted(secret)} is a guess of this table, and not a secret.")
    return rules.reply(guess, secret)


def _rules_for(
    name: str, words: list[str], options: dict[str, Any], remark: Remark | None
) -> Rules:
    rules = rules_of(name, **options)
    letters, notes = letters_for(rules.letters, words, advise=False)
    size, other = (len(letters.of(letters.spelled(word))) for word in words)
    if not rules.colors and options.get("length") is None and size == other > 0:
        options["length"] = size
        rules = rules_of(name, **options)
    if remark and notes:
        remark(f"Letters: {'; '.join(notes)}.")
    return replace(rules, letters=letters)
