"""The best guesses to make first whatever the replies. docs/analyses.md gives the method."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from treebuild.analysis.opening import Leaderboard, Opening, Tried
from treebuild.analysis.opening.key import KeyOpeningSearch
from treebuild.analysis.opening.plain import PlainPlay
from treebuild.analysis.opening.shortlist import Shortlist
from treebuild.errors import InputError, Stopped
from treebuild.games.game import Game
from treebuild.games.renaming import renaming_for
from treebuild.machine import DEFAULT_SECONDS, checked_time
from treebuild.matrix.matrix import Matrix
from treebuild.matrix.openings import OpeningTable, Share
from treebuild.matrix.scores import winning_form
from treebuild.solve.budget import Budget, Clock
from treebuild.solve.progress import Progress
from treebuild.solve.resources import checked_threads
from treebuild.solve.solver import Solver
from treebuild.solve.task import Task
from treebuild.tree.sources import GameSource, as_game

MOST_GUESSES = 100

# The shares of the time that the free bound and the shortlist take, and by which the first look at
# the shortlist ends.
_FREE_SHARE, _SHORTLIST_SHARE, _FIRST_LOOK_BY = 0.25, 0.15, 0.65
# After this share no more guesses are rated, so that some time is left for the play after them.
_LAST_RATING_BY = 0.8
# A search starts by playing the opening against each secret, and cannot be stopped in that.
_SECONDS_PER_FORCED_GUESS = 1e-5
_CHEAP_PROOF, _QUICK_WORK = 50_000_000, 3_000_000
# The first look ends after this many openings that are not among the best.
_PATIENCE = 400
_NEAR_TURNS, _RACE_RATIO = 3, 4


def best_openings(
    game: GameSource,
    size: int,
    *,
    top: int = 1,
    time: float | None = None,
    exact: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Callable[[float, Opening], object] | None = None,
) -> list[Opening]:
    """The `top` openings of `size` different guesses, best first, of which none is avoided.

    The search ends at the proof, or after `time` seconds (30 unless `exact`). Of openings that
    differ only by a symmetry of the game, one is given. `progress` is called many times a second
    with the seconds spent and the best so far. A signal raises `Stopped`, which holds the list.
    """
    game = as_game(game)
    count = len(set(game.guesses) - game.avoided)
    if not 1 <= size <= min(count, MOST_GUESSES):
        guesses = game.terms.count(count)
        limit = f"{MOST_GUESSES}" if count > MOST_GUESSES else f"the game's {guesses}"
        raise InputError(f"The size of an opening must be from 1 to {limit}, not {size}.")
    if top < 1:
        raise InputError(f"The number of openings must be 1 or more, not {top}.")

    def report() -> None:
        if progress and search.leaders:
            progress(clock.elapsed, search.opening(search.leaders[0]))

    clock = Clock(checked_time(time, exact, DEFAULT_SECONDS), report)
    solver = Solver(Matrix(game), threads=threads, memory=memory)
    kind = KeyOpeningSearch if game.is_key else OpeningSearch
    search = kind(game, size, top, clock, solver)
    with clock.catching_signals(), ThreadPoolExecutor(checked_threads(threads)) as pool:
        found = search.run(pool.map)
    if clock.interrupted:
        raise Stopped(found)
    return found


class OpeningSearch(Leaderboard):
    def __init__(self, game: Game, size: int, top: int, clock: Clock, solver: Solver) -> None:
        super().__init__(game, size, top, clock, solver)
        self._renaming = renaming_for(game)
        self._orbits = self._renaming.orbits(w for w in game.guesses if w not in game.avoided)
        self._count = sum(map(len, self._orbits))
        # An avoided word is in no opening, but it counts toward the capacity of later turns.
        self._guesses = [*itertools.chain(*self._orbits), *sorted(game.avoided & {*game.guesses})]
        self._won_by: dict[str, int] = {}
        for secret, weight in game.weight_of.items():
            form = winning_form(game.rules, secret)
            self._won_by[form] = self._won_by.get(form, 0) + weight
        self._size_bound = sum(game.weight_of.values())

    def run(
        self,
        share: Share = map,
        new_shortlist: Callable[..., Shortlist] = Shortlist,
        patience: int = _PATIENCE,
    ) -> list[Opening]:
        game, clock = self._game, self._clock
        is_late = partial(clock.is_past, _LAST_RATING_BY)
        shortlist = new_shortlist(
            self._renaming, self._guesses, self._count, self._size, share, is_late
        )
        if shortlist.is_whole:
            self._size_bound = shortlist.table.least_total(self._size)
        if game.rules.guess_rule == "any" and not clock.is_past(_FREE_SHARE):
            # Where every guess is legal, an opening is one way to play freely.
            free = self._solver.solve(
                Task(), Budget(work=_CHEAP_PROOF // 4), watch=lambda _: clock.is_past(_FREE_SHARE)
            )
            self._size_bound = max(self._size_bound, free.total_bound)
        self._race(self._first_look(shortlist, patience))
        if shortlist.is_whole and not self._is_over():
            self._try_every(shortlist.table)
        elif clock.exact and not self._is_over():
            self._try_every(OpeningTable(game, game.secrets, self._guesses, share))
        return list(map(self.opening, self.leaders))

    def _is_over(self) -> bool:
        return self._clock.is_past() or self._cutoff == self._size_bound

    def _first_look(self, shortlist: Shortlist, patience: int) -> bool:
        """Give many openings a quick search each. Returns whether their proofs are cheap."""
        share = self._clock.elapsed / (self._clock.limit or 1) + _SHORTLIST_SHARE
        listed = shortlist.openings(lambda: self._clock.is_past(min(share, 1)))
        are_cheap = self._try(listed[0], Budget(work=_CHEAP_PROOF)).finished
        # Sizes say too little of large parts, so most turns go to neighbours of the best trees.
        near, fruitless = self._neighbours(shortlist), 0
        turns = (each for own in listed for each in (own, *itertools.islice(near, _NEAR_TURNS)))
        for guesses in turns:
            is_late = self._clock.is_past(0.9 if are_cheap else _FIRST_LOOK_BY)
            is_enough = len(self.leaders) == self._top and (is_late or fruitless >= patience)
            if is_enough or self._is_over():
                break
            if self._renaming.key(guesses) not in self._tried:
                budget = Budget(work=_CHEAP_PROOF) if are_cheap else Budget(math.inf, _QUICK_WORK)
                fruitless = 0 if self._try(guesses, budget) in self.leaders else fruitless + 1
        return are_cheap

    def _neighbours(self, shortlist: Shortlist) -> Iterator[tuple[str, ...]]:
        """Each time, a new neighbour of the best opening that still has one."""
        left: dict[tuple[str, ...], Iterator[tuple[str, ...]]] = {}
        spent: set[tuple[str, ...]] = set()
        while best := min(
            (t for t in self._tried.values() if t.guesses not in spent), default=None
        ):
            if best.guesses not in left:
                left[best.guesses] = iter(shortlist.neighbours(best.guesses))
            new = (g for g in left[best.guesses] if self._renaming.key(g) not in self._tried)
            if guesses := next(new, None):
                yield guesses
            else:
                spent.add(best.guesses)

    def _race(self, are_cheap: bool) -> None:
        """Until the leaders' totals are proven, ever fewer openings get ever more work."""
        work = _CHEAP_PROOF if are_cheap else _QUICK_WORK
        count = len(self._tried)
        while not all(each.finished for each in self.leaders) and not self._is_over():
            count, work = max(count // _RACE_RATIO, self._top), work * _RACE_RATIO
            is_exact = are_cheap or (self._clock.exact and count == self._top)
            for each in sorted(self._tried.values())[:count]:
                if not self._is_over():
                    self._try(each.guesses, Budget(None if is_exact else math.inf, work))

    def _try_every(self, table: OpeningTable) -> None:
        """Each opening is ruled out by the capacity of its parts, or else by the search."""
        # A renaming can turn an opening's first guess into the first of its orbit.
        starts = (
            (head, *rest)
            for head in itertools.accumulate(map(len, self._orbits[:-1]), initial=0)
            for rest in itertools.combinations(range(head + 1, self._count - 1), self._size - 2)
        )
        for others in starts if self._size > 1 else [()]:
            if self._is_over():
                return
            first = others[-1] + 1 if others else 0
            bounds = table.bounds(others, first)[: self._count - first]
            for last in np.argsort(bounds, kind="stable").tolist():
                if int(bounds[last]) * table.unit >= self._cutoff:
                    break
                self._try([self._guesses[column] for column in (*others, first + last)], Budget())
                if self._is_over():
                    return
        least = min(self.leaders[0].total, *(each.bound for each in self._tried.values()))
        self._size_bound = max(self._size_bound, least)

    def _try(self, guesses: Sequence[str], budget: Budget) -> Tried:
        """Search after `guesses` until `budget` is spent, or they are proven to be no leader."""
        key = self._renaming.key(guesses)
        if settled := self._settled(key):
            return settled
        earlier = self._tried.get(key)
        ordered = earlier.guesses if earlier else self._ordered(guesses)
        tried = self._searched(ordered, budget)
        self._tried[key] = tried = tried.joined(earlier) if earlier else tried
        others = [each for each in self.leaders if each is not earlier]
        self.leaders = sorted([*others, tried], key=lambda each: each.total)[: self._top]
        return tried

    def _searched(self, guesses: tuple[str, ...], budget: Budget) -> Tried:
        """Where the search is not needed, or finds no tree in time, plain play gives the total."""
        plain, clock = PlainPlay(self._game, guesses), self._clock
        if not (core := plain.unsettled):
            return Tried(plain.settled_total, guesses, plain.settled_total, True)
        # A long opening settles most secrets, and the search need not play it against those.
        # Under the rule of consistent guesses it must, since a core lifts that rule.
        game = self._game
        is_long = 2 * len(core) < len(game.secrets) and game.rules.guess_rule != "consistent"
        task = Task(opening=guesses, core=core if is_long else ())
        settled, bound = plain.settled_total if is_long else 0, 0
        room = self._cutoff - settled
        enough = room if room == math.inf else self._game.unscaled(int(room))

        def is_enough(now: Progress) -> bool:
            return clock.is_past() or (now.total is not None and now.total_bound >= enough)

        setting_up = len(task.core or game.secrets) * len(guesses) * _SECONDS_PER_FORCED_GUESS
        if not clock.is_past() and clock.elapsed + setting_up < clock.limit:
            solution = self._solver.solve(task, budget, watch=is_enough)
            bound = settled + solution.total_bound
            if solution.strategies:
                total = settled + solution.best.total
                return Tried(total, guesses, bound, solution.finished or total == bound)
        return Tried(plain.total, guesses, max(bound, plain.bound), False)

    def _ordered(self, guesses: Sequence[str]) -> tuple[str, ...]:
        """The parts are the same in any order, so the guess that is likeliest to win is first."""
        forms = [winning_form(self._game.rules, guess) for guess in guesses]
        wins = [self._won_by.get(f, 0) * (f not in forms[:index]) for index, f in enumerate(forms)]
        return tuple(
            guess for _, guess in sorted(zip(wins, guesses, strict=True), key=lambda p: -p[0])
        )
