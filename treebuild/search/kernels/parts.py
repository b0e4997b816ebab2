"""Splits a position by a guess, and gives each part its first bound."""

from treebuild.native.language import bit_length, entry, inline, kernel, stack_pointer
from treebuild.native.layout import Cells, Ints, words_in
from treebuild.search.kernels.hooks import appraise, keep_open, turn_cost
from treebuild.search.kernels.legality import add_hints
from treebuild.search.kernels.memo import expect, recall
from treebuild.search.kernels.stack import as_frames, as_ints, as_longs, take
from treebuild.search.structs import IMPOSSIBLE, Frame, Search

_FRAME_BYTES = 8 * words_in(Frame)
# Work is counted in vectors scanned. A secret moved by scalar code costs about this many.
SCALAR_WORK = 2
_MOST_DEALT = 1024


@inline
def is_open(position: Frame) -> bool:
    return position.lower < position.upper


@inline
def begin(search: Search, position: Frame) -> None:
    """From the secrets, turns, depth, fanout and hints of `position`, fill in the rest."""
    position.scanned = position.gained = position.level = position.guess = position.key_high = 0
    appraise(search, position)


@inline
def subset_of(search: Search, position: Frame, secrets: Ints, size: int) -> Frame:
    """A new position on the stack, like `position` but with only some of its secrets."""
    subset: Frame = as_frames(take(search, _FRAME_BYTES))
    subset.secrets, subset.size, subset.hints = secrets, size, position.hints
    subset.turns, subset.depth = position.turns, position.depth
    subset.fanout, subset.matrix = position.fanout, position.matrix
    begin(search, subset)
    return subset


@inline
def _deal(search: Search, secrets: Ints, size: int, column: Cells) -> tuple[Frame, int]:
    """The losing parts in one pass. Each has room for all, and their sizes share one word."""
    replies, stride, width, sizes = search.replies, search.matrix.stride, bit_length(size), 0
    parts = as_frames(take(search, replies * _FRAME_BYTES))
    rows, mask = as_ints(take(search, 4 * (replies + 1) << width)), (1 << width) - 1
    for index in range(size):
        secret = secrets[index]
        reply = column[secret * stride]
        rows[(reply << width) + (sizes >> reply * width & mask)] = secret
        sizes += 1 << reply * width
    count = 0
    for reply in range(1, replies + 1):
        part = parts + count
        part.secrets, part.size = rows + (reply << width), sizes >> reply * width & mask
        count += part.size != 0
    return parts, count


@inline
def _sort_by_reply(search: Search, secrets: Ints, size: int, column: Cells) -> tuple[Frame, int]:
    """The same in two passes, which take no time or room for the replies that are not given."""
    counts, seen, replies = search.counts, search.replies_seen, search.row_replies
    found, stride = 0, search.matrix.stride
    for index in range(size):
        reply = column[secrets[index] * stride]
        replies[index] = reply
        seen[found] = reply
        found += counts[reply] == 0
        counts[reply] += 1
    parts = as_frames(take(search, found * _FRAME_BYTES))
    rows = as_ints(take(search, 4 * size))
    count = filled = 0
    for index in range(found):
        reply = seen[index]
        part = parts + count
        part.secrets, part.size = rows + filled, counts[reply]
        counts[reply] = filled
        filled += part.size
        count += reply != 0
    for index in range(size):
        place = counts[replies[index]]
        rows[place] = secrets[index]
        counts[replies[index]] = place + 1
    for index in range(found):
        counts[seen[index]] = 0
    return parts, count


@inline
def group(search: Search, secrets: Ints, size: int, guess: int) -> tuple[Frame, int]:
    """The losing parts, on the stack and with only their secrets, and their count."""
    search.work += size + 16
    if (search.replies + 1) * bit_length(size) < 64 and size < _MOST_DEALT:
        return _deal(search, secrets, size, search.matrix.cells + guess)
    return _sort_by_reply(search, secrets, size, search.matrix.cells + guess)


@kernel
def split(search: Search, position: Frame, guess: int) -> tuple[Frame, int, int]:
    """The parts in which the game goes on, their count, and the bound that they put on the total.

    A guess that neither wins nor splits only wastes a turn, and is given as impossible.
    """
    search.path[position.depth] = guess
    parts, count = group(search, position.secrets, position.size, guess)
    if count == 1 and parts.size == position.size:
        return parts, 0, IMPOSSIBLE
    count, total = keep_open(search, parts, count), turn_cost(search, position, guess)
    for index in range(count):
        part = parts + index
        part.turns, part.depth = position.turns - 1, position.depth + 1
        part.fanout, part.matrix = position.fanout, position.matrix
        if search.hint_words and part.size > 2:
            part.hints = as_longs(take(search, 8 * search.hint_words))
            add_hints(search, part.hints, position.hints, guess, part.secrets[0])
        begin(search, part)
        total += part.lower
    return parts, count, min(total, IMPOSSIBLE)


@inline
def recall_parts(search: Search, position: Frame, parts: Frame, count: int, least: int) -> int:
    """Look up, once, each part of at least `least` secrets, and return the bound on the total."""
    wanted, found = search.replies_seen, 0
    for index in range(count):
        part = parts + index
        wanted[found] = index
        found += is_open(part) & (part.size >= least) & (part.key_high == 0)
    for index in range(found):
        expect(search, parts + wanted[index])
    for index in range(found):
        recall(search, parts + wanted[index])
    total = turn_cost(search, position, search.path[position.depth])
    for index in range(count):
        total += (parts + index).lower
    return min(total, IMPOSSIBLE)


@inline
def offer(position: Frame, guess: int, total: int) -> None:
    """Note that some tree with this first guess has this total."""
    if total < position.upper:
        position.upper, position.guess = total, guess


@entry
def enter(search: Search, position: Frame, recalls: int) -> None:
    """Complete a position that has its secrets, turns, fanout and zeroed hints.

    The guesses that led to it are in `search.path`.
    """
    position.matrix = search.matrix
    search.floor = stack_pointer() - search.stack_room
    for turn in range(position.depth):
        add_hints(search, position.hints, position.hints, search.path[turn], position.secrets[0])
    begin(search, position)
    if recalls and is_open(position):
        recall(search, position)
