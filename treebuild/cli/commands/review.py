"""`treebuild review`: what each guess of a played game cost."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import click

from treebuild.analysis.planner import REVIEW_SECONDS
from treebuild.analysis.review import ReviewedTurn, review_game
from treebuild.cli.options import game_or_tree_options, json_option, resource_options, time_option
from treebuild.cli.output import remark, say, say_json
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.machine import checked_time
from treebuild.text import percent, table_line
from treebuild.tree.sources import GameSource, as_game

_HEADINGS = ("reply", "left", "best", "expected", "cost", "luck", "")
_SIDES = "><<><>>><"
_TWISTED = "* Twisted Jotto forbids it"  # After the first time, the star alone.


@click.command()
@game_or_tree_options
@click.option("--after", required=True, metavar="TURNS", help='The game: "sport=2 ... mover=X".')
@click.option("--secret", metavar="WORD", help="The secret. --after then needs only the guesses.")
@click.option("--max-depth", type=int, metavar="N", help="The game allowed only N guesses.")
@time_option(f"How long each search may take. A turn has three.  [default: {REVIEW_SECONDS:g}]")
@click.option("--exact", is_flag=True, help="No time limit: prove every figure.")
@resource_options
@json_option
def command(
    game: GameSource, time: float | None, exact: bool, as_json: bool, **options: Any
) -> None:
    """Show what each guess of a played game cost against the best one, and its luck."""
    limit = checked_time(time, exact, REVIEW_SECONDS)
    turns = review_game(game, time=limit, remark=remark, **options)
    if as_json:
        say_json([asdict(turn) for turn in turns])
    else:
        say_review(as_game(game), turns)


def say_review(game: Game, turns: Iterable[ReviewedTurn]) -> None:
    """Print each turn as soon as it is worked out."""
    rules = game.rules
    word = max(
        len(game.terms.guess), 0 if rules.table else rules.max_length, *map(len, game.listed)
    )
    reply = max(5, *map(len, rules.table.replies)) if rules.table else 5
    widths = (4, word, word if rules.kind.marks_letters else reply, 6, word, 8, 6, 6, 0)
    say(table_line(("turn", game.terms.guess, *_HEADINGS), widths, _SIDES))
    cost, proven, twisted = 0.0, True, _TWISTED
    for number, turn in enumerate(turns, 1):
        row = (
            str(number),
            turn.guess,
            turn.reply,
            f"{turn.secrets_left:,}",
            turn.best,
            _figure(turn.best_mean, turn.proven),
            _figure(turn.cost, turn.proven),
            _figure(turn.luck, turn.proven, "+"),
            "; ".join(_notes(rules, turn, twisted)),
        )
        say(table_line(row, widths, _SIDES))
        cost, proven = cost + turn.cost, proven and turn.proven
        twisted = twisted if turn.consistent else _TWISTED[0]
    say(f"In all, these choices cost {_figure(cost, proven)} {game.terms.expected}.")
    if not proven:
        say("~ marks a figure from the best trees found in the time allowed, not proven.")


def _figure(value: float, proven: bool, sign: str = "") -> str:
    return f"{'' if proven else '~'}{value:{sign}z.2f}"


def _notes(rules: Rules, turn: ReviewedTurn, twisted: str) -> Iterator[str]:
    if turn.chance is not None and turn.best_chance is not None:
        best = "" if turn.guess == turn.best else f", against {percent(turn.best_chance)}"
        yield f"chance to finish within {turn.within}: {percent(turn.chance)}{best}"
    if turn.misscored_as is not None:
        yield f"misscored as {turn.misscored_as}"
    if not turn.legal and rules.guess_rule == "hard":
        yield "hard mode forbids it"
    elif not turn.consistent and rules.kind.ignores_order:
        yield twisted
    elif not turn.consistent and rules.can_be_secret(turn.guess):
        yield "could not be the secret" + ("" if turn.legal else ", so the rules forbid it")
    elif not turn.legal:
        yield "the rules forbid a question here"
