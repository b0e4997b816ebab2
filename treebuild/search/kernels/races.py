"""The search for good trees: guesses race, and the best few go on to a harder look.

It lowers `upper` only. Whatever it adds to `lower` comes from a scan of every guess.
"""

from treebuild.native.language import entry, inline
from treebuild.native.layout import Longs
from treebuild.search.kernels.hooks import narrow, settle, shortlist, turn_cost
from treebuild.search.kernels.memo import remember
from treebuild.search.kernels.parts import is_open, offer, recall_parts, split
from treebuild.search.kernels.stack import as_longs, halted, take
from treebuild.search.kernels.tickets import guess_on, sort, ticket
from treebuild.search.structs import (
    FEW_REPLIES,
    IMPOSSIBLE,
    NO_CAP,
    RUNNING,
    Frame,
    Search,
    race_field,
)

_field = inline(race_field)
# With many replies a tree is a few turns deep, so it is cheap to try this many more guesses where
# none fits the cap. One position that fails would put the guess above it out of its race.
_SPARE_RIVALS = 30


@inline
def _race(search: Search, position: Frame, rivals: Longs, count: int, level: int) -> None:
    for stage in range(level + 1):
        for index in range(count):
            guess = guess_on(rivals[index])
            if is_open(position) and not halted(search):
                total = explore_guess(search, position, guess, stage)
                rivals[index] = ticket(min(total, IMPOSSIBLE // 2), guess)
        sort(rivals, count)
        count = min(count, _field(level - stage - 1, position.matrix.columns))


@inline
def _with_best_so_far(position: Frame, rivals: Longs, count: int) -> int:
    for index in range(count):
        if guess_on(rivals[index]) == position.guess:
            return count
    rivals[count] = position.guess
    return count + (position.upper < IMPOSSIBLE or position.guess > 0)


@entry
def explore(search: Search, position: Frame, level: int) -> None:
    """Look for a better tree among RACE_RATIO**level guesses. Level 0 is greedy."""
    if not is_open(position) or position.level > level or halted(search):
        return
    if position.level == 0:
        settle(search, position)
    if is_open(position):
        mark, view = search.top, position.matrix
        narrow(search, position, 1)
        wanted = _field(level, position.matrix.columns)
        spare = _SPARE_RIVALS * (search.replies > FEW_REPLIES)
        rivals = as_longs(take(search, 8 * (wanted + spare + 1)))
        count = shortlist(search, position, search.growth > 1, wanted, rivals)
        _race(search, position, rivals, _with_best_so_far(position, rivals, count), level)
        if position.upper == IMPOSSIBLE and position.turns < NO_CAP and is_open(position):
            # What is good for the mean broke the cap, so try what is good for the depth.
            count = shortlist(search, position, 1, wanted + spare, rivals)
            _race(search, position, rivals, min(count, wanted), level)
            for index in range(wanted, count):
                if position.upper == IMPOSSIBLE and not halted(search):
                    explore_guess(search, position, guess_on(rivals[index]), level)
        search.top, position.matrix = mark, view
    if search.status == RUNNING:
        position.level = level + 1
    remember(search, position)


@entry
def explore_guess(search: Search, position: Frame, guess: int, level: int) -> int:
    """The total of the best tree found that starts with `guess`.

    It is given as impossible if the guess is proven worse than the best so far.
    """
    mark = search.top
    parts, count, total = split(search, position, guess)
    if total < IMPOSSIBLE:
        total = recall_parts(search, position, parts, count, 0)
    if total > position.upper or total == IMPOSSIBLE:
        search.top = mark
        return IMPOSSIBLE
    total = turn_cost(search, position, guess)
    for index in range(count):
        if total < IMPOSSIBLE:
            explore(search, parts + index, level)
            total = min(total + search.growth * (parts + index).upper, IMPOSSIBLE)
    offer(position, guess, total)
    search.top = mark
    return total
