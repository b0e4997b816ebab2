"""Mastermind's matrix: a cell is 1 + placed + shared * (shared + 1) / 2."""

from treebuild.matrix.kernels.jotto import fill_jotto
from treebuild.matrix.spelled import Spelled
from treebuild.native.language import entry
from treebuild.native.layout import LANES
from treebuild.native.vectors import load, short_lanes, store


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
