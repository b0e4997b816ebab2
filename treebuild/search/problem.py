"""A game as the search sees it, and the plain data that goes into and comes out of a search."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from treebuild.search.objectives import TOTAL, Method, Objective
from treebuild.search.structs import ANY, FEW_REPLIES, GUESS, HEIGHT, IMPOSSIBLE, SPAN, WITNESS

Indices: TypeAlias = NDArray[np.int32]
Totals: TypeAlias = NDArray[np.int64]

_MOST_GROWN = 14


@dataclass(frozen=True, eq=False)
class Problem:
    """Secrets are rows, and guesses are columns. A cell of 0 is a win.

    Each secret has its own column, and no column wins twice. In a key no column wins, and the
    columns go cheapest first. Only the first `columns` may be chosen; copies of the last of them
    fill its vector, and those beyond can only be forced.
    """

    cells: NDArray[Any]
    columns: int
    own_column: Indices
    verdicts: Indices  # by secret, in a key; empty in any other game
    weights: Totals
    prices: Totals
    needs: Indices  # the turns that each secret takes once it is the only one left
    replies: int  # the highest cell
    most_parts: Indices  # by vector of columns: one more than its highest cell
    guess_rule: int
    # Hard mode: by [guess, word], bits such that a guess is legal only if it has every bit that an
    # earlier guess shares with the secret.
    hints: Totals
    # Ultra: by [guess, other guess], the reply if the other were the secret, and 0 if it cannot be.
    as_secrets: NDArray[Any]
    # An avoided column is illegal while an innocent row is possible, and is no such row's own.
    avoided: NDArray[np.bool_]
    innocent: NDArray[np.bool_]
    # By [guess, place], where some orders of the places and renamings of the symbols leave the game
    # as it is. Otherwise there are no places. Symbols of one kind, which may all be swapped, have
    # consecutive numbers, and the least names the kind.
    symbols: NDArray[np.uint8]
    # A row is an order, and then by symbol the kind that it becomes. The first changes nothing.
    symmetries: NDArray[np.uint8]
    # By secret, if a guess at it either wins or tells nothing: a number that it shares with its
    # equal rows, and else 0. Empty where there is none, or where the rules for them do not hold.
    blind: Indices
    # By secret, the endgames that it is in, and then a 0. They are found when first asked for.
    endgames: Callable[[], Indices]

    @property
    def ending(self) -> str:
        """The folder of kernels that knows when this game is over."""
        return "questions" if self.verdicts.size else "guesses"

    @property
    def endgames_lead(self) -> bool:
        """Whether endgames decide the depth, and so steer a search for it.

        With few replies and any guess legal, sheer numbers decide, and endgames only add a bound.
        """
        return self.ending == "guesses" and (self.guess_rule != ANY or self.replies > FEW_REPLIES)

    def prices_for(self, method: Method) -> Totals:
        """A search for depth takes all guesses alike."""
        return self.prices if method.counts_guesses else self._even_prices

    def weights_for(self, method: Method) -> Totals:
        """In a steep race a secret weighs what the last turn that it needs would cost."""
        if method.counts_guesses:
            return self.weights
        return self._no_weights if method.only_fits else self._steep_weights

    @cached_property
    def _even_prices(self) -> Totals:
        return np.ones_like(self.prices)

    @cached_property
    def _no_weights(self) -> Totals:
        return np.zeros_like(self.weights)

    @cached_property
    def _steep_weights(self) -> Totals:
        last_turns = self.needs.astype(np.int64).clip(max=_MOST_GROWN)
        return np.asarray(Method.STEEP_RACE.growth ** (last_turns - 1), np.int64)

    def heaviest_first(self, secrets: Indices) -> Indices:
        return secrets[np.lexsort((secrets, -self.weights[secrets]))]

    def neediest_first(self, secrets: Indices) -> Indices:
        return secrets[np.argsort(-self.needs[secrets], kind="stable")]

    def split(self, secrets: Indices, guess: int) -> list[Indices]:
        """The parts in which the game goes on, each in the order of `secrets`."""
        replies = self.cells[secrets, guess]
        order = np.argsort(replies, kind="stable")
        parts = np.split(secrets[order], np.flatnonzero(np.diff(replies[order])) + 1)
        if self.verdicts.size:
            return [part for part in parts if np.ptp(self.verdicts[part])]
        return parts[1:] if replies[order[0]] == 0 else parts


@dataclass(frozen=True, eq=False)
class Position:
    """The secrets left, heaviest first, the guesses that led there, and the turns left.

    It is `whole` if it has every secret that fits those guesses, as symmetry requires. If not, it
    is a core, and the rule of consistent guesses is lifted: the other secrets would be legal.
    """

    secrets: Indices
    path: tuple[int, ...]
    turns: int
    whole: bool = True
    objective: Objective = TOTAL

    def after(self, guess: int, secrets: Indices) -> "Position":
        return Position(secrets, (*self.path, guess), self.turns - 1, self.whole, self.objective)


@dataclass(frozen=True, eq=False)
class PackedTree:
    """A tree for a position, as rows of the fields that `structs` names, and its total."""

    nodes: Indices
    total: int

    @property
    def guess(self) -> int:
        return int(self.nodes[0, GUESS])

    @property
    def height(self) -> int:
        return int(self.nodes[0, HEIGHT])


def total_of(tree: PackedTree | None) -> int:
    return tree.total if tree else IMPOSSIBLE


def subtrees(nodes: Indices) -> Iterator[Indices]:
    start = 1
    while start < len(nodes):
        end = start + int(nodes[start, SPAN])
        yield nodes[start:end]
        start = end


def subtrees_for(problem: Problem, nodes: Indices, parts: Sequence[Indices]) -> list[Indices]:
    """The subtree that `nodes` has for each part of its first guess."""
    replies = problem.cells[:, nodes[0, GUESS]]
    by_reply = {replies[subtree[0, WITNESS]]: subtree for subtree in subtrees(nodes)}
    return [by_reply[replies[part[0]]] for part in parts]


def joined(problem: Problem, secrets: Indices, guess: int, below: Sequence[Indices]) -> Indices:
    """The nodes of the tree that makes `guess`, and goes on as `below` does."""
    won = secrets[problem.own_column[secrets] == guess]
    heights = [1, *problem.needs[won], *(subtree[0, HEIGHT] + 1 for subtree in below)]
    top = [guess, secrets[0], len(won), 1 + sum(map(len, below)), max(heights)]
    return np.concatenate([np.array([top], np.int32), *below])
