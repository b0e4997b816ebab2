"""Asking by a measure, for each unit of cost: rating a key's questions, and the greedy key."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.analysis.settings import checked_measure
from treebuild.games.game import Game
from treebuild.tree.model import Node, Options

Numbers = NDArray[np.int64]
Reals = NDArray[Any]  # floats, which numpy's types lose in a weighted count

_BATCH_CELLS = 1 << 21
_DIGITS = 12  # Past these, a gain of zero may not look like one.


def greedy_key(game: Game, options: Options, measure: str) -> Node:
    """As `greedy_root`, for a key."""
    rater, start = QuestionRater(game, measure), dict[str, Node]()
    stack = [(start, "", list(game.secrets), 0)]
    while stack:
        branches, reply, cases, asked = stack.pop()
        allowed = (not asked and options.first_from) or game.guesses
        question = (options.opening[asked:] or rater.ranked(cases, allowed))[0]
        branches[reply] = node = Node(question)
        parts = game.outcome(cases, question).open
        stack += [(node.branches, reply, part, asked + 1) for reply, part in parts.items()]
    return start[""]


class QuestionRater:
    """`entropy` and `eliminated` count only what tells verdicts apart, and not their own cases."""

    def __init__(self, game: Game, measure: str) -> None:
        assert game.rules.table
        self.game, self.measure, self.table = game, checked_measure(measure), game.rules.table
        self._cells = np.frombuffer(self.table.cells, np.uint16).reshape(
            -1, len(self.table.guesses)
        )

    def ranked(self, cases: Sequence[str], questions: Sequence[str]) -> list[str]:
        """`questions`, best first. Ties go to one that splits the cases, then to the cheaper."""
        rates, splits = self.rates(cases, questions)
        prices = np.array(list(map(self.game.price_of, questions)), np.float64)
        # With fewer digits, rates that are equal on paper tie.
        order = np.lexsort((prices, -rates.astype(np.float32), ~splits))
        return [questions[number] for number in order.tolist()]

    def rates(
        self, cases: Sequence[str], questions: Sequence[str]
    ) -> tuple[Reals, NDArray[np.bool_]]:
        """What each question gains for a unit of its cost, and whether it splits the cases."""
        game, table = self.game, self.table
        rows = np.array([table.row_of[case] for case in cases])
        columns = np.array([table.column_of[question] for question in questions])
        whole = sum(game.weight_of[case] for case in cases)
        shares = np.array([game.weight_of[c] / whole if whole else 1 / len(cases) for c in cases])
        numbers: dict[object, int] = {}
        verdict_of = game.ending.verdict_of
        verdicts = np.array([numbers.setdefault(verdict_of[c], len(numbers)) for c in cases])
        gains, splits = [], []
        for batch in np.array_split(columns, len(rows) * len(columns) // _BATCH_CELLS + 1):
            replies = self._cells[np.ix_(rows, batch)].T.astype(np.int64)
            splits.append((replies != replies[:, :1]).any(axis=1))
            gains.append(self._gains(replies, shares, verdicts))
        costs = np.array([game.cost_of([question]) for question in questions], np.float64)
        return np.concatenate(gains).round(_DIGITS).clip(0) / costs, np.concatenate(splits)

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
