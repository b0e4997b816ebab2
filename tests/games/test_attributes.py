"""Attribute games: a mark for each column of a table."""

import itertools
import json
import random
from pathlib import Path

import pytest
from plain_solver import random_attributes
from stored_files import body_of_tree, sealed

from treebuild import (
    InputError,
    build_tree,
    load_game,
    load_tree,
    parse_position,
    save_tree,
    score,
    verify_tree,
)

HEROES = Path(__file__).parents[1] / "files" / "cases" / "heroes.csv"
GAME = ("attributes", "--table", HEROES)


@pytest.fixture(scope="module")
def heroes():
    return build_tree(load_game("attributes", table=HEROES), exact=True, threads=1)


def test_the_heroes_are_proven_and_stored(heroes, tmp_path):
    assert (heroes.total, heroes.optimal) == (24, True)
    save_tree(heroes, tmp_path / "tree")
    assert verify_tree(tmp_path / "tree").tree == heroes


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("Birch Fir", "GY+"),
        ("oak ash", "GB-"),
        ("Cedar Larch", "GGG"),
        ("Cedar Cedar", "X"),
        ("Oak Ash --unordered-column Year", "GBB"),
        ("Oak Ash --ignore-column Home", "B-"),
    ],
)
def test_score(run, words, reply):
    assert run("score", *GAME, *words.split()).stdout == reply + "\n"


@pytest.mark.parametrize("seed", range(20))
def test_every_reply_is_what_the_rule_says(seed):
    records = random_attributes(random.Random(seed))
    game = load_game("attributes", table=records, remark=None)

    def mark(own, other):
        if isinstance(own, int):
            return "G" if own == other else "+" if other > own else "-"
        return "G" if set(own) == set(other) else "Y" if set(own) & set(other) else "B"

    for guess, secret in itertools.permutations(records, 2):
        reply = "".join(mark(guess[key], secret[key]) for key in guess if key != "name")
        assert score(game, guess["name"], secret["name"]) == reply


@pytest.mark.parametrize(
    ("turn", "reply"),
    [
        ("Birch=gy+", "GY+"),
        ("Birch=🟩🟧⬆️", "GY+"),
        ("Birch=🟥🟨↓", "BY-"),
        ("'Birch=green, partly, higher'", "GY+"),
        ("Birch=:large_green_square::red_square::arrow_down:", "GB-"),
        ("Birch=🟩🟩🟩", "X"),
        ("Cedar=🟩🟩🟩", "GGG"),
        ("Cedar=win", "X"),
    ],
)
def test_a_reply_may_be_typed_as_letters_squares_and_arrows(heroes, turn, reply):
    assert parse_position(heroes, turn)[0].reply == reply


@pytest.mark.parametrize("reply", ["GY", "GY+G", "GYB", "+Y+", "GQ+"])
def test_a_reply_that_the_columns_cannot_give_is_refused_by_their_names(heroes, reply):
    with pytest.raises(InputError, match=r"Home \(G B\), Roles \(G Y B\), Year \(G \+ -\)"):
        parse_position(heroes, f"Birch={reply}")


@pytest.mark.parametrize(
    "damage", [{"attributes": ["Home"]}, {"values": []}, {"attributes": ["a", "b", "\x1b[2J"]}]
)
def test_a_stored_table_must_fit_its_columns(heroes, tmp_path, damage):
    body = body_of_tree(heroes)
    body["game"]["rules"]["table"] |= damage
    (tmp_path / "tree").write_bytes(sealed("tree", 3, body))
    with pytest.raises(InputError, match="column"):
        load_tree(tmp_path / "tree")


@pytest.mark.parametrize("joint", ["\n", " "])
def test_play_asks_column_by_column_and_takes_a_whole_line(run, joint):
    turns = json.loads(run("play", *GAME, "--secret", "Yew", "--json").stdout)
    replies = ["GGG" if turn["reply"] == "X" else turn["reply"] for turn in turns]
    result = run("play", *GAME, input="".join(joint.join(reply) + "\n" for reply in replies))
    assert result.exit_code == 0 and f"Won with 'Yew' in {len(turns)} guesses" in result.stdout
    assert "  Home (north)? G equal, B different" in result.stdout
    assert ("G equal, + higher, - lower" in result.stdout) == (joint == "\n")


def test_a_wrong_mark_is_refused_and_undo_takes_back_one_column(run):
    result = run("play", *GAME, input="g\n+\nundo\nquit\n")
    assert "Roles takes G or Y or B, and not +" in result.stderr
    assert result.stdout.count("Home (") == 2 and "Took back" not in result.stdout


def test_the_example_is_solved_at_once(run, tmp_path):
    result = run("build", "attributes", "--table", "example", "--json", "-o", tmp_path / "tree")
    assert json.loads(result.stdout)["optimal"]


def test_one_word_among_numbers_is_neither_higher_nor_lower():
    heights = {"a": "9 m", "b": "10 m", "c": "Unknown", "d": "unknown", "e": "11 m"}
    table = [{"name": name, "height": height, "home": "x"} for name, height in heights.items()]
    rules = load_game("attributes", table=table).rules
    replies = [rules.reply(*pair) for pair in ("ab", "eb", "ac", "ca", "ce", "cd")]
    assert replies == ["+G", "-G", "BG", "BG", "BG", "GG"]
    table[3]["height"] = "tall"
    assert load_game("attributes", table=table).rules.reply("a", "b") == "BG"
