"""Picks the claims that a bound needs out of the memo, from the start downward.

Larger positions go first, so all that is asked of a position is known before it asks of its parts.
"""

from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np

from treebuild.analysis.proving.memo import recall
from treebuild.analysis.proving.search import HALTED, Search, share_of, solve
from treebuild.proof.checker import positions
from treebuild.proof.checker.claims import locate
from treebuild.proof.checker.positions import PART, F, Position, compiled, entry, light, split
from treebuild.proof.checker.table import NO_TREE, Array, Table

# The columns of a claim, of which the file has the first four. Up to ALONE it needs no others.
_PARENT, _GUESS, _REPLY, _GAIN, _BOUND, _ALONE, _NEXT = range(7)
# The columns of a part: its claim, the bound that is held so far, and the two that are on offer.
_CLAIM, _HELD, _OFFER_ALONE, _OFFER_DEEP = range(4)
# Each compiled function that stands above `solve` compiles it again.
_inlined: Callable[[F], F] = numba.njit(inline="always")


class Draft(NamedTuple):
    claims: Array
    first_of_size: Array  # each starts a list through _NEXT, which ends with -1
    index_of: dict[tuple[int, int], int]


def extract(table: Table, search: Search, bound: int, most_claims: int) -> Array | None:
    """The claims for a bound that the search has reached; None if they are too many, or halted."""
    start = positions.start_of(table)
    size = len(start.secrets)
    draft = Draft(np.zeros((most_claims, 7), np.int64), np.full(size + 1, -1, np.int64), _index())
    gain = bound - int(table.weights[start.secrets] @ table.turn_of[:size])
    draft.claims[0, _GAIN:] = NO_TREE if bound >= NO_TREE else max(gain, 0), bound, 0, -1
    draft.first_of_size[size] = 0
    count = _support_all(table, search, start, draft)
    return _in_file_order(draft.claims[:count]) if count else None


def _in_file_order(claims: Array) -> Array:
    """Level by level, and by parent, guess and reply, which packs well."""
    place, levels, placed = np.full(len(claims), -1), [claims[:1, :_BOUND]], 1
    place[0] = 0
    while placed < len(claims):
        ready = np.flatnonzero((place < 0) & (place[claims[:, _PARENT]] >= 0))
        level = claims[ready, :_BOUND]
        level[:, _PARENT] = place[level[:, _PARENT]]
        order = np.lexsort(level.T[_REPLY::-1])
        place[ready[order]] = np.arange(placed, placed + len(ready))
        levels.append(level[order])
        placed += len(ready)
    return np.concatenate(levels)


@entry
def _index() -> dict[tuple[int, int], int]:
    """No part has the start's key, which is left as zero."""
    return {(np.int64(0), np.int64(0)): np.int64(0)}  # type: ignore[dict-item]


@entry
def _support_all(table: Table, search: Search, start: Position, draft: Draft) -> int:
    """The count of claims, or 0 on failure."""
    claims, size = draft.claims, len(start.secrets)
    parts, slots = np.empty(size, PART), np.zeros(table.reply_count, np.int64)
    offers = np.zeros((size, 4), np.int64)
    while size:
        index = draft.first_of_size[size]
        if index < 0:
            size -= 1
            continue
        draft.first_of_size[size], claimed = claims[index, _NEXT], claims[index, _BOUND]
        if claimed <= claims[index, _ALONE]:
            continue
        position = locate(table, start, claims, index)
        guesses = positions.guesses_at(table, position)
        quick = positions.quick_totals(table, position.secrets, guesses)
        for guess in guesses:
            if quick[guess] >= claimed:
                continue
            count, total = split(table, position, guess, parts, slots)
            total = _gather(search, draft, parts[:count], offers, total, claimed)
            while total < claimed:
                slot, bound = _best_offer(offers[:count], claimed, claimed - total)
                if slot < 0:
                    if _ask_again(
                        table, search, position, guess, parts[:count], offers, claimed - total
                    ):
                        continue
                    return 0
                if not _claim(draft, index, guess, parts, offers, slot, bound):
                    return 0
                total, offers[slot, _HELD] = total + bound - offers[slot, _HELD], bound
        if search.state[HALTED]:
            return 0
    return len(draft.index_of)


@compiled
def _gather(
    search: Search, draft: Draft, parts: Array, offers: Array, total: int, claimed: int
) -> int:
    """The total by the claims already made, and if that is short, what the memo offers."""
    for slot in range(len(parts)):
        key = parts[slot]["low"], parts[slot]["high"]
        offers[slot, _CLAIM], offers[slot, _HELD] = -1, parts[slot]["bound"]
        if total < claimed and key in draft.index_of:
            offers[slot, _CLAIM] = draft.index_of[key]
            offers[slot, _HELD] = draft.claims[offers[slot, _CLAIM], _BOUND]
            total += offers[slot, _HELD] - parts[slot]["bound"]
    for slot in range(len(parts) if total < claimed else 0):
        deep, _, alone, _ = recall(search.memo, parts[slot]["low"], parts[slot]["high"])
        offers[slot, _OFFER_ALONE], offers[slot, _OFFER_DEEP] = alone, deep
    return total


@light
def _best_offer(offers: Array, claimed: int, lacking: int) -> tuple[int, int]:
    """The part to claim more of, and its bound. Bounds that need no further claims go first."""
    for column in range(_OFFER_ALONE, _OFFER_DEEP + 1):
        best, most = -1, 0
        for slot in range(len(offers)):
            gain = offers[slot, column] - offers[slot, _HELD]
            if gain > most and (claimed < NO_TREE or offers[slot, column] >= NO_TREE):
                best, most = slot, gain
        if best >= 0:
            whole = column == _OFFER_ALONE or claimed >= NO_TREE
            return best, offers[best, _HELD] + (most if whole else min(most, lacking))
    return -1, 0


@_inlined
def _ask_again(
    table: Table,
    search: Search,
    position: Position,
    guess: int,
    parts: Array,
    offers: Array,
    lacking: int,
) -> bool:
    """Search again for what the memo forgot. Gives whether any part has more to offer."""
    gained = 0
    for slot in range(len(parts)):
        held = offers[slot, _HELD]
        if gained < lacking:
            below = positions.part_of(table, position, guess, parts[slot]["reply"])
            share = share_of(lacking, len(below.secrets), len(position.secrets))
            wanted = NO_TREE if lacking > NO_TREE // 2 else held + share
            known, _ = solve(table, search, below, wanted, not search.state[HALTED])
            if known > held and (known >= wanted or wanted < NO_TREE):
                offers[slot, _OFFER_DEEP], gained = known, gained + known - held
    return gained > 0


@compiled
def _claim(
    draft: Draft, parent: int, guess: int, parts: Array, offers: Array, slot: int, bound: int
) -> bool:
    """Claim `bound` of a part. Gives whether there was room."""
    claims, part, index = draft.claims, parts[slot], offers[slot, _CLAIM]
    if index < 0:
        index = offers[slot, _CLAIM] = len(draft.index_of)
        if index == len(claims):
            return False
        key = part["low"], part["high"]
        draft.index_of[key] = index
        claims[index, _PARENT], claims[index, _GUESS] = parent, guess
        claims[index, _REPLY], claims[index, _ALONE] = part["reply"], offers[slot, _OFFER_ALONE]
        claims[index, _NEXT] = draft.first_of_size[part["size"]]
        draft.first_of_size[part["size"]] = index
    claims[index, _BOUND] = bound
    claims[index, _GAIN] = NO_TREE if bound >= NO_TREE else bound - part["bound"]
    return True
