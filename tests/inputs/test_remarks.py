"""In Python, what the command line says on stderr is logged."""

import subprocess
import sys

import pytest

import treebuild


def test_a_remark_is_logged_unless_it_is_taken_or_silenced(caplog):
    words, taken = ["crane", "dough", "ox"], []
    game = treebuild.load_game("wordle", words=words, remark=taken.append)
    treebuild.load_game("wordle", words=words, remark=None)
    assert not caplog.records
    treebuild.load_game("wordle", words=words)
    treebuild.parse_position(game, "salet=BBBBB")
    assert [(r.name, r.levelname) for r in caplog.records] == [("treebuild", "WARNING")] * 2
    assert caplog.messages[0] == taken[0] and "'salet'" in caplog.messages[1]


@pytest.mark.slow
def test_a_program_that_sets_up_no_logging_still_hears_it():
    code = "import treebuild; treebuild.load_game('wordle', words=['crane', 'ox'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert "left out 1" in done.stderr
