"""The live line of a search."""

import io
import sys

from treebuild.cli.display import status_display


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_name_is_shown_as_it_is_and_never_read_as_markup(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with status_display() as show:
        show(61, lambda: "[/b] [red]x :smile: \x1b[2J")
    assert "1:01  [/b] [red]x :smile: \\x1b[2J" in terminal.getvalue()
