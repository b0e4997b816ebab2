"""What every scan of the columns begins and ends with.

A scan leaves a 16-bit value for each column in `search.values`, and lower is better.
"""

from treebuild.native.language import count_ones, inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Longs
from treebuild.native.vectors import (
    Vector,
    bits,
    least,
    lesser,
    load,
    short_lanes,
    store,
    where,
)
from treebuild.search.kernels.legality import breaks_hints, is_avoiding, is_ruled_out
from treebuild.search.kernels.tickets import ticket
from treebuild.search.structs import CONSISTENT, ULTRA, Frame, Search

# The value of a guess that is illegal, or is proven to break the depth cap.
BARRED = 0xFFFF


@inline
def begin_scan(search: Search, position: Frame, unit: int) -> None:
    """Find the rows, and mark each column that wins with 1 + the winner's weight in `unit`s."""
    view = position.matrix
    for index in range(position.size):
        secret = position.secrets[index]
        search.starts[index] = view.row_start[secret]
        weight = search.weights[secret]
        units = 1 if unit == 0 or weight == unit else (weight + unit - 1) // unit
        search.bonuses[view.own_column[secret]] = 1 + units
    if search.guess_rule == ULTRA:
        for column in range(view.columns):
            search.ruled_out[column] = BARRED * is_ruled_out(position, column)
        for column in range(view.columns, view.stride):
            search.ruled_out[column] = BARRED


@inline
def clear_marks(search: Search, position: Frame) -> None:
    for index in range(position.size):
        search.bonuses[position.matrix.own_column[position.secrets[index]]] = 0


@inline
def end_scan(search: Search, position: Frame) -> None:
    clear_marks(search, position)
    search.nodes += 1
    search.work += (position.size + 4) * position.matrix.stride // LANES


@inline
def illegal(search: Search, position: Frame, start: int) -> Vector:
    """For the block of columns at `start`: BARRED where the guess rule forbids it, else 0."""
    if search.guess_rule == CONSISTENT:
        return where(load(search.bonuses + start) == 0, BARRED, short_lanes(0))
    if search.guess_rule == ULTRA:
        return load(search.ruled_out + start)
    if position.matrix.hint_bytes:
        return where(breaks_hints(position, start), BARRED, short_lanes(0))
    return short_lanes(0)


@inline
def avoided(position: Frame, start: int, avoiding: bool) -> Vector:
    """The same for avoided guesses, where `is_avoiding` holds."""
    return load(position.matrix.avoided + start) if avoiding else short_lanes(0)


@kernel
def bar_illegal(search: Search, position: Frame) -> None:
    """For a scan that has valued every column alike."""
    begin_scan(search, position, 0)
    avoiding = is_avoiding(search, position)
    for start in range(0, position.matrix.columns, LANES):
        barred = illegal(search, position, start) | avoided(position, start, avoiding)
        store(search.values + start, load(search.values + start) | barred)
    clear_marks(search, position)


@inline
def _bar_padding(search: Search, position: Frame) -> None:
    for column in range(position.matrix.columns, position.matrix.stride):
        search.values[column] = BARRED


@kernel
def collect(
    search: Search, position: Frame, low: int, limit: int, tickets: Longs, room: int
) -> tuple[int, int]:
    """Write tickets for at most `room` columns with values from `low` to just under `limit`.

    Returns their count, and the least value at or over the limit.
    """
    _bar_padding(search, position)
    view, values = position.matrix, search.values
    count, next_value = 0, short_lanes(BARRED)
    for start in range(0, view.stride, LANES):
        block = load(values + start)
        next_value = lesser(next_value, where(block < limit, BARRED, block))
        chosen = bits((block < limit) & (block >= low))
        while chosen and count < room:
            column = start + lowest_bit(chosen)
            tickets[count] = ticket(values[column], view.guess_of[column])
            count += 1
            chosen &= chosen - 1
    return count, least(next_value)


@kernel
def collect_best(search: Search, position: Frame, tickets: Longs, wanted: int) -> int:
    """Write tickets for the `wanted` best columns that are not barred, and return their count."""
    _bar_padding(search, position)
    stride, lowest = position.matrix.stride, short_lanes(BARRED)
    for start in range(0, stride, LANES):
        lowest = lesser(lowest, load(search.values + start))
    # Fewer than `wanted` values are under `low`. Gallop, then bisect, to the last such `low`.
    low, high, step = least(lowest), BARRED, 1
    while low + 1 < high:
        middle = min(low + step, (low + high) // 2)
        under = 0
        for start in range(0, stride, LANES):
            under += count_ones(bits(load(search.values + start) < middle))
        if under < wanted:
            low, step = middle, 4 * step
        else:
            high = middle
    count = collect(search, position, 0, low, tickets, wanted)[0]
    return count + collect(search, position, low, high, tickets + count, wanted - count)[0]
