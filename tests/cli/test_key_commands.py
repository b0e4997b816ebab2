"""Every command on a key, in a key's own words."""

import itertools
import json
import random
import re
from pathlib import Path

import pytest
from plain_solver import least_total, loosest_depth, plain_tree, random_key

import treebuild
from treebuild.tree.model import Options

CASES = Path(__file__).parent.parent / "files/cases"
PLANTS = ["key", "--table", CASES / "plants.csv"]
FAULTS = ["key", "--table", CASES / "faults.csv", "--cost-row", "minutes", "--label-column", "fix"]
FAULTS += ["--weighted", "--weight-column", "weight"]
SUPPLY = "'Light on?'=yes Beeps=0 'Fan heard?'=no"


@pytest.fixture(scope="module")
def faults(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("keys") / "faults.msgpack"
    assert run("build", *FAULTS, "--exact", "--threads", 1, "-o", path).exit_code == 0
    return path


@pytest.fixture(scope="module")
def plants(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("keys") / "plants.msgpack"
    assert run("build", *PLANTS, "--exact", "--threads", 1, "-o", path).exit_code == 0
    return path


def data(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    "args",
    [
        ["inspect", "--worst", "--secret", "dead fan"],
        ["inspect", "--after", "'Light on?'=yes"],
        ["play", "--secret", "Dead Fan"],
        ["rank"],
        ["rank", "--by", "optimal"],
        ["review", "--after", SUPPLY],
        ["simulate"],
        ["export", "--format", "key"],
        ["opening", "--size", 2],
    ],
    ids=str,
)
def test_no_command_speaks_of_guesses(run, faults, args):
    result = run(args[0], faults, *args[1:])
    assert result.exit_code == 0
    assert result.stdout
    assert not re.search(r"guess|\bw[io]ns?\b", result.stdout + result.stderr, re.I)


@pytest.mark.parametrize("command", ["duel", "host", "equilibrium"])
def test_a_command_that_has_no_meaning_says_so(run, faults, command):
    result = run(command, faults)
    assert result.exit_code == 2
    assert "no meaning for a key" in result.stderr


def test_a_secret_is_no_question(run, tmp_path):
    result = run("build", *PLANTS, "--opening", "poppy", "-o", tmp_path / "tree")
    assert result.exit_code == 2
    assert "'poppy' is no question" in result.stderr


def test_play_ends_in_the_answer_with_its_cost(run, faults):
    shown = run("play", faults, input="y\nhelp\nlist\n0\nno\n").stdout
    assert shown.startswith("Question 1: Light on?  (cost 1)\n  no | yes\n")
    assert re.search(r"^memory +44.83%", shown, re.M)
    assert shown.endswith("Answer: supply\n  after 3 questions, at a cost of 4\n")
    assert "guess" not in shown.lower()


def test_play_does_without_a_question_until_that_is_undone(run, plants):
    shown = run("play", plants, input="?\nundo\n?\nred\n").stdout
    asked = re.findall(r"^Question \d: (.*)", shown, re.M)
    assert asked == ["Petals", "Colour", "Petals", "Colour"]
    assert "Answer: poppy (67%) or campion (33%)\n  after 1 question\n" in shown


def test_a_reply_is_given_after_all(run, plants):
    shown = run("play", plants, "--after", "Petals=?", input="fix Petals=8\n").stdout
    assert "Answer: celandine" in shown


def test_replies_that_fit_nothing_name_the_slip(run, plants):
    result = run("play", plants, input="Hairy?=no\nColour=red\n")
    assert "If 'Colour' got yellow and not red, 'celandine' and 'rocket' fit." in result.stdout
    assert "#" not in result.stdout


def test_play_lists_the_questions_and_replies_of_a_secret(run, faults, plants):
    turns = data(run("play", faults, "--secret", "weak supply", "--json"))
    assert [(turn["guess"], turn["reply"]) for turn in turns] == [
        ("Light on?", "yes"),
        ("Beeps", "0"),
        ("Fan heard?", "no"),
    ]
    longest = data(run("play", plants, "--secret", "rocket", "--json"))
    assert len(longest) == len(data(run("inspect", plants, "--secret", "rocket", "--json"))["path"])


def test_the_ranking_by_least_total_is_the_plain_solver_s(run, faults):
    game = treebuild.load_tree(faults).game
    for entry in data(run("rank", faults, "--by", "optimal", "--exact", "--json")):
        assert entry["total"] == least_total(game, Options(opening=(entry["guess"],)), 9)
        assert entry["mean"] == entry["total"] / 100


def test_a_measure_ranks_by_what_is_learnt_of_the_answer_for_each_unit_of_cost():
    replies = {"noise": "0101", "dear": "0011", "cheap": "0001"}
    game = treebuild.define_key(
        range(4),
        replies,
        lambda question, secret: replies[question][secret],
        labels=dict(enumerate("aabb")),
        costs={"noise": 0.1, "dear": 10, "cheap": 2},
    )
    gains = {entry.guess: entry.gain for entry in treebuild.rank_guesses(game)}
    assert list(gains) == ["cheap", "dear", "noise"]
    assert gains == pytest.approx({"cheap": 0.311278 / 2, "dear": 0.1, "noise": 0}, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_a_greedy_key_is_whole_and_has_a_true_bound(seed):
    game = random_key(random.Random(seed))
    measure = ["entropy", "eliminated", "largest", "parts"][seed % 4]
    tree = treebuild.build_tree(game, strategy=measure)
    least = least_total(game, Options(), loosest_depth(game, Options()))
    assert tree.total_bound <= least <= tree.figures.total
    assert treebuild.simulate(game, measure, games=None).mean == pytest.approx(tree.mean)


@pytest.mark.parametrize("seed", range(15))
def test_the_best_openings_are_those_of_trying_every_order(seed):
    game = random_key(random.Random(seed))
    size = min(len(game.guesses), 1 if len(game.guesses) > 8 else 2 + (len(game.guesses) < 6))
    totals = [
        min(least_total(game, Options(opening=each), 20) for each in itertools.permutations(some))
        for some in itertools.combinations(game.guesses, size)
    ]
    found = treebuild.best_openings(game, size, top=3, exact=True, threads=1)
    assert [each.total for each in found] == list(map(game.unscaled, sorted(totals)[:3]))
    assert found[0].optimal
    [hasty] = treebuild.best_openings(game, size, time=0, threads=1)
    assert hasty.size_bound <= found[0].total <= hasty.total


def test_a_review_adds_up_to_the_cost_that_was_paid(run, faults):
    after = "Voltage=good 'Fan heard?'=? Beeps=1"
    turns = data(run("review", faults, "--after", after, "--exact", "--json"))
    paid = turns[0]["best_mean"] + sum(turn["cost"] - turn["luck"] for turn in turns)
    assert (turns[0]["best_mean"], paid) == pytest.approx((9.53, 13))
    questions = "Voltage Beeps 'Light on?'"
    turns = data(run("review", faults, "--after", questions, "--secret", "dead fan", "--json"))
    assert [(turn["reply"], turn["secrets_left"]) for turn in turns] == [("good", 6), ("1", 1)]


def test_a_simulation_is_of_costs(run, faults):
    exact = data(run("simulate", faults, "--every-secret", "--json"))
    assert (exact["mean"], exact["games"], exact["worst"]) == (9.53, 9, 4)
    assert data(run("simulate", faults, "--secret", "weak supply", "--json"))["mean"] == 4
    assert 9.53 < data(run("simulate", *FAULTS, "--json"))["ci95"][0] < 74


def test_a_comparison_is_of_costs(run, faults, tmp_path):
    run("build", *FAULTS, "--max-depth", 3, "-o", tmp_path / "short")
    compared = data(run("compare", faults, tmp_path / "short", "--json"))
    assert sum(fork["change"] for fork in compared["forks"]) == 1005 - 953
    assert compared["same_game"]
    assert "is a key" in run("compare", faults, "mastermind").stderr


def test_a_subtree_has_its_own_cost(faults):
    graph = treebuild.to_graph(faults)
    assert (graph.nodes[0]["total"], graph.nodes[0]["mean"]) == (953, 9.53)
    below = treebuild.inspect_tree(faults, "'Light on?'=yes Beeps=0").summary()
    assert (below["total"], below["total_bound"], below["secrets"]) == (17 + 5 * 60, 317, 3)


@pytest.mark.parametrize("seed", range(15))
def test_an_exported_key_is_imported_as_it_was(seed, tmp_path):
    tree = plain_tree(random_key(random.Random(seed)))
    for form in ("key", "paths", "json"):
        (tmp_path / form).write_text(treebuild.export_tree(tree, form), encoding="utf-8")
        assert treebuild.import_tree(tree.game, tmp_path / form).root == tree.root


def test_equal_subtrees_are_printed_once():
    parity = treebuild.define_key(
        range(16),
        range(4),
        lambda bit, n: n >> bit & 1,
        labels={n: n.bit_count() % 2 for n in range(16)},
    )
    text = treebuild.export_tree(treebuild.build_tree(parity, opening=range(4)), "key")
    steps = re.split(r"^\d+\. ", text, flags=re.M)[1:]
    assert len(steps) == 7
    for number, step in enumerate(steps, 1):
        assert all(int(target) > number for target in re.findall(r"go to (\d+)", step))


BY_HAND = """\
1. Colour
   red -> 2
   white -> 3
   yellow -> 4
2. Petals
   4 -> poppy
   5 -> campion
3. Petals
   4 -> rocket
   5 -> 5
4. Petals
   4 -> 6
   5 -> tormentil
   8 -> celandine
5. Hairy?
   yes -> campion
   no -> stitchwort
6. Hairy?
   yes -> rocket or tormentil
   no -> rocket
"""


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ("", "", 0, "Wrote"),
        ("4 -> poppy", "4 -> rocket", 1, "ends in 'rocket', and the answer is 'poppy'"),
        ("5 -> 5", "5 -> campion", 1, "line 8: after Colour=white Petals=5, it ends in 'campion'"),
        ("5 -> tormentil", "5 -> 6", 1, "the answer is known"),
        ("   8 -> celandine\n", "", 1, "'celandine' is missing"),
        ("5 -> 5", "5 -> 3", 1, "past the depth limit"),
        ("5 -> 5", "5 -> 9", 2, "line 10: there is no step 9"),
        ("red -> 2", "blue -> 2", 2, "'blue' is no reply to 'Colour'"),
        ("5. Hairy?", "5. Smooth?", 2, "line 15: 'Smooth?' is no question"),
        (BY_HAND, "poppy", 2, "no form that import reads"),
    ],
)
def test_a_key_written_by_hand_is_checked(run, tmp_path, old, new, status, message):
    (tmp_path / "key.txt").write_text(BY_HAND.replace(old, new))
    result = run("import", *PLANTS, tmp_path / "key.txt", "-o", tmp_path / "tree")
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr


def test_pictures_and_graphs_show_the_answers(run, plants, tmp_path):
    assert run("draw", plants, "-o", tmp_path / "key.svg").exit_code == 0
    texts = [run("export", plants, "--format", form).stdout for form in ("dot", "graphml")]
    for text in [*texts, (tmp_path / "key.svg").read_text(encoding="utf-8")]:
        assert "tormentil (67%) or rocket (33%)" in text


def test_a_build_goes_on_from_its_checkpoint_and_from_a_tree(run, faults, tmp_path):
    build = ["build", *FAULTS, "--checkpoint", tmp_path / "state", "-o", tmp_path / "t", "--json"]
    assert data(run(*build, "--time", 0))["total"] >= 953
    assert data(run(*build, "--exact"))["total_bound"] == 953
    assert run(*[arg for arg in build if arg not in ("--label-column", "fix")]).exit_code == 2
    again = run("build", *FAULTS, "--from", faults, "--time", 0, "-o", tmp_path / "u", "--json")
    assert data(again)["total"] == 953


def test_a_cross_and_an_endless_total_are_fit_to_print(run, tmp_path):
    (table := tmp_path / "t.csv").write_text("name,a,b\nash,1|2|3,X\nelm,1,\nfir,4,X\n")
    game, tree = ["key", "--table", table, "--blank", "no"], tmp_path / "tree"
    assert "4.3333 (bound 4.3333)" in run("build", *game, "-o", tree).stdout
    printed = run("export", tree, "--format", "key").stdout
    assert re.search(r" x \.+ ash", printed) and "33333" not in printed + run("verify", tree).stdout
    assert "Answer: ash" in run("play", tree, "--after", "a=1 b=X").stdout
    assert run("export", tree, "-o", tmp_path / "paths.txt").exit_code == 0
    assert run("import", *game, tmp_path / "paths.txt").exit_code == 0
