"""What the commands for real games share: reading lines, listing words, and time limits."""

import io
import math
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import click

from treebuild.cli.options import Command
from treebuild.cli.output import say
from treebuild.errors import InputError
from treebuild.text import counted, quoted

FEW_SECRETS = 10


def _positive_seconds(text: str | float) -> float:
    # `click.FloatRange` would let `nan` through.
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise ValueError(f"{quoted(str(text))} is not a positive number of seconds.")


def time_option(help_text: str, default: float | None = None) -> Callable[[Command], Command]:
    """`--time`, passed on as `seconds`."""
    return click.option(
        "--time",
        "seconds",
        type=_positive_seconds,
        metavar="SECONDS",
        default=default,
        show_default=True,
        help=help_text,
    )


def time_limit(seconds: float | None, exact: bool, default: float) -> float | None:
    """The limit that `--time` and `--exact` ask for; None is no limit."""
    if exact and seconds is not None:
        raise InputError("--exact has no time limit, so it cannot be used with --time.")
    return None if exact else seconds or default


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


def secrets_left(secrets: Sequence[str]) -> str:
    """How many are left, and which if they are few."""
    count = f"{counted(len(secrets), 'secret')} left"
    return f"{count}: {' '.join(secrets)}" if 0 < len(secrets) <= FEW_SECRETS else count


def say_words(words: Sequence[str]) -> None:
    width = min(100, shutil.get_terminal_size().columns - 1)
    for line in textwrap.wrap(" ".join(words), max(20, width), break_long_words=False):
        say(line)
