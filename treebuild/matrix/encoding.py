"""A matrix under one set of weights, and trees from its numbers to words and back."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from treebuild.games.game import Game
from treebuild.matrix.classes import Members, in_turn
from treebuild.matrix.matrix import Matrix
from treebuild.matrix.symmetry import find_symmetry
from treebuild.search.problem import Indices, joined
from treebuild.search.structs import GUESS, IMPOSSIBLE, SPAN, WINS, WITNESS
from treebuild.tree.model import Node

# Totals fit the memo for every tree that a file can hold, with the margin below.
_MARGIN = 4
_SCALED_TURNS = 256 // _MARGIN
_PRICE_LIMIT = 1 << 20


class Encoding:
    """The problem that the search sees, and the words that its rows and columns stand for.

    A position whose total in the problem is t has a total of at least `unit * t` plus the
    `offsets` of its rows in `weight_of`, and exactly that unless weights or prices were rounded.
    """

    def __init__(self, matrix: Matrix, weight_of: Mapping[str, int]) -> None:
        self.matrix, self.rules, self.weight_of = matrix, matrix.game.rules, weight_of
        self.classes = [in_turn(matrix.game, members, weight_of) for members in matrix.classes]
        self.words = list(matrix.words)
        self._class_at = dict(zip(matrix.problem.own_column.tolist(), self.classes, strict=True))
        is_key = matrix.game.is_key
        for column, members in () if self.rules.anagram_wins or is_key else self._class_at.items():
            self.words[column] = members[0]
        weights = [sum(map(weight_of.__getitem__, members)) for members in self.classes]
        prices = list(map(matrix.game.price_of, self.words))
        self.price_unit = price_unit = _price_unit(prices)
        weight_unit = _weight_unit(weights, _largest_total(matrix.game, weights, price_unit))
        self.weight_unit = weight_unit
        self.unit, self._prices = weight_unit * price_unit, np.array(prices, object)
        cheapest = min(prices) // price_unit * price_unit
        # What the problem's totals leave out: the turns within a class, and what was rounded off.
        self.offsets = [
            self._within(members) + weight % weight_unit * cheapest
            for members, weight in zip(self.classes, weights, strict=True)
        ]
        symbols, symmetries = find_symmetry(matrix.game, weight_of, self.words)
        self.problem = replace(
            matrix.problem,
            weights=np.array([weight // weight_unit for weight in weights], np.int64),
            prices=(self._prices // price_unit).astype(np.int64),
            symbols=symbols,
            symmetries=symmetries,
        )
        self._replies: dict[tuple[int, int], str] = {}  # by column and cell

    def offset_of(self, secrets: Indices) -> int:
        return sum(map(self.offsets.__getitem__, secrets.tolist()))

    def preorder(self, nodes: Indices) -> Iterator[tuple[int, str, str]]:
        """Each node of a packed tree: its depth, the reply that leads to it, and its guess."""
        # The guesses whose subtrees are not yet over, each with the index at which it ends.
        above: list[tuple[int, int]] = []
        fields = nodes[:, [GUESS, WITNESS, WINS, SPAN]].tolist()
        for index, (guess, witness, wins, span) in enumerate(fields):
            while above and above[-1][1] <= index:
                above.pop()
            yield len(above), self._reply(above[-1][0], witness) if above else "", self.words[guess]
            if wins and not self.rules.anagram_wins:
                first, *others = self._class_at[guess]
                for depth, member in enumerate(others, len(above) + 1):
                    yield depth, self.rules.reply(first, member), member
            above.append((guess, index + span))

    def games(self, secrets: Indices, nodes: Indices) -> Iterator[tuple[str, int, int]]:
        """Each secret of a packed tree, the length of its game, and the price of its guesses."""
        cells, guesses, size = self.problem.cells, nodes[:, GUESS], self.problem.replies + 1
        parents, above = [], [(0, len(nodes))]
        for index, span in enumerate(nodes[1:, SPAN].tolist(), 1):
            while above[-1][1] <= index:
                above.pop()
            parents.append(above[-1][0])
            above.append((index, index + span))
        # A branch is a node and a reply in one number. The last is past every other.
        branches = size * np.array([*parents, len(nodes)])
        branches[:-1] += cells[nodes[1:, WITNESS], guesses[parents]]
        order = np.argsort(branches)
        branches, at = branches[order], np.zeros(len(secrets), np.intp)
        paid, length = np.zeros(len(secrets), object), 0
        while len(secrets):
            paid, length = paid + self._prices[guesses[at]], length + 1
            taken = size * at + cells[secrets, guesses[at]]
            place = np.searchsorted(branches, taken)
            over = branches[place] != taken
            for row, price in zip(secrets[over].tolist(), paid[over].tolist(), strict=True):
                for turn, member in enumerate(self.classes[row]):
                    later = 0 if self.rules.anagram_wins else turn
                    yield member, length + later, price + later
            secrets, paid, at = secrets[~over], paid[~over], order[place[~over]] + 1

    def unpack(self, nodes: Indices) -> Node:
        above: list[Node] = []
        for depth, reply, guess in self.preorder(nodes):
            above[depth:] = [Node(guess)]
            if depth:
                above[depth - 1].branches[reply] = above[depth]
        return above[0]

    def pack(self, secrets: Indices, node: Node, forced: bool = False) -> Indices:
        """A packed tree for `secrets` that follows `node`, and costs no more.

        Guesses that tell nothing are passed over, unless the first one is `forced`. A tree that
        has not been replayed may lack a branch or make an unknown guess, which is a LookupError.
        """
        problem, matrix = self.problem, self.matrix
        if len(secrets) == 1 and not forced:
            return joined(problem, secrets, int(problem.own_column[secrets[0]]), [])
        guess = matrix.column_of(node.guess) if forced else matrix.free_column_of(node.guess)
        if guess is None:
            raise LookupError(node.guess)
        parts = problem.split(secrets, guess)
        below = [
            self.pack(part, node.branches[self.rules.reply(node.guess, self.classes[part[0]][0])])
            for part in parts
        ]
        if len(parts) == 1 and np.array_equal(parts[0], secrets) and not forced:
            return below[0]
        return joined(problem, secrets, guess, below)

    def _reply(self, guess: int, secret: int) -> str:
        key = guess, self.problem.cells.item(secret, guess)
        if key not in self._replies:
            self._replies[key] = self.rules.reply(self.words[guess], self.classes[secret][0])
        return self._replies[key]

    def _within(self, members: Members) -> int:
        if len(members) == 1 or self.rules.anagram_wins:
            return 0
        return sum(turn * self.weight_of[word] for turn, word in enumerate(members))


def _price_unit(prices: list[int]) -> int:
    """The prices' common factor, or a larger unit if they have too many digits."""
    unit = math.gcd(*prices)
    return unit if max(prices) // unit < _PRICE_LIMIT else max(prices) // _PRICE_LIMIT + 1


def _largest_total(game: Game, weights: list[int], price_unit: int) -> int:
    """What the totals of the search's trees stay within, but for the margin."""
    if game.is_key:
        # A question is asked once at most, and all but a forced first one rule out a case.
        prices = sorted(map(game.price_of, game.guesses), reverse=True)
        return sum(weights) * (sum(prices[: len(weights)]) // price_unit)
    one_by_one = sum(turn * w for turn, w in enumerate(sorted(weights, reverse=True), 1))
    return max(one_by_one, sum(weights) * min(_SCALED_TURNS, len(weights) + 1))


def _weight_unit(weights: list[int], largest_total: int) -> int:
    """The weights' common factor, if every total then fits the memo.

    If not, a larger unit, to which they are rounded down: that keeps every bound true.
    """
    largest, unit = _MARGIN * largest_total, max(math.gcd(*weights), 1)
    return unit if largest // unit < IMPOSSIBLE else largest // IMPOSSIBLE + 1
