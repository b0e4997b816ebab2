"""Printing: results on stdout and remarks on stderr, alike on every system."""

import io
import os
import sys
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
    import json

    click.echo(json.dumps(value))


def _safe_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def prepare_streams() -> None:
    if sys.platform == "win32":
        _use_utf8()
        _interrupt_when_the_window_closes()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal that lacks a letter shows its escape.
        sys.stdout.reconfigure(errors="backslashreplace")


def drop_unwritten_output() -> None:
    """Keep Python from complaining, as it exits, of output that a closed pipe did not take."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if sys.platform == "win32":
    import _thread
    import ctypes
    import time

    _CLOSE_EVENT = 2
    _SECONDS_TO_CLOSE = 5

    def _use_utf8() -> None:
        """Pipes and files would get the ANSI code page, which holds one alphabet."""
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and not os.environ.get("PYTHONIOENCODING"):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)

    def _on_console_event(event: int) -> bool:
        """Windows ends the process as soon as this returns, so it waits for the tree's saving."""
        if event == _CLOSE_EVENT:
            _thread.interrupt_main()
            time.sleep(_SECONDS_TO_CLOSE)
        return False

    _handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(_on_console_event)

    def _interrupt_when_the_window_closes() -> None:
        ctypes.windll.kernel32.SetConsoleCtrlHandler(_handler, True)
