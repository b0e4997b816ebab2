import json
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest
from played_games import (
    INCHED,
    REVELS,
    TWO_LETTER_WORDS,
    before_the_win,
    first_secret_tree,
    random_game,
)

from treebuild import (
    build_tree,
    load_game,
    load_tree,
    new_player,
    rank_guesses,
    save_tree,
)
from treebuild.games.rules import Turn
from treebuild.games.slips import find_slips
from treebuild.games.typed import parse_position
from treebuild.tree.model import Node, games_played


@pytest.fixture(scope="module")
def tree():
    return first_secret_tree(load_game("jotto", words=TWO_LETTER_WORDS))


@pytest.fixture(scope="module")
def path(tree, tmp_path_factory):
    path = tmp_path_factory.mktemp("play") / "two.msgpack"
    save_tree(tree, path)
    return path


def guesses_shown(result):
    return [line.split()[-1] for line in result.stdout.splitlines() if line.startswith("Guess ")]


def test_a_player_finds_every_secret_as_the_tree_does(tree):
    for secret, guesses in games_played(tree.game, tree.root):
        assert tuple(turn.guess for turn in new_player(tree).play_out(secret)) == guesses


def test_the_outlook_is_that_of_the_secrets_left(tree):
    lengths = {secret: len(guesses) for secret, guesses in games_played(tree.game, tree.root)}
    player = new_player(tree, "ad=0 be=1")
    to_go = [lengths[secret] - 2 for secret in player.possible]
    advice = player.advice()
    assert (advice.worst, advice.mean) == (max(to_go), sum(to_go) / len(to_go))
    assert (advice.searched, advice.proven) == (False, False)


def test_a_secret_is_played_out_a_line_for_each_guess(run, path):
    assert run("play", path, "--secret", "AM").stdout == "ad 1\nah 1\nam X\n"
    turns = json.loads(run("play", path, "--secret", "ah", "--json").stdout)
    assert turns == [{"guess": "ad", "reply": "1"}, {"guess": "ah", "reply": "X"}]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--secret", "zz"], "not one of this game's secrets"),
        (["--secret", "am", "--after", "ad=0"], "does not fit"),
        (["--json"], "needs --secret"),
        (["--after", "ad=3"], "not a reply"),
    ],
)
def test_bad_options_are_refused(run, path, args, cause):
    result = run("play", path, *args)
    assert (result.exit_code, result.stdout, cause in result.stderr) == (2, "", True)


def test_mistypes_and_undo_keep_the_game(run, path):
    lines = ["undo", "7", "", "to", "0", "UNDO", "help", "1", "list", "abc=1", "1", "win"]
    result = run("play", path, input="\n".join(lines))
    assert guesses_shown(result) == ["ad", "be", "ad", "ah", "am"]
    assert (result.exit_code, len(result.stderr.splitlines())) == (0, 4)
    assert "to=REPLY" in result.stderr
    assert "\nah am an as at ay db do fa ha id la ma pa ya\n" in result.stdout
    assert result.stdout.endswith("Won with 'am' in 3 guesses.\n")


@pytest.mark.parametrize(
    ("typed", "status"),
    [(b"1\n", 0), (b"1\nquit\n7\n", 0), (b"1\n7\n", 2), (b"1\n\xff\xfe\n", 2), (b"1\n2\n2\n", 2)],
)
def test_an_unfinished_game_says_how_to_go_on(run, path, typed, status):
    result = run("play", path, input=typed)
    assert result.exit_code == status
    assert '--after "ad=1' in result.stderr


def test_following_a_tree_loads_neither_numba_nor_numpy(path):
    script = (
        "import sys, atexit; from treebuild.cli.main import main; "
        "atexit.register(lambda: print({'numba', 'numpy'} & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", script, "play", str(path)]
    done = subprocess.run(
        command, input="2\nundo\n1\nx\n", capture_output=True, text=True, timeout=60
    )
    assert done.stdout.endswith("Won with 'ah' in 2 guesses.\nset()\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "played", "slip"),
    [
        ("count-rugen", INCHED, "If 'sevens' scored 2 and not 3, "),
        ("x-jotto", REVELS, "If 'frees' scored 4 and not 2, 'levelers' and 'revels' fit."),
    ],
)
def test_the_published_slips_are_found(name, played, slip):
    game = load_game(name)
    history = parse_position(game, before_the_win(played))
    assert not game.possible(history)
    slips = find_slips(game, history)
    assert str(slips[0]).startswith(slip)
    for found in slips:
        mended = [*history[: found.turn], (found.guess, found.reply), *history[found.turn + 1 :]]
        assert tuple(game.possible(mended)) == found.secrets


def test_a_wrong_reply_is_named_and_can_be_fixed(run, path):
    result = run("play", path, "--after", "ad=0 am=1 an=1", input="list\nfix ad=1\nquit\n")
    assert "If 'ad' scored 1 and not 0, 'ah', 'as', 'at' and 6 more fit." in result.stdout
    assert '--after "ad=1 am=1 an=1"' in result.stderr
    assert len(guesses_shown(result)) == 1


def test_a_full_score_typed_for_a_win_is_the_first_slip(run, path):
    result = run("play", path, input="2\nfix ad=x\n")
    assert "these replies.\n  If 'ad' was the secret, its reply is X and not 2." in result.stdout
    assert result.stdout.endswith("Won with 'ad' in 1 guess.\n")


def test_a_win_that_contradicts_a_reply_says_so(run, path):
    assert "At 'am', 'ad' scores 1 and not 0." in run("play", path, input="0\nam=X\n").stdout


def test_a_secret_that_the_list_lacks_is_found_in_the_full_dictionary(run, tmp_path):
    save_tree(first_secret_tree(load_game("jotto", words=["pearl", "sport"])), tmp_path / "t")
    result = run("play", tmp_path / "t", "--after", "pearl=0 jumbo=5", input="full\nx\n")
    assert "No word of the full dictionary fits either" in result.stdout
    result = run("play", tmp_path / "t", "--after", "pearl=0 obmuj=5", input="full\nx\n")
    assert "In the full dictionary, 'jumbo' fits: type 'full'" in result.stdout
    assert result.stdout.endswith("Won with 'jumbo' in 3 guesses.\n")


def test_advice_off_the_tree_is_optimal_and_says_so(run, path, tree):
    [best] = rank_guesses(tree.game, "to=1", by="optimal", top=1, time=None)
    player = new_player(tree, "to=1", time=60)
    advice = player.advice()
    assert (advice.mean, advice.searched, advice.proven) == (best.mean, True, True)
    lengths = []
    for secret in player.possible:
        lengths.append(len(player.play_out(secret)) - 1)
        while len(player.history) > 1:
            player.undo()
    assert (sum(lengths), max(lengths)) == (best.total, advice.worst)
    assert "(searched: proven best)" in run("play", path, input="to=1\n").stdout


def test_secrets_that_weigh_nothing_count_equally_once_no_other_is_left():
    words = {"ab": 1, "cd": 0, "ce": 0, "cf": 0}
    tree = first_secret_tree(load_game("jotto", words=words, weighted=True))
    assert new_player(tree, "ab=0").advice().mean == 2
    assert new_player(tree, "az=0").advice().mean == 2
    assert rank_guesses(tree.game, "ab=0", by="optimal")[0].total == 6


def test_a_search_that_cannot_start_keeps_the_game(run, path):
    result = run("play", path, "--memory", "1MB", input="to=0\nundo\nx\n")
    assert "--memory allows" in result.stderr
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "Won with 'ad' in 1 guess.")


@pytest.mark.slow
def test_a_large_tree_shows_its_first_guess_once_and_is_replayed_before_any_reply(run, tmp_path):
    tree = load_tree("jotto-full")
    played = run("play", "jotto-full", input="quit\n")
    assert (played.exit_code, played.stdout.count(tree.root.guess)) == (0, 1)
    save_tree(replace(tree, root=Node(tree.root.guess)), tmp_path / "false.msgpack")
    refused = run("play", tmp_path / "false.msgpack", input="2\n")
    assert refused.exit_code == 1 and "fails its check" in refused.stderr


def test_the_line_that_resumes_a_game_remembers_the_full_dictionary(run, tmp_path):
    save_tree(first_secret_tree(load_game("jotto", words=["pearl", "sport"])), tmp_path / "t")
    left = run("play", tmp_path / "t", input="0\nobmuj=5\nfull\nquit\n")
    resumed = run("play", tmp_path / "t", *shlex.split(left.stderr.split(" add ")[1]), input="x\n")
    assert resumed.stdout.endswith("Won with 'jumbo' in 3 guesses.\n")


def test_full_is_still_a_guess_in_a_position():
    player = new_player(first_secret_tree(load_game("jotto", words=["full", "pear"])), "full=0")
    assert (player.position, player.possible) == ("full=0", ("pear",))


@pytest.mark.parametrize("seed", range(6))
def test_a_game_with_no_tree_is_searched_as_it_goes(seed):
    game = random_game(seed, size=10)
    for opening in ((), ("abz", game.secrets[-1])):
        played = {s: new_player(game, opening=opening, threads=1).play_out(s) for s in game.secrets}
        total = sum(game.weight_of[secret] * len(turns) for secret, turns in played.items())
        assert total == build_tree(game, opening=opening, exact=True, threads=1).figures.total


def test_the_command_takes_a_game_and_its_options(run):
    game = ["Mastermind", "--pegs", 2, "--colors", 3]
    assert "Guess 1: 12\n  9 secrets left" in run("play", *game).stdout
    assert run("play", *game, "--opening", 33, "--secret", 12).stdout.startswith("33 0,0\n")
    assert run("play", "jotto", "--words", "-", input="pearl\n").exit_code == 2
    assert "takes no --pegs" in run("play", "jotto-easy", "--pegs", 3).stderr


@pytest.mark.slow
def test_a_game_follows_its_shipped_tree():
    advice, shipped = new_player(load_game("bulls-and-cows")).advice(), load_tree("bulls-and-cows")
    assert (advice.mean, advice.searched, advice.proven) == (shipped.mean, False, True)


@pytest.mark.slow
def test_wordle_with_no_list_is_the_daily_puzzle(run):
    daily = load_tree("wordle-daily")
    turns = json.loads(run("play", "wordle", "--secret", "mummy", "--json").stdout)
    own = dict(games_played(daily.game, daily.root))["mummy"]
    assert [turn["guess"] for turn in turns[:2]] == list(own[:2]) and turns[-1]["reply"] == "X"
    assert new_player("wordle-daily").adviser.options.max_depth == 6
    named = run("play", "wordle", "--words", "easy", "--time", 0, "--threads", 1)
    assert f"{len(load_game('wordle', words='easy').secrets):,} secrets left" in named.stdout


@pytest.mark.slow
def test_the_daily_puzzle_is_played_in_hard_mode_and_from_any_word(run):
    args = ["--guess-rule", "hard", "--opening", "crane", "--time", 0, "--threads", 1, "--json"]
    shown = json.loads(run("play", "wordle", "--secret", "donut", *args).stdout)
    turns, rules = [Turn(**turn) for turn in shown], load_game("wordle", guess_rule="hard").rules
    assert (turns[0].guess, turns[-1]) == ("crane", ("donut", "X"))
    assert all(rules.allows(turn.guess, turns[:number]) for number, turn in enumerate(turns))


def test_the_daily_puzzle_is_played_without_its_past_answers(run, tmp_path):
    (past := tmp_path / "past.txt").write_text("foyer\nboxer\nroger\n")
    after = "crane=BYBBY sport=BBYYB lower=BGBGG joker=BGBGG mover=BGBGG"
    options = ["--exclude-secrets", past, "--avoid", "none", "--threads", 1]
    shown = run("play", "wordle", "--after", after, *options).stdout
    assert "3 secrets left: borer dozer gofer" in shown and "to finish within 6" in shown
