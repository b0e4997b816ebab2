"""The tree file, and what `verify` catches."""

import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from stored_files import STORED, body_of, body_of_tree, sealed

from treebuild import (
    InputError,
    Node,
    Tree,
    TreebuildError,
    VerificationError,
    load_game,
    load_tree,
    save_tree,
    shipped_trees,
    verify_tree,
)
from treebuild.games.rules import WIN
from treebuild.proof.certificate import explain
from treebuild.tree.model import Options, measure

VERSION_1 = STORED / "version-1.msgpack"
WORDS = (Path(__file__).parents[1] / "files" / "lists" / "plain.txt").read_text().split()


def plain_tree(game, first=(), **options):
    """The tree that plays the guesses `first`, and then always the first possible secret."""

    def grow(secrets, forced):
        guess = forced[0] if forced else secrets[0]
        parts = game.split(secrets, guess)
        return Node(guess, {r: grow(part, forced[1:]) for r, part in parts.items() if r != WIN})

    root = grow(list(game.secrets), first)
    return Tree(game, Options(**options), root, measure(game, root), 1, 1)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("jotto", {"words": ["pear", "reap", "peer", "rope"], "anagram_wins": True}),
        ("x-jotto", {"words": WORDS, "guesses": ["cat"], "scoring": "distinct"}),
        ("wordle", {"words": ["señor", "книга", "किताब"], "guess_rule": "hard"}),
        ("bulls-and-cows", {"pegs": 2}),
        ("jotto", {"words": {"abc": "1e-100", "abd": "9e99", "xyz": 0}, "weighted": True}),
    ],
)
def test_round_trip(tmp_path, run, name, options):
    tree = plain_tree(load_game(name, **options), max_depth=30)
    save_tree(tree, tmp_path / "tree")
    assert load_tree(tmp_path / "tree") == tree
    assert json.loads(run("verify", tmp_path / "tree", "--json").stdout)["total"] == tree.total


def test_format_version_1_stays_readable():
    tree = load_tree(VERSION_1)
    assert tree.game.weight_of == {"pare": 15, "pear": 10**31, "reap": 0, "rope": 20}
    assert (tree.game.weight_scale, tree.game.extra_guesses) == (10, ("mule",))
    assert tree.options == Options("worst", 5, ("pare",))
    assert tree.figures.histogram == {1: 1, 2: 2, 3: 1}
    assert verify_tree(tree).optimal_checked


@pytest.mark.slow
def test_each_kind_of_bad_file_is_named(tmp_path, run):
    good = VERSION_1.read_bytes()
    body = body_of(VERSION_1)
    for data, word in [
        (b"", "empty"),
        (b"crane\ndough\n", "not a treebuild tree"),
        (msgpack.packb({"format": "other", "a": 1, "b": 2, "c": 3}), "not a treebuild tree"),
        (sealed("checkpoint", 7, body), "kind 'checkpoint'"),
        (sealed("tree", 4, body), "newer"),
        (good.replace(b"rope", b"ripe"), "altered"),
        (good + b"\n", "altered"),
        (sealed("tree", 1, [body]), "malformed"),
        (sealed("tree", 1, [[]] * 1_000_001), "limits"),
        *((good[:size], "truncated") for size in (1, 9, 30, 80, len(good) - 1)),
    ]:
        (tmp_path / "tree").write_bytes(data)
        result = run("verify", tmp_path / "tree")
        assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
        assert word in result.stderr.replace(str(tmp_path), "")


def test_every_changed_byte_is_noticed(tmp_path):
    good, rng = VERSION_1.read_bytes(), random.Random(4)
    for place in range(len(good)):
        for flip in (1, 128, rng.randrange(1, 256)):
            changed = good[:place] + bytes([good[place] ^ flip]) + good[place + 1 :]
            (tmp_path / "tree").write_bytes(changed)
            with pytest.raises(InputError):
                load_tree(tmp_path / "tree")


def drop_last_node(data):
    for column in data["nodes"].values():
        column.pop()


def add_node(data, parent, reply):
    for name, value in {"guess": "crane", "parent": parent, "reply": reply}.items():
        data["nodes"][name].append(value)


@pytest.mark.parametrize(
    ("forge", "status", "message"),
    [
        (drop_last_node, 1, "is missing"),
        (lambda data: add_node(data, 0, "5"), 1, "wrong branch"),
        (lambda data: add_node(data, 0, "X"), 1, "wrong branch"),
        (lambda data: add_node(data, 0, "\x1b[2J"), 1, "\\x1b[2J"),
        (lambda data: add_node(data, 0, data["nodes"]["reply"][1]), 1, "two branches"),
        (lambda data: add_node(data, len(WORDS), "1"), 1, "cycle"),
        (lambda data: data["nodes"]["parent"].__setitem__(0, 3), 1, "cycle"),
        (lambda data: data["nodes"]["guess"].__setitem__(0, "nacre"), 1, "word lists lack"),
        (lambda data: data.update(total=data["total"] - 1), 1, "claims a total"),
        (lambda data: data["histogram"].pop(), 1, "histogram"),
        (lambda data: data.update(histogram=[]), 1, "histogram"),
        (lambda data: data.update(total_bound=data["total"] + 1), 1, "above the tree's own total"),
        (lambda data: data.update(worst_bound=13), 1, "above the tree's own worst"),
        (lambda data: data["options"].update(max_depth=2), 1, "depth limit"),
        (lambda data: data["options"].update(opening=["crane", "dough"]), 1, "opening's 'dough'"),
        (lambda data: data["options"].update(first_from=["dough"]), 1, "first guesses"),
        (lambda data: data["game"]["rules"].update(no_repeats=True), 2, "repeats a letter"),
        (lambda data: data["game"]["secrets"].append("waxen"), 2, "repeat a word"),
        (lambda data: data["game"]["secrets"].append("z\x1b[2J"), 2, "not a word"),
        (lambda data: data["game"]["secrets"].insert(3, "craNe"), 2, "not normalized"),
        (lambda data: data["game"]["secrets"].insert(3, "cranee"), 2, "has 6 letters"),
        (lambda data: data["game"].update(name="\x1b]0;"), 2, "name of a game"),
        (lambda data: data["game"].update(weights=[0] * 12), 2, "weights"),
        (lambda data: data["game"].update(weights=[-1] + [1] * 11), 2, "weights"),
        (lambda data: data["game"].update(prices=[1]), 2, "prices"),
        (
            lambda data: data["game"]["rules"].pop("scoring"),
            2,
            "'game.rules' lacks the key 'scoring'",
        ),
        (lambda data: data.pop("nodes"), 2, "Its body lacks the key 'nodes'"),
        (lambda data: data.update(total="9"), 2, "'total' holds the wrong kind of value: expected"),
        (lambda data: data["options"].update(minimize="\x1b" * 999), 2, "'options.minimize' holds"),
        (lambda data: data.update(total=10**300), 2, "past the limits"),
        (lambda data: [add_node(data, 11 + n, "0") for n in range(300)], 2, "deeper than"),
    ],
)
def test_forgeries_with_a_true_checksum(tmp_path, run, forge, status, message):
    data = body_of_tree(plain_tree(load_game("jotto", words=WORDS)))
    forge(data)
    (tmp_path / "tree").write_bytes(sealed("tree", 1, data))
    result = run("verify", tmp_path / "tree")
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr and result.stderr.strip().isprintable()


def test_a_cycle_in_memory_is_caught():
    tree = plain_tree(load_game("jotto", words=["crane", "dough"]))
    tree.root.branches["0"] = tree.root
    with pytest.raises(VerificationError, match="cycle"):
        verify_tree(tree)


def test_verify_uses_the_plain_replies_alone(monkeypatch):
    tree = plain_tree(load_game("jotto", words=WORDS))
    monkeypatch.setattr(type(tree.game), "split", None)
    assert verify_tree(tree).certificate == "none"


@pytest.mark.parametrize(
    ("rule", "first", "options", "complaint"),
    [
        ("any", ("cecum", "candy"), {}, None),
        ("hard", ("cecum", "candy"), {}, "Hard mode forbids"),
        ("hard", ("cecum", "candy"), {"opening": ("cecum",)}, "Hard mode forbids"),
        ("hard", ("cecum", "candy"), {"opening": ("cecum", "candy")}, None),
        ("hard", ("cecum", "cocoa"), {}, None),
        ("consistent", ("cecum",), {}, "is no secret"),
        ("consistent", ("zzzzz", "qqqqq"), {"opening": ("zzzzz", "qqqqq")}, None),
        ("consistent", ("zzzzz",), {"first_from": ("click", "zzzzz")}, None),
        ("any", ("zzzzz", "zzzzz"), {"first_from": ("zzzzz",)}, "word lists lack"),
        ("any", ("zzzzz", "zzzzz"), {"opening": ("zzzzz",)}, "word lists lack"),
    ],
)
def test_legality(rule, first, options, complaint):
    lists = {"words": ["click", "clock"], "guesses": ["cecum", "candy", "cocoa"]}
    tree = plain_tree(load_game("wordle", **lists, guess_rule=rule), first, **options)
    if complaint:
        with pytest.raises(VerificationError, match=complaint):
            verify_tree(tree)
    else:
        assert verify_tree(tree).tree is tree


def test_an_opening_may_not_repeat_a_letter_where_that_is_forbidden():
    tree = plain_tree(load_game("word-mastermind", words=WORDS), ("geese",), opening=("geese",))
    with pytest.raises(VerificationError, match="repeats a letter"):
        verify_tree(tree)


def places(value):
    """Every (container, key) below `value`."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.slow
def test_fuzzed_bodies_give_a_true_tree_or_one_clean_line(tmp_path, rounds=2000):
    rng = random.Random(5)
    hard = plain_tree(load_game("wordle", words=WORDS, guess_rule="hard"), first_from=("crane",))
    seeds = [body_of_tree(tree) for tree in (load_tree(VERSION_1), hard)]
    seeds += map(body_of, sorted(STORED.glob("version-3-*")))
    junk = [None, True, -1, 0, 1, 2, 3, 10**300, 0.5, "", "X", "\x1b", "pear", "pegs", b"a", [], {}]
    loaded = 0
    for _ in range(rounds):
        data = copy.deepcopy(rng.choice(seeds))
        for _ in range(rng.randint(1, 2)):
            (holder, key), (other, other_key) = rng.choices(list(places(data)), k=2)
            holder[key] = copy.deepcopy(rng.choice([rng.choice(junk), other[other_key]]))
            if rng.random() < 0.2:
                del holder[key]
        (tmp_path / "tree").write_bytes(sealed("tree", 3, data))
        try:
            tree = load_tree(tmp_path / "tree")
            summary = verify_tree(tree).summary()
        except TreebuildError as error:
            assert str(error).isprintable()
            continue
        loaded += 1
        assert measure(tree.game, tree.root) == tree.figures
        assert "\x1b" not in explain(tree) and json.dumps(summary, allow_nan=False)
    assert 0 < loaded < rounds / 2


def test_a_file_wins_over_a_shipped_tree_of_its_name(run, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert load_tree("mastermind").total == 5625
    save_tree(VERSION_1, "mastermind")
    assert load_tree("mastermind") == load_tree(VERSION_1)
    assert "no file or shipped tree" in run("verify", "huge").stderr


@pytest.mark.slow
def test_the_shipped_trees_are_listed(run):
    listed = {tree["name"]: tree for tree in json.loads(run("trees", "--json").stdout)}
    assert listed.keys() >= shipped_trees().keys() and listed["mastermind"]["total"] == 5625


def test_verify_imports_nothing_of_the_search():
    script = (
        "import atexit, sys; from treebuild.cli.main import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "verify", VERSION_1]
    modules = set(
        subprocess.run(command, capture_output=True, text=True, timeout=300).stderr.split()
    )
    assert "treebuild.proof.verify" in modules
    assert modules.isdisjoint({"numpy", "numba", "treebuild.matrix", "treebuild.search"})
