"""Huffman's bound on the questions that some cases need, and a bound on what those cost.

Cut the prices into steps. A path pays the step from one price to the next for each of its
questions that costs at least the higher. Were all the cheaper questions free, they would leave some
*cells* undecided, and each cell would still need as many dear questions as its Huffman tree has.
The cells of every step are the nodes of one tree, in which the cheapest useful question is asked.
"""

from treebuild.native.language import bit_length, inline, kernel, pointer_from
from treebuild.native.layout import LANES, Ints, Shorts, Struct, words_in
from treebuild.native.vectors import load, short_lanes, store
from treebuild.search.kernels.parts import group
from treebuild.search.kernels.questions.splits import cheapest_split, is_decided, weigh_verdicts
from treebuild.search.kernels.stack import as_shorts, take, uses
from treebuild.search.kernels.tickets import heapify, pop
from treebuild.search.structs import Frame, Pruning, Search

_STEPS = Pruning.PRICE_STEPS.value
_MOST_TALLIED_REPLIES, _MOST_TALLIED_CASES = 8, 0xFFFF


class Cell(Struct):
    cases: Ints
    size: int
    weight: int
    question: int  # the cheapest that splits it
    step: int  # how much dearer that is than the question which made the cell
    asked: int  # Huffman's bound, where the step is not 0
    is_tallied: int
    tallies: Shorts  # if so, by [part, question]: its size


_as_cells, _CELL_BYTES = pointer_from(Cell), 8 * words_in(Cell)


@inline
def _even_huffman(count: int, fanout: int) -> int:
    """The sum of the depths of `count` leaves. All are on the last two levels."""
    if fanout == 2:
        depth = bit_length(count)
        return int(count * (depth + 1) - (1 << depth)) if count else 0
    depth, full = 0, 1
    while full * fanout <= count:
        depth, full = depth + 1, full * fanout
    more = max(count - full, 0)
    return count * depth + more + (more + fanout - 2) // (fanout - 1)


@kernel
def _merged(search: Search, cases: Ints, size: int, fanout: int) -> int:
    leaves = search.layers
    left = count = weigh_verdicts(search, cases, size, leaves)
    if search.shares_verdicts:
        heapify(leaves, count)
        for heaped in range(count, 1, -1):
            pop(leaves, heaped)
    # The leaves are taken from the end, and the sums come in rising order.
    sums, first, last, total = leaves + count, 0, 0, 0
    taken = 2 if fanout == 2 else (count - 2) % (fanout - 1) + 2
    while left + last - first > 1:
        weight = 0
        for _ in range(taken):
            if left and (first == last or leaves[left - 1] <= sums[first]):
                weight, left = weight + leaves[left - 1], left - 1
            else:
                weight, first = weight + sums[first], first + 1
        sums[last] = weight
        last, total, taken = last + 1, total + weight, fanout
    search.work += 4 * size
    return total


@inline
def huffman(search: Search, cases: Ints, size: int, fanout: int) -> int:
    """The fewest questions, by weight, in any tree whose nodes have at most `fanout` branches."""
    if size == 1:
        return 0
    if not search.shares_verdicts:
        heaviest, lightest = search.weights[cases[0]], search.weights[cases[size - 1]]
        if size == 2:
            return int(heaviest + lightest)
        if heaviest == lightest:
            return int(heaviest * _even_huffman(size, fanout))
    return _merged(search, cases, size, fanout)


@inline
def weight_of(search: Search, cases: Ints, size: int) -> int:
    heaviest = search.weights[cases[0]]
    if heaviest == search.weights[cases[size - 1]]:
        return int(heaviest * size)
    weight = 0
    for index in range(size):
        weight += search.weights[cases[index]]
    return weight


@kernel
def cheapest_first(search: Search, position: Frame) -> tuple[Cell, int, int]:
    """The cells of `position` that have a step, on the stack; their count; and its bound."""
    prices, dearest = search.prices, search.prices[search.matrix.columns - 1]
    cells = _as_cells(take(search, _CELL_BYTES * position.size))
    cells.cases, cells.size, cells.question, cells.step = position.secrets, position.size, -1, 0
    index, count, kept, bound = 0, 1, 0, 0
    while index < count:
        # Until its turn, a cell holds the question that made it, and that question's price.
        cell, index = cells + index, index + 1
        cases, size = cell.cases, cell.size
        question = cheapest_split(search, cases, size, cell.question + 1)
        price = prices[question]
        step = price - cell.step
        if step:
            cell, kept = cells + kept, kept + 1
            cell.cases, cell.size, cell.question, cell.step = cases, size, question, step
            cell.weight, cell.is_tallied = weight_of(search, cases, size), 0
            cell.asked = huffman(search, cases, size, position.fanout)
            bound += step * cell.asked
        # Cells that are left out only lower the bound.
        if size > 2 and price < dearest and search.top < search.end and uses(search, _STEPS):
            parts, part_count = group(search, cases, size, question)
            for place in range(part_count):
                part, cell = parts + place, cells + count
                if not is_decided(search, part.secrets, part.size):
                    cell.cases, cell.size = part.secrets, part.size
                    cell.question, cell.step, count = question, price, count + 1
    return cells, kept, bound


@inline
def tally(search: Search, cell: Cell) -> None:
    """Where only their sizes matter, count the parts of `cell` for 64 questions at a time."""
    is_even = cell.weight == search.weights[cell.cases[0]] * cell.size
    is_few = search.replies <= _MOST_TALLIED_REPLIES and cell.size <= _MOST_TALLIED_CASES
    if search.shares_verdicts or not (is_even and is_few):
        return
    stride = search.matrix.stride
    cell.is_tallied, cell.tallies = 1, as_shorts(take(search, 2 * search.replies * stride))
    for start in range(0, search.matrix.columns, LANES):
        cells, rest = search.matrix.cells + start, short_lanes(cell.size)
        for reply in range(1, search.replies):
            count = short_lanes(0)
            for index in range(cell.size):
                count += load(cells + cell.cases[index] * stride) == reply
            store(cell.tallies + reply * stride + start, count)
            rest -= count
        store(cell.tallies + start, rest)
        search.work += search.replies * cell.size + LANES


@inline
def bound_after(
    search: Search, position: Frame, cells: Cell, count: int, base: int, question: int, limit: int
) -> int:
    """The bound of `question` and its parts, from the bound `base` of the `cells`.

    A question saves a cell one question at most. The count ends once it reaches `limit`.
    """
    bound = base + search.prices[question] * position.weight
    for index in range(count):
        cell = cells + index
        bound -= cell.step * cell.weight * (cell.question <= question)
    for index in range(count):
        cell = cells + index
        if bound >= limit:
            break
        if cell.question <= question:
            bound += cell.step * (cell.weight - _saving(search, cell, question, position.fanout))
    return int(bound)


@inline
def _saving(search: Search, cell: Cell, question: int, fanout: int) -> int:
    if cell.size == 2:
        column, stride = search.matrix.cells + question, search.matrix.stride
        return cell.weight * int(column[cell.cases[0] * stride] != column[cell.cases[1] * stride])
    mark, saving = search.top, cell.asked
    if cell.is_tallied:
        for part in range(search.replies):
            size = cell.tallies[part * search.matrix.stride + question]
            saving -= search.weights[cell.cases[0]] * _even_huffman(size, fanout)
        return saving
    parts, count = group(search, cell.cases, cell.size, question)
    for index in range(count):
        saving -= huffman(search, (parts + index).secrets, (parts + index).size, fanout)
    search.top = mark
    return saving
