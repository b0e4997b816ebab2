"""What the readers of other solvers' trees share: a game as it is written, and its words."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.typed import checked_guess, parse_reply


class Written(NamedTuple):
    """The guesses that find one secret, with as many replies as the file gives."""

    place: str
    guesses: list[str]
    replies: list[str]
    secret: str


class Vocabulary:
    """What a piece of text is in a game. `word` and `reply` are None if it is no such thing."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.word, self.reply = cache(self._word), cache(self._reply)

    def is_listed(self, text: str) -> bool:
        return self.word(text) in self.game.listed

    def _word(self, text: str) -> str | None:
        with suppress(InputError):
            return text if text in self.game.listed else checked_guess(self.game, text)
        return None

    def _reply(self, text: str, guess: str) -> str | None:
        with suppress(InputError):
            return parse_reply(self.game.rules, text, self.word(guess) or guess)
        return None
