"""Finding the reply that was misscored, when no secret fits."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from treebuild.errors import InputError
from treebuild.games.avoiding import masked
from treebuild.games.game import Game
from treebuild.games.rules import WIN, History, Rules
from treebuild.text import in_a_row

_SECRETS_NAMED = 3


class Slip(NamedTuple):
    """Had `guess`, at index `turn` of the history, got `reply` and not `given`, `secrets` fit."""

    turn: int
    guess: str
    given: str
    reply: str
    secrets: tuple[str, ...]
    verb: str = "scored"

    def __str__(self) -> str:
        if self.reply == WIN:
            return f"If '{self.guess}' was the secret, its reply is X and not {self.given}."
        return (
            f"If '{self.guess}' {self.verb} {self.reply} and not {self.given}, "
            f"{fit_phrase(self.secrets)}."
        )


def find_slips(game: Game, history: History) -> list[Slip]:
    """Every change of a single reply that lets a secret fit.

    The smallest miscounts come first, and among those the ones that let most secrets fit.
    """
    fitting: dict[tuple[int, str], list[str]] = {}
    for secret in game.secrets:
        wrong = wrong_replies(game.rules, history, secret, limit=2)
        if len(wrong) == 1:
            fitting.setdefault(wrong[0], []).append(secret)
    slips = [
        Slip(turn, *history[turn], reply, tuple(game.ending.names(secrets)), game.terms.scored)
        for (turn, reply), secrets in fitting.items()
    ]
    miscount = game.rules.kind.miscount
    return sorted(
        slips, key=lambda s: (miscount(s.guess, s.given, s.reply), -len(s.secrets), -s.turn)
    )


def shown_slips(game: Game, history: History) -> list[Slip]:
    """`find_slips`, fit to be shown."""
    return [slip._replace(secrets=masked(game, slip.secrets)) for slip in find_slips(game, history)]


def wrong_replies(
    rules: Rules, history: History, secret: str, limit: int | None = None
) -> list[tuple[int, str]]:
    """The index and the right reply of each turn that `secret` contradicts, up to `limit`."""
    replies = enumerate(rules.reply(turn.guess, secret) for turn in history)
    return list(islice(((n, reply) for n, reply in replies if reply != history[n].reply), limit))


def possible_secrets(game: Game, history: History) -> list[str]:
    """The secrets that fit `history`; if none does, an error that names the likeliest slip."""
    if secrets := game.possible(history):
        return secrets
    raise InputError(no_fit_sentence(shown_slips(game, history)))


def no_fit_sentence(slips: Sequence[Slip]) -> str:
    if not slips:
        return "No secret fits these replies, even if any one of them is changed."
    return f"No secret fits these replies. {slips[0]}"


def fit_phrase(secrets: Sequence[str]) -> str:
    """`'a' fits`, `'a' and 'b' fit`, or `'a', 'b', 'c' and 7 more fit`."""
    named = in_a_row([f"'{secret}'" for secret in secrets], most=_SECRETS_NAMED)
    return f"{named} fit" if secrets[1:] else f"{named} fits"
