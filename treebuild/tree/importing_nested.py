"""A tree as nested objects of a guess and its branches, in JSON or JavaScript."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from treebuild.games.rules import WIN
from treebuild.inputs.entries import MAX_CELLS
from treebuild.inputs.literals import Value, is_literal, parse_literals
from treebuild.text import quoted
from treebuild.tree.importing_words import Vocabulary, Written
from treebuild.tree.model import MAX_DEPTH

_GUESS_KEYS = ("guess", "word", "question", "move")
_REPLY_KEYS = ("reply", "response", "feedback", "pattern", "result", "hint", "clue")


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
