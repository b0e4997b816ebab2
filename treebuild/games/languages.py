"""The letters of each language's word games, and the options that choose letters."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from treebuild.errors import InputError
from treebuild.games.letters import ALWAYS_SAME, DOTLESS_I, MOST_TILES, TATWEEL, Letters, unmarked
from treebuild.text import printable, quoted

Tiles = str | Iterable[str]
Same = str | Mapping[str, str]

NO_LANGUAGE = "none"

_FINAL_FORMS = dict(zip("ךםןףץ", "כמנפצ", strict=True))
_HIRAGANA = {chr(code): chr(code - 0x60) for code in (*range(0x30A1, 0x30F7), 0x30FD, 0x30FE)}
# From the initials, vowels and finals that syllables are made of, to the letters of a keyboard.
_JAMO = {
    chr(code): unicodedata.lookup("HANGUL LETTER " + unicodedata.name(chr(code)).split()[-1])
    for code in (*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3))
}
_UNSTROKED = dict(zip("ƀđǥħɨłøŧʉƶ", "bdghilotuz", strict=True))
# Unicode's combining classes of the marks that are no accents: the voicing of kana, viramas, and
# the vowels of Telugu, Thai, Lao and Tibetan.
_SPELLING_CLASSES = {8, 9, 84, 91, 103, 118, 129, 130, 132}
# The blocks with letters that decompose: Latin to Myanmar, more Latin and Greek, and kana.
_MARKED_BLOCKS = (range(0xC0, 0x10A0), range(0x1E00, 0x2000), range(0x3040, 0x3100))


class Language(NamedTuple):
    """Every language ignores accents, except on its tiles. `telltale` matches a list in it."""

    tiles: str = ""
    same: Mapping[str, str] = {}
    dotless_i: bool = False
    telltale: str = ""


LANGUAGES = {
    "cy": Language(tiles="ch dd ff ng ll ph rh th", telltale="[ŵŷŴŶ]"),
    "el": Language(telltale="[άέήίόύώΆΈΉΊΌΎΏ]"),
    "es": Language(tiles="ñ"),
    "fr": Language(same={"œ": "oe", "æ": "ae"}, telltale="[œŒ]"),
    "he": Language(same=_FINAL_FORMS),
    "it": Language(),
    "ja": Language(same=_HIRAGANA, telltale="[ァ-ヶ]"),
    "ko": Language(same=_JAMO, telltale="[가-힣]"),
    "nl": Language(same={"ĳ": "ij"}, telltale="[ĳĲ]"),
    "pt": Language(),
    "tr": Language(tiles="ç ğ ö ş ü", dotless_i=True, telltale=f"[İ{DOTLESS_I}ğĞ]"),
}

# What a script does in every language that uses it: how it is named, and where it is seen.
_SCRIPT_RULES = {
    "a final form is its ordinary letter": Language(same=_FINAL_FORMS, telltale="[א-ת]"),
    "a tatweel is no letter": Language(same={TATWEEL: ""}, telltale="[\u0621-\u064a]"),
    f"I is the capital of {DOTLESS_I}, and İ of i": Language(
        dotless_i=True, telltale=f"[İ{DOTLESS_I}]|i\u0307"
    ),
}


def letters_of(
    alphabet: str | None,
    language: str | None,
    tiles: Tiles | None,
    fold_accents: bool,
    same: Same | None = None,
) -> Letters:
    """The letters that these options of `load_game` describe, before `letters_for` sees words."""
    code = (language or "").lower()
    if language is not None and code not in (*LANGUAGES, NO_LANGUAGE):
        raise InputError(
            f"There is no language {quoted(language)}. Choose from {', '.join(LANGUAGES)} and "
            f"{NO_LANGUAGE}, or describe its letters with --tiles, --same and --fold-accents. "
            "If each character is a letter, as in German, leave out --language."
        )
    symbols = "".join(unicodedata.normalize("NFC", "".join(alphabet or "")).split())
    if alphabet is not None and not symbols:
        raise InputError("--alphabet needs at least one symbol.")
    row = LANGUAGES.get(code, Language())
    given = tiles.replace(",", " ").split() if isinstance(tiles, str) else list(tiles or ())
    folds = bool(fold_accents) or code in LANGUAGES
    letters = Letters(symbols, (), folds, ALWAYS_SAME, row.dotless_i, code)
    spelled = {letters.spelled(tile) for tile in [*row.tiles.split(), *given]}
    letters = replace(letters, tiles=tuple(sorted(spelled)))
    pairs = {} if same is None else _given_pairs(same, letters)
    if folds or given or pairs:
        return checked_letters(_with_pairs(letters, pairs, row.same))
    return checked_letters(replace(letters, same=()))


def letters_for(
    letters: Letters, words: Iterable[str], *, advise: bool = True
) -> tuple[Letters, list[str]]:
    """`letters` with the rules of the script that `words` are in, and notes to tell the user."""
    text = unicodedata.normalize("NFC", "\n".join(word[:200] for word in words))
    notes, is_asked = [], bool(letters.language or letters.alphabet)
    if letters.language == NO_LANGUAGE:
        letters = replace(letters, language="")
    if text.isascii():
        return letters, []
    for note, rule in {} if is_asked else _SCRIPT_RULES.items():
        if re.search(rule.telltale, text):
            own = dict(letters.same or ALWAYS_SAME)
            same = (*(pair for pair in rule.same.items() if pair[0] not in own), *own.items())
            letters = replace(letters, same=same, dotless_i=letters.dotless_i or rule.dotless_i)
            notes.append(f"{note}, unless --language {NO_LANGUAGE} is given")
    if letters.plain and any(char in text.lower() for char, _ in ALWAYS_SAME):
        letters = Letters(same=ALWAYS_SAME)  # They score the same, and leave the spelling alone.
    advice = _advice(letters, text) if advise and not is_asked else ""
    return letters, [*notes, advice] if advice else notes


def checked_letters(letters: Letters) -> Letters:
    """`letters`, or an InputError if they could spell no word that is safe to show."""
    texts = [letters.alphabet, letters.language, *letters.tiles, *map("".join, letters.same)]
    for text in texts:
        if printable(text) != text or " " in text:
            raise InputError(f"{quoted(text)} holds a blank or invisible character.")
    if len(set(letters.alphabet)) < len(letters.alphabet):
        repeated = max(letters.alphabet[:1000], key=letters.alphabet.count)
        raise InputError(
            f"--alphabet repeats {quoted(repeated)}. Give one character for each symbol, "
            "with nothing between them, as in RGBYOP."
        )
    if len(letters.tiles) > MOST_TILES or not all(0 < len(tile) < 10 for tile in letters.tiles):
        raise InputError(f"--tiles takes up to {MOST_TILES:,} letters of 1 to 9 characters each.")
    return letters


def _given_pairs(same: Same, letters: Letters) -> dict[str, str]:
    typed = same.split() if isinstance(same, str) else [f"{a}={b}" for a, b in same.items()]
    pairs: dict[str, str] = {}
    for pair in typed or [""]:
        left, equals, right = pair.rstrip(",").partition("=")
        left, right = letters.spelled(left), letters.spelled(right)
        if not equals or len(left) != 1 or len(right) > 9:
            raise InputError(
                f'--same takes pairs such as "ß=ss", and not {quoted(pair)}: one character on '
                "the left, and up to 9 on the right. A letter of several characters is a tile."
            )
        if left in letters.alphabet + "".join(letters.tiles):
            raise InputError(f"--same cannot change {quoted(left)}, a tile's or the alphabet's.")
        if pairs.setdefault(left, right) != right:
            raise InputError(f"--same gives {quoted(left)} two readings.")
    for left, right in pairs.items():
        if again := [char for char in right if char != left and pairs.get(char, char) != char]:
            raise InputError(
                f"--same has {quoted(again[0])} on both sides. Give each letter its last reading."
            )
    return pairs


def _with_pairs(letters: Letters, given: Mapping[str, str], own: Mapping[str, str]) -> Letters:
    """`letters` with the user's pairs, the language's own, and those that refine the folding."""
    symbols = set(letters.alphabet + "".join(letters.tiles))
    marked = [tile for tile in letters.tiles if len(tile) == 1]

    def read(text: str, pairs: Mapping[str, str]) -> str:
        return "".join(pairs.get(char, char) for char in text)

    def bare(char: str) -> str:
        return _unaccented(char, marked) if letters.fold_accents and char not in symbols else char

    pairs = {a: b if a == b else read("".join(map(bare, b)), own) for a, b in given.items()}
    pairs |= {a: read(b, given) for a, b in (*ALWAYS_SAME, *own.items()) if a not in given}
    for char in map(chr, itertools.chain(*_MARKED_BLOCKS) if letters.fold_accents else ()):
        is_open = char not in pairs and char not in symbols and not char.isupper()
        if is_open and (fine := read(bare(char), pairs)) != unmarked(char):
            pairs[char] = fine
    return replace(letters, same=tuple(pairs.items()))


def _unaccented(char: str, tiles: list[str]) -> str:
    """`char` without its accents. A mark that makes another letter of it is no accent."""
    parts = unicodedata.normalize("NFD", char)
    if "\u0400" <= char <= "\u04ff" and char.isalpha() and char not in "ёѐѝ":
        return char  # Other marks make letters of Cyrillic alphabets, such as й and ї.
    if len(parts) > 1:
        within = [tile for tile in tiles if set(unicodedata.normalize("NFD", tile)) <= set(parts)]
        if within:
            return max(within, key=lambda tile: len(unicodedata.normalize("NFD", tile)))
    kept = (part for part in parts if unicodedata.combining(part) in (0, *_SPELLING_CLASSES))
    return unicodedata.normalize("NFC", "".join(_UNSTROKED.get(part, part) for part in kept))


def _advice(letters: Letters, text: str) -> str:
    """Names the option under which some letters of `text` would count otherwise, if any."""
    for code, language in LANGUAGES.items():
        found = language.telltale and re.search(language.telltale, text)
        if found and found[0].lower() not in letters.tiles:
            return f"it has {quoted(found[0])}, so it may need --language {code}"
    bare = _with_pairs(replace(letters, fold_accents=True), {}, {}).of
    accented = [
        char
        for char in sorted(set(text.lower()))
        if bare(char) not in (letters.of(char), "") and char not in dict(letters.same)
    ]
    if accented and not letters.fold_accents:
        letter = quoted(accented[0])
        return f"{letter} counts as its own letter (--language or --fold-accents changes that)"
    return ""
