"""Jotto's matrix: a cell is one more than the score."""

from treebuild.matrix.spelled import COUNTED_LETTERS, NO_SECRET_LETTER, Spelled
from treebuild.native.language import entry, inline
from treebuild.native.layout import LANES, Bytes
from treebuild.native.vectors import byte_lanes, lesser, load, store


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
