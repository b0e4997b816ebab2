"""The floor of a position in a key, which ends once the cases left have one verdict.

Cut the prices into steps. A path pays the step from one price to the next for each of its
questions that costs at least the higher. Were all the cheaper questions free, they would leave some
*cells* undecided, and each cell would still need as many dear questions as its Huffman tree has.
The cells of every step are the nodes of one tree, in which the cheapest useful question is asked.
"""

from treebuild.proof.checker.compiling import compiled, inlined, pasted
from treebuild.proof.checker.floors import price_of_turns
from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.scratch import Scratch, group_by_reply
from treebuild.proof.checker.table import NO_CAP, GameTable
from treebuild.proof.format import NO_TREE


@inlined
def is_decided(verdicts: Array | None, cases: Array) -> bool:
    if verdicts is None:
        return False
    for case in cases:  # noqa: SIM110 (numba has no generators in `all`)
        if verdicts[case] != verdicts[cases[0]]:
            return False
    return True


@compiled
def key_floor(table: GameTable, scratch: Scratch, cases: Array, depth: int, fanout: int) -> int:
    """No question, here or further down, may make more than `fanout` parts."""
    if is_decided(table.verdicts, cases):
        return 0
    is_timed, fanout = table.max_depth < NO_CAP or table.within, max(fanout, 2)
    verdicts = _weigh_verdicts(table, scratch, cases) if is_timed else 0
    if (
        table.max_depth < NO_CAP
        and _most_ends(fanout, table.max_depth - depth, verdicts) < verdicts
    ):
        return NO_TREE
    if table.within:  # The lightest verdicts, at least, are not known in time.
        in_time = _most_ends(fanout, table.within - depth, verdicts) - 1
        late = (
            scratch.leaves[: verdicts - in_time] if in_time + 1 < verdicts else scratch.leaves[:0]
        )
        return int(late.sum()) * price_of_turns(table, depth, NO_CAP)
    # A cell is where its cases start and end, its first question to try, and the price so far.
    cells, kept, ends = scratch.cells, scratch.cases[0], scratch.cases[1]
    for index, case in enumerate(cases):
        kept[index] = case
    cells[0, 0], cells[0, 1], cells[0, 2], cells[0, 3] = 0, len(cases), 0, 0
    count, bound = 1, 0
    while count:
        count -= 1
        start, cell = cells[count, 0], kept[cells[count, 0] : cells[count, 1]]
        place, paid = _cheapest_split(table, cell, cells[count, 2]), cells[count, 3]
        if place == len(table.listed) or is_decided(table.verdicts, cell):
            continue
        question, price = table.listed[place], table.prices[table.listed[place]]
        if price > paid:
            verdicts = _weigh_verdicts(table, scratch, cell)
            bound += (price - paid) * _huffman(scratch.leaves, verdicts, fanout)
        if len(cell) > 2 and price < table.prices[table.listed[-1]]:
            sorted_cell, counts, order = scratch.cases[2], scratch.counts, scratch.order
            parts = group_by_reply(table.replies, question, cell, counts, order, sorted_cell, ends)
            for index in range(len(cell)):
                cell[index] = sorted_cell[index]
            for index in range(parts):
                cells[count, 0], cells[count, 1] = start + ends[index], start + ends[index + 1]
                cells[count, 2], cells[count, 3] = place + 1, price
                count += ends[index + 1] - ends[index] > 1
    return bound


@inlined
def _most_ends(fanout: int, turns: int, enough: int) -> int:
    """How many verdicts so many questions can tell apart, or at least `enough` if they can."""
    ends = 1
    while turns > 0 and ends < enough:
        ends, turns = ends * fanout, turns - 1
    return ends


@pasted
def _cheapest_split(table: GameTable, cases: Array, first: int) -> int:
    """The place in `listed` of the first question from `first` on that splits `cases`."""
    for place in range(first, len(table.listed)):
        question = table.listed[place]
        for case in cases:
            if table.replies[case, question] != table.replies[cases[0], question]:
                return place
    return len(table.listed)


@inlined
def _weigh_verdicts(table: GameTable, scratch: Scratch, cases: Array) -> int:
    """Write the weights of the verdicts to `leaves`, the lightest first. Gives their count."""
    sums, leaves, count = scratch.verdict_weights, scratch.leaves, 0
    for case in cases[::-1]:
        verdict = table.verdicts[case]  # type: ignore[index]
        leaves[count], count = verdict, count + (sums[verdict] < 0)
        sums[verdict] = max(sums[verdict], 0) + table.weights[case]
    for index in range(count):
        verdict = leaves[index]
        leaves[index], sums[verdict] = sums[verdict], -1
    _sort(leaves[:count])
    return count


@compiled
def _sort(numbers: Array) -> None:
    """Shell's sort, since numpy's allocates."""
    gap = len(numbers)
    while gap > 1:
        gap = gap // 3 + 1
        for index in range(gap, len(numbers)):
            moved, place = numbers[index], index
            while place >= gap and numbers[place - gap] > moved:
                numbers[place], place = numbers[place - gap], place - gap
            numbers[place] = moved


@compiled
def _huffman(weights: Array, count: int, fanout: int) -> int:
    """The fewest questions, by weight, that give each of `count` rising weights an end of its own.

    The lightest are joined again and again. Their sums come in rising order, after the weights.
    """
    leaf, first, last, total = 0, count, count, 0
    joined = (count - 2) % (fanout - 1) + 2
    while count - leaf + last - first > 1:
        weight = 0
        for _ in range(joined):
            if leaf < count and (first == last or weights[leaf] <= weights[first]):
                weight, leaf = weight + weights[leaf], leaf + 1
            else:
                weight, first = weight + weights[first], first + 1
        weights[last], last, total, joined = weight, last + 1, total + weight, fanout
    return total
