"""Games that people bring: a table in a file, or a Python function."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from treebuild.errors import InputError
from treebuild.files import FilePath, input_name
from treebuild.games.catalog import TABLE, check_name, checked_rules
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.games.table import Table, check_size, check_texts, tabulated
from treebuild.inputs.entries import MAX_ENTRIES, Entries, Reading
from treebuild.inputs.weights import Weight, scaled, summed_weights
from treebuild.text import Remark, quoted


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


def table_game(source: FilePath, reading: Reading, guess_rule: str, remark: Remark | None) -> Game:
    """The game whose secrets are the rows of a file, and whose guesses are its columns."""
    from treebuild.games.table_file import read_reply_table

    if not isinstance(source, str | os.PathLike):
        raise InputError("A table must be the path of a file. Save it as CSV, or use define_game.")
    read = read_reply_table(source, reading, remark)
    try:
        check_texts("secret", read.secrets)
        check_texts("guess", read.guesses)
        table = tabulated(read.secrets, read.guesses, read.replies)
    except InputError as error:
        raise InputError(f"{input_name(source)}: {error}") from None
    by_case = {reply.casefold(): reply for reply in table.replies}
    if remark and (twins := [r for r in table.replies if by_case[r.casefold()] != r]):
        pair = f"{quoted(twins[0])} and {quoted(by_case[twins[0].casefold()])}"
        remark(f"{input_name(source)}: {pair} differ only in case, and count as two replies.")
    return _game(TABLE, table, read.secrets, read.weights, guess_rule)


def _game(
    name: str, table: Table, secrets: Sequence[str], weight_of: Mapping[str, Weight], rule: Any
) -> Game:
    longest = max(map(len, table.secrets + table.guesses))
    rules = checked_rules(Rules(TABLE, 1, longest, guess_rule=rule, table=table))
    secrets, extra = sorted(secrets), sorted(set(table.guesses).difference(secrets))
    weights, scale = scaled([weight_of[secret] for secret in secrets] if weight_of else [])
    return Game(name, rules, tuple(secrets), tuple(extra), weights, scale)


def _by_name(what: str, given: Iterable[Any]) -> dict[str, Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"Give a list with each {what}, and not {quoted(str(given))}.")
    values = list(itertools.islice(given, MAX_ENTRIES))
    check_size(len(values), len(values) if what == "secret" else 1)
    names = list(map(str, values))
    check_texts(what, names)
    return dict(zip(names, values, strict=True))


def _weights(weights: Mapping[Any, object], secrets: Mapping[str, Any]) -> dict[str, Weight]:
    if not hasattr(weights, "items"):
        raise InputError("The weights must be a mapping of each secret to a number.")
    given = {str(secret): str(weight) for secret, weight in weights.items()}
    if strangers := sorted(given.keys() - secrets.keys()):
        raise InputError(f"{quoted(strangers[0])} has a weight, but is not a secret.")
    entries = Entries(list(secrets), [given.get(name, "") for name in secrets], decimal_mark=".")
    try:
        return summed_weights(entries, dict(enumerate(secrets)), None)
    except InputError as error:
        raise InputError(f"The secrets: {error}") from None


def _replies(
    reply: Callable[[Any, Any], object], secrets: Mapping[str, Any], guesses: Mapping[str, Any]
) -> Iterator[list[str]]:
    for secret_name, secret in secrets.items():
        row: list[str] = []
        for name, guess in guesses.items():
            try:
                row.append("" if name == secret_name else str(reply(guess, secret)))
            except Exception as error:
                raise InputError(
                    f"The reply to the guess {quoted(name)} at the secret {quoted(secret_name)} "
                    f"raised {type(error).__name__}: {error}"
                ) from error
        yield row
