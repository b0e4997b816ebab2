"""The engine against the solver that prunes nothing."""

import functools
import itertools
import os
import random
from dataclasses import replace

import numpy as np
import pytest
from plain_solver import (
    anagram_game,
    blind_case,
    endgame_game,
    least_total,
    least_worst,
    loosest_depth,
    partly_symmetric_case,
    random_case,
    random_key_case,
)

from treebuild import define_game, load_game, rank_guesses, verify_tree
from treebuild.analysis.bounds import worst_bound
from treebuild.analysis.planner import Planner
from treebuild.games.rules import WIN, Turn
from treebuild.matrix.matrix import Matrix
from treebuild.search.frontier import trim
from treebuild.search.improving import Polishing
from treebuild.search.objectives import Method
from treebuild.search.problem import Position
from treebuild.search.structs import EVERY_RULE, NO_CAP, Pruning
from treebuild.search.units import Unit
from treebuild.solve.budget import Budget
from treebuild.solve.resources import Allowance
from treebuild.solve.solver import Solver, Tuning
from treebuild.solve.start import Start
from treebuild.solve.task import Goal, Task
from treebuild.tree.model import Options, Tree

SEEDS = range(int(os.environ.get("TREEBUILD_SEEDS", 250)))
RULE_SETS = [EVERY_RULE, Pruning(0), *(EVERY_RULE & ~rule for rule in Pruning), *Pruning]
A_YEAR = 3e7


def new_solver(
    game, options, pruning=EVERY_RULE, threads=1, memo=1 << 20, frontier=1 << 24, **tuning
):
    matrix = Matrix(game, (), options.opening, options.first_from, Pruning.CLASSES in pruning)
    tuning = Tuning(pruning, allowance=Allowance(memo, frontier), **tuning)
    return Solver(matrix, threads=threads, tuning=tuning)


def verified(game, options, solution):
    best = solution.best
    tree = Tree(game, options, best.root, best.figures, solution.total_bound, solution.worst_bound)
    return verify_tree(tree).tree


def search(game, options, pruning=EVERY_RULE, *, budget=10**7, exact=False, **sizes):
    """The finished tree, or None if there is none. Every bound on the way is kept beside it."""
    steps, limits = [], Budget(None if exact else A_YEAR, unit_work=budget)
    solver = new_solver(game, options, pruning, **sizes)
    solution = solver.solve(Task.of(options), limits, watch=steps.append)
    return None if solution.impossible else verified(game, options, solution), steps


@functools.cache
def plain_optimum(game, options):
    """The least total and the least worst, or None if the cap allows no tree."""
    worst = least_worst(game, options)
    if options.max_depth is not None and worst > options.max_depth:
        return None
    depth = options.max_depth or loosest_depth(game, options)
    return least_total(game, options, worst if options.minimize == "worst" else depth), worst


def check(game, options, *args, **settings):
    tree, steps = search(game, options, *args, **settings)
    expected = plain_optimum(game, options)
    if expected is None:
        assert tree is None
        return
    total, worst = expected
    assert tree.optimal
    assert tree.worst_bound <= worst
    assert all(
        step.total_bound <= game.unscaled(total) and step.worst_bound <= worst for step in steps
    )
    if options.minimize == "worst":
        assert tree.worst == worst
    if options.minimize == "mean" or not settings.get("exact"):
        assert tree.figures.total == tree.total_bound == total


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_each_pruning_rule_keeps_the_optimum(seed):
    game, options = random_case(seed)
    others = RULE_SETS[1 + seed % 7 :: 7]
    # With neither memo nor scan, only the smallest games are quick.
    for pruning in [EVERY_RULE, *others]:
        if len(game.secrets) * len(game.guesses) < 200 or pruning.value.bit_count() > 1:
            check(game, options, pruning)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_optimum_survives_tiny_units_a_tiny_memo_and_threads(seed):
    game, options = random_case(seed)
    check(game, options, budget=[1, 100, 1000][seed % 3], threads=1 + seed % 2, exact=True)
    check(game, options, budget=300, threads=3, memo=256)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_key_has_its_optimum_under_each_rule_and_in_tiny_units(seed):
    game, options = random_key_case(seed)
    for pruning in [EVERY_RULE, Pruning(0), ~Pruning.DOMINANCE, ~Pruning.PRICE_STEPS]:
        check(game, options, pruning)
    check(game, options, budget=[1, 100, 1000][seed % 3], threads=1 + seed % 2, exact=True)
    check(game, options, budget=300, memo=256, polishing=Polishing(0, (3, 5)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_search_for_a_bound_proves_it_only_if_it_is_true(seed):
    game, options = random_case(seed)
    options = replace(options, minimize="mean")
    if (expected := plain_optimum(game, options)) is None:
        return
    least = expected[0]
    for cutoff in (least - 2, least, least + 1):
        task = replace(Task.of(options), goal=Goal.BOUND, cutoff=cutoff)
        budget = Budget(unit_work=[1000, 10**7][seed % 2])
        solution = new_solver(game, options).solve(task, budget)
        assert solution.finished
        assert min(cutoff, least) <= solution.total_bound <= least <= solution.best.total


@pytest.mark.parametrize("seed", SEEDS)
def test_the_proof_finds_the_optimum_with_no_race_before_it(seed):
    """A race often has the best tree at once, and that hides a bound that is too high."""
    game, options = random_case(seed)
    options = Options(max_depth=options.max_depth)
    if (expected := plain_optimum(game, options)) is None:
        return
    for pruning in (EVERY_RULE, RULE_SETS[2 + seed % len(Pruning)]):
        solver = new_solver(game, options, pruning)
        start = Start(Task.of(options), solver.encoding, solver.engine)
        unit = Unit(start.capped(start.positions[0], options.max_depth), Method.SOLVE)
        assert start.total(*solver.engine.run(unit).bounds) == expected[0]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::4])
def test_cores_keep_the_least_worst_case(seed):
    game = anagram_game(seed)
    for pruning, budget in itertools.product([EVERY_RULE, ~Pruning.CORES], [10, 10**7]):
        check(game, Options("worst"), pruning, budget=budget, exact=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::10])
def test_endgames_keep_the_least_worst_case(seed):
    game = endgame_game(seed)
    # Tiny units share no memo, so without the rule they try every order of an endgame.
    for pruning, budget in [(EVERY_RULE, 10), (EVERY_RULE, 10**7), (~Pruning.ENDGAMES, 10**7)]:
        check(game, Options("worst"), pruning, budget=budget, exact=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::10])
def test_endgames_keep_the_least_total_under_a_cap_and_weights(seed):
    game = endgame_game(seed)
    if seed % 8:
        game = replace(game, weights=tuple(1 + index**2 % 7 for index in range(len(game.secrets))))
    worst = least_worst(game, Options())
    for cap, exact in itertools.product([worst - 1, worst], [False, True]):
        check(game, Options(max_depth=cap), exact=exact)
    check(game, Options("worst"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::2])
def test_the_rules_for_blind_guesses_keep_the_optimum(seed):
    for pruning in (EVERY_RULE, ~Pruning.EQUAL_ROWS, ~Pruning.ASK_FIRST):
        check(*blind_case(seed), pruning, budget=[30, 10**7][seed % 3 > 0], exact=seed % 4 > 0)


@pytest.mark.parametrize(("rule", "weights"), [(Pruning.EQUAL_ROWS, 5), (Pruning.ASK_FIRST, 1)])
def test_equal_rows_are_named_in_one_order(rule, weights):
    secrets = [f"s{number}" for number in range(50)]
    game = define_game(secrets, lambda g, s: str(g == "q" and s in secrets[:30]), guesses=["q"])
    game = replace(game, weights=tuple(1 + number % weights for number in range(50)))
    parts = [game.split(game.secrets, "q")[reply] for reply in ("True", "False")]
    in_turn = [sorted(map(game.weight_of.get, part), reverse=True) for part in parts]
    total = sum(turn * weight for part in in_turn for turn, weight in enumerate(part, 2))
    neither = ~(Pruning.EQUAL_ROWS | Pruning.ASK_FIRST)
    on, off = (
        new_solver(game, Options(), pruning).solve(Task(), Budget(work=10**6))
        for pruning in (neither | rule, neither)
    )
    assert on.total_bound == on.best.total == total > off.total_bound


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::6])
def test_a_partial_symmetry_keeps_the_optimum(seed):
    check(*partly_symmetric_case(seed), budget=[200, 10**7][seed % 4 > 0], exact=True)


@pytest.mark.parametrize("lacking", ["", "1111", "1123", "1234"])
def test_a_game_keeps_the_symmetry_that_it_has(lacking):
    game = load_game("mastermind")
    secrets = tuple(code for code in game.secrets if code != lacking)
    game = replace(game, secrets=secrets, extra_guesses=(lacking,) if lacking else ())

    def images(code):
        for order, names in symmetries:
            yield "".join(code[place] for place in order).translate(names)

    renamings = [str.maketrans("123456", "".join(p)) for p in itertools.permutations("123456")]
    symmetries = list(itertools.product(itertools.permutations(range(4)), renamings))
    if lacking:
        symmetries = list(itertools.compress(symmetries, map(lacking.__eq__, images(lacking))))
    left, orbits = set(game.guesses), 0
    while left:
        left, orbits = left - set(images(min(left))), orbits + 1
    solver = new_solver(game, Options())
    position = Position(np.arange(len(secrets), dtype=np.int32), (), NO_CAP)
    assert len(solver.engine.thin(position, list(range(1296)))) == orbits


def test_a_proof_that_is_cut_into_short_units_takes_little_more_work():
    matrix = Matrix(
        load_game("jotto", words=random.Random(1).sample(load_game("jotto").secrets, 300))
    )
    whole, cut = (
        Solver(matrix, threads=1).solve(Task(), Budget(unit_work=work)) for work in (10**9, 50_000)
    )
    assert cut.best.total == whole.best.total
    assert cut.work < 1.3 * whole.work


def test_the_worst_is_bounded_by_the_mean():
    solver, task = new_solver(load_game("mastermind"), Options()), Task()
    solution = replace(solver.solve(task, Budget(0)), total_bound=5625, worst_bound=1)
    assert worst_bound(solver, task, solution, 6, work=0) == 5


@pytest.mark.parametrize(
    ("name", "rule", "extra", "depth"),
    [
        ("jotto", "consistent", [], 7),
        # Each of these frees three, but they overlap, so their count alone would allow a tree.
        ("wordle", "any", ["bdfxx", "bdgxx", "bdlxx", "bdmxx"], 5),
        ("wordle", "hard", [], 7),
    ],
)
def test_an_endgame_refutes_without_a_scan(name, rule, extra, depth):
    words = [f"{letter}atch" for letter in "bdfglmpw"] + ["botch"]
    game, nodes = load_game(name, words=words, guesses=words + extra, guess_rule=rule), {}
    assert least_worst(game, Options()) == depth + 1
    for pruning in (Pruning.ENDGAMES, Pruning(0)):
        steps, solver = [], new_solver(game, Options(), pruning)
        assert solver.solve(Task(Goal.FIT, max_depth=depth), watch=steps.append).impossible
        nodes[pruning] = steps[-1].nodes
    assert nodes[Pruning.ENDGAMES] == 0 < nodes[Pruning(0)]


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["any", "hard"])
@pytest.mark.parametrize("ending", ["ts", "ed", "er", "ks"])
def test_endgames_keep_the_least_worst_case_of_many_replies(ending, rule):
    """Too many words for the plain solver, but enough for several blocks of guesses."""
    listed = load_game("jotto").secrets
    words = [word for word in listed if word.endswith(ending)][::2] + list(listed[::40])
    game = load_game("wordle", words=sorted(set(words)), guess_rule=rule)
    on, off = (
        search(game, Options("worst"), pruning, exact=True, memo=1 << 24)[0]
        for pruning in (EVERY_RULE, ~Pruning.ENDGAMES)
    )
    assert on.worst == on.worst_bound == off.worst


def test_a_first_guess_from_outside_the_lists_settles_no_later_position():
    game = load_game("wordle", words=["bat", "cat", "hat", "mat", "pig", "dig"])
    for options in (Options("worst"), Options(max_depth=3), Options(max_depth=4)):
        check(game, replace(options, first_from=("cob", "dim")), exact=True)
    assert search(game, Options(max_depth=3, first_from=("cob", "dim")))[0] is None


@pytest.mark.slow
def test_where_an_anagram_wins_each_of_them_has_its_place():
    game = load_game("jotto", words=["abc", "bca", "cab", "abd", "xyz"], anagram_wins=True)
    ranked = rank_guesses(game, by="optimal", time=None)
    assert [entry.guess for entry in ranked] == ["abc", "bca", "cab", "abd", "xyz"]
    assert all(entry.optimal for entry in ranked)


@pytest.mark.slow
@pytest.mark.parametrize("guess_rule", ["any", "consistent"])
@pytest.mark.parametrize(
    ("pegs", "colors", "no_repeats"), [(2, 4, False), (3, 3, False), (4, 2, False), (3, 4, True)]
)
def test_symmetry_keeps_the_optimum(pegs, colors, no_repeats, guess_rule):
    game = load_game(
        "mastermind", pegs=pegs, colors=colors, no_repeats=no_repeats, guess_rule=guess_rule
    )
    codes = game.secrets
    starts = [Options(), Options(opening=codes[1:2]), Options(first_from=codes[:5])]
    for start, cap, pruning in itertools.product(
        starts, [5, 4, 3], [EVERY_RULE, EVERY_RULE & ~Pruning.SYMMETRY]
    ):
        check(game, replace(start, max_depth=cap), pruning)
        check(game, replace(start, max_depth=cap, minimize="worst"), pruning, budget=200)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_ranking_matches_the_plain_totals(seed):
    game, _ = random_case(seed)
    if len(game.guesses) > 30:
        game = replace(game, extra_guesses=())
    depth = len(game.secrets) + 2
    totals = {
        word: least_total(game, Options(opening=(word,)), depth) for word in game.legal_guesses([])
    }
    ranking = Task(Goal.RANKING, first_from=tuple(totals), top=4)
    best = Planner(None).solve(game, ranking)
    assert [solution.total for solution in best] == sorted(totals.values())[:4]
    assert all(s.proven and s.total == totals[s.root.guess] for s in best)


@pytest.mark.parametrize("seed", range(60))
def test_positions_add_up_to_the_opening(seed):
    game, _ = random_case(seed)
    guess, solver = game.guesses[-1], Planner(None)
    replies = set(game.split(game.secrets, guess)) - {WIN}
    solutions = [solver.solve(game, Task(history=[Turn(guess, reply)]))[0] for reply in replies]
    total = sum(game.weight_of.values()) + sum(solution.total for solution in solutions)
    assert all(solution.proven for solution in solutions)
    assert total == least_total(game, Options(opening=(guess,)), len(game.secrets) + 2)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(80))
def test_the_optimum_survives_a_frontier_that_is_trimmed_all_the_time(seed):
    check(*random_case(seed), budget=50, threads=1 + seed % 2, frontier=30_000, steps_per_trim=7)


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_polishing_keeps_the_optimum(seed):
    check(
        *random_case(seed),
        budget=[30, 10**7][seed % 3 > 0],
        threads=1 + seed % 8 // 4,
        polishing=Polishing(0, (3, 5)),
    )


@pytest.mark.slow
def test_polishing_gains_before_the_next_level_of_the_race_does():
    game, totals = load_game("jotto"), []
    for sizes in ((), (60, 200)):
        solver = new_solver(game, Options(), memo=1 << 25, polishing=Polishing(10**7, sizes))
        totals.append(solver.solve(Task(), Budget(A_YEAR, 7 * 10**7)).best.total)
    assert totals[1] < totals[0]


def test_one_solver_serves_many_positions_and_one_matrix_many_weights():
    game = load_game("mastermind", pegs=2, colors=4)
    matrix = Matrix(game)
    for seed in range(3):
        weights = {secret: (seed + place) ** 2 % 5 + 1 for place, secret in enumerate(game.secrets)}
        solver, weighted = Solver(matrix, weights), replace(game, weights=tuple(weights.values()))
        for guess in ("11", "12"):
            replies = set(game.split(game.secrets, guess)) - {WIN}
            parts = [solver.solve(Task(history=(Turn(guess, reply),))) for reply in replies]
            total = sum(weights.values()) + sum(part.best.total for part in parts)
            assert total == least_total(weighted, Options(opening=(guess,)), 9)


@pytest.mark.slow
def test_a_trimmed_frontier_stays_within_its_allowance(monkeypatch):
    def held(node):
        parts = [part for choice in node.choices.values() for part in choice.parts or ()]
        return sum(part.position.secrets.nbytes + part.listing_bytes + held(part) for part in parts)

    def watched_trim(roots, least, allowance):
        before = held(roots[0]), roots[0].lower, roots[0].upper
        trim(roots, least, allowance)
        assert held(roots[0]) <= allowance() and before[1:] == (roots[0].lower, roots[0].upper)
        peaks.append(before[0])

    peaks = []
    monkeypatch.setattr("treebuild.solve.solver.trim", watched_trim)
    solver = new_solver(load_game("jotto"), Options(), frontier=50_000)
    solver.solve(Task(), Budget(A_YEAR, unit_work=10**5), watch=lambda _: len(peaks) > 9)
    assert max(peaks) > 50_000
