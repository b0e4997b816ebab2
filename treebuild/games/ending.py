"""When a game is over: at a win, or in a key once the answer is known."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from treebuild.games.rules import WIN, Cached
from treebuild.games.table import loose_form
from treebuild.text import counted

# In a key's cell, any reply of its column. In a turn, a question that could not be answered.
UNKNOWN = "?"

Verdict = tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Terms:
    """The words in which a game speaks to people."""

    guess: str = "guess"
    guesses: str = "guesses"
    make: str = "make"  # as in "they make the same guesses"
    makes: str = "guesses"  # as in "the tree guesses 'salet'"
    made: str = "guessed"
    won: str = "won"  # as in "won at guess 3"
    scored: str = "scored"
    total: str = "total"
    mean: str = "mean"
    expected: str = "expected guesses"
    less: str = "needs fewer guesses"
    more: str = "needs more guesses"

    def count(self, number: int) -> str:
        return counted(number, self.guess, self.guesses)


@dataclass(frozen=True, repr=False)
class Ending(Cached):
    """A game is over at the reply `WIN`."""

    terms: ClassVar[Terms] = Terms()

    @cached_property
    def verdict_of(self) -> Mapping[str, Hashable]:
        """What must be known of each secret. Empty where the secret must be guessed."""
        return {}

    def is_over(self, reply: str, secrets: Collection[str]) -> bool:
        """Whether `reply`, which leaves `secrets` possible, ends the game."""
        return reply == WIN

    def by_name(self, lengths: Mapping[str, int]) -> Mapping[str, int]:
        """The lengths of the secrets' games, by the names that the game's author gave."""
        return lengths

    def names(self, secrets: Iterable[str]) -> list[str]:
        """`secrets`, by the names that the game's author gave."""
        return list(secrets)

    def named(self, name: str) -> tuple[str, ...]:
        """The secrets that the author's `name` may stand for."""
        return (name,)

    def answer(self, secrets: Iterable[str]) -> str:
        """What a game that ends on `secrets` has found out. Empty where its last guess says it."""
        return ""


class Subject(NamedTuple):
    """A secret as a key's author named it. It gives each of `cases` with equal chance.

    `share` is the scaled weight that it adds to each of them.
    """

    name: str
    label: str
    share: int
    cases: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class KeyEnding(Ending):
    """A key is over once the cases left have one verdict.

    A case is a full row of replies, and a key's cases are the `secrets` of its `Game`. The
    verdict of a case is the labels of the subjects that may give it.
    """

    subjects: tuple[Subject, ...]

    terms = Terms(
        guess="question",
        guesses="questions",
        make="ask",
        makes="asks",
        made="answered",
        won="answered",
        scored="got",
        total="total cost",
        mean="mean cost",
        expected="on average",
        less="costs less",
        more="costs more",
    )

    @cached_property
    def givers(self) -> dict[str, list[Subject]]:
        """The subjects that may give each case."""
        givers: dict[str, list[Subject]] = {}
        for subject in self.subjects:
            for case in subject.cases:
                givers.setdefault(case, []).append(subject)
        return givers

    @cached_property
    def verdict_of(self) -> Mapping[str, Verdict]:
        return {
            case: (some[0].label,) if len(some) == 1 else tuple(sorted({s.label for s in some}))
            for case, some in self.givers.items()
        }

    @cached_property
    def undecided(self) -> list[Verdict]:
        """The verdicts of more than one label."""
        return sorted({verdict for verdict in self.verdict_of.values() if len(verdict) > 1})

    def is_over(self, reply: str, secrets: Collection[str]) -> bool:
        verdicts = map(self.verdict_of.__getitem__, secrets)
        first = next(verdicts, None)
        return first is not None and all(map(first.__eq__, verdicts))

    def by_name(self, lengths: Mapping[str, int]) -> Mapping[str, int]:
        """A subject with several cases has the length of its longest game."""
        longest: dict[str, int] = {}
        for case, length in lengths.items():
            for subject in self.givers[case]:
                longest[subject.name] = max(length, longest.get(subject.name, 0))
        return longest

    def names(self, secrets: Iterable[str]) -> list[str]:
        return sorted({subject.name for case in secrets for subject in self.givers[case]})

    def named(self, name: str) -> tuple[str, ...]:
        """The name may be typed in any case. That of one case will do as well."""
        if name in self._cases_of:
            return self._cases_of[name]
        alike = [each for each in self._cases_of if loose_form(each) == loose_form(name)]
        return self._cases_of[alike[0]] if len(alike) == 1 else (name,)

    @cached_property
    def _cases_of(self) -> dict[str, tuple[str, ...]]:
        return {subject.name: subject.cases for subject in self.subjects}

    def answer(self, secrets: Iterable[str]) -> str:
        """Such as `poppy`, or `poppy (80%) or rocket (20%)`."""
        chances = self.chances(secrets)
        if len(chances) == 1:
            return next(iter(chances))
        return " or ".join(f"{label} ({_percent(chance)})" for label, chance in chances.items())

    def chances(self, cases: Iterable[str]) -> dict[str, float]:
        """The chance of each label once only `cases` are left, the likeliest first.

        Where they all weigh nothing, each subject counts as if it weighed the same.
        """
        givers = [subject for case in cases for subject in self.givers[case]]
        whole = sum(subject.share for subject in givers)
        weights: dict[str, float] = {}
        for _, label, share, own in givers:
            weights[label] = weights.get(label, 0) + (share if whole else 1 / len(own))
        total = sum(weights.values())
        ranked = sorted(weights.items(), key=lambda item: (-item[1], item[0]))
        return {label: weight / total for label, weight in ranked}


def _percent(chance: float) -> str:
    """A doubt is never rounded away."""
    return "under 1%" if chance < 0.005 else "over 99%" if chance >= 0.995 else f"{chance:.0%}"
