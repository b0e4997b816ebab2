"""What each guess of a played game cost against the best one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from treebuild.analysis.adviser import Adviser
from treebuild.analysis.planner import REVIEW_SECONDS, Planner, with_own_limit
from treebuild.analysis.settings import aim_of
from treebuild.errors import InputError
from treebuild.games.dictionary import with_secrets
from treebuild.games.ending import UNKNOWN
from treebuild.games.game import Game
from treebuild.games.key import without_unanswered
from treebuild.games.rules import WIN, History, Turn
from treebuild.games.slips import possible_secrets, wrong_replies
from treebuild.games.typed import (
    checked_guess,
    checked_secret,
    is_won,
    parse_guesses,
    parse_position,
)
from treebuild.solve.task import Strategy
from treebuild.text import Remark, log_remark
from treebuild.tree.sources import GameSource, game_and_tree


@dataclass(frozen=True)
class ReviewedTurn:
    """A turn of a played game, beside the best guess of its position.

    `mean` and `best_mean` are the expected guesses from this turn on, after `guess` and after
    `best`, with the best play found thereafter; `cost` is their difference, and exact if `proven`.
    A guess that the lists lack, or that is not `legal` under the game's guess rule, may cost less
    than nothing. `consistent` says whether the guess fitted the earlier replies, as Twisted Jotto
    demands. `misscored_as` is the reply that was given, if the secret shows it to be wrong.

    `luck` is the expected guesses still to go before the reply was known, less those after it. So
    a game's length is its first `best_mean`, plus its costs, less its luck. In a key all
    these are in its costs, and the review stops once the answer is known.

    Under a limit of `within` guesses the plans keep to it. Where one of the two cannot, `chance`
    and `best_chance` are their chances of doing so: `best` has the best, and `proven` is about it.
    """

    guess: str
    reply: str
    secrets_before: int
    secrets_left: int
    best: str
    mean: float
    best_mean: float
    cost: float
    proven: bool
    legal: bool
    consistent: bool
    misscored_as: str | None
    luck: float = 0.0
    chance: float | None = None
    best_chance: float | None = None
    within: int | None = None

    def __repr__(self) -> str:
        figures = f"cost {self.cost:z.2f}, luck {self.luck:z.2f}"
        return f"<ReviewedTurn {self.guess}={self.reply}: best {self.best}, {figures}>"


def review_game(
    game: GameSource,
    after: str | History | Sequence[str],
    *,
    secret: str | None = None,
    max_depth: int | None = None,
    time: float | None = REVIEW_SECONDS,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = log_remark,
) -> Iterator[ReviewedTurn]:
    """Each turn of the game `after` beside the best guess there, as soon as it is worked out.

    With `secret`, `after` needs only the guesses. With it or a win, wrong replies are put right
    and a secret that the list lacks is added to it. No best mean is above that of a shipped tree,
    or of `game` if it is a tree. A turn takes up to three searches of `time` seconds each; None
    means until proven. The game's limit is `max_depth`, or else the tree's own.
    """
    game, tree = game_and_tree(game)
    tree = with_own_limit(tree)
    planner, played = Planner(time, threads, memory), _played(game, after, secret, remark)
    aim = aim_of(tree, max_depth)
    # A turn's cost is in the mean, whatever else the tree minimizes.
    aim = replace(aim, minimize="mean") if aim.minimize == "worst" else aim
    return _reviewed(played, Adviser(played.game, planner, tree, aim))


class _Played(NamedTuple):
    """The turns of a game with every reply right, and as they were `given`."""

    game: Game
    history: History
    given: History


def _played(
    game: Game, after: str | History | Sequence[str], secret: str | None, remark: Remark | None
) -> _Played:
    """The game `after`, checked. If its secret is known, `game` has that among its secrets."""
    if game.is_key:
        return _played_key(game, after, secret)
    if secret is not None:
        secret = checked_guess(game, secret)
        if not game.rules.can_be_secret(secret):
            raise InputError(f"'{secret}' is not one of this game's secrets.")
    given = parse_position(game, _turns(game, after, secret), remark)
    if not given:
        raise InputError("There is no turn to review.")
    if is_won(given):
        winner = given[-1].guess
        if not game.rules.can_be_secret(winner):
            raise InputError(f"'{winner}' cannot win: it is not one of this game's secrets.")
        if secret is not None and game.rules.reply(winner, secret) != WIN:
            raise InputError(f"'{winner}' won the game, so the secret was not '{secret}'.")
        secret = secret or winner
    history = given if secret is None else _rescored(game, given, secret)
    if secret is not None and not game.possible([Turn(secret, WIN)]):
        game = with_secrets(game, [secret])
        if remark:
            remark(f"'{secret}' is not among the secrets, so the review adds it to them.")
    possible_secrets(game, history)
    return _Played(game, history, given)


def _played_key(game: Game, after: str | History | Sequence[str], secret: str | None) -> _Played:
    """Of a secret with uncertain cells, the case is taken that fits the most replies."""
    cases = () if secret is None else checked_secret(game, secret)
    given = history = parse_position(game, _turns(game, after, cases[0] if cases else None))
    if not given:
        raise InputError("There is no turn to review.")
    if cases:
        reply = game.rules.reply
        case = min(cases, key=lambda case: len(wrong_replies(game.rules, given, case)))
        history = [Turn(q, r if r == UNKNOWN else reply(q, case)) for q, r in given]
    possible_secrets(without_unanswered(game, history), history)
    return _Played(game, history, given)


def _reviewed(played: _Played, here: Adviser) -> Iterator[ReviewedTurn]:
    """Review each turn in order. The searches run as the result is read."""
    rules = played.game.rules
    chosen, best, proven = _compare(here, played.history[0].guess)
    for number, (guess, reply) in enumerate(played.history):
        there, given = here.after(Turn(guess, reply)), played.given[number].reply
        # Luck is measured against the next turn's best mean, so that the figures add up.
        later = played.history[number + 1 :]
        ahead = None if there.is_over else _compare(there, later[0].guess if later else None)
        to_go = there.mean(ahead[1].total) if ahead else 0
        turn = ReviewedTurn(
            guess=guess,
            reply=reply,
            secrets_before=len(here.game.ending.names(here.secrets)),
            secrets_left=len(there.game.ending.names(there.secrets)),
            best=best.root.guess,
            mean=here.mean(chosen.total),
            best_mean=here.mean(best.total),
            cost=here.mean(chosen.total - best.total),
            proven=proven and (ahead is None or there.is_proven(ahead[1])),
            legal=rules.allows(guess, here.history),
            consistent=here.game.is_key or rules.fits(guess, here.history),
            misscored_as=None if given == reply else given,
            luck=here.mean(chosen.total) - here.game.cost_of([guess]) - to_go,
        )
        if here.overruns(chosen) or here.overruns(best):
            chance, best_chance = here.chance(chosen), here.chance(best)
            turn = replace(turn, chance=chance, best_chance=best_chance, within=here.limit)
        yield turn
        if not ahead:
            return
        here, (chosen, best, proven) = there, ahead


def _turns(game: Game, after: str | History | Sequence[str], secret: str | None) -> str | History:
    """`after` with a reply for every guess."""
    if isinstance(after, str):
        if secret is None:
            return after
        try:
            after = parse_guesses(game, after)
        except InputError:  # A guess may itself hold a `=`, so it is tried as one first.
            if "=" not in after:
                raise
            return str(after)
    turns = []
    for turn in after:
        if not isinstance(turn, str):
            turns.append(turn)
        elif secret is None:
            raise InputError("Give each guess with its reply, or else name the secret.")
        else:
            turns.append(Turn(turn, game.rules.reply(checked_guess(game, turn), secret)))
    return turns


def _rescored(game: Game, history: History, secret: str) -> list[Turn]:
    """The game as it would have gone with every reply right."""
    turns: list[Turn] = []
    for guess, _ in history:
        if not is_won(turns):
            turns.append(Turn(guess, game.rules.reply(guess, secret)))
    return turns


def _compare(adviser: Adviser, guess: str | None) -> tuple[Strategy, Strategy, bool]:
    """The strategy that starts with `guess`, the best one, and whether both are proven.

    A legal guess that does as well as any other counts as the best.
    """
    game, best = adviser.game, adviser.best()
    guess = guess or best.root.guess
    chosen, best = adviser.compare(guess, best)
    is_as_good = adviser.cost(chosen)[:-1] <= adviser.cost(best)[:-1]
    if is_as_good and not game.why_illegal(guess, adviser.history, adviser.secrets):
        chosen = best = replace(chosen, proven=best.proven, misses_bound=best.misses_bound)
    return chosen, best, adviser.is_proven(best) and adviser.is_proven(chosen)
