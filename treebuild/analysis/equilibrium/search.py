"""Both sides' best play when the hider chooses freely. docs/analyses.md gives the method."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from treebuild.analysis.equilibrium.guessers import Guessers
from treebuild.analysis.equilibrium.payoffs import Hider, LinearProgram, Reals
from treebuild.errors import InputError, Stopped
from treebuild.games.game import Game
from treebuild.games.renaming import renaming_for
from treebuild.games.typed import require_guessing
from treebuild.machine import checked_time
from treebuild.matrix.matrix import Matrix
from treebuild.solve.budget import Budget, Clock
from treebuild.solve.resources import parse_size
from treebuild.solve.solver import Solver
from treebuild.solve.task import Task
from treebuild.text import Remark, log_remark
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import MAX_DEPTH
from treebuild.tree.schema import MAX_BRANCHES
from treebuild.tree.sources import GameSource, as_game

# The hider's weights are whole numbers that sum to at most this, so that the search is exact.
_MOST_WEIGHT = 1 << 32
_SECONDS = 60.0
_NOISE = 1e-9
# What each tree may take beyond the last, as a share of the first tree's work.
_WORK_STEP = 1 / 8
_CHEAP_PROOF = 30_000_000
_LAST_PROOF_FROM = 0.6
_PROGRAM_SHARE = 0.1
_MOST_GRAFTS = 3
_TREE_BYTES_PER_SECRET = 150


def find_equilibrium(
    game: GameSource,
    *,
    time: float = _SECONDS,
    gap: float = 0.0,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Callable[[float, float, float], object] | None = None,
    remark: Remark | None = log_remark,
) -> Mixture:
    """The best mixture found in `time` seconds, or the first whose `high - low` is at most `gap`.

    `progress` is called many times a second with the seconds spent, `low` and `high`. A signal
    raises `Stopped`, which holds the best mixture.
    """
    game = as_game(game)
    require_guessing(game, "An equilibrium")
    if not 0 <= gap < math.inf:
        raise InputError(f"The gap must be a number of guesses, 0 or more, not {gap}.")
    if game.weights and remark:
        remark("The hider chooses freely, so the list's weights play no part.")
    even = replace(game, weights=(), weight_scale=1)
    search = MixtureSearch(even, _most_trees(game, memory), threads, memory)

    def report() -> None:
        if progress and search.guessers.high < math.inf:
            progress(clock.elapsed, search.low, search.guessers.high)

    clock = Clock(checked_time(time, default=_SECONDS), report)
    with clock.catching_signals():
        mixture = search.run(clock, max(gap, _NOISE))
    if clock.interrupted:
        raise Stopped(mixture)
    return mixture


class _Effort:
    """How much work the next search may take.

    Where proofs are cheap every tree is proven. Elsewhere rough trees find the weights, ever
    better ones make the mixture, and proofs take a fifth of the work.
    """

    def __init__(self) -> None:
        self._step = self._tree_work = self._owed = 0
        self._proof_work, self.proofs_finish = _CHEAP_PROOF, False

    @property
    def proof_is_due(self) -> bool:
        return not self.proves_all and (self._owed <= 0 or self._tree_work > self._proof_work)

    def for_tree(self) -> Budget:
        self._tree_work += self._step
        return self.for_proof() if self.proves_all else Budget(math.inf, self._tree_work)

    def for_proof(self) -> Budget:
        # A long search that will not finish does better to look for trees, and bounds in steps.
        may_finish = self.proofs_finish or self._proof_work < 2 * _CHEAP_PROOF
        return Budget(None if may_finish else math.inf, max(self._proof_work, _CHEAP_PROOF))

    def note(self, work: int, is_proof: bool, finished: bool) -> None:
        if not self._step:
            self._tree_work, self._step = work, int(_WORK_STEP * work) + 1
        self._owed -= work
        if is_proof or finished:
            self._proof_work, self.proofs_finish = 4 * work, finished
            self._owed = self._proof_work * (1 if finished else 4)

    def note_stall(self) -> None:
        self._tree_work += self._tree_work // 2

    @property
    def proves_all(self) -> bool:
        return self.proofs_finish and self._proof_work <= 4 * max(4 * self._tree_work, _CHEAP_PROOF)


class MixtureSearch:
    """Column generation: each tree is the solver's answer to one way of hiding."""

    def __init__(
        self, game: Game, most_trees: int, threads: int | None, memory: int | str | None
    ) -> None:
        self._game, self.guessers = game, Guessers(renaming_for(game))
        self._new_solver = partial(Solver, Matrix(game), threads=threads, memory=memory)
        self._hider = Hider(self.guessers.sizes)
        self._program = LinearProgram(len(self.guessers.sizes))
        self._hide_weights, self._total_bound = [1] * len(game.secrets), len(game.secrets)
        self._effort, self._most_trees = _Effort(), most_trees
        # A short search may pick its first guess poorly, so it may keep to that of a long one. Each
        # choice has what it last gained on the trees before it, and the most gainful goes next,
        # but every other search is free.
        self._gains: dict[tuple[str, ...], float] = {(): 1}
        self._program_seconds, self._last_proof_made = 0.0, False

    @property
    def low(self) -> float:
        return self._total_bound / sum(self._hide_weights)

    def run(self, clock: Clock, gap: float) -> Mixture:
        self._clock, self._gap = clock, gap
        trial, at_duals, opening = self._hider.average, False, tuple[str, ...]()
        while True:
            known, low = (self.guessers.lengths @ trial).min(initial=math.inf), self.low
            is_free = at_duals or self._effort.proves_all or bool(opening)
            opening = () if is_free else max(self._gains, key=self._gains.__getitem__)
            proven = self._answer(trial, self._effort.for_tree(), opening)
            self._gains[opening] = min(known - self.guessers.lengths[-1] @ trial, 1)
            stalled = self._gains[opening] < _NOISE
            # The trees so far held the proven answer, so only the program's duals can lead on.
            settled = stalled and proven
            if stalled and not settled and max(self._gains.values()) < _NOISE:
                self._effort.note_stall()
                self._gains = dict.fromkeys(self._gains, _NOISE)
            if at_duals and self.low > low:
                self._hider.move_to(trial)
            trial = self._next_trial()
            is_due = settled or self._program_seconds <= _PROGRAM_SHARE * clock.elapsed
            duals = self._solve_program() if is_due else None
            if not self._is_over():
                self._prove_if_due()
            if self._is_over() or (settled and at_duals):
                break
            trial, at_duals = (duals, True) if settled and duals is not None else (trial, False)
            self._make_room()
        # A large program may not have seen the last trees, and there is no time for it now.
        self._hider.sharpen(self.guessers.lengths)
        self.guessers.offer(self._hider.chances)
        return self.guessers.mixture(self._hide_weights, self._total_bound)

    def _next_trial(self) -> Reals:
        """Grafts cost no search and share their subtrees, so they answer the hider first."""
        trial = self._hider.trial(self.guessers.lengths)
        for _ in range(_MOST_GRAFTS):
            if not self.guessers.graft(trial):
                break
            self._program.add(self.guessers.lengths[-1])
            trial = self._hider.trial(self.guessers.lengths)
        self._hider.move_toward(trial)
        self.guessers.offer(self._hider.chances)
        return trial

    def _is_over(self) -> bool:
        return self._clock.is_past() or self.guessers.high - self.low <= self._gap

    def _prove_if_due(self) -> None:
        """Where no proof finishes, the last of the time goes to raising one bound."""
        is_last = not self._last_proof_made and self._clock.is_past(_LAST_PROOF_FROM)
        if is_last and not self._effort.proofs_finish:
            self._last_proof_made = True
            self._solve_program()
            self._answer(self._hider.average, Budget(math.inf), is_proof=True)
        elif self._effort.proof_is_due:
            self._answer(self._hider.average, self._effort.for_proof(), is_proof=True)

    def _answer(
        self, chances: Reals, budget: Budget, opening: tuple[str, ...] = (), is_proof: bool = False
    ) -> bool:
        """Add the best tree found against these chances by orbit. Returns whether it is proven."""
        weight_of = self._whole_weights(chances)
        whole = sum(weight_of.values())
        enough = math.inf if opening else (self.guessers.high - self._gap) * whole
        watch = self._clock.watch(lambda now: now.total_bound >= enough)
        solution = self._new_solver(weight_of).solve(Task(opening=opening), budget, watch=watch)
        if solution.best.worst > MAX_DEPTH:
            raise InputError(f"This game needs more than the limit of {MAX_DEPTH} guesses.")
        proven = solution.finished and not opening
        self._effort.note(solution.work, is_proof or budget.exact, proven)
        if is_proof:
            self._gains |= {(solution.best.root.guess,): 1, (): 1}
        self.guessers.add(solution.best.root)
        self._program.add(self.guessers.lengths[-1])
        # The first weights are even. Their quick bound is hard to beat, but they advise nobody.
        counts = len(self.guessers.lengths) > 1 or solution.finished or self._clock.is_past()
        is_higher = solution.total_bound * sum(self._hide_weights) > self._total_bound * whole
        if counts and is_higher and not opening:
            self._hide_weights = [weight_of[secret] for secret in self._game.secrets]
            self._total_bound = solution.total_bound
        return proven

    def _whole_weights(self, chances: Reals) -> dict[str, int]:
        """Scaled by the heaviest, so that secrets which are as heavy stay exactly so."""
        each = chances / self.guessers.sizes
        scaled = (each / each.max() * (_MOST_WEIGHT // len(self._game.secrets))).round()
        weights = scaled.astype(np.int64)
        weighed = zip(
            self.guessers.orbits, (weights // np.gcd.reduce(weights)).tolist(), strict=True
        )
        return {secret: weight for orbit, weight in weighed for secret in orbit}

    def _solve_program(self) -> Reals | None:
        """Offer the best mixture of the trees so far, and return the best way to hide from them."""
        clock = self._clock
        start = clock.elapsed
        end = start + _PROGRAM_SHARE * clock.limit
        solved = self._program.solve(lambda: clock.is_past() or clock.elapsed > end)
        self._program_seconds += clock.elapsed - start
        if solved is None:
            return None
        self.guessers.offer(solved[0])
        return solved[1]

    def _make_room(self) -> None:
        while len(self.guessers.lengths) > self._most_trees:
            least_used = int(self._hider.chances.argmin())
            for holder in (self.guessers, self._program, self._hider):
                holder.drop(least_used)


def _most_trees(game: Game, memory: int | str | None) -> int:
    """As many as a file can hold, or as fit an eighth of the memory."""
    branches = MAX_BRANCHES // 2
    if memory is not None:
        branches = min(branches, parse_size(memory) // 8 // _TREE_BYTES_PER_SECRET)
    return max(branches // len(game.secrets) - 2 - _MOST_GRAFTS, 8)
