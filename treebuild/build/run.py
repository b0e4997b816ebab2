"""Builds a tree."""

from collections.abc import Callable
from dataclasses import replace

from treebuild.build.board import Board
from treebuild.build.bounds import quick_bounds
from treebuild.build.builder import Builder, impossible
from treebuild.build.campaign import Campaign
from treebuild.build.clock import Clock
from treebuild.build.progress import Interrupted, Progress
from treebuild.build.resources import every_core, parse_size
from treebuild.build.settings import Remark, Words, check_threads, checked_options, checked_seconds
from treebuild.build.task import Task
from treebuild.build.workers import Threads
from treebuild.errors import InputError, VerificationError
from treebuild.games.game import Game
from treebuild.tree.model import Objective, Options, Tree, measure
from treebuild.tree.replay import check_claims


def build_tree(
    game: Game,
    *,
    minimize: Objective = "mean",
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
    progress: Callable[[Progress], object] | None = None,
    remark: Remark | None = None,
) -> Tree:
    """The best tree found for `game`, with its proven bounds. It has been replayed by the rules.

    The search ends at the proof, or after `time` seconds (30 unless `exact`), or once the minimized
    figure is at most `stop_at`. It never returns a worse tree than `start`. With `strategy`, the
    name of a measure, the tree is the greedy one. `progress` is called many times a second.

    Raises ImpossibleError if it is proven that no tree fits `max_depth`, OutOfTimeError if none
    was found in time, and on SIGINT or SIGTERM `Interrupted`, which holds the best tree.
    """
    options = checked_options(game, minimize, max_depth, opening, first_from, remark)
    clock = Clock(checked_seconds(time, exact))
    check_threads(threads)
    threads = threads or every_core()
    memory = None if memory is None else parse_size(memory)
    if strategy is not None:
        if exact or start is not None:
            raise InputError("A greedy tree is not searched, so it cannot be --exact or --from.")
        return _checked(_greedy_tree(game, options, strategy, memory))
    start = start and _as_start(start, game, options)
    task = Task(game, options)
    if not task.groups:
        return _checked(_opening_alone(task))

    campaign = Campaign(Board(task, threads, memory), exact)
    if start:
        campaign.adopt(campaign.board.to_plans(start.root))
    builder = Builder(campaign, Threads(campaign.board.engine, threads), clock)

    def after_step() -> bool:
        now = builder.progress()
        if progress:
            progress(now)
        figure = now.worst if minimize == "worst" else now.total
        return stop_at is not None and figure is not None and figure <= stop_at

    with clock.catching_signals():
        builder.search(after_step)
        after_step()
        tree = _checked(_better(builder.tree(), start))
    if clock.interrupted:
        raise Interrupted(tree)
    if remark and campaign.over and not tree.optimal:
        remark("The weights have too many digits to search exactly, so a tiny gap remains.")
    return tree


def _checked(tree: Tree) -> Tree:
    check_claims(tree, tree.game.split)
    return tree


def _opening_alone(task: Task) -> Tree:
    cap, root = task.options.max_depth, task.assemble([])
    if cap is not None and task.opening_depth > cap:
        raise impossible(cap)
    figures = measure(task.game, root)
    return Tree(task.game, task.options, root, figures, figures.total, figures.worst)


def _greedy_tree(game: Game, options: Options, strategy: str, memory: int | None) -> Tree:
    from treebuild.build.greedy import greedy_root

    root = greedy_root(game, options, strategy)
    figures = measure(game, root)
    if options.max_depth is not None and figures.worst > options.max_depth:
        raise InputError(
            f"The greedy tree needs {figures.worst} guesses, more than the depth limit of "
            f"{options.max_depth}. Leave out --strategy to search for one that fits."
        )
    return Tree(game, options, root, figures, *quick_bounds(game, options, figures.worst, memory))


def _as_start(start: Tree, game: Game, options: Options) -> Tree:
    """`start` under these options, without its bounds: they are claims, not proofs."""
    if (start.game.rules, start.game.secrets) != (game.rules, game.secrets):
        raise InputError("The tree to start from is for other rules or other secrets.")
    tree = Tree(game, options, start.root, measure(game, start.root), 0, 1)
    try:
        return _checked(tree)
    except VerificationError as error:
        raise InputError(f"The tree to start from does not fit these options. {error}") from None


def _better(tree: Tree, start: Tree | None) -> Tree:
    """Only where the weights were rounded can the search take a worse tree for a better."""
    if start is None or start.figures.total >= tree.figures.total:
        return tree
    if tree.options.minimize == "worst" and tree.worst < start.worst:
        return tree
    return replace(tree, root=start.root, figures=start.figures)
