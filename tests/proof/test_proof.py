"""`certify` and `verify --proof`: true bounds are proven, and nothing else is taken for proven."""

import ast
import json
import lzma
import math
import os
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from proof_cases import case

import treebuild
from treebuild import VerificationError, build_tree, certify, load_game, save_tree, verify_tree
from treebuild.analysis.proving import memo
from treebuild.games.game import Game
from treebuild.games.rules import Rules
from treebuild.proof.format import (
    MAX_BYTES,
    Proof,
    Section,
    Symmetry,
    check_subject,
    load_proof,
    proof_to_data,
    subject_of,
)
from treebuild.proof.proven import check_proof
from treebuild.tree.envelope import seal
from treebuild.tree.file import shipped_proofs
from treebuild.tree.model import Options

pytestmark = pytest.mark.slow  # Whichever runs first compiles the checker.
DATA = Path(__file__).parents[1] / "files" / "stored"
SEEDS = int(os.environ.get("TREEBUILD_SEEDS", "40"))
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
    for seed in range(SEEDS):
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
        depth, bound, claims = proof.sections[-1]
        raised = claims.copy()
        raised[0, 3] += 1
        with pytest.raises(VerificationError, match="claim 0 does not follow"):
            verify_tree(tree, proof=replace(proof, sections=(Section(depth, bound + 1, raised),)))


def test_a_memo_that_forgets_nearly_everything_still_gives_a_proof(monkeypatch):
    monkeypatch.setattr(memo, "_FIRST_BUCKETS", 4)
    monkeypatch.setattr("treebuild.analysis.proving.prover.is_crowded", lambda _: False)
    tree = build_tree(jotto(90), exact=True)
    assert verify_tree(tree, proof=certify(tree)).optimal_checked


def test_a_memo_keeps_its_entries_as_it_grows():
    small = memo.new_memo()
    small[5, 2] = [(5 + 3 * len(small)) ^ 14, 99 ^ 6, 14, 6]
    larger = memo.grown(small)
    assert (larger[5 + 3 * len(small), 2] == small[5, 2]).all()
    assert np.count_nonzero(larger) == 4


def test_with_time_a_weak_tree_gets_the_best_bound_and_a_better_tree_may_use_it():
    greedy, best = build_tree(jotto(), strategy="largest"), build_tree(jotto(), exact=True)
    assert best.total < greedy.total
    proof = certify(replace(greedy, total_bound=0), time=600)
    checked = verify_tree(greedy, proof=proof)
    assert (checked.checked_total_bound, checked.optimal_checked) == (best.total, False)
    assert verify_tree(replace(best, total_bound=0), proof=proof).optimal_checked
    assert 0 < verify_tree(best, proof=certify(best, time=0)).checked_total_bound <= best.total


def test_too_many_claims_are_refused_or_with_time_give_a_lower_bound(monkeypatch):
    tree = build_tree(jotto(110), exact=True)
    monkeypatch.setattr("treebuild.proof.format.MAX_CLAIMS", 50)
    with pytest.raises(treebuild.InputError, match="more than the 50 claims"):
        certify(tree)
    assert verify_tree(tree, proof=certify(tree, time=600)).checked_total_bound < tree.total


def test_weights_too_wide_for_a_machine_word_are_rounded_down():
    game = replace(jotto(20), weights=tuple(10**30 + number for number in range(20)))
    tree = build_tree(game, exact=True)
    checked = verify_tree(tree, proof=certify(tree, time=600))
    assert tree.total * (1 - 1e-9) < checked.checked_total_bound < tree.total
    assert not checked.optimal_checked


def test_an_edited_bound_is_only_the_files_word_and_gets_no_proof(run, tmp_path):
    tree = build_tree(jotto(), strategy="largest")
    save_tree(replace(tree, total_bound=tree.total), tmp_path / "tree")
    assert "yes, for the mean, on the file's word" in run("verify", tmp_path / "tree").stdout
    result = run("certify", tmp_path / "tree", "-o", tmp_path / "proof")
    assert (result.exit_code, (tmp_path / "proof").exists()) == (1, False)
    assert f"The bound of {tree.total} is false" in result.stderr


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
        assert bool(check_proof(proof, game, Options(), within, 1, None).total_bound) == holds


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
        check_proof(proof, game, Options(), None, 1, None)


def test_a_reordering_that_changes_a_reply_is_no_symmetry():
    game = treebuild.define_game(["aa", "ab", "ba", "bb"], lambda g, s: g[0] == s[0])
    sections = (Section(None, 0, np.zeros((1, 4), np.int64)),)
    proof = Proof(subject_of(game, Options()), (), (Symmetry((1, 0), {}),), sections)
    with pytest.raises(VerificationError, match="symmetries"):
        check_proof(proof, game, Options(), None, 1, None)


def test_a_damaged_file_has_status_2(run, files, tmp_path):
    tree, proof = files
    whole, body = proof.read_bytes(), proof_to_data(load_proof(proof))

    def with_section(**fields):
        return seal("proof", 1, body | {"sections": [body["sections"][0] | fields]})

    damaged = {
        "truncated": whole[:-9],
        "altered": whole[:-9] + bytes(9),
        "not a proof": tree.read_bytes(),
        "newer": seal("proof", 2, body),
        "wrong kind": seal("proof", 1, body | {"classes": [3]}),
        "no section": seal("proof", 1, body | {"sections": []}),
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


def test_a_proof_of_version_1_still_holds(files):
    assert verify_tree(files[0], proof=DATA / "mastermind-3x4-v1.proof").optimal_checked


def test_verify_checks_a_quick_shipped_proof_and_names_a_slow_one(run):
    assert "yes, for the mean, and checked" in run("verify", "mastermind").stdout
    said = run("verify", "bulls-and-cows").stdout
    assert "on the file's word" in said
    assert "treebuild verify bulls-and-cows --proof bulls-and-cows" in said


def test_each_shipped_proof_is_about_its_tree():
    trees = treebuild.shipped_trees()
    assert {"mastermind", "bulls-and-cows", "jotto-easy"} <= shipped_proofs().keys()
    for name in shipped_proofs().keys() & trees.keys():
        tree = treebuild.load_tree(name)
        check_subject(load_proof(name), tree.game, tree.options)


def test_the_checker_is_short_and_shares_nothing_with_the_search():
    folder = Path(treebuild.__file__).parent / "proof" / "checker"
    texts = [path.read_text(encoding="utf-8") for path in folder.glob("*.py")]
    assert sum(text.count("\n") for text in texts) <= 500
    nodes = [node for text in texts for node in ast.walk(ast.parse(text))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    own = {name.split(".")[1] for name in modules if name.startswith("treebuild.")}
    assert own == {"check", "errors", "games", "tree"}
