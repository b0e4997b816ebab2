"""Tables, functions, alphabets, lists of codes, the rule ultra and words to avoid."""

import itertools
import json
import pickle
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from played_games import first_secret_tree
from stored_files import body_of_tree, sealed

from treebuild import (
    InputError,
    VerificationError,
    build_tree,
    define_game,
    load_game,
    load_tree,
    parse_position,
    save_tree,
    score,
    verify_tree,
)
from treebuild.games import catalog
from treebuild.games.avoiding import offensive_words
from treebuild.games.renaming import is_symmetric
from treebuild.games.rules import FAMILIES, Turn
from treebuild.games.typed import format_guesses, format_position, parse_guesses, parse_reply
from treebuild.matrix.scores import score_matrix
from treebuild.tree.model import Options

CASES = Path(__file__).parents[1] / "files" / "cases"
DOCS = Path(__file__).parents[2] / "docs"
ANIMALS = CASES / "animals.csv"
SIGNS = "0123456789+-*/="


def higher_or_lower(guess, secret):
    return "higher" if secret > guess else "lower"


def proven(game, **options):
    tree = build_tree(game, exact=True, threads=1, **options)
    assert tree.optimal
    return tree


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text("utf-8"), re.M | re.S)


def mini_nerdle():
    """Every sum of six symbols with one operator, no leading zero and no lone zero before `=`."""
    pairs = itertools.product(range(1, 100), repeat=2)
    results = (
        (f"{a}{sign}{b}", value)
        for a, b in pairs
        for sign, value in zip("+-*/", (a + b, a - b, a * b, a / b), strict=True)
    )
    sums = (f"{left}={int(value)}" for left, value in results if value >= 0 and value % 1 == 0)
    return [each for each in sums if len(each) == 6]


@pytest.mark.parametrize(
    ("name", "options", "secrets", "total"),
    [
        ("wordle", {"words": CASES / "primes.txt", "alphabet": "0123456789"}, 12, 29),
        ("wordle", {"words": CASES / "sums.txt", "alphabet": SIGNS}, 8, 16),
        ("wordle", {"words": mini_nerdle(), "alphabet": SIGNS}, 206, 544),
        ("table", {"table": ANIMALS}, 8, 22),
        (
            "mastermind",
            {"alphabet": "RGBYOP", "exclude_secrets": [colour * 4 for colour in "rgbyop"]},
            1290,
            5600,
        ),
    ],
)
def test_known_totals_survive_a_file_and_a_pickle(tmp_path, name, options, secrets, total):
    tree = proven(load_game(name, **options))
    assert (len(tree.game.secrets), tree.total) == (secrets, total)
    save_tree(tree, tmp_path / "tree")
    assert verify_tree(tmp_path / "tree").tree == tree == pickle.loads(pickle.dumps(tree))


def test_the_manual_s_new_family(monkeypatch, tmp_path):
    definition, use = examples("adding-a-game.md")
    names = {}
    monkeypatch.setitem(FAMILIES, "places", None)  # so that the family leaves with the test
    exec(definition, names)
    monkeypatch.setitem(catalog.GAMES, "places", names["Places"].games["places"])
    exec(use, names)
    save_tree(names["tree"], tmp_path / "tree")
    assert verify_tree(tmp_path / "tree").tree == names["tree"]
    assert parse_position(names["game"], "BAT=2") == [("bat", "2")]


def test_a_function_s_tree_plays_with_the_function_gone(tmp_path, run):
    save_tree(proven(define_game(range(1, 8), higher_or_lower, name="Hi lo")), tmp_path / "tree")
    played = run("play", tmp_path / "tree", input="Higher\nlower\nx\n")
    assert "Won with '5' in 3" in played.stdout
    assert json.loads(run("verify", tmp_path / "tree", "--json").stdout)["total"] == 17


def test_a_function_s_game_does_not_depend_on_the_order_of_its_values():
    assert define_game([3, 1, 2], higher_or_lower) == define_game([1, 2, 3], higher_or_lower)


def test_weights_of_a_function_s_secrets():
    game = define_game(np.arange(3), higher_or_lower, weights={0: 10, 1: 0.5, 2: np.int64(1)})
    tree = proven(game)
    assert (tree.root.guess, tree.total) == ("0", 13.5)


@pytest.mark.parametrize(
    ("secrets", "options", "message"),
    [
        ([1, 0], {"reply": lambda g, s: g / s}, "guess '1' at the secret '0' raised ZeroDivision"),
        ([], {}, "no secrets"),
        ("abc", {}, "Give a list"),
        ([1, "1"], {}, "'1' comes twice"),
        (["a\x1b"], {}, "invisible"),
        ([1, 2], {"reply": "higher"}, "must be a function"),
        ([1, 2], {"weights": {1: 1}}, "weight of '2' is missing"),
        ([1, 2], {"weights": {1: 1, 2: 1, 3: 1}}, "'3' has a weight"),
        ([1, 2], {"weights": {1: 1, 2: -1}}, "negative"),
        ([1, 2], {"weights": [1, 2]}, "mapping"),
        ([1, 2], {"guess_rule": "hard"}, "only for Wordle"),
        ([1, 2], {"name": ""}, "name of a game"),
        ([1, 2], {"avoid": [3]}, "'3' is to be avoided"),
        (range(10_000), {"reply": lambda g, s: pytest.fail("called")}, "limit of 50,000,000"),
        (range(250), {"reply": lambda g, s: (g, s)}, "limit of 60,000"),
    ],
)
def test_a_bad_definition_is_named(secrets, options, message):
    with pytest.raises(InputError, match=message):
        define_game(secrets, **{"reply": higher_or_lower} | options)


@pytest.mark.parametrize("replies", [["X", "[X]", "", " ", "a\nb", "won", "x"], range(400)])
def test_the_matrix_and_the_rules_keep_a_function_s_replies_apart(replies):
    rng = random.Random(1)
    given = {pair: rng.choice(replies) for pair in itertools.product(range(40), repeat=2)}
    game = define_game(range(30), lambda *pair: given[pair], guesses=range(25, 40))
    scores, held = score_matrix(game.rules, game.secrets, game.guesses), {}
    for secret, row in zip(game.secrets, scores.cells.tolist(), strict=True):
        for guess, cell in zip(game.guesses, row, strict=True):
            reply = game.rules.reply(guess, secret)
            assert scores.reply_text(cell) == reply and (reply == "X") == (guess == secret)
            if guess != secret:
                assert held.setdefault(reply, raw := given[int(guess), int(secret)]) == raw
    for guess in game.guesses:
        for reply in game.split(game.secrets, guess):
            assert parse_position(game, format_position([Turn(guess, reply)])) == [(guess, reply)]


def test_a_cell_wins_only_on_the_secret_of_its_name(tmp_path):
    (tmp_path / "t.csv").write_text("name,Mark,ann\nann,X,maybe\nbob,Yes,X\ncy,yes,no\n")
    rules = load_game("table", table=tmp_path / "t.csv", keep_case=True).rules
    assert rules.table.column("Mark") == ["[X]", "Yes", "yes"]
    assert rules.table.column("ann") == ["X", "[X]", "no"]
    assert rules.table.column("bob") == ["no", "X", "no"]
    assert [parse_reply(rules, "X", guess) for guess in ("Mark", "ann")] == ["[X]", "X"]


def test_names_are_typed_as_the_shell_quotes_them():
    game = load_game("table", table=ANIMALS)
    turns = [("Does it fly?", "no"), ("Legs", "4"), ("sea lion", "X")]
    assert parse_position(game, "'Does it fly?'=no Legs=4 \"sea lion=X\"") == turns
    assert parse_position(game, "does it fly?=N legs=4 Sea Lion=won") == turns
    assert parse_guesses(game, "Does it fly?") == ("Does it fly?",)
    odd = define_game(["a=b", "a", "it's"], lambda guess, secret: f"{secret} = {guess}")
    turns = [Turn("a=b", "a = a=b"), Turn("it's", "a = it's")]
    assert parse_position(odd, format_position(turns)) == turns
    assert parse_guesses(odd, format_guesses(odd.guesses)) == odd.guesses
    assert format_guesses(["it's", "sea lion"]) == "\"it's\" 'sea lion'"
    for text, message in [("Legs=3", "one of 2, 4, 6, 10.$"), ("Wings=2", "no secret or guess")]:
        with pytest.raises(InputError, match=message):
            parse_position(game, text)
    with pytest.raises(InputError, match="quote open"):
        parse_position(game, "'Legs=2")


def test_lists_of_a_table_s_names(tmp_path):
    (tmp_path / "names").write_text("Sea Lion\nLives in water?\n")
    game = load_game("table", table=ANIMALS, exclude=["bat"], exclude_secrets=tmp_path / "names")
    assert len(game.secrets) == 6 and "sea lion" in game.extra_guesses and "bat" not in game.listed
    avoiding = load_game("table", table=ANIMALS, avoid=tmp_path / "names")
    assert avoiding.avoided == {"Lives in water?", "sea lion"}
    assert proven(load_game("table", table=ANIMALS, exclude=["Legs"])).total > 22


def test_score_takes_a_table_and_named_colours(run):
    assert run("score", "table", "--table", ANIMALS, "legs", "crab").stdout == "10\n"
    assert "not a secret" in run("score", "table", "--table", ANIMALS, "crab", "Legs").stderr
    assert score("mastermind", "rrgg", "RGBY", alphabet="RGBYOP") == "1,1"
    assert score("wordle", "aA", "Aa", alphabet="aA") == "YY"


def test_a_position_of_sums_is_cut_at_each_last_sign():
    game = load_game("wordle", words=CASES / "sums.txt", alphabet=SIGNS)
    turns = parse_position(game, "2*5=10=B B B G G B, 9+3=12=x")
    assert turns == [("2*5=10", "BBBGGB"), ("9+3=12", "X")]


def test_a_code_game_takes_a_weighted_list(tmp_path):
    (tmp_path / "codes").write_text("code,count\n112,5\n123,2\n999,1\n")
    game = load_game("mastermind", words=tmp_path / "codes", weighted=True, word_column=1)
    assert (game.weight_of, len(game.guesses)) == ({"112": 5, "123": 2}, 6**3)
    assert proven(game).total == 9


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("wordle", {"words": CASES / "primes.txt"}, "--alphabet"),
        ("wordle", {"table": ANIMALS}, "takes no --table"),
        ("table", {}, "--table FILE"),
        ("table", {"table": ANIMALS, "length": 5}, "takes no --length"),
        ("table", {"table": 5}, "path of a file"),
        ("table", {"table": ANIMALS, "exclude": "easy"}, "not a word game"),
        ("mastermind", {"alphabet": "red green"}, "repeats 'e'"),
        ("mastermind", {"alphabet": "RGB", "colors": 4}, "1 to 3 colours"),
        ("mastermind", {"alphabet": "R\x1b"}, "invisible"),
        ("mastermind", {"guesses": ["1111"]}, "every code is a guess"),
        ("mastermind", {"pegs": 1, "colors": 1, "exclude": ["1"]}, "leave no secret"),
        ("mastermind", {"pegs": 2.5}, "whole number"),
    ],
)
def test_options_that_make_no_game(name, options, message):
    with pytest.raises(InputError, match=message):
        load_game(name, **options)


def test_numpy_numbers_are_options(tmp_path):
    game = load_game("mastermind", pegs=np.int64(2), colors=np.uint8(3), no_repeats=np.True_)
    save_tree(first_secret_tree(game), tmp_path / "tree")
    assert load_tree(tmp_path / "tree").game == game and len(game.secrets) == 6
    assert load_game("jotto", length=(np.int8(2), 3)) == load_game("jotto", length="2-3")


def test_ultra_allows_the_listed_words_that_fit():
    game = load_game("wordle", words=["bat", "cat"], guesses=["hat", "bag"], guess_rule="ultra")
    assert game.legal_guesses([]) == ["bat", "cat", "bag", "hat"]
    assert game.legal_guesses([Turn("bat", "BGG")]) == ["cat", "hat"]
    animals = load_game("table", table=ANIMALS, guess_rule="ultra")
    assert "Legs" in animals.legal_guesses([])
    assert animals.legal_guesses([Turn("Legs", "2")]) == ["bat", "duck", "ostrich"]
    assert "no secret" in animals.why_illegal("Does it fly?", [Turn("Legs", "2")])
    numbers = define_game([1, 9], higher_or_lower, guesses=[3, 5, 7], guess_rule="ultra")
    assert numbers.legal_guesses([Turn("5", "higher")]) == ["9", "7"]


def test_an_avoided_word_is_legal_only_among_avoided_secrets():
    game = load_game("wordle", words=["bat", "cat", "dog"], guesses=["hat"], avoid=["BAT", "hat"])
    assert game.legal_guesses([]) == game.legal_guesses([Turn("dog", "BBB")]) == ["cat", "dog"]
    assert game.legal_guesses([Turn("cat", "BGG")]) == list(game.guesses)
    tree = first_secret_tree(game)
    for options in Options(), Options(first_from=("bat",)):
        with pytest.raises(VerificationError, match="'bat' is avoided"):
            verify_tree(replace(tree, options=options))
    assert verify_tree(replace(tree, options=Options(opening=("bat",)))).tree.total == 5


def test_the_offensive_list_serves_every_length_and_later_lists():
    game = load_game("x-jotto", avoid="offensive")
    assert game.avoided == {word for word in offensive_words() if 3 <= len(word) <= 8}
    assert game.secrets == load_game("x-jotto").secrets
    assert {len(word) for word in game.avoided & game.listed} == set(range(3, 9))
    assert game.avoided - game.listed
    assert game.avoided.isdisjoint(["class", "spice", "shiitake", "cocoa", "snigger"])


@pytest.mark.parametrize(("avoid", "holds"), [(["11", "22", "33"], True), (["11"], False)])
def test_avoided_codes_may_break_the_symmetry(avoid, holds):
    game = load_game("mastermind", pegs=2, colors=3, avoid=avoid)
    assert is_symmetric(game, game.weight_of) == holds


def test_a_table_past_the_limit_in_a_tree_file_is_refused(tmp_path):
    body = body_of_tree(first_secret_tree(load_game("table", table=ANIMALS)))
    names = list(map(str, range(8000)))
    body["game"]["rules"]["table"] |= {"secrets": names, "guesses": names}
    (tmp_path / "tree").write_bytes(sealed("tree", 3, body))
    with pytest.raises(InputError, match="limit of 50,000,000 cells"):
        load_tree(tmp_path / "tree")
