"""The coach on trees: its par, its luck, its other guesses and its manners."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from played_games import TWO_LETTER_WORDS, FixedPlanner, first_secret_tree, random_game, strategy

import treebuild
from treebuild import (
    InputError,
    load_game,
    load_tree,
    new_host,
    new_player,
    rank_guesses,
    review_game,
)
from treebuild.analysis.adviser import Adviser
from treebuild.games.avoiding import offensive_words
from treebuild.games.dictionary import with_full_dictionary


@pytest.fixture(scope="module")
def tree():
    return first_secret_tree(load_game("jotto", words=TWO_LETTER_WORDS[:16]))


@pytest.fixture
def path(tree, tmp_path):
    treebuild.save_tree(tree, tmp_path / "two.msgpack")
    return tmp_path / "two.msgpack"


@pytest.mark.slow
def test_the_par_is_that_of_the_shipped_tree():
    shipped = load_tree("twisted-jotto-easy")
    [turn] = review_game(load_game("twisted-jotto"), "trios=1", time=0, threads=1)
    assert (turn.best, turn.best_mean) == (shipped.root.guess, shipped.mean)
    assert turn.cost > 0.1 and not turn.proven


@pytest.mark.slow
def test_an_anagram_of_the_trees_guess_costs_little_and_stays_on_it():
    shipped = load_tree("jotto-easy")
    guess = shipped.root.guess
    secret = shipped.game.split(shipped.game.secrets, guess)["2"][0]
    [turn] = review_game("jotto-easy", [guess[::-1]], secret=secret, time=0, threads=1)
    # Two searches with no time differ by a few hundredths, and a greedy tree is 0.2 above the par.
    assert 0 <= turn.cost < 0.05
    assert turn.mean - 1 - turn.luck <= new_player(shipped, f"{guess}=2").advice().mean + 1e-9


@pytest.mark.parametrize(
    ("bound", "proven", "total"), [(0, False, 53), (55, False, 55), (60, True, 60)]
)
def test_a_guess_is_charged_for_its_choice_and_not_for_its_shorter_search(
    tree, bound, proven, total
):
    found = {("ad",): strategy("ad", 57), ("be",): strategy("be", 60, bound=bound, proven=proven)}
    adviser = Adviser(tree.game, FixedPlanner(lambda task: found[task.opening]), shipped=False)
    chosen, best = adviser.compare("be", strategy("ad", 50))
    assert (chosen.total, best.total) == (total, 50)


@pytest.mark.parametrize("seconds", [0, None])
@pytest.mark.parametrize("seed", range(8))
def test_a_games_length_is_the_par_plus_its_costs_less_its_luck(seed, seconds):
    game = random_game(seed, size=12)
    guesses = ["azb", *game.secrets[:2], game.secrets[-1]]
    turns = list(review_game(game, guesses, secret=game.secrets[-1], time=seconds, threads=1))
    assert turns[-1].reply == "X"
    assert turns[0].best_mean + sum(t.cost - t.luck for t in turns) == pytest.approx(len(turns))


def test_the_luck_of_an_unfinished_game_averages_out(tree):
    game, luck = tree.game, 0
    for reply, part in game.split(game.secrets, "be").items():
        [turn] = review_game(game, [("be", reply)], time=None, threads=1)
        luck += len(part) * turn.luck
        assert turn.proven and (reply != "X" or turn.luck == turn.mean - 1)
    assert luck == pytest.approx(0)


def test_the_secret_gives_the_replies_and_shows_a_wrong_one(run, path):
    typed = run("review", path, "--after", "be=0 cs=1 as=X", "--json").stdout
    assert run("review", path, "--secret", "AS", "--after", "be cs as", "--json").stdout == typed
    result = run("review", path, "--secret", "as", "--after", "be=1", "--json")
    assert [(t["reply"], t["misscored_as"]) for t in json.loads(result.stdout)] == [("0", "1")]


def test_twisted_jotto_is_named_once(run, path):
    lines = run("review", path, "--secret", "as", "--after", "be by eh as").stdout.splitlines()
    assert [line.partition("*")[1:] for line in lines[1:5]] == [
        ("", ""),
        ("*", " Twisted Jotto forbids it"),
        ("*", ""),
        ("", ""),
    ]


def test_a_tree_brings_its_game_and_its_own_figures(run, tree, path):
    words = "\n".join(tree.game.secrets)
    assert run("rank", path).stdout == run("rank", "jotto", "--words", "-", input=words).stdout
    assert json.loads(run("simulate", path, "--every-secret", "--json").stdout)["mean"] == tree.mean
    assert treebuild.simulate(path, "random") == treebuild.simulate(tree.game)
    assert new_host(path).hint() == new_player(path).advice()
    assert "Try 'ad'" in run("host", path, "--no-review", input="hint\n").stdout
    [turn] = review_game(path, "ad=0", time=None)
    assert turn.best_mean < tree.mean and turn.proven


@pytest.mark.slow
def test_a_ranking_is_no_worse_than_its_tree():
    shipped = load_tree("word-mastermind-easy")
    first, second = rank_guesses(shipped, by="optimal", top=2, time=0, threads=1)
    assert (first.guess, first.total, first.optimal) == (shipped.root.guess, shipped.total, False)
    assert shipped.total_bound <= first.total_bound < first.total < second.total


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["rank", "jotto-esy"], "no game, file or shipped tree"),
        (["rank", "jotto-easy", "--words", "full"], "takes no --words"),
        (["review", "jotto", "--secret", "pearl", "--after", "sport=X"], "was not 'pearl'"),
        (["review", "jotto", "--secret", "pearl", "--after", "pearl sport"], "cannot follow"),
        (["review", "jotto", "--secret", "pea", "--after", "sport"], "3 letters"),
        (["review", "jotto", "--after", "sport=2", "--threads", 0], "threads"),
        (["rank", "mastermind", "--by", "optimal", "--memory", "1MB"], "--memory allows"),
        (["host", "mastermind", "--memory", "lots"], "a size such as"),
        (["host", "mastermind", "--max-depth", 0], "from 1 to"),
        (["play", "mastermind", "--threads", 0], "threads"),
    ],
)
def test_bad_input_gets_its_cause(run, args, cause):
    result = run(*args)
    assert (result.exit_code, result.stdout, cause in result.stderr) == (2, "", True)


def test_another_goes_down_the_ranking_and_takes_the_reply(run, tmp_path):
    game = load_game("jotto", words=TWO_LETTER_WORDS[:9])
    best = treebuild.build_tree(game, exact=True, threads=1)
    player, offered = new_player(best, time=None, threads=1), []
    for _ in game.secrets[1:]:
        offered.append(player.another([other.guess for other in offered]))
    mean_of = {entry.guess: entry.mean for entry in rank_guesses(game, by="optimal", time=None)}
    assert [other.mean for other in offered] == sorted(mean_of.values())[1:]
    for other in offered:
        assert other.proven and other.cost == pytest.approx(mean_of[other.guess] - best.mean)
    with pytest.raises(InputError, match="no other guess"):
        player.another(game.secrets)
    treebuild.save_tree(best, tmp_path / "t")
    said = run("play", tmp_path / "t", input="another\nanother\nx\n").stdout
    assert f"costs {offered[1].cost:.2f} expected guesses against '{best.root.guess}'" in said
    assert said.endswith(f"Won with '{offered[1].guess}' in 1 guess.\n")


def test_the_list_shows_probabilities_where_there_are_weights(run, tmp_path):
    game = load_game("jotto", words={"ab": 5, "cd": 1, "ce": 3}, weighted=True)
    treebuild.save_tree(first_secret_tree(game), tmp_path / "t")
    said = run("play", tmp_path / "t", "--after", "ab=0", input="list\n").stdout
    assert said.endswith("ce  75.00%\ncd  25.00%\n")


@pytest.mark.parametrize(
    ("name", "lists", "added"),
    [
        ("jotto", {"words": ["perro", "gatos", "salsa", "noche"]}, ()),
        ("wordle", {"words": ["crane", "slate"]}, ()),
        ("wordle", {"words": ["crane", "slate"], "guesses": ["salet"]}, ("salet",)),
    ],
)
def test_full_adds_no_english_to_another_language_or_a_wordles_own_list(name, lists, added):
    game = load_game(name, **lists)
    assert set(with_full_dictionary(game).secrets) == {*game.secrets, *added}


def test_full_widens_a_wordle_on_the_easy_dictionary():
    wider = with_full_dictionary(load_game("wordle", length=3))
    assert wider.secrets == load_game("wordle", length=3, words="full").secrets


def test_a_strict_host_with_a_depth_is_real_wordle(run):
    args = ["host", "wordle", "--secret", "crane", "--strict", "--max-depth", 2, "--no-review"]
    result = run(*args, input="aeiou\nslate\nbrine\ncrane\n")
    assert result.stdout == "slate BBGBG\nbrine BGBGG\nNo guess is left. The secret was 'crane'.\n"
    assert (result.exit_code, "lack 'aeiou'" in result.stderr) == (0, True)
    assert "in 2 guesses" in run(*args, input="slate\ncrane\n").stdout
    host = new_host(load_game("wordle"), "crane", max_depth=1)
    host.guess("aeiou")
    with pytest.raises(InputError, match="allows only 1 guess"):
        host.guess("crane")


def test_a_host_never_draws_an_offensive_word_but_hides_one_on_request():
    bad = sorted(offensive_words().intersection(load_game("jotto").secrets))
    game = load_game("jotto", words=[*bad, "pearl"])
    hardest = first_secret_tree(game)
    for seed in range(5):
        assert new_host(game, seed=seed).secret == "pearl"
        assert new_host(game, seed=seed, hardest=hardest).secret == "pearl"
    assert new_host(game, bad[0]).secret == bad[0]


def test_a_bundled_dictionary_is_advised_on_and_listed_politely(run):
    game = load_game("jotto", length=3)
    bad = offensive_words() & game.listed
    host = new_host(game, "cat", time=0, threads=1)
    assert host.guess(min(bad)) and host.hint().guess not in bad
    listed = run("host", "jotto", "--length", 3, "--secret", "cat", input="list\n").stdout.split()
    assert bad.isdisjoint(listed) and sum("**" in word for word in listed) == len(bad)


@pytest.mark.parametrize("seed", range(6))
def test_no_advice_is_an_avoided_word_while_another_secret_is_possible(seed):
    free = random_game(seed, size=12)
    game = replace(free, avoided=frozenset(free.guesses[::2]))
    tree = treebuild.build_tree(game, exact=True, threads=1)
    player = new_player(tree, [("azb", game.rules.reply("azb", game.secrets[1]))], threads=1)
    history = player.history
    [_, turn] = review_game(tree, ["azb", "ezz"], secret=game.secrets[1], threads=1)
    ranked = [*rank_guesses(tree, history), *rank_guesses(tree, history, by="optimal", threads=1)]
    advised = {player.advice().guess, turn.best, *(entry.guess for entry in ranked)}
    assert advised <= set(game.legal_guesses(history)) - game.avoided


@pytest.mark.parametrize("strategy", ["random", "entropy"])
def test_self_play_leaves_an_avoided_word_until_last(strategy):
    game = load_game("jotto", words={"ab": 1, "ba": 0}, weighted=True, avoid=["ab"])
    assert treebuild.simulate(game, strategy, games=20).histogram == {2: 20}


@pytest.mark.parametrize("time", [-1, float("nan"), float("inf")])
def test_every_search_refuses_the_same_times(run, tree, path, time):
    for call in (new_player, new_host, rank_guesses, treebuild.build_tree, treebuild.new_duel):
        with pytest.raises(InputError, match="0 or more"):
            call(tree, time=time)
    for command in ("play", "host", "duel", "build", "equilibrium", "certify"):
        assert "0 or more" in run(command, path, "--time", time).stderr


def test_every_repr_is_short_and_keeps_the_secret():
    game = load_game("wordle")
    host, simulation = new_host(game, "crane"), treebuild.simulate("mastermind", games=9)
    things = [host, new_player("mastermind"), *rank_guesses(game, top=1), simulation]
    assert max(len(repr(thing)) for thing in things) < 300
    assert "crane" not in repr(host)


def test_a_very_long_position_is_taken(tree):
    assert new_player(tree, "ad=0 " * 400, threads=1).advice().proven


def test_a_mixture_plays_one_of_its_trees_and_hides_by_its_chances(run):
    path = Path(__file__).parents[1] / "files/stored/jotto-v1.mixture"
    mixture = treebuild.load_mixture(path)
    tree, secret = mixture.draw_tree(3), mixture.game.secrets[0]
    played = run("play", path, "--seed", 3, "--secret", secret).stdout
    assert played == "".join(f"{g} {r}\n" for g, r in new_player(tree).play_out(secret))
    only = replace(mixture, hide_weights=(1,) + (0,) * (len(mixture.hide) - 1))
    assert {new_host(only, seed=seed).secret for seed in range(9)} == {secret}
    assert treebuild.simulate(path, games=None, seed=3).mean == tree.mean
    assert "In all" in run("host", path, "--secret", secret, input=f"hint\n{secret}\n").stdout
