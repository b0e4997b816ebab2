"""The search for any tree within the depth cap.

Every weight is zero here, so `upper` is 0 once a tree is found, and `lower` is impossible once it
is proven that there is none. Secrets are in order of need, the greatest first.
"""

from treebuild.native.language import entry
from treebuild.search.kernels.hooks import (
    any_guess,
    list_fitting,
    narrow,
    settle,
    shortlist,
    try_to_refute,
    urgency,
)
from treebuild.search.kernels.memo import remember
from treebuild.search.kernels.parts import is_open, offer, recall_parts, split
from treebuild.search.kernels.stack import as_longs, halted, take
from treebuild.search.kernels.tickets import guess_on, heapify, pop, sort, ticket
from treebuild.search.structs import (
    IMPOSSIBLE,
    NO_CAP,
    RUNNING,
    Frame,
    Search,
)


@entry
def fit(search: Search, position: Frame, width: int) -> None:
    """Look for a tree, trying `width` guesses at each position, or all of them if that is 0.

    A failure is a proof only when no guess was left out.
    """
    if not is_open(position) or 0 < width < position.level or halted(search):
        return
    if position.turns == NO_CAP:
        # The cap is so loose that any guesses that tell something meet it.
        offer(position, any_guess(search, position), 0)
        return
    settle(search, position)
    if is_open(position):
        try_to_refute(search, position, width == 0)
    if is_open(position) and position.guess:
        # Mending a tree that nearly fits is far quicker than growing one.
        fit_guess(search, position, position.guess, width)
    if is_open(position) and not halted(search):
        mark, view = search.top, position.matrix
        narrow(search, position, 1)
        tickets = as_longs(take(search, 8 * position.matrix.stride))
        exhaustive = width == 0 or position.turns <= 2
        if exhaustive:
            count = list_fitting(search, position, tickets)
        else:
            count = shortlist(search, position, 1, min(width, position.matrix.columns), tickets)
        heapify(tickets, count)
        for left in range(count, 0, -1):
            if is_open(position) and not halted(search):
                fit_guess(search, position, guess_on(pop(tickets, left)), width)
        if is_open(position) and search.status == RUNNING:
            position.level = max(position.level, width + 1)
            if exhaustive:
                position.lower = IMPOSSIBLE
        search.top, position.matrix = mark, view
    remember(search, position)


@entry
def fit_guess(search: Search, position: Frame, guess: int, width: int) -> int:
    """0 if a tree was found that starts with `guess`, impossible if none exists, else 1."""
    mark = search.top
    parts, count, outcome = split(search, position, guess)
    if outcome == 0:
        outcome = recall_parts(search, position, parts, count, 0)
    if outcome == 0:
        order, found = as_longs(take(search, 8 * count)), 0
        for index in range(count):
            if is_open(parts + index):
                order[found] = ticket(urgency(search, parts + index), index)
                found += 1
        sort(order, found)
        # One part that fails at a glance saves the search of all the others.
        for index in range(found - 1, -1, -1):
            if outcome == 0 and not halted(search):
                part = parts + guess_on(order[index])
                try_to_refute(search, part, 0)
                outcome = part.lower
        while found and outcome == 0:
            found -= 1
            part = parts + guess_on(order[found])
            fit(search, part, width)
            outcome = 1 if is_open(part) else part.lower
    if outcome == 0:
        offer(position, guess, 0)
    search.top = mark
    return outcome
