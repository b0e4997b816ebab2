"""The program's side of a duel, at each level. The search is loaded only if no tree is at hand."""

import random
from dataclasses import dataclass, replace
from typing import get_args

from treebuild.analysis.advice import REVIEW_SECONDS, new_host, new_player
from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import WIN, History
from treebuild.play.at_hand import GameSource, game_and_tree, loaded, plans_at_hand
from treebuild.play.duel import Duel, Level
from treebuild.play.host import pick_secret
from treebuild.play.plans import Plan
from treebuild.play.player import Player
from treebuild.text import Remark, quoted
from treebuild.tree.file import load_mixture, shipped_mixtures
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Node, Options, Tree, measure


def new_duel(
    game: GameSource,
    level: Level = "fair",
    *,
    seed: int | None = None,
    time: float = REVIEW_SECONDS,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = None,
) -> Duel:
    """A match at `game`, for which a tree or a mixture will do.

    `easy` guesses possible secrets at random, `fair` follows a tree, and `best` hides and guesses
    by a mixture if there is one. A game with no tree at hand gets one from a search of `time`.
    """
    if level not in get_args(Level):
        raise InputError(f"The level is easy, fair or best, not {quoted(str(level))}.")
    source = loaded(game)
    game, tree = game_and_tree(source)
    hidden = game
    mixture = source if isinstance(source, Mixture) else None
    if level == "best" and (mixture := mixture or _shipped_mixture(game)):
        hidden = mixture.hidden_game
    elif level == "best" and remark:
        remark("This game has no mixture, so the level is fair. 'treebuild equilibrium' makes one.")
    secret = pick_secret(hidden, seed)
    host = new_host(source, secret, time=time, threads=threads, memory=memory)
    if level == "easy":
        chance = random.Random(None if seed is None else f"guess {seed}")
        root = _random_root(game, list(game.secrets), chance)
        return Duel(host, Player(_tree(game, root), lambda game: _RandomPlanner(game, chance)))
    followed = mixture or tree or _tree_for(game, time, threads, memory)
    return Duel(host, new_player(followed, seed=seed, time=time, threads=threads, memory=memory))


def _shipped_mixture(game: Game) -> Mixture | None:
    for mixture in map(load_mixture, shipped_mixtures().values()):
        # The list of offensive words may have changed since the mixture was made.
        is_polite = game.avoided & game.listed <= mixture.game.avoided
        own = replace(game, name=mixture.game.name, avoided=mixture.game.avoided)
        if is_polite and own == mixture.game:
            return mixture
    return None


def _tree_for(game: Game, time: float, threads: int | None, memory: int | str | None) -> Tree:
    if plan := min(plans_at_hand(game, None), key=lambda plan: plan.total, default=None):
        return _tree(game, plan.root)
    from treebuild.analysis.build import build_tree

    return build_tree(game, time=time, threads=threads, memory=memory)


def _tree(game: Game, root: Node) -> Tree:
    return Tree(game, Options(), root, measure(game, root), 0, 1)


def _random_root(game: Game, secrets: list[str], chance: random.Random) -> Node:
    """A tree whose every guess is a possible secret, picked at random."""
    top = Node("")
    stack = [(top, "", secrets)]
    while stack:
        parent, reply, part = stack.pop()
        guess = chance.choice([secret for secret in part if secret not in game.avoided] or part)
        parent.branches[reply] = node = Node(guess)
        stack += [(node, *item) for item in game.split(part, guess).items() if item[0] != WIN]
    return top.branches[""]


@dataclass(frozen=True)
class _RandomPlanner:
    """Keeps `easy` as easy after a reply is put right, which leaves its first tree."""

    game: Game
    chance: random.Random

    def solve(self, history: History, **_: object) -> Plan:
        left = self.game.possible(history)
        root = _random_root(self.game, left, self.chance)
        weights = tuple(map(self.game.weight_of.__getitem__, left))
        figures = measure(replace(self.game, secrets=tuple(left), weights=weights), root)
        return Plan(root, figures.total, figures.worst, proven=False)

    def best(self, history: History, top: int, **_: object) -> list[Plan]:
        return [self.solve(history) for _ in range(top)]
