"""A key as field guides print it: numbered questions, whose replies lead to a number or a name."""

import textwrap
from typing import NamedTuple

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.text import amount, counted
from treebuild.tree.model import Tree
from treebuild.views.captions import proof_text
from treebuild.views.digraph import ROOT, to_graph
from treebuild.views.pages import escaped, fill

_WIDTH = 78
_LEAST_DOTS = 3


class _Couplet(NamedTuple):
    """A question, and for each reply its answer or the index of another couplet."""

    question: str
    leads: tuple[tuple[str, str | int], ...]


def field_guide_text(tree: Tree) -> str:
    """The numbered key. Equal subtrees are printed once, and every lead points down the page."""
    if not tree.game.is_key:
        raise InputError("The format key is for the game key, which ends without a guess.")
    couplets = _couplets(tree)
    notes = _notes(tree.game, couplets)
    margin = len(str(len(couplets))) + 2
    longest = max(len(reply) for couplet in couplets for reply, _ in couplet.leads)
    column = min(max(longest + 1 + _LEAST_DOTS, 24), _WIDTH // 2)
    lines = textwrap.wrap(_heading(tree), _WIDTH)
    for index, (question, leads) in enumerate(couplets):
        number = f"{index + 1}.".ljust(margin)
        lines += ["", f"{number}{question}{notes[index]}"]
        for reply, lead in leads:
            dots = "." * max(_LEAST_DOTS, column - len(reply) - 1)
            target = f"go to {lead + 1}" if isinstance(lead, int) else lead
            lines.append(f"{'':{margin + 2}}{reply} {dots} {target}")
    return "\n".join(lines) + "\n"


def field_guide_page(tree: Tree, title: str) -> str:
    """The same key as a page to print, whose numbers are links too."""
    couplets, items = _couplets(tree), []
    notes = _notes(tree.game, couplets)
    for index, (question, leads) in enumerate(couplets):
        items.append(
            f'<li id="step-{index + 1}"><bdi class="question">{escaped(question)}</bdi>'
            f'<span class="small">{notes[index]}</span>'
        )
        for reply, lead in leads:
            if isinstance(lead, int):
                target = f'<a href="#step-{lead + 1}">go to {lead + 1}</a>'
            else:
                target = f'<bdi class="answer">{escaped(lead)}</bdi>'
            items.append(f'<p><bdi>{escaped(reply)}</bdi><span class="dots"></span>{target}</p>')
    texts = {"worst": tree.game.terms.count(tree.worst)}
    return fill("key.html", "sheet.css", tree, title, texts, couplets="\n".join(items))


def _heading(tree: Tree) -> str:
    summary = tree.summary()
    unit = "" if tree.game.prices else " questions"
    return (
        f"Key to {counted(summary['secrets'], 'secret')}: a mean cost of {tree.mean:,.4g}{unit}, "
        f"and at most {tree.game.terms.count(tree.worst)}. {proof_text(summary, tree)}"
    )


def _notes(game: Game, couplets: list[_Couplet]) -> list[str]:
    """What each question costs, and the steps that lead to it, for a reader who must go back."""
    sources: list[dict[str, None]] = [{} for _ in couplets]
    notes = []
    for index, (question, leads) in enumerate(couplets):
        for _, lead in leads:
            if isinstance(lead, int):
                sources[lead][str(index + 1)] = None
        cost = amount(game.cost_of([question]))
        parts = [f"cost {cost}"] if game.prices else []
        if sources[index]:
            parts.append(f"from {', '.join(sources[index])}")
        notes.append(f"  ({'; '.join(parts)})" if parts else "")
    return notes


def _couplets(tree: Tree) -> list[_Couplet]:
    """Each different subtree once, depth first, and a shared one where it is last reached."""
    graph, order = to_graph(tree), tree.game.rules.kind.reply_order
    found: dict[_Couplet, int] = {}
    index_of: dict[int, int] = {}
    for number in reversed(range(ROOT, len(graph))):
        node = graph.nodes[number]
        leads = node["answers"] | {e["reply"]: index_of[n] for n, e in graph[number].items()}
        couplet = _Couplet(node["guess"], tuple((r, leads[r]) for r in sorted(leads, key=order)))
        index_of[number] = found.setdefault(couplet, len(found))
    last = len(found) - 1
    return [
        _Couplet(question, tuple((r, last - to if isinstance(to, int) else to) for r, to in leads))
        for question, leads in reversed(found)
    ]
