"""Hands a proof to the checker, once it is read and found to be about the right game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from treebuild.errors import InputError, VerificationError
from treebuild.files import shown
from treebuild.games.game import Game
from treebuild.machine import every_core
from treebuild.tree.model import Options

if TYPE_CHECKING:
    from treebuild.proof.format import ProofSource


class Proven(NamedTuple):
    """The bounds that a proof gave, the total in scaled weights. The defaults say nothing."""

    total_bound: int = 0
    worst_bound: int = 1


def check_proof(
    source: "ProofSource | None",
    game: Game,
    options: Options,
    within: int | None,
    threads: int | None,
    watch: Callable[[str, int, int], object] | None,
) -> Proven:
    """What the proof says of the trees `within` so many guesses, or a VerificationError."""
    if threads is not None and threads < 1:
        raise InputError(f"The number of threads must be 1 or more, not {threads}.")
    if source is None:
        return Proven()
    # Imported late, since a check with no proof needs neither numpy nor numba.
    from treebuild.proof.format import Proof, check_subject, load_proof, most_claims

    proof = source if isinstance(source, Proof) else load_proof(source)
    name = "The proof" if isinstance(source, Proof) else shown(source)
    try:
        check_subject(proof, game, options)
        if proof.claims > (most := most_claims(game, options)):
            raise InputError(f"{name} has more than the limit of {most:,} claims for this game.")
        from treebuild.proof.checker.claims import proven_bounds

        cores = every_core()
        threads, watch = min(threads or cores, cores), watch or (lambda *_: None)
        return Proven(*proven_bounds(game, options, proof, within, threads, watch))
    except VerificationError as error:
        raise VerificationError(f"{name} fails its check. {error}") from None
