"""Which units the search for good trees needs next. It runs the kernel's race in the open."""

import itertools
from collections.abc import Generator, Iterator
from typing import NamedTuple

from treebuild.search.engine import Engine, rivals_at
from treebuild.search.frontier import Choice, PositionNode
from treebuild.search.jobs import Job, JobSource
from treebuild.search.problem import subtrees_for
from treebuild.search.structs import IMPOSSIBLE, race_field
from treebuild.search.units import Unit

MOST_LEVELS = 24
# A root races this many times as many rivals. Its best guess is often rated far from the top, and
# one more greedy tree costs little beside the later stages.
_ROOT_WIDTH = 3


class Polishing(NamedTuple):
    # Until a race that still gains has done this much work, its next level pays better than a pass.
    least_work: int = 200_000_000
    # At each level, one pass takes the largest subtrees of at most each of these many secrets.
    sizes: tuple[int, ...] = (60, 200, 600, 2000)


class Improvement(JobSource):
    """Looks for better trees, one level of width after another."""

    def __init__(self, roots: list[PositionNode], priority: float) -> None:
        super().__init__(roots, priority)
        self.level = self.fruitless = 0
        self._best = IMPOSSIBLE

    def jobs(self, budget: int, workers: int) -> Iterator[Job]:
        while self.level < MOST_LEVELS:
            finished = True
            for root in self.roots:
                finished &= yield from improving(root, self.level, budget)
            if not finished:
                return
            self._next_level()

    def resume(self, level: int, fruitless: int) -> None:
        """Go on from an earlier search, in which `fruitless` levels found nothing."""
        self.level, self.fruitless = min(level, MOST_LEVELS), min(fruitless, MOST_LEVELS)
        self.priority /= 2**self.fruitless
        self._best = sum(root.upper for root in self.roots)

    def _next_level(self) -> None:
        """A level that finds nothing suggests that the tree is optimal, and the proof is due."""
        best = sum(root.upper for root in self.roots)
        if best == self._best < IMPOSSIBLE:
            self.priority /= 2
            self.fruitless += 1
        self.level, self._best = self.level + 1, best


def improving(node: PositionNode, level: int, budget: int) -> Generator[Job, None, bool]:
    """Jobs, not yet in hand, toward finishing `level`. Returns whether it is finished."""
    if node.settled or node.levels_done > level:
        return True
    is_wide = node.parent is None and node.method.counts_guesses and level > 1
    if node.rivals is None or level + is_wide > node.rivals_last:
        if not node.improving:
            start = node.tree.nodes if node.tree else None
            unit = Unit(node.position, node.method.heuristic, (), IMPOSSIBLE, level, budget, start)
            yield Job(node, unit)
        return False
    count = rivals_at(level, node.method) * (_ROOT_WIDTH if is_wide else 1)
    guesses = dict.fromkeys([*([node.tree.guess] if node.tree else ()), *node.rivals[:count]])
    field = [node.choice(guess) for guess in guesses]
    for stage in [level] if node.method.only_fits else range(level + 1):
        finished = True
        for choice in field:
            finished &= yield from _improving_choice(choice, stage, budget)
        if not finished:
            return False
        field.sort(key=lambda choice: choice.upper)
        field = field[: race_field(level - stage - 1, len(field))]
    node.levels_done = level + 1
    return True


def _improving_choice(choice: Choice, level: int, budget: int) -> Generator[Job, None, bool]:
    node = choice.node
    hopeless = node.bound_of(choice.guess) > min(node.ceiling, IMPOSSIBLE - 1)
    if choice.levels_done > level or hopeless:
        return True
    if choice.parts is None:
        if choice.guess not in node.improving:
            start = choice.tree.nodes if choice.tree else None
            method, guesses = node.method.heuristic, (choice.guess,)
            unit = Unit(node.position, method, guesses, node.ceiling, level, budget, start)
            yield Job(node, unit)
        return False
    finished = True
    for part in reversed(choice.parts):
        if not (yield from improving(part, level, budget)):
            finished = False
            if node.method.only_fits:
                # The easier parts matter only if this one fits.
                break
        elif part.tree is None:
            finished = True
            break
    choice.levels_done = level + 1 if finished else choice.levels_done
    return finished


def _cost_of(level_and_size: tuple[int, int]) -> float:
    """Roughly, for a pass over a whole tree."""
    level, size = level_and_size
    return float(4**level * size**0.5)


class PolishedRace(Improvement):
    """After each level of the race, the subtrees get some work, and more if it found nothing.

    A harder look at the small subtrees gains more for its cost than one at the whole, so more time
    pays steadily. It is taken on copies of the roots, and `hand_back` offers what it has found.
    """

    def __init__(
        self, engine: Engine, roots: list[PositionNode], priority: float, polishing: Polishing
    ) -> None:
        super().__init__(roots, priority)
        self._engine, self._polishing = engine, polishing
        self._copies: list[PositionNode] = []
        self._waiting: list[PositionNode] = []
        self._passes: Iterator[tuple[int, int]] = iter(())
        self._pass_level = self._polish_until = 0

    def hand_back(self) -> None:
        for root, copy in zip(self.roots, self._copies, strict=False):
            root.offer(copy.tree)

    def jobs(self, budget: int, workers: int) -> Iterator[Job]:
        while self.work < self._polish_until and (self._waiting or self._next_pass()):
            for node in list(self._waiting):
                if (yield from improving(node, self._pass_level, budget)):
                    self._waiting.remove(node)
            if self._waiting:
                break
        yield from super().jobs(budget, workers)

    def _next_level(self) -> None:
        """A race that finds nothing is behind the tree that it started from, or it is optimal."""
        self.hand_back()
        super()._next_level()
        least = self._polishing.least_work // (10 if self.fruitless else 1)
        if self.work < least or not all(root.tree for root in self.roots):
            return
        self._polish_until = self.work * (2 + 2 * min(self.fruitless, 3))
        is_new = [root.upper for root in self.roots] != [copy.upper for copy in self._copies]
        if is_new or self._pass_level < self.level:
            passes = itertools.product(range(self.level, MOST_LEVELS), self._polishing.sizes)
            self._passes = iter(sorted(passes, key=_cost_of))
            self._waiting = []

    def _next_pass(self) -> bool:
        self.hand_back()
        largest = max((len(root.position.secrets) for root in self.roots), default=0)
        self._pass_level, size = next((p for p in self._passes if 2 * p[1] < largest), (0, 0))
        self._copy_roots()
        for copy in self._copies if size else ():
            self._waiting += self._below(copy, size)
        return size > 0

    def _copy_roots(self) -> None:
        self._copies = [PositionNode(r.problem, r.position, r.method) for r in self.roots]
        for root, copy in zip(self.roots, self._copies, strict=True):
            copy.tree = root.tree

    def _below(self, node: PositionNode, size: int) -> Iterator[PositionNode]:
        """Open `node` along its tree, down to the subtrees of at most `size` secrets."""
        assert node.tree
        position, guess = node.position, node.tree.guess
        parts = node.problem.split(position.secrets, guess)
        subtrees = subtrees_for(node.problem, node.tree.nodes, parts)
        choice, appraise = node.choice(guess), self._engine.appraise
        choice.open(
            [
                appraise(position.after(guess, part), node.method, subtree)
                for part, subtree in zip(parts, subtrees, strict=True)
            ]
        )
        for part in choice.parts or ():
            if len(part.position.secrets) > size:
                yield from self._below(part, size)
            elif not part.settled:
                yield part
