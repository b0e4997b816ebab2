"""The options that several commands take."""

import functools
from collections.abc import Callable
from typing import Any, get_args

import click

from treebuild.cli.output import remark
from treebuild.games.avoiding import AVOID_LISTS
from treebuild.games.catalog import GAMES, TABLE
from treebuild.games.jotto import SCORINGS
from treebuild.games.languages import LANGUAGES
from treebuild.games.rules import GuessRule
from treebuild.tree.model import Objective

Command = Callable[..., Any]

_LIST = "easy|full|FILE"
RULE_OPTIONS: dict[str, dict[str, Any]] = {
    "length": {"metavar": "N|A-B", "help": "Word length; a range only in Jotto."},
    "pegs": {"type": int, "metavar": "N", "help": "Length of a code."},
    "colors": {"type": int, "metavar": "N", "help": "Number of colours in a code game."},
    "no_repeats": {"is_flag": True, "help": "No secret or guess repeats a letter or colour."},
    "scoring": {"type": click.Choice(list(SCORINGS)), "help": "How Jotto counts repeated letters."},
    "anagram_wins": {"is_flag": True, "help": "In Jotto, an anagram of the secret wins."},
    "guess_rule": {"type": click.Choice(get_args(GuessRule)), "help": "Which guesses are legal."},
    "alphabet": {"metavar": "SYMBOLS", "help": "The symbols of words, or a code's colours."},
    "language": {"metavar": "CODE", "help": f"What a letter is in {', '.join(LANGUAGES)}."},
    "tiles": {"metavar": "LETTERS", "help": 'Letters of their own, such as "ch ll ñ".'},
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
    "table": {"metavar": "FILE", "help": "For the game 'table': a CSV of secrets by guesses."},
}
_READING_OPTIONS: dict[str, dict[str, Any]] = {
    "weighted": {"is_flag": True, "help": "Secrets are as likely as the list's numbers say."},
    "skip_capitalized": {"is_flag": True, "help": "Leave out names: entries with a capital."},
    "encoding": {"metavar": "NAME", "help": "The encoding of a list that is not in Unicode."},
    "word_column": {"metavar": "N|NAME", "help": "The column of a table that holds the words."},
    "weight_column": {"metavar": "N|NAME", "help": "The column that holds the weights."},
    "decimal": {"type": click.Choice(["point", "comma"]), "help": "The weights' decimal mark."},
}
GAME_OPTIONS = _LIST_OPTIONS | RULE_OPTIONS | _READING_OPTIONS
_TREE_OPTIONS: dict[str, dict[str, Any]] = {
    "--minimize": {
        "type": click.Choice(get_args(Objective)),
        "default": "mean",
        "show_default": True,
        "help": "The number of guesses that should be least.",
    },
    "--max-depth": {"type": int, "metavar": "N", "help": "No game may take more guesses."},
    "--opening": {"default": "", "metavar": "GUESSES", "help": "These guesses always come first."},
}
_LISTS = "treebuild.lists"
_READING = "treebuild.reading"

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def unloaded_game_options(function: Command, or_tree: bool = False) -> Command:
    """Add GAME and the game options, and pass them on as `game_name` and as they are named."""
    for name, settings in reversed(GAME_OPTIONS.items()):
        function = click.option("--" + name.replace("_", "-"), **settings)(function)
    games = None if or_tree else click.Choice([*GAMES, TABLE], case_sensitive=False)
    return click.argument("game_name", metavar="GAME|TREE" if or_tree else "GAME", type=games)(
        function
    )


def game_options(function: Command, or_tree: bool = False) -> Command:
    """Add GAME and the game options, and pass on only the loaded `game`."""

    @functools.wraps(function)
    def with_game(game_name: str, **values: Any) -> Any:
        # Imported here so that the commands that only follow a tree start sooner.
        from treebuild.games.load import load_game

        options = {name: values.pop(name) for name in GAME_OPTIONS}
        sources = [options[name] for name in _LIST_OPTIONS]
        click.get_current_context().meta[_LISTS] = sources
        reading = ("encoding", "word_column", "skip_capitalized")
        click.get_current_context().meta[_READING] = {name: options[name] for name in reading}
        return function(game=load_game(game_name, **options, remark=remark), **values)

    return unloaded_game_options(with_game, or_tree)


def tree_options(function: Command) -> Command:
    """Add the options under which a tree's bounds hold."""
    for name, settings in reversed(_TREE_OPTIONS.items()):
        function = click.option(name, **settings)(function)
    return function


def reading_options() -> dict[str, Any]:
    """The keywords of `read_guesses` that read a list as the current command reads its own."""
    return dict(click.get_current_context().meta.get(_READING, {}))


def list_files(*others: str | None) -> list[str]:
    """The files among the current command's word lists and `others`. Standard input is `-`."""
    sources = [*click.get_current_context().meta.get(_LISTS, ()), *others]
    return [source for source in sources if source not in (None, "easy", "full", *AVOID_LISTS)]
