"""The script that improves the shipped trees."""

import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner
from played_games import TWO_LETTER_WORDS, first_secret_tree

from tools import daily, record_pages, records, time_plot
from tools.mending import mended, with_fewer_misses
from treebuild import build_tree, load_game, load_tree, save_tree, shipped_trees
from treebuild.games.avoiding import offensive_words
from treebuild.tree.file import open_tree, shipped_mixtures
from treebuild.tree.model import games_played


def test_every_shipped_tree_has_its_command():
    assert sorted(records.RECORDS) == sorted(shipped_trees())


@pytest.mark.slow
def test_a_weak_tree_is_improved_and_an_optimal_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "TREES", tmp_path)
    monkeypatch.setattr(record_pages, "ROOT", tmp_path)
    path, page = tmp_path / "mastermind.msgpack", tmp_path / "docs/records.md"
    page.parent.mkdir()
    page.write_text("| `mastermind` |\n", encoding="utf-8")
    save_tree(build_tree(load_game("mastermind"), strategy="largest"), path)
    shutil.copy(shipped_mixtures()["jotto-easy-mixed"], tmp_path)
    for outcome in ("improved", "kept"):
        result = CliRunner().invoke(records.main, ["mastermind", "--threads", "1"])
        assert f"mastermind: {outcome}" in result.output
        assert (load_tree(path).total, load_tree(path).optimal) == (5625, True)
    row = "| `mastermind` | 1,296 | 5,625 | 5,625 | 4.3403 | 6 | 5 | the mean |\n"
    assert page.read_text(encoding="utf-8") == row


def test_a_bound_is_raised_as_far_as_asked_and_no_further_than_is_true(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "TREES", tmp_path)
    path = tmp_path / "mastermind.msgpack"
    save_tree(replace(build_tree(load_game("mastermind"), strategy="largest"), total_bound=1), path)
    records.raise_bound("mastermind", 5500, 1)
    assert 5500 <= load_tree(path).total_bound < 5625
    records.raise_bound("mastermind", 5700, 1)
    assert (load_tree(path).total, load_tree(path).total_bound) == (5801, 5625)


def test_the_shipped_primel_is_the_game_of_the_generated_primes():
    game = records.game_of("primel")
    assert (len(game.secrets), min(game.secrets), max(game.secrets)) == (8363, "10007", "99991")
    assert open_tree("primel")[0].game == game


@pytest.mark.skipif(not daily.SCOWL.is_dir(), reason="SCOWL is not installed")
@pytest.mark.slow
def test_the_shipped_daily_wordle_is_the_game_that_scowl_gives():
    game = records.game_of("wordle-daily")
    assert open_tree("wordle-daily")[0].game == game
    assert {"donut", "fibre", "melee"} <= set(game.secrets)
    assert game.weight_of["house"] > game.weight_of["asked"] > game.weight_of["books"]


def test_the_daily_wordle_does_well_on_the_real_lists(shared):
    secrets, guesses = (
        set((shared / "words" / f"wordle-{name}.txt").read_text(encoding="utf-8").split())
        for name in ("secrets-2315", "guesses-12972")
    )
    tree = load_tree("wordle-daily")
    games = [path for secret, path in games_played(tree.game, tree.root) if secret in secrets]
    assert len(games) >= 2305 and sum(map(len, games)) / len(games) <= 3.55
    assert sum(len(path) > 6 for path in games) <= 4
    accepted = secrets | guesses
    assert sum(not accepted.issuperset(path) for path in games) <= 10


def test_a_cheap_cap_removes_misses():
    game = load_game("mastermind", pegs=3, colors=4)
    tree = first_secret_tree(game)
    shorter = with_fewer_misses(tree, 5, 1)
    assert tree.worst > 5 >= shorter.worst and shorter.root.guess == tree.root.guess


def test_the_shipped_jotto_common_is_the_default_game_on_that_dictionary():
    tree = load_tree("jotto-common")
    assert (tree.game, tree.total, tree.optimal) == (load_game("jotto", words="common"), 3156, True)


def test_a_timed_search_is_plotted(tmp_path):
    tree, totals = time_plot.timed_search(load_game("mastermind"), 60, 1)
    assert list(totals.values()) == sorted(set(totals.values()), reverse=True)
    assert totals[max(totals)] == tree.total == 5625
    time_plot.plot({0.2: 5801, 0.5: 5722, 30: 5625}, 60, "mastermind", tmp_path / "plot.svg")
    picture = (tmp_path / "plot.svg").read_text(encoding="utf-8")
    assert ">5,722<" in picture and ">5,625<" in picture and ">5,801<" not in picture


def test_a_better_tree_keeps_the_bounds_and_the_certificate_of_the_one_before():
    best = load_tree("jotto-full-worst")
    deeper = load_tree("jotto-full")
    shipped = replace(best, root=deeper.root, figures=deeper.figures)
    found = replace(best, total_bound=1, worst_bound=1, certificate=(), certified_depth=0)
    assert shipped.worst > found.worst
    assert records.best_of(shipped, found) == records.best_of(found, shipped) == best


def test_the_bounds_of_another_game_are_not_kept():
    found = load_tree("mastermind")
    assert records.best_of(load_tree("bulls-and-cows"), found) == found


def test_a_bound_passes_only_to_the_trees_that_it_holds_for():
    mean, worst = load_tree("jotto-easy"), load_tree("jotto-easy-worst")
    twisted = load_tree("twisted-jotto-easy")

    def bounds(tree, other):
        tree = replace(tree, total_bound=0, worst_bound=1)
        tree = records.with_bounds_of(tree, other)
        return tree.total_bound, tree.worst_bound

    assert bounds(mean, worst) == (0, 9) and mean.worst_bound == 9
    assert bounds(worst, mean) == bounds(twisted, mean) == (mean.total_bound, 9)
    assert bounds(mean, twisted) == (0, 1)
    assert bounds(replace(mean, game=replace(mean.game, avoided=frozenset())), mean) == (0, 1)


@pytest.mark.parametrize("minimize", ["mean", "worst"])
def test_mending_changes_only_what_it_must(minimize):
    game = load_game("jotto", words=TWO_LETTER_WORDS[:24])
    tree = build_tree(game, minimize=minimize, exact=True, threads=1)
    (reply, node), *_ = sorted(tree.root.branches.items(), key=lambda b: -len(b[1].branches))
    new = mended(tree, replace(game, avoided=frozenset([node.guess])), 1)
    assert new.root.branches[reply].guess != node.guess
    assert (new.root.guess, new.total_bound) == (tree.root.guess, tree.total_bound)
    assert minimize == "mean" or new.worst == tree.worst


@pytest.mark.parametrize(
    "name", [name for name in records.RECORDS if "easy" in name or "full" in name]
)
def test_a_shipped_word_tree_avoids_every_offensive_word(name):
    game = open_tree(name)[0].game
    assert game.avoided >= offensive_words() & game.listed != set()
