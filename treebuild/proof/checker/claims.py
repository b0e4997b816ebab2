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
from treebuild.proof.checker.endgames import outlasts
from treebuild.proof.checker.floors import capacity, price_of_turns
from treebuild.proof.checker.keys import is_decided
from treebuild.proof.checker.positions import (
    ClaimedPosition,
    after,
    key_of,
    split,
    total_of,
)
from treebuild.proof.checker.rating import SPREAD, rate, rate_by_members
from treebuild.proof.checker.replies import Array, Watch
from treebuild.proof.checker.scratch import Scratch, new_scratch, part
from treebuild.proof.checker.table import ANY, NO_CAP, GameTable, make_table, weight_unit
from treebuild.proof.format import GLANCED, MAX_ENDGAME_SIZE, MAX_GUESSES, NO_TREE, Proof, Section
from treebuild.tree.model import Options

_CLAIMS_AT_ONCE = 256
_CHEAP_CELLS = 24_000
_REPLIES_FOR_MEMBERS = 8
_NO_TICKET = (1 << 62) - 1


def check_sections(game: Game, options: Options, proof: Proof, threads: int, watch: Watch) -> None:
    """Raise VerificationError unless what each section states follows from its claims."""
    table, tail = make_table(game, options, proof, watch)
    unit, standing = weight_unit(game, options, proof), table.needs[: len(table.replies) - 1] > 0
    replies = max(int(table.replies[:-1].max(axis=1)[standing].max()), 1)
    for section in proof.sections:
        max_depth, stated, within = section.max_depth, section.bound, section.within
        own = table._replace(
            max_depth=min(NO_CAP if max_depth is None else max_depth, NO_CAP),
            within=min(within or 0, NO_CAP),
            weights=table.weights * (stated is not None),  # Whether a tree fits needs no weights.
            prices=np.ones_like(table.prices) if within else table.prices,
        )
        bound = _check(own, replies, section.claims, proof.unit is None, threads, watch)
        _check_endgames(own, replies, section, watch)
        in_game = unit * bound if within else unit * proof.price_unit * bound + tail
        if bound < NO_TREE and (stated is None or stated > in_game):
            raise VerificationError("It states a bound that is above the one of its claims.")


def _check_endgames(table: GameTable, replies: int, section: Section, watch: Watch) -> None:
    """A claim with the bound `-k` says that no tree fits, because of the `k`th endgame."""
    start, scratch = positions.start_of(table), new_scratch(table, replies)
    naming, checked = np.flatnonzero(section.claims[:, 3] < 0).tolist(), set()
    for done, index in enumerate(naming):
        size, legal_count, depth = _place(table, scratch, start, section.claims, index)
        secrets = scratch.secrets[depth, :size] if depth else start.secrets
        is_any = table.rule == ANY or not depth
        legal = start.legal if is_any else scratch.legal[depth, :legal_count]
        number, is_free = -1 - int(section.claims[index, 3]), depth >= table.forced_turns
        members = section.endgames[number] if number < len(section.endgames) else ()
        is_there = len(set(members).intersection(secrets.tolist())) == len(members)
        is_there &= 0 < len(members) <= MAX_ENDGAME_SIZE
        if not (is_there and is_free and table.max_depth < NO_CAP and table.verdicts is None):
            raise VerificationError(f"Its claim {index} is malformed.")
        if (question := (number, depth, is_any or legal.tobytes())) not in checked:
            if not outlasts(table, members, legal, table.max_depth - depth):
                raise VerificationError(f"Its claim {index} does not follow from its endgame.")
            checked.add(question)
        watch("Checking the endgames", done + 1, len(naming))


def _check(
    table: GameTable, replies: int, claims: Array, by_gains: bool, threads: int, watch: Watch
) -> int:
    """The bound of the first claim, once all that name no endgame are found to hold."""
    start, named = positions.start_of(table), np.zeros((len(claims), 3), np.int64)
    ends = [*range(_CLAIMS_AT_ONCE, len(claims), _CLAIMS_AT_ONCE), len(claims)]
    own = threading.local()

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
    slots = np.zeros(2 << len(claims).bit_length(), np.uint32)
    _file(slots, named)
    each(_judge, slots, "Checking the claims", "does not follow from the rules and the others")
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


@entry
def _place(
    table: GameTable, scratch: Scratch, start: ClaimedPosition, claims: Array, index: int
) -> tuple[int, int, int]:
    """Leave a claim's position in `scratch`. Gives its size, its legal guesses and its depth."""
    position = _locate(table, scratch, start, 0, claims, index)
    return len(position.secrets), len(position.legal), position.depth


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
        if not len(position.secrets) or bound > NO_TREE:
            return index
        if is_decided(table.verdicts, position.secrets):
            return index
        if bound < 0:
            bound = NO_TREE
        elif by_gains:
            bound += capacity(table, position.secrets, position.depth, table.most_parts)
        low, high = key_of(table, position.secrets, position.depth, position.past)
        named[index, 0], named[index, 1], named[index, 2] = low, high, min(bound, NO_TREE)
    return -1


@inlined
def _slot_of(slots: Array, named: Array, low: int, high: int) -> int:
    """`slots` is a hash table of claims. Gives the slot of this key, or an empty one, with a 0."""
    slot = low & len(slots) - 1
    while slots[slot] and (named[slots[slot], 0] != low or named[slots[slot], 1] != high):
        slot = slot + 1 & len(slots) - 1
    return slot


@entry
def _file(slots: Array, named: Array) -> None:
    """Of several claims on one position, keep the highest. Nothing rests on the first claim."""
    for index in range(1, len(named)):
        slot = _slot_of(slots, named, named[index, 0], named[index, 1])
        if not slots[slot] or named[slots[slot], 2] < named[index, 2]:
            slots[slot] = index


@entry
def _judge(
    table: GameTable,
    scratch: Scratch,
    start: ClaimedPosition,
    claims: Array,
    named: Array,
    slots: Array,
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
        if claims[index, 3] >= 0 and not _holds(
            table, scratch, named, slots, position, named[index, 2]
        ):
            return index
    return -1


@pasted
def _holds(
    table: GameTable,
    scratch: Scratch,
    named: Array,
    slots: Array,
    position: ClaimedPosition,
    claimed: int,
) -> bool:
    is_free, fanout = position.depth >= table.forced_turns, table.most_parts
    is_low = is_free and claimed <= _two_turns(table, position)
    if is_low and _by_winners(table, scratch, position, fanout, claimed - 1)[0] >= claimed:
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
                if not _reaches(table, scratch, named, slots, position, guess, fanout, claimed):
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
    named: Array,
    slots: Array,
    position: ClaimedPosition,
    guess: int,
    fanout: int,
    claimed: int,
) -> bool:
    """Whether `guess` totals `claimed` or more, by floors, claims and glances.

    A first round glances only where that is cheap and there is no claim, which is nearly always
    enough. In each the largest part goes first, since its bound rises most.
    """
    count, total = split(table, scratch, position, guess, fanout)
    depth, past = position.depth + 1, positions.past_after(table, position, guess)
    bounds, is_free = scratch.bounds[depth], depth >= table.forced_turns
    glanced = len(position.secrets) if table.within == depth + 1 else GLANCED
    cheap = _CHEAP_CELLS // len(table.listed) if table.verdicts is None else 0
    ticket = _NO_TICKET
    if is_free and len(scratch.counts) <= _REPLIES_FOR_MEMBERS and table.verdicts is None:
        total = _raise_small_parts(table, scratch, depth, count, fanout, total, claimed)
    for step in range(2 * count):
        if total >= claimed:
            break
        ticket = _next_largest(scratch.ends[depth], count, _NO_TICKET if step == count else ticket)
        index = ticket % (1 << 32)
        secrets, bound = part(scratch, depth, index), 0
        if step < count:
            low, high = key_of(table, secrets, depth, past)
            claim = slots[_slot_of(slots, named, low, high)]
            bound = named[claim, 2] if claim else 0
        wants_glance = step >= count or (not bound and len(secrets) <= cheap)
        if wants_glance and is_free and len(secrets) <= glanced:
            below = after(table, scratch, position, guess, secrets)
            wanted = bounds[index] + claimed - total
            bound = _glance(table, scratch, below, fanout, bounds[index], wanted)
        gain = max(bound - bounds[index], 0)
        bounds[index], total = bounds[index] + gain, total + gain
    return total >= claimed


@pasted
def _raise_small_parts(
    table: GameTable, scratch: Scratch, depth: int, count: int, fanout: int, total: int, wanted: int
) -> int:
    """With few replies, their own secrets nearly always give what `total` lacks, and soonest."""
    bounds = scratch.bounds[depth]
    for low, high in ((2, 7), (7, 12), (12, 18)):
        for index in range(count):
            secrets = part(scratch, depth, index)
            if total < wanted and low < len(secrets) <= high:
                bound = rate_by_members(table, secrets, depth, fanout, scratch.counts)
                gain = max(bound - bounds[index], 0)
                bounds[index], total = bounds[index] + gain, total + gain
    return total


@inlined
def _next_largest(ends: Array, count: int, last: int) -> int:
    """The highest ticket under `last`. A part's ticket is its size, and then its index."""
    highest = 0
    for index in range(count):
        ticket = np.int64(ends[index + 1] - ends[index]) << 32 | index
        highest = max(highest, ticket if ticket < last else 0)  # type: ignore[assignment]
    return highest


@pasted
def _glance(
    table: GameTable,
    scratch: Scratch,
    position: ClaimedPosition,
    fanout: int,
    known: int,
    wanted: int,
) -> int:
    """The least total of any guess by the floors of its parts.

    It may stop at a bound of `wanted` or more, and need not tell apart those up to `known`.
    """
    if is_decided(table.verdicts, position.secrets):
        return 0
    bound, is_least = _by_winners(table, scratch, position, fanout, known)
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
            least = min(least, total_of(table, scratch, position, guess, fanout))
    return least


@pasted
def _by_winners(
    table: GameTable, scratch: Scratch, position: ClaimedPosition, fanout: int, known: int
) -> tuple[int, bool]:
    """For a few secrets, a bound from the guesses that win, and whether the others can add nothing.

    Any other guess costs each secret two turns. A bound that is not above `known` is of no use.
    """
    secrets, least = position.secrets, NO_TREE
    if len(secrets) > fanout + 2 or table.verdicts is not None:
        return 0, False
    avoiding = positions.is_avoiding(table, secrets)
    for secret in secrets:
        for guess in table.winners[table.winners_start[secret] : table.winners_start[secret + 1]]:
            if not table.bars[int(avoiding), guess]:
                least = min(least, total_of(table, scratch, position, guess, fanout))
                if least <= known:
                    return 0, True
    twice = _two_turns(table, position)
    return min(least, twice), least <= twice


@pasted
def _two_turns(table: GameTable, position: ClaimedPosition) -> int:
    return positions.weight_of(table, position.secrets) * price_of_turns(table, position.depth, 2)
