"""Drops guesses that a symmetry of the position maps onto one that is kept.

A symmetry reorders the places and renames the symbols. If it fixes every guess made so far, it
maps the possible secrets onto themselves, and each tree onto one with the same figures.
"""

from treebuild.native.language import bit_length, count_ones, entry, inline
from treebuild.native.layout import Bytes, Longs
from treebuild.search.kernels.stack import as_bytes, as_longs, mix, take, uses
from treebuild.search.kernels.tickets import guess_on
from treebuild.search.structs import ULTRA, Frame, Pruning, Search

_SYMMETRY = Pruning.SYMMETRY.value
_UNUSED = 255


@inline
def _rename_for(search: Search, position: Frame, order: Bytes, names: Bytes) -> bool:
    """Find the renaming that, after `order`, gives back every guess made, if there is one."""
    for symbol in range(search.symbol_count):
        names[symbol] = _UNUSED
    for turn in range(position.depth):
        guess = search.symbols + search.path[turn] * search.places
        for place in range(search.places):
            moved = guess[order[place]]
            if names[moved] != _UNUSED and names[moved] != guess[place]:
                return False
            names[moved] = guess[place]
    return True


@inline
def _image(search: Search, guess: int, symmetry: Bytes, present: int) -> int:
    """The image of `guess` as a number, with the symbols not yet guessed named as they appear.

    Symbols that no possible secret has all get one name, since they all score alike.
    """
    places, count = search.places, search.symbol_count
    symbols, names = search.symbols + guess * places, symmetry + places
    image = fresh = 0
    for place in range(places):
        symbol = symbols[symmetry[place]]
        name = names[symbol]
        if not present >> symbol & 1:
            name = 2 * count
        elif name == _UNUSED:
            if not fresh >> symbol & 1:
                names[count + symbol] = count + count_ones(fresh)
                fresh |= 1 << symbol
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
    mark, size = search.top, places + 2 * search.symbol_count
    symmetries, found = as_bytes(take(search, search.order_count * size)), 0
    for index in range(search.order_count):
        symmetry = symmetries + found * size
        for place in range(places):
            symmetry[place] = search.orders[index * places + place]
        found += _rename_for(search, position, symmetry, symmetry + places)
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
