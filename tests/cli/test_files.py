"""Nothing is lost: outputs, closed pipes, and the way errors reach the user."""

import errno
import io
import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner
from tools_needed import link, posix_only

from treebuild.cli import options, output
from treebuild.errors import ImpossibleError, InputError, OutOfTimeError
from treebuild.files import check_writable, write_atomically

PROGRAM = [sys.executable, "-m", "treebuild"]


def test_unwritable_paths_are_found_and_leave_nothing(tmp_path):
    (tmp_path / "file").write_text("kept")
    for path, reason in [
        (tmp_path, "is a folder"),
        (f"{tmp_path}/new/", "is a folder"),
        (tmp_path / "missing" / "tree", "folder does not exist"),
        (tmp_path / "file" / "tree", "Cannot write"),
        ("nul\0byte", "Cannot write"),
    ]:
        with pytest.raises(InputError, match=reason):
            check_writable(path)
    check_writable(tmp_path / "file")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file", "kept")]


@posix_only("a limit on a name that does not depend on its folder")
def test_a_name_may_be_as_long_as_the_system_allows(tmp_path):
    check_writable(tmp_path / ("x" * 250))
    with pytest.raises(InputError, match="too long"):
        check_writable(tmp_path / ("x" * 300))


@pytest.mark.parametrize("name", ["words", "soft", "hard", "folder/../words"])
def test_an_input_is_never_the_output_under_any_name(tmp_path, name):
    words = tmp_path / "words"
    words.write_text("crane")
    (tmp_path / "folder").mkdir()
    (tmp_path / "hard").hardlink_to(words)
    if name == "soft":
        link(tmp_path / name, words)
    with pytest.raises(InputError, match="is an input"):
        check_writable(tmp_path / name, [words])


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch, step, failure):
    def fail(*_):
        raise failure

    path = tmp_path / "tree"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(InputError if isinstance(failure, OSError) else KeyboardInterrupt):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


@posix_only("permission bits")
def test_writing_keeps_links_and_permissions(tmp_path):
    path = tmp_path / "tree"
    path.write_bytes(b"old")
    path.chmod(0o600)
    write_atomically(link(tmp_path / "link", path), b"new")
    assert (tmp_path / "link").is_symlink() and path.read_bytes() == b"new"
    assert path.stat().st_mode & 0o777 == 0o600


@posix_only("a pipe in a folder")
def test_a_pipe_is_written_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_writable(pipe)
        write_atomically(pipe, b"tree")
        assert reader.read() == b"tree" and pipe.is_fifo()


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [*PROGRAM, "score", "jotto", "sport", "mover"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("error", "status", "sentence"),
    [
        (ImpossibleError("No tree fits."), 1, "No tree fits."),
        (InputError("Bad \x1b[2J file."), 2, "Bad \\x1b[2J file."),
        (OutOfTimeError("Time ran out."), 3, "Time ran out."),
        (KeyboardInterrupt(), 130, "Interrupted."),
        (OSError(errno.ENOSPC, "No space left"), 2, "Input or output failed: No space left."),
    ],
)
def test_errors_become_a_sentence_and_a_status(run, error, status, sentence):
    class FailingInput(io.BytesIO):
        def read(self, size=-1):
            if size:
                raise error
            return b""

    result = run("build", "jotto", "--words", "-", input=FailingInput())
    assert (result.exit_code, result.stdout, result.stderr) == (status, "", sentence + "\n")


@pytest.mark.parametrize("args", [["nothing"], ["score"], ["verify", "--jsn"], ["score", "chess"]])
def test_bad_usage_is_one_line(run, args):
    result = run(*args)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)


def test_a_file_without_its_option_is_told_the_option(run):
    assert "--table" in run("build", "key", "plants.csv").stderr
    assert "--table" not in run("inspect", "mastermind", "plants.csv").stderr


def test_game_options_read_stdin_and_name_their_files(tmp_path):
    @click.command()
    @options.game_options
    def command(game):
        assert options.list_files() == ["-", str(tmp_path / "old")]
        output.say(" ".join(game.secrets))

    (tmp_path / "old").write_text("dough\n")
    args = ["wordle", "--words", "-", "--exclude", str(tmp_path / "old")]
    result = CliRunner().invoke(command, args, input="FJORD\ndough\ncrane\n".encode("utf-16"))
    assert result.stdout == "crane fjord\n"
    assert "1 excluded ('dough')" in result.stderr
