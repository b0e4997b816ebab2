"""Choosing what a picture shows of a tree, so that it stays readable."""

import heapq
from dataclasses import dataclass, field
from typing import Literal

from treebuild.games.rules import WIN
from treebuild.text import counted
from treebuild.views import digraph
from treebuild.views.digraph import Graph

Kind = Literal["guess", "win", "answer", "anagrams", "folded", "others"]

_MOST_ANAGRAMS_NAMED = 5


@dataclass
class Box:
    """A box of the picture. One without `children` takes a row."""

    kind: Kind
    reply: str
    label: str
    note: str
    can_win: bool = False
    children: "list[Box]" = field(default_factory=list, repr=False)


def top_levels(graph: Graph, top: int, rows: int, levels: int) -> Box:
    """The tree below `top` in at most `rows` rows: level by level, the largest parts first."""
    nodes = graph.nodes
    first = _closed_box(graph, top)
    spare_rows = rows - 1
    waiting = [(1, 0, top, first)]
    while waiting:
        level, _, number, box = heapq.heappop(waiting)
        children = list(graph[number])
        answers = _answer_boxes(graph, number)
        fits = len(children) + len(answers) - 1 <= spare_rows
        if box.kind != "folded" or level >= levels or not (fits or number == top):
            continue
        by_size = sorted(children, key=lambda child: -nodes[child]["secrets"])
        shown = children if fits else by_size[:spare_rows]
        _open(box, graph, number, [_closed_box(graph, child) for child in shown])
        for child, child_box in zip(shown, box.children, strict=True):
            heapq.heappush(waiting, (level + 1, -nodes[child]["secrets"], child, child_box))
        box.children += answers if fits else answers[: spare_rows - len(shown)]
        if hidden := len(children) + len(answers) - len(box.children):
            note = counted(hidden, "more reply", "more replies")
            if not answers:
                secrets = sum(nodes[child]["secrets"] for child in by_size[len(shown) :])
                note += f", with {counted(secrets, 'secret')}"
            box.children.append(Box("others", "", "", note))
        spare_rows -= len(box.children) - 1
    return first


def worst_paths(graph: Graph, top: int, rows: int, levels: int) -> tuple[Box, list[str]]:
    """The longest games below `top`, as many as fit, and the secrets that this leaves out."""
    hardest = digraph.hardest_endings(graph, top)
    ends = list(dict.fromkeys(hardest.values()))
    # An even sample shows the whole tree's worst cases, and not just one branch's.
    rows_each = max(1, *(len(graph.nodes[end]["answers"]) for end in ends))
    count = min(max(1, rows // rows_each), len(ends))
    shown = {ends[place * len(ends) // count] for place in range(count)}
    paths = digraph.merged_paths(graph, top, shown)
    left_out = [secret for secret, end in hardest.items() if end not in shown]
    return _path_box(graph, paths, top, levels), left_out


def _path_box(graph: Graph, paths: Graph, number: int, levels: int) -> Box:
    box = _closed_box(graph, number)
    if box.kind == "folded" and levels > 1:
        below = [_path_box(graph, paths, child, levels - 1) for child in paths[number]]
        _open(box, graph, number, below or _answer_boxes(graph, number))
    return box


def _answer_boxes(graph: Graph, number: int) -> list[Box]:
    """The ends of a key that follow this question at once."""
    answers = graph.nodes[number]["answers"].items()
    return [Box("answer", reply, answer, "answer") for reply, answer in answers]


def _closed_box(graph: Graph, number: int) -> Box:
    """A box that stands for a node and for all below it."""
    node = graph.nodes[number]
    reply = digraph.reply_into(graph, number)
    if node["worst"] == 1 and not node["answers"]:
        secrets = f" on {node['secrets']:,} secrets" if node["secrets"] > 1 else ""
        return Box("win", reply, node["guess"], f"wins{secrets}")
    if node["anagram_run"]:
        words = [graph.nodes[below]["guess"] for below in digraph.subtree(graph, number)]
        if len(words) > _MOST_ANAGRAMS_NAMED:
            words[_MOST_ANAGRAMS_NAMED - 2 : -1] = ["…"]
        turns = f"guesses {node['turn']} to {node['turn'] + node['worst'] - 1}"
        return Box("anagrams", reply, " ".join(words), f"{node['secrets']} anagrams: {turns}")
    note = f"{node['secrets']:,} left, mean {node['mean']:.2f}, worst {node['worst']}"
    return Box("folded", reply, node["guess"], note, can_win=WIN in node["ends"])


def _open(box: Box, graph: Graph, number: int, children: list[Box]) -> None:
    box.kind, box.note = "guess", f"{graph.nodes[number]['secrets']:,} left"
    box.children = children
