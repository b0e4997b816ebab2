"""`treebuild duel`: a match against a person."""

import itertools
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import asdict
from typing import Any, get_args

import click

from treebuild.analysis.advice import REVIEW_SECONDS, review_game
from treebuild.analysis.opponents import new_duel
from treebuild.cli.commands.host import obey_guesser
from treebuild.cli.commands.play import Session
from treebuild.cli.commands.review import say_review
from treebuild.cli.dialogue import is_interactive, typed_lines
from treebuild.cli.options import (
    game_or_tree_options,
    json_option,
    list_files,
    resource_options,
    time_option,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import InputError
from treebuild.files import STDIN
from treebuild.games.rules import WIN, Turn
from treebuild.games.spelling import checked_guess
from treebuild.games.typed import format_position, reply_forms
from treebuild.play.at_hand import GameSource
from treebuild.play.duel import Duel, Level
from treebuild.play.slips import wrong_replies
from treebuild.text import counted, quoted, table_lines

_HELP = """\
  undo             take back the last reply or guess
  fix GUESS=REPLY  change a reply that you gave, and keep the later turns
  hint, list       at your guess: the best one, or my possible secrets
  guess WORD       guess a word that is also a command
  quit             give up, and see my secret"""


@click.command()
@game_or_tree_options
@click.option(
    "--level",
    type=click.Choice(get_args(Level)),
    default="fair",
    show_default=True,
    help="Guess at random, follow a tree, or hide and guess by a mixture.",
)
@click.option("--seed", type=int, help="Make the same random choices every time.")
@click.option("--review/--no-review", default=True, help="Review your guesses (the default).")
@time_option("The limit for each search, of a guess, a hint or the review.", REVIEW_SECONDS)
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
    if STDIN in list_files():
        raise InputError("The match is played on standard input, so a word list cannot come there.")
    duel = new_duel(game, level, seed=seed, time=time, remark=remark, **limits)
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        _Match(duel).play()
    history = duel.host.history if review else ()
    turns = review_game(game, history, time=time, **limits) if history else ()
    if as_json:
        say_json(duel.summary() | {"review": list(map(asdict, turns))})
    elif history:
        say("\nYour guesses:")
        say_review(duel.host.game, turns)


class _Match(Session):
    """The dialogue of `play` for the program's guesses, and that of `host` for the person's."""

    def __init__(self, duel: Duel) -> None:
        super().__init__(duel.player)
        self.duel, self.host, self.lines = duel, duel.host, typed_lines("> ")
        del self.commands["another"]

    @property
    def awaits_guess(self) -> bool:
        return self.duel.is_persons_turn and bool(self.player.possible)

    def play(self) -> None:
        say(f"I have hidden one of {counted(len(self.host.possible), 'secret')}. Hide yours.")
        say(f"So that you can check me later, the SHA-256 of mine is {self.duel.commitment}")
        remark(f"{self.host.game.rules.kind.meaning()} Type 'help' for more.")
        try:
            self.converse()
            self.show_outcome()
        finally:
            say(f"My secret was '{self.host.secret}'. The SHA-256 was of this line:")
            say(self.duel.revelation)
        if self.duel.outcome == "win" and not self.player.won:
            self.check_replies()

    def converse(self) -> None:
        refused = False
        while self.duel.outcome is None:
            if self.changed:
                self.show_position()
            line = next(self.lines, None)
            if line is None and not is_interactive():
                self.refuse_early_end(refused)
            if line is None or self.command_in(line) in ("quit", "exit"):
                return
            refused = self.refuses(line)

    def refuses(self, line: str) -> bool:
        try:
            self.obey(line)
        except InputError as error:
            remark(str(error))
            return True
        return False

    def refuse_early_end(self, refused: bool) -> None:
        if refused or not self.player.possible:
            why = "its last line was refused" if self.player.possible else "no secret fits"
            raise InputError(f"The input ended before the match did, and {why}.")

    def obey(self, line: str) -> None:
        command = self.command_in(line) or ""
        is_fix = command.startswith("fix ") and "=" in command
        if not self.awaits_guess or is_fix or command in ("undo", "help", "?"):
            super().obey(line)
            return
        turns = len(self.host.history)
        obey_guesser(self.host, line)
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
        self.changed, self.advised = False, None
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
            say(f"Reply with {reply_forms(self.player.game.rules, self.advised)}. Or type:")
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
            self.show_slips(self.player.history[-1].guess)

    def check_replies(self) -> None:
        """A reply may be wrong and still fit some other secret."""
        say("What was your secret? I will check your replies, unless you type 'quit'.")
        for line in self.lines:
            if line.lower() in ("quit", "exit"):
                return
            try:
                secret = checked_guess(self.player.game, line)
                if not self.player.game.rules.can_be_secret(secret):
                    raise InputError(f"{quoted(secret)} cannot be a secret.")
            except InputError as error:
                remark(str(error))
                continue
            if secret not in self.player.game.weight_of:
                say(f"{quoted(secret)} is not among my secrets, so I could not have found it.")
            if not self.show_slips(secret):
                say("Every reply was right.")
            return

    def show_slips(self, secret: str) -> bool:
        history = self.player.history
        slips = wrong_replies(self.player.game.rules, history, secret)
        for turn, right in slips:
            guess, given = history[turn]
            outcome = "wins" if right == WIN else f"scores {right}"
            say(f"At '{secret}', my '{guess}' {outcome}, and you said {given}.")
        return bool(slips)
