"""The dialogues in which the program guesses or asks, and a person replies."""

import re
import shlex
from collections.abc import Callable

from treebuild.cli.dialogue import (
    Dialogue,
    chance_text,
    is_interactive,
    quality_text,
    say_chances,
    say_secrets,
    secrets_left,
)
from treebuild.cli.output import remark, say
from treebuild.errors import InputError
from treebuild.games.attributes import MARKS, Attributes
from treebuild.games.avoiding import masked
from treebuild.games.dictionary import wider_list, with_full_dictionary
from treebuild.games.ending import UNKNOWN, Terms
from treebuild.games.game import Game
from treebuild.games.rules import Turn
from treebuild.games.slips import fit_phrase, no_fit_sentence, shown_slips, wrong_replies
from treebuild.games.typed import format_position, parse_position, parse_reply, reply_forms
from treebuild.play.player import Player
from treebuild.text import counted

_SLIPS_SHOWN = 5
_HELP = """\
  GUESS=REPLY      you made another guess than the one advised
  another          offer the next best guess, with what it costs
  undo             take back the last turn
  fix GUESS=REPLY  change an earlier reply, and keep the later turns
  list             show the possible secrets, or the likely mistakes if none fits
  full             allow rarer secrets: the extra guesses, and any fuller dictionary
  quit             stop
  /undo            a slash marks a command that could be read as a reply"""
_KEY_HELP = """\
  ?                   you cannot tell: go on with the best key that does without this question
  QUESTION=REPLY      you answered another question than the one asked
  another             offer the next best question, with what it adds to the cost
  undo                take back the last reply
  fix QUESTION=REPLY  change an earlier reply, and keep the later ones
  list                show the possible answers with their chances
  quit                stop
  /undo               a slash marks a command that could be read as a reply"""


def dialogue_for(player: Player) -> "Guessing":
    if isinstance(kind := player.game.rules.kind, Attributes):
        return Comparing(player, kind)
    return Asking(player) if player.game.is_key else Guessing(player)


class Guessing(Dialogue):
    """The program guesses, and the person replies."""

    prompt = "reply> "
    greeting = "Type the reply to each guess, X for a win, or 'help'."
    help_text = _HELP
    quit_words: tuple[str, ...] = ("quit", "exit", "q")

    def __init__(self, player: Player) -> None:
        self.player = player
        self.advised: str | None = None
        self.passed: list[str] = []  # the guesses that were offered here before that one
        self.commands: dict[str, Callable[[], None]] = {
            "another": self.offer_another,
            "undo": self.undo,
            "list": self.show_list,
            "full": self.widen,
            "help": self.show_help,
            "?": self.show_help,
        }

    @property
    def game(self) -> Game:
        return self.player.game

    @property
    def is_over(self) -> bool:
        return self.player.won

    def run(self, before_first_reply: Callable[[], None] | None) -> None:
        try:
            if is_interactive():
                remark(self.greeting)
            if before_first_reply:
                self.show_if_changed()
                before_first_reply()
            self.converse()
            if self.player.won:
                self.show_win()
        finally:
            if self.player.position and not self.player.won:
                remark(f"To go on from here, add --after {_for_shell(self.player.position)}")

    def why_cut_short(self, refused: bool) -> str:
        return super().why_cut_short(refused) if self.player.possible else "no secret fits"

    def command_in(self, line: str) -> str | None:
        """`line` as a command. A table's reply may be any text, and comes first."""
        if self.advised and self.game.rules.kind.typed_reply(line, self.advised):
            return None
        return line.lower().removeprefix("/")

    def obey(self, line: str) -> None:
        command, (word, _, rest) = self.command_in(line), line.removeprefix("/").partition(" ")
        if command in self.commands:
            self.commands[command]()
        elif command and word.lower() == "fix" and not rest.lstrip().startswith("="):
            self.fix(rest)
        elif command and "=" in line:
            for turn in parse_position(self.game, line, remark):
                self.record(turn)
        elif self.advised is None:
            raise InputError(
                f"No {self.game.terms.guess} is waiting for a reply: "
                "type 'undo', or 'help' for more."
            )
        else:
            self.record(Turn(self.advised, self.read_reply(line, self.advised)))

    def read_reply(self, line: str, guess: str) -> str:
        try:
            return parse_reply(self.game.rules, line, guess)
        except InputError as error:
            game = self.game
            word = game.spelled(line if game.rules.table else line.split()[0])
            if word in game.listed and word != guess:
                turn = format_position([Turn(word, "REPLY")])
                raise InputError(
                    f"{error} If you {game.terms.made} '{word}', type {turn}."
                ) from None
            raise

    def record(self, turn: Turn) -> None:
        game, history = self.game, self.player.history
        if turn.guess != self.advised and not game.rules.allows(turn.guess, history):
            remark(game.why_illegal(turn.guess, history, unlisted=True))
        self.player.record(*turn)
        self.changed = True

    def offer_another(self) -> None:
        passed = [*self.passed, *filter(None, [self.advised])]
        other = self.player.another(passed)
        self.passed, self.advised = passed, other.guess
        terms = self.game.terms
        price = f"{'' if other.proven else 'about '}{abs(other.cost):.2f} {terms.expected}"
        verb = "saves" if round(other.cost, 2) < 0 else "costs"
        self.show_guess(other.guess)
        outlook = _to_go(terms, other.worst) + chance_text(other.chance, self.player.adviser.limit)
        say(f"  {verb} {price} against '{passed[0]}'; {outlook}")

    def undo(self) -> None:
        say(f"Took back {format_position([self.player.undo()])}.")
        self.changed = True

    def fix(self, text: str) -> None:
        turns = parse_position(self.player.whole_game, text)
        if len(turns) != 1:
            raise InputError("Name one guess and its right reply: fix GUESS=REPLY.")
        self.player.correct(*turns[0])
        self.changed = True

    def widen(self) -> None:
        self.player.widen()
        say(f"The secret may now be any of {len(self.game.secrets):,}.")
        self.changed = True

    def show_position(self) -> None:
        self.advised, self.passed = None, []
        if not self.player.possible:
            self.show_dead_end()
            return
        try:
            advice = self.player.advice()
        except InputError as error:  # The position may be too large for this machine's memory.
            remark(f"{error} Go on with a guess of your own, as GUESS=REPLY, or type 'undo'.")
            return
        self.advised = advice.guess
        self.show_guess(advice.guess)
        outlook = _to_go(self.game.terms, advice.worst) + chance_text(advice.chance, advice.within)
        if advice.searched and not self.player.adviser.opening_left:
            outlook += f" (searched: {quality_text(advice.proven, advice.from_file)})"
        say(f"  {secrets_left(self.game, self.player.possible)}; {outlook}")

    def show_guess(self, guess: str) -> None:
        say(f"Guess {len(self.player.history) + 1}: {guess}")

    def show_dead_end(self) -> None:
        game, history = self.game, self.player.history
        slips = shown_slips(game, history)
        say("No secret fits these replies." if slips else no_fit_sentence(slips))
        for slip in slips[:_SLIPS_SHOWN]:
            say(f"  {slip}")
        if len(slips) > _SLIPS_SHOWN:
            say(f"  Type 'list' for {counted(len(slips) - _SLIPS_SHOWN, 'more possible mistake')}.")
        fix = format_position([Turn(slip.guess, slip.reply) for slip in slips[:1]])
        say("Type 'undo' to go back" + (f", or 'fix {fix}' to change a reply." if fix else "."))
        self.offer_dictionary()

    def offer_dictionary(self) -> None:
        game = self.game
        wider = with_full_dictionary(game)
        if len(wider.secrets) == len(game.secrets):
            return
        where, fitting = wider_list(game), masked(game, wider.possible(self.player.history))
        if fitting:
            say(f"In {where}, {fit_phrase(fitting)}: type 'full' to go on with it.")
        else:
            say(f"No word of {where} fits either. Type 'full' to check your replies against it.")

    def show_list(self) -> None:
        if self.player.possible:
            say_secrets(self.game, self.player.possible)
            return
        slips = shown_slips(self.game, self.player.history)
        say("\n".join(map(str, slips)) or no_fit_sentence(slips))

    def show_help(self) -> None:
        if self.advised:
            forms = reply_forms(self.game.rules, self.advised)
            say(f"Reply to '{self.advised}' with {forms}. Or type:")
        say(self.help_text)

    def show_win(self) -> None:
        history = self.player.history
        secret = history[-1].guess
        say(f"Won with '{secret}' in {counted(len(history), 'guess', 'guesses')}.")
        for turn, right in wrong_replies(self.game.rules, history, secret):
            guess, given = history[turn]
            say(f"  At '{secret}', '{guess}' scores {right} and not {given}.")


class Comparing(Guessing):
    """An attribute game, whose reply is asked for column by column."""

    greeting = "Type a mark for each column, or all on one line; X for a win; or 'help'."

    def __init__(self, player: Player, kind: Attributes) -> None:
        super().__init__(player)
        self.kind, self.marks = kind, ""

    def show_position(self) -> None:
        self.marks = ""
        super().show_position()
        self.ask_column()

    def offer_another(self) -> None:
        super().offer_another()
        self.marks = ""
        self.ask_column()

    def ask_column(self) -> None:
        if self.advised:
            column = len(self.marks)
            choices = ", ".join(f"{mark} {MARKS[mark]}" for mark in self.kind.marks_of(column))
            cell = self.kind.cells_of(self.advised)[column]
            say(f"  {self.kind.columns[column]} ({cell})? {choices}")

    def obey(self, line: str) -> None:
        marks = self.marks + (typed := self.kind.typed_marks(line))
        if not (self.advised and typed and len(marks) <= len(self.kind.columns)):
            super().obey(line)
            return
        for column, mark in enumerate(marks):
            if mark not in self.kind.marks_of(column):
                allowed = " or ".join(self.kind.marks_of(column))
                raise InputError(f"{self.kind.columns[column]} takes {allowed}, and not {mark}.")
        if len(marks) == len(self.kind.columns):
            super().obey(marks)
        else:
            self.marks = marks
            self.ask_column()

    def undo(self) -> None:
        if self.marks:
            self.marks = self.marks[:-1]
            self.ask_column()
        else:
            super().undo()


class Asking(Guessing):
    """The program asks a key's questions."""

    greeting = "Type the reply to each question, ? if you cannot tell, or 'help'."
    help_text = _KEY_HELP

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        del self.commands["full"], self.commands[UNKNOWN]

    def read_reply(self, line: str, guess: str) -> str:
        return UNKNOWN if line == UNKNOWN else super().read_reply(line, guess)

    def show_guess(self, guess: str) -> None:
        game = self.game
        cost = f"  (cost {game.cost_of([guess]):,.12g})" if game.prices else ""
        replies = game.split(self.player.adviser.secrets, guess)
        say(f"Question {len(self.player.history) + 1}: {guess}{cost}")
        say(f"  {' | '.join(sorted(replies, key=game.rules.kind.reply_order))}")

    def show_list(self) -> None:
        if chances := self.player.answer:
            say_chances(chances.items())
        else:
            super().show_list()

    def show_win(self) -> None:
        game, history = self.game, self.player.history
        asked = [question for question, reply in history if reply != UNKNOWN]
        cost = f", at a cost of {game.cost_of(asked):,.12g}" if game.prices else ""
        say(f"Answer: {game.ending.answer(self.player.adviser.secrets)}")
        say(f"  after {game.terms.count(len(asked))}{cost}")
        if len(self.player.answer) > 1:
            which = "that could be answered " * (len(asked) < len(history))
            say(f"  No question {which}tells these apart.")


def _for_shell(text: str) -> str:
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'


def _to_go(terms: Terms, worst: int) -> str:
    return f"at most {terms.count(worst)} to go"
