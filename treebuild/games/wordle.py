"""Wordle: the reply is a colour for each letter."""

import itertools
import re
from collections.abc import Hashable, Sequence
from functools import cache
from typing import ClassVar

from treebuild.games.rules import WIN, Family, Rules

# Orange and blue are the squares of Wordle's high-contrast mode, and purple is Nerdle's.
_MARKS = {"G": "g2🟩🟧", "Y": "y1🟨🟦🟪", "B": "b0⬛⬜.-_"}
_COLOUR_OF = {mark: colour for colour, marks in _MARKS.items() for mark in marks}
_NAMED = {
    "green": "g",
    "orange": "g",
    "yellow": "y",
    "blue": "y",
    "purple": "y",
    "black": "b",
    "white": "b",
}
# As Slack writes a square, `:large_green_square:`, or Discord, `:green_square:`.
_SQUARE = re.compile(rf":(?:large_)?({'|'.join(_NAMED)})_(?:large_)?square:")
_EMOJI_STYLE = "\ufe0f"


class Wordle(Family, name="wordle"):
    games: ClassVar = {"wordle": Rules("wordle", 5, 5)}
    longest = 10
    has_hard_mode = marks_letters = True

    def reply(self, guess: str, secret: str) -> str:
        """Greens are matched first, then yellows from the left."""
        spare = colours = ""
        for own, other in zip(guess, secret, strict=True):
            if own != other:
                spare += other
        for place, own in enumerate(guess):
            if own == secret[place]:
                colours += "G"
            elif own in spare:
                spare, colours = spare.replace(own, "", 1), colours + "Y"
            else:
                colours += "B"
        return colours

    def replies(self) -> Sequence[str]:
        return _colourings(self.rules.max_length)

    def meaning(self) -> str:
        return "A reply marks each letter: G in the right place, Y elsewhere, B neither."

    def kernel(self) -> tuple[str, tuple[int, ...]]:
        return "fill_wordle", ()

    def read_reply(self, text: str, guess: str) -> str | None:
        text = _SQUARE.sub(lambda square: _NAMED[square[1]], text)
        marks = [mark for mark in text if mark not in (" ", ",", _EMOJI_STYLE)]
        if len(marks) != len(guess) or not all(mark in _COLOUR_OF for mark in marks):
            return None
        colours = "".join(_COLOUR_OF[mark] for mark in marks)
        return WIN if set(colours) == {"G"} else colours

    def reply_form(self, guess: str) -> str:
        return f"G, Y or B for each of the {len(guess)} letters (or 2, 1, 0, or coloured squares)"

    def hints(self, word: str, reply: str = WIN) -> list[Hashable]:
        """Each green in its place, and `e` for a first green or yellow e, `ee` for a second."""
        hints: list[Hashable] = []
        for place, letter in enumerate(word):
            colour = "G" if reply == WIN else reply[place]
            if colour == "G":
                hints.append((place, letter))
            if colour != "B":
                use = letter
                while use in hints:
                    use += letter
                hints.append(use)
        return hints


@cache
def _colourings(length: int) -> tuple[str, ...]:
    return tuple(map("".join, itertools.product("BYG", repeat=length)))
