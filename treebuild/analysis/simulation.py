"""Self-play: how many guesses a strategy takes, with the uncertainty of a sample."""

import math
import os
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

from treebuild.analysis.measures import MEASURES
from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.typed import parse_guesses
from treebuild.play.at_hand import GameSource, game_and_tree
from treebuild.text import Remark
from treebuild.tree.file import TreeSource, as_tree, drawn_tree, shipped_trees
from treebuild.tree.model import Node, Options, Tree, games_played

DEFAULT_GAMES = 1000
_Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Simulation:
    """The lengths of some games. `ci95` is a 95% interval for the strategy's true mean.

    `exact` says that nothing was left to chance, so that the interval is a single point.
    """

    games: int
    mean: float
    sd: float
    ci95: tuple[float, float]
    exact: bool
    worst: int
    histogram: dict[int, int] = field(repr=False)


def simulate(
    game: GameSource,
    strategy: str | TreeSource | None = None,
    *,
    games: int | None = DEFAULT_GAMES,
    seed: int = 0,
    opening: str | Sequence[str] = (),
    remark: Remark | None = None,
) -> Simulation:
    """Play `games` games against secrets drawn by weight, or every secret once if that is None.

    `strategy` is `random` (any possible secret, all equally likely), a measure, or a tree. If
    `game` is a tree that is the default, and otherwise `random`. A tree may be a path or a shipped
    name. The same seed draws the same secrets for every strategy.
    """
    if games is not None and games < 2:
        raise InputError("A standard deviation needs at least 2 games.")
    tree = None if isinstance(game, Game) else drawn_tree(game, seed)
    game, _ = game_and_tree(tree or game)
    strategy = (tree or "random") if strategy is None else strategy
    forced = parse_guesses(game, opening, remark)
    chance = random.Random(seed)
    secrets: Sequence[str] = game.secrets
    weights = list(game.weight_of.values())
    if games is not None:
        secrets, weights = chance.choices(secrets, weights, k=games), [1] * games
    if strategy == "random":
        from treebuild.analysis.random_play import random_game_lengths  # loads numpy

        lengths = random_game_lengths(game, secrets, forced, chance)
    else:
        paths = dict(games_played(game, _root(game, strategy, forced)))
        lengths = [len(paths[secret]) for secret in secrets]
    return _summarize(lengths, weights, exact=games is None and strategy != "random")


def _root(game: Game, strategy: str | TreeSource, opening: tuple[str, ...]) -> Node:
    if isinstance(strategy, str) and strategy in MEASURES:
        from treebuild.analysis.greedy import greedy_root  # loads what a tree does without

        return greedy_root(game, Options(opening=opening), strategy)
    if isinstance(strategy, str) and not (os.path.exists(strategy) or strategy in shipped_trees()):
        raise InputError(
            f"{strategy!r} is not a strategy: choose from random, {', '.join(MEASURES)} or a tree."
        )
    tree = as_tree(strategy)
    _check_tree_fits(game, tree, opening)
    return tree.root


def _check_tree_fits(game: Game, tree: Tree, opening: tuple[str, ...]) -> None:
    if opening:
        raise InputError("A tree makes its own first guesses, so it cannot take an opening.")
    if tree.game.rules != game.rules:
        raise InputError(
            f"The tree plays {tree.game.name} under other rules than this game's: "
            "name the game and the options that it was built with."
        )
    for secret in game.secrets:
        if secret not in tree.game.weight_of:
            raise InputError(
                f"The tree does not know the secret '{secret}': name the list it was built for."
            )


def _summarize(lengths: Sequence[int], weights: Sequence[int], *, exact: bool) -> Simulation:
    whole = sum(weights)
    weighted = list(zip(lengths, weights, strict=True))
    mean = sum(length * weight for length, weight in weighted) / whole
    variance = math.fsum(weight * (length - mean) ** 2 for length, weight in weighted) / whole
    margin = 0.0
    # Unequal weights make a sample worth fewer games than it has (Kish's effective size).
    size = whole**2 / sum(weight * weight for weight in weights)
    if not exact and size > 1:
        variance *= size / (size - 1)
        margin = _Z_95 * math.sqrt(variance / size)
    return Simulation(
        games=len(lengths),
        mean=mean,
        sd=math.sqrt(variance),
        ci95=(mean - margin, mean + margin),
        exact=exact,
        worst=max(lengths),
        histogram=dict(sorted(Counter(lengths).items())),
    )
