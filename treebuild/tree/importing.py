"""Turning the text of any solver into a tree, with each fault traced to its line."""

from treebuild.errors import InputError, TreebuildError, VerificationError, located
from treebuild.files import FilePath, input_name
from treebuild.games.game import Game
from treebuild.games.rules import WIN, History, Turn
from treebuild.games.typed import checked_word, format_position
from treebuild.inputs.sources import read_document
from treebuild.text import Remark, counted, printable, quoted
from treebuild.tree.importing_forms import Vocabulary, Written, line_readings, nested_readings
from treebuild.tree.importing_key import parse_key
from treebuild.tree.model import MAX_DEPTH, Node, Options

MAX_BYTES = 64 * 2**20

_MISSING_NAMED = 20
_FORMS = (
    "it is in neither form that import reads, or its {} are of another game. The forms are a "
    "line of guesses for each secret, with or without the replies between them, as in paths and "
    "selby; and nested objects of a guess and its branches, in JSON or JavaScript."
)


def read_root(
    game: Game,
    source: FilePath,
    options: Options,
    encoding: str | None = None,
    remark: Remark | None = None,
) -> Node:
    """The tree in a file, or on standard input for `-`. See `parse_root`."""
    name, document = input_name(source), read_document(source, MAX_BYTES, encoding, insists=False)
    if remark and document.notes:
        remark(f"{name}: {'; '.join(document.notes)}.")
    with located(name):
        return parse_root(game, document.text, options)


def parse_root(game: Game, text: str, options: Options) -> Node:
    """The complete and legal tree that `text` holds.

    Text in no known form is an InputError. A strategy that breaks the rules or `options`, or
    that misses a secret, is a VerificationError.
    """
    if not text.strip():
        raise InputError("it is empty.")
    if game.is_key:
        return parse_key(game, text, options)
    words, faults = Vocabulary(game), []
    # Where replies look like guesses, as numbers may, only the rules tell which reading is right.
    for games in nested_readings(text, words) or line_readings(text, words):
        try:
            assembly = _Assembly(words, options)
            for written in games:
                assembly.add(written)
            return assembly.finish()
        except TreebuildError as fault:
            faults.append(fault)
    raise (
        faults[0] if faults else InputError(_FORMS.format("names" if game.rules.table else "words"))
    )


def _fault(line: Written, cause: str) -> VerificationError:
    return VerificationError(f"{line.place}: {cause}.")


def _where(history: History) -> str:
    return f"after {printable(format_position(history))}" if history else "at the start"


class _Assembly:
    def __init__(self, words: Vocabulary, options: Options) -> None:
        self.words, self.game, self.options = words, words.game, options
        self.start: dict[str, Node] = {}  # holds the root, as branches hold every other node
        self.place_of_node: dict[int, str] = {}
        self.place_of_secret: dict[str, str] = {}

    def add(self, line: Written) -> None:
        if len(line.guesses) > MAX_DEPTH:
            raise InputError(f"{line.place}: it is deeper than the limit of {MAX_DEPTH} guesses.")
        guesses = [self._word(line, guess) for guess in line.guesses]
        secret = self._word(line, line.secret)
        turns = [Turn(guess, self.game.rules.reply(guess, secret)) for guess in guesses]
        self._check_game(line, secret, turns)
        branches, reply = self.start, ""
        for made, turn in enumerate(turns):
            if reply not in branches:
                self._check_legal(line, turn.guess, turns[:made])
                branches[reply] = Node(turn.guess)
                self.place_of_node[id(branches[reply])] = line.place
            node = branches[reply]
            if node.guess != turn.guess:
                raise _fault(
                    line,
                    f"it guesses {quoted(turn.guess)} {_where(turns[:made])}, "
                    f"where {self.place_of_node[id(node)]} guesses {quoted(node.guess)}",
                )
            branches, reply = node.branches, turn.reply
        if secret in self.place_of_secret:
            raise _fault(line, f"it repeats {self.place_of_secret[secret]}, for {quoted(secret)}")
        self.place_of_secret[secret] = line.place

    def _word(self, line: Written, text: str) -> str:
        if not text:
            raise InputError(f"{line.place}: a guess is missing.")
        if word := self.words.word(text):
            return word
        with located(line.place):
            return checked_word(self.game.rules, text)

    def _check_game(self, line: Written, secret: str, turns: list[Turn]) -> None:
        if secret not in self.game.weight_of:
            way = "" if self.game.rules.table else "; --words names the secrets"
            raise _fault(line, f"{quoted(secret)} is not a secret{way}")
        for (guess, true), stated in zip(turns, line.replies, strict=False):
            if stated != true and self.words.reply(stated, guess) not in (None, true):
                scored = "wins" if true == WIN else f"scores {printable(true)}"
                raise _fault(
                    line, f"{quoted(guess)} {scored} against {quoted(secret)}, not {quoted(stated)}"
                )
        if early := [guess for guess, reply in turns[:-1] if reply == WIN]:
            raise _fault(line, f"it goes on after {quoted(early[0])} has won")
        if turns[-1].reply != WIN:
            raise _fault(line, f"{quoted(turns[-1].guess)} does not win on {quoted(secret)}")
        limit = self.options.max_depth
        if limit is not None and len(turns) > limit:
            raise _fault(line, f"it takes {len(turns)} guesses, past the depth limit of {limit}")

    def _check_legal(self, line: Written, guess: str, history: History) -> None:
        opening = self.options.opening
        if len(history) < len(opening):
            wanted = opening[len(history)]
            reason = "" if guess == wanted else f"is not the opening's {quoted(wanted)}"
        elif guess not in self.game.listed:
            reason = f"is not in {self.game.lists}"
            reason += "" if self.game.rules.table else "; --guesses adds guesses"
        else:
            sentence = printable(self.game.why_illegal(guess, history))
            reason = sentence and f"is illegal. {sentence.removesuffix('.')}"
        if reason:
            raise _fault(line, f"{_where(history)}, {quoted(guess)} {reason}")

    def finish(self) -> Node:
        if missing := [word for word in self.game.secrets if word not in self.place_of_secret]:
            others = len(missing) - _MISSING_NAMED
            raise VerificationError(
                f"{counted(len(missing), 'secret is', 'secrets are')} missing: "
                f"{printable(', '.join(missing[:_MISSING_NAMED]))}"
                f"{f' and {others:,} more' if others > 0 else ''}."
            )
        return self.start[""]
