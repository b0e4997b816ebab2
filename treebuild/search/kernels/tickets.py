"""Tickets, which rank guesses, and a heap of them: most searches end before a sort would pay."""

from treebuild.native.language import inline, kernel
from treebuild.native.layout import Longs
from treebuild.search.structs import GUESS_BITS

# No column has this number. It is the guess of a position in which every useful guess is the best.
ANY_GUESS = (1 << GUESS_BITS) - 1


@inline
def ticket(rank: int, guess: int) -> int:
    """A guess and its rank in one number, which sorts by rank."""
    return rank << GUESS_BITS | guess


@inline
def guess_on(ticket: int) -> int:
    return ticket & (1 << GUESS_BITS) - 1


@inline
def rank_on(ticket: int) -> int:
    return ticket >> GUESS_BITS


@inline
def _sink(heap: Longs, count: int, place: int) -> None:
    value = heap[place]
    while 2 * place + 1 < count:
        child = 2 * place + 1
        child += child + 1 < count and heap[child + 1] < heap[child]
        if value <= heap[child]:
            break
        heap[place] = heap[child]
        place = child
    heap[place] = value


@kernel
def heapify(heap: Longs, count: int) -> None:
    for place in range(count // 2 - 1, -1, -1):
        _sink(heap, count, place)


@kernel
def pop(heap: Longs, count: int) -> int:
    """Move the least of `count` numbers to the end, and return it."""
    first = heap[0]
    heap[0] = heap[count - 1]
    _sink(heap, count - 1, 0)
    heap[count - 1] = first
    return int(first)


@kernel
def sort(numbers: Longs, count: int) -> None:
    """Insertion sort, for short lists."""
    for index in range(1, count):
        value, place = numbers[index], index
        while place and numbers[place - 1] > value:
            numbers[place] = numbers[place - 1]
            place -= 1
        numbers[place] = value


@kernel
def best_of(pool: Longs, count: int, wanted: int, tickets: Longs) -> int:
    """Write the `wanted` least of the `count` tickets of `pool`, and return how many that is."""
    heapify(pool, count)
    for index in range(min(count, wanted)):
        tickets[index] = pop(pool, count - index)
    return min(count, wanted)
