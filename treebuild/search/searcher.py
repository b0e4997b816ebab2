"""Runs units of work on one thread."""

from typing import Any

import numpy as np

from treebuild.errors import InputError
from treebuild.native.layout import address
from treebuild.native.library import Library
from treebuild.search.memo import Memo
from treebuild.search.problem import Indices, Place, Plan, Problem
from treebuild.search.structs import (
    ANY,
    ANY_TREE,
    BEST_TREE,
    CONSISTENT,
    GOOD_TREE,
    GUESS_BITS,
    IMPOSSIBLE,
    OUT_OF_BUDGET,
    OUT_OF_ROOM,
    RACE_RATIO,
    RUNNING,
    Position,
)
from treebuild.search.units import NO_BUDGET, Part, Report, Unit
from treebuild.search.workspace import Workspace

_GUESS_MASK = (1 << GUESS_BITS) - 1
_GOAL_SALT, _LIFTED_SALT = 1 << 40, 1 << 39


def width_at(level: int) -> int:
    """How many guesses the search for depth tries at each position."""
    return int(level + 1.3**level)


def rivals_at(level: int, for_depth: bool) -> int:
    return width_at(level) if for_depth else int(RACE_RATIO**level)


class Searcher:
    def __init__(self, kernels: Library, problem: Problem, memo: Memo, pruning: int) -> None:
        self._kernels, self._problem, self._memo = kernels, problem, memo
        self._space = Workspace(problem, memo, pruning)
        self._search = self._space.search
        self._for_depth, self._weights = False, problem.weights
        self._entered: tuple[Any, ...] = ()  # keeps the arrays that the position points into

    def run(self, unit: Unit) -> Report:
        search = self._search
        search.nodes = search.work = search.stores = 0
        self._aim(unit.place, unit.for_depth)
        if unit.start is not None:
            self._kernels.adopt_plan(search, self._enter(unit.place), unit.start)
        report = self._try_guesses(unit) if unit.guesses else self._try_place(unit)
        if search.status == OUT_OF_ROOM:
            raise InputError("This game is too deep to search: its guesses tell too little.")
        report.nodes, report.work = search.nodes, search.work
        self._memo.note_stores(search.stores)
        return report

    def appraise(self, place: Place, for_depth: bool, nodes: Indices | None = None) -> Part:
        """The capacity bound of `place`, which holds for forced guesses too, and `nodes` priced."""
        self._aim(place, for_depth)
        position, plan = self._enter(place, recalls=False), None
        if nodes is not None:
            total = self._kernels.adopt_plan(self._search, position, nodes)
            plan = Plan(nodes, total) if total < IMPOSSIBLE else None
        return Part(place.secrets, position.lower, plan)

    def thin(self, place: Place, guesses: list[int]) -> list[int]:
        """The first of `guesses` from each family that the symmetries of `place` make."""
        self._aim(place, False)
        tickets = np.array(guesses, np.int64)
        count = self._kernels.thin_guesses(self._search, self._enter(place), tickets, len(guesses))
        return [int(guess) for guess in tickets[:count]]

    def _aim(self, place: Place, for_depth: bool) -> None:
        """Set what a total means. Each meaning has keys of its own in the memo."""
        search, growth = self._search, place.growth
        self._for_depth = for_depth
        self._weights = self._space.no_weights if for_depth else self._problem.weights_for(growth)
        search.weights, search.growth = address(self._weights), growth
        lifted = self._problem.guess_rule == CONSISTENT and not place.whole
        search.guess_rule = ANY if lifted else self._problem.guess_rule
        search.goal_salt = _GOAL_SALT * (0 if for_depth else growth) + _LIFTED_SALT * lifted
        search.status = RUNNING

    def _enter(self, place: Place, budget: int = NO_BUDGET, recalls: bool = True) -> Any:
        """Make `place` the position at the bottom of the stack."""
        search, secrets = self._search, place.secrets
        if self._for_depth or place.growth > 1:
            secrets = secrets[np.argsort(-self._problem.needs[secrets], kind="stable")]
        hints = np.zeros(search.hint_words, np.int64)
        self._entered = secrets, hints
        self._space.path[: len(place.path)] = place.path
        search.top, search.budget = address(self._space.stack), budget
        search.places = self._problem.symbols.shape[1] if place.whole else 0
        if search.status == OUT_OF_BUDGET:
            search.status = RUNNING
        position = Position(
            secrets=secrets,
            size=len(secrets),
            turns=place.turns,
            depth=len(place.path),
            fanout=max(self._problem.replies, 1),
            hints=hints,
        )
        self._kernels.enter(search, position, recalls)
        return position

    def _try_place(self, unit: Unit) -> Report:
        kernels, search = self._kernels, self._search
        position = self._enter(unit.place, unit.budget)
        if unit.for_depth:
            kernels.fit(search, position, 0 if unit.level is None else width_at(unit.level))
        elif unit.level is None:
            kernels.solve(search, position, unit.cutoff)
        else:
            kernels.explore(search, position, unit.level)
        overran = search.status == OUT_OF_BUDGET
        report = Report([position.lower], finished=int(search.status == RUNNING))
        if position.upper < unit.cutoff or position.upper == position.lower < IMPOSSIBLE:
            report.plan = self._plan(position, position.guess, position.upper == position.lower)
        if overran:
            report.guesses = self._list(unit)
        return report

    def _try_guesses(self, unit: Unit) -> Report:
        """Ends at the first tree under the cutoff, since that changes the cutoff for the rest."""
        search, report = self._search, Report()
        position = self._enter(unit.place, unit.budget)
        self._kernels.narrow_view(search, position)
        for guess in unit.guesses:
            bound, total = self._try_guess(unit, position, guess)
            report.bounds.append(bound)
            if search.status != RUNNING:
                if search.status == OUT_OF_BUDGET and not report.finished:
                    report.parts = self._parts(unit.place, guess)
                break
            if total < unit.cutoff or (unit.level is not None and total < IMPOSSIBLE):
                report.plan = self._plan(position, guess, unit.level is None)
                if report.plan is None and unit.level is None:
                    break
            report.finished += 1
            if report.plan or 2 * search.work > unit.budget:
                break
        return report

    def _try_guess(self, unit: Unit, position: Any, guess: int) -> tuple[int, int]:
        """A bound on the trees that start with `guess`, and the total of one if it was found."""
        kernels, search = self._kernels, self._search
        if unit.for_depth:
            width = 0 if unit.level is None else width_at(unit.level)
            outcome = kernels.fit_guess(search, position, guess, width)
            return (0, IMPOSSIBLE) if outcome == 1 else (outcome, outcome)
        if unit.level is None:
            total = kernels.solve_guess(search, position, guess, unit.cutoff)
            return total, total
        position.upper = unit.cutoff
        return 0, kernels.explore_guess(search, position, guess, unit.level)

    def _plan(self, position: Any, guess: int, proven: bool) -> Plan | None:
        search = self._search
        if search.status == OUT_OF_BUDGET:
            search.status = RUNNING
        search.plan_size, search.budget = 0, NO_BUDGET
        kind = ANY_TREE if self._for_depth else BEST_TREE if proven else GOOD_TREE
        total = self._kernels.write_plan_from(search, position, guess, kind)
        if total == IMPOSSIBLE or search.status != RUNNING:
            return None
        return Plan(self._space.plan[: search.plan_size].copy(), total)

    def _parts(self, place: Place, guess: int) -> list[Part]:
        parts = []
        for secrets in self._problem.split(place.secrets, guess):
            position, plan = self._enter(place.after(guess, secrets)), None
            if position.upper < IMPOSSIBLE:
                plan = self._plan(position, position.guess, position.upper == position.lower)
            parts.append(Part(secrets, position.lower, plan))
        return parts

    def _list(self, unit: Unit) -> dict[int, int]:
        kernels, search, space = self._kernels, self._search, self._space
        position = self._enter(unit.place, recalls=False)
        # A scan that may settle the position can end before it has seen every guess.
        position.lower = -1
        kernels.narrow_view(search, position)
        if unit.level is None:
            count = kernels.list_guesses(
                search, position, unit.for_depth, space.tickets, space.bounds
            )
        else:
            wanted = min(rivals_at(unit.level + 1, unit.for_depth), self._problem.columns)
            for_depth = unit.for_depth or unit.place.growth > 1
            count = kernels.shortlist(search, position, for_depth, wanted, space.tickets)
            space.bounds[:count] = 0
        order = np.argsort(space.tickets[:count])
        guesses = space.tickets[order] & _GUESS_MASK
        listed = dict(zip(guesses.tolist(), space.bounds[order].tolist(), strict=True))
        lead = self._enter(unit.place).guess
        return {lead: 0} | listed if lead and unit.level is not None else listed
