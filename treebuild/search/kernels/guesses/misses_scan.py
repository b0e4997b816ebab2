"""The one-ply bound on the misses, for all guesses at once.

A part misses all but the heaviest few that its turns have room for. With one turn the room is one
secret, so a guess misses just its repeats. Weights are cut into layers, as for the total.
"""

from treebuild.native.language import inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Cells, Shorts
from treebuild.native.vectors import (
    Vector,
    add_capped,
    bits,
    greater,
    least,
    lesser,
    load,
    short_lanes,
    store,
    subtract_floored,
    where,
)
from treebuild.search.kernels.guesses.columns import BARRED, avoided, begin_scan, end_scan, illegal
from treebuild.search.kernels.guesses.layers import cut_layers, scale, times, units_below
from treebuild.search.kernels.guesses.tallies import (
    REPLIES_IN_ONE_SET,
    REPLIES_PER_TALLY,
    no_counts,
    repeats_by_pairs,
    repeats_by_sets,
    repeats_in_one_set,
    tally_onto,
)
from treebuild.search.kernels.legality import is_avoiding
from treebuild.search.kernels.stack import uses
from treebuild.search.structs import FEW_REPLIES, Frame, Pruning, Search

_FANOUT, _TIGHT_ROOM = Pruning.FANOUT.value, Pruning.TIGHT_ROOM.value
_MOST_PAIRED = 24


@inline
def room_in(turns: int, fanout: int, enough: int) -> int:
    """The most secrets that so many turns can find, or at least `enough` if they can."""
    room = 0
    while turns > 0 and room < enough:
        room, turns = room * fanout + 1, turns - 1
    return room


@inline
def _repeats(
    search: Search, position: Frame, start: int, layers: int, enough: Vector, weighted: bool
) -> tuple[Vector, Vector]:
    cells, size = position.matrix.cells + start, position.size
    if search.replies < REPLIES_IN_ONE_SET and size > (_MOST_PAIRED if weighted else 4):
        return repeats_in_one_set(search, cells, layers)
    if size <= _MOST_PAIRED:
        return repeats_by_pairs(search, cells, size, enough, weighted)
    most_parts = position.matrix.most_parts[start // LANES]
    repeats = short_lanes(min(max(size - most_parts, 0), BARRED))
    weight = times(repeats, search.layers[1])
    if bits(weight < enough):
        return repeats_by_sets(search, cells, layers, most_parts, enough)
    return repeats, weight


@inline
def _begin(search: Search, position: Frame) -> tuple[int, bool]:
    """Returns the count of layers, and whether the secrets differ in weight."""
    unit, top = scale(search, position)
    begin_scan(search, position, unit)
    layers = cut_layers(search, position, unit, 7)
    weighted = top != 1 or search.layers[1] != 1
    for row in range(min(position.size, _MOST_PAIRED) if weighted else 0):
        search.units[row] = units_below(search.weights[position.secrets[row]], unit)
    return layers, weighted


@inline
def _as_value(position: Frame, repeats: Vector, weight: Vector, barred: Vector) -> Vector:
    value = lesser(weight, BARRED - 1) | barred
    return where(repeats != 0, BARRED, value) if position.turns == 2 else value


@kernel
def lightest_repeats(search: Search, position: Frame, good: int) -> tuple[int, int]:
    """The least that a legal guess's repeats weigh, in the unit of `scale`, and that guess.

    It stops at a guess that is `good`.
    """
    view, best, guess = position.matrix, BARRED, 0
    layers, weighted = _begin(search, position)
    avoiding, start = is_avoiding(search, position), 0
    while start < view.columns and best > good:
        barred = illegal(search, position, start) | avoided(position, start, avoiding)
        if bits(barred == 0):
            enough = subtract_floored(short_lanes(best), barred)
            repeats, weight = _repeats(search, position, start, layers, enough, weighted)
            value = _as_value(position, repeats, weight, barred)
            if bits(value < best):
                best = least(value)
                column = start + lowest_bit(bits(value == best))
                guess = view.guess_of[min(column, view.columns - 1)]
        start += LANES
    end_scan(search, position)
    return best, guess


@kernel
def weigh_repeats(search: Search, position: Frame, limit: int, margin: int) -> int:
    """Value each column by what its repeats weigh, and tighten `fanout`.

    A value may be too low unless it is under `limit`, or within `margin` of the best. Returns a
    number of parts, the win included, that no guess exceeds.
    """
    layers, weighted = _begin(search, position)
    avoiding, best = is_avoiding(search, position), BARRED
    fewest = fewest_losing = short_lanes(BARRED)
    for start in range(0, position.matrix.columns, LANES):
        value = barred = illegal(search, position, start)
        if bits(barred == 0):
            enough = subtract_floored(short_lanes(min(max(limit, best + margin), BARRED)), barred)
            repeats, weight = _repeats(search, position, start, layers, enough, weighted)
            wins = load(search.bonuses + start) != 0
            fewest = lesser(fewest, repeats | barred)
            fewest_losing = lesser(fewest_losing, add_capped(repeats, wins) | barred)
            barred |= avoided(position, start, avoiding)
            value = _as_value(position, repeats, weight, barred)
            if bits(value < best):
                best = least(value)
        store(search.values + start, value)
    end_scan(search, position)
    if uses(search, _FANOUT):
        # A guess makes no more parts of a subset than of the whole.
        position.fanout = max(min(position.fanout, position.size - least(fewest_losing)), 1)
    if not uses(search, _TIGHT_ROOM):
        return position.fanout + 1
    return min(position.size - least(fewest), position.fanout + 1)


@inline
def _overflow(search: Search, cells: Cells, layers: int, room: int) -> tuple[Vector, Vector]:
    """What the secrets weigh that are past the first `room` of their parts; the largest part."""
    total = largest = short_lanes(0)
    for reply in range(1, search.replies + 1, REPLIES_PER_TALLY):
        counts, first = no_counts(), 0
        for layer in range(layers - 1, -1, -1):
            rows = search.layers[2 * layer]
            counts, first = tally_onto(counts, cells, search.starts, first, rows, reply), rows
            a, b, c, d, e = counts
            past = add_capped(subtract_floored(a, room), subtract_floored(b, room))
            past = add_capped(past, subtract_floored(c, room))
            past = add_capped(past, subtract_floored(d, room))
            past = add_capped(past, subtract_floored(e, room))
            total = add_capped(total, times(past, search.layers[2 * layer + 1]))
        a, b, c, d, e = counts
        largest = greater(greater(greater(largest, a), greater(b, c)), greater(d, e))
    return total, largest


@inline
def _part_room(position: Frame, turns: int, most_parts: int) -> int:
    """As `room_in`, but two turns find only as many secrets as a guess makes parts."""
    room = min(turns, 1)
    if turns > 1:
        room = most_parts
        for _ in range(2, min(turns, position.size)):
            room = min(room * position.fanout + 1, position.size)
    return min(room, BARRED)


@kernel
def bound_columns(search: Search, position: Frame, chances: int, limit: int, bounds: Shorts) -> int:
    """Write a bound for each column, and return the least. Values are left as by `weigh_repeats`.

    Bounds are in the unit of `scale`. With one chance they are 1 where a guess misses everything.
    """
    most_parts = weigh_repeats(search, position, limit if chances == 2 else BARRED, 0)
    room = _part_room(position, chances - 1, most_parts)
    cap_room = _part_room(position, position.turns - 1, most_parts)
    is_crowded = chances > 2 and position.size > room
    counts_parts = search.replies <= FEW_REPLIES and (is_crowded or position.size > cap_room)
    layers, best = _begin(search, position)[0], short_lanes(BARRED)
    for start in range(0, position.matrix.columns, LANES):
        value = load(search.values + start)
        bound = value if chances == 2 else where(value == BARRED, BARRED, short_lanes(0))
        if chances == 1:
            bound |= short_lanes(load(search.bonuses + start) == 0)
        if counts_parts and bits(bound < BARRED):
            cells = position.matrix.cells + start
            past, largest = _overflow(search, cells, layers if is_crowded else 1, room)
            bound = greater(bound, lesser(past, BARRED - 1)) if is_crowded else bound
            bound = where(largest > cap_room, BARRED, bound)
        store(bounds + start, bound)
        best = lesser(best, bound)
    end_scan(search, position)
    return int(least(best))
