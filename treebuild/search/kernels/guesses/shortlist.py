"""The few guesses that a search of limited width tries."""

from treebuild.native.language import inline, log2
from treebuild.native.layout import Longs
from treebuild.search.kernels.guesses.blind import bar_blind
from treebuild.search.kernels.guesses.columns import BARRED, collect, collect_best
from treebuild.search.kernels.guesses.endgames import (
    endgame_load,
    endgames_lead,
    try_endgames,
    weigh_endgames,
)
from treebuild.search.kernels.guesses.ratings import COST_PER_BIT, rate_for_depth, rate_for_mean
from treebuild.search.kernels.guesses.scan import scan
from treebuild.search.kernels.hooks import settle
from treebuild.search.kernels.parts import is_open, split
from treebuild.search.kernels.stack import as_longs, halted, mix, take
from treebuild.search.kernels.symmetry import drop_symmetric, is_new, new_set
from treebuild.search.kernels.tickets import best_of, guess_on, heapify, pop, ticket
from treebuild.search.structs import CONSISTENT, FEW_REPLIES, IMPOSSIBLE, NO_CAP, Frame, Search

_MOST_MEAN = 1e4
# Up to this size the one-ply bound orders guesses as well as the rating, and is cheaper.
_SCANNED_PAST_REPLIES = 40
# A small part that its own secrets do not settle costs this much more a secret, for each secret.
_SMALL_GAP = 0.05
_SMALL_SIZE = 8
# More would choose better, but not by as much as their splits cost.
_SPARE_LOOKS = 3
_SPARE_SCREENED = 100


@inline
def _rate(search: Search, position: Frame, for_depth: int) -> None:
    few = search.replies <= FEW_REPLIES
    if few and for_depth:
        rate_for_depth(search, position)
    elif few and position.size > search.replies + _SCANNED_PAST_REPLIES:
        rate_for_mean(search, position)
    elif for_depth and search.growth == 1:
        scan(search, position, BARRED, 0)
    else:
        scan(search, position, 0, 2 + position.size // 16)
    bar_blind(search, position)
    weigh_endgames(search, position, for_depth)


@inline
def _usual_gap(search: Search, size: int, fanout: int) -> float:
    """By how much the total of so many secrets of weight 1 tends to pass their capacity bound."""
    gap = _SMALL_GAP * min(size, _SMALL_SIZE) * size
    if size > fanout + 2:
        capacity = room = 0
        while room < size:
            capacity += size - room
            room = room * fanout + 1
        gap = max(gap, size * (1 + COST_PER_BIT * search.logs[size]) - capacity)
    return gap


@inline
def _expected_total(search: Search, part: Frame) -> float:
    """The bound, which knows what heavy secrets save, plus the usual gap of each layer."""
    if is_open(part):
        settle(search, part)
    total, rows, below = 1.0 * part.lower, part.size * is_open(part), 0
    while rows > 2:
        weight = search.weights[part.secrets[rows - 1]]
        if weight > below:
            total += (weight - below) * _usual_gap(search, rows, part.fanout)
        below, rows = weight, rows - 1 - rows // 8
    return total


@inline
def _estimate(search: Search, position: Frame, parts: Frame, count: int) -> float:
    """The mean that the parts suggest. Every secret has a little weight, even at zero."""
    total = 0.0
    for index in range(count):
        part = parts + index
        total += _expected_total(search, part) + 0.001 * part.size * search.logs[part.size]
    return min(total / (position.weight + 0.001 * position.size), _MOST_MEAN)


@inline
def _endgame_rank(search: Search, parts: Frame, count: int) -> int:
    squares = 1.0
    for index in range(count):
        load = endgame_load(search, parts + index)
        squares += load * load
    return int(log2(squares) * 1e6)


@inline
def _is_some_refuted(search: Search, parts: Frame, count: int) -> bool:
    for index in range(count):
        try_endgames(search, parts + index)
        if (parts + index).lower == IMPOSSIBLE:
            return True
    return False


@inline
def _outline(part: Frame) -> int:
    """A number that equal parts share, and unequal ones seldom do."""
    secrets, size = part.secrets, part.size
    return mix(size ^ secrets[0] << 14 ^ secrets[size >> 1] << 30 ^ secrets[size - 1] << 46)


@inline
def _pool(search: Search, position: Frame, wanted: int) -> tuple[Longs, int]:
    """A heap of the best columns of the last scan."""
    stride = position.matrix.stride
    pool = as_longs(take(search, 8 * stride))
    if search.places and position.depth < 3:
        # Early in a symmetric game the best columns are nearly all copies of a few.
        size = collect(search, position, 0, BARRED, pool, stride)[0]
        size = drop_symmetric(search, position, pool, size)
    else:
        size = collect_best(search, position, pool, min(wanted, stride))
    heapify(pool, size)
    return pool, size


@inline
def list_promising(
    search: Search, position: Frame, for_depth: int, wanted: int, tickets: Longs
) -> int:
    """Write tickets for at most `wanted` guesses that split differently, the most promising first.

    Returns their count. Guesses whose capacity bound cannot beat `upper` are left out.
    """
    _rate(search, position, for_depth)
    if not is_open(position):
        return 0
    mark = search.top
    keeps_order = for_depth and (search.replies <= FEW_REPLIES or search.growth == 1)
    looks = wanted if keeps_order else wanted + _SPARE_LOOKS
    if search.replies <= FEW_REPLIES and position.size > 1000:
        # Here the rating knows as much as a split would tell.
        looks = wanted
    by_endgames = for_depth and endgames_lead(search) and search.guess_rule == CONSISTENT
    if by_endgames:
        looks = 32 * wanted + 64
    # A race would lose its places to guesses that break the cap. A fit tries their parts itself.
    screens = endgames_lead(search) and position.weight > 0 and 3 < position.turns < NO_CAP
    pool, size = _pool(search, position, 2 * looks + 8 + _SPARE_SCREENED * screens)
    shapes, mask = new_set(search, min(size, looks))
    rated = as_longs(take(search, 8 * min(size, looks)))
    count = 0
    while size and count < looks and not halted(search):
        best, size, top = pop(pool, size), size - 1, search.top
        parts, part_count, bound = split(search, position, guess_on(best))
        shape = 0
        for index in range(part_count):
            shape += _outline(parts + index)
        if screens and _is_some_refuted(search, parts, part_count):
            bound = IMPOSSIBLE
        if bound < position.upper and is_new(shapes, mask, shape | 1):
            if by_endgames:
                best = ticket(_endgame_rank(search, parts, part_count), guess_on(best))
            elif not keeps_order:
                best = ticket(
                    int(_estimate(search, position, parts, part_count) * 1e8), guess_on(best)
                )
            rated[count] = best
            count += 1
        search.top = top
    search.top = mark
    return best_of(rated, count, wanted, tickets)
