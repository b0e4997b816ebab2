"""Reading the lines of a `paths` or `selby` tree, before any rule is checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from treebuild.errors import InputError
from treebuild.games.rules import WIN
from treebuild.text import quoted

MAX_LINE_LENGTH = 100_000

# From the first character that is not white space, so that blank lines cost next to nothing.
_FILLED_LINE = re.compile(r"\S[^\n]*")
_SELBY_REPLY = re.compile(r"([BYG]+)([0-9]{1,4})", re.IGNORECASE | re.ASCII)


class Line(NamedTuple):
    """A game as it is written. A `paths` line has no `replies`."""

    number: int
    guesses: list[str]
    replies: list[str]
    secret: str


class LineError(InputError):
    """A line that is in neither format."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(f"line {number}: {cause}")


def read_lines(text: str, *, wordle: bool) -> Iterator[Line]:
    """The games in `text`, with blanked starts filled in. Its first line shows the format."""
    above: list[str] = []
    selby = None
    for number, indent, line in _filled_lines(text):
        if selby is None:
            selby = _looks_like_selby(line)
            if selby and not wordle:
                raise LineError(number, "this is the selby format, which is for Wordle only.")
        if selby:
            above = _selby_fields(number, line, above)
            yield _selby_line(number, above)
        else:
            guesses, _, secret = line.partition("=")
            above = _paths_fields(number, indent, guesses, above)
            yield Line(number, above, [], _unquoted(secret.rstrip(", \t")) or above[-1])


def _filled_lines(text: str) -> Iterator[tuple[int, int, str]]:
    """The number, the indent and the text of each line that is not blank."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    number, end = 1, 0
    for found in _FILLED_LINE.finditer(text):
        number += text.count("\n", end, found.start())
        indent = found.start() - text.rfind("\n", 0, found.start()) - 1
        end = found.end()
        if end - found.start() > MAX_LINE_LENGTH:
            raise LineError(number, f"it is over the limit of {MAX_LINE_LENGTH:,} characters.")
        yield number, indent, found[0].rstrip()


def _looks_like_selby(line: str) -> bool:
    fields = line.split()
    return "," not in line and len(fields) > 1 and any(map(_SELBY_REPLY.fullmatch, fields))


def _paths_fields(number: int, indent: int, line: str, above: list[str]) -> list[str]:
    """A blanked start is either empty fields, or spaces up to a guess of the line above."""
    fields = [_unquoted(field) for field in line.rstrip(", \t").split(",")]
    blanked = next((at for at, field in enumerate(fields) if field), len(fields))
    written = fields[blanked:]
    if not written or not all(written):
        raise LineError(number, "a guess is missing between its commas.")
    if indent and not blanked and above and written[0] != above[0]:
        blanked = _fields_within(indent, above)
    if blanked > len(above):
        raise LineError(number, "its start is blank, but the line above has too few guesses.")
    return above[:blanked] + written


def _fields_within(indent: int, fields: list[str]) -> int:
    """How many fields, with their commas, are exactly `indent` wide; otherwise none."""
    for count, field in enumerate(fields, 1):
        indent -= len(field) + 1
        if indent == 0:
            return count
    return 0


def _unquoted(field: str) -> str:
    return field.strip().strip('"')


def _selby_fields(number: int, line: str, above: list[str]) -> list[str]:
    """The first turn number says how much is blanked, so the spacing does not matter."""
    written = line.split()
    for place, field in enumerate(written[:2]):
        if found := _SELBY_REPLY.fullmatch(field):
            blanked = 2 * int(found[2]) - 1 - place
            if not 0 <= blanked <= len(above):
                cause = f"it starts at turn {found[2]}, which does not follow from the line above."
                raise LineError(number, cause)
            return above[:blanked] + written
    raise LineError(number, "each guess needs its reply and turn after it, as in 'salet BYBBG1'.")


def _selby_line(number: int, fields: list[str]) -> Line:
    replies = []
    for turn, field in enumerate(fields[1::2], 1):
        found = _SELBY_REPLY.fullmatch(field)
        if not found or int(found[2]) != turn:
            cause = f"{quoted(field)} is not a reply for turn {turn}, like BYBBG{turn}."
            raise LineError(number, cause)
        marks = found[1].upper()
        replies.append(WIN if marks == "G" * len(fields[2 * turn - 2]) else marks)
    if len(fields) % 2 or replies[-1] != WIN:
        raise LineError(number, "it does not end with a win, which is a G for each letter.")
    return Line(number, fields[::2], replies, fields[-2])
