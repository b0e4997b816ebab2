"""The game between a hider of orbits and a guesser who has only the trees found so far."""

from collections.abc import Callable
from typing import Any, TypeAlias

import highspy
import numpy as np
from numpy.typing import NDArray

Reals: TypeAlias = NDArray[np.float64]

_DESCENT_STEPS = 30
# How far the centre moves toward each trial, and how far below an even share it may sink, as logs.
_PACE = 0.5
_DEEPEST = 12.0
# What one guess more in an orbit's mean adds to the log of its weight in a trial. It falls as the
# trees come to outnumber the orbits. Larger steps overshoot, and smaller ones take more trees.
_FIRST_REACH, _LAST_REACH = 0.6, 0.18


class LinearProgram:
    """The linear program: the chances of the trees that make the highest mean least."""

    def __init__(self, orbits: int) -> None:
        self._highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        self._rows = np.arange(orbits + 1, dtype=np.int32)
        highs, none = self._highs, np.zeros(0, np.int32)
        highs.silent()
        highs.setOptionValue("presolve", "off")
        # A row for each orbit, whose mean is at most the first column; then the sum of the chances.
        highs.addRows(
            orbits, np.full(orbits, -np.inf), np.zeros(orbits), 0, none, none, np.zeros(0)
        )
        highs.addRow(1, 1, 0, none, np.zeros(0))
        highs.addCol(1, -np.inf, np.inf, orbits, self._rows[:-1], -np.ones(orbits))

    def add(self, lengths: Reals) -> None:
        self._highs.addCol(0, 0, np.inf, len(self._rows), self._rows, np.append(lengths, 1))

    def drop(self, tree: int) -> None:
        self._highs.deleteCols(1, np.array([tree + 1], np.int32))

    def solve(self, should_stop: Callable[[], bool]) -> tuple[Reals, Reals] | None:
        """The guesser's chances and the hider's, unless it was stopped."""
        self._highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(should_stop()))
        self._highs.run()
        self._highs.cbSimplexInterrupt.clear()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        solution = self._highs.getSolution()
        return np.array(solution.col_value[1:]).clip(0), np.abs(solution.row_dual[:-1])


class Hider:
    """Proposes the weights that the next tree should answer.

    The program's own duals leap about, and need several trees for each orbit before they settle.
    So a trial is the best way to hide *near a centre*, with distance as relative entropy: the
    centre's weights, each raised by its orbit's mean under the trees' best `chances` against it.
    """

    def __init__(self, sizes: Reals) -> None:
        self._logs = np.log(sizes / sizes.sum())
        self._floor = self._logs - _DEEPEST
        self.chances: Reals = np.zeros(0)
        # Of the later trials. The value is concave, so this hides better than they do on average.
        self.average: Reals = sizes / sizes.sum()
        self._step, self._moves = 1.0, 0

    def move_to(self, weights: Reals) -> None:
        self.average, self._logs = weights, np.log(np.maximum(weights, np.exp(self._floor)))

    def drop(self, tree: int) -> None:
        self.chances = _nearest_chances(np.delete(self.chances, tree))

    def trial(self, lengths: Reals) -> Reals:
        """`lengths` is by [tree, orbit], and has gained trees only at its end."""
        reach = max(_FIRST_REACH / (1 + 3 * self._moves / len(self._logs)), _LAST_REACH)
        self._descend(lengths, reach)
        return _soft_max(self._logs + reach * (self.chances @ lengths))[1]

    def sharpen(self, lengths: Reals) -> None:
        """Bring `chances` near the program's, in a small part of the time that it would take."""
        self.move_to(self.average)
        for reach in np.geomspace(3, 3000, 12).tolist():
            self._descend(lengths, reach)

    def move_toward(self, trial: Reals) -> None:
        self._moves += 1
        logs = self._logs + _PACE * (np.log(trial) - self._logs)
        self._logs = np.maximum(logs - _soft_max(logs)[0], self._floor)
        self.average = self.average + (trial - self.average) * 5 / (self._moves + 4)

    def _descend(self, lengths: Reals, reach: float) -> None:
        """Lower the soft maximum of the means, by Nesterov's method with backtracking."""

        def at(chances: Reals) -> tuple[float, Reals]:
            return _soft_max(self._logs + reach * (chances @ lengths))

        new = np.zeros(len(lengths) - len(self.chances))
        chances = _nearest_chances(np.append(self.chances, new))
        ahead, step = chances, min(2 * self._step, 1e6)
        for count in range(_DESCENT_STEPS):
            height, weights = at(ahead)
            slope = reach * (lengths @ weights)
            while True:
                moved = _nearest_chances(ahead - step * slope)
                move = moved - ahead
                if at(moved)[0] <= height + slope @ move + move @ move / (2 * step) + 1e-12:
                    break
                step /= 2
            ahead, chances = moved + count / (count + 3) * (moved - chances), moved
        self.chances, self._step = chances, step


def _soft_max(logs: Reals) -> tuple[float, Reals]:
    """The log of the sum of the exponentials, and each one's share of that sum."""
    powers = np.exp(logs - (top := logs.max()))
    return top + np.log(powers.sum()), powers / powers.sum()


def _nearest_chances(point: Reals) -> Reals:
    """The nearest point that has no negative entry, and sums to 1."""
    excess = (np.sort(point)[::-1].cumsum() - 1) / np.arange(1, len(point) + 1)
    nearest: Reals = (point - excess.max()).clip(0)
    return nearest
