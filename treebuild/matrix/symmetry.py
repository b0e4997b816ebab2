"""Finds the ways to reorder a code game's places and rename its symbols that leave it as it is.

A game with every code at one weight has them all. One that lacks a secret, or weighs some more,
keeps those that turn each guess into one of the same weight, avoided or not as it is.
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from treebuild.games.game import Game
from treebuild.games.renaming import is_symmetric
from treebuild.matrix.spelled import letter_numbers

Symbols: TypeAlias = NDArray[np.uint8]
Order: TypeAlias = tuple[int, ...]

# The kernel holds a set of symbols, and the image of a guess, in one integer each.
_MOST_SYMBOLS, _MOST_IMAGES = 62, 2**63 - 1
# Only so many places are reordered, since there are n! orders.
_MOST_ORDERED = 6


def find_symmetry(
    game: Game, weight_of: Mapping[str, int], words: Sequence[str]
) -> tuple[Symbols, Symbols]:
    """`words` by `[word, place]`, and the symmetries, both as `Problem` has them."""
    rules, places = game.rules, game.rules.max_length
    none = np.zeros((len(words), 0), np.uint8), np.zeros((0, 0), np.uint8)
    if not rules.kind.symmetric or rules.min_length != places:
        return none
    codes = letter_numbers(list(map(rules.letters.of, [*words, *game.guesses]))) - 1
    count, ordered = int(codes.max()) + 1, min(places, _MOST_ORDERED)
    if count > _MOST_SYMBOLS or (2 * count + 1) ** places > _MOST_IMAGES:
        return none
    orders = [(*o, *range(ordered, places)) for o in itertools.permutations(range(ordered))]
    if is_symmetric(game, weight_of, words):
        symmetries = np.pad(np.array(orders, np.uint8), ((0, 0), (0, count)))
        return codes[: len(words)].astype(np.uint8), symmetries
    roles = [(weight_of.get(word, -1), word in game.avoided) for word in game.guesses]
    guesses = _Guesses(codes[len(words) :], roles, count)
    kinds = guesses.kinds()
    renamings = {order: guesses.renaming_after(order, kinds) for order in orders}
    kept = {order: names for order, names in renamings.items() if names is not None}
    if len(kinds) == count and len(kept) == 1:
        return none
    number = np.argsort(list(itertools.chain(*kinds))).astype(np.uint8)
    kind_of = np.repeat([number[kind[0]] for kind in kinds], list(map(len, kinds)))
    rows = [[*order, *kind_of[number[names]][np.argsort(number)]] for order, names in kept.items()]
    return number[codes[: len(words)]], np.array(rows, np.uint8)


class _Guesses:
    """The listed codes, each with its role. A symbol's profile sums the roles at each place."""

    def __init__(self, codes: NDArray[np.uint16], roles: Sequence[object], count: int) -> None:
        number_of = {role: number for number, role in enumerate(dict.fromkeys(roles), 1)}
        self._codes, self._roles = codes, np.array(list(map(number_of.__getitem__, roles)))
        self._powers = count ** np.arange(codes.shape[1], dtype=np.int64)
        self._profiles = np.array([np.bincount(place, self._roles, count) for place in codes.T]).T
        self._listed = self._sorted(codes)

    def kinds(self) -> list[list[int]]:
        """The symbols, in sets of which any two may be swapped."""
        kinds: list[list[int]] = []
        count, places = self._profiles.shape
        for symbol in range(count):
            for kind in kinds:
                names = np.arange(count)
                names[[symbol, kind[0]]] = kind[0], symbol
                if self._is_kept_by(tuple(range(places)), names):
                    kind.append(symbol)
                    break
            else:
                kinds.append([symbol])
        return kinds

    def renaming_after(self, order: Order, kinds: Iterable[list[int]]) -> NDArray[np.intp] | None:
        """New names that make a symmetry of `order`. Those tried match the profiles."""
        symbols = np.array(list(itertools.chain(*kinds)))
        profiles, names = self._profiles[symbols].T, np.empty_like(symbols)
        names[symbols[np.lexsort(profiles[list(order)])]] = symbols[np.lexsort(profiles)]
        return names if self._is_kept_by(order, names) else None

    def _is_kept_by(self, order: Order, names: NDArray[np.intp]) -> bool:
        return np.array_equal(self._profiles[names], self._profiles[:, order]) and np.array_equal(
            self._sorted(names[self._codes[:, order]]), self._listed
        )

    def _sorted(self, codes: NDArray[np.integer]) -> NDArray[np.int64]:
        numbers = codes @ self._powers
        return np.stack([numbers, self._roles])[:, np.argsort(numbers)]
