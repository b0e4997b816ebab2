"""Turns a game into the numbers that the search sees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.matrix.classes import Members, find_classes, scoring_form
from treebuild.matrix.hints import hint_bits
from treebuild.matrix.scores import score_matrix, winning_form
from treebuild.matrix.spelled import letter_numbers
from treebuild.matrix.twins import twin_sets
from treebuild.native.arrays import aligned
from treebuild.native.layout import LANES, padded
from treebuild.native.library import library
from treebuild.search.problem import Problem
from treebuild.search.structs import ANY, CONSISTENT, FEW_REPLIES, GUESS_BITS, HARD, IMPOSSIBLE

_GUESS_RULES = {"any": ANY, "consistent": CONSISTENT, "hard": HARD}
_SAMPLED_SECRETS = 192


@dataclass(frozen=True)
class Encoding:
    """A problem, and the words that its rows and columns stand for.

    A tree whose total in the problem is t has a total of at least `unit * t + offset` in the game's
    scaled weights, and exactly that unless the weights had to be rounded.
    """

    game: Game
    problem: Problem
    classes: list[Members]  # by row
    words: list[str]  # by column
    unit: int
    offset: int

    @cached_property
    def _columns(self) -> dict[str, int]:
        rules, columns = self.game.rules, dict[str, int]()
        for column, word in enumerate(self.words):
            columns.setdefault(winning_form(rules, word), column)
        return columns

    @cached_property
    def _columns_by_form(self) -> dict[str, int]:
        form = scoring_form(self.game.rules)
        legal = self.words[: self.problem.columns]
        return {form(word): column for column, word in reversed(list(enumerate(legal)))}

    def column_of(self, word: str) -> int | None:
        """The column of `word`, or else of a guess that is at least as good everywhere."""
        column = self._columns.get(winning_form(self.game.rules, word))
        if column is None:
            return self._columns_by_form.get(scoring_form(self.game.rules)(word))
        return column

    def free_column_of(self, word: str) -> int | None:
        """The same, among the columns that may be chosen and not only forced."""
        column = self.column_of(word)
        if column is not None and column >= self.problem.columns:
            return self._columns_by_form.get(scoring_form(self.game.rules)(word))
        return column


@dataclass(frozen=True)
class Layout:
    """The rows and columns, chosen before the matrix takes any memory."""

    game: Game
    classes: list[Members]
    legal: list[str]
    forced: list[str]

    @property
    def stride(self) -> int:
        return padded(len(self.legal)) + padded(len(self.forced))


def lay_out(
    game: Game, secrets: Sequence[str], made: Sequence[str], first: Sequence[str], merge: bool
) -> Layout:
    """For `secrets`, which fit the guesses `made`. The next guess may be forced from `first`."""
    rules, form = game.rules, scoring_form(game.rules)
    classes = find_classes(game, secrets, first, merge)
    classes.sort(key=lambda members: -sum(map(game.weight_of.__getitem__, members)))
    legal = [members[0] for members in classes]
    if rules.guess_rule != "consistent":
        # Of guesses that score alike one is enough, and one that can win is best.
        others = {form(word): word for word in reversed(game.guesses)}
        for word in legal:
            others.pop(form(word), None)
        legal += sorted(others.values())
    forced = {winning_form(rules, word): word for word in (*made, *first)}
    for word in legal if forced else ():
        forced.pop(winning_form(rules, word), None)
    layout = Layout(game, classes, legal, list(forced.values()))
    if layout.stride >> GUESS_BITS:
        raise InputError(f"The search takes fewer than {1 << GUESS_BITS:,} guesses.")
    return layout


def encode(layout: Layout, max_depth: int | None) -> Encoding:
    game, classes, rules = layout.game, layout.classes, layout.game.rules
    secrets = [members[0] for members in classes]
    order = _by_most_parts(rules, secrets, layout.legal)
    words = [layout.legal[index] for index in order]
    for more in (layout.forced, []):
        words += words[-1:] * (-len(words) % LANES) + more
    cells, highest = _dense(score_matrix(rules, secrets, words).rows)
    weights, unit, offset = _weigh(game, classes, max_depth)
    problem = Problem(
        cells=cells,
        columns=len(order),
        own_column=np.argsort(order)[: len(classes)].astype(np.int32),
        weights=np.array(weights, np.int64),
        needs=np.array([1 if rules.anagram_wins else len(c) for c in classes], np.int32),
        replies=int(highest.max()),
        most_parts=(highest.reshape(-1, LANES).max(axis=1) + 1).astype(np.int32),
        guess_rule=_GUESS_RULES[rules.guess_rule],
        hints=hint_bits(words) if rules.guess_rule == "hard" else np.zeros((len(words), 0), "i8"),
        symbols=_symbols(game, words),
        twin_sets=twin_sets(rules, secrets),
    )
    return Encoding(game, problem, classes, words, unit, offset)


def _by_most_parts(rules: Rules, secrets: list[str], guesses: list[str]) -> NDArray[np.intp]:
    """An order with the guesses of most parts first, so that a scan meets the best ones early."""
    if rules.family != "wordle":
        return np.arange(len(guesses))
    sample = secrets[:: max(len(secrets) // _SAMPLED_SECRETS, 1)]
    parts = _dense(score_matrix(rules, sample, guesses).rows)[1]
    return np.argsort(-parts[: len(guesses)], kind="stable")


def _dense(cells: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
    """`cells` with its replies numbered densely if they are many, and each column's highest."""
    highest = cells.max(axis=0).astype(np.int32)
    replies = int(highest.max()) + 1
    if replies > FEW_REPLIES:
        highest[:] = 0
        table = np.zeros(replies * LANES, np.uint16)
        library(cells.itemsize).renumber(cells, *cells.shape, replies, table, highest)
    if cells.itemsize > 1 and highest.max() < 256:
        narrow = aligned(cells.shape, np.uint8)
        narrow[:] = cells
        return narrow, highest
    return cells, highest


def _weigh(game: Game, classes: list[Members], max_depth: int | None) -> tuple[list[int], int, int]:
    """Each class's weight in some unit, that unit, and the total that the problem leaves out.

    The unit is exact if every total then fits the memo. If not, weights are rounded down, which
    keeps every bound true.
    """
    members = [[game.weight_of[word] for word in group] for group in classes]
    weights = list(map(sum, members))
    inside = sum(turn * weight for group in members for turn, weight in enumerate(group))
    if game.rules.anagram_wins:
        inside = 0
    in_turn = sum(turn * weight for turn, weight in enumerate(weights, 1))
    largest_total = max(in_turn, sum(weights) * min(max(max_depth or 0, 64), len(weights) + 1))
    unit = max(math.gcd(*weights), 1)
    if 4 * largest_total // unit >= IMPOSSIBLE:
        unit = 4 * largest_total // IMPOSSIBLE + 1
    return [w // unit for w in weights], unit, inside + sum(w % unit for w in weights)


def _symbols(game: Game, words: list[str]) -> NDArray[np.uint8]:
    """The guesses by symbol if every code is a secret and all weigh alike, which is symmetric."""
    rules = game.rules
    colors, pegs = len(rules.colors), rules.max_length
    codes = math.perm(colors, pegs) if rules.no_repeats else colors**pegs
    if len(game.secrets) != codes or len(set(game.weights)) > 1 or colors > 62:
        return np.zeros((len(words), 0), np.uint8)
    return (letter_numbers(words) - 1).astype(np.uint8)
