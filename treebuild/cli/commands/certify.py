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
from treebuild.errors import Stopped
from treebuild.text import amount
from treebuild.tree.file import as_strategy, shipped_mixtures, shipped_trees
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Tree

if TYPE_CHECKING:
    from treebuild.proof.format import Proof


@click.command("certify")
@click.argument("source", metavar="TREE")
@click.option("-o", "--output", metavar="FILE", help="The proof file.  [default: NAME.proof]")
@time_option("Prove the best bound in this time.")
@click.option("--depth", type=int, metavar="N", help="Also prove that no tree fits N guesses.")
@resource_options
@json_option
def command(source: str, output: str | None, as_json: bool, **settings: Any) -> None:
    """Write a proof of TREE's bound on the total or the misses, or of a mixture's low.

    'treebuild verify TREE --proof FILE' checks it, without trusting the search.
    """
    from treebuild.proof.writer.certify import certify

    strategy = as_strategy(source)
    shipped = (shipped_trees() | shipped_mixtures()).values()
    destination = Destination(output, f"{Path(source).stem}.proof", [source, *shipped])
    try:
        with stage_display() as watch:
            proof = certify(strategy, **settings, progress=watch)
    except Stopped as stop:
        _deliver(stop.best, strategy, destination, as_json)
        raise
    _deliver(proof, strategy, destination, as_json)


def _deliver(
    proof: "Proof", strategy: Tree | Mixture, destination: Destination, as_json: bool
) -> None:
    from treebuild.proof.format import save_proof

    facts: dict[str, Any] = {"game": strategy.game.name, "claims": proof.claims}
    rows = {"Game": game_line(strategy.game)}
    if isinstance(strategy, Mixture):
        facts["low"] = proof.total_bound / sum(strategy.hide_weights)
        rows["Low"] = f"at least {facts['low']} (the high is {strategy.high})"
    elif (within := strategy.options.within) is not None:
        bound = strategy.game.unscaled_weight(proof.bound_within(0, within))
        facts |= {"within": within, "misses": strategy.misses, "misses_bound": bound}
        rows["Misses"] = f"at least {amount(bound)} (the tree has {amount(strategy.misses)})"
    else:
        bound = strategy.game.unscaled(proof.total_bound)
        facts |= {"total": strategy.total, "total_bound": bound}
        rows[strategy.game.terms.total.capitalize()] = (
            f"at least {amount(bound)} (the tree has {amount(strategy.total)})"
        )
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
    return (
        new.subject == old.subject
        and new.worst_bound >= old.worst_bound
        and all(new.bound_within(s.max_depth, s.within) >= (s.bound or 0) for s in old.sections)
    )
