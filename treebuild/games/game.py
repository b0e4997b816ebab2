"""A game: its rules together with its lists."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from treebuild.games.rules import History, Rules
from treebuild.games.splitting import Splitter


@dataclass(frozen=True, repr=False)
class Game:
    """Rules, secrets and extra guesses. Both lists are sorted, and share no word.

    `weights` is empty, or holds an integer for each secret: its weight as given, times
    `weight_scale`.
    """

    name: str
    rules: Rules
    secrets: tuple[str, ...]
    extra_guesses: tuple[str, ...] = ()
    weights: tuple[int, ...] = ()
    weight_scale: int = 1

    def __repr__(self) -> str:
        return f"<Game {self.name}: {len(self.secrets)} secrets, {len(self.guesses)} guesses>"

    @cached_property
    def guesses(self) -> tuple[str, ...]:
        """Every listed word that some position allows, the secrets first."""
        if self.rules.guess_rule == "consistent":
            return self.secrets
        return self.secrets + self.extra_guesses

    @cached_property
    def weight_of(self) -> dict[str, int]:
        """Each secret's scaled weight, which is 1 in a game without weights."""
        return dict(zip(self.secrets, self.weights or (1,) * len(self.secrets), strict=True))

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter(self.rules)

    def possible(self, history: History) -> list[str]:
        """The secrets that fit `history`."""
        return [secret for secret in self.secrets if self.rules.fits(secret, history)]

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        """The parts into which `guess` splits `secrets`, by reply, the win among them."""
        return self._splitter.split(secrets, guess)

    def unscaled(self, total: int) -> int | float:
        """A sum of scaled weights, in the weights as given."""
        whole, rest = divmod(total, self.weight_scale)
        return total / self.weight_scale if rest else whole
