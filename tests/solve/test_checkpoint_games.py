"""Checkpoints of tables, functions, other alphabets and languages."""

import random
from pathlib import Path

import pytest
from solve.test_checkpoint import in_legs, leg, no_waiting_for_the_disk  # noqa: F401
from stored_files import STORED, body_of, version_of

from treebuild import InputError, build_tree, define_game, load_game, load_tree
from treebuild.tree.model import Options

CASES = Path(__file__).parents[1] / "files" / "cases"
VERSION_2 = STORED / "odd-names-v2.checkpoint"
NAMES = ["a", "a b", "a%20b", "b", "a=b", "=", "%", "1 a b", "%0A", "é %C3%A9", "100%"]
REPLIES = ["is less", "x=y", "50%", "new\nline"]
FAULTS = {"cost_row": "minutes", "label_column": "fix", "weighted": True, "weight_column": "weight"}
WORDS = ["bat", "cat", "hat", "mat", "pig", "dig", "big", "bag", "hag"]


def odd_names(shift=0):
    def reply(guess, secret):
        return REPLIES[(NAMES.index(guess) + shift) * NAMES.index(secret) % 7 % 4]

    return define_game(NAMES, reply)


GAMES = {
    "function": odd_names,
    "table": lambda: load_game("table", table=CASES / "animals.csv"),
    "key": lambda: load_game("key", table=CASES / "faults.csv", **FAULTS),
    "uncertain": lambda: load_game("key", table="example"),
    "sums": lambda: load_game("wordle", words=CASES / "sums.txt", alphabet="0123456789+-*/="),
    "tiles": lambda: load_game("wordle", words=CASES / "welsh.txt", language="cy"),
    "colours": lambda: load_game("mastermind", pegs=2, alphabet="RGBY"),
    "ultra": lambda: load_game("jotto", words=WORDS, length=3, guess_rule="ultra"),
    "avoid": lambda: load_game("wordle", words=WORDS, length=3, avoid=["bat", "bag"]),
}


@pytest.mark.parametrize("minimize", ["mean", "worst"])
@pytest.mark.parametrize("kind", GAMES)
def test_every_kind_of_game_is_resumed(kind, minimize, tmp_path):
    in_legs(tmp_path / "c", GAMES[kind](), Options(minimize), random.Random(4), 1)
    assert version_of(tmp_path / "c") == 3


def test_version_2_is_still_read_with_every_position(tmp_path):
    (path := tmp_path / "c").write_bytes(VERSION_2.read_bytes())
    saved = body_of(path)
    began = leg(path, odd_names(), Options(), 0, 1)[1]
    assert began.total_bound == saved["total_bound"] < began.total
    kept, had = (
        {position["path"] for position in body["searches"][0]["positions"]}
        for body in (body_of(path), saved)
    )
    assert kept == had and any("%20" in path for path in had)


def test_version_3_is_still_read(tmp_path):
    (path := tmp_path / "c").write_bytes((STORED / "faults-v3.checkpoint").read_bytes())
    began = leg(path, GAMES["key"](), Options(), 0, 1)[1]
    assert began.total_bound >= 879 and began.total <= 1005
    assert len(body_of(path)["searches"][0]["positions"]) > 1
    assert build_tree(GAMES["key"](), exact=True, checkpoint=path).total == 953


def test_a_table_that_was_stored_in_the_order_of_its_file_is_the_same_game(tmp_path):
    (path := tmp_path / "c").write_bytes((STORED / "birds-v2.checkpoint").read_bytes())
    game = load_game("table", table=CASES / "birds.csv")
    start = load_tree(STORED / "version-2-birds.msgpack")
    assert start.game.rules != game.rules
    assert build_tree(game, checkpoint=path, start=start).total == 28


def test_a_key_does_not_start_from_a_tree_for_other_labels():
    by_name = load_game(
        "key", table=CASES / "faults.csv", cost_row="minutes", ignore_column=["fix", "weight"]
    )
    with pytest.raises(InputError, match="other labels"):
        build_tree(by_name, start=build_tree(GAMES["key"]()))


def words(**options):
    return load_game("wordle", words=WORDS, length=3, **options)


@pytest.mark.parametrize(
    ("first", "second", "named"),
    [
        (odd_names, lambda: odd_names(1), "its table of replies differs"),
        (words, lambda: words(fold_accents=True), "--fold-accents was not given and is now given"),
        (lambda: words(tiles="ch"), words, "--tiles was 'ch' and is now not given"),
        (words, lambda: words(avoid=["hag"]), "it avoids 0 words, and this build others"),
    ],
)
def test_other_tables_letters_and_avoided_words_are_refused(first, second, named, tmp_path):
    build_tree(first(), checkpoint=tmp_path / "c")
    with pytest.raises(InputError, match=named):
        build_tree(second(), checkpoint=tmp_path / "c")
