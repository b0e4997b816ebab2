"""Shows a running search on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from treebuild.cli.output import remark
from treebuild.solve.progress import Progress
from treebuild.text import amount, gap_share, printable

# A build that ends sooner shows nothing, and does not load the display.
_QUIET_SECONDS = 0.5
_FIRST_LINE_SECONDS = 5.0
_MOST_SECONDS_BETWEEN_LINES = 300.0


def _figures(now: Progress, for_worst: bool) -> str:
    if now.total is None:
        return f"no tree yet; worst at least {now.worst_bound}"
    gap = gap_share(now.total, now.total_bound) if now.total_bound < now.total else "0"
    total = f"total {amount(now.total)} (bound {amount(now.total_bound)}, gap {gap})"
    worst = f"worst {now.worst} (bound {now.worst_bound})"
    if now.misses is not None:
        misses = f"misses {amount(now.misses)} (bound {amount(now.misses_bound)})"
        return f"{misses}; total {amount(now.total)}"
    return "; ".join([worst, total] if for_worst else [total, worst])


@contextmanager
def display(for_worst: bool) -> Iterator[Callable[[Progress], None]]:
    with status_display() as show:
        yield lambda now: show(now.seconds, lambda: _figures(now, for_worst))


@contextmanager
def stage_display() -> Iterator[Callable[[str, int, int], None]]:
    """For the writing or the check of a proof: what is being done, and how much of it."""
    began = time.monotonic()

    def watch(doing: str, done: int, whole: int) -> None:
        share = f": {done:,} of {whole:,}" if whole > 1 else ""
        show(time.monotonic() - began, lambda: doing + share)

    with status_display() as show:
        yield watch


@contextmanager
def status_display() -> Iterator[Callable[[float, Callable[[], str]], None]]:
    """A live line on a terminal. Elsewhere, a line at longer and longer intervals.

    It is given the seconds spent, and a function for the text that follows them.
    """
    live = bool(sys.stderr and sys.stderr.isatty())
    due = _QUIET_SECONDS if live else _FIRST_LINE_SECONDS
    write: Callable[[str], object] | None = None if live else remark

    def show(seconds: float, text: Callable[[], str]) -> None:
        nonlocal due, write
        if seconds >= due:
            with suppress(OSError):
                write = write or _spinner(stack)
                write(f"{int(seconds) // 60}:{int(seconds) % 60:02}  {text()}")
            due = seconds + (0.1 if live else min(seconds, _MOST_SECONDS_BETWEEN_LINES))

    stack = ExitStack()
    try:
        yield show
    finally:
        # The terminal may have been closed, and the tree is still to be saved.
        with suppress(OSError):
            stack.close()


def _spinner(stack: ExitStack) -> Callable[[str], object]:
    """The one use of rich. It is handed Text, since it would read a string as its markup."""
    from rich.console import Console
    from rich.text import Text

    status = stack.enter_context(Console(stderr=True).status(""))
    return lambda line: status.update(Text(printable(line)))
