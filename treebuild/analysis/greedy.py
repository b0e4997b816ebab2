"""Guessing by a measure, such as entropy: rating guesses or questions, and the greedy tree."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.analysis.settings import MEASURES, checked_measure
from treebuild.games.game import Game
from treebuild.games.rules import Turn
from treebuild.matrix.measures import PARTS, Cells, Numbers, split_costs
from treebuild.matrix.scores import hint_bits, score_matrix
from treebuild.tree.model import Choose, Node, Options, grown_tree

MOST_CELLS = 1 << 28
# Sums of the same terms in another order, or of other terms that are equal on paper, differ by
# rounding alone, which stays well within this share.
_TIE = 1e-13
# Among more secrets than this, one that tells them all apart is too rare to look for.
_FEW = 8
_QUESTION_BATCH_CELLS = 1 << 21
_DIGITS = 12  # Past these, a gain of zero may not look like one.

Costs = NDArray[np.float64]
Reals = NDArray[Any]  # floats, which numpy's types lose in a weighted count


class Rater:
    """Costs guesses by one measure. A guess is known by its number in `guesses`.

    The last matrix within `most_cells` is kept, so a walk down a tree reuses it for every subset.
    """

    def __init__(
        self,
        game: Game,
        measure: str,
        guesses: Sequence[str] | None = None,
        most_cells: int = MOST_CELLS,
    ) -> None:
        self.game, self._most_cells = game, most_cells
        self.guesses = sorted(game.guesses if guesses is None else guesses)
        self.everything = np.arange(len(self.guesses), dtype=np.int64)
        self._measure = MEASURES.index(checked_measure(measure))
        self._number_of = {guess: number for number, guess in enumerate(self.guesses)}
        self._row_of: dict[str, int] = {}
        self._cells: Cells = np.zeros((0, 0), np.uint8)
        self._replies = 0

    def numbers(self, words: Sequence[str]) -> Numbers:
        """The numbers of those `words` that are among the guesses."""
        return np.array([self._number_of[w] for w in words if w in self._number_of], np.int64)

    def still_legal(self, legal: Numbers, guess: str, secrets: Sequence[str]) -> Numbers:
        """Those of `legal` that the guess rule allows once `guess` has left `secrets`."""
        rules = self.game.rules
        if rules.guess_rule in ("any", "consistent"):
            return legal if rules.guess_rule == "any" else self.numbers(secrets)
        if rules.guess_rule == "hard" and guess in self._number_of:
            revealed = (
                self._hints[self._number_of[guess]] & self._hints[self._number_of[secrets[0]]]
            )
            return np.compress((self._hints[legal] & revealed == revealed).all(axis=1), legal)
        turn = Turn(guess, rules.reply(guess, secrets[0]))
        return self.numbers(rules.allowed([self.guesses[n] for n in legal.tolist()], [turn]))

    def best(self, secrets: Sequence[str], legal: Numbers) -> str:
        """The first guess of `ranked` that is not to be avoided."""
        if self.game.avoided and not self.game.avoided.issuperset(secrets):
            legal = legal[~self._avoided[legal]]
        costs = self.costs(secrets, legal)
        least = costs.min()
        tied = legal[costs <= least + _TIE * abs(least)]
        possible = np.intersect1d(tied, self.numbers(secrets), assume_unique=True)
        return self.guesses[int((possible if len(possible) else tied).min())]

    def ranked(self, secrets: Sequence[str], legal: Numbers) -> list[str]:
        """The `legal` guesses, best first. Ties go to a possible secret, then by sorted order."""
        costs = self.costs(secrets, legal)
        order = np.argsort(costs)
        costs, legal = costs[order], legal[order]
        tier = np.cumsum(np.diff(costs, prepend=costs[0]) > _TIE * np.abs(costs))
        cannot_win = ~np.isin(legal, self.numbers(secrets))
        return [self.guesses[n] for n in legal[np.lexsort((legal, cannot_win, tier))].tolist()]

    def costs(self, secrets: Sequence[str], legal: Numbers) -> Costs:
        weights = weights_of(self.game, secrets)
        if self._measure == PARTS:  # A part counts even if it weighs nothing.
            weights = np.ones_like(weights)
        if not all(secret in self._row_of for secret in secrets):
            if len(secrets) * len(self.guesses) > self._most_cells:
                return self._costs_in_batches(secrets, legal, weights)
            self._load(secrets)
        rows = np.array([self._row_of[secret] for secret in secrets], np.int64)
        return split_costs(self._cells, rows, legal, weights, self._replies, self._measure)

    def _load(self, secrets: Sequence[str]) -> None:
        self._forget()
        self._cells = score_matrix(self.game.rules, secrets, self.guesses).cells
        self._row_of = {secret: row for row, secret in enumerate(secrets)}
        self._replies = int(self._cells.max()) + 1

    def _forget(self) -> None:
        self._cells, self._row_of = np.zeros((0, 0), np.uint8), {}

    def _costs_in_batches(self, secrets: Sequence[str], legal: Numbers, weights: Numbers) -> Costs:
        self._forget()
        rows = np.arange(len(secrets), dtype=np.int64)
        costs = []
        for batch in batches(
            [self.guesses[n] for n in legal.tolist()], len(secrets), self._most_cells
        ):
            cells = score_matrix(self.game.rules, secrets, batch).cells
            columns = self.everything[: len(batch)]
            costs.append(
                split_costs(cells, rows, columns, weights, int(cells.max()) + 1, self._measure)
            )
        return np.concatenate(costs)

    @cached_property
    def _hints(self) -> Numbers:
        return hint_bits(self.guesses, self.game.rules)

    @cached_property
    def _avoided(self) -> NDArray[np.bool_]:
        return np.array([guess in self.game.avoided for guess in self.guesses])


def weights_of(game: Game, secrets: Sequence[str]) -> Numbers:
    """Weights for the kernels: equal if all are zero, and scaled down if their sum is too large."""
    weights = [game.weight_of[secret] for secret in secrets]
    if excess := max(0, sum(weights).bit_length() - 62):
        weights = [weight >> excess for weight in weights]
    return np.array(weights if any(weights) else [1] * len(weights), np.int64)


def batches(
    guesses: Sequence[str], cells_each: int, most_cells: int = MOST_CELLS
) -> Iterator[Sequence[str]]:
    """`guesses` in runs whose matrix is a modest share of the memory allowed."""
    size = max(1, most_cells // 2 // cells_each)
    return (guesses[start : start + size] for start in range(0, len(guesses), size))


class QuestionRater:
    """Rates a key's questions by one measure, for each unit of their cost.

    `entropy` and `eliminated` count only what tells verdicts apart, and not their own cases.
    """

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
        gains, splits, size = [], [], max(1, _QUESTION_BATCH_CELLS // len(rows))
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


def greedy_root(game: Game, options: Options, measure: str, most_cells: int = MOST_CELLS) -> Node:
    """The greedy tree of `measure`, under the guess rule, the weights, and the opening or list of
    first guesses in `options`. It takes no account of a depth cap."""
    chooser = _asker if game.is_key else partial(_guesser, most_cells=most_cells)
    return grown_tree(game, game.secrets, chooser(game, options, measure))


def _asker(game: Game, options: Options, measure: str) -> Choose:
    rater = QuestionRater(game, measure)

    def choose(cases: list[str], path: tuple[str, ...]) -> str:
        allowed = options.first_from if options.first_from and not path else game.guesses
        return (options.opening[len(path) :] or rater.ranked(cases, allowed))[0]

    return choose


def _guesser(game: Game, options: Options, measure: str, most_cells: int) -> Choose:
    rater = Rater(game, measure, most_cells=most_cells)
    # The tree grows depth first, so one list holds what is legal at each turn of the path.
    legal = [rater.everything]

    def choose(secrets: list[str], path: tuple[str, ...]) -> str:
        turn = len(path)
        if path and len(secrets) > 1:
            legal[turn:] = [rater.still_legal(legal[turn - 1], path[-1], secrets)]
        if turn < len(options.opening):
            return options.opening[turn]
        if path:
            return _greedy_guess(rater, secrets, legal[-1])
        first = Rater(game, measure, options.first_from) if options.first_from else rater
        return first.best(secrets, first.everything)

    return choose


def _greedy_guess(rater: Rater, secrets: Sequence[str], legal: Numbers) -> str:
    winners = [secret for secret in secrets[:_FEW] if not rater.game.avoids(secret, secrets)]
    if len(secrets) <= 2:
        return winners[0]
    # No guess beats a possible secret that leaves every secret alone, and it takes any tie.
    if len(secrets) <= _FEW and any(
        len(rater.game.split(secrets, secret)) == len(secrets) for secret in winners
    ):
        legal = rater.numbers(secrets)
    return rater.best(secrets, legal)
