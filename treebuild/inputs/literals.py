"""Data written as JSON, or as arrays and mappings in a program's source.

One lenient reader takes them all, since `json` refuses comments, single quotes and trailing
commas, and cannot tell the line of a value.
"""

import json
import re
from dataclasses import dataclass

from treebuild.errors import InputError
from treebuild.inputs.entries import check_cells

_COMMENT = r"(?://|#)[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_OPENING = rf"(?:[\[({{]{_GAP}){{1,40}}+(?:[\"'`]|\w++\s*+:|[\]}}]\s*+\Z)"
_UNQUOTED = r"(?:[\[{]\s*+){3}|\[[^\]]*+\]\s*+\Z"
_DATA = re.compile(rf"{_GAP}(?:(?:\w++:\s*+)?{_OPENING}|{_UNQUOTED})")
_DECLARED = r"[\w .:*&$<>\[\]]{1,120}(?:=|<-)\s*+[\w.<>!& ]{0,40}?(?:\[\] ?\w*+)?"
_PROGRAM = re.compile(rf"(?m)^\t*+(?:{_DECLARED}|export default\s*+){_OPENING}")
_TOKEN = re.compile(
    rf'(?P<gap>\n|{_COMMENT}|"""(?s:.*?)(?:"""|\Z))'
    r"""|(?P<text>"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|`[^`\n]*+`)"""
    r"""|(?P<bare>[^\s,:;=()\[\]{}"'`]++)|(?P<key>[:=])"""
    r"""|(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<stray>["'`].*+)"""
)
_CONSTANTS = ("null", "None", "undefined", "true", "false", "True", "False")


@dataclass(slots=True)
class Value:
    """A string, a number or a bare name; or with `items`, whatever the bracket `text` holds."""

    text: str
    line: int
    items: "list[Value] | tuple[()]" = ()
    key: str | None = None
    is_bare: bool = False


def is_literal(text: str) -> bool:
    return bool(_DATA.match(text) or _PROGRAM.search(text[:8000]))


def parse_literals(text: str, deepest: int) -> list[Value]:
    """The values outside all brackets, each with the name that it is given."""
    items: list[Value] = []
    outer: list[list[Value]] = []
    line, key = 1, None
    for count, token in enumerate(_TOKEN.finditer(text)):
        check_cells(count)
        kind, found = token.lastgroup, token[0]
        if kind == "gap":
            line += found.count("\n")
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
            items.append(Value(_scalar(found), line, (), key, is_bare=kind == "bare"))
            key = None
        elif outer:
            raise InputError(f"line {line}: a quote is never closed.")
    if outer:
        line = outer[-1][-1].line
        raise InputError(f"the bracket on line {line} is never closed. Is it cut short?")
    return items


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
