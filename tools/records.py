"""Rebuilds or improves the shipped trees: python -m tools.records --help."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from treebuild import Tree, load_tree, save_tree, verify_tree

TREES = Path(__file__).parent.parent / "trees"

RECORDS = {
    "jotto-easy": "jotto",
    "jotto-easy-worst": "jotto --minimize worst",
    "jotto-full": "jotto --words full",
    "jotto-full-worst": "jotto --words full --minimize worst",
    "twisted-jotto-easy": "twisted-jotto",
    "twisted-jotto-easy-worst": "twisted-jotto --minimize worst",
    "count-rugen-easy": "count-rugen",
    "x-jotto-easy": "x-jotto",
    "word-mastermind-easy": "word-mastermind",
    "mastermind": "mastermind",
    "bulls-and-cows": "bulls-and-cows",
}


def standing(tree: Tree) -> tuple[int, int]:
    """Lower is better: the minimized figure, then the other."""
    figures = tree.figures.total, tree.worst
    return figures[::-1] if tree.options.minimize == "worst" else figures


def best_of(shipped: Tree, found: Tree) -> Tree:
    """The better strategy, with the best bounds and certificate that either has for it."""
    if (shipped.game, shipped.options) != (found.game, found.options):
        return found
    better, other = sorted([shipped, found], key=standing)
    # Where the worst is minimized, `other` is no shallower, so its bound on the total holds too.
    certified = max(better, other, key=lambda tree: tree.certified_depth)
    return replace(
        better,
        total_bound=max(better.total_bound, other.total_bound),
        worst_bound=max(better.worst_bound, other.worst_bound),
        certificate=certified.certificate,
        certified_depth=certified.certified_depth,
    )


def search(name: str, options: list[str]) -> Tree:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "tree.msgpack")
        build = [sys.executable, "-m", "treebuild", "build", *RECORDS[name].split()]
        if subprocess.run([*build, *options, "-o", output]).returncode:
            raise click.ClickException(f"The build of {name} failed.")
        return verify_tree(load_tree(output)).tree


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(RECORDS)))
@click.option("--time", "seconds", default=3600.0, show_default=True, help="For each tree.")
@click.option("--threads", type=int, help="[default: every core]")
@click.option("--afresh", is_flag=True, help="Do not start from the shipped tree.")
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False, exists=True, path_type=Path),
    help="A folder in which each search is kept, so that the next run goes on from it.",
)
def main(
    names: tuple[str, ...],
    seconds: float,
    threads: int | None,
    afresh: bool,
    checkpoints: Path | None,
) -> None:
    """Search for each tree of NAMES, or for all. No figure or bound gets worse."""
    for name in names or RECORDS:
        path, options = TREES / f"{name}.msgpack", ["--time", str(seconds)]
        options += ["--threads", str(threads)] if threads else []
        options += ["--from", str(path)] if path.exists() and not afresh else []
        options += ["--checkpoint", str(checkpoints / f"{name}.checkpoint")] if checkpoints else []
        found = search(name, options)
        shipped = load_tree(path) if path.exists() else None
        best = best_of(shipped, found) if shipped else found
        if best != shipped:
            save_tree(best, path)
        click.echo(f"{name}: {'improved' if best != shipped else 'kept, being no worse'}.\n")


if __name__ == "__main__":
    main()
