"""The ways to rename a game's words that change no reply, no weight and no rule.

A renamed tree is as legal as the tree, and takes for each secret what the tree took for the secret
that had its name. So a guesser who renames at random evens out the cost within each *orbit*: a
set of words that can take each other's names.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from treebuild.games.game import Game

# `key` tries every order of this many places or words at most, since there are n! of them.
_MOST_ORDERED = 4

if TYPE_CHECKING:
    from random import Random


class Renaming:
    """The one that every game has: each word keeps its name."""

    name = "none"

    def __init__(self, game: Game) -> None:
        self.game, self._scored = game, game.rules.letters.of

    def holds(self) -> bool:
        """Whether the game has this symmetry."""
        return True

    def orbits(self, words: Iterable[str]) -> list[tuple[str, ...]]:
        orbits: dict[Hashable, list[str]] = {}
        for word in words:
            orbits.setdefault(self._orbit_of(word), []).append(word)
        return list(map(tuple, orbits.values()))

    def draw(self, chance: "Random") -> dict[str, str]:
        """A new name for each guess, with every such renaming as likely as any other."""
        orbits = self.orbits(self.game.guesses)
        drawn = (zip(orbit, chance.sample(orbit, len(orbit)), strict=True) for orbit in orbits)
        return dict(itertools.chain.from_iterable(drawn))

    def key(self, words: Sequence[str]) -> Hashable:
        """Two sets of words share a key only if a renaming turns one into the other."""
        return frozenset(Counter(map(self._orbit_of, words)).items())

    def _orbit_of(self, word: str) -> Hashable:
        return word

    def _role(self, word: str) -> tuple[int, bool]:
        return self.game.weight_of.get(word, -1), word in self.game.avoided


class Anagrams(Renaming):
    """Where only a win tells anagrams apart, they may change places."""

    name = "anagrams"

    def holds(self) -> bool:
        return self.game.rules.kind.ignores_order

    def _orbit_of(self, word: str) -> Hashable:
        return self.game.rules.anagram_form(word), self._role(word)


class Symbols(Renaming):
    """In a code game, the colours may be renamed and the places reordered."""

    name = "symbols"

    def holds(self) -> bool:
        return is_symmetric(self.game, self.game.weight_of)

    def draw(self, chance: "Random") -> dict[str, str]:
        symbols, length = self._symbols, self.game.rules.max_length
        renamed = dict(zip(symbols, chance.sample(symbols, len(symbols)), strict=True))
        places = chance.sample(range(length), length)
        spelled = {self._scored(word): word for word in self.game.guesses}
        return {
            word: spelled["".join(renamed[code[place]] for place in places)]
            for code, word in spelled.items()
        }

    def key(self, words: Sequence[str]) -> Hashable:
        return min(
            _by_first_use("".join(map("".join, places)))
            for codes in _orders(list(map(self._scored, words)))
            for places in _orders(list(zip(*codes, strict=True)))
        )

    def _orbit_of(self, word: str) -> tuple[int, ...]:
        return tuple(sorted(Counter(self._scored(word)).values()))

    @cached_property
    def _symbols(self) -> list[str]:
        return sorted(set("".join(map(self._scored, self.game.guesses))))


RENAMINGS = {kind.name: kind for kind in (Symbols, Anagrams, Renaming)}


def renaming_for(game: Game) -> Renaming:
    """The richest that `game` has."""
    return next(renaming for kind in RENAMINGS.values() if (renaming := kind(game)).holds())


def is_symmetric(game: Game, weight_of: Mapping[str, int], others: Iterable[str] = ()) -> bool:
    """Whether reordering the places and renaming the symbols leaves the game as it is.

    Each guess must become one of the same weight, avoided or not as it is. The symbols of the
    words `others` are renamed too.
    """
    rules, scored = game.rules, game.rules.letters.of
    if not rules.kind.symmetric or rules.min_length != rules.max_length:
        return False
    role = {scored(word): (weight_of.get(word, -1), word in game.avoided) for word in game.guesses}
    used = "".join(sorted(set("".join([*role, *map(scored, others)]))))
    # A swap and a rotation generate every order.
    orders: list[Callable[[str], str]] = [lambda s: s[1::-1] + s[2:], lambda s: s[1:] + s[0]]
    renamings = [str.maketrans(used, order(used)) for order in orders]
    images: list[Iterator[str]] = [map(order, role) for order in orders]
    images += [map(str.translate, role, itertools.repeat(renaming)) for renaming in renamings]
    roles = list(role.values())
    return all(list(map(role.get, image)) == roles for image in images)


def _orders(items: Sequence[Sequence[str]]) -> Iterable[Sequence[Sequence[str]]]:
    firsts = itertools.permutations(items[:_MOST_ORDERED])
    return [(*first, *items[_MOST_ORDERED:]) for first in firsts]


def _by_first_use(text: str) -> tuple[int, ...]:
    return tuple(map(text.index, text))
