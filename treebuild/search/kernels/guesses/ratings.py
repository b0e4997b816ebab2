"""Rates guesses by how good they look. Only the bars that these scans set are proven."""

from treebuild.native.language import entry, inline
from treebuild.native.layout import LANES, Cells
from treebuild.native.vectors import (
    Vector,
    bits,
    exponent_and_fraction,
    float_lanes,
    greater,
    lesser,
    load,
    short_lanes,
    store,
    where,
)
from treebuild.search.kernels.guesses.columns import BARRED, avoided, begin_scan, end_scan, illegal
from treebuild.search.kernels.guesses.tallies import REPLIES_PER_TALLY, no_counts, tally_onto
from treebuild.search.kernels.legality import is_avoiding
from treebuild.search.structs import HARDNESS_PER_TURN, Frame, Search

# A secret among n costs about 1 + this * log2(n) guesses.
COST_PER_BIT = 0.46
# Entropy alone is too kind to a large part, which is also the harder to split evenly.
_COST_PER_SQUARE = 3.0
_BITS_PER_WIN = 3.6
_MOST_RUNS = 12


@inline
def _log2(x: Vector) -> Vector:
    exponent, fraction = exponent_and_fraction(x)
    return exponent + fraction * (fraction * -0.344 + 1.344)


@inline
def _part_cost(count: Vector, rows: int) -> Vector:
    """In bits, for a part with `count` of `rows` secrets that weigh alike."""
    size = float_lanes(count)
    return size * (_log2(greater(size, 1.0)) + size * (_COST_PER_SQUARE / rows))


@inline
def _as_value(rating: Vector) -> Vector:
    return short_lanes(lesser(greater(rating, 0.0), BARRED - 1.0))


@inline
def _cut_by_weight(search: Search, position: Frame) -> int:
    """For each run of secrets that weigh much alike: its end and its weight."""
    weights, secrets, count, index = search.weights, position.secrets, 0, 0
    while index < position.size:
        lightest = weights[secrets[index]] // 2 + 1 if count + 1 < _MOST_RUNS else 0
        weight, first = 0, index
        while index < position.size and (index == first or weights[secrets[index]] >= lightest):
            weight += weights[secrets[index]]
            index += 1
        search.layers[2 * count], search.layers[2 * count + 1] = index, weight
        count += 1
    return count


@inline
def _expected_bits(search: Search, position: Frame, cells: Cells, runs: int) -> Vector:
    """The parts' cost in each layer of weight, times its thickness in average secrets.

    The entropy of the parts' weights would not see that two heavy secrets in one part cannot both
    be guessed next.
    """
    total, layers = float_lanes(0.0), search.layers
    for reply in range(1, search.replies + 1, REPLIES_PER_TALLY):
        counts, first = no_counts(), 0
        for run in range(runs):
            rows = layers[2 * run]
            thickness = layers[2 * run + 1] / (rows - first) + 1e-9 / position.size
            if run + 1 < runs:
                thickness -= layers[2 * run + 3] / (layers[2 * run + 2] - rows)
            counts, first = tally_onto(counts, cells, search.starts, first, rows, reply), rows
            a, b, c, d, e = counts
            cost = _part_cost(a, rows) + _part_cost(b, rows) + _part_cost(c, rows)
            cost += _part_cost(d, rows) + _part_cost(e, rows)
            total += cost * (thickness * position.size / (position.weight + 1e-9))
    return total


@entry
def rate_for_mean(search: Search, position: Frame) -> None:
    """Value each column by the total that its parts' weights suggest. For games of few replies."""
    unit = (max(position.weight // position.size, 1) + 7) // 8
    begin_scan(search, position, unit)
    runs, scale = _cut_by_weight(search, position), 2500.0 / position.size
    per_unit = unit * position.size / max(position.weight, 1)
    avoiding = is_avoiding(search, position)
    for start in range(0, position.matrix.stride, LANES):
        value = illegal(search, position, start) | avoided(position, start, avoiding)
        if bits(value == 0):
            won = float_lanes(greater(load(search.bonuses + start), 1) - 1) * per_unit
            rating = _expected_bits(search, position, position.matrix.cells + start, runs)
            rating -= won * _BITS_PER_WIN
            value |= _as_value(rating * scale + 8000.0)
        store(search.values + start, value)
    end_scan(search, position)


@inline
def _cut_by_need(search: Search, position: Frame) -> int:
    """For each run of secrets that need alike: its end, the most a part can hold, its need."""
    layers, count, index = search.layers, 0, 0
    while index < position.size:
        need = search.needs[position.secrets[index]]
        while index < position.size and search.needs[position.secrets[index]] >= need:
            index += 1
        room = 0
        for _ in range(min(position.turns - need, 64)):
            room = min(room * position.fanout + 1, BARRED)
        layers[3 * count], layers[3 * count + 1] = index, room if position.turns < 64 else BARRED
        layers[3 * count + 2] = need
        count += 1
    return count


@entry
def rate_for_depth(search: Search, position: Frame) -> None:
    """Value each column by how evenly it spreads the hard secrets. For games of few replies.

    A guess is barred if some part lacks the capacity for its secrets of some need or more.
    """
    begin_scan(search, position, 0)
    runs, layers = _cut_by_need(search, position), search.layers
    avoiding = is_avoiding(search, position)
    for start in range(0, position.matrix.stride, LANES):
        cells = position.matrix.cells + start
        barred = illegal(search, position, start) | avoided(position, start, avoiding)
        rating = float_lanes(1e-6)
        for reply in range(1, search.replies + 1, REPLIES_PER_TALLY):
            counts, first, hardness = no_counts(), 0, 1.0
            a = b = c = d = e = float_lanes(0.0)
            for run in range(runs):
                if not bits(barred == 0):
                    break
                counts = tally_onto(counts, cells, search.starts, first, layers[3 * run], reply)
                first = layers[3 * run]
                largest = greater(greater(greater(counts[0], counts[1]), counts[2]), counts[3])
                barred = where(greater(largest, counts[4]) > layers[3 * run + 1], BARRED, barred)
                # The counts are running totals, so each run adds only its lead over the next.
                following = 0.0
                if run + 1 < runs:
                    following = hardness
                    for _ in range(layers[3 * run + 2] - layers[3 * run + 5]):
                        following /= HARDNESS_PER_TURN
                lead, hardness = hardness - following, following
                a, b = a + float_lanes(counts[0]) * lead, b + float_lanes(counts[1]) * lead
                c, d = c + float_lanes(counts[2]) * lead, d + float_lanes(counts[3]) * lead
                e += float_lanes(counts[4]) * lead
            rating += a * a * a + b * b * b + c * c * c + d * d * d + e * e * e
        store(search.values + start, _as_value((_log2(rating) + 12.0) * 1000.0) | barred)
    end_scan(search, position)
