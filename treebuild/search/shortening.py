"""Lowers the total of a tree without adding a miss."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace

from treebuild.search.engine import Engine
from treebuild.search.frontier import Choice, PositionNode
from treebuild.search.improving import PolishedRace, Polishing
from treebuild.search.jobs import JobSource
from treebuild.search.objectives import Method, Misses
from treebuild.search.problem import Indices, PackedTree, Position, subtrees_for, total_of
from treebuild.search.proving import ProofOfOptimum
from treebuild.search.roots import Ranking, root_node, start_from
from treebuild.search.structs import GUESS, HEIGHT, IMPOSSIBLE

# Positions of up to this size are solved first, so many at a time.
_SMALL, _AT_A_TIME = 24, 16
# What a unit costs before it has scanned anything, in vectors.
_UNIT_WORK = 20_000

# Each step names the nodes that must be settled before the next.
_Steps = Iterator[list[PositionNode]]


class _Guarded(PositionNode):
    """A position where the least total may miss more, so no search for it is let loose there."""


class _Under(Ranking):
    """A position where every guess is wanted that has a tree under `limit`."""

    limit = IMPOSSIBLE

    @property
    def ceiling(self) -> int:
        return self.limit


class Shortening:
    """Looks for the least total among the trees that miss no more than `trees`.

    A subtree that misses nothing is searched with the deadline as its cap, and one that starts past
    the deadline is searched freely. The last guess in time may be any secret that weighs as much.
    Above those, from the bottom up, each guess that misses no more than the tree's own is tried in
    its place. The first guess is one of `first`, if there are any.
    """

    def __init__(
        self,
        engine: Engine,
        misses: Misses,
        trees: Sequence[tuple[Position, Indices]],
        first: Sequence[int],
        polishing: Polishing,
    ) -> None:
        self._engine, self._misses, self._first = engine, misses, first
        self.roots = [self._node(position, nodes, first) for position, nodes in trees]
        nodes = [node for node in _below(self.roots) if not node.settled]
        nodes.sort(key=lambda node: len(node.position.secrets))
        free = [node for node in nodes if not isinstance(node, _Guarded)]
        small = sum(len(node.position.secrets) <= _SMALL for node in free)
        self._race = PolishedRace(engine, free[small:], 1, polishing)
        self._proof, self._steps = ProofOfOptimum([], 1), self._every_step(free[:small], nodes)
        self.finished = False
        self.take_stock()

    @property
    def searched(self) -> list[PositionNode]:
        return list(dict.fromkeys(self._race.roots + self._proof.roots))

    def sources(self) -> list[JobSource]:
        return [self._proof, self._race]

    def take_stock(self) -> None:
        self._race.hand_back()
        while not self.finished and all(node.settled for node in self._proof.roots):
            self._proof.roots = next(self._steps, [])
            self.finished = not self._proof.roots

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
        chances = self._misses.deadline - len(position.path)
        may_miss = nodes[0, HEIGHT] > chances > 0
        if may_miss and (chances > 1 or first or self._engine.problem.verdicts.size):
            node: PositionNode = _Guarded(self._engine.problem, position, Method.SOLVE)
            node.lower = self._engine.appraise(position, Method.SOLVE).lower
            self._open(node, nodes)
            return node
        if may_miss:
            first = self._as_heavy(position, int(nodes[0, GUESS]))
        elif chances > 0:
            position = replace(position, turns=min(position.turns, chances))
        node = root_node(self._engine, position, Method.SOLVE, first)
        start_from(self._engine, node, nodes)
        return node

    def _as_heavy(self, position: Position, guess: int) -> list[int]:
        """The legal guesses that win as much weight as `guess`; or none, if all do."""
        problem, secrets = self._engine.problem, position.secrets
        columns, weights = problem.own_column[secrets], problem.weights[secrets]
        won = weights[columns == guess].sum()
        is_legal = ~(problem.avoided[columns] & problem.innocent[secrets].any())
        return list(columns[is_legal & (weights >= won)].tolist()) if won else []

    def _open(self, node: PositionNode, nodes: Indices) -> Choice:
        """The tree's first guess at `node`, with a node for each subtree."""
        position, guess = node.position, int(nodes[0, GUESS])
        choice, parts = node.choice(guess), node.problem.split(position.secrets, guess)
        choice.parts = [
            self._node(position.after(guess, part), subtree)
            for part, subtree in zip(parts, subtrees_for(node.problem, nodes, parts), strict=True)
        ]
        for part in choice.parts:
            part.parent = choice
        choice.gather()
        return choice

    def _every_step(self, small: list[PositionNode], nodes: list[PositionNode]) -> _Steps:
        for start in range(0, len(small), _AT_A_TIME):
            yield small[start : start + _AT_A_TIME]
        for node in nodes:
            yield from self._settle(node)

    def _settle(self, node: PositionNode) -> _Steps:
        if node.settled:
            return
        if not isinstance(node, _Guarded):
            yield [node]
            return
        [own] = node.choices.values()
        for part in own.parts or ():
            yield from self._settle(part)
        yield from self._try_others(node, own.guess)
        node.raise_lower(node.upper)

    def _try_others(self, node: PositionNode, own: int) -> _Steps:
        """A guess's least total, whatever that misses, bounds what it can do here."""
        assert node.tree
        position, misses = node.position, self._missed(node, node.tree)
        at_deadline, others = replace(position, objective=self._misses), self._first
        if node.parent or not self._first:
            totals = self._engine.candidates(position)
            others = [
                guess
                for guess, bound in self._engine.candidates(at_deadline).items()
                if bound <= misses and totals.get(guess, 0) < node.upper
            ]
        others = [guess for guess in others if guess != own]
        ties = yield from self._trees_under(at_deadline, others, misses + 1)
        lowest = yield from self._trees_under(position, ties, node.upper)
        for tree in sorted(lowest.values(), key=total_of):
            if tree.total >= node.upper:
                return
            if self._missed(node, tree) <= misses:
                node.offer(tree)
                return
            choice = self._open(node, ties[tree.guess].nodes)
            for part in choice.parts or ():
                if choice.lower < node.upper:
                    yield from self._settle(part)
            choice.close()

    def _missed(self, node: PositionNode, tree: PackedTree) -> int:
        """A forced first guess may tell nothing, and no kernel takes such a guess."""
        position, problem = replace(node.position, objective=self._misses), node.problem
        parts = problem.split(position.secrets, tree.guess)
        if len(parts) == 1 and len(parts[0]) == len(position.secrets):
            position, nodes = position.after(tree.guess, parts[0]), tree.nodes[1:]
            return total_of(self._engine.appraise(position, Method.SOLVE, nodes).tree)
        return total_of(self._engine.appraise(position, Method.SOLVE, tree.nodes).tree)

    def _trees_under(
        self, position: Position, guesses: Iterable[int], limit: int
    ) -> Generator[list[PositionNode], None, dict[int, PackedTree]]:
        """The best tree of each of `guesses`, where its total is under `limit`."""
        node = _Under(self._engine.problem, position, Method.SOLVE)
        node.limit = limit
        node.open(dict.fromkeys(guesses, 0))
        yield [node]
        trees = (choice.tree for choice in node.choices.values())
        return {tree.guess: tree for tree in trees if tree and tree.total < limit}


def _below(nodes: Iterable[PositionNode]) -> Iterator[PositionNode]:
    """`nodes`, each after all that it was opened into."""
    for node in nodes:
        for choice in node.choices.values() if isinstance(node, _Guarded) else ():
            yield from _below(choice.parts or ())
        yield node
