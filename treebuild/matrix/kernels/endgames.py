"""Finds endgames among each secret's neighbours: the secrets that most guesses answer as it."""

from treebuild.native.language import count_ones, entry, inline, lowest_bit
from treebuild.native.layout import LANES, Bytes, Ints
from treebuild.native.vectors import bits, byte_lanes, load, store
from treebuild.search.kernels.tickets import guess_on, rank_on, sort, ticket
from treebuild.search.structs import LARGEST_ENDGAME, NEIGHBOURS, Survey


@entry
def count_agreements(survey: Survey, secrets: Ints, count: int) -> None:
    """Fill a row of `survey.agreed` for each of `secrets`."""
    for start in range(0, survey.width, LANES):
        block = survey.sample + start * LANES
        for row in range(count):
            secret, same = secrets[row], byte_lanes(0)
            own = survey.sample + (secret & -LANES) * LANES + (secret & LANES - 1)
            for guess in range(0, LANES * LANES, LANES):
                same += load(block + guess) == own[guess]
            store(survey.agreed + row * survey.width + start, same)
    for row in range(count):
        agreed = survey.agreed + row * survey.width
        agreed[secrets[row]] = 0
        for padding in range(survey.secret_count, survey.width):
            agreed[padding] = 0


@inline
def _list_neighbours(survey: Survey, agreed: Bytes) -> int:
    """Write tickets for the secrets that agree most, the nearest first, and return their count."""
    least, most = survey.near, LANES
    while least < most:
        middle, count = (least + most) // 2, 0
        for start in range(0, survey.width, LANES):
            count += count_ones(bits(load(agreed + start) >= middle))
        least, most = (least, middle) if count <= NEIGHBOURS else (middle + 1, most)
    count = 0
    for start in range(0, survey.width, LANES):
        chosen = bits(load(agreed + start) >= least)
        while chosen and count < NEIGHBOURS:
            other = start + lowest_bit(chosen)
            survey.neighbours[count] = ticket(LANES - agreed[other], other)
            count, chosen = count + 1, chosen & chosen - 1
    sort(survey.neighbours, count)
    return count


@inline
def _reply(survey: Survey, guessed: int, secret: int) -> int:
    return int(survey.cells[secret * survey.stride + survey.own_column[guessed]])


@inline
def _belongs(survey: Survey, members: Ints, size: int, secret: int) -> bool:
    """Whether, with `secret` among them, a guess at any member leaves the others together."""
    for index in range(size if size > 1 else 0):
        member, other = members[index], members[int(index == 0)]
        if _reply(survey, member, secret) != _reply(survey, member, other):
            return False
    for index in range(1, size):
        if _reply(survey, secret, members[index]) != _reply(survey, secret, members[0]):
            return False
    return True


@entry
def gather_endgames(survey: Survey, secrets: Ints, count: int, found: Ints) -> int:
    """Deal the neighbours of each of `secrets` into endgames with it.

    Each is written to `found` as its size and then its members. Returns the length of all that.
    """
    length, neighbours = 0, survey.neighbours
    for row in range(count):
        left = _list_neighbours(survey, survey.agreed + row * survey.width)
        while left and LANES - rank_on(neighbours[0]) >= survey.close:
            members, size, agreement, passed = found + length + 1, 1, 0, 0
            members[0] = secrets[row]
            for index in range(left):
                other = guess_on(neighbours[index])
                if size < LARGEST_ENDGAME and _belongs(survey, members, size, other):
                    members[size] = other
                    size, agreement = size + 1, agreement + LANES - rank_on(neighbours[index])
                else:
                    neighbours[passed] = neighbours[index]
                    passed += 1
            left = passed if size < LARGEST_ENDGAME else 0
            if size > 2 and agreement >= survey.close * (size - 1):
                found[length] = size
                length += size + 1
    return length
