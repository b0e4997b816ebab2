"""Running one process, and measuring what it used."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
KEPT_OUTPUT = 1 << 16  # answers come last, and one peer prints a line for every step


class BenchmarkError(Exception):
    """A run failed, or its answer is wrong."""


@dataclass(frozen=True)
class Usage:
    """CPU seconds and peak resident bytes.

    A child's peak starts at its parent's size, so for a process that stays smaller than the
    benchmark itself `peak_bytes` is only an upper bound.
    """

    cpu: float
    peak_bytes: int
    peak_is_upper_bound: bool


@dataclass(frozen=True)
class Finished:
    """A process that has ended, with the end of its output."""

    status: int
    stdout: str
    stderr: str
    wall: float
    usage: Usage

    @property
    def timed_out(self) -> bool:
        return self.status == -signal.SIGALRM

    def require_success(self, name: str) -> None:
        if self.status != 0:
            raise BenchmarkError(
                f"{name} ended with status {self.status}: {last_line(self.stderr)}"
            )


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def run_process(
    command: Sequence[str],
    *,
    folder: Path | None = None,
    seconds: float | None = None,
    address_space: int | None = None,
) -> Finished:
    """Run `command` in `folder` until it ends, or for `seconds` at most."""

    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if address_space:
            resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))
        if seconds:
            signal.setitimer(signal.ITIMER_REAL, seconds)  # the timer survives exec

    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=set_limits,
            )
        except OSError as error:
            raise BenchmarkError(f"Cannot run {command[0]}: {error.strerror}.") from error
        with process:
            try:
                usage = reap(process)
            finally:
                process.kill()  # does nothing unless the wait was interrupted
        wall = time.perf_counter() - start
        return Finished(process.returncode, _tail(stdout), _tail(stderr), wall, usage)


def reap(process: subprocess.Popen[bytes]) -> Usage:
    """Wait for `process`, and say what it used."""
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    inherited = used.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Usage(used.ru_utime + used.ru_stime, used.ru_maxrss * MAXRSS_UNIT, inherited)


def _tail(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - KEPT_OUTPUT))
    return file.read().decode(errors="replace")
