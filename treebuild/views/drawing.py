"""Writing a tree as a picture or as the explorer page."""

from pathlib import Path

from treebuild.errors import InputError
from treebuild.files import FilePath, check_writable, shown, write_atomically
from treebuild.games.rules import History
from treebuild.text import Remark, log_remark
from treebuild.tree.file import StrategySource, drawn_tree
from treebuild.tree.model import Tree
from treebuild.views.captions import listed
from treebuild.views.explorer import explorer_page
from treebuild.views.inspection import inspect_tree
from treebuild.views.pages import title_of

DEFAULT_ROWS = 32
MOST_ROWS = 200
MOST_LEVELS = 30
_NOTEBOOK_ROWS = 16


def draw_tree(
    tree: StrategySource,
    path: FilePath,
    *,
    worst: bool = False,
    after: str | History = (),
    rows: int = DEFAULT_ROWS,
    levels: int = MOST_LEVELS,
    seed: int | None = None,
    remark: Remark | None = log_remark,
) -> None:
    """Write `tree` to `path`, whose ending chooses `.svg`, `.png` or the `.html` explorer.

    A picture shows the top levels below the position `after`, or with `worst` the longest games,
    folded into at most `rows` rows and `levels` levels. The explorer always holds the whole
    tree, and opens at that view. `remark` is told of letters that a PNG cannot show. Of a
    mixture, one tree is drawn by `seed`.
    """
    ending = Path(path).suffix.lower()
    if ending not in (".html", ".htm", ".svg", ".png"):
        raise InputError(f"{shown(path)} must end in .html, .svg or .png.")
    if not (2 <= rows <= MOST_ROWS and 1 <= levels <= MOST_LEVELS):
        raise InputError(f"A picture has 2 to {MOST_ROWS} rows and 1 to {MOST_LEVELS} levels.")
    check_writable(path)
    view = inspect_tree(drawn_tree(tree, seed), after)
    if ending.startswith(".htm"):
        page = explorer_page(view, title_of(tree, view.tree), worst=worst)
        write_atomically(path, page.encode())
        return
    from treebuild.views.picture import paint  # matplotlib is slow to import

    canvas = paint(view, worst=worst, rows=rows, levels=levels)
    write_atomically(path, canvas.render("png" if ending == ".png" else "svg"))
    if remark and ending == ".png" and (letters := canvas.letters_without_glyph()):
        remark(f"The PNG's font lacks {listed(letters, 5)}; an .svg uses the viewer's fonts.")


def svg_text(tree: Tree) -> str:
    """The top levels of `tree`, in a picture small enough for a notebook."""
    from treebuild.views.picture import paint

    canvas = paint(inspect_tree(tree), worst=False, rows=_NOTEBOOK_ROWS, levels=MOST_LEVELS)
    return canvas.render("svg").decode()
