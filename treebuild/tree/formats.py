"""Writing a tree as `paths` or `selby` text, a line for each secret."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain

from treebuild.errors import InputError
from treebuild.games.rules import WIN, Turn
from treebuild.tree.model import Tree, games_played

# What may part the cells of `paths` when it is read back, in order of preference.
SEPARATORS = ",;\t|"

# A spreadsheet runs a cell that begins with such a sign, in ASCII or at full width, unless an
# apostrophe stands before it. One that parts cells at ; or | does so even within our quotes.
_CELL_START = r"(?<![^;|])"
_FORMULA = r"""(?=['"\s]*[-=+@\uff0d\uff1d\uff0b\uff20])"""


def paths_text(tree: Tree) -> str:
    """Each game's guesses as a row of CSV, and `=secret` where an anagram of it won.

    A key has a row for each of its ends: each question and its reply, and last the answer.
    """
    if tree.game.is_key:
        return _csv_text(_key_rows(tree))
    rows = []
    for secret, turns in _games(tree):
        *guesses, last = (guess for guess, _ in turns)
        rows.append([*guesses, last if last == secret else f"{last}={secret}"])
    return _csv_text(rows)


def _key_rows(tree: Tree) -> list[list[str]]:
    game, ends = tree.game, dict[tuple[Turn, ...], list[str]]()
    for case, turns in _games(tree):
        ends.setdefault(tuple(turns), []).append(case)
    in_order = sorted(ends, key=lambda turns: [game.rules.kind.reply_order(r) for _, r in turns])
    return [[*chain(*turns), game.ending.answer(ends[turns])] for turns in in_order]


def _csv_text(rows: Iterable[list[str]]) -> str:
    text, formula = io.StringIO(), re.compile(_CELL_START + _FORMULA)
    guarded = ([formula.sub("'", cell) for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(guarded)
    return text.getvalue()


def unguarded(cell: str) -> str:
    """A cell of `paths`, without the apostrophes that kept it from being a formula."""
    return re.sub(f"{_CELL_START}'{_FORMULA}", "", cell) if "'" in cell else cell


def selby_text(tree: Tree) -> str:
    """Each guess with its reply and turn, the start shared with the line above left blank."""
    if not tree.game.rules.kind.marks_letters or tree.game.rules.anagram_wins:
        raise InputError("The selby format holds only Wordle's replies: use the format paths.")
    won = "G" * tree.game.rules.max_length
    lines: list[str] = []
    above: list[str] = []
    for fields in sorted(_selby_fields(turns, won) for _, turns in _games(tree)):
        shared = next((at for at, old in enumerate(above) if fields[at] != old), 0)
        blanks = [" " * len(field) for field in fields[:shared]]
        lines.append(" ".join(blanks + fields[shared:]) + "\n")
        above = fields
    return "".join(lines)


def _selby_fields(turns: list[Turn], won: str) -> list[str]:
    marked = ((guess, won if reply == WIN else reply) for guess, reply in turns)
    return [text for at, (guess, marks) in enumerate(marked, 1) for text in (guess, f"{marks}{at}")]


def _games(tree: Tree) -> list[tuple[str, list[Turn]]]:
    """Each secret with its turns, depth first."""
    reply, played = tree.game.rules.reply, games_played(tree.game, tree.root)
    games = [(secret, [Turn(g, reply(g, secret)) for g in path]) for secret, path in played]
    return sorted(games, key=lambda game: [turn.reply for turn in game[1][:-1]])
