"""Other solvers' trees as they are written, in lines or nested, before any rule is checked."""

import csv
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from treebuild.errors import InputError
from treebuild.games.game import Game
from treebuild.games.rules import WIN
from treebuild.games.typed import checked_guess, parse_reply
from treebuild.inputs.entries import MAX_CELLS
from treebuild.inputs.literals import Value, is_literal, parse_literals
from treebuild.inputs.rows import Row, best_separator
from treebuild.text import quoted
from treebuild.tree.formats import SEPARATORS, unguarded
from treebuild.tree.model import MAX_DEPTH

MAX_LINE_LENGTH = 100_000

_PUNCTUATION = " \xa0\t,;|:=>/()[]\"'"
_SAMPLE = 200
# From the first character that is not white space, so that blank lines cost next to nothing.
_FILLED_LINE = re.compile(r"\S[^\n]*")
_REPLY_AND_TURN = re.compile(r"([BYG]+)([0-9]{1,4})", re.IGNORECASE | re.ASCII)
_GUESS_KEYS = ("guess", "word", "question", "move")
_REPLY_KEYS = ("reply", "response", "feedback", "pattern", "result", "hint", "clue")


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


def line_readings(text: str, words: Vocabulary) -> list[Iterator[Written]]:
    """The games in `text` under each layout that fits it best; none if it is not such lines."""
    next(_filled_lines(text), None)  # A first line past the limit is refused as such.
    marks = _separator(text, words), ""
    layouts = [_Layout(text, words, mark, step) for mark in marks for step in (1, 2)]
    best = max(layout.fit for layout in layouts)
    return [layout.games() for layout in layouts if layout.fit == best > 0]


def _separator(text: str, words: Vocabulary) -> str:
    def guesses_set_apart(rows: list[Row]) -> int:
        return sum(words.is_listed(unguarded(cell)) for row in rows for cell in row)

    lines: list[str] = []
    with suppress(InputError):
        lines.extend(line for _, line in islice(_filled_lines(text), _SAMPLE))
    return best_separator(lines, SEPARATORS, guesses_set_apart) or ","


class _Layout:
    """One way to read the lines: every `step`th field is a guess, and any other a reply.

    With no `separator`, fields are parted by blanks, arrows and any punctuation that no word has.
    `fit` is how much of the text's start makes sense that way.
    """

    def __init__(self, text: str, words: Vocabulary, separator: str, step: int) -> None:
        self.text, self.words, self.separator, self.step = text, words, separator, step
        self.loose_field = None if separator else _loose_field(text, words)
        sample: list[Written] = []
        with suppress(InputError):
            sample.extend(islice(self._lines(), _SAMPLE))
        # Every game has the same first guess, which a title or a header lacks.
        firsts = [words.word(line.guesses[0]) for line in sample]
        root, count = [*Counter(filter(None, firsts[::-1])).most_common(1), ("", 0)][0]
        above = sample[: firsts.index(root)] if count else []
        self.titles = 0 if any(map(self._is_game, above)) else len(above)
        games = sample[self.titles :]
        self.fit = sum(map(self._fit, games)) if 2 * count >= len(games) >= self.titles / 5 else 0

    def games(self) -> Iterator[Written]:
        return islice(self._lines(), self.titles, None)

    def _is_game(self, line: Written) -> bool:
        return self._fit(line) == len({*line.guesses, line.secret}) + len(line.replies)

    def _fit(self, line: Written) -> int:
        words, guesses = self.words, {*line.guesses, line.secret} - {""}
        replies = sum(map(bool, map(words.reply, line.replies, line.guesses)))
        return replies + sum(words.is_listed(text) - (not words.word(text)) for text in guesses)

    def _lines(self) -> Iterator[Written]:
        fields: list[str] = []
        columns: list[int] = []
        for number, line in _filled_lines(self.text):
            written = self._fields(line)
            if not any(text for _, text in written) or self._is_comment(line, written[0][1]):
                continue
            blanked = self._blanked(written, fields, columns)
            if blanked > len(fields) or blanked < 0:
                raise InputError(f"line {number}: its start does not follow from the line above.")
            written = written[next(at for at, (_, text) in enumerate(written) if text) :]
            columns = columns[:blanked] + [column for column, _ in written]
            fields = fields[:blanked] + [self._without_turn(text) for _, text in written]
            yield (game := self._game(f"line {number}", fields))
            if not all(map(self.words.word, game.guesses)):
                columns = []  # Blanks under a title or a header stand for nothing.

    def _fields(self, line: str) -> list[tuple[int, str]]:
        """Each field up to the last that is filled, after the column at which it begins."""
        if self.loose_field:
            found = [(each.start(), each[1]) for each in self.loose_field.finditer(line) if each[1]]
            return [(column, text.strip()) for column, text in found if text.strip()]
        cells = next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
        column, fields = len(line) - len(line.lstrip(" \t".replace(self.separator, ""))), []
        for cell in cells:
            text = unguarded(cell)
            fields.append((column, text if text in self.words.game.listed else text.strip()))
            column += len(cell) + 1
        while fields and not fields[-1][1]:
            fields.pop()
        return fields

    def _is_comment(self, line: str, first: str) -> bool:
        return line.lstrip().startswith(("#", "//")) and not self.words.is_listed(first)

    def _blanked(self, written: list[tuple[int, str]], above: list[str], columns: list[int]) -> int:
        """How many fields a line shares with the one above: by a turn, empty cells or blanks."""
        texts = [text for _, text in written if text]
        for place, text in enumerate(texts[:2]):
            if (reply := self._without_turn(text)) != text:
                return 2 * int(text.removeprefix(reply)) - 1 - place
        if empty := next(at for at, (_, text) in enumerate(written) if text):
            return empty
        return 0 if texts[:1] == above[:1] else bisect_left(columns, written[0][0])

    def _without_turn(self, text: str) -> str:
        """A reply of the `selby` format, such as BYBBG2, ends with its turn."""
        has_marks = self.step == 2 and self.words.game.rules.kind.marks_letters
        found = has_marks and _REPLY_AND_TURN.fullmatch(text)
        return found[1] if found and not self.words.is_listed(text) else text

    def _game(self, place: str, fields: list[str]) -> Written:
        guesses, replies = fields[:: self.step], fields[1::2] if self.step == 2 else []
        secret = last = guesses[-1]
        # Where an anagram wins, the line ends `winner=secret`. A word may hold that sign too.
        for sign in () if self.words.word(last) else re.finditer("=", last[:200]):
            if self.words.word(last[: sign.start()]) and self.words.word(last[sign.end() :]):
                guesses[-1], secret = last[: sign.start()], last[sign.end() :]
        return Written(place, guesses, replies, secret)


def _loose_field(text: str, words: Vocabulary) -> re.Pattern[str]:
    """Matches an arrow, or else a field as its group. The comma of a reply such as 1,2 stays."""
    in_words = {*"".join(words.game.listed), *(":" if "_square:" in text else "")}
    marks = re.escape("".join(mark for mark in _PUNCTUATION if mark not in in_words) + "\n")
    arrow = r"-{1,2}>|=>|→|(?<=\s)-(?=\s)"
    return re.compile(rf"{arrow}|(\b\d,\d\b|(?:(?!{arrow})[^{marks}])++)")


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """The number and the text of each line that is not blank."""
    number, end = 1, 0
    for found in _FILLED_LINE.finditer(text):
        number += text.count("\n", end, found.start())
        start, end = text.rfind("\n", 0, found.start()) + 1, found.end()
        if end - start > MAX_LINE_LENGTH:
            raise InputError(f"line {number} is over the limit of {MAX_LINE_LENGTH:,} characters.")
        yield number, text[start:end]


class _Branch(NamedTuple):
    """A guess, under the file's own reply. `body` holds whatever follows it."""

    label: str
    guess: str
    line: int
    body: list[Value]


def nested_readings(text: str, words: Vocabulary) -> list[Iterator[Written]]:
    """The games of the nested tree in `text`; none if it holds no such tree."""
    if not is_literal(text):
        return []
    groups = [value for value in parse_literals(text, MAX_CELLS, 3 * MAX_DEPTH + 9) if value.items]
    for group in groups:  # It grows, and so the outermost come first.
        groups += [value for value in group.items if value.items]
    nesting = _Nesting(groups, words)
    root = next(filter(None, map(nesting.node, groups)), None)
    return [nesting.games(root)] if root else []


class _Nesting:
    """Each solver has its own names for a guess and its branches, so the content shows them."""

    def __init__(self, groups: list[Value], words: Vocabulary) -> None:
        self.words = words
        self.guess_key = self._guess_key(groups)
        inner = [group for group in groups if group.key and not self.node(group)]
        holders = [group for group in inner if any(map(self.node, group.items))]
        if sum(map(bool, map(self.node, groups))) == 1:  # All of its branches are bare words.
            holders = [group for group in inner if group.text == "{"]
        self.branch_keys = {group.key for group in holders}

    def _guess_key(self, groups: list[Value]) -> str | None:
        """The key of each guess, or None where guesses are keys: `{"salet": {...}}`."""
        members = [value for group in groups for value in group.items if value.key]
        keys = Counter(value.key for value in members if self.words.word(value.text))
        named = [key for name in _GUESS_KEYS for key in keys if str(key).lower() == name]
        if named or any(map(self._has_guess_as_key, groups[:1])):
            return named[0] if named else None
        keys = Counter(value.key for value in members if self.words.is_listed(value.text))
        return max(keys, key=keys.__getitem__, default=None)

    def _has_guess_as_key(self, value: Value) -> bool:
        return len(value.items) == 1 and any(self.words.is_listed(x.key or "") for x in value.items)

    def node(self, value: Value) -> _Branch | None:
        if self.guess_key is None:
            for only in value.items if self._has_guess_as_key(value) else ():
                return _Branch(value.key or "", only.key or "", only.line, [only])
            return None
        scalars = {item.key: item for item in value.items if item.items == ()}
        if (guess := scalars.pop(self.guess_key, None)) is None:
            return None
        labels = [scalars[key].text for key in _REPLY_KEYS if key in scalars]
        body = [item for item in value.items if item is not guess]
        return _Branch([*labels, value.key or ""][0], guess.text, guess.line, body)

    def _branches(self, parent: _Branch) -> list[_Branch]:
        """The nearest nodes within a node, and the bare words that stand for its leaves."""
        branches, inside = [], [(value, False) for value in parent.body]
        for value, is_branch in inside:
            label = value.key or ""
            if branch := self.node(value):
                branches.append(branch)
            elif value.items != ():
                holds = self.guess_key is None or value.key in self.branch_keys
                inside += [(item, holds) for item in value.items]
            elif (is_branch or self.words.reply(label, parent.guess)) and self.words.word(
                value.text
            ):
                branches.append(_Branch(label, value.text, value.line, []))
        # Some files write out the win, as a branch that repeats the guess.
        return [each for each in branches if each.guess != parent.guess or _has_groups(each)]

    def games(self, root: _Branch) -> Iterator[Written]:
        game, words = self.words.game, self.words
        stack = [(root, [*game.secrets], Written("", [], [], ""))]
        while stack:
            node, possible, above = stack.pop()
            guesses, branches = [*above.guesses, node.guess], self._branches(node)
            place = f"line {node.line}, at {quoted(' > '.join(guesses), 200)}"
            guess = words.word(node.guess)
            parts = game.split(possible, guess) if guess else {}
            # A last guess that wins nothing is given as it stands, so that its fault is named.
            for secret in parts.pop(WIN, [] if branches and guess else [node.guess]):
                yield Written(place, guesses, above.replies, secret)
            for branch in reversed(branches):
                reply = self._reply(branch, guess or "", parts)
                written = Written("", guesses, [*above.replies, branch.label], "")
                stack.append((branch, parts.get(reply, []), written))

    def _reply(self, branch: _Branch, guess: str, parts: dict[str, list[str]]) -> str:
        """The reply that leads to `branch`: the file's own, or else that of a secret in it."""
        if (
            stated := branch.label
            if branch.label in parts
            else self.words.reply(branch.label, guess)
        ):
            return stated
        while below := self._branches(branch):
            branch = below[0]
        secret = self.words.word(branch.guess)
        return self.words.game.rules.reply(guess, secret) if secret else ""


def _has_groups(branch: _Branch) -> bool:
    return any(value.text == "{" and value.items for value in branch.body)
