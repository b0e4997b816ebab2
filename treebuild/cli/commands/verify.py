"""`treebuild verify`"""

import os
from pathlib import Path

import click

from treebuild.cli.display import stage_display
from treebuild.cli.mixtures import describe_mixture
from treebuild.cli.options import json_option
from treebuild.cli.output import remark, say, say_json
from treebuild.cli.summary import describe
from treebuild.games.game import Game
from treebuild.proof.exhaustive import WORK_LIMIT
from treebuild.proof.mixture import MixtureVerification, verify_mixture
from treebuild.proof.verify import Verification, verify_tree
from treebuild.tree.file import as_strategy, shipped_proofs
from treebuild.tree.mixture import Mixture

# The check of a larger table, or of a larger proof, takes over a second.
_QUICK_CELLS, _QUICK_BYTES = 2_000_000, 50_000
_HOW_TO_PROVE = (
    "To check that it is optimal, write a proof with 'treebuild certify', and give that as --proof."
)


@click.command("verify")
@click.argument("source", metavar="TREE")
@click.option("--proof", metavar="FILE", help="Check this proof from 'certify' too.")
@click.option(
    "--work-limit",
    type=click.IntRange(min=0),
    default=WORK_LIMIT,
    metavar="STEPS",
    help=f"The most steps to spend on a certificate.  [default: {WORK_LIMIT}]",
)
@click.option(
    "--threads", type=int, metavar="N", help="Threads to check a proof.  [default: every core]"
)
@json_option
def command(
    source: str, proof: str | Path | None, work_limit: int, threads: int | None, as_json: bool
) -> None:
    """Replay every secret of TREE by the plain rules, and check what the file claims.

    The exit status is 1 if the tree or the proof fails its check, and 2 if the check cannot run.
    """
    strategy, hint = as_strategy(source), ""
    if proof is None:
        proof, hint = _shipped_proof(source, strategy.game)
    result: Verification | MixtureVerification
    with stage_display() as watch:
        if isinstance(strategy, Mixture):
            result = verify_mixture(strategy, proof=proof, threads=threads, progress=watch)
            headline = describe_mixture(strategy, not result.claimed)
        else:
            result = verify_tree(
                strategy, proof=proof, work_limit=work_limit, threads=threads, progress=watch
            )
            headline = describe(strategy, result.optimal_checked)
            if proof is None and strategy.optimal and not result.optimal_checked:
                hint = hint or _HOW_TO_PROVE
    if as_json:
        say_json(result.summary())
    else:
        say(headline)
        say("\n  ".join(["\nChecked:", *result.checked]))
        say("\n  ".join(["\nOnly claimed by the file:", *(result.claimed or ["Nothing."])]))
    if hint:
        remark(hint) if as_json else say(f"\n{hint}")


def _shipped_proof(source: str, game: Game) -> tuple[Path | None, str]:
    """The proof of a shipped tree if its check is quick, and else how to ask for it."""
    path = None if os.path.isfile(source) else shipped_proofs().get(source)
    cells = len(game.secrets) * len(game.guesses)
    if not path or (cells <= _QUICK_CELLS and path.stat().st_size <= _QUICK_BYTES):
        return path, ""
    command = f"treebuild verify {source} --proof {source}"
    return None, f"A proof ships with this tree. To check it, run: {command}"
