"""`treebuild certify`"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from treebuild.cli.delivery import Destination
from treebuild.cli.display import stage_display
from treebuild.cli.options import json_option, resource_options, time_option
from treebuild.cli.output import say, say_json
from treebuild.cli.summary import game_line, labelled
from treebuild.tree.file import as_strategy, shipped_mixtures, shipped_trees
from treebuild.tree.mixture import Mixture

if TYPE_CHECKING:
    from treebuild.proof.format import Proof


@click.command("certify")
@click.argument("source", metavar="TREE")
@click.option("-o", "--output", metavar="FILE", help="The proof file.  [default: NAME.proof]")
@time_option("Prove the best bound in this time.")
@click.option("--depth", type=int, metavar="N", help="Prove too that no tree fits N guesses.")
@resource_options
@json_option
def command(source: str, output: str | None, as_json: bool, **settings: Any) -> None:
    """Write a proof of TREE's bound on the total, or of a mixture's low.

    'treebuild verify TREE --proof FILE' checks it, without trusting the search.
    """
    from treebuild.analysis.certify import certify
    from treebuild.proof.format import save_proof

    strategy = as_strategy(source)
    shipped = (shipped_trees() | shipped_mixtures()).values()
    destination = Destination(output, f"{Path(source).stem}.proof", [source, *shipped])
    with stage_display() as watch:
        proof = certify(strategy, **settings, progress=watch)
    facts: dict[str, Any] = {"game": strategy.game.name, "claims": proof.claims}
    rows = {"Game": game_line(strategy.game)}
    if isinstance(strategy, Mixture):
        facts["low"] = proof.total_bound / sum(strategy.hide_weights)
        rows["Low"] = f"at least {facts['low']} (the high is {strategy.high})"
    else:
        bound = strategy.game.unscaled(proof.total_bound)
        facts |= {"total": strategy.total, "total_bound": bound}
        rows["Total"] = f"at least {bound:,} (the tree has {strategy.total:,})"
    facts["worst_bound"] = proof.worst_bound
    if proof.worst_bound > 1:
        rows["Worst"] = f"at least {proof.worst_bound}"
    text = labelled(rows | {"Claims": f"{proof.claims:,}"})
    report = partial(say_json, facts) if as_json else partial(say, text)
    destination.deliver(partial(save_proof, proof), report, partial(_is_no_weaker, proof))


def _is_no_weaker(new: "Proof", path: str) -> bool:
    """Whether the proof at `path` is about the same game and options, and says no more."""
    from treebuild.proof.format import load_proof

    old = load_proof(path)
    bound_at = {section.max_depth: section.bound or 0 for section in new.sections}
    return (
        new.subject == old.subject
        and new.worst_bound >= old.worst_bound
        and all(bound_at.get(each.max_depth, 0) >= (each.bound or 0) for each in old.sections)
    )
