"""A game as numbers: which secrets are its rows and which guesses its columns, and the replies."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import History
from treebuild.matrix.classes import Members, blind_rows, find_classes
from treebuild.matrix.endgames import find_endgames
from treebuild.matrix.scores import (
    highest_cell,
    hint_bits,
    matrix_kernels,
    score_matrix,
    scoring_form,
    winning_form,
)
from treebuild.native.layout import LANES, aligned, padded
from treebuild.search.problem import Indices, Problem
from treebuild.search.structs import ANY, CONSISTENT, FEW_REPLIES, GUESS_BITS, HARD, ULTRA

_GUESS_RULES = {"any": ANY, "consistent": CONSISTENT, "hard": HARD, "ultra": ULTRA}
_SAMPLED_SECRETS = 192
_ROWS_AT_ONCE = 256


class _Columns(NamedTuple):
    words: list[str]
    own: Indices


@dataclass(frozen=True)
class Matrix:
    """Serves any weights, and any position at or after `history`. Nothing is built until needed.

    A task's forced guesses that the lists lack must be among `forced`, and the guesses that it
    may start with among `first`. Unless `merges`, every secret is a class of its own.
    """

    game: Game
    history: History = ()
    forced: tuple[str, ...] = ()
    first: tuple[str, ...] = ()
    merges: bool = True

    @cached_property
    def secrets(self) -> list[str]:
        return self.game.possible(self.history) if self.history else list(self.game.secrets)

    @cached_property
    def classes(self) -> list[Members]:
        """By row."""
        classes = find_classes(self.game, self.secrets, self.first, self.merges)
        weight_of = self.game.weight_of.__getitem__
        return sorted(classes, key=lambda members: -sum(map(weight_of, members)))

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {word: row for row, members in enumerate(self.classes) for word in members}

    @cached_property
    def legal(self) -> list[str]:
        """The guesses to choose from: a member of each class first, or a key's cheapest."""
        game, rules, form = self.game, self.game.rules, scoring_form(self.game.rules)
        if game.is_key:
            return sorted(game.guesses, key=game.price_of)
        legal = [members[0] for members in self.classes]
        if rules.guess_rule == "consistent":
            return legal
        if rules.anagram_wins and game.avoided:
            innocent = {winning_form(rules, w): w for w in game.guesses if w not in game.avoided}
            legal = [
                innocent.get(winning_form(rules, w), w) if w in game.avoided else w for w in legal
            ]
        # Of guesses that score alike one is enough. The best is not avoided, and next can win.
        best = {
            form(word): word
            for word in sorted([*legal, *game.guesses], key=game.avoided.__contains__)[::-1]
        }
        return legal + sorted(set(best.values()) - set(legal))

    @cached_property
    def stride(self) -> int:
        """The cells in a row."""
        stride = padded(len(self.legal)) + padded(len(self._only_forced))
        if stride >> GUESS_BITS:
            raise InputError(f"The search takes fewer than {1 << GUESS_BITS:,} guesses.")
        return stride

    @property
    def words(self) -> list[str]:
        """By column."""
        return self._columns.words

    @cached_property
    def problem(self) -> Problem:
        """With no weights, prices or symmetry, which an `Encoding` supplies."""
        rules, words, avoided = self.game.rules, self.words, self.game.avoided
        secrets, verdict_of = [members[0] for members in self.classes], self.game.ending.verdict_of
        cells, highest = _dense(
            score_matrix(rules, secrets, words).rows, 3 if verdict_of else FEW_REPLIES
        )
        if highest.max() < 256 and rules.guess_rule != "ultra":
            cells = _narrowed(cells)
        no_facts = np.zeros((len(words), 0), np.int64)
        return Problem(
            cells=cells,
            columns=len(self.legal),
            own_column=self._columns.own,
            verdicts=_numbered([verdict_of[secret] for secret in secrets] if verdict_of else []),
            weights=np.zeros(len(secrets), np.int64),
            prices=np.ones(len(words), np.int64),
            needs=np.array([1 if rules.anagram_wins else len(c) for c in self.classes], np.int32),
            replies=int(highest.max()),
            most_parts=(highest.reshape(-1, LANES).max(axis=1) + 1).astype(np.int32),
            guess_rule=_GUESS_RULES[rules.guess_rule],
            as_secrets=self._as_secrets(cells.dtype),
            avoided=np.fromiter(map(avoided.__contains__, words), np.bool_),
            innocent=np.array([secret not in avoided for secret in secrets]),
            hints=hint_bits(words, rules) if rules.guess_rule == "hard" else no_facts,
            symbols=no_facts.astype(np.uint8),
            symmetries=np.zeros((0, 0), np.uint8),
            blind=self._blind(cells),
            endgames=cache(partial(find_endgames, cells, len(self.legal), self._columns.own)),
        )

    def column_of(self, word: str) -> int | None:
        """The column of `word`, or else of a guess that is at least as good everywhere."""
        column = self._by_winning_form.get(winning_form(self.game.rules, word))
        return self._like(word) if column is None else column

    def free_column_of(self, word: str) -> int | None:
        """The same, among the columns that may be chosen and not only forced."""
        column = self.column_of(word)
        return self._like(word) if column is not None and column >= len(self.legal) else column

    def _like(self, word: str) -> int | None:
        if word in self.row_of:
            return int(self._columns.own[self.row_of[word]])
        return self._by_scoring_form.get(scoring_form(self.game.rules)(word))

    def _blind(self, cells: NDArray[Any]) -> Indices:
        """A blind guess may make an avoided one legal, and one at a class tells its members."""
        if self.game.is_key or self.game.avoided or len(cells) < len(self.secrets):
            return np.zeros(0, np.int32)
        return blind_rows(cells, len(self.legal), self._columns.own)

    def _as_secrets(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        rules, words = self.game.rules, self.words
        if rules.guess_rule != "ultra":
            return np.zeros(0, dtype)
        replies = aligned((len(words), len(words)), dtype)
        possible = np.flatnonzero(list(map(rules.can_be_secret, words)))
        for some in np.array_split(possible, len(possible) // _ROWS_AT_ONCE + 1):
            replies[:, some] = score_matrix(rules, [words[index] for index in some], words).rows.T
        return replies

    @cached_property
    def _by_winning_form(self) -> dict[str, int]:
        numbered = reversed(list(enumerate(self.words)))
        return {winning_form(self.game.rules, word): column for column, word in numbered}

    @cached_property
    def _by_scoring_form(self) -> dict[str, int]:
        form, legal = scoring_form(self.game.rules), self.words[: len(self.legal)]
        innocent_first = sorted(enumerate(legal), key=lambda pair: pair[1] in self.game.avoided)
        return {form(word): column for column, word in reversed(innocent_first)}

    @cached_property
    def _only_forced(self) -> list[str]:
        words = (*(turn.guess for turn in self.history), *self.forced, *self.first)
        forced = {winning_form(self.game.rules, word): word for word in words}
        for word in self.legal if forced else ():
            forced.pop(winning_form(self.game.rules, word), None)
        return list(forced.values())

    @cached_property
    def _columns(self) -> _Columns:
        order = self._by_most_parts()
        words = [self.legal[index] for index in order.tolist()]
        for more in (self._only_forced, []):
            words += words[-1:] * (-len(words) % LANES) + more
        if self.game.is_key:
            return _Columns(words, np.full(len(self.classes), -1, np.int32))
        return _Columns(words, np.argsort(order)[: len(self.classes)].astype(np.int32))

    def _by_most_parts(self) -> NDArray[np.intp]:
        """With many replies the guesses of most parts go first, for a scan to meet them early."""
        if self.game.is_key or highest_cell(self.game.rules) <= FEW_REPLIES:
            return np.arange(len(self.legal))
        sample = [m[0] for m in self.classes[:: max(len(self.classes) // _SAMPLED_SECRETS, 1)]]
        parts = _dense(score_matrix(self.game.rules, sample, self.legal).rows, FEW_REPLIES)[1]
        return np.argsort(-parts[: len(self.legal)], kind="stable")


def _numbered(values: list[Hashable]) -> Indices:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.int32)


def _dense(cells: NDArray[Any], few: int) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """`cells` with its replies renumbered unless they are `few`, and each column's highest."""
    highest = cells.max(axis=0).astype(np.int32)
    replies = int(highest.max()) + 1
    if replies > few:
        highest[:] = 0
        table = np.zeros(replies * LANES, np.uint16)
        matrix_kernels(cells.itemsize).renumber(cells, *cells.shape, replies, table, highest)
    return cells, highest


def _narrowed(cells: NDArray[Any]) -> NDArray[Any]:
    if cells.itemsize == 1:
        return cells
    narrow = aligned(cells.shape, np.uint8)
    narrow[:] = cells
    return narrow
