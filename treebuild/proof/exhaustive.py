"""A plain exhaustive search for whether a few secrets can be solved in so many guesses.

It checks certificates, so it is short enough to check by eye, and shares nothing with the search
that builds trees. It rests on one fact: where every guess is always legal, whatever solves a set
solves its subsets.

A *chain* is a set of secrets that every other guess answers alike, and that is left on its own once
one of them is guessed. The rest can only be tried in turn, so `k` of them need `k` turns.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from treebuild.games.rules import WIN, Rules

# Chains by number, in order, so that those which need the most turns come first.
Chains: TypeAlias = tuple[int, ...]
# A bit for each guess.
Guesses: TypeAlias = int

# In steps, and not seconds, so that every machine gives the same verdict.
WORK_LIMIT = 100_000_000
_STEPS_PER_REPLY = 3
_GUESSES_PER_STEP = 4096
# Parts are tried hardest first, and each turn that a chain needs counts this many times over.
_HARDNESS_PER_TURN = 6


class TooCostlyError(Exception):
    """The work limit was reached before the answer."""


class Exhaustive:
    """`guesses` are always legal. `forced` are the words, listed or not, that may open the game."""

    def __init__(
        self,
        rules: Rules,
        secrets: Sequence[str],
        guesses: Sequence[str],
        forced: Sequence[str],
        work_limit: int,
    ) -> None:
        self._words, self._work_left = [*guesses, *forced], work_limit
        # Spending before the work refuses a hopeless size at once.
        self._spend(_STEPS_PER_REPLY * len(secrets) * (len(self._words) + len(secrets)))
        chains = _find_chains(rules, secrets, self._words, forced)
        self._needs = [chain.need for chain in chains]
        self._replies = [chain.replies for chain in chains]
        self._losing = [_guesses_by_losing_reply(replies) for replies in self._replies]
        self._widest = max(len({*column} - {WIN}) for column in zip(*self._replies, strict=True))
        self._legal: Guesses = (1 << len(guesses)) - 1
        self._steps_per_set = 1 + len(guesses) // _GUESSES_PER_STEP
        self._pairs: dict[tuple[int, int], Guesses] = {}
        self._obstacles: dict[tuple[Chains, int], Chains] = {}

    def solvable(self, turns: int, opening: Sequence[str]) -> bool:
        """Whether some strategy that starts with `opening` always wins within `turns` guesses."""
        positions = [tuple(range(len(self._needs)))]
        for word in opening[:turns]:
            guess = self._words.index(word)
            positions = [part for position in positions for part in self._parts(position, guess)]
        left = max(turns - len(opening), 0)
        return not any(self._obstacle(position, left) for position in positions)

    def _obstacle(self, position: Chains, turns: int) -> Chains:
        """Some of `position` that cannot be solved in `turns`, or nothing if all of it can."""
        if (position, turns) not in self._obstacles:
            self._obstacles[position, turns] = self._search(position, turns)
        return self._obstacles[position, turns]

    def _search(self, position: Chains, turns: int) -> Chains:
        needs = [self._needs[chain] for chain in position]
        if all(before + need <= turns for before, need in enumerate(needs)):
            return ()  # Guess them one by one.
        for count, need in enumerate(needs, 1):
            if count > self._capacity(turns - need + 1):
                return position[:count]
        # The neediest chains are quicker to refute on their own.
        if obstacle := self._obstacle(position[: needs.index(needs[-1])], turns):
            return obstacle
        untried = self._legal & ~self._overfilling(position, turns - 1)
        while untried:
            for part in self._parts(position, untried.bit_length() - 1):
                if obstacle := self._obstacle(part, turns - 1):
                    # This guess fails, and so does every other that leaves the obstacle whole.
                    untried &= ~self._leaving_whole(obstacle)
                    break
            else:
                return ()
        return position

    def _capacity(self, turns: int) -> int:
        """The most chains that `turns` guesses can reach.

        A guess reaches at most one and leads to at most `b` other guesses, so a tree has room for
        1, b, b², … chains at its depths. One that needs `k` turns must be reached `k` - 1 early.
        """
        return sum(int(self._widest**depth) for depth in range(turns))

    def _overfilling(self, position: Chains, turns: int) -> Guesses:
        """The guesses that leave a part over the capacity of `turns`."""
        overfilling = 0
        for index, chain in enumerate(position):
            room = self._capacity(turns - self._needs[chain] + 1)
            if room <= index:
                self._spend(index * room * self._steps_per_set)
                # By count: the guesses whose part for `chain` has at least so many earlier chains.
                at_least = [self._pair(chain, chain)] + [0] * room
                for seen, earlier in enumerate(position[:index], 1):
                    together = self._pair(earlier, chain)
                    for count in range(min(seen, room), 0, -1):
                        at_least[count] |= at_least[count - 1] & together
                overfilling |= at_least[room]
        return overfilling

    def _leaving_whole(self, position: Chains) -> Guesses:
        self._spend(len(position) * self._steps_per_set)
        guesses = self._legal
        for chain in position:
            guesses &= self._pair(position[0], chain)
        return guesses

    def _pair(self, first: int, second: int) -> Guesses:
        """The guesses to which both chains give the same losing reply."""
        if (first, second) not in self._pairs:
            ours, theirs = self._losing[first], self._losing[second]
            self._spend(len(ours) * self._steps_per_set)
            self._pairs[first, second] = sum(ours[r] & theirs.get(r, 0) for r in ours)
        return self._pairs[first, second]

    def _parts(self, position: Chains, guess: int) -> list[Chains]:
        """The losing parts, hardest first."""
        self._spend(2 * len(position))
        parts: dict[str, list[int]] = {}
        for chain in position:
            parts.setdefault(self._replies[chain][guess], []).append(chain)
        parts.pop(WIN, None)
        return sorted(map(tuple, parts.values()), key=self._hardness, reverse=True)

    def _hardness(self, position: Chains) -> int:
        return sum(int(_HARDNESS_PER_TURN ** self._needs[chain]) for chain in position)

    def _spend(self, steps: int) -> None:
        self._work_left -= steps
        if self._work_left < 0:
            raise TooCostlyError


def _guesses_by_losing_reply(replies: list[str]) -> dict[str, Guesses]:
    guesses: dict[str, Guesses] = {}
    for guess, reply in enumerate(replies):
        guesses[reply] = guesses.get(reply, 0) | 1 << guess
    guesses.pop(WIN, None)
    return guesses


class Chain(NamedTuple):
    """`replies` has one for each guess, and a win for each of the chain's own words."""

    need: int
    replies: list[str]


def _find_chains(
    rules: Rules, secrets: Sequence[str], guesses: Sequence[str], apart: Collection[str]
) -> list[Chain]:
    """Each secret in one chain, the longest first. The words in `apart` are chains of one."""
    groups: dict[str, list[str]] = {}
    for secret in secrets:
        groups.setdefault("".join(sorted(rules.letters.of(secret))), []).append(secret)
    chains = []
    for group in groups.values():
        # Where an anagram wins, anagrams are found together. So no guess wins against two chains.
        words = group[:1] if rules.anagram_wins else group
        rows = [[rules.reply(guess, word) for guess in guesses] for word in words]
        columns = [set(column) for column in zip(*rows, strict=True)]
        if (
            all(len(column - {WIN}) <= 1 for column in columns)
            and all(_is_left_alone(rules, words, secrets, word) for word in words)
            and not any(word in apart for word in words)
        ):
            chains.append(Chain(len(words), [WIN if WIN in c else c.pop() for c in columns]))
        else:
            chains += [Chain(1, row) for row in rows]
    return sorted(chains, key=lambda chain: -chain.need)


def _is_left_alone(rules: Rules, words: list[str], secrets: Sequence[str], guess: str) -> bool:
    replies = set(rules.split(words, guess)) - {WIN}
    others = (secret for secret in secrets if secret not in words)
    return not replies or replies.isdisjoint(rules.split(others, guess))
