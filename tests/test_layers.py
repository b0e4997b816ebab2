"""Data moves one way, and the check of a tree shares nothing with the search."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import treebuild

PACKAGE = Path(treebuild.__file__).parent
EVERYWHERE = {"treebuild", "errors", "files", "machine", "text"}
MAY_IMPORT = {
    "inputs": "chardet python_calamine",
    "games": "inputs",
    "tree": "inputs games numpy msgpack msgspec",
    "proof": "games tree msgspec numpy numba",
    "play": "games tree solve analysis",
    "views": "inputs games tree proof networkx matplotlib",
    "native": "numpy numba llvmlite filelock psutil",
    "search": "native numpy",
    "matrix": "games tree native search numpy",
    "solve": "games tree native search matrix numpy msgspec psutil filelock proclimits "
    "dask distributed",
    "analysis": "inputs games tree proof matrix solve numpy distributed highspy numba",
    "cli": "inputs games tree proof play views solve analysis click rich",
}
# A tree draws itself in a notebook, and imports this only then.
NOTEBOOK_PICTURE = ("model.py", "treebuild.views.drawing")
PACKAGES = sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py"))


def imports_of(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and (path.name, node.module) != NOTEBOOK_PICTURE:
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", PACKAGES)
def test_a_layer_imports_only_those_below_it(layer):
    used = {name.removeprefix("treebuild.").split(".")[0] for name in imports_of(layer)}
    assert used - sys.stdlib_module_names - EVERYWHERE - {layer} <= set(MAY_IMPORT[layer].split())


@pytest.mark.slow
@pytest.mark.parametrize(
    "args", [["play", "--secret", "1234"], ["verify"], ["inspect", "--worst"]], ids=str
)
def test_following_a_tree_never_loads_the_search(args):
    # Mastermind's shipped proof is checked at once, with numba.
    tree = "word-mastermind-easy" if args == ["verify"] else "mastermind"
    command = [sys.executable, "-X", "importtime", "-m", "treebuild", args[0], tree]
    done = subprocess.run([*command, *args[1:]], capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "treebuild.tree.file" in loaded
    assert not loaded & {"numba", "llvmlite", "treebuild.search", "treebuild.matrix"}


def test_every_public_name_leads_to_its_definition():
    assert [getattr(treebuild, name).__name__ for name in treebuild.__all__] == treebuild.__all__
