"""The versions of the tree file, and a Tree as a Python value."""

import copy
import pickle
import random
import zlib
from dataclasses import fields, replace

import pytest
from plain_solver import plain_tree, random_key
from played_games import first_secret_tree
from stored_files import STORED, body_of, body_of_tree, sealed, version_of

from treebuild import InputError, Node, define_game, load_game, load_tree, save_tree, verify_tree
from treebuild.tree import schema
from treebuild.tree.file import as_tree
from treebuild.tree.model import Options

WORDS = ["bat", "cat", "dog"]


def test_format_version_2_stays_readable():
    table = verify_tree(STORED / "version-2-table.msgpack").tree
    assert (table.total, table.game.avoided) == (6, {"sea lion"})
    assert table.game.rules.table.column("Legs?") == ["2", "[X]", "4"]
    letters = verify_tree(STORED / "version-2-letters.msgpack").tree
    assert letters.game.rules.guess_rule == "ultra"
    assert letters.game.spelled("LLWCH") == "llŵch" and letters.game.rules.max_length == 3


def test_format_version_3_stays_readable():
    key, attributes, misses = (
        verify_tree(STORED / f"version-3-{name}.msgpack").tree
        for name in ("key", "attributes", "misses")
    )
    assert (key.total, key.summary()["undecided"]) == (24.75, [["herb", "weed"]])
    assert attributes.total == 24 and attributes.game.rules.reply("Birch", "Fir") == "GY+"
    assert [misses.summary()[key] for key in ("within", "misses", "misses_bound")] == [2, 3, 3]
    assert misses.game.spelled("MASSE") == "maße"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("wordle", {"words": ["árbol", "señor"], "guess_rule": "hard"}),
        ("mastermind", {"alphabet": "1234", "words": {"12": 1, "34": 2}, "weighted": True}),
        ("mastermind", {"alphabet": "RG", "pegs": 2}),
        ("wordle", {"words": WORDS, "guess_rule": "ultra"}),
        ("wordle", {"words": WORDS, "avoid": ["dog"]}),
        ("wordle", {"words": WORDS, "fold_accents": True}),
        ("table", {"table": STORED.parent / "cases" / "animals.csv"}),
    ],
)
def test_a_tree_is_written_in_the_current_version(tmp_path, name, options):
    tree = first_secret_tree(load_game(name, **options))
    save_tree(tree, tmp_path / "tree")
    assert version_of(tmp_path / "tree") == 3
    assert load_tree(tmp_path / "tree") == tree


@pytest.mark.parametrize("seed", range(20))
def test_a_key_is_saved_whole(tmp_path, seed):
    tree = plain_tree(random_key(random.Random(seed)))
    save_tree(tree, tmp_path / "tree")
    assert load_tree(tmp_path / "tree") == tree


def test_no_field_is_left_out_of_the_file():
    tree = load_tree(STORED / "version-2-table.msgpack")
    rules = tree.game.rules
    for value, stored, written_otherwise in [
        (tree, schema.StoredTree, {"root", "figures", "from_file"}),
        (tree.game, schema.StoredGame, {"ending"}),
        (rules, schema.StoredRules, set()),
        (rules.letters, schema.StoredLetters, set()),
        (rules.table, schema.StoredTable, set()),
    ]:
        names = {field.name for field in fields(value)}
        assert names - set(stored.__struct_fields__) == written_otherwise


def test_a_tree_of_version_1_keeps_its_sigmas(tmp_path):
    game = replace(load_game("wordle"), secrets=("λόγοσ", "σοφόσ"))
    (tmp_path / "tree").write_bytes(sealed("tree", 1, body_of_tree(first_secret_tree(game))))
    assert load_tree(tmp_path / "tree").game.spelled("λόγος") == "λόγοσ"


@pytest.mark.parametrize(
    ("file", "forge", "message"),
    [
        ("table", lambda rules: rules.pop("table"), "family 'table'"),
        ("table", lambda rules: rules.update(family="jotto"), "family 'table'"),
        ("table", lambda rules: rules["table"].update(cells=b"zip"), "not zlib"),
        ("table", lambda rules: rules["table"].update(cells=zlib.compress(bytes(9**6))), "not fit"),
        ("table", lambda rules: rules["table"].update(replies=["no"]), "not fit"),
        ("table", lambda rules: rules["table"]["replies"].append("X"), "'X' comes twice"),
        ("table", lambda rules: rules["table"]["replies"].append("\x1b"), "invisible"),
        ("table", lambda rules: rules["table"].update(secrets=["a", "b", "c"]), "lacks the reply"),
        ("letters", lambda rules: rules["letters"].update(tiles=[""]), "1 to 9"),
        ("letters", lambda rules: rules["letters"].update(language="\x1b"), "invisible"),
        ("letters", lambda rules: rules["letters"].update(tiles=[]), "has 5 letters"),
    ],
)
def test_forged_rules_are_refused(tmp_path, file, forge, message):
    data = body_of(STORED / f"version-2-{file}.msgpack")
    forge(data["game"]["rules"])
    (tmp_path / "tree").write_bytes(sealed("tree", 2, data))
    with pytest.raises(InputError, match=message):
        load_tree(tmp_path / "tree")


def test_a_deep_tree_pickles_copies_and_compares():
    tree = first_secret_tree(define_game(range(250), lambda guess, secret: "no"))
    other = pickle.loads(pickle.dumps(tree))
    assert tree.worst == 250 and tree == other == copy.deepcopy(tree)
    node = other.root
    while node.branches:
        (node,) = node.branches.values()
    node.branches["no"] = Node("0")
    assert tree != other


def test_a_tree_is_a_tree_a_path_or_a_shipped_name():
    tree = as_tree("mastermind")
    assert as_tree(tree) is tree and as_tree(STORED / "version-1.msgpack").worst == 3
    with pytest.raises(InputError, match="not of type Game"):
        as_tree(tree.game)


def test_reprs_are_short():
    game = define_game(range(300), lambda guess, secret: guess % 7)
    welsh = load_game("wordle", language="cy", avoid="offensive")
    values = [game, game.rules, welsh, welsh.rules, Options(first_from=welsh.secrets)]
    assert max(len(repr(value)) for value in values) < 300


@pytest.mark.slow
def test_a_notebook_shows_a_tree_s_picture():
    picture = load_tree(STORED / "version-2-letters.msgpack")._repr_svg_()
    assert "<svg" in picture and "ŵ" in picture
