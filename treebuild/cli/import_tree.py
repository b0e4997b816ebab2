"""`treebuild import`"""

import os
from typing import get_args

import click

from treebuild.build.imported import import_tree
from treebuild.cli.common import (
    describe,
    game_options,
    input_files,
    json_option,
    remark,
    say,
    say_json,
)
from treebuild.files import check_writable, shown
from treebuild.games.game import Game
from treebuild.tree.file import save_tree
from treebuild.tree.importing import STDIN
from treebuild.tree.model import Objective


@click.command("import")
@game_options
@click.argument("source", metavar="FILE")
@click.option("-o", "--output", metavar="FILE", help="Write the tree here; without it, only check.")
@click.option(
    "--minimize",
    type=click.Choice(get_args(Objective)),
    default="mean",
    show_default=True,
    help="The figure that the tree is judged by.",
)
@click.option("--max-depth", type=click.IntRange(min=1), metavar="N", help="No game takes more.")
@click.option("--opening", default="", metavar="GUESSES", help="The fixed first guesses.")
@json_option
def command(
    game: Game,
    source: str,
    output: str | None,
    minimize: Objective,
    max_depth: int | None,
    opening: str,
    as_json: bool,
) -> None:
    """Read a strategy for GAME from FILE, in the paths or selby format; '-' reads stdin.

    The exit status is 1 if the strategy is wrong or incomplete, and 2 if FILE is in neither format.
    """
    if output is not None:
        redirected = source == STDIN and os.name == "posix"
        check_writable(output, ["/dev/stdin" if redirected else source, *input_files()])
    tree = import_tree(
        game, source, minimize=minimize, max_depth=max_depth, opening=opening, remark=remark
    )
    if output is None:
        remark("The tree is complete and legal. Nothing was written: -o FILE saves it.")
    else:
        save_tree(tree, output)
        remark(f"Wrote {shown(output)}.")
    if as_json:
        say_json(tree.summary())
    else:
        say(describe(tree))
