"""Keys: games in which questions are asked, at a cost, until the answer is known."""

import itertools
import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from treebuild.errors import InputError
from treebuild.games.catalog import TABLE, checked_rules
from treebuild.games.ending import UNKNOWN, KeyEnding, Subject
from treebuild.games.game import Game
from treebuild.games.rules import WIN, History, Rules, Table
from treebuild.games.table import (
    MAX_CELLS,
    MAX_REPLIES,
    apart_from_win,
    cell_code,
    check_texts,
)
from treebuild.text import counted, in_a_row, quoted

if TYPE_CHECKING:
    from treebuild.inputs.numbers import Number

MAX_CASES = 200_000

# The replies that a secret may give to a question, with equal chances.
Cell = tuple[str, ...]

# Secrets may share their cases, so the count of cases alone does not bound the work.
_REPEATS = 10
_NAMED = 5


def key_game(
    name: str,
    secrets: Sequence[str],
    questions: Sequence[str],
    columns: Sequence[Sequence[Cell]],
    *,
    weights: Sequence["Number"] = (),
    costs: Sequence["Number"] = (),
    labels: Sequence[str] = (),
) -> Game:
    """The key whose `columns` hold, for each of `questions`, the cell of each of `secrets`."""
    from fractions import Fraction  # late, since playing a tree does without

    check_texts("secret", secrets)
    check_texts("question", questions)
    check_texts("label", list(set(labels)))
    if not secrets or not questions:
        raise InputError(f"The key has no {'questions' if secrets else 'secrets'}.")
    if weights and not any(weights):
        raise InputError("Every weight is zero, so there is no mean.")
    if 0 in costs:
        raise InputError(f"The cost of {quoted(questions[costs.index(0)])} must be above zero.")
    # In order of name, so that the order of a file changes no result.
    order = sorted(range(len(questions)), key=questions.__getitem__)
    questions, columns = [questions[n] for n in order], [columns[n] for n in order]
    prices, price_scale = _scaled([costs[n] for n in order] if costs else [])
    replies, given = _cases_by_row(questions, columns)
    case_names = _case_names(secrets, questions, given)
    shares, weight_scale = _scaled(
        [
            weight if len(cases) == 1 else Fraction(weight, len(cases))
            for weight, cases in zip(weights or [1] * len(secrets), given, strict=True)
        ]
    )
    named = (tuple(map(case_names.__getitem__, cases)) for cases in given)
    ending = KeyEnding(tuple(sorted(map(Subject, secrets, labels or secrets, shares, named))))
    table = Table(tuple(case_names.values()), tuple(questions), replies, b"".join(case_names))
    if len(verdicts := set(ending.verdict_of.values())) == 1:
        answer = _some(verdicts.pop(), "or")
        raise InputError(f"The key has nothing to ask: whatever the replies, it ends in {answer}.")
    bare = Game(name, Rules(TABLE, 1, 1), (), table.guesses, weight_scale=weight_scale)
    return _with_cases(replace(bare, prices=tuple(prices), price_scale=price_scale), table, ending)


def undecided_line(game: Game) -> str:
    """A remark on the labels that no question tells apart; empty if there are none."""
    verdicts = game.ending.undecided if isinstance(game.ending, KeyEnding) else []
    if not verdicts:
        return ""
    groups = [_some(verdict, "and") for verdict in verdicts[: 4 * _NAMED]]
    if others := len(verdicts) - len(groups):
        groups.append(f"and {counted(others, 'other group')}, which --json lists")
    return f"No question tells these apart, so the key may end in several: {'; '.join(groups)}."


def open_questions(game: Game, cases: Sequence[str]) -> list[str]:
    """The questions to which `cases` do not all give the same reply."""
    reply = game.rules.kind.reply
    return [q for q in game.guesses if any(reply(q, c) != reply(q, cases[0]) for c in cases)]


def without_unanswered(game: Game, history: History) -> Game:
    """`game`, in which every secret gives `UNKNOWN` to each question that got it in `history`.

    Cases that only those questions told apart become one, and so their verdicts may grow.
    """
    ending, table = game.ending, game.rules.table
    unanswered = {question for question, reply in history if reply == UNKNOWN}
    if not (unanswered and table and isinstance(ending, KeyEnding)):
        return game
    replies, width = tuple(dict.fromkeys([*table.replies, UNKNOWN])), len(table.guesses)
    cells, unknown = array("H", table.cells), array("H", [replies.index(UNKNOWN)])
    for question in unanswered:
        cells[table.column_of[question] :: width] = unknown * len(table.secrets)
    names: dict[bytes, str] = {}
    merged = {
        case: names.setdefault(cells[row * width : (row + 1) * width].tobytes(), case)
        for case, row in table.row_of.items()
    }
    subjects = []
    for name, label, share, cases in ending.subjects:
        left = tuple(dict.fromkeys(map(merged.__getitem__, cases)))
        subjects.append(Subject(name, label, share * len(cases) // len(left), left))
    table = Table(tuple(names.values()), table.guesses, replies, b"".join(names))
    return _with_cases(game, table, KeyEnding(tuple(subjects)))


def _some(labels: Sequence[str], word: str) -> str:
    return in_a_row([quoted(label, 80) for label in labels], word, 2 * _NAMED)


def _with_cases(game: Game, table: Table, ending: KeyEnding) -> Game:
    cases = tuple(sorted(table.secrets))
    weights = tuple(sum(subject.share for subject in ending.givers[case]) for case in cases)
    longest = max(map(len, cases + table.guesses))
    return replace(
        game,
        rules=checked_rules(Rules(TABLE, 1, longest, table=table)),
        secrets=cases,
        weights=weights if set(weights) != {1} or game.weight_scale > 1 else (),
        ending=ending,
    )


def _cases_by_row(
    questions: Sequence[str], columns: Sequence[Sequence[Cell]]
) -> tuple[tuple[str, ...], list[list[bytes]]]:
    """Every reply, and for each secret the cases that it may give, as rows of `Table.cells`."""
    filled, kinds = zip(*map(_filled, columns), strict=True)
    rows, cells = list(zip(*filled, strict=True)), set[Cell]().union(*kinds)
    replies = sorted(set(itertools.chain.from_iterable(cells)))
    if len(replies) > MAX_REPLIES:
        raise InputError(f"The key passes the limit of {MAX_REPLIES:,} different replies.")
    code = {reply: cell_code(number) for number, reply in enumerate(replies)}
    most = min(MAX_CASES, MAX_CELLS // len(questions))
    codes = {cell: [code[reply] for reply in cell] for cell in cells}
    certain = {cell: code[cell[0]] for cell in cells if len(cell) == 1}
    given, seen, count = [], set[bytes](), 0
    for row in rows:
        try:
            cases = [b"".join(map(certain.__getitem__, row))]
        except KeyError:
            if math.prod(map(len, row)) > most:
                raise _too_many_cases(questions, rows, most) from None
            cases = list(map(b"".join, itertools.product(*_runs(map(codes.__getitem__, row)))))
        given.append(cases)
        seen.update(cases)
        count += len(cases)
        if len(seen) > most or count > _REPEATS * most:
            raise _too_many_cases(questions, rows, most)
    # A cross is a common reply, and its capital stands for a win.
    crossed = [WIN.lower() if r == WIN and WIN.lower() not in code else r for r in replies]
    return apart_from_win(crossed), given


def _runs(choices: Iterable[list[bytes]]) -> Iterator[list[bytes]]:
    """`choices`, with each run of certain cells joined, so that a wide row multiplies quickly."""
    for is_certain, run in itertools.groupby(choices, lambda choice: len(choice) == 1):
        cells = list(run)
        yield from [[b"".join(itertools.chain(*cells))]] if is_certain else cells


def _filled(column: Sequence[Cell]) -> tuple[Sequence[Cell], set[Cell]]:
    """The column with `UNKNOWN` spelled out, if it names any reply; and its different cells."""
    cells = set(column)
    unknown = {cell for cell in cells if UNKNOWN in cell}
    if not unknown:
        return column, cells
    every = tuple(sorted(set(itertools.chain(*cells)) - {UNKNOWN})) or (UNKNOWN,)
    return [every if cell in unknown else cell for cell in column], cells - unknown | {every}


def _too_many_cases(
    questions: Sequence[str], rows: Iterable[Sequence[Cell]], most: int
) -> InputError:
    """Names the columns without whose uncertain cells there would be fewest cases."""
    added: Counter[str] = Counter()
    for row in rows:
        sizes = {q: len(cell) for q, cell in zip(questions, row, strict=True) if len(cell) > 1}
        count = math.prod(sizes.values())
        added.update({question: count - count // size for question, size in sizes.items()})
    refusal = f"The key passes the limit of {most:,} cases, or different rows of replies."
    if most < MAX_CASES:
        refusal += f" With {MAX_CELLS // MAX_CASES} questions or fewer it is {MAX_CASES:,}."
    if not added:
        return InputError(refusal)
    columns = ", ".join(quoted(question) for question, _ in added.most_common(_NAMED))
    return InputError(
        f"{refusal} Each uncertain cell multiplies the cases of its row, and these columns "
        f"multiply them most: {columns}. Fill in their cells, or leave them out with "
        "--ignore-column."
    )


def _case_names(
    secrets: Sequence[str], questions: Sequence[str], given: Sequence[list[bytes]]
) -> dict[bytes, str]:
    """A case is named after a secret that gives it, with a number if that name would not do."""
    names: dict[bytes, str] = {}
    asked = set(questions)
    taken = asked.union(secrets)
    for secret, cases in sorted(zip(secrets, given, strict=True)):
        if len(cases) == 1 and secret not in asked:
            names.setdefault(cases[0], secret)
            continue
        numbered = (name for n in itertools.count(1) if (name := f"{secret} #{n}") not in taken)
        names.update(zip([case for case in cases if case not in names], numbered, strict=False))
    return names


def _scaled(numbers: Sequence["Number"]) -> tuple[list[int], int]:
    """The numbers as integers, and the least factor that makes them so."""
    scale = math.lcm(*{number.denominator for number in numbers})
    return [number.numerator * (scale // number.denominator) for number in numbers], scale
