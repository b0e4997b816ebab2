"""Jotto's reply: how many letters two words share."""

from collections.abc import Callable


def _matched(guess: str, secret: str) -> int:
    unpaired = secret
    for letter in guess:
        unpaired = unpaired.replace(letter, "", 1)
    return len(secret) - len(unpaired)


def _distinct(guess: str, secret: str) -> int:
    return len(set(guess) & set(secret))


def _guess_letters(guess: str, secret: str) -> int:
    return sum(letter in secret for letter in guess)


def _secret_letters(guess: str, secret: str) -> int:
    return sum(letter in guess for letter in secret)


SCORINGS: dict[str, Callable[[str, str], int]] = {
    "matched": _matched,
    "distinct": _distinct,
    "guess-letters": _guess_letters,
    "secret-letters": _secret_letters,
}


def are_anagrams(first: str, second: str) -> bool:
    return sorted(first) == sorted(second)
