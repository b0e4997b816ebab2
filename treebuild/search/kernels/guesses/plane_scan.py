"""The scan of a small position with few replies, which counts for 256 guesses at a time.

Each reply has a counter of a few planes. It starts below zero by the room that a part has for its
first two turns, so what it shows after passing zero is that part's excess.
"""

from treebuild.native.instructions import majority
from treebuild.native.language import inline, kernel
from treebuild.native.layout import LANES, PLANE_WORDS, Longs, words_in
from treebuild.native.planes import (
    MOST_BITS,
    Plane,
    any_bit,
    get_plane,
    new_number,
    plane_of,
    set_plane,
)
from treebuild.native.vectors import (
    add_capped,
    bits,
    booleans,
    byte_lanes,
    least,
    lesser,
    load,
    short_lanes,
    store,
    where,
)
from treebuild.search.kernels.guesses.columns import BARRED, bar_illegal
from treebuild.search.kernels.guesses.layers import (
    bound_from,
    cut_layers,
    scale,
    times,
    units_above,
)
from treebuild.search.kernels.guesses.tallies import repeats_by_pairs
from treebuild.search.kernels.stack import as_longs, as_view, take, uses
from treebuild.search.structs import ANY, FEW_REPLIES, NO_CAP, Frame, Pruning, Search, View

_PLANES, _FANOUT = Pruning.PLANES.value, Pruning.FANOUT.value
_RUN = PLANE_WORDS * LANES
_GROUP = 8
_SUMS = MOST_BITS + 1
_VIEW_WORDS = words_in(View)
# Planes pay only while they stay in the processor's cache.
_MOST_BYTES = 4 << 20
# A look in the memo takes about as long as a scan of this many cells.
_CELLS_PER_LOOK = 18_000
_MOST_FORGOTTEN = 30


@kernel
def add_planes(search: Search, position: Frame) -> None:
    """Give `position` a view with the planes of its rows, unless it has one or is too large."""
    old, replies = position.matrix, search.replies
    if old.has_planes or replies > FEW_REPLIES or position.size <= position.fanout + 1:
        return
    blocks = (old.columns + _RUN - 1) // _RUN * PLANE_WORDS
    row_words = blocks * (replies + 1)
    needed = 8 * row_words * (position.size + 1)
    if needed > min(_MOST_BYTES, (search.end - search.top) // 2) or not uses(search, _PLANES):
        return
    search.work += position.size * row_words // 4
    words = as_longs(take(search, 8 * _VIEW_WORDS))
    for index in range(_VIEW_WORDS):
        words[index] = as_longs(old)[index]
    view = position.matrix = as_view(words)
    view.has_planes, view.planes = 1, as_longs(take(search, needed))
    view.plane_start = as_longs(take(search, 8 * search.secret_count))
    view.least_remembered = min(_CELLS_PER_LOOK // view.columns, _MOST_FORGOTTEN)
    for index in range(row_words):
        view.planes[index] = 0
    for row in range(position.size):
        secret = position.secrets[row]
        view.plane_start[secret] = (row + 1) * row_words
        cells, planes = view.cells + view.row_start[secret], view.planes + (row + 1) * row_words
        for block in range(blocks):
            block_cells = load(cells + min(block * LANES, view.stride - LANES))
            words = planes + (block & -PLANE_WORDS) * (replies + 1) + (block & PLANE_WORDS - 1)
            for reply in range(replies + 1):
                words[reply * PLANE_WORDS] = bits(block_cells == reply)


@inline
def _add(number: Longs, place: int, a: Plane, b: Plane) -> Plane:
    """Add two bits at `place`, and return the carry."""
    before = get_plane(number, place)
    set_plane(number, place, before ^ a ^ b)
    return majority(before, a, b)


@inline
def _carry(number: Longs, lowest: int, width: int, carry: Plane) -> Plane:
    """Add one bit at the place `lowest`, and return the overflow."""
    for place in range(lowest, width):
        before = get_plane(number, place)
        set_plane(number, place, before ^ carry)
        carry &= before
    return carry


@inline
def _add_four(counter: Longs, planes: Longs, starts: Longs) -> Plane:
    first = _add(counter, 0, get_plane(planes + starts[0], 0), get_plane(planes + starts[1], 0))
    second = _add(counter, 0, get_plane(planes + starts[2], 0), get_plane(planes + starts[3], 0))
    return _add(counter, 1, first, second)


@inline
def _count(counter: Longs, width: int, planes: Longs, starts: Longs, rows: int) -> Plane:
    """Add each row's plane to `counter`. Returns the lanes where it overflowed."""
    overflow = plane_of(0)
    for row in range(0, rows, _GROUP):
        first = _add_four(counter, planes, starts + row)
        carry = _add(counter, 2, first, _add_four(counter, planes, starts + row + 4))
        overflow |= _carry(counter, 3, width, carry)
    return overflow


@inline
def _is_even(search: Search, position: Frame) -> bool:
    return bool(search.weights[position.secrets[0]] * position.size == position.weight)


@inline
def _given(planes: Longs, starts: Longs, rows: int) -> Plane:
    """The lanes where some row's plane is set."""
    given = plane_of(0)
    for row in range(0, rows, 4):
        given |= get_plane(planes + starts[row], 0) | get_plane(planes + starts[row + 1], 0)
        given |= get_plane(planes + starts[row + 2], 0) | get_plane(planes + starts[row + 3], 0)
    return given


@inline
def _sum_excess(
    search: Search, position: Frame, rows: int, reach: int, width: int, doubled: int
) -> int:
    """Write to `search.sums`, for each guess, its empty parts plus its excess past the second turn.

    If the first `doubled` secrets weigh twice as much as all the others, wins count too: a guess
    gets 2 more unless it wins, and 1 more unless it wins one of those. With -1 they do not count.
    The last plane says where the cap is broken. Turns count only while their room is under `reach`.
    With a `reach` of 0 no excess does. Returns a number of parts that no guess exceeds.
    """
    view, replies, fanout, turns = position.matrix, search.replies, position.fanout, position.turns
    planes, starts, sums = view.planes, search.starts, search.sums
    start, counter, total = new_number(), new_number(), new_number()
    for place in range(width):
        set_plane(start, place, plane_of(-(-1 - fanout >> place & 1)))
    none_empty = one_empty = plane_of(0)
    for _ in range(0, view.columns, _RUN):
        for place in range(width):
            set_plane(total, place, plane_of(0))
        if doubled >= 0:
            set_plane(total, 1, _given(planes, starts, rows) ^ -1)
        if doubled > 0:
            heavy_wins = plane_of(0)
            for row in range(doubled):
                heavy_wins |= get_plane(planes + starts[row], 0)
            set_plane(total, 0, heavy_wins ^ -1)
        unplaced, full, nearly_full = plane_of(0), plane_of(-1), plane_of(-1)
        for _reply in range(replies):
            planes = planes + PLANE_WORDS
            if reach == 0:
                given = _given(planes, starts, rows)
                _carry(total, 0, width, given ^ -1)
                full, nearly_full = full & given, full | (nearly_full & given)
                continue
            for place in range(width):
                set_plane(counter, place, get_plane(start, place))
            past = given = _count(counter, width, planes, starts, rows)
            for place in range(width):
                given |= get_plane(counter, place) ^ get_plane(start, place)
            full, nearly_full = full & given, full | (nearly_full & given)
            carry, room, turn = given ^ -1, fanout + 1, 3
            while True:
                for place in range(width):
                    carry = _add(total, place, get_plane(counter, place) & past, carry)
                for place in range(width if turn == turns else 0):
                    unplaced |= get_plane(counter, place) & past
                step = room * fanout + 1 - room
                if room + step >= reach:
                    break
                carry = plane_of(0)
                for place in range(width):
                    carry = _add(counter, place, plane_of(-(-step >> place & 1)), carry)
                past, carry, room, turn = past & carry, plane_of(0), room + step, turn + 1
        for place in range(width):
            set_plane(sums, place, get_plane(total, place))
        set_plane(sums, MOST_BITS, unplaced)
        none_empty, one_empty = none_empty | full, one_empty | nearly_full
        planes, sums = planes + PLANE_WORDS, sums + _SUMS * PLANE_WORDS
    return int(replies - 2 + any_bit(none_empty) + any_bit(one_empty))


@inline
def _add_layer(
    search: Search, position: Frame, layer: int, reach: int, top: int, width: int
) -> int:
    """Add to `search.values` the excess of one layer. Under weights, no guess is taken to win."""
    rows, thickness = search.layers[2 * layer], search.layers[2 * layer + 1]
    parts = _sum_excess(search, position, rows, reach, width, int(_is_even(search, position)) - 1)
    values, sums, repeats = search.values, search.sums, rows - search.replies
    if _is_even(search, position):
        top, repeats = 0, repeats - 1
    for block in range((position.matrix.columns + LANES - 1) >> 6):
        words = sums + (block & -PLANE_WORDS) * _SUMS + (block & PLANE_WORDS - 1)
        total = byte_lanes(0)
        for place in range(width):
            total = where(booleans(words[place * PLANE_WORDS]), total + (1 << place), total)
        before = load(values + block * LANES) if layer else short_lanes(top)
        value = add_capped(before, times(short_lanes(total) + repeats, thickness))
        store(values + block * LANES, value)
    return parts


@inline
def _most_summed(search: Search, position: Frame, rows: int, reach: int) -> int:
    room = position.fanout + 1
    most = search.replies + 3 + max(rows - room, room)
    while room * position.fanout + 1 < reach and most < 1 << MOST_BITS:
        room = room * position.fanout + 1
        most += rows - room
    return most


@inline
def _reach(position: Frame, rows: int, thorough: int) -> int:
    """A good guess has no part of over half the rows, so only a thorough scan looks for one."""
    return rows if thorough or position.turns < MOST_BITS else rows >> 1


@inline
def suits_planes(search: Search, position: Frame, thorough: int) -> bool:
    """Smaller positions, and the last two turns, may be settled by the scan that looks for that."""
    if not position.matrix.has_planes or position.size <= position.fanout or position.turns <= 2:
        return False
    reach = _reach(position, position.size, thorough)
    return _most_summed(search, position, position.size, reach) < 1 << MOST_BITS


@inline
def _add_small_layer(search: Search, position: Frame, rows: int, thickness: int) -> None:
    view, values, starts = position.matrix, search.values, search.starts
    for row in range(rows):
        starts[row] = view.row_start[position.secrets[row]]
    for start in range(0, view.columns, LANES):
        repeats = repeats_by_pairs(search, view.cells + start, rows, short_lanes(BARRED), False)[0]
        store(values + start, add_capped(load(values + start), times(repeats, thickness)))


@inline
def _find_rows(search: Search, position: Frame) -> None:
    """Empty rows fill the last group."""
    starts, plane_start, secrets = search.starts, position.matrix.plane_start, position.secrets
    for row in range(position.size):
        starts[row] = plane_start[secrets[row]]
    for row in range(_GROUP):
        starts[position.size + row] = 0


@kernel
def scan_planes(search: Search, position: Frame, thorough: int) -> None:
    """As `scan`. Unless `thorough`, only the best values are the full one-ply bound."""
    view, size, secrets = position.matrix, position.size, position.secrets
    values, starts, own_column = search.values, search.starts, view.own_column
    unit, top = scale(search, position)
    search.nodes, fanout = search.nodes + 1, position.fanout
    _find_rows(search, position)
    for layer in range(cut_layers(search, position, unit, 5 if thorough else 4)):
        rows, thickness = search.layers[2 * layer], search.layers[2 * layer + 1]
        search.work += (rows + 16) * view.stride >> 8
        if layer and rows <= position.fanout + 1:
            _add_small_layer(search, position, rows, thickness)
            continue
        for row in range(_GROUP if layer else 0):
            starts[rows + row] = 0
        reach = _reach(position, rows, thorough)
        most = _most_summed(search, position, rows, reach)
        # Each width is compiled apart, so that its counters stay in registers.
        if most < 32:
            parts = _add_layer(search, position, layer, reach, top, 5)
        elif most < 64:
            parts = _add_layer(search, position, layer, reach, top, 6)
        else:
            parts = _add_layer(search, position, layer, reach, top, MOST_BITS)
        for row in range(rows if layer else 0):
            values[own_column[secrets[row]]] -= thickness
        if layer == 0:
            fanout = parts
            for block in range(view.stride >> 6 if position.turns < NO_CAP else 0):
                word = (block & -PLANE_WORDS) * _SUMS + (block & PLANE_WORDS - 1)
                search.unplaced[block] = search.sums[word + MOST_BITS * PLANE_WORDS]
    # A guess that wins saves its secret's weight, and that secret is no repeat.
    weights, lightest = search.weights, search.layers[1]
    for row in range(0 if _is_even(search, position) else size):
        units = units_above(weights[secrets[row]], unit) if top > lightest else top
        values[own_column[secrets[row]]] -= units + lightest
    if position.turns < NO_CAP:
        for start in range(0, view.columns, LANES):
            value = lesser(load(values + start), BARRED - 1)
            store(values + start, where(booleans(search.unplaced[start >> 6]), BARRED, value))
    if search.guess_rule != ANY or search.avoids:
        bar_illegal(search, position)
    best = short_lanes(BARRED)
    for start in range(0, view.columns, LANES):
        best = lesser(best, load(values + start))
    conclude(search, position, least(best), fanout)


@inline
def conclude(search: Search, position: Frame, least_value: int, parts: int) -> None:
    position.lower = max(position.lower, bound_from(search, position, least_value))
    position.scanned = 1
    if uses(search, _FANOUT):
        # A guess makes no more parts of a subset than of the whole.
        position.fanout = max(min(position.fanout, parts), 1)


@inline
def _least_sum(search: Search, position: Frame, reach: int, width: int) -> tuple[int, int]:
    """The least that `_sum_excess` writes, and what it returns."""
    doubled = 0 if _is_even(search, position) else position.weight - position.size
    parts = _sum_excess(search, position, position.size, reach, width, doubled)
    sums, least_sum = search.sums, 1 << width
    for _ in range(0, position.matrix.columns, _RUN):
        # From the highest bit down, keep the lanes that have a 0 there, if any has.
        lanes, lowest = plane_of(-1), 0
        for place in range(width - 1, -1, -1):
            zeros = lanes & (get_plane(sums, place) ^ -1)
            bit = 1 - any_bit(zeros)
            lanes, lowest = zeros | lanes & plane_of(-bit), 2 * lowest + bit
        sums, least_sum = sums + _SUMS * PLANE_WORDS, min(least_sum, lowest)
    return least_sum, parts


@inline
def suits_a_glance(search: Search, position: Frame) -> bool:
    """The weights are even, or but for a few that are 2 they are 1, as with pairs of anagrams."""
    secrets, size = position.secrets, position.size
    is_doubled = search.weights[secrets[0]] == 2 and search.weights[secrets[size - 1]] == 1
    is_level = _is_even(search, position) or (is_doubled and 3 * position.weight <= 4 * size)
    is_plain = search.guess_rule == ANY and position.turns == NO_CAP
    return is_level and is_plain and suits_planes(search, position, 0)


@kernel
def glance_at_planes(search: Search, position: Frame) -> None:
    """Raise `lower` by the least value of a quick scan, without working out the others.

    Avoided guesses count too, and a heavier secret's repeat only once. Both only lower the bound.
    """
    size, fanout = position.size, position.fanout
    _find_rows(search, position)
    search.nodes += 1
    search.work += (size + 16) * position.matrix.stride >> 8
    reach = _reach(position, size, 0)
    most = _most_summed(search, position, size, reach)
    if size <= min(3 * fanout + 2, fanout * (fanout + 2) // 2):
        # The best guess nearly always has room for its parts, so only the empty ones count.
        least_sum, parts = _least_sum(search, position, 0, 6)
    elif most < 32:
        least_sum, parts = _least_sum(search, position, reach, 5)
    elif most < 64:
        least_sum, parts = _least_sum(search, position, reach, 6)
    else:
        least_sum, parts = _least_sum(search, position, reach, MOST_BITS)
    conclude(search, position, least_sum + size - search.replies - 1, parts)
