"""The least total cost of a key's questions."""

from treebuild.native.language import entry, inline, inline_entry, kernel, log2
from treebuild.native.layout import Longs
from treebuild.search.kernels.hooks import keep_open, list_fitting
from treebuild.search.kernels.parts import group
from treebuild.search.kernels.questions.huffman import bound_after, cheapest_first, tally, weight_of
from treebuild.search.kernels.questions.splits import (
    any_left,
    cheapest_split,
    drop_dominated,
    fits_cap,
    take_cheapest,
    tighten_fanout,
    useful_questions,
    weigh_verdicts,
)
from treebuild.search.kernels.stack import as_longs, take
from treebuild.search.kernels.tickets import best_of, ticket
from treebuild.search.structs import IMPOSSIBLE, Frame, Search

# Up to this size the one-ply bound orders questions better than their information does.
_MOST_BOUNDED = 12
_WORST_RATING = 1e12


@inline_entry
def turn_cost(search: Search, position: Frame, guess: int) -> int:
    return int(search.prices[guess] * position.weight)


@inline_entry
def stage_of(search: Search, position: Frame) -> int:
    return 0


@entry
def appraise(search: Search, position: Frame) -> None:
    cases, size = position.secrets, position.size
    position.weight, position.upper = weight_of(search, cases, size), IMPOSSIBLE
    if not fits_cap(search, position):
        position.lower = IMPOSSIBLE
        return
    if size == 2:
        position.guess = cheapest_split(search, cases, size, 0)
        position.lower = position.upper = turn_cost(search, position, position.guess)
    else:
        mark = search.top
        position.lower = cheapest_first(search, position)[2] if position.weight else 0
        search.top = mark


@inline_entry
def settle(search: Search, position: Frame) -> None:
    """Nothing is cheaper than the first bound."""


@inline_entry
def glance(search: Search, position: Frame, cutoff: int) -> None:
    """A scan costs as much as listing the candidates, which would only repeat it."""


@kernel
def _drop_those_under(search: Search, position: Frame, question: int, questions: Longs) -> None:
    mark = search.top
    parts, count = group(search, position.secrets, position.size, question)
    drop_dominated(search, parts, keep_open(search, parts, count), questions)
    search.top = mark


@entry
def list_candidates(search: Search, position: Frame, cutoff: int, tickets: Longs) -> int:
    if position.fanout > 2:
        tighten_fanout(search, position)
    mark, count, least, others = search.top, 0, IMPOSSIBLE, IMPOSSIBLE
    cells, cell_count, base = cheapest_first(search, position)
    if cell_count:
        tally(search, cells)
    questions = useful_questions(search, position)
    while any_left(search, questions):
        question = take_cheapest(questions)
        bound = bound_after(search, position, cells, cell_count, base, question, cutoff)
        least = min(least, bound)
        if bound < cutoff:
            tickets[count], count = ticket(bound, question), count + 1
            _drop_those_under(search, position, question, questions)
        else:
            others = min(others, bound)
    tickets[count] = others
    search.top, search.nodes = mark, search.nodes + 1
    position.lower, position.scanned = max(position.lower, least), 1
    return count


@inline_entry
def bound_on(search: Search, position: Frame, rank: int) -> int:
    return rank


@inline
def _spread(weight: float) -> float:
    return float(weight * log2(max(weight, 1e-9)))


@kernel
def _doubt(search: Search, part: Frame) -> float:
    """The bits that are still to be learnt, by weight, but for what all questions leave alike.

    Every case has a little weight, even at zero.
    """
    weight = weight_of(search, part.secrets, part.size)
    bits = _spread(weight + 1e-3 * part.size)
    if search.shares_verdicts:
        # A question that says nothing of the verdict yet may be needed, so both kinds count.
        bits += _spread(1.0 * weight)
        for index in range(weigh_verdicts(search, part.secrets, part.size, search.layers)):
            bits -= _spread(1.0 * search.layers[index])
    return bits


@inline
def _list_by_information(search: Search, position: Frame, tickets: Longs) -> int:
    """Rank each question by the price of a bit."""
    count, doubt, questions = 0, _doubt(search, position), useful_questions(search, position)
    while any_left(search, questions):
        question = take_cheapest(questions)
        mark, gain = search.top, doubt
        parts, part_count = group(search, position.secrets, position.size, question)
        for index in range(part_count):
            gain -= _doubt(search, parts + index)
        cost = (search.prices[question] + 1e-3) * (position.weight + 1e-3 * position.size)
        rating = min(cost / max(gain, 1e-9), _WORST_RATING)
        tickets[count], count = ticket(int((log2(rating) + 64) * 1e9), question), count + 1
        drop_dominated(search, parts, keep_open(search, parts, part_count), questions)
        search.top = mark
    search.nodes += 1
    return count


@entry
def shortlist(search: Search, position: Frame, for_depth: int, wanted: int, tickets: Longs) -> int:
    mark = search.top
    pool = as_longs(take(search, 8 * search.matrix.stride + 8))
    if for_depth:
        count = list_fitting(search, position, pool)
    elif position.size <= _MOST_BOUNDED and position.weight:
        count = list_candidates(search, position, position.upper, pool)
    else:
        count = _list_by_information(search, position, pool)
    search.top = mark
    return best_of(pool, count, wanted, tickets)
