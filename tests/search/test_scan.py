"""The vector scans against a plain count, on sets too large for the plain solver."""

import functools
import operator
import random

import pytest

from treebuild import define_game, load_game
from treebuild.games.rules import WIN, Turn
from treebuild.matrix.matrix import Matrix
from treebuild.search.objectives import Method
from treebuild.search.structs import EVERY_RULE, GUESS_BITS, IMPOSSIBLE, LARGEST_SIFTED, Pruning
from treebuild.search.units import Unit
from treebuild.solve.solver import Solver, Tuning
from treebuild.solve.start import Start
from treebuild.solve.task import Task


def start_of(game, history=(), pruning=EVERY_RULE):
    solver = Solver(Matrix(game, history, merges=False), threads=1, tuning=Tuning(pruning))
    return Start(Task(history=history), solver.encoding, solver.engine)


def scanned_bounds(game, history=()):
    """Each guess's one-ply bound, and the most replies. A unit with no budget lists them."""
    start = start_of(game, history)
    report = start.engine.run(Unit(start.positions[0], Method.SOLVE, budget=-1))
    bounds = {start.encoding.words[guess]: bound for guess, bound in report.guesses.items()}
    return bounds, start.encoding.problem.replies


def plain_bound(game, secrets, guess, fanout):
    total = sum(game.weight_of[secret] for secret in secrets)
    for reply, part in game.rules.split(secrets, guess).items():
        weights = sorted(map(game.weight_of.get, part), reverse=True) if reply != WIN else []
        width = 1
        while weights:
            total += sum(weights)
            weights, width = weights[width:], width * fanout
    return total


def sample_game(name, size, weights=(1,), **options):
    chance = random.Random(size)
    words = chance.sample(load_game(name, length=options.get("length")).secrets, size + 100)
    secrets = {word: chance.choice(weights) for word in words[:size]}
    return load_game(name, words=secrets, guesses=words[size:], weighted=True, **options)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *(("jotto", size) for size in (7, 24, 33, 40, 90, 700)),
        ("word-mastermind", 60),
        ("count-rugen", 255),
        ("word-mastermind", 256),
    ],
)
def test_with_few_replies_every_part_is_counted(name, size):
    game = sample_game(name, size)
    bounds, replies = scanned_bounds(game)
    for guess in sorted(bounds)[::7]:
        assert bounds[guess] == plain_bound(game, game.secrets, guess, replies)


@pytest.mark.parametrize(("length", "size"), [(5, 23), (5, 25), (5, 400), (8, 30), (8, 1500)])
def test_with_many_replies_the_parts_are_counted(length, size):
    game = sample_game("wordle", size, length=length)
    bounds, _ = scanned_bounds(game)
    for guess in sorted(bounds)[:: size // 20]:
        assert bounds[guess] == plain_bound(game, game.secrets, guess, size)


@pytest.mark.parametrize("name", ["jotto", "wordle"])
@pytest.mark.parametrize("weights", [(1, 2, 3), (0, 1, 900), (5, 7, 11, 1234)], ids=str)
@pytest.mark.parametrize("size", [22, 70, 300])
def test_weights_are_only_rounded_down(name, weights, size):
    game = sample_game(name, size, weights)
    bounds, replies = scanned_bounds(game)
    least = 2 * (sum(game.weights) - max(weights))
    for guess in sorted(bounds)[::7]:
        assert least < bounds[guess] <= plain_bound(game, game.secrets, guess, replies)


@pytest.mark.parametrize("weights", [(1, 2, 3), (0, 1, 10, 63)], ids=str)
@pytest.mark.parametrize("size", [8, 22, 42])
def test_light_weights_are_not_rounded_at_all(weights, size):
    game = sample_game("jotto", size, weights)
    bounds, replies = scanned_bounds(game)
    for guess in sorted(bounds)[::3]:
        assert bounds[guess] == plain_bound(game, game.secrets, guess, replies)


@pytest.mark.parametrize("guess_rule", ["hard", "consistent"])
@pytest.mark.parametrize("turn", [Turn("salet", "BYBBB"), Turn("geese", "BYBYB")], ids=str)
def test_exactly_the_legal_guesses_are_listed(guess_rule, turn):
    game = load_game("wordle", guess_rule=guess_rule)
    legal = set(game.legal_guesses([turn]))
    assert set(scanned_bounds(game, [turn])[0]) == legal


@pytest.mark.parametrize("seed", range(24))
def test_planes_and_cells_give_the_same_optimum(seed):
    chance = random.Random(seed)
    name = chance.choice(["jotto", "twisted-jotto", "word-mastermind", "count-rugen"])
    game = sample_game(name, 25 + 2 * seed, chance.choice([(1,), (1, 1, 1, 2, 3), (0, 4, 900)]))
    if seed % 4 == 0:
        replies = functools.cache(lambda *pair: chance.random() < 0.4)
        game = define_game(range(20 + seed // 2), replies, guesses=range(100, 112))
    task, found = Task(max_depth=chance.choice([None, 5, 6])), set()
    for pruning in (EVERY_RULE, EVERY_RULE & ~Pruning.PLANES):
        solution = Solver(Matrix(game), threads=1, tuning=Tuning(pruning)).solve(task)
        found.add(None if solution.impossible else (solution.best.total, solution.total_bound))
    assert len(found) == 1


@pytest.mark.parametrize("size", range(18, 66, 4))
def test_a_glance_at_a_few_heavier_secrets_keeps_the_optimum(size):
    matrix = Matrix(sample_game("jotto", size, (1, 1, 1, 1, 2)))
    quick, plain = (
        Solver(matrix, threads=1, tuning=Tuning(pruning)).solve(Task())
        for pruning in (EVERY_RULE, EVERY_RULE & ~Pruning.GLANCE)
    )
    assert quick.best.total == quick.total_bound == plain.best.total


def listed_under(cutoff, engine, position):
    """The guesses that may beat `cutoff`, with their bounds, and the position's fanout."""
    engine._aim(position, Method.SOLVE)
    frame, tickets = engine._enter(position, recalls=False), engine._space.tickets
    frame.lower = -1  # Or the scan may settle the position, and list nothing.
    count = engine._kernels.list_candidates(engine._search, frame, cutoff, tickets)
    listed = [divmod(ticket, 1 << GUESS_BITS) for ticket in tickets[:count].tolist()]
    bounds = {
        guess: engine._kernels.bound_on(engine._search, frame, rank) for rank, guess in listed
    }
    return bounds, frame.fanout


def plain_gain(game, part, fanout):
    """What `part` costs over its capacity, by its own secrets or a guess that cannot win."""
    weights = sorted(map(game.weight_of.get, part), reverse=True)
    turns = [turn for turn in range(1, 9) for _ in range(min(fanout ** (turn - 1), len(part) + 1))]
    winless = sum(map(operator.mul, weights, turns[1:]))
    by_members = min(plain_bound(game, part, guess, fanout) for guess in part)
    return min(winless, by_members) - sum(map(operator.mul, weights, turns))


@pytest.mark.parametrize("seed", range(96))
def test_the_sieve_gains_what_a_plain_count_does(seed):
    """Some guesses give only two replies, so that the counts of a part overflow."""
    chance, replies = random.Random(seed), 2 + seed % 6
    weights = [(1,), (1, 1, 2), (4, 7, 7, 8), (1,) * 30 + (60,)][seed // 6 % 4]
    secrets = {str(n): chance.choice(weights) for n in range(chance.randint(4, 16) * replies)}
    most = functools.cache(lambda guess: chance.choice([2, 2, replies]))
    answer = functools.cache(lambda guess, secret: chance.randrange(most(guess)))
    game = define_game(secrets, answer, weights=secrets)
    start = start_of(game)
    sifted, fanout = listed_under(IMPOSSIBLE - 1, start.engine, start.positions[0])
    scanned, _ = listed_under(IMPOSSIBLE, start.engine, start.positions[0])
    largest = min(1 + fanout + fanout**2, LARGEST_SIFTED)
    assert sifted.keys() == scanned.keys() != set()
    for guess, bound in sifted.items():
        parts = game.rules.split(game.secrets, start.encoding.words[guess])
        small = [part for part in parts.values() if 2 < len(part) <= largest]
        gain = sum(plain_gain(game, part, fanout) for part in small)
        assert 0 <= bound - scanned[guess] <= gain
        assert bound - scanned[guess] == gain or len(weights) > 1


@pytest.mark.parametrize("seed", range(40))
def test_the_sieve_keeps_each_guess_that_beats_the_cutoff(seed):
    """With up to 137 secrets, and with fewer and more replies than five."""
    chance = random.Random(seed)
    game = sample_game(
        "jotto",
        20 + 3 * seed,
        chance.choice([(1,), (1, 1, 1, 2), (2, 3, 7), (0, 4, 900)]),
        length=chance.choice([4, 5, 5, 6]),
        guess_rule=chance.choice(["any", "any", "consistent"]),
    )
    on, off = (start_of(game, pruning=pruning) for pruning in (EVERY_RULE, ~Pruning.SIEVE))
    whole, problem = on.positions[0], on.encoding.problem
    guesses = chance.sample(range(len(game.secrets)), 3)
    parts = [whole.after(g, part) for g in guesses for part in problem.split(whole.secrets, g)]
    for position in [whole, *(part for part in parts if len(part.secrets) > 3)]:
        for guess in list(off.engine.candidates(position))[::2]:
            [total] = off.engine.run(Unit(position, Method.SOLVE, (guess,))).bounds
            assert total == IMPOSSIBLE or guess in listed_under(total + 1, on.engine, position)[0]


def test_the_sieve_saves_scans():
    matrix, nodes = Matrix(load_game("jotto", words=load_game("jotto").secrets[::18])), []
    for pruning in (EVERY_RULE, ~Pruning.SIEVE):
        steps = []
        Solver(matrix, threads=1, tuning=Tuning(pruning)).solve(Task(), watch=steps.append)
        nodes.append(steps[-1].nodes)
    assert nodes[0] < 0.8 * nodes[1]


def test_a_wide_search_for_a_fit_is_not_done_twice():
    start = start_of(sample_game("jotto", 60))
    unit = Unit(start.capped(start.positions[0], 4), Method.NARROW_FIT, level=20)
    first, again = start.engine.run(unit), start.engine.run(unit)
    assert first.tree is None and again.nodes == 0 < first.nodes


def test_a_budget_ends_a_run_of_guesses_that_capacity_alone_refutes():
    start = start_of(load_game("jotto"), pruning=EVERY_RULE & ~Pruning.SCAN)
    [position], engine = start.positions, start.engine
    cutoff = engine.appraise(position, Method.SOLVE).lower + 1
    report = engine.run(Unit(position, Method.SOLVE, cutoff=cutoff, budget=500_000))
    assert not report.finished and report.work < 1_500_000
