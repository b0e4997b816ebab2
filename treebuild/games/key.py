"""Keys: games in which questions are asked, at a cost, until the answer is known."""

import itertools
import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from treebuild.errors import InputError
from treebuild.games.catalog import TABLE, check_name, checked_rules
from treebuild.games.ending import KeyEnding, Subject
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.games.table import MAX_REPLIES, Table, _apart_from_win, check_size, check_texts
from treebuild.text import quoted

KEY = "key"
MAX_CASES = 200_000

# A reply, or several of equal chance. `ANY` stands for every reply of its column.
Cell = str | tuple[str, ...]
ANY: Cell = ()
Number = int | Fraction

# Secrets may share their cases, so the count of cases alone does not bound the work.
_MAX_CASES_WITH_REPEATS = 10 * MAX_CASES
_COLUMNS_NAMED = 5


def define_key(
    secrets: Iterable[Any],
    questions: Iterable[Any],
    reply: Callable[[Any, Any], object],
    *,
    weights: Mapping[Any, object] | None = None,
    costs: Mapping[Any, object] | None = None,
    labels: Mapping[Any, object] | None = None,
    name: str = "custom",
) -> Game:
    """The key in which `question` gets `str(reply(question, secret))`.

    Secrets and questions may be any values: the key names each by its `str`, and `reply` gets the
    value. It is called here, once for each pair. If it returns a set, the secret gives any one of
    those replies, with equal chances. `costs` maps questions; `weights` and `labels` map secrets.
    """
    if not callable(reply):
        raise InputError("The reply must be a function of a question and a secret.")
    check_name(name)
    hidden, asked = _by_name("secret", secrets), _by_name("question", questions)
    check_size(len(hidden), len(asked))

    def cell(question: str, secret: str) -> Cell:
        try:
            given = reply(asked[question], hidden[secret])
        except Exception as error:
            raise InputError(
                f"The reply to the question {quoted(question)} at the secret {quoted(secret)} "
                f"raised {type(error).__name__}: {error}"
            ) from error
        return tuple(sorted(map(str, given))) if isinstance(given, set | frozenset) else str(given)

    return key_game(
        name,
        list(hidden),
        list(asked),
        [[cell(question, secret) for question in asked] for secret in hidden],
        weights=_numbers("weight", weights, "secret", hidden),
        costs=_numbers("cost", costs, "question", asked),
        labels=_values("label", labels, "secret", hidden),
    )


def key_game(
    name: str,
    secrets: Sequence[str],
    questions: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    *,
    weights: Sequence[Number] = (),
    costs: Sequence[Number] = (),
    labels: Sequence[str] = (),
) -> Game:
    """The key in which each of `secrets` gives the replies of its row to `questions`."""
    check_texts("secret", secrets)
    check_texts("question", questions)
    check_texts("label", list(set(labels)))
    if not secrets or not questions:
        raise InputError(f"The key has no {'questions' if secrets else 'secrets'}.")
    if weights and not any(weights):
        raise InputError("Every weight is zero, so there is no mean.")
    if 0 in costs:
        raise InputError(f"The cost of {quoted(questions[costs.index(0)])} must be above zero.")
    replies, given = _cases_by_row(questions, rows)
    case_names = _case_names(secrets, questions, given)
    check_size(len(case_names), len(questions))
    shares, weight_scale = _scaled(
        [
            weight if len(cases) == 1 else Fraction(weight, len(cases))
            for weight, cases in zip(weights or [1] * len(secrets), given, strict=True)
        ]
    )
    named = (tuple(map(case_names.__getitem__, cases)) for cases in given)
    ending = KeyEnding(tuple(sorted(map(Subject, secrets, labels or secrets, shares, named))))
    table = Table(tuple(case_names.values()), tuple(questions), replies, b"".join(case_names))
    prices, price_scale = _scaled(costs)
    return assembled_key(name, table, ending, weight_scale, prices, price_scale)


def assembled_key(
    name: str,
    table: Table,
    ending: KeyEnding,
    weight_scale: int,
    prices: Sequence[int],
    price_scale: int,
) -> Game:
    """The key of a table of cases. `prices` is empty, or in the order of the table's questions."""
    if len(verdicts := set(ending.verdict_of.values())) == 1:
        answer = " or ".join(map(quoted, verdicts.pop()[:3]))
        raise InputError(f"The key has nothing to ask: every reply leads to {answer}.")
    cases, questions = tuple(sorted(table.secrets)), tuple(sorted(table.guesses))
    weights = tuple(sum(subject.share for subject in ending.givers[case]) for case in cases)
    longest = max(map(len, cases + questions))
    return Game(
        name,
        checked_rules(Rules(TABLE, 1, longest, table=table)),
        cases,
        questions,
        weights if set(weights) != {1} or weight_scale > 1 else (),
        weight_scale,
        ending=ending,
        prices=tuple(prices[table.column_of[question]] for question in questions if prices),
        price_scale=price_scale,
    )


def _cases_by_row(
    questions: Sequence[str], rows: Sequence[Sequence[Cell]]
) -> tuple[tuple[str, ...], list[list[bytes]]]:
    """Every reply, and for each row the cases that it may give, as rows of `Table.cells`."""
    cells = set(itertools.chain.from_iterable(rows))
    uncertain = {cell for cell in cells if not isinstance(cell, str)}
    any_reply = list(map(_replies_of, zip(*rows, strict=True))) if ANY in uncertain else []
    replies = sorted({*_replies_of(cells), *itertools.chain(*any_reply)})
    if len(replies) > MAX_REPLIES:
        raise InputError(f"The key passes the limit of {MAX_REPLIES:,} different replies.")
    code: dict[Cell, bytes] = {r: array("H", [n]).tobytes() for n, r in enumerate(replies)}

    def choices(row: Sequence[Cell]) -> list[Sequence[str]]:
        return [(c,) if isinstance(c, str) else c or any_reply[n] for n, c in enumerate(row)]

    given, seen, count = [], set[bytes](), 0
    for row in rows:
        if not uncertain or uncertain.isdisjoint(row):
            cases = [b"".join(map(code.__getitem__, row))]
        elif math.prod(map(len, each := choices(row))) <= MAX_CASES:
            codes = ([code[reply] for reply in dict.fromkeys(choice)] for choice in each)
            cases = list(map(b"".join, itertools.product(*codes)))
        else:
            raise _too_many_cases(questions, map(choices, rows))
        given.append(cases)
        seen.update(cases)
        count += len(cases)
        if len(seen) > MAX_CASES or count > _MAX_CASES_WITH_REPEATS:
            raise _too_many_cases(questions, map(choices, rows))
    return _apart_from_win(replies), given


def _replies_of(cells: Iterable[Cell]) -> list[str]:
    """The replies that these cells name. A column that names none has one, which tells nothing."""
    named = ((cell,) if isinstance(cell, str) else cell for cell in set(cells))
    return sorted(set(itertools.chain.from_iterable(named))) or ["?"]


def _too_many_cases(questions: Sequence[str], rows: Iterable[list[Sequence[str]]]) -> InputError:
    """Names the columns without whose uncertain cells there would be fewest cases."""
    added: Counter[str] = Counter()
    for row in rows:
        sizes = {q: len(cell) for q, cell in zip(questions, row, strict=True) if len(cell) > 1}
        count = math.prod(sizes.values())
        added.update({question: count - count // size for question, size in sizes.items()})
    refusal = f"The key passes the limit of {MAX_CASES:,} cases, or different rows of replies."
    if not added:
        return InputError(refusal)
    columns = ", ".join(quoted(question) for question, _ in added.most_common(_COLUMNS_NAMED))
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


def _scaled(numbers: Sequence[Number]) -> tuple[list[int], int]:
    """The numbers as integers, and the least factor that makes them so."""
    scale = math.lcm(*{number.denominator for number in numbers})
    return [number.numerator * (scale // number.denominator) for number in numbers], scale


def _by_name(what: str, given: Iterable[Any]) -> dict[str, Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"Give a list with each {what}, and not {quoted(str(given))}.")
    values = list(itertools.islice(given, _MAX_CASES_WITH_REPEATS + 1))
    if len(values) > _MAX_CASES_WITH_REPEATS:
        raise InputError(f"The key passes the limit of {_MAX_CASES_WITH_REPEATS:,} {what}s.")
    names = list(map(str, values))
    check_texts(what, names)
    # In order of name, so that a set gives the same key in every run.
    return dict(sorted(zip(names, values, strict=True)))


def _values(
    what: str, given: Mapping[Any, object] | None, owner: str, names: Mapping[str, Any]
) -> list[str]:
    """The text of what `given` holds for each of `names`; nothing if nothing is given."""
    if given is None:
        return []
    if not hasattr(given, "items"):
        raise InputError(f"The {what}s must be a mapping of each {owner} to its {what}.")
    value_of = {str(name): str(value) for name, value in given.items()}
    if strangers := value_of.keys() - names.keys():
        raise InputError(f"{quoted(min(strangers))} has a {what}, but is not a {owner}.")
    if missing := names.keys() - value_of.keys():
        raise InputError(f"The {what} of {quoted(min(missing))} is missing.")
    return [value_of[name] for name in names]


def _numbers(
    what: str, given: Mapping[Any, object] | None, owner: str, names: Mapping[str, Any]
) -> list[Fraction]:
    numbers = []
    for name, text in zip(names, _values(what, given, owner, names), strict=False):
        try:
            numbers.append(Fraction(text))
        except (ValueError, ZeroDivisionError):
            raise InputError(
                f"The {what} of {quoted(name)} is {quoted(text)}, which is not a number."
            ) from None
        if numbers[-1] < 0:
            raise InputError(f"The {what} of {quoted(name)} is {text}, and cannot be negative.")
    return numbers
