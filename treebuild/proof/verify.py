"""Checking a tree by the plain rules, and telling what was checked from what is only claimed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from treebuild.proof.certificate import check_certificate
from treebuild.proof.exhaustive import WORK_LIMIT
from treebuild.proof.proven import Proven, check_proof
from treebuild.text import counted
from treebuild.tree.file import TreeSource, as_tree
from treebuild.tree.model import Tree, bounded_depth
from treebuild.tree.replay import check_claims

if TYPE_CHECKING:
    from treebuild.proof.format import ProofSource

CertificateStatus = Literal["none", "checked", "claimed"]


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
    def checked_worst_bound(self) -> int:
        """The bound on the worst case that needs no trust in the file."""
        certified = self.tree.certified_depth if self.certificate == "checked" else 1
        return max(certified, self.proven.worst_bound)

    @property
    def optimal_checked(self) -> bool:
        """Whether the check itself proved that the tree is optimal."""
        if self.tree.options.minimize == "worst":
            return self.checked_worst_bound == self.tree.worst
        return self.proven.total_bound == self.tree.figures.total

    @property
    def checked(self) -> list[str]:
        """What the check proved, in sentences."""
        tree = self.tree
        facts = [
            f"Every secret is found ({len(tree.game.secrets):,} in all), and every guess is legal.",
            f"The total of {tree.total:,}, the worst of {tree.worst} and the histogram are true.",
            "Neither bound is above the tree's own figure.",
        ]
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
        if tree.worst_bound > self.checked_worst_bound:
            claims.append(f"No strategy has a worst case below {tree.worst_bound}.")
        if self.certificate == "claimed":
            claims.append(f"{self._certified()}; proving it again would pass the work limit.")
        if tree.optimal and not self.optimal_checked:
            claims.append(self._optimal())
        return claims

    def summary(self) -> dict[str, Any]:
        """The object that `verify --json` prints."""
        return self.tree.summary() | {
            "checked": self.checked,
            "claimed": self.claimed,
            "certificate": self.certificate,
            "checked_total_bound": self.checked_total_bound,
            "checked_worst_bound": self.checked_worst_bound,
            "optimal_checked": self.optimal_checked,
        }

    def _no_total_below(self, bound: int) -> str:
        tree = self.tree
        within = f" within {tree.worst} guesses" if tree.options.minimize == "worst" else ""
        return f"strategy{within} has a total below {tree.game.unscaled(bound):,}."

    def _optimal(self) -> str:
        figure = "worst case" if self.tree.options.minimize == "worst" else "mean"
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

    Raises VerificationError at the first thing that is false. `proof` is one from `certify`, a
    file or a shipped name. `work_limit` caps the steps spent on the certificate. `progress` is
    told what the proof's check is doing, how far it is, and of how much.
    """
    tree = as_tree(tree)
    check_claims(tree, tree.game.rules.split)
    proven = check_proof(proof, tree.game, tree.options, bounded_depth(tree), threads, progress)
    if not tree.certificate:
        return Verification(tree, "none", proven)
    status: CertificateStatus = "checked" if check_certificate(tree, work_limit) else "claimed"
    return Verification(tree, status, proven)
