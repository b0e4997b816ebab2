"""Skipping the tests that need another program, except where CI requires them."""

import os
import shutil

import pytest


def lacking(name):
    if os.environ.get("TREEBUILD_REQUIRE_TOOLS") == "1":
        pytest.fail(f"{name} is required, and is not installed")
    pytest.skip(f"{name} is not installed")


def program(*names):
    """The path of the first of `names` that is on PATH."""
    return next(filter(None, map(shutil.which, names)), None) or lacking(names[0])
