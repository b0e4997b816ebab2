"""Between a run and a checkpoint's state: writing down what it knows, and giving that back.

The state is in words, replies and scaled weights, so it does not depend on the search's numbers.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from treebuild.errors import InputError
from treebuild.matrix.scores import winning_form
from treebuild.search.frontier import Choice, PositionNode
from treebuild.search.improving import Improvement
from treebuild.search.jobs import Job
from treebuild.search.objectives import Misses
from treebuild.search.problem import PackedTree, total_of
from treebuild.search.roots import start_from
from treebuild.search.structs import IMPOSSIBLE
from treebuild.search.units import Unit
from treebuild.solve.checkpoint.state import (
    Attempt,
    Bound,
    GuessBound,
    SavedPosition,
    SavedSearch,
    State,
    escaped,
    names_in,
    preorder_to_text,
    tree_from_text,
    tree_to_text,
)
from treebuild.solve.depths import DepthTest
from treebuild.solve.runs import Run
from treebuild.solve.start import Start
from treebuild.tree.model import Node

# Counting each row as this long also keeps the file within the reader's limit on values.
_ROW_BYTES = 40
_MOST_RIVAL_TREES = 8
_LARGEST_TRIVIAL = 2
# A unit with this budget overruns at once, and so reports how to take it apart.
_OPENING_BUDGET = 1


class Naming:
    """The words for the search's columns and positions."""

    def __init__(self, start: Start) -> None:
        self._encoding = encoding = start.encoding
        self._rules, self._opening = encoding.rules, start.made
        # Not `column_of`, which may give a better guess, for which a bound need not hold.
        self._columns = {
            winning_form(self._rules, word): column
            for column, word in reversed(list(enumerate(encoding.words)))
        }

    def column(self, word: str) -> int | None:
        """The column that plays exactly as `word` does, if this engine has one."""
        return self._columns.get(winning_form(self._rules, word))

    def path(self, node: PositionNode, above: str = "") -> str:
        """Each guess and reply that leads to `node`, whose parent has the path `above`."""
        guesses = (self._encoding.words[node.parent.guess],) if node.parent else self._opening
        secret = self._encoding.classes[node.position.secrets[0]][0]
        turns = (
            f"{escaped(guess)}={escaped(self._rules.reply(guess, secret))}" for guess in guesses
        )
        return " ".join([*filter(None, [above]), *turns])

    def secrets(self, node: PositionNode) -> str:
        classes = self._encoding.classes
        words = sorted(word for row in node.position.secrets for word in classes[row])
        return " ".join(map(escaped, words))

    def scale(self, node: PositionNode) -> "Scale":
        if node.method.only_fits:
            return Scale(0, 0)
        if isinstance(node.position.objective, Misses):
            return Scale(self._encoding.weight_unit, 0)
        return Scale(self._encoding.unit, self._encoding.offset_of(node.position.secrets))


class Scale:
    """Converts the bounds at one position. Both ways round down, so a true bound stays true."""

    def __init__(self, unit: int, offset: int) -> None:
        self._unit, self._offset = unit, offset

    def to_game(self, lower: int) -> Bound:
        return None if lower >= IMPOSSIBLE else self._unit * lower + self._offset

    def to_engine(self, bound: Bound) -> int:
        if bound is None:
            return IMPOSSIBLE
        return min(max(bound - self._offset, 0) // self._unit, IMPOSSIBLE - 1) if self._unit else 0


class Recorder:
    """Writes down what a run knows, leaving out what can no longer matter."""

    def __init__(self, run: Run, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._run, self._naming = run, Naming(run.start)
        self._words = run.start.encoding.words
        self._escaped = np.array(list(map(escaped, self._words)), object)
        self._texts: WeakKeyDictionary[PackedTree, str] = WeakKeyDictionary()

    def state(self, best: Node | None, must_end: Callable[[], bool] = bool) -> State:
        """Once `must_end` is true, no further positions are added."""
        run, searches = self._run, list(self._searches())
        self._fill(searches, must_end)
        return State(
            tree_to_text(best) if best else None,
            run.cap,
            run.total_bound,
            run.worst_bound,
            [search for search, _ in searches],
        )

    def _text(self, tree: PackedTree | None) -> str | None:
        """A save may write many whole trees, so each text is kept for as long as its tree."""
        if tree and tree not in self._texts:
            self._texts[tree] = preorder_to_text(self._run.start.encoding.preorder(tree.nodes))
        return self._texts[tree] if tree else None

    def _searches(self) -> Iterator[tuple[SavedSearch, list[PositionNode]]]:
        run = self._run
        yield _search(run.start.objective.name, run.cap, run.improvement)
        for depth, test in run.depth_tests.items():
            yield _search("depth", depth, test.finding)
            if test.core:
                yield SavedSearch("depth", depth, self._naming.secrets(test.core[0])), test.core

    def _fill(
        self, searches: list[tuple[SavedSearch, list[PositionNode]]], must_end: Callable[[], bool]
    ) -> None:
        """The largest positions first, so each comes after its parent."""
        waiting: list[tuple[int, int, SavedSearch, PositionNode, str, int]] = []
        order, room = itertools.count(), self._most_bytes

        def add(search: SavedSearch, node: PositionNode, above: str, cutoff: int) -> None:
            size = len(node.position.secrets)
            heapq.heappush(waiting, (-size, next(order), search, node, above, cutoff))

        for search, roots in searches:
            for node in roots:
                add(search, node, "", IMPOSSIBLE)
        while waiting and room > 0 and not must_end():
            _, _, search, node, above, cutoff = heapq.heappop(waiting)
            cutoff = min(cutoff, node.ceiling)
            saved = self._position(node, above, cutoff)
            search.positions.append(saved)
            room -= _size(saved)
            for part, needed in _live_parts(node, cutoff):
                add(search, part, saved.path, needed)

    def _position(self, node: PositionNode, above: str, cutoff: int) -> SavedPosition:
        scale, live = self._naming.scale(node), node.lower < cutoff
        return SavedPosition(
            self._naming.path(node, above),
            scale.to_game(node.lower),
            node.levels_done,
            self._text(node.tree),
            self._bounds(node, scale, cutoff) if live else None,
            list(self._attempts(node, cutoff)) if live else [],
        )

    def _bounds(self, node: PositionNode, scale: Scale, cutoff: int) -> list[GuessBound] | None:
        """Every guess is named: one that this engine passes over may be one that another tries."""
        if node.guesses is None:
            return None
        bounds = node.bounds.clip(max=cutoff + 1)
        order = np.argsort(bounds, kind="stable")
        values, starts = np.unique(bounds[order], return_index=True)
        words = self._escaped[node.guesses[order]].tolist()
        spans = itertools.pairwise([*starts.tolist(), len(words)])
        return [
            GuessBound(scale.to_game(value), " ".join(words[start:end]))
            for value, (start, end) in zip(values.tolist(), spans, strict=True)
            if value > node.lower
        ]

    def _attempts(self, node: PositionNode, cutoff: int) -> Iterator[Attempt]:
        choices = sorted(node.choices.values(), key=lambda choice: total_of(choice.tree))
        for rank, choice in enumerate(choices):
            word, live = self._words[choice.guess], _is_live(choice, cutoff)
            # The position's own tree goes back to its guess without being repeated here.
            wanted = live and rank < _MOST_RIVAL_TREES and choice.tree is not node.tree
            tree = self._text(choice.tree) if wanted else None
            if live and choice.parts is not None:
                # Its level follows from those of the parts that get saved.
                yield Attempt(word, True, 0, tree)
            elif choice.levels_done:
                yield Attempt(word, False, choice.levels_done, tree)


def _search(
    goal: str, depth: int | None, source: Improvement
) -> tuple[SavedSearch, list[PositionNode]]:
    return SavedSearch(goal, depth, "", source.level, source.fruitless), source.roots


def _is_live(choice: Choice, cutoff: int) -> bool:
    return max(choice.lower, choice.node.bound_of(choice.guess)) < cutoff


def _live_parts(node: PositionNode, cutoff: int) -> Iterator[tuple[PositionNode, int]]:
    """The parts below `node` that still matter, each with the bound at which it would not."""
    for choice in node.choices.values() if node.lower < cutoff else ():
        if choice.parts is not None and _is_live(choice, cutoff):
            for part in choice.parts:
                if len(part.position.secrets) > _LARGEST_TRIVIAL:
                    needed = part.lower + cutoff - choice.lower
                    yield part, IMPOSSIBLE if cutoff == IMPOSSIBLE else needed


def _size(saved: SavedPosition) -> int:
    texts = [saved.path, saved.tree, *(attempt.tree for attempt in saved.attempts)]
    texts += [words for _, words in saved.bounds or ()]
    return sum(_ROW_BYTES + len(text or "") for text in texts)


def restore(run: Run, state: State, best: Node | None) -> None:
    """Give a new run what a checkpoint knows. `best` is its tree, which has been replayed.

    Positions and guesses are opened afresh by this engine, and the file only raises their bounds.
    What the engine has no place for is passed over, which costs time and never truth.
    """
    if best:
        run.adopt(run.start.pack(best))
    # Where the worst case is minimized, that tree has just set the cap.
    holds = state.depth is None or (run.cap is not None and run.cap <= state.depth)
    run.raise_bounds(state.total_bound if holds else 0, state.worst_bound)
    restorer = _Restorer(run)
    for search in state.searches:
        restorer.search(search)


class _Restorer:
    def __init__(self, run: Run) -> None:
        self._run, self._start = run, run.start
        self._naming = Naming(run.start)

    def search(self, search: SavedSearch) -> None:
        run, depth = self._run, search.depth
        if search.goal == self._start.objective.name and depth == run.cap and not search.core:
            self._source(run.improvement, search)
        elif search.goal == "depth" and depth is not None and run.is_open(depth):
            if search.core:
                self._core(run.depth_test(depth), search)
            else:
                self._source(run.depth_test(depth).finding, search)

    def _source(self, source: Improvement, search: SavedSearch) -> None:
        self._roots(source.roots, search)
        if self._run.trees is not None or search.depth is not None:
            source.resume(search.level, search.fruitless)

    def _core(self, test: DepthTest, search: SavedSearch) -> None:
        words = set(names_in(search.core))
        if size := sum(members[0] in words for members in self._start.encoding.classes):
            test.set_core(size)
        if test.core and self._naming.secrets(test.core[0]) == search.core:
            self._roots(test.core, search)

    def _roots(self, roots: list[PositionNode], search: SavedSearch) -> None:
        positions = {saved.path: saved for saved in search.positions}
        stack = [(node, "") for node in roots]
        while stack:
            node, above = stack.pop()
            if saved := positions.pop(self._naming.path(node, above), None):
                self._position(node, saved)
                for choice in node.choices.values():
                    stack += [(part, saved.path) for part in choice.parts or ()]

    def _position(self, node: PositionNode, saved: SavedPosition) -> None:
        naming, scale = self._naming, self._naming.scale(node)
        self._offer(node, saved.tree, node.parent is None and bool(self._start.first))
        if saved.bounds is not None and node.guesses is None:
            self._open(node)
        for attempt in saved.attempts:
            self._attempt(node, attempt)
        lower = scale.to_engine(saved.bound)
        bounds = dict.fromkeys([] if node.guesses is None else node.guesses.tolist(), lower)
        for bound, words in saved.bounds or ():
            columns = [c for c in map(naming.column, names_in(words)) if c is not None]
            bounds.update(dict.fromkeys(columns, scale.to_engine(bound)))
        node.raise_bounds(bounds)
        node.raise_lower(lower)
        node.levels_done = saved.level

    def _attempt(self, node: PositionNode, attempt: Attempt) -> None:
        guess = self._naming.column(attempt.guess)
        if guess is None or node.settled:
            return
        choice = node.choice(guess)
        choice.levels_done = attempt.level
        self._offer(node, attempt.tree, True)
        if attempt.opened and choice.parts is None:
            self._open(node, guess)

    def _open(self, node: PositionNode, *guess: int) -> None:
        if not node.settled:
            unit = Unit(node.position, node.method, guess, budget=_OPENING_BUDGET)
            Job(node, unit).finish(self._start.engine.run(unit))

    def _offer(self, node: PositionNode, text: str | None, forced: bool) -> None:
        if text is None:
            return
        try:
            root = tree_from_text(text)
            nodes = self._start.encoding.pack(node.position.secrets, root, forced)
        except LookupError:
            raise InputError("One of its trees lacks a branch, or has an unknown guess.") from None
        start_from(self._start.engine, node, nodes)
