"""The `treebuild` program: finds the command, and turns errors into a sentence and a status."""

import importlib
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from treebuild import __version__
from treebuild.cli.help import COMMANDS, HelpedCommand, write_commands, write_first_steps
from treebuild.cli.output import drop_unwritten_output, prepare_streams, remark, say
from treebuild.errors import TreebuildError
from treebuild.files import is_closed_pipe

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_tree" if cmd_name == "import" else cmd_name
        command = importlib.import_module(f"treebuild.cli.commands.{module}").command
        return HelpedCommand(cmd_name, command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        write_commands(formatter)
        write_first_steps(formatter)

    def main(self, args: Sequence[str] | None = None, *_: Any, **__: Any) -> NoReturn:
        # Click's own `main` gives status 1, which here means "no", to Ctrl-C and a closed pipe.
        sys.exit(_status_of(list(sys.argv[1:] if args is None else args)))


@click.group(
    cls=_Program,
    invoke_without_command=True,
    subcommand_metavar="COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="treebuild")
@click.pass_context
def program(context: click.Context) -> None:
    """Optimal strategies for guessing games such as Wordle, Jotto and Mastermind, with proofs."""
    if context.invoked_subcommand is None:
        formatter = context.make_formatter()
        formatter.write_text(program.help or "")
        write_first_steps(formatter)
        formatter.write_paragraph()
        formatter.write_text("'treebuild --help' lists every command.")
        say(formatter.getvalue().rstrip())


def _status_of(args: list[str]) -> int:
    try:
        _invoke(args)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        return _fail(_usage_sentence(error), BAD_INPUT)
    except TreebuildError as error:
        return _fail(str(error), error.exit_status)
    except (KeyboardInterrupt, click.Abort):
        return _fail("Interrupted.", INTERRUPTED)
    except MemoryError:
        return _fail("There is not enough memory for this. Try a smaller game.", BAD_INPUT)
    except OSError as error:
        if is_closed_pipe(error):
            return PIPE_CLOSED
        where = f" ({error.filename})" if error.filename else ""
        return _fail(f"Input or output failed: {error.strerror or error}{where}.", BAD_INPUT)
    return 0


def _invoke(args: list[str]) -> None:
    with program.make_context("treebuild", args) as context:
        program.invoke(context)
    if sys.stdout:
        sys.stdout.flush()


def _usage_sentence(error: click.ClickException) -> str:
    message = " ".join(error.format_message().split())
    context = getattr(error, "ctx", None)
    stop = "" if message.endswith((".", "?", "?)")) else "."
    if context and "extra argument" in message and "table" in context.params:
        stop += " Give a word list with --words, and a table with --table."
    return f"{message}{stop} See '{context.command_path} --help'." if context else message


def _fail(message: str, status: int) -> int:
    remark(message)
    return status


def main() -> None:
    # No linear algebra is done, and starting its threads takes longer than a small build.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        program.main()
    finally:
        drop_unwritten_output()
