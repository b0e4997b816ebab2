"""Nothing is overwritten unasked."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from tools_needed import posix_only

import treebuild
from treebuild import load_mixture, load_proof, load_tree, save_tree

SMALL = ("mastermind", "--pegs", 3, "--colors", 4, "--threads", 1)
TINY = ("mastermind", "--pegs", 2, "--colors", 3, "--threads", 1)


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    "second",
    [TINY, (*SMALL, "--strategy", "largest"), (*SMALL, "--max-depth", 9), (*SMALL, "--no-repeats")],
    ids=["another game", "a worse tree", "other options", "other rules"],
)
def test_a_build_keeps_what_it_does_not_improve(run, second):
    run("build", *SMALL, "--exact")
    first, result = files(), run("build", *second, "--json")
    assert files().items() > first.items()
    assert load_tree("mastermind-2.msgpack").total == json.loads(result.stdout)["total"]
    assert "Kept mastermind.msgpack" in result.stderr and "Wrote mastermind-2" in result.stderr


def test_a_tree_that_is_no_worse_replaces_and_so_does_any_that_is_named(run):
    run("build", *SMALL, "--strategy", "largest")
    for _ in range(2):
        run("build", *SMALL, "--exact")
    assert list(files()) == ["mastermind.msgpack"] and load_tree("mastermind.msgpack").optimal
    run("build", *TINY, "-o", "mastermind.msgpack")
    assert list(files()) == ["mastermind.msgpack"] and load_tree("mastermind.msgpack").total == 21


def test_a_better_tree_does_not_replace_a_higher_bound(run):
    args = ("build", "mastermind", "--threads", 1, "--time", 0)
    run(*args)
    quick = load_tree("mastermind.msgpack")
    assert quick.total_bound < 5625
    save_tree(replace(quick, total_bound=5625), "mastermind.msgpack")
    run(*args, "--from", "mastermind")
    assert load_tree("mastermind.msgpack").total_bound == 5625
    assert load_tree("mastermind-2.msgpack").total == 5625


def test_other_files_and_folders_are_passed_over(run):
    Path("mastermind.msgpack").write_text("notes")
    Path("mastermind-2.msgpack").mkdir()
    assert "Wrote mastermind-3.msgpack" in run("build", *TINY).stderr
    assert Path("mastermind.msgpack").read_text() == "notes"


def test_a_tree_is_improved_in_place(run):
    run("build", *SMALL, "--strategy", "largest", "-o", "t")
    shutil.copy("t", "u")
    assert run("build", *SMALL, "--from", "t", "-o", "t").exit_code == 0
    assert run("build", "u", "-o", "u").exit_code == 2
    assert run("build", "u", "--from", "u", "-o", "u").exit_code == 0
    assert load_tree("t").total == load_tree("u").total == 206
    assert "is an input" in run("build", *SMALL, "--from", "t", "--checkpoint", "t").stderr


def test_a_mixture_replaces_only_a_looser_one_of_its_game(run):
    run("equilibrium", *TINY, "--time", 0)
    run("equilibrium", *TINY, "--gap", 1e-6)
    closed = files()
    assert len(closed) == 1
    run("equilibrium", *TINY, "--time", 0)
    run("equilibrium", *TINY, "--no-repeats", "--gap", 1e-6)
    assert files().items() > closed.items()
    assert len(load_mixture("mastermind-mixed-3.msgpack").game.secrets) == 6


@pytest.mark.slow
def test_a_proof_replaces_only_a_weaker_one_of_its_game(run):
    run("build", *SMALL, "--exact", "-o", "t")
    for more in ([], ["--depth", 3], []):
        assert run("certify", "t", "--threads", 1, *more).exit_code == 0
    assert (load_proof("t.proof").worst_bound, load_proof("t-2.proof").total_bound) == (4, 206)
    run("build", *TINY, "-o", "t")
    assert "Wrote t-3.proof" in run("certify", "t", "--threads", 1).stderr


@posix_only("/dev/stdout")
@pytest.mark.slow
def test_standard_output_is_written_as_a_stream_and_holds_the_file_alone():
    def append(name, *args):
        with open(name, "ab") as file:
            command = [sys.executable, "-m", "treebuild", *map(str, args)]
            subprocess.run(command, stdout=file, check=True, timeout=300)

    append("tree", "build", *TINY, "-o", "/dev/stdout")
    Path("log").write_text("earlier\n")
    append("log", "export", "tree", "-o", "/dev/fd/1")
    assert Path("log").read_text() == "earlier\n" + treebuild.export_tree("tree", "paths")


def test_a_function_games_tree_stands_for_its_game(run):
    game = treebuild.define_game(range(7), lambda guess, secret: secret > guess)
    tree = treebuild.build_tree(game, exact=True, threads=1)
    save_tree(tree, "t")
    run("export", "t", "-o", "paths")
    [best] = treebuild.best_openings("t", 1, threads=1)
    assert best.total == treebuild.import_tree(tree, "paths").total == tree.total
    assert treebuild.build_tree(tree, threads=1).game == game
    assert treebuild.find_equilibrium(Path("t"), gap=1, threads=1).game == game
    assert treebuild.parse_position(tree, "3=x") == [("3", "X")]
    for command, *more in (["build"], ["import", "paths"], ["equilibrium", "--gap", 1]):
        assert json.loads(run(command, "t", *more, "--json").stdout)["secrets"] == 7
    assert json.loads(run("opening", "t", "--size", 1, "--json").stdout)[0]["total"] == tree.total


def test_the_name_of_a_game_leads_to_no_other_folder(run):
    game = treebuild.define_game(range(3), lambda guess, secret: guess < secret, name="../yes/no")
    save_tree(treebuild.build_tree(game), "tree")
    assert run("build", "tree").exit_code == 0 and set(files()) == {"tree", "..-yes-no.msgpack"}
