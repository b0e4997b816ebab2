"""The help names every option, and its examples work."""

import json
import re
import shlex

import click
import pytest

from treebuild.cli.main import program

COMMANDS = program.list_commands(click.Context(program))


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
def test_the_first_steps_run(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [run(*args).exit_code for args in examples_in(run().stdout)] == [0] * 4


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_takes_json(name):
    assert any("--json" in each.opts for each in program.get_command(None, name).params)


def test_draw_export_and_host_print_one_json_value(run, tmp_path):
    def printed(*args, **typed):
        return json.loads(run(*args, "--json", **typed).stdout)

    page, paths = str(tmp_path / "tree.html"), run("export", "mastermind").stdout
    assert printed("draw", "mastermind", "-o", page) == {"output": page}
    assert printed("export", "mastermind") == {"format": "paths", "text": paths}
    game = printed("host", "mastermind", "--secret", "1123", input="1123\n")
    assert (game["won"], game["turns"]) == (True, [{"guess": "1123", "reply": "X"}])
    assert game["review"][0]["cost"] == 0
