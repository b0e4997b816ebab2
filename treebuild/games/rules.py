"""The rules of a game: what a guess is answered, and which guesses are legal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from treebuild.games import jotto, pegs, wordle

WIN = "X"

Family = Literal["jotto", "pegs", "wordle"]
GuessRule = Literal["any", "consistent", "hard"]


class Turn(NamedTuple):
    """A guess and its reply: `3`, `BYGBB`, `1,2`, or `X` for a win."""

    guess: str
    reply: str


History = Sequence[Turn]


@dataclass(frozen=True)
class Rules:
    """Everything about a game but its lists.

    `colors` holds the symbols of a code game, in order, and is empty for a word game.
    """

    family: Family
    min_length: int
    max_length: int
    scoring: str = "matched"
    anagram_wins: bool = False
    guess_rule: GuessRule = "any"
    no_repeats: bool = False
    colors: str = ""

    def reply(self, guess: str, secret: str) -> str:
        """The reply to `guess`. Outside Jotto the two words must be equally long."""
        if guess == secret or (self.anagram_wins and jotto.are_anagrams(guess, secret)):
            return WIN
        if self.family == "jotto":
            return str(jotto.SCORINGS[self.scoring](guess, secret))
        if self.family == "wordle":
            return wordle.reply(guess, secret)
        return pegs.reply(guess, secret)

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        """The parts into which `guess` splits `secrets`, by reply, the win among them."""
        parts: dict[str, list[str]] = {}
        for secret in secrets:
            parts.setdefault(self.reply(guess, secret), []).append(secret)
        return parts

    def fits(self, secret: str, history: History) -> bool:
        """Whether `secret` would have given every reply of `history`."""
        return all(self.reply(guess, secret) == reply for guess, reply in history)

    def allows(self, guess: str, history: History) -> bool:
        """Whether the guess rule allows `guess` after `history`, whatever the lists hold."""
        if self.guess_rule == "consistent":
            return self.fits(guess, history)
        if self.guess_rule == "hard":
            return all(wordle.keeps_hints(guess, *turn) for turn in history)
        return True
