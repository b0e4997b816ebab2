"""Lists the claims on which a bound rests, so that a checker can follow it. See docs/proofs.md.

The search, with all its rules, tells what each part can give. What the parts of a guess must give
is then claimed of them, and supported in turn. Only here, where bounds go unclaimed, is the search
held to the rules that the checker has.
"""

from treebuild.native.language import entry, inline, kernel
from treebuild.native.layout import Ints, Longs
from treebuild.proof.writer.kernels.draft import (
    BOUND,
    CHECKED_RULES,
    CLAIM_FIELDS,
    ENDGAME_FIELDS,
    GUESS,
    KEY_HIGH,
    KEY_LOW,
    PARENT,
    WITNESS,
    Draft,
)
from treebuild.search.kernels.depths import fit
from treebuild.search.kernels.exact import solve, sum_claims, take_share
from treebuild.search.kernels.guesses.covers import outlasts
from treebuild.search.kernels.guesses.endgames import _list_longest
from treebuild.search.kernels.hooks import (
    glance,
    list_candidates,
    list_fitting,
    narrow,
    settle,
    try_to_refute,
    turn_cost,
    urgency,
)
from treebuild.search.kernels.legality import add_hints
from treebuild.search.kernels.memo import recall, remember
from treebuild.search.kernels.parts import begin, is_open, split, subset_of
from treebuild.search.kernels.stack import as_longs, halted, mix, take
from treebuild.search.kernels.tickets import guess_on, sort, ticket
from treebuild.search.structs import (
    IMPOSSIBLE,
    NO_CAP,
    OUT_OF_BUDGET,
    Frame,
    Search,
)

_CHECKED = CHECKED_RULES.value
_ENDGAMES_TRIED = 8


@inline
def _key(search: Search, draft: Draft, position: Frame) -> tuple[int, int]:
    """Unlike the memo's, it tells apart all the positions that the checker does."""
    low = mix(1 + min(position.depth, draft.timed_turns))
    for turn in range(position.depth if search.hint_words else 0):
        low += mix(~search.path[turn])
    high = mix(low)
    for index in range(position.size):
        low += search.salts[2 * position.secrets[index]]
        high += search.salts[2 * position.secrets[index] + 1]
    return low, high


@inline
def _slot(draft: Draft, low: int, high: int) -> Ints:
    """It holds the number of the claim with this key, or 0."""
    place = low & draft.slot_mask
    while draft.slots[place]:
        claim = draft.claims + draft.slots[place] * CLAIM_FIELDS
        if claim[KEY_LOW] == low and claim[KEY_HIGH] == high:
            break
        place = place + 1 & draft.slot_mask
    return draft.slots + place


@inline
def _file_claims(draft: Draft) -> None:
    """Fill `slots`, which are empty after they have grown."""
    for number in range(1, 0 if draft.filed else draft.count):
        claim = draft.claims + number * CLAIM_FIELDS
        _slot(draft, claim[KEY_LOW], claim[KEY_HIGH])[0] = number
    draft.filed = 1


@kernel
def _claim_on(search: Search, draft: Draft, parent: int, guess: int, part: Frame) -> int:
    """The number of the claim on `part`, which may be new. With no room it halts the search."""
    low, high = _key(search, draft, part)
    slot = _slot(draft, low, high)
    if not slot[0] and draft.count == draft.room:
        search.status = OUT_OF_BUDGET
    elif not slot[0]:
        slot[0], claim = draft.count, draft.claims + draft.count * CLAIM_FIELDS
        claim[PARENT], claim[GUESS] = parent, guess
        claim[WITNESS], claim[BOUND] = part.secrets[0], 0
        claim[KEY_LOW], claim[KEY_HIGH] = low, high
        draft.count += 1
    return int(slot[0])


@inline
def _record(draft: Draft, number: int, bound: int) -> None:
    claim = draft.claims + number * CLAIM_FIELDS
    claim[BOUND] = max(claim[BOUND], bound)


@inline
def _hold_to_forced(draft: Draft, position: Frame) -> None:
    """The search's first bound assumes a free choice of guess, so a forced position starts anew."""
    position.turns = draft.max_depth - position.depth
    position.lower, position.upper = 0 if position.turns > 0 else IMPOSSIBLE, IMPOSSIBLE


@kernel
def _split(search: Search, draft: Draft, position: Frame, guess: int) -> tuple[Frame, int, int]:
    """As `split`, but a forced guess may tell nothing, and may leave forced guesses."""
    parts, count, total = split(search, position, guess)
    if position.depth >= draft.forced_turns:
        return parts, count, total
    if total == IMPOSSIBLE and not count:
        parts, count = subset_of(search, position, position.secrets, position.size), 1
        parts.turns, parts.depth = position.turns - 1, position.depth + 1
        if search.hint_words and parts.size > 2:
            parts.hints = as_longs(take(search, 8 * search.hint_words))
            add_hints(search, parts.hints, position.hints, guess, parts.secrets[0])
        begin(search, parts)
    total = turn_cost(search, position, guess)
    for index in range(count):
        if position.depth + 1 < draft.forced_turns:
            _hold_to_forced(draft, parts + index)
        total += (parts + index).lower
    return parts, count, total


@entry
def ask(search: Search, draft: Draft, part: Frame, cutoff: int) -> None:
    """Have the search raise `lower` to `cutoff`, or else to the least total."""
    if part.depth < draft.forced_turns:
        mark = search.top
        parts, count, total = _split(search, draft, part, draft.forced[part.depth])
        total = ask_parts(search, draft, parts, count, total, cutoff)
        search.top, part.lower = mark, max(part.lower, min(total, IMPOSSIBLE))
        return
    rules, search.pruning = search.pruning, draft.every_rule
    if not part.key_high:
        recall(search, part)
    if draft.fits:
        fit(search, part, 0)
    else:
        solve(search, part, cutoff)
    search.pruning = rules


@entry
def ask_parts(
    search: Search, draft: Draft, parts: Frame, count: int, total: int, wanted: int
) -> int:
    """Raise the parts of a guess until it totals `wanted`, in the search's own order and shares."""
    order, found = as_longs(take(search, 8 * count)), 0
    for index in range(count):
        part = parts + index
        if is_open(part):
            order[found] = ticket(-urgency(search, part) if draft.fits else part.size, index)
            found += 1
    sort(order, found)
    for place in range(found if draft.fits else 0):
        # One part that fails at a glance saves the search of all the others.
        part = parts + guess_on(order[place])
        if total < wanted and part.depth >= draft.forced_turns and not halted(search):
            try_to_refute(search, part, 0)
            total += part.lower
    sums = sum_claims(parts, order, found)
    for step in range(found if draft.fits else 0, 2 * found):
        part = parts + guess_on(order[step % found])
        before, gain = part.lower, wanted - total
        if gain > 0 and step < found:
            gain, sums = take_share(part, gain, sums)
        if gain > 0 and is_open(part):
            ask(search, draft, part, min(before + gain, IMPOSSIBLE))
            total += part.lower - before
    return total


@inline
def _look_up(search: Search, draft: Draft, part: Frame, held: Longs) -> int:
    """Raise `held` by the draft, and `lower` by that and the memo. Returns what `lower` gains."""
    before = part.lower
    low, high = _key(search, draft, part)
    number = _slot(draft, low, high)[0]
    if number:
        held[0] = max(held[0], draft.claims[number * CLAIM_FIELDS + BOUND])
    if part.depth >= draft.forced_turns:
        recall(search, part)
    part.lower = max(part.lower, held[0])
    return part.lower - before


@entry
def support_guess(
    search: Search, draft: Draft, position: Frame, claim: int, guess: int, wanted: int
) -> int:
    """Claim enough of the parts for `guess` to total `wanted`, or else all that it does total.

    Returns the total that the checker will find. A part's `lower` is what is known of it, and
    `held` is how much of that the checker can follow.
    """
    mark = search.top
    parts, count, total = _split(search, draft, position, guess)
    count = count if total < wanted else 0
    held, order = as_longs(take(search, 8 * count)), as_longs(take(search, 8 * count))
    is_free, found = position.depth + 1 >= draft.forced_turns, 0
    for index in range(count):
        part = parts + index
        held[index], order[found] = part.lower, ticket(-part.size, index)
        found += is_open(part)
    sort(order, found)
    large = 0
    while large < found and (parts + guess_on(order[large])).size > draft.glanced:
        index = guess_on(order[large])
        total, large = total + _look_up(search, draft, parts + index, held + index), large + 1
    for place in range(found if is_free and not draft.fits else 0):
        index = guess_on(order[place])
        part = parts + index
        if total < wanted and is_open(part) and not part.scanned and not halted(search):
            before = part.lower
            glance(search, part, before + wanted - total)
            total += part.lower - before
            # Far from a deadline a glance uses the part's own fanout, as only a claim may.
            is_claimed = place < large or search.deadline > part.depth + 2
            # Remembering takes in what the memo knows, which only the large parts have counted.
            if place < large:
                remember(search, part)
            if part.lower > before:
                held[index] = part.lower
                number = _claim_on(search, draft, claim, guess, part) if is_claimed else 0
                if number:
                    _record(draft, number, part.lower)
    for place in range(large, found):
        if total < wanted:
            index = guess_on(order[place])
            total += _look_up(search, draft, parts + index, held + index)
    if total < wanted:
        total = ask_parts(search, draft, parts, count, total, wanted)
    # What is not needed is taken off the largest parts, whose claims take the most support.
    for place in range(found):
        index = guess_on(order[place])
        part = parts + index
        needed = max(held[index], part.lower - max(total - wanted, 0))
        total -= part.lower - needed
        number = _claim_on(search, draft, claim, guess, part) if needed > held[index] else 0
        if number and not halted(search):
            part.lower, part.upper = held[index], IMPOSSIBLE
            total += support(search, draft, part, number, needed) - needed
    search.top = mark
    return min(total, IMPOSSIBLE)


@kernel
def _drop_images(search: Search, draft: Draft, position: Frame, tickets: Longs, count: int) -> int:
    """Keep the guesses that no symmetry of `position` maps onto one with a lower number."""
    for index in range(position.size):
        draft.inside[position.secrets[index]] = 1
    for symmetry in range(draft.symmetries):
        images, index = draft.images + symmetry * search.secret_count, 0
        while index < position.size and draft.inside[images[position.secrets[index]]]:
            index += 1
        if index == position.size:
            lowers, kept = draft.lowers + symmetry * search.matrix.columns, 0
            for place in range(count):
                tickets[kept] = tickets[place]
                kept += 1 - lowers[guess_on(tickets[place])]
            count = kept
    for index in range(position.size):
        draft.inside[position.secrets[index]] = 0
    return count


@inline
def _list_short(
    search: Search, draft: Draft, position: Frame, wanted: int
) -> tuple[Longs, int, int]:
    """The guesses that may total less than `wanted`, their count, and a bound for the others."""
    if position.depth < draft.forced_turns:
        count = draft.forced_count // draft.forced_turns
        tickets = as_longs(take(search, 8 * count))
        for index in range(count):
            tickets[index] = draft.forced[position.depth + index]
        return tickets, count, IMPOSSIBLE
    narrow(search, position, 1)
    tickets, rest = as_longs(take(search, 8 * position.matrix.stride + 8)), IMPOSSIBLE
    if draft.fits:
        # With endgames in use it would bar guesses that the checker needs claims for.
        stride, search.endgame_stride = search.endgame_stride, 0
        count = list_fitting(search, position, tickets)
        search.endgame_stride = stride
        rest = IMPOSSIBLE if position.upper else 0
    else:
        count = list_candidates(search, position, wanted, tickets)
        rest = max(tickets[count], position.lower)
    if count and draft.symmetries:
        count = _drop_images(search, draft, position, tickets, count)
    return tickets, count, rest


@kernel
def _name_endgame(search: Search, draft: Draft, position: Frame, claim: int) -> None:
    """If an endgame outlasts `position`, note it, and make `lower` impossible."""
    mark, named = search.top, draft.endgames + claim * ENDGAME_FIELDS
    rows, count = _list_longest(search, position, position.turns, _ENDGAMES_TRIED)
    for index in range(count):
        row = rows + index * ENDGAME_FIELDS
        if is_open(position) and outlasts(search, position, row + 1, row[0]):
            position.lower = IMPOSSIBLE
            for field in range(1 + row[0]):
                named[field] = row[field]
    search.top = mark


@entry
def support(search: Search, draft: Draft, position: Frame, claim: int, wanted: int) -> int:
    """Raise `claim` to `wanted`, or else to the least total, and return its bound.

    If the search is halted, the claim stays as it was, and so every claim is always supported.
    """
    if position.lower < wanted and position.depth >= draft.forced_turns:
        settle(search, position)
        if draft.fits and search.endgame_stride and 2 < position.turns < NO_CAP:
            _name_endgame(search, draft, position, claim)
    least, mark, view = position.lower, search.top, position.matrix
    if least < min(wanted, position.upper):
        tickets, count, least = _list_short(search, draft, position, wanted)
        # The first claim takes up its work where it was halted.
        first, least = (0, least) if claim else (draft.tried, min(least, draft.least))
        for index in range(first, count):
            total = support_guess(
                search, draft, position, claim, guess_on(tickets[index]), min(wanted, least)
            )
            if halted(search):
                break
            least = min(least, total)
            if not claim:
                draft.tried, draft.to_try, draft.least = index + 1, count, least
    search.top, position.matrix = mark, view
    if not halted(search):
        _record(draft, claim, least)
    return least


@entry
def support_start(search: Search, draft: Draft, position: Frame, wanted: int) -> None:
    """`support` for the first claim, whose position is entered with its first bound only."""
    _file_claims(draft)
    draft.every_rule = search.pruning
    search.pruning &= _CHECKED
    begin(search, position)
    if draft.forced_turns:
        _hold_to_forced(draft, position)
    support(search, draft, position, 0, wanted)
    search.pruning = draft.every_rule
