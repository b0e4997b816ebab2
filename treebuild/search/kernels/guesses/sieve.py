"""The sieve, which raises the candidates' bounds by trying their parts' own secrets.

A part reaches its capacity only if one of its own secrets splits it evenly: a guess that cannot
win costs a turn or more on top, whatever it does. So a part's first few turns over capacity can
be proven without a scan. Each candidate has a lane, and each secret in turn is the next guess.

Only parts that have room for their secrets in three turns are sifted. There a next guess *saves*
a turn for the first secret of each reply, and one for each of that reply's first `fanout + 1`.
"""

from treebuild.native.instructions import REGISTER_SHORTS as WIDTH
from treebuild.native.instructions import load_register, register_of
from treebuild.native.language import inline, kernel
from treebuild.native.layout import Cells, Longs, Shorts
from treebuild.native.vectors import Vector, greater, lesser, store, subtract_floored, where
from treebuild.search.kernels.guesses.columns import BARRED
from treebuild.search.kernels.guesses.layers import scale, units_below
from treebuild.search.kernels.stack import as_shorts, take, uses
from treebuild.search.kernels.tickets import guess_on, rank_on, ticket
from treebuild.search.structs import LARGEST_SIFTED, Frame, Pruning, Search

_SIEVE = Pruning.SIEVE.value
_MOST_REPLIES = 7
_MOST_SECRETS = 128
# It costs about as much for one candidate as for a register of them, so a few are not worth it.
_SECRETS_PER_CANDIDATE = 16
_MOST_UNITS = 64
# A count has four bits. A guess that overflows one loses at least this many turns.
_MOST_GAIN = 8
# Four counts to a lane, of the replies from the second on. The first has the rest of the part.
Counts = tuple[Vector, Vector]
# A secret as the next guess: its column, its reply to each candidate, and its counts so far.
Member = tuple[Cells, Vector, Counts]


@inline
def suits_the_sieve(search: Search, position: Frame, candidates: int) -> bool:
    most = min(_MOST_SECRETS, candidates * _SECRETS_PER_CANDIDATE)
    return position.size <= most and search.replies <= _MOST_REPLIES and uses(search, _SIEVE)


@inline
def _registers(search: Search, count: int) -> Shorts:
    return as_shorts(take(search, 2 * WIDTH * count))


@inline
def _gather(search: Search, position: Frame, tickets: Longs, count: int, given: Shorts) -> None:
    """Write each secret's replies to the guesses on `tickets`."""
    cells, starts = search.matrix.cells, search.starts
    for lane in range(0, count, 2):
        first = cells + guess_on(tickets[lane])
        second = cells + guess_on(tickets[min(lane + 1, count - 1)])
        for row in range(position.size):
            start, place = starts[row], given + row * WIDTH + lane
            place[0], place[1] = first[start], second[start]


@inline
def _member(search: Search, position: Frame, given: Shorts, row: int) -> Member:
    row, none = min(row, position.size - 1), register_of(0)
    column = search.matrix.cells + search.matrix.own_column[position.secrets[row]]
    return column, load_register(given + row * WIDTH), (none, none)


@inline
def _count(member: Member, start: int, part: Vector, ones: Shorts, replies: int) -> Member:
    """Add a secret's reply to `member`, in the lanes where the two are in one part."""
    (column, own_part, (low, high)), none = member, register_of(0)
    together, one = part == own_part, ones + column[start] * 2 * WIDTH
    low += where(together, load_register(one), none)
    if replies > 5:
        high += where(together, load_register(one + WIDTH), none)
    return column, own_part, (low, high)


@inline
def _turns_saved(position: Frame, member: Member, sizes: Shorts, replies: int) -> Vector:
    (_, own_part, (low, high)), room = member, position.fanout + 1
    rest = saved = register_of(0)
    for reply in range(1, replies + 1):
        rest = where(own_part == reply, load_register(sizes + reply * WIDTH), rest)
    for place in range(replies - 1):
        count = (low if place < 4 else high) >> 4 * (place & 3) & 15
        rest, saved = rest - count, saved + lesser(count, 1) + lesser(count, room)
    return saved + lesser(rest - 1, 1) + lesser(rest - 1, room)


@inline
def _try_members(
    search: Search, position: Frame, given: Shorts, sizes: Shorts, saved: Shorts, replies: int
) -> None:
    """Write what each secret saves in its own part. Four at a time share each row's loads."""
    # By reply, what it adds to the counts.
    ones = _registers(search, 2 * replies + 2)
    for reply in range(replies + 1):
        one = 1 << 4 * reply >> 8
        store(ones + 2 * reply * WIDTH, register_of(one))
        store(ones + (2 * reply + 1) * WIDTH, register_of(one >> 16))
    for first in range(0, position.size, 4):
        a, b = _member(search, position, given, first), _member(search, position, given, first + 1)
        c = _member(search, position, given, first + 2)
        d = _member(search, position, given, first + 3)
        for row in range(position.size):
            start, part = search.starts[row], load_register(given + row * WIDTH)
            a, b = _count(a, start, part, ones, replies), _count(b, start, part, ones, replies)
            c, d = _count(c, start, part, ones, replies), _count(d, start, part, ones, replies)
        store(saved + first * WIDTH, _turns_saved(position, a, sizes, replies))
        store(saved + (first + 1) * WIDTH, _turns_saved(position, b, sizes, replies))
        store(saved + (first + 2) * WIDTH, _turns_saved(position, c, sizes, replies))
        store(saved + (first + 3) * WIDTH, _turns_saved(position, d, sizes, replies))


@inline
def _credit_heavy(search: Search, position: Frame, saved: Shorts) -> int:
    """A heavier secret saves more by winning, in units of the lightest weight and rounded up.

    Writes the same, rounded down, to `search.units`, and returns how many are heavier.
    """
    weights, secrets, row = search.weights, position.secrets, 0
    lightest = weights[secrets[position.size - 1]]
    while weights[secrets[row]] > lightest > 0:
        weight, place = weights[secrets[row]], saved + row * WIDTH
        search.units[row] = min(weight // lightest - 1, _MOST_UNITS)
        store(place, load_register(place) + min((weight - 1) // lightest, _MOST_UNITS))
        row += 1
    return row


@inline
def _gains(search: Search, position: Frame, given: Shorts, replies: int) -> Vector:
    """What each candidate's parts cost over their capacity, in units of the lightest weight."""
    fanout, gains, none = position.fanout, register_of(0), register_of(0)
    sizes = _registers(search, replies + 1)
    saved = _registers(search, position.size + 3)
    for reply in range(1, replies + 1):
        size = none
        for row in range(position.size):
            size += load_register(given + row * WIDTH) == reply
        store(sizes + reply * WIDTH, size)
    _try_members(search, position, given, sizes, saved, replies)
    heavy, two_turns = _credit_heavy(search, position, saved), fanout * (fanout + 1)
    for reply in range(1, replies + 1):
        size, best, heaviest = load_register(sizes + reply * WIDTH), none, none
        for row in range(position.size):
            inside = load_register(given + row * WIDTH) == reply
            best = greater(best, where(inside, load_register(saved + row * WIDTH), none))
        for row in range(heavy - 1, -1, -1):
            inside = load_register(given + row * WIDTH) == reply
            heaviest = where(inside, search.units[row], heaviest)
        at_capacity = heaviest + lesser(size - 1, fanout) + size - 1
        winless = lesser(heaviest + 1 + (size > fanout) + (size > two_turns), _MOST_GAIN)
        is_sifted = (size > 2) & (size < min(two_turns + 1, LARGEST_SIFTED) + 1)
        gains += where(is_sifted, lesser(subtract_floored(at_capacity, best), winless), none)
    return gains


@kernel
def sift(
    search: Search, position: Frame, limit: int, tickets: Longs, count: int
) -> tuple[int, int]:
    """Raise the values on `tickets` by their gains, and keep those that stay under `limit`.

    Returns their count, and the least value of the others.
    """
    mark, size, kept, least = search.top, position.size, 0, BARRED
    step = units_below(search.weights[position.secrets[size - 1]], scale(search, position)[0])
    for row in range(size):
        search.starts[row] = position.secrets[row] * search.matrix.stride
    for first in range(0, count, WIDTH):
        given, gains = _registers(search, size), _registers(search, 1)
        lanes = min(count - first, WIDTH)
        _gather(search, position, tickets + first, lanes, given)
        # Five replies are Jotto's. Their counts fit one lane, so they are compiled apart.
        if search.replies <= 5:
            store(gains, _gains(search, position, given, 5))
        else:
            store(gains, _gains(search, position, given, _MOST_REPLIES))
        for lane in range(lanes):
            candidate = tickets[first + lane]
            value = min(rank_on(candidate) + step * gains[lane], BARRED - 1)
            tickets[kept], kept = ticket(value, guess_on(candidate)), kept + (value < limit)
            least = least if value < limit else min(least, value)
        search.top = mark
    search.work += size * (size + count) // 3
    return kept, least
