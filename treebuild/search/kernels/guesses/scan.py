"""The one-ply bound: what capacity says of every guess's parts, for all guesses at once."""

from treebuild.native.language import entry, inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Cells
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
from treebuild.search.kernels.guesses.layers import (
    bound_from,
    cut_layers,
    scale,
    times,
    units_below,
)
from treebuild.search.kernels.guesses.light_scan import scan_in_one_pass, suits_one_pass
from treebuild.search.kernels.guesses.plane_scan import scan_planes, suits_planes
from treebuild.search.kernels.guesses.tallies import (
    BYTE_LIMIT,
    REPLIES_PER_TALLY,
    Counts,
    no_counts,
    repeats_by_pairs,
    repeats_by_sets,
    tally,
    tally_onto,
)
from treebuild.search.kernels.legality import is_avoiding
from treebuild.search.kernels.parts import offer
from treebuild.search.kernels.stack import uses
from treebuild.search.structs import FEW_REPLIES, Frame, Pruning, Search

_FANOUT = Pruning.FANOUT.value
_MOST_TIERS = 12
# Comparing rows in pairs is the quickest way up to these sizes, with many replies and with few.
_MOST_PAIRED = 24
_PAIRED_PAST_REPLIES = 5


@inline
def _beyond(counts: Counts, room: int) -> Vector:
    a, b, c, d, e = counts
    total = add_capped(subtract_floored(a, room), subtract_floored(b, room))
    total = add_capped(total, add_capped(subtract_floored(c, room), subtract_floored(d, room)))
    return short_lanes(add_capped(total, subtract_floored(e, room)))


@inline
def _tiers(counts: Counts, rows: int, position: Frame) -> tuple[Vector, Vector, Vector]:
    """Of five parts: the repeats, the excess, and the secrets that the cap has no room for."""
    repeats = excess = _beyond(counts, 1)
    unplaced = repeats if position.turns == 2 else short_lanes(0)
    room, turn = position.fanout + 1, 3
    while room < min(rows, BARRED) and turn < _MOST_TIERS:
        past = _beyond(counts, room)
        excess = add_capped(excess, past)
        if turn == position.turns:
            unplaced = past
        room, turn = room * position.fanout + 1, turn + 1
    return repeats, excess, unplaced


@inline
def _by_counts(
    search: Search, position: Frame, cells: Cells, rows: int
) -> tuple[Vector, Vector, Vector]:
    repeats = excess = unplaced = short_lanes(0)
    for reply in range(1, search.replies + 1, REPLIES_PER_TALLY):
        if rows <= BYTE_LIMIT:
            more = _tiers(tally(cells, search.starts, 0, rows, reply), rows, position)
        else:
            counts = tally_onto(no_counts(), cells, search.starts, 0, rows, reply)
            more = _tiers(counts, rows, position)
        repeats, excess = add_capped(repeats, more[0]), add_capped(excess, more[1])
        unplaced |= more[2]
    return repeats, excess, unplaced


@inline
def _measure(
    search: Search, position: Frame, start: int, layers: int, enough: Vector, weighted: bool
) -> tuple[Vector, Vector, Vector]:
    """Lower bounds on the repeats, the excess and the unplaced, for a block of columns.

    Lanes may be left undercounted once all have `enough` excess.
    """
    cells, size = position.matrix.cells + start, position.size
    if search.replies <= FEW_REPLIES and size > search.replies + _PAIRED_PAST_REPLIES:
        repeats = excess = unplaced = short_lanes(0)
        for layer in range(layers - 1, -1, -1):
            repeats, more, unplaced = _by_counts(search, position, cells, search.layers[2 * layer])
            excess = add_capped(excess, times(more, search.layers[2 * layer + 1]))
        return repeats, excess, unplaced
    if size <= (
        FEW_REPLIES + _PAIRED_PAST_REPLIES if search.replies <= FEW_REPLIES else _MOST_PAIRED
    ):
        repeats, excess = repeats_by_pairs(search, cells, size, enough, weighted)
    else:
        most_parts = position.matrix.most_parts[start // LANES]
        repeats = short_lanes(min(max(size - most_parts, 0), BARRED))
        excess = times(repeats, search.layers[1])
        if bits(excess < enough):
            repeats, excess = repeats_by_sets(search, cells, layers, most_parts, enough)
    return repeats, excess, repeats if position.turns == 2 else short_lanes(0)


@entry
def scan(search: Search, position: Frame, limit: int, margin: int) -> None:
    """Value every column, and raise `lower` and tighten `fanout` by what that shows.

    Every value gives a true bound. It is the full one-ply bound if it is under `limit`, or within
    `margin` mean weights of the best. The scan ends early if it settles the position.
    """
    # One pass leaves out what a poor guess loses, and so ranks guesses worse than it bounds them.
    if not margin and suits_one_pass(search, position):
        scan_in_one_pass(search, position, limit)
    elif suits_planes(search, position, limit):
        scan_planes(search, position, limit)
    else:
        _scan_cells(search, position, limit, margin)


@kernel
def _scan_cells(search: Search, position: Frame, limit: int, margin: int) -> None:
    view, size, values = position.matrix, position.size, search.values
    unit, top = scale(search, position)
    begin_scan(search, position, unit)
    layers = cut_layers(search, position, unit, 4 if search.replies <= FEW_REPLIES else 7)
    weighted = top != 1 or search.layers[1] != 1
    for row in range(size if weighted else 0):
        search.units[row] = units_below(search.weights[position.secrets[row]], unit)
    margin *= max(position.weight // (size * unit), 1) if weighted else 1
    # Once no secret can do better, any guess that tells all the secrets apart is optimal.
    twice = (1 + search.growth) * position.weight
    wants_perfect = position.lower >= twice and position.longest < position.turns
    wants_perfect &= size <= position.fanout
    best, fewest_repeats = BARRED, short_lanes(BARRED)
    avoiding = is_avoiding(search, position)
    # Later blocks hold guesses that can only be forced, which must settle nothing here.
    for start in range(0, view.columns, LANES):
        barred = illegal(search, position, start)
        if not bits(barred == 0):
            store(values + start, BARRED)
            continue
        bonus = load(search.bonuses + start)
        value = short_lanes(top + 1) - greater(bonus, 1) | barred
        enough = subtract_floored(short_lanes(min(max(limit, best + margin), BARRED)), value)
        if position.turns == 2:
            enough = lesser(enough, 1)
        repeats, excess, unplaced = _measure(search, position, start, layers, enough, weighted)
        fewest_repeats = lesser(fewest_repeats, add_capped(repeats, bonus != 0) | barred)
        barred = where(unplaced != 0, BARRED, barred | avoided(position, start, avoiding))
        # A lane that needs no repeats to be of no interest may not have been counted.
        perfect = bits(((repeats | barred) == 0) & (enough != 0)) if wants_perfect else 0
        if perfect:
            column = min(start + lowest_bit(perfect), view.columns - 1)
            offer(position, view.guess_of[column], twice)
            end_scan(search, position)
            return
        value = lesser(add_capped(value, excess), BARRED - 1) | barred
        store(values + start, value)
        if bits(value < best):
            best = least(value)
    end_scan(search, position)
    position.lower = max(position.lower, bound_from(search, position, best))
    position.scanned = 1
    if uses(search, _FANOUT):
        # A guess makes no more parts of a subset than of the whole.
        position.fanout = max(min(position.fanout, size - least(fewest_repeats)), 1)
