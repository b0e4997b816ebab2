"""For each family of games: its kernel, and how that kernel numbers the replies."""

from collections.abc import Callable
from math import isqrt
from typing import NamedTuple

from treebuild.games.rules import Family, Rules
from treebuild.matrix.spelled import Spelled
from treebuild.native.library import Library


class Numbering(NamedTuple):
    fill: Callable[[Library, Spelled, Rules], object]
    highest: Callable[[int], int]  # from the length of the longest word
    text: Callable[[int, int], str]  # from a cell less one, and that length


def _fill_jotto(kernels: Library, words: Spelled, rules: Rules) -> None:
    guess_repeats_count = rules.scoring in ("matched", "guess-letters")
    secret_repeats_count = rules.scoring in ("matched", "secret-letters")
    kernels.fill_jotto(words, guess_repeats_count, secret_repeats_count)


def _pegs_text(number: int, length: int) -> str:
    shared = (isqrt(8 * number + 1) - 1) // 2
    placed = number - shared * (shared + 1) // 2
    return f"{placed},{shared - placed}"


def _wordle_text(number: int, length: int) -> str:
    return "".join("BYG"[number // 3**power % 3] for power in reversed(range(length)))


NUMBERINGS: dict[Family, Numbering] = {
    "jotto": Numbering(_fill_jotto, lambda length: length + 1, lambda number, _: str(number)),
    "pegs": Numbering(
        lambda kernels, words, _: kernels.fill_pegs(words),
        lambda length: (length + 1) * (length + 2) // 2,
        _pegs_text,
    ),
    "wordle": Numbering(
        lambda kernels, words, _: kernels.fill_wordle(words), lambda length: 3**length, _wordle_text
    ),
}
