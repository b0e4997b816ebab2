"""Checking a tree by the plain rules, and telling what was checked from what is only claimed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from treebuild.errors import InputError, TreebuildError, VerificationError
from treebuild.files import shown
from treebuild.games.game import Game
from treebuild.machine import every_core
from treebuild.proof.certificate import check_certificate
from treebuild.proof.exhaustive import WORK_LIMIT
from treebuild.text import amount, counted
from treebuild.tree.file import TreeSource, as_tree
from treebuild.tree.model import Options, Tree, bounded_depth
from treebuild.tree.replay import check_claims

if TYPE_CHECKING:
    from treebuild.proof.format import ProofSource

CertificateStatus = Literal["none", "checked", "claimed"]


class Proven(NamedTuple):
    """The bounds that a proof gave, in scaled weights. The defaults say nothing."""

    total_bound: int = 0
    worst_bound: int = 1
    misses_bound: int | None = None


@dataclass(frozen=True)
class Verification:
    """A tree that passed. Its certificate is `claimed` if it was too costly to prove again."""

    tree: Tree
    certificate: CertificateStatus
    proven: Proven = field(default_factory=Proven)

    @property
    def checked_total_bound(self) -> int | float:
        """The bound on the total that needs no trust in the file; 0 with no proof."""
        return self.tree.game.unscaled(self.proven.total_bound)

    @property
    def checked_misses_bound(self) -> int | float:
        """The same for the misses of a tree that minimizes them."""
        return self.tree.game.unscaled_weight(self.proven.misses_bound or 0)

    @property
    def checked_worst_bound(self) -> int:
        """The bound on the worst case that needs no trust in the file."""
        certified = self.tree.certified_depth if self.certificate == "checked" else 1
        return max(certified, self.proven.worst_bound)

    @property
    def optimal_checked(self) -> bool:
        """Whether the check itself proved that the tree is optimal."""
        if self.tree.options.minimize == "worst":
            return self.checked_worst_bound == self.tree.worst
        if self.tree.options.minimize == "misses":
            return (self.proven.misses_bound or 0) == self.tree.missed
        return self.proven.total_bound == self.tree.figures.total

    @property
    def checked(self) -> list[str]:
        """What the check proved, in sentences."""
        tree, terms = self.tree, self.tree.game.terms
        ended = "gets its answer" if tree.game.is_key else "is found"
        secrets = sum(tree.figures.histogram.values())
        facts = [
            f"Every secret {ended} ({secrets:,} in all), and every {terms.guess} is legal.",
            f"The {terms.total} of {amount(tree.total)}, the worst case of {tree.worst} and the "
            "count of the games of each length are true.",
            "No bound is above the tree's own figure.",
        ]
        if self.proven.misses_bound:
            facts.append(f"By the proof, no {self._no_misses_below(self.proven.misses_bound)}")
        if self.certificate == "checked":
            facts.append(f"{self._certified()}, so no strategy has a smaller worst case than that.")
        if self.proven.total_bound:
            facts.append(f"By the proof, no {self._no_total_below(self.proven.total_bound)}")
        if self.proven.worst_bound > 1:
            facts.append(
                f"By the proof, no strategy has a worst case below {self.proven.worst_bound}."
            )
        if self.optimal_checked:
            facts.append(self._optimal())
        return facts

    @property
    def claimed(self) -> list[str]:
        """What the file says and the check did not prove, in sentences."""
        tree, claims = self.tree, []
        if tree.total_bound > self.proven.total_bound or not self.proven.total_bound:
            claims.append(f"No {self._no_total_below(tree.total_bound)}")
        if tree.misses_bound > (self.proven.misses_bound or 0):
            claims.append(f"No {self._no_misses_below(tree.misses_bound)}")
        if tree.worst_bound > self.checked_worst_bound:
            claims.append(f"No strategy has a worst case below {tree.worst_bound}.")
        if self.certificate == "claimed":
            claims.append(f"{self._certified()}. Checking that needs a higher --work-limit.")
        if tree.optimal and not self.optimal_checked:
            claims.append(self._optimal())
        return claims

    def summary(self) -> dict[str, Any]:
        """The object that `verify --json` prints."""
        has_misses = self.tree.options.within is not None
        misses = {"checked_misses_bound": self.checked_misses_bound} if has_misses else {}
        return self.tree.summary() | {
            **misses,
            "checked": self.checked,
            "claimed": self.claimed,
            "certificate": self.certificate,
            "checked_total_bound": self.checked_total_bound,
            "checked_worst_bound": self.checked_worst_bound,
            "optimal_checked": self.optimal_checked,
        }

    def _no_total_below(self, bound: int) -> str:
        tree, terms = self.tree, self.tree.game.terms
        within = f" within {terms.count(tree.worst)}" if tree.options.minimize == "worst" else ""
        return f"strategy{within} has a {terms.total} below {amount(tree.game.unscaled(bound))}."

    def _no_misses_below(self, bound: int) -> str:
        game, within = self.tree.game, self.tree.options.within or 0
        misses = amount(game.unscaled_weight(bound))
        return f"strategy has fewer than {misses} misses within {game.terms.count(within)}."

    def _optimal(self) -> str:
        others = {"worst": "worst case", "misses": "misses"}
        figure = others.get(self.tree.options.minimize, self.tree.game.terms.mean)
        return f"The tree is optimal for the {figure}."

    def _certified(self) -> str:
        secrets = counted(len(self.tree.certificate), "secret")
        guesses = counted(self.tree.certified_depth, "guess", "guesses")
        return f"The certificate of {secrets} needs {guesses}"


def verify_tree(
    tree: TreeSource,
    *,
    proof: "ProofSource | None" = None,
    work_limit: int = WORK_LIMIT,
    threads: int | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> Verification:
    """Replay every secret by the plain rules, and check the certificate and `proof`.

    Raises VerificationError at the first thing that is false, and another TreebuildError if the
    check cannot run. `proof` is one from `certify`, a file or a shipped name. `work_limit` caps the
    steps spent on the certificate. `progress` is told what the proof's check is doing, how far it
    is, and of how much.
    """
    tree = as_tree(tree)
    check_claims(tree, tree.game.rules.split)
    proven = check_proof(proof, tree.game, tree.options, bounded_depth(tree), threads, progress)
    if not tree.certificate:
        return Verification(tree, "none", proven)
    status: CertificateStatus = "checked" if check_certificate(tree, work_limit) else "claimed"
    return Verification(tree, status, proven)


def check_proof(
    source: "ProofSource | None",
    game: Game,
    options: Options,
    cap: int | None,
    threads: int | None = None,
    watch: Callable[[str, int, int], object] | None = None,
) -> Proven:
    """What the proof says of the trees that take at most `cap` guesses, or a VerificationError."""
    if threads is not None and threads < 1:
        raise InputError(f"The number of threads must be 1 or more, not {threads}.")
    if source is None:
        return Proven()
    # Imported late, since a check with no proof needs neither numpy nor numba.
    from treebuild.proof.format import Proof, check_subject, load_proof, most_claims

    name = "The proof" if isinstance(source, Proof) else shown(source)
    try:
        proof = source if isinstance(source, Proof) else load_proof(source)
        check_subject(proof, game, options)
        if proof.claims > (most := most_claims(game, options)):
            raise InputError(f"{name} has more than the limit of {most:,} claims for this game.")
        from treebuild.proof.checker.claims import check_sections

        threads = min(threads or every_core(), every_core())
        check_sections(game, options, proof, threads, watch or (lambda *_: None))
    except VerificationError as error:
        raise VerificationError(f"{name} fails its check. {error}") from None
    except TreebuildError:
        raise
    except Exception as error:  # Out of memory or threads, say. That is no verdict on the proof.
        cause = ": ".join([type(error).__name__, *str(error).splitlines()[:1]])
        raise TreebuildError(f"{name} could not be checked. {cause}") from error
    misses = None if options.within is None else proof.bound_within(cap, options.within)
    return Proven(proof.bound_within(cap), proof.worst_bound, misses)
