"""The equilibrium against a linear program over every tree, and its command."""

import functools
import itertools
import json
import signal
from dataclasses import replace

import highspy
import pytest
from plain_solver import least_total, loosest_depth, random_case

from treebuild import (
    InputError,
    Stopped,
    build_tree,
    define_game,
    find_equilibrium,
    load_game,
    load_mixture,
    verify_mixture,
)
from treebuild.analysis.equilibrium.search import MixtureSearch
from treebuild.games.rules import WIN, Turn
from treebuild.solve.budget import Clock
from treebuild.tree.model import Options

RHYMES = ["bumpy", "dumpy", "jumpy", "lumpy"]
WORDS = ["bat", "cat", "hat", "tab", "act", "pig", "dig", "dog", "god"]
WORDS += ["log", "cog", "bog", "big", "bit", "hit", "hot", "cot", "tag"]


def every_tree(game):
    """Each secret's guesses, for every tree that makes no idle guess."""

    @functools.cache
    def trees(secrets, history):
        found = set()
        for guess in game.legal_guesses(history):
            parts = game.rules.split(secrets, guess)
            won = [(secret, 0) for secret in parts.pop(WIN, ())]
            if won or len(parts) > 1:
                below = [trees(tuple(p), (*history, Turn(guess, r))) for r, p in parts.items()]
                for chosen in itertools.product(*below):
                    found.add(tuple(sorted((s, n + 1) for s, n in itertools.chain(won, *chosen))))
        return found

    return [dict(tree) for tree in trees(game.secrets, ())]


def value_of(game):
    program, trees = highspy.Highs(), every_tree(game)
    program.silent()
    value, hide = program.addVariable(), {secret: program.addVariable() for secret in game.secrets}
    program.addConstr(sum(hide.values()) == 1)
    for lengths in trees:
        program.addConstr(sum(hide[secret] * n for secret, n in lengths.items()) >= value)
    program.maximize(value)
    return program.val(value)


def check_against_every_tree(game):
    mixture, value = find_equilibrium(game, threads=1), value_of(game)
    assert mixture.low - 1e-9 <= value <= mixture.high + 1e-9
    assert mixture.high - mixture.low < 1e-6
    verify_mixture(mixture)
    return mixture


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_a_random_game_has_the_value_of_the_program_over_every_tree(seed):
    game, _ = random_case(seed)
    game = replace(game, secrets=game.secrets[:5], extra_guesses=game.extra_guesses[:3], weights=())
    mixture = check_against_every_tree(game)
    least = least_total(mixture.hidden_game, Options(), loosest_depth(game, Options()))
    assert mixture.total_bound <= least


GAMES = {
    "codes": lambda: load_game("mastermind", pegs=2, colors=2),
    "no repeats": lambda: load_game("mastermind", pegs=2, colors=3, no_repeats=True),
    "some codes": lambda: load_game("mastermind", pegs=2, colors=3, words=["11", "12", "23", "32"]),
    "function": lambda: define_game(range(6), lambda guess, secret: secret > guess),
    "anagrams": lambda: load_game("jotto", length=3, words=["bat", "tab", "act", "cat", "hat"]),
    "avoid": lambda: load_game("jotto", length=3, words=WORDS[:5], avoid=["tab", "hat"]),
    "ultra": lambda: load_game("wordle", length=3, words=WORDS[:4], guess_rule="ultra"),
    "one secret": lambda: load_game("jotto", words=["bumpy"]),
}


@pytest.mark.parametrize("name", GAMES)
def test_every_kind_of_game_is_served(name):
    check_against_every_tree(GAMES[name]())


def test_four_rhymes_are_hidden_and_guessed_evenly():
    mixture = find_equilibrium(load_game("jotto", words=RHYMES), threads=1)
    assert (mixture.low, mixture.high) == pytest.approx((2.5, 2.5))
    assert mixture.hide == pytest.approx(dict.fromkeys(RHYMES, 0.25))


@pytest.mark.slow
def test_mastermind_has_wieners_value():
    mixture = find_equilibrium(load_game("mastermind"), time=600, gap=1e-4, threads=1)
    assert mixture.high - 1e-4 <= mixture.low <= 5600 / 1290 <= mixture.high + 1e-12
    assert mixture.hide["1111"] < mixture.hide["1123"] / 10


def test_the_figures_are_true_at_every_moment_and_after_a_signal():
    game, seen = load_game("jotto", length=3, words=WORDS), []
    closed = find_equilibrium(game, gap=1e-5, threads=1, progress=lambda *now: seen.append(now))
    assert len(seen) > 5
    assert all(low <= closed.high and closed.low <= high + 1e-12 for _, low, high in seen)
    assert closed.total_bound <= build_tree(closed.hidden_game, exact=True, threads=1).total
    with pytest.raises(Stopped) as stop:
        find_equilibrium(game, threads=1, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    for early in (stop.value.best, find_equilibrium(game, time=0, threads=1)):
        assert early.low <= closed.high < verify_mixture(early).mixture.high


def test_old_trees_make_room_for_new_ones():
    game = load_game("jotto", length=3, words=WORDS)
    search = MixtureSearch(game, most_trees=8, threads=1, memory=None)
    mixture = verify_mixture(search.run(Clock(60, lambda: None), gap=0.25)).mixture
    assert mixture.high - mixture.low <= 0.25 and len(mixture.chances) <= 13


def test_the_command_writes_what_it_reports(run, tmp_path):
    (words := tmp_path / "words.txt").write_text("bat 9\ntab 1\ncat 1\nhat 2\n", encoding="utf-8")
    args = ["equilibrium", "jotto", "--length", 3, "--words", words, "--weighted", "-o"]
    result = run(*args, tmp_path / "out", "--json")
    shown = json.loads(result.stdout)
    assert shown == load_mixture(tmp_path / "out").summary()
    assert shown["high"] == max(shown["means"].values())
    assert sum(shown["hide"].values()) == pytest.approx(1)
    assert "weights play no part" in result.stderr
    assert "scores as tab; a letter from cat, hat" in run(*args, tmp_path / "out").stdout
    assert run(*args, words).exit_code == 2


@pytest.mark.parametrize("limit", [{"gap": -1}, {"gap": float("nan")}, {"time": -1}], ids=str)
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(InputError, match="0 or more"):
        find_equilibrium(load_game("jotto", words=RHYMES), **limit)
