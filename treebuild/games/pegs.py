"""Mastermind: the reply is the symbols in the right place, then those in a wrong place."""

import itertools
import math
import re
from typing import ClassVar

from treebuild.errors import InputError
from treebuild.games.rules import WIN, Family, Rules
from treebuild.text import byte_size

MAX_CODES = 1_000_000

_COUNT = "([0-9]{1,3})"
_FORMS = (
    f"{_COUNT}(?: ?, ?| ){_COUNT}",
    f"{_COUNT} ?a ?{_COUNT} ?b",
    f"{_COUNT} ?b ?{_COUNT} ?[wc]",  # black and white, or bulls and cows
)


class Pegs(Family, name="pegs"):
    games: ClassVar = {
        "word-mastermind": Rules("pegs", 5, 5, no_repeats=True),
        "mastermind": Rules("pegs", 4, 4, colors="123456"),
        "bulls-and-cows": Rules("pegs", 4, 4, no_repeats=True, colors="0123456789"),
    }
    symmetric = True

    def reply(self, guess: str, secret: str) -> str:
        placed, shared, left = 0, 0, secret
        for own, other in zip(guess, secret, strict=True):
            placed += own == other
            if own in left:
                shared, left = shared + 1, left.replace(own, "", 1)
        return f"{placed},{shared - placed}"

    def replies(self) -> list[str]:
        counts = range(self.rules.max_length + 1)
        return [f"{placed},{shared - placed}" for shared in counts for placed in range(shared + 1)]

    def meaning(self) -> str:
        return "A reply counts the symbols in the right place, then those in a wrong place."

    def kernel(self) -> tuple[str, tuple[int, ...]]:
        return "fill_pegs", ()

    def read_reply(self, text: str, guess: str) -> str | None:
        for form in _FORMS:
            if found := re.fullmatch(form, text):
                placed, misplaced = map(int, found.groups())
                if placed + misplaced <= len(guess):
                    return WIN if placed == len(guess) else f"{placed},{misplaced}"
        return None

    def reply_form(self, guess: str) -> str:
        return (
            f"the counts in the right and in a wrong place, like 1,0, at most {len(guess)} in all"
        )

    def twin_patterns(self, word: str) -> list[str]:
        return [] if self.rules.colors else super().twin_patterns(word)


def all_codes(rules: Rules) -> tuple[str, ...]:
    """Every code, sorted. A game with too many is refused before any is listed."""
    pegs, colors = rules.max_length, len(rules.colors)
    count = math.perm(colors, pegs) if rules.no_repeats else colors**pegs
    if count > MAX_CODES:
        raise InputError(
            f"{pegs} pegs and {colors} colours make {count:,} codes, whose score matrix would "
            f"need {byte_size(count * count)} of memory. The limit is {MAX_CODES:,} codes."
        )
    if rules.no_repeats:
        return tuple(map("".join, itertools.permutations(sorted(rules.colors), pegs)))
    return tuple(map("".join, itertools.product(sorted(rules.colors), repeat=pegs)))
