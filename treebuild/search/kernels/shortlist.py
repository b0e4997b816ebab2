"""The few guesses that a search of limited width tries."""

from treebuild.native.language import entry, inline
from treebuild.native.layout import Longs
from treebuild.search.kernels.columns import (
    BARRED,
    collect,
    collect_best,
    guess_on,
    ticket,
)
from treebuild.search.kernels.frames import as_longs, mix, take
from treebuild.search.kernels.heaps import heapify, pop, sort
from treebuild.search.kernels.parts import is_open, split
from treebuild.search.kernels.ratings import COST_PER_BIT, rate_for_depth, rate_for_mean
from treebuild.search.kernels.scan import scan
from treebuild.search.kernels.symmetry import drop_symmetric, is_new, new_set
from treebuild.search.records import FEW_REPLIES, Position, Search


@inline
def _rate(search: Search, position: Position, for_depth: int) -> None:
    few = search.replies <= FEW_REPLIES
    if few and for_depth:
        rate_for_depth(search, position)
    elif few and position.size > search.replies + search.tune[4]:
        rate_for_mean(search, position)
    else:
        scan(search, position, 0, 2 + position.size // 16)


@inline
def _estimate(search: Search, position: Position, parts: Position, count: int) -> float:
    """The mean that the parts' sizes suggest. Every secret has a little weight, even at zero."""
    total = 0.0
    for index in range(count):
        part = parts + index
        total += (part.weight + 0.01 * part.size) * (1 + COST_PER_BIT * search.logs[part.size])
    return total / (position.weight + 0.01 * position.size)


@entry
def shortlist(
    search: Search, position: Position, for_depth: int, wanted: int, tickets: Longs
) -> int:
    """Write tickets for at most `wanted` guesses that split differently, the most promising first.

    Returns their count. Guesses whose capacity bound cannot beat `upper` are left out.
    """
    _rate(search, position, for_depth)
    if not is_open(position):
        return 0
    mark = search.top
    pool = as_longs(take(search, 8 * position.matrix.stride))
    if search.places and position.depth < 3:
        # Early in a symmetric game the best columns are nearly all copies of a few.
        size = collect(search, position, 0, BARRED, pool, position.matrix.stride)[0]
        size = drop_symmetric(search, position, pool, size)
    else:
        size = collect_best(search, position, pool, min(8 * wanted + 8, position.matrix.stride))
    heapify(pool, size)
    shapes, mask = new_set(search, min(size, 2 * wanted + 4))
    rated = as_longs(take(search, 8 * min(size, 2 * wanted + 4)))
    keeps_order = for_depth and search.replies <= FEW_REPLIES
    count = 0
    while size and count < (wanted if keeps_order else 2 * wanted + 4):
        best, size, top = pop(pool, size), size - 1, search.top
        parts, part_count, bound = split(search, position, guess_on(best))
        shape = 0
        for index in range(part_count):
            shape += mix((parts + index).key_low)
        if bound < position.upper and is_new(shapes, mask, shape | 1):
            rank = int(_estimate(search, position, parts, part_count) * 1e9)
            rated[count] = best if keeps_order else ticket(rank, guess_on(best))
            count += 1
        search.top = top
    sort(rated, count)
    count = min(count, wanted)
    for index in range(count):
        tickets[index] = rated[index]
    search.top = mark
    return count
