"""Medians and ratios of a workload's runs, and the table that shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median, median_low

from tools.benchmark.peers import RELEASE
from tools.benchmark.runs import PROOF_COMMANDS, Run, Side

LAYOUT = "{:<19} {:<21} {:>7} {:>9} {:>9} {:>14} {:>8}  {}"
HEADING = LAYOUT.format("workload", "solver", "answer", "wall s", "CPU s", "nodes", "peak MB", "")


@dataclass(frozen=True)
class Row:
    """The medians of one side.

    `ratio` is the peer's wall time over this one, for one thread against one thread only.
    `release_ratio` is the same for the release, on as many threads as this side.
    `speed_up` is against the first count of threads, or of workers.
    `build_ratio` is the wall time of `certify` or `verify` over that of the build.
    """

    workload: str
    solver: str
    cores: int
    on_cluster: bool
    answer: int | None
    wall: float
    walls: list[float]
    wall_is_lower_bound: bool
    cpu: float
    nodes: int | None
    peak_bytes: int
    peak_is_upper_bound: bool
    ratio: float | None
    ratio_is_lower_bound: bool
    speed_up: float | None
    release_ratio: float | None
    build_ratio: float | None


def summarize(workload: str, runs: Mapping[Side, Sequence[Run]]) -> list[Row]:
    wall = {side: median(run.wall for run in runs[side]) for side in runs}
    stopped = {side for side in runs if any(run.answer is None for run in runs[side])}
    own_sides = ("treebuild", RELEASE, *PROOF_COMMANDS)
    peer = next((side for side in runs if side.solver not in own_sides), None)

    def row(side: Side) -> Row:
        own = runs[side]
        rival = peer if side == Side("treebuild") else None
        first = next(s for s in runs if (s.solver, s.on_cluster) == (side.solver, side.on_cluster))
        release = Side(RELEASE, side.cores)
        is_matched = side == Side("treebuild", side.cores) and release in runs
        build = Side("treebuild", side.cores)
        is_of_proof = side.solver in PROOF_COMMANDS and build in runs
        return Row(
            workload=workload,
            solver=side.solver,
            cores=side.cores,
            on_cluster=side.on_cluster,
            answer=_middle([run.answer for run in own]),
            wall=wall[side],
            walls=[run.wall for run in own],
            wall_is_lower_bound=side in stopped,
            cpu=median(run.usage.cpu for run in own),
            nodes=_middle([run.nodes for run in own]),
            peak_bytes=median_low(run.usage.peak_bytes for run in own),
            peak_is_upper_bound=any(run.usage.peak_is_upper_bound for run in own),
            ratio=wall[rival] / wall[side] if rival else None,
            ratio_is_lower_bound=rival in stopped,
            speed_up=wall[first] / wall[side] if side != first else None,
            release_ratio=wall[release] / wall[side] if is_matched else None,
            build_ratio=wall[side] / wall[build] if is_of_proof else None,
        )

    return [row(side) for side in runs]


def _middle(values: Sequence[int | None]) -> int | None:
    known = [value for value in values if value is not None]
    return median_low(known) if known else None


def format_row(row: Row) -> str:
    unit = ("worker" if row.on_cluster else "thread") + "s" * (row.cores > 1)
    return LAYOUT.format(
        row.workload,
        f"{row.solver}, {row.cores} {unit}" if row.solver == "treebuild" else row.solver,
        "-" if row.answer is None else row.answer,
        ">" * row.wall_is_lower_bound + f"{row.wall:.2f}",
        f"{row.cpu:.2f}",
        "-" if row.nodes is None else f"{row.nodes:,}",
        "<" * row.peak_is_upper_bound + f"{row.peak_bytes / 2**20:,.0f}",
        ", ".join(_comparisons(row)),
    ).rstrip()


def _comparisons(row: Row) -> list[str]:
    notes = []
    if row.ratio is not None:
        notes.append(">" * row.ratio_is_lower_bound + f"{row.ratio:.2f}x the peer's speed")
    if row.release_ratio is not None:
        notes.append(f"{row.release_ratio:.2f}x the release's speed")
    if row.build_ratio is not None:
        notes.append(f"{row.build_ratio:.2f}x the build's time")
    if row.speed_up is not None:
        notes.append(f"speed-up {row.speed_up:.2f}")
    if row.wall_is_lower_bound:
        notes.append("stopped by its time or memory limit")
    return notes
