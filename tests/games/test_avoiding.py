"""The default that avoids offensive words, and stored files that were made without it."""

import pytest

from treebuild import build_tree, load_game, load_mixture, save_tree
from treebuild.games.avoiding import offensive_words


@pytest.mark.parametrize(
    ("options", "avoids"),
    [
        ({}, True),
        ({"words": "full"}, True),
        ({"words": ["crane", "slate"], "guesses": "easy"}, True),
        ({"words": ["crane", "penis"]}, False),
        ({"avoid": "none"}, False),
        ({"avoid": "profanity"}, False),
        ({"avoid": ["crane"]}, False),
    ],
)
def test_a_bundled_dictionary_avoids_offensive_words_unless_told_otherwise(options, avoids):
    game = load_game("wordle", **options)
    assert ("penis" not in game.legal_guesses([])) == avoids


def test_each_bundled_list_holds_the_one_before():
    assert set() == offensive_words("none") < offensive_words("profanity") < offensive_words()


@pytest.mark.parametrize("avoid", ["none", "profanity"])
def test_a_checkpoint_that_avoided_less_names_the_option_that_resumes_it(run, tmp_path, avoid):
    build = ["build", "jotto", "--length", 3, "--time", 0, "--threads", 1, "-o", tmp_path / "tree"]
    build += ["--checkpoint", tmp_path / "checkpoint"]
    assert run(*build, "--avoid", avoid).exit_code == 0
    refused = run(*build)
    assert refused.exit_code == 2 and f"give --avoid {avoid}" in refused.stderr
    assert not any(f"'{word}'" in refused.stderr for word in offensive_words())
    assert run(*build, "--avoid", avoid).exit_code == 0


def test_a_tree_that_guesses_an_avoided_word_names_the_option(run, tmp_path):
    free = load_game("jotto", length=3, avoid="none")
    save_tree(build_tree(free, first_from=["sex"], time=0, threads=1), tmp_path / "free")
    assert run("verify", tmp_path / "free").exit_code == 0
    build = ["build", "jotto", "--length", 3, "--time", 0, "--from", tmp_path / "free"]
    assert "--avoid none" in run(*build, "-o", tmp_path / "tree").stderr
    assert run(*build, "--avoid", "none", "-o", tmp_path / "tree").exit_code == 0


def test_a_mixture_s_report_does_not_advise_hiding_an_avoided_word(run):
    game = load_mixture("jotto-easy-mixed").game
    rows = run("inspect", "jotto-easy-mixed").stdout.split("Hardest secrets")[1].splitlines()[2:12]
    assert len(rows) == 10
    assert {row.split()[0] for row in rows} <= set(game.secrets) - game.avoided
