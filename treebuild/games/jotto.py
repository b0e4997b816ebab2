"""Jotto: the reply is how many letters two words share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import count
from typing import ClassVar, NamedTuple

from treebuild.games.rules import WIN, Family, Rules


class Scoring(NamedTuple):
    shared: Callable[[str, str], int]
    meaning: str
    repeats_count: tuple[bool, bool]  # in the guess, and in the secret


def _matched(guess: str, secret: str) -> int:
    unpaired = secret
    for letter in guess:
        unpaired = unpaired.replace(letter, "", 1)
    return len(secret) - len(unpaired)


SCORINGS = {
    "matched": Scoring(
        _matched, "letters the guess shares with the secret, paired off one to one", (True, True)
    ),
    "distinct": Scoring(
        lambda guess, secret: len(set(guess) & set(secret)),
        "different letters the guess and the secret have in common",
        (False, False),
    ),
    "guess-letters": Scoring(
        lambda guess, secret: sum(letter in secret for letter in guess),
        "letters of the guess occur in the secret",
        (True, False),
    ),
    "secret-letters": Scoring(
        lambda guess, secret: sum(letter in guess for letter in secret),
        "letters of the secret occur in the guess",
        (False, True),
    ),
}


class Jotto(Family, name="jotto"):
    games: ClassVar = {
        "jotto": Rules("jotto", 5, 5),
        "twisted-jotto": Rules("jotto", 5, 5, guess_rule="consistent"),
        "count-rugen": Rules("jotto", 6, 6),
        "x-jotto": Rules("jotto", 3, 8),
    }
    scorings = tuple(SCORINGS)
    mixes_lengths = ignores_order = True

    def reply(self, guess: str, secret: str) -> str:
        return str(SCORINGS[self.rules.scoring].shared(guess, secret))

    def replies(self) -> list[str]:
        return list(map(str, range(self.rules.max_length + 1)))

    def meaning(self) -> str:
        return f"A reply is how many {SCORINGS[self.rules.scoring].meaning}."

    def kernel(self) -> tuple[str, tuple[int, ...]]:
        return "fill_jotto", SCORINGS[self.rules.scoring].repeats_count

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        rules = self.rules
        if rules.scoring != "matched" or rules.anagram_wins or not rules.letters.plain:
            return rules.split(secrets, guess)
        own, parts = _bits(guess), defaultdict(list)
        for secret in secrets:
            parts[-1 if secret == guess else (own & _bits(secret)).bit_count()].append(secret)
        return {WIN if shared < 0 else str(shared): part for shared, part in parts.items()}

    def read_reply(self, text: str, guess: str) -> str | None:
        if not re.fullmatch("[0-9]{1,3}", text) or int(text) > self._highest(guess):
            return None
        rules = self.rules
        is_anagram = rules.scoring == "matched" and int(text) == len(guess) == rules.max_length
        return WIN if is_anagram and rules.anagram_wins else str(int(text))

    def reply_form(self, guess: str) -> str:
        return f"the number of shared letters, from 0 to {self._highest(guess)}"

    def scoring_form(self, word: str) -> str:
        return "".join(sorted(set(word) if self.rules.scoring == "distinct" else word))

    def twin_patterns(self, word: str) -> list[str]:
        return [each.replace(" ", "") for each in super().twin_patterns(self.scoring_form(word))]

    def _highest(self, guess: str) -> int:
        return self.rules.max_length if self.rules.scoring == "secret-letters" else len(guess)


_BIT_OF: dict[str, int] = defaultdict(map((1).__lshift__, count()).__next__)


@lru_cache(2**18)
def _bits(word: str) -> int:
    """A bit for a word's first `e`, another for its second, and so on."""
    bits = 0
    for letter in word:
        key = letter
        while (bit := _BIT_OF[key]) & bits:
            key += letter
        bits |= bit
    return bits
