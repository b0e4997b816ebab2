"""Which units a proof needs next, the most useful first."""

import itertools
from collections.abc import Iterator

import numpy as np

from treebuild.search.frontier import Choice, PositionNode
from treebuild.search.jobs import Job, JobSource
from treebuild.search.structs import IMPOSSIBLE, claim_of, share_of
from treebuild.search.units import Unit

_LARGEST_BATCH = 512
_FIRST_STEP = 1 / 32
_CHEAP_STEP = 100_000_000


class ProofOfOptimum(JobSource):
    """Straight to the optimum: refute whatever might beat the best tree."""

    def jobs(self, budget: int, workers: int) -> Iterator[Job]:
        for root in sorted(self.roots, key=lambda root: -len(root.position.secrets)):
            yield from _proving(root, IMPOSSIBLE, budget, workers)


class ProofOfBound(JobSource):
    """Straight to a bound of `cutoff` on the sum over the roots, with nothing to show before."""

    def __init__(self, roots: list[PositionNode], cutoff: int) -> None:
        super().__init__(roots, 1)
        self._cutoff = cutoff

    def jobs(self, budget: int, workers: int) -> Iterator[Job]:
        lacking = self._cutoff - sum(root.lower for root in self.roots)
        for root in self.roots:
            yield from _proving(root, root.lower + lacking, budget, workers)


class ProofInSteps(JobSource):
    """Raises the bound in steps, so that there is something to show if time runs out."""

    def __init__(self, roots: list[PositionNode], priority: float) -> None:
        super().__init__(roots, priority)
        self._targets = [0] * len(roots)
        self._step, self._work_before = _FIRST_STEP, 0

    def jobs(self, budget: int, workers: int) -> Iterator[Job]:
        """A step should cost about as much as all before it: then little is redone, or unseen."""
        pairs = zip(self.roots, self._targets, strict=True)
        cost = (self.work - self._work_before) / max(self._work_before, _CHEAP_STEP)
        if all(root.lower >= min(target, root.upper) for root, target in pairs):
            self._aim(min(2 * self._step, 1) if cost < 0.3 else self._step)
        elif cost > 1:
            self._aim(self._step / 2)
        for root, target in zip(self.roots, self._targets, strict=True):
            yield from _proving(root, target, budget, workers)

    def _aim(self, step: float) -> None:
        """Set each target this fraction of the way from the bound to the best tree."""
        self._step, self._work_before = step, self.work
        self._targets = [
            root.lower + 1 + int(step * (root.upper - root.lower)) for root in self.roots
        ]


def _proving(node: PositionNode, cutoff: int, budget: int, workers: int) -> Iterator[Job]:
    """Jobs, not yet in hand, toward a bound of `cutoff` or else the least total."""
    cutoff = min(cutoff, node.ceiling)
    if node.lower >= cutoff:
        return
    if node.guesses is None:
        if not node.proving:
            start = node.tree.nodes if node.tree else None
            unit = Unit(node.position, node.method, (), cutoff, budget=budget, start=start)
            yield Job(node, unit)
        return
    taken, left = set(node.proving), np.flatnonzero(node.bounds < cutoff)
    unrefuted = set(node.guesses[left].tolist()) if node.choices else ()
    begun = [choice for guess, choice in node.choices.items() if guess in unrefuted]
    for choice in sorted(begun, key=lambda choice: choice.upper):
        if node.bound_of(choice.guess) >= choice.upper:
            taken.add(choice.guess)
        elif choice.parts is not None:
            taken.add(choice.guess)
            yield from _proving_choice(choice, cutoff, budget, workers)
    if not node.method.only_fits:
        left = left[np.argsort(node.bounds[left], kind="stable")]
    free = itertools.filterfalse(taken.__contains__, node.guesses[left].tolist())
    while batch := tuple(itertools.islice(free, _batch_size(node, len(left), budget, workers))):
        yield Job(node, Unit(node.position, node.method, batch, cutoff, budget=budget))


def _batch_size(node: PositionNode, left: int, budget: int, workers: int) -> int:
    """Guesses for a third of a unit. Until one is timed, the later are taken to be the cheaper."""
    size = budget // (3 * node.guess_work) if node.guess_work else len(node.proving)
    return max(1, min(size, _LARGEST_BATCH, left // (2 * min(workers, 2)) + 1))


def _proving_choice(choice: Choice, cutoff: int, budget: int, workers: int) -> Iterator[Job]:
    """As in the kernel, the smaller parts each gain a share, and the largest gains the rest."""
    parts = [part for part in choice.parts or () if not part.settled]
    if not parts:
        return
    if choice.node.method.only_fits:
        yield from _proving(parts[-1], IMPOSSIBLE, budget, workers)
        return
    if choice.cutoff != cutoff or choice.sharers[-1][0].settled:
        _start_round(choice, parts, cutoff)
    behind = list(_behind_their_shares(choice))
    for part, target in behind:
        yield from _proving(part, min(target, _all_of(choice, part, cutoff)), budget, workers)
    if not behind or cutoff == IMPOSSIBLE:
        yield from _proving(parts[-1], _all_of(choice, parts[-1], cutoff), budget, workers)


def _all_of(choice: Choice, part: PositionNode, cutoff: int) -> int:
    """The bound that `part` would need in order to refute `choice` alone."""
    return IMPOSSIBLE if cutoff == IMPOSSIBLE else part.lower + cutoff - choice.lower


def _start_round(choice: Choice, parts: list[PositionNode], cutoff: int) -> None:
    """What a part has gained on one ply counts toward its first share, as the kernel asked for it.

    If the last round ended with its largest part settled, ask for much more.
    """
    choice.rounds = choice.rounds + 1 if choice.cutoff == cutoff else 1
    choice.cutoff = cutoff
    choice.sharers = [
        (part, min(part.lower, part.one_ply) if choice.rounds == 1 else part.lower)
        for part in parts
    ]
    gained = sum(part.lower - start for part, start in choice.sharers)
    choice.lacking = 4 ** min(choice.rounds - 1, 20) * (cutoff - choice.lower) + gained


def _behind_their_shares(choice: Choice) -> Iterator[tuple[PositionNode, int]]:
    """Each such part but the largest, with the bound that it owes.

    What a part cannot give passes to all the larger ones: the largest alone would pay far more.
    """
    lacking = choice.lacking
    claims = [claim_of(len(part.position.secrets)) for part, _ in choice.sharers]
    for index, (part, start) in enumerate(choice.sharers[:-1]):
        target = start + share_of(lacking, claims[index], sum(claims[index:]))
        if part.lower < target and not part.settled:
            yield part, target
        lacking -= (part.lower if part.settled else max(part.lower, target)) - start
