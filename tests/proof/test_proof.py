"""`certify` and `verify --proof`: true bounds are proven, and nothing else is taken for proven."""

import itertools
import json
import lzma
import math
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import plain_solver
import pytest
from proof_cases import case

import treebuild
from treebuild import VerificationError, build_tree, certify, load_game, save_tree, verify_tree
from treebuild.games.game import Game
from treebuild.games.rules import WIN, Rules
from treebuild.proof.checker.replies import numbered_replies
from treebuild.proof.format import (
    MAX_BYTES,
    Proof,
    Section,
    Symmetry,
    check_subject,
    load_proof,
    subject_of,
)
from treebuild.proof.verify import check_proof
from treebuild.proof.writer.certify import ProofWriter
from treebuild.solve.resources import Allowance
from treebuild.solve.solver import Tuning
from treebuild.tree.envelope import seal, unseal
from treebuild.tree.file import shipped_proofs
from treebuild.tree.model import Options

pytestmark = pytest.mark.slow  # Whichever runs first compiles the checker.
DATA = Path(__file__).parents[1] / "files" / "stored"
CHECKER = Path(treebuild.__file__).parent / "proof" / "checker"
SEEDS = int(os.environ.get("TREEBUILD_SEEDS", "80"))
CODES = ("mastermind", "--pegs", 3, "--colors", 4)


def words(count, length=4):
    listed = load_game("jotto", length=length).secrets
    return random.Random(count).sample([word for word in listed if word < "c"], count)


def jotto(count=60, **options):
    return load_game("jotto", words=words(count), **options)


@pytest.fixture(scope="module")
def files(tmp_path_factory, run):
    """A small game's optimal tree, and its proof."""
    folder = tmp_path_factory.mktemp("proof")
    tree, proof = folder / "tree", folder / "proof"
    assert run("build", *CODES, "-o", tree, "--exact").exit_code == 0
    assert run("certify", tree, "-o", proof).exit_code == 0
    return tree, proof


def test_proofs_reach_the_plain_solvers_figures():
    for seed in [*range(SEEDS), 203, 647]:  # In those two, an endgame bars guesses.
        known = case(seed)
        total = 0 if known.total == math.inf else known.total
        assert known.check(known.proof) == (total, known.worst), seed


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (lambda: jotto(110), {}),
        (lambda: jotto(guess_rule="consistent"), {"minimize": "worst"}),
        (lambda: jotto(guess_rule="ultra", guesses=words(90)), {"opening": "able"}),
        (lambda: replace(jotto(), weights=tuple(n**3 for n in range(60))), {"max_depth": 7}),
        (lambda: replace(jotto(), weights=tuple(range(7, 67))), {"first_from": words(5)}),
        (lambda: load_game("wordle", words=words(90), guess_rule="hard"), {"minimize": "worst"}),
        (lambda: load_game("wordle", words=words(40), guesses="easy"), {}),
        (lambda: load_game("bulls-and-cows", pegs=3, colors=6), {}),
        (lambda: treebuild.define_game(range(25), lambda g, s: g < s), {"minimize": "worst"}),
    ],
)
def test_the_solvers_optimum_is_proven_and_no_more(game, options):
    tree = build_tree(game(), **options, exact=True, threads=1)
    proof = certify(tree, threads=2)
    checked = verify_tree(tree, proof=proof, threads=2)
    assert checked.optimal_checked and not checked.claimed[tree.worst_bound > 1 :]
    assert tree.total_bound <= checked.checked_total_bound <= tree.total
    if tree.total_bound == tree.total:
        depth, bound, claims, *_ = proof.sections[-1]
        raised = claims.copy()
        raised[0, 3] += 1
        with pytest.raises(VerificationError, match="claim 0 does not follow"):
            verify_tree(tree, proof=replace(proof, sections=(Section(depth, bound + 1, raised),)))


def test_a_memo_that_forgets_nearly_everything_still_gives_a_proof():
    tree = build_tree(jotto(90), exact=True)
    writer = ProofWriter(tree.game, tree.options, tuning=Tuning(allowance=Allowance(256, 1 << 20)))
    writer.prove_total(None, tree.total)
    assert verify_tree(tree, proof=writer.proof()).optimal_checked


def test_with_time_a_weak_tree_gets_the_best_bound_and_a_better_tree_may_use_it():
    greedy, best = build_tree(jotto(), strategy="largest"), build_tree(jotto(), exact=True)
    assert best.total < greedy.total
    proof = certify(replace(greedy, total_bound=0), time=600)
    checked = verify_tree(greedy, proof=proof)
    assert (checked.checked_total_bound, checked.optimal_checked) == (best.total, False)
    assert verify_tree(replace(best, total_bound=0), proof=proof).optimal_checked
    assert 0 < verify_tree(best, proof=certify(best, time=0)).checked_total_bound <= best.total


def test_too_many_claims_are_refused_or_with_time_give_a_lower_bound():
    tree = build_tree(jotto(110), exact=True)
    with pytest.raises(treebuild.InputError, match="more than the 5 claims"):
        ProofWriter(tree.game, tree.options, room=5).prove_total(None, tree.total)
    writer = ProofWriter(tree.game, tree.options, 600, room=5)
    writer.climb(None, tree.total, tree.total, [], 0)
    assert 0 < verify_tree(tree, proof=writer.proof()).checked_total_bound < tree.total


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_to_a_timed_certify_writes_the_best_proof_so_far(run, tmp_path, name):
    tree = build_tree(load_game("jotto", length=4), strategy="largest")
    save_tree(tree, tmp_path / "tree")
    number, before, sent = getattr(signal, name), signal.getsignal(signal.SIGINT), threading.Event()

    def send():
        while not sent.wait(0.3):
            if signal.getsignal(signal.SIGINT) != before:  # The first proof is at hand.
                sent.set()
                os.kill(os.getpid(), number)

    threading.Thread(target=send, daemon=True).start()
    try:
        result = run("certify", tmp_path / "tree", "-o", tmp_path / "proof", "--time", 120)
    finally:
        sent.set()
    assert result.exit_code not in (0, 2)
    assert 0 < verify_tree(tree, proof=tmp_path / "proof").checked_total_bound < tree.total


def test_neither_writing_nor_checking_starts_a_process(files):
    """So none can outlive its command, and both work where none may start, as in a Dask worker."""
    import psutil

    certify(files[0])  # The compiler is a process, and ends with its caller.
    before, seen = set(psutil.Process().children()), []

    def look(*_):
        seen.append(set(psutil.Process().children()) - before)

    proof = certify("mastermind", threads=2, progress=look)
    assert verify_tree("mastermind", proof=proof, threads=2, progress=look).optimal_checked
    assert seen and not any(seen)


def test_a_check_that_cannot_run_has_status_2(files):
    def run_out(*_):
        raise MemoryError

    with pytest.raises(treebuild.TreebuildError, match="could not be checked") as caught:
        verify_tree(files[0], proof=files[1], progress=run_out)
    assert caught.value.exit_status == 2
    command = [sys.executable, "-m", "treebuild", "verify", files[0], "--proof", files[1]]
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "NUMBA_DISABLE_JIT" in done.stderr


def test_a_change_in_any_file_of_the_checker_is_compiled(tmp_path):
    shutil.copy(CHECKER / "compiling.py", tmp_path)
    (tmp_path / "main.py").write_text(
        "from compiling import entry\nfrom rule import rule\nprint(entry(lambda: rule())())\n"
    )
    for answer in "12":
        (tmp_path / "rule.py").write_text(
            f"from compiling import compiled\nrule = compiled(lambda: {answer})\n"
        )
        settings = os.environ | {"PYTHONPATH": str(CHECKER.parents[2])}
        settings["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
        command = [sys.executable, "-B", tmp_path / "main.py"]
        said = subprocess.check_output(command, env=settings, text=True, timeout=120)
        assert said.strip() == answer and list(tmp_path.rglob("*.nbi"))


def test_the_checker_scores_as_the_plain_rules_do():
    games = [plain_solver.random_case(seed)[0] for seed in range(150)]
    tiles = load_game("wordle", words=["llama", "calle", "pollo", "ancho", "lllao"], tiles="ll")
    for game in [*games, tiles, load_game("wordle", words=words(50, 6), length=6)]:
        for some, rows in numbered_replies(game.rules, game.secrets, game.guesses, lambda *_: None):
            for guess, row in zip(game.guesses[some], rows.tolist(), strict=True):
                replies = [game.rules.reply(guess, secret) for secret in game.secrets]
                losing = sorted(set(replies) - {WIN}, key=lambda r: (-replies.count(r), r))
                assert row == [[WIN, *losing].index(reply) for reply in replies]


@pytest.mark.parametrize("rule", ["any", "hard", "consistent"])
def test_an_endgame_proves_a_depth_and_no_more(rule):
    listed = load_game("wordle", length=4).secrets
    twins = [word for word in listed if word.endswith(("ill", "ack"))]
    game = load_game("wordle", words=sorted({*twins, *listed[::12]}), guess_rule=rule)
    tree = build_tree(game, minimize="worst", exact=True)
    proof = certify(tree, depth=tree.worst - 1)
    unfit = proof.sections[0]
    assert unfit.endgames and verify_tree(tree, proof=proof).proven.worst_bound == tree.worst
    forgeries = {
        "does not follow": [
            unfit._replace(max_depth=tree.worst),
            unfit._replace(endgames=tuple(members[:2] for members in unfit.endgames)),
        ],
        "malformed": [
            unfit._replace(endgames=()),
            unfit._replace(endgames=tuple(members[:1] * 9 for members in unfit.endgames)),
            unfit._replace(endgames=tuple((*members[:9], 10**6) for members in unfit.endgames)),
        ],
    }
    for message, sections in forgeries.items():
        for section in sections:
            with pytest.raises(VerificationError, match=message):
                verify_tree(tree, proof=replace(proof, sections=(section,)))


def test_the_fewest_misses_are_certified_and_verified(run, files, tmp_path):
    tree, proof = tmp_path / "tree", tmp_path / "proof"
    built = run(
        "build", *CODES, "--minimize", "misses", "--within", 3, "--exact", "-o", tree, "--json"
    )
    misses = json.loads(built.stdout)["misses"]
    for more in ([], ["--time", 600]):
        written = json.loads(run("certify", tree, "-o", proof, "--json", *more).stdout)
        checked = json.loads(run("verify", tree, "--proof", proof, "--json").stdout)
        assert written["misses_bound"] == checked["checked_misses_bound"] == misses > 0
        assert checked["optimal_checked"] and checked["checked_total_bound"] == 0
    # A proof of the total says nothing of the misses, and nor does one for another deadline.
    by_total = verify_tree(tree, proof=files[1])
    assert not by_total.optimal_checked
    assert f"No strategy has fewer than {misses} misses within 3 guesses." in by_total.claimed
    sooner = build_tree(by_total.tree.game, minimize="misses", within=2, exact=True)
    assert verify_tree(tree, proof=certify(sooner)).checked_misses_bound == 0


def test_a_key_is_certified_and_verified_in_its_own_words(run, tmp_path):
    pairs = list(itertools.combinations(range(4), 2))
    key = treebuild.define_key(
        itertools.permutations(range(4)),
        pairs,
        lambda pair, order: order[pair[0]] < order[pair[1]],
        costs={pair: 1.5 + sum(pair) for pair in pairs},
    )
    tree, proof = build_tree(key, minimize="worst", time=60), tmp_path / "proof"
    save_tree(tree, tmp_path / "tree")
    written = json.loads(run("certify", tmp_path / "tree", "-o", proof, "--json").stdout)
    assert (written["total_bound"], written["worst_bound"]) == (tree.total, 5)
    said = run("verify", tmp_path / "tree", "--proof", proof).stdout
    assert f"no strategy within 5 questions has a total cost below {tree.total}" in said
    assert "and checked" in said and "guess" not in said
    dearer = replace(key, prices=tuple(price + 1 for price in key.prices))
    with pytest.raises(VerificationError, match="other costs"):
        check_proof(proof, dearer, tree.options, 5)


def test_weights_too_wide_for_a_machine_word_are_rounded_down():
    game = replace(jotto(20), weights=tuple(10**30 + number for number in range(20)))
    tree = build_tree(game, exact=True)
    checked = verify_tree(tree, proof=certify(tree, time=600))
    assert tree.total * (1 - 1e-6) < checked.checked_total_bound < tree.total
    assert not checked.optimal_checked


def test_an_edited_bound_is_only_the_files_word_and_gets_no_proof(run, tmp_path):
    tree = build_tree(jotto(), strategy="largest")
    save_tree(replace(tree, total_bound=tree.total), tmp_path / "tree")
    assert "yes, for the mean, on the file's word" in run("verify", tmp_path / "tree").stdout
    result = run("certify", tmp_path / "tree", "-o", tmp_path / "proof")
    assert (result.exit_code, (tmp_path / "proof").exists()) == (1, False)
    assert f"The bound of {tree.total} is false" in result.stderr


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        (["inspect", "mastermind"], ""),
        (["inspect", DATA / "jotto-v1.mixture"], ""),
        (["verify", DATA / "jotto-v1.mixture"], ""),
        (["trees"], ""),
        (["compare", "mastermind", "mastermind"], ""),
        (["host", "mastermind"], "hint\n"),
    ],
)
def test_a_loaded_bound_is_shown_as_the_files_word(run, command, typed):
    said = run(*command, input=typed).stdout
    assert "on the file's word" in said
    for line in said.splitlines():
        is_claim = line.startswith(("Optimal:", "Low:")) or "proven best" in line
        assert not is_claim or "on the file's word" in line


def test_verify_says_what_the_proof_gave(run, files):
    tree, proof = files
    assert "yes, for the mean, and checked" in run("verify", tree, "--proof", proof).stdout
    for more, bound in ([("--proof", proof), 206], [(), 0]):
        summary = json.loads(run("verify", tree, *more, "--json").stdout)
        assert (summary["checked_total_bound"], summary["optimal_checked"]) == (bound, bound > 0)


def test_an_imported_tree_is_held_against_a_proof(run, files, tmp_path):
    run("export", files[0], "--format", "json", "-o", tmp_path / "text")
    assert run("import", *CODES, tmp_path / "text", "-o", tmp_path / "tree").exit_code == 0
    assert "and checked" in run("verify", tmp_path / "tree", "--proof", files[1]).stdout


def test_depth_proves_that_no_tree_fits(run, files, tmp_path):
    command = ["certify", files[0], "-o", tmp_path / "proof", "--json", "--depth"]
    assert json.loads(run(*command, 3).stdout)["worst_bound"] == 4
    checked = verify_tree(files[0], proof=tmp_path / "proof")
    assert (checked.checked_worst_bound, checked.claimed) == (4, [])
    assert [run(*command, depth).exit_code for depth in (4, 0)] == [1, 2]


@pytest.mark.parametrize(
    ("other", "named"),
    [
        (["--colors", 3], "secrets"),
        (["--guess-rule", "consistent"], "rules"),
        (["--max-depth", 5], "options"),
        (["--opening", "112"], "options"),
    ],
)
def test_a_proof_for_something_else_has_status_1(run, files, tmp_path, other, named):
    run("build", *CODES, *other, "-o", tmp_path / "tree")
    result = run("verify", tmp_path / "tree", "--proof", files[1])
    assert result.exit_code == 1
    assert f"made for other {named}" in result.stderr


def test_a_proof_of_the_free_game_serves_under_avoid_but_not_the_other_way():
    free = build_tree(jotto(), exact=True)
    strict = build_tree(jotto(avoid=words(60)[:45]), exact=True)
    assert verify_tree(strict, proof=certify(free)).checked_total_bound == free.total < strict.total
    proof = certify(strict)
    assert verify_tree(strict, proof=proof).optimal_checked
    with pytest.raises(VerificationError, match="other avoided words"):
        verify_tree(free, proof=proof)
    with pytest.raises(VerificationError, match="does not follow"):
        verify_tree(free, proof=replace(proof, subject=subject_of(free.game, free.options)))


def test_a_bound_under_a_tighter_cap_says_nothing_of_a_deeper_tree():
    game = jotto()
    shallow = build_tree(game, minimize="worst", exact=True)
    proof = certify(shallow)
    for within, holds in ((shallow.worst, True), (shallow.worst + 1, False), (None, False)):
        assert bool(check_proof(proof, game, Options(), within).total_bound) == holds


@pytest.mark.parametrize(
    ("secrets", "changes", "message"),
    [
        ("ab ba cd", {"classes": (("ab", "cd"),)}, "can tell apart"),
        ("ab abc ba", {"classes": (("ab", "ba"),)}, "can tell apart"),
        ("ab ba cd", {"classes": (("ab", "ba"), ("ba", "ab"))}, "overlap"),
        ("ab ba cd", {"classes": (("ab", "zz"),)}, "no secret"),
        ("ab ba cd", {"symmetries": (Symmetry((1, 0), {}),)}, "symmetries"),
        ("aa ab bb", {"symmetries": (Symmetry((0, 0), {}),)}, "symmetries"),
        ("aa ab ba bb", {"symmetries": (Symmetry((0, 1), {"a": "b", "b": "a"}),)}, "symmetries"),
    ],
)
def test_a_false_class_or_symmetry_is_refused(secrets, changes, message):
    listed = tuple(secrets.split())
    game = Game("jotto", Rules("jotto", 2, 3), listed, weights=(2, *[1] * (len(listed) - 1)))
    sections = (Section(None, 0, np.zeros((1, 4), np.int64)),)
    proof = Proof(subject_of(game, Options()), sections=sections, **changes)
    with pytest.raises(VerificationError, match=message):
        check_proof(proof, game, Options(), None)


def test_a_reordering_that_changes_a_reply_is_no_symmetry():
    game = treebuild.define_game(["aa", "ab", "ba", "bb"], lambda g, s: g[0] == s[0])
    sections = (Section(None, 0, np.zeros((1, 4), np.int64)),)
    proof = Proof(subject_of(game, Options()), (), (Symmetry((1, 0), {}),), sections)
    with pytest.raises(VerificationError, match="symmetries"):
        check_proof(proof, game, Options(), None)


def test_a_damaged_file_has_status_2(run, files, tmp_path):
    tree, proof = files
    whole, body = proof.read_bytes(), unseal(proof.read_bytes(), "proof", 2, "")[1]

    def with_section(**fields):
        return seal("proof", 2, body | {"sections": [body["sections"][0] | fields]})

    damaged = {
        "truncated": whole[:-9],
        "altered": whole[:-9] + bytes(9),
        "not a proof": tree.read_bytes(),
        "newer": seal("proof", 3, body),
        "wrong kind": seal("proof", 2, body | {"classes": [3]}),
        "no section": seal("proof", 2, body | {"sections": []}),
        "limit of 8,000,000 claims": with_section(count=10**12),
        "cannot be unpacked": with_section(claims=b"text"),
        "not as many": with_section(count=1, claims=lzma.compress(bytes(10**6), preset=0)),
        "larger than the limit": bytes(MAX_BYTES + 1),
    }
    for message, data in damaged.items():
        (tmp_path / "proof").write_bytes(data)
        result = run("verify", tree, "--proof", tmp_path / "proof")
        assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_certify_refuses_bad_settings_before_any_work(run, files, tmp_path):
    for more in (["-o", files[0]], ["--time", -1], ["--memory", "1MB"], ["--threads", 0]):
        assert run("certify", files[0], "-o", tmp_path / "proof", *more).exit_code == 2


def test_a_mixtures_low_is_proven(run, tmp_path):
    mixture, proof = DATA / "jotto-v1.mixture", tmp_path / "proof"
    assert run("certify", mixture, "-o", proof).exit_code == 0
    summary = json.loads(run("verify", mixture, "--proof", proof, "--json").stdout)
    assert summary["low"] <= summary["checked_low"] <= summary["high"]
    assert not summary["claimed"]
    assert json.loads(run("verify", mixture, "--json").stdout)["claimed"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_proof_of_each_version_holds(files, version):
    assert verify_tree(files[0], proof=DATA / f"mastermind-3x4-v{version}.proof").optimal_checked


def test_verify_checks_a_quick_shipped_proof_and_names_a_slow_one(run):
    assert "yes, for the mean, and checked" in run("verify", "mastermind").stdout
    for name in ("bulls-and-cows", "jotto-common"):
        said = run("verify", name).stdout
        assert "on the file's word" in said
        assert f"treebuild verify {name} --proof {name}" in said


def test_each_shipped_proof_is_about_its_tree():
    trees = treebuild.shipped_trees()
    assert {"mastermind", "bulls-and-cows", "jotto-common", "jotto-easy"} <= shipped_proofs().keys()
    for name in shipped_proofs().keys() & trees.keys():
        tree = treebuild.load_tree(name)
        check_subject(load_proof(name), tree.game, tree.options)


def test_the_checker_shares_nothing_with_the_search():
    """Not even by way of another module."""
    listing = "import sys, treebuild.proof.checker.claims; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True, timeout=120)
    own = {name.split(".")[1] for name in loaded.split() if name.startswith("treebuild.")}
    assert "proof" in own and not own & {"native", "matrix", "search", "solve", "analysis"}
    assert "treebuild.proof.writer" not in loaded
