"""What the endgames of a position say of its depth, and of its guesses.

The *length* of an endgame is the turns that its members there would take, guessed one by one.
"""

from treebuild.native.language import entry, inline, kernel
from treebuild.native.layout import LANES, Ints
from treebuild.native.vectors import (
    add_capped,
    byte_lanes,
    greater,
    least,
    lesser,
    load,
    short_lanes,
    store,
    subtract_floored,
    where,
)
from treebuild.search.kernels.guesses.columns import BARRED, begin_scan, clear_marks, illegal
from treebuild.search.kernels.guesses.covers import largest_parts, outlasts
from treebuild.search.kernels.memo import recall, remember
from treebuild.search.kernels.parts import SCALAR_WORK, is_open, subset_of
from treebuild.search.kernels.stack import as_bytes, as_ints, as_longs, take
from treebuild.search.kernels.tickets import guess_on, ticket
from treebuild.search.structs import (
    ANY,
    CONSISTENT,
    FEW_REPLIES,
    IMPOSSIBLE,
    LARGEST_ENDGAME,
    NO_CAP,
    Frame,
    Search,
)

# How many of a position's endgames may refute it, and how many rate its guesses.
_MOST_TRIED, _MOST_WEIGHED = 8, 16
# Each further turn of its longest endgame makes a secret about this many times as hard to place.
_LOAD_PER_TURN = 2.2
_LONGEST = 40
_COVER_SALT = 1 << 38
_ROW = 1 + LARGEST_ENDGAME


@inline
def endgames_lead(search: Search) -> bool:
    """As `Problem.endgames_lead`, once they are known."""
    return search.endgame_stride > 0 and (search.guess_rule != ANY or search.replies > FEW_REPLIES)


@inline
def _endgames_of(search: Search, secret: int) -> Ints:
    return search.endgames + secret * search.endgame_stride


@kernel
def _measure(search: Search, position: Frame) -> None:
    """Fill in the sizes and lengths, which the caller must clear."""
    sizes, lengths = search.endgame_sizes, search.endgame_lengths
    search.work += 4 * SCALAR_WORK * position.size
    for index in range(position.size):
        secret = position.secrets[index]
        numbers = _endgames_of(search, secret)
        while numbers[0]:
            number, numbers = numbers[0], numbers + 1
            lengths[number] = max(lengths[number], sizes[number] + search.needs[secret])
            sizes[number] += 1


@kernel
def endgame_load(search: Search, position: Frame) -> float:
    """How hard `position` looks to fit into few turns."""
    _measure(search, position)
    load = 0.0
    for index in range(position.size):
        secret = position.secrets[index]
        numbers, length = _endgames_of(search, secret), search.needs[secret]
        while numbers[0]:
            length, numbers = max(length, search.endgame_lengths[numbers[0]]), numbers + 1
        hardness = 1.0
        for _ in range(1, min(length, _LONGEST)):
            hardness *= _LOAD_PER_TURN
        load += hardness
    for index in range(position.size):
        numbers = _endgames_of(search, position.secrets[index])
        while numbers[0]:
            search.endgame_sizes[numbers[0]] = search.endgame_lengths[numbers[0]] = 0
            numbers = numbers + 1
    return load


@kernel
def _list_longest(search: Search, position: Frame, turns: int, wanted: int) -> tuple[Ints, int]:
    """At most `wanted` of the endgames that are longer than `turns`, and their count.

    Each is a row on the stack, the longest first: its size, and then its members, in order.
    """
    sizes, lengths = search.endgame_sizes, search.endgame_lengths
    _measure(search, position)
    longest, count = as_longs(take(search, 8 * wanted + 8)), 0
    for index in range(position.size):
        numbers = _endgames_of(search, position.secrets[index])
        while numbers[0]:
            number, numbers = numbers[0], numbers + 1
            if lengths[number] > turns and sizes[number] > 2:
                rank, place = ticket(lengths[number], number), count
                while place and longest[place - 1] < rank:
                    longest[place], place = longest[place - 1], place - 1
                longest[place], count = rank, min(count + 1, wanted)
            sizes[number] = lengths[number] = 0
    rows, row_of = as_ints(take(search, 4 * _ROW * count)), sizes
    for index in range(count):
        row_of[guess_on(longest[index])], rows[index * _ROW] = index + 1, 0
    for index in range(position.size if count else 0):
        numbers = _endgames_of(search, position.secrets[index])
        while numbers[0]:
            if row_of[numbers[0]]:
                row = rows + (row_of[numbers[0]] - 1) * _ROW
                row[0] += 1
                row[row[0]] = position.secrets[index]
            numbers = numbers + 1
    for index in range(count):
        row_of[guess_on(longest[index])] = 0
    return rows, count


@inline
def _is_known_to_outlast(search: Search, position: Frame, members: Ints, size: int) -> bool:
    """Many positions share an endgame, so the memo keeps the answer, for every goal at once."""
    core = subset_of(search, position, members, size)
    salt, search.goal_salt = search.goal_salt, _COVER_SALT
    if is_open(core):
        recall(search, core)
    if is_open(core) and not core.scanned:
        core.scanned = 1
        if outlasts(search, position, members, size):
            core.lower = IMPOSSIBLE
        remember(search, core)
    search.goal_salt = salt
    return core.lower == IMPOSSIBLE


@inline
def _binds(search: Search, position: Frame) -> bool:
    """A scan settles the last two turns."""
    return search.endgame_stride > 0 and 2 < position.turns < NO_CAP and is_open(position)


@entry
def try_endgames(search: Search, position: Frame) -> None:
    """Refute `position` if one of its longest endgames outlasts it."""
    if not _binds(search, position):
        return
    mark = search.top
    rows, count = _list_longest(search, position, position.turns, _MOST_TRIED)
    for index in range(count):
        row = rows + index * _ROW
        if search.guess_rule == CONSISTENT:
            # The other secrets are the legal guesses, so the answer is this position's alone.
            is_refuted = outlasts(search, position, row + 1, row[0])
        else:
            is_refuted = _is_known_to_outlast(search, position, row + 1, row[0])
        if is_refuted:
            position.lower = IMPOSSIBLE
            break
    search.top = mark


@entry
def weigh_endgames(search: Search, position: Frame, rates: int) -> None:
    """After a scan, bar each guess that leaves too much of an endgame together.

    If no guess frees more than `m`, then `j` later guesses can cover `j * m + 1` members at most.
    If it `rates`, it also marks a guess down by the square of what it leaves to be told apart.
    """
    if not endgames_lead(search) or not _binds(search, position):
        return
    mark, view, values, later = search.top, position.matrix, search.values, position.turns - 1
    rows, count = _list_longest(search, position, later, _MOST_WEIGHED)
    together = as_bytes(take(search, view.stride))
    begin_scan(search, position, 0)
    for index in range(count):
        size, members = rows[index * _ROW], rows + index * _ROW + 1
        fewest, need = byte_lanes(size), later
        for start in range(0, view.columns, LANES):
            largest = largest_parts(search, position, members, size, start)[0]
            store(together + start, largest)
            fewest = lesser(fewest, where(illegal(search, position, start) != 0, size, largest))
        for member in range(size):
            need = min(need, search.needs[members[member]])
        room = min((later - need) * (size - least(fewest)) + 1, size)
        for start in range(0, view.columns, LANES):
            largest, value = short_lanes(load(together + start)), load(values + start)
            excess = subtract_floored(largest, later - 1)
            worse = lesser(add_capped(value, excess * excess * rates), BARRED - 1)
            store(values + start, where(largest > room, BARRED, greater(value, worse)))
    clear_marks(search, position)
    search.top = mark
