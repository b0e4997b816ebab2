"""What differs between machines: signals, pipes, code pages and other processes."""

import json
import os
import pickle
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context
from types import SimpleNamespace

import pytest
from stored_files import body_of
from tools_needed import posix_only

import treebuild
from treebuild import Interrupted, TreebuildError, build_tree, load_game, load_tree
from treebuild.cli.delivery import Destination
from treebuild.machine import every_core

PROGRAM = [sys.executable, "-m", "treebuild"]
# In seconds, and long enough to compile the kernels on a busy machine.
DEADLINE = 300
# No machine will finish this proof.
ENDLESS = ["jotto", "--exact", "--threads", "1", "-o", "t"]


@contextmanager
def started(command, **settings):
    with subprocess.Popen(command, **settings) as process:
        try:
            yield process
        finally:
            process.kill()


def moments():
    """Paces a loop that waits for something, and fails it at the deadline."""
    end = time.monotonic() + DEADLINE
    while time.monotonic() < end:
        yield time.sleep(0.01)
    pytest.fail("The wait passed its deadline.")


def kinds_of(error):
    return [error, *(kind for below in error.__subclasses__() for kind in kinds_of(below))]


@pytest.mark.slow
def test_every_error_survives_pickling():
    for name in treebuild.__all__:
        getattr(treebuild, name)
    for kind in kinds_of(TreebuildError):
        error = kind.__new__(kind, "It failed.")
        error.tree = load_tree("mastermind")
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), copy.tree) == (kind, "It failed.", error.tree)


def interrupted_build():
    def interrupt(now):
        if now.total:
            signal.raise_signal(signal.SIGINT)

    build_tree(load_game("mastermind", pegs=3), exact=True, threads=1, progress=interrupt)


@pytest.mark.slow
def test_an_interrupted_build_brings_its_tree_out_of_a_process_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        stop = pool.submit(interrupted_build).exception(DEADLINE)
        assert isinstance(stop, Interrupted) and isinstance(stop, treebuild.Stopped)
        assert stop.tree is stop.best and treebuild.verify_tree(stop.tree)
        assert pool.submit(abs, -1).result(DEADLINE) == 1


INTERRUPT_AN_IMPORT = """
import runpy, signal, sys

class Finder:
    def find_spec(name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {error}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder)
runpy.run_module("treebuild", run_name="__main__")
"""


@pytest.mark.parametrize(("module", "error"), [("click", ""), ("numpy", "ImportError")])
def test_ctrl_c_while_the_program_loads_gets_one_word(module, error, tmp_path):
    script = INTERRUPT_AN_IMPORT.format(module=module, error=error)
    command = [sys.executable, "-c", script, "build", "mastermind", "-o", tmp_path / "t"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=DEADLINE)
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


@pytest.mark.slow
@posix_only("a terminal to close")
def test_closing_the_terminal_saves_the_best_tree(tmp_path):
    terminal, program_end = os.openpty()
    own_it = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [*PROGRAM, "build", *ENDLESS]
    with started(
        [sys.executable, "-c", own_it, *command],
        stdin=program_end,
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        os.close(program_end)
        shown = b""
        for _ in moments():
            if select.select([terminal], [], [], 0)[0]:
                shown += os.read(terminal, 4096)
            if b"gap" in shown:
                break
        os.close(terminal)
        process.wait(DEADLINE)
    assert not treebuild.verify_tree(load_tree(tmp_path / "t")).tree.optimal


@contextmanager
def saving_build(folder):
    """A build that has just written its first checkpoint."""
    command = [*PROGRAM, "build", *ENDLESS, "--checkpoint", "c", "--json"]
    with started(command, cwd=folder, stdout=subprocess.PIPE) as process:
        for _ in moments():
            assert process.poll() is None
            if (folder / "c").exists():
                break
        yield process


def saved_bound(folder):
    return body_of(folder / "c")["total_bound"]


@pytest.mark.slow
@posix_only("signals between processes")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_saves_the_tree_and_the_checkpoint(name, tmp_path):
    with saving_build(tmp_path) as process:
        process.send_signal(getattr(signal, name))
        printed = json.loads(process.communicate(timeout=DEADLINE)[0])
    assert process.returncode == 130
    assert printed["total_bound"] == load_tree(tmp_path / "t").total_bound == saved_bound(tmp_path)


@pytest.mark.slow
def test_a_checkpoint_serves_one_build_and_is_free_once_that_is_killed(run, tmp_path):
    second = ("build", "jotto", "--time", 0, "--checkpoint", tmp_path / "c", "-o", tmp_path / "u")
    with saving_build(tmp_path):
        refused = run(*second)
    assert refused.exit_code == 2 and "Another build is using the checkpoint" in refused.stderr
    bound, resumed = saved_bound(tmp_path), run(*second, "--json")
    assert "Going on from" in resumed.stderr and json.loads(resumed.stdout)["total_bound"] >= bound


@posix_only("SIGHUP")
def test_under_nohup_the_search_goes_on():
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        game = load_game("mastermind", pegs=3, colors=4)
        tree = build_tree(game, exact=True, progress=lambda _: signal.raise_signal(signal.SIGHUP))
    finally:
        signal.signal(signal.SIGHUP, earlier)
    assert tree.optimal


def test_a_tree_that_cannot_be_written_is_saved_elsewhere(tmp_path, monkeypatch):
    (folder := tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path)
    destination, reports = Destination(str(folder / "t"), "unused"), []
    folder.rmdir()
    save = partial(treebuild.save_tree, "mastermind")
    with pytest.raises(TreebuildError) as failure:
        destination.deliver(save, lambda: reports.append("shown"), lambda _: False)
    [saved] = tmp_path.iterdir()
    assert f"not exist. Wrote {saved} instead." in str(failure.value)
    assert reports and load_tree(saved).total == 5625


@pytest.mark.slow
def test_pipes_carry_any_alphabet(tmp_path):
    (words := tmp_path / "words").write_text("слово\n", encoding="utf-8")
    command = [*PROGRAM, "host", "wordle", "--words", words]
    done = subprocess.run(command, input=words.read_bytes(), capture_output=True, timeout=DEADLINE)
    assert done.returncode == 0 and "слово" in done.stdout.decode()


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these limits")


@linux_only
def test_a_quota_sets_the_threads_and_a_group_limit_the_memory(run, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr("proclimits.get_cpu_limit", lambda: 2.5)
    assert every_core() == 3
    monkeypatch.setattr("proclimits.get_memory_budget", lambda: SimpleNamespace(available=0))
    result = run("build", "mastermind", "--pegs", 6, "--colors", 6, "-o", tmp_path / "t")
    assert result.exit_code == 2 and "is free" in result.stderr


@pytest.mark.slow
@linux_only
def test_a_small_game_builds_in_a_small_address_space(tmp_path):
    build_tree(load_game("mastermind", pegs=2), time=0)  # The compiler needs more.
    command = [*PROGRAM, "build", "mastermind", "--exact", "--json", "-o", tmp_path / "t"]
    printed = subprocess.check_output(
        ["sh", "-c", 'ulimit -v 1000000; exec "$@"', "sh", *command], timeout=DEADLINE
    )
    assert json.loads(printed)["total"] == 5625
