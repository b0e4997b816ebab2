"""The replies of a few secrets, by the plain rules, with each chain of anagrams as one secret.

A *chain* is a set of secrets that every other guess answers alike, and that is left on its own once
one of them is guessed. The rest can only be tried in turn, so `k` of them need `k` turns.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from treebuild.games.rules import WIN, Rules


class Chain(NamedTuple):
    """`replies` has one for each guess, and a win for each of the chain's own words."""

    need: int
    replies: list[str]


def find_chains(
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
