"""Each kind of game in `play`, `host`, `review`, `rank` and `simulate`."""

import json
import shlex
from pathlib import Path

import pytest

import treebuild
from treebuild import define_game, load_game
from treebuild.games.dictionary import with_full_dictionary
from treebuild.games.typed import format_guesses, format_position

CASES = Path(__file__).parents[1] / "files" / "cases"
NAMES = ["Polar Bear", "polar cat", "it's", 'say "a"', "a=b", "list", "$HOME"]


def awkward_reply(guess, secret):
    return ["undo", "<=", "X", "far off", "q"][(len(guess) * 3 + len(secret)) % 5]


GAMES = {
    "table": lambda: load_game("table", table=CASES / "animals.csv"),
    "function": lambda: define_game(range(1, 12), lambda g, s: "higher" if s > g else "lower"),
    "awkward names": lambda: define_game(NAMES, awkward_reply, guesses=["Is it big?"]),
    "sums": lambda: load_game("wordle", words=CASES / "sums.txt", alphabet="0123456789+-*/="),
    "named colours": lambda: load_game("mastermind", alphabet="RGB", pegs=2),
    "listed codes": lambda: load_game(
        "mastermind", pegs=2, colors=4, words={"11": 1, "12": 5, "34": 2, "43": 1}, weighted=True
    ),
    "ultra": lambda: load_game(
        "wordle", words=["bat", "cat", "hat", "cot"], guesses=["chb", "mat"], guess_rule="ultra"
    ),
    "tiles": lambda: load_game("wordle", words=CASES / "welsh.txt", language="cy"),
    "accents": lambda: load_game("jotto", words=CASES / "spanish-accents.txt", language="es"),
}


@pytest.fixture(scope="module", params=GAMES)
def tree(request):
    return treebuild.build_tree(GAMES[request.param](), exact=True, threads=1)


@pytest.fixture
def path(tree, tmp_path):
    treebuild.save_tree(tree, tmp_path / "tree")
    return tmp_path / "tree"


def longest_game(tree):
    return max(
        (treebuild.new_player(tree).play_out(secret) for secret in tree.game.secrets), key=len
    )


def test_play_finds_each_secret_from_typed_replies(run, tree, path):
    for secret in tree.game.secrets:
        turns = treebuild.new_player(tree).play_out(secret)
        result = run("play", path, input="/list\n" + "\n".join(reply for _, reply in turns))
        assert f"Won with '{secret}' in {len(turns)} guess" in result.stdout
        assert (result.exit_code, result.stderr) == (0, "")


def test_play_goes_on_from_any_guess_and_says_how_to_resume(run, tree, path):
    game, secret = tree.game, tree.game.secrets[0]
    for guess in set(game.guesses) - {secret}:
        turn = (guess, game.rules.reply(guess, secret))
        result = run("play", path, "--threads", 1, input=f"{format_position([turn])}\n/quit\n")
        assert "Guess 2: " in result.stdout
        after = shlex.split(result.stderr.partition("--after")[2])
        played = json.loads(
            run("play", path, "--after", *after, "--secret", secret, "--json").stdout
        )
        assert (tuple(played[0].values()), played[-1]["guess"]) == (turn, secret)


@pytest.mark.slow
def test_full_keeps_to_what_can_be_a_secret(tree):
    game = tree.game
    wider = with_full_dictionary(game)
    assert set(wider.secrets) == set(filter(game.rules.can_be_secret, game.listed))


@pytest.mark.slow
def test_host_scores_hints_and_reviews(run, tree, path):
    turns = longest_game(tree)
    typed = "".join(f"hint\nguess {guess.upper()}\n" for guess, _ in turns)
    result = run("host", path, "--secret", turns[-1].guess, "--strict", input=typed)
    for guess, reply in turns:
        assert (
            f"Try '{guess}' (proven best, on the file's word).\n{guess} {reply}\n" in result.stdout
        )
    assert result.stdout.endswith("In all, these choices cost 0.00 expected guesses.\n")


def test_review_works_out_the_replies(run, tree, path):
    turns = longest_game(tree)
    after = format_guesses(guess for guess, _ in turns)
    result = run("review", path, "--secret", turns[-1].guess, "--after", after, "--json")
    reviewed = json.loads(result.stdout)
    assert [(turn["guess"], turn["reply"]) for turn in reviewed] == turns
    assert tree.mean - sum(turn["luck"] for turn in reviewed) == pytest.approx(len(turns))


def test_rank_lists_the_legal_guesses_with_their_true_parts(run, tree, path):
    game, history = tree.game, longest_game(tree)[:1]
    after, secrets = format_position(history), game.possible(history)
    ranking = json.loads(run("rank", path, "--after", after, "--top", 99, "--json").stdout)
    assert sorted(entry["guess"] for entry in ranking) == sorted(game.legal_guesses(history))
    for entry in ranking:
        assert entry["parts"] == {r: len(p) for r, p in game.split(secrets, entry["guess"]).items()}
    [best] = treebuild.rank_guesses(game, by="optimal", top=1, time=None, threads=1)
    assert (best.total, best.optimal) == (tree.total, True)


def test_no_strategy_beats_the_optimal_tree(run, tree, path):
    assert json.loads(run("simulate", path, "--every-secret", "--json").stdout)["mean"] == tree.mean
    assert treebuild.simulate(tree.game, "entropy", games=None).mean >= tree.mean
    assert treebuild.simulate(tree.game, games=400).ci95[1] >= tree.mean - 0.1


def test_a_guess_without_its_accent_is_the_listed_word():
    host = treebuild.new_host(GAMES["accents"](), "ARBOL", strict=True)
    assert (host.guess("arbol"), host.history[0].guess) == ("X", "árbol")
