"""What a running build tells its caller."""

from typing import NamedTuple

from treebuild.errors import Stopped
from treebuild.tree.model import Tree


class Progress(NamedTuple):
    """The best tree's figures, which are None until there is one, and the proven bounds.

    `nodes` counts the positions that have been scanned against every guess. `misses` is None
    too unless they are minimized.
    """

    seconds: float
    total: int | float | None
    total_bound: int | float
    worst: int | None
    worst_bound: int
    nodes: int
    misses: int | float | None = None
    misses_bound: int | float = 0


class Interrupted(Stopped):
    """A signal ended a build. `tree`, like `best`, is the best tree that it had found."""

    @property
    def tree(self) -> Tree:
        tree: Tree = self.best
        return tree
