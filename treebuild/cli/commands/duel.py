"""`treebuild duel`: a match against a person."""

import itertools
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import asdict
from typing import Any, get_args

import click

from treebuild.analysis.planner import REVIEW_SECONDS
from treebuild.analysis.review import review_game
from treebuild.cli.commands.host import Hosting
from treebuild.cli.commands.review import say_review
from treebuild.cli.dialogue import Dialogue, require_free_stdin
from treebuild.cli.guessing import Guessing
from treebuild.cli.options import (
    game_or_tree_options,
    json_option,
    resource_options,
    time_option,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import InputError
from treebuild.games.rules import WIN, Turn
from treebuild.games.slips import wrong_replies
from treebuild.games.typed import checked_guess, format_position, reply_forms
from treebuild.play.duel import Duel, Level, new_duel
from treebuild.play.player import Player
from treebuild.text import counted, quoted, table_lines
from treebuild.tree.sources import GameSource

_HELP = """\
  undo             take back the last reply or guess
  fix GUESS=REPLY  change a reply that you gave, and keep the later turns
  hint, list       at your guess: the best one, or my possible secrets
  guess TEXT       make a guess that is also a command
  quit             give up, and see my secret"""


@click.command()
@game_or_tree_options
@click.option(
    "--level",
    type=click.Choice(get_args(Level)),
    default="fair",
    show_default=True,
    help="easy guesses at random, fair guesses well, and best hides well too.",
)
@click.option("--seed", type=int, help="Make the same random choices every time.")
@click.option("--review/--no-review", default=True, help="Review your guesses (the default).")
@time_option("How long each search may take, for a guess, a hint or the review.", REVIEW_SECONDS)
@resource_options
@json_option
def command(
    game: GameSource,
    level: Level,
    seed: int | None,
    review: bool,
    time: float,
    as_json: bool,
    **limits: Any,
) -> None:
    """Play a match: each side hides a secret, and you guess first.

    Type your guess, then the reply to mine, a line each. Whoever needs fewer turns wins. With
    --json the dialogue goes to stderr, and the result to stdout.
    """
    require_free_stdin()
    duel = new_duel(game, level, seed=seed, time=time, remark=remark, **limits)
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        _Match(duel).play()
    history = duel.host.history if review else ()
    turns = review_game(game, history, time=time, remark=None, **limits) if history else ()
    if as_json:
        say_json(duel.summary() | {"review": list(map(asdict, turns))})
    elif history:
        say("\nYour guesses:")
        say_review(duel.host.game, turns)


class _Match(Guessing):
    """The dialogue of `play` for the program's guesses, and that of `host` for the person's."""

    prompt = "> "
    quit_words = Dialogue.quit_words

    def __init__(self, duel: Duel) -> None:
        super().__init__(duel.player)
        self.duel, self.host = duel, duel.host
        del self.commands["another"]

    @property
    def is_over(self) -> bool:
        return self.duel.outcome is not None

    @property
    def awaits_guess(self) -> bool:
        return self.duel.is_persons_turn and bool(self.player.possible)

    def play(self) -> None:
        say(f"I have hidden one of {counted(len(self.host.possible), 'secret')}. Hide yours.")
        say(f"So that you can check me later, the SHA-256 of mine is {self.duel.commitment}")
        remark(f"{self.game.rules.kind.meaning()} Type 'help' for more.")
        try:
            self.converse()
            self.show_outcome()
        finally:
            say(f"My secret was '{self.host.secret}'. The SHA-256 was of this line:")
            say(self.duel.revelation)
        if self.duel.outcome == "win" and not self.player.won:
            _Audit(self.player).converse()

    def obey(self, line: str) -> None:
        command = self.command_in(line) or ""
        is_fix = command.startswith("fix ") and "=" in command
        if not self.awaits_guess or is_fix or command in ("undo", "help", "?"):
            super().obey(line)
            return
        turns = len(self.host.history)
        Hosting(self.host).obey(line)
        self.changed = len(self.host.history) > turns

    def record(self, turn: Turn) -> None:
        if turn.guess != self.advised:
            raise InputError("I make my own guesses. To change a reply, type 'fix GUESS=REPLY'.")
        super().record(turn)
        self.advised = None

    def undo(self) -> None:
        say(f"Took back {format_position([self.duel.undo()])}.")
        self.changed = True

    def show_position(self) -> None:
        self.advised = None
        if self.awaits_guess:
            self.show_sheets()
            say(f"Your guess {len(self.host.history) + 1}?")
        elif self.player.possible:
            self.advised = self.player.advice().guess
            last = "You found it, so this is my last chance. " * self.host.won
            say(f"{last}My guess {len(self.player.history) + 1}: {self.advised}")
        else:
            self.show_sheets()
            self.show_dead_end()

    def show_sheets(self) -> None:
        pairs = itertools.zip_longest(self.host.history, self.player.history, fillvalue=("", ""))
        rows = [(str(number), *yours, *mine) for number, (yours, mine) in enumerate(pairs, 1)]
        if rows:
            lines = table_lines([("", "you", "reply", "me", "reply"), *rows], "><<<<")
            say("\n".join(["", *(f"  {line}" for line in lines), ""]))

    def show_help(self) -> None:
        if self.advised:
            say(f"Reply with {reply_forms(self.game.rules, self.advised)}. Or type:")
        else:
            say("Type a guess, or:" if self.awaits_guess else "Type:")
        say(_HELP)

    def show_outcome(self) -> None:
        self.show_sheets()
        yours = counted(len(self.host.history), "guess", "guesses")
        mine = counted(len(self.player.history), "guess", "guesses")
        sentences = {
            "win": f"You win, in {yours}.",
            "loss": f"I win, in {mine}.",
            "draw": f"A draw, at {yours} each.",
            None: "The match was not finished.",
        }
        say(sentences[self.duel.outcome])
        if count := self.duel.guesses_taken_back:
            say(f"You took back {counted(count, 'guess', 'guesses')} after seeing the reply.")
        if self.player.won:
            _show_slips(self.player, self.player.history[-1].guess)


class _Audit(Dialogue):
    """Asks the winner for their secret, since a wrong reply may still fit some other one."""

    def __init__(self, player: Player) -> None:
        self.player, self.secret = player, ""

    @property
    def is_over(self) -> bool:
        return bool(self.secret)

    def show_position(self) -> None:
        say("What was your secret? I will check your replies, unless you type 'quit'.")

    def why_cut_short(self, refused: bool) -> str:
        return ""

    def obey(self, line: str) -> None:
        game = self.player.game
        secret = checked_guess(game, line)
        if not game.rules.can_be_secret(secret):
            raise InputError(f"{quoted(secret)} cannot be a secret.")
        self.secret = secret
        if secret not in game.weight_of:
            say(f"{quoted(secret)} is not among my secrets, so I could not have found it.")
        if not _show_slips(self.player, secret):
            say("Every reply was right.")


def _show_slips(player: Player, secret: str) -> bool:
    history = player.history
    slips = wrong_replies(player.game.rules, history, secret)
    for turn, right in slips:
        guess, given = history[turn]
        outcome = "wins" if right == WIN else f"scores {right}"
        say(f"At '{secret}', my '{guess}' {outcome}, and you said {given}.")
    return bool(slips)
