"""Checking a mixture's `high`, by playing every secret through every tree by the plain rules."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from treebuild.errors import VerificationError
from treebuild.files import FilePath
from treebuild.games.rules import Turn
from treebuild.games.typed import format_position
from treebuild.proof.verify import check_proof
from treebuild.text import quoted
from treebuild.tree.file import load_mixture
from treebuild.tree.mixture import Mixture
from treebuild.tree.model import Options

if TYPE_CHECKING:
    from treebuild.proof.format import ProofSource


@dataclass(frozen=True)
class MixtureVerification:
    """A mixture that passed. `checked_total_bound` is what a proof gave for its hider's weights."""

    mixture: Mixture
    checked_total_bound: int = 0

    @property
    def checked_low(self) -> float:
        """The low that needs no trust in the file; 0 with no proof."""
        return self.checked_total_bound / sum(self.mixture.hide_weights)

    @property
    def checked(self) -> list[str]:
        """What the check proved, in sentences."""
        mixture = self.mixture
        return [
            f"Every tree ({len(mixture.chances):,} in all) finds every secret by legal guesses.",
            f"Each secret's mean is true, and so is the high of {mixture.high}.",
            "The low is not above the high.",
            *([_no_mean_below(self.checked_low)] if self.checked_total_bound else []),
        ]

    @property
    def claimed(self) -> list[str]:
        """What the file says and the check did not prove, in sentences."""
        proven = self.checked_total_bound >= self.mixture.total_bound
        return [] if proven else [_no_mean_below(self.mixture.low)]

    def summary(self) -> dict[str, Any]:
        """The object that `verify --json` prints."""
        return self.mixture.summary() | {
            "checked": self.checked,
            "claimed": self.claimed,
            "checked_total_bound": self.checked_total_bound,
            "checked_low": self.checked_low,
            "optimal_checked": self.checked_low == self.mixture.high,
        }


def _no_mean_below(low: float) -> str:
    return f"Against this hider no strategy has a mean below {low}."


def verify_mixture(
    source: Mixture | FilePath,
    *,
    proof: "ProofSource | None" = None,
    threads: int | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> MixtureVerification:
    """Replay every tree and check a `proof` of the low, as `verify_tree` does for a tree."""
    mixture = source if isinstance(source, Mixture) else load_mixture(source)
    game, totals = mixture.game, _replayed_totals(mixture)
    if not mixture.renaming.holds():
        raise VerificationError(f"Renaming the {mixture.renaming.name} would change the game.")
    for secret, claimed in zip(game.secrets, mixture.totals, strict=True):
        if claimed != totals[secret]:
            raise VerificationError(
                f"The mixture claims that its trees take {claimed / sum(mixture.chances)} guesses "
                f"for {quoted(secret)}, but they take {totals[secret] / sum(mixture.chances)}."
            )
    if mixture.low > mixture.high:
        raise VerificationError(f"The low of {mixture.low} is false: it is above the high.")
    proven = check_proof(proof, mixture.hidden_game, Options(), None, threads, progress)
    return MixtureVerification(mixture, proven.total_bound)


def _replayed_totals(mixture: Mixture) -> Counter[str]:
    """Trees that have made the same guesses so far are played together, and split only once."""
    game, forest, totals = mixture.game, mixture.forest, Counter[str]()
    parts_by_guess: dict[str, dict[str, list[str]]] = {}

    def split(secrets: list[str], guess: str) -> dict[str, list[str]]:
        if guess not in parts_by_guess:
            parts_by_guess[guess] = game.rules.split(secrets, guess)
        return dict(parts_by_guess[guess])

    roots = Counter[int]()
    for root, chance in zip(forest.roots, mixture.chances, strict=True):
        roots[root] += chance
    stack: list[tuple[tuple[Turn, ...], list[str], Counter[int]]] = [((), [*game.secrets], roots)]
    while stack:
        path, secrets, chances = stack.pop()
        parts_by_guess.clear()
        following: dict[Turn, tuple[list[str], Counter[int]]] = {}
        for node, chance in chances.items():
            guess, found, below = forest.turn(game, node, secrets, len(path), split)
            if reason := game.why_illegal(guess, path, secrets):
                where = f"After {format_position(path)}" if path else "At the start"
                raise VerificationError(f"{where}, the guess {quoted(guess)} is illegal. {reason}")
            for secret in found:
                totals[secret] += chance * (len(path) + 1)
            for reply, part, child in below:
                following.setdefault(Turn(guess, reply), (part, Counter()))[1][child] += chance
        stack += [((*path, turn), *rest) for turn, rest in following.items()]
    return totals
