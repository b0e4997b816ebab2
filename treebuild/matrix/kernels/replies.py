"""Fills the matrix with the replies of each family, and numbers them for the scans."""

from treebuild.matrix.spelled import COUNTED_LETTERS, NO_GUESS_LETTER, NO_SECRET_LETTER, Spelled
from treebuild.native.language import entry, inline, prefetch
from treebuild.native.layout import LANES, Bytes, Cells, Ints, Shorts
from treebuild.native.vectors import byte_lanes, lesser, load, short_lanes, store, where


@inline
def _occurrences(words: Spelled, letter: int) -> Bytes:
    """How often each guess has `letter`. A large alphabet's letters take turns in the slots."""
    slot, length = letter % COUNTED_LETTERS, words.length
    counts = words.counts + slot * words.stride
    if words.counted[slot] != letter:
        words.counted[slot] = letter
        for start in range(0, words.stride, LANES):
            count = byte_lanes(0)
            for place in range(length):
                count += load(words.guesses + start * length + place * LANES) == letter
            store(counts + start, count)
    return counts


@entry
def fill_jotto(words: Spelled, guess_repeats_count: int, secret_repeats_count: int) -> None:
    """The two flags give the four scorings. With both set, repeated letters pair off."""
    length, stride = words.length, words.stride
    for row in range(words.secret_count):
        secret, cells = words.secrets + row * length, words.cells + row * stride
        for start in range(0, stride, LANES):
            store(cells + start, 1)
        for place in range(length):
            letter, earlier, repeats = secret[place], 0, 0
            for other in range(length):
                earlier += other < place and secret[other] == letter
                repeats += secret[other] == letter
            if earlier or letter == NO_SECRET_LETTER:
                continue
            most, times = 1, repeats if secret_repeats_count else 1
            if guess_repeats_count:
                most, times = repeats if secret_repeats_count else length, 1
            counts = _occurrences(words, letter)
            for start in range(0, stride, LANES):
                shared = lesser(load(counts + start), most) * times
                store(cells + start, load(cells + start) + shared)


@entry
def fill_pegs(words: Spelled) -> None:
    fill_jotto(words, 1, 1)
    length, stride = words.length, words.stride
    for row in range(words.secret_count):
        secret = words.secrets + row * length
        for start in range(0, stride, LANES):
            cells = words.cells + row * stride + start
            shared = short_lanes(load(cells)) - 1
            reply = (shared * (shared + 1) >> 1) + 1
            for place in range(length):
                reply += load(words.guesses + start * length + place * LANES) == secret[place]
            store(cells, reply)


@entry
def fill_wordle(words: Spelled) -> None:
    length, stride = words.length, words.stride
    # The letters of each word that are not green.
    spare, asked = words.scratch, words.scratch + length * LANES
    for row in range(words.secret_count):
        secret = words.secrets + row * length
        for start in range(0, stride, LANES):
            for place in range(length):
                letter = load(words.guesses + start * length + place * LANES)
                green = letter == secret[place]
                store(
                    spare + place * LANES,
                    where(green, NO_SECRET_LETTER, short_lanes(secret[place])),
                )
                store(asked + place * LANES, where(green, NO_GUESS_LETTER, letter))
            reply = short_lanes(0)
            for place in range(length):
                letter = load(asked + place * LANES)
                offered, taken = short_lanes(0), short_lanes(0)
                for other in range(length):
                    offered += load(spare + other * LANES) == letter
                for earlier in range(place):
                    taken += load(asked + earlier * LANES) == letter
                reply = reply * 3 + where(
                    letter == NO_GUESS_LETTER, 2, short_lanes(taken < offered)
                )
            store(words.cells + row * stride + start, reply + 1)


# A reply is numbered once a sample of the rows has given it this often, or else when next seen.
_NUMBERED = 3
_SAMPLE, _LEAP = 200, 7919


@entry
def renumber(cells: Cells, rows: int, stride: int, replies: int, table: Shorts, used: Ints) -> None:
    """In each column, number the losing replies from 1, roughly the commonest first. A win stays 0.

    `table` has room for `replies` numbers in each lane. `used` gets each column's highest number.
    """
    for start in range(0, stride, LANES):
        for slot in range(replies * LANES):
            table[slot] = _NUMBERED if slot < LANES else 0
        for draw in range(_SAMPLE if rows > 2 * _SAMPLE else 0):
            block = cells + draw * _LEAP % rows * stride + start
            for lane in range(LANES):
                slot = block[lane] * LANES + lane
                if table[slot] < _NUMBERED:
                    used[start + lane] += table[slot] == _NUMBERED - 1
                    table[slot] += 1 + (table[slot] == _NUMBERED - 1) * used[start + lane]
        for row in range(rows):
            block = cells + row * stride + start
            prefetch(block + 8 * stride)
            for lane in range(LANES):
                slot = block[lane] * LANES + lane
                if table[slot] < _NUMBERED:
                    used[start + lane] += 1
                    table[slot] = used[start + lane] + _NUMBERED
                block[lane] = table[slot] - _NUMBERED
