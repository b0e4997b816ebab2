"""Lowers the total of a tree without adding a miss."""

from collections.abc import Sequence
from dataclasses import replace

from treebuild.search.engine import Engine
from treebuild.search.frontier import PositionNode
from treebuild.search.improving import PolishedRace, Polishing
from treebuild.search.jobs import JobSource
from treebuild.search.objectives import Method
from treebuild.search.problem import Indices, Position, subtrees_for
from treebuild.search.proving import ProofOfOptimum
from treebuild.search.roots import root_node, start_from
from treebuild.search.structs import GUESS, HEIGHT

# Positions of up to this size are solved at once, so many at a time.
_SMALL, _AT_A_TIME = 24, 64
# What a unit costs before it has scanned anything, in vectors.
_UNIT_WORK = 20_000


class Shortening:
    """Searches for the least total wherever that cannot change what is missed at `deadline`.

    A subtree that misses nothing is searched with the deadline as its cap, and one that starts past
    the deadline is searched freely. The last guess before it may be any secret that weighs as much.
    The other guesses stay.
    """

    def __init__(
        self,
        engine: Engine,
        deadline: int,
        trees: Sequence[tuple[Position, Indices]],
        first: Sequence[int],
        polishing: Polishing,
    ) -> None:
        self._engine, self._deadline = engine, deadline
        self.searched: list[PositionNode] = []
        self.roots = [self._node(position, nodes, first) for position, nodes in trees]
        unsettled = [node for node in self.searched if not node.settled]
        self._small = [node for node in unsettled if len(node.position.secrets) <= _SMALL]
        large = [node for node in unsettled if len(node.position.secrets) > _SMALL]
        self._race = PolishedRace(engine, large, 1, polishing)
        self._proof, self._quick_proof = ProofOfOptimum(large, 0.3), ProofOfOptimum([], 4)
        self.take_stock()

    @property
    def finished(self) -> bool:
        return not self._small and all(node.settled for node in self._proof.roots)

    def sources(self) -> list[JobSource]:
        return [self._quick_proof, self._race, self._proof]

    def take_stock(self) -> None:
        self._race.hand_back()
        while self._small and self._small[-1].settled:
            self._small.pop()
        self._quick_proof.roots = self._small[-_AT_A_TIME:]

    def work_for(self, allowance: int) -> None:
        """In this thread."""
        while allowance > 0 and not self.finished:
            sources = sorted(self.sources(), key=lambda source: source.served)
            jobs = ((each, job) for each in sources for job in each.jobs(allowance // 4 + 1, 1))
            source, job = next(jobs)
            job.finish(report := self._engine.run(job.unit))
            source.charge(report.work + _UNIT_WORK)
            allowance -= report.work + _UNIT_WORK
            self.take_stock()

    def _node(self, position: Position, nodes: Indices, first: Sequence[int] = ()) -> PositionNode:
        """A node that has this tree. Its guess must be one of `first`, if that is not empty."""
        chances, guess = self._deadline - len(position.path), int(nodes[0, GUESS])
        if nodes[0, HEIGHT] <= chances:
            position = replace(position, turns=min(position.turns, chances))
        elif chances == 1 and not first:
            first = self._as_heavy(position, guess)
        elif chances > 0:
            return self._keeping(position, guess, nodes)
        node = root_node(self._engine, position, Method.SOLVE, first)
        start_from(self._engine, node, nodes)
        self.searched.append(node)
        return node

    def _keeping(self, position: Position, guess: int, nodes: Indices) -> PositionNode:
        problem = self._engine.problem
        node, parts = (
            PositionNode(problem, position, Method.SOLVE),
            problem.split(position.secrets, guess),
        )
        choice, below = node.choice(guess), subtrees_for(problem, nodes, parts)
        choice.parts = [
            self._node(position.after(guess, part), subtree)
            for part, subtree in zip(parts, below, strict=True)
        ]
        for part in choice.parts:
            part.parent = choice
        choice.gather()
        return node

    def _as_heavy(self, position: Position, guess: int) -> list[int]:
        """The legal guesses that end as much weight as `guess`; or none, if all do."""
        problem, secrets = self._engine.problem, position.secrets
        if problem.verdicts.size:
            return [guess]
        columns, weights = problem.own_column[secrets], problem.weights[secrets]
        if not (won := weights[columns == guess].sum()):
            return []
        is_legal = ~(problem.avoided[columns] & problem.innocent[secrets].any())
        return list(columns[is_legal & (weights >= won)].tolist())
