"""One thread's memory, and the sorting of secrets into parts there."""

from typing import NamedTuple

import numpy as np

from treebuild.proof.checker.compiling import compiled, pasted
from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.table import ANY, GameTable
from treebuild.proof.format import MAX_GUESSES

FEW_REPLIES = 24  # So many are counted one by one.
# Guesses are rated a block at a time. A count for each reply must stay in the cache, but with one
# count for all, long runs of a row are read from memory sooner.
_BLOCK, _LONG_BLOCK = 1024, 16384


class Scratch(NamedTuple):
    """One thread's memory. What is by depth stays valid while deeper positions are looked at."""

    secrets: Array  # by depth
    legal: Array  # by depth
    ends: Array  # by depth: where each part of the last split ends in `secrets`
    bounds: Array  # by depth: what is known of each of those parts
    ratings: Array  # for an even depth, and for an odd one
    widths: Array  # by guess: it makes at most so many parts
    counts: Array  # by reply, zero between splits
    order: Array  # replies, claims or parts, for a moment
    inside: Array  # by secret, false between uses
    fixing: Array  # the symmetries of a position
    few_sizes: Array  # by [reply, guess of a block], for fewer than 256 secrets
    many_sizes: Array  # the same for more
    seen: Array  # by guess of a block: a bit for each reply
    verdict_weights: Array  # by verdict, -1 between uses. This and the rest are for keys
    leaves: Array
    cells: Array
    cases: Array


def new_scratch(table: GameTable, replies: int) -> Scratch:
    (rows, width), depths = table.replies.shape, MAX_GUESSES + 3
    counts, block = (replies, _BLOCK) if replies <= FEW_REPLIES else (1, _LONG_BLOCK)
    sizes = counts + 1, min(block, width)
    cases = 0 if table.verdicts is None else rows
    return Scratch(
        secrets=np.empty((depths, rows), np.uint32),
        legal=np.empty((depths, 0 if table.rule == ANY else width), np.uint32),
        ends=np.zeros((depths, min(rows, replies) + 1), np.uint32),
        bounds=np.empty((depths, min(rows, replies)), np.int64),
        ratings=np.empty((2, width), np.int32),
        widths=np.empty(width, np.int32),
        counts=np.zeros(replies + 1, np.uint32),
        order=np.empty(max(replies + 2, depths), np.uint32),
        inside=np.zeros(rows, np.bool_),
        fixing=np.empty(len(table.symmetries), np.uint32),
        few_sizes=np.empty(sizes, np.uint8),
        many_sizes=np.empty(sizes, np.uint16),
        seen=np.empty(0 if replies <= FEW_REPLIES else sizes[1], np.uint64),
        verdict_weights=np.full(cases, -1, np.int64),
        leaves=np.empty(2 * cases, np.int64),
        cells=np.empty((cases, 4), np.int64),
        cases=np.zeros((3, cases), np.uint32),
    )


@compiled
def group_by_reply(
    replies: Array, guess: int, secrets: Array, counts: Array, given: Array, out: Array, ends: Array
) -> int:
    """Write the losing parts to `out` and where they end to `ends`, from 1. Gives their count."""
    counts[0], count = 1, 0
    for secret in secrets:
        reply = replies[secret, np.uint32(guess)]
        given[np.uint32(count)], count = reply, count + (counts[reply] == 0)
        counts[reply] += 1
    for index in range(count):
        ends[index + 1], counts[given[index]] = ends[index] + counts[given[index]], ends[index]
    counts[0] = ends[count]  # The secret that is won goes last.
    for secret in secrets:
        reply = replies[secret, np.uint32(guess)]
        out[counts[reply]] = secret
        counts[reply] += 1
    for index in range(count):
        counts[given[index]] = 0
    return count


@pasted
def part(scratch: Scratch, depth: int, index: int) -> Array:
    return scratch.secrets[depth][scratch.ends[depth, index] : scratch.ends[depth, index + 1]]  # type: ignore[no-any-return]
