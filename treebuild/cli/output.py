"""The ways to print: results on stdout, and remarks on stderr."""

import json
from contextlib import suppress

import click

from treebuild.text import printable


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
