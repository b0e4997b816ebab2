"""The fewest misses in a key: a case costs its weight if it is still undecided at the deadline."""

from treebuild.native.language import entry, inline, inline_entry, kernel
from treebuild.native.layout import Longs
from treebuild.search.kernels.parts import split
from treebuild.search.kernels.questions.huffman import weight_of
from treebuild.search.kernels.questions.splits import (
    any_left,
    count_verdicts,
    drop_dominated,
    fits_cap,
    longest_game,
    most_verdicts,
    take_cheapest,
    tighten_fanout,
    useful_questions,
    weigh_verdicts,
)
from treebuild.search.kernels.stack import as_longs, take, uses
from treebuild.search.kernels.tickets import ANY_GUESS, best_of, heapify, pop, ticket
from treebuild.search.structs import IMPOSSIBLE, NO_CAP, Frame, Pruning, Search

_TIGHT_ROOM = Pruning.TIGHT_ROOM.value
# A rank is a bound in at most so many bits, and then a rating.
_BOUND_BITS, _RATING_BITS = 22, 20


@inline_entry
def turn_cost(search: Search, position: Frame, guess: int) -> int:
    return position.weight if position.depth == search.deadline else 0


@inline_entry
def stage_of(search: Search, position: Frame) -> int:
    return max(min(search.deadline - position.depth, position.size), -1) + 2


@kernel
def _crowded_out(search: Search, position: Frame, chances: int) -> int:
    """Each verdict in time needs an end of its own. If some lack one, they take up an end too."""
    room = most_verdicts(position.fanout, chances, position.size)
    if room >= position.size:
        return 0
    weights, missed = search.layers, 0
    count = weigh_verdicts(search, position.secrets, position.size, weights)
    if count > room:
        heapify(weights, count)
        for left in range(count, room - uses(search, _TIGHT_ROOM), -1):
            missed += pop(weights, left)
    return missed


@entry
def appraise(search: Search, position: Frame) -> None:
    size, chances = position.size, search.deadline - position.depth
    position.weight, position.upper = weight_of(search, position.secrets, size), IMPOSSIBLE
    position.lower = turn_cost(search, position, 0)
    if not fits_cap(search, position):
        position.lower = IMPOSSIBLE
        return
    if 0 < chances < longest_game(search, position) and position.weight:
        position.lower = _crowded_out(search, position, chances)
    elif position.turns == NO_CAP:
        position.upper, position.guess = position.lower, ANY_GUESS


@inline_entry
def settle(search: Search, position: Frame) -> None:
    """A scan costs little more than any other look."""


@inline
def _unit(position: Frame) -> int:
    return (position.weight >> _BOUND_BITS) + 1


@inline
def _rating(search: Search, position: Frame, parts: Frame, count: int) -> int:
    """The bits that the parts leave to learn. Every case has a little weight, even at zero."""
    doubt = 0.0
    for index in range(count):
        part = parts + index
        bits = search.logs[count_verdicts(search, part)] + 0.05 * search.logs[part.size]
        doubt += (part.weight + 1e-3 * part.size) * bits
    return int(doubt / (position.weight + 1e-3 * position.size) * (1 << _RATING_BITS - 5))


@entry
def list_candidates(search: Search, position: Frame, cutoff: int, tickets: Longs) -> int:
    if position.fanout > 2:
        tighten_fanout(search, position)
    mark, count, least, others = search.top, 0, IMPOSSIBLE, IMPOSSIBLE
    questions = useful_questions(search, position)
    while any_left(search, questions):
        question, top = take_cheapest(questions), search.top
        parts, part_count, bound = split(search, position, question)
        least = min(least, bound)
        if bound < cutoff:
            rating = _rating(search, position, parts, part_count)
            tickets[count] = ticket(bound // _unit(position) << _RATING_BITS | rating, question)
            count += 1
        else:
            others = min(others, bound)
        drop_dominated(search, parts, part_count, questions)
        search.top = top
    tickets[count] = others
    search.top, search.nodes = mark, search.nodes + 1
    position.lower, position.scanned = max(position.lower, least), 1
    return count


@inline_entry
def bound_on(search: Search, position: Frame, rank: int) -> int:
    return (rank >> _RATING_BITS) * _unit(position)


@entry
def glance(search: Search, position: Frame, cutoff: int) -> None:
    list_candidates(search, position, 0, search.layers)


@entry
def shortlist(search: Search, position: Frame, for_depth: int, wanted: int, tickets: Longs) -> int:
    mark = search.top
    pool = as_longs(take(search, 8 * search.matrix.stride + 8))
    count = list_candidates(search, position, position.upper, pool)
    search.top = mark
    return best_of(pool, count, wanted, tickets)
