"""The compiled kernels: their cache, their calls and their assembly."""

import os
import platform
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from tools_needed import posix_only

from treebuild import InputError, build_tree, load_game
from treebuild.native import library

MATRIX = ("matrix/kernels",)
SOLVE = """
import sys, treebuild
tree = treebuild.build_tree(treebuild.load_game("mastermind", colors=4), exact=True)
print(tree.total, "numba" in sys.modules)
"""


def start_solving(cache):
    path = os.pathsep.join([str(cache), str(library.PACKAGE.parent)])
    environment = os.environ | {"TREEBUILD_CACHE": str(cache), "PYTHONPATH": path}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen([sys.executable, "-c", SOLVE], env=environment, **pipes)


@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again_by_a_talkative_python_and_then_serves(tmp_path):
    (tmp_path / library.cache_file(MATRIX, 1).name).write_bytes(b"not the kernels" * 10)
    talk = "import atexit; print('Hello', end=' '); atexit.register(print, 'Bye')"
    (tmp_path / "sitecustomize.py").write_text(talk)
    first, second = (start_solving(tmp_path).communicate(timeout=600) for _ in range(2))
    assert first[0] == second[0] == "Hello 905 False\nBye\n"
    assert "Compiling" in first[1]
    assert second[1] == ""


NO_LOCKS = """
import errno, fcntl, subprocess, sys
from treebuild.native import library

def flock(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")

fcntl.flock = flock
subprocess.run = lambda *_, **__: sys.exit("The compiler starts.")
# What a soft lock leaves when its compile, on another machine, is killed.
library.cache_file(("matrix/kernels",), 1).with_suffix(".lock").write_text("1\\nanother-machine\\n")
library.library(("matrix/kernels",))
"""


@pytest.mark.slow
@posix_only("flock")
def test_a_killed_compile_does_not_block_the_next_where_there_are_no_locks(tmp_path):
    environment = os.environ | {"TREEBUILD_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", NO_LOCKS]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.stderr.endswith("The compiler starts.\n")


NOTE_THE_COMPILER = """
import os, pathlib
if caller := os.environ.get("TREEBUILD_CALLER"):
    pathlib.Path(__file__).with_name(f"{caller}-{os.getpid()}.pids").touch()
"""


@pytest.mark.slow
def test_the_compiler_ends_with_its_caller(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NOTE_THE_COMPILER)
    deadline = time.monotonic() + 120
    with start_solving(tmp_path) as job:
        while not (note := next(tmp_path.glob("*.pids"), None)):
            assert job.poll() is None and time.monotonic() < deadline
            time.sleep(0.02)
        caller, compiler = (psutil.Process(int(pid)) for pid in note.stem.split("-"))
        caller.terminate()
    with suppress(psutil.NoSuchProcess):
        while compiler.is_running() and compiler.status() != psutil.STATUS_ZOMBIE:
            # Seconds of the processor, of which a whole compile takes several times as many.
            assert compiler.cpu_times().user < 3 and time.monotonic() < deadline
            time.sleep(0.05)


@pytest.mark.parametrize("arguments", [(), (0,) * 20])
def test_a_call_with_the_wrong_number_of_arguments_is_an_error(arguments):
    with pytest.raises(TypeError, match=f"no kernel renumber that takes {len(arguments)} arg"):
        library.library(MATRIX).renumber(*arguments)


def test_each_named_processor_has_its_own_cache_file(monkeypatch):
    files = {library.cache_file(MATRIX, 1)}
    for name, value in [("NUMBA_CPU_NAME", "nocona"), ("NUMBA_CPU_FEATURES", "-sse3")]:
        monkeypatch.setenv(name, value)
        files.add(library.cache_file(MATRIX, 1))
    assert len(files) == 3


def test_an_edit_to_anything_that_a_kernel_imports_changes_the_cache_file(monkeypatch, tmp_path):
    kernels = library.PACKAGE.glob("*/kernels/**/*.py")
    imports = re.findall(r"from treebuild\.([\w.]+) import", "".join(map(read, kernels)))
    shutil.copytree(library.PACKAGE, tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(library, "PACKAGE", tmp_path)
    assert len(imports) > 20
    for module in sorted(set(imports)):
        before = library.cache_file(MATRIX, 1)
        (tmp_path / f"{module.replace('.', '/')}.py").write_text("edited")
        assert library.cache_file(MATRIX, 1) != before, module


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="reads Linux's x86 assembly"
)
def test_the_scans_compare_whole_vectors_of_the_named_processor(monkeypatch):
    monkeypatch.setenv("NUMBA_CPU_NAME", "haswell")
    monkeypatch.delenv("NUMBA_CPU_FEATURES", raising=False)
    assembly = library.run_compiler(
        1,
        "search/kernels",
        "search/kernels/guesses/ending",
        "search/kernels/guesses/total",
        "--assembly",
    )
    assert "%zmm" not in assembly
    functions = dict(re.findall(r"^(\w+):\n(.*?)^\.Lfunc_end", assembly, re.M | re.S))
    for kernel in ("_scan_cells", "rate_for_mean", "rate_for_depth"):
        body = "".join(text for name, text in functions.items() if kernel in name)
        assert re.search(r"pcmpeqb\s.*%ymm", body), kernel


def test_a_search_too_deep_for_its_threads_stack_is_an_error(monkeypatch):
    # Each word shares a letter with only its two neighbours, so a guess rules out three.
    words = [chr(0x4E00 + number) + chr(0x4E01 + number) for number in range(150)]
    game = load_game("jotto", words=words, length=2)
    assert build_tree(game, time=0, threads=1).worst > 50
    monkeypatch.setattr("treebuild.search.workspace.stack_room", lambda: 2048)
    with pytest.raises(InputError, match="too deep"):
        build_tree(game, time=0, threads=1)
