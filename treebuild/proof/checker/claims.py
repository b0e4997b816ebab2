"""Checks claims that a position costs at least so much.

A claim holds if every guess reaches its bound, where a part counts for its floor, its own claim,
or a glance at it. A part has fewer secrets or fewer forced guesses left, so no claim can rest on
itself, and if all hold then all are true, in whatever order they come.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from treebuild.errors import VerificationError
from treebuild.games.game import Game
from treebuild.proof.checker import positions
from treebuild.proof.checker.compiling import compiled, entry, inlined, pasted
from treebuild.proof.checker.floors import capacity, price_of_turns
from treebuild.proof.checker.keys import is_decided
from treebuild.proof.checker.positions import (
    ClaimedPosition,
    after,
    forced_turns,
    key_of,
    split,
)
from treebuild.proof.checker.rating import SPREAD, rate
from treebuild.proof.checker.replies import Array, Watch
from treebuild.proof.checker.scratch import Scratch, new_scratch, part
from treebuild.proof.checker.table import NO_CAP, GameTable, make_table, weight_unit
from treebuild.proof.format import GLANCED, MAX_GUESSES, NO_TREE, Proof
from treebuild.tree.model import Options

_CLAIMS_AT_ONCE = 256


def check_sections(game: Game, options: Options, proof: Proof, threads: int, watch: Watch) -> None:
    """Raise VerificationError unless what each section states follows from its claims."""
    table, tail = make_table(game, options, proof, watch)
    unit, replies = weight_unit(game, options, proof), int(table.replies.max())
    for max_depth, stated, claims, within in proof.sections:
        own = table._replace(
            max_depth=min(NO_CAP if max_depth is None else max_depth, NO_CAP),
            within=min(within or 0, NO_CAP),
            weights=table.weights * (stated is not None),  # Whether a tree fits needs no weights.
            prices=np.ones_like(table.prices) if within else table.prices,
        )
        bound = _check(own, replies, claims, proof.unit is None, threads, watch)
        in_game = unit * bound if within else unit * proof.price_unit * bound + tail
        if bound < NO_TREE and (stated is None or stated > in_game):
            raise VerificationError("It states a bound that is above the one of its claims.")


def _check(
    table: GameTable, replies: int, claims: Array, by_gains: bool, threads: int, watch: Watch
) -> int:
    """The bound of the first claim, once all are found to hold."""
    start, named = positions.start_of(table), np.zeros((len(claims), 3), np.int64)
    ends, own = (
        [*range(_CLAIMS_AT_ONCE, len(claims), _CLAIMS_AT_ONCE), len(claims)],
        threading.local(),
    )

    def each(work: Callable[..., int], more: object, doing: str, flaw: str) -> None:
        def job(first: int, end: int) -> int:
            if not hasattr(own, "scratch"):
                own.scratch = new_scratch(table, replies)
            return work(table, own.scratch, start, claims, named, more, first, end)

        with ThreadPoolExecutor(threads) as pool:
            try:
                for end, failed in zip(ends, pool.map(job, [0, *ends], ends), strict=True):
                    if failed >= 0:
                        raise VerificationError(f"Its claim {failed} {flaw}.")
                    watch(doing, end, len(claims))
            finally:
                pool.shutdown(cancel_futures=True)

    each(_name, by_gains, "Finding the positions", "is malformed")
    by_key = np.zeros((2 << len(claims).bit_length(), 3), np.int64)
    _file(named, by_key)
    each(_judge, by_key, "Checking the claims", "does not follow from the rules and the others")
    return int(named[0, 2])


@compiled
def _locate(
    table: GameTable,
    scratch: Scratch,
    known: ClaimedPosition,
    known_as: int,
    claims: Array,
    index: int,
) -> ClaimedPosition:
    """The position of a claim, from that of the claim `known_as` above it; empty if malformed."""
    path, steps, position = scratch.order, 0, known
    while index != known_as:
        parent, guess, reply = claims[index, 0], claims[index, 1], claims[index, 2]
        in_range = 0 <= parent < index and 0 <= guess < len(table.prices) and reply > 0
        if not in_range or known.depth + steps == MAX_GUESSES:
            return ClaimedPosition(known.secrets[:0], known.legal, 0, known.past)
        path[steps], index, steps = index, parent, steps + 1
    for step in range(steps - 1, -1, -1):
        guess, reply = claims[path[step], 1], claims[path[step], 2]
        secrets, size = scratch.secrets[position.depth + 1], 0
        for secret in position.secrets:
            secrets[size], size = secret, size + (table.replies[secret, guess] == reply)
        position = after(table, scratch, position, guess, secrets[:size])
    return position


@inlined
def _parent_of(claims: Array, index: int) -> int:
    return min(max(claims[index, 0], 0), max(index - 1, 0))


@entry
def _name(
    table: GameTable,
    scratch: Scratch,
    start: ClaimedPosition,
    claims: Array,
    named: Array,
    by_gains: bool,
    first: int,
    end: int,
) -> int:
    """Write each claim's key and bound. Gives a malformed claim, or -1."""
    parent, above = 0, start
    for index in range(first, end):
        if _parent_of(claims, index) != parent:
            parent = _parent_of(claims, index)
            above = _locate(table, scratch, start, 0, claims, parent)
        position, bound = _locate(table, scratch, above, parent, claims, index), claims[index, 3]
        if not len(position.secrets) or not 0 <= bound <= NO_TREE:
            return index
        if is_decided(table.verdicts, position.secrets):
            return index
        if by_gains:
            bound += capacity(table, position.secrets, position.depth, table.most_parts)
        low, high = key_of(table, position.secrets, position.depth, position.past)
        named[index, 0], named[index, 1], named[index, 2] = low, high, min(bound, NO_TREE)
    return -1


@inlined
def _slot_of(by_key: Array, low: int, high: int) -> int:
    """In a hash table of keys and bounds, the key's slot, or an empty one whose bound is 0."""
    slot = low & len(by_key) - 1
    while by_key[slot, 2] and (by_key[slot, 0] != low or by_key[slot, 1] != high):
        slot = slot + 1 & len(by_key) - 1
    return slot


@entry
def _file(named: Array, by_key: Array) -> None:
    for index in range(len(named)):
        slot = _slot_of(by_key, named[index, 0], named[index, 1])
        by_key[slot, 0], by_key[slot, 1] = named[index, 0], named[index, 1]
        by_key[slot, 2] = max(by_key[slot, 2], named[index, 2])


@entry
def _judge(
    table: GameTable,
    scratch: Scratch,
    start: ClaimedPosition,
    claims: Array,
    named: Array,
    by_key: Array,
    first: int,
    end: int,
) -> int:
    """A claim that does not hold, or -1."""
    parent, above = 0, start
    for index in range(first, end):
        if _parent_of(claims, index) != parent:
            parent = _parent_of(claims, index)
            above = _locate(table, scratch, start, 0, claims, parent)
        position = _locate(table, scratch, above, parent, claims, index)
        if not _holds(table, scratch, by_key, position, named[index, 2]):
            return index
    return -1


@pasted
def _holds(
    table: GameTable, scratch: Scratch, by_key: Array, position: ClaimedPosition, claimed: int
) -> bool:
    is_free, fanout = position.depth >= forced_turns(table), table.most_parts
    is_low = is_free and claimed <= _two_turns(table, position)
    if is_low and _by_winners(table, scratch, position, fanout)[0] >= claimed:
        return True
    base, unit = rate(table, scratch, position, fanout, scratch.widths)
    ratings, enough = (
        scratch.ratings[position.depth % 2],
        min(-((base - claimed) // unit), 2 * SPREAD),
    )
    if _least(ratings) >= enough:
        return True
    fanout = _fanout_of(table, scratch, position) if is_free else fanout
    symmetries = positions.symmetries_of(table, scratch, position.secrets)
    for guess in range(len(ratings)):
        if ratings[guess] < enough:
            for symmetry in symmetries[: len(symmetries) * is_free]:
                if table.symmetries[symmetry, guess] < guess:
                    break
            else:
                if not _reaches(table, scratch, by_key, position, guess, fanout, claimed):
                    return False
    return True


@inlined
def _least(ratings: Array) -> int:
    least = np.int32(2 * SPREAD)
    for guess in range(len(ratings)):
        least = min(least, ratings[guess])
    return least  # type: ignore[return-value]


@pasted
def _fanout_of(table: GameTable, scratch: Scratch, position: ClaimedPosition) -> int:
    """The most parts that a guess makes. None makes more of a subset, or becomes legal again."""
    fanout = 1
    for guess in position.legal:
        if scratch.widths[guess] > fanout:
            fanout = max(fanout, positions.group(table, scratch, position, guess))
            if fanout == table.most_parts:
                break
    return fanout


@pasted
def _reaches(
    table: GameTable,
    scratch: Scratch,
    by_key: Array,
    position: ClaimedPosition,
    guess: int,
    fanout: int,
    claimed: int,
) -> bool:
    """Whether `guess` totals `claimed` or more: by floors, then by claims, then by glances."""
    count, total = split(table, scratch, position, guess, fanout)
    depth, past = position.depth + 1, positions.past_after(table, position, guess)
    bounds, is_free = scratch.bounds[depth], depth >= forced_turns(table)
    for index in range(count):
        secrets = part(scratch, depth, index)
        if total < claimed and (len(secrets) > 2 or not is_free):  # A glance solves a pair.
            low, high = key_of(table, secrets, depth, past)
            gain = max(by_key[_slot_of(by_key, low, high), 2] - bounds[index], 0)
            bounds[index], total = bounds[index] + gain, total + gain
    done = (len(position.secrets) if table.within == depth + 1 else GLANCED) * count + count
    while total < claimed and is_free:
        turn = 0  # The largest part goes first, since its bound rises most.
        for index in range(count):
            rank = len(part(scratch, depth, index)) * count + index
            turn = max(turn, rank if rank < done else 0)
        if not turn:
            break
        done, index = turn, turn % count
        below = after(table, scratch, position, guess, part(scratch, depth, index))
        wanted = bounds[index] + claimed - total
        total += max(_glance(table, scratch, below, fanout, wanted) - bounds[index], 0)
    return total >= claimed


@pasted
def _glance(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, fanout: int, wanted: int
) -> int:
    """The least total of any guess by the floors of its parts, or at least `wanted`."""
    if is_decided(table.verdicts, position.secrets):
        return 0
    bound, is_least = _by_winners(table, scratch, position, fanout)
    if is_least or bound >= wanted:
        return bound
    base, unit = rate(table, scratch, position, fanout, scratch.widths[:0])
    ratings = scratch.ratings[position.depth % 2]
    bound = base + unit * _least(ratings)
    leaves_out = (
        unit > 1 or len(scratch.seen) or table.max_depth < NO_CAP or table.verdicts is not None
    )
    if not leaves_out and 16 * len(position.legal) >= len(ratings):
        return min(bound, NO_TREE)
    least = min(wanted, NO_TREE)
    for guess in range(len(ratings)):
        if ratings[guess] < 2 * SPREAD and base + unit * ratings[guess] < least:
            least = min(least, split(table, scratch, position, guess, fanout)[1])
    return least


@pasted
def _by_winners(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, fanout: int
) -> tuple[int, bool]:
    """For a few secrets, a bound from the guesses that win, and whether one of them has it.

    Any other guess costs each secret two turns.
    """
    secrets, least = position.secrets, NO_TREE
    if len(secrets) > fanout + 2 or table.verdicts is not None:
        return 0, False
    avoiding = positions.is_avoiding(table, secrets)
    for secret in secrets:
        for guess in table.winners[table.winners_start[secret] : table.winners_start[secret + 1]]:
            if not table.bars[int(avoiding), guess]:
                least = min(least, split(table, scratch, position, guess, fanout)[1])
    twice = _two_turns(table, position)
    return min(least, twice), least <= twice


@pasted
def _two_turns(table: GameTable, position: ClaimedPosition) -> int:
    return positions.weight_of(table, position.secrets) * price_of_turns(table, position.depth, 2)
