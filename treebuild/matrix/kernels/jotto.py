"""Jotto's matrix: a cell is one more than the score."""

from treebuild.matrix.spelled import NO_SECRET_LETTER, Spelled
from treebuild.native.language import entry, inline
from treebuild.native.layout import LANES, Shorts
from treebuild.native.vectors import Vector, lesser, load, short_lanes, store


@inline
def _occurrences(guesses: Shorts, length: int, letter: int) -> Vector:
    count = short_lanes(0)
    for place in range(length):
        count += load(guesses + place * LANES) == letter
    return count


@entry
def fill_jotto(words: Spelled, guess_repeats_count: int, secret_repeats_count: int) -> None:
    """The two flags give the four scorings. With both set, repeated letters pair off."""
    length, stride = words.length, words.stride
    letters, repeats = words.scratch, words.scratch + length
    for row in range(words.secret_count):
        secret = words.secrets + row * length
        different = 0
        for place in range(length):
            index = 0
            while index < different and letters[index] != secret[place]:
                index += 1
            if index < different:
                repeats[index] += 1
            elif secret[place] != NO_SECRET_LETTER:
                letters[index], repeats[index] = secret[place], 1
                different += 1
        for start in range(0, stride, LANES):
            score = short_lanes(1)
            for index in range(different):
                count = _occurrences(words.guesses + start * length, length, letters[index])
                if guess_repeats_count:
                    score += lesser(count, repeats[index] if secret_repeats_count else length)
                else:
                    score += lesser(count, 1) * (repeats[index] if secret_repeats_count else 1)
            store(words.cells + row * stride + start, score)
