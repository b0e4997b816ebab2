"""Splitting many secrets by a guess, several times faster than asking the rules about each.

Opening a tree replays all of it, and a player should not wait for that. `verify` does not use
this module.
"""

from collections import defaultdict
from collections.abc import Iterable

from treebuild.games.rules import WIN, Rules


class _LetterBits(dict[str, int]):
    """Each word as a set of bits: one for its first `e`, another for its second, and so on.

    The bits that two words share are then the letters that pair off.
    """

    def __init__(self) -> None:
        self._bit_of: dict[str, int] = {}

    def __missing__(self, word: str) -> int:
        bits, bit_of = 0, self._bit_of
        for letter in word:
            key = letter
            while (bit := bit_of.get(key) or bit_of.setdefault(key, 1 << len(bit_of))) & bits:
                key += letter
            bits |= bit
        self[word] = bits
        return bits


class Splitter:
    """Splits secrets as `Rules.reply` does, remembering what it learns of each word."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._bits = _LetterBits()
        self._pairs_off = rules.family == "jotto" and rules.scoring == "matched"

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        if not self._pairs_off or self._rules.anagram_wins:
            return self._rules.split(secrets, guess)
        bits, own = self._bits, self._bits[guess]
        parts = defaultdict(list)
        for secret in secrets:
            parts[-1 if secret == guess else (own & bits[secret]).bit_count()].append(secret)
        return {WIN if shared < 0 else str(shared): part for shared, part in parts.items()}
