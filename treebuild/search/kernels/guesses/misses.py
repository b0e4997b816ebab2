"""The fewest misses: a secret costs its weight if it is still in play at the deadline.

A position's *chances* are the guesses that are left before the deadline. Every secret has a row of
its own here, so each needs one turn.
"""

from treebuild.native.language import entry, inline, inline_entry, lowest_bit
from treebuild.native.layout import LANES, Longs, Shorts
from treebuild.native.vectors import bits, least, lesser, load, short_lanes, where
from treebuild.search.kernels.guesses.columns import BARRED, collect, collect_best
from treebuild.search.kernels.guesses.layers import scale
from treebuild.search.kernels.guesses.misses_scan import (
    bound_columns,
    lightest_repeats,
    room_in,
    weigh_repeats,
)
from treebuild.search.kernels.guesses.ratings import rate_for_depth, rate_for_mean
from treebuild.search.kernels.hooks import narrow
from treebuild.search.kernels.legality import first_legal, is_avoided, is_avoiding
from treebuild.search.kernels.parts import group, offer, split
from treebuild.search.kernels.stack import as_longs, as_shorts, halted, mix, take, uses
from treebuild.search.kernels.symmetry import drop_symmetric, is_new, new_set
from treebuild.search.kernels.tickets import ANY_GUESS, best_of, guess_on, heapify, pop, ticket
from treebuild.search.structs import FEW_REPLIES, IMPOSSIBLE, NO_CAP, Frame, Pruning, Search

_MEMBERS, _SCAN = Pruning.MEMBERS.value, Pruning.SCAN.value
# A rank is a bound, and then a rating of this many bits.
_RATING_BITS = 16
_MOST_MEMBERS = 20
_SPARE_LOOKS = 3
# In choosing a guess, a bit that is left to learn of a secret counts as this much of a miss.
_MISSES_PER_BIT = 0.3


@inline
def _chances(search: Search, position: Frame) -> int:
    return search.deadline - position.depth


@inline_entry
def turn_cost(search: Search, position: Frame, guess: int) -> int:
    return position.weight if _chances(search, position) == 0 else 0


@inline_entry
def stage_of(search: Search, position: Frame) -> int:
    return max(min(_chances(search, position), position.size), -1) + 2


@inline
def _weight_from(search: Search, position: Frame, first: int) -> int:
    secrets, size, weights = position.secrets, position.size, search.weights
    lightest = weights[secrets[size - 1]]
    weight = lightest * max(size - first, 0)
    while first < size and weights[secrets[first]] > lightest:
        weight, first = weight + weights[secrets[first]] - lightest, first + 1
    return int(weight)


@inline_entry
def appraise(search: Search, position: Frame) -> None:
    """The chances find no more than their capacity, and at best the heaviest."""
    size, chances = position.size, _chances(search, position)
    room = room_in(chances, position.fanout, size)
    position.weight, position.longest = _weight_from(search, position, 0), 1
    position.lower = _weight_from(search, position, room) if chances >= 0 else 0
    position.upper = IMPOSSIBLE
    if position.turns < size:
        if room_in(position.turns, position.fanout, size) < size:
            position.lower = IMPOSSIBLE
        return
    # Every useful guess rules out a secret, so this cap binds no tree.
    position.turns = NO_CAP
    if size <= 2 or chances == 1:
        secret = first_legal(search, position)
        if chances == 1:
            position.lower = position.weight - search.weights[secret]
        position.upper, position.guess = position.lower, search.matrix.own_column[secret]
    elif chances <= 0 or chances >= size or position.weight == 0:
        position.upper, position.guess = position.lower, ANY_GUESS


@inline
def _unit(search: Search, position: Frame) -> int:
    """The weight that one step of a column's bound stands for."""
    if not uses(search, _SCAN):
        return 0
    return position.weight if _chances(search, position) == 1 else scale(search, position)[0]


@inline
def _bound_from(search: Search, position: Frame, steps: int) -> int:
    return IMPOSSIBLE if steps == BARRED else steps * _unit(search, position)


@inline
def _steps_to(search: Search, position: Frame, cutoff: int) -> int:
    unit = _unit(search, position)
    return min((cutoff + unit - 1) // unit, BARRED) if unit else BARRED * (cutoff > 0)


@inline
def _settle_two_chances(search: Search, position: Frame) -> None:
    """Each part wins one secret, so with even weights the guess of most parts is the best."""
    mark, view, unit = search.top, position.matrix, _unit(search, position)
    narrow(search, position, 0)
    repeats, guess = lightest_repeats(search, position, position.lower // unit if unit else 0)
    search.top, position.matrix = mark, view
    position.lower = max(position.lower, _bound_from(search, position, repeats))
    position.scanned = 1
    is_even = unit * position.size == position.weight and scale(search, position)[1] == 1
    # No part has more secrets than the repeats and one.
    if unit and is_even and repeats + 1 < min(position.turns, BARRED):
        offer(position, guess, unit * repeats)


@inline
def _try_members(search: Search, position: Frame, turns: int) -> None:
    """Nothing is missed if some secret leaves parts that `turns` can try one by one."""
    secrets, size, avoiding = position.secrets, position.size, is_avoiding(search, position)
    for member in range(size):
        guess, mark, largest = search.matrix.own_column[secrets[member]], search.top, 0
        parts, count = group(search, secrets, size, guess)
        for index in range(count):
            largest = max(largest, (parts + index).size)
        search.top = mark
        if largest < turns and not (avoiding and is_avoided(search, secrets[member])):
            offer(position, guess, 0)
            return


@entry
def settle(search: Search, position: Frame) -> None:
    chances = _chances(search, position)
    if chances == 2 and not position.scanned:
        _settle_two_chances(search, position)
    elif chances != 0 and position.lower == 0 and uses(search, _MEMBERS):
        turns = min(chances, position.turns) if chances > 0 else position.turns
        if position.size <= _MOST_MEMBERS:
            _try_members(search, position, turns)


@inline
def _scan(search: Search, position: Frame, limit: int) -> Shorts:
    """Raise `lower` by one ply. Returns the columns' bounds, on the stack."""
    bounds = as_shorts(take(search, 2 * position.matrix.stride))
    best = bound_columns(search, position, _chances(search, position), limit, bounds)
    position.lower = max(position.lower, _bound_from(search, position, best))
    position.scanned = 1
    return bounds


@entry
def glance(search: Search, position: Frame, cutoff: int) -> None:
    """A scan shows nothing unless some part may be too large for its chances."""
    chances, size = _chances(search, position), position.size
    counts_parts = search.replies <= FEW_REPLIES
    if chances == 2:
        _settle_two_chances(search, position)
    elif chances > 2 and counts_parts and size > 2 * room_in(chances - 1, position.fanout, size):
        mark, view = search.top, position.matrix
        narrow(search, position, 0)
        _scan(search, position, 0)
        search.top, position.matrix = mark, view


@inline
def _list_under(
    search: Search, position: Frame, bounds: Shorts, limit: int, tickets: Longs
) -> tuple[int, int]:
    """Tickets for the columns with bounds under `limit`, rated by their values.

    Returns their count, and the least of the other bounds.
    """
    view, count, others = position.matrix, 0, short_lanes(BARRED)
    for start in range(0, view.columns, LANES):
        block = load(bounds + start)
        others = lesser(others, where(block < limit, BARRED, block))
        chosen = bits(block < limit)
        while chosen and start + lowest_bit(chosen) < view.columns:
            column = start + lowest_bit(chosen)
            rank = bounds[column] << _RATING_BITS | search.values[column]
            tickets[count] = ticket(rank, view.guess_of[column])
            count, chosen = count + 1, chosen & chosen - 1
    return count, least(others)


@entry
def list_candidates(search: Search, position: Frame, cutoff: int, tickets: Longs) -> int:
    mark, limit = search.top, _steps_to(search, position, cutoff)
    bounds, count = _scan(search, position, limit), 0
    tickets[0] = position.lower
    if position.lower < cutoff:
        if search.replies <= FEW_REPLIES and min(_chances(search, position), position.turns) > 2:
            rate_for_mean(search, position)
        count, others = _list_under(search, position, bounds, limit, tickets)
        count = drop_symmetric(search, position, tickets, count)
        tickets[count] = _bound_from(search, position, others)
    search.top = mark
    return count


@inline_entry
def bound_on(search: Search, position: Frame, rank: int) -> int:
    return _bound_from(search, position, rank >> _RATING_BITS)


@inline
def _pool(search: Search, position: Frame, for_depth: int, wanted: int, pool: Longs) -> int:
    """Write tickets for about `wanted` of the guesses that look best, and return their count."""
    chances, stride = _chances(search, position), position.matrix.stride
    if chances == 1 and position.turns < NO_CAP:
        # Only a guess that may win is of use, unless the cap calls for another.
        return list_candidates(search, position, IMPOSSIBLE, pool)
    if search.replies > FEW_REPLIES or (chances == 2 and not for_depth):
        weigh_repeats(search, position, 0, 2 + position.size // 16)
    elif for_depth:
        rate_for_depth(search, position)
    else:
        rate_for_mean(search, position)
    if search.places and position.depth < 3:
        # Early in a symmetric game the best columns are nearly all copies of a few.
        count = collect(search, position, 0, BARRED, pool, stride)[0]
        return drop_symmetric(search, position, pool, count)
    return collect_best(search, position, pool, min(wanted, stride))


@inline
def _estimate(search: Search, position: Frame, parts: Frame, count: int) -> tuple[float, int]:
    """The bits that the parts leave to learn, by weight; and a number that equal splits share."""
    doubt, shape = 0.0, 0
    for index in range(count):
        part = parts + index
        doubt += (part.weight + 1e-3 * part.size) * search.logs[part.size]
        shape += mix(part.size ^ part.secrets[0] << 20 ^ part.secrets[part.size - 1] << 40)
    return doubt, shape | 1


@entry
def shortlist(search: Search, position: Frame, for_depth: int, wanted: int, tickets: Longs) -> int:
    mark, looks, count = search.top, wanted + _SPARE_LOOKS, 0
    pool = as_longs(take(search, 8 * position.matrix.stride + 8))
    size = _pool(search, position, for_depth, 2 * looks + 8, pool)
    heapify(pool, size)
    shapes, mask = new_set(search, min(size, looks))
    rated = as_longs(take(search, 8 * min(size, looks)))
    # In the last two turns the bound is nearly the whole truth.
    per_bit = _MISSES_PER_BIT if _chances(search, position) > 2 or for_depth else 1e-3
    while size and count < looks and not halted(search):
        guess, size, top = guess_on(pop(pool, size)), size - 1, search.top
        parts, part_count, bound = split(search, position, guess)
        doubt, shape = _estimate(search, position, parts, part_count)
        if bound < position.upper and is_new(shapes, mask, shape):
            share = (bound + per_bit * doubt) / (position.weight + 1e-3 * position.size)
            rated[count], count = ticket(int(share * 1e10), guess), count + 1
        search.top = top
    search.top = mark
    return best_of(rated, count, wanted, tickets)
