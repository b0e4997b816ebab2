"""Advice under a limit on the guesses: it keeps to the limit, or else has the best chance to."""

import json
import math
from dataclasses import replace

import pytest
from plain_solver import least_total, loosest_depth, random_case, random_key_case

from treebuild import (
    InputError,
    build_tree,
    load_game,
    load_tree,
    new_host,
    new_player,
    rank_guesses,
    review_game,
    save_tree,
)
from treebuild.games.rules import Turn
from treebuild.tree.model import Options

# Only `blimp` tells the first five apart.
WORDS = ["batch", "hatch", "latch", "match", "patch", "wrong"]
LIMITS = {"time": None, "threads": 1}


@pytest.fixture(scope="module")
def game():
    return load_game("wordle", words=WORDS, guesses=["blimp"])


@pytest.fixture(scope="module")
def path(game, tmp_path_factory):
    path = tmp_path_factory.mktemp("chances") / "atch.msgpack"
    save_tree(build_tree(game, max_depth=3, exact=True, threads=1), path)
    return path


def test_the_last_guess_is_one_that_can_win(path, run):
    after = "wrong=BBBBB hatch=BGGGG"
    advice = new_player(path, after, **LIMITS).advice()
    assert advice.guess in WORDS and (advice.chance, advice.within, advice.proven) == (
        1 / 4,
        3,
        True,
    )
    shown = run("play", path, "--after", after, "--threads", 1).stdout
    assert "chance to finish within 3: 25% (searched: proven best)" in shown


def test_a_plan_that_keeps_to_the_limit_shows_no_chance(path):
    advice = new_player(path, "wrong=BBBBB", **LIMITS).advice()
    assert (advice.guess, advice.chance, advice.proven) == ("blimp", None, True)


def test_past_the_limit_the_advice_is_for_the_mean_again(path):
    advice = new_player(path, "wrong=BBBBB hatch=BGGGG wrong=BBBBB", **LIMITS).advice()
    assert (advice.mean, advice.chance) == (2, None)


def test_a_hint_has_the_best_chance(game, path, run):
    host = new_host(game, "patch", max_depth=2, **LIMITS)
    host.guess("wrong")
    assert host.hint().guess in WORDS and host.hint().chance == 1 / 5
    args = ["--secret", "patch", "--max-depth", 2, "--threads", 1]
    shown = run("host", path, *args, input="wrong\nhint\nblimp\n").stdout
    assert "(proven best); chance to finish within 2: 20%." in shown
    assert "chance to finish within 2: 0%, against 20%" in shown


def test_a_review_weighs_the_chance_of_each_guess(path):
    turns = list(review_game(path, "wrong hatch blimp patch", secret="patch", **LIMITS))
    assert [(turn.chance, turn.best_chance) for turn in turns[1:]] == [
        (2 / 5, 1),
        (0, 1 / 4),
        (None, None),
    ]
    assert turns[1].best == "blimp" and turns[2].best in WORDS
    assert all(turn.proven for turn in turns)


def test_another_guess_is_the_next_by_its_chance(path):
    other = new_player(path, "wrong=BBBBB hatch=BGGGG", **LIMITS).another()
    assert other.guess in WORDS and other.chance == 1 / 4


@pytest.mark.parametrize("random_game", [random_case, random_key_case])
@pytest.mark.parametrize("seed", range(14))
def test_following_the_advice_misses_as_little_as_any_strategy(seed, random_game):
    game, cap = random_game(seed)[0], 2 + seed % 2
    first = game.legal_guesses([])[-1]
    options = Options("misses", opening=(first,), within=cap)
    player, missed = new_player(game, max_depth=cap, **LIMITS), 0
    for secret in game.secrets:
        player.record(*Turn(first, game.rules.reply(first, secret)))
        while not player.won:
            guess = player.advice().guess
            player.record(guess, game.rules.reply(guess, secret))
        missed += game.weight_of[secret] * (len(player.history) > cap)
        while player.history:
            player.undo()
    assert missed == least_total(game, options, loosest_depth(game, options))


@pytest.mark.parametrize("random_game", [random_case, random_key_case])
@pytest.mark.parametrize("seed", range(9))
def test_a_ranking_by_misses_matches_the_plain_ones(seed, random_game):
    game, within = random_game(seed)[0], 1 + seed % 3
    if len(game.guesses) > 30 and not game.ending.verdict_of:
        game = replace(game, extra_guesses=())
    ranked = rank_guesses(game, by="misses", within=within, top=4, **LIMITS)
    aim, least = Options("misses", within=within), {}
    for guess in game.legal_guesses([]):
        options = replace(aim, opening=(guess,))
        least[guess] = game.unscaled_weight(
            least_total(game, options, loosest_depth(game, options))
        )
    assert all(entry.optimal and entry.misses == least[entry.guess] < math.inf for entry in ranked)
    assert ranked[0].misses == min(least.values())
    if not game.ending.verdict_of:  # A key's ranking leaves out the questions that tell nothing.
        assert [entry.misses for entry in ranked] == sorted(least.values())[:4]


def test_within_counts_the_guesses_already_made(game, path, run):
    args = ["--by", "misses", "--within", 3, "--after", "wrong=BBBBB", "--threads", 1]
    best = json.loads(run("rank", path, *args, "--json").stdout)[0]
    assert (best["guess"], best["misses"], best["chance"], best["optimal"]) == ("blimp", 0, 1, True)
    assert "100%" in run("rank", path, *args).stdout
    with pytest.raises(InputError, match="leaves no guess"):
        rank_guesses(game, "wrong=BBBBB", by="misses", within=1)


@pytest.mark.slow
def test_the_last_guess_of_a_real_game_can_be_the_secret(shared):
    lists = {"words": "wordle-secrets-2315.txt", "guesses": "wordle-guesses-12972.txt"}
    game = load_game("wordle", **{key: shared / "words" / name for key, name in lists.items()})
    tree = build_tree(game, opening="crane", max_depth=6, time=0, threads=1)
    after = "crane=BYBBY sport=BBYYB lower=BGBGG joker=BGBGG mover=BGBGG"
    player = new_player(tree, after, **LIMITS)
    advice = player.advice()
    assert advice.guess in player.possible and len(player.possible) > 1
    assert (advice.chance, advice.proven) == (1 / len(player.possible), True)
    assert new_player(tree, after, time=0, threads=1).another().guess in player.possible


def test_the_daily_tree_is_followed_though_it_may_pass_its_limit():
    advice = new_player("wordle-daily", **LIMITS).advice()
    assert not advice.searched and advice.within == 6 and 0.99 < advice.chance < 1
    assert new_host(load_tree("wordle-daily"), **LIMITS).hint() == advice
