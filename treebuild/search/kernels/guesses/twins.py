"""Twins under consistent guesses: once the guesses that split a set are gone, it is tried in turn.

The *length* of a set is the turns that its secrets at a position would take, tried in their order.
"""

from treebuild.native.language import inline, kernel
from treebuild.native.layout import Ints
from treebuild.search.kernels.parts import SCALAR_WORK
from treebuild.search.kernels.stack import as_ints, take
from treebuild.search.structs import IMPOSSIBLE, Frame, Search

# Each further turn of its longest set makes a secret about this many times as hard to place.
_LOAD_PER_TURN = 2.2
_LONGEST = 40


@inline
def _sets_of(search: Search, secret: int) -> Ints:
    return search.twin_sets + secret * search.twin_stride


@kernel
def _measure_sets(search: Search, position: Frame) -> None:
    counts, lengths = search.twin_counts, search.twin_lengths
    search.work += 4 * SCALAR_WORK * position.size
    for index in range(position.size):
        secret = position.secrets[index]
        sets = _sets_of(search, secret)
        while sets[0]:
            lengths[sets[0]] = max(lengths[sets[0]], counts[sets[0]] + search.needs[secret])
            counts[sets[0]] += 1
            sets = sets + 1


@kernel
def _clear_sets(search: Search, position: Frame) -> None:
    for index in range(position.size):
        sets = _sets_of(search, position.secrets[index])
        while sets[0]:
            search.twin_counts[sets[0]] = search.twin_lengths[sets[0]] = 0
            sets = sets + 1


@kernel
def twin_load(search: Search, position: Frame) -> float:
    """How hard `position` looks to fit into few turns."""
    _measure_sets(search, position)
    load = 0.0
    for index in range(position.size):
        secret = position.secrets[index]
        sets, length = _sets_of(search, secret), search.needs[secret]
        while sets[0]:
            length = max(length, search.twin_lengths[sets[0]])
            sets = sets + 1
        hardness = 1.0
        for _ in range(1, min(length, _LONGEST)):
            hardness *= _LOAD_PER_TURN
        load += hardness
    _clear_sets(search, position)
    return load


@inline
def _loss(search: Search, twins: Ints, size: int, guess: int) -> int:
    """How many of `twins` are outside the largest losing part that `guess` makes of them."""
    column, stride, counts = search.matrix.cells + guess, search.matrix.stride, search.counts
    largest = 0
    for index in range(size):
        reply = column[twins[index] * stride]
        counts[reply] += reply != 0
        largest = max(largest, counts[reply])
    for index in range(size):
        counts[column[twins[index] * stride]] = 0
    search.work += SCALAR_WORK * size
    return size - largest


@inline
def _outlasts(search: Search, position: Frame, twins: Ints, size: int) -> bool:
    """Whether `twins`, which are in order of need, are proven to take more turns than are left.

    Say that no legal guess takes more than `m` from their largest part. If the replies follow those
    parts, one of the first `j * m + 1` is still there after `j` guesses, with all its need.
    """
    most_lost, outlasts = 0, True
    for index in range(position.size):
        guess = search.matrix.own_column[position.secrets[index]]
        lost = _loss(search, twins, size, guess)
        if lost > most_lost:
            most_lost, outlasts = lost, False
            for guesses in range((size - 1) // lost + 1):
                outlasts |= guesses + search.needs[twins[guesses * lost]] > position.turns
            if not outlasts:
                break
    return outlasts


@inline
def _list_set(search: Search, position: Frame, number: int, twins: Ints) -> int:
    size = 0
    for index in range(position.size):
        sets = _sets_of(search, position.secrets[index])
        while sets[0] and sets[0] != number:
            sets = sets + 1
        twins[size] = position.secrets[index]
        size += sets[0] != 0
    return size


@kernel
def try_twins(search: Search, position: Frame) -> None:
    """Refute `position` if some set of twins outlasts its turns."""
    mark = search.top
    twins = as_ints(take(search, 4 * position.size + 4))
    _measure_sets(search, position)
    for index in range(position.size):
        sets = _sets_of(search, position.secrets[index])
        while sets[0] and position.lower < IMPOSSIBLE:
            if search.twin_lengths[sets[0]] > position.turns:
                search.twin_lengths[sets[0]] = 0  # So that each set is tried once.
                if _outlasts(search, position, twins, _list_set(search, position, sets[0], twins)):
                    position.lower = IMPOSSIBLE
            sets = sets + 1
    _clear_sets(search, position)
    search.top = mark
