"""What the sizes of an opening's parts say of its total, for every last guess at once."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from treebuild.games.game import Game
from treebuild.matrix.measures import Numbers
from treebuild.matrix.scores import highest_cell, matrix_kernels, score_matrix, winning_form
from treebuild.native.layout import LANES

# Weights are rounded down to sum to this at most, so that no sum overflows.
_MOST_WEIGHT = 1 << 40
# An estimate is in this fraction of a guess.
_FINE = 256
# The columns of a block: so few that the kernel's counts stay in the first-level cache.
NARROW = LANES // 4
_CELLS_PER_CALL = 2_000_000

# `map`, or that of a pool of threads.
Share = Callable[[Callable[[int], None], range], Iterable[None]]


class OpeningTable:
    """Openings are of columns, which number `guesses`. Figures are for `secrets` alone.

    `fanout` is the most parts that a guess makes, and by default that one of `guesses` does.
    """

    def __init__(
        self,
        game: Game,
        secrets: Sequence[str],
        guesses: Sequence[str],
        share: Share = map,
        fanout: int = 0,
    ) -> None:
        rules, weight_of = game.rules, dict[str, int]()
        # Secrets that one guess wins together are one row.
        row_word = {winning_form(rules, secret): secret for secret in secrets}
        for secret in secrets:
            form = winning_form(rules, secret)
            weight_of[form] = weight_of.get(form, 0) + game.weight_of[secret]
        self.unit = sum(weight_of.values()) // _MOST_WEIGHT + 1
        forms = sorted(weight_of, key=weight_of.__getitem__, reverse=True)
        self._weights = np.array([weight_of[form] // self.unit for form in forms], np.int64)
        wins = [weight_of.get(winning_form(rules, guess), 0) // self.unit for guess in guesses]
        self._wins = np.array(wins, np.int64)
        cells = score_matrix(rules, [row_word[form] for form in forms], guesses).rows
        # By [block, row, column], so that the kernel reads its rows from the nearest cache.
        self._cells = cells.reshape(len(forms), -1, NARROW).swapaxes(0, 1).copy()
        self._marks, self._share = (highest_cell(rules) + 1) * NARROW, share
        ranks = np.arange(len(forms))
        firsts, ones = (ranks == 0).astype(np.int64), np.ones(len(forms), np.int64)
        self.fanout = fanout or max(int(self._after((), firsts, ones, 0).max()), 1)
        self._turns = _turns_by_capacity(len(forms), 1, self.fanout)
        # Fitted to optimal trees of Jotto and Wordle: what one more secret adds to a part.
        later = np.log(ranks.clip(2.5) / 2.5) / (0.7 * math.log(self.fanout + 0.5))
        self._usual_turns = (_FINE * (ranks.clip(max=1) + 1 + later)).astype(np.int64)

    def estimates(self, others: Sequence[int]) -> Numbers:
        """For each column, the likely total of the opening that it makes with `others`."""
        after = self._after(others, self._usual_turns, self._weights, 0)
        return after + _FINE * self._within(others, 0)

    def bounds(self, others: Sequence[int], first: int) -> Numbers:
        """The same from the column `first` on, as a bound by capacity, in multiples of `unit`."""
        return self._after(others, self._turns, self._weights, first) + self._within(others, first)

    def least_total(self, size: int) -> int:
        """A bound for every opening of `size`: each guess wins once and multiplies the parts."""
        turns = _turns_by_capacity(len(self._weights), self.fanout**size, self.fanout) + size
        turns = np.concatenate([np.arange(1, size + 1), turns])[: len(self._weights)]
        return int(turns @ self._weights) * self.unit

    def _within(self, others: Sequence[int], first: int) -> Numbers:
        """The guesses made during the opening, whose heaviest win comes first."""
        size, last = len(others) + 1, self._wins[first:]
        wins = np.column_stack([np.tile(self._wins[list(others)], (len(last), 1)), last])
        within: Numbers = size * self._weights.sum() - np.sort(wins) @ np.arange(size)
        return within

    def _after(
        self, others: Sequence[int], prices: Numbers, weights: Numbers, first: int
    ) -> Numbers:
        columns = np.array(others, np.intp)
        replies = self._cells[columns // NARROW, :, columns % NARROW].T
        rows = np.flatnonzero(replies.all(axis=1))
        rows = rows[np.lexsort((rows, *replies[rows].T))]
        changes = np.flatnonzero((replies[rows[1:]] != replies[rows[:-1]]).any(axis=1))
        ends = np.concatenate([changes + 1, [len(rows), 0]]).astype(np.int64)
        blocks, size = len(self._cells), self._cells[0].size
        sums, kernels = np.zeros(blocks * NARROW, np.int64), matrix_kernels(self._cells.itemsize)
        step, parts = _CELLS_PER_CALL // size + 1, (rows.astype(np.int64), weights[rows], ends)

        def price(block: int) -> None:
            cells, marks = self._cells[block : block + step], np.zeros(self._marks, np.int64)
            kernels.price_parts(
                cells, len(cells), size, *parts, prices, marks, sums[block * NARROW :]
            )

        starts = range(first // NARROW, blocks, step)
        list((self._share if len(starts) > 1 else map)(price, starts))
        return sums[first : len(self._wins)]


def _turns_by_capacity(count: int, room: int, fanout: int) -> Numbers:
    """The turn of each secret, if the first turn has `room`, and each `fanout` times more."""
    turns, done, turn = np.zeros(count, np.int64), 0, 1
    while done < count:
        turns[done : min(done + room, count)] = turn
        done, room, turn = done + room, room * fanout, turn + 1
    return turns
