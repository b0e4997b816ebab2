"""Estimates a proof's speed-up on many cores: python -m tools.speedup --help.

The real frontier hands out real units. They run here one at a time, and each report is held back
until a virtual clock says that its worker would have delivered it.
"""

import gc
import heapq
import itertools
import pickle
import statistics
import tempfile
import time
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from tools.benchmark.cluster import local_cluster
from treebuild.cli.options import game_options
from treebuild.games.game import Game
from treebuild.matrix.matrix import Matrix
from treebuild.search.objectives import Method
from treebuild.search.problem import Position
from treebuild.search.structs import NO_CAP
from treebuild.search.units import Report, Unit
from treebuild.solve.cluster.crew import Crew, Member
from treebuild.solve.cluster.pool import Cluster, connected
from treebuild.solve.cluster.remote import BATCH_SECONDS
from treebuild.solve.resources import parse_size
from treebuild.solve.solver import Solver
from treebuild.solve.task import Solution, Task

_TRIPS = 200


class HandOver(NamedTuple):
    """Seconds for a message and its answer: the round trip, and the coordinator's part in it."""

    latency: float
    coordinator: float


@dataclass
class Machine:
    """A worker process, with the times at which its cores are free and its reports are ready."""

    solver: Solver
    cores: list[float]
    reports: list[tuple[float, int, Report]] = field(default_factory=list)
    silent_until: float = 0.0

    @property
    def next_message(self) -> float:
        return max(self.reports[0][0], self.silent_until)


class VirtualCluster(Crew):
    def __init__(self, machines: list[Machine], hand_over: HandOver) -> None:
        super().__init__(None)
        self.clock = self.coordinating = 0.0
        self.durations: list[float] = []
        self._hand_over, self._mark = hand_over, time.process_time()
        self._machines = {
            Member(str(number), len(each.cores), partial(self._run, each), float("inf")): each
            for number, each in enumerate(machines)
        }
        for member in self._machines:
            self.join(member)

    def listen(self) -> None:
        """Wait for the next message, and hand in all that have come by then."""
        self._charge_coordinator(0.0)
        one_way, machines = self._hand_over.latency / 2, self._machines
        sent = min((each.next_message for each in machines.values() if each.reports), default=0.0)
        self.clock = max(self.clock, sent + one_way)
        sent = max(sent, self.clock - one_way)
        for member, machine in machines.items():
            while machine.reports and (leaves := machine.next_message) <= sent:
                ready = list(itertools.takewhile(lambda row: row[0] <= leaves, machine.reports))
                del machine.reports[: len(ready)]
                machine.silent_until = leaves + BATCH_SECONDS * (member.threads > 1)
                batch = pickle.dumps([row[1:] for row in ready])
                self._mark = time.process_time()
                self.receive(member, batch)
                self._charge_coordinator(self._hand_over.coordinator / 2)

    def stop(self) -> None:
        self._charge_coordinator(0.0)

    def timed(self, machine: Machine, unit: Unit) -> tuple[Report, float]:
        began = time.process_time()
        return machine.solver.engine.run(unit), time.process_time() - began

    def _run(self, machine: Machine, batch: bytes) -> None:
        self._charge_coordinator(self._hand_over.coordinator / 2)
        arrives = self.clock + self._hand_over.latency / 2
        for number, unit in pickle.loads(batch):
            report, seconds = self.timed(machine, unit)
            self.durations.append(seconds)
            ends = max(machine.cores[0], arrives) + seconds
            heapq.heapreplace(machine.cores, ends)
            machine.reports.append((ends, number, report))
        machine.reports.sort()
        self._mark = time.process_time()

    def _charge_coordinator(self, extra: float) -> None:
        spent, self._mark = time.process_time() - self._mark + extra, time.process_time()
        self.clock += spent
        self.coordinating += spent


def simulate(
    game: Game, task: Task, cores: int, threads: int, memory: int | None, hand_over: HandOver
) -> tuple[Solution, VirtualCluster]:
    """A whole proof on `cores`. Each `threads` of them share a memo, within `memory` bytes."""
    matrix = Matrix(game)
    machines = [
        Machine(Solver(matrix, threads=1, memory=memory), [0.0] * min(threads, cores - first))
        for first in range(0, cores, threads)
    ]
    solver = Solver(matrix, threads=1)
    cluster = VirtualCluster(machines, hand_over)
    return solver.solve(task, cluster=cluster), cluster


def measure_hand_over(game: Game) -> HandOver:
    """From units that take no time, on a real scheduler and worker on loopback."""
    solver = Solver(Matrix(game), threads=1)
    unit = Unit(Position(np.zeros(1, np.int32), (), NO_CAP), Method.SOLVE)
    with (
        tempfile.TemporaryDirectory() as folder,
        local_cluster(1, Path(folder)) as processes,
        connected(processes.address) as client,
    ):
        cluster, trips = Cluster(client, solver, None, None), []
        while not cluster.count:
            cluster.wait([])
        before = time.process_time()
        for _ in range(_TRIPS):
            began, running = time.perf_counter(), [cluster.submit(unit)]
            while not cluster.wait(running):
                pass
            trips.append(time.perf_counter() - began)
        spent = time.process_time() - before
        cluster.stop()
    return HandOver(statistics.median(trips), spent / _TRIPS)


@click.command()
@game_options
@click.option("--max-depth", type=int, metavar="N")
@click.option("--cores", default="1,16,256", show_default=True, help="The first is the baseline.")
@click.option("--threads", type=click.IntRange(1), default=16, help="Cores that share a memo.")
@click.option("--memory", default="16GB", show_default=True, help="For all the machines together.")
@click.option("--latency", type=float, metavar="SECONDS", help="In place of the measured one.")
def main(
    game: Game, max_depth: int | None, cores: str, threads: int, memory: str, latency: float | None
) -> None:
    """Estimate how long the proof of GAME's least mean takes on a cluster."""
    gc.set_threshold(100_000)  # as in the program
    task, hand_over = Task(max_depth=max_depth), measure_hand_over(game)
    if latency is not None:
        hand_over = hand_over._replace(latency=latency)
    click.echo(
        f"Hand-over: {hand_over.latency * 1000:.1f} ms a message, "
        f"{hand_over.coordinator * 1000:.1f} ms of it in the coordinator."
    )
    click.echo("cores   total  seconds  speed-up    units  median s  work s  busy  coordinator")
    baseline = None
    for count in map(int, cores.split(",")):
        each = parse_size(memory) // -(-count // threads)
        solution, run = simulate(game, task, count, threads, each, hand_over)
        baseline, work = baseline or run.clock, sum(run.durations)
        click.echo(
            f"{count:5} {solution.best.total:7} {run.clock:8.1f} {baseline / run.clock:9.1f} "
            f"{len(run.durations):8} {statistics.median(run.durations):9.3f} {work:7.1f} "
            f"{min(work / count / run.clock, 1):5.0%} {run.coordinating / run.clock:12.0%}"
        )


if __name__ == "__main__":
    main()
