"""The run for the fewest misses."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from treebuild.search.frontier import PositionNode
from treebuild.search.improving import Polishing
from treebuild.search.jobs import JobSource
from treebuild.search.objectives import Method, Misses
from treebuild.search.problem import Indices
from treebuild.search.shortening import Shortening
from treebuild.solve.depths import trees_of
from treebuild.solve.runs import Run
from treebuild.solve.start import Start
from treebuild.solve.task import Strategy

# With no time left for the total it gets so many finishing touches, and at most this much work.
_TOUCHES, _MOST_WORK = 20, 50_000_000
# A tree that misses under one part in so many of the weight suggests that some tree misses none.
_FEW_MISSES = 50


class _Found(NamedTuple):
    misses: int
    total: int
    trees: list[Indices]


class MissesRun(Run):
    """Once the misses are proven the time goes to the total, unless `exact`.

    `total_bound` is for all trees within the cap, whatever they miss.
    """

    _best: _Found | None
    _seen: object  # the roots' trees when they were last measured
    _shortening: Shortening | None

    def __init__(self, start: Start, exact: bool, polishing: Polishing) -> None:
        super().__init__(start, exact, polishing)
        weights = [start.encoding.weight_of[secret] for secret in start.secrets]
        self._within, self._weight, self._lightest = (
            start.task.within or 0,
            sum(weights),
            min(weights),
        )

    @property
    def trees(self) -> list[Indices] | None:
        if self._shortening:
            return trees_of(self._shortening.roots)
        return self._best.trees if self._best else None

    @property
    def total(self) -> int | None:
        if self._shortening:
            return self.start.total(sum(root.upper for root in self._shortening.roots))
        return self._best.total if self._best else None

    @property
    def total_bound(self) -> int:
        return self._known_bound

    @property
    def misses(self) -> int | None:
        return self._best.misses if self._best else None

    @property
    def misses_bound(self) -> int:
        """If no tree is as shallow as the deadline, some secret is missed."""
        bound = self.start.misses(sum(root.lower for root in self.roots))
        return max(bound, self._lightest) if self.worst_bound > self._within else bound

    def adopt(self, trees: Sequence[Indices]) -> None:
        super().adopt(trees)
        self._consider(list(trees))

    def take_stock(self) -> None:
        super().take_stock()
        trees = trees_of(self.roots)
        if trees is not None and (seen := [root.tree for root in self.roots]) != self._seen:
            self._seen = seen
            self._consider(trees)
        if self._best and self._has_fewest() and not self.exact:
            self._shorten().take_stock()

    def sources(self) -> list[JobSource]:
        if self._shortening:
            return self._shortening.sources()
        is_near = self._best and self._best.misses * _FEW_MISSES < self._weight
        if is_near and not self.misses_bound and self.is_open(self._within):
            # The search for depth is the quickest way to a tree with no miss.
            return super().sources() + self._depth_sources(self._within, self._within)
        return super().sources()

    def every_root(self) -> list[PositionNode]:
        return self._shortening.searched if self._shortening else super().every_root()

    def strategies(self, tie_work: int) -> list[Strategy]:
        self.take_stock()
        if self._best and tie_work and not self._shortening:
            self._shorten().work_for(min(_TOUCHES * tie_work, _MOST_WORK))
        if (trees := self.trees) is None:
            return []
        start, bound = self.start, self.misses_bound
        figures, misses = start.measure(trees), start.missed(trees)
        unpack = partial(start.unpack, trees)
        return [Strategy(unpack, figures, self.total_bound, misses == bound, misses, bound)]

    def _consider(self, trees: list[Indices]) -> None:
        if self.cap is None or self.start.depth(trees) <= self.cap:
            found = _Found(self.start.missed(trees), self.start.measure(trees).total, trees)
            if not self._best or found[:2] < self._best[:2]:
                self._best = found

    def _shorten(self) -> Shortening:
        if not self._shortening:
            assert self._best
            start = self.start
            positions = (start.capped(position, self.cap) for position in start.positions)
            trees = list(zip(positions, self._best.trees, strict=True))
            assert isinstance(start.objective, Misses)
            self._shortening = Shortening(
                start.engine, start.objective, trees, sorted(start.first), self.polishing
            )
        return self._shortening

    def _has_fewest(self) -> bool:
        return self.misses == self.misses_bound or all(root.settled for root in self.roots)

    def _is_proven(self) -> bool:
        is_short = self._shortening is not None and self._shortening.finished
        return self._has_fewest() and (self.exact or is_short)

    def _set_cap(self, cap: int | None) -> None:
        super()._set_cap(cap)
        self._best = self._seen = self._shortening = None
        start = self.start
        capped = (start.capped(position, cap) for position in start.positions)
        first_bounds = (start.engine.appraise(each, Method.SOLVE).lower for each in capped)
        self._known_bound = max(self._known_bound, start.total(sum(first_bounds)))
