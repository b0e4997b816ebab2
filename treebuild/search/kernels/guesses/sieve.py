"""The sieve, which drops the candidates that their parts' own secrets refute.

A part reaches its capacity only if one of its own secrets splits it evenly: a guess that cannot
win costs a turn or more on top, whatever it does. So a part's first few turns over capacity can
be proven without a scan. Here a set of the position's secrets is a mask of a word or two.
"""

from treebuild.native.language import count_ones, inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Longs
from treebuild.native.vectors import bits, load
from treebuild.search.kernels.guesses.layers import bound_from
from treebuild.search.kernels.stack import as_longs, take, uses
from treebuild.search.kernels.tickets import guess_on, rank_on, sort, ticket
from treebuild.search.structs import IMPOSSIBLE, LARGEST_SIFTED, Frame, Pruning, Search

_SIEVE = Pruning.SIEVE.value
_MOST_REPLIES = 7
# The losing replies, and the words of a mask.
Shape = tuple[int, int]


@inline
def suits_the_sieve(search: Search, position: Frame) -> bool:
    is_small = position.size <= 2 * LANES and search.replies <= _MOST_REPLIES
    return is_small and uses(search, _SIEVE)


@inline
def _turns_by_size(search: Search, position: Frame, winners: int) -> Longs:
    """The capacity for secrets of weight 1, where the first guess has 1 winner or none."""
    turns, turn, room = as_longs(take(search, 8 * LARGEST_SIFTED + 8)), 1, winners
    turns[0], width = 0, 1
    for size in range(min(position.size, LARGEST_SIFTED)):
        if size == room:
            turn, width = turn + 1, width * position.fanout
            room += width
        turns[size + 1] = turns[size] + turn
    return turns


@inline
def _write_parts(search: Search, position: Frame, guess: int, parts: Longs, shape: Shape) -> None:
    """A mask for each losing reply to `guess`. Its bits past the last secret mean nothing."""
    (replies, words), starts, gathered = shape, search.starts, search.tile
    column = search.matrix.cells + guess
    for row in range(0, position.size, 4):
        gathered[row], gathered[row + 1] = column[starts[row]], column[starts[row + 1]]
        gathered[row + 2], gathered[row + 3] = column[starts[row + 2]], column[starts[row + 3]]
    for word in range(words):
        cells = load(gathered + word * LANES)
        for reply in range(replies):
            parts[reply * words + word] = bits(cells == reply + 1)
    search.work += position.size // 4


@inline
def _write_own_parts(
    search: Search, position: Frame, part: Longs, unwritten: Longs, own_parts: Longs, shape: Shape
) -> None:
    """The parts that each secret of `part` makes as a guess, unless they are written already."""
    replies, words = shape
    for word in range(words):
        new = part[word] & unwritten[word]
        unwritten[word] ^= new
        while new:
            row = word * LANES + lowest_bit(new)
            guess = search.matrix.own_column[position.secrets[row]]
            _write_parts(search, position, guess, own_parts + row * replies * words, shape)
            new &= new - 1


@inline
def _in_both(first: Longs, second: Longs, words: int) -> int:
    count = 0
    for word in range(words):
        count += count_ones(first[word] & second[word])
    return count


@inline
def _least_by_members(
    weights: Longs, part: Longs, own_parts: Longs, capacity: Longs, lightest: int, shape: Shape
) -> tuple[int, int]:
    """Over the secrets of `part` as guesses: the least of `lightest` times the capacity of the
    parts, less the weight won. Also the heaviest weight."""
    (replies, words), least, heaviest = shape, IMPOSSIBLE, 0
    for word in range(words):
        left = part[word]
        while left:
            row, turns = word * LANES + lowest_bit(left), 0
            for reply in range(replies):
                below = own_parts + (row * replies + reply) * words
                turns += capacity[_in_both(below, part, words)]
            least = min(least, lightest * turns - weights[row])
            heaviest, left = max(heaviest, weights[row]), left & left - 1
    return least, heaviest


@inline
def _sift(
    search: Search, position: Frame, cutoff: int, tickets: Longs, count: int, shape: Shape
) -> tuple[int, int]:
    size, (replies, words) = position.size, shape
    capacity, winless = _turns_by_size(search, position, 1), _turns_by_size(search, position, 0)
    weights, order = as_longs(take(search, 8 * size)), as_longs(take(search, 8 * replies))
    own_parts = as_longs(take(search, 8 * words * (replies * (size + 1) + 2)))
    parts = own_parts + size * replies * words
    everyone, unwritten = parts + replies * words, parts + (replies + 1) * words
    for word in range(words):
        rows = max(size - word * LANES, 0)
        everyone[word] = unwritten[word] = -1 if rows >= LANES else (1 << rows) - 1
    for row in range(size):
        search.starts[row] = position.secrets[row] * search.matrix.stride
        weights[row] = search.weights[position.secrets[row]]
    search.starts[size] = search.starts[size + 1] = search.starts[size + 2] = 0
    kept, least, lightest = 0, IMPOSSIBLE, weights[size - 1]
    for index in range(count):
        total, found = bound_from(search, position, rank_on(tickets[index])), 0
        _write_parts(search, position, guess_on(tickets[index]), parts, shape)
        for reply in range(replies):
            for word in range(words):
                parts[reply * words + word] &= everyone[word]
            members = _in_both(parts + reply * words, everyone, words)
            order[found] = ticket(members, reply)
            found += 2 < members <= LARGEST_SIFTED
        # A small part gains about as much as a large one, and sooner.
        sort(order, found)
        for place in range(found):
            if total >= cutoff:
                break
            part, members = parts + guess_on(order[place]) * words, rank_on(order[place])
            _write_own_parts(search, position, part, unwritten, own_parts, shape)
            won, heaviest = _least_by_members(weights, part, own_parts, capacity, lightest, shape)
            # Above the lightest weight, a guess loses what the heaviest secret has over its winner.
            best = min(lightest * members + won, lightest * (winless[members] - 1))
            total += best + heaviest - lightest * capacity[members]
            search.work += members
        tickets[kept], kept = tickets[index], kept + (total < cutoff)
        least = least if total < cutoff else min(least, total)
    return kept, least


@kernel
def sift(
    search: Search, position: Frame, cutoff: int, tickets: Longs, count: int
) -> tuple[int, int]:
    """Keep the tickets that may cost less than `cutoff`. Returns their count, and a bound for
    the others."""
    mark = search.top
    # Five replies are Jotto's. A shape that is known when compiling has no inner loops.
    if search.replies != 5:
        outcome = _sift(search, position, cutoff, tickets, count, (search.replies, 2))
    elif position.size > LANES:
        outcome = _sift(search, position, cutoff, tickets, count, (5, 2))
    else:
        outcome = _sift(search, position, cutoff, tickets, count, (5, 1))
    search.top = mark
    return outcome
