"""Bounds the totals of all guesses at once, so that few need a closer look.

A guess costs each secret two turns, less one for the secret that it wins on. In each part, the
secrets past the first 1 take a third turn, those past the first 1 + b a fourth, and so on. Weights
are cut into layers: each step down in weight counts for the secrets before it.
"""

import numpy as np

from treebuild.proof.checker.compiling import compiled, inlined, pasted
from treebuild.proof.checker.floors import capacity_with_no_win, price_of_turns
from treebuild.proof.checker.positions import (
    ClaimedPosition,
    is_avoiding,
    weight_of,
)
from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.scratch import Scratch
from treebuild.proof.checker.table import ANY, BARRED, NO_CAP, GameTable

# Ratings move by less than this, so one that was barred stays far above the others.
SPREAD = BARRED // 4
_EARLY_BITS = (1 << 63) - 2  # Bit 0 is the win, and bit 63 stands for every later reply.


@compiled
def rate(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, fanout: int, widths: Array
) -> tuple[int, int]:
    """Write the ratings. With `base` and `unit`, a guess totals at least `base + unit * rating`.

    `widths` is empty, or gets for each guess a count that its losing parts do not exceed.
    """
    secrets, depth, ratings = position.secrets, position.depth, scratch.ratings[position.depth % 2]
    legal = _bar_illegal(table, position, ratings)
    widths[:] = len(secrets)
    if table.verdicts is not None:
        return 0, 1
    weight = weight_of(table, secrets)
    unit = weight * price_of_turns(table, depth, len(secrets) + 1) // SPREAD + 1
    step = scratch.few_sizes.shape[1]
    for start in range(0, len(ratings) if 16 * legal >= len(ratings) else 0, step):
        block, wide = ratings[start : start + step], widths[start : start + step]
        if len(secrets) < 256:
            _rate(
                table, position, fanout, unit, start, block, wide, scratch.few_sizes, scratch.seen
            )
        else:
            _rate(
                table, position, fanout, unit, start, block, wide, scratch.many_sizes, scratch.seen
            )
    saved = price_of_turns(table, depth + 1, 1)
    for secret in secrets:
        won = table.weights[secret] * saved
        for guess in table.winners[table.winners_start[secret] : table.winners_start[secret + 1]]:
            ratings[guess] -= won if unit == 1 else won // unit + 1
            if len(widths):
                widths[guess] -= 1
    return weight * price_of_turns(table, depth, 2), unit


@inlined
def rate_by_members(table: GameTable, secrets: Array, depth: int, fanout: int, sizes: Array) -> int:
    """A bound for every guess, from a look at only those that win. `sizes` is left at zero."""
    least = capacity_with_no_win(table, secrets, depth, fanout)
    second = price_of_turns(table, depth + 1, 1)
    third, fourth = price_of_turns(table, depth + 2, 1), price_of_turns(table, depth + 3, 1)
    twice = weight_of(table, secrets) * price_of_turns(table, depth, 2)
    _clear(sizes)
    for member in secrets:
        for guess in table.winners[table.winners_start[member] : table.winners_start[member + 1]]:
            total = twice - table.weights[member] * second
            for secret in secrets:
                reply = table.replies[secret, guess]
                rank, sizes[reply] = sizes[reply], sizes[reply] + 1
                total += table.weights[secret] * (third * (rank > 0) + fourth * (rank > fanout))
            _clear(sizes)
            least = min(least, total)
    return least


@pasted
def _bar_illegal(table: GameTable, position: ClaimedPosition, ratings: Array) -> int:
    """Start each legal guess at 0. Gives a count that they do not exceed."""
    depth, avoiding = position.depth, is_avoiding(table, position.secrets)
    if depth < len(table.opening):
        guesses, avoiding = table.opening[depth : depth + 1], False
    elif depth < table.forced_turns:
        guesses = table.first_from
    elif table.rule != ANY:
        guesses = position.legal
    else:
        bars = table.bars[int(avoiding)]
        for guess in range(len(ratings)):
            ratings[guess] = bars[guess]
        return len(ratings)
    ratings[:] = BARRED
    for guess in guesses:
        ratings[guess] = BARRED if avoiding and table.avoided[guess] else 0
    return len(guesses)


@inlined
def _rate(
    table: GameTable,
    position: ClaimedPosition,
    fanout: int,
    unit: int,
    start: int,
    ratings: Array,
    widths: Array,
    sizes: Array,
    seen: Array,
) -> None:
    """For the block of guesses at `start`. A count that overflows only makes a rating too low."""
    secrets, weights, needs, depth = position.secrets, table.weights, table.needs, position.depth
    beyond, capped = sizes[-1][: len(ratings)], table.max_depth < NO_CAP
    for index in range(len(sizes) - 1):
        _clear(sizes[index])
    _clear(seen)
    first, need = 0, NO_CAP
    for end in range(1, len(secrets) + 1):
        last, is_last = secrets[end - 1], end == len(secrets)
        step, need = (
            weights[last] - (0 if is_last else weights[secrets[end]]),
            min(need, needs[last]),
        )
        if end == 1 or not (step or is_last or (capped and needs[secrets[end]] < need)):
            continue
        _tally(table.replies, secrets[first:end], start, len(ratings), sizes, seen)
        first, room, turn = end, 1, 3
        while room < end and (room == 1 or not len(seen)):
            _count_beyond(sizes, seen, room, beyond)
            if depth + turn + need - 1 > table.max_depth:
                _bar(ratings, beyond)
            else:
                each = step * price_of_turns(table, depth + turn - 1, 1)
                _add(ratings, each if unit == 1 else each // unit, beyond)
            if is_last and room == 1:
                _add(widths, -1, beyond)
            room, turn = room * fanout + 1, turn + 1


@inlined
def _clear(numbers: Array) -> None:
    for index in range(len(numbers)):
        numbers[index] = 0


@compiled
def _add(ratings: Array, each: int, counts: Array) -> None:
    for guess in range(len(ratings) if each else 0):
        ratings[guess] += each * counts[guess]


@compiled
def _bar(ratings: Array, counts: Array) -> None:
    for guess in range(len(ratings)):
        ratings[guess] = BARRED if counts[guess] else ratings[guess]


@compiled
def _tally(replies: Array, rows: Array, start: int, width: int, sizes: Array, seen: Array) -> None:
    """Count the secrets that give each reply. Of many replies, only the first 62 are counted, all
    together, and `seen` notes which they were. Rows go four at a time, filled up with zeros.
    """
    zeros = len(replies) - 1
    for rank in range(0, len(rows), 4):
        a = replies[rows[rank]][start:]
        b = replies[rows[rank + 1] if rank + 1 < len(rows) else zeros][start:]
        c = replies[rows[rank + 2] if rank + 2 < len(rows) else zeros][start:]
        d = replies[rows[rank + 3] if rank + 3 < len(rows) else zeros][start:]
        for index in range(0 if len(seen) else len(sizes) - 1):
            size, reply = sizes[index], replies.dtype.type(index + 1)
            for g in range(width):
                size[g] += (a[g] == reply) + (b[g] == reply) + (c[g] == reply) + (d[g] == reply)
        size = sizes[0]
        for g in range(width if len(seen) else 0):
            size[g] += _is_early(a[g]) + _is_early(b[g]) + _is_early(c[g]) + _is_early(d[g])
        for g in range(width if len(seen) else 0):
            seen[g] |= _bit(a[g]) | _bit(b[g]) | _bit(c[g]) | _bit(d[g])


@inlined
def _is_early(reply: int) -> bool:
    return (reply > 0) & (reply < 63)


@inlined
def _bit(reply: int) -> np.uint64:
    return np.uint64(1) << np.uint64(min(reply, 63))


@compiled
def _count_beyond(sizes: Array, seen: Array, room: int, beyond: Array) -> None:
    """By guess, the secrets past the first `room` of each part. With `seen`, `room` must be 1."""
    _clear(beyond)
    kept = sizes.dtype.type(min(room, 2**16 - 1))
    for index in range(0 if len(seen) else len(sizes) - 1):
        size = sizes[index]
        for guess in range(len(beyond)):
            beyond[guess] += max(size[guess], kept) - kept
    size = sizes[0]
    for guess in range(len(beyond) if len(seen) else 0):
        beyond[guess] = max(size[guess] - _count_bits(np.int64(seen[guess]) & _EARLY_BITS), 0)


@inlined
def _count_bits(bits: np.int64) -> np.int64:
    bits = (bits & 0x5555555555555555) + (bits >> 1 & 0x5555555555555555)
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    return bits * 0x0101010101010101 >> 56
