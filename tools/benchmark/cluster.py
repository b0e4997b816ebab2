"""A Dask cluster of one-thread workers that listens on loopback only."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tools.benchmark.process import BenchmarkError, Usage, last_line, reap

# Dask serves HTTP even with no dashboard, and on every interface unless it is told otherwise.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WORKER = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--death-timeout", "30")
START_SECONDS = 60


@dataclass
class Cluster:
    """`usages` has an entry for each of the cluster's processes, once they have ended."""

    address: str = ""
    usages: list[Usage] = field(default_factory=list)


@contextmanager
def local_cluster(workers: int, folder: Path) -> Iterator[Cluster]:
    """A fresh scheduler, with `workers` workers that have all joined it."""
    cluster = Cluster()
    processes: list[subprocess.Popen[bytes]] = []

    def start(ready: str, *arguments: str) -> str:
        log = folder / f"dask-{len(processes)}.log"
        with log.open("wb") as output:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            processes.append(subprocess.Popen(command, stdout=output, stderr=output))
        return _logged_address(processes[-1], log, ready)

    try:
        cluster.address = start("Scheduler at", "scheduler", "--port", "0")
        for _ in range(workers):
            scratch = ("--local-directory", str(folder))
            start("Registered to", "worker", cluster.address, *WORKER, *scratch)
        yield cluster
    finally:
        for process in reversed(processes):
            process.kill()
            if process.returncode is None:
                cluster.usages.append(reap(process))


def _logged_address(process: subprocess.Popen[bytes], log: Path, label: str) -> str:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(rf"{label}: +(tcp://\S+)\n", log.read_text()):
            return found[1]
        time.sleep(0.05)
    raise BenchmarkError(f"Dask did not start: {last_line(log.read_text())}")
