"""`treebuild play`: guess a person's secret."""

import os
from collections.abc import Callable
from typing import Any

import click

from treebuild.analysis.planner import PLAY_SECONDS
from treebuild.cli.dialogue import (
    require_free_stdin,
)
from treebuild.cli.guessing import dialogue_for
from treebuild.cli.options import (
    json_option,
    load_source,
    pop_game_options,
    resource_options,
    time_option,
    unloaded_game_options,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import InputError
from treebuild.play.player import new_player
from treebuild.tree.file import is_mixture, open_tree, shipped_trees
from treebuild.tree.model import DAILY_GUESSES, DAILY_TREE, Tree
from treebuild.tree.sources import GameSource

_MOST_REPLAYED_FIRST = 10_000
# The options that name no list of secrets or guesses, and no other letters.
_DAILY_OPTIONS = {"length", "guess_rule", "exclude", "exclude_secrets", "avoid", "weights"}
_DAILY_OPTIONS |= {"encoding", "sheet", "word_column", "weight_column", "decimal"}


@click.command()
@unloaded_game_options
@click.option("--secret", metavar="WORD", help="Show the whole game against this secret.")
@click.option("--after", default="", metavar="TURNS", help='Start here: "sport=2 spore=3".')
@click.option("--opening", default="", metavar="GUESSES", help="Make these guesses first.")
@click.option("--max-depth", type=int, metavar="N", help="Try to finish within N guesses.")
@click.option("--seed", type=int, help="Draw the same tree from a mixture every time.")
@time_option("How long each search may take, where there is no tree to follow.", PLAY_SECONDS)
@resource_options
@json_option
def command(game_name: str, secret: str | None, as_json: bool, **settings: Any) -> None:
    """Advise each guess, and read the reply that it gets.

    With no list named, 'wordle' is the daily puzzle. Where there is no tree to follow, the advice
    comes from a search. Type 'help' during the game to see how to reply, and how to make a guess of
    your own.
    """
    if as_json and secret is None:
        raise InputError(
            "--json needs --secret, since a game that you type has no single result to print."
        )
    options = pop_game_options(settings)
    if _means_daily(game_name, options):
        source, replay = _daily(options), None
        if settings["max_depth"] is None:
            settings["max_depth"] = DAILY_GUESSES
    else:
        source, replay = _opened(game_name, options)
    # A large tree is replayed while the player thinks about its first guess.
    replays_later = _is_large(source) and secret is None and not settings["after"]
    if replay and not replays_later:
        replay()
    player = new_player(source, **settings, remark=remark)
    if secret is None:
        require_free_stdin()
        dialogue_for(player).run(replay if replays_later else None)
    elif as_json:
        say_json([turn._asdict() for turn in player.play_out(secret)])
    else:
        for guess, reply in player.play_out(secret):
            say(f"{guess} {reply}")
        if answer := player.game.ending.answer(player.adviser.secrets):
            say(f"Answer: {answer}")


def _means_daily(name: str, options: dict[str, Any]) -> bool:
    """Whether this is Wordle with no list of its own, and so the daily puzzle."""
    is_plain = options.keys() <= _DAILY_OPTIONS and options.get("length", "5") == "5"
    return name in ("wordle", DAILY_TREE) and is_plain and not _is_file(name)


def _daily(options: dict[str, Any]) -> GameSource:
    """The shipped tree is for its own game, so under other options only its lists serve."""
    if options.keys() <= {"length"}:
        return DAILY_TREE
    from treebuild.games.load import adjusted

    return adjusted(open_tree(DAILY_TREE)[0].game, remark, **options)


def _is_file(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)


def _opened(name: str, options: dict[str, Any]) -> tuple[GameSource, Callable[[], None] | None]:
    """The game or strategy that `name` stands for, and a tree's replay, which is still to run."""
    is_stored = _is_file(name) or name in shipped_trees()
    if is_stored and not options and not is_mixture(name):
        return open_tree(name)
    return load_source(name, options), None


def _is_large(source: GameSource) -> bool:
    if not isinstance(source, Tree) or not source.figures.histogram:
        return False
    return len(source.game.secrets) > _MOST_REPLAYED_FIRST
