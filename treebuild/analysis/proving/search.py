"""Raises the bound of a position to a cutoff, by steps that the checker can follow."""

from typing import NamedTuple

import numpy as np

from treebuild.analysis.proving.memo import recall, remember
from treebuild.proof.checker import positions
from treebuild.proof.checker.positions import PART, Position, entry, is_forced, light, split
from treebuild.proof.checker.table import ANY, NO_TREE, Array, Table

HALTED, TRIED, TO_TRY = range(3)
# What the parts of a guess are asked for in turn, until the guess is refuted.
_GLANCE, _SHARE, _REST = range(3)
_MOST_MEMBERS = 24
_LEAST_MARKED = 40
_MET = NO_TREE


class Search(NamedTuple):
    """What the threads share. Under `fits`, a position is settled by any tree within the cap."""

    memo: Array
    busy: Array  # marks of the guesses that some thread is trying
    state: Array  # whether it is HALTED, and the first guesses TRIED of those TO_TRY
    fits: bool


def new_search(memo: Array, fits: bool) -> Search:
    return Search(memo, np.zeros(1 << 12, np.int64), np.zeros(3, np.int64), fits)


@light
def _plain_size(table: Table, position: Position) -> int:
    """Up to how many secrets a part surely has a tree that meets its capacity."""
    if is_forced(table, position.depth + 1):
        return 0
    for secret in position.secrets:
        if table.avoided[secret] or position.depth + 2 + table.needs[secret] > table.max_depth:
            return 1
    return 2


@light
def _one_ply(
    table: Table, position: Position, guesses: Array, quick: Array, parts: Array, slots: Array
) -> tuple[int, bool]:
    """The least total of these guesses by capacity, and whether a tree meets it.

    `quick` has a bound for each word, which spares the trial of most.
    """
    least, met, plain, likeliest = NO_TREE, False, _plain_size(table, position), 0
    for number in range(len(guesses)):
        likeliest = number if quick[guesses[number]] < quick[guesses[likeliest]] else likeliest
    for number in range(len(guesses) + min(len(guesses), 1)):
        guess = guesses[number - 1 if number else likeliest]
        if quick[guess] < least:
            count, total = split(table, position, guess, parts, slots)
            is_met = not table.avoided[guess]
            for index in range(count):
                is_met &= parts[index]["size"] <= plain
            if total < least or (total == least < NO_TREE and is_met):
                least, met = total, is_met
    return least, met


@light
def _sort(order: Array, values: Array) -> None:
    """Shell's sort of indices by their values, which compiles far sooner than numpy's."""
    gap = len(order)
    while gap > 1:
        gap = gap // 3 + 1
        for index in range(gap, len(order)):
            moved = order[index]
            while index >= gap and values[order[index - gap]] > values[moved]:
                order[index], index = order[index - gap], index - gap
            order[index] = moved


@light
def _under(guesses: Array, quick: Array, cutoff: int, order: Array) -> tuple[int, int]:
    """List the guesses under `cutoff`, least first. Gives their count, and the others' bound."""
    count, rest = 0, NO_TREE
    for guess in guesses:
        if quick[guess] < cutoff:
            order[count], count = guess, count + 1
        else:
            rest = min(rest, quick[guess])
    _sort(order[:count], quick)
    return count, rest


@light
def _recall_parts(
    memo: Array, parts: Array, plain: int, total: int, cutoff: int, sizes: Array, order: Array
) -> tuple[int, int]:
    """Raise the parts by the memo. Gives the total, and the count of open parts in `order`."""
    count = 0
    for index in range(len(parts)):
        part = parts[index]
        if total < cutoff and part["size"] > plain:
            known, met, _, _ = recall(memo, part["low"], part["high"])
            total, part["bound"] = total + max(known - part["bound"], 0), max(known, part["bound"])
            sizes[index], order[count], count = part["size"], index, count + (not met)
    _sort(order[: count if total < cutoff else 0], sizes)
    return total, count


@light
def share_of(lacking: int, size: int, of_size: int) -> int:
    """A proof's cost grows exponentially with its gain, so each part is asked for only a share."""
    return min(int(lacking / of_size * size) + 1, lacking)


@entry
def solve(
    table: Table, search: Search, position: Position, cutoff: int, deep: bool
) -> tuple[int, bool]:
    """A bound that reaches `cutoff` or else is met by a tree, and whether it is met.

    Unless `deep`, no part is searched. Then, or if the search is halted, it may do neither.
    It is one function because numba cannot cache two that call each other.
    """
    secrets, (low, high), weight = position.secrets, position.past, 0
    for secret in secrets:
        low, high = low + table.keys[secret, 0], high + table.keys[secret, 1]
        weight += table.weights[secret]
    bound, settled, alone, scanned = recall(search.memo, low, high)
    parts, slots = np.empty(len(secrets), PART), np.zeros(table.reply_count, np.int64)
    if not alone and len(secrets) <= _MOST_MEMBERS and not is_forced(table, position.depth):
        # Its own secrets come first, since a guess that cannot win costs each of them two turns.
        least, met = _one_ply(table, position, secrets, table.weights, parts, slots)
        alone = min(least, 2 * weight)
        bound, settled = max(bound, alone), settled or (met and (least == alone or search.fits))
    if settled or bound >= cutoff or search.state[HALTED] or (scanned and not deep):
        remember(search.memo, low, high, bound, settled, alone, scanned)
        return bound, settled
    guesses = positions.guesses_at(table, position)
    quick = positions.quick_totals(table, secrets, guesses)
    if not scanned:
        alone, settled = _one_ply(table, position, guesses, quick, parts, slots)
        bound, scanned = max(bound, alone), True
    if settled or bound >= cutoff or not deep:
        remember(search.memo, low, high, bound, settled, alone, scanned)
        return bound, settled
    order, plain = np.empty(2 * len(guesses), np.int64), _plain_size(table, position)
    sizes, by_size = np.empty(len(secrets), np.int64), np.empty(len(secrets), np.int64)
    listed, least = _under(guesses, quick, cutoff, order)
    tried, end = 0, listed
    # Under a guess rule a smaller part leaves fewer guesses, so it is the quickest to refute.
    smallest_first = search.fits and table.rule != ANY
    while tried < end:
        guess, tried = order[tried], tried + 1
        mark = low + table.keys[guess, 0]
        if quick[guess] >= cutoff:
            continue
        if position.depth == 0:
            search.state[TRIED], search.state[TO_TRY] = min(tried - 1, listed), listed
        if len(secrets) >= _LEAST_MARKED and tried <= listed:
            # Another thread's guess is put off, by when the memo has it, or that thread needs help.
            if search.busy[mark % len(search.busy)] == mark:
                order[end], end = guess, end + 1
                continue
            search.busy[mark % len(search.busy)] = mark
        count, total = split(table, position, guess, parts, slots)
        total, count = _recall_parts(
            search.memo, parts[:count], plain, total, cutoff, sizes, by_size
        )
        unshared = 0
        for step in range(3 * count):
            stage, index = step // count, step % count
            largest_first = (stage == _GLANCE or search.fits) and not smallest_first
            index = by_size[count - 1 - index if largest_first else index]
            if total >= cutoff or sizes[index] == _MET:
                continue
            part, gain = parts[index], cutoff - total
            if stage == _SHARE:
                gain, unshared = share_of(gain, sizes[index], unshared), unshared - sizes[index]
            below = positions.part_of(table, position, guess, part["reply"])
            wanted = NO_TREE if cutoff == NO_TREE else part["bound"] + gain
            known, met = solve(table, search, below, wanted, stage != _GLANCE or smallest_first)
            total, part["bound"] = total + max(known - part["bound"], 0), max(known, part["bound"])
            unshared += sizes[index] if stage == _GLANCE and not met else 0
            sizes[index] = _MET if met else sizes[index]
        if search.busy[mark % len(search.busy)] == mark:
            search.busy[mark % len(search.busy)] = 0
        if search.state[HALTED]:
            return bound, False
        least = min(least, total)
        if total < cutoff:
            cutoff, settled = total, True
            if total <= bound or search.fits:
                break
    bound = bound if search.fits and settled else max(bound, least)
    remember(search.memo, low, high, bound, settled, alone, scanned)
    return bound, settled
