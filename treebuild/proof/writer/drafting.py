"""Has the search list the claims for a bound, and numbers them as a proof's file does."""

import math
from collections.abc import Callable
from concurrent.futures import wait
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.matrix.matrix import Matrix
from treebuild.matrix.scores import scoring_form, winning_form
from treebuild.native.layout import address
from treebuild.native.stacks import DeepPool
from treebuild.proof.checker.replies import Watch, numbered_replies
from treebuild.proof.format import (
    GLANCED,
    MAX_GUESSES,
    NO_TREE,
    Claims,
    Proof,
    Section,
    numbered_words,
    scored_words,
    subject_of,
)
from treebuild.proof.writer.kernels.draft import (
    BOUND,
    CLAIM_FIELDS,
    ENDGAME_FIELDS,
    GUESS,
    PARENT,
    WITNESS,
    Draft,
)
from treebuild.proof.writer.symmetries import find_symmetries
from treebuild.search.engine import Engine, kernels_for
from treebuild.search.objectives import TOTAL, Method, Misses
from treebuild.search.problem import Position
from treebuild.search.structs import IMPOSSIBLE, NO_CAP, RUNNING
from treebuild.search.units import Unit
from treebuild.solve.solver import Solver, Tuning
from treebuild.solve.workers import POLL_SECONDS
from treebuild.tree.model import Options

_FIRST_ROOM = 1 << 16
_LEAST_WORK = 40_000_000
# A claim takes about as long to write, read and look up as a glance at so many cells.
_CELLS_PER_CLAIM = 24_000


class Drafted(NamedTuple):
    """A section in the search's numbers. The arrays are as a `Draft` has them."""

    max_depth: int | None
    bound: int | None  # in the game's scaled weights; None if no tree fits
    claims: NDArray[np.int64]
    endgames: NDArray[np.int32]


class TooManyClaimsError(InputError):
    """A proof does not fit its limits."""


class _ProofMatrix(Matrix):
    """It leaves out only those guesses whose parts are positions that another guess has too."""

    @cached_property
    def legal(self) -> list[str]:
        game, legal, form = self.game, super().legal, scoring_form(self.game.rules)
        own, hidden = (
            {winning_form(game.rules, word) for word in legal},
            set(map(form, game.secrets)),
        )
        others = {
            winning_form(game.rules, word): word
            for word in sorted(game.guesses, key=game.avoided.__contains__, reverse=True)
            if word not in self.row_of and (form(word) in hidden or _past_matters(game))
        }
        return legal + sorted(word for key, word in others.items() if key not in own)


class _DraftingEngine(Engine):
    def support(
        self, start: Position, method: Method, draft: Draft, wanted: int, budget: int
    ) -> tuple[bool, int]:
        """Add to `draft` for at most `budget`. Returns whether it is complete, and the work."""
        search = self._search
        search.work = search.stores = 0
        self._aim(start, method)
        self._consider_endgames(Unit(start, method))
        self._kernels = kernels_for(self.problem, start.objective.name, "proof/writer/kernels")
        self._kernels.support_start(search, draft, self._enter(start, budget, False), wanted)
        self._check_room()
        self.memo.note_stores(search.stores, self._kernels)
        return search.status == RUNNING, search.work


def _past_matters(game: Game) -> bool:
    """Whether the checker knows a position by the guesses that led there."""
    return game.rules.guess_rule in ("hard", "ultra") and game.guesses != game.secrets


class Drafter:
    """A solver for a proof, and the `blank` proof with the classes and symmetries that it uses.

    With `options.within`, totals count misses. A total `t` of the solver's problem is one of
    `unit * t + tail` in the game.
    """

    def __init__(
        self,
        game: Game,
        options: Options,
        threads: int | None,
        memory: int | None,
        tuning: Tuning | None,
    ) -> None:
        self.game, self.options, self._number_of = game, options, numbered_words(game, options)
        forced = *options.opening, *options.first_from
        # A forced guess parts a class before the search could choose which member goes first.
        merges = options.within is None and not _past_matters(game)
        matrix = _ProofMatrix(game, (), forced, forced, merges)
        self.solver = Solver(matrix, threads=threads, memory=memory, tuning=tuning)
        unit, weight_of = self.solver.encoding.weight_unit, game.weight_of
        if any(sum(map(weight_of.__getitem__, members)) % unit for members in matrix.classes):
            # The checker rounds each secret's weight, and the search each class's.
            rounded = {secret: weight - weight % unit for secret, weight in weight_of.items()}
            self.solver = Solver(matrix, rounded, threads=threads, memory=memory, tuning=tuning)
        else:
            unit = math.gcd(*weight_of.values())
        self._encoding = encoding = self.solver.encoding
        rounded_off = sum(weight % unit for weight in weight_of.values())
        self.is_rounded = rounded_off > 0 or any(p % encoding.price_unit for p in game.prices)
        self._objective = TOTAL if options.within is None else Misses(options.within)
        self.unit = encoding.unit if options.within is None else encoding.weight_unit
        has_tail = options.within is None and not game.ending.verdict_of
        self.tail = sum(encoding.offsets) + rounded_off if has_tail else 0
        symmetries, self._images = find_symmetries(game, unit)
        classes = tuple(members for members in matrix.classes if len(members) > 1)
        subject = subject_of(game, options)
        self.blank = Proof(subject, classes, symmetries, (), unit, encoding.price_unit)

    def draft(
        self,
        wanted: int,
        max_depth: int | None,
        most_claims: int,
        must_stop: Callable[[int, int], bool],
    ) -> Drafted | None:
        """The claims for `wanted`, or for the least total if that is lower. None if it was stopped.

        To want IMPOSSIBLE is to ask only whether a tree fits. `must_stop` is told how many of the
        first guesses are done, and of how many.
        """
        problem = self._encoding.problem
        engine = _DraftingEngine(problem, self.solver.engine.memo, self.solver.engine.pruning)
        cap = NO_CAP if max_depth is None else min(max_depth, NO_CAP)
        secrets = problem.heaviest_first(np.arange(len(problem.weights), dtype=np.int32))
        method = Method.FIT if wanted == IMPOSSIBLE else Method.SOLVE
        objective = TOTAL if method.only_fits else self._objective
        start = Position(secrets, (), cap, objective=objective)
        fields = self._fields(cap, cap < NO_CAP or objective != TOTAL)
        draft = Draft(**fields, fits=int(method.only_fits), count=1, least=IMPOSSIBLE)
        claims, work = np.zeros((1, CLAIM_FIELDS), np.int64), 0
        endgames = np.zeros((1, ENDGAME_FIELDS * method.only_fits), np.int32)
        with DeepPool(1) as pool:
            try:
                # The kernels return now and then, so that the memo and the draft can grow.
                while True:
                    if draft.count == len(claims):
                        if draft.room == most_claims:
                            raise TooManyClaimsError
                        draft.room = min(max(4 * draft.room, _FIRST_ROOM), most_claims)
                        more_rows = (0, draft.room - len(claims)), (0, 0)
                        claims, endgames = np.pad(claims, more_rows), np.pad(endgames, more_rows)
                        slots = np.zeros(2 << (draft.room - 1).bit_length(), np.int32)
                        draft.claims, draft.slots = address(claims), address(slots)
                        draft.slot_mask, draft.filed = len(slots) - 1, 0
                        draft.endgames = address(endgames)
                    budget = max(_LEAST_WORK, work // 3)
                    job = pool.submit(engine.support, start, method, draft, wanted, budget)
                    while not wait([job], POLL_SECONDS).done:
                        if must_stop(draft.tried, draft.to_try):
                            return None
                    is_complete, more = job.result()
                    if is_complete:
                        least = int(claims[0, BOUND])
                        bound = None if least == IMPOSSIBLE else self.unit * least + self.tail
                        return Drafted(max_depth, bound, claims[: draft.count], endgames)
                    work += more
            finally:
                engine.memo.stop()
                pool.shutdown()
                engine.memo.resume()

    def _fields(self, cap: int, timed: bool) -> dict[str, object]:
        matrix, options, columns = (
            self._encoding.matrix,
            self.options,
            self._encoding.problem.columns,
        )
        forced = [matrix.column_of(word) for word in options.opening or options.first_from]
        forced_turns = len(options.opening) or len(forced[:1])
        fields = {
            "max_depth": cap,
            "forced": np.array(forced, np.int32),
            "forced_count": len(forced),
            "forced_turns": forced_turns,
            "timed_turns": NO_CAP if timed else forced_turns,
            "glanced": 0
            if self.game.ending.verdict_of
            else min(_CELLS_PER_CLAIM // columns, GLANCED),
            "symmetries": len(self._images),
        }
        if len(self._images):
            of_row = np.array([self._number_of[members[0]] for members in matrix.classes])
            of_column = self._word_numbers[:columns]
            fields["images"] = of_row.argsort()[self._images[:, of_row]].astype(np.int32, order="C")
            fields["lowers"] = (self._images[:, of_column] < of_column).astype(np.uint8, order="C")
            fields["inside"] = np.zeros(len(of_row), np.uint8)
        return fields

    @cached_property
    def _word_numbers(self) -> NDArray[np.int64]:
        """By column."""
        return np.array([self._number_of[word] for word in self._encoding.words])

    def section(self, drafted: Drafted, watch: Watch) -> Section:
        """`drafted` as a file has it."""
        claims = drafted.claims[:, [PARENT, GUESS, WITNESS, BOUND]]
        _, guesses, replies, bounds = claims[1:].T
        guesses[:] = self._word_numbers[guesses]
        replies[:] = self._replies(guesses, replies, watch)
        bounds, scale = claims[:, 3], self._encoding.weight_unit // (self.blank.unit or 1)
        bounds[:] = np.where(bounds < IMPOSSIBLE, bounds * scale, NO_TREE)
        naming = np.flatnonzero(drafted.endgames[:, :1])
        rows, numbers = (
            np.unique(drafted.endgames[naming], axis=0, return_inverse=True)
            if len(naming)
            else ((), naming)
        )
        bounds[naming] = -1 - numbers.ravel()
        classes = self._encoding.classes
        endgames = tuple(
            tuple(self._standing(classes[secret]) for secret in row[1 : 1 + row[0]]) for row in rows
        )
        within = None if drafted.bound is None else self.options.within
        return Section(drafted.max_depth, drafted.bound, _in_file_order(claims), within, endgames)

    def _standing(self, members: tuple[str, ...]) -> int:
        """The number of the member that stands for a class in the checker."""
        return min((word in self.game.avoided, self._number_of[word]) for word in members)[1]

    def _replies(
        self, guesses: NDArray[np.int64], rows: NDArray[np.int64], watch: Watch
    ) -> NDArray[np.int64]:
        secrets, words = scored_words(self.game), list(self._number_of)
        place_of = {secret: place for place, secret in enumerate(secrets)}
        places = np.array([place_of[members[0]] for members in self._encoding.classes])[rows]
        used, index = np.unique(guesses, return_inverse=True)
        order, numbers = index.argsort(), np.zeros_like(guesses)
        starts = np.searchsorted(index[order], np.arange(len(used) + 1))
        for some, replies in numbered_replies(
            self.game.rules, secrets, [words[guess] for guess in used], watch
        ):
            chosen = order[starts[some.start] : starts[some.stop]]
            numbers[chosen] = replies[index[chosen] - some.start, places[chosen]]
        return numbers


def _in_file_order(claims: Claims) -> Claims:
    """Level by level, and by parent, guess and reply, which packs well and is quick to check."""
    place, levels, placed = np.full(len(claims), -1), [claims[:1]], 1
    place[0] = 0
    while placed < len(claims):
        if len(levels) > MAX_GUESSES:
            raise InputError(f"The proof passes the limit of {MAX_GUESSES} guesses in a game.")
        ready = np.flatnonzero((place < 0) & (place[claims[:, 0]] >= 0))
        level = claims[ready]
        level[:, 0] = place[level[:, 0]]
        order = np.argsort(level[:, 0] << 37 | level[:, 1] << 16 | level[:, 2])
        place[ready[order]] = np.arange(placed, placed + len(ready))
        levels.append(level[order])
        placed += len(ready)
    return np.concatenate(levels)
