"""Writes a proof of a tree's bounds, or of a mixture's low, that `verify` can check."""

import math
import time as clock
from dataclasses import replace

from treebuild.analysis.proving.likeness import find_classes, find_symmetries
from treebuild.analysis.proving.prover import Prover
from treebuild.errors import InputError, VerificationError
from treebuild.games.game import Game
from treebuild.machine import checked_time, memory_at_hand
from treebuild.proof.checker.table import NO_CAP, NO_TREE, Watch, make_table, plain_replies
from treebuild.proof.format import Proof, Section, most_claims, subject_of, table_bytes
from treebuild.solve.resources import checked_threads, parse_size
from treebuild.text import byte_size, counted
from treebuild.tree.file import StrategySource, as_strategy
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Options, bounded_depth

_PROCESS_BYTES = 300 << 20
_BYTES_PER_CLAIM = 200
_MOST_MEMO_BYTES = 3 << 30


def certify(
    tree: StrategySource,
    *,
    time: float | None = None,
    seconds: float | None = None,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Watch | None = None,
) -> Proof:
    """A proof of the tree's bound on the total; with `time`, of the best bound that it allows.

    For a tree that minimizes the worst case it also proves that bound, unless the tree's
    certificate does. `depth` asks for a proof that no tree fits so many guesses. `seconds` is
    another name for `time`. `progress` is told what is being done, how far it is, and of how much.
    A bound that turns out false is a VerificationError.
    """
    limit = seconds if time is None else time
    limit = checked_time(limit)
    if depth is not None and not 1 <= depth < NO_CAP:
        raise InputError(f"The depth must be a number of guesses from 1 up, not {depth}.")
    source = as_strategy(tree)
    if isinstance(source, Mixture):
        game, options, within = source.hidden_game, Options(), None
        stated, known = source.total_bound, math.ceil(source.high * sum(source.hide_weights))
    else:
        game, options, within = source.game, source.options, bounded_depth(source)
        stated, known = source.total_bound, source.figures.total
        if depth is not None and depth >= source.worst:
            raise VerificationError(f"The tree itself fits {counted(depth, 'guess', 'guesses')}.")
        uncertified = source.worst_bound > max(source.certified_depth, 1)
        if depth is None and options.minimize == "worst" and uncertified:
            depth = source.worst_bound - 1
    writer = Writer(game, options, limit, threads, memory, progress)
    if depth is not None:
        writer.add_depth(depth)
    writer.add_total(within, stated, known)
    return writer.proof


class Writer:
    """Adds sections to `proof`. With `seconds`, each settles for what they allow."""

    def __init__(
        self,
        game: Game,
        options: Options,
        seconds: float | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
        watch: Watch | None = None,
    ) -> None:
        self._game, self._watch = game, watch or (lambda *_: None)
        self._deadline = None if seconds is None else clock.monotonic() + seconds
        self._threads, claims = checked_threads(threads), most_claims(game, options)
        spare = _spare_bytes(table_bytes(game, options), memory)
        self._most_claims = min(claims, spare // 2 // _BYTES_PER_CLAIM)
        self._memo_bytes = min(spare // 2, _MOST_MEMO_BYTES)
        number_of, cells = plain_replies(game, options, self._threads, self._watch)
        classes = find_classes(game, options, number_of, cells)
        self.proof = Proof(subject_of(game, options), classes, find_symmetries(game, number_of))
        self._table, self._unit, self._tail = make_table(
            game, options, self.proof, number_of, cells
        )

    def add_depth(self, depth: int) -> None:
        """Prove that no tree fits `depth` guesses, or else the most that half the time allows."""
        timed, best = self._deadline is not None, None
        deadline = clock.monotonic() + self._seconds_left() / 2
        for cap in range(1 if timed else depth, depth + 1):
            prover, within = self._prover(cap, True), counted(cap, "guess", "guesses")
            prover.reach(NO_TREE, f"Proving that no tree fits {within}", deadline)
            if prover.met:
                raise VerificationError(f"There is no such proof: a tree fits {within}.")
            claims = prover.claims(NO_TREE, self._room) if prover.bounds[-1] >= NO_TREE else None
            if claims is None:
                break
            best = Section(cap, None, claims)
        if best:
            self._add(best)
        elif not timed:
            raise self._too_long()

    def add_total(self, within: int | None, stated: int, known: int) -> None:
        """Prove the `stated` bound, or with a time limit as much as can be of the `known` total."""
        timed, prover = self._deadline is not None, self._prover(within, False)
        target = -(-(known if timed else stated) // self._unit) - self._tail
        if timed:
            prover.climb(target, self._seconds_left(), self._proving)
        else:
            prover.reach(target, self._proving(target))
        least = self._in_game(prover.bounds[-1])
        exact = not any(weight % self._unit for weight in self._game.weight_of.values())
        if prover.met and exact and least < stated:
            raise VerificationError(
                f"The bound of {self._game.unscaled(stated):,} is false: "
                f"some tree has a total of {self._game.unscaled(least):,}."
            )
        # More than was asked for would take more claims, unless it needs none.
        bounds = [max(min(bound, target), prover.bounds[0]) for bound in prover.bounds]
        for bound in bounds[::-1] if timed else bounds[-1:]:
            if (claims := prover.claims(bound, self._room)) is not None:
                self._add(Section(within, self._in_game(bound), claims))
                return
        raise self._too_long()

    @property
    def _room(self) -> int:
        return max(self._most_claims - self.proof.claims - 1, 1)

    def _prover(self, max_depth: int | None, fits: bool) -> Prover:
        cap = NO_CAP if max_depth is None else min(max_depth, NO_CAP)
        table, began = self._table._replace(max_depth=cap), clock.monotonic()
        prover = Prover(table, fits, self._threads, self._memo_bytes, self._watch)
        if self._deadline is not None:
            self._deadline += clock.monotonic() - began  # Compilation does not count.
        return prover

    def _add(self, section: Section) -> None:
        self.proof = replace(self.proof, sections=(*self.proof.sections, section))

    def _in_game(self, bound: int) -> int:
        return self._unit * (bound + self._tail)

    def _proving(self, bound: int) -> str:
        return f"Proving a total of {self._game.unscaled(self._in_game(bound)):,}"

    def _seconds_left(self) -> float:
        return math.inf if self._deadline is None else self._deadline - clock.monotonic()

    def _too_long(self) -> InputError:
        return InputError(
            f"The proof needs more than the {self._most_claims:,} claims that its limit and the "
            "memory allow. With --time, certify proves the best bound that fits."
        )


def _spare_bytes(table: int, memory: int | str | None) -> int:
    limit = min(memory_at_hand(), math.inf if memory is None else parse_size(memory))
    if limit < (needed := table + _PROCESS_BYTES + (4 << 20)):
        raise InputError(
            f"This proof needs {byte_size(needed)} of memory, {byte_size(table)} of it for its "
            f"table, but may use only {byte_size(int(limit))}."
        )
    return int(limit) - table - _PROCESS_BYTES
