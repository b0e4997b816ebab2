"""Checks claims that a position costs at least so much.

A claim holds if every guess reaches its bound, where a part counts for its capacity or its own
claim. A part has fewer secrets or fewer forced guesses left, so no claim can rest on itself, and
if all hold then all are true, in whatever order they come.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from treebuild.errors import VerificationError
from treebuild.games.game import Game
from treebuild.proof.checker import positions
from treebuild.proof.checker import table as tables
from treebuild.proof.checker.positions import PART, Position, compiled, entry, part_of, split
from treebuild.proof.checker.table import NO_CAP, NO_TREE, Array, Table, Watch
from treebuild.proof.format import Proof
from treebuild.tree.model import Options

Bounds = dict[tuple[int, int], int]


def proven_bounds(
    game: Game, options: Options, proof: Proof, within: int | None, threads: int, watch: Watch
) -> tuple[int, int]:
    """Bounds on the total of any tree `within` so many guesses, and on any tree's worst case."""
    replies = tables.plain_replies(game, options, threads, watch)
    table, unit, tail = tables.make_table(game, options, proof, *replies)
    total, worst = 0, 1
    for max_depth, stated, claims in proof.sections:
        cap = NO_CAP if max_depth is None else min(max_depth, NO_CAP)
        bound = _check(table._replace(max_depth=cap), claims, threads, watch)
        if stated != (None if bound == NO_TREE else unit * (bound + tail)):
            raise VerificationError("It states a bound that is not the one of its claims.")
        if stated is None:
            worst = max(worst, cap + 1)
        elif cap >= (NO_CAP if within is None else min(within, NO_CAP)):
            total = max(total, stated)  # Trees within a lower cap are among those within this one.
    return total, worst


def _check(table: Table, claims: Array, threads: int, watch: Watch) -> int:
    start, named = positions.start_of(table), np.zeros((len(claims), 3), np.int64)
    ends = [*range(128, len(claims), 128), len(claims)]

    def each(work: Callable[[int, int], int], doing: str, flaw: str) -> None:
        with ThreadPoolExecutor(threads) as pool:
            for end, failed in zip(ends, pool.map(work, [0, *ends], ends), strict=True):
                if failed >= 0:
                    raise VerificationError(f"Its claim {failed} {flaw}.")
                watch(doing, end, len(claims))

    each(partial(_name, table, start, claims, named), "Finding the positions", "is malformed")
    judge = partial(_judge, table, start, claims, named, _by_key(named))
    each(judge, "Checking the claims", "does not follow from the rules and the other claims")
    return int(named[0, 2])


@compiled
def locate(table: Table, start: Position, claims: Array, index: int) -> Position:
    """Claim 0 is about the start, and any other about a part of an earlier claim's position."""
    path, depth = np.empty(255, np.int64), 0
    while index:
        parent, guess, reply = claims[index, 0], claims[index, 1], claims[index, 2]
        in_range = 0 <= parent < index and 0 <= guess < table.replies.shape[1] and reply > 0
        if not in_range or depth == len(path):
            return Position(start.secrets[:0], start.legal, 0, start.past)
        path[depth], index, depth = index, parent, depth + 1
    for step in range(depth - 1, -1, -1):
        start = part_of(table, start, claims[path[step], 1], claims[path[step], 2])
    return start


@entry
def _name(table: Table, start: Position, claims: Array, named: Array, first: int, end: int) -> int:
    """Write each claim's key, and its bound: capacity plus gain. Gives a malformed claim, or -1.

    Keys have 128 bits, drawn afresh for each check, so nobody can make two positions share one.
    """
    for index in range(first, end):
        position, bound = locate(table, start, claims, index), claims[index, 3]
        if not len(position.secrets) or not 0 <= bound <= NO_TREE:
            return index
        low, high = position.past
        for rank, secret in enumerate(position.secrets):
            low, high = low + table.keys[secret, 0], high + table.keys[secret, 1]
            bound += table.weights[secret] * table.turn_of[rank]
        named[index, 0], named[index, 1], named[index, 2] = low, high, min(bound, NO_TREE)
    return -1


@entry
def _by_key(named: Array) -> Bounds:
    return {(named[index, 0], named[index, 1]): named[index, 2] for index in range(len(named))}


@entry
def _judge(
    table: Table, start: Position, claims: Array, named: Array, bounds: Bounds, first: int, end: int
) -> int:
    """A claim that does not hold, or -1."""
    parts, slots = np.empty(len(start.secrets), PART), np.zeros(table.reply_count, np.int64)
    for index in range(first, end):
        position, claimed = locate(table, start, claims, index), named[index, 2]
        guesses = positions.guesses_at(table, position)
        quick = positions.quick_totals(table, position.secrets, guesses)
        for guess in guesses:
            if quick[guess] < claimed:
                count, total = split(table, position, guess, parts, slots)
                for part in parts[:count]:
                    if total < claimed:
                        total += max(bounds.get((part["low"], part["high"]), 0) - part["bound"], 0)
                if total < claimed:
                    return index
    return -1
