"""What the commands for real games share: the loop of dialogue, and listing secrets."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import click

from treebuild.analysis.planner import weighed
from treebuild.cli.options import list_files
from treebuild.cli.output import remark, say
from treebuild.errors import InputError
from treebuild.files import STDIN
from treebuild.games.avoiding import masked
from treebuild.games.game import Game
from treebuild.games.typed import format_guesses
from treebuild.text import counted, percent, table_lines

FEW_SECRETS = 10


class Dialogue:
    """Reads a line, obeys it, and goes on. A line that is refused gets a sentence, and no more."""

    prompt = "> "
    quit_words: tuple[str, ...] = ("quit", "exit")
    changed = True  # whether the position is still to be shown

    @property
    def is_over(self) -> bool:
        raise NotImplementedError

    def obey(self, line: str) -> None:
        """Raises InputError to refuse the line."""
        raise NotImplementedError

    def show_position(self) -> None:
        """Called before a line is read, if the position has `changed`."""

    def command_in(self, line: str) -> str | None:
        """`line` as a command, or None if it can only be a reply."""
        return line.lower()

    def why_cut_short(self, refused: bool) -> str:
        """Why piped input that ends here is a failure. Empty if it is none."""
        return "its last line was refused" if refused else ""

    def show_if_changed(self) -> None:
        if self.changed:
            self.changed = False
            self.show_position()

    def converse(self) -> None:
        """Go on until the game is over, `quit` is typed, or the input ends."""
        lines, refused = _typed_lines(self.prompt), False
        while not self.is_over:
            self.show_if_changed()
            line = next(lines, None)
            if line is None and not is_interactive() and (why := self.why_cut_short(refused)):
                raise InputError(f"The input ended before the game did, and {why}.")
            if line is None or self.command_in(line) in self.quit_words:
                return
            try:
                self.obey(line)
                refused = False
            except InputError as error:
                remark(str(error))
                refused = True


def require_free_stdin() -> None:
    if STDIN in list_files():
        raise InputError("You play by typing on standard input, so give the secrets in a file.")


def _typed_lines(prompt: str) -> Iterator[str]:
    """The lines of stdin that are not blank. Only a terminal is shown the prompt."""
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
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
        say_chances((name, weight / whole) for name, weight in ranked)
        return
    import shutil  # slow to load, and few games list their secrets

    width, line = min(100, shutil.get_terminal_size().columns - 1), ""
    for name in (format_guesses([name]) for name in names):
        if line and len(f"{line} {name}") > width:
            say(line)
            line = ""
        line = f"{line} {name}".lstrip()
    say(line)


def say_chances(chances: Iterable[tuple[str, float]]) -> None:
    say("\n".join(table_lines([(name, _percent(chance)) for name, chance in chances], "<>")))


def _percent(share: float) -> str:
    return "<0.01%" if 0 < share < 0.0001 else f"{share:.2%}"


def quality_text(proven: bool, from_file: bool) -> str:
    if not proven:
        return "best found, not proven"
    return "proven best, on the file's word" if from_file else "proven best"


def chance_text(chance: float | None, within: int | None) -> str:
    """A clause to add where a plan may not keep to the game's limit."""
    return "" if chance is None else f"; chance to finish within {within}: {percent(chance)}"
