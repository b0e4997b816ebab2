"""The exact search for the least total: branch and bound, with bounds raised in stages."""

from treebuild.native.language import entry, inline
from treebuild.native.layout import Longs
from treebuild.search.kernels.hooks import (
    bound_on,
    glance,
    list_candidates,
    list_fitting,
    narrow,
    settle,
)
from treebuild.search.kernels.memo import remember
from treebuild.search.kernels.parts import is_open, offer, recall_parts, split
from treebuild.search.kernels.stack import as_longs, halted, take, uses
from treebuild.search.kernels.tickets import guess_on, heapify, pop, rank_on, sort, ticket
from treebuild.search.structs import (
    GUESS_BITS,
    IMPOSSIBLE,
    Frame,
    Pruning,
    Search,
    claim_of,
    share_of,
)

_GLANCE, _SHARES = Pruning.GLANCE.value, Pruning.SHARES.value
_claim_of, _share_of = inline(claim_of), inline(share_of)


@entry
def solve(search: Search, position: Frame, cutoff: int) -> None:
    """Raise `lower` to `cutoff`, or else to the least total, which `upper` then equals.

    If the search is halted, both are still true bounds.
    """
    if position.lower >= min(cutoff, position.upper) or halted(search):
        return
    if not position.scanned:
        settle(search, position)
    if position.lower < min(cutoff, position.upper):
        mark, view = search.top, position.matrix
        narrow(search, position, 1)
        tickets = as_longs(take(search, 8 * position.matrix.stride + 8))
        count = list_candidates(search, position, min(cutoff, position.upper), tickets)
        least, before = tickets[count], position.lower
        heapify(tickets, count)
        for left in range(count, 0, -1):
            best = pop(tickets, left)
            bound = max(position.lower, bound_on(search, position, rank_on(best)))
            if bound >= min(cutoff, position.upper) or halted(search):
                least = min(least, bound)
                break
            total = solve_guess(search, position, guess_on(best), min(cutoff, position.upper))
            least = min(least, max(bound, total))
        position.lower = max(position.lower, min(least, position.upper))
        position.gained += position.lower - before
        search.top, position.matrix = mark, view
    remember(search, position)


@inline
def _open_parts(parts: Frame, count: int, order: Longs) -> int:
    """Write tickets for the parts that are not settled, smallest first."""
    found = 0
    for index in range(count):
        order[found] = ticket((parts + index).size, index)
        found += is_open(parts + index)
    sort(order, found)
    return found


@inline
def _part_cutoff(part: Frame, cutoff: int, gain: int) -> int:
    return IMPOSSIBLE if cutoff == IMPOSSIBLE else part.lower + gain


@inline
def _glance_at_parts(search: Search, parts: Frame, count: int, total: int, cutoff: int) -> int:
    """The largest part goes first, since its bound rises most."""
    below = IMPOSSIBLE << GUESS_BITS - 1
    while total < cutoff and not halted(search):
        largest = 0
        for index in range(count):
            part = parts + index
            rank = ticket(part.size, index)
            largest = max(largest, rank * (is_open(part) & (rank < below) & (part.scanned == 0)))
        if not largest:
            break
        part, below = parts + guess_on(largest), largest
        before, upper = part.lower, part.upper
        glance(search, part, _part_cutoff(part, cutoff, cutoff - total))
        if part.key_high and (part.scanned or part.lower > before or part.upper < upper):
            remember(search, part)
        total += part.lower - before
    return total


@inline
def sum_claims(parts: Frame, order: Longs, count: int) -> tuple[int, int]:
    """The claims of the listed parts, and what they have gained so far."""
    claims = gained = 0
    for index in range(count):
        part = parts + guess_on(order[index])
        claims, gained = claims + _claim_of(part.size), gained + part.gained
    return claims, gained


@inline
def take_share(part: Frame, lacking: int, sums: tuple[int, int]) -> tuple[int, tuple[int, int]]:
    """What `part` must gain of `lacking`, and the sums for the parts after it.

    The cost of a proof grows exponentially with what it must gain, so several small gains are
    cheaper than a large one. What a part has gained before counts toward its share.
    """
    claim, (claims, gained) = _claim_of(part.size), sums
    owed = _share_of(lacking + gained, claim, claims) - part.gained
    return min(owed, lacking), (claims - claim, gained - part.gained)


@inline
def _share_out(
    search: Search, parts: Frame, order: Longs, count: int, total: int, cutoff: int
) -> int:
    """Ask each part for its share. What it cannot give passes to the larger ones."""
    sums = sum_claims(parts, order, count)
    for index in range(count):
        if total < cutoff:
            part = parts + guess_on(order[index])
            before, (owed, sums) = part.lower, take_share(part, cutoff - total, sums)
            solve(search, part, before + owed)
            total += part.lower - before
    return total


@entry
def solve_guess(search: Search, position: Frame, guess: int, cutoff: int) -> int:
    """A bound on the least total that starts with `guess`.

    If it is under `cutoff`, and the search is not halted, it is exact and `position` has it.
    """
    mark = search.top
    parts, count, total = split(search, position, guess)
    if total < cutoff:
        total = recall_parts(search, position, parts, count, position.matrix.least_remembered)
    if uses(search, _GLANCE):
        total = _glance_at_parts(search, parts, count, total, cutoff)
    if total < cutoff:
        total = recall_parts(search, position, parts, count, 0)
    if total < cutoff:
        order = as_longs(take(search, 8 * count))
        count = _open_parts(parts, count, order)
        if uses(search, _SHARES) and total < cutoff < IMPOSSIBLE:
            total = _share_out(search, parts, order, count, total, cutoff)
        for index in range(count):
            part = parts + guess_on(order[index])
            if total < cutoff:
                before = part.lower
                solve(search, part, _part_cutoff(part, cutoff, cutoff - total))
                total += part.lower - before
        if not halted(search) and total < cutoff:
            offer(position, guess, total)
    search.top = mark
    return min(total, IMPOSSIBLE)


@entry
def list_guesses(
    search: Search, position: Frame, for_depth: int, tickets: Longs, bounds: Longs
) -> int:
    """Write tickets and bounds for the guesses that a proof must try, and return their count."""
    if for_depth:
        count = list_fitting(search, position, tickets)
    else:
        count = list_candidates(search, position, IMPOSSIBLE, tickets)
    for index in range(count):
        bounds[index] = 0 if for_depth else bound_on(search, position, rank_on(tickets[index]))
    return count
