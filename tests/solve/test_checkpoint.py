"""Stopping a build at any point, and going on from its checkpoint."""

import errno
import json
import math
import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from urllib.parse import unquote

import pytest
from plain_solver import random_case
from search.test_search import A_YEAR, new_solver, plain_optimum, verified
from stored_files import STORED, body_of, sealed
from tools_needed import link, posix_only

from treebuild import InputError, build_tree, load_game
from treebuild.games.rules import Turn
from treebuild.search.structs import EVERY_RULE, Pruning
from treebuild.solve.budget import Budget
from treebuild.solve.checkpoint.file import CheckpointFile
from treebuild.solve.checkpoint.saving import Checkpoint
from treebuild.solve.task import Task
from treebuild.tree.model import Options

SEEDS = range(int(os.environ.get("TREEBUILD_SEEDS", 55)))
VERSION_1 = STORED / "mastermind-3x4-v1.checkpoint"
SMALL = ("mastermind", "--pegs", 3, "--colors", 4)
# Engines that merge other secrets and list other guesses, as a later version might.
ENGINES = [EVERY_RULE, EVERY_RULE & ~Pruning.CLASSES, EVERY_RULE & ~Pruning.SYMMETRY]


def leg(path, game, options, steps, budget, pruning=EVERY_RULE, exact=True, threads=1, **saving):
    """Go on from `path` with a new memo for so many steps, and save.

    Gives the solution, and the progress at the start and at the end.
    """

    def watch(now):
        seen.append(now)
        return len(seen) > steps

    seen, checkpoint = [], Checkpoint(CheckpointFile(path, game, options), **saving)
    limits = Budget(None if exact else A_YEAR, unit_work=budget)
    solver = new_solver(game, options, pruning, threads)
    solution = solver.solve(Task.of(options), limits, watch=watch, checkpoint=checkpoint)
    return solution, seen[0], seen[-1]


def in_legs(path, game, options, chance, budget, engines=(EVERY_RULE,), **saving):
    """Check every stop on the way against the plain solver."""
    expected, exact, before = plain_optimum(game, options), chance.random() < 0.5, None
    for number in range(60):
        steps = chance.randint(1, 3 + number * number)
        pruning, threads = chance.choice(engines), chance.choice([1, 1, 3])
        solution, began, now = leg(
            path, game, options, steps, budget, pruning, exact, threads, **saving
        )
        if expected:
            assert now.total_bound <= expected[0] and now.worst_bound <= expected[1]
        if expected and before:
            assert began.total_bound >= before.total_bound
            assert began.worst_bound >= before.worst_bound
            assert before.total is None or began.total <= before.total
        before = now
        if solution.finished:
            break
    assert solution.finished
    assert solution.impossible == (expected is None)
    if expected:
        tree = verified(game, options, solution)
        assert tree.optimal
        assert options.minimize == "mean" or tree.worst == expected[1]
        assert (options.minimize == "worst" and exact) or tree.figures.total == expected[0]


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_resuming_again_and_again_keeps_the_optimum(seed, tmp_path):
    game, options = random_case(seed)
    engines = ENGINES if seed % 2 else ENGINES[:1]
    in_legs(tmp_path / "c", game, options, random.Random(seed), [1, 200][seed % 3 > 0], engines)


@pytest.mark.slow
@pytest.mark.parametrize("guess_rule", ["any", "consistent"])
@pytest.mark.parametrize(
    "options",
    [Options(), Options("worst"), Options(max_depth=3), Options(first_from=("111", "112", "221"))],
)
def test_engines_that_list_other_guesses_share_a_checkpoint(options, guess_rule, tmp_path):
    game = load_game("mastermind", pegs=3, colors=3, guess_rule=guess_rule)
    in_legs(tmp_path / "c", game, options, random.Random(1), 100, ENGINES)


def test_a_checkpoint_cut_to_size_keeps_the_optimum(tmp_path):
    game = load_game("mastermind", pegs=3, colors=3)
    in_legs(tmp_path / "c", game, Options(), random.Random(2), 1, most_bytes=600)


def plain_total(game, secrets, legal, turns, first=None):
    """The least total at a position, by the plain rules alone."""
    if turns == 0:
        return math.inf
    best = math.inf
    for guess in [first] if first else (word for word in legal if not game.avoids(word, secrets)):
        parts = game.split(secrets, guess)
        total = sum(map(game.weight_of.get, secrets))
        if not first and list(parts.values()) == [secrets] and "X" not in parts:
            continue
        for reply, part in parts.items():
            if reply != "X" and total < best:
                left = [word for word in legal if game.rules.allows(word, [Turn(guess, reply)])]
                total += plain_total(game, part, left, turns - 1)
        best = min(best, total)
    return best


def names(text):
    return list(map(unquote, text.split()))


@pytest.mark.slow
def test_each_saved_bound_is_true_in_the_words_of_the_game(tmp_path):
    checked = 0
    for seed in range(400):
        game, options = random_case(seed)
        if len(game.guesses) > 11 or options.first_from:
            continue
        path = tmp_path / str(seed)
        leg(path, game, options, 2 + seed % 9, 1)
        for search in body_of(path)["searches"]:
            for position in search["positions"]:
                history = [
                    Turn(*names(turn.replace("=", " "))) for turn in position["path"].split()
                ]
                secrets = names(search["core"]) or game.secrets
                secrets = [word for word in secrets if game.rules.fits(word, history)]
                legal = [word for word in game.guesses if game.rules.allows(word, history)]
                turns = (search["depth"] or 99) - len(history)
                claims = [(b, w) for b, words in position["bounds"] or () for w in names(words)]
                for bound, guess in [(position["bound"], None), *claims]:
                    truth = plain_total(game, secrets, legal, turns, guess)
                    assert (math.inf if bound is None else bound) <= truth
                    checked += 1
    assert checked > 100


@pytest.mark.slow
def test_little_is_repeated(tmp_path):
    game = load_game("mastermind", colors=5)
    whole = leg(tmp_path / "whole", game, Options(), math.inf, 20_000)[2]
    steps = 1
    while True:
        part = leg(tmp_path / str(steps), game, Options(), steps, 20_000)[2]
        if part.nodes > 0.6 * whole.nodes:
            break
        steps = steps * 5 // 4 + 1
    rest = leg(tmp_path / str(steps), game, Options(), math.inf, 20_000)[2]
    assert part.total_bound < rest.total_bound == whole.total == 2463
    assert part.nodes + rest.nodes < 1.3 * whole.nodes


@pytest.mark.slow
def test_rounded_weights_keep_true_bounds(tmp_path):
    game = load_game("mastermind", pegs=2, colors=4)
    chance = random.Random(3)
    game = replace(game, weights=tuple(chance.randrange(10**30) for _ in game.secrets))
    for steps in [2, 5, 9, 20, 40]:
        leg(tmp_path / "c", game, Options(), steps, 1)
    tree = build_tree(game, exact=True, checkpoint=tmp_path / "c")
    assert tree.total_bound <= plain_optimum(game, Options())[0] <= tree.figures.total
    assert tree.total_bound > tree.figures.total * (1 - 1e-6)


def test_version_1_is_still_read(tmp_path):
    path, game = tmp_path / "c", load_game("mastermind", pegs=3, colors=4)
    path.write_bytes(VERSION_1.read_bytes())
    saved = body_of(path)
    began = leg(path, game, Options(), 0, 1)[1]
    assert began.total_bound == saved["total_bound"] < began.total
    kept, had = (body["searches"][0]["positions"] for body in (body_of(path), saved))
    assert len(kept) == len(had) > 1
    assert build_tree(game, exact=True, checkpoint=path).total == 206


def test_a_finished_checkpoint_needs_no_search(run, tmp_path):
    command = ("build", *SMALL, "--checkpoint", tmp_path / "c", "-o", tmp_path / "t", "--json")
    first = json.loads(run(*command, "--exact").stdout)
    again = run(*command, "--time", 5, "--threads", 1, "--memory", "400MB")
    assert first["nodes"] > 0 and json.loads(again.stdout) == first | {"nodes": 0}
    assert "Going on from" in again.stderr


def test_an_impossible_depth_stays_impossible(run, tmp_path):
    command = ("build", *SMALL, "--max-depth", 3, "--checkpoint", tmp_path / "c")
    for _ in range(2):
        assert run(*command, "-o", tmp_path / "t").exit_code == 1
        assert body_of(tmp_path / "c")["tree"] is None


def test_a_shallower_start_tightens_the_cap_of_a_checkpoint(tmp_path):
    game, options = load_game("mastermind", pegs=3, colors=4), Options("worst")
    deep = build_tree(game, opening="111 111 222", exact=True)
    build_tree(game, minimize="worst", start=deep, stop_at=99, checkpoint=tmp_path / "c")
    leg(tmp_path / "c", game, options, 5, 1, exact=False)
    start = build_tree(game, minimize="worst", exact=True)
    tree = build_tree(game, minimize="worst", start=start, checkpoint=tmp_path / "c")
    assert (tree.worst, tree.total, tree.total_bound) == (4, 206, 206)


@pytest.mark.parametrize(
    ("game", "named"),
    [
        (("jotto", "--words", "easy"), "its game is mastermind, not jotto"),
        ((*SMALL[:-1], 5), "colors was '1234' and is now '12345'"),
        ((*SMALL, "--guess-rule", "consistent"), "--guess-rule was 'any' and is now 'consistent'"),
        ((*SMALL, "--minimize", "worst"), "--minimize was 'mean' and is now 'worst'"),
        ((*SMALL, "--max-depth", 5), "--max-depth was not given and is now '5'"),
        ((*SMALL, "--opening", "112"), "--opening was not given and is now '112'"),
    ],
)
def test_another_build_is_refused_by_name(game, named, run, tmp_path):
    path = tmp_path / "c"
    path.write_bytes(VERSION_1.read_bytes())
    result = run("build", *game, "--checkpoint", path, "-o", tmp_path / "t")
    assert result.exit_code == 2 and named in result.stderr
    assert path.read_bytes() == VERSION_1.read_bytes() and not (tmp_path / "t").exists()


def test_other_lists_and_weights_are_refused_by_name(tmp_path):
    game, path = load_game("jotto", words=["abcde", "fghij", "abcij"]), tmp_path / "c"
    build_tree(game, checkpoint=path)
    for change, named in [
        ({"secrets": game.secrets[1:]}, "'abcde' is only in the checkpoint"),
        ({"extra_guesses": ("zzzzz",)}, "'zzzzz' is only in this build"),
        ({"weights": (1, 2, 3)}, "its weights differ"),
    ]:
        with pytest.raises(InputError, match=named):
            build_tree(replace(game, **change), checkpoint=path)
    with pytest.raises(InputError, match="--first-from was not given"):
        build_tree(game, first_from=["abcde"], checkpoint=path)


def damaged_files():
    data, body = VERSION_1.read_bytes(), body_of(VERSION_1)
    yield from (b"", b"notes", data[:-9], data[:500] + bytes([data[500] ^ 1]) + data[501:])
    yield from (sealed("checkpoint", 4, body), sealed("tree", 1, body), sealed("checkpoint", 1, []))
    cut = body["tree"].rpartition("\n")[0]
    for change in [{"tree": cut}, {"tree": "1\n7 x"}, {"total_bound": 999}, {"worst_bound": 9}]:
        yield sealed("checkpoint", 1, body | change)
    (search,) = body["searches"]
    for change in [{"tree": cut}, {"tree": "999"}, {"bound": "1"}, {"attempts": [[1]]}]:
        positions = [search["positions"][0] | change]
        yield sealed("checkpoint", 1, body | {"searches": [search | {"positions": positions}]})


def test_a_damaged_checkpoint_is_refused_and_left_alone(run, tmp_path):
    path = tmp_path / "c"
    for data in damaged_files():
        path.write_bytes(data)
        result = run("build", *SMALL, "--checkpoint", path, "-o", tmp_path / "t")
        assert result.exit_code == 2 and result.stderr.startswith(str(path))
        assert path.read_bytes() == data


def test_unusable_paths_are_found_before_the_search(run, tmp_path):
    words, output = tmp_path / "words", tmp_path / "t"
    words.write_text("abcde\nfghij\n")
    for path, named in [
        (output, "cannot both be"),
        (words, "is an input"),
        (tmp_path / "no" / "c", "folder does not exist"),
        (tmp_path, "is a folder"),
        (os.devnull, "ordinary file"),
    ]:
        result = run("build", "jotto", "--words", words, "--checkpoint", path, "-o", output)
        assert result.exit_code == 2 and named in result.stderr
    assert not output.exists() and words.read_text() == "abcde\nfghij\n"


def test_the_checkpoint_is_not_the_output_through_a_link(run, tmp_path):
    path = link(tmp_path / "link", tmp_path) / "t"
    result = run("build", *SMALL, "--checkpoint", path, "-o", tmp_path / "t")
    assert result.exit_code == 2 and "cannot both be" in result.stderr


@posix_only("flock")
def test_a_killed_build_does_not_block_its_checkpoint_where_there_are_no_locks(
    tmp_path, monkeypatch
):
    def no_locks(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", no_locks)
    # What a soft lock leaves when its build, on another machine, is killed.
    (tmp_path / ".c.lock").write_text("1\nanother-machine\n")
    assert build_tree(load_game("mastermind", pegs=2), checkpoint=tmp_path / "c").optimal


@posix_only("a folder that can be removed while a file in it is open")
def test_a_failed_save_does_not_lose_the_search(tmp_path):
    folder, remarks = tmp_path / "gone", []
    folder.mkdir()

    def remove_folder(now):
        if now.total is None and folder.exists():
            shutil.rmtree(folder)

    game = load_game("mastermind", pegs=3, colors=4)
    settings = {"checkpoint": folder / "c", "progress": remove_folder, "remark": remarks.append}
    assert build_tree(game, exact=True, **settings).total == 206
    assert remarks and all("checkpoint was not saved" in remark for remark in remarks)


@pytest.mark.slow
def test_a_plain_build_loads_no_checkpoint_or_cluster_code():
    script = (
        "import sys; from treebuild.analysis.build import build_tree\n"
        "from treebuild.games.load import load_game\n"
        "build_tree(load_game('mastermind', pegs=2)); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=300).split()
    assert "treebuild.analysis.build" in loaded
    lazy = {"dask", "distributed", "treebuild.solve.checkpoint", "treebuild.solve.cluster"}
    assert lazy.isdisjoint(loaded)
