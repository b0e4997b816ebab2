import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from treebuild.cli.main import program


@pytest.fixture(scope="session")
def shared():
    """The folder of outside word lists and trees, which the repository does not hold."""
    folder = os.environ.get("TREEBUILD_SHARED")
    if not folder or not Path(folder).is_dir():
        pytest.skip("TREEBUILD_SHARED does not name the folder of outside data")
    return Path(folder)


@pytest.fixture(scope="session")
def run():
    """Run the program in this process. An error that it does not handle fails the test."""

    def run_program(*args, input=""):
        words = [str(arg) for arg in args]
        return CliRunner().invoke(program, words, input=input, catch_exceptions=False)

    return run_program
