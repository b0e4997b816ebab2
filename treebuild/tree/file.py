"""Finding, saving and loading trees and mixtures, and the files that come with treebuild."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from treebuild.errors import InputError
from treebuild.files import FilePath, read_limited, shown, write_atomically
from treebuild.text import byte_size
from treebuild.tree import schema
from treebuild.tree.envelope import naming, seal, typed, unseal
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Tree
from treebuild.tree.replay import check_claims

TreeSource = Tree | FilePath
StrategySource = TreeSource | Mixture

# The version that is written. Every earlier one is read too.
VERSIONS = {"tree": 3, "mixture": 2}
MAX_BYTES = 128 * 2**20


def save_tree(tree: TreeSource, path: FilePath) -> None:
    """Write `tree` to `path`. If that fails, a file already there stays whole."""
    _write(path, "tree", schema.stored_tree(as_tree(tree)))


def save_mixture(mixture: Mixture, path: FilePath) -> None:
    """Write `mixture` to `path`. If that fails, a file already there stays whole."""
    _write(path, "mixture", schema.stored_mixture(mixture))


def as_tree(source: TreeSource) -> Tree:
    """A tree as it is, or else the one in a file or the shipped tree of that name."""
    return source if isinstance(source, Tree) else load_tree(source)


def load_tree(source: FilePath) -> Tree:
    """The tree in a file, or the shipped tree of that name.

    The tree is complete and legal, and its figures are true; its bounds are the file's word.
    A file that cannot be read is an InputError, and a false tree a VerificationError.
    """
    tree, replay = open_tree(source)
    replay()
    return tree


@cache
def shipped_of_size(secrets: int) -> list[Path]:
    """The shipped trees of so many secrets, found without building any."""
    paths = shipped_trees().values()
    return [path for path in paths if len(_read(path, "tree")["game"]["secrets"]) == secrets]


def open_tree(source: FilePath) -> tuple[Tree, Callable[[], None]]:
    """The two halves of `load_tree`: a tree that is not yet safe to walk, and its check."""
    if not isinstance(source, str | os.PathLike):
        kind = type(source).__name__
        raise InputError(f"A tree is a Tree, a path or a shipped name, and not of type {kind}.")
    name, body = shown(source), _read(source, "tree")
    with naming(name):
        tree = schema.tree_from(typed(body, schema.StoredTree))

    def replay() -> None:
        with naming(name):
            check_claims(tree, tree.game.split)

    return tree, replay


def load_mixture(source: FilePath) -> Mixture:
    """The mixture in a file, or the shipped mixture of that name.

    Its figures are the file's word until `verify_mixture` has replayed it, but a tree is replayed
    whenever it is drawn.
    """
    body = _read(source, "mixture")
    with naming(shown(source)):
        return schema.mixture_from(typed(body, schema.StoredMixture))


def as_strategy(source: StrategySource) -> Tree | Mixture:
    """A tree or a mixture as it is, or else the one in a file or of that shipped name."""
    if isinstance(source, str | os.PathLike) and is_mixture(source):
        return load_mixture(source)
    return source if isinstance(source, Mixture) else as_tree(source)


def drawn_tree(source: StrategySource, seed: int | None = None) -> Tree:
    """The tree of `source`, or one that is drawn by `seed` if it is a mixture."""
    strategy = as_strategy(source)
    return strategy.draw_tree(seed) if isinstance(strategy, Mixture) else strategy


def is_mixture(source: FilePath) -> bool:
    """By the start of its envelope. A pipe can be read only once, and is taken for a tree."""
    path = tree_path(source)
    return path.is_file() and b"treebuild mixture" in read_limited(path, MAX_BYTES)[:32]


def tree_path(source: FilePath) -> Path:
    """The file that `load_tree` reads. A file wins over a shipped tree of the same name."""
    if os.path.exists(source) and not os.path.isdir(source):
        return Path(source)
    shipped = shipped_trees() | shipped_mixtures()
    if os.fspath(source) in shipped:
        return shipped[os.fspath(source)]
    if os.path.isdir(source):
        raise InputError(f"{shown(source)} is a folder, not a tree file.")
    raise InputError(
        f"There is no file or shipped tree {shown(source)}. "
        "'treebuild build' makes a tree, and 'treebuild trees' lists the shipped ones."
    )


def shipped_trees() -> dict[str, Path]:
    """The file of each shipped tree, by name."""
    return {name: path for name, path in _shipped().items() if not name.endswith("-mixed")}


def shipped_mixtures() -> dict[str, Path]:
    """The file of each shipped mixture, by name."""
    return {name: path for name, path in _shipped().items() if name.endswith("-mixed")}


def shipped_proofs() -> dict[str, Path]:
    """The file of each shipped proof, by name. A tree's proof has the tree's name."""
    return _shipped("proof")


def _shipped(suffix: str = "msgpack") -> dict[str, Path]:
    package = Path(__file__).resolve().parent.parent
    # A wheel holds them inside the package, and a checkout beside it.
    folder = package / "trees" if (package / "trees").is_dir() else package.parent / "trees"
    return dict(sorted((path.stem, path) for path in folder.glob(f"*.{suffix}")))


def _write(path: FilePath, kind: str, body: schema.Stored) -> None:
    data = seal(kind, VERSIONS[kind], body)
    if len(data) > MAX_BYTES:
        raise InputError(f"The {kind}'s file would pass the limit of {byte_size(MAX_BYTES)}.")
    write_atomically(path, data)


def _read(source: FilePath, kind: str) -> Any:
    data = read_limited(tree_path(source), MAX_BYTES)
    return unseal(data, kind, VERSIONS[kind], shown(source))[1]
