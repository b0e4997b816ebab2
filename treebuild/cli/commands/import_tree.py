"""`treebuild import`"""

from typing import Any

import click

from treebuild.analysis.imported import import_tree
from treebuild.cli.delivery import reporting_beside
from treebuild.cli.options import (
    game_options,
    json_option,
    list_files,
    reading_options,
    resource_options,
    tree_options,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.cli.summary import describe
from treebuild.files import check_writable, shown
from treebuild.games.game import Game
from treebuild.tree.file import save_tree


@click.command("import")
@game_options
@click.argument("source", metavar="FILE")
@click.option("-o", "--output", metavar="FILE", help="Write the tree here; without it, only check.")
@tree_options
@resource_options
@json_option
def command(game: Game, source: str, output: str | None, as_json: bool, **settings: Any) -> None:
    """Read a strategy for GAME from FILE; '-' reads stdin.

    FILE holds a line of guesses for each secret, with or without replies, or nested objects of a
    guess and its branches in JSON or JavaScript. The exit status is 1 if the strategy is wrong or
    incomplete, and 2 if FILE is in neither form.
    """
    if output is not None:
        check_writable(output, [source, *list_files()])
    encoding = reading_options().get("encoding")
    tree = import_tree(game, source, encoding=encoding, **settings, remark=remark)
    if output is None:
        remark("The tree is complete and legal. Nothing was written: -o FILE saves it.")
    else:
        save_tree(tree, output)
        remark(f"Wrote {shown(output)}.")
    with reporting_beside(output):
        if as_json:
            say_json(tree.summary())
        else:
            say(describe(tree))
