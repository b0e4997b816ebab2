"""Rebuilds or improves the shipped trees: python -m tools.records --help."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from pathlib import Path

import click

from tools.daily import daily_list, doubtful_list
from tools.mending import mended, with_fewer_misses
from tools.primes import primel_list
from tools.record_pages import update_pages
from treebuild import Game, Tree, load_tree, save_tree, verify_tree
from treebuild.cli.options import game_options, tree_options
from treebuild.matrix.matrix import Matrix
from treebuild.solve.solver import Solver
from treebuild.solve.task import Goal, Task
from treebuild.tree.model import Options

TREES = Path(__file__).parent.parent / "trees"

RECORDS = {
    "jotto-common": "jotto --words common",
    "jotto-easy": "jotto",
    "jotto-easy-worst": "jotto --minimize worst",
    "jotto-full": "jotto --words full",
    "jotto-full-worst": "jotto --words full --minimize worst",
    "twisted-jotto-easy": "twisted-jotto",
    "twisted-jotto-easy-worst": "twisted-jotto --minimize worst",
    "count-rugen-easy": "count-rugen",
    "count-rugen-easy-worst": "count-rugen --minimize worst",
    "x-jotto-easy": "x-jotto",
    "word-mastermind-easy": "word-mastermind",
    "word-mastermind-easy-worst": "word-mastermind --minimize worst",
    "mastermind": "mastermind",
    "bulls-and-cows": "bulls-and-cows",
    "super-mastermind": "mastermind --pegs 5 --colors 8",
    "primel": "wordle --words PRIMES --alphabet 0123456789",
    "wordle-daily": "wordle --words DAILY --weighted --avoid DOUBTFUL",
}
_LISTS = {"PRIMES": primel_list, "DAILY": daily_list, "DOUBTFUL": doubtful_list}
# The guesses after which a tree's game is lost.
_LIMITS = {"wordle-daily": 6}


@contextmanager
def _arguments(name: str) -> Iterator[tuple[list[str], Path]]:
    """What `build` takes for this tree, and a scratch folder that holds any list which it needs."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = RECORDS[name].split()
        for label in _LISTS.keys() & arguments:
            path = Path(folder, f"{label.lower()}.txt")
            path.write_text(_LISTS[label](), encoding="utf-8")
            arguments[arguments.index(label)] = str(path)
        yield arguments, Path(folder)


@click.command()
@game_options
@tree_options
def _game(game: Game, **_: object) -> Game:
    return game


def game_of(name: str) -> Game:
    with _arguments(name) as (arguments, _):
        game: Game = _game.main(arguments, standalone_mode=False)
    return game


def is_stricter(game: Game, free: Game) -> bool:
    """Whether every tree of `game` is a tree of `free`, whose bounds then hold for both."""
    rules = game.rules if free.rules.guess_rule != "any" else replace(game.rules, guess_rule="any")
    alike = replace(game, name=free.name, rules=rules, avoided=free.avoided) == free
    return alike and game.avoided >= free.avoided


def with_bounds_of(tree: Tree, other: Tree) -> Tree:
    """`tree`, with each bound of `other` that holds for it too and is higher."""
    if other.options != Options(other.options.minimize) or not is_stricter(tree.game, other.game):
        return tree
    # Where the worst is minimized, the bound on the total is only for trees that are no deeper.
    as_shallow = tree.options.minimize == "worst" and tree.worst <= other.worst
    total_bound = other.total_bound if other.options.minimize == "mean" or as_shallow else 0
    return replace(
        tree,
        total_bound=max(tree.total_bound, total_bound),
        worst_bound=max(tree.worst_bound, other.worst_bound),
    )


def standing(tree: Tree) -> tuple[int, int]:
    """Lower is better: the minimized figure, then the other."""
    figures = tree.figures.total, tree.worst
    return figures[::-1] if tree.options.minimize == "worst" else figures


def best_of(shipped: Tree, found: Tree) -> Tree:
    """The better strategy, with the best bounds and certificate that either has for it."""
    if (shipped.game, shipped.options) != (found.game, found.options):
        return found
    better, other = sorted([shipped, found], key=standing)
    certified = max(better, other, key=lambda tree: tree.certified_depth)
    return replace(
        with_bounds_of(better, other),
        certificate=certified.certificate,
        certified_depth=certified.certified_depth,
    )


def search(name: str, options: list[str]) -> Tree:
    with _arguments(name) as (arguments, folder):
        output = folder / "tree.msgpack"
        build = [sys.executable, "-m", "treebuild", "build", *arguments]
        if subprocess.run([*build, *options, "-o", output]).returncode:
            raise click.ClickException(f"The build of {name} failed.")
        return verify_tree(load_tree(output)).tree


def keep_best(name: str, found: Tree) -> None:
    path = TREES / f"{name}.msgpack"
    shipped = load_tree(path) if path.exists() else None
    best = best_of(shipped, found) if shipped else found
    if best != shipped:
        save_tree(best, path)
    click.echo(f"{name}: {'improved' if best != shipped else 'kept, being no worse'}.\n")


def mend(name: str, threads: int | None) -> None:
    """Bring a shipped tree up to date with the words that its game now avoids."""
    path, game = TREES / f"{name}.msgpack", game_of(name)
    shipped = load_tree(path)
    if game.avoided != shipped.game.avoided and is_stricter(game, shipped.game):
        tree = mended(shipped, game, threads)
        save_tree(tree, path)
        click.echo(f"{name}: mended, from a total of {shipped.total:,} to {tree.total:,}.")


def raise_bound(name: str, bound: int, threads: int | None) -> None:
    """Prove that no tree totals less than `bound`, however long that takes."""
    path = TREES / f"{name}.msgpack"
    tree = load_tree(path)
    depth = tree.worst if tree.options.minimize == "worst" else None
    task = Task(Goal.BOUND, max_depth=depth, cutoff=bound)
    solution = Solver(Matrix(tree.game), threads=threads).solve(task, starts=[tree.root])
    save_tree(replace(tree, total_bound=max(tree.total_bound, solution.total_bound)), path)
    click.echo(f"{name}: no total is under {solution.total_bound:,}.")


def publish() -> None:
    """Give each tree the bounds that the others prove for it, and the pages their figures."""
    paths = {path.stem: path for path in TREES.glob("*.msgpack") if path.stem in RECORDS}
    shipped = {name: load_tree(path) for name, path in paths.items()}
    trees = {name: reduce(with_bounds_of, shipped.values(), tree) for name, tree in shipped.items()}
    for name, tree in trees.items():
        if tree != shipped[name]:
            save_tree(tree, paths[name])
    update_pages(trees)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(RECORDS)))
@click.option(
    "--time",
    "seconds",
    default=3600.0,
    show_default=True,
    help="For each tree; 0 only mends it, shares bounds and updates the pages.",
)
@click.option("--bound", type=int, help="First prove that no total is less, with no time limit.")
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
    bound: int | None,
    threads: int | None,
    afresh: bool,
    checkpoints: Path | None,
) -> None:
    """Search for each tree of NAMES, or for all. No figure or bound gets worse, unless the
    tree must first be mended because more words are avoided."""
    for name in names or RECORDS:
        path, options = TREES / f"{name}.msgpack", ["--time", str(seconds)]
        if path.exists():
            mend(name, threads)
        if bound:
            raise_bound(name, bound, threads)
        if not seconds:
            continue
        options += ["--threads", str(threads)] if threads else []
        options += ["--from", str(path)] if path.exists() and not afresh else []
        options += ["--checkpoint", str(checkpoints / f"{name}.checkpoint")] if checkpoints else []
        found = search(name, options)
        keep_best(
            name, with_fewer_misses(found, _LIMITS[name], threads) if name in _LIMITS else found
        )
        publish()
    if not seconds:
        publish()


if __name__ == "__main__":
    main()
