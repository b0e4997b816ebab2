"""`treebuild score`"""

from typing import Any

import click

from treebuild.cli.options import RULE_OPTIONS, json_option, unloaded_game_options
from treebuild.cli.output import say, say_json
from treebuild.games.catalog import TABLE
from treebuild.games.score import score


@click.command("score")
@unloaded_game_options
@click.argument("guess")
@click.argument("secret")
@json_option
def command(game_name: str, guess: str, secret: str, as_json: bool, **options: Any) -> None:
    """Print the reply that GUESS gets when the secret is SECRET. No word list is read."""
    if game_name != TABLE:
        options = {name: options[name] for name in RULE_OPTIONS}
    reply = score(game_name, guess, secret, **options)
    (say_json if as_json else say)(reply)
