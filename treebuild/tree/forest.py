"""Moved: import these from where they are defined."""

from treebuild.tree.mixture import Forest as Forest
from treebuild.tree.mixture import Outline as Outline
from treebuild.tree.mixture import outline_of as outline_of
