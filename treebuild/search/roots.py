"""The positions where a search starts."""

from collections.abc import Sequence

import numpy as np

from treebuild.search.engine import Engine
from treebuild.search.frontier import Branch, Choice
from treebuild.search.problem import Indices, Place, Plan, Problem, subtrees_for, total_of
from treebuild.search.structs import GUESS, IMPOSSIBLE


class Ranking(Branch):
    """A position whose best few guesses are all wanted."""

    wanted = 1

    @property
    def ceiling(self) -> int:
        totals = sorted(total_of(choice.plan) for choice in self.choices.values())
        return totals[self.wanted - 1] if len(totals) >= self.wanted else IMPOSSIBLE

    @property
    def settled(self) -> bool:
        ceiling = self.ceiling
        assert self.guesses is not None
        return all(
            guess in self.choices and self.bound_of(guess) >= total_of(self.choices[guess].plan)
            for guess in self.guesses[self.bounds < ceiling].tolist()
        )

    def offer(self, plan: Plan | None) -> None:
        if plan:
            self.choice(plan.guess)
        super().offer(plan)


def root(
    engine: Engine, place: Place, for_depth: bool, first: Sequence[int] = (), wanted: int = 0
) -> Branch:
    """A branch for `place`, whose guess is one of `first` if that is not empty.

    If `wanted`, that many of the best among `first` are to be found.
    """
    branch = (Ranking if wanted else Branch)(engine.problem, place, for_depth)
    if isinstance(branch, Ranking):
        branch.wanted = wanted
    branch.lower = engine.searcher.appraise(place, for_depth).lower
    if first and branch.lower < IMPOSSIBLE:
        _restrict(engine, branch, first, max(wanted, 1))
    return branch


def start_from(engine: Engine, branch: Branch, nodes: Indices) -> None:
    """Offer a tree from another search, unless it is too deep or starts with the wrong guess."""
    guess = int(nodes[0, GUESS])
    choice = branch.choices.get(guess)
    if choice and choice.parts is not None:
        secrets = [part.place.secrets for part in choice.parts]
        below = subtrees_for(engine.problem, nodes, secrets)
        for part, subtree in zip(choice.parts, below, strict=True):
            start_from(engine, part, subtree)
    else:
        branch.offer(engine.searcher.appraise(branch.place, branch.for_depth, nodes).plan)


def _restrict(engine: Engine, branch: Branch, first: Sequence[int], copies: int) -> None:
    """Open `branch` into `first`, with at most `copies` of each symmetric family."""
    left, kept = list(dict.fromkeys(first)), list[int]()
    while left and copies:
        kept += engine.searcher.thin(branch.place, left)
        left, copies = sorted(set(left) - set(kept)), copies - 1
    spread = {guess: _spread(engine.problem, branch.place, guess) for guess in kept}
    branch.rivals = sorted(kept, key=spread.__getitem__)
    branch.open(dict.fromkeys(branch.rivals, branch.lower))
    size = len(branch.place.secrets)
    for guess in kept:
        if spread[guess] == size * size:
            _open_idle(engine, branch.choice(guess))


def _spread(problem: Problem, place: Place, guess: int) -> int:
    """The sum of the squares of the losing parts."""
    return int((np.bincount(problem.cells[place.secrets, guess])[1:] ** 2).sum())


def _open_idle(engine: Engine, choice: Choice) -> None:
    """The kernels refuse a guess that tells nothing, but a forced one is still legal."""
    place = choice.branch.place
    part = engine.searcher.appraise(
        place.after(choice.guess, place.secrets), choice.branch.for_depth
    )
    choice.idle = True
    choice.open([part])
