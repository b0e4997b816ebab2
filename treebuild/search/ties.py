"""Makes a tree shallower at no cost in total, as far as a little work can."""

from dataclasses import replace

from treebuild.search.engine import Engine
from treebuild.search.frontier import PositionNode
from treebuild.search.objectives import Method
from treebuild.search.problem import Indices, Position, joined, subtrees_for
from treebuild.search.structs import GUESS, HEIGHT
from treebuild.search.units import Unit

# What a unit costs before it has scanned anything, in vectors.
_UNIT_WORK = 20_000


class Flattener:
    def __init__(self, engine: Engine, budget: int) -> None:
        self._engine, self._budget = engine, budget

    def all_within(
        self, roots: list[PositionNode], trees: list[Indices], height: int, free: bool
    ) -> list[Indices] | None:
        """A tree for each of `roots` within `height`. Unless `free`, each keeps its first guess."""
        shallower = []
        for root, nodes in zip(roots, trees, strict=True):
            if (lower := self._within(root.position, nodes, height, free)) is None:
                return None
            shallower.append(lower)
        return shallower

    def _within(
        self, position: Position, nodes: Indices, height: int, free: bool
    ) -> Indices | None:
        if nodes[0, HEIGHT] <= height:
            return nodes
        if height < 1 or self._budget <= 0:
            return None
        problem, guess = self._engine.problem, int(nodes[0, GUESS])
        parts, below = problem.split(position.secrets, guess), []
        self._budget -= _UNIT_WORK
        for part, subtree in zip(parts, subtrees_for(problem, nodes, parts), strict=True):
            if (
                lower := self._within(position.after(guess, part), subtree, height - 1, True)
            ) is None:
                break
            below.append(lower)
        else:
            whole = joined(problem, position.secrets, guess, below)
            if whole[0, HEIGHT] <= height:
                return whole
        return self._search(position, nodes, height) if free and self._budget > 0 else None

    def _search(self, position: Position, nodes: Indices, height: int) -> Indices | None:
        known = self._engine.appraise(position, Method.SOLVE, nodes).tree
        if known is None:
            return None
        capped = replace(position, turns=height)
        unit = Unit(capped, Method.SOLVE, cutoff=known.total + 1, budget=self._budget)
        report = self._engine.run(unit)
        self._budget -= report.work + _UNIT_WORK
        return report.tree.nodes if report.tree and report.tree.total <= known.total else None
