"""Finds the openings that look best by the sizes of their parts. It proves nothing."""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from treebuild.games.renaming import Renaming
from treebuild.matrix.openings import OpeningTable, Share

_MOST_CELLS, _LEAST_SAMPLE = 64_000_000, 1000
_KEPT, _RATED_AGAIN, _MOST_KEYED = 16, 64, 256
# A climb ends after this many steps with no gain, and the search after this many such climbs.
_PATIENCE, _FRUITLESS_CLIMBS = 6, 150

Rated = tuple[int, tuple[int, ...]]


class Shortlist:
    """Openings of `size` among the first `count` of `guesses`. Once `is_late`, it cuts corners.

    A table of more than `most_rows` secrets is of a sample, which picks guesses for all to rate.
    """

    def __init__(
        self,
        renaming: Renaming,
        guesses: Sequence[str],
        count: int,
        size: int,
        share: Share,
        is_late: Callable[[], bool],
        most_rows: int | None = None,
    ) -> None:
        self._is_late = is_late
        game, self._key = renaming.game, renaming.key
        self._game, self._guesses, self._count, self._size = game, guesses, count, size
        secrets = list(game.secrets)
        rows = most_rows or max(_MOST_CELLS // len(guesses), _LEAST_SAMPLE)
        self.is_whole = rows >= len(secrets)
        sample = secrets if self.is_whole else random.Random(0).sample(secrets, rows)
        self.table = OpeningTable(game, sample, guesses, share)
        self._completions: dict[tuple[int, ...], list[Rated]] = {}

    def openings(self, should_stop: Callable[[], bool]) -> list[tuple[str, ...]]:
        """One at least, best first. Each climb starts from another guess, the best ones first."""
        best, fruitless = math.inf, 0
        # Past this, trying every opening would cost less.
        most = math.comb(self._count, self._size - 1) // 4
        firsts = np.argsort(self.table.estimates(())[: self._count], kind="stable").tolist()
        for first in firsts:
            others: tuple[int, ...] = (first,)[: self._size - 1]
            while len(others) < self._size - 1 and not self._is_late():
                others = self._completed(others)[0][1]
            if len(others) < self._size - 1:
                break
            top = self._climb(self._completed(others), should_stop)
            best, fruitless = min(best, top), 0 if top < best else fruitless + 1
            if should_stop() or fruitless >= _FRUITLESS_CLIMBS or len(self._completions) > most:
                break
        found = (each for rated in self._completions.values() for each in rated)
        whole = sorted({each for each in found if len(each[1]) == self._size})
        return self._spelled(whole or [(0, self._filled(others, firsts))])

    def _filled(self, columns: tuple[int, ...], ranked: list[int]) -> tuple[int, ...]:
        """With no time to rate more guesses, the rest are spread evenly over the ranking."""
        left, wanted = [each for each in ranked if each not in columns], self._size - len(columns)
        return (*columns, *left[:: len(left) // wanted][:wanted])

    def neighbours(self, opening: Sequence[str]) -> list[tuple[str, ...]]:
        """The best openings that differ from `opening` in one guess."""
        columns = sorted(map(self._guesses.index, opening))
        every = itertools.combinations(columns, self._size - 1)
        fewer = itertools.takewhile(lambda _: not self._is_late(), every)
        return self._spelled(sorted(each for others in fewer for each in self._completed(others)))

    def _spelled(self, rated: list[Rated]) -> list[tuple[str, ...]]:
        return [tuple(self._guesses[column] for column in columns) for _, columns in rated]

    def _climb(self, starts: list[Rated], should_stop: Callable[[], bool]) -> int:
        """Change one guess at a time, always in the best opening that has not had its turn."""
        heap, seen, best, steps = list(starts), set(starts), starts[0][0], 0
        while heap and steps < _PATIENCE:
            estimate, columns = heapq.heappop(heap)
            best, steps = min(best, estimate), 0 if estimate < best else steps + 1
            for index in range(self._size):
                if should_stop():
                    return best
                for rated in set(self._completed(columns[:index] + columns[index + 1 :])) - seen:
                    seen.add(rated)
                    heapq.heappush(heap, rated)
        return best

    def _completed(self, others: tuple[int, ...]) -> list[Rated]:
        """The best openings that have one guess more than `others`."""
        if others not in self._completions:
            estimates = self.table.estimates(others)[: self._count]
            ranked = np.argsort(estimates, kind="stable").tolist()
            keys: dict[Hashable, int] = {}
            for column in itertools.filterfalse(others.__contains__, ranked[:_MOST_KEYED]):
                keys.setdefault(self._key([self._guesses[c] for c in (*others, column)]), column)
                enough = _KEPT if self.is_whole and others else _RATED_AGAIN
                if len(keys) == enough or self._is_late():
                    break
            best = list(keys.values())
            figures = estimates[best]
            if not self.is_whole:
                words = [self._guesses[column] for column in (*others, *best)]
                table = OpeningTable(
                    self._game, self._game.secrets, words, fanout=self.table.fanout
                )
                figures = table.estimates(range(len(others)))[len(others) :]
            openings = (tuple(sorted((*others, column))) for column in best)
            rated = sorted(zip(figures.tolist(), openings, strict=True))
            self._completions[others] = rated[:_KEPT] if others else rated
        return self._completions[others]
