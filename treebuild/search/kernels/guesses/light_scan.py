"""The scan of a small position with under eight replies, whose weights differ but are light.

Layers of weight would each take a pass, and be rounded. Here one pass takes the secrets, heaviest
first, and a guess's byte has a bit for each reply. A secret costs a turn more if its reply has been
given already, and another if that part has filled its first two turns.
"""

from treebuild.native.instructions import table_of
from treebuild.native.language import inline, kernel
from treebuild.native.layout import LANES, Cells
from treebuild.native.vectors import (
    Vector,
    byte_lanes,
    count_bits,
    least,
    lesser,
    load,
    short_lanes,
    store,
    where,
)
from treebuild.search.kernels.guesses.columns import BARRED, bar_illegal
from treebuild.search.kernels.guesses.layers import scale
from treebuild.search.kernels.guesses.plane_scan import conclude
from treebuild.search.kernels.stack import uses
from treebuild.search.structs import ANY, NO_CAP, Frame, Pruning, Search

_PLANES = Pruning.PLANES.value
_bit_of = table_of([0] + [1 << reply for reply in range(1, 8)])
_HEAVIEST = 63


@inline
def suits_one_pass(search: Search, position: Frame) -> bool:
    """In a larger position even a good guess has a part that needs a fourth turn."""
    fanout, heaviest = position.fanout, search.weights[position.secrets[0]]
    if search.replies >= 8 or position.turns != NO_CAP or heaviest > _HEAVIEST:
        return False
    is_small = fanout < position.size <= 3 * (fanout * fanout + fanout + 1)
    # With only a few heavier secrets, as anagram classes make, the planes are quicker.
    lightest = search.weights[position.secrets[position.size - 1]]
    is_uneven = 3 * position.weight > 4 * lightest * position.size
    return is_small and is_uneven and scale(search, position)[0] == 1 and uses(search, _PLANES)


@inline
def _excess(search: Search, position: Frame, cells: Cells, counts: bool) -> tuple[Vector, Vector]:
    """For a block of columns, the excess and the replies given. Unless it `counts`, only repeats.

    Three bytes hold a counter for each reply, which overflows when the part has filled two turns.
    """
    start, size = 7 - position.fanout, position.size
    ones, twos = byte_lanes(-(start & 1)), byte_lanes(-(start >> 1 & 1))
    fours, given, full = byte_lanes(-(start >> 2)), byte_lanes(0), byte_lanes(0)
    excess, first = short_lanes(0), 0
    while first < size:
        last, more = min(first + 127 // max(search.units[first], 1), size), byte_lanes(0)
        for row in range(first, last):
            bit = _bit_of(byte_lanes(load(cells + search.starts[row])))
            weight = byte_lanes(search.units[row])
            more, given = more + where(given & bit == 0, 0, weight), given | bit
            if counts:
                more += where(full & bit == 0, 0, weight)
                ones, carry = ones ^ bit, ones & bit
                twos, carry = twos ^ carry, twos & carry
                fours, full = fours ^ carry, full | fours & carry
        excess, first = excess + more, last
    return excess, given


@kernel
def scan_in_one_pass(search: Search, position: Frame, thorough: int) -> None:
    """As `scan`, but that a part's turns past the third are not counted."""
    view, secrets, values, size = position.matrix, position.secrets, search.values, position.size
    for row in range(size):
        search.starts[row] = view.row_start[secrets[row]]
        search.units[row] = search.weights[secrets[row]]
    fewest_empty = byte_lanes(8)
    for start in range(0, view.columns, LANES):
        if thorough or size > 3 * position.fanout + 2:
            excess, given = _excess(search, position, view.cells + start, True)
        else:
            excess, given = _excess(search, position, view.cells + start, False)
        store(values + start, excess + search.units[0])
        fewest_empty = lesser(fewest_empty, count_bits(given ^ 255))
    for row in range(size):
        values[view.own_column[secrets[row]]] -= search.units[row]
    if search.guess_rule != ANY or search.avoids:
        bar_illegal(search, position)
    best = short_lanes(BARRED)
    for start in range(0, view.columns, LANES):
        best = lesser(best, load(values + start))
    search.nodes += 1
    search.work += (size + 4) * view.stride >> 7
    conclude(search, position, least(best), 8 - least(fewest_empty))
