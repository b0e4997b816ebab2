"""`treebuild opening`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from treebuild.cli.display import status_display
from treebuild.cli.options import game_options, json_option, resource_options, time_option
from treebuild.cli.output import say, say_json
from treebuild.errors import Stopped
from treebuild.games.ending import Terms
from treebuild.games.game import Game
from treebuild.games.typed import format_guesses
from treebuild.text import amount, table_lines

if TYPE_CHECKING:
    from treebuild.analysis.opening import Opening


@click.command()
@game_options
@click.option("--size", type=int, required=True, metavar="K", help="The number of guesses.")
@click.option("--top", default=1, metavar="N", help="How many openings to list.  [default: 1]")
@time_option("The time limit.  [default: 30]")
@click.option("--exact", is_flag=True, help="No time limit: stop at the proof.")
@resource_options
@json_option
def command(game: Game, as_json: bool, **settings: Any) -> None:
    """Find the best guesses to make first in GAME, whatever the replies.

    Totals are with the best play after them, which `build --opening` turns into a tree. Ctrl-C
    stops the search and prints the best so far.
    """
    from treebuild.analysis.opening.search import best_openings

    def note(seconds: float, best: "Opening") -> None:
        show(seconds, lambda: f"{format_guesses(best.opening)}: total {amount(best.total)}")

    try:
        with status_display() as show:
            openings = best_openings(game, **settings, progress=note)
    except Stopped as stop:
        _report(game.terms, stop.best, as_json)
        raise
    _report(game.terms, openings, as_json)


def _report(terms: Terms, openings: "list[Opening]", as_json: bool) -> None:
    if as_json:
        say_json(list(map(asdict, openings)))
        return
    rows = [
        (format_guesses(o.opening), amount(o.total), amount(o.total_bound), f"{o.mean:.4f}")
        for o in openings
    ]
    say("\n".join(table_lines([("Opening", "Total", "Its bound", "Mean"), *rows], "<>>>")))
    best = openings[0]
    size = terms.count(len(best.opening))
    total, bound = amount(best.total), amount(best.size_bound)
    if best.optimal:
        say(f"Optimal: it is proven that no opening of {size} does better than {total}.")
    else:
        say(f"Best found, not proven. No opening of {size} has a total below {bound}.")
