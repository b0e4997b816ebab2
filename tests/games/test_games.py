"""The catalog, its options, and the replies."""

import random

import pytest

from treebuild import InputError, load_game, parse_position, score


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [
        ("jotto", {}, 4442),
        ("jotto", {"words": "common"}, 600),
        ("twisted-jotto", {}, 4442),
        ("wordle", {}, 4442),
        ("count-rugen", {}, 7030),
        ("x-jotto", {}, 34096),
        ("jotto", {"words": "full"}, 11087),
        ("count-rugen", {"words": "full"}, 19631),
        ("jotto", {"words": "full", "length": "3-8"}, 102957),
        ("mastermind", {}, 6**4),
        ("mastermind", {"pegs": 3, "colors": 11}, 11**3),
        ("mastermind", {"no_repeats": True}, 6 * 5 * 4 * 3),
        ("bulls-and-cows", {}, 10 * 9 * 8 * 7),
    ],
)
def test_sizes(name, options, count):
    secrets = load_game(name, **options).secrets
    assert len(secrets) == count
    assert list(secrets) == sorted(set(secrets))


def test_no_repeats_binds_secrets_and_guesses():
    game = load_game("word-mastermind", guesses="full")
    assert "pearl" in game.secrets and game.extra_guesses
    assert all(len(set(guess)) == 5 for guess in game.guesses)
    assert set(game.secrets).isdisjoint(game.extra_guesses)


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("jotto geese elder", "2"),
        ("jotto geese elder --scoring distinct", "1"),
        ("jotto geese elder --scoring guess-letters", "3"),
        ("jotto geese elder --scoring secret-letters", "2"),
        ("jotto pasta class --scoring secret-letters", "3"),
        ("jotto paler PEARL", "5"),
        ("jotto paler pearl --anagram-wins", "X"),
        ("jotto to at", "1"),
        ("jotto sport mover --words no-such-file", "2"),
        ("count-rugen sevens inched", "2"),
        ("x-jotto frees revels", "4"),
        ("wordle sease essay", "YYYYB"),
        ("wordle geese those", "BBBGG"),
        ("wordle added dread", "YYBYG"),
        ("wordle señor senor", "GGBGG"),
        ("word-mastermind paler pearl", "1,4"),
        ("mastermind 1122 1234", "1,1"),
        ("mastermind 1A2b ab2b --colors 11", "2,1"),
        ("bulls-and-cows 0123 0123", "X"),
    ],
)
def test_score(run, command, reply):
    result = run("score", *command.split())
    assert (result.exit_code, result.stdout, result.stderr) == (0, reply + "\n", "")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("chess", {}, "no game 'chess'"),
        ("jotto", {"guess_rule": "hard"}, "only for Wordle"),
        ("jotto", {"guess_rule": "soft"}, "not a guess rule"),
        ("jotto", {"scoring": "best"}, "not a scoring"),
        ("wordle", {"scoring": "matched"}, "only for the Jotto"),
        ("wordle", {"anagram_wins": True}, "only for the Jotto"),
        ("wordle", {"length": "4-6"}, "range of lengths"),
        ("wordle", {"length": 11}, "1 to 10 letters"),
        ("jotto", {"length": 33}, "1 to 32 letters"),
        ("jotto", {"length": 0}, "1 to 32 letters"),
        ("jotto", {"length": "8-3"}, "backwards"),
        ("jotto", {"length": "five"}, "number or a range"),
        ("jotto", {"length": 32}, "no word for this game"),
        ("jotto", {"pegs": 4}, "for code games"),
        ("jotto", {"weighted": True}, "dictionary has no weights"),
        ("jotto", {"decimal": "comma"}, "add --weighted"),
        ("jotto", {"words": "-", "guesses": "-"}, "Only one list"),
        ("jotto", {"words": "no-such-file"}, "Cannot read no-such-file"),
        ("mastermind", {"length": 4}, "Use --pegs"),
        ("mastermind", {"words": "easy"}, "not a word game"),
        ("mastermind", {"weighted": True}, "has no weights"),
        ("mastermind", {"colors": 36}, "1 to 35 colours"),
        ("bulls-and-cows", {"colors": 3}, "without a repeat"),
        ("mastermind", {"pegs": 8, "colors": 12}, "429,981,696 codes.* 164 PB"),
        ("mastermind", {"pegs": 32, "colors": 35}, "The limit is 1,000,000 codes"),
    ],
)
def test_senseless_options_are_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        load_game(name, **options)


def test_a_supplied_guess_may_be_unlisted_but_must_be_playable():
    game, remarks = load_game("jotto"), []

    def guessed(text):
        return parse_position(game, [(text, "0")], remarks.append)[0].guess

    assert guessed(" Pearl ") == "pearl" and not remarks
    assert guessed("passe") == "passe" and len(remarks) == 1
    for text, message in [("pear", "4 letters"), ("pe4rl", "not a word"), ("", "not a word")]:
        with pytest.raises(InputError, match=message):
            guessed(text)
    with pytest.raises(InputError, match="colour other than 1 to 6"):
        score("mastermind", "1127", "1234")
    with pytest.raises(InputError, match="repeats a colour"):
        score("bulls-and-cows", "1123", "1234")


def test_the_quick_split_agrees_with_the_plain_reply():
    rng = random.Random(3)
    words = ["".join(rng.choices("aabñж", k=rng.randint(3, 8))) for _ in range(120)]
    game = load_game("x-jotto", words=words[:90])
    for guess in words:
        assert game.split(game.secrets, guess) == game.rules.split(game.secrets, guess)
