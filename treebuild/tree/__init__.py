"""A strategy, a mixture, their files and their text formats. Nothing here loads the search."""

from collections.abc import Callable

# Draws a Tree as SVG. Pictures belong to a layer above, so the top of the package sets this.
notebook_picture: Callable[..., str]
