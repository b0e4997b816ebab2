"""A plain exhaustive search for whether a few secrets can be solved in so many guesses.

It checks certificates, so it is short enough to check by eye, and shares nothing with the search
that builds trees. A set of secrets is an integer with a bit for each. Every guess is always legal.
"""

from collections.abc import Sequence

from treebuild.games.rules import WIN, Rules

# What a guess leaves unsolved: a set for each losing reply.
Split = frozenset[int]

# In steps, and not seconds, so that every machine gives the same verdict.
WORK_LIMIT = 20_000_000
_STEPS_PER_REPLY = 3
_PARTS_PER_STEP = 4


class TooCostlyError(Exception):
    """The work limit was reached before the answer."""


class Exhaustive:
    def __init__(
        self, rules: Rules, secrets: Sequence[str], guesses: Sequence[str], work_limit: int
    ) -> None:
        self._rules, self._work_left = rules, work_limit
        classes: dict[str, list[str]] = {}
        for secret in secrets:
            classes.setdefault("".join(sorted(secret)), []).append(secret)
        # Where an anagram wins, anagrams are one secret. So no guess ever wins two bits.
        groups = [group[:1] if rules.anagram_wins else group for group in classes.values()]
        self._secrets = [secret for group in groups for secret in group]
        # Spending before the work refuses a hopeless size at once.
        self._spend(_STEPS_PER_REPLY * len(guesses) * len(self._secrets))
        self.everything = (1 << len(self._secrets)) - 1
        self._splits = {self._split(guess) for guess in guesses}
        self._known: dict[tuple[int, int], bool] = {}
        self._chains = self._find_chains(groups)

    def parts(self, secrets: int, guess: str) -> list[int]:
        """What `guess`, listed or not, leaves of `secrets`."""
        self._spend(_STEPS_PER_REPLY * len(self._secrets))
        return [part & secrets for part in self._split(guess) if part & secrets]

    def solvable(self, secrets: int, turns: int, splits: set[Split] | None = None) -> bool:
        """Whether some strategy wins against each of `secrets` within `turns` guesses."""
        answer = self._evident(secrets, turns)
        if answer is not None:
            return answer
        splits = self._cut_down(self._splits if splits is None else splits, secrets)
        answer = False
        widest = max(map(len, splits))
        if secrets.bit_count() <= _capacity(widest, turns):
            largest_part = _capacity(widest, turns - 1)
            for split in sorted(splits, key=_largest):
                if _largest(split) > largest_part:
                    break
                if answer := self._all_solvable(split, turns - 1, splits):
                    break
        self._known[secrets, turns] = answer
        return answer

    def _all_solvable(self, split: Split, turns: int, splits: set[Split]) -> bool:
        self._spend(1 + len(split) * (1 + len(self._chains)) // _PARTS_PER_STEP)
        if any(self._evident(part, turns) is False for part in split):
            return False
        largest_first = sorted(split, key=int.bit_count, reverse=True)
        return all(self.solvable(part, turns, splits) for part in largest_first)

    def _evident(self, secrets: int, turns: int) -> bool | None:
        """The answer, where it takes no search."""
        if secrets.bit_count() <= turns:
            return True  # Guess them one by one.
        if turns <= 1:
            return False  # One guess wins against one secret.
        for length, chain in self._chains:
            if length <= turns:
                break
            if (secrets & chain).bit_count() > turns:
                return False  # Whatever solves a set solves its subsets, and this one cannot be.
        return self._known.get((secrets, turns))

    def _find_chains(self, groups: list[list[str]]) -> list[tuple[int, int]]:
        """The sets of anagrams that no guess splits in two, each with its size, largest first.

        A guess takes at most one secret from such a set, so `k` of them need `k` guesses.
        """
        chains, start = [], 0
        for group in groups:
            members = ((1 << len(group)) - 1) << start
            start += len(group)
            if len(group) > 2 and max(map(len, self._cut_down(self._splits, members))) == 1:
                chains.append((len(group), members))
        return sorted(chains, reverse=True)

    def _split(self, guess: str) -> Split:
        parts: dict[str, int] = {}
        for index, secret in enumerate(self._secrets):
            reply = self._rules.reply(guess, secret)
            parts[reply] = parts.get(reply, 0) | 1 << index
        return frozenset(part for reply, part in parts.items() if reply != WIN)

    def _cut_down(self, splits: set[Split], secrets: int) -> set[Split]:
        """The different splits of `secrets`. One that leaves them whole only wastes a turn."""
        self._spend(len(splits) + sum(map(len, splits)) // _PARTS_PER_STEP)
        cut = {frozenset([kept for part in split if (kept := part & secrets)]) for split in splits}
        return cut - {frozenset([secrets])}

    def _spend(self, steps: int) -> None:
        self._work_left -= steps
        if self._work_left < 0:
            raise TooCostlyError


def _capacity(losing_replies: int, turns: int) -> int:
    """The most secrets that `turns` guesses can solve.

    Each guess wins against at most one secret and leads to at most `losing_replies` others, so a
    tree has room for 1, b, b², ... secrets at its depths. No guess has more losing replies on a
    subset than it has on the whole set.
    """
    return sum(int(losing_replies**depth) for depth in range(turns))


def _largest(split: Split) -> int:
    return max(map(int.bit_count, split), default=0)
