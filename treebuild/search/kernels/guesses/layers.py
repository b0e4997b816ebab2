"""How a scan's 16-bit values stand for bounds on a guess's total.

With W the weight of the position, a guess costs at least

    2W - (the weight that it wins) + (its excess),

where the excess counts, for each part, the secrets past the first 1, those past the first 1 + b,
those past the first 1 + b + b², and so on. Weights are cut into layers: the secrets of at least
each weight are a prefix of the position, and each layer adds that prefix's own excess.
"""

from treebuild.native.language import inline, kernel
from treebuild.native.vectors import Vector, lesser
from treebuild.search.kernels.guesses.columns import BARRED
from treebuild.search.kernels.stack import uses
from treebuild.search.structs import IMPOSSIBLE, Frame, Pruning, Search

_SCAN = Pruning.SCAN.value
# A position weighs at most this many units, as a power of two, which leaves room for its excess.
_UNIT_BITS = 13


@inline
def scale(search: Search, position: Frame) -> tuple[int, int]:
    """The weight that one step of a value stands for, and the heaviest secret in such steps.

    Where nothing has weight the unit is 0, and the values serve only to order the guesses.
    """
    heaviest = search.weights[position.secrets[0]]
    if heaviest == search.weights[position.secrets[position.size - 1]]:
        return heaviest, 1
    unit = (position.weight >> _UNIT_BITS) + 1
    return unit, units_above(heaviest, unit)


@inline
def units_above(weight: int, unit: int) -> int:
    return (
        1 if unit == 0 or unit == weight else weight if unit == 1 else (weight + unit - 1) // unit
    )


@inline
def units_below(weight: int, unit: int) -> int:
    return 1 if unit == 0 or unit == weight else weight if unit == 1 else weight // unit


@inline
def bound_from(search: Search, position: Frame, value: int) -> int:
    """The bound on the total of a guess that the scan gave `value`."""
    if value == BARRED:
        return IMPOSSIBLE
    unit, top = scale(search, position)
    return 2 * position.weight + unit * (value - top) if uses(search, _SCAN) else 0


@kernel
def limit_for(search: Search, position: Frame, cutoff: int) -> int:
    """The least value whose bound is at least `cutoff`."""
    unit, top = scale(search, position)
    if unit == 0 or not uses(search, _SCAN):
        return BARRED if cutoff > 0 else 0
    spare = cutoff - 2 * position.weight + unit * top
    return min(max(spare if unit == 1 else (spare + unit - 1) // unit, 0), BARRED)


@inline
def cut_layers(search: Search, position: Frame, unit: int, fineness: int) -> int:
    """Write each layer's rows and thickness. The first has every row, for the cap's sake.

    Each other holds at least 2**-fineness of the weight, which keeps them few. What is left out
    only lowers the bound.
    """
    layers, weights, secrets = search.layers, search.weights, position.secrets
    lightest = weights[secrets[position.size - 1]]
    below = units_below(lightest, unit)
    layers[0], layers[1] = position.size, below
    heavy, count = 0, 1
    while weights[secrets[heavy]] > lightest:
        heavy += 1
    for rows in range(heavy, 1, -1):
        thickness = units_below(weights[secrets[rows - 1]], unit) - below
        if thickness * rows * unit > position.weight >> fineness:
            layers[2 * count], layers[2 * count + 1] = rows, thickness
            count, below = count + 1, below + thickness
    return count


@inline
def times(excess: Vector, thickness: int) -> Vector:
    if thickness == 1:
        return excess
    return lesser(excess, BARRED // max(thickness, 1)) * thickness
