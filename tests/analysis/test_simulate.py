import json
import math
import statistics
from dataclasses import replace
from functools import cache

import pytest
from played_games import TWO_LETTER_WORDS, first_secret_tree, random_game

from treebuild import load_game, new_player, save_tree, simulate
from treebuild.games.rules import WIN


def expected_random_mean(game, opening):
    @cache
    def total(secrets, forced):
        choices = forced[:1] or secrets
        parts = [part for guess in choices for part in game.split(secrets, guess).items()]
        below = sum(total(tuple(part), forced[1:]) for reply, part in parts if reply != WIN)
        return sum(game.weight_of[secret] for secret in secrets) + below / len(choices)

    return total(game.secrets, opening) / sum(game.weight_of.values())


@pytest.mark.parametrize("seed", range(8))
def test_random_play_has_the_mean_worked_out_by_recursion(seed):
    game = random_game(seed, size=14)
    opening = ("abz", game.secrets[0]) if seed % 2 else ()
    result = simulate(game, games=4000, seed=seed, opening=opening)
    error = result.sd / math.sqrt(result.games)
    assert result.mean == pytest.approx(expected_random_mean(game, opening), abs=4 * error)


def test_the_figures_describe_the_games_played_and_follow_the_seed(run):
    args = ["simulate", "mastermind", "--games", 200, "--json", "--seed"]
    first, again, other = (json.loads(run(*args, seed).stdout) for seed in (1, 1, 2))
    assert first == again != other
    lengths = [int(n) for n, count in first["histogram"].items() for _ in range(count)]
    mean, sd = statistics.mean(lengths), statistics.stdev(lengths)
    margin = 1.96 * sd / math.sqrt(200)
    assert (first["games"], len(lengths)) == (200, 200)
    assert [first["mean"], first["sd"], *first["ci95"]] == pytest.approx(
        [mean, sd, mean - margin, mean + margin], abs=1e-4
    )


def test_every_secret_once_by_a_measure_is_exact(run):
    result = run("simulate", "mastermind", "--strategy", "largest", "--every-secret", "--json")
    figures = json.loads(result.stdout)
    assert (figures["games"], figures["worst"], figures["exact"]) == (1296, 5, True)
    assert figures["ci95"] == [5801 / 1296] * 2


def test_every_secret_once_goes_by_weight():
    game = load_game("jotto", words={"ab": 1, "ba": 3}, weighted=True)
    assert simulate(game, first_secret_tree(game), games=None).mean == 7 / 4
    assert simulate(game, "random", games=None).exact is False


def test_a_single_secret_has_no_spread():
    result = simulate(load_game("jotto", words=["pearl"]), games=None)
    assert (result.mean, result.sd, result.ci95) == (1, 0, (1, 1))


@pytest.fixture
def tree_file(tmp_path):
    tree = first_secret_tree(load_game("jotto", words=TWO_LETTER_WORDS))
    save_tree(tree, tmp_path / "two.msgpack")
    (tmp_path / "two.txt").write_text("\n".join(TWO_LETTER_WORDS))
    return tree, tmp_path / "two.msgpack", tmp_path / "two.txt"


def test_a_tree_file_plays_as_it_claims(run, tree_file):
    tree, path, words = tree_file
    result = run("simulate", "jotto", "--words", words, "--tree", path, "--every-secret")
    assert f"67 games: mean {tree.mean:.3f} (exact)" in result.stdout


def test_options_that_do_not_go_together_are_refused(run, tree_file):
    _, path, words = tree_file
    for args, cause in [
        (["--tree", path], "other rules"),
        (["--tree", path, "--length", 2, "--words", "full"], "does not know the secret"),
        (["--tree", path, "--words", words, "--opening", "to"], "opening"),
        (["--tree", path, "--strategy", "parts"], "not both"),
        (["--games", 5, "--every-secret"], "--games"),
        (["--games", 0], "at least 2"),
        (["--opening", "trudges"], "7 letters"),
    ]:
        result = run("simulate", "jotto", *args)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.slow
def test_more_games_than_one_table_holds_are_all_played():
    result = simulate(load_game("mastermind"), games=14_000)
    assert result.games == 14_000 and result.mean == pytest.approx(4.638, abs=0.03)


def test_one_secret_has_the_mean_worked_out_by_recursion(run, tmp_path):
    game = load_game("jotto", words=TWO_LETTER_WORDS[:8])
    tree, secret = first_secret_tree(game), game.secrets[-1]
    alone = replace(game, weights=(0,) * 7 + (1,))
    result = simulate(game, secret=secret.upper(), games=4000)
    error = result.sd / math.sqrt(result.games)
    assert result.mean == pytest.approx(expected_random_mean(alone, ()), abs=4 * error)
    save_tree(tree, tmp_path / "t")
    shown = json.loads(run("simulate", tmp_path / "t", "--secret", secret, "--json").stdout)
    assert (shown["mean"], shown["exact"]) == (len(new_player(tree).play_out(secret)), True)
    for bad in (["--secret", "zz"], ["--secret", secret, "--every-secret"]):
        assert run("simulate", tmp_path / "t", *bad).exit_code == 2
