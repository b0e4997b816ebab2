"""Drops guesses that a symmetry of the position maps onto one that is kept.

A symmetry of the game reorders the places and renames the symbols. If it fixes every guess made so
far, it maps the possible secrets onto themselves, and each tree onto one with the same figures.
Here it is a row of `Problem.symmetries`, then the names that those guesses force, then scratch.
"""

from treebuild.native.language import bit_length, entry, inline, lowest_bit
from treebuild.native.layout import Bytes, Longs
from treebuild.search.kernels.stack import as_bytes, as_longs, mix, take, uses
from treebuild.search.kernels.tickets import guess_on
from treebuild.search.structs import ULTRA, Frame, Pruning, Search

_SYMMETRY = Pruning.SYMMETRY.value
_UNUSED = 255


@inline
def _rename_for(search: Search, position: Frame, symmetry: Bytes) -> bool:
    """Find the names that, after its order, give back every guess made, if there are any."""
    kinds, new_kinds = search.symmetries + search.places, symmetry + search.places
    names = new_kinds + search.symbol_count
    for symbol in range(search.symbol_count):
        names[symbol] = _UNUSED
    for turn in range(position.depth):
        guess = search.symbols + search.path[turn] * search.places
        for place in range(search.places):
            moved, name = guess[symmetry[place]], guess[place]
            if kinds[name] != new_kinds[moved] or (
                names[moved] != _UNUSED and names[moved] != name
            ):
                return False
            names[moved] = name
    return True


@inline
def _image(search: Search, guess: int, symmetry: Bytes, present: int) -> int:
    """The image of `guess` as a number. Symbols not yet guessed take their kind's names in turn.

    Symbols that no possible secret has all get one name, since they all score alike.
    """
    places, count = search.places, search.symbol_count
    symbols, new_kinds = search.symbols + guess * places, symmetry + places
    names = new_kinds + count
    image = fresh = taken = 0
    for place in range(places):
        symbol = symbols[symmetry[place]]
        name = names[symbol]
        if not present >> symbol & 1:
            name = 2 * count
        elif name == _UNUSED:
            if not fresh >> symbol & 1:
                free = lowest_bit(~taken & -1 << new_kinds[symbol])
                names[count + symbol] = count + free
                fresh, taken = fresh | 1 << symbol, taken | 1 << free
            name = names[count + symbol]
        image = image * (2 * count + 1) + name
    return image


@inline
def is_new(table: Longs, mask: int, number: int) -> bool:
    """Add a positive `number` to a hash set, unless it is there."""
    slot = mix(number) & mask
    while table[slot] and table[slot] != number:
        slot = slot + 1 & mask
    new = table[slot] == 0
    table[slot] = number
    return bool(new)


@inline
def new_set(search: Search, count: int) -> tuple[Longs, int]:
    size = 2 << bit_length(count)
    table = as_longs(take(search, 8 * size))
    for slot in range(size):
        table[slot] = 0
    return table, size - 1


@entry
def drop_symmetric(search: Search, position: Frame, tickets: Longs, count: int) -> int:
    """Keep the first ticket of each family of symmetric guesses, and return how many that is."""
    places = search.places
    if places == 0 or count < 2 or not uses(search, _SYMMETRY):
        return count
    row = places + search.symbol_count
    mark, size = search.top, row + 2 * search.symbol_count
    symmetries, found = as_bytes(take(search, search.symmetry_count * size)), 0
    for index in range(search.symmetry_count):
        symmetry = symmetries + found * size
        for place in range(row):
            symmetry[place] = search.symmetries[index * row + place]
        found += _rename_for(search, position, symmetry)
    # Under ultra, symbols that no secret has still decide which guesses stay legal.
    present = -1 if search.guess_rule == ULTRA else 0
    for index in range(position.size):
        symbols = search.symbols + search.matrix.own_column[position.secrets[index]] * places
        for place in range(places):
            present |= 1 << symbols[place]
    table, mask = new_set(search, count)
    search.work += count * found * places
    kept = 0
    for index in range(count):
        guess = guess_on(tickets[index])
        image = _image(search, guess, symmetries, present)
        for other in range(1, found):
            image = min(image, _image(search, guess, symmetries + other * size, present))
        tickets[kept] = tickets[index]
        kept += is_new(table, mask, image + 1)
    search.top = mark
    return kept
