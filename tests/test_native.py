"""The compiled kernels: their cache and their assembly."""

import os
import platform
import re
import subprocess
import sys

import pytest

from treebuild.native import library

SOLVE = """
import sys, treebuild
tree = treebuild.build_tree(treebuild.load_game("mastermind", colors=4), exact=True)
print(tree.total, "numba" in sys.modules)
"""


def solve_in_a_new_process(cache):
    environment = os.environ | {"TREEBUILD_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, "-c", SOLVE], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stdout == "905 False\n"
    return done.stderr


def test_a_damaged_cache_is_compiled_again_and_then_serves_a_second_process(tmp_path):
    (tmp_path / library._cache_file(1).name).write_bytes(b"not the kernels" * 10)
    assert "Compiling" in solve_in_a_new_process(tmp_path)
    assert solve_in_a_new_process(tmp_path) == ""


def test_an_edit_to_anything_that_a_kernel_imports_changes_the_cache_file(monkeypatch, tmp_path):
    kernels = [p for name in library.KERNEL_PACKAGES for p in (library.PACKAGE / name).glob("*.py")]
    imports = re.findall(r"from treebuild\.([\w.]+) import", "".join(map(read, kernels)))
    monkeypatch.setattr(library, "PACKAGE", tmp_path)
    for module in sorted(set(imports)):
        before, source = library._cache_file(1), tmp_path / f"{module.replace('.', '/')}.py"
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text("edited")
        assert library._cache_file(1) != before, module


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names x86 instructions")
def test_the_scans_compare_whole_vectors_of_bytes():
    assembly = library.run_compiler(1, "--assembly").decode()
    functions = dict(re.findall(r"^(\w+):\n(.*?)^\.Lfunc_end", assembly, re.M | re.S))
    for kernel in ("4scan4scan", "rate_for_mean", "rate_for_depth"):
        body = "".join(text for name, text in functions.items() if kernel in name)
        assert re.search(r"pcmpeqb\s.*%[xyz]mm", body), kernel
