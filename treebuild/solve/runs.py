"""The state of one search, for each goal: the best tree, the bounds, and what to work on next."""

from collections.abc import Iterator, Sequence
from functools import partial

from treebuild.search.frontier import PositionNode
from treebuild.search.improving import Improvement, PolishedRace, Polishing
from treebuild.search.jobs import JobSource
from treebuild.search.objectives import Method
from treebuild.search.problem import Indices
from treebuild.search.proving import ProofInSteps, ProofOfBound, ProofOfOptimum
from treebuild.search.roots import start_from
from treebuild.search.ties import Flattener
from treebuild.search.units import Unit
from treebuild.solve.depths import DepthTest, is_impossible, trees_of
from treebuild.solve.start import Start
from treebuild.solve.task import Strategy


class Run:
    """For the least total within `cap`. If `exact`, the time goes mostly to the proof."""

    def __init__(self, start: Start, exact: bool, polishing: Polishing) -> None:
        self.start, self.exact, self.polishing = start, exact, polishing
        self.worst_bound = start.least_depth()
        self.depth_tests: dict[int, DepthTest] = {}
        self._steep: Improvement | None = None
        self._known_bound = self._steep_levels_taken = 0
        self._set_cap(start.task.max_depth)

    @property
    def trees(self) -> list[Indices] | None:
        """The best tree for each position, once all have one."""
        fits = self.cap is None or self.start.fixed_depth <= self.cap
        return trees_of(self.roots) if fits else None

    @property
    def total(self) -> int | None:
        found = self.trees is not None
        return self.start.total(sum(root.upper for root in self.roots)) if found else None

    @property
    def worst(self) -> int | None:
        trees = self.trees
        return None if trees is None else self.start.depth(trees)

    @property
    def total_bound(self) -> int:
        return max(self._known_bound, self.start.total(sum(root.lower for root in self.roots)))

    @property
    def has_had_a_try(self) -> bool:
        """Whether there is a tree, or the greedy search for one has failed."""
        return self.trees is not None or (self.cap is not None and self.improvement.level > 0)

    @property
    def finished(self) -> bool:
        if self.trees is not None:
            return self._is_proven()
        return self.cap is not None and (self.worst_bound > self.cap or is_impossible(self.roots))

    def adopt(self, trees: Sequence[Indices]) -> None:
        """Take a tree that was found elsewhere, if it fits the cap."""
        if self.cap is None or self.start.depth(trees) <= self.cap:
            for root, nodes in zip(self.roots, trees, strict=True):
                start_from(self.start.engine, root, nodes)

    def tighten(self, cap: int, leads: Sequence[Indices] | None = None) -> None:
        """A tighter cap leaves fewer trees, so the bound still holds."""
        deeper, self._known_bound = self.trees or leads, self.total_bound
        self._set_cap(cap)
        self._give_leads(self.roots, deeper)

    def raise_bounds(self, total_bound: int, worst_bound: int) -> None:
        """Take bounds that were proven earlier, the total's for the present cap or a looser one."""
        self._known_bound = max(self._known_bound, total_bound)
        self.worst_bound = max(self.worst_bound, worst_bound)

    def take_stock(self) -> None:
        """Draw the conclusions from the latest reports."""
        self.improvement.hand_back()
        for depth, test in list(self.depth_tests.items()):
            if test.refuted:
                self.worst_bound = max(self.worst_bound, depth + 1)
            elif (trees := trees_of(test.roots)) is not None:
                self.adopt(trees)
        self._take_steep_tree()
        self.depth_tests = {d: test for d, test in self.depth_tests.items() if self.is_open(d)}

    def is_open(self, depth: int) -> bool:
        """Whether it is unknown if some tree has this depth."""
        worst = self.worst
        return depth >= self.worst_bound and (worst is None or depth < worst)

    def sources(self) -> list[JobSource]:
        if self.trees is not None:
            return [self.improvement, *self._proofs]
        if self.cap is None or not self.has_had_a_try:
            return [self.improvement]
        return [*self._depth_sources(self.cap, self.cap), self.improvement]

    def depth_test(self, depth: int) -> DepthTest:
        if depth not in self.depth_tests:
            self.depth_tests[depth] = DepthTest(self.start, depth)
            self._give_leads(self.depth_tests[depth].roots, self.trees)
        return self.depth_tests[depth]

    def every_root(self) -> list[PositionNode]:
        tested = [root for test in self.depth_tests.values() for root in test.roots + test.core]
        return self.roots + (self._steep.roots if self._steep else []) + tested

    def strategies(self, tie_work: int) -> list[Strategy]:
        """The best tree, made as shallow as `tie_work` can make it with no greater total."""
        if (trees := self.trees) is None:
            return []
        start, flattener = self.start, Flattener(self.start.engine, tie_work)
        while (depth := start.depth(trees)) > self.worst_bound:
            height = depth - 1 - len(start.task.opening)
            if not (shallower := flattener.all_within(self.roots, trees, height, not start.first)):
                break
            trees = shallower
        figures = start.measure(trees)
        proven = self._meets_bound(figures.total, figures.worst)
        return [Strategy(partial(start.unpack, trees), figures, self.total_bound, proven)]

    def _is_proven(self) -> bool:
        return all(root.settled for root in self.roots) or self.total == self.total_bound

    def _meets_bound(self, total: int, worst: int) -> bool:
        return total == self.total_bound

    def _depth_sources(self, to_find: int, to_refute: int) -> list[JobSource]:
        """A cap only tells a search that it failed. A steep race tells it by how much."""
        finding, refuting = self.depth_test(to_find).finding, self.depth_test(to_refute).refuting()
        self._steep = self._steep or Improvement(self.start.roots(Method.STEEP_RACE, None), 1)
        return [finding, self._steep, *refuting]

    def _take_steep_tree(self) -> None:
        steep = self._steep
        if steep and steep.level > self._steep_levels_taken and (trees := trees_of(steep.roots)):
            self._steep_levels_taken = steep.level
            self.adopt(trees)
            for test in self.depth_tests.values():
                self._give_leads(test.roots, trees)

    def _give_leads(self, roots: list[PositionNode], trees: Sequence[Indices] | None) -> None:
        """Tell the memo of trees that may be too deep for `roots`, so that they can be mended."""
        for root, nodes in zip(roots, trees or (), strict=False):
            self.start.engine.appraise(root.position, root.method, nodes)

    def _new_roots(self) -> list[PositionNode]:
        return self.start.roots(Method.SOLVE, self.cap)

    def _set_cap(self, cap: int | None) -> None:
        self.cap = cap
        self.roots = self._new_roots()
        priority = 0.1 if self.exact else 1
        self.improvement = PolishedRace(self.start.engine, self.roots, priority, self.polishing)
        self._proofs: list[JobSource] = [ProofInSteps(self.roots, 0.02 if self.exact else 0.2)]
        self._proofs += [ProofOfOptimum(self.roots, 1)] if self.exact else []


class WorstRun(Run):
    """The cap follows the shallowest tree found. If `exact`, only the worst case is proven."""

    def adopt(self, trees: Sequence[Indices]) -> None:
        depth = self.start.depth(trees)
        if self.cap is None or depth < self.cap:
            self.tighten(depth, trees)
        super().adopt(trees)

    def take_stock(self) -> None:
        if (trees := self.trees) is not None and self.worst != self.cap:
            self.adopt(trees)
        super().take_stock()

    def sources(self) -> list[JobSource]:
        if (worst := self.worst) is None or worst == self.worst_bound:
            return super().sources()
        depths = self._depth_sources(worst - 1, self.worst_bound)
        return depths if self.exact else depths + super().sources()

    def _is_proven(self) -> bool:
        return self.worst == self.worst_bound and (self.exact or super()._is_proven())

    def _meets_bound(self, total: int, worst: int) -> bool:
        return worst == self.worst_bound


class BoundRun(Run):
    """For a bound of the task's cutoff. One step to it costs less than many."""

    def __init__(self, start: Start, exact: bool, polishing: Polishing) -> None:
        super().__init__(start, exact, polishing)
        cutoff = -((start.total(0) - start.task.cutoff) // start.encoding.unit)
        self._proof = ProofOfBound(self.roots, cutoff)

    def sources(self) -> list[JobSource]:
        return super().sources() if self.trees is None else [self._proof]

    def _is_proven(self) -> bool:
        return self.total_bound >= self.start.task.cutoff or super()._is_proven()


class FitRun(Run):
    """For any tree within the cap."""

    has_had_a_try = True

    def sources(self) -> list[JobSource]:
        return self._test.refuting()

    def _is_proven(self) -> bool:
        return True

    def _new_roots(self) -> list[PositionNode]:
        assert self.cap is not None, "a fit needs a depth"
        self._test = self.depth_tests[self.cap] = DepthTest(self.start, self.cap)
        return self._test.roots


class RankingRun(Run):
    """For the best few first guesses."""

    def __init__(self, start: Start, exact: bool, polishing: Polishing) -> None:
        super().__init__(start, exact, polishing)
        [self._root], self._proof = self.roots, ProofOfOptimum(self.roots, 1)
        # Each place has a tree from the start, however little time there is.
        for guess in self._likeliest()[: start.task.top]:
            if self._root.choice(guess).parts is None:
                greedy = Unit(self._root.position, Method.RACE, (guess,))
                self._root.offer(start.engine.run(greedy).tree)

    def sources(self) -> list[JobSource]:
        return [self.improvement, self._proof]

    def strategies(self, tie_work: int) -> list[Strategy]:
        return list(self._ranked())

    def _likeliest(self) -> list[int]:
        """With one chance left, only a guess that may win is of any use."""
        root = self._root
        winners = root.problem.own_column[root.position.secrets].tolist()
        is_last = self.start.task.within == 1 and not root.problem.verdicts.size
        return [*filter(root.lists, winners if is_last else ()), *(root.rivals or ())]

    def _ranked(self) -> Iterator[Strategy]:
        """By total or misses, then a guess that could be the secret, then sorted order."""
        start, root, above = self.start, self._root, set[int]()
        winners = set(start.encoding.problem.own_column[root.position.secrets].tolist())
        found = {guess: choice.tree for guess, choice in root.choices.items() if choice.tree}
        entries = sorted(
            (tree.total, guess not in winners, word, guess)
            for guess, tree in found.items()
            for word in start.first[guess]
        )
        assert root.guesses is not None
        for total, _, word, guess in entries[: start.task.top]:
            trees = [found[guess].nodes]
            unpack, figures = partial(start.unpack, trees, word), start.measure(trees)
            is_placed = set(root.guesses[root.bounds < total].tolist()) <= above
            if start.task.within is None:
                bound = start.total(root.bound_of(guess))
                yield Strategy(unpack, figures, bound, figures.total == bound and is_placed)
            else:
                misses, bound = start.missed(trees), start.misses(root.bound_of(guess))
                yield Strategy(unpack, figures, 0, misses == bound and is_placed, misses, bound)
            above.add(guess)

    def _is_proven(self) -> bool:
        return self._root.settled

    def _new_roots(self) -> list[PositionNode]:
        top = min(self.start.task.top, len(self.start.first))
        return self.start.roots(Method.SOLVE, self.cap, top)
