"""Lists written as JSON, or as an array or a mapping in a program's source.

One lenient reader takes them all, since `json` refuses comments, single quotes and trailing
commas, and cannot tell the line of a weight.
"""

import json
import re
from dataclasses import dataclass, field

from treebuild.errors import InputError
from treebuild.games.lists.entries import MAX_ENTRIES, Entries, Reading
from treebuild.games.lists.headings import EVERY_COLUMN, is_word_heading
from treebuild.games.lists.table import Table, sample, table_entries
from treebuild.games.spelling import is_word
from treebuild.text import quoted

MAX_NESTING = 32

_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_OPENING = rf"(?:[\[({{]{_GAP})++(?:[\"'`]|\w++\s*+:|[\]}}]\s*+\Z)"
_IMPORT = r"(?:(?:import|package|from|using) |['\"]use )[^\n]*+"
_ASSIGNMENT = r"[^\n\t=,]{1,200}(?:=|<-)\s*+[\w.<>!& ]{0,40}?(?:\[\] ?\w*+)?"
_LEAD_IN = rf"(?:{_IMPORT}{_GAP})*+(?:{_ASSIGNMENT}|export default\s*+|\w++:\s*+)?"
_UNQUOTED = r"(?:[\[{]\s*+){3}|\[[^\]]*+\]\s*+\Z"
_START = re.compile(rf"{_GAP}(?:{_LEAD_IN}{_OPENING}|{_UNQUOTED})")
_TOKEN = re.compile(
    rf"(?P<comment>{_COMMENT})"
    r"""|(?P<text>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`[^`\n]*+`)"""
    r"""|(?P<bare>[^\s,:;=()\[\]{}"'`]++)|(?P<mark>[\n:=()\[\]{}])|(?P<stray>["'`])"""
)
_METADATA = ("meta", "metadata", "info")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass(slots=True)
class _Value:
    """A string, a number or a bare name; or with `items`, whatever a pair of brackets holds."""

    text: str
    line: int
    key: str | None = None
    items: "list[_Value] | None" = field(default=None, repr=False)
    is_bare: bool = False


def is_literal(text: str) -> bool:
    return bool(_START.match(text))


def literal_entries(text: str, reading: Reading) -> Entries:
    if max(text.count(","), sum(map(text.count, _CLOSERS))) > MAX_ENTRIES:
        raise _too_many_values()
    groups = [value for value in _Parser().parse(text) if value.items is not None]
    lists = _lists_in(_Value("", 1, items=groups))
    wanted = reading.word_column
    chosen = [found for found in lists if found.key is not None and found.key == wanted]
    if chosen or wanted == EVERY_COLUMN:
        reading = Reading(reading.weighted, weight_column=reading.weight_column)
    if wanted == EVERY_COLUMN:
        chosen = [_Value("", 1, items=[item for found in lists for item in found.items or ()])]
    chosen = chosen or [found for found in lists if (found.key or "").lower() == "words"] or lists
    if len(chosen) > 1:
        names = " and ".join(quoted(found.key or f"line {found.line}") for found in chosen[:2])
        raise InputError(
            f"it holds more than one list, such as {names}. Name one with --word-column, "
            f"or take every word with --word-column {EVERY_COLUMN}."
        )
    entries = table_entries(_table(chosen[0]), reading) if chosen else Entries([])
    entries.decimal_mark = "" if any("," in weight for weight in entries.weights) else "."
    if len(lists) > 1 and chosen[0].key:
        entries.notes.append(f"of its {len(lists):,} lists, only {quoted(chosen[0].key)} is read")
    return entries


class _Parser:
    def __init__(self) -> None:
        self._items: list[_Value] = []
        self._open = [_Value("", 1, items=self._items)]
        self._line = 1
        self._key: _Value | None = None

    def parse(self, text: str) -> list[_Value]:
        """The values outside all brackets."""
        for count, token in enumerate(_TOKEN.finditer(text)):
            kind, found = token.lastgroup, token[0]
            if count > 4 * MAX_ENTRIES:
                raise _too_many_values()
            if kind == "comment" or found == "\n":
                self._line += found.count("\n")
            elif kind == "mark":
                self._take_mark(found)
            elif kind != "stray":
                bare = kind == "bare"
                self._add(_Value(found if bare else _unescaped(found), self._line, is_bare=bare))
            elif len(self._open) > 1:
                raise InputError(f"line {self._line}: a quote is never closed.")
        if len(self._open) > 1:
            raise InputError(
                f"the bracket on line {self._open[-1].line} is never closed. Is it cut short?"
            )
        return self._items

    def _take_mark(self, mark: str) -> None:
        if mark in _CLOSERS:
            if len(self._open) > MAX_NESTING:
                raise InputError(f"it is nested deeper than the limit of {MAX_NESTING} levels.")
            items: list[_Value] = []
            self._open.append(self._add(_Value(mark, self._line, items=items)))
            self._items = items
        elif mark in ":=":
            # In `words: list[str] = [`, the name is the one that already stands as a key.
            keyed = [item for item in self._items[-2:] if item.key and item.line == self._line]
            if mark == "=" and keyed and keyed[0].is_bare:
                self._key = _Value(keyed[0].key or "", self._line)
            elif self._items and self._items[-1].items is None:
                self._key = self._items.pop()
        elif _CLOSERS.get(self._open[-1].text) == mark:
            self._open.pop()
            self._items, self._key = self._open[-1].items or [], None
        else:
            raise InputError(f"line {self._line}: the bracket {mark} closes nothing.")

    def _add(self, value: _Value) -> _Value:
        if self._key:
            value.key, self._key = self._key.text, None
        if value.is_bare and value.text in ("null", "None", "undefined", "true", "false"):
            value.text = ""
        self._items.append(value)
        return value


def _unescaped(token: str) -> str:
    inside = token[1:-1]
    if "\\" in inside:
        try:
            inside = json.loads(f'"{inside}"', strict=False)
        except ValueError:
            inside = inside.replace("\\'", "'")
    return inside.strip()


def _too_many_values() -> InputError:
    return InputError(f"it has more than the limit of {MAX_ENTRIES:,} values.")


def _lists_in(group: _Value) -> list[_Value]:
    """The groups, at or below this one, that hold words."""
    items = group.items or []
    inner = [item for item in items if item.items is not None]
    if not inner or (len(inner) == len(items) > 1 and _are_records(inner)):
        table = _table(_Value("", 0, items=sample(items)))
        named_type = len(items) == 1 and items[0].is_bare and items[0].key is None
        has_words = any(is_word(cell) for row in table.rows for cell in row)
        return [group] if has_words and not named_type else []
    if 2 * len(inner) < len(items) and not any(item.key for item in items) and len(items) > 4:
        raise InputError(f"line {inner[0].line}: a bracket stands among the words.")
    found = [each for item in inner if item.key not in _METADATA for each in _lists_in(item)]
    for each in found:
        each.key = each.key or group.key
    return found


def _are_records(groups: list[_Value]) -> bool:
    """Whether these are the rows of one table, and not lists in their own right."""
    first, second = (group.items or [] for group in groups[:2])
    if {item.key for item in first if item.key} & {item.key for item in second}:
        return True
    unnamed = not any(value.key for value in (*groups, *first))
    alike = groups[0].text == groups[1].text
    return unnamed and alike and not all(item.items or is_word(item.text) for item in first)


def _table(group: _Value) -> Table:
    """A row for each item of a group. An item's key, if it has one, is its first cell."""
    items = group.items or []
    keyed = any(item.key is not None for item in items)
    names = dict.fromkeys(
        cell.key for item in sample(items) for cell in item.items or () if cell.key is not None
    )
    header = list(names)[:200]
    rows = [[item.key or ""] * keyed + _cells(item, header) for item in items]
    if keyed and not any(map(is_word_heading, header)):
        header = ["word", *header]
    elif keyed:
        header = ["", *header]
    return Table(rows, [item.line for item in items], header=header)


def _cells(item: _Value, header: list[str]) -> list[str]:
    if item.items is None:
        return [item.text]
    if not header:
        return [cell.text for cell in item.items]
    texts = {cell.key: cell.text for cell in item.items}
    return [texts.get(name, "") for name in header]
