"""`treebuild compare`"""

import click

from treebuild.cli.options import json_option
from treebuild.cli.output import say, say_json
from treebuild.files import shown
from treebuild.views.comparison import compare_trees
from treebuild.views.reports import comparison_lines


@click.command("compare")
@click.argument("first", metavar="TREE")
@click.argument("second", metavar="TREE")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="How many positions and secrets to list; --json lists all.",
)
@json_option
def command(first: str, second: str, top: int, as_json: bool) -> None:
    """Show two trees' figures, where they first differ, and which secrets gain or lose."""
    comparison = compare_trees(first, second)
    if as_json:
        say_json(comparison.summary())
    else:
        say("\n".join(comparison_lines(comparison, (shown(first), shown(second)), top)))
