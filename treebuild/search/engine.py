"""Runs units of work: from plain data into the kernels, and back."""

import threading
from typing import Any

import numpy as np

from treebuild.errors import InputError
from treebuild.native.layout import address
from treebuild.native.library import Library, library
from treebuild.search.memo import Memo
from treebuild.search.objectives import Method
from treebuild.search.problem import Indices, PackedTree, Position, Problem
from treebuild.search.structs import (
    ANY,
    ANY_TREE,
    BEST_TREE,
    CONSISTENT,
    EVERY_RULE,
    GOOD_TREE,
    GUESS_BITS,
    IMPOSSIBLE,
    NO_CAP,
    OUT_OF_BUDGET,
    OUT_OF_ROOM,
    RUNNING,
    Frame,
    Pruning,
    race_field,
)
from treebuild.search.units import NO_BUDGET, Part, Report, Unit
from treebuild.search.workspace import Workspace

_GUESS_MASK = (1 << GUESS_BITS) - 1
_METHOD_SALT, _LIFTED_SALT = 1 << 40, 1 << 39
_WORK_PER_PAIR, _FREE_WORK = 8, 1_000_000


def rivals_at(level: int, method: Method) -> int:
    """How many guesses a search of limited width tries at each position."""
    return int(level + 1.3**level) if method.only_fits else race_field(level, _GUESS_MASK)


def _width(unit: Unit) -> int:
    """For a fit, where 0 is every guess."""
    return 0 if unit.method.proves else rivals_at(unit.level, unit.method)


def kernels_for(problem: Problem, objective: str, *more: str) -> Library:
    """The search, linked with this problem's ending, with that objective, and with `more`."""
    folder = f"search/kernels/{problem.ending}"
    sources = "search/kernels", f"{folder}/ending", f"{folder}/{objective}", *more
    return library(sources, problem.cells.itemsize)


class Engine(threading.local):
    """Any number of threads may use it. They share the memo, and each gets the rest to itself."""

    def __init__(self, problem: Problem, memo: Memo, pruning: Pruning = EVERY_RULE) -> None:
        self.problem, self.memo, self.pruning = problem, memo, pruning
        self._space = Workspace(problem, memo, pruning)
        self._search, self._method = self._space.search, Method.SOLVE
        self._entered: tuple[Any, ...] = ()  # keeps the arrays that the frame points into
        self._depth_work = 0

    def run(self, unit: Unit) -> Report:
        search = self._search
        search.nodes = search.work = search.stores = 0
        self._aim(unit.position, unit.method)
        self._consider_endgames(unit)
        if unit.start is not None:
            self._kernels.adopt_tree(search, self._enter(unit.position), unit.start)
        report = self._try_guesses(unit) if unit.guesses else self._try_position(unit)
        self._check_room()
        report.nodes, report.work = search.nodes, search.work
        self._depth_work += 0 if unit.method.counts_guesses else search.work
        self.memo.note_stores(search.stores, self._kernels)
        return report

    def appraise(self, position: Position, method: Method, nodes: Indices | None = None) -> Part:
        """The first bound, which holds for forced guesses too, and `nodes` priced."""
        self._aim(position, method)
        frame, tree = self._enter(position, recalls=False), None
        if nodes is not None:
            total = self._kernels.adopt_tree(self._search, frame, nodes)
            self._check_room()
            tree = PackedTree(nodes, total) if total < IMPOSSIBLE else None
        return Part(position.secrets, frame.lower, tree)

    def candidates(self, position: Position) -> dict[int, int]:
        """The guesses that a proof must try, each with a bound, best first."""
        self._aim(position, Method.SOLVE)
        return self._list(Unit(position, Method.SOLVE))

    def thin(self, position: Position, guesses: list[int]) -> list[int]:
        """The first of `guesses` from each set that the symmetries of `position` make alike."""
        self._aim(position, Method.SOLVE)
        tickets, frame = np.array(guesses, np.int64), self._enter(position)
        count = self._kernels.drop_symmetric(self._search, frame, tickets, len(guesses))
        return [int(guess) for guess in tickets[:count]]

    def _consider_endgames(self, unit: Unit) -> None:
        """Where they only add a bound, finding them must be a small share of the work so far."""
        problem, search = self.problem, self._search
        if search.endgame_stride or Pruning.ENDGAMES not in self.pruning:
            return
        is_for_depth = unit.position.turns < NO_CAP // 2 or not unit.method.counts_guesses
        is_cheap = _WORK_PER_PAIR * len(problem.cells) ** 2 < _FREE_WORK + self._depth_work
        if is_for_depth and problem.ending == "guesses" and (problem.endgames_lead or is_cheap):
            self._space.add_endgames(problem.endgames())

    def _check_room(self) -> None:
        if self._search.status == OUT_OF_ROOM:
            raise InputError("This game is too deep to search: its guesses tell too little.")

    def _aim(self, position: Position, method: Method) -> None:
        """Set what a total means. Each meaning has keys of its own in the memo."""
        search, problem, self._method = self._search, self.problem, method
        self._kernels = kernels_for(problem, position.objective.name)
        search.weights, search.growth = address(problem.weights_for(method)), method.growth
        search.prices = address(problem.prices_for(method))
        search.deadline = position.objective.deadline
        lifted = problem.guess_rule == CONSISTENT and not position.whole
        search.guess_rule = ANY if lifted else problem.guess_rule
        meaning = 0 if method.only_fits else method.growth
        search.goal_salt = _METHOD_SALT * meaning + _LIFTED_SALT * lifted
        search.status, self._table = RUNNING, self.memo.table
        search.memo, search.bucket_mask = map(address, self._table)

    def _enter(self, position: Position, budget: int = NO_BUDGET, recalls: bool = True) -> Any:
        """Make `position` the frame at the bottom of the stack."""
        search, secrets = self._search, position.secrets
        if not self._method.counts_guesses:
            secrets = self.problem.neediest_first(secrets)
        hints = np.zeros(search.hint_words, np.int64)
        self._entered = secrets, hints
        self._space.path[: len(position.path)] = position.path
        search.top, search.budget = address(self._space.stack), budget
        search.places = self.problem.symbols.shape[1] if position.whole else 0
        if search.status == OUT_OF_BUDGET:
            search.status = RUNNING
        frame = Frame(
            secrets=secrets,
            size=len(secrets),
            turns=position.turns,
            depth=len(position.path),
            fanout=max(self.problem.replies, 1),
            hints=hints,
        )
        self._kernels.enter(search, frame, recalls)
        return frame

    def _try_position(self, unit: Unit) -> Report:
        kernels, search = self._kernels, self._search
        frame = self._enter(unit.position, unit.budget)
        match unit.method:
            case Method.SOLVE:
                kernels.solve(search, frame, unit.cutoff)
            case Method.FIT | Method.NARROW_FIT:
                kernels.fit(search, frame, _width(unit))
            case Method.RACE | Method.STEEP_RACE:
                kernels.explore(search, frame, unit.level)
        overran = search.status == OUT_OF_BUDGET
        report = Report([frame.lower], finished=int(search.status == RUNNING))
        if frame.upper < unit.cutoff or frame.upper == frame.lower < IMPOSSIBLE:
            report.tree = self._tree(frame, frame.guess, frame.upper == frame.lower)
        if overran:
            report.guesses = self._list(unit)
        return report

    def _try_guesses(self, unit: Unit) -> Report:
        """Ends at the first tree under the cutoff, since that changes the cutoff for the rest."""
        search, report, proves = self._search, Report(), unit.method.proves
        frame = self._enter(unit.position, unit.budget)
        self._kernels.narrow(search, frame, True)
        for guess in unit.guesses:
            bound, total = self._try_guess(unit, frame, guess)
            report.bounds.append(bound)
            if search.status != RUNNING:
                if search.status == OUT_OF_BUDGET and not report.finished:
                    report.parts = self._parts(unit.position, guess)
                break
            if total < (unit.cutoff if proves else IMPOSSIBLE):
                report.tree = self._tree(frame, guess, proves)
                if report.tree is None and proves:
                    break
            report.finished += 1
            if report.tree or 2 * search.work > unit.budget:
                break
        return report

    def _try_guess(self, unit: Unit, frame: Any, guess: int) -> tuple[int, int]:
        """A bound on the trees that start with `guess`, and the total of one if it was found."""
        kernels, search = self._kernels, self._search
        match unit.method:
            case Method.SOLVE:
                total = kernels.solve_guess(search, frame, guess, unit.cutoff)
                return total, total
            case Method.FIT | Method.NARROW_FIT:
                outcome = kernels.fit_guess(search, frame, guess, _width(unit))
                return (0, IMPOSSIBLE) if outcome == 1 else (outcome, outcome)
            case Method.RACE | Method.STEEP_RACE:
                frame.upper = unit.cutoff
                return 0, kernels.explore_guess(search, frame, guess, unit.level)

    def _tree(self, frame: Any, guess: int, proven: bool) -> PackedTree | None:
        search = self._search
        if search.status == OUT_OF_BUDGET:
            search.status = RUNNING
        search.tree_size, search.budget = 0, NO_BUDGET
        kind = ANY_TREE if self._method.only_fits else BEST_TREE if proven else GOOD_TREE
        total = self._kernels.write_tree_from(search, frame, guess, kind)
        if total == IMPOSSIBLE or search.status != RUNNING:
            return None
        return PackedTree(self._space.tree[: search.tree_size].copy(), total)

    def _parts(self, position: Position, guess: int) -> list[Part]:
        parts = []
        for secrets in self.problem.split(position.secrets, guess):
            below = position.after(guess, secrets)
            frame, tree = self._enter(below), None
            if frame.upper < IMPOSSIBLE:
                tree = self._tree(frame, frame.guess, frame.upper == frame.lower)
            is_open = self._method is Method.SOLVE and frame.lower < frame.upper
            lower = frame.lower
            parts.append(Part(secrets, lower, tree, self._one_ply(below) if is_open else lower))
        return parts

    def _one_ply(self, position: Position) -> int:
        frame = self._enter(position, recalls=False)
        self._kernels.glance(self._search, frame, IMPOSSIBLE)
        return int(frame.lower)

    def _list(self, unit: Unit) -> dict[int, int]:
        kernels, search, space, method = self._kernels, self._search, self._space, unit.method
        frame = self._enter(unit.position, recalls=False)
        # A scan that may settle the position can end before it has seen every guess.
        frame.lower = -1
        kernels.narrow(search, frame, True)
        for_depth = not method.counts_guesses
        if method.proves:
            count = kernels.list_guesses(search, frame, for_depth, space.tickets, space.bounds)
        else:
            wanted = min(rivals_at(unit.level + 1, method), self.problem.columns)
            count = kernels.shortlist(search, frame, for_depth, wanted, space.tickets)
            space.bounds[:count] = 0
        order = np.argsort(space.tickets[:count])
        guesses = space.tickets[order] & _GUESS_MASK
        listed = dict(zip(guesses.tolist(), space.bounds[order].tolist(), strict=True))
        lead = self._enter(unit.position).guess
        return {lead: 0} | listed if lead and not method.proves else listed
