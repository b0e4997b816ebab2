"""Changes a tree in few places: for a game that avoids more words, or to miss fewer secrets."""

from dataclasses import replace

from treebuild import Game, Node, Tree
from treebuild.games.rules import History, Turn
from treebuild.matrix.matrix import Matrix
from treebuild.solve.budget import Budget
from treebuild.solve.solver import Solver
from treebuild.solve.task import Task
from treebuild.tree.model import measure
from treebuild.tree.replay import replayed

_SECONDS_PER_SECRET = 0.05
# The guesses that may be spent, on average, to save one miss.
_PRICE_OF_A_MISS = 5


def mended(tree: Tree, game: Game, threads: int | None) -> Tree:
    """`tree` with a new subtree wherever its guess is avoided. A least worst case is kept.

    The bounds and the certificate stay, since what holds of a game holds of a stricter one.
    """
    solver = Solver(Matrix(game), threads=threads)
    cap = tree.worst if tree.options.minimize == "worst" else None

    def mend(node: Node, secrets: list[str], history: History) -> Node | None:
        """None if no subtree was found within the cap, so that an earlier guess must change."""
        if not game.avoids(node.guess, secrets):
            parts, branches = game.split(secrets, node.guess), {}
            for reply, below in node.branches.items():
                if not (kept := mend(below, parts[reply], (*history, Turn(node.guess, reply)))):
                    break
                branches[reply] = kept
            else:
                return Node(node.guess, branches)
        task = Task(history=history, max_depth=cap and cap - len(history))
        found = solver.solve(task, Budget(1 + _SECONDS_PER_SECRET * len(secrets))).strategies
        return found[0].root if found else None

    if not (root := mend(tree.root, list(game.secrets), ())):
        raise LookupError(f"No tree of depth {cap} was found that avoids these words.")
    return replayed(replace(tree, game=game, root=root, figures=measure(game, root)))


def with_fewer_misses(tree: Tree, within: int, threads: int | None) -> Tree:
    """`tree` with each subtree that runs past `within` guesses solved again under that cap,
    where there is such a tree and it adds little to the total."""
    game = tree.game
    solver = Solver(Matrix(game), threads=threads)

    def shorten(node: Node, secrets: list[str], history: History) -> tuple[Node, int, int]:
        """The subtree, its total, and the weight of its misses."""
        weight, branches = sum(map(game.weight_of.__getitem__, secrets)), {}
        total, missed = weight, 0
        for reply, part in game.outcome(secrets, node.guess).open.items():
            later = (*history, Turn(node.guess, reply))
            branches[reply], more, lost = shorten(node.branches[reply], part, later)
            total, missed = total + more, missed + lost
        if len(history) >= within:
            missed = weight
        elif missed and history:
            task = Task(history=history, max_depth=within - len(history))
            for found in solver.solve(task, Budget(_SECONDS_PER_SECRET * len(secrets))).strategies:
                if found.total < total + _PRICE_OF_A_MISS * missed:
                    return found.root, found.total, 0
        return Node(node.guess, branches), total, missed

    root, _, _ = shorten(tree.root, list(game.secrets), ())
    return replayed(replace(tree, root=root, figures=measure(game, root)))
