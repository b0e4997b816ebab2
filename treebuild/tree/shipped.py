"""The trees that come with treebuild."""

from pathlib import Path


def shipped_trees() -> dict[str, Path]:
    """The file of each shipped tree, by name."""
    package = Path(__file__).resolve().parent.parent
    # A wheel holds them inside the package, and a checkout beside it.
    folder = package / "trees" if (package / "trees").is_dir() else package.parent / "trees"
    return dict(sorted((path.stem, path) for path in folder.glob("*.msgpack")))
