"""Builds on a real Dask scheduler and worker processes, which listen on loopback only."""

import json
import os
import pickle
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from solve.test_checkpoint_games import GAMES
from tools_needed import lacking, posix_only

import treebuild
from treebuild import (
    ClusterError,
    InputError,
    Interrupted,
    build_tree,
    load_game,
    load_tree,
    verify_tree,
)
from treebuild.matrix.matrix import Matrix
from treebuild.search.objectives import Method
from treebuild.search.problem import Position
from treebuild.search.units import Report, Unit
from treebuild.solve.cluster import crew
from treebuild.solve.cluster.pool import Cluster, connected
from treebuild.solve.solver import Solver
from treebuild.solve.task import Task

pytestmark = pytest.mark.slow

PATIENCE = 60
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WORKER = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--death-timeout", "30")
MASTERMIND, SEVEN = load_game("mastermind"), load_game("mastermind", colors=7)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Processes:
    def __init__(self, folder):
        self.folder, self.started, self.client = folder, [], None
        self.folder.mkdir(exist_ok=True)

    def dask(self, label, *arguments, first_on_path=None):
        log = self.folder / f"{len(self.started)}.log"
        paths = filter(None, [first_on_path, os.environ.get("PYTHONPATH")])
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
        with log.open("wb") as output:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(
                command, stdout=output, stderr=output, cwd=self.folder, env=env
            )
        self.started.append(process)

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(rf"{label}: +(\S+)\n", log.read_text())

        process.address = until(address)[1]
        return process

    def scheduler(self):
        try:
            from distributed import Client
        except ImportError:
            lacking("Dask")
        process = self.dask("Scheduler at", "scheduler", "--port", "0")
        self.address = process.address
        self.client = Client(self.address, set_as_default=False)
        return process

    def worker(self, *arguments, **settings):
        arguments = (self.address, *WORKER, "--local-directory", self.folder, *arguments)
        process = self.dask("Start worker at", "worker", *arguments, **settings)
        until(lambda: process.address in self.client.nthreads())
        return process

    def end(self, process):
        process.kill()
        process.wait(PATIENCE)

    def end_workers(self):
        for process in self.started[1:]:
            self.end(process)
        until(lambda: not self.client.nthreads())

    def close(self):
        if self.client:
            self.client.close(timeout=2)
        for process in self.started:
            self.end(process)

    def engines(self):
        """How many builds hold a matrix and a memo, on all the workers together."""

        def count():
            import gc

            return sum(type(item).__name__ == "Engine" for item in gc.get_objects())

        return sum(self.client.run(count).values())

    def is_working(self, worker):
        keys = self.client.processing().get(worker.address, ())
        return any(key.startswith("treebuild-") for key in keys)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    processes = Processes(tmp_path_factory.mktemp("dask"))
    try:
        processes.scheduler()
        yield processes
    finally:
        processes.close()


@pytest.fixture
def cluster(running):
    yield running
    running.end_workers()


def once_a_worker_reports(act):
    """A `progress` function. Every node after the first tree is the cluster's."""
    counts = set()

    def progress(now):
        if now.total and len(counts) < 2:
            counts.add(now.nodes)
            if len(counts) == 2:
                act()

    return progress


def test_a_proof_survives_the_death_of_every_worker(cluster, tmp_path):
    workers, remarks = [cluster.worker(), cluster.worker()], []

    def remark(text):
        remarks.append(text)
        if "no workers" in text:
            cluster.worker("--nthreads", "2")

    disturb = once_a_worker_reports(lambda: list(map(cluster.end, workers)))
    settings = {"progress": disturb, "remark": remark, "checkpoint": tmp_path / "c", "threads": 1}
    tree = build_tree(SEVEN, exact=True, scheduler=cluster.address, memory="1GB", **settings)
    assert verify_tree(tree).tree.total == tree.total_bound == 11228
    assert ["joined" in text for text in remarks if "join" in text] == [False, True]
    assert build_tree(SEVEN, time=0, checkpoint=tmp_path / "c").optimal
    until(lambda: not cluster.engines())


def test_the_units_of_a_frozen_worker_go_to_another(cluster):
    frozen, remarks = cluster.worker(), []

    def remark(text):
        remarks.append(text)
        if len(remarks) == 1:
            cluster.worker()

    def watch(_):
        if workers.count and not remarks:
            process.suspend()
        return time.monotonic() > deadline

    process = psutil.Process(*cluster.client.run(os.getpid).values())
    solver, deadline = Solver(Matrix(SEVEN), threads=1), time.monotonic() + 3 * PATIENCE
    with connected(cluster.client) as client:
        workers = Cluster(client, solver, None, remark, patience=0.5)
        try:
            solution = solver.solve(Task(), watch=watch, cluster=workers)
        finally:
            workers.stop()
    assert solution.best.total == solution.total_bound == 11228
    assert f"{frozen.address} has not answered" in remarks[0]


def test_of_two_reports_on_an_overdue_unit_the_first_counts():
    class ByHand(crew.Crew):
        def listen(self):
            pass

    workers, slow, quick = ByHand(None), [], []
    late, other = crew.Member("slow", 1, slow.append, -1), crew.Member("quick", 1, quick.append)
    workers.join(late)
    report = workers.submit(Unit(Position(None, (), 1), Method.SOLVE))
    assert not workers.wait([report]) and workers.count == 0
    workers.join(other)
    assert not workers.wait([report]) and slow == quick != []
    [(number, _)] = pickle.loads(slow[0])
    for nodes, member in enumerate([late, other]):
        workers.receive(member, pickle.dumps([(number, Report(nodes=nodes))]))
    assert workers.wait([report]) == [report] and report.result().nodes == 0
    assert not late.overdue and not other.in_hand


def test_another_release_of_dask_is_refused_with_both_versions(cluster, monkeypatch):
    theirs = sys.modules["distributed"].__version__
    monkeypatch.setattr("distributed.__version__", "2023.12.1")
    with pytest.raises(ClusterError, match=f"has Dask {theirs}, but this build has Dask 2023.12.1"):
        build_tree(MASTERMIND, scheduler=cluster.address)


def test_a_client_serves_several_builds_and_each_frees_the_workers(cluster, tmp_path):
    worker, client = cluster.worker(), cluster.client
    tree = build_tree(MASTERMIND, exact=True, scheduler=client)
    assert (tree.total, tree.optimal) == (5625, True)
    tree = build_tree(MASTERMIND, minimize="worst", time=PATIENCE, scheduler=client)
    assert (tree.worst, tree.total, tree.total_bound) == (5, 5626, 5626)
    misses = {"minimize": "misses", "within": 4, "max_depth": 5}
    tree = build_tree(MASTERMIND, **misses, time=PATIENCE, scheduler=client)
    assert (tree.misses, tree.optimal, tree.total) == (539, True, 5627)
    for game in (new_game() for new_game in GAMES.values()):
        tree = build_tree(game, exact=True, scheduler=client)
        assert tree.total == build_tree(game, exact=True).total

    def interrupt(_):
        if cluster.is_working(worker):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(Interrupted):
        build_tree(load_game("jotto"), exact=True, scheduler=client, progress=interrupt)
    until(lambda: not cluster.engines() and not cluster.is_working(worker))

    command = [sys.executable, "-m", "treebuild", "build", "jotto", "--exact", "-o", tmp_path / "t"]
    with subprocess.Popen([*command, "--scheduler", cluster.address]) as process:
        try:
            until(lambda: cluster.is_working(worker))
            assert cluster.engines() == 1
        finally:
            process.kill()
    until(lambda: not cluster.engines())


def test_the_time_limit_holds_with_no_workers(cluster, run, tmp_path):
    options = ("--time", 0.2, "--json", "-o", tmp_path / "t")
    result = run("build", "mastermind", "--scheduler", cluster.address, *options)
    assert result.exit_code == 0 and not json.loads(result.stdout)["optimal"]


def test_a_worker_with_other_sources_is_refused_even_if_it_joins_late(cluster, tmp_path):
    shutil.copytree(Path(treebuild.__file__).parent, tmp_path / "treebuild")
    with (tmp_path / "treebuild" / "search" / "units.py").open("a") as source:
        source.write("# another release\n")
    joined = []

    def join(_):
        if not joined:
            joined.append(cluster.worker(first_on_path=tmp_path))

    with pytest.raises(ClusterError, match=r"has treebuild \S+ \(sources") as late:
        build_tree(MASTERMIND, exact=True, scheduler=cluster.client, progress=join)
    assert joined[0].address in str(late.value) and verify_tree(late.value.tree)
    with pytest.raises(ClusterError, match="Install the same"):
        build_tree(MASTERMIND, time=0, scheduler=cluster.client)


def test_a_worker_without_treebuild_is_refused(cluster, run, tmp_path):
    (tmp_path / "treebuild.py").write_text("raise ModuleNotFoundError('No module treebuild')")
    cluster.worker(first_on_path=tmp_path)
    result = run("build", "mastermind", "--scheduler", cluster.address, "-o", tmp_path / "t")
    assert result.exit_code == 2 and "has no treebuild" in result.stderr


def test_a_worker_keeps_within_what_dask_allows_it(cluster):
    cluster.worker("--memory-limit", "300MB")
    with pytest.raises(ClusterError, match="60% of its --memory-limit is 172 MB"):
        build_tree(MASTERMIND, exact=True, scheduler=cluster.client)


def test_a_lost_scheduler_leaves_the_tree_and_the_checkpoint(tmp_path):
    processes = Processes(tmp_path / "dask")
    try:
        scheduler = processes.scheduler()
        processes.client.close()
        command = [sys.executable, "-m", "treebuild", "build", "mastermind", "--exact"]
        command += ["--scheduler", scheduler.address, "--checkpoint", "c", "-o", "t"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as build:
            try:
                until((tmp_path / "c").exists)
                processes.end(scheduler)
                errors = build.communicate(timeout=PATIENCE)[1]
            finally:
                build.kill()
    finally:
        processes.close()
    assert build.returncode == 2 and "scheduler was lost" in errors and "Traceback" not in errors
    assert load_tree(tmp_path / "t").total >= 5625


@pytest.mark.parametrize("scheme", ["tcp", "tls", "nonsense"])
def test_an_unreachable_scheduler_gets_one_sentence(running, scheme, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        command = [sys.executable, "-m", "treebuild", "build", "mastermind"]
        command += ["--scheduler", f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert result.stderr.startswith("Cannot reach a Dask scheduler")


@pytest.mark.parametrize("scheduler", ["", " ", 8786])
def test_a_scheduler_is_an_address_or_a_client(running, scheduler):
    with pytest.raises(InputError, match="must be an address"):
        build_tree(MASTERMIND, scheduler=scheduler)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install .*\[cluster\]"):
        build_tree(MASTERMIND, scheduler="tcp://127.0.0.1:1")


@posix_only("wait4, with which the benchmark measures its cluster")
def test_the_estimate_runs_the_real_proof_on_a_virtual_clock(running):
    from tools.speedup import HandOver, simulate

    solution, workers = simulate(
        load_game("mastermind", colors=5), Task(), 4, 2, None, HandOver(1000.0, 0.0)
    )
    assert solution.best.total == solution.total_bound == 2463
    assert 1000 < workers.clock < 1001 * len(workers.durations)
