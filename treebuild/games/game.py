"""A game: its rules together with its lists."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from treebuild.games.ending import Ending, Terms
from treebuild.games.rules import WIN, Cached, History, Rules

Parts = dict[str, list[str]]
Split = Callable[[list[str], str], Parts]


class Outcome(NamedTuple):
    """The parts that a guess leaves, by reply: those whose game is over, and the others."""

    over: Parts
    open: Parts

    @property
    def ended(self) -> list[str]:
        """The secrets whose game is over."""
        return [secret for part in self.over.values() for secret in part]


@dataclass(frozen=True, repr=False)
class Game(Cached):
    """Rules, secrets and extra guesses. Both lists are sorted, and share no word.

    `weights` is empty, or holds an integer for each secret: its weight as given, times
    `weight_scale`. A word of `avoided`, listed or not, is a legal guess only when every secret
    still possible is avoided too.

    In a key the secrets are its cases, and are never guessed; the extra guesses are its questions.
    `prices` is empty, or holds an integer for each of those: its cost, times `price_scale`.
    """

    name: str
    rules: Rules
    secrets: tuple[str, ...]
    extra_guesses: tuple[str, ...] = ()
    weights: tuple[int, ...] = ()
    weight_scale: int = 1
    avoided: frozenset[str] = frozenset()
    ending: Ending = field(default_factory=Ending)
    prices: tuple[int, ...] = ()
    price_scale: int = 1

    def __repr__(self) -> str:
        return f"<Game {self.name}: {len(self.secrets)} secrets, {len(self.guesses)} guesses>"

    @cached_property
    def is_key(self) -> bool:
        """Whether it ends once the answer is known, with no guess at the secret."""
        return bool(self.ending.verdict_of)

    @cached_property
    def guesses(self) -> tuple[str, ...]:
        """Every listed word that some position allows, the secrets first."""
        if self.is_key:
            return self.extra_guesses
        if self.rules.guess_rule == "consistent":
            return self.secrets
        return self.secrets + self.extra_guesses

    @cached_property
    def weight_of(self) -> dict[str, int]:
        """Each secret's scaled weight, which is 1 in a game without weights."""
        return dict(zip(self.secrets, self.weights or (1,) * len(self.secrets), strict=True))

    @property
    def lists(self) -> str:
        """What a message calls the secrets and the extra guesses."""
        return "the game's guesses" if self.rules.table else "the word lists"

    @cached_property
    def listed(self) -> frozenset[str]:
        """The extra guesses, and the secrets if they are guessed."""
        return frozenset(self.guesses + self.extra_guesses)

    @property
    def terms(self) -> Terms:
        return self.ending.terms

    def price_of(self, guess: str) -> int:
        """The scaled cost of `guess`, which is 1 in a game without costs."""
        return self._price_of[guess] if self.prices else 1

    def cost_of(self, guesses: Iterable[str]) -> int | float:
        """What `guesses` cost together, in the costs as given."""
        return self.unscaled(sum(map(self.price_of, guesses)) * self.weight_scale)

    @cached_property
    def _price_of(self) -> dict[str, int]:
        return dict(zip(self.extra_guesses, self.prices, strict=True))

    @cached_property
    def _spelling_of(self) -> dict[str, str]:
        return {self.rules.letters.of(word): word for word in (*sorted(self.avoided), *self.listed)}

    def spelled(self, text: str) -> str:
        """The word that a person means by `text`, as the lists spell it if they hold it."""
        word, letters = self.rules.kind.spelled(text), self.rules.letters
        return word if letters.plain else self._spelling_of.get(letters.of(word), word)

    def possible(self, history: History) -> list[str]:
        """The secrets that fit `history`."""
        return [secret for secret in self.secrets if self.rules.fits(secret, history)]

    def split(self, secrets: Iterable[str], guess: str) -> Parts:
        """The parts into which `guess` splits `secrets`, by reply, the win among them."""
        return self.rules.kind.split(secrets, guess)

    def outcome(self, secrets: list[str], guess: str, split: Split | None = None) -> Outcome:
        """What `guess` leaves of `secrets`. A tree has a branch for each open part, and no other.

        `split` stands in for the game's own, as `rules.split` does in a check.
        """
        if secrets == [guess]:
            return Outcome({WIN: secrets}, {})
        outcome, is_over = Outcome({}, {}), self.ending.is_over
        for reply, part in (split or self.split)(secrets, guess).items():
            (outcome.over if is_over(reply, part) else outcome.open)[reply] = part
        return outcome

    def legal_guesses(self, history: History) -> list[str]:
        """The listed guesses that are legal after `history`, in the order of `guesses`."""
        allowed = self.rules.allowed(self.guesses, history)
        if not self.avoided or self.avoided.issuperset(self.possible(history)):
            return allowed
        return [guess for guess in allowed if guess not in self.avoided]

    def avoids(self, guess: str, secrets: Iterable[str]) -> bool:
        """Whether `avoided` forbids `guess` while `secrets` are possible."""
        return guess in self.avoided and not self.avoided.issuperset(secrets)

    def why_illegal(
        self, guess: str, history: History, secrets: Collection[str] = (), *, unlisted: bool = False
    ) -> str:
        """A sentence that says what forbids `guess` after `history`; empty if nothing does.

        `secrets`, those still possible, save time. With `unlisted`, the lists need not hold it.
        """
        rules = self.rules
        if not unlisted and guess not in self.listed:
            return f"{self.lists.capitalize()} lack '{guess}'."
        if guess in self.avoided and self.avoids(guess, secrets or self.possible(history)):
            return (
                f"'{guess}' is avoided while a secret that is not avoided is possible. "
                "With --avoid none, nothing is."
            )
        if rules.guess_rule == "any" or guess in secrets:
            return ""
        if history and not rules.can_be_secret(guess):
            return f"A guess must fit the earlier replies, and '{guess}' is no secret."
        for earlier, reply in (turn for turn in history if not rules.allows(guess, [turn])):
            if rules.guess_rule == "hard":
                return (
                    f"Hard mode forbids '{guess}': it must keep the greens and use the yellows "
                    f"of {earlier}={reply}."
                )
            right = rules.reply(earlier, guess)
            outcome = "have won" if right == WIN else f"score {right} and not {reply}"
            return (
                f"A guess must fit the earlier replies: if '{guess}' were the secret, "
                f"'{earlier}' would {outcome}."
            )
        if not unlisted and rules.guess_rule == "consistent" and guess not in self.weight_of:
            return f"A guess must be a possible secret, and '{guess}' is no secret."
        return ""

    def unscaled(self, total: int) -> int | float:
        """A sum of scaled weights times scaled prices, in the weights and costs as given."""
        scale = self.weight_scale * self.price_scale
        return total / scale if total % scale else total // scale

    def unscaled_weight(self, weight: int) -> int | float:
        return self.unscaled(weight * self.price_scale)

    def mean(self, total: int, secrets: Iterable[str] = ()) -> float:
        """A scaled total for each unit of the weight of `secrets`, or else of all the secrets."""
        weights = [self.weight_of[secret] for secret in secrets or self.secrets]
        return total / (sum(weights) * self.price_scale)
