"""The reply to every guess at every secret. The bundled families are scored with numpy."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from treebuild.games.rules import WIN, Rules

Array: TypeAlias = np.ndarray[Any, Any]
Watch: TypeAlias = Callable[[str, int, int], object]  # what is being done, how far, of how much
# The texts of the losing replies; and for some guesses, an index into them by [guess, secret].
Scorer: TypeAlias = tuple[Sequence[str], Callable[[Sequence[str]], Array]]

_CELLS_AT_ONCE = 1 << 18


def numbered_replies(
    rules: Rules, secrets: Sequence[str], guesses: Sequence[str], watch: Watch
) -> Iterator[tuple[slice, Array]]:
    """Some of `guesses` at a time, with their replies by [guess, secret].

    A win is 0. Each guess numbers its other replies from 1: the commonest first, then by text.
    """
    texts, score = _scorer(rules, secrets, guesses)
    place_of = np.argsort(sorted(range(len(texts)), key=texts.__getitem__)) + 1
    won_by: dict[str, list[int]] = {}
    for row, secret in enumerate(secrets):
        won_by.setdefault(winning_form(rules, secret), []).append(row)
    step = _CELLS_AT_ONCE // max(len(secrets), len(texts)) + 1
    for first in range(0, len(guesses), step):
        some = guesses[first : first + step]
        places = place_of.take(score(some))
        for row, guess in zip(places, some, strict=True):
            if won := won_by.get(winning_form(rules, guess)):
                row[won] = 0
        yield slice(first, first + len(some)), _commonest_first(places, len(texts) + 1)
        watch("Scoring every guess", first + len(some), len(guesses))


def winning_form(rules: Rules, word: str) -> str:
    """A guess wins on the secrets that have its form."""
    scored = rules.letters.of(word)
    return "".join(sorted(scored)) if rules.anagram_wins else scored


def _commonest_first(places: Array, width: int) -> Array:
    places += np.arange(len(places))[:, None] * width
    counts = np.bincount(places.ravel(), minlength=len(places) * width)
    counts[::width] = 0
    given = np.flatnonzero(counts)
    given = given[np.lexsort((-counts[given], given // width))]
    numbers, guess = np.zeros(len(counts), np.uint16), given // width
    numbers[given] = np.arange(len(given)) - np.searchsorted(guess, guess) + 1
    return numbers.take(places)


def _scorer(rules: Rules, secrets: Sequence[str], guesses: Sequence[str]) -> Scorer:
    if rules.table:
        return _looked_up(rules, secrets)
    if rules.family in ("jotto", "pegs", "wordle"):
        spelling = _Spelling(rules, secrets, guesses)
        return getattr(spelling, rules.family)()  # type: ignore[no-any-return]
    index_of = {text: index for index, text in enumerate(rules.kind.replies())} | {WIN: 0}
    return rules.kind.replies(), lambda some: np.array(
        [[index_of[rules.reply(guess, secret)] for secret in secrets] for guess in some]
    )


def _looked_up(rules: Rules, secrets: Sequence[str]) -> Scorer:
    table = rules.table
    assert table
    cells = np.frombuffer(table.cells, np.uint16).reshape(len(table.secrets), len(table.guesses))
    rows = np.array([table.row_of[secret] for secret in secrets])

    def column(guess: str) -> Array:
        if guess in table.column_of:
            return np.asarray(cells[rows, table.column_of[guess]])
        return np.full(len(rows), table.replies.index(table.losing_reply(guess, secrets[0])))

    return table.replies, lambda some: np.array(list(map(column, some)))


class _Spelling:
    """A scorer for each family, from the letters of the secrets."""

    def __init__(self, rules: Rules, secrets: Sequence[str], guesses: Sequence[str]) -> None:
        self._rules = rules
        words = list(map(rules.letters.of, [*secrets, *guesses]))
        self._length = max(map(len, words))
        self._alphabet = np.array([0, *map(ord, sorted(set("".join(words))))])
        self._secrets = np.ascontiguousarray(self._letters(secrets).T)  # by [place, secret]
        self._copies = np.zeros((len(self._alphabet), len(secrets)), np.uint8)  # of each letter
        for letters in self._secrets:
            self._copies[letters, np.arange(len(secrets))] += letters != 0

    def jotto(self) -> Scorer:
        def shared(guesses: Sequence[str]) -> Array:
            counted = {
                "matched": lambda copies, earlier: copies > earlier,
                "distinct": lambda copies, earlier: (copies > 0) & (earlier == 0),
                "guess-letters": lambda copies, earlier: copies > 0,
                "secret-letters": lambda copies, earlier: copies * (earlier == 0),
            }[self._rules.scoring]
            places = self._places(self._letters(guesses))
            return np.asarray(np.sum([*itertools.starmap(counted, places)], 0, np.uint8))

        return [str(count) for count in range(self._length + 1)], shared

    def pegs(self) -> Scorer:
        counts = range(self._length + 1)

        def pair(guesses: Sequence[str]) -> Array:
            letters = self._letters(guesses)
            paired = [copies > earlier for copies, earlier in self._places(letters)]
            placed = self._greens(letters).sum(axis=0, dtype=np.uint16)
            return placed * len(counts) + np.sum(paired, axis=0, dtype=np.uint8)  # type: ignore[no-any-return]

        return [f"{placed},{shared - placed}" for placed in counts for shared in counts], pair

    def wordle(self) -> Scorer:
        def colours(guesses: Sequence[str]) -> Array:
            """A yellow needs a copy that no earlier place, and no later green, has taken."""
            letters = self._letters(guesses)
            greens = self._greens(letters)
            number = np.zeros(greens.shape[1:], np.uint16)
            for place, (copies, taken) in enumerate(self._places(letters)):
                for later in range(place + 1, self._length):
                    taken = taken + (greens[later] & (letters[:, [later]] == letters[:, [place]]))
                number = 3 * number + (greens[place] | (copies > taken)) + greens[place]
            return number

        return list(map("".join, itertools.product("BYG", repeat=self._length))), colours

    def _letters(self, words: Sequence[str]) -> Array:
        """By [word, place], as numbers from 1. A shorter word ends with zeros."""
        text = np.array(list(map(self._rules.letters.of, words)), f"U{self._length}")
        points = text.view(np.uint32).reshape(len(words), self._length)
        return self._alphabet.searchsorted(points).astype(np.min_scalar_type(len(self._alphabet)))

    def _greens(self, letters: Array) -> Array:
        """By [place, guess, secret], whether the two have the same letter there."""
        return np.equal(letters.T[:, :, None], self._secrets[:, None, :], order="C")  # type: ignore[no-any-return]

    def _places(self, letters: Array) -> Iterator[tuple[Array, Array]]:
        """For each place of the guesses, its letter's copies: in each secret, and earlier on."""
        for place in range(self._length):
            same = letters[:, :place] == letters[:, [place]]
            yield self._copies[letters[:, place]], same.sum(axis=1, dtype=np.uint8, keepdims=True)
