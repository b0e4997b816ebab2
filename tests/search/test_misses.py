"""The fewest misses, against the solver that prunes nothing and against published figures."""

import functools
import math
import os
from dataclasses import replace

import pytest
from plain_solver import least_total, loosest_depth, random_case, random_key_case

from treebuild import verify_tree
from treebuild.matrix.matrix import Matrix
from treebuild.search.improving import Polishing
from treebuild.search.structs import EVERY_RULE, Pruning
from treebuild.solve.budget import Budget
from treebuild.solve.resources import Allowance
from treebuild.solve.solver import Solver, Tuning
from treebuild.solve.task import Task
from treebuild.tree.model import Tree

SEEDS = range(int(os.environ.get("TREEBUILD_SEEDS", 120)))
RULE_SETS = [Pruning(0), *(EVERY_RULE & ~rule for rule in Pruning), *Pruning]
A_YEAR = 3e7


def for_misses(case, seed):
    game, options = case
    return game, replace(options, minimize="misses", within=[1, 2, 2, 3, 3, 3, 4][seed % 7])


@functools.cache
def plain_optimum(game, options):
    """The fewest misses, and the least total whatever the misses."""
    depth = options.max_depth or loosest_depth(game, options)
    return [least_total(game, each, depth) for each in (options, replace(options, within=None))]


def check(game, options, pruning=EVERY_RULE, *, unit_work=10**7, seconds=None, threads=1, memo=20):
    matrix = Matrix(game, (), options.opening, options.first_from, merges=False)
    tuning = Tuning(pruning, Polishing(0, (3, 5)), Allowance(1 << memo, 1 << 24))
    solver, steps = Solver(matrix, threads=threads, tuning=tuning), []
    budget = Budget(seconds, unit_work=unit_work)
    solution = solver.solve(Task.of(options), budget, watch=steps.append)
    misses, total = plain_optimum(game, options)
    assert solution.impossible == (misses == math.inf)
    if not solution.impossible:
        best = solution.best
        bounds = solution.total_bound, solution.worst_bound
        tree = Tree(game, options, best.root, best.figures, *bounds, misses_bound=best.misses_bound)
        assert verify_tree(tree).tree.missed == best.misses == best.misses_bound == misses
        assert solution.total_bound <= total
        assert all(step.misses_bound <= game.unscaled_weight(misses) for step in steps)


@pytest.mark.parametrize("random_game", [random_case, random_key_case])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_fewest_misses_survive_each_rule_tiny_units_and_threads(seed, random_game):
    game, options = for_misses(random_game(seed), seed)
    for pruning in [EVERY_RULE, *RULE_SETS[seed % 9 :: 9]]:
        # With neither memo nor scan, only the smallest games are quick.
        if len(game.secrets) * len(game.guesses) < 200 or pruning.value.bit_count() > 1:
            check(game, options, pruning)
    check(game, options, unit_work=[1, 100, 1000][seed % 3], threads=1 + seed % 2)
    check(game, options, unit_work=300, seconds=A_YEAR, memo=8)
