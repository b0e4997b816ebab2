"""`treebuild export`"""

import io
import sys

import click

from treebuild.files import check_writable, write_atomically
from treebuild.tree.file import tree_path
from treebuild.views.exporting import FORMATS, export_tree


@click.command("export")
@click.argument("source", metavar="TREE")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default it follows the file's extension, or else is paths.",
)
@click.option(
    "--turns",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many turns a sheet covers. By default, the opening or what fits a few pages.",
)
@click.option("-o", "--output", metavar="FILE", default="-", help="Write here, and not to stdout.")
@click.option("--seed", type=int, metavar="N", help="Draw the same tree of a mixture every time.")
def command(
    source: str, format_name: str | None, turns: int | None, output: str, seed: int | None
) -> None:
    """Write TREE in a text format, or as a sheet to print, always as UTF-8."""
    if output != "-":
        check_writable(output, [tree_path(source)])
    data = export_tree(source, format_name or _format_of(output), turns=turns, seed=seed).encode()
    if output != "-":
        write_atomically(output, data)
        return
    # In pieces, since one large write to a pipe that closes can stop short with no error.
    for start in range(0, len(data), io.DEFAULT_BUFFER_SIZE):
        click.echo(data[start : start + io.DEFAULT_BUFFER_SIZE], nl=False, file=sys.stdout)


def _format_of(output: str) -> str:
    _, dot, ending = output.lower().rpartition(".")
    return ending if dot and ending in FORMATS else "paths"
