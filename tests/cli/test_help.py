"""The help names every option, and its examples work."""

import re
import shlex
from pathlib import Path

import click
import pytest

from treebuild.cli.main import program

COMMANDS = program.list_commands(click.Context(program))
WORDS = "crane slate joker mover sport spare react"


def examples_in(text):
    lines = re.findall(r"^  treebuild (.*?)(?:  .*)?$", text, re.M)
    return list(map(shlex.split, lines))


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_each_option_once_under_a_heading_and_ends_with_two_examples(run, name):
    shown, command = run(name, "--help").stdout, program.get_command(None, name)
    flags = [each.opts[-1] for each in command.params if isinstance(each, click.Option)]
    listed = re.findall(r"^  (?:-\w, )?(--[\w-]+)", shown.partition("Options:")[2], re.M)
    assert sorted(listed) == sorted([*flags, "--help"])
    assert max(len(re.findall(r"^  -", part, re.M)) for part in shown.split("\n\n")) <= 14
    first, second = examples_in(shown.partition("\nExamples:\n")[2])
    for word, *args in (first, second):
        assert word == name and command.make_context(name, args)


def test_the_bare_program_shows_where_to_start(run):
    result = run()
    assert result.exit_code == 0 and ["play", "wordle"] in examples_in(result.stdout)
    assert set(COMMANDS) <= set(run("--help").stdout.split())


@pytest.mark.slow
def test_the_examples_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my-words.txt").write_text(WORDS.replace(" ", "\n"), encoding="utf-8")
    examples = examples_in(run().stdout)
    for name in sorted(COMMANDS, key=lambda name: name in ("verify", "import")):
        examples += examples_in(run(name, "--help").stdout)
    for name, *args in examples:
        if name == "import":
            run("export", "mine.msgpack", "-o", "tree.txt")
        is_long = name in ("build", "opening", "review") and "--exact" not in args
        result = run(name, *args, *["--time", 0.1] * is_long)
        assert result.exit_code == 0, (name, args, result.stderr)
