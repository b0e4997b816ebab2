"""A key ends once the cases left have one verdict. Each verdict needs an end of its own."""

from treebuild.native.language import entry, inline_entry, log2
from treebuild.native.layout import Longs
from treebuild.search.kernels.parts import group
from treebuild.search.kernels.questions.splits import (
    any_left,
    cheapest_split,
    count_verdicts,
    drop_dominated,
    is_decided,
    most_verdicts,
    take_cheapest,
    tighten_fanout,
    useful_questions,
)
from treebuild.search.kernels.tickets import ticket
from treebuild.search.structs import Frame, Search


@inline_entry
def keep_open(search: Search, parts: Frame, count: int) -> int:
    kept = 0
    for index in range(count):
        part, place = parts + index, parts + kept
        place.secrets, place.size = part.secrets, part.size
        kept += not is_decided(search, part.secrets, part.size)
    return kept


@inline_entry
def narrow(search: Search, position: Frame, for_parts: int) -> None:
    """The questions are few, and all are legal."""


@entry
def any_guess(search: Search, position: Frame) -> int:
    return cheapest_split(search, position.secrets, position.size, 0)


@inline_entry
def try_to_refute(search: Search, position: Frame, searches: int) -> None:
    """The count of the verdicts is all that is known, and the first bound has had it."""


@entry
def list_fitting(search: Search, position: Frame, tickets: Longs) -> int:
    """Every question whose parts have room for their verdicts, the most even first."""
    tighten_fanout(search, position)
    search.nodes += 1
    mark, count = search.top, 0
    room = most_verdicts(position.fanout, position.turns - 1, position.size)
    questions = useful_questions(search, position)
    while any_left(search, questions):
        question = take_cheapest(questions)
        top, most, squares = search.top, 0, 1.0
        parts, part_count = group(search, position.secrets, position.size, question)
        part_count = keep_open(search, parts, part_count)
        for index in range(part_count):
            verdicts = count_verdicts(search, parts + index)
            most = max(most, verdicts)
            squares += 1.0 * verdicts * (parts + index).size
        if most <= room:
            tickets[count] = ticket(int(log2(squares) * 1e6), question)
            count += 1
            drop_dominated(search, parts, part_count, questions)
        search.top = top
    search.top = mark
    return count


@inline_entry
def urgency(search: Search, part: Frame) -> int:
    return count_verdicts(search, part)
