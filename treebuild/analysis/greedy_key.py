"""Rating a key's questions by a measure, for each unit of their cost."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.analysis.settings import checked_measure
from treebuild.games.game import Game

Numbers = NDArray[np.int64]
Reals = NDArray[Any]  # floats, which numpy's types lose in a weighted count

_BATCH_CELLS = 1 << 21
_DIGITS = 12  # Past these, a gain of zero may not look like one.


class QuestionRater:
    """`entropy` and `eliminated` count only what tells verdicts apart, and not their own cases."""

    def __init__(self, game: Game, measure: str) -> None:
        table = game.rules.table
        assert table
        self.game, self.measure, self._table = game, checked_measure(measure), table
        self._cells = np.frombuffer(table.cells, np.uint16).reshape(-1, len(table.guesses))
        self._costs = np.array([game.cost_of([each]) for each in table.guesses], np.float64)

    def ranked(self, cases: Sequence[str], questions: Sequence[str]) -> list[str]:
        """`questions`, best first. Ties go to one that splits the cases, then to the cheaper."""
        columns = self._columns(questions)
        rates, splits = self._rated(cases, columns)
        # With fewer digits, rates that are equal on paper tie.
        order = np.lexsort((self._costs[columns], -rates.astype(np.float32), ~splits))
        return [questions[number] for number in order.tolist()]

    def rates(self, cases: Sequence[str], questions: Sequence[str]) -> list[float]:
        """What each question gains for a unit of its cost."""
        return list(map(float, self._rated(cases, self._columns(questions))[0]))

    def _columns(self, questions: Sequence[str]) -> Numbers:
        return np.array(list(map(self._table.column_of.__getitem__, questions)))

    def _rated(self, cases: Sequence[str], columns: Numbers) -> tuple[Reals, NDArray[np.bool_]]:
        """Each column's rate, and whether it splits the cases."""
        weight_of, verdict_of = self.game.weight_of, self.game.ending.verdict_of
        rows = np.array([self._table.row_of[case] for case in cases])
        whole = sum(weight_of[case] for case in cases)
        shares = np.array([weight_of[case] / whole if whole else 1 / len(cases) for case in cases])
        numbers: dict[object, int] = {}
        verdicts = np.array([numbers.setdefault(verdict_of[case], len(numbers)) for case in cases])
        gains, splits, size = [], [], max(1, _BATCH_CELLS // len(rows))
        for start in range(0, len(columns), size):
            replies = self._cells[rows, columns[start : start + size, None]].astype(np.int64)
            splits.append((replies != replies[:, :1]).any(axis=1))
            gains.append(self._gains(replies, shares, verdicts))
        rates = np.concatenate(gains).round(_DIGITS).clip(0) / self._costs[columns]
        return rates, np.concatenate(splits)

    def _gains(self, replies: Numbers, shares: Reals, verdicts: Numbers) -> Reals:
        owners, parts = _parts(replies, shares)
        if self.measure == "parts":
            return np.bincount(owners) - 1.0
        if self.measure == "largest":
            return 1 - np.maximum.reduceat(parts, np.flatnonzero(np.diff(owners, prepend=-1)))
        mixed = _x_log_x if self.measure == "entropy" else np.square
        gains: Reals = mixed(np.ones(1)) - np.bincount(owners, mixed(parts))
        if verdicts.max() + 1 < len(verdicts):
            owners, parts = _parts(replies * len(verdicts) + verdicts, shares)
            gains -= mixed(np.bincount(verdicts, shares)).sum() - np.bincount(owners, mixed(parts))
        return gains


def _parts(replies: Numbers, shares: Reals) -> tuple[Numbers, Reals]:
    """For each part that a question makes, in order, the number of that question and its share."""
    span = int(replies.max(initial=0)) + 1
    codes = replies + span * np.arange(len(replies))[:, None]
    parts, numbers = np.unique(codes.ravel(), return_inverse=True)
    return parts // span, np.bincount(numbers, np.tile(shares, len(replies)))


def _x_log_x(shares: Reals) -> Reals:
    return shares * np.log2(np.where(shares > 0, shares, 1))
