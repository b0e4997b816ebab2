"""`treebuild certify`"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from treebuild.cli.delivery import deliver
from treebuild.cli.options import json_option
from treebuild.cli.output import say, say_json
from treebuild.cli.resources import resource_options
from treebuild.cli.stages import stage_display
from treebuild.cli.summary import game_line, labelled
from treebuild.files import check_writable
from treebuild.tree.mixture import Mixture
from treebuild.tree.mixture_file import as_strategy
from treebuild.tree.shipped import shipped_mixtures, shipped_trees


@click.command("certify")
@click.argument("source", metavar="TREE")
@click.option("-o", "--output", metavar="FILE", help="The proof file.  [default: NAME.proof]")
@click.option("--time", type=float, metavar="SECONDS", help="Prove the best bound in this time.")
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
    output = f"{Path(source).stem}.proof" if output is None else output
    check_writable(output, [source, *shipped_trees().values(), *shipped_mixtures().values()])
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
    deliver(output, partial(save_proof, proof), report)
