"""The total of an opening with no search, which bounds the time that any answer takes."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from treebuild.games.game import Game
from treebuild.matrix.scores import score_matrix


class PlainPlay:
    """After `opening`, always guess the heaviest possible secret, an avoided one last."""

    def __init__(self, game: Game, opening: Sequence[str]) -> None:
        self._game, self._size = game, len(opening)
        cells = score_matrix(game.rules, game.secrets, opening).cells
        replies = cells[: len(game.secrets), : self._size]
        # The cell of a win is 0.
        missed, won_at = replies.min(axis=1).tolist(), (replies.argmin(axis=1) + 1).tolist()
        self._within = 0
        parts: dict[bytes, list[str]] = {}
        for secret, row, is_left, turn in zip(game.secrets, replies, missed, won_at, strict=True):
            self._within += game.weight_of[secret] * (self._size if is_left else turn)
            if is_left:
                parts.setdefault(row.tobytes(), []).append(secret)
        self._parts = list(parts.values())
        self._unsettled = [part for part in self._parts if not self._is_settled(part)]

    @property
    def unsettled(self) -> tuple[str, ...]:
        """The secrets for which a search might do better."""
        return tuple(sorted(secret for part in self._unsettled for secret in part))

    @cached_property
    def settled_total(self) -> int:
        """What the other secrets cost, under the best play."""
        during = self._size * sum(map(self._weight, self._unsettled))
        return self._within - during + self._after(filter(self._is_settled, self._parts))

    @property
    def total(self) -> int:
        return self._within + self._after(self._parts)

    @property
    def bound(self) -> int:
        return self.settled_total + (self._size + 1) * sum(map(self._weight, self._unsettled))

    def _is_settled(self, part: list[str]) -> bool:
        """No play does better with two secrets, or with those that only a win tells apart."""
        rules = self._game.rules
        forms = (rules.kind.scoring_form(rules.letters.of(secret)) for secret in part)
        return len(part) <= 2 or len(set(forms)) == 1

    def _after(self, parts: Iterable[list[str]]) -> int:
        game, total, left = self._game, 0, list(parts)
        while left:
            part = left.pop()
            total += self._weight(part)
            if part[1:]:
                guess = max(part, key=lambda word: (word not in game.avoided, game.weight_of[word]))
                left += game.outcome(part, guess).open.values()
        return total

    def _weight(self, part: list[str]) -> int:
        return sum(map(self._game.weight_of.__getitem__, part))
