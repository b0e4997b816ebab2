"""A game from its name, its options and its files."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

from treebuild.errors import InputError, located
from treebuild.files import STDIN
from treebuild.games.avoiding import OFFENSIVE
from treebuild.games.catalog import TABLE, TABLE_GAMES, Length, rules_of
from treebuild.games.game import Game
from treebuild.games.languages import Same, Tiles
from treebuild.games.reader import Reader
from treebuild.inputs.entries import Reading
from treebuild.inputs.numbers import DECIMAL_MARKS, scaled
from treebuild.inputs.sources import WordList, is_bundled, name_of
from treebuild.text import Remark, in_a_row, log_remark, quoted

Column = int | str
Columns = Column | Iterable[Column]

_LETTERS = "language tiles fold_accents same"
_RULES = f"length pegs colors no_repeats scoring anagram_wins guess_rule alphabet {_LETTERS}"
_LISTS = "words guesses exclude exclude_secrets avoid table weights"
# The options that not every game takes, after the games that do. The rules check their own.
_ONLY_FOR = {
    ("key",): "label_column cost_row",
    ("attributes",): "unordered_column",
    TABLE_GAMES: "table name_column ignore_column ask_column header transpose blank keep_case "
    "split",
}
_NOT_FOR_TABLES = {
    f"words guesses skip_capitalized length {_LETTERS}": "'wordle' and 'jotto'",
    "no_repeats alphabet": "'wordle', 'jotto' and 'mastermind'",
    "scoring anagram_wins": "'jotto'",
    "pegs colors": "'mastermind'",
}
_NOT_FOR_KEYS = "guess_rule avoid exclude exclude_secrets"


def load_game(
    name: str,
    *,
    words: WordList | None = None,
    guesses: WordList | None = None,
    exclude: WordList | None = None,
    exclude_secrets: WordList | None = None,
    avoid: WordList | None = None,
    weights: WordList | None = None,
    table: object = None,
    length: Length | None = None,
    pegs: int | None = None,
    colors: int | None = None,
    no_repeats: bool = False,
    scoring: str | None = None,
    anagram_wins: bool = False,
    guess_rule: str | None = None,
    alphabet: str | None = None,
    language: str | None = None,
    tiles: Tiles | None = None,
    fold_accents: bool = False,
    same: Same | None = None,
    weighted: bool = False,
    skip_capitalized: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    word_column: Column | None = None,
    weight_column: Column | None = None,
    decimal: str | None = None,
    name_column: Column | None = None,
    ignore_column: Columns | None = None,
    ask_column: Columns | None = None,
    header: bool | None = None,
    transpose: bool = False,
    blank: str | None = None,
    keep_case: bool = False,
    split: str | None = None,
    label_column: Column | None = None,
    cost_row: str | None = None,
    unordered_column: Columns | None = None,
    remark: Remark | None = log_remark,
) -> Game:
    """The game `name`. Each keyword is the command-line option of the same name.

    A list is "common", "easy", "full", a path, "-" for stdin, an iterable of words, a mapping of
    word to weight, or a DataFrame; `avoid` may also be "none", "profanity" or "offensive", which
    is its default with a bundled dictionary. A `table` is a path, a DataFrame, a list of
    records or "example". `remark` is told what was read and left out of each list or table.
    """
    given = {
        option: value
        for option, value in locals().items()
        if value is not None and (value is not False or option == "header")
    }
    _check_options(name, given)
    # With --weights, the list or the table of secrets has none, and these options describe both.
    given["weighted"] = weighted and weights is None
    reading = replace(Reading(**_values_for(Reading, given)), alphabet="")
    reader = Reader(reading, skip_capitalized, remark or _unheard)
    if name in TABLE_GAMES:
        game = reader.less(_table_game(name, given, reader), exclude, exclude_secrets)
    else:
        rules = rules_of(name, **_among(_RULES, given))
        if given["weighted"] and (words is None or is_bundled(words)):
            source = name if rules.colors else name_of(words or "easy")
            raise InputError(f"{source} has no weights. Give --words a list, or --weights FILE.")
        if rules.colors:
            _refuse(name, given, "guesses skip_capitalized", "every code is a guess")
            game = reader.code_game(name, rules, words, fits_length=pegs is None)
            game = reader.less(game, exclude, exclude_secrets)
        else:
            words = "easy" if words is None else words
            lists = words, guesses, exclude, exclude_secrets
            game = reader.word_game(name, rules, *lists, fits_length=length is None)
        game = _weighed(game, weights, reader)
    if avoid is None and (is_bundled(words) or is_bundled(guesses)):
        avoid = OFFENSIVE
    return game if avoid is None else replace(game, avoided=reader.avoided(avoid, game))


def adjusted(game: Game, remark: Remark, **given: Any) -> Game:
    """A game of words under another guess rule, or with other exclusions, weights or avoiding."""
    reader = Reader(Reading(**_values_for(Reading, given)), False, remark)
    rules = replace(game.rules, guess_rule=given.get("guess_rule", game.rules.guess_rule))
    game = reader.less(replace(game, rules=rules), *map(given.get, ("exclude", "exclude_secrets")))
    game = _weighed(game, given.get("weights"), reader)
    return replace(game, avoided=reader.avoided(given["avoid"], game)) if "avoid" in given else game


def _weighed(game: Game, weights: WordList | None, reader: Reader) -> Game:
    if weights is None:
        return game
    whole, scale = scaled(reader.weights(weights, game.secrets, game.rules))
    return replace(game, weights=whole, weight_scale=scale)


def read_guesses(
    source: WordList, game: Game, remark: Remark, *, skip_capitalized: bool = False, **reading: Any
) -> tuple[str, ...]:
    """The words of `--first-from` that can be played in `game`, whether it lists them or not."""
    return Reader(Reading(**reading), skip_capitalized, remark).first_guesses(source, game)


def _table_game(name: str, given: Mapping[str, Any], reader: Reader) -> Game:
    # These imports are late, for the other games' start-up.
    from treebuild.games.key import key_game, undecided_line
    from treebuild.games.own import attribute_game, table_game
    from treebuild.inputs.grid import TableReading
    from treebuild.inputs.tables import read_table

    if "table" not in given:
        raise InputError(f"The game '{name}' needs its file: --table FILE.")
    reading = TableReading(**_values_for(TableReading, given))
    reading = replace(reading, weight_column=None) if "weights" in given else reading
    table = read_table(given["table"], name, reading, reader.remark)
    if "weights" in given:
        table = replace(table, weights=reader.weights(given["weights"], table.secrets))
    with located(table.source):
        if name == "attributes":
            return attribute_game(table, given.get("guess_rule", "any"))
        if name == TABLE:
            return table_game(table, given.get("guess_rule", "any"))
        game = key_game(
            name,
            table.secrets,
            table.questions,
            table.cells,
            weights=table.weights,
            costs=table.costs,
            labels=table.labels,
        )
    if line := undecided_line(game):
        reader.remark(line)
    return game


def _check_options(name: str, given: Mapping[str, Any]) -> None:
    for games, options in _ONLY_FOR.items():
        if name not in games:
            _refuse(name, given, options, f"that is for {_games(games)}")
    for options, others in _NOT_FOR_TABLES.items() if name in TABLE_GAMES else ():
        _refuse(name, given, options, f"its table holds the game. That is for {others}")
    if name == "key":
        reason = f"a key only asks questions. That is for {_games((TABLE, 'attributes'))}"
        _refuse(name, given, _NOT_FOR_KEYS, reason)
    if name in TABLE_GAMES and "weights" not in given:
        _refuse(name, given, "word_column", "--name-column chooses the column of names")
    if sum(isinstance(x, str) and x == STDIN for x in _among(_LISTS, given).values()) > 1:
        raise InputError("Only one list can come from standard input.")
    if given.get("decimal", "point") not in DECIMAL_MARKS:
        raise InputError(f"--decimal takes point or comma, not {quoted(given['decimal'])}.")
    if given.get("split") == "":
        raise InputError("--split takes what parts the values within a cell, or none.")
    if not _among("weighted weights", given):
        needless = "weight_column" if name in TABLE_GAMES else "weight_column decimal"
        if _among(needless, given):
            raise InputError("--weight-column and --decimal describe weights: add --weighted.")


def _games(names: Collection[str]) -> str:
    return f"the game{'s' if len(names) > 1 else ''} {in_a_row([*map(quoted, names)])}"


def _refuse(name: str, given: Mapping[str, Any], options: str, reason: str) -> None:
    for option in _among(options, given):
        raise InputError(f"{name} takes no --{option.replace('_', '-')}: {reason}.")


def _among(options: str, given: Mapping[str, Any]) -> dict[str, Any]:
    return {option: given[option] for option in options.split() if option in given}


def _values_for(reading: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: given[field.name] for field in fields(reading) if field.name in given}


def _unheard(_: str) -> None:
    """Takes the place of a `remark` that is None."""
