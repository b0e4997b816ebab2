"""Games whose replies are looked up: those of a table, and those that a function gave."""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from treebuild.errors import InputError
from treebuild.games.rules import NO, WIN, WIN_WORDS, Family, Table
from treebuild.text import printable, quoted

MAX_CELLS = 50_000_000
MAX_REPLIES = 60_000

_FORMS_NAMED = 12


def tabulated(secrets: Sequence[str], guesses: Sequence[str], rows: Iterable[list[str]]) -> Table:
    """The table of these replies, in which a cell of a guess at its own secret does not count."""
    check_size(len(secrets), len(guesses))
    codes, cells = _Codes(), bytearray()
    code = codes.__getitem__
    column_of = {guess: column for column, guess in enumerate(guesses)}
    for secret, row in zip(secrets, rows, strict=True):
        own = column_of.get(secret, len(row))
        cells += b"".join(map(code, row[:own]))
        if own < len(row):
            cells += cell_code(0) + b"".join(map(code, row[own + 1 :]))
    needs_no = not codes or not column_of.keys() >= set(secrets)
    replies = [*codes, NO] if needs_no and NO not in codes else [*codes]
    return Table(tuple(secrets), tuple(guesses), apart_from_win(replies), bytes(cells))


def cell_code(number: int) -> bytes:
    """The number of a reply, as `Table.cells` holds it."""
    return number.to_bytes(2, sys.byteorder)


def check_size(secrets: int, guesses: int) -> None:
    if secrets * guesses > MAX_CELLS:
        raise InputError(
            f"{secrets:,} secrets by {guesses:,} guesses pass the limit of {MAX_CELLS:,} cells."
        )


def check_texts(what: str, texts: Sequence[str]) -> None:
    """Refuse names or replies that could not be shown, typed or told apart."""
    for text, count in Counter(texts).items():
        if not _is_typable(text):
            raise InputError(
                f"The {what} {quoted(text)} is empty, or has a blank at an end, "
                "or holds an invisible character."
            )
        if count > 1:
            raise InputError(f"The {what} {quoted(text)} comes twice.")


class _Codes(dict[str, bytes]):
    def __missing__(self, reply: str) -> bytes:
        if len(self) == MAX_REPLIES:
            raise InputError(f"The game passes the limit of {MAX_REPLIES:,} different replies.")
        return self.setdefault(reply, cell_code(len(self)))


def _is_typable(text: str) -> bool:
    return bool(text) and text == printable(text).strip()


def apart_from_win(replies: list[str]) -> tuple[str, ...]:
    """`replies`, with brackets around one that would pass for a win or cannot be typed."""
    taken = set(replies)
    for index, reply in enumerate(replies):
        if reply == WIN or not _is_typable(reply):
            while reply in taken:
                reply = f"[{printable(reply)}]"
            taken.add(reply)
            replies[index] = reply
    return tuple(replies)


class Tabled(Family, name="table"):
    longest = 1000
    mixes_lengths = True

    @cached_property
    def table(self) -> Table:
        if self.rules.table is None:
            raise InputError("A game from a table needs its table.")
        return self.rules.table

    def reply(self, guess: str, secret: str) -> str:
        return self.table.losing_reply(guess, secret)

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        table, parts = self.table, defaultdict[int, list[str]](list)
        if guess in table.row_of or guess not in table.column_of:
            return self.rules.split(secrets, guess)
        column, row_of = table.numbers[table.column_of[guess] :: len(table.guesses)], table.row_of
        for secret in secrets:
            parts[column[row_of[secret]]].append(secret)
        return {table.replies[number]: part for number, part in parts.items()}

    def replies(self) -> Sequence[str]:
        return self.table.replies

    def meaning(self) -> str:
        return "A reply is what the game's table holds for the guess and the secret."

    def spelled(self, text: str) -> str:
        """The name that `text` is, or else the only one that differs from it in case or blanks."""
        if self.is_word(text):
            return text
        alike = self._by_loose_form.get(loose_form(text), [])
        exact = [name for name in alike if name == text.strip()] or alike
        return exact[0] if len(exact) == 1 else text

    def is_word(self, word: str) -> bool:
        return word in self.table.row_of or word in self.table.column_of

    def flaw(self, word: str) -> str:
        return "" if self.is_word(word) else "is no secret or guess of this game"

    def typed_reply(self, text: str, guess: str) -> str | None:
        """A reply of the guess's own column comes before any other reading, such as `won`."""
        given = set(self.table.column(guess))
        if text.strip() in given:
            return text.strip()
        loose, losing = loose_form(text), given - {WIN}
        for form in (loose, {"y": "yes", "n": NO}.get(loose)):
            if alike := [reply for reply in losing if loose_form(reply) == form]:
                return alike[0] if len(alike) == 1 else None
        if WIN in given and loose in WIN_WORDS:
            return WIN
        crosses = [reply for reply in losing if re.fullmatch(r"\[+X]+", reply)]
        return max(crosses, key=len) if crosses and loose == "x" else None

    def reply_form(self, guess: str) -> str:
        replies = sorted(set(self.table.column(guess)) - {WIN}, key=self.reply_order) or [NO]
        more = ", ..." * (len(replies) > _FORMS_NAMED)
        return f"{'one of ' * (len(replies) > 1)}{', '.join(replies[:_FORMS_NAMED])}{more}"

    def miscount(self, guess: str, given: str, right: str) -> int:
        return 1 + (WIN in (given, right))

    def twin_patterns(self, word: str) -> list[str]:
        return []

    @cached_property
    def _by_loose_form(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in {*self.table.secrets, *self.table.guesses}:
            names.setdefault(loose_form(name), []).append(name)
        return names


def loose_form(text: str) -> str:
    """The same for names that differ only in case or blanks."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
