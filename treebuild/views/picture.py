"""The picture of a tree: its branches folded into boxes, and those painted on a canvas."""

import heapq
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from treebuild.games.rules import WIN
from treebuild.games.typed import format_position
from treebuild.text import amount, counted
from treebuild.views import captions, digraph
from treebuild.views.canvas import Canvas, text_width
from treebuild.views.captions import discreet, is_right_to_left, masked_words
from treebuild.views.digraph import Graph
from treebuild.views.inspection import Inspection

Kind = Literal["guess", "win", "answer", "anagrams", "folded", "others"]

_MOST_ANAGRAMS_NAMED = 5
_INK, _MUTED, _LINE = "#1b2430", "#4d5866", "#8792a2"
_TITLE, _LABEL, _BODY, _NOTE = 15, 12, 9.5, 8
_BOX_HEIGHT, _ROW_HEIGHT, _PADDING, _TILE = 29, 37, 6, 11
_TEXT_LINE = 14
_LEAST_WIDTH = 420
_LOOKS: dict[Kind, dict[str, Any]] = {
    "guess": {"facecolor": "white", "edgecolor": _MUTED},
    "folded": {"facecolor": "#e8eef8", "edgecolor": "#3a5a8c"},
    "win": {"facecolor": "#e0f3e4", "edgecolor": "#1f6b37", "linewidth": 1.6},
    "answer": {"facecolor": "#e0f3e4", "edgecolor": "#1f6b37", "linewidth": 1.6},
    "anagrams": {"facecolor": "#fff3d6", "edgecolor": "#8a5a00", "linestyle": (0, (4, 2))},
}
_TILE_COLOURS = {"G": ("#2f7a3e", "white"), "Y": ("#f0cd55", _INK), "B": ("#e1e4e9", _INK)}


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


def paint(view: Inspection, *, worst: bool, rows: int, levels: int) -> Canvas:
    """The worst paths or the top levels below `view`, in at most `rows` rows."""
    if worst:
        top, left_out = worst_paths(view.graph, view.node, rows, levels)
        hardest = len(view.worst_paths())
        subject = f"the {hardest:,} longest games" if hardest > 1 else "the longest game"
        if left_out:
            shown = digraph.hardest_endings(view.graph, view.node).keys() - left_out
            subject = f"{len(view.tree.game.ending.names(shown)):,} of {subject}"
    else:
        top = top_levels(view.graph, view.node, rows, levels)
        whole = not any(box.kind in ("folded", "others") for box, _ in _walk(top))
        subject = "the whole tree" if whole else "the top levels"
        if view.history:
            subject = "a subtree" if whole else "the top levels of a subtree"
    painter = _Painter(view, top)
    painter.paint(f"{view.tree.game.name}: {subject}")
    return painter.canvas


def _walk(box: Box, level: int = 0) -> Iterator[tuple[Box, int]]:
    yield box, level
    for child in box.children:
        yield from _walk(child, level + 1)


def _label(box: Box) -> str:
    return f"{box.label}*" if box.can_win else box.label


def _box_width(box: Box) -> float:
    return max(text_width(_label(box), _LABEL), text_width(box.note, _NOTE)) + 2 * _PADDING


class _Painter:
    def __init__(self, view: Inspection, top: Box) -> None:
        self.view, self.top = view, top
        self.terms = view.tree.game.terms
        self.canvas = Canvas(margin=18)
        self.uses_tiles = view.tree.game.rules.kind.marks_letters
        self.right_to_left = is_right_to_left(view.tree.root.guess)
        self.boxes = list(_walk(top))
        masked = masked_words(view.tree.game)
        for box, _ in self.boxes:
            box.label = " ".join(discreet(word, masked) for word in box.label.split(" "))
        self.reply_room = 22 + max(self._reply_width(box.reply) for box, _ in self.boxes)
        self.columns = self._columns()
        right = max(self.columns[level] + _box_width(box) for box, level in self.boxes)
        self.width = max(right, _LEAST_WIDTH)

    def _columns(self) -> list[float]:
        """Where each level starts. The last box of a row may run on, as nothing follows it."""
        widths = [0.0] * (1 + max(level for _, level in self.boxes))
        for box, level in self.boxes:
            if box.children:
                widths[level] = max(widths[level], _box_width(box))
        return [sum(widths[:level]) + level * self.reply_room for level in range(len(widths))]

    def _reply_width(self, reply: str) -> float:
        return len(reply) * _TILE if self.uses_tiles else text_width(reply, _BODY)

    def paint(self, title: str) -> None:
        self.canvas.text(0, _TITLE * 0.8, title, _TITLE, color=_INK, weight="bold")
        y = self._paragraphs(_TITLE + 4, self._caption(), _BODY) + 24
        asked = {level for box, level in self.boxes if box.kind != "answer"}
        for level, x in enumerate(self.columns[: len(asked)]):
            turn = len(self.view.history) + level + 1
            self.canvas.text(x, y, f"{self.terms.guess} {turn}", _NOTE, color=_MUTED, weight="bold")
        y = self._branch(self.top, 0, y + 8)
        self._paragraphs(y, [self._legend()], _NOTE)

    def _caption(self) -> list[str]:
        summary, history = self.view.summary(), self.view.history
        figures = f"{self.terms.mean} {summary['mean']:.3f}, worst {summary['worst']}"
        secrets = counted(summary["secrets"], "secret")
        if history:
            first = f"After {format_position(history)}: {secrets} left; still to go, {figures}."
        else:
            total = amount(summary["total"])
            first = f"{secrets}; {self.terms.total} {total}, {figures}."
        return [first, captions.proof_text(summary, self.view.tree)]

    def _legend(self) -> str:
        kinds, guesses = {box.kind for box, _ in self.boxes}, self.terms.guesses
        notes = {
            "A line carries the reply.": len(self.boxes) > 1,
            "* This guess could be the secret.": any(box.can_win for box, _ in self.boxes),
            f"A stack is a folded branch, with the {guesses} still to go.": "folded" in kinds,
            "A dashed box is a run through anagrams, tried one by one.": "anagrams" in kinds,
        }
        return " ".join(note for note, applies in notes.items() if applies)

    def _paragraphs(self, y: float, paragraphs: list[str], size: float) -> float:
        letters = int(self.width / text_width("x", size))
        for paragraph in paragraphs:
            for line in textwrap.wrap(paragraph, letters):
                y += _TEXT_LINE
                self.canvas.text(0, y, line, size, color=_MUTED)
        return y

    def _branch(self, box: Box, level: int, y: float) -> float:
        """Draw `box` and all below it from the row at `y` on, and return the next free row."""
        x = self.columns[level]
        next_y = y
        for child in box.children:
            self._edge(x + _box_width(box), y, self.columns[level + 1], next_y, child.reply)
            next_y = self._branch(child, level + 1, next_y)
        self._box(box, x, y)
        return max(next_y, y + _ROW_HEIGHT)

    def _edge(self, from_x: float, from_y: float, to_x: float, to_y: float, reply: str) -> None:
        trunk = to_x - self.reply_room + 8
        start, end = from_y + _BOX_HEIGHT * 0.62, to_y + _BOX_HEIGHT * 0.62
        points = [(from_x, start), (trunk, start), (trunk, end), (to_x, end)]
        self.canvas.line(points, color=_LINE, linewidth=1)
        x = to_x - 7 - self._reply_width(reply)
        if not self.uses_tiles:
            self.canvas.text(x, end - 4, reply, _BODY, color=_INK, weight="bold")
            return
        for place, mark in enumerate(reply[::-1] if self.right_to_left else reply):
            fill, ink = _TILE_COLOURS[mark]
            left = x + place * _TILE
            self.canvas.box(left, end - _TILE - 3, _TILE - 1, _TILE, facecolor=fill, linewidth=0)
            self.canvas.text(left + 2.6, end - 5.6, mark, _NOTE, color=ink, weight="bold")

    def _box(self, box: Box, x: float, y: float) -> None:
        if box.kind == "others":
            self.canvas.text(x + _PADDING, y + 21, box.note, _BODY, color=_MUTED)
            return
        for shift in (3, 0) if box.kind == "folded" else (0,):
            self.canvas.box(x + shift, y + shift, _box_width(box), _BOX_HEIGHT, **_LOOKS[box.kind])
        self.canvas.text(x + _PADDING, y + 13.5, _label(box), _LABEL, color=_INK, weight="bold")
        self.canvas.text(x + _PADDING, y + 24, box.note, _NOTE, color=_MUTED)
