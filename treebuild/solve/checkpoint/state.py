"""What a checkpoint holds, in the game's own words and weights.

These are the file's fields. One that older files lack has a default, which is what they mean.
"""

from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct, field

from treebuild.errors import InputError
from treebuild.tree.envelope import Count
from treebuild.tree.model import MAX_DEPTH, Node

# A total that no tree gets under, or None if there is no tree at all.
Bound = Count | None

# These set names apart in a checkpoint's texts. No name of version 1 holds one.
_ESCAPES = {ord(char): f"%{ord(char):02X}" for char in "% =\n"}


class GuessBound(NamedTuple):
    bound: Bound
    guesses: str


class Attempt(NamedTuple):
    """A guess that was worked on. If `opened`, its parts may follow as positions."""

    guess: str
    opened: bool
    level: Count
    tree: str | None


class SavedPosition(Struct):
    """`bounds` is None unless the position was opened."""

    path: str
    bound: Bound
    level: Count
    tree: str | None
    bounds: list[GuessBound] | None
    attempts: list[Attempt]


class SavedSearch(Struct):
    """For the least total within `depth`, or for any tree within it, perhaps of a `core` alone."""

    goal: str
    depth: Count | None
    core: str = ""
    level: Count = 0
    fruitless: Count = 0
    positions: list[SavedPosition] = field(default_factory=list)


class State(Struct):
    """`total_bound` is for the trees within `depth`."""

    tree: str | None
    depth: Count | None
    total_bound: Count
    worst_bound: Count
    searches: list[SavedSearch] = field(default_factory=list)


def escaped(name: str) -> str:
    """A guess, secret or reply as it stands in a path, a list or a tree."""
    return name if name.isalnum() else name.translate(_ESCAPES)


def names_in(text: str) -> list[str]:
    return list(map(unquote, text.split(" ")))


def tree_to_text(root: Node) -> str:
    nodes, stack = [], [(0, "", root)]
    while stack:
        depth, reply, node = stack.pop()
        nodes.append((depth, reply, node.guess))
        stack += [(depth + 1, *branch) for branch in node.branches.items()]
    return preorder_to_text(nodes)


def preorder_to_text(nodes: Iterable[tuple[int, str, str]]) -> str:
    """The root's guess, then a line for each other node: depth, reply and guess."""
    return "\n".join(
        f"{depth} {escaped(reply)} {escaped(guess)}" if depth else escaped(guess)
        for depth, reply, guess in nodes
    )


def tree_from_text(text: str) -> Node:
    first, *lines = text.split("\n")
    above = [Node(unquote(first))]
    for line in lines:
        fields = names_in(line)
        depth = int(fields[0]) if fields[0].isdecimal() and len(fields[0]) < 9 else 0
        if len(fields) != 3 or not 1 <= depth <= min(len(above), MAX_DEPTH):
            raise InputError("One of its trees has a line that is out of place.")
        above[depth:] = [Node(fields[2])]
        above[depth - 1].branches[fields[1]] = above[depth]
    return above[0]
