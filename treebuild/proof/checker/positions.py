"""Positions, the guesses to try at one, and the bounds that need no claim."""

from contextlib import suppress
from typing import NamedTuple, TypeVar, cast

import numba
import numpy as np

from treebuild.proof.checker.table import ANY, FITTING, NO_CAP, NO_TREE, Array, Table

F = TypeVar("F")
PART = np.dtype([(name, np.int64) for name in ("reply", "size", "need", "bound", "low", "high")])


def entry(function: F, **options: bool) -> F:
    """Compiled, and open to calls from Python."""
    jitted = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    with suppress(RuntimeError):  # With no folder to write in, every run compiles.
        jitted.enable_caching()
    return cast(F, jitted)


def compiled(function: F) -> F:
    return entry(function, no_cpython_wrapper=True)


def light(function: F) -> F:
    """For what allocates nothing, and so need not count references."""
    return entry(function, no_cpython_wrapper=True, _nrt=False)


class Position(NamedTuple):
    """Its key is the sum of `past`, for what matters of the guesses made, and its secrets' keys."""

    secrets: Array  # the heaviest first
    legal: Array  # by the guess rule
    depth: int
    past: tuple[int, int]


def start_of(table: Table) -> Position:
    secrets = np.lexsort((-table.needs, -table.weights))[: np.count_nonzero(table.needs)]
    return Position(secrets, np.arange(table.listed, dtype=np.int64), 0, (0, 0))


@light
def is_forced(table: Table, depth: int) -> bool:
    return depth < max(len(table.opening), min(len(table.first_from), 1))


@light
def _past_after(table: Table, position: Position, guess: int) -> tuple[int, int]:
    """The turn is part of a position under a depth cap, and until the forced guesses are made."""
    timed, keys = table.max_depth < NO_CAP or is_forced(table, position.depth), table.keys
    low, high = position.past
    return low + keys[guess, 2] + timed * keys[-1, 0], high + keys[guess, 3] + timed * keys[-1, 1]


@compiled
def part_of(table: Table, position: Position, guess: int, reply: int) -> Position:
    column, hints = table.replies[:, guess], table.hints
    secrets, legal, size = np.empty_like(position.secrets), position.legal, 0
    for secret in position.secrets:
        secrets[size], size = secret, size + (column[secret] == reply)
    if table.rule != ANY and size:
        legal, count = np.empty_like(legal), 0
        for word in position.legal:
            fits = table.rule != FITTING or (word < len(column) and column[word] == reply)
            # In hard mode, a reply reveals the hints that the guess and the secret share.
            for byte in range(hints.shape[1]):
                fits &= not hints[guess, byte] & hints[secrets[0], byte] & ~hints[word, byte]
            legal[count], count = word, count + fits
        legal = legal[:count]
    return Position(secrets[:size], legal, position.depth + 1, _past_after(table, position, guess))


@compiled
def guesses_at(table: Table, position: Position) -> Array:
    """Every legal guess, but those that a symmetry maps onto an earlier one.

    If it maps the position onto itself, it maps each tree onto one of the same total.
    """
    depth, secrets, forced = position.depth, position.secrets, is_forced(table, position.depth)
    if depth < len(table.opening):
        return table.opening[depth : depth + 1]
    inside, all_avoided = np.zeros(len(table.replies), np.bool_), True
    for secret in secrets:
        inside[secret], all_avoided = True, all_avoided and table.avoided[secret]
    guesses = table.first_from if forced else position.legal
    kept, count = np.empty_like(guesses), 0
    for guess in guesses:
        kept[count], count = guess, count + (all_avoided or not table.avoided[guess])
    for image in table.symmetries[: 0 if forced else len(table.symmetries)]:
        for secret in secrets:
            if not inside[image[secret]]:
                break
        else:
            guesses, count = kept[:count], 0
            for guess in guesses:
                kept[count], count = guess, count + (image[guess] >= guess)
    return kept[:count]


@light
def split(table: Table, at: Position, guess: int, parts: Array, slots: Array) -> tuple[int, int]:
    """Write the losing parts, with keys and capacities. Gives their count, and the guess's total.

    Capacity: no tree does better than to find the heaviest secrets at the earliest turns.
    """
    low, high = _past_after(table, at, guess)
    turns, count, total = table.max_depth - at.depth, 0, 0
    for secret in at.secrets:
        reply, need = table.replies[secret, guess], table.needs[secret]
        total += table.weights[secret]
        if need > turns:
            return 0, NO_TREE
        if reply == 0:
            continue
        if slots[reply] >= count or parts[slots[reply]]["reply"] != reply:
            part, slots[reply], count = parts[count], count, count + 1
            part["reply"], part["size"], part["need"] = reply, 0, need
            part["bound"], part["low"], part["high"] = 0, low, high
        part = parts[slots[reply]]
        # One of the part's secrets so far is reached no sooner, and needs at least as long.
        turn, part["need"] = table.turn_of[part["size"]], min(part["need"], need)
        if turn + part["need"] > turns:
            return 0, NO_TREE
        total += table.weights[secret] * turn
        part["size"], part["bound"] = part["size"] + 1, part["bound"] + table.weights[secret] * turn
        part["low"] += table.keys[secret, 0]
        part["high"] += table.keys[secret, 1]
    # A guess that neither wins nor splits makes no other legal, so a tree is as good without it.
    idle = count and parts[0]["size"] == len(at.secrets) and not is_forced(table, at.depth)
    return (0, NO_TREE) if idle else (count, total)


@compiled
def quick_totals(table: Table, secrets: Array, guesses: Array) -> Array:
    """By guess, no more than the total that `split` gives; where they are many, all at once."""
    totals = np.zeros(table.replies.shape[1], np.int64)
    for start in range(0, len(totals) if 16 * len(guesses) >= len(totals) else 0, 1024):
        block = totals[start : start + 1024]
        if 3 * table.most_parts < min(len(secrets), 48):
            for reply in range(table.most_parts + 2):
                _by_counts(table, secrets, reply, start, block, np.zeros(len(block), np.uint16))
        else:
            _by_repeats(table, secrets, start, block, np.zeros(len(block), np.int64))
    return totals


@light
def _by_repeats(table: Table, secrets: Array, start: int, totals: Array, seen: Array) -> None:
    """A secret takes a second turn unless it is won, and a third unless it is first in its part."""
    for secret in secrets:
        row, weight = table.replies[secret, start:], table.weights[secret]
        for guess in range(len(totals)):
            bit = 1 << row[guess] if row[guess] < 64 else 0
            lost = 3 * weight if seen[guess] & bit else 2 * weight
            totals[guess] += lost if row[guess] else weight
            seen[guess] |= bit


@light
def _by_counts(
    table: Table, secrets: Array, reply: int, start: int, totals: Array, sizes: Array
) -> None:
    """One part's capacity, by layers: each step down in weight counts for the secrets before it."""
    for rank in range(len(secrets)):
        row = table.replies[secrets[rank], start:]
        for guess in range(len(totals)):
            sizes[guess] += row[guess] == np.uint8(reply)  # An overflow only counts too few.
        lighter = table.weights[secrets[rank + 1]] if rank + 1 < len(secrets) else 0
        step, room = table.weights[secrets[rank]] - lighter, 0
        while step and room <= (rank if reply else 0):  # Those past `room` take one more turn.
            each = 2 * step if reply and not room else step
            for guess in range(len(totals)):
                totals[guess] += each * max(sizes[guess] - room, 0)
            room = room * table.most_parts + 1
