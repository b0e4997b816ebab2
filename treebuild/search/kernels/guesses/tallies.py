"""The inner loops: how 64 guesses at a time split a set of rows.

`cells` points at a block of columns, and `starts` holds each row's offset from there. A *repeat*
is a secret whose reply an earlier secret also gives, so parts and repeats add up to the rows.
"""

from treebuild.native.instructions import REGISTER_BYTES, table_of
from treebuild.native.language import inline, prefetch
from treebuild.native.layout import LANES, Cells, Longs
from treebuild.native.vectors import (
    Vector,
    add_capped,
    bits,
    byte_lanes,
    cell_lanes,
    count_bits,
    lesser,
    load,
    short_lanes,
    store,
    where,
)
from treebuild.search.kernels.guesses.layers import times
from treebuild.search.structs import Search

REPLIES_PER_TALLY = 5
REPLIES_IN_ONE_SET = 16
BYTE_LIMIT = 255
Counts = tuple[Vector, Vector, Vector, Vector, Vector]
Sets = tuple[Vector, Vector, Vector, Vector, Vector, Vector, Vector, Vector]

# Narrower registers would not hold eight sets.
_SET_REPLIES = 64 if REGISTER_BYTES == LANES else 32
_BITS = [1 << place for place in range(8)]
_low_bit, _high_bit = (
    table_of(entries, any_byte=_SET_REPLIES == 32) for entries in (_BITS, [0] * 8 + _BITS)
)
_first_half, _second_half = table_of(_BITS), table_of([0] * 8 + _BITS)
_is_0, _is_1, _is_2, _is_3 = (table_of([0] * pair + [255]) for pair in range(4))


@inline
def tally(cells: Cells, starts: Longs, first: int, last: int, reply: int) -> Counts:
    """How often `reply` and the next four occur in at most 255 rows, in bytes."""
    a = b = c = d = e = byte_lanes(0)
    for row in range(first, last):
        prefetch(cells + starts[row] + 2 * LANES)
        replies = load(cells + starts[row])
        a += replies == reply
        b += replies == reply + 1
        c += replies == reply + 2
        d += replies == reply + 3
        e += replies == reply + 4
    return a, b, c, d, e


@inline
def no_counts() -> Counts:
    zero = short_lanes(0)
    return zero, zero, zero, zero, zero


@inline
def tally_onto(
    counts: Counts, cells: Cells, starts: Longs, first: int, last: int, reply: int
) -> Counts:
    """`counts` plus a tally of any number of rows, in 16 bits that saturate."""
    a, b, c, d, e = counts
    for start in range(first, last, BYTE_LIMIT):
        more = tally(cells, starts, start, min(last, start + BYTE_LIMIT), reply)
        a, b, c = add_capped(a, more[0]), add_capped(b, more[1]), add_capped(c, more[2])
        d, e = add_capped(d, more[3]), add_capped(e, more[4])
    return a, b, c, d, e


@inline
def _weigh(excess: Vector, nearest: Vector, units: int) -> Vector:
    return where(nearest == 0, excess + units, excess)


@inline
def repeats_by_pairs(
    search: Search, cells: Cells, size: int, enough: Vector, weighted: bool
) -> tuple[Vector, Vector]:
    """The repeats among a few rows, by comparing every two, and what they weigh.

    Once every lane has `enough` weight, it may stop counting.
    """
    starts, tile, units = search.starts, search.tile, search.units
    repeats, excess = byte_lanes(0), short_lanes(0)
    enough_repeats, head = byte_lanes(lesser(enough, BYTE_LIMIT)), size & 3
    for row in range(head):
        replies, nearest = load(cells + starts[row]), cell_lanes(1)
        for earlier in range(row):
            nearest = lesser(nearest, replies ^ load(tile + earlier * LANES))
        store(tile + row * LANES, replies)
        repeats += nearest == 0
        excess = _weigh(excess, nearest, units[row]) if weighted else excess
    for row in range(head, size, 4):
        a, b = load(cells + starts[row]), load(cells + starts[row + 1])
        c, d = load(cells + starts[row + 2]), load(cells + starts[row + 3])
        # Each of these is the least XOR with an earlier row, which is zero for a repeat.
        near_a, near_b, near_c = cell_lanes(1), b ^ a, lesser(c ^ a, c ^ b)
        near_d = lesser(d ^ a, lesser(d ^ b, d ^ c))
        for earlier in range(row):
            other = load(tile + earlier * LANES)
            near_a, near_b = lesser(near_a, a ^ other), lesser(near_b, b ^ other)
            near_c, near_d = lesser(near_c, c ^ other), lesser(near_d, d ^ other)
        store(tile + row * LANES, a)
        store(tile + (row + 1) * LANES, b)
        store(tile + (row + 2) * LANES, c)
        store(tile + (row + 3) * LANES, d)
        repeats = repeats + (near_a == 0) + (near_b == 0) + (near_c == 0) + (near_d == 0)
        if weighted:
            excess = _weigh(_weigh(excess, near_a, units[row]), near_b, units[row + 1])
            excess = _weigh(_weigh(excess, near_c, units[row + 2]), near_d, units[row + 3])
        if not (bits(excess < enough) if weighted else bits(repeats < enough_repeats)):
            break
    return short_lanes(repeats), excess if weighted else short_lanes(repeats)


@inline
def repeats_in_one_set(search: Search, cells: Cells, layers: int) -> tuple[Vector, Vector]:
    """The same among any number of rows, where two bytes have a bit for every reply."""
    starts, row = search.starts, 0
    low = high = byte_lanes(0)
    repeats = excess = short_lanes(0)
    for layer in range(layers - 1, -1, -1):
        rows = search.layers[2 * layer]
        for index in range(row, rows):
            replies = byte_lanes(load(cells + starts[index]))
            low, high = low | _first_half(replies), high | _second_half(replies)
        repeats, row = short_lanes(min(rows, 0xFFFF)) - (count_bits(low) + count_bits(high)), rows
        excess = add_capped(excess, times(repeats, search.layers[2 * layer + 1]))
    return repeats, excess


@inline
def _add_to_sets(sets: Sets, replies: Vector) -> Sets:
    """A reply's low four bits choose one of two sets and a bit there, and the next two the pair."""
    a, b, c, d, e, f, g, h = sets
    if _SET_REPLIES == 32:
        a, b, later = a | _low_bit(replies), b | _high_bit(replies), replies - 16
        return a, b, c | _low_bit(later), d | _high_bit(later), e, f, g, h
    low, high = _low_bit(replies & 15), _high_bit(replies & 15)
    pair = replies >> 4
    first, second, third, fourth = _is_0(pair), _is_1(pair), _is_2(pair), _is_3(pair)
    a, b, c, d = a | low & first, b | high & first, c | low & second, d | high & second
    return a, b, c, d, e | low & third, f | high & third, g | low & fourth, h | high & fourth


@inline
def _count_sets(sets: Sets) -> Vector:
    a, b, c, d, e, f, g, h = sets
    half = count_bits(a) + count_bits(b) + count_bits(c) + count_bits(d)
    return half + count_bits(e) + count_bits(f) + count_bits(g) + count_bits(h)


@inline
def repeats_by_sets(
    search: Search, cells: Cells, layers: int, most_parts: int, enough: Vector
) -> tuple[Vector, Vector]:
    """The same among many rows, by collecting their replies in sets of bits, some at a time.

    The commonest replies have the lowest numbers, so the first pass often show `enough`.
    """
    starts, repeats, excess, none = search.starts, short_lanes(0), short_lanes(0), byte_lanes(0)
    for first_reply in range(0, most_parts, _SET_REPLIES):
        sets = none, none, none, none, none, none, none, none
        inside, row, found = short_lanes(0), 0, short_lanes(0)
        for layer in range(layers - 1, -1, -1):
            while row < search.layers[2 * layer]:
                last, more = min(search.layers[2 * layer], row + BYTE_LIMIT), none
                for index in range(row, last):
                    prefetch(cells + starts[index] + LANES)
                    replies = byte_lanes(
                        lesser(load(cells + starts[index]) - first_reply, BYTE_LIMIT)
                    )
                    more += replies < _SET_REPLIES
                    sets = _add_to_sets(sets, replies)
                inside, row = add_capped(inside, more), last
            found = inside - _count_sets(sets)
            excess = add_capped(excess, times(found, search.layers[2 * layer + 1]))
        repeats = add_capped(repeats, found)
        if not bits(excess < enough):
            break
    return repeats, excess
