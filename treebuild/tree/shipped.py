"""Moved: import these from where they are defined."""

from treebuild.tree.file import shipped_mixtures as shipped_mixtures
from treebuild.tree.file import shipped_proofs as shipped_proofs
from treebuild.tree.file import shipped_trees as shipped_trees
