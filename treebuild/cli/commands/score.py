"""`treebuild score`"""

from typing import Any

import click

from treebuild.analysis.score import score
from treebuild.cli.options import (
    RULE_OPTIONS,
    json_option,
    load_source,
    pop_game_options,
    unloaded_game_options,
)
from treebuild.cli.output import remark, say, say_json
from treebuild.games.catalog import GAMES


@click.command("score")
@unloaded_game_options
@click.argument("guess")
@click.argument("secret")
@json_option
def command(game_name: str, guess: str, secret: str, as_json: bool, **values: Any) -> None:
    """Print the reply that GUESS gets when the secret is SECRET. No word list is read."""
    options = pop_game_options(values)
    if game_name in GAMES:
        rules = {name: value for name, value in options.items() if name in RULE_OPTIONS}
        reply = score(game_name, guess, secret, remark=remark, **rules)
    else:
        reply = score(load_source(game_name, options), guess, secret)
    (say_json if as_json else say)(reply)
