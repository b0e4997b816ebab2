"""Checks that an endgame, a few secrets that most guesses answer alike, outlasts the turns left.

A guess *frees* the members that are outside the largest part that it makes of them. Let each reply
be that of this part. Then the members that no guess has freed are all still possible, and if two
are left for the last turn, there is no tree. A *mask* has a bit for each member.
"""

import functools
from collections.abc import Sequence

import numpy as np

from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.table import GameTable

Masks = tuple[int, ...]


def outlasts(table: GameTable, members: Sequence[int], legal: Array, turns: int) -> bool:
    """Of the members that need `n` turns or more, one at most may be left for the last `n`.

    `legal` must hold every guess that is legal now or later, and so the avoided ones.
    """
    masks, needs = (
        _freed(table.replies[np.ix_(np.array(members), legal)]),
        table.needs[list(members)].tolist(),
    )
    for need in set(needs):
        needy = sum(1 << place for place, own in enumerate(needs) if own >= need)
        if not _covers(masks, needy, max(turns - need, 0), 1):
            return True
    return False


def _freed(replies: Array) -> Masks:
    """What the guesses free. Of equal parts, the one that is complete first is the largest."""
    is_earlier = np.tri(len(replies), dtype=bool)[:, :, None]
    sizes_so_far = ((replies[:, None] == replies) & is_earlier).sum(axis=1, dtype=np.uint8)
    kept = replies[sizes_so_far.argmax(axis=0), np.arange(replies.shape[1])]
    return tuple(np.unique((1 << np.arange(len(replies))) @ (replies != kept)).tolist())


@functools.lru_cache(1 << 12)
def _covers(masks: Masks, members: int, guesses: int, spare: int) -> bool:
    """Whether so many of `masks` can hold all of `members` but `spare`."""
    wanted, parts = members.bit_count() - spare, {mask & members for mask in masks}
    most = max(map(int.bit_count, parts), default=0)
    if wanted <= 0 or wanted > most * guesses:
        return wanted <= 0
    if wanted <= most:
        return True
    # A mask that is too small to be of use, or that lies within another, can go.
    useful: list[int] = []
    for part in sorted(parts, key=int.bit_count, reverse=True):
        if part.bit_count() >= wanted - most * (guesses - 1) and all(part & ~o for o in useful):
            useful.append(part)
    # Some mask must hold the member that is in the fewest, unless that one is spared.
    each = (1 << place for place in range(members.bit_length()) if members >> place & 1)
    rarest, masks = min(each, key=lambda bit: sum(map(bit.__and__, useful)) // bit), tuple(useful)
    if any(_covers(masks, members & ~mask, guesses - 1, spare) for mask in masks if mask & rarest):
        return True
    return spare > 0 and _covers(masks, members & ~rarest, guesses, spare - 1)
