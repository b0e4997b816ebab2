"""The options that several commands take."""

import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

import click

from treebuild.cli.output import remark
from treebuild.errors import InputError
from treebuild.games.avoiding import AVOID_LISTS
from treebuild.games.catalog import GAMES, TABLE_GAMES
from treebuild.games.jotto import SCORINGS
from treebuild.games.languages import LANGUAGES
from treebuild.games.rules import GuessRule
from treebuild.inputs.sources import BUNDLED
from treebuild.text import quoted
from treebuild.tree.model import Objective, Tree

if TYPE_CHECKING:
    from treebuild.games.game import Game
    from treebuild.tree.mixture import Mixture

Command = Callable[..., Any]

_LIST = "common|easy|full|FILE"
RULE_OPTIONS: dict[str, dict[str, Any]] = {
    "length": {"metavar": "N|A-B", "help": "Word length; a range only in Jotto."},
    "pegs": {"type": int, "metavar": "N", "help": "Length of a code."},
    "colors": {"type": int, "metavar": "N", "help": "Number of colours in a code game."},
    "no_repeats": {"is_flag": True, "help": "No secret or guess repeats a letter or colour."},
    "scoring": {"type": click.Choice(list(SCORINGS)), "help": "How Jotto counts repeated letters."},
    "anagram_wins": {"is_flag": True, "help": "In Jotto, an anagram of the secret wins."},
    "guess_rule": {"type": click.Choice(get_args(GuessRule)), "help": "Which guesses are legal."},
    "alphabet": {"metavar": "SYMBOLS", "help": "The symbols of words, or a code's colours."},
    "language": {"metavar": "CODE", "help": f"Letters of {', '.join(LANGUAGES)} or none."},
    "tiles": {"metavar": "LETTERS", "help": 'Letters of their own, such as "ch ll ñ".'},
    "same": {"metavar": "PAIRS", "help": 'Read the left side as the right, as in "ß=ss".'},
    "fold_accents": {"is_flag": True, "help": "Ignore accents, except on the letters of --tiles."},
}
_LIST_OPTIONS: dict[str, dict[str, Any]] = {
    "words": {"metavar": _LIST, "help": "The secrets; '-' reads stdin.  [default: easy]"},
    "guesses": {"metavar": _LIST, "help": "Extra guesses; secrets can always be guessed."},
    "exclude": {"metavar": "FILE", "help": "Words that are neither secrets nor guesses."},
    "exclude_secrets": {"metavar": "FILE", "help": "Words that stay legal only as guesses."},
    "avoid": {
        "metavar": "offensive|profanity|none|FILE",
        "help": "Words to guess only when no other is left.  "
        "[default: offensive with a bundled dictionary]",
    },
    "weights": {"metavar": "FILE", "help": "The secrets' weights, such as a frequency list."},
    "table": {"metavar": "FILE", "help": "CSV, a workbook or JSON; or example, to try."},
}
_READING_OPTIONS: dict[str, dict[str, Any]] = {
    "weighted": {"is_flag": True, "help": "Secrets are as likely as the list's numbers say."},
    "skip_capitalized": {"is_flag": True, "help": "Leave out names: entries with a capital."},
    "encoding": {"metavar": "NAME", "help": "The encoding of the list or table."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook.  [default: the first]"},
    "word_column": {"metavar": "N|NAME", "help": "The column of a list that holds the words."},
    "weight_column": {"metavar": "N|NAME", "help": "The column that holds the weights."},
    "decimal": {"type": click.Choice(["point", "comma"]), "help": "The numbers' decimal mark."},
}
_COLUMN = {"metavar": "N|NAME"}
_COLUMNS = {"metavar": "N|NAME", "multiple": True}
_TABLE_OPTIONS: dict[str, dict[str, Any]] = {
    "name_column": {**_COLUMN, "help": "A table's column of secrets.  [default: the first]"},
    "ignore_column": {**_COLUMNS, "help": "A column that is not used. May be repeated."},
    "ask_column": {**_COLUMNS, "help": "Keep this column as a question. May be repeated."},
    "header": {"default": None, "help": "Whether a table's first row names the columns."},
    "transpose": {"is_flag": True, "help": "A table's secrets are its columns."},
    "blank": {"metavar": "TEXT", "help": "An empty cell is this reply."},
    "keep_case": {"is_flag": True, "help": "In a table, 'Yes' and 'yes' are two replies."},
    "split": {"metavar": "TEXT|none", "help": "Separates a cell's values.  [default: |]"},
    "label_column": {**_COLUMN, "help": "In a key, what must be known.  [default: the name]"},
    "cost_row": {"metavar": "NAME", "help": "In a key, the row of the questions' costs."},
    "unordered_column": {**_COLUMNS, "help": "In attributes, give no higher or lower here."},
}
GAME_OPTIONS = _LIST_OPTIONS | RULE_OPTIONS | _READING_OPTIONS | _TABLE_OPTIONS
_LETTERS = ["alphabet", "language", "tiles", "same", "fold_accents"]
GAME_OPTION_GROUPS = {
    "The secrets and the guesses": list(_LIST_OPTIONS),
    "The rules": [name for name in RULE_OPTIONS if name not in _LETTERS],
    "Letters": _LETTERS,
    "Reading a list or a table": list(_READING_OPTIONS),
    "Reading a table": list(_TABLE_OPTIONS),
}
_TREE_OPTIONS: dict[str, dict[str, Any]] = {
    "--minimize": {
        "type": click.Choice(get_args(Objective)),
        "default": "mean",
        "show_default": True,
        "help": "Make the mean, the worst case or the misses least.",
    },
    "--within": {"type": int, "metavar": "N", "help": "A game of over N guesses is a miss."},
    "--max-depth": {"type": int, "metavar": "N", "help": "No game may take more guesses."},
    "--opening": {"default": "", "metavar": "GUESSES", "help": "These guesses always come first."},
}
# Flags such as --header/--no-header, for which False is a choice and None the default.
_NEGATABLE = {name for name, settings in GAME_OPTIONS.items() if settings.get("default", 0) is None}
GAME_NAMES = (*GAMES, *TABLE_GAMES)
_LISTS = "treebuild.lists"
_READING = "treebuild.reading"

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def time_option(help_text: str, default: float | None = None) -> Callable[[Command], Command]:
    return click.option(
        "--time", type=float, metavar="SECONDS", default=default, show_default=True, help=help_text
    )


def resource_options(function: Command) -> Command:
    """Add `--threads` and `--memory`, and pass them on under those names."""
    threads = click.option(
        "--threads", type=int, metavar="N", help="Threads for the search.  [default: every core]"
    )
    memory = click.option(
        "--memory", metavar="SIZE", help="A limit for the whole process, such as 4GB."
    )
    return threads(memory(function))


def unloaded_game_options(function: Command) -> Command:
    """Add GAME|TREE and the game options, and pass them on as `game_name` and as they are named."""
    for name, settings in reversed(GAME_OPTIONS.items()):
        flag = "--" + name.replace("_", "-") + f"/--no-{name}" * (name in _NEGATABLE)
        function = click.option(flag, **settings)(function)
    return click.argument("game_name", metavar="GAME|TREE", type=_game_name)(function)


def game_or_tree_options(function: Command) -> Command:
    """Add GAME|TREE and the game options, and pass on the Game, Tree or Mixture as `game`."""

    @functools.wraps(function)
    def with_source(game_name: str, **values: Any) -> Any:
        options = pop_game_options(values)
        return function(game=load_source(game_name, options), **values)

    return unloaded_game_options(with_source)


def game_options(function: Command) -> Command:
    """`game_or_tree_options`, for a command that takes nothing from a tree but its game."""

    @functools.wraps(function)
    def with_game(game: "Game | Tree | Mixture", **values: Any) -> Any:
        return function(game=getattr(game, "game", game), **values)

    return game_or_tree_options(with_game)


def pop_game_options(values: dict[str, Any]) -> dict[str, Any]:
    """Take the game options out of a command's `values`, and return those that were given."""
    options = {name: values.pop(name) for name in GAME_OPTIONS}
    return {
        name: value
        for name, value in options.items()
        if value is not None and value != () and (value is not False or name in _NEGATABLE)
    }


def load_source(name: str, options: dict[str, Any]) -> "Game | Tree | Mixture":
    """The game `name` under `options`, or else the tree or mixture. A game's name comes first."""
    meta = click.get_current_context().meta
    reading = ("encoding", "sheet", "word_column", "skip_capitalized")
    meta[_READING] = {option: options[option] for option in reading if option in options}
    # Each import is late, so that a command loads only the half that it needs.
    if name in GAME_NAMES:
        from treebuild.games.load import load_game

        meta[_LISTS] = [options.get(option) for option in _LIST_OPTIONS]
        return load_game(name, **options, remark=remark)
    from treebuild.tree.file import as_strategy, shipped_mixtures, shipped_trees, tree_path

    if not (os.path.exists(name) or name in shipped_trees() | shipped_mixtures()):
        raise InputError(
            f"{quoted(name, 200)} is no game, file or shipped tree. The games are "
            f"{', '.join(GAME_NAMES)}, and 'treebuild trees' lists the trees."
        )
    for option in options:
        raise InputError(
            f"A tree brings its own game, so it takes no --{option.replace('_', '-')}. "
            "Name the game instead."
        )
    meta[_LISTS] = [os.fspath(tree_path(name))]
    return as_strategy(name)


def _game_name(text: str) -> str:
    return text.lower() if text.lower() in GAME_NAMES else text


def tree_options(function: Command) -> Command:
    """Add the options under which a tree's bounds hold."""
    for name, settings in reversed(_TREE_OPTIONS.items()):
        function = click.option(name, **settings)(function)
    return function


def reading_options() -> dict[str, Any]:
    """The keywords of `read_guesses` that read a list as the current command reads its own."""
    return dict(click.get_current_context().meta.get(_READING, {}))


def list_files(*others: str | None) -> list[str]:
    """The files among the current command's tree, lists and `others`. Standard input is `-`."""
    sources: list[Any] = [*click.get_current_context().meta.get(_LISTS, ()), *others]
    return [source for source in sources if source not in (None, *BUNDLED, *AVOID_LISTS)]
