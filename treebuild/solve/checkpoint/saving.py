"""Decides when a running build is saved."""

import math
import time
import warnings

from treebuild.errors import InputError
from treebuild.files import shown
from treebuild.solve.budget import Budget
from treebuild.solve.checkpoint.file import CheckpointFile
from treebuild.solve.checkpoint.knowledge import Recorder
from treebuild.solve.runs import Run
from treebuild.text import Remark
from treebuild.tree.model import Node

LEAST_SECONDS, MOST_SECONDS = 1.0, 20.0
# After a signal, positions are gathered for only this long, so that the build ends in a second.
_HURRIED_SECONDS = 0.3


class Checkpoint:
    """Keeps one run of a solver in `file`.

    Past `most_bytes` the smallest positions are left out, since they are the cheapest to redo.
    """

    def __init__(
        self, file: CheckpointFile, remark: Remark | None = None, most_bytes: int = 16 << 20
    ) -> None:
        self._file, self._remark, self._most_bytes = file, remark, most_bytes
        self._has_tree, self._failing = file.tree is not None, False

    def restore(self, run: Run, budget: Budget) -> None:
        """Give `run` what the file knows, and follow it from now on."""
        if self._file.restore(run) and self._remark:
            self._remark(f"Going on from {shown(self._file.path)}.")
        self._run, self._budget = run, budget
        self._recorder = Recorder(run, self._most_bytes)
        self._due = budget.elapsed + LEAST_SECONDS

    def save_if_due(self) -> None:
        """With the first tree, and then at intervals that grow with the time spent."""
        first_tree = not self._has_tree and self._run.trees is not None
        if first_tree or self._budget.elapsed >= self._due:
            began = self._budget.elapsed
            # A periodic save that a signal cuts short is dropped: the last one follows at once.
            self._save(None, 0.0)
            now = self._budget.elapsed
            pause = max(LEAST_SECONDS, now / 4, 20 * (now - began))
            self._due = now + min(pause, MOST_SECONDS)

    def save_last(self, best: Node | None) -> None:
        """`best` is the tree that the build returns, if it returns one."""
        self._failing = False
        self._save(best, _HURRIED_SECONDS)

    def _save(self, best: Node | None, grace: float) -> None:
        run, deadline = self._run, math.inf

        def must_end() -> bool:
            nonlocal deadline
            if self._budget.interrupted:
                deadline = min(deadline, time.monotonic() + grace)
            return time.monotonic() >= deadline

        if best is None and (trees := run.trees) is not None:
            best = run.start.unpack(trees)
        self._has_tree = best is not None
        state = self._recorder.state(best, must_end)
        if self._budget.interrupted and not grace:
            return
        try:
            self._file.write(state)
        except InputError as error:
            if not self._failing:
                say = self._remark or warnings.warn
                say(f"The checkpoint was not saved, but the build goes on. {error}")
            self._failing = True
        else:
            self._failing = False
