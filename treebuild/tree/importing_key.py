"""Reading a key that was written out: as a numbered key, as rows of CSV, or as nested JSON."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import Any

from treebuild.errors import InputError, VerificationError
from treebuild.games.game import Game
from treebuild.games.rules import Turn
from treebuild.games.table import loose_form
from treebuild.games.typed import format_position
from treebuild.inputs.rows import Row, best_separator, csv_rows, lines_of, sample
from treebuild.inputs.sources import Document
from treebuild.text import printable, quoted
from treebuild.tree.formats import SEPARATORS, unguarded
from treebuild.tree.model import MAX_DEPTH, Node, Options

_STEP = re.compile(r"(\d{1,9})[.)]\s+(.+)")
_NOTES = re.compile(r"\s\((?:cost|from) [^()]*\)$")
_DOTS = re.compile(r"\s(?:\.{3,}+|->|→)\s")
_NUMBER = re.compile(r"(?:go to )?(\d{1,9})", re.IGNORECASE)
_CHANCE = re.compile(r" \((?:under |over )?\d+%\)")
_FORMS = (
    "it is in no form that import reads for a key, or its questions are of another table. The "
    "forms are those of export: key, paths and json."
)


@dataclass
class _KeyStep:
    """A question as it is written, and for each written reply the next step or the answer."""

    place: str
    question: str
    leads: "dict[str, _KeyStep | str]" = field(default_factory=dict)


def parse_key(game: Game, text: str, options: Options) -> Node:
    """The complete key that `text` holds, with the errors of `parse_root`."""
    first = _nested(text) or _rows(game, text) or _numbered(game, text)
    if not first:
        raise InputError(_FORMS)
    start: dict[str, Node] = {}
    stack = [(first, list(game.secrets), tuple[Turn, ...](), start)]
    while stack:
        step, cases, history, branches = stack.pop()
        question = _checked_question(game, options, step, len(history))
        branches[history[-1].reply if history else ""] = node = Node(question)
        leads = _by_reply(game, step, question)
        outcome = game.outcome(cases, question)
        for reply, part in (outcome.over | outcome.open).items():
            after, lead = (*history, Turn(question, reply)), leads.get(reply)
            if isinstance(lead, _KeyStep) and reply in outcome.open:
                stack.append((lead, part, after, node.branches))
            elif fault := _fault_of_end(game, lead, part, reply in outcome.over):
                raise VerificationError(
                    printable(f"{step.place}: after {format_position(after)}, {fault}.")
                )
    return start[""]


def _checked_question(game: Game, options: Options, step: _KeyStep, asked: int) -> str:
    question, limit = game.spelled(step.question), options.max_depth or MAX_DEPTH
    if question not in game.listed:
        raise InputError(f"{step.place}: {quoted(step.question)} is no question of this key.")
    if asked == min(limit, MAX_DEPTH):
        raise VerificationError(f"{step.place}: it is past the depth limit of {asked}.")
    if options.opening[asked : asked + 1] not in ((), (question,)):
        wanted = quoted(options.opening[asked])
        raise VerificationError(f"{step.place}: {quoted(question)} is not the opening's {wanted}.")
    return question


def _by_reply(game: Game, step: _KeyStep, question: str) -> dict[str, _KeyStep | str]:
    kind, leads = game.rules.kind, {}
    for text, lead in step.leads.items():
        reply = text if text in kind.replies() else kind.typed_reply(text, question)
        if reply is None:
            raise InputError(f"{step.place}: {quoted(text)} is no reply to {quoted(question)}.")
        leads[reply] = lead
    return leads


def _fault_of_end(game: Game, lead: _KeyStep | str | None, cases: list[str], is_over: bool) -> str:
    answer = game.ending.answer(cases)
    if lead is None:
        return f"nothing follows, so {quoted(game.ending.names(cases)[0])} is missing"
    if isinstance(lead, _KeyStep):
        return f"it asks on, although the answer is known: {quoted(answer, 200)}"
    if not is_over:
        return f"it ends in {quoted(lead)}, although questions could part {quoted(answer, 200)}"
    if _labels(lead) != _labels(answer):
        return f"it ends in {quoted(lead)}, and the answer is {quoted(answer, 200)}"
    return ""


def _labels(answer: str) -> set[str]:
    """The chances may be left out, or be those of other weights."""
    return set(loose_form(_CHANCE.sub("", answer)).split(" or "))


def _numbered(game: Game, text: str) -> _KeyStep | None:
    steps: dict[int, _KeyStep] = {}
    leads: list[tuple[_KeyStep, int, str, str]] = []
    for line_number, line in enumerate(map(str.strip, text.splitlines()), 1):
        numbered, lead = _STEP.fullmatch(line), _DOTS.split(line, maxsplit=1)
        asked = numbered and _question_in(game, numbered[2])
        if numbered and asked and (asked in game.listed or len(lead) == 1):
            step = _KeyStep(f"line {line_number}", asked)
            if steps.setdefault(int(numbered[1]), step) is not step:
                raise InputError(f"line {line_number}: step {numbered[1]} comes twice.")
        elif steps and len(lead) == 2:
            leads.append((step, line_number, lead[0].strip(), lead[1].strip()))
        elif steps and line:
            raise InputError(f"line {line_number}: write it as REPLY ... NAME, or as REPLY ... 2.")
    answers = {game.ending.answer([case]) for case in game.secrets}
    for step, line_number, reply, target in leads:
        number = None if target in answers else _NUMBER.fullmatch(target)
        if number and int(number[1]) not in steps:
            raise InputError(f"line {line_number}: there is no step {number[1]}.")
        if reply in step.leads:
            raise InputError(f"line {line_number}: the reply {quoted(reply)} comes twice.")
        step.leads[reply] = steps[int(number[1])] if number else target
    return next(iter(steps.values()), None)


def _question_in(game: Game, text: str) -> str:
    return game.spelled(text if text in game.listed else _NOTES.sub("", text).strip())


def _rows(game: Game, text: str) -> _KeyStep | None:
    """Each row has questions and replies in turn, and last the answer."""

    def starting_with_a_question(rows: list[Row]) -> int:
        return sum(game.spelled(unguarded(row[0])) in game.listed for row in rows if row[1:])

    lines, named = lines_of(Document(text))
    separator = named or best_separator(sample(lines), SEPARATORS, starting_with_a_question)
    if not separator:
        return None
    rows = [
        (n, [*filter(None, map(str.strip, map(unguarded, row)))])
        for n, row in csv_rows(lines, separator)
    ]
    below_titles = dropwhile(lambda each: not starting_with_a_question([each[1]]), rows)
    return _merged((f"line {n}", row) for n, row in below_titles if row)


def _merged(rows: Iterable[tuple[str, list[str]]]) -> _KeyStep | None:
    top = _KeyStep("", "")
    for place, (*turns, answer) in rows:
        if not turns or len(turns) % 2:
            raise InputError(f"{place}: give each question with its reply, and last the answer.")
        step, reply = top, ""
        for question, given in zip(turns[::2], turns[1::2], strict=True):
            there = step.leads.setdefault(reply, _KeyStep(place, question))
            if not isinstance(there, _KeyStep) or there.question != question:
                raise VerificationError(f"{place}: it asks {quoted(question)} {_unlike(there)}.")
            step, reply = there, given
        if (there := step.leads.setdefault(reply, answer)) != answer:
            raise VerificationError(f"{place}: it ends in {quoted(answer)} {_unlike(there)}.")
    return next((step for step in top.leads.values() if isinstance(step, _KeyStep)), None)


def _unlike(lead: _KeyStep | str) -> str:
    if isinstance(lead, _KeyStep):
        return f"where {lead.place} asks {quoted(lead.question)}"
    return f"where an earlier line ends in {quoted(lead)}"


def _nested(text: str) -> _KeyStep | None:
    def step_of(node: Any, place: str) -> _KeyStep:
        question = str(node.get("question") or node["guess"])
        step = _KeyStep(f"at {quoted(place + question, 200)}", question)
        for reply, lead in (node.get("answers", {}) | node.get("branches", {})).items():
            below = f"{place}{question}={reply} > "
            step.leads[reply] = step_of(lead, below) if isinstance(lead, dict) else str(lead)
        return step

    try:
        data = json.loads(text)
        return step_of(data.get("root", data), "")
    except (ValueError, KeyError, AttributeError, TypeError, RecursionError):
        return None
