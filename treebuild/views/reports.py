"""Inspections and comparisons as text for people."""

from collections.abc import Iterator, Mapping

from treebuild.games.ending import Terms
from treebuild.games.typed import format_position
from treebuild.text import amount, counted, table_lines
from treebuild.tree.model import Tree
from treebuild.views import digraph
from treebuild.views.captions import gap_text, listed, proof_text
from treebuild.views.comparison import Comparison
from treebuild.views.digraph import Graph, Step
from treebuild.views.inspection import Inspection

_BAR_WIDTH = 40
_RUN_MARK = "<- from here on, only a run through anagrams"


def position_lines(view: Inspection) -> list[str]:
    """The figures below a position, and the tree's next guess for each reply."""
    summary, graph = view.summary(), view.graph
    here, ending, terms = graph.nodes[view.node], view.tree.game.ending, view.tree.game.terms
    rows = [["reply", "left", f"next {terms.guess}", terms.mean, "worst"]]
    for child, edge in graph[view.node].items():
        node = graph.nodes[child]
        figures = [f"{node['mean']:.3f}", str(node["worst"])]
        rows.append([edge["reply"], f"{node['secrets']:,}", node["guess"], *figures])
    for reply, part in here["ends"].items():
        answer = f"answer: {here['answers'][reply]}" if here["answers"] else ""
        rows.append([reply, f"{len(ending.names(part)):,}", answer, "", ""])
    return [
        f"After {format_position(view.history)}: {counted(summary['secrets'], 'secret')} left "
        f"({listed(ending.names(here['possible']), 6)})",
        f"Still to go: {terms.total} {amount(summary['total'])}, "
        f"{terms.mean} {summary['mean']:.4f}, worst {summary['worst']}",
        proof_text(summary, view.tree),
        "",
        f"Next {terms.guess}: {summary['first_guess']}",
        *_table(rows, "<><>>"),
    ]


def histogram_lines(view: Inspection) -> list[str]:
    histogram: dict[str, int] = view.summary()["histogram"]
    shares = view.shares()
    guesses = view.tree.game.terms.guesses
    heading = "share of weight" if view.tree.game.weights else "share"
    rows = [[f"{guesses} to go" if view.history else guesses, "secrets", heading, ""]]
    for length, count in histogram.items():
        share = shares[int(length)]
        bar = "#" * max(1, round(_BAR_WIDTH * share / max(shares.values())))
        rows.append([length, f"{count:,}", f"{share:.1%}", bar])
    return _table(rows, ">>><")


def misses_line(view: Inspection) -> str:
    summary, game = view.summary(), view.tree.game
    weight = game.unscaled_weight(sum(game.weight_of[secret] for secret in view.lengths))
    return (
        f"Misses within {game.terms.count(summary['within'])}: "
        f"{amount(summary['misses'])} of {amount(weight)}{', by weight' * bool(game.weights)}"
    )


def gap_line(view: Inspection) -> str:
    summary = view.summary()
    return (
        f"Gap to the bound: {gap_text(summary['total'], summary['total_bound'])} in the total, "
        f"{summary['worst'] - summary['worst_bound']} in the worst case"
    )


def path_lines(view: Inspection, secret: str) -> list[str]:
    steps = view.path(secret)
    game = view.tree.game
    first_turn, answer = len(view.history) + 1, view.answer(steps)
    return [
        f"The game against {game.spelled(secret)}, "
        f"{_ended_at(game.terms, first_turn + len(steps) - 1)}:",
        *(f"{turn:>3}  {_step_text(step, answer)}" for turn, step in enumerate(steps, first_turn)),
    ]


def worst_lines(view: Inspection) -> list[str]:
    """Every longest game, a line for each turn, with shared beginnings written once."""
    hardest = digraph.hardest_endings(view.graph, view.node)
    paths = digraph.merged_paths(view.graph, view.node, hardest.values())
    turns = len(view.history) + view.graph.nodes[view.node]["worst"]
    game = view.tree.game
    secrets = counted(len(game.ending.names(hardest)), "secret")
    return [
        f"The longest games: {secrets}, {_ended_at(game.terms, turns)}",
        *_merged_lines(paths, view.node),
    ]


def _merged_lines(paths: Graph, top: int) -> Iterator[str]:
    """Only a fork indents, so that a long game stays narrow."""
    indent_below = {top: ""}
    for number, node in paths.nodes.data():
        if number != top:
            [parent] = paths.predecessors(number)
            siblings = list(paths[parent])
            last = number == siblings[-1]
            joint, rail = ("", "") if len(siblings) == 1 else ("+- ", "   " if last else "|  ")
            indent_below[number] = indent_below[parent] + rail
            starts_run = node["anagram_run"] and not paths.nodes[parent]["anagram_run"]
            step = _step_text(digraph.step_into(paths, number))
            mark = f"  {_RUN_MARK}" if starts_run else ""
            yield f"{node['turn'] - 1:>3}  {indent_below[parent]}{joint}{step}{mark}"
        elif node["anagram_run"]:
            yield f"     {_RUN_MARK}"
        if not paths[number]:
            for reply, part in node["ends"].items():
                answer = node["answers"].get(reply, "")
                secrets = "" if answer or part == (node["guess"],) else f" on {', '.join(part)}"
                step = _step_text(Step(node["guess"], reply, 0), answer)
                yield f"{node['turn']:>3}  {indent_below[number]}{step}{secrets}"


def _step_text(step: Step, answer: str = "") -> str:
    end = f"answer: {answer}" if answer else "wins"
    return f"{step.guess} {step.reply}  {f'{step.left:,} left' if step.left else end}"


def _ended_at(terms: Terms, turn: int) -> str:
    return f"{terms.won} at {terms.guess} {turn}"


def comparison_lines(comparison: Comparison, names: tuple[str, str], top: int) -> list[str]:
    """The figures side by side, then at most `top` forks, gains and losses."""
    lines = [f"A: {names[0]}", f"B: {names[1]}", "", *_figure_table(comparison), ""]
    terms = comparison.first.game.terms
    if not comparison.same_game:
        shared = counted(comparison.shared, "secret")
        lines += [f"The rules or lists differ. The rest is for the {shared} that both have.", ""]
    if not (comparison.forks or comparison.gains or comparison.losses):
        return [*lines, f"The trees {terms.make} the same {terms.guesses} against every secret."]
    return [
        *lines,
        *_fork_lines(comparison, top),
        *_change_lines(terms.less, comparison.gains, top),
        "",
        *_change_lines(terms.more, comparison.losses, top),
    ]


def _figure_table(comparison: Comparison) -> list[str]:
    trees = comparison.first, comparison.second
    lengths = sorted({length for tree in trees for length in tree.figures.histogram})
    one, other = (_figures(tree, lengths) for tree in trees)
    rows = [["", "A", "B"], *([name, one[name], other[name]] for name in one)]
    return _table(rows, "<>>")


def _figures(tree: Tree, lengths: list[int]) -> dict[str, str]:
    summary, histogram = tree.summary(), tree.figures.histogram
    terms, yes = tree.game.terms, "on the file's word" if tree.from_file else "yes"
    return {
        "game": summary["game"],
        f"first {terms.guess}": summary["first_guess"],
        "secrets": amount(summary["secrets"]),
        terms.total: amount(tree.total),
        "total bound": amount(summary["total_bound"]),
        terms.mean: f"{tree.mean:.4f}",
        "worst": str(tree.worst),
        "worst bound": str(tree.worst_bound),
        "minimizes": summary["minimize"]
        + f" within {summary.get('within')}" * ("within" in summary),
        "proven optimal": yes if tree.optimal else "no",
        **{_ended_at(terms, length): amount(histogram.get(length, 0)) for length in lengths},
    }


def _fork_lines(comparison: Comparison, top: int) -> list[str]:
    forks = comparison.forks
    if not forks:
        return []
    rows = [["after", "A", "B", "secrets", "B - A"]]
    for fork in forks[:top]:
        change = f"{fork.change:+,.12g}" if fork.change else "0"
        rows.append([fork.after or "(the start)", *fork.guesses, f"{fork.secrets:,}", change])
    heading = f"They first differ at {counted(len(forks), 'position')}:"
    return [heading, *_table(rows, "<<<>>"), *_others(len(forks) - top), ""]


def _change_lines(
    direction: str, changes: Mapping[str, tuple[float, float]], top: int
) -> list[str]:
    heading = f"B {direction} for {counted(len(changes), 'secret')}"
    if not changes:
        return [f"{heading}."]
    rows = [[secret, f"{before:g} -> {after:g}"] for secret, (before, after) in changes.items()]
    return [f"{heading}:", *_table(rows[:top], "<<"), *_others(len(rows) - top)]


def _others(count: int) -> list[str]:
    return [f"  and {count:,} more"] if count > 0 else []


def _table(rows: list[list[str]], sides: str) -> list[str]:
    return [f"  {line}" for line in table_lines(rows, sides)]
