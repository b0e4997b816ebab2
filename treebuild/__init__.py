"""Optimal strategies for Jotto, Wordle and Mastermind, with proofs.

The names in `__init__.pyi` are the whole public API. Each is imported when it is first used, so
that following a tree never loads the search. Even the loader waits: the program needs none of
the names, and cannot answer Ctrl-C until this file has run.
"""

import treebuild.tree as _tree

__version__ = "0.1.0"


def _notebook_picture(tree: object) -> str:
    from treebuild.views.drawing import svg_text

    return svg_text(tree)


_tree.notebook_picture = _notebook_picture


def __getattr__(name: str) -> object:
    import lazy_loader

    find, _, names = lazy_loader.attach_stub(__name__, __file__)
    globals()[name] = names if name == "__all__" else find(name)
    return globals()[name]


def __dir__() -> list[str]:
    from treebuild import __all__ as names

    return [*names, "__version__"]
