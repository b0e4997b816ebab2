"""A crib sheet: a page to print, with a row for each run of replies to a tree's first guesses."""

from itertools import count

from treebuild.errors import InputError
from treebuild.games.attributes import Attributes
from treebuild.text import counted
from treebuild.tree.model import Tree
from treebuild.views import digraph, pages
from treebuild.views.captions import discreet, is_right_to_left, masked_words
from treebuild.views.digraph import ROOT, Graph, Step
from treebuild.views.field_guide import field_guide_page
from treebuild.views.pages import escaped

_USUAL_ROWS = 250
_USUAL_TURNS = 4


def sheet_text(tree: Tree, title: str, turns: int | None = None) -> str:
    """The sheet for `turns` turns: by default the opening, or else as many as give a few pages."""
    if tree.game.is_key:
        if turns is not None:
            raise InputError("A key's sheet holds the whole key, so it takes no --turns.")
        return field_guide_page(tree, title)
    if turns is not None and turns < 1:
        raise InputError("A sheet covers at least 1 turn.")
    graph = digraph.to_graph(tree)
    turns = turns or len(tree.options.opening) or _turns_that_fit(graph)
    return _CribSheet(tree, graph, _run_ends(graph, turns)).page(title)


def _run_ends(graph: Graph, turns: int) -> list[int]:
    """The nodes reached after `turns` replies, or sooner where the next guess is sure to win."""
    return [
        number
        for number, node in graph.nodes.data()
        if node["turn"] == turns + 1 or (node["turn"] <= turns and not graph[number])
    ]


def _turns_that_fit(graph: Graph) -> int:
    return next(
        turns
        for turns in count(1)
        if turns == _USUAL_TURNS or len(_run_ends(graph, turns + 1)) > _USUAL_ROWS
    )


class _CribSheet:
    def __init__(self, tree: Tree, graph: Graph, ends: list[int]) -> None:
        self.tree, self.graph = tree, graph
        self.masked = masked_words(tree.game)
        self.runs = {
            end: [digraph.step_into(graph, n) for n in digraph.nodes_between(graph, ROOT, end)[1:]]
            for end in ends
        }
        # For each turn, the guess that every run makes, or None where the replies choose it.
        self.fixed: list[str | None] = []
        for turn in range(max(map(len, self.runs.values()))):
            guess, *others = {
                run[turn].guess if turn < len(run) else graph.nodes[end]["guess"]
                for end, run in self.runs.items()
                if turn <= len(run)
            }
            self.fixed.append(None if others else guess)

    def page(self, title: str) -> str:
        rows, above = [], list[Step]()
        for end, run in self.runs.items():
            rows.append(self._row(end, run, above))
            above = run
        heads = [
            f"<th>{turn}. {self._word(guess) if guess else 'Guess'}</th>"
            for turn, guess in enumerate(self.fixed, 1)
        ]
        kind = self.tree.game.rules.kind
        wide = len(heads) > _USUAL_TURNS or self.tree.game.rules.table
        return pages.fill(
            "sheet.html",
            "sheet.css",
            self.tree,
            title,
            {
                "runs": counted(len(rows), "run"),
                "layout": "wide" if wide else "narrow",
                "no_row": self._no_row(),
                "marks": kind.meaning() if isinstance(kind, Attributes) else "",
            },
            start=self._start(),
            heads="".join(heads),
            rows="\n".join(rows),
        )

    def _no_row(self) -> str:
        """What to do when the sheet has run out."""
        lost = "If no row has your replies, or no secret is left,"
        if not (wider := pages.wider_game(self.tree.game)[1]):
            return f"{lost} the secret is not on this list, or a reply is wrong."
        return (
            f"{lost} the secret may be a word of {wider} that this sheet lacks. Go on by guessing "
            "any word that fits every reply so far, or type 'full' in 'treebuild play'. "
            "Only if no word fits is a reply wrong."
        )

    def _start(self) -> str:
        """The guesses that are made whatever the replies."""
        guesses = self.fixed[: max(1, len(self.tree.options.opening))] or [self.tree.root.guess]
        return ", then ".join(self._word(guess) for guess in guesses if guess)

    def _row(self, end: int, run: list[Step], above: list[Step]) -> str:
        node = self.graph.nodes[end]
        cells = []
        for turn, fixed in enumerate(self.fixed):
            text = ""
            if run[turn:]:
                guess, reply, _ = run[turn]
                text = ("" if fixed else f"{self._word(guess)} ") + self._reply(guess, reply)
            look = "same" if run[: turn + 1] == above[: turn + 1] else "new"
            cells.append(f'<td class="{look}">{text}</td>')
        between = ", " if self.tree.game.rules.table else " "
        secrets = between.join(map(self._word, node["possible"]))
        return (
            f'<tr>{"".join(cells)}<td class="next">{self._word(node["guess"])}</td>'
            f'<td class="count">{node["secrets"]:,}</td><td class="left">{secrets}</td></tr>'
        )

    def _word(self, word: str) -> str:
        return f"<bdi>{escaped(discreet(word, self.masked))}</bdi>"

    def _reply(self, guess: str, reply: str) -> str:
        if not pages.has_marks(self.tree.game):
            return f'<bdi class="reply">{escaped(reply)}</bdi>'
        tiles = "".join(f'<span class="{pages.mark_class(mark)}">{mark}</span>' for mark in reply)
        direction = "rtl" if is_right_to_left(guess) and not self.tree.game.rules.table else "ltr"
        return f'<span class="reply tiles" dir="{direction}">{tiles}</span>'
