"""The trees that a game can be measured against: the one that was named, and the shipped ones."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from treebuild.errors import VerificationError
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.play.plans import Plan, plan_of
from treebuild.tree.file import StrategySource, as_strategy, open_tree, shipped_trees
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Objective, Options, Tree, measure
from treebuild.tree.replay import replayed

GameSource = Game | StrategySource


def loaded(source: GameSource) -> Game | Tree | Mixture:
    return source if isinstance(source, Game) else as_strategy(source)


def game_and_tree(source: GameSource) -> tuple[Game, Tree | None]:
    """The game of `source`, and its tree if it is one."""
    source = loaded(source)
    if isinstance(source, Game):
        return source, None
    return source.game, source if isinstance(source, Tree) else None


def plans_at_hand(game: Game, tree: Tree | None, minimize: Objective = "mean") -> Iterator[Plan]:
    """`tree` and each shipped tree, if it has the secrets of `game` and is legal there."""
    if tree and tree.game.secrets == game.secrets:
        yield plan_of(tree, minimize)
    for path in shipped_trees().values():
        if _shipped_key(path) == _key(game):
            shipped, _ = open_tree(path)
            if tree is None or tree.root != shipped.root:
                with suppress(VerificationError):
                    yield plan_of(_moved(shipped, game), minimize)._replace(searched=True)


def _key(game: Game) -> tuple[Rules, tuple[str, ...]]:
    """What decides whether a tree finds every secret."""
    return replace(game.rules, guess_rule="any"), game.secrets


@cache
def _shipped_key(path: Path) -> tuple[Rules, tuple[str, ...]]:
    return _key(open_tree(path)[0].game)


def _moved(tree: Tree, game: Game) -> Tree:
    """`tree` as a tree of `game`. Its bounds hold for its own game alone."""
    if replace(game, name=tree.game.name) != tree.game:
        tree = Tree(game, Options(), tree.root, measure(game, tree.root), 0, 1)
    return replayed(tree)
