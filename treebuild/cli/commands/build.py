"""`treebuild build`."""

from functools import partial
from typing import Any

import click

from treebuild.analysis.settings import MEASURES
from treebuild.cli.delivery import Destination
from treebuild.cli.display import display
from treebuild.cli.options import (
    game_options,
    json_option,
    list_files,
    reading_options,
    resource_options,
    time_option,
    tree_options,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.cli.summary import describe
from treebuild.errors import InputError, Stopped
from treebuild.files import check_writable, same_file, shown
from treebuild.games.game import Game
from treebuild.solve.progress import Progress
from treebuild.tree.model import Tree


@click.command()
@game_options
@click.option("-o", "--output", metavar="FILE", help="The tree file.  [default: GAME.msgpack]")
@tree_options
@click.option("--first-from", metavar="FILE", help="The first guess is one of this list.")
@time_option("The time limit.  [default: 30]")
@click.option("--exact", is_flag=True, help="No time limit: stop at the proof.")
@click.option("--stop-at", type=float, metavar="N", help="Stop at this total, worst or misses.")
@click.option("--strategy", type=click.Choice(list(MEASURES)), help="Make a greedy tree.")
@click.option("--from", "source", metavar="TREE", help="Start from this tree.")
@resource_options
@click.option("--checkpoint", metavar="FILE", help="Save progress there, and go on from it.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@json_option
def command(
    game: Game,
    output: str | None,
    first_from: str | None,
    source: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Search for the best strategy for GAME, and write its tree.

    Ctrl-C stops the search and saves the best tree so far.
    """
    from treebuild.analysis.build import build_tree
    from treebuild.games.load import read_guesses
    from treebuild.solve.workers import ClusterError
    from treebuild.tree.file import load_tree, tree_path

    inputs, start = list_files(first_from), [tree_path(source)] if source else []
    # The tree to start from may be replaced, since the result is never worse.
    kept = [path for path in inputs if not any(same_file(path, each) for each in start)]
    destination = Destination(output, f"{game.name}.msgpack", kept)
    if (checkpoint := settings["checkpoint"]) is not None:
        check_writable(checkpoint, [*inputs, *start])
        if output is not None and same_file(output, checkpoint):
            raise InputError(f"The tree and the checkpoint cannot both be {shown(checkpoint)}.")
    if first_from is not None:
        settings["first_from"] = read_guesses(first_from, game, remark, **reading_options())
    if source is not None:
        settings["start"] = load_tree(source)
    nodes = 0

    def note(now: Progress) -> None:
        nonlocal nodes
        nodes = now.nodes
        show(now)

    try:
        with display(settings["minimize"] == "worst") as show:
            tree = build_tree(game, **settings, progress=note, remark=remark)
    except Stopped as stop:
        _deliver(stop.best, destination, as_json, nodes)
        raise
    except ClusterError as error:
        if error.tree:
            _deliver(error.tree, destination, as_json, nodes)
        raise
    _deliver(tree, destination, as_json, nodes)


def _deliver(tree: Tree, destination: Destination, as_json: bool, nodes: int) -> None:
    from treebuild.tree.file import load_tree, save_tree

    def report() -> None:
        if as_json:
            say_json(tree.summary() | {"nodes": nodes})
        else:
            say(describe(tree))

    destination.deliver(
        partial(save_tree, tree), report, lambda old: _is_no_worse(tree, load_tree(old))
    )


def _is_no_worse(new: Tree, old: Tree) -> bool:
    """Whether `old` answers the same question, and no better in figure or proof."""
    if (new.game, new.options) != (old.game, old.options):
        return False
    if new.options.minimize == "worst":
        if new.worst_bound < old.worst_bound or new.certified_depth < old.certified_depth:
            return False
        if new.worst != old.worst:
            return new.worst < old.worst
    if new.misses_bound < old.misses_bound or new.missed != old.missed:
        return new.misses_bound >= old.misses_bound and new.missed < old.missed
    is_as_good = (new.figures.total, new.worst) <= (old.figures.total, old.worst)
    return is_as_good and new.total_bound >= old.total_bound
