"""Running a workload on each side in turn, and checking every answer."""

import json
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from tools.benchmark.cluster import local_cluster
from tools.benchmark.peers import NO_TREE, PEERS, RELEASE
from tools.benchmark.process import BenchmarkError, Finished, Usage, run_process
from tools.benchmark.workloads import Workload
from treebuild.errors import ImpossibleError, OutOfTimeError

TREEBUILD = (sys.executable, "-m", "treebuild")
PROOF_COMMANDS = ("certify", "verify")


@dataclass(frozen=True)
class Settings:
    """What the command line chose. `peers` maps a peer's name to its program."""

    data: Path | None = None
    peers: Mapping[str, Path] = field(default_factory=dict)
    repeat: int = 1
    threads: Sequence[int] = ()
    workers: Sequence[int] = ()
    peer_limit: float | None = None


@dataclass(frozen=True)
class Side:
    """A solver on so many threads, or on a cluster of so many workers."""

    solver: str
    cores: int = 1
    on_cluster: bool = False


@dataclass(frozen=True)
class Run:
    """One timed run. `answer` is None if a limit stopped it, and `wall` then a lower bound."""

    answer: int | None
    nodes: int | None
    wall: float
    usage: Usage


def run_workload(workload: Workload, settings: Settings) -> dict[Side, list[Run]]:
    """Every side's runs. The sides alternate, so that a drift in speed falls on all alike."""
    with tempfile.TemporaryDirectory(prefix="treebuild-benchmark-") as folder:
        bench = Bench(workload, settings, Path(folder))
        bench.write_lists()
        bench.warm_up()
        if workload.seconds_for_target:
            bench = bench.with_target()
            workload = bench.workload
        sides = bench.sides()
        runs: dict[Side, list[Run]] = {side: [] for side in sides}
        for _ in range(settings.repeat):
            for side, run in sides.items():
                runs[side].append(run())
                check_answers(workload, runs)
    return runs


def check_answers(workload: Workload, runs: Mapping[Side, Sequence[Run]]) -> None:
    """Every answer must be right; where none is published, all proofs must agree."""
    answers = [(side, run.answer) for side in runs for run in runs[side] if run.answer is not None]
    for side, answer in answers:
        said = f"{side.solver} gave {workload.figure} {answer}"
        if not workload.is_proof:
            if workload.expected is not None and answer > workload.expected:
                raise BenchmarkError(f"{said}, above the target of {workload.expected}.")
        elif workload.expected not in (None, answer):
            raise BenchmarkError(f"{said}, but the optimum is {workload.expected}.")
        elif answer != answers[0][1]:
            raise BenchmarkError(f"{said}, but another run gave {answers[0][1]}.")


@dataclass(frozen=True)
class Bench:
    """A workload with a scratch folder for its lists and its tree."""

    workload: Workload
    settings: Settings
    folder: Path

    @property
    def tree(self) -> str:
        return str(self.folder / "tree.msgpack")

    @property
    def release(self) -> tuple[str, ...]:
        return (str(self.settings.peers[RELEASE]),) if RELEASE in self.settings.peers else ()

    def write_lists(self) -> None:
        for key, words in self.workload.lists.items():
            path = self._list_path(key)
            path.parent.mkdir(exist_ok=True)
            path.write_text("\n".join(words.read(self.settings.data)) + "\n", encoding="utf-8")

    def warm_up(self) -> None:
        """Fill the compile cache with the kernels of this very game."""
        for program in (TREEBUILD, *([self.release] if self.release else [])):
            finished = self._build(program, "--time 1", "--threads", "1")
            if finished.status not in (OutOfTimeError.exit_status, ImpossibleError.exit_status):
                finished.require_success("treebuild")
        if self.workload.certifies:
            proof = str(self.folder / "tree.proof")
            for words in (("certify", "mastermind", "-o", proof), ("verify", "mastermind")):
                run_process([*TREEBUILD, *words]).require_success("treebuild")

    def with_target(self) -> "Bench":
        """The workload of reaching the total that the release has after its seconds."""
        seconds = f"--time {self.workload.seconds_for_target}"
        total = _summary(
            self._build(self.release or TREEBUILD, seconds, "--threads", "1"), "build"
        )["total"]
        stop = f"--stop-at {total} --time 600"
        return replace(self, workload=replace(self.workload, stop=stop, expected=total))

    def sides(self) -> dict[Side, Callable[[], Run]]:
        settings, peer = self.settings, self.workload.peer
        sides: dict[Side, Callable[[], Run]] = {}
        for count in settings.threads or (() if settings.workers else (self.workload.threads,)):
            sides[Side("treebuild", count)] = partial(self.run_treebuild, "--threads", str(count))
        for count in settings.workers:
            sides[Side("treebuild", count, on_cluster=True)] = partial(self.run_cluster, count)
        for command in PROOF_COMMANDS if self.workload.certifies else ():
            count = min(settings.threads or [self.workload.threads])
            sides[Side(command, count)] = partial(self.run_proof_command, command, count)
        if peer and peer in settings.peers:
            sides[Side(peer)] = partial(self.run_peer, peer)
        if self.release:
            count = min(settings.threads or [self.workload.threads])
            run = partial(self.run_treebuild, "--threads", str(count), program=self.release)
            sides[Side(RELEASE, count)] = run
        return sides

    def run_treebuild(self, *options: str, program: Sequence[str] = ()) -> Run:
        finished = self._build(program or TREEBUILD, self.workload.stop, *options)
        asks_for_fit = self.workload.figure == "fits"
        # A crash has that status too.
        if (
            asks_for_fit
            and finished.status == ImpossibleError.exit_status
            and "proven impossible" in finished.stderr
        ):
            return Run(0, None, finished.wall, finished.usage)
        summary = _summary(finished, "treebuild build")
        if self.workload.is_proof and not asks_for_fit and summary["optimal"] is not True:
            raise BenchmarkError("treebuild ended without a proof.")
        figure = "worst" if asks_for_fit else self.workload.figure
        replay = run_process([*TREEBUILD, "verify", self.tree, "--json"])
        if _summary(replay, "treebuild verify")[figure] != summary[figure]:
            raise BenchmarkError(f"treebuild's tree does not have the {figure} that it printed.")
        answer = 1 if asks_for_fit else summary[figure]
        return Run(answer, summary.get("nodes"), finished.wall, finished.usage)

    def run_proof_command(self, command: str, threads: int) -> Run:
        """`certify` the tree of the last build, or `verify` that proof."""
        option, figure = (
            ("-o", "total_bound") if command == "certify" else ("--proof", "checked_total_bound")
        )
        arguments = self.tree, option, str(self.folder / "tree.proof"), "--threads", str(threads)
        finished = run_process([*TREEBUILD, command, *arguments, "--json"])
        answer = _summary(finished, f"treebuild {command}")[figure]
        return Run(answer, None, finished.wall, finished.usage)

    def run_cluster(self, workers: int) -> Run:
        """A run on new workers, which remember nothing. Usage is summed over all processes."""
        with local_cluster(workers, self.folder) as cluster:
            run = self.run_treebuild("--threads", "1", "--scheduler", cluster.address)
        parts = [run.usage, *cluster.usages]
        cpu, peak = sum(part.cpu for part in parts), sum(part.peak_bytes for part in parts)
        return replace(run, usage=Usage(cpu, peak, peak_is_upper_bound=True))

    def run_peer(self, name: str) -> Run:
        peer = PEERS[name]
        arguments = self._arguments(f"{peer.arguments} {self.workload.peer_arguments}")
        finished = run_process(
            [str(self.settings.peers[name]), *arguments],
            folder=self.folder,
            seconds=self.settings.peer_limit,
            address_space=peer.address_space,
        )
        if peer.met_a_limit(finished):
            return Run(None, None, finished.wall, finished.usage)
        finished.require_success(name)
        total = peer.total(finished.stdout)
        answer = int(total < NO_TREE) if self.workload.figure == "fits" else total
        return Run(answer, peer.nodes(finished.stdout), finished.wall, finished.usage)

    def _build(self, program: Sequence[str], stop: str, *options: str) -> Finished:
        Path(self.tree).unlink(missing_ok=True)
        arguments = self._arguments(f"{self.workload.build} {stop}")
        return run_process([*program, "build", *arguments, *options, "--json", "-o", self.tree])

    def _arguments(self, text: str) -> list[str]:
        lists = self.workload.lists
        return [str(self._list_path(word)) if word in lists else word for word in text.split()]

    def _list_path(self, key: str) -> Path:
        fixed = PEERS[self.workload.peer].fixed_paths if self.workload.peer else {}
        return self.folder / fixed.get(key, f"{key.lower()}.txt")


def _summary(finished: Finished, name: str) -> Any:
    finished.require_success(name)
    try:
        return json.loads(finished.stdout)
    except ValueError as error:
        raise BenchmarkError(f"{name} printed no JSON.") from error
