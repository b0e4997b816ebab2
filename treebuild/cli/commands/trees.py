"""`treebuild trees`"""

import click

from treebuild.cli.options import json_option
from treebuild.cli.output import remark, say, say_json
from treebuild.text import table_lines
from treebuild.tree.file import load_mixture, load_tree, shipped_mixtures, shipped_trees
from treebuild.tree.model import Tree

_HEADER = ["Tree", "Secrets", "Total", "Bound", "Mean", "Worst", "Bound", "Least", "Optimal"]


@click.command("trees")
@json_option
def command(as_json: bool) -> None:
    """List the shipped trees. Each name can stand wherever a command takes a TREE."""
    trees = {name: load_tree(path) for name, path in shipped_trees().items()}
    if as_json:
        say_json([{"name": name} | tree.summary() for name, tree in trees.items()])
    elif trees:
        rows = [_HEADER, *(_row(name, tree) for name, tree in trees.items())]
        say("\n".join(table_lines(rows, "<>>>>>><<")))
        _say_mixtures()
        say("\nEach bound and low is on the file's word. 'treebuild verify NAME' checks one.")
    else:
        remark("This copy of treebuild has no shipped trees. 'treebuild build' makes one.")


def _say_mixtures() -> None:
    rows = [["Mixture", "Secrets", "Low", "High"]]
    for name, path in shipped_mixtures().items():
        mixture = load_mixture(path)
        rows += [[name, f"{len(mixture.hide):,}", f"{mixture.low:.4f}", f"{mixture.high:.4f}"]]
    if rows[1:]:
        say("\n" + "\n".join(table_lines(rows, "<>>>")))


def _row(name: str, tree: Tree) -> list[str]:
    return [
        name,
        f"{len(tree.game.secrets):,}",
        f"{tree.total:,}",
        f"{tree.game.unscaled(tree.total_bound):,}",
        f"{tree.mean:.4f}",
        str(tree.worst),
        str(tree.worst_bound),
        tree.options.minimize,
        "on the file's word" if tree.optimal else "not proven",
    ]
