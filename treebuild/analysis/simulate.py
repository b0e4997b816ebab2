"""Self-play: how many guesses a strategy takes, with the uncertainty of a sample."""

import math
import os
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import NormalDist

from treebuild.analysis.settings import MEASURES
from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.typed import checked_secret, parse_guesses
from treebuild.text import Remark, log_remark
from treebuild.tree.file import TreeSource, as_tree, drawn_tree, shipped_trees
from treebuild.tree.model import Node, Options, Tree, games_played
from treebuild.tree.sources import GameSource, game_and_tree

DEFAULT_GAMES = 1000
_Z_95 = NormalDist().inv_cdf(0.975)
# Games advance together in tables of this many cells, so that one small matrix scores a turn of
# them all and the whole matrix is never needed. Seeded results depend on this number.
_TABLE_CELLS = 1 << 24


@dataclass(frozen=True)
class Simulation:
    """The lengths of some games. `ci95` is a 95% interval for the strategy's true mean.

    `exact` says that nothing was left to chance, so that the interval is a single point. In a
    key the mean and its interval are of the cost, and `worst` and `histogram` count questions.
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
    secret: str | None = None,
    seed: int = 0,
    opening: str | Sequence[str] = (),
    remark: Remark | None = log_remark,
) -> Simulation:
    """Play `games` games against secrets drawn by weight, or every secret once if that is None.
    With `secret`, every game is against that one.

    `strategy` is `random` (any possible secret, or any useful question), a measure, or a tree. If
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
    if secret is not None:
        if games is None:
            raise InputError("Give --secret or --every-secret, not both.")
        advice = "" if game.rules.table else " Give --words a list that has it."
        secrets = checked_secret(game, secret, advice)
        weights = [1] * len(secrets)
    is_fixed = games is None or (len(secrets) == 1 and secret is not None)
    if games is not None:
        secrets, weights = chance.choices(secrets, weights, k=games), [1] * games
    costs: Sequence[float]
    if strategy == "random" and not game.is_key:
        costs = lengths = _random_lengths(game, secrets, forced, chance)
    else:
        if strategy == "random":
            paths = [_random_questions(game, case, forced, chance) for case in secrets]
        else:
            path_of = dict(games_played(game, _root(game, strategy, forced)))
            paths = [path_of[each] for each in secrets]
        costs, lengths = list(map(game.cost_of, paths)), list(map(len, paths))
    if games is None:
        lengths = list(game.ending.by_name(dict(zip(secrets, lengths, strict=True))).values())
    return _summarize(costs, lengths, weights, exact=is_fixed and strategy != "random")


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
    rules = tree.game.rules.restated(game.rules, tree.game.listed)
    if rules != game.rules or tree.game.ending.verdict_of != game.ending.verdict_of:
        raise InputError(
            f"The tree plays {tree.game.name} under other rules than this game's: "
            "name the game and the options that it was built with."
        )
    for secret in game.secrets:
        if secret not in tree.game.weight_of:
            raise InputError(
                f"The tree does not know the secret '{secret}': name the list it was built for."
            )


def _random_questions(
    game: Game, case: str, opening: Sequence[str], chance: random.Random
) -> tuple[str, ...]:
    """The game against a key's `case`, if each question is any that tells something."""
    asked: list[str] = []
    left: list[str] | None = list(game.secrets)
    shuffled = chance.sample(game.guesses, len(game.guesses))
    for turn, question in enumerate([*opening, *shuffled]):
        if left is None:
            break
        over, going_on = game.outcome(left, question)
        if turn < len(opening) or len(over) + len(going_on) > 1:
            asked.append(question)
            left = going_on.get(game.rules.reply(question, case))
    return tuple(asked)


def _random_lengths(
    game: Game, secrets: Sequence[str], opening: Sequence[str], chance: random.Random
) -> list[int]:
    """The length of a game against each of `secrets`, if each guess is a possible secret."""
    number_of = {secret: number for number, secret in enumerate(game.secrets)}
    hidden = [number_of[secret] for secret in secrets]
    size = max(1, _TABLE_CELLS // len(game.secrets))
    tables = (hidden[start : start + size] for start in range(0, len(hidden), size))
    return [length for table in tables for length in _play_table(game, table, opening, chance)]


def _play_table(
    game: Game, hidden: Sequence[int], opening: Sequence[str], chance: random.Random
) -> list[int]:
    import numpy as np  # late, since following a tree does without

    from treebuild.matrix.scores import score_matrix

    lengths = [0] * len(hidden)
    words = np.array(game.secrets, dtype=object)
    # For each unfinished game, the numbers of its possible secrets.
    possible = dict.fromkeys(range(len(hidden)), np.arange(len(words)))
    wanted = np.array([secret not in game.avoided for secret in game.secrets])

    def pick(left: "np.typing.NDArray[np.intp]") -> str:
        pool = left[wanted[left]] if game.avoided and wanted[left].any() else left
        return game.secrets[int(pool[chance.randrange(len(pool))])]

    turn = 0
    while possible:
        guesses = [
            opening[turn] if turn < len(opening) else pick(left) for left in possible.values()
        ]
        turn += 1
        needed = np.zeros(len(words), np.bool_)
        for left in possible.values():
            needed[left] = True
        row_of = np.cumsum(needed) - 1
        column_of = {guess: column for column, guess in enumerate(dict.fromkeys(guesses))}
        cells = score_matrix(game.rules, words[needed].tolist(), list(column_of)).cells
        for (seat, left), guess in zip(list(possible.items()), guesses, strict=True):
            replies = cells[:, column_of[guess]]
            if reply := replies[row_of[hidden[seat]]]:
                possible[seat] = left[replies[row_of[left]] == reply]
            else:
                lengths[seat] = turn
                del possible[seat]
    return lengths


def _summarize(
    costs: Sequence[float], lengths: Sequence[int], weights: Sequence[int], *, exact: bool
) -> Simulation:
    whole = sum(weights)
    weighted = list(zip(costs, weights, strict=True))
    mean = sum(cost * weight for cost, weight in weighted) / whole
    variance = math.fsum(weight * (cost - mean) ** 2 for cost, weight in weighted) / whole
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
