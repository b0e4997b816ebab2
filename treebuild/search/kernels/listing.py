"""What a caller needs to take a position apart: its first bounds, and its guesses."""

from treebuild.native.language import entry, stack_pointer
from treebuild.native.layout import Longs
from treebuild.search.kernels.hooks import bound_on, list_candidates, list_fitting
from treebuild.search.kernels.legality import add_hints
from treebuild.search.kernels.memo import recall
from treebuild.search.kernels.parts import begin, is_open
from treebuild.search.kernels.tickets import rank_on
from treebuild.search.structs import IMPOSSIBLE, Frame, Search


@entry
def enter(search: Search, position: Frame, recalls: int) -> None:
    """Complete a position that has its secrets, turns, fanout and zeroed hints.

    The guesses that led to it are in `search.path`.
    """
    position.matrix = search.matrix
    search.floor = stack_pointer() - search.stack_room
    for turn in range(position.depth):
        add_hints(search, position.hints, position.hints, search.path[turn], position.secrets[0])
    begin(search, position)
    if recalls and is_open(position):
        recall(search, position)


@entry
def list_guesses(
    search: Search, position: Frame, for_depth: int, tickets: Longs, bounds: Longs
) -> int:
    """Write tickets and bounds for the guesses that a proof must try, and return their count."""
    if for_depth:
        count = list_fitting(search, position, tickets)
    else:
        count = list_candidates(search, position, IMPOSSIBLE, tickets)
    for index in range(count):
        bounds[index] = 0 if for_depth else bound_on(search, position, rank_on(tickets[index]))
    return count
