"""The objective of fewest misses, in each command that builds or reads a tree."""

import json
from dataclasses import replace

import pytest

from treebuild import VerificationError, build_tree, load_game, load_tree, verify_tree

GAME = ["mastermind", "--colors", 4]
AIM = ["--minimize", "misses", "--within", 3]
EXACT = ["--exact", "--threads", 1]


@pytest.fixture(scope="module")
def path(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("misses") / "three.msgpack"
    run("build", *GAME, *AIM, *EXACT, "-o", path)
    return path


def late(summary, within):
    return sum(count for turn, count in summary["histogram"].items() if int(turn) > within)


def test_the_file_holds_the_question_and_its_bound(run, path):
    summary = json.loads(run("verify", path, "--json").stdout)
    assert (summary["minimize"], summary["within"], summary["optimal"]) == ("misses", 3, True)
    assert summary["misses"] == summary["misses_bound"] == late(summary, 3) > 0
    assert not summary["optimal_checked"]
    shown = run("inspect", path).stdout
    assert "fewest misses within 3 guesses" in shown and "yes, for the misses" in shown


def test_a_bound_above_the_misses_is_false(path):
    tree = load_tree(path)
    with pytest.raises(VerificationError, match="on the misses is false"):
        verify_tree(replace(tree, misses_bound=tree.missed + 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--minimize", "misses"], "needs --within N"),
        (["--within", 3], "goes with --minimize misses"),
        (["--minimize", "misses", "--within", 0], "from 1 to"),
    ],
)
def test_within_and_misses_go_together(run, tmp_path, options, message):
    result = run("build", *GAME, *options, "-o", tmp_path / "tree.msgpack")
    assert result.exit_code == 2 and message in result.stderr


def test_inspect_counts_the_misses_of_any_tree_and_claims_no_bound_for_another_limit(run, path):
    mean = json.loads(run("inspect", "mastermind", "--within", 4, "--json").stdout)
    assert (mean["within"], mean["misses"]) == (4, late(mean, 4)) and "misses_bound" not in mean
    assert f"{mean['misses']} of 1,296" in run("inspect", "mastermind", "--within", 4).stdout
    other = json.loads(run("inspect", path, "--within", 2, "--json").stdout)
    assert other["misses_bound"] < other["misses"] == late(other, 2) and not other["optimal"]
    after = f"{other['first_guess']}=1,1"
    below = json.loads(run("inspect", path, "--after", after, "--json").stdout)
    assert below["misses_bound"] == below["misses"] == late(below, 2) and below["optimal"]


def test_weighted_misses_are_in_the_weights_as_given():
    game = load_game("wordle", words={"bat": 0.5, "cat": 2, "hat": 0.25}, weighted=True)
    summary = build_tree(game, minimize="misses", within=1, exact=True, threads=1).summary()
    assert (summary["first_guess"], summary["misses"], summary["optimal"]) == ("cat", 0.75, True)


def test_a_greedy_or_stopped_build_has_a_true_bound(run, path, tmp_path):
    least = load_tree(path).misses
    for number, options in enumerate([["--strategy", "largest"], ["--stop-at", least + 20]]):
        output = tmp_path / f"{number}.msgpack"
        result = run("build", *GAME, *AIM, *options, "--threads", 1, "--json", "-o", output)
        summary = json.loads(result.stdout)
        assert 0 < summary["misses_bound"] <= least <= summary["misses"] <= least + 20
        assert summary["optimal"] == (summary["misses"] == summary["misses_bound"])


def test_a_build_is_no_worse_than_the_tree_that_it_starts_from(path):
    best = load_tree(path)
    tree = build_tree(best.game, minimize="misses", within=3, time=0, start=best, threads=1)
    assert (tree.misses, tree.total) <= (best.misses, best.total)


def test_more_misses_do_not_replace_the_default_file(run, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("build", *GAME, *AIM, "--strategy", "largest")
    assert load_tree("./mastermind.msgpack").misses > load_tree(path).misses
    run("build", *GAME, *AIM, *EXACT)
    run("build", *GAME, *AIM, "--strategy", "largest")
    assert load_tree("./mastermind.msgpack").misses == load_tree(path).misses


def test_a_proof_goes_on_from_its_checkpoint(tmp_path):
    game, steps = load_game("mastermind"), []
    settings = {"minimize": "misses", "within": 4, "max_depth": 5, "threads": 1}
    settings["checkpoint"] = tmp_path / "checkpoint"
    assert not build_tree(game, stop_at=600, **settings).optimal
    assert build_tree(game, exact=True, **settings).misses_bound == 539
    tree = build_tree(game, exact=True, progress=steps.append, **settings)
    assert (tree.misses, tree.optimal, steps[-1].nodes) == (539, True, 0)
