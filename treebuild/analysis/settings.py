"""What a caller may ask of a tree. It loads no search, so that `--help` starts at once."""

from typing import get_args

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.typed import Words, parse_guesses
from treebuild.text import Remark, quoted
from treebuild.tree.model import Objective, Options, Tree, checked_within

# In the order of the numbers that `treebuild.matrix.measures` gives them.
MEASURES = ("entropy", "eliminated", "largest", "parts")


def checked_options(
    game: Game,
    minimize: Objective,
    max_depth: int | None,
    opening: Words,
    first_from: Words = (),
    remark: Remark | None = None,
    within: int | None = None,
) -> Options:
    if minimize not in get_args(Objective):
        raise InputError(
            f"A tree minimizes 'mean', 'worst' or 'misses', not {quoted(str(minimize))}."
        )
    checked_within(within, minimize == "misses", "--minimize misses")
    checked_depth(max_depth)
    forced = parse_guesses(game, opening, remark)
    first = tuple(sorted(set(parse_guesses(game, first_from))))
    if first and not (first := tuple(w for w in first if not game.avoids(w, game.secrets))):
        raise InputError("Every guess of --first-from is avoided.")
    if forced and first:
        raise InputError("An opening fixes the first guess, so it cannot go with --first-from.")
    if len(forced) > 100:
        raise InputError(f"An opening has at most 100 guesses, not {len(forced):,}.")
    return Options(minimize, max_depth, forced, first, within)


def aim_of(tree: Tree | None, max_depth: int | None = None) -> Options:
    """What advice aims at: what `tree` minimizes, within `max_depth` or else the tree's own cap."""
    own = tree.options if tree else Options()
    return Options(own.minimize, checked_depth(max_depth) or own.max_depth, within=own.within)


def checked_depth(max_depth: int | None) -> int | None:
    if max_depth is not None and not 1 <= max_depth < 1_000_000:
        raise InputError(f"The depth limit must be from 1 to 999,999, not {max_depth}.")
    return max_depth


def checked_measure(measure: str) -> str:
    if measure not in MEASURES:
        raise InputError(f"{measure!r} is not a measure: choose from {', '.join(MEASURES)}.")
    return measure
