"""Where the strategies for a position come from: the trees at hand, and the search."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from treebuild.errors import VerificationError
from treebuild.games.game import Game
from treebuild.machine import checked_time
from treebuild.solve.task import Strategy, Task
from treebuild.tree.file import open_tree, shipped_of_size, shipped_trees
from treebuild.tree.model import DAILY_GUESSES, DAILY_TREE, Node, Options, Tree, measure
from treebuild.tree.replay import replayed

PLAY_SECONDS, REVIEW_SECONDS = 3.0, 2.0


@dataclass(frozen=True)
class Planner:
    """Searches one position at a time, each until its proof or for `time` seconds.

    The search is imported at its first use: it takes longer to load than a tree takes to play.
    """

    time: float | None = PLAY_SECONDS
    threads: int | None = None
    memory: int | str | None = None

    def __post_init__(self) -> None:
        """Bad limits are refused now, and not in the middle of a game."""
        checked_time(self.time)
        if self.threads is not None or self.memory is not None:
            from treebuild.solve.resources import checked_threads, parse_size

            checked_threads(self.threads)
            parse_size(self.memory or 0)

    def solve(self, game: Game, task: Task) -> list[Strategy]:
        """The strategies found, best first, on a matrix of just the task's own secrets."""
        from treebuild.matrix.matrix import Matrix
        from treebuild.solve.budget import Budget
        from treebuild.solve.solver import Solver

        budget = Budget(self.time)
        matrix = Matrix(game, task.history, task.opening, task.first_from, task.within is None)
        solver = Solver(matrix, threads=self.threads, memory=self.memory)
        return list(map(_unpacked, solver.solve(task, budget).strategies))


def _unpacked(strategy: Strategy) -> Strategy:
    """A packed strategy would keep its solver's memo alive for the rest of the game."""
    root = strategy.root
    return replace(strategy, unpack=lambda: root)


def strategy_for(game: Game, secrets: Sequence[str], root: Node, proven: bool = False) -> Strategy:
    """`root`, measured on `secrets` alone."""
    game = weighed(game, secrets)
    weights = tuple(map(game.weight_of.__getitem__, secrets))
    figures = measure(replace(game, secrets=tuple(secrets), weights=weights), root)
    return Strategy(lambda: root, figures, 0, proven)


def strategy_of(tree: Tree, aim: Options) -> Strategy:
    """`tree`, with those of its proofs that answer the question `aim`."""
    # A proof under an opening, a list of first guesses or another cap covers less.
    uncapped = Options(aim.minimize, within=aim.within)
    answers = tree.options in (uncapped, replace(uncapped, max_depth=aim.max_depth))
    proven = answers and tree.optimal and aim.minimize != "misses"
    bound = tree.total_bound if tree.options == Options() else 0
    misses_bound = tree.misses_bound * answers
    return Strategy(lambda: tree.root, tree.figures, bound, proven, 0, misses_bound, tree.from_file)


def weighed(game: Game, secrets: Sequence[str]) -> Game:
    """`game`, without its weights if all of `secrets` weigh nothing: they then count equally."""
    if any(game.weight_of[secret] for secret in secrets):
        return game
    return replace(game, weights=(), weight_scale=1)


def shipped_for(game: Game) -> Iterator[Tree]:
    """Each shipped tree that has the secrets of `game` and is legal in it.

    One that was built for another game, such as a stricter one, comes without its bounds.
    """
    for tree in _shipped_alike(game):
        if replace(game, name=tree.game.name) != tree.game:
            tree = Tree(game, Options(), tree.root, measure(game, tree.root), 0, 1)
        with suppress(VerificationError):
            yield replayed(tree)


def shipped_tree(game: Game) -> Tree | None:
    """The best shipped tree that was built for the least mean of this very game."""
    own = [
        tree
        for tree in _shipped_alike(game)
        if replace(game, name=tree.game.name) == tree.game and tree.options.minimize == "mean"
    ]
    return replayed(min(own, key=lambda tree: tree.total)) if own else None


def with_own_limit(tree: Tree | None) -> Tree | None:
    """`tree` for advice: one for the daily puzzle's game has the puzzle's limit."""
    if not tree or tree.options != Options() or not tree.game.weights:
        return tree
    is_daily = tree.game.name == "wordle" and tree.game == _daily_game()
    return replace(tree, options=Options(max_depth=DAILY_GUESSES)) if is_daily else tree


@cache
def _daily_game() -> Game:
    return open_tree(shipped_trees()[DAILY_TREE])[0].game


def _shipped_alike(game: Game) -> Iterator[Tree]:
    """The shipped trees that find every secret of `game`, before their replay."""
    rules = replace(game.rules, guess_rule="any")
    for path in shipped_of_size(len(game.secrets)):
        tree, _ = open_tree(path)
        if (replace(tree.game.rules, guess_rule="any"), tree.game.secrets) == (rules, game.secrets):
            yield tree
