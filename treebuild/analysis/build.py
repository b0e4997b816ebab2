"""Builds a tree."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from treebuild.analysis.bounds import certificate, quick_bounds, quick_misses_bound, worst_bound
from treebuild.analysis.settings import checked_options
from treebuild.errors import ImpossibleError, InputError, OutOfTimeError, VerificationError
from treebuild.files import FilePath
from treebuild.games.avoiding import avoid_advice
from treebuild.games.game import Game
from treebuild.games.typed import Words
from treebuild.machine import DEFAULT_SECONDS, checked_time
from treebuild.matrix.matrix import Matrix
from treebuild.solve.budget import Budget
from treebuild.solve.progress import Interrupted, Progress
from treebuild.solve.resources import allot_memory, checked_threads
from treebuild.solve.solver import Solver, polish_work
from treebuild.solve.task import Goal, Solution, Task
from treebuild.solve.workers import ClusterError
from treebuild.text import Remark, log_remark
from treebuild.tree.model import MAX_DEPTH, Objective, Options, Tree, measure
from treebuild.tree.replay import replayed
from treebuild.tree.sources import GameSource, as_game

if TYPE_CHECKING:
    from distributed import Client


def build_tree(
    game: GameSource,
    *,
    minimize: Objective = "mean",
    within: int | None = None,
    max_depth: int | None = None,
    opening: Words = (),
    first_from: Words = (),
    time: float | None = None,
    exact: bool = False,
    stop_at: float | None = None,
    strategy: str | None = None,
    start: Tree | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    checkpoint: FilePath | None = None,
    scheduler: "str | Client | None" = None,
    progress: Callable[[Progress], object] | None = None,
    remark: Remark | None = log_remark,
) -> Tree:
    """The best tree found for `game`, with its proven bounds. It has been replayed by the rules.

    It has the least mean, the least worst case, or the fewest misses: secrets that take more
    guesses than `within`.

    The search ends at the proof, or after `time` seconds (30 unless `exact`), or once the minimized
    figure is at most `stop_at`. It never returns a worse tree than `start`. With `strategy`, the
    name of a measure, the tree is the greedy one. `progress` is called many times a second.

    Progress is saved in the file `checkpoint`, and taken up from it if it exists. `scheduler`, the
    address of a Dask scheduler or a Client, runs the search on that cluster.

    Raises ImpossibleError if it is proven that no tree fits `max_depth`, OutOfTimeError if none
    was found in time, and on SIGINT, SIGTERM or SIGHUP `Interrupted`, which holds the best tree. So
    does the ClusterError of a cluster that fails.
    """
    game = as_game(game)
    options = checked_options(game, minimize, max_depth, opening, first_from, remark, within)
    budget, threads = Budget(checked_time(time, exact, DEFAULT_SECONDS)), checked_threads(threads)
    matrix = Matrix(game, (), options.opening, options.first_from, merges=within is None)
    if strategy is not None:
        if exact or any(value is not None for value in (start, checkpoint, scheduler)):
            raise InputError(
                "A greedy tree is not searched, so --strategy cannot go with --exact, --from, "
                "--checkpoint or --scheduler."
            )
        return replayed(_greedy_tree(matrix, options, strategy, memory))

    def is_enough(now: Progress) -> bool:
        if progress:
            progress(now)
        figure = {"mean": now.total, "worst": now.worst, "misses": now.misses}[minimize]
        return stop_at is not None and figure is not None and figure <= stop_at

    starts = [_as_start(start, game, options)] if start else []
    settings: dict[str, Any] = {"starts": [each.root for each in starts], "deepest": MAX_DEPTH}
    with ExitStack() as stack:
        # Imported here, since most builds need neither.
        if checkpoint is not None:
            from treebuild.solve.checkpoint.file import CheckpointFile, sole_use
            from treebuild.solve.checkpoint.saving import Checkpoint

            stack.enter_context(sole_use(checkpoint))
            file = CheckpointFile(checkpoint, game, options)
            starts += [file.tree] if file.tree else []
            settings["checkpoint"] = Checkpoint(file, remark)
        if scheduler is not None:
            from treebuild.solve.cluster.pool import Cluster, connected

            client = stack.enter_context(connected(scheduler))
        solver = Solver(matrix, threads=threads, memory=memory)
        if scheduler is not None:
            settings["cluster"] = cluster = Cluster(client, solver, memory, remark)
            stack.callback(cluster.stop)
        stack.enter_context(budget.catching_signals())
        try:
            solution = solver.solve(Task.of(options), budget, watch=is_enough, **settings)
        except ClusterError as error:
            if error.solution and error.solution.strategies:
                error.tree = _tree(solver, options, error.solution, starts, budget)
            raise
        tree = _tree(solver, options, solution, starts, budget)
    if budget.interrupted:
        raise Interrupted(tree)
    if remark and tree.options != options:
        remark(f"The depth is limited to {MAX_DEPTH}, since a tree file cannot hold a longer game.")
    if remark and solution.finished and not tree.optimal:
        remark(
            "The weights have too many digits to search exactly, so a tiny gap remains. "
            "Round them to get a proof."
        )
    return tree


def _tree(
    solver: Solver, options: Options, solution: Solution, starts: list[Tree], budget: Budget
) -> Tree:
    """The solution as a tree that has been replayed, with the best bounds that come cheaply."""
    if not solution.strategies:
        raise _failure(solver.game, solution, budget)
    game, best, patient = solver.game, solution.best, not budget.interrupted
    if solution.max_depth == MAX_DEPTH and options.minimize != "worst":
        options = replace(options, max_depth=MAX_DEPTH)
    work = polish_work(solution.work) if patient else 0
    task = replace(Task.of(options), goal=Goal.TOTAL, within=None)
    if options.minimize == "misses" and work:
        plain = solver.solve(task, Budget(work=work), starts=[best.root])
        solution = replace(solution, total_bound=max(solution.total_bound, plain.total_bound))
    bounds = solution.total_bound, worst_bound(solver, task, solution, best.worst, work)
    tree = Tree(game, options, best.root, best.figures, *bounds, misses_bound=best.misses_bound)
    depth = tree.worst_bound
    is_free = game.rules.guess_rule == "any" and not options.opening and not options.first_from
    if options.minimize == "worst" and is_free and depth > 1 and not game.is_key:
        if game.avoided:
            # What the free game needs, this one needs too, and `verify` checks the free game.
            solver = Solver(
                Matrix(replace(game, avoided=frozenset())), threads=solver.threads.count
            )
        core = certificate(solver, depth, patient)
        tree = replace(tree, certificate=core, certified_depth=depth if core else 0)
    return replayed(reduce(_better, starts, tree))


def _failure(game: Game, solution: Solution, budget: Budget) -> BaseException:
    cap = solution.max_depth or 0
    if solution.impossible and cap >= MAX_DEPTH:
        return InputError(f"This game needs more than the limit of {game.terms.count(MAX_DEPTH)}.")
    if solution.impossible:
        return ImpossibleError(
            f"It is proven impossible to find every secret within {game.terms.count(cap)}. "
            "Raise --max-depth, or leave it out and give --minimize worst."
        )
    if budget.interrupted:
        return KeyboardInterrupt()
    return OutOfTimeError(
        f"Time ran out before the search found a tree within {game.terms.count(cap)}, "
        "or proved that there is none. Raise --time or --max-depth."
    )


def _greedy_tree(matrix: Matrix, options: Options, strategy: str, memory: int | str | None) -> Tree:
    from treebuild.analysis.greedy import greedy_root

    allot_memory(matrix, 1, memory)  # If its bounds would not fit, refuse before the work.
    game = matrix.game
    root = greedy_root(game, options, strategy)
    figures, cap = measure(game, root), min(options.max_depth or MAX_DEPTH, MAX_DEPTH)
    if figures.worst > cap:
        raise InputError(
            f"The greedy tree needs {game.terms.count(figures.worst)}, more than the depth limit "
            f"of {cap}. Leave out --strategy to search for one that fits."
        )
    tree = Tree(game, options, root, figures, *quick_bounds(game, options, figures.worst, memory))
    return replace(tree, misses_bound=quick_misses_bound(game, options, memory))


def _as_start(start: Tree, game: Game, options: Options) -> Tree:
    """`start` under these options, without its bounds: they are claims, not proofs."""
    own = start.game.rules.restated(game.rules, start.game.listed), start.game.ending.verdict_of
    if own != (game.rules, game.ending.verdict_of) or start.game.secrets != game.secrets:
        raise InputError(
            "The tree to start from is for other rules or other secrets, or has other labels. "
            "Name the game and the options that it was built with."
        )
    tree = Tree(game, options, start.root, measure(game, start.root), 0, 1)
    try:
        return replayed(tree)
    except VerificationError as error:
        raise InputError(
            f"The tree to start from does not fit these options. {error}"
            + avoid_advice(start.game, game)
        ) from None


def _better(tree: Tree, start: Tree) -> Tree:
    """Only where the weights were rounded can the search take a worse tree for a better."""
    if (start.missed, start.figures.total) >= (tree.missed, tree.figures.total):
        return tree
    if tree.options.minimize == "worst" and tree.worst < start.worst:
        return tree
    return replace(tree, root=start.root, figures=start.figures)
