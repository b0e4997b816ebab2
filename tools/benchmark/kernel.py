"""The scan's cells a second, beside what one core can read from memory."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from treebuild import Game, load_game
from treebuild.matrix.matrix import Matrix
from treebuild.native.layout import address
from treebuild.search.engine import kernels_for
from treebuild.search.memo import Memo
from treebuild.search.structs import EVERY_RULE, NO_CAP, Frame
from treebuild.search.workspace import Workspace

SET_SIZES = (10, 30, 100, 1000)
_SECONDS = 0.5
_NO_EARLY_END = 0xFFFF


class Speed(NamedTuple):
    """A cell is a byte, so cells a second and bytes a second compare directly."""

    what: str
    billions_a_second: float


def measure() -> Iterator[Speed]:
    for name, size in (("memory, 1 GB", 1 << 30), ("cache, 8 MB", 8 << 20)):
        yield Speed(f"reading {name}", size * _calls_a_second(np.ones(size, np.uint8).max) / 1e9)
    yield from _scans("Jotto, full list", load_game("jotto", words="full"))
    yield from _scans("Wordle, easy list, full guesses", load_game("wordle", guesses="full"))


def _calls_a_second(call: Callable[[], object]) -> float:
    call()
    start, calls = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < _SECONDS:
        call()
        calls += 1
    return calls / elapsed


def _scans(name: str, game: Game) -> Iterator[Speed]:
    """Every guess against one seeded set of secrets of each size, and against them all."""
    problem = Matrix(game).problem
    kernels = kernels_for(problem, "total")
    space, count = Workspace(problem, Memo(0), EVERY_RULE), len(problem.weights)
    equal_weights = np.ones(count, np.int64)
    space.search.weights = address(equal_weights)
    for size in (*SET_SIZES, count):
        secrets = np.sort(np.random.default_rng(1).choice(count, size, False)).astype(np.int32)
        position = Frame(secrets=secrets, size=size, turns=NO_CAP, fanout=problem.replies)
        kernels.enter(space.search, position, False)

        def scan(position: Any = position) -> None:
            position.lower = 0
            kernels.scan(space.search, position, _NO_EARLY_END, 0)

        cells = size * problem.columns
        yield Speed(f"{name}: {size:,} secrets", cells * _calls_a_second(scan) / 1e9)
