"""The script that improves the shipped trees."""

from dataclasses import replace

from click.testing import CliRunner

from tools import records
from treebuild import build_tree, load_game, load_tree, save_tree, shipped_trees


def test_every_shipped_tree_has_its_command():
    assert sorted(records.RECORDS) == sorted(shipped_trees())


def test_a_weak_tree_is_improved_and_an_optimal_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "TREES", tmp_path)
    path = tmp_path / "mastermind.msgpack"
    save_tree(build_tree(load_game("mastermind"), strategy="largest"), path)
    for outcome in ("improved", "kept"):
        result = CliRunner().invoke(records.main, ["mastermind", "--threads", "1"])
        assert f"mastermind: {outcome}" in result.output
        assert (load_tree(path).total, load_tree(path).optimal) == (5625, True)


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
