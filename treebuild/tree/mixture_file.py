"""Moved: import these from where they are defined."""

from treebuild.tree.file import StrategySource as StrategySource
from treebuild.tree.file import as_strategy as as_strategy
from treebuild.tree.file import drawn_tree as drawn_tree
from treebuild.tree.file import is_mixture as is_mixture
from treebuild.tree.file import load_mixture as load_mixture
from treebuild.tree.file import save_mixture as save_mixture
from treebuild.tree.schema import MAX_BRANCHES as MAX_BRANCHES
