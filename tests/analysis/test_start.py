"""Building from a tree that exists."""

import json
import os
import random
from dataclasses import replace

import pytest
from plain_solver import random_case
from search.test_search import plain_optimum

from treebuild import InputError, build_tree, load_game, load_tree
from treebuild.analysis.settings import MEASURES
from treebuild.games.game import Game
from treebuild.games.rules import WIN, Rules, Turn
from treebuild.proof.verify import verify_tree
from treebuild.tree.model import Node, Options, Tree, measure

SEEDS = range(int(os.environ.get("TREEBUILD_SEEDS", 50)))


def random_tree(game, options, chance):
    """Legal, and as bad as chance makes it, with guesses that tell nothing."""

    def node(secrets, history):
        made = len(history)
        forced = options.opening[made : made + 1] or (options.first_from if not made else ())
        legal = game.legal_guesses(history)
        guess = chance.choice(forced or chance.choice([legal, [s for s in secrets if s in legal]]))
        parts = game.split(secrets, guess)
        parts.pop(WIN, None)
        return Node(guess, {r: node(p, [*history, Turn(guess, r)]) for r, p in parts.items()})

    return as_tree(game, options, node(list(game.secrets), []))


def as_tree(game, options, root):
    return Tree(game, replace(options, max_depth=None), root, measure(game, root), 0, 1)


def build(game, options, **settings):
    return build_tree(game, **vars(options), threads=1, memory="300MB", **settings)


def check_start(game, options, start):
    if options.max_depth:
        options = replace(options, max_depth=max(options.max_depth, start.worst))
    at_once = verify_tree(build(game, options, start=start, time=0)).tree
    best = verify_tree(build(game, options, start=start)).tree
    total, worst = plain_optimum(game, options)
    assert best.optimal and best.total == total
    if options.minimize == "worst":
        assert (at_once.worst, at_once.total) <= (start.worst, start.total)
        assert best.worst == worst
    else:
        assert at_once.total_bound <= total <= at_once.total <= start.total
    return options, best


@pytest.mark.parametrize("seed", SEEDS)
def test_any_start_is_kept_or_beaten_and_leads_to_the_optimum(seed):
    (game, options), chance = random_case(seed), random.Random(seed)
    start = random_tree(game, options, chance)
    if seed % 3 == 0:
        strategy = chance.choice(list(MEASURES))
        start = build(game, replace(options, max_depth=None), strategy=strategy)
    options, best = check_start(game, options, start)
    again = build(game, options, start=best, time=0)
    assert again.total == best.total and again.worst <= best.worst


@pytest.mark.slow
def test_a_first_guess_that_the_lists_lack_is_not_used_again_further_down():
    rules = Rules("jotto", 3, 3, scoring="distinct", anagram_wins=True)
    secrets = ("acc", "add", "bee", "bff", "cgg", "dee")
    game = Game("jotto", rules, secrets, ("aab", "bba"))
    options = Options(first_from=("abb", "cgg"))
    for seed in range(40):
        check_start(game, options, random_tree(game, options, random.Random(seed)))


def test_the_bounds_of_a_start_are_not_believed():
    game = load_game("mastermind", pegs=3, colors=4)
    poor = random_tree(game, Options(), random.Random(0))
    boasting = replace(poor, total_bound=poor.figures.total, worst_bound=poor.worst)
    assert build_tree(game, start=boasting, exact=True).total == 206 < poor.total


@pytest.mark.parametrize(
    ("change", "settings", "named"),
    [
        ({"colors": 3}, {}, "other rules or other secrets"),
        ({"guess_rule": "consistent"}, {}, "other rules or other secrets"),
        ({}, {"max_depth": 3}, "past the depth limit"),
        ({}, {"opening": "444"}, "is not the opening's"),
        ({}, {"first_from": ["444"]}, "not among the first guesses"),
        ({}, {"strategy": "entropy"}, "greedy tree is not searched"),
    ],
)
def test_a_start_that_does_not_fit_is_refused(change, settings, named):
    start = build_tree(load_game("mastermind", pegs=3, colors=4), opening="112")
    with pytest.raises(InputError, match=named):
        build_tree(
            load_game("mastermind", **{"pegs": 3, "colors": 4} | change), start=start, **settings
        )


def test_the_command_goes_on_from_a_file_and_may_replace_it(run, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    command = ("build", "mastermind", "--colors", 5, "--json")
    best = json.loads(run(*command, "--exact", "-o", first).stdout)
    result = run(*command, "--from", first, "--time", 0, "-o", second)
    assert json.loads(result.stdout)["total"] == best["total"]
    assert run(*command, "--from", first, "-o", first).exit_code == 0
    assert load_tree(first).total == best["total"]
