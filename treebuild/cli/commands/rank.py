"""`treebuild rank`: the best guesses at a position."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from treebuild.analysis.settings import MEASURES
from treebuild.cli.options import game_or_tree_options, json_option, resource_options, time_option
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import InputError
from treebuild.machine import DEFAULT_SECONDS, checked_time
from treebuild.text import amount, percent, table_lines
from treebuild.tree.sources import GameSource

if TYPE_CHECKING:
    from treebuild.analysis.rank import RankedGuess

_PARTS_SHOWN = 10
_LARGEST_SHOWN = 3


@click.command()
@game_or_tree_options
@click.option(
    "--by",
    type=click.Choice([*MEASURES, "optimal", "misses"]),
    default="entropy",
    show_default=True,
    help="How to rate a guess. optimal and misses search the whole game after it.",
)
@click.option("--within", type=int, metavar="N", help="A game of over N guesses is a miss.")
@click.option("--after", default="", metavar="TURNS", help='The position: "sport=2 spore=3".')
@click.option("--top", type=int, default=10, show_default=True, help="How many guesses to list.")
@click.option(
    "--guess", metavar="WORD", help="Show only this guess, with the secrets left by each reply."
)
@time_option(f"How long to search.  [default: {DEFAULT_SECONDS:g}]")
@click.option("--exact", is_flag=True, help="Search until all is proven.")
@resource_options
@json_option
def command(
    game: GameSource,
    by: str,
    guess: str | None,
    time: float | None,
    exact: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """List the best guesses at a position, and how each splits the secrets that are left."""
    from treebuild.analysis.rank import rank_guesses  # loads numpy, which --help does without

    if by in MEASURES and (exact or time is not None):
        raise InputError("--time and --exact limit a search, so they need --by optimal or misses.")
    limit = checked_time(time, exact, DEFAULT_SECONDS)
    ranking = rank_guesses(game, by=by, guess=guess, time=limit, remark=remark, **options)
    if as_json:
        say_json([_as_data(entry) for entry in ranking])
    else:
        _say_table(ranking, every_part=guess is not None)
    if any(entry.optimal is False for entry in ranking):
        remark("Time ran out before all was proven: give a longer --time, or --exact.")


def _as_data(entry: "RankedGuess") -> dict[str, Any]:
    values = {field.name: getattr(entry, field.name) for field in fields(entry)}
    return {name: value for name, value in values.items() if value is not None}


def _say_table(ranking: "list[RankedGuess]", every_part: bool) -> None:
    searched = ["total", "mean", "proven"] if ranking[0].total is not None else []
    searched += ["misses", "chance", "proven"] if ranking[0].misses is not None else []
    named = ["guess"] if ranking[0].cost is None else ["question", "cost"]
    named += [] if ranking[0].gain is None else ["gain/cost"]
    headings = ["", *named, *searched, "entropy", "eliminated", "largest", "parts", "by reply"]
    rows = [headings, *(_row(entry, every_part) for entry in ranking)]
    say("\n".join(table_lines(rows, "><" + ">" * (len(headings) - 3) + "<")))


def _row(entry: "RankedGuess", every_part: bool) -> list[str]:
    row = [str(entry.place or ""), entry.guess]
    if entry.cost is not None:
        row.append(f"{entry.cost:.12g}")
    if entry.gain is not None:
        row.append(f"{entry.gain:#.3g}")
    if entry.total is not None:
        row += [str(entry.total), f"{entry.mean:.4f}", _proof(entry)]
    if entry.chance is not None:
        row += [f"{entry.misses:.12g}", percent(entry.chance), _proof(entry)]
    figures = [f"{entry.entropy:.3f}", f"{entry.eliminated:.1%}", f"{entry.largest:.1%}"]
    return [*row, *figures, str(len(entry.parts)), _parts_text(entry.parts, every_part)]


def _proof(entry: "RankedGuess") -> str:
    if entry.optimal:
        return "yes"
    if entry.misses is not None:
        is_least = entry.misses == entry.misses_bound
        return "misses only" if is_least else f"no, bound {amount(entry.misses_bound or 0)}"
    return (
        "total only"
        if entry.total == entry.total_bound
        else f"no, bound {amount(entry.total_bound or 0)}"
    )


def _parts_text(parts: dict[str, int], every_part: bool) -> str:
    if every_part or len(parts) <= _PARTS_SHOWN:
        return " ".join(f"{reply}:{size}" for reply, size in parts.items())
    largest = sorted(parts, key=parts.__getitem__, reverse=True)[:_LARGEST_SHOWN]
    return " ".join(f"{reply}:{parts[reply]}" for reply in largest) + " ..."
