"""Where a search starts: the task's opening, played by the plain rules, and what that leaves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from treebuild.matrix.encoding import Encoding
from treebuild.search.engine import Engine
from treebuild.search.frontier import PositionNode
from treebuild.search.objectives import TOTAL, Method, Misses
from treebuild.search.problem import Indices, Position
from treebuild.search.roots import root_node
from treebuild.search.structs import HEIGHT, IMPOSSIBLE, NO_CAP
from treebuild.solve.task import Task
from treebuild.tree.model import Figures, Node


class Start:
    """The `positions` to search. Depths and totals here are the task's: they count the opening."""

    def __init__(self, task: Task, encoding: Encoding, engine: Engine) -> None:
        self.task, self.encoding, self.engine = task, encoding, engine
        matrix, self._game = encoding.matrix, encoding.matrix.game
        self.secrets = list(task.core or matrix.secrets)
        for guess, reply in task.history[len(matrix.history) :]:
            self.secrets = self._game.split(self.secrets, guess)[reply]
        self.made = (*(turn.guess for turn in task.history), *task.opening)
        self.objective = TOTAL
        if task.within is not None:
            assert encoding.problem.needs.max() == 1, "misses are counted secret by secret"
            self.objective = Misses(len(task.history) + task.within)
        self.first: dict[int, list[str]] = {}  # by column, the first guesses that it stands for
        for word in task.first_from:
            self.first.setdefault(self._column(word), []).append(word)
        self.positions: list[Position] = []
        # For each position, the replies to the opening that lead there.
        self._paths: list[tuple[str, ...]] = []
        self.fixed_depth = self._fixed_total = 0
        self._fixed_games: dict[str, tuple[int, int]] = {}  # each one's length and price
        self._opening = self._play(self.secrets, (), 0)

    def roots(self, method: Method, depth: int | None, top: int = 0) -> list[PositionNode]:
        """A node for each position, with no game longer than `depth`."""
        return [self.root(self.capped(each, depth), method, top) for each in self.positions]

    def root(self, position: Position, method: Method, top: int = 0) -> PositionNode:
        if method is Method.SOLVE:
            position = replace(position, objective=self.objective)
        return root_node(self.engine, position, method, sorted(self.first), top)

    def capped(self, position: Position, depth: int | None) -> Position:
        turns = NO_CAP if depth is None else min(depth - len(self.task.opening), NO_CAP)
        return replace(position, turns=turns)

    def least_depth(self) -> int:
        """The least depth that has the capacity for every position."""
        depth, appraise = self.fixed_depth, self.engine.appraise
        for position in self.positions:
            depth = max(depth, len(self.task.opening) + 1)
            while appraise(self.capped(position, depth), Method.FIT).lower == IMPOSSIBLE:
                depth += 1
        return depth

    def total(self, of_positions: int) -> int:
        """The task's total, or a bound on it, from the sum over the positions."""
        return self.encoding.unit * of_positions + self._fixed_total

    def misses(self, of_positions: int) -> int:
        """The same for its misses. A position that starts past the deadline is missed whole."""
        within, opening = self.task.within or 0, self.task.opening
        if len(opening) <= within:
            return self.encoding.weight_unit * of_positions
        in_time = {secret for secret, game in self._fixed_games.items() if game[0] <= within}
        return sum(self.encoding.weight_of[each] for each in self.secrets if each not in in_time)

    def depth(self, trees: Sequence[Indices]) -> int:
        heights = (len(self.task.opening) + int(nodes[0, HEIGHT]) for nodes in trees)
        return max([self.fixed_depth, *heights])

    def unpack(self, trees: Sequence[Indices], first: str = "") -> Node:
        """The opening, followed by a tree for each position. `first` names its first column."""
        subtrees = dict(zip(self._paths, map(self.encoding.unpack, trees), strict=True))
        if self.first:
            return Node(first or self.first[int(trees[0][0, 0])][0], subtrees[()].branches)

        def filled(node: Node, path: tuple[str, ...]) -> Node:
            below = {reply: filled(each, (*path, reply)) for reply, each in node.branches.items()}
            return subtrees.get(path) or Node(node.guess, below)

        return filled(self._opening, ())

    def pack(self, root: Node) -> list[Indices]:
        """What a tree that starts with the opening does at each position."""
        trees = []
        for position, path in zip(self.positions, self._paths, strict=True):
            node = root
            for reply in path:
                node = node.branches[reply]
            trees.append(self.encoding.pack(position.secrets, node, bool(self.first)))
        return trees

    def measure(self, trees: Sequence[Indices]) -> Figures:
        """Those of `unpack(trees)`, in the exact weights."""
        games, weight_of = self._games(trees), self.encoding.weight_of
        total = sum(weight_of[secret] * games[secret][1] for secret in self.secrets)
        return Figures.of(self._game, total, {secret: games[secret][0] for secret in self.secrets})

    def missed(self, trees: Sequence[Indices]) -> int:
        """The exact weight of the secrets that take `unpack(trees)` more turns than `within`."""
        within, weight_of = self.task.within or NO_CAP, self.encoding.weight_of
        games = self._games(trees).items()
        return sum(weight_of[secret] for secret, (length, _) in games if length > within)

    def _games(self, trees: Sequence[Indices]) -> dict[str, tuple[int, int]]:
        opening = self.task.opening
        games, prices = dict(self._fixed_games), list(map(self._game.price_of, opening))
        before, paid = len(opening), sum(prices)
        for position, nodes in zip(self.positions, trees, strict=True):
            for secret, length, price in self.encoding.games(position.secrets, nodes):
                games[secret] = before + length, paid + price
        return games

    def _play(self, secrets: list[str], path: tuple[str, ...], paid: int) -> Node:
        """The forced guesses from the replies `path` on. A node with no guess awaits the search."""
        opening, encoding = self.task.opening, self.encoding
        if len(path) < len(opening):
            guess = opening[len(path)]
        else:
            rows = {encoding.matrix.row_of[secret] for secret in secrets}
            members = encoding.classes[min(rows)]
            if len(rows) > 1 or len(secrets) == len(members) or self._game.rules.anagram_wins:
                self._add_position(np.fromiter(rows, np.int32), path)
                return Node("")
            # One of this class has been guessed, so the rest can only be tried in turn.
            guess = next(word for word in members if word in secrets)
        price, outcome = self._game.price_of(guess), self._game.outcome(secrets, guess)
        self._fixed_total += price * sum(map(encoding.weight_of.__getitem__, secrets))
        self.fixed_depth, paid = max(self.fixed_depth, len(path) + 1), paid + price
        self._fixed_games.update(dict.fromkeys(outcome.ended, (len(path) + 1, paid)))
        parts = outcome.open.items()
        return Node(guess, {reply: self._play(p, (*path, reply), paid) for reply, p in parts})

    def _add_position(self, rows: Indices, path: tuple[str, ...]) -> None:
        rows, made = self.encoding.problem.heaviest_first(rows), map(self._column, self.made)
        self.positions.append(Position(rows, tuple(made), NO_CAP, whole=not self.task.core))
        self._paths.append(path)
        self._fixed_total += self.encoding.offset_of(rows)

    def _column(self, word: str) -> int:
        column = self.encoding.matrix.column_of(word)
        if column is None:
            raise LookupError(f"{word!r} is not among the forced guesses of this matrix")
        return column
