"""A tree as a `networkx.DiGraph`, and the path and subtree queries on it."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import networkx as nx

from treebuild.errors import InputError
from treebuild.games.ending import Terms
from treebuild.games.game import Game
from treebuild.games.rules import History
from treebuild.games.typed import format_position
from treebuild.text import printable, quoted
from treebuild.tree.file import TreeSource, as_tree
from treebuild.tree.model import Node

Graph: TypeAlias = "nx.DiGraph[int]"

ROOT = 0


class Step(NamedTuple):
    """A guess, its reply, and how many secrets are left after it: none at the end."""

    guess: str
    reply: str
    left: int


def to_graph(tree: TreeSource) -> Graph:
    """The tree as a directed graph with a node for each position, numbered depth first from 0.

    An edge has the attribute `reply`. A node has:

    - `guess`, and `turn`, which is 1 for the first guess;
    - `possible`, the secrets left, and `secrets`, how many they are;
    - `wins`, the secrets whose game ends with this guess, and `ends`, the same by reply;
    - `total`, `mean` and `worst`, the guesses still to go, this one included;
    - `anagram_run`, true where the rest is only guessing anagrams one after another.

    In a key, `guess` is a question, `possible` and `wins` hold cases, `total` and `mean` are costs,
    and `answers` has what each reply of `ends` leads to.
    """
    tree = as_tree(tree)
    game = tree.game
    graph: Graph = nx.DiGraph(name=game.name)
    stack: list[tuple[Node, list[str], int, int, str]] = [(tree.root, [*game.secrets], 1, ROOT, "")]
    while stack:
        node, possible, turn, parent, reply = stack.pop()
        number = len(graph)
        outcome = game.outcome(possible, node.guess)
        in_order = game.rules.kind.reply_order
        ends = {reply: tuple(outcome.over[reply]) for reply in sorted(outcome.over, key=in_order)}
        graph.add_node(
            number,
            guess=node.guess,
            turn=turn,
            possible=tuple(possible),
            secrets=len(game.ending.names(possible)),
            wins=tuple(outcome.ended),
            ends=ends,
            answers={r: text for r, part in ends.items() if (text := game.ending.answer(part))},
        )
        if number != ROOT:
            graph.add_edge(parent, number, reply=reply)
        for reply in sorted(outcome.open, key=in_order, reverse=True):
            stack.append((node.branches[reply], outcome.open[reply], turn + 1, number, reply))
    _add_costs(graph, game)
    return graph


def _add_costs(graph: Graph, game: Game) -> None:
    nodes = {number: graph.nodes[number] for number in graph}
    scaled = [0] * len(nodes)
    plain = [0] * len(nodes)
    for number, node in reversed(nodes.items()):
        children = list(graph.successors(number))
        weight = sum(map(game.weight_of.__getitem__, node["possible"]))
        price, size = game.price_of(node["guess"]), len(node["possible"])
        scaled[number] = price * weight + sum(scaled[child] for child in children)
        plain[number] = price * size + sum(plain[child] for child in children)
        node["total"] = game.unscaled(scaled[number])
        # Where only secrets of weight zero are left, they count alike.
        node["mean"] = (scaled if weight else plain)[number] / ((weight or size) * game.price_scale)
        node["worst"] = 1 + max((nodes[child]["worst"] for child in children), default=0)
        node["anagram_run"] = game.rules.kind.ignores_order and _starts_run(
            game, node, [nodes[child] for child in children]
        )


def _starts_run(game: Game, node: dict[str, Any], children: list[dict[str, Any]]) -> bool:
    if len(children) != 1 or not node["wins"]:
        return False
    [following] = children
    form = game.rules.anagram_form
    goes_on: bool = following["anagram_run"] or following["worst"] == 1
    return goes_on and form(node["guess"]) == form(following["guess"])


def follow(graph: Graph, history: History, terms: Terms) -> int:
    """The node that `history` leads to. Raises InputError where it leaves the tree."""
    number = ROOT
    for made, (guess, reply) in enumerate(history):
        where = f"after '{format_position(history[:made])}'" if made else "first"
        expected = graph.nodes[number]["guess"]
        if guess != expected:
            raise InputError(
                printable(
                    f"This tree {terms.makes} '{expected}' {where}, not '{guess}'; "
                    "'treebuild rank' looks at positions outside a tree."
                )
            )
        number = _child(graph, number, reply)
    return number


def _child(graph: Graph, number: int, reply: str) -> int:
    node = graph.nodes[number]
    children = {edge["reply"]: child for child, edge in graph[number].items()}
    if reply in children:
        return children[reply]
    guess = printable(node["guess"])
    if reply in node["answers"]:
        answer = node["answers"][reply]
        raise InputError(f"The answer is {answer}, so nothing lies below this position.")
    if reply in node["ends"]:
        raise InputError(f"'{guess}' wins the game, so nothing lies below this position.")
    replies = [*children, *node["ends"]]
    shown = " ".join(replies[:20]) + (" and more" if len(replies) > 20 else "")
    raise InputError(
        f"No secret gives the reply {printable(reply)} to '{guess}' here; "
        f"the possible replies are {shown}."
    )


def subtree(graph: Graph, top: int) -> list[int]:
    """`top` and every node below it, depth first."""
    return list(graph) if top == ROOT else sorted({top, *nx.descendants(graph, top)})


def nodes_between(graph: Graph, top: int, bottom: int) -> list[int]:
    """The nodes on the way from `top` down to `bottom`, both included."""
    return sorted({bottom, *nx.ancestors(graph, bottom)})[graph.nodes[top]["turn"] - 1 :]


def reply_into(graph: Graph, number: int) -> str:
    """The reply that leads to a node, which is empty for the root."""
    return "".join(edge["reply"] for edge in graph.pred[number].values())


def endings(graph: Graph, top: int = ROOT) -> dict[str, int]:
    """Each secret that is possible at `top`, with the node at which its game ends."""
    nodes = graph.nodes
    return {secret: number for number in subtree(graph, top) for secret in nodes[number]["wins"]}


def hardest_endings(graph: Graph, top: int = ROOT) -> dict[str, int]:
    """The `endings` of the longest games below `top`."""
    last_turn = graph.nodes[top]["turn"] + graph.nodes[top]["worst"] - 1
    ends = endings(graph, top).items()
    return {secret: end for secret, end in ends if graph.nodes[end]["turn"] == last_turn}


def merged_paths(graph: Graph, top: int, bottoms: Iterable[int]) -> Graph:
    """The part of the graph that leads from `top` to any of `bottoms`, in the same order."""
    kept = {number for end in bottoms for number in nodes_between(graph, top, end)}
    paths: Graph = nx.subgraph_view(graph, filter_node=kept.__contains__)
    return paths


def path_to(graph: Graph, secret: str, top: int = ROOT) -> list[Step]:
    """The game against `secret` from the node `top` on. Raises InputError if it is not possible."""
    end = endings(graph, top).get(secret)
    if end is None:
        known = secret in graph.nodes[ROOT]["possible"]
        cause = "does not fit this position" if known else "is not one of this tree's secrets"
        raise InputError(f"{quoted(secret)} {cause}.")
    path = nodes_between(graph, top, end)
    steps = [step_into(graph, number) for number in path[1:]]
    last = graph.nodes[end]
    [reply] = (reply for reply, part in last["ends"].items() if secret in part)
    return [*steps, Step(last["guess"], reply, 0)]


def step_into(graph: Graph, number: int) -> Step:
    """The turn that leads to a node other than the root."""
    [(parent, edge)] = graph.pred[number].items()
    return Step(graph.nodes[parent]["guess"], edge["reply"], graph.nodes[number]["secrets"])
