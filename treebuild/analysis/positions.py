"""Solves the positions of a game in play."""

from treebuild.analysis.planner import Planner
from treebuild.games.game import Game
from treebuild.games.rules import History
from treebuild.solve.task import Strategy, Task


class Positions:
    def __init__(self, game: Game) -> None:
        self._game = game

    def solve(self, history: History, seconds: float | None) -> Strategy:
        return Planner(seconds).solve(self._game, Task(history=history))[0]
