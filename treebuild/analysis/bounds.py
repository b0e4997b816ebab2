"""Bounds that take a moment to prove, and certificates: a few secrets that need some depth."""

import itertools
from dataclasses import replace

from treebuild.games.game import Game
from treebuild.matrix.classes import Members
from treebuild.matrix.matrix import Matrix
from treebuild.solve.budget import Budget
from treebuild.solve.solver import Solver
from treebuild.solve.task import Goal, Solution, Task
from treebuild.tree.model import Options

# In vectors scanned: about a second.
_QUICK_WORK = 100_000_000
# `verify` proves a certificate again in plain Python, which only small ones allow. Each size, in
# words, has a limit of work in vectors scanned.
_SMALL_WORDS, _SMALL_WORK = 80, 3_000_000
_LARGE_WORDS, _LARGE_WORK = 600, 800_000_000


def quick_bounds(
    game: Game, options: Options, worst: int, memory: int | str | None = None
) -> tuple[int, int]:
    """The total's bound and the worst's, for a tree of depth `worst` that no search made."""
    cap = worst if options.minimize == "worst" else options.max_depth
    task = replace(Task.of(options), goal=Goal.TOTAL, max_depth=cap, within=None)
    # With one thread the bounds are the same on every run.
    solver = Solver(Matrix(game, (), task.opening, task.first_from), threads=1, memory=memory)
    solution = solver.solve(task, Budget(work=_QUICK_WORK))
    return solution.total_bound, worst_bound(solver, task, solution, worst, _QUICK_WORK // 4)


def quick_misses_bound(game: Game, options: Options, memory: int | str | None = None) -> int:
    """The same for the misses, where they are minimized."""
    if options.within is None:
        return 0
    matrix = Matrix(game, (), options.opening, options.first_from, merges=False)
    solver = Solver(matrix, threads=1, memory=memory)
    found = solver.solve(Task.of(options), Budget(work=_QUICK_WORK)).strategies
    return found[0].misses_bound if found else 0


def worst_bound(solver: Solver, task: Task, solution: Solution, worst: int, work: int) -> int:
    """Refute one depth after another, below `worst`, for as long as `work` lasts."""
    # Some game costs as much as the mean.
    weight = sum(solver.encoding.weight_of.values()) * max(solver.game.prices, default=1)
    bound = max(solution.worst_bound, -(-solution.total_bound // weight))
    while bound < worst and work > 0:
        fit = solver.solve(replace(task, goal=Goal.FIT, max_depth=bound), Budget(work=work))
        if not fit.impossible:
            break
        bound, work = bound + 1, work - fit.work
    return bound


def certificate(solver: Solver, depth: int, patient: bool) -> tuple[str, ...]:
    """Secrets that need `depth` guesses, or none if the neediest few do not.

    If `patient`, a proof that the memo has forgotten may take seconds.
    """
    encoding = solver.encoding
    needs = encoding.problem.needs.tolist()
    classes = [members[:need] for members, need in zip(encoding.classes, needs, strict=True)]
    classes.sort(key=len, reverse=True)
    core = _small_core(solver, depth, classes)
    core = core or _large_core(solver, depth, classes, _LARGE_WORK if patient else _SMALL_WORK)
    return tuple(sorted(itertools.chain(*core)))


def _small_core(solver: Solver, depth: int, classes: list[Members]) -> list[Members]:
    """The neediest few, less every one that the proof can do without."""
    core = classes[: sum(n <= _SMALL_WORDS for n in itertools.accumulate(map(len, classes)))]
    if not _needs(solver, depth, core, _SMALL_WORK):
        return []
    for members in core[::-1]:
        if _needs(solver, depth, fewer := [c for c in core if c != members], _SMALL_WORK):
            core = fewer
    return core


def _large_core(solver: Solver, depth: int, classes: list[Members], work: int) -> list[Members]:
    """Every class of at least some size."""
    for least in sorted(set(map(len, classes)) - {1}, reverse=True):
        core = [members for members in classes if len(members) >= least]
        if sum(map(len, core)) > _LARGE_WORDS:
            break
        if _needs(solver, depth, core, work):
            return core
    return []


def _needs(solver: Solver, depth: int, core: list[Members], work: int) -> bool:
    task = Task(Goal.FIT, max_depth=depth - 1, core=tuple(itertools.chain(*core)))
    return bool(core) and solver.solve(task, Budget(work=work)).impossible
