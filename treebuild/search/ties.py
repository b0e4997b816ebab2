"""Makes a tree shallower at no cost in total, as far as a little work can."""

from dataclasses import replace

from treebuild.search.engine import Engine
from treebuild.search.problem import Indices, Place, joined, subtrees_for
from treebuild.search.structs import GUESS, HEIGHT
from treebuild.search.units import Unit

# What a unit costs before it has scanned anything, in vectors.
_UNIT_WORK = 20_000


class Flattener:
    def __init__(self, engine: Engine, budget: int) -> None:
        self._engine, self._budget = engine, budget

    def within(self, place: Place, nodes: Indices, height: int, free: bool) -> Indices | None:
        """A tree within `height` and of no greater total. Unless `free`, its guess is the same."""
        if nodes[0, HEIGHT] <= height:
            return nodes
        if height < 1 or self._budget <= 0:
            return None
        problem, guess = self._engine.problem, int(nodes[0, GUESS])
        parts, below = problem.split(place.secrets, guess), []
        self._budget -= _UNIT_WORK
        for part, subtree in zip(parts, subtrees_for(problem, nodes, parts), strict=True):
            if (lower := self.within(place.after(guess, part), subtree, height - 1, True)) is None:
                break
            below.append(lower)
        else:
            whole = joined(problem, place.secrets, guess, below)
            if whole[0, HEIGHT] <= height:
                return whole
        return self._search(place, nodes, height) if free and self._budget > 0 else None

    def _search(self, place: Place, nodes: Indices, height: int) -> Indices | None:
        known = self._engine.searcher.appraise(place, False, nodes).plan
        if known is None:
            return None
        capped = replace(place, turns=height)
        report = self._engine.run(Unit(capped, False, cutoff=known.total + 1, budget=self._budget))
        self._budget -= report.work + _UNIT_WORK
        return report.plan.nodes if report.plan and report.plan.total <= known.total else None
