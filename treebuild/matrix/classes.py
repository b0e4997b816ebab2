"""Finds the secrets that the search may treat alike: anagram classes, and equal rows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.matrix.scores import score_matrix, scoring_form, winning_form
from treebuild.search.problem import Indices

Members = tuple[str, ...]
_CELLS_PER_CHECK = 20_000_000
_ROWS_AT_ONCE = 32


def in_turn(game: Game, members: Members, weight_of: Mapping[str, int]) -> Members:
    """A class in the order in which it is best guessed: an avoided word only after the others."""
    if len(members) == 1:
        return members
    return tuple(sorted(members, key=lambda word: (word in game.avoided, -weight_of[word])))


def find_classes(
    game: Game, secrets: Sequence[str], apart: Collection[str], merge: bool
) -> list[Members]:
    """`secrets` in groups that each count as one secret, in the order of `in_turn`.

    Where an anagram wins, anagrams are found together. Otherwise, if `merge`, words of one form
    stay together until one is guessed, and the rest are then tried in turn. That holds only if no
    other secret gives the reply that they give each other, and if the search may choose which
    comes first, so the forms of the words in `apart` are not merged.
    """
    rules = game.rules
    if rules.anagram_wins:
        return _grouped(game, secrets, lambda word: winning_form(rules, word))
    if not merge:
        return [(secret,) for secret in secrets]
    form = scoring_form(rules)
    groups, forced = _grouped(game, secrets, form), set(map(form, apart))
    several = [group for group in groups if len(group) > 1]
    mixed = _shared_replies(rules, [group[0] for group in groups], several)
    broken = {group for group in several if group in mixed or form(group[0]) in forced}
    return [
        *(group for group in groups if group not in broken),
        *((word,) for group in several if group in broken for word in group),
    ]


def _grouped(game: Game, secrets: Sequence[str], form: Callable[[str], str]) -> list[Members]:
    groups: dict[str, list[str]] = {}
    for secret in secrets:
        groups.setdefault(form(secret), []).append(secret)
    return [in_turn(game, tuple(group), game.weight_of) for group in groups.values()]


def _shared_replies(rules: Rules, secrets: list[str], groups: list[Members]) -> set[Members]:
    """The groups whose members' reply to each other is also given by one of `secrets`."""
    mixed: set[Members] = set()
    step = max(_CELLS_PER_CHECK // len(secrets), 64)
    for first in range(0, len(groups), step):
        batch = groups[first : first + step]
        mates = [group[1] for group in batch]
        cells = score_matrix(rules, secrets + mates, [group[0] for group in batch]).cells
        shared = (cells[: len(secrets)] == cells[len(secrets) :].diagonal()).any(axis=0)
        mixed.update(batch[index] for index in np.flatnonzero(shared))
    return mixed


def blind_rows(cells: NDArray[Any], columns: int, own_column: Indices) -> Indices:
    """By secret, 0 if it is not blind, or else a number that it shares with its equal rows.

    A guess at a blind secret either wins or tells nothing, as in most tables. Empty if none is
    blind, which the first few rows show of most games.
    """
    blind = np.arange(len(cells))
    miss = cells[(blind + 1) % len(cells), own_column]
    for start in range(0, len(cells), _ROWS_AT_ONCE):
        replies = cells[start : start + _ROWS_AT_ONCE, own_column[blind]]
        blind = blind[((replies == miss[blind]) | (replies == 0)).all(axis=0)]
        if not len(blind):
            return np.zeros(0, np.int32)
    telling = np.delete(np.arange(columns), own_column[blind])
    numbers, number_of = np.zeros(len(cells), np.int32), dict[bytes, int]()
    for secret in blind.tolist():
        numbers[secret] = number_of.setdefault(cells[secret, telling].tobytes(), secret + 1)
    return numbers
