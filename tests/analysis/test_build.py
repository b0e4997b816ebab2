"""The build command and its function, on the games whose answers are known."""

import itertools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import treebuild
from treebuild.games.catalog import GAMES

INPUTS = Path(__file__).parents[1] / "files" / "lists"
TWO_LETTERS = """ad ah am an as at ay be by cs dB do eh em es ex fa go gs ha he hi ho id if in is it
kW kc ks la lo ls ma me mi ms mu my no nu of oh on or ow ox pH pa pi re rs sh so ti to ts uh um up
us vs we ya ye yo"""


@pytest.fixture
def build(run, tmp_path):
    """Build, verify the file, and return what build printed."""

    def build_and_verify(*args, input=""):
        output = tmp_path / "tree.msgpack"
        result = run("build", *args, "-o", output, "--json", input=input)
        assert result.exit_code == 0, result.stderr
        summary = json.loads(result.stdout)
        verified = json.loads(run("verify", output, "--json").stdout)
        assert all(verified[key] == summary[key] for key in summary.keys() - {"nodes"})
        return summary | {"certificate": verified["certificate"]}

    return build_and_verify


def proven_total(summary):
    assert summary["optimal"] and summary["total_bound"] == summary["total"]
    return summary["total"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "total"),
    [
        ("mastermind", 5625),
        ("mastermind --max-depth 5", 5626),
        ("mastermind --guess-rule consistent", 5660),
        ("mastermind --colors 7", 11228),
        ("mastermind --pegs 2 --colors 3", 21),
        ("mastermind --pegs 3 --colors 3", 73),
        ("mastermind --pegs 4 --colors 4 --threads 5", 905),
    ],
)
def test_published_code_games(build, args, total):
    assert proven_total(build(*args.split(), "--exact")) == total


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "words", "total"),
    [
        ("jotto", TWO_LETTERS, 387),
        ("twisted-jotto", TWO_LETTERS, 394),
        ("x-jotto", "pear reap pare pearl", 10),
        ("twisted-jotto", "abide adobe badge beady blade debar", 21),
        ("twisted-jotto", "abide adobe badge beady blade debar agile", 19),
        ("jotto", "pearl", 1),
    ],
)
def test_worked_lists(build, args, words, total):
    lines = "\n".join(words.split())
    assert proven_total(build(args, "--words", "-", "--exact", input=lines)) == total


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "total"),
    [("", 7920), ("--guess-rule hard", 8116), ("--guess-rule hard --max-depth 6", 8122)],
)
def test_wordle_from_salet(build, shared, args, total):
    lists = ["--words", shared / "words/wordle-secrets-2315.txt"]
    lists += ["--guesses", shared / "words/wordle-guesses-12972.txt"]
    summary = build("wordle", *lists, "--opening", "salet", "--exact", *args.split())
    assert proven_total(summary) == total


@pytest.mark.parametrize(("size", "total"), [(50, 166), (150, 626), (250, 1147)])
def test_the_commonest_words(shared, size, total):
    words = (shared / "words/sgb-words.txt").read_text().split()[:size]
    tree = treebuild.build_tree(treebuild.load_game("jotto", words=words), exact=True)
    assert tree.optimal and tree.total == total


def test_equal_totals_go_to_the_shallower_tree():
    game = treebuild.load_game("wordle", words=["bumpy", "dumpy", "jumpy"], guesses=["jibed"])
    tree = treebuild.build_tree(game, exact=True)
    assert (tree.total, tree.worst, tree.optimal) == (6, 2, True)


@pytest.mark.slow
def test_the_full_list_needs_thirteen_and_says_why(build):
    summary = build("jotto", "--words", "full", "--minimize", "worst", "--exact", "--memory", "1GB")
    assert (summary["worst"], summary["worst_bound"], summary["optimal"]) == (13, 13, True)
    assert summary["certificate"] == "checked"


@pytest.mark.slow
def test_an_unproven_tree_is_shown_with_its_bound(build):
    summary = build("jotto", "--stop-at", 31012, "--time", 600)
    assert summary["total_bound"] <= summary["total"] <= 31012
    assert summary["optimal"] == (summary["total_bound"] == summary["total"])


@pytest.mark.slow
def test_the_easy_list_needs_nine():
    tree = treebuild.build_tree(treebuild.load_game("jotto"), minimize="worst", exact=True)
    assert (tree.worst, tree.worst_bound, tree.optimal) == (9, 9, True)
    # That one is proven again with the other shipped trees, which takes a while.
    assert tree.certificate == treebuild.load_tree("jotto-easy-worst").certificate


@pytest.mark.slow
def test_stop_at_counts_the_worst_case_when_that_is_minimized(build):
    summary = build("jotto", "--minimize", "worst", "--stop-at", 10, "--time", 600)
    assert summary["worst_bound"] <= 9 <= summary["worst"] <= 10


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(GAMES.keys() - {"x-jotto"}))
def test_no_time_still_gives_a_tree(build, name):
    summary = build(name, "--time", 0)
    assert summary["total_bound"] <= summary["total"]


def test_weights(build):
    summary = build("jotto", "--words", INPUTS / "counts-semicolon.csv", "--weighted", "--exact")
    assert (proven_total(summary), round(summary["mean"], 4)) == (9.98, 1.9155)


def test_weights_too_fine_to_search_are_not_called_optimal():
    words = (INPUTS / "plain.txt").read_text().split()
    weights = {word: 10**30 + 7**place for place, word in enumerate(words)}
    game, remarks = treebuild.load_game("jotto", words=weights, weighted=True), []
    tree = treebuild.build_tree(game, exact=True, remark=remarks.append)
    assert 0 < tree.figures.total - tree.total_bound < tree.figures.total / 10**6
    assert not tree.optimal and "digits" in remarks[0]


@pytest.mark.slow
def test_wordle_with_more_replies_than_a_byte_holds():
    game = treebuild.load_game("wordle", length=8, words="easy")
    tree = treebuild.build_tree(game, time=0, opening=game.secrets[0])
    assert len(game.split(game.secrets, "reaction")) > 255
    assert treebuild.verify_tree(tree).tree.total_bound <= tree.total


def test_a_game_that_no_file_can_hold_is_refused_before_it_is_searched():
    words = ["".join(order) for order in itertools.islice(itertools.permutations("abcdef"), 256)]
    game = treebuild.load_game("jotto", words=words)
    for minimize in ("mean", "worst"):
        with pytest.raises(treebuild.InputError, match="limit of 255 guesses"):
            treebuild.build_tree(game, minimize=minimize, exact=True)


def test_the_node_count_shows_any_change_to_the_search(build):
    """If the change is meant, run the benchmark and then put the new count here."""
    assert build("mastermind", "--exact", "--threads", 1)["nodes"] == 2793


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ("mastermind --max-depth 4 --exact", 1, "proven impossible"),
        ("mastermind --max-depth 1 --opening 1122,1234", 1, "proven impossible"),
        ("jotto --max-depth 9 --time 0", 3, "Time ran out"),
        ("jotto --exact --time 5", 2, "not both"),
        ("jotto --time -1", 2, "seconds"),
        ("jotto --time nan", 2, "seconds"),
        ("jotto --threads 0", 2, "threads"),
        ("jotto --max-depth 0", 2, "depth"),
        ("jotto --memory lots", 2, "such as 500MB"),
        ("jotto --memory 10MB", 2, "--memory allows"),
        ("x-jotto --words full --memory 3GB", 2, "for the score matrix"),
        ("mastermind --pegs 8 --colors 12", 2, "would need"),
        ("jotto --opening cat", 2, "cat"),
        ("jotto --opening crane --first-from easy", 2, "--first-from"),
        ("mastermind --strategy parts --max-depth 4", 2, "greedy"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_the_file(run, tmp_path, args, status, cause):
    output = tmp_path / "tree.msgpack"
    output.write_text("before")
    result = run("build", *args.split(), "-o", output)
    assert (result.exit_code, result.stdout, output.read_text()) == (status, "", "before")
    assert cause in result.stderr


def test_an_input_is_never_overwritten(run, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("crane\npearl\n")
    for option in ("--words", "--first-from"):
        assert run("build", "jotto", option, words, "-o", words).exit_code == 2
    assert words.read_text() == "crane\npearl\n"


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_saves_the_best_tree(tmp_path):
    output = tmp_path / "tree.msgpack"
    command = [sys.executable, "-m", "treebuild", "build", "jotto", "--exact", "-o", output]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as job:
        assert any("gap" in line for line in job.stderr)
        job.send_signal(signal.SIGINT)
        stdout, stderr = job.communicate(timeout=60)
    assert job.returncode == 130 and "Traceback" not in stderr and "not proven" in stdout
    assert not treebuild.verify_tree(treebuild.load_tree(output)).tree.optimal


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin")
@pytest.mark.parametrize("option", ["--words", "--guesses", "--first-from"])
def test_a_list_on_redirected_stdin_is_never_overwritten(tmp_path, option):
    words = tmp_path / "words.txt"
    words.write_text("crane\npearl\n")
    command = [sys.executable, "-m", "treebuild", "build", "jotto", option, "-", "-o", words]
    with words.open() as stdin:
        done = subprocess.run([*command, "--time", "0"], stdin=stdin, capture_output=True)
    assert (done.returncode, words.read_text()) == (2, "crane\npearl\n")


@pytest.mark.slow
def test_endgames_do_not_keep_twisted_jotto_at_twelve(build):
    summary = build("twisted-jotto", "--minimize", "worst", "--exact", "--stop-at", 11)
    assert summary["worst_bound"] <= summary["worst"] <= 11
