"""The least total where each guess costs 1: capacity, pairs, members and one ply."""

from treebuild.native.language import entry, inline, inline_entry, kernel
from treebuild.native.layout import Longs
from treebuild.search.kernels.guesses.blind import bar_blind
from treebuild.search.kernels.guesses.columns import collect
from treebuild.search.kernels.guesses.layers import bound_from, limit_for
from treebuild.search.kernels.guesses.plane_scan import (
    glance_at_planes,
    suits_a_glance,
    suits_planes,
)
from treebuild.search.kernels.guesses.scan import scan
from treebuild.search.kernels.guesses.shortlist import list_promising
from treebuild.search.kernels.guesses.sieve import sift, suits_the_sieve
from treebuild.search.kernels.hooks import narrow
from treebuild.search.kernels.legality import is_avoided, is_avoiding
from treebuild.search.kernels.parts import offer
from treebuild.search.kernels.stack import uses
from treebuild.search.kernels.symmetry import drop_symmetric
from treebuild.search.structs import CONSISTENT, IMPOSSIBLE, NO_CAP, Frame, Pruning, Search

_MEMBERS = Pruning.MEMBERS.value
# Among more secrets, a guess that tells them all apart is too rare to look for.
_LARGEST = 20


@inline_entry
def turn_cost(search: Search, position: Frame, guess: int) -> int:
    return position.weight


@inline_entry
def stage_of(search: Search, position: Frame) -> int:
    return 0


@inline
def _settle_pair(search: Search, position: Frame) -> None:
    """With one or two secrets, guess one: any other guess only delays both."""
    first, last = position.secrets[0], position.secrets[position.size - 1]
    if position.size == 2 and search.needs[last] >= position.turns:
        first, last = last, first
    if search.avoids and is_avoided(search, first) and is_avoiding(search, position):
        first, last = last, first
    position.weight = search.weights[first]
    position.longest = max(search.needs[first], search.needs[last])
    total, fits = position.weight, search.needs[first] <= position.turns
    if position.size == 2:
        position.weight += search.weights[last]
        total += (1 + search.growth) * search.weights[last]
        fits = fits and search.needs[last] < position.turns
    position.lower = position.upper = total if fits else IMPOSSIBLE
    position.guess = search.matrix.own_column[first]


@inline
def _capacity(search: Search, position: Frame) -> None:
    """A guess wins at most once and leaves at most `fanout` parts, so at most 1, b, b², … secrets
    are found at each turn, and the heaviest are best found first."""
    secrets, size, fanout, weights = (
        position.secrets,
        position.size,
        position.fanout,
        search.weights,
    )
    room = (fanout + 1) * fanout + 1
    turns = 2 * size - 1 + max(size - 1 - fanout, 0) + max(size - room, 0)
    while room * fanout + 1 < size:
        room = room * fanout + 1
        turns += size - room
    lightest = weights[secrets[size - 1]]
    weight, lower = lightest * size, lightest * turns
    index, turn, room = 0, 1, 1
    while weights[secrets[index]] > lightest:
        more = weights[secrets[index]] - lightest
        weight, lower, index = weight + more, lower + turn * more, index + 1
        turn, room = turn + (index == room), room * fanout + 1 if index == room else room
    position.weight, position.lower, position.upper = weight, lower, IMPOSSIBLE


@kernel
def _apply_cap(search: Search, position: Frame) -> None:
    turn, room, shortest, longest = 1, 1, NO_CAP, 0
    for index in range(position.size):
        if index == room:
            turn, room = turn + 1, room * position.fanout + 1
        need = search.needs[position.secrets[index]]
        longest, shortest = max(longest, need), min(shortest, need)
        # One of the secrets so far is found on this turn or later, and then needs the rest.
        if max(turn + shortest - 1, need) > position.turns:
            position.lower = IMPOSSIBLE
    position.longest = longest
    if position.turns >= position.size + longest - 1:
        # Every useful guess rules out a secret, so this cap binds no tree.
        position.turns = NO_CAP


@inline_entry
def appraise(search: Search, position: Frame) -> None:
    if position.size <= 2:
        _settle_pair(search, position)
        return
    _capacity(search, position)
    if position.turns < NO_CAP // 2:
        _apply_cap(search, position)
    else:
        position.turns, position.longest = NO_CAP, 1


@entry
def settle(search: Search, position: Frame) -> None:
    """Try the position's own secrets, and find the best tree in which one leaves only pairs.

    A guess that cannot win costs every secret two turns at least. One that can costs the same,
    less a turn for the winner, plus a turn for each secret that a heavier one shares a part with.
    """
    secrets, size, weights = position.secrets, position.size, search.weights
    if size > min(position.fanout + 2, _LARGEST) or not uses(search, _MEMBERS):
        return
    counts, zero, stride = search.running_counts, search.running_zero, search.matrix.stride
    search.running_zero += _LARGEST * size
    growth = search.growth
    twice = (1 + growth) * position.weight
    least = IMPOSSIBLE if search.guess_rule == CONSISTENT else twice
    avoiding, settled = is_avoiding(search, position), 2
    for member in range(size if avoiding else 0):
        # The heavier of a pair may not be the one to guess.
        settled = 1 if is_avoided(search, secrets[member]) else settled
    for member in range(size):
        if avoiding and is_avoided(search, secrets[member]):
            continue
        guess = search.matrix.own_column[secrets[member]]
        column = search.matrix.cells + guess
        total, largest = twice - growth * weights[secrets[member]], 0
        # Counts go on from a new zero for each guess, which saves clearing them.
        zero += _LARGEST
        for index in range(size):
            secret = secrets[index]
            count = counts + column[secret * stride]
            before = max(count[0] - zero, 0)
            total += growth * growth * weights[secret] * (before != 0)
            count[0], largest = zero + before + 1, max(largest, before + 1)
        search.work += size
        least = min(least, total)
        if largest <= settled and largest + position.longest <= position.turns:
            offer(position, guess, total)
            if total <= position.lower:
                return
    position.lower = max(position.lower, least)


@inline_entry
def glance(search: Search, position: Frame, cutoff: int) -> None:
    if suits_a_glance(search, position):
        glance_at_planes(search, position)
        return
    if not suits_planes(search, position, 0):
        settle(search, position)
    if position.lower < min(cutoff, position.upper):
        mark, view = search.top, position.matrix
        narrow(search, position, 0)
        scan(search, position, 0, 0)
        search.top, position.matrix = mark, view


@entry
def list_candidates(search: Search, position: Frame, cutoff: int, tickets: Longs) -> int:
    limit = limit_for(search, position, cutoff)
    scan(search, position, limit, 0)
    if position.lower >= min(cutoff, position.upper):
        tickets[0] = position.lower
        return 0
    bar_blind(search, position)
    count, rest = collect(search, position, 0, limit, tickets, position.matrix.stride)
    count = drop_symmetric(search, position, tickets, count)
    if cutoff < IMPOSSIBLE and suits_the_sieve(search, position, count):
        count, least = sift(search, position, limit, tickets, count)
        rest = min(rest, least)
    tickets[count] = bound_from(search, position, rest)
    return count


@inline_entry
def bound_on(search: Search, position: Frame, rank: int) -> int:
    return bound_from(search, position, rank)


@entry
def shortlist(search: Search, position: Frame, for_depth: int, wanted: int, tickets: Longs) -> int:
    return list_promising(search, position, for_depth, wanted, tickets)
