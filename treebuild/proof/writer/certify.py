"""Writes a proof of a tree's bounds, or of a mixture's low, that `verify` can check."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from treebuild.errors import InputError, Stopped, VerificationError
from treebuild.games.game import Game
from treebuild.machine import checked_time
from treebuild.proof.checker.replies import Watch
from treebuild.proof.format import Proof, most_claims
from treebuild.proof.writer.drafting import Drafted, Drafter, TooManyClaimsError
from treebuild.search.structs import IMPOSSIBLE, NO_CAP
from treebuild.solve.budget import Budget
from treebuild.solve.progress import Progress
from treebuild.solve.resources import parse_size
from treebuild.solve.solver import Tuning
from treebuild.solve.task import Goal, Solution, Task
from treebuild.tree.file import StrategySource, as_strategy
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Node, Options, bounded_depth

# Of `memory`, the claims may take this share, and the search has the rest.
_SHARE_OF_CLAIMS, _BYTES_PER_CLAIM = 0.25, 200


def certify(
    tree: StrategySource,
    *,
    time: float | None = None,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Watch | None = None,
) -> Proof:
    """A proof of the tree's bound on the total; with `time`, of the best bound that it allows.

    For a tree that minimizes misses it proves their bound instead. For one that minimizes the worst
    case it also proves that bound, unless the tree's certificate does. `depth` asks for a proof
    that no tree fits so many guesses. `progress` is told what is being done, how far it is, and of
    how much.

    A bound that turns out false is a VerificationError. With `time`, SIGINT, SIGTERM or SIGHUP
    raises `Stopped`, which holds the best proof so far.
    """
    seconds = checked_time(time)
    if depth is not None and not 1 <= depth < NO_CAP:
        raise InputError(f"The depth must be a whole number from 1 up, not {depth}.")
    source = as_strategy(tree)
    if isinstance(source, Mixture):
        game, options, cap, starts = source.hidden_game, Options(), None, []
        stated, known = source.total_bound, math.ceil(source.high * sum(source.hide_weights))
    else:
        game, options, cap, starts = (
            source.game,
            source.options,
            bounded_depth(source),
            [source.root],
        )
        stated, known = source.total_bound, source.figures.total
        if options.within is not None:
            stated, known = source.misses_bound, source.missed
        if depth is not None and depth >= source.worst:
            raise VerificationError(f"The tree itself fits {game.terms.count(depth)}.")
        uncertified = source.worst_bound > max(source.certified_depth, 1)
        if depth is None and options.minimize == "worst" and uncertified:
            depth = source.worst_bound - 1
    writer = ProofWriter(game, options, seconds, threads, memory, progress)
    if seconds is None:
        if depth is not None:
            writer.prove_depth(depth)
        writer.prove_total(cap, stated, starts)
        return writer.proof()
    writer.climb(cap, stated, known, starts, depth or 0)
    if writer.budget.interrupted:
        raise Stopped(writer.proof())
    return writer.proof()


class ProofWriter:
    """Keeps the best claims so far for the depth and for the total. Bounds are the game's own.

    With `options.within`, the total is that of the misses.
    """

    def __init__(
        self,
        game: Game,
        options: Options,
        seconds: float | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
        watch: Watch | None = None,
        tuning: Tuning | None = None,
        room: int | None = None,
    ) -> None:
        self._game, self._options, self._watch = game, options, watch or (lambda *_: None)
        self.budget, self._seconds = Budget(), math.inf if seconds is None else seconds
        self._deadline, self._room = math.inf, room or most_claims(game, options)
        if memory is not None:
            for_claims = int(parse_size(memory) * _SHARE_OF_CLAIMS)
            memory = parse_size(memory) - for_claims
            self._room = min(self._room, for_claims // _BYTES_PER_CLAIM)
        self._drafter = Drafter(game, options, threads, memory, tuning)
        self._best: dict[str, Drafted] = {}

    def proof(self) -> Proof:
        sections = (self._drafter.section(each, self._watch) for each in self._best.values())
        return replace(self._drafter.blank, sections=tuple(sections))

    def prove_depth(self, depth: int) -> bool:
        """Prove that no tree fits `depth` guesses. False if the time ran out."""
        within = self._game.terms.count(depth)
        doing = f"Proving that no tree fits {within}"
        if not self._search(Goal.FIT, depth, 0, (), doing).strategies:
            if (drafted := self._draft("depth", IMPOSSIBLE, depth, doing)) is None:
                return False
            if drafted.bound is None:
                self._best["depth"] = drafted
                return True
        raise VerificationError(f"There is no such proof: a tree fits {within}.")

    def prove_total(
        self, cap: int | None, wanted: int, starts: Sequence[Node] = (), stated: int | None = None
    ) -> int | None:
        """Prove `wanted` of the trees within `cap`, or else their least total, and return which.

        None if the time ran out. A tree under `stated`, by default `wanted`, is an error.
        """
        drafter, within = self._drafter, self._options.within
        doing, stated = f"Proving {self._figure(wanted)}", wanted if stated is None else stated
        if within is None:
            solution = self._search(Goal.BOUND, cap, wanted, starts, doing)
            self._refuse_if_under(
                stated, min((s.total for s in solution.strategies), default=stated)
            )
            wanted = wanted or solution.total_bound
        elif self._seconds == math.inf:  # It aims at the optimum, which no step of a climb does.
            self._search(Goal.MISSES, cap, wanted, starts, doing)
        target = min(-((drafter.tail - wanted) // drafter.unit), IMPOSSIBLE - 1)
        if (drafted := self._draft("total", target, cap, doing)) is None:
            return None
        if drafted.bound is not None and drafted.bound < wanted:
            self._refuse_if_under(stated, drafted.bound)
        self._best["total"] = drafted
        return drafted.bound

    def climb(
        self, cap: int | None, stated: int, known: int, starts: Sequence[Node], depth: int
    ) -> None:
        """Prove ever more, up to a total of `known` and to `depth`, until time is up.

        Each step is a whole proof, so a signal finds one at hand. The depth gets half of the time.
        """
        bound = self.prove_total(cap, 0, starts, stated) or 0
        with self.budget.catching_signals():
            self._deadline = self._seconds / 2
            with suppress(TooManyClaimsError):
                all(map(self.prove_depth, range(1, depth + 1)))
            self._deadline, step = self._seconds, (known - bound) // 256 + 1
            while bound < known and not self._is_late():
                began, wanted = self.budget.elapsed, min(bound + step, known)
                try:
                    reached = self.prove_total(cap, wanted, starts, stated)
                except TooManyClaimsError:
                    known, step = wanted - 1, step // 2 + 1
                    continue
                if reached is None or reached < wanted:
                    break
                # A step should take about half as long as all before it, and must end in time.
                now = self.budget.elapsed
                aim = min(max(now / 2, self._seconds / 50), (self._seconds - now) / 2)
                bound, step = reached, int(step * min(max(aim / (now - began), 0.25), 2)) + 1

    def _figure(self, total: int) -> str:
        if self._options.within is None:
            return f"a {self._game.terms.total} of {self._game.unscaled(total):,}"
        return f"misses of {self._game.unscaled_weight(total):,}"

    def _refuse_if_under(self, stated: int, least: int) -> None:
        if least < stated and not self._drafter.is_rounded:
            game, is_total = self._game, self._options.within is None
            bound = game.unscaled(stated) if is_total else game.unscaled_weight(stated)
            raise VerificationError(
                f"The bound of {bound:,} is false: some tree has {self._figure(least)}."
            )

    def _is_late(self) -> bool:
        return self.budget.interrupted or self.budget.elapsed > self._deadline

    def _search(
        self, goal: Goal, cap: int | None, cutoff: int, starts: Sequence[Node], doing: str
    ) -> Solution:
        """On every thread. What it leaves in the memo tells the draft what to claim."""

        def watch(now: Progress) -> bool:
            self._watch(doing, 0, 0)
            enough = self._game.unscaled_weight(cutoff)
            return self._is_late() or (goal is Goal.MISSES and (now.misses_bound or 0) >= enough)

        options = self._options
        task = Task(goal, (), cap, options.opening, options.first_from, cutoff=cutoff)
        task = replace(task, within=options.within if goal is Goal.MISSES else None)
        return self._drafter.solver.solve(task, self.budget, starts=starts, watch=watch)

    def _draft(self, section: str, wanted: int, cap: int | None, doing: str) -> Drafted | None:
        def must_stop(done: int, whole: int) -> bool:
            self._watch(f"{doing}, and listing the claims", done, whole)
            return self._is_late()

        if self._is_late():
            return None
        others = sum(len(each.claims) for name, each in self._best.items() if name != section)
        try:
            return self._drafter.draft(wanted, cap, max(self._room - others, 1), must_stop)
        except TooManyClaimsError:
            raise TooManyClaimsError(
                f"The proof needs more than the {self._room:,} claims that its limit and the "
                "memory allow. With --time, certify proves the best bound that fits."
            ) from None
