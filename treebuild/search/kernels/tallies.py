"""The inner loops: how 64 guesses at a time split a set of rows.

`cells` points at a block of columns, and `starts` holds each row's offset from there. A *repeat*
is a secret whose reply an earlier secret also gives, so parts and repeats add up to the rows.
"""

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
from treebuild.search.structs import TILE_ROWS

REPLIES_PER_TALLY = 5
BYTE_LIMIT = 255
Counts = tuple[Vector, Vector, Vector, Vector, Vector]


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
def repeats_by_pairs(cells: Cells, starts: Longs, size: int, tile: Cells, enough: Vector) -> Vector:
    """The repeats among a few rows, by comparing every two.

    Once every lane has `enough`, it may stop counting.
    """
    repeats = byte_lanes(0)
    head = size & 3
    for row in range(head):
        replies, nearest = load(cells + starts[row]), cell_lanes(1)
        for earlier in range(row):
            nearest = lesser(nearest, replies ^ load(tile + earlier * LANES))
        store(tile + row * LANES, replies)
        repeats += nearest == 0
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
        if not bits(repeats < enough):
            break
    return short_lanes(repeats)


@inline
def repeats_by_sets(cells: Cells, starts: Longs, size: int, tile: Cells, most_parts: int) -> Vector:
    """The repeats among many rows, by collecting the replies in a set of bits.

    Replies are at most `most_parts`. A plane holds the bits of eight of them, for each lane.
    """
    plane_count = (most_parts // 8 + 4) & -4
    flags, planes = tile + TILE_ROWS * LANES, tile + 2 * TILE_ROWS * LANES
    for plane in range(plane_count):
        store(planes + plane * LANES, 0)
    for first in range(0, size, TILE_ROWS):
        rows = min(TILE_ROWS, size - first)
        for row in range(rows):
            prefetch(cells + starts[first + row] + LANES)
            replies = load(cells + starts[first + row])
            store(tile + row * LANES, replies >> 3)
            store(flags + row * LANES, cell_lanes(1) << (replies & 7))
        for plane in range(0, plane_count, 4):
            at = planes + plane * LANES
            a, b, c, d = load(at), load(at + LANES), load(at + 2 * LANES), load(at + 3 * LANES)
            for row in range(rows):
                which, flag = load(tile + row * LANES), load(flags + row * LANES)
                a, b = where(which == plane, a | flag, a), where(which == plane + 1, b | flag, b)
                c = where(which == plane + 2, c | flag, c)
                d = where(which == plane + 3, d | flag, d)
            store(at, a)
            store(at + LANES, b)
            store(at + 2 * LANES, c)
            store(at + 3 * LANES, d)
    repeats = short_lanes(min(size, 0xFFFF))
    for plane in range(plane_count):
        repeats -= count_bits(load(planes + plane * LANES))
    return repeats
