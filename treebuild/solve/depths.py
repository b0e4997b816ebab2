"""Whether some depth suffices, asked of a whole task and of its neediest secrets."""

from dataclasses import replace

from treebuild.search.frontier import PositionNode
from treebuild.search.improving import Improvement
from treebuild.search.jobs import JobSource
from treebuild.search.objectives import Method
from treebuild.search.problem import Indices
from treebuild.search.proving import ProofOfOptimum
from treebuild.search.structs import IMPOSSIBLE, Pruning
from treebuild.solve.start import Start


def trees_of(roots: list[PositionNode]) -> list[Indices] | None:
    trees = [root.tree.nodes for root in roots if root.tree]
    return trees if len(trees) == len(roots) else None


def is_impossible(roots: list[PositionNode]) -> bool:
    return any(root.lower == IMPOSSIBLE for root in roots)


class DepthTest:
    """Is there a tree of `depth`?

    A tree for some secrets serves for any of them, so if a core of the neediest has none, there is
    none. Under consistent guesses, that is asked with every secret as a legal guess.
    """

    def __init__(self, start: Start, depth: int) -> None:
        self._start, self._problem = start, start.encoding.problem
        self.roots = start.roots(Method.FIT, depth)
        self.finding, self._proof = Improvement(self.roots, 0.5), ProofOfOptimum(self.roots, 0.25)
        self._has_cores = Pruning.CORES in start.engine.pruning and self._problem.needs.max() > 1
        self.core: list[PositionNode] = []
        self._core_sources: list[JobSource] = []

    @property
    def refuted(self) -> bool:
        return is_impossible(self.roots) or is_impossible(self.core)

    def refuting(self) -> list[JobSource]:
        """The work that can show that there is no tree."""
        if self._has_cores and trees_of(self.core) is not None:
            # Every secret of the next lower need: each lower one adds a turn to the search.
            needs = self._problem.needs[self._neediest_first()]
            next_need = needs[len(self.core[0].position.secrets) if self.core else 0]
            self.set_core(int((needs >= next_need).sum()))
        return [self._proof, *self._core_sources]

    def set_core(self, size: int) -> None:
        """Ask about the `size` neediest secrets, where a core proves anything."""
        if not self._has_cores:
            return
        whole = self._hardest().position
        secrets = self._problem.heaviest_first(self._neediest_first()[:size])
        self._has_cores = len(secrets) < len(whole.secrets)
        core = replace(whole, secrets=secrets, whole=False)
        self.core = [self._start.root(core, Method.FIT)] if self._has_cores else []
        self._core_sources = [Improvement(self.core, 0.25), ProofOfOptimum(self.core, 0.75)]

    def _hardest(self) -> PositionNode:
        return max(self.roots, key=PositionNode.hardness)

    def _neediest_first(self) -> Indices:
        return self._problem.neediest_first(self._hardest().position.secrets)
