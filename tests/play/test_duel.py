"""Matches against a scripted person."""

import hashlib
import json
from pathlib import Path

import pytest

from treebuild import InputError, load_game, load_mixture, new_duel
from treebuild.games.rules import WIN

MIXTURE = Path(__file__).parents[1] / "files" / "stored" / "jotto-v1.mixture"
GAME = load_mixture(MIXTURE).game
SEED = 5


def sides(own):
    """The program's secret, and its game against the secret `own`."""
    duel = new_duel(MIXTURE, "best", seed=SEED)
    return duel.host.secret, duel.player.play_out(own)


def script(turns):
    """A person who hides a secret that takes three guesses, and would find theirs in `turns`."""
    own = next(word for word in GAME.secrets if len(sides(word)[1]) == 3)
    secret, game = sides(own)
    misses = [word for word in GAME.secrets if word != secret]
    rounds = zip([*misses[: turns - 1], secret], game, strict=False)
    return own, [text for guess, turn in rounds for text in (guess, turn.reply)]


@pytest.fixture
def match(run):
    def play(lines, *args):
        options = ["--level", "best", "--seed", SEED, "--threads", 1, *args]
        return run("duel", MIXTURE, *options, input="\n".join(lines) + "\n")

    return play


@pytest.mark.parametrize("turns, outcome", [(2, "win"), (3, "draw"), (4, "loss")])
def test_fewer_turns_win_and_the_secret_matches_its_hash(match, turns, outcome):
    result = match(script(turns)[1], "--json")
    shown = json.loads(result.stdout)
    assert shown["outcome"] == outcome
    assert len(shown["your_turns"]) == len(shown["my_turns"]) == len(shown["review"])
    assert shown["revelation"].endswith(f" {shown['secret']}")
    assert hashlib.sha256(shown["revelation"].encode()).hexdigest() == shown["commitment"]
    start = result.stderr.partition("Your guess 1?")[0]
    assert shown["commitment"] in start and shown["secret"] not in start
    for turn in shown["your_turns"]:
        assert turn["reply"] == GAME.rules.reply(turn["guess"], shown["secret"])


def test_the_salt_is_not_given_away_by_the_seed():
    first, second = (new_duel(MIXTURE, seed=SEED) for _ in range(2))
    assert first.host.secret == second.host.secret and first.commitment != second.commitment


def test_undo_takes_back_either_sides_turn(match):
    _, lines = script(3)
    slips = ["undo", "zebra", "undo", lines[0], "5", "undo", "nonsense", "fjord=1"]
    result = match([*slips, *lines[1:]])
    assert result.exit_code == 0
    assert "no turn to take back" in result.stderr and "I make my own guesses" in result.stderr
    assert "A draw, at 3 guesses each.\nYou took back 1 guess" in result.stdout
    assert "In all, these choices cost" in result.stdout


def test_a_misscored_reply_is_found_and_put_right(match):
    own, lines = script(3)
    first = sides(own)[1][0]
    assert match([lines[0], "5"], "--no-review").exit_code == 2
    result = match([lines[0], "5", f"fix {first.guess}={first.reply}", *lines[2:]], "--no-review")
    assert f"No secret fits these replies.\n  If '{first.guess}' " in result.stdout
    assert "A draw" in result.stdout


def test_a_win_needs_replies_that_fit_and_is_checked_against_the_secret(match):
    own, lines = script(1)
    first = sides(own)[1][0]
    assert "You win" not in match([lines[0], "5", "quit"], "--no-review").stdout
    assert "Every reply was right." in match([*lines, "?", own], "--no-review").stdout
    caught = match([*lines, first.guess], "--no-review").stdout
    assert f"my '{first.guess}' wins, and you said {first.reply}." in caught


@pytest.mark.parametrize("seed", range(5))
def test_easy_guesses_only_possible_secrets_that_are_not_avoided(seed):
    game = load_game("jotto", words=GAME.secrets, avoid=["pearl"])
    player = new_duel(game, "easy", seed=seed).player
    player.record("zebra", game.rules.reply("zebra", "joker"))
    while not player.won:
        guess = player.advice().guess
        assert guess in player.possible and guess != "pearl"
        player.record(guess, game.rules.reply(guess, "joker"))


def test_a_game_with_no_mixture_is_played_by_a_tree():
    remarks, game = [], load_game("mastermind", pegs=2, colors=3)
    duel = new_duel(game, "best", threads=1, remark=remarks.append)
    assert duel.player.advice().mean == 21 / 9 and "no mixture" in remarks[0]
    with pytest.raises(InputError, match="easy, fair or best"):
        new_duel(game, "hard")


@pytest.mark.slow
@pytest.mark.parametrize("level", ["fair", "best"])
def test_jotto_needs_no_search(level):
    remarks, game = [], load_game("jotto")
    duel = new_duel(game, level, seed=1, memory="1MB", remark=remarks.append)
    turns = duel.player.play_out("mover")
    assert turns[-1].reply == WIN and not remarks
    assert game.avoided.isdisjoint([duel.host.secret, *(turn.guess for turn in turns)])
