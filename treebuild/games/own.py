"""Games that people bring: a table in a file, or a Python function."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from treebuild.errors import InputError, located
from treebuild.games.attributes import ATTRIBUTES, attribute_table
from treebuild.games.catalog import TABLE, check_name, checked_rules
from treebuild.games.ending import UNKNOWN
from treebuild.games.game import Game
from treebuild.games.key import Cell, key_game
from treebuild.games.rules import Rules, Table
from treebuild.games.table import check_size, check_texts, tabulated
from treebuild.inputs.entries import MAX_ENTRIES, Entries
from treebuild.inputs.numbers import Number, scaled
from treebuild.inputs.tables import SecretTable
from treebuild.text import quoted


def define_game(
    secrets: Iterable[Any],
    reply: Callable[[Any, Any], object],
    *,
    guesses: Iterable[Any] = (),
    weights: Mapping[Any, object] | None = None,
    name: str = "custom",
    guess_rule: str = "any",
    avoid: Iterable[Any] = (),
) -> Game:
    """The game in which `guess` gets `str(reply(guess, secret))`, and wins if it is the secret.

    Secrets and extra `guesses` may be any values: the game names each by its `str`, and `reply`
    gets the value. It is called here, once for each pair, and never again. Under the guess rule
    "ultra" it is also asked about each extra guess as if that were the secret.
    """
    if not callable(reply):
        raise InputError("The reply must be a function of a guess and a secret.")
    hidden = _by_name("secret", secrets)
    if not hidden:
        raise InputError("The game has no secrets.")
    asked = _by_name("guess", guesses) | hidden
    check_name(name)
    weight_of = {} if weights is None else _weights(weights, hidden)
    rows = asked if guess_rule == "ultra" else hidden
    check_size(len(rows), len(asked))
    # In order of name, so that a set of secrets gives the same game in every run.
    rows, asked = ({name: values[name] for name in sorted(values)} for values in (rows, asked))
    table = tabulated(list(rows), list(asked), _replies(reply, rows, asked))
    game = _game(name, table, list(hidden), weight_of, guess_rule)
    avoided = _by_name("avoided word", avoid)
    if strangers := sorted(avoided.keys() - game.listed):
        raise InputError(f"{quoted(strangers[0])} is to be avoided, but is no secret or guess.")
    return replace(game, avoided=frozenset(avoided))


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
    value. It is called here, once for each pair. An uncertain reply is a set, or is written as in
    a table: "red|white" or "?". `costs` maps questions; `weights` and `labels` map secrets.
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
            raise _failed_reply(f"question {quoted(question)}", secret, error) from error
        if isinstance(given, set | frozenset):
            return tuple(sorted(set(map(str, given)))) or (UNKNOWN,)
        return (str(given),)

    return key_game(
        name,
        list(hidden),
        list(asked),
        [_parted([cell(question, secret) for secret in hidden]) for question in asked],
        weights=_numbers("weight", weights, "secret", hidden),
        costs=_numbers("cost", costs, "question", asked),
        labels=_values("label", labels, "secret", hidden),
    )


def table_game(read: SecretTable, guess_rule: str) -> Game:
    """The game whose guesses are a table's questions and its secrets."""
    # In order of name, so that the order of the file changes no result.
    rows = sorted(range(len(read.secrets)), key=read.secrets.__getitem__)
    cells_of = dict(zip(read.questions, read.cells, strict=True))
    secrets, guesses = sorted(read.secrets), sorted(read.questions)
    check_texts("secret", secrets)
    check_texts("guess", guesses)
    columns = [cells_of[guess] for guess in guesses]
    table = tabulated(secrets, guesses, ([column[row][0] for column in columns] for row in rows))
    weight_of = dict(zip(read.secrets, read.weights, strict=False))
    return _game(TABLE, table, secrets, weight_of, guess_rule)


def attribute_game(read: SecretTable, guess_rule: str) -> Game:
    """The game in which a guess is one of a table's secrets, and gets a mark for each column."""
    weight_of = dict(zip(read.secrets, read.weights, strict=False))
    return _game(ATTRIBUTES, attribute_table(read), read.secrets, weight_of, guess_rule)


def _game(
    name: str, table: Table, secrets: Sequence[str], weight_of: Mapping[str, Number], rule: Any
) -> Game:
    longest = max(map(len, table.secrets + table.guesses))
    family = ATTRIBUTES if table.attributes else TABLE
    rules = checked_rules(Rules(family, 1, longest, guess_rule=rule, table=table))
    secrets, extra = sorted(secrets), sorted(set(table.guesses).difference(secrets))
    weights, scale = scaled([weight_of[secret] for secret in secrets] if weight_of else [])
    return Game(name, rules, tuple(secrets), tuple(extra), weights, scale)


def _by_name(what: str, given: Iterable[Any]) -> dict[str, Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"Give a list with each {what}, and not {quoted(str(given))}.")
    values = list(itertools.islice(given, MAX_ENTRIES))
    if len(values) == MAX_ENTRIES:
        raise InputError(f"The list with each {what} passes the limit of {MAX_ENTRIES:,}.")
    names = list(map(str, values))
    check_texts(what, names)
    return dict(zip(names, values, strict=True))


def _weights(weights: Mapping[Any, object], secrets: Mapping[str, Any]) -> dict[str, Number]:
    given = _texts_by_name("weight", weights, "secret", secrets)
    entries = Entries(list(secrets), [given.get(name, "") for name in secrets])
    with located("The secrets"):
        return entries.summed_weights(dict(enumerate(secrets)), None)


def _replies(
    reply: Callable[[Any, Any], object], secrets: Mapping[str, Any], guesses: Mapping[str, Any]
) -> Iterator[list[str]]:
    for secret_name, secret in secrets.items():
        row: list[str] = []
        for name, guess in guesses.items():
            try:
                row.append("" if name == secret_name else str(reply(guess, secret)))
            except Exception as error:
                raise _failed_reply(f"guess {quoted(name)}", secret_name, error) from error
        yield row


def _failed_reply(asked: str, secret: str, error: Exception) -> InputError:
    return InputError(
        f"The reply to the {asked} at the secret {quoted(secret)} "
        f"raised {type(error).__name__}: {error}"
    )


def _parted(column: list[Cell]) -> list[Cell]:
    """A bar parts a function's reply only if some part is a reply by itself: "1|2" may be one."""
    cells = set(column)
    parts = {cell: sorted({part for text in cell for part in text.split("|")}) for cell in cells}
    if not any((part,) in cells for cell in cells if "|" in cell[0] for part in parts[cell]):
        return column
    return [tuple(parts[cell]) for cell in column]


def _texts_by_name(
    what: str, given: Mapping[Any, object], owner: str, names: Mapping[str, Any]
) -> dict[str, str]:
    if not hasattr(given, "items"):
        raise InputError(f"The {what}s must be a mapping of each {owner} to its {what}.")
    text_of = {str(name): str(value) for name, value in given.items()}
    if strangers := text_of.keys() - names.keys():
        raise InputError(f"{quoted(min(strangers))} has a {what}, but is not a {owner}.")
    return text_of


def _values(
    what: str, given: Mapping[Any, object] | None, owner: str, names: Mapping[str, Any]
) -> list[str]:
    """The text of what `given` holds for each of `names`; nothing if nothing is given."""
    if given is None:
        return []
    value_of = _texts_by_name(what, given, owner, names)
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
