"""The shape of the package: imports run one way, and a check shares nothing with the search.

An import counts wherever it stands: at the top, inside a function, or under TYPE_CHECKING.
"""

import ast
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import networkx as nx
import pytest

import treebuild

PACKAGE = Path(treebuild.__file__).parent
# From the bottom up, each with the libraries that it may use. The layer "" is the few modules
# that lie in no folder. Of proof/, only the writer may use the search.
LAYERS = {
    "": "platformdirs proclimits psutil",
    "inputs": "chardet python_calamine",
    "games": "",
    "tree": "msgpack msgspec",
    "proof": "msgspec numpy numba",
    "native": "numpy numba llvmlite filelock platformdirs psutil",
    "search": "numpy",
    "matrix": "numpy",
    "solve": "msgspec numpy psutil filelock proclimits dask distributed",
    "proof.writer": "numpy",
    "analysis": "numpy highspy distributed",
    "play": "",
    "views": "networkx matplotlib",
    "cli": "click rich",
}
SEARCH = {"native", "matrix", "search", "solve", "proof.writer", "analysis"}


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


# The package's own __init__ and __main__ stand above every layer.
SOURCES = {
    module_of(path): list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    for path in sorted(PACKAGE.rglob("*.py"))
    if module_of(path) not in ("treebuild", "treebuild.__main__")
}


def imports_of(module):
    for node in SOURCES[module]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                named = f"{node.module}.{alias.name}"
                if named != "treebuild.__version__":
                    yield named if named in SOURCES else node.module


IMPORTS = nx.DiGraph((module, used) for module in SOURCES for used in imports_of(module))
OWN_IMPORTS = IMPORTS.subgraph(SOURCES)


def layer_of(module):
    return max(
        (name for name in LAYERS if f"{module}.".startswith(f"treebuild.{name}.")), default=""
    )


def height(module):
    return list(LAYERS).index(layer_of(module))


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == LAYERS.keys() - {
        "",
        "proof.writer",
    }


def test_no_module_imports_a_layer_above_its_own():
    assert [edge for edge in OWN_IMPORTS.edges if height(edge[0]) < height(edge[1])] == []


def test_a_layer_uses_only_its_own_libraries():
    def allowed(module):
        return {*sys.stdlib_module_names, *LAYERS[layer_of(module)].split()}

    outside = ((module, used) for module, used in IMPORTS.edges if used not in SOURCES)
    assert [edge for edge in outside if edge[1].split(".")[0] not in allowed(edge[0])] == []


def test_no_modules_import_in_a_circle():
    assert [part for part in nx.strongly_connected_components(OWN_IMPORTS) if len(part) > 1] == []


def test_the_checker_imports_nothing_of_the_search():
    checker = [module for module in OWN_IMPORTS if module.startswith("treebuild.proof.checker")]
    reached = {layer_of(used) for module in checker for used in nx.descendants(OWN_IMPORTS, module)}
    assert "games" in reached and not reached & SEARCH


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for module, nodes in SOURCES.items():
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "args", [["play", "--secret", "1234"], ["verify"], ["inspect", "--worst"]], ids=str
)
def test_following_a_tree_never_loads_the_search(args):
    # Mastermind's shipped proof is checked at once, with numba.
    tree = "word-mastermind-easy" if args == ["verify"] else "mastermind"
    command = [sys.executable, "-X", "importtime", "-m", "treebuild", args[0], tree, *args[1:]]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "treebuild.tree.file" in loaded
    assert not loaded & {"numba", "llvmlite", "treebuild.search", "treebuild.matrix"}


def test_every_public_name_leads_to_its_definition():
    assert [getattr(treebuild, name).__name__ for name in treebuild.__all__] == treebuild.__all__
