"""The explorer: one page that holds a tree, its script and its styles, and loads nothing."""

import json
from typing import Any

from treebuild.proof.certificate import explain
from treebuild.tree.model import Tree
from treebuild.views import digraph, pages
from treebuild.views.digraph import Graph
from treebuild.views.inspection import Inspection
from treebuild.views.page_rules import game_data

_SCRIPTS = ("tree", "words", "rules", "position", "elements", "taps", "play", "browse", "main")
_NODE_KEYS = ("guess", "turn", "secrets", "worst", "wins")
_MOST_CERTIFIED_NAMED = 40


def explorer_page(view: Inspection, *, worst: bool) -> str:
    """The page for `view.tree`. With no position in its address, it opens at `view`."""
    script = "\n".join(['"use strict";', *(pages.source(f"{name}.js") for name in _SCRIPTS)])
    data = {
        "tree": _columns(view.graph),
        "game": game_data(view.tree),
        "start": {"node": view.node, "show": "worst" if worst else ""},
    }
    return pages.fill(
        "explorer",
        view.tree,
        {"certificate": _certificate_text(view.tree)},
        # With no `<`, no word can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=pages.content_hash(script),
    )


def _certificate_text(tree: Tree) -> str:
    claim, *groups = (line.strip() for line in explain(tree).split("\n"))
    words = sum(len(group.split()) for group in groups)
    if words > _MOST_CERTIFIED_NAMED or tree.game.avoided.intersection(tree.certificate):
        return f"{claim.removesuffix(':')}."
    return f"{claim} {'; '.join(groups)}." if groups else ""


def _columns(graph: Graph) -> dict[str, Any]:
    """The nodes as parallel lists, which are smaller and quicker to parse than objects."""
    nodes = [node for _, node in graph.nodes.data()]
    return {
        **{key: [node[key] for node in nodes] for key in _NODE_KEYS},
        "reply": [digraph.reply_into(graph, number) for number in graph],
        "mean": [round(node["mean"], 2) for node in nodes],
        "anagramRun": [int(node["anagram_run"]) for node in nodes],
    }
