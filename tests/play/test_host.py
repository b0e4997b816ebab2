import pytest
from played_games import MOVER, TWO_LETTER_WORDS, first_secret_tree

from treebuild import InputError, load_game, new_host, save_tree
from treebuild.tree.model import games_played


def test_a_published_game_gets_its_replies(run):
    turns = [turn.split("=") for turn in MOVER.split()]
    typed = "\n".join(["toolong", "sp0rt", *(guess.upper() for guess, _ in turns), "after"])
    result = run("host", "jotto", "--secret", "mover", "--no-review", input=typed)
    replies = [" ".join(turn) for turn in turns]
    assert result.stdout.splitlines() == [*replies, "You found 'mover' in 12 guesses."]
    assert (result.exit_code, "7 letters" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("game", "secret", "first", "forbidden", "allowed"),
    [
        (load_game("twisted-jotto"), "mover", "sport", "spore", "joker"),
        (load_game("wordle", guess_rule="hard"), "manic", "cecum", "candy", "comic"),
        (load_game("word-mastermind"), "mover", "sport", "geese", "joker"),
    ],
)
def test_a_guess_that_breaks_the_rules_costs_no_turn(game, secret, first, forbidden, allowed):
    host = new_host(game, secret)
    host.guess(first)
    with pytest.raises(InputError, match=forbidden):
        host.guess(forbidden)
    host.guess(allowed)
    assert [turn.guess for turn in host.history] == [first, allowed]


def test_the_seed_fixes_the_secret_and_weights_sway_it():
    game = load_game("jotto", words={"ab": 1, "cd": 9}, weighted=True)
    secrets = [new_host(game, seed=seed).secret for seed in range(200)]
    assert secrets == [new_host(game, seed=seed).secret for seed in range(200)]
    assert 5 < secrets.count("ab") < 40


def test_the_secret_can_come_from_a_trees_hardest(run, tmp_path):
    tree = first_secret_tree(load_game("jotto", words=TWO_LETTER_WORDS))
    hardest = {s for s, path in games_played(tree.game, tree.root) if len(path) == tree.worst}
    assert {new_host(tree.game, seed=seed, hardest=tree).secret for seed in range(60)} == hardest
    save_tree(tree, tmp_path / "two")
    result = run("host", "jotto", "--hardest", tmp_path / "two")
    assert (result.exit_code, "hardest secrets" in result.stderr) == (2, True)


def test_a_command_word_can_be_guessed(run):
    result = run("host", "x-jotto", "--secret", "quit", "--no-review", input="guess quit\n")
    assert result.stdout == "quit X\nYou found 'quit' in 1 guess.\n"


def test_following_the_hints_is_optimal_play():
    game = load_game("mastermind", pegs=2, colors=3)
    total = 0
    for secret in game.secrets:
        host = new_host(game, secret, time=60)
        while not host.won:
            host.guess(host.hint().guess)
        total += len(host.history)
    assert total == 21


def test_giving_up_shows_the_secret_and_the_review(run):
    args = ["host", "mastermind", "--pegs", 2, "--colors", 3, "--secret", "23"]
    lines = run(*args, input="12\nlist\nhint\nquit\n").stdout.splitlines()
    assert lines[:2] == ["12 0,1", "23 31"]
    assert lines[2].startswith("2 secrets left: 23 31. Try '")
    assert lines[3] == "The secret was '23'."
    assert lines[-1] == "In all, these choices cost 0.00 expected guesses."


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--secret", "passe"], "not one of this game's secrets"),
        (["--secret", "pearl", "--seed", 1], "--seed"),
        (["--words", "-"], "standard input"),
    ],
)
def test_bad_options_are_refused(run, args, cause):
    result = run("host", "jotto", *args, input="pearl\n")
    assert (result.exit_code, cause in result.stderr) == (2, True)
