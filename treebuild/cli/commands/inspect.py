"""`treebuild inspect`"""

from typing import Any

import click

from treebuild.cli.mixtures import describe_mixture, hardest_text, secret_text
from treebuild.cli.options import json_option
from treebuild.cli.output import say, say_json
from treebuild.cli.summary import describe
from treebuild.errors import InputError
from treebuild.proof.certificate import explain
from treebuild.tree.file import as_strategy
from treebuild.tree.mixture import Mixture
from treebuild.views import reports
from treebuild.views.inspection import Inspection, inspect_tree


@click.command("inspect")
@click.argument("source", metavar="TREE")
@click.option("--worst", is_flag=True, help="Add the longest games.")
@click.option("--secret", metavar="WORD", help="Show the game against this secret.")
@click.option("--after", default="", metavar="POSITION", help='Start here: "sport=2 spore=3".')
@click.option("--within", type=int, metavar="N", help="Count the games of over N guesses.")
@json_option
def command(
    source: str, worst: bool, secret: str | None, after: str, within: int | None, as_json: bool
) -> None:
    """Show the figures of TREE, the lengths of its games, and the gap to its bounds.

    Of a mixture, show its bounds and the hardest secrets, or how good --secret is to hide.
    """
    strategy = as_strategy(source)
    if isinstance(strategy, Mixture):
        if worst or after or within is not None:
            raise InputError(
                "--worst, --after and --within need a tree, and this is a mixture. "
                "'treebuild draw --seed N' shows them for one of its trees."
            )
        _inspect_mixture(strategy, secret, as_json)
        return
    view = inspect_tree(strategy, after, within)
    if as_json:
        say_json(_data(view, worst, secret))
    else:
        say("\n\n".join("\n".join(lines) for lines in _sections(view, worst, secret)))


def _inspect_mixture(mixture: Mixture, secret: str | None, as_json: bool) -> None:
    if as_json:
        say_json(mixture.summary() | ({} if secret is None else mixture.secret_summary(secret)))
    elif secret is None:
        say(f"{describe_mixture(mixture, False)}\n\n{hardest_text(mixture)}")
    else:
        say(secret_text(mixture, secret))


def _data(view: Inspection, worst: bool, secret: str | None) -> dict[str, Any]:
    data = view.summary()
    if worst:
        paths = view.worst_paths()
        data |= {"worst_secrets": list(paths), "worst_paths": list(paths.values())}
    if secret is not None:
        steps = view.path(secret)
        data["path"] = [step._asdict() for step in steps]
        if answer := view.answer(steps):
            data["answer"] = answer
    return data


def _sections(view: Inspection, worst: bool, secret: str | None) -> list[list[str]]:
    sections = []
    if secret is None or worst:
        figures = reports.position_lines(view) if view.history else [describe(view.tree, False)]
        sections += [figures, reports.histogram_lines(view), [reports.gap_line(view)]]
        if view.within or (view.history and view.tree.options.within):
            sections.append([reports.misses_line(view)])
        if view.tree.certificate and not view.history:
            sections.append([explain(view.tree)])
    if worst:
        sections.append(reports.worst_lines(view))
    if secret is not None:
        sections.append(reports.path_lines(view, secret))
    return sections
