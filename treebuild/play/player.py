"""The guessing side of a game: it follows a tree, and searches where the game leaves it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from treebuild.analysis.adviser import Advice, Adviser
from treebuild.analysis.planner import PLAY_SECONDS, Planner, shipped_tree, with_own_limit
from treebuild.analysis.settings import aim_of
from treebuild.errors import InputError
from treebuild.games.dictionary import wider_list, with_full_dictionary
from treebuild.games.ending import KeyEnding
from treebuild.games.game import Game
from treebuild.games.rules import History, Turn
from treebuild.games.slips import no_fit_sentence, shown_slips
from treebuild.games.typed import (
    Words,
    checked_guess,
    checked_secret,
    format_position,
    parse_guesses,
    parse_position,
    parse_turn,
    require_unfinished,
)
from treebuild.text import Remark, counted, log_remark, quoted
from treebuild.tree.file import drawn_tree
from treebuild.tree.model import games_played
from treebuild.tree.sources import GameSource

# A position that starts with this word is one of the game with the full dictionary.
_FULL = re.compile(r"\s*full(\s+(?![\s=])|\s*$)", re.IGNORECASE)


def new_player(
    game: GameSource,
    after: str | History = (),
    *,
    opening: Words = (),
    max_depth: int | None = None,
    seed: int | None = None,
    time: float | None = PLAY_SECONDS,
    threads: int | None = None,
    memory: int | str | None = None,
    remark: Remark | None = log_remark,
) -> "Player":
    """A player at the position `after`. It follows `game` if that is a tree, or else the game's
    shipped tree. Where there is none to follow, it searches each position for `time` seconds.

    It makes the guesses of `opening` first, and tries to finish within `max_depth`. Of a mixture it
    plays one tree, drawn by `seed`. The tree "wordle-daily" has the puzzle's limit of six.
    """
    planner, is_game = Planner(time, threads, memory), isinstance(game, Game)
    if isinstance(game, Game):
        tree = shipped_tree(game)
    else:
        drawn = drawn_tree(game, seed)
        tree, game = with_own_limit(drawn), drawn.game
    first = parse_guesses(game, opening, remark)
    options = replace(aim_of(tree, max_depth), opening=first)
    if tree and first not in ((), (tree.root.guess,), tree.options.opening):
        tree = None
    player = Player(Adviser(game, planner, tree, options, shipped=is_game and not tree))
    if isinstance(after, str) and (full := _FULL.match(after)):
        player.widen()
        after = after[full.end() :]
    for turn in parse_position(player.game, after, remark):
        player.record(*turn)
    return player


@dataclass(frozen=True)
class Alternative:
    """A guess in place of the one advised, with the most and the mean guesses that it needs.

    `cost` is what it adds to the advice's mean, and is exact if `proven`. `chance` is as in
    `Advice`.
    """

    guess: str
    worst: int
    mean: float
    cost: float
    proven: bool
    chance: float | None = None


class Side:
    """What the player and the host both know of a game in play. `adviser` is for its position."""

    def __init__(self, adviser: Adviser) -> None:
        self.adviser = adviser

    def __repr__(self) -> str:
        turns, left = counted(len(self.history), "turn"), counted(len(self.possible), "secret")
        return f"<{type(self).__name__} of {self.game.name}: {turns}, {left} left>"

    @property
    def game(self) -> Game:
        return self.adviser.game

    @property
    def history(self) -> tuple[Turn, ...]:
        return self.adviser.history

    @property
    def possible(self) -> tuple[str, ...]:
        """The secrets that fit every reply so far."""
        return tuple(self.game.ending.names(self.adviser.secrets))

    @property
    def won(self) -> bool:
        return self.adviser.is_over

    def undo(self) -> Turn:
        """Take back the last turn, and return it."""
        if self.adviser.earlier is None:
            raise InputError("There is no turn to take back.")
        turn, self.adviser = self.history[-1], self.adviser.earlier
        return turn

    def _advance(self, *turns: Turn) -> None:
        for turn in turns:
            self.adviser = self.adviser.after(turn)


class Player(Side):
    """Guesses at a secret that someone else holds. `new_player` makes one."""

    _is_widened = False

    @property
    def whole_game(self) -> Game:
        """The game with all of its questions. `game` lacks those that could not be answered."""
        adviser = self.adviser
        while adviser.earlier:
            adviser = adviser.earlier
        return adviser.game

    @property
    def position(self) -> str:
        """The text that `after` takes to go on from here."""
        return f"{'full ' * self._is_widened}{format_position(self.history)}".rstrip()

    @property
    def answer(self) -> dict[str, float]:
        """In a key, the chance of each label that is still possible, the likeliest first."""
        ending = self.game.ending
        return ending.chances(self.adviser.secrets) if isinstance(ending, KeyEnding) else {}

    def advice(self) -> Advice:
        """What to guess now. Raises InputError if the game is won or no secret fits."""
        return self._open_position().advice()

    def another(self, besides: Collection[str] = ()) -> Alternative:
        """The best guess by its mean, or by its chance where the advice has one, that is neither
        the one advised nor among `besides`."""
        adviser = self._open_position()
        advised = adviser.advised()
        passed = {advised.root.guess, *(checked_guess(self.game, word) for word in besides)}
        others = adviser.ranked(len(passed) + 1, adviser.overruns(advised))
        ranked = (other.root.guess for other in others)
        if (guess := next((word for word in ranked if word not in passed), None)) is None:
            raise InputError("There is no other guess that the rules allow here.")
        other, _ = adviser.compare(guess, advised)
        mean, cost = adviser.mean(other.total), adviser.mean(other.total - advised.total)
        proven = (
            other.proven and adviser.options.minimize != "worst" and not adviser.overruns(advised)
        )
        chance = adviser.chance(other) if adviser.overruns(other) else None
        return Alternative(guess, other.worst, mean, cost, proven, chance)

    def record(self, guess: str, reply: str) -> None:
        """Note a turn as a person would type it. The guess need not be the one advised.

        In a key the reply may be `?`, and the advice then does without that question.
        """
        require_unfinished(self.game, self.history, self.adviser.secrets)
        self._advance(parse_turn(self.game, guess, reply))

    def correct(self, guess: str, reply: str) -> None:
        """Change the reply that `guess` got, and keep the later turns until the game is over."""
        guess = checked_guess(self.game, guess)
        guesses = [turn.guess for turn in self.history]
        if guess not in guesses:
            raise InputError(f"'{guess}' has not been guessed, so it has no reply to change.")
        right = parse_turn(self.whole_game, guess, reply)
        first = guesses.index(guess)
        later = [right if turn.guess == guess else turn for turn in self.history[first:]]
        self._rewind(first)
        for turn in later:
            if not self.won:
                self._advance(turn)

    def widen(self) -> None:
        """Let the secret be any extra guess, or any word of the full dictionary if that suits the
        game. The tree no longer applies."""
        wider, history = with_full_dictionary(self.game), self.history
        if len(wider.secrets) == len(self.game.secrets):
            raise InputError(f"There is no other secret in {wider_list(self.game)}.")
        self._rewind(0)
        self.adviser = replace(self.adviser, game=wider, tree=None, shipped=False)
        self._is_widened = True
        self._advance(*history)

    def play_out(self, secret: str) -> list[Turn]:
        """Follow the advice against a known secret, and return the whole game.

        Of a key's secret with uncertain cells, it is the longest game.
        """
        named = checked_secret(self.game, secret)
        if not (fitting := sorted(set(named).intersection(self.adviser.secrets))):
            raise InputError(f"{quoted(secret)} does not fit the replies so far.")
        secret = fitting[0]
        if fitting[1:] and not self.won:
            games = games_played(self.game, self.adviser.advised().root, self.adviser.secrets)
            lengths = {case: len(path) for case, path in games}
            secret = max(fitting, key=lengths.__getitem__)
        while not self.won:
            guess = self.advice().guess
            self._advance(Turn(guess, self.game.rules.reply(guess, secret)))
        return list(self.history)

    def _open_position(self) -> Adviser:
        require_unfinished(self.game, self.history, self.adviser.secrets)
        if not self.possible:
            raise InputError(no_fit_sentence(shown_slips(self.game, self.history)))
        return self.adviser

    def _rewind(self, turns: int) -> None:
        while len(self.history) > turns:
            self.undo()
