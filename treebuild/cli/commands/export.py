"""`treebuild export`"""

import io
import sys

import click

from treebuild.cli.options import json_option
from treebuild.cli.output import say_json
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
@json_option
def command(
    source: str,
    format_name: str | None,
    turns: int | None,
    output: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Write TREE in a text format, or as a sheet to print, always as UTF-8."""
    if output != "-":
        check_writable(output, [tree_path(source)])
    format_name = format_name or _format_of(output)
    text = export_tree(source, format_name, turns=turns, seed=seed)
    if output != "-":
        write_atomically(output, text.encode())
    if as_json:
        say_json(
            {"format": format_name} | ({"text": text} if output == "-" else {"output": output})
        )
    elif output == "-":
        _print(text.encode())


def _print(data: bytes) -> None:
    # In pieces, since one large write to a pipe that closes can stop short with no error.
    for start in range(0, len(data), io.DEFAULT_BUFFER_SIZE):
        click.echo(data[start : start + io.DEFAULT_BUFFER_SIZE], nl=False, file=sys.stdout)


def _format_of(output: str) -> str:
    _, dot, ending = output.lower().rpartition(".")
    return ending if dot and ending in FORMATS else "paths"
