"""Which questions split some cases, and what the verdicts of some cases weigh."""

from treebuild.native.language import inline, kernel, lowest_bit
from treebuild.native.layout import LANES, Ints, Longs
from treebuild.native.vectors import bits, cell_lanes, load
from treebuild.search.kernels.parts import group
from treebuild.search.kernels.stack import as_longs, take, uses
from treebuild.search.structs import NO_CAP, Frame, Pruning, Search

_DOMINANCE = Pruning.DOMINANCE.value
_ROWS_PER_LOOK = 8


@inline
def _splitting(search: Search, cases: Ints, size: int, start: int, wanted: int) -> int:
    """Of the `wanted` questions in the block at `start`, those that split `cases`, as bits."""
    cells, stride = search.matrix.cells + start, search.matrix.stride
    first, differences, found = load(cells + cases[0] * stride), cell_lanes(0), 0
    for row in range(1, size, _ROWS_PER_LOOK):
        for index in range(row, min(row + _ROWS_PER_LOOK, size)):
            differences |= first ^ load(cells + cases[index] * stride)
        search.work += _ROWS_PER_LOOK
        found = bits(differences != 0) & wanted
        if found == wanted:
            break
    return found


@inline
def _from(search: Search, first: int, start: int) -> int:
    """The questions from `first` on that are in the block at `start`."""
    count = search.matrix.columns - start
    return (-1 << max(first - start, 0)) & (-1 if count >= LANES else (1 << count) - 1)


@inline
def cheapest_split(search: Search, cases: Ints, size: int, first: int) -> int:
    """The cheapest question from `first` on that splits `cases`, or one past the last."""
    for start in range(first & -LANES, search.matrix.columns, LANES):
        found = _splitting(search, cases, size, start, _from(search, first, start))
        if found:
            return int(start + lowest_bit(found))
    return search.matrix.columns


@inline
def useful_questions(search: Search, position: Frame) -> Longs:
    """The set of the questions that split `position`, on the stack."""
    questions = as_longs(take(search, search.matrix.stride >> 3))
    for start in range(0, search.matrix.columns, LANES):
        every = _from(search, 0, start)
        questions[start >> 6] = _splitting(search, position.secrets, position.size, start, every)
    return questions


@inline
def any_left(search: Search, questions: Longs) -> bool:
    word = 0
    for start in range(0, search.matrix.columns, LANES):
        word |= questions[start >> 6]
    return word != 0


@inline
def take_cheapest(questions: Longs) -> int:
    """Remove the cheapest from a set of questions that has some, and return it."""
    block = 0
    while not questions[block]:
        block += 1
    word = questions[block]
    questions[block] = word & word - 1
    return int(block * LANES + lowest_bit(word))


@kernel
def drop_dominated(search: Search, parts: Frame, count: int, questions: Longs) -> None:
    """Drop from `questions` those that split none of the open `parts` of one that is no dearer.

    Each such part lies within one of theirs, and a subset costs no more than its share of a set.
    """
    for start in range(0, search.matrix.columns if uses(search, _DOMINANCE) else 0, LANES):
        doubtful = questions[start >> 6]
        for index in range(count):
            part = parts + index
            if doubtful:
                doubtful &= ~_splitting(search, part.secrets, part.size, start, doubtful)
        questions[start >> 6] &= ~doubtful


@kernel
def tighten_fanout(search: Search, position: Frame) -> None:
    """A question makes no more parts of a subset than of the whole."""
    mark, most = search.top, 2
    questions = useful_questions(search, position)
    while most < position.fanout and any_left(search, questions):
        top, question = search.top, take_cheapest(questions)
        most = max(most, group(search, position.secrets, position.size, question)[1])
        search.top = top
    search.top, position.fanout = mark, most


@inline
def is_decided(search: Search, cases: Ints, size: int) -> bool:
    """Whether `cases` have one verdict."""
    if not search.shares_verdicts:
        return size == 1
    index, verdict = 1, search.verdicts[cases[0]]
    while index < size and search.verdicts[cases[index]] == verdict:
        index += 1
    return index == size


@inline
def weigh_verdicts(search: Search, cases: Ints, size: int, weights: Longs) -> int:
    """Write the weight of each verdict that `cases` have, and return their count."""
    if not search.shares_verdicts:
        for index in range(size):
            weights[index] = search.weights[cases[index]]
        return size
    sums, count = search.verdict_weights, 0
    for index in range(size):
        verdict = search.verdicts[cases[index]]
        weights[count] = verdict
        is_new = sums[verdict] == 0
        # One more than the weight, so that a verdict of no weight is counted too.
        sums[verdict] += search.weights[cases[index]] + is_new
        count += is_new
    for index in range(count):
        verdict = weights[index]
        weights[index], sums[verdict] = sums[verdict] - 1, 0
    return count


@inline
def count_verdicts(search: Search, part: Frame) -> int:
    if not search.shares_verdicts:
        return part.size
    return weigh_verdicts(search, part.secrets, part.size, search.layers)


@inline
def most_verdicts(fanout: int, turns: int, enough: int) -> int:
    """How many verdicts so many questions can tell apart, or at least `enough` if they can."""
    room = 1
    while turns > 0 and room < enough:
        room, turns = room * max(fanout, 2), turns - 1
    return room


@inline
def longest_game(search: Search, position: Frame) -> int:
    """Each question rules out a case, and none is asked twice."""
    return min(position.size - 1, search.matrix.columns)


@inline
def fits_cap(search: Search, position: Frame) -> bool:
    """Whether the turns left have room for every verdict. A cap that binds no tree is lifted."""
    if position.turns >= longest_game(search, position):
        position.turns = NO_CAP
        return True
    room = most_verdicts(position.fanout, position.turns, position.size)
    return room >= count_verdicts(search, position)
