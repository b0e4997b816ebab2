"""The top of the search tree, held outside the kernels: what is known, and what is being done.

A position is first tried as one unit of work. If that overruns its budget the position is opened
into its guesses, and a guess that overruns is opened into its parts. So units stay short however
hard the proof, and there are always enough of them to share out.
"""

import itertools
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from treebuild.search.problem import Indices, Place, Plan, Problem, Totals, joined, total_of
from treebuild.search.structs import HARDNESS_PER_TURN, IMPOSSIBLE, URGENCY_PER_TURN
from treebuild.search.units import Part, Report, Unit

_ticks = itertools.count(1)


class Branch:
    """A position. `lower` is proven, and `plan` is the best tree found.

    `guesses` is None until the position is opened, and then holds every guess that a proof must
    try, with `bounds` beside it. `rivals` are those that the search for good trees looks at.
    """

    def __init__(
        self, problem: Problem, place: Place, for_depth: bool, parent: "Choice | None" = None
    ) -> None:
        self.problem, self.place, self.for_depth, self.parent = problem, place, for_depth, parent
        weights = problem.weights_for(place.growth)
        self.weight = 0 if for_depth else int(weights[place.secrets].sum())
        self.lower = 0
        self.plan: Plan | None = None
        self.guesses: Indices | None = None
        self.bounds: Totals = np.zeros(0, np.int64)
        self.rivals: list[int] | None = None
        self.rivals_last = IMPOSSIBLE  # the last level for which there are enough of them
        self.choices: dict[int, Choice] = {}
        self.levels_done = 0
        self.target = 0  # what the proof of the guess above asks of this part
        self.batch = 1  # how many guesses to hand out at a time
        self.proving: set[int | None] = set()  # guesses in hand, or None for the whole position
        self.improving: set[int | None] = set()

    @property
    def upper(self) -> int:
        return total_of(self.plan)

    @property
    def ceiling(self) -> int:
        """The total that a guess must beat to be of interest."""
        return self.upper

    @property
    def settled(self) -> bool:
        return self.lower >= self.ceiling

    @property
    def listing_bytes(self) -> int:
        listed = 0 if self.guesses is None else self._index.nbytes + 12 * len(self.bounds)
        return listed + 40 * len(self.rivals or ())

    def touch(self) -> None:
        """Mark the guesses that lead here as just worked on."""
        if self.parent:
            self.parent.touched = next(_ticks)
            self.parent.branch.touch()

    def hardness(self) -> float:
        return self._load(HARDNESS_PER_TURN)

    def urgency(self) -> float:
        """As in the kernel's search for depth: the higher, the sooner a part is tried."""
        if self.problem.twin_sets.size and self.place.whole:
            return -len(self.place.secrets)
        return self._load(URGENCY_PER_TURN)

    def _load(self, per_turn: float) -> float:
        needs = self.problem.needs[self.place.secrets].clip(max=64)
        return float((float(per_turn) ** needs).sum())

    def open(self, bounds: dict[int, int]) -> None:
        self.guesses = np.array(list(bounds), np.int32)
        self.bounds = np.array(list(bounds.values()), np.int64).clip(self.lower)
        self._index = np.full(self.problem.cells.shape[1], -1, np.int32)
        self._index[self.guesses] = np.arange(len(bounds))
        self.raise_bounds({guess: choice.lower for guess, choice in self.choices.items()})

    def choice(self, guess: int) -> "Choice":
        if guess not in self.choices:
            self.choices[guess] = Choice(self, guess)
            if self.plan and self.plan.guess == guess:
                self.choices[guess].plan = self.plan
        return self.choices[guess]

    def bound_of(self, guess: int) -> int:
        """A guess that the proof need not try is no better than one that it does."""
        return int(self.bounds[self._index[guess]]) if self.lists(guess) else self.lower

    def lists(self, guess: int) -> bool:
        return self.guesses is not None and bool(self._index[guess] >= 0)

    def raise_bounds(self, bounds: dict[int, int]) -> None:
        if self.guesses is None:
            return
        for guess, bound in bounds.items():
            if self.lists(guess):
                self.bounds[self._index[guess]] = max(self.bound_of(guess), bound)
        self.raise_lower(int(self.bounds.min(initial=IMPOSSIBLE)))

    def raise_lower(self, lower: int) -> None:
        if lower > self.lower:
            self.lower = lower
            if self.parent:
                self.parent.gather()

    def offer(self, plan: Plan | None) -> None:
        if plan is None:
            return
        if (choice := self.choices.get(plan.guess)) and plan.total < total_of(choice.plan):
            choice.plan = plan
        if not self.plan or (plan.total, plan.height) < (self.plan.total, self.plan.height):
            self.plan = plan
            if self.parent:
                self.parent.gather()


class Choice:
    """A guess at a position. `parts` is None until it is opened, and has the hardest last."""

    def __init__(self, branch: Branch, guess: int) -> None:
        self.branch, self.guess = branch, guess
        self.lower = 0
        self.plan: Plan | None = None
        self.parts: list[Branch] | None = None
        self.levels_done = 0
        self.cutoff = self.rounds = 0  # of the proof, for which the parts have their targets
        self.touched = 0
        self.idle = False  # it tells nothing, so no kernel will search it
        self._closed_total = IMPOSSIBLE

    @property
    def upper(self) -> int:
        """The best total found, even if its tree has been let go."""
        return min(total_of(self.plan), self._closed_total)

    def close(self) -> None:
        """Let go of the parts, and of the tree unless the position may want it."""
        if self.idle:
            return
        for part in self.parts or ():
            # A report may still be on its way to one.
            part.parent = None
        self.parts, self.cutoff = None, 0
        if self.upper > self.branch.ceiling:
            self.plan, self._closed_total = None, self.upper

    def open(self, parts: list[Part]) -> None:
        above, self.parts = self.branch, []
        for part in parts:
            place = above.place.after(self.guess, part.secrets)
            branch = Branch(above.problem, place, above.for_depth, self)
            branch.lower, branch.plan = part.lower, part.plan
            self.parts.append(branch)
        self.parts.sort(key=Branch.urgency if above.for_depth else Branch.hardness)
        self.touched = next(_ticks)
        self.gather()

    def gather(self) -> None:
        """Pass up what the parts now add up to."""
        above, parts = self.branch, self.parts or []
        self.lower = min(above.weight + sum(part.lower for part in parts), IMPOSSIBLE)
        total = above.weight + above.place.growth * sum(part.upper for part in parts)
        if total < total_of(self.plan):
            below = [part.plan.nodes for part in parts if part.plan]
            self.plan = Plan(joined(above.problem, above.place.secrets, self.guess, below), total)
            above.offer(self.plan)
        above.raise_bounds({self.guess: self.lower})


@dataclass(frozen=True)
class Job:
    """A unit of work, and the branch that awaits its report."""

    branch: Branch
    unit: Unit

    def begin(self) -> None:
        self._in_hand().update(self.unit.guesses or [None])

    def finish(self, report: Report) -> None:
        branch, unit = self.branch, self.unit
        self._in_hand().difference_update(unit.guesses or [None])
        branch.touch()
        branch.offer(report.plan)
        if unit.guesses:
            self._finish_guesses(report)
            return
        branch.raise_lower(max(report.bounds, default=0))
        if unit.level is not None and report.finished:
            branch.levels_done = max(branch.levels_done, unit.level + 1)
        if report.guesses is not None and unit.level is not None:
            branch.rivals, branch.rivals_last = list(report.guesses), unit.level + 1
        elif report.guesses is not None:
            branch.open(report.guesses)

    def _finish_guesses(self, report: Report) -> None:
        branch, unit = self.branch, self.unit
        branch.raise_bounds(dict(zip(unit.guesses, report.bounds, strict=False)))
        if report.parts is not None and branch.choice(unit.guesses[0]).parts is None:
            branch.choice(unit.guesses[0]).open(report.parts)
        if unit.level is None:
            branch.batch = max(1, unit.budget * report.finished // (3 * report.work + 1))
        elif report.finished:
            choice = branch.choice(unit.guesses[0])
            choice.levels_done = max(choice.levels_done, unit.level + 1)

    def _in_hand(self) -> set[int | None]:
        return self.branch.proving if self.unit.level is None else self.branch.improving


@dataclass(frozen=True)
class Pace:
    """How work is cut: each unit's budget, and how many run at once."""

    budget: int
    workers: int


Forest: TypeAlias = list[Branch]
