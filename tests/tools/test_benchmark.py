"""The benchmark catches wrong answers and reads the peers. Nothing here depends on speed."""

import json
import sys

import pytest
from click.testing import CliRunner

from tools.benchmark import runs
from tools.benchmark.__main__ import main
from tools.benchmark.peers import PEERS
from tools.benchmark.process import BenchmarkError, Usage, run_process
from tools.benchmark.report import format_row, summarize
from tools.benchmark.runs import Run, Side, check_answers
from tools.benchmark.workloads import select


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def timed(answer, wall=1.0):
    return Run(answer, None, wall, Usage(wall, 1 << 20, peak_is_upper_bound=False))


@pytest.fixture
def benchmark(tmp_path, monkeypatch):
    """Runs the command with scripts standing in for treebuild and for its peer."""

    def invoke(*options, total=5625, optimal=True, replayed=None, peer="echo 5625:6:7"):
        built = json.dumps({"total": total, "optimal": optimal, "nodes": 42})
        verified = json.dumps({"total": replayed or total})
        body = f"if [ $1 = build ]; then echo '{built}'; else echo '{verified}'; fi"
        monkeypatch.setattr(runs, "TREEBUILD", (script(tmp_path / "ours", body),))
        theirs = f"mmstrat={script(tmp_path / 'theirs', peer)}"
        return CliRunner().invoke(main, ["mastermind-4x6", "--json", "--peer", theirs, *options])

    return invoke


def test_right_answers_give_a_row_for_each_side(benchmark):
    result = benchmark("--repeat", "3", "--threads", "1,2")
    assert result.exit_code == 0
    rows = json.loads(result.stdout)["rows"]
    assert [(r["solver"], r["cores"], r["answer"], r["nodes"], len(r["walls"])) for r in rows] == [
        ("treebuild", 1, 5625, 42, 3),
        ("treebuild", 2, 5625, 42, 3),
        ("mmstrat", 1, 5625, None, 3),
    ]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"total": 5626}, "treebuild gave total 5626"),
        ({"total": 5624}, "treebuild gave total 5624"),
        ({"optimal": False}, "without a proof"),
        ({"replayed": 5700}, "does not have the total"),
        ({"peer": "echo 5626:5:9"}, "mmstrat gave total 5626"),
        ({"peer": "echo hello"}, "printed no total"),
        ({"peer": "echo 5625:6:7; exit 4"}, "status 4"),
    ],
)
def test_a_wrong_answer_fails_the_run(benchmark, fault, reason):
    result = benchmark(**fault)
    assert result.exit_code == 1
    assert reason in result.stderr
    assert json.loads(result.stdout)["rows"] == []


@pytest.mark.parametrize(
    ("said", "score", "status"),
    [
        ("It is proven impossible", "= 1000000000", 0),
        ("It is proven impossible", "<= 9", 1),
        ("Traceback", "= 1000000000", 1),
    ],
)
def test_both_sides_must_prove_that_no_tree_fits(tmp_path, monkeypatch, said, score, status):
    (tmp_path / "wordle-guesses-12972.txt").write_text("bills\n")
    monkeypatch.setattr(runs, "TREEBUILD", (script(tmp_path / "ours", f"echo {said} >&2; exit 1"),))
    theirs = script(tmp_path / "theirs", f"echo 'Best first guess score {score}'")
    options = ["all-words-within-5", "--data", str(tmp_path), "--peer", f"wordle={theirs}"]
    assert CliRunner().invoke(main, options).exit_code == status


def test_the_release_is_compared_on_as_many_threads():
    sides = {Side("treebuild"): 2, Side("treebuild", 2): 1, Side("release"): 9, Side("jotto"): 4}
    one, two, *_ = summarize("example", {side: [timed(7, wall)] for side, wall in sides.items()})
    assert (one.release_ratio, one.ratio, two.release_ratio) == (4.5, 2, None)


def test_proofs_with_no_published_total_must_agree():
    [workload] = select(["jotto-350"])
    check_answers(workload, {Side("treebuild"): [timed(1700), timed(1700)]})
    with pytest.raises(BenchmarkError, match="another run gave 1700"):
        check_answers(workload, {Side("treebuild"): [timed(1700)], Side("jotto"): [timed(1701)]})


def test_a_target_may_be_beaten_but_not_missed():
    [workload] = select(["jotto-easy"])
    check_answers(workload, {Side("treebuild"): [timed(30880)], Side("jotto"): [timed(30892)]})
    with pytest.raises(BenchmarkError, match="above the target"):
        check_answers(workload, {Side("treebuild"): [timed(30893)]})


@pytest.mark.parametrize(
    ("name", "output", "total", "nodes"),
    [
        ("wordle", "beta = 9\nBest first guess score = 7920\nNodes used = 26\n", 7920, 26),
        ("mmstrat", "5625:6:7\n", 5625, None),
        ("rust-wordle", "0 6778 trace\n9 7883 tarse > ggggg > EXIT\n7883\n", 7883, None),
        ("jotto-bits", "total 2574, 221 scans, 190 splits\n", 2574, 221),
        ("jotto", "width 0 total 166 mean 3.3200 seconds 0.00\n", 166, None),
    ],
)
def test_peer_output_is_parsed(name, output, total, nodes):
    assert (PEERS[name].total(output), PEERS[name].nodes(output)) == (total, nodes)


def test_a_running_bound_is_not_taken_for_a_total():
    with pytest.raises(BenchmarkError, match="no total"):
        PEERS["rust-wordle"].total("0 6778 trace\n1 7881 ")


def test_ratios_come_from_medians():
    one, two, peer = summarize(
        "example",
        {
            Side("treebuild"): [timed(7, wall) for wall in (2, 90, 4)],
            Side("treebuild", 2): [timed(7, 2.5)],
            Side("jotto"): [timed(None, 40)],
        },
    )
    assert (one.ratio, two.ratio, one.speed_up, two.speed_up) == (10, None, None, 1.6)
    assert ">10.00x" in format_row(one)
    assert ">40.00" in format_row(peer)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")
def test_the_memory_cap_holds():
    finished = run_process([sys.executable, "-c", "bytes(1 << 30)"], address_space=1 << 29)
    assert "MemoryError" in finished.stderr


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["chess"], "no workload 'chess'"),
        (["jotto-200"], "sgb-words.txt is missing"),
        (["--peer", "jotto="], "not a program"),
        (["--threads", "1,0"], "positive counts"),
    ],
)
def test_bad_usage_is_refused_before_any_run(arguments, reason):
    result = CliRunner().invoke(main, arguments, env={"TREEBUILD_SHARED": None})
    assert result.exit_code == 2
    assert reason in result.stderr
