"""What counts as one letter. A word is held as it is spelled, and scored by its letters."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property

from treebuild.inputs.words import NON_JOINER, is_word, normalize

FINAL_SIGMA = "ς"
DOTLESS_I = "\N{LATIN SMALL LETTER DOTLESS I}"
TATWEEL = "\N{ARABIC TATWEEL}"
MOST_TILES = 1000
# No language tells these apart. Plain letters drop them from the spelling as well.
ALWAYS_SAME = ((FINAL_SIGMA, "\N{GREEK SMALL LETTER SIGMA}"), (NON_JOINER, ""))

# A tile of several characters is scored as one from the private use area, which no word holds.
_FIRST_STAND_IN = 0xE000


@dataclass(frozen=True, repr=False)
class Letters:
    """By default each character is a letter of its own, and case does not count.

    `alphabet` holds the symbols of words that are not made of letters. A character that occurs in
    one of the `tiles` is kept; another is replaced as the pairs of `same` say, or else may lose
    its accents. Then each tile, longest first, is one letter. `language` is only a label.

    Trees store these fields, so what they mean never changes. A finer rule is made of more pairs,
    which follow those of `ALWAYS_SAME` and are left out of summaries.
    """

    alphabet: str = ""
    tiles: tuple[str, ...] = ()
    fold_accents: bool = False
    same: tuple[tuple[str, str], ...] = ()
    dotless_i: bool = False
    language: str = ""

    def __repr__(self) -> str:
        return f"<Letters: {', '.join(self.phrases()) or 'plain'}>"

    def __reduce__(self) -> tuple[type["Letters"], tuple[object, ...]]:
        return Letters, astuple(self)  # without the cached `of`, which cannot be pickled

    @cached_property
    def plain(self) -> bool:
        return self == Letters()

    @cached_property
    def of(self) -> Callable[[str], str]:
        """From a word as it is spelled to the word as it is scored, a character for each letter."""
        if not (self.tiles or self.fold_accents or self.same):
            return str
        stand_in = {tile: chr(_FIRST_STAND_IN + n) for n, tile in enumerate(self.tiles) if tile[1:]}
        return cache(
            lambda word: "".join(stand_in.get(t, t) for t in self._tile.findall(self._folded(word)))
        )

    def agree(self, other: "Letters", words: Iterable[str]) -> bool:
        """Whether both differ only in pairs or rules of case, and score `words` alike."""
        if replace(self, same=other.same, dotless_i=other.dotless_i) != other:
            return False
        return self == other or all(self.of(word) == other.of(word) for word in words)

    def shown(self, word: str) -> list[str]:
        """The letters of `word`, each as it is spelled there."""
        spellings: list[str] = []
        for char in word:
            if folded := self._fold(char):
                spellings += folded if folded[1:] else char
            elif spellings:
                spellings[-1] += char
        tiles = self._tile.finditer(self._folded(word))
        return ["".join(spellings[tile.start() : tile.end()]) for tile in tiles]

    def spelled(self, text: str) -> str:
        """`text` in composed form, and in lower case or that of the alphabet."""
        if self.plain:
            return normalize(text)
        text = unicodedata.normalize("NFC", text.strip())
        if self.alphabet:
            return "".join(map(self._symbol, text))
        if self._same.get(TATWEEL) == "":  # It stretches a word, and is no part of its spelling.
            text = text.replace(TATWEEL, "")
        if self.dotless_i:
            text = text.replace("I", DOTLESS_I).replace("i\N{COMBINING DOT ABOVE}", "i")
        return normalize(text, as_spelled=bool(self.same))

    def make(self, word: str) -> bool:
        """Whether `word` is made of these letters."""
        if self.alphabet:
            tiles = self._tile.findall(self._folded(word))
            return bool(tiles) and all(t in self.alphabet or t in self.tiles for t in tiles)
        if is_word(word) or not self.tiles:
            return is_word(word)
        return is_word("".join("a" if t in self.tiles else t for t in self._tile.findall(word)))

    def phrases(self) -> list[str]:
        """How these letters differ from plain ones, for a summary."""
        named = list(itertools.takewhile(lambda pair: pair not in ALWAYS_SAME, self.same))
        phrases = {
            f"alphabet {self.alphabet}": self.alphabet,
            f"language {self.language}": self.language,
            f"tiles {' '.join(self.tiles)}": self.tiles,
            f"same {' '.join(map('='.join, named))}": named,
            "Turkish case": self.dotless_i and not self.language,
            "accents ignored": self.fold_accents,
        }
        return [phrase for phrase, applies in phrases.items() if applies]

    def _symbol(self, char: str) -> str:
        cases = (char, char.upper())
        return next((case for case in cases if case in self._symbols), normalize(char) or char)

    def _folded(self, word: str) -> str:
        return "".join(map(self._fold, word))

    def _fold(self, char: str) -> str:
        if char in self._symbols:
            return char
        if char in self._same or char.isascii() or not self.fold_accents:
            return self._same.get(char, char)
        parts = unicodedata.normalize("NFD", char)
        if "가" <= char <= "힣" and parts[0] in self._same:  # A syllable of Hangul is its jamo.
            return self._folded(parts)
        return unmarked(char)

    @cached_property
    def _symbols(self) -> frozenset[str]:
        return frozenset(self.alphabet + "".join(self.tiles))

    @cached_property
    def _same(self) -> dict[str, str]:
        return dict(self.same)

    @cached_property
    def _tile(self) -> re.Pattern[str]:
        longest_first = sorted(self.tiles, key=len, reverse=True)
        return re.compile("|".join([*map(re.escape, longest_first), "."]), re.DOTALL)


def unmarked(char: str) -> str:
    """`char` without any combining mark."""
    parts = unicodedata.normalize("NFD", char)
    return unicodedata.normalize("NFC", "".join(p for p in parts if not unicodedata.combining(p)))
