"""What may stand for a game: a Game, or a tree or a mixture, by itself or by its path or name."""

from treebuild.games import typed
from treebuild.games.game import Game
from treebuild.games.rules import History, Turn
from treebuild.text import Remark, log_remark
from treebuild.tree.file import StrategySource, as_strategy
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Tree

GameSource = Game | StrategySource


def loaded(source: GameSource) -> Game | Tree | Mixture:
    return source if isinstance(source, Game) else as_strategy(source)


def as_game(source: GameSource) -> Game:
    return game_and_tree(source)[0]


def game_and_tree(source: GameSource) -> tuple[Game, Tree | None]:
    """The game of `source`, and its tree if it is one."""
    source = loaded(source)
    if isinstance(source, Game):
        return source, None
    return source.game, source if isinstance(source, Tree) else None


def parse_position(
    game: GameSource, text: str | History, remark: Remark | None = log_remark
) -> list[Turn]:
    """The turns of a position such as "sport=2 spore=3", checked against `game` or its tree."""
    return typed.parse_position(as_game(game), text, remark)
