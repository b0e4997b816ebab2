"""`treebuild simulate`: self-play."""

from dataclasses import asdict

import click

from treebuild.analysis.settings import MEASURES
from treebuild.analysis.simulate import DEFAULT_GAMES, Simulation, simulate
from treebuild.cli.options import game_or_tree_options, json_option
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import InputError
from treebuild.text import counted
from treebuild.tree.file import load_tree
from treebuild.tree.sources import GameSource, as_game


@click.command()
@game_or_tree_options
@click.option(
    "--strategy",
    type=click.Choice(["random", *MEASURES]),
    help="random, the default for a GAME, guesses any possible secret. The rest are greedy.",
)
@click.option("--tree", metavar="TREE", help="Follow this tree instead.")
@click.option("--games", type=int, help=f"How many games to play.  [default: {DEFAULT_GAMES}]")
@click.option("--secret", metavar="WORD", help="Play every game against this secret.")
@click.option("--every-secret", is_flag=True, help="Play every secret once.")
@click.option("--seed", type=int, default=0, show_default=True, help="Fixes every random choice.")
@click.option("--opening", default="", metavar="GUESSES", help='Start with these: "flank trudges".')
@json_option
def command(
    game: GameSource,
    strategy: str | None,
    tree: str | None,
    games: int | None,
    secret: str | None,
    every_secret: bool,
    seed: int,
    opening: str,
    as_json: bool,
) -> None:
    """Play many games by one strategy, and give their mean length. A TREE is its own strategy."""
    if strategy is not None and tree is not None:
        raise InputError("A tree is a strategy: give --strategy or --tree, not both.")
    if every_secret and games is not None:
        raise InputError("--every-secret sets the number of games, so it cannot take --games.")
    if games is None and not every_secret:
        games = DEFAULT_GAMES
    player = strategy if tree is None else load_tree(tree)
    result = simulate(
        game, player, games=games, secret=secret, seed=seed, opening=opening, remark=remark
    )
    if as_json:
        say_json(asdict(result))
    else:
        say(_summary(result, as_game(game).terms.mean))


def _summary(result: Simulation, mean: str) -> str:
    low, high = result.ci95
    interval = "exact" if result.exact else f"95% interval {low:.3f} to {high:.3f}"
    return (
        f"{counted(result.games, 'game')}: {mean} {result.mean:.3f} ({interval}), "
        f"standard deviation {result.sd:.3f}, worst {result.worst}"
    )
