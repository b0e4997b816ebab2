"""The fewest misses, against the solver that prunes nothing and against published figures."""

import functools
import math
import os
import random
from dataclasses import replace

import pytest
from plain_solver import least_total, loosest_depth, random_case, random_key_case

from treebuild import build_tree, define_game, load_game, verify_tree
from treebuild.matrix.matrix import Matrix
from treebuild.search.improving import Polishing
from treebuild.search.structs import EVERY_RULE, Pruning
from treebuild.solve.budget import Budget
from treebuild.solve.checkpoint.file import CheckpointFile
from treebuild.solve.checkpoint.saving import Checkpoint
from treebuild.solve.resources import Allowance
from treebuild.solve.solver import Solver, Tuning
from treebuild.solve.task import Goal, Task
from treebuild.tree.model import Tree

SEEDS = range(int(os.environ.get("TREEBUILD_SEEDS", 42)))
RULE_SETS = [Pruning(0), *(EVERY_RULE & ~rule for rule in Pruning), *Pruning]
A_YEAR, DEAR = 3e7, 10**30


def for_misses(case, seed):
    game, options = case
    return game, replace(options, minimize="misses", within=[1, 2, 2, 3, 3, 3, 4][seed % 7])


@functools.cache
def plain_optimum(game, options):
    """The fewest misses, the least total with those, and the least total whatever the misses."""
    depth = options.max_depth or loosest_depth(game, options)
    both = least_total(game, options, depth, DEAR)
    misses, total = (both, both) if both == math.inf else divmod(both, DEAR)
    return misses, total, least_total(game, replace(options, within=None), depth)


def check(game, options, pruning=EVERY_RULE, *, unit_work=10**7, seconds=None, threads=1, memo=20):
    matrix = Matrix(game, (), options.opening, options.first_from, merges=False)
    tuning = Tuning(pruning, Polishing(0, (3, 5)), Allowance(1 << memo, 1 << 24))
    solver, steps = Solver(matrix, threads=threads, tuning=tuning), []
    budget = Budget(seconds, unit_work=unit_work)
    solution = solver.solve(Task.of(options), budget, watch=steps.append)
    misses, total, least = plain_optimum(game, options)
    assert solution.impossible == (misses == math.inf)
    if not solution.impossible:
        best = solution.best
        bounds = solution.total_bound, solution.worst_bound
        tree = Tree(game, options, best.root, best.figures, *bounds, misses_bound=best.misses_bound)
        assert verify_tree(tree).tree.missed == best.misses == best.misses_bound == misses
        assert solution.total_bound <= least
        # A secret of no weight is kept in time where it can be, which may cost a little.
        if seconds and 0 not in game.weights:
            assert best.total == total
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


@pytest.mark.parametrize("random_game", [random_case, random_key_case])
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_proof_that_is_resumed_again_and_again_keeps_true_bounds(seed, random_game, tmp_path):
    game, options = for_misses(random_game(seed), seed)
    misses, bound = plain_optimum(game, options)[0], 0
    for leg in range(1, 40):
        seen, checkpoint = [], Checkpoint(CheckpointFile(tmp_path / "c", game, options))
        solver = Solver(Matrix(game, (), options.opening, options.first_from, False), threads=1)

        def watch(now, seen=seen, steps=leg * leg):
            seen.append(now)
            return len(seen) > steps

        task, budget = Task.of(options), Budget(unit_work=30)
        solution = solver.solve(task, budget, watch=watch, checkpoint=checkpoint)
        if solution.strategies:
            assert bound <= solution.best.misses_bound <= misses <= solution.best.misses
            bound = solution.best.misses_bound
        if solution.finished:
            break
    assert solution.impossible if misses == math.inf else solution.best.misses == bound


def misses_of(game, within, **settings):
    return build_tree(game, minimize="misses", within=within, exact=True, threads=1, **settings)


@pytest.mark.parametrize(
    ("colors", "within", "cap", "misses"), [(6, 3, None, 1164), (6, 4, 5, 539), (5, 4, None, 68)]
)
def test_the_known_misses_of_mastermind(colors, within, cap, misses):
    tree = misses_of(load_game("mastermind", colors=colors), within, max_depth=cap)
    assert (tree.misses, tree.optimal) == (misses, True)
    assert misses == sum(count for turn, count in tree.figures.histogram.items() if turn > within)


@pytest.mark.slow
def test_the_known_misses_of_wordle_and_jotto(shared):
    words = shared / "words"
    lists = words / "wordle-secrets-2315.txt", words / "wordle-guesses-12972.txt"
    tree = misses_of(load_game("wordle", words=lists[0], guesses=lists[1]), 2)
    assert (tree.misses, tree.optimal) == (2165, True)
    for size, misses in (200, 99), (300, 189):
        commonest = (words / "sgb-words.txt").read_text().split()[:size]
        tree = misses_of(load_game("jotto", words=commonest), 4)
        assert (tree.misses, tree.optimal) == (misses, True)


@pytest.mark.parametrize("weights", ["even", "mild", "steep"])
@pytest.mark.parametrize("family", ["jotto", "wordle", "pegs"])
def test_large_positions_have_the_misses_that_no_scan_finds(family, weights):
    """The scans of many rows are beyond the plain solver, so the search checks them without."""
    words = random.Random(1).sample(load_game("jotto").secrets, 90)
    game = load_game("word-mastermind" if family == "pegs" else family, words=words)
    weigh = {"even": lambda n: 1, "mild": lambda n: 1 + n % 5, "steep": lambda n: 10**6 // n}
    game = replace(game, weights=tuple(map(weigh[weights], range(1, len(game.secrets) + 1))))
    for within in 2, 3:
        found = set()
        for pruning in EVERY_RULE, Pruning.MEMO:
            solver = Solver(Matrix(game, merges=False), threads=1, tuning=Tuning(pruning))
            found.add(solver.solve(Task(Goal.MISSES, within=within)).best.misses)
        assert len(found) == 1


def test_time_that_is_left_goes_to_the_total():
    game = load_game("mastermind", colors=4)
    for within in 4, 5:
        tree = build_tree(game, minimize="misses", within=within, time=60, threads=1)
        assert (tree.misses, tree.optimal) == (0, True)
        assert tree.total == build_tree(game, max_depth=within, exact=True, threads=1).total


def test_a_game_whose_secrets_tell_nothing_still_gets_a_shallow_tree():
    def reply(guess, secret):
        return "yes" if guess.startswith("bit") and int(secret) >> int(guess[3:]) & 1 else "no"

    game = define_game(list(map(str, range(512))), reply, guesses=[f"bit{n}" for n in range(9)])
    tree = misses_of(game, 2)
    assert (tree.misses, tree.optimal) == (510, True) and tree.worst < 14
