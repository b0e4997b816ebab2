"""The rules of a game: what a guess is answered, and which guesses are legal.

`Rules` holds a game's settings, and its `Family` gives them their meaning.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

from treebuild.games.letters import Letters
from treebuild.text import counted

WIN = "X"
WIN_WORDS = ("x", "win", "won")
NO = "no"

GuessRule = Literal["any", "consistent", "hard", "ultra"]


class Turn(NamedTuple):
    """A guess and its reply: `3`, `BYGBB`, `1,2`, or `X` for a win."""

    guess: str
    reply: str


History = Sequence[Turn]


class Cached:
    """A dataclass whose cached properties are worked out again where it is unpickled."""

    def __getstate__(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


@dataclass(frozen=True, repr=False)
class Table(Cached):
    """`cells` holds, by `[secret, guess]` and in two bytes, an index into `replies`.

    A secret that is not among `guesses` can still be guessed: that wins, or gets `no`.
    """

    secrets: tuple[str, ...]
    guesses: tuple[str, ...]
    replies: tuple[str, ...]
    cells: bytes
    # In an attribute game, the names of the columns, and each secret's cell under each of them.
    attributes: tuple[str, ...] = ()
    values: tuple[tuple[str, ...], ...] = ()

    def __repr__(self) -> str:
        return f"<Table: {len(self.secrets)} secrets by {len(self.guesses)} guesses>"

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {secret: row for row, secret in enumerate(self.secrets)}

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {guess: column for column, guess in enumerate(self.guesses)}

    @cached_property
    def numbers(self) -> Sequence[int]:
        return memoryview(self.cells).cast("H")

    def losing_reply(self, guess: str, secret: str) -> str:
        if guess not in self.column_of:
            return NO
        cell = self.row_of[secret] * len(self.guesses) + self.column_of[guess]
        return self.replies[self.numbers[cell]]

    def column(self, guess: str) -> list[str]:
        """The reply to `guess` from each of `secrets`."""
        return [WIN if each == guess else self.losing_reply(guess, each) for each in self.secrets]

    def agrees(self, other: "Table") -> bool:
        """Whether both give the same replies, in whatever order their rows and columns are."""
        if self == other or {*self.secrets} != {*other.secrets}:
            return self == other
        rows = [other.row_of[secret] for secret in self.secrets]
        return {*self.guesses} == {*other.guesses} and all(
            self.column(guess) == list(map(other.column(guess).__getitem__, rows))
            for guess in self.guesses
        )


@dataclass(frozen=True)
class Rules(Cached):
    """Everything about a game but its lists.

    `colors` holds the symbols of a code game, in order, and is empty for a word game. A game
    with a `table` looks its replies up there.
    """

    family: str
    min_length: int
    max_length: int
    scoring: str = "matched"
    anagram_wins: bool = False
    guess_rule: GuessRule = "any"
    no_repeats: bool = False
    colors: str = ""
    letters: Letters = field(default_factory=Letters)
    table: Table | None = None

    @cached_property
    def kind(self) -> "Family":
        """The object that `family` names."""
        return FAMILIES[self.family](self)

    def restated(self, like: "Rules", words: Iterable[str]) -> "Rules":
        """These rules, with the letters and the table of `like` if those score `words` alike."""
        letters, table = self.letters, self.table
        return replace(
            self,
            letters=like.letters if like.letters.agree(letters, words) else letters,
            table=like.table if table and like.table and table.agrees(like.table) else table,
        )

    def reply(self, guess: str, secret: str) -> str:
        """The reply to `guess`. Outside Jotto the two words must be equally long."""
        if not self.letters.plain:
            guess, secret = self.letters.of(guess), self.letters.of(secret)
        if guess == secret or (self.anagram_wins and sorted(guess) == sorted(secret)):
            return WIN
        return self.kind.reply(guess, secret)

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        """The parts into which `guess` splits `secrets`, by reply, the win among them."""
        parts: dict[str, list[str]] = {}
        for secret in secrets:
            parts.setdefault(self.reply(guess, secret), []).append(secret)
        return parts

    def anagram_form(self, word: str) -> str:
        """The same for words that have the same letters, each as often."""
        return "".join(sorted(self.letters.of(word)))

    def can_be_secret(self, word: str) -> bool:
        """Whether `word` can be scored as a secret, which a table's question cannot."""
        return self.table is None or word in self.table.row_of

    def fits(self, secret: str, history: History) -> bool:
        """Whether `secret` would have given every reply of `history`."""
        if not self.can_be_secret(secret):
            return not history
        return all(self.reply(guess, secret) == reply for guess, reply in history)

    def allows(self, guess: str, history: History) -> bool:
        """Whether the guess rule allows `guess` after `history`, whatever the lists hold."""
        return bool(self.allowed([guess], history))

    def allowed(self, guesses: Iterable[str], history: History) -> list[str]:
        """Those of `guesses` that the guess rule allows after `history`."""
        if self.guess_rule == "any" or not history:
            return list(guesses)
        if self.guess_rule == "hard":
            hints, scored = self.kind.hints, self.letters.of
            revealed = {hint for guess, reply in history for hint in hints(scored(guess), reply)}
            return [guess for guess in guesses if revealed.issubset(hints(scored(guess)))]
        return [guess for guess in guesses if self.fits(guess, history)]


class Family(ABC):
    """Games that share a reply. The defaults are true of any reply, and claim nothing of it.

    `reply`, `read_reply`, `reply_form`, `hints`, `scoring_form` and `twin_patterns` get words as
    they are scored, with one character for each letter.
    """

    games: ClassVar[dict[str, Rules]] = {}
    longest = 32
    mixes_lengths = False
    scorings: Sequence[str] = ()
    has_hard_mode = False
    marks_letters = False  # A reply is G, Y or B for each letter, and is drawn as tiles.
    ignores_order = False  # Only a win tells anagrams apart.
    symmetric = False  # Reordering the places and renaming the symbols changes no reply.

    def __init_subclass__(cls, name: str) -> None:
        """Enter the family under the `name` that `Rules.family` holds."""
        FAMILIES[name] = cls

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    @abstractmethod
    def reply(self, guess: str, secret: str) -> str:
        """The reply to a guess that does not win."""

    @abstractmethod
    def replies(self) -> Sequence[str]:
        """Every reply but the win. A kernel numbers them from 1 in this order."""

    @abstractmethod
    def meaning(self) -> str:
        """A sentence that tells a new player what a reply is."""

    def check(self) -> None:  # noqa: B027
        """Raise InputError if the rules, which may come from a stranger, do not suit the family."""

    def kernel(self) -> tuple[str, tuple[int, ...]] | None:
        """The entry of `matrix/kernels` that fills the matrix, and its further arguments."""
        return None

    def split(self, secrets: Iterable[str], guess: str) -> dict[str, list[str]]:
        """`Rules.split`, which a family may do more quickly. `verify` does not use this."""
        return self.rules.split(secrets, guess)

    def spelled(self, text: str) -> str:
        """A word as the game holds it, whatever case it was typed in."""
        return self.rules.letters.spelled(text)

    def is_word(self, word: str) -> bool:
        """Whether `word` is made of the game's symbols."""
        colors = self.rules.colors
        return bool(word) and not word.strip(colors) if colors else self.rules.letters.make(word)

    def flaw(self, word: str) -> str:
        """Why a word cannot be played, as the end of a sentence; empty if it can."""
        rules, scored = self.rules, self.rules.letters.of(word)
        if not self.is_word(word):
            if rules.letters.alphabet:
                return f"is not made of the symbols {rules.letters.alphabet}"
            if rules.colors:
                return f"uses a colour other than {rules.colors[0]} to {rules.colors[-1]}"
            return "is not a word of letters"
        if not rules.min_length <= len(scored) <= rules.max_length:
            size = counted(len(scored), "peg" if rules.colors else "letter")
            return f"has {size}, and this game takes {lengths_text(rules)}"
        if rules.no_repeats and len(set(scored)) < len(scored):
            return f"repeats a {'colour' if rules.colors else 'letter'}, which this game forbids"
        return ""

    def typed_reply(self, text: str, guess: str) -> str | None:
        """The reply that a person means by `text`, which may be the win."""
        tidy = " ".join(unicodedata.normalize("NFKC", text).lower().split())
        return WIN if tidy in WIN_WORDS else self.read_reply(tidy, self.rules.letters.of(guess))

    def read_reply(self, text: str, guess: str) -> str | None:
        """The reply that `text`, which is tidy and in lower case, stands for."""
        return next((reply for reply in self.replies() if reply.lower() == text), None)

    def reply_form(self, guess: str) -> str:
        """What to type as a reply, as part of a sentence."""
        return f"one of {', '.join(self.replies())}"

    def reply_order(self, reply: str) -> tuple[bool, list[int], str]:
        """A sort key that puts 10 after 9, and the win last."""
        return reply == WIN, [int(count) for count in re.findall("[0-9]+", reply)], reply

    def miscount(self, guess: str, given: str, right: str) -> int:
        """How far off a scorer was. Nobody overlooks a win, but may type a full score for it."""
        if WIN in (given, right):
            size = len(self.rules.letters.of(guess))
            return 0 if given == str(size) else size
        marks = zip(*(re.findall("[0-9]+|.", reply) for reply in (given, right)), strict=False)
        return sum(abs(int(a) - int(b)) if (a + b).isdecimal() else a != b for a, b in marks)

    def hints(self, word: str, reply: str = WIN) -> list[Hashable]:
        """Hard mode: what `reply` to `word` reveals, and every later guess must have.

        A word has the hints of its own win, and a reply reveals those that guess and secret share.
        """
        return []

    def scoring_form(self, word: str) -> str:
        """Words of one form give, and get, the same reply from every word but each other."""
        return word

    def twin_patterns(self, word: str) -> list[str]:
        """Secrets that share a pattern are twins: they are alike but for one letter."""
        return [word[:place] + " " + word[place + 1 :] for place in range(len(word))]


FAMILIES: dict[str, type[Family]] = {}


def lengths_text(rules: Rules) -> str:
    """The lengths that the rules allow: `5`, or `3 to 8`."""
    if rules.min_length == rules.max_length:
        return str(rules.min_length)
    return f"{rules.min_length} to {rules.max_length}"
