"""What the commands share: the options that name a game, and the ways to print."""

import functools
import json
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import click

from treebuild.games.catalog import GAMES
from treebuild.games.game import Game
from treebuild.games.jotto import SCORINGS
from treebuild.games.rules import GuessRule
from treebuild.games.spelling import lengths_text
from treebuild.text import counted, gap_share, printable
from treebuild.tree.model import Options, Tree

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
}
_LIST_OPTIONS: dict[str, dict[str, Any]] = {
    "words": {"metavar": _LIST, "help": "The secrets; '-' reads stdin.  [default: easy]"},
    "guesses": {"metavar": _LIST, "help": "Extra guesses; secrets can always be guessed."},
    "exclude": {"metavar": "FILE", "help": "Words that are neither secrets nor guesses."},
    "exclude_secrets": {"metavar": "FILE", "help": "Words that stay legal only as guesses."},
}
_READING_OPTIONS: dict[str, dict[str, Any]] = {
    "weighted": {"is_flag": True, "help": "Secrets are as likely as the list's numbers say."},
    "skip_capitalized": {"is_flag": True, "help": "Leave out names: entries with a capital."},
    "encoding": {"metavar": "NAME", "help": "The encoding of a list that is not in Unicode."},
    "word_column": {"metavar": "N|NAME", "help": "The column of a table that holds the words."},
    "weight_column": {"metavar": "N|NAME", "help": "The column that holds the weights."},
    "decimal": {"type": click.Choice(["point", "comma"]), "help": "The weights' decimal mark."},
}
_GAME_OPTIONS = _LIST_OPTIONS | RULE_OPTIONS | _READING_OPTIONS
_INPUT_FILES = "treebuild.input_files"

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def unloaded_game_options(function: Command) -> Command:
    """Add GAME and the game options, and pass them on as `game_name` and as they are named."""
    for name, settings in reversed(_GAME_OPTIONS.items()):
        function = click.option("--" + name.replace("_", "-"), **settings)(function)
    games = click.Choice(list(GAMES), case_sensitive=False)
    return click.argument("game_name", metavar="GAME", type=games)(function)


def game_options(function: Command) -> Command:
    """Add GAME and the game options, and pass on only the loaded `game`."""

    @functools.wraps(function)
    def with_game(game_name: str, **values: Any) -> Any:
        # Imported here so that the commands that only follow a tree start sooner.
        from treebuild.games.load import load_game

        options = {name: values.pop(name) for name in _GAME_OPTIONS}
        sources = [options[name] for name in _LIST_OPTIONS]
        click.get_current_context().meta[_INPUT_FILES] = [
            Path("/dev/stdin" if source == "-" else source)
            for source in sources
            if source not in (None, "easy", "full") and (source != "-" or os.name == "posix")
        ]
        return function(game=load_game(game_name, **options, remark=remark), **values)

    return unloaded_game_options(with_game)


def input_files() -> list[Path]:
    """The files that the current command's game options read, redirected stdin among them."""
    return list(click.get_current_context().meta.get(_INPUT_FILES, ()))


def say(text: str = "") -> None:
    """Print a result."""
    click.echo(_safe_lines(text))


def remark(text: str) -> None:
    """Print a remark on stderr. Work goes on even if nobody is reading there."""
    with suppress(OSError):
        click.echo(_safe_lines(text), err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value))


def _safe_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def describe(tree: Tree) -> str:
    """A tree's game, figures and bounds, for people."""
    game = tree.game
    figure = "worst case" if tree.options.minimize == "worst" else "mean"
    total_bound = f"bound {game.unscaled(tree.total_bound):,}"
    if tree.total_bound < tree.figures.total:
        total_bound += f", gap {gap_share(tree.figures.total, tree.total_bound)}"
    if tree.options.minimize == "worst":
        total_bound += ", at this depth"
    # Rounded down, since a bound that is rounded up is no longer proven.
    mean_bound = tree.total_bound * 10**4 // sum(game.weight_of.values()) / 10**4
    if tree.total_bound == tree.figures.total:
        mean_bound = tree.mean
    rows = {
        "Game": ", ".join([game.name, *_game_phrases(game)]),
        "Options": ", ".join([f"least {figure}", *_option_phrases(tree.options)]),
        "First guess": tree.root.guess,
        "Total": f"{tree.total:,} ({total_bound})",
        "Mean": f"{tree.mean:.4f} (bound {mean_bound:.4f})",
        "Worst": f"{tree.worst} (bound {tree.worst_bound})",
        "Optimal": f"yes, for the {figure}" if tree.optimal else "not proven",
    }
    return "\n".join(f"{label + ':':<13}{value}" for label, value in rows.items())


def _game_phrases(game: Game) -> list[str]:
    rules = game.rules
    secrets = counted(len(game.secrets), "weighted secret" if game.weights else "secret")
    size = f"{lengths_text(rules)} letters"
    if rules.colors:
        size = f"{counted(rules.max_length, 'peg')} and {counted(len(rules.colors), 'colour')}"
    phrases = {
        f"{secrets} of {size}": True,
        counted(len(game.extra_guesses), "extra guess", "extra guesses"): bool(game.extra_guesses),
        "no repeats": rules.no_repeats,
        f"{rules.scoring} scoring": rules.scoring != "matched",
        "an anagram wins": rules.anagram_wins,
        "consistent guesses": rules.guess_rule == "consistent",
        "hard mode": rules.guess_rule == "hard",
    }
    return [phrase for phrase, applies in phrases.items() if applies]


def _option_phrases(options: Options) -> list[str]:
    phrases = {
        f"depth at most {options.max_depth}": options.max_depth is not None,
        f"opening {' '.join(options.opening)}": bool(options.opening),
        f"first guess from a list of {len(options.first_from):,}": bool(options.first_from),
    }
    return [phrase for phrase, applies in phrases.items() if applies]
