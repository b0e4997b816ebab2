"""Wordle's matrix: a cell is one more than the colours read in base 3, with B, Y, G as 0, 1, 2."""

from treebuild.matrix.spelled import NO_GUESS_LETTER, NO_SECRET_LETTER, Spelled
from treebuild.native.language import entry
from treebuild.native.layout import LANES
from treebuild.native.vectors import load, short_lanes, store, where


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
