"""Positions: which are the same, which guesses are legal, and what a guess leaves."""

from typing import NamedTuple

import numpy as np

from treebuild.proof.checker.compiling import compiled, inlined, pasted
from treebuild.proof.checker.floors import capacity, has_room, price_of_turns
from treebuild.proof.checker.keys import key_floor
from treebuild.proof.checker.replies import Array
from treebuild.proof.checker.scratch import Scratch, group_by_reply, part
from treebuild.proof.checker.table import ANY, FITTING, NO_CAP, GameTable
from treebuild.proof.format import NO_TREE


class ClaimedPosition(NamedTuple):
    secrets: Array  # the heaviest first
    legal: Array  # by the guess rule
    depth: int  # the guesses made
    past: tuple[int, int]  # the sum of their keys


def start_of(table: GameTable) -> ClaimedPosition:
    secrets = np.lexsort((-table.needs, -table.weights))[: np.count_nonzero(table.needs)]
    return ClaimedPosition(secrets.astype(np.uint32), table.listed, 0, (0, 0))


@inlined
def past_after(table: GameTable, position: ClaimedPosition, guess: int) -> tuple[int, int]:
    return position.past[0] + table.keys[guess, 2], position.past[1] + table.keys[guess, 3]


@inlined
def key_of(table: GameTable, secrets: Array, depth: int, past: tuple[int, int]) -> tuple[int, int]:
    """128 bits. The turn counts under a cap or a deadline, and until the guesses are free."""
    timed = table.max_depth < NO_CAP or table.within
    turn, keys = depth if timed else min(depth, table.forced_turns), table.keys
    low, high = past[0] + turn * keys[-1, 0], past[1] + turn * keys[-1, 1]
    for secret in secrets:
        low, high = low + keys[secret, 0], high + keys[secret, 1]
    return low, high


@inlined
def after(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, guess: int, secrets: Array
) -> ClaimedPosition:
    """The position in which `guess` has left `secrets`."""
    legal, depth = position.legal, position.depth + 1
    if table.rule != ANY and len(secrets):
        kept = scratch.legal[depth]
        count = _keep_legal(table.replies, table.hints, table.rule, guess, secrets[0], legal, kept)
        legal = kept[:count]
    return ClaimedPosition(secrets, legal, depth, past_after(table, position, guess))


@compiled
def _keep_legal(
    replies: Array, hints: Array, rule: int, guess: int, secret: int, legal: Array, kept: Array
) -> int:
    count, reply = 0, replies[secret, guess]
    for word in legal:
        fits = rule != FITTING or (word < len(replies) and replies[word, guess] == reply)
        # In hard mode, a reply reveals the hints that the guess and the secret share.
        for byte in range(hints.shape[1]):
            fits &= not hints[guess, byte] & hints[secret, byte] & ~hints[word, byte]
        kept[count], count = word, count + fits
    return count


@inlined
def is_avoiding(table: GameTable, secrets: Array) -> bool:
    """An avoided word is illegal while a secret that is not avoided is possible."""
    for secret in secrets:  # noqa: SIM110 (numba has no generators in `any`)
        if not table.avoided[secret]:
            return True
    return False


@inlined
def group(table: GameTable, scratch: Scratch, position: ClaimedPosition, guess: int) -> int:
    """Sort the secrets into the losing parts, for `part`. Gives their count."""
    below = position.depth + 1
    secrets, ends = scratch.secrets[below], scratch.ends[below]
    return group_by_reply(
        table.replies, guess, position.secrets, scratch.counts, scratch.order, secrets, ends
    )


@inlined
def weight_of(table: GameTable, secrets: Array) -> int:
    weight = 0
    for secret in secrets:
        weight += table.weights[secret]
    return weight


@inlined
def _floor_of(
    table: GameTable,
    scratch: Scratch,
    secrets: Array,
    depth: int,
    fanout: int,
    verdicts: Array | None,
) -> int:
    """No guess, here or further down, may make more than `fanout` parts.

    Since `verdicts` is an argument, numba compiles the floor of keys only for keys.
    """
    if verdicts is not None:
        return key_floor(table, scratch, secrets, depth, fanout)
    turns = table.max_depth - depth
    if table.max_depth < NO_CAP and not has_room(table.needs, secrets, turns, fanout):
        return NO_TREE
    return capacity(table, secrets, depth, fanout)


@inlined
def split(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, guess: int, fanout: int
) -> tuple[int, int]:
    """Write the parts and their floors. Gives their count, and the total of `guess` by them."""
    secrets, depth, below = position.secrets, position.depth, position.depth + 1
    count = group(table, scratch, position, guess)
    losing = scratch.ends[below, count]
    # A guess that neither wins nor splits makes no other legal, so a tree is as good without it.
    if count == 1 and losing == len(secrets) and depth >= table.forced_turns:
        return 0, NO_TREE
    need = table.needs[scratch.secrets[below, losing]] if losing < len(secrets) else 1
    if depth + need > table.max_depth:
        return 0, NO_TREE
    total = weight_of(table, secrets) * table.prices[guess] * price_of_turns(table, depth, 1)
    for index in range(count):
        bound = _floor_of(
            table, scratch, part(scratch, below, index), below, fanout, table.verdicts
        )
        scratch.bounds[below, index], total = bound, min(total + bound, NO_TREE)
    return count, total


@compiled
def total_of(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, guess: int, fanout: int
) -> int:
    return split(table, scratch, position, guess, fanout)[1]


@pasted
def symmetries_of(table: GameTable, scratch: Scratch, secrets: Array) -> Array:
    """Those that map `secrets` onto themselves, and so each tree onto one of the same total."""
    count = 0
    for secret in secrets:
        scratch.inside[secret] = True
    for index in range(len(table.symmetries)):
        for secret in secrets:
            if not scratch.inside[table.symmetries[index, secret]]:
                break
        else:
            scratch.fixing[count], count = index, count + 1
    for secret in secrets:
        scratch.inside[secret] = False
    return scratch.fixing[:count]
