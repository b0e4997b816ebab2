"""What the commands for real games share: reading lines, listing words, and time limits."""

import io
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

import click

from treebuild.cli.output import say
from treebuild.games.game import Game
from treebuild.games.typed import format_guesses
from treebuild.play.manners import masked
from treebuild.play.plans import weighed
from treebuild.text import counted, table_lines

FEW_SECRETS = 10


def typed_lines(prompt: str) -> Iterator[str]:
    """The lines of stdin that are not blank. Only a terminal is shown the prompt."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    while (line := _read_line(prompt)) is not None:
        if line := line.removeprefix("\ufeff").strip():
            yield line


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _read_line(prompt: str) -> str | None:
    if not is_interactive():
        return sys.stdin.readline() or None if sys.stdin else None
    try:
        if sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives input() its arrow keys and history)
            return input(prompt)
        click.echo(prompt, nl=False, err=True)
        return input()
    except (EOFError, KeyboardInterrupt) as end:
        click.echo(err=True)  # Leave the prompt's line.
        if isinstance(end, KeyboardInterrupt):
            raise
        return None


def secrets_left(game: Game, secrets: Sequence[str]) -> str:
    """How many are left, and which if they are few."""
    count = f"{counted(len(secrets), 'secret')} left"
    is_few = 0 < len(secrets) <= FEW_SECRETS
    return f"{count}: {format_guesses(masked(game, secrets))}" if is_few else count


def say_secrets(game: Game, secrets: Sequence[str]) -> None:
    """All of `secrets`. With weights each has a line and its probability, the likeliest first."""
    names = masked(game, secrets)
    if game.weights:
        weights = list(map(weighed(game, secrets).weight_of.__getitem__, secrets))
        whole, ranked = sum(weights), sorted(zip(names, weights, strict=True), key=lambda n: -n[1])
        say("\n".join(table_lines([(name, _percent(w / whole)) for name, w in ranked], "<>")))
        return
    width, line = min(100, shutil.get_terminal_size().columns - 1), ""
    for name in (format_guesses([name]) for name in names):
        if line and len(f"{line} {name}") > width:
            say(line)
            line = ""
        line = f"{line} {name}".lstrip()
    say(line)


def _percent(share: float) -> str:
    return "<0.01%" if 0 < share < 0.0001 else f"{share:.2%}"
