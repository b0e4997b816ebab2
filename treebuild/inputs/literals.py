"""Data written as JSON, or as arrays and mappings in a program's source.

One lenient reader takes them all, since `json` refuses comments, single quotes and trailing
commas, and cannot tell the line of a value.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain

from treebuild.errors import InputError
from treebuild.inputs.rows import Sheet, check_limit

MAX_NESTING = 32

_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_OPENING = rf"(?:[\[({{]{_GAP}){{1,40}}+(?:[\"'`]|\w++\s*+:|[\]}}]\s*+\Z)"
_UNQUOTED = r"(?:[\[{]\s*+){3}|\[[^\]]*+\]\s*+\Z"
_DATA = re.compile(rf"{_GAP}(?:(?:\w++:\s*+)?{_OPENING}|{_UNQUOTED})")
_DECLARED = r"[\w .:*&$<>\[\]]{1,120}(?:=|<-)\s*+[\w.<>!& ]{0,40}?(?:\[\] ?\w*+)?"
_PROGRAM = re.compile(rf"(?m)^\t*+(?:{_DECLARED}|export default\s*+){_OPENING}")
_TOKEN = re.compile(
    rf'(?P<gap>\n|{_COMMENT}|"""(?s:.*?)(?:"""|\Z))'
    r'|"(?P<name>[^"\\\n]*+)":'  # A key of JSON as one token, which saves half of the time.
    r"""|(?P<text>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`[^`\n]*+`)"""
    r"""|(?P<bare>[^\s,:;=()\[\]{}"'`]++)|(?P<key>[:=])"""
    r"""|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<stray>["'`].*+)"""
)
_TRUTHS = {"true": "yes", "True": "yes", "false": "no", "False": "no"}
_CONSTANTS = ("null", "None", "undefined", "NaN", *_TRUTHS)


@dataclass(slots=True)
class Value:
    """A string, a number or a bare name; or with `items`, whatever the bracket `text` holds.

    A constant has no text, as it is no word. `true` and `false` have a `truth`: yes or no.
    """

    text: str
    line: int
    items: "list[Value] | tuple[()]" = ()
    key: str | None = None
    is_bare: bool = False
    truth: str = ""


def is_literal(text: str) -> bool:
    return bool(_DATA.match(text) or _PROGRAM.search(text[:8000]))


def parse_literals(text: str, most: int, deepest: int = MAX_NESTING) -> list[Value]:
    """The values outside all brackets, each with the name that it is given."""
    items: list[Value] = []
    outer: list[list[Value]] = []
    line, key = 1, None
    for count, token in enumerate(_TOKEN.finditer(text)):
        if count > most:
            check_limit(count, most, "values and symbols")
        kind, found = token.lastgroup, token[0]
        if kind == "gap":
            line += found.count("\n")
        elif kind == "name":
            key = token[kind]
        elif kind == "key":
            key = _pop_key(items, found, line)
        elif kind == "open":
            if len(outer) >= deepest:
                raise InputError(f"it is nested deeper than the limit of {deepest} levels.")
            outer.append(items)
            items = []
            outer[-1].append(Value(found, line, items, key))
            key = None
        elif kind == "close":
            if not outer or outer[-1][-1].text + found not in ("()", "[]", "{}"):
                raise InputError(f"line {line}: the bracket {found} closes nothing.")
            items, key = outer.pop(), None
        elif kind != "stray":
            truth = _TRUTHS.get(found, "")
            items.append(Value(_scalar(found), line, (), key, kind == "bare", truth))
            key = None
        elif outer:
            raise InputError(f"line {line}: a quote is never closed.")
    if outer:
        line = outer[-1][-1].line
        raise InputError(f"the bracket on line {line} is never closed. Is it cut short?")
    return items


def largest_records(text: str, joint: str, most: int) -> Sheet:
    """The longest run of records or arrays in `text`, with `joint` between a cell's values."""
    sheet = _flat_json(text, most) or record_sheet(_longest_run(text, most), most, joint)
    header = sheet.header or ["?"]
    if not header[0] and header[1:] == [str(number) for number in range(len(header) - 1)]:
        # These are columns, as pandas writes them: {"bird": {"0": "coot"}} or {"bird": ["coot"]}.
        if len(set(map(len, sheet.rows))) > 1:
            raise InputError("its arrays differ in length. Give a record for each secret.")
        header, *rows = map(list, zip(*sheet.rows, strict=True))
        return Sheet(rows, [1] * len(rows), ",", header)
    return sheet


def _flat_json(text: str, most: int) -> Sheet | None:
    """An array of flat records, as most large tables are. `json` reads it several times faster."""
    if text.count("[") != 1 or 2 * text.count(":") > most:
        return None
    try:
        records = json.loads(text, parse_int=str, parse_float=str, parse_constant=_scalar)
    except (ValueError, RecursionError):
        return None
    # With a brace for each record, none holds another, and the braces tell their lines.
    if not (records and len(records) == text.count("{")) or not all(
        record and isinstance(record, dict) for record in records
    ):
        return None
    lines = accumulate((part.count("\n") for part in text.split("{")[:-1]), initial=1)
    header = [*dict.fromkeys(chain.from_iterable(records))]
    check_limit(len(header) * len(records), most, "cells")
    text_of = {True: "yes", False: "no", None: ""}
    rows = [[text_of.get(cell, cell) for cell in map(record.get, header)] for record in records]
    return Sheet(rows, [*lines][1:], ",", header)


def _longest_run(text: str, most: int) -> list[Value]:
    groups = [Value("", 1, [value for value in parse_literals(text, most) if value.items])]
    for group in groups:  # It grows, and so the outermost come first.
        inner = [item for item in group.items if item.items]
        # A few arrays under names of their own wrap the records, and are none themselves.
        wraps = any(_holds_records(item) for item in inner) and not _holds_records(group)
        groups += inner * (wraps or len(inner) < max(len(group.items), 2))
    runs = [group for group in groups if all(item.items for item in group.items)]
    return [*max(runs, key=lambda run: (_holds_records(run), len(run.items))).items]


def _holds_records(group: Value) -> bool:
    """Whether it holds groups and nothing else: arrays of cells, or records of one kind."""
    items = [*group.items]
    if len(items) < (1 if group.text == "[" else 2) or not all(item.items for item in items):
        return False
    first, last = items[0].items, items[-1].items
    shared = {item.key for item in first} & {item.key for item in last}
    return bool(shared - {None}) or (bool(shared) and not any(x.items for x in first))


def record_sheet(items: list[Value], most: int, joint: str = "") -> Sheet:
    """A row for each item. Its key, if it has one, is its first cell.

    With a `joint`, a truth is a cell too, and so is an array, whose values it joins.
    """

    def text(value: Value) -> str:
        if value.items == ():
            return value.text.strip() or (joint and value.truth)
        return joint and joint.join(filter(None, map(text, value.items)))

    def fields(record: Value, prefix: str = "") -> Iterator[tuple[str, str]]:
        for value in (value for value in record.items if value.key is not None):
            if joint and value.text == "{" and value.items:
                yield from fields(value, f"{prefix}{value.key} ")
            else:
                yield f"{prefix}{value.key}", text(value)

    records = [dict(fields(item)) if item.items else None for item in items]
    header = [*{key: None for record in records if record for key in record}]
    check_limit(len(header) * len(items), most, "cells")
    rows = [
        [record.get(key, "") for key in header] if record else [*map(text, item.items or [item])]
        for item, record in zip(items, records, strict=True)
    ]
    if any(item.key is not None for item in items):
        rows = [[(item.key or "").strip(), *row] for item, row in zip(items, rows, strict=True)]
        header.insert(0, "")
    # Rows that are plain arrays may begin with a header, as the rows of a sheet do.
    plain_rows = not header and any(item.items for item in items)
    return Sheet(rows, [item.line for item in items], ",", None if plain_rows else header)


def _pop_key(items: list[Value], mark: str, line: int) -> str | None:
    # In `words: list[str] = [`, the name is the one that already stands as a key.
    typed = [item.key for item in items[-2:] if item.key and item.is_bare and item.line == line]
    if mark == "=" and typed:
        return typed[0]
    return items.pop().text if items and items[-1].items == () else None


def _scalar(token: str) -> str:
    if token[0] not in "\"'`":
        return "" if token in _CONSTANTS else token
    try:
        return str(json.loads(f'"{token[1:-1]}"', strict=False) if "\\" in token else token[1:-1])
    except ValueError:
        return token[1:-1].replace("\\'", "'")
