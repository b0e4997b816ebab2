"""`treebuild draw`"""

import click

from treebuild.cli.options import json_option
from treebuild.cli.output import remark, say_json
from treebuild.files import check_writable, shown
from treebuild.tree.file import tree_path
from treebuild.views.drawing import DEFAULT_ROWS, MOST_LEVELS, MOST_ROWS, draw_tree


@click.command("draw")
@click.argument("source", metavar="TREE")
@click.option("-o", "--output", required=True, metavar="FILE", help="A .html, .svg or .png file.")
@click.option("--worst", is_flag=True, help="Show the longest games.")
@click.option("--after", default="", metavar="POSITION", help='Start there: "sport=2 spore=3".')
@click.option(
    "--rows",
    type=click.IntRange(2, MOST_ROWS),
    default=DEFAULT_ROWS,
    show_default=True,
    metavar="N",
    help="The most rows in a picture.",
)
@click.option(
    "--levels",
    type=click.IntRange(1, MOST_LEVELS),
    default=MOST_LEVELS,
    metavar="N",
    help="Draw only this many guesses deep.",
)
@click.option("--seed", type=int, metavar="N", help="Draw the same tree of a mixture every time.")
@json_option
def command(
    source: str,
    output: str,
    worst: bool,
    after: str,
    rows: int,
    levels: int,
    seed: int | None,
    as_json: bool,
) -> None:
    """Draw TREE as a picture, or as a web page on which to play and explore it."""
    check_writable(output, [tree_path(source)])
    draw_tree(
        source, output, worst=worst, after=after, rows=rows, levels=levels, seed=seed, remark=remark
    )
    remark(f"Wrote {shown(output)}.")
    if as_json:
        say_json({"output": output})
