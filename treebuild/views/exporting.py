"""A tree in the formats that other programs read."""

import json
import re
from collections.abc import Callable
from typing import Any

import networkx as nx

from treebuild.errors import InputError
from treebuild.games.rules import WIN
from treebuild.text import printable
from treebuild.tree.file import StrategySource, drawn_tree
from treebuild.tree.formats import paths_text, selby_text
from treebuild.tree.model import Tree
from treebuild.views.digraph import ROOT, Graph, to_graph
from treebuild.views.field_guide import field_guide_text
from treebuild.views.pages import title_of
from treebuild.views.sheet import sheet_text

_NODE_KEYS = ("guess", "turn", "secrets", "total", "mean", "worst")


def export_tree(
    tree: StrategySource,
    format: str = "paths",
    *,
    turns: int | None = None,
    seed: int | None = None,
) -> str:
    """`tree` as text in the format `paths`, `selby`, `json`, `dot`, `graphml`, `key` or `sheet`.

    A sheet is an HTML page to print, which covers the first `turns` turns. Of a mixture, one
    tree is drawn by `seed`.
    """
    if format not in FORMATS:
        raise InputError(f"'{printable(format)}' is not a format: use {', '.join(FORMATS)}.")
    if format == "sheet":
        drawn = drawn_tree(tree, seed)
        return sheet_text(drawn, title_of(tree, drawn), turns)
    if turns is not None:
        raise InputError(f"--turns is for --format sheet: {format} holds the whole tree.")
    return _TEXT_FORMATS[format](drawn_tree(tree, seed))


def _json_text(tree: Tree) -> str:
    graph = to_graph(tree)
    nested: dict[int, dict[str, Any]] = {}
    for number in reversed(list(graph)):
        node = graph.nodes[number]
        branches = {edge["reply"]: nested.pop(child) for child, edge in graph[number].items()}
        ends = "answers" if tree.game.is_key else "wins"
        nested[number] = {key: node[key] for key in (*_NODE_KEYS, ends)} | {"branches": branches}
    return json.dumps(tree.summary() | {"root": nested[ROOT]}) + "\n"


def _with_answers(tree: Tree) -> Graph:
    """The graph, with a node more for each end of a key, which has only the attribute `answer`."""
    graph = to_graph(tree)
    for number in list(graph):
        for reply, answer in graph.nodes[number]["answers"].items():
            graph.add_node(end := len(graph), answer=answer)
            graph.add_edge(number, end, reply=reply)
    return graph


def _dot_text(tree: Tree) -> str:
    graph = _with_answers(tree)
    lines = [f"digraph {_dot_string(tree.game.name)} {{", "  rankdir=LR;", "  node [shape=box];"]
    for number, node in graph.nodes.data():
        texts = [node["answer"]] if "answer" in node else [node["guess"], f"{node['secrets']} left"]
        ends = "answer" in node or WIN in node["ends"]
        lines.append(f"  {number} [label={_dot_string(*texts)}{', peripheries=2' * ends}];")
    for parent, child, edge in graph.edges.data():
        lines.append(f"  {parent} -> {child} [label={_dot_string(edge['reply'])}];")
    return "\n".join([*lines, "}", ""])


def _dot_string(*lines: str) -> str:
    # Graphviz expands backslash escapes and HTML entities, even in a quoted label.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'


def _graphml_text(tree: Tree) -> str:
    graph, game = _with_answers(tree), tree.game
    plain: Graph = nx.DiGraph(name=printable(tree.game.name))
    for number, node in graph.nodes.data():
        if "answer" in node:
            plain.add_node(number, answer=printable(node["answer"]))
            continue
        values = {key: node[key] for key in (*_NODE_KEYS, "anagram_run")}
        # GraphML has no lists, one type for each key, and no way to hold a control character.
        values["guess"], values["wins"] = map(printable, (node["guess"], " ".join(node["wins"])))
        if game.weight_scale * game.price_scale > 1:
            values["total"] = float(node["total"])
        plain.add_node(number, **values)
    for parent, child, edge in graph.edges.data():
        plain.add_edge(parent, child, reply=printable(edge["reply"]))
    text = "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *nx.generate_graphml(plain), ""])
    # networkx writes True and False, and GraphML's schema takes only true and false.
    for key in re.findall(r'<key id="(\w+)"[^>]* attr.type="boolean"', text):
        text = re.sub(f'<data key="{key}">\\w+', lambda data: data[0].lower(), text)
    return text


_TEXT_FORMATS: dict[str, Callable[[Tree], str]] = {
    "paths": paths_text,
    "selby": selby_text,
    "json": _json_text,
    "dot": _dot_text,
    "graphml": _graphml_text,
    "key": field_guide_text,
}
FORMATS = (*_TEXT_FORMATS, "sheet")
