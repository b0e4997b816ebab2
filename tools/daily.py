"""The lists of `wordle-daily`: SCOWL's words, by how likely a puzzle is to hide each."""

import re
from collections.abc import Container
from functools import cache
from pathlib import Path

from treebuild.games.avoiding import offensive_words
from treebuild.games.letters import unmarked

SCOWL = Path("/usr/share/dict/scowl")

# By SCOWL's level, which is lower for a commoner word. A rarer word is no secret.
_WEIGHTS = {10: 1000, 20: 1000, 35: 800, 40: 600, 50: 400, 55: 160, 60: 100, 70: 20}
_PLURAL_SHARE, _PAST_SHARE = 100, 20
# The real game may refuse a rarer word, or a spelling that is not the usual American one.
_MOST_TRUSTED = 55
_USUAL_LISTS = ("english-words", "american-words")


def daily_list() -> str:
    """The secrets, each with its weight."""
    return "".join(f"{word},{weight}\n" for word, weight in sorted(_lists()[0].items()))


def doubtful_list() -> str:
    """The words to avoid: the offensive ones, and those that the real game may refuse."""
    return "".join(f"{word}\n" for word in sorted(_lists()[1]))


@cache
def _lists() -> tuple[dict[str, int], set[str]]:
    level_of: dict[str, int] = {}
    trusted = set()
    for file in SCOWL.glob("*-words.*"):
        level = int(file.suffix[1:])
        for entry in file.read_text(encoding="utf-8").split() if level in _WEIGHTS else ():
            word = entry if entry.isascii() else "".join(map(unmarked, entry))
            level_of[word] = min(level, level_of.get(word, level))
            if file.stem in _USUAL_LISTS and level <= _MOST_TRUSTED and word == entry:
                trusted.add(word)
    if not level_of:
        raise SystemExit(f"{SCOWL} holds no SCOWL lists. Install Debian's package `scowl`.")
    weights = {
        word: max(_WEIGHTS[level] // _rarity(word, level_of), 1)
        for word, level in level_of.items()
        if re.fullmatch("[a-z]{5}", word)
    }
    weights |= dict.fromkeys(offensive_words().intersection(weights), 1)
    return weights, (weights.keys() - trusted) | {w for w in offensive_words() if len(w) == 5}


def _rarity(word: str, words: Container[str]) -> int:
    """How many times less likely a plural or a past tense is than another word of its level."""
    stems = [word[:-1], word[:-2]] if word.endswith(("es", "ed")) else [word[:-1]]
    stems += [word[:-3] + "y"] if word.endswith("ies") else []
    if not any(stem in words for stem in stems):
        return 1
    if re.search("[^su]s$", word):
        return _PLURAL_SHARE
    return _PAST_SHARE if re.search("[^e]ed$", word) else 1
