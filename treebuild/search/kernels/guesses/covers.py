"""The endgame bound: whether the turns left can cover a set of secrets.

A guess *frees* the members of the set that are outside the largest part that it makes of them. Let
each reply be that of this part. Then the members that no guess has freed are all still possible,
and if two are left for the last turn, there is no tree. So some guesses must together free all but
one. That holds of any set, and of every position that has it. A *mask* has a bit for each member.
"""

from treebuild.native.language import count_ones, entry, inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Ints
from treebuild.native.vectors import (
    Vector,
    bits,
    byte_lanes,
    cell_lanes,
    greater,
    int_lanes,
    load,
    store,
    where,
)
from treebuild.search.kernels.guesses.columns import begin_scan, clear_marks, illegal
from treebuild.search.kernels.stack import as_ints, take
from treebuild.search.structs import Frame, Search

# Past these, a set is given the benefit of the doubt.
_MOST_MASKS, _MOST_WORK = 2048, 4_000_000
# Most guesses free what another has just freed, which a small table of masks shows at once.
_RECENT = 256


@inline
def largest_parts(
    search: Search, position: Frame, members: Ints, size: int, start: int
) -> tuple[Vector, Vector]:
    """For a block of columns, the size and the reply of the largest part that each makes of them.

    Their replies are left in `search.tile`.
    """
    view, tile = position.matrix, search.tile
    largest, commonest = byte_lanes(0), cell_lanes(0)
    for row in range(size):
        replies, same = load(view.cells + view.row_start[members[row]] + start), byte_lanes(1)
        for earlier in range(row):
            same += replies == load(tile + earlier * LANES)
        store(tile + row * LANES, replies)
        largest, commonest = greater(largest, same), where(same > largest, replies, commonest)
    search.work += size * (size + 4) // 8
    return largest, commonest


@inline
def _freed(search: Search, position: Frame, members: Ints, size: int, start: int) -> Vector:
    """For a block of columns, the mask of what each frees."""
    commonest, freed = largest_parts(search, position, members, size, start)[1], int_lanes(0)
    for row in range(size):
        freed = where(load(search.tile + row * LANES) != commonest, freed | 1 << row, freed)
    return freed


@inline
def _add_mask(masks: Ints, count: int, mask: int) -> int:
    """Keep only the masks that no other holds, and return their count."""
    for index in range(count):
        if mask & ~masks[index] == 0:
            masks[index], masks[index >> 1] = masks[index >> 1], masks[index]
            return count
    kept = 0
    for index in range(count):
        masks[kept] = masks[index]
        kept += masks[index] & ~mask != 0
    masks[kept] = mask
    return kept + 1


@entry
def may_cover(
    search: Search, masks: Ints, count: int, members: int, guesses: int, spare: int
) -> int:
    """0 if it is proven that so many of `masks` cannot hold all `members` but `spare`, 0 or 1."""
    wanted, most = count_ones(members) - spare, 0
    search.work += count // 4 + 4
    for index in range(count):
        most = max(most, count_ones(masks[index] & members))
    if most * guesses < wanted:
        return 0
    if wanted <= most or search.work > search.cover_until or search.top > search.end:
        return 1
    mark, least = search.top, max(wanted - most * (guesses - 1), 1)
    useful, found = as_ints(take(search, 4 * count + 4)), 0
    for index in range(count):
        useful[found] = masks[index] & members
        found += count_ones(useful[found]) >= least
    covers = may_cover_rarest(search, useful, found, members, guesses, spare)
    search.top = mark
    return covers


@entry
def may_cover_rarest(
    search: Search, masks: Ints, count: int, members: int, guesses: int, spare: int
) -> int:
    """The same, by each mask that holds the member which the fewest do, or by sparing that one."""
    rarest, fewest, left = 0, count + 1, members
    while left:
        member, left, holders = left & -left, left & left - 1, 0
        for index in range(count):
            holders += masks[index] & member != 0
        if holders < fewest:
            rarest, fewest = member, holders
    search.work += count * count_ones(members) // 4
    for index in range(count):
        mask = masks[index]
        if mask & rarest and may_cover(search, masks, count, members & ~mask, guesses - 1, spare):
            return 1
    return may_cover(search, masks, count, members & ~rarest, guesses, 0) if spare else 0


@inline
def _may_fit(search: Search, turns: int, members: Ints, size: int, masks: Ints, count: int) -> bool:
    """Of the members that need `n` turns or more, one at most may be left for the last `n`."""
    need = 1
    while True:
        needy = 0
        for index in range(size):
            needy |= (search.needs[members[index]] >= need) << index
        if count_ones(needy) < 2:
            return True
        if not may_cover(search, masks, count, needy, max(turns - need, 0), 1):
            return False
        need += 1


@kernel
def outlasts(search: Search, position: Frame, members: Ints, size: int) -> bool:
    """Whether these secrets of `position` are proven to need more turns than it has.

    What is illegal here stays so. An avoided guess may not, so it counts. A few blocks of columns
    often hold a cover, so one is sought each time that four times as many have been read.
    """
    mark, columns = search.top, position.matrix.columns
    masks, count = as_ints(take(search, 4 * (_MOST_MASKS + LANES))), 0
    block, recent = as_ints(take(search, 4 * LANES)), as_ints(take(search, 4 * _RECENT))
    for slot in range(0, _RECENT, LANES):
        store(recent + slot, 0)
    begin_scan(search, position, 0)
    search.cover_until = search.work + _MOST_WORK
    start, may_fit, read, next_look = 0, False, 0, LANES // 2
    while start < columns and not may_fit:
        legal = bits(illegal(search, position, start) == 0)
        if legal:
            store(block, _freed(search, position, members, size, start))
            read += count_ones(legal)
            search.work += count_ones(legal) // 2
        while legal:
            mask, legal = block[lowest_bit(legal)], legal & legal - 1
            slot = mask * 0x9E3779B1 >> 24 & _RECENT - 1
            if recent[slot] != mask:
                recent[slot], count = mask, _add_mask(masks, count, mask)
        start += LANES
        if count >= _MOST_MASKS:
            may_fit = True
        elif read >= next_look or start >= columns:
            may_fit = _may_fit(search, position.turns, members, size, masks, count)
            next_look = 4 * read
    clear_marks(search, position)
    search.top = mark
    return not may_fit
