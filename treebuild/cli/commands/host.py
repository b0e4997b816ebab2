"""`treebuild host`: hide a secret and score a person's guesses."""

import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import asdict
from typing import Any

import click

from treebuild.analysis.planner import REVIEW_SECONDS
from treebuild.analysis.review import review_game
from treebuild.cli.commands.review import say_review
from treebuild.cli.dialogue import (
    Dialogue,
    chance_text,
    quality_text,
    require_free_stdin,
    say_secrets,
    secrets_left,
)
from treebuild.cli.options import game_or_tree_options, json_option, resource_options, time_option
from treebuild.cli.output import remark, say, say_json
from treebuild.errors import InputError
from treebuild.games.typed import parse_guesses
from treebuild.play.host import Host, new_host
from treebuild.text import counted
from treebuild.tree.sources import GameSource

_HELP = """\
Type a guess, or:
  hint        the best guess here, and how many secrets are left
  list        show the possible secrets
  quit        give up, and see the secret
  guess TEXT  make a guess that is also a command, such as 'list'"""


@click.command()
@game_or_tree_options
@click.option("--seed", type=int, help="Pick the same secret every time.")
@click.option("--hardest", metavar="TREE", help="Pick a secret that takes this tree longest.")
@click.option("--secret", metavar="WORD", help="Hide this secret.")
@click.option("--strict", is_flag=True, help="Refuse a guess that is not in the word lists.")
@click.option("--max-depth", type=int, metavar="N", help="End the game after N guesses.")
@click.option(
    "--review/--no-review", default=True, help="Review the game at its end (the default)."
)
@time_option("How long each search may take, for a hint or the review.", REVIEW_SECONDS)
@resource_options
@json_option
def command(
    game: GameSource,
    seed: int | None,
    hardest: str | None,
    secret: str | None,
    strict: bool,
    max_depth: int | None,
    review: bool,
    as_json: bool,
    **limits: Any,
) -> None:
    """Hide a secret and score your guesses, a line each.

    With --json the dialogue goes to stderr, and the result to stdout.
    """
    if secret is not None and (seed is not None or hardest is not None):
        raise InputError(
            "--secret names the secret, and --seed and --hardest pick one. Give one or the other."
        )
    require_free_stdin()
    host = new_host(
        game, secret, seed=seed, hardest=hardest, strict=strict, max_depth=max_depth, **limits
    )
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        _play(host)
    history = host.history if review else ()
    turns = (
        review_game(game, history, max_depth=max_depth, remark=None, **limits) if history else ()
    )
    if as_json:
        played = [turn._asdict() for turn in host.history]
        result = {"secret": host.secret, "won": host.won, "turns": played}
        say_json(result | {"review": list(map(asdict, turns))})
    elif history:
        say("")
        say_review(host.game, turns)


def _play(host: Host) -> None:
    remark(f"The secret is one of {len(host.possible):,}. Type a guess, 'hint' or 'help'.")
    try:
        Hosting(host).converse()
    finally:
        if host.won:
            say(f"You found '{host.secret}' in {counted(len(host.history), 'guess', 'guesses')}.")
        else:
            say(f"{'No guess is left. ' * host.over}The secret was '{host.secret}'.")


class Hosting(Dialogue):
    """The person guesses, and the program replies."""

    prompt = "guess> "

    def __init__(self, host: Host) -> None:
        self.host = host

    @property
    def is_over(self) -> bool:
        return self.host.over

    def obey(self, line: str) -> None:
        host, game = self.host, self.host.game
        match line.lower().split(maxsplit=1):
            case ["help"] | ["?"]:
                say(_HELP)
            case ["list"]:
                say_secrets(game, host.possible)
            case ["hint"]:
                advice = host.hint()
                quality = quality_text(advice.proven, advice.from_file)
                left = secrets_left(game, host.possible)
                outlook = chance_text(advice.chance, advice.within)
                say(f"{left}. Try '{advice.guess}' ({quality}){outlook}.")
            case ["guess", _] if game.spelled(line) not in game.listed:
                self.score(line.split(maxsplit=1)[1])
            case _:
                self.score(line)

    def score(self, text: str) -> None:
        host, game = self.host, self.host.game
        if game.rules.table:  # A name may be typed bare, or in quotes as `list` shows it.
            text = " ".join(parse_guesses(game, text)) if text[0] in "'\"" else text
        host.guess(text, remark)
        say(" ".join(host.history[-1]))
