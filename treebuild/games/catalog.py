"""The games by name, and the options that vary their rules."""

import operator
import re
from dataclasses import replace
from typing import Any, get_args

from treebuild.errors import InputError
from treebuild.games.jotto import SCORINGS
from treebuild.games.languages import Same, Tiles, checked_letters, letters_of
from treebuild.games.rules import FAMILIES, GuessRule, Rules
from treebuild.games.table import Tabled
from treebuild.text import quoted

TABLE = "table"
TABLE_GAMES = (TABLE, "key", "attributes")
GAMES = {name: rules for family in FAMILIES.values() for name, rules in family.games.items()}

Length = int | str | tuple[int, int]

_SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyz"


def rules_of(
    name: str,
    *,
    length: Length | None = None,
    pegs: int | None = None,
    colors: int | None = None,
    no_repeats: bool = False,
    scoring: str | None = None,
    anagram_wins: bool = False,
    guess_rule: str | None = None,
    alphabet: str | None = None,
    language: str | None = None,
    tiles: Tiles | None = None,
    fold_accents: bool = False,
    same: Same | None = None,
) -> Rules:
    """The rules of a named game under its options, which must make sense for it."""
    if name not in GAMES:
        names = ", ".join([*GAMES, *TABLE_GAMES])
        raise InputError(f"There is no game {quoted(str(name))}. The games are {names}.")
    usual = GAMES[name]
    if usual.colors and length is not None:
        raise InputError(f"--length is for word games. Use --pegs for {name}.")
    if not usual.colors and (pegs is not None or colors is not None):
        raise InputError(f"--pegs and --colors are for code games. Use --length for {name}.")
    if scoring is not None and not usual.kind.scorings:
        raise InputError(f"--scoring is only for the Jotto games, and {name} is not one.")
    if usual.colors and (fold_accents or any(o is not None for o in (language, tiles, same))):
        raise InputError(
            f"--language, --tiles, --same and --fold-accents are for word games, not {name}."
        )
    letters = letters_of(alphabet, language, tiles, fold_accents, same)
    changes: dict[str, Any] = {
        "letters": usual.letters if letters.plain else letters,
        "no_repeats": bool(no_repeats) or usual.no_repeats,
        "scoring": usual.scoring if scoring is None else scoring,
        "anagram_wins": bool(anagram_wins) or usual.anagram_wins,
        "guess_rule": usual.guess_rule if guess_rule is None else guess_rule,
    }
    if pegs is not None:
        changes["min_length"] = changes["max_length"] = _whole("--pegs", pegs)
    if length is not None:
        changes["min_length"], changes["max_length"] = _length_range(length)
    if usual.colors and (colors is not None or letters.alphabet):
        symbols = letters.alphabet or _SYMBOLS[_SYMBOLS.index(usual.colors[0]) :]
        changes["colors"] = symbols = _first_symbols(name, symbols, colors)
        changes["letters"] = replace(letters, alphabet="" if symbols in _SYMBOLS else symbols)
    return checked_rules(replace(usual, **changes))


def checked_rules(rules: Rules) -> Rules:
    """`rules`, or an InputError if they describe no game."""
    _check_choice("family of games", rules.family, tuple(FAMILIES))
    _check_choice("scoring", rules.scoring, tuple(SCORINGS))
    _check_choice("guess rule", rules.guess_rule, get_args(GuessRule))
    if rules.guess_rule == "hard" and not rules.kind.has_hard_mode:
        raise InputError("--guess-rule hard is only for Wordle. Others have consistent and ultra.")
    if not rules.kind.scorings and (rules.anagram_wins or rules.scoring != "matched"):
        raise InputError("--anagram-wins and --scoring are only for the Jotto games.")
    checked_letters(rules.letters)
    if isinstance(rules.kind, Tabled) != bool(rules.table) or (
        rules.table and not rules.letters.plain
    ):
        raise InputError("A table, and nothing else, makes the rules of the family 'table'.")
    if rules.colors not in _SYMBOLS and rules.colors != rules.letters.alphabet:
        raise InputError(f"{quoted(rules.colors)} are not the colours of a code game.")
    _check_lengths(rules)
    rules.kind.check()
    return rules


def check_name(name: str) -> None:
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= 64):
        raise InputError(f"{quoted(str(name))} is not the name of a game: 1 to 64 characters.")


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{quoted(value)} is not a {what}. Choose from {', '.join(choices)}.")


def _check_lengths(rules: Rules) -> None:
    shortest, longest = rules.min_length, rules.max_length
    limit = rules.kind.longest
    if shortest > longest:
        raise InputError(f"The lengths {shortest}-{longest} are backwards. Put the shorter first.")
    if shortest < 1 or longest > limit:
        unit = "pegs" if rules.colors else "letters"
        asked = shortest if shortest < 1 else longest
        raise InputError(f"This game takes 1 to {limit} {unit}, not {asked}.")
    if shortest < longest and not rules.kind.mixes_lengths:
        raise InputError("Only the Jotto games take a range of lengths. Give --length one number.")
    if rules.colors and rules.no_repeats and longest > len(rules.colors):
        raise InputError(
            f"No code fills {longest} pegs from {len(rules.colors)} colours without a repeat."
        )


def _length_range(length: Length) -> tuple[int, int]:
    if isinstance(length, tuple | list) and len(length) == 2:
        return _whole("--length", length[0]), _whole("--length", length[1])
    if not isinstance(length, str):
        return _whole("--length", length), _whole("--length", length)
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", length)
    if not match:
        raise InputError(f"--length takes a number or a range such as 3-8, not {quoted(length)}.")
    return int(match[1]), int(match[2] or match[1])


def _whole(option: str, number: Any) -> int:
    try:
        return int(number) if isinstance(number, str) else int(operator.index(number))
    except (TypeError, ValueError):
        raise InputError(f"{option} takes a whole number, not {quoted(str(number))}.") from None


def _first_symbols(name: str, symbols: str, colors: int | None) -> str:
    count = len(symbols) if colors is None else _whole("--colors", colors)
    if not 1 <= count <= len(symbols):
        raise InputError(f"{name} takes 1 to {len(symbols)} colours, not {count}.")
    return symbols[:count]
