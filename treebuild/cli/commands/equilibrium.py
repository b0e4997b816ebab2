"""`treebuild equilibrium`."""

from functools import partial
from typing import Any

import click

from treebuild.cli.delivery import Destination
from treebuild.cli.display import status_display
from treebuild.cli.mixtures import bounds_text, describe_mixture, hardest_text
from treebuild.cli.options import (
    game_options,
    json_option,
    list_files,
    resource_options,
    time_option,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import Stopped
from treebuild.games.game import Game
from treebuild.tree.file import load_mixture, save_mixture
from treebuild.tree.mixture import Mixture


@click.command()
@game_options
@click.option("-o", "--output", metavar="FILE", help="The file.  [default: GAME-mixed.msgpack]")
@time_option("The time limit.", 60)
@click.option("--gap", default=0.0, metavar="X", help="Stop once the two bounds are this close.")
@resource_options
@json_option
def command(game: Game, output: str | None, as_json: bool, **settings: Any) -> None:
    """Find the best random ways to hide and to guess in GAME, and write that mixture.

    No secret costs the guesser more than `high` on average, and against the hider no strategy has
    a mean below `low`. Ctrl-C stops the search and saves the best mixture so far.
    """
    from treebuild.analysis.equilibrium.search import find_equilibrium

    destination = Destination(output, f"{game.name}-mixed.msgpack", list_files())

    def note(seconds: float, low: float, high: float) -> None:
        show(seconds, lambda: "low {}, high {}".format(*bounds_text(low, high)))

    try:
        with status_display() as show:
            mixture = find_equilibrium(game, **settings, progress=note, remark=remark)
    except Stopped as stop:
        _deliver(stop.best, destination, as_json)
        raise
    _deliver(mixture, destination, as_json)


def _deliver(mixture: Mixture, destination: Destination, as_json: bool) -> None:
    def report() -> None:
        if as_json:
            say_json(mixture.summary())
        else:
            say(f"{describe_mixture(mixture)}\n\n{hardest_text(mixture)}")

    def is_no_worse_than(path: str) -> bool:
        old = load_mixture(path)
        return mixture.game == old.game and mixture.high <= old.high and mixture.low >= old.low

    destination.deliver(partial(save_mixture, mixture), report, is_no_worse_than)
