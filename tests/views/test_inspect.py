import html
import json
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import pairwise

import networkx as nx
import pytest
from sample_trees import hand_tree, plain_tree, random_game, tree_of

from treebuild import (
    InputError,
    Node,
    compare_trees,
    export_tree,
    inspect_tree,
    load_game,
    save_tree,
    to_graph,
)
from treebuild.games.rules import WIN, Turn
from treebuild.tree.model import Options, games_played
from treebuild.views import reports
from treebuild.views.comparison import Fork
from treebuild.views.digraph import nodes_between, reply_into


@pytest.fixture
def tree_file(tmp_path):
    save_tree(hand_tree(), tmp_path / "hand.msgpack")
    return tmp_path / "hand.msgpack"


def history_of(graph, number):
    path = nodes_between(graph, 0, number)
    return [
        Turn(graph.nodes[above]["guess"], reply_into(graph, below))
        for above, below in pairwise(path)
    ]


@pytest.mark.parametrize("seed", range(24))
def test_every_node_agrees_with_the_games_played(seed):
    game = random_game(seed)
    tree = plain_tree(game, seed)
    graph, played = to_graph(tree), dict(games_played(game, tree.root))
    assert nx.is_arborescence(graph)
    for number, node in graph.nodes.data():
        history = history_of(graph, number)
        possible = game.possible(history)
        to_go = {secret: len(played[secret]) - len(history) for secret in possible}
        total = sum(game.weight_of[secret] * length for secret, length in to_go.items())
        weight = sum(game.weight_of[secret] for secret in possible)
        assert sorted(node["possible"]) == possible and node["secrets"] == len(possible)
        assert (node["total"], node["worst"]) == (game.unscaled(total), max(to_go.values()))
        assert node["mean"] == (total / weight if weight else sum(to_go.values()) / len(to_go))
        assert {played[secret][len(history)] for secret in possible} == {node["guess"]}
        if node["anagram_run"]:
            assert len({"".join(sorted(secret)) for secret in possible}) == 1
    longest = {secret: [*path] for secret, path in played.items() if len(path) == tree.worst}
    assert inspect_tree(tree).worst_paths() == longest


@pytest.mark.parametrize("seed", range(12))
def test_bounds_below_a_position_never_pass_the_true_optimum(seed):
    words = random_game(4 * seed + 2).secrets[::3]
    game = load_game("jotto", words=words, length=3, anagram_wins=seed % 3 == 0)

    @cache
    def least(secrets):
        costs = []
        for guess in game.guesses:
            parts = [tuple(p) for reply, p in game.split(secrets, guess).items() if reply != WIN]
            if secrets not in parts:
                below = [least(part) for part in parts] or [(0, 0)]
                costs.append([sum(t for t, _ in below), max(w for _, w in below)])
        return len(secrets) + min(t for t, _ in costs), 1 + min(w for _, w in costs)

    total, worst = least(game.secrets)
    tree = replace(plain_tree(game, seed, tries=3), total_bound=total, worst_bound=worst)
    graph = to_graph(tree)
    for number, node in graph.nodes.data():
        summary = inspect_tree(tree, history_of(graph, number)).summary()
        total, worst = least(node["possible"])
        assert summary["total_bound"] <= total and summary["worst_bound"] <= worst
        assert not summary["optimal"] or summary["total"] == total


def test_a_position_inherits_the_proof_of_its_tree():
    tree = hand_tree()
    assert not inspect_tree(tree, "mover=1").summary()["optimal"]
    assert inspect_tree(replace(tree, total_bound=17), "mover=1").summary()["optimal"]
    by_worst = replace(tree, options=Options("worst"), worst_bound=4)
    assert inspect_tree(by_worst, "mover=1").summary()["worst_bound"] == 3


def test_json_has_the_summary_the_worst_paths_and_a_secret(run, tree_file):
    data = json.loads(run("inspect", tree_file, "--json", "--worst", "--secret", "CHICK").stdout)
    assert (data["secrets"], data["total"], data["worst"]) == (7, 17, 4)
    assert data["histogram"] == {"1": 1, "2": 3, "3": 2, "4": 1}
    assert data["worst_paths"] == [["mover", "least", "slate", "stale"]]
    assert [list(step.values()) for step in data["path"]] == [
        ["mover", "0", 2],
        ["fuzzy", "0", 1],
        ["chick", "X", 0],
    ]


def test_after_counts_from_the_position(run, tree_file):
    data = json.loads(run("inspect", tree_file, "--json", "--worst", "--after", "MOVER=0").stdout)
    assert (data["after"], data["first_guess"], data["total"]) == ("mover=0", "fuzzy", 3)
    assert data["histogram"] == {"1": 1, "2": 1}
    assert data["worst_paths"] == [["fuzzy", "chick"]]
    assert "2 secrets left (chick, fuzzy)" in run("inspect", tree_file, "--after", "mover=0").stdout


def test_text_has_the_histogram_the_gap_and_the_anagram_run(run, tree_file):
    text = run("inspect", tree_file, "--worst").stdout
    assert "2        3  42.9%  " + "#" * 40 in text
    assert "Gap to the bound: 10 (58.82%) in the total, 3 in the worst case" in text
    assert text.splitlines()[-4:] == [
        "  1  mover 1  3 left  <- from here on, only a run through anagrams",
        "  2  least 5  2 left",
        "  3  slate 5  1 left",
        "  4  stale X  wins",
    ]


def test_shared_beginnings_are_written_once():
    game = load_game("jotto", words=["ab", "cd", "ce", "fg"])
    root = Node("ab", {"0": Node("cd", {"0": Node("fg"), "1": Node("ce")})})
    assert reports.worst_lines(inspect_tree(tree_of(game, root)))[1:] == [
        "  1  ab 0  3 left",
        "  2  +- cd 0  1 left",
        "  3  |  fg X  wins",
        "  2  +- cd 1  1 left",
        "  3     ce X  wins",
    ]


def test_a_certificate_is_explained(run, tmp_path):
    tree = replace(hand_tree(), certificate=("least", "slate", "stale"), certified_depth=3)
    save_tree(tree, tmp_path / "t")
    assert "three anagrams forces a third guess" in run("inspect", tmp_path / "t").stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--after", "hover=1"], "guesses 'mover' first, not 'hover'"),
        (["--after", "mover=3"], "possible replies are 0 1 4 X"),
        (["--after", "mover=X"], "wins the game"),
        (["--after", "mover"], "not a position"),
        (["--secret", "\x1b[2J"], "'\\x1b[2j' is not one of this tree's secrets"),
        (["--secret", "hover", "--after", "mover=1"], "does not fit this position"),
    ],
)
def test_a_position_or_secret_outside_the_tree_is_refused(run, tree_file, options, cause):
    result = run("inspect", tree_file, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_compare_finds_the_fork_and_who_gains(run, tree_file, tmp_path):
    tree = hand_tree()
    swapped = Node("mover", tree.root.branches | {"0": Node("chick", {"0": Node("fuzzy")})})
    other = tree_of(tree.game, swapped)
    comparison = compare_trees(tree, other)
    assert comparison.forks == (Fork("mover=0", ("fuzzy", "chick"), 2, 0),)
    assert (comparison.gains, comparison.losses) == ({"chick": (3, 2)}, {"fuzzy": (2, 3)})
    save_tree(other, tmp_path / "other")
    text = run("compare", tree_file, tmp_path / "other").stdout
    assert (
        "mover=0  fuzzy  chick" in text and "fewer guesses for 1 secret:\n  chick  3 -> 2" in text
    )
    data = json.loads(run("compare", tree_file, tmp_path / "other", "--json").stdout)
    assert data["same_game"] and data["losses"] == {"fuzzy": [2, 3]}
    assert "make the same guesses" in run("compare", tree_file, tree_file).stdout


@pytest.mark.parametrize("seed", range(12))
def test_forks_hold_every_secret_that_is_played_differently(seed):
    game = random_game(seed)
    one, other = plain_tree(game, 0, tries=200), plain_tree(game, 1, tries=200)
    first, second = dict(games_played(game, one.root)), dict(games_played(game, other.root))
    forks = compare_trees(one, other).forks
    assert sum(fork.secrets for fork in forks) == sum(first[w] != second[w] for w in first)
    assert sum(fork.change for fork in forks) == sum(len(second[w]) - len(first[w]) for w in first)


def test_different_games_are_compared_on_the_secrets_that_they_share():
    wordle = plain_tree(load_game("wordle", words=["mover", "hover", "pearl"]))
    comparison = compare_trees(hand_tree(), wordle)
    assert (comparison.same_game, comparison.shared) == (False, 2)
    with pytest.raises(InputError, match="no secret in common"):
        compare_trees(wordle, plain_tree(random_game(0)))


@pytest.mark.slow
def test_looking_at_a_tree_never_loads_the_search(tree_file, tmp_path):
    tree = str(tree_file)
    commands = [
        ["inspect", tree, "--worst"],
        ["compare", tree, tree],
        ["export", tree, "--format", "graphml"],
        *(["draw", tree, "-o", str(tmp_path / name)] for name in ("t.html", "t.png")),
    ]
    script = (
        "import sys; from treebuild.cli.main import program\n"
        f"for args in {commands!r}: program.invoke(program.make_context('treebuild', args))\n"
        "assert 'treebuild.search' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("weights", "after", "shares"),
    [
        ((1, 1, 1), "", ["33.3%", "33.3%", "33.3%"]),
        ((7, 2, 1), "", ["70.0%", "20.0%", "10.0%"]),
        ((7, 3, 1), "ab=0", ["75.0%", "25.0%"]),
        ((1, 0, 0), "ab=0", ["50.0%", "50.0%"]),
    ],
)
def test_the_shares_of_the_lengths_go_by_weight(run, tmp_path, weights, after, shares):
    game = load_game(
        "jotto", words=dict(zip(["ab", "cd", "ef"], weights, strict=True)), weighted=True
    )
    save_tree(tree_of(game, Node("ab", {"0": Node("cd", {"0": Node("ef")})})), tmp_path / "tree")
    printed = run("inspect", tmp_path / "tree", "--after", after).stdout
    assert [line.split()[2] for line in printed.splitlines() if line.endswith("#")] == shares


def test_a_loaded_claim_is_shown_as_the_file_s_word(run, tmp_path):
    proven, path = replace(hand_tree(), total_bound=17), tmp_path / "tree"
    save_tree(proven, path)
    assert "file's word" not in html.unescape(export_tree(proven, "sheet"))
    for command in [
        ("inspect", path, "--after", "mover=1"),
        ("compare", path, path),
        ("export", path, "--format", "sheet"),
    ]:
        assert "on the file's word" in html.unescape(run(*command).stdout)
