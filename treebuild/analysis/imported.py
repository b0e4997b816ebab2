"""Taking in a tree that another solver wrote, with treebuild's own bounds."""

from collections.abc import Sequence

from treebuild.analysis.settings import checked_options
from treebuild.errors import InputError
from treebuild.files import FilePath
from treebuild.games.game import Game
from treebuild.proof.verify import verify_tree
from treebuild.text import Remark, log_remark
from treebuild.tree.importing import read_root
from treebuild.tree.model import Objective, Options, Tree, measure
from treebuild.tree.sources import GameSource, as_game


def import_tree(
    game: GameSource,
    source: FilePath,
    *,
    minimize: Objective = "mean",
    within: int | None = None,
    max_depth: int | None = None,
    opening: str | Sequence[str] = (),
    encoding: str | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = log_remark,
) -> Tree:
    """The tree in a file, or on standard input for `-`: lines of guesses, or nested objects.

    The tree must keep to `max_depth` and `opening`, and its bounds hold under them. It is
    `optimal` only if a bound that treebuild proves in a moment meets it. A file in neither form
    is an InputError, and a wrong or incomplete strategy a VerificationError. The search for
    bounds keeps within `memory`, and takes only one of `threads`, so that every run agrees.
    """
    game = as_game(game)
    options = checked_options(game, minimize, max_depth, opening, remark=remark, within=within)
    root = read_root(game, source, options, encoding, remark)
    figures = measure(game, root)
    total, worst, misses = _bounds(game, options, figures.worst, threads, memory, remark)
    tree = Tree(game, options, root, figures, total, worst, misses_bound=misses)
    verify_tree(tree)
    return tree


def _bounds(
    game: Game,
    options: Options,
    worst: int,
    threads: int | None,
    memory: int | str | None,
    remark: Remark | None,
) -> tuple[int, int, int]:
    # Imported late, so that a bad file is refused at once.
    from treebuild.analysis.bounds import quick_bounds, quick_misses_bound
    from treebuild.solve.resources import checked_threads, parse_size

    checked_threads(threads)
    limit = None if memory is None else parse_size(memory)
    try:
        return *quick_bounds(game, options, worst, limit), quick_misses_bound(game, options, limit)
    except InputError as error:
        # A game too large to search here can still be played from someone else's tree.
        if remark:
            bound = f"one {game.terms.guess} for each secret"
            remark(f"The only bound is {bound}, as no search could run: {error}")
        return sum(game.weight_of.values()) * min(game.prices, default=1), 1, 0
