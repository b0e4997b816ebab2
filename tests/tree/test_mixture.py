"""A mixture's draws, its file and its check."""

import itertools
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from stored_files import STORED, body_of, sealed

from treebuild import (
    InputError,
    TreebuildError,
    VerificationError,
    find_equilibrium,
    load_game,
    load_mixture,
    load_tree,
    save_mixture,
    shipped_mixtures,
    verify_mixture,
)
from treebuild.cli.mixtures import bounds_text
from treebuild.games.renaming import Anagrams, Symbols, renaming_for
from treebuild.tree.mixture import Forest
from treebuild.tree.model import games_played

VERSION_1 = STORED / "jotto-v1.mixture"
ANAGRAMS = ["bat", "tab", "act", "cat", "hat", "tea", "eat", "ate"]
GAMES = {
    "anagrams": lambda: load_game("jotto", length=3, words=ANAGRAMS),
    "avoid": lambda: load_game("jotto", length=3, words=ANAGRAMS, avoid=["eat"]),
    "codes": lambda: load_game("mastermind", pegs=2, colors=3, guess_rule="consistent"),
}


def test_a_file_of_version_1_opens_whole(tmp_path):
    mixture = verify_mixture(VERSION_1).mixture
    assert (mixture.low, mixture.high) == pytest.approx((2.54173, 2.54173), abs=1e-5)
    save_mixture(mixture, tmp_path / "again")
    again = load_mixture(tmp_path / "again")
    assert again.summary() == mixture.summary()
    assert again.draw_tree(3) == mixture.draw_tree(3)
    with pytest.raises(InputError, match="mixture"):
        load_tree(VERSION_1)


def test_a_file_of_version_2_opens_whole():
    mixture = verify_mixture(STORED / "letters-v2.mixture").mixture
    assert mixture.high == pytest.approx(7 / 3) and mixture.game.spelled("MASS") == "maß"


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_draws_come_out_as_the_means_and_the_chances_say(name):
    mixture, draws = find_equilibrium(GAMES[name](), gap=0.01, threads=1), 600
    lengths = Counter()
    for seed in range(draws):
        for secret, path in games_played(mixture.game, mixture.draw_tree(seed).root):
            lengths[secret] += len(path) / draws
    assert lengths == pytest.approx(mixture.means, abs=0.15)
    hidden = Counter(map(mixture.draw_secret, range(draws)))
    assert {s: hidden[s] / draws for s in mixture.hide} == pytest.approx(mixture.hide, abs=0.06)


@pytest.mark.parametrize("name", GAMES)
def test_a_renaming_changes_no_reply(name):
    game = GAMES[name]()
    renaming = renaming_for(game)
    for seed in range(10):
        names = renaming.draw(random.Random(seed))
        assert sorted(names.values()) == sorted(game.guesses)
        for pair in itertools.permutations(game.secrets, 2):
            renamed = [names[word] for word in pair]
            assert game.rules.reply(*renamed) == game.rules.reply(*pair)
            assert renaming.key(renamed) == renaming.key(pair)
        assert all(names[word] in game.avoided for word in game.avoided)


def test_symmetry_needs_the_lists_to_have_it_too():
    codes = {"pegs": 2, "colors": 3}
    assert Symbols(load_game("mastermind", **codes, exclude_secrets=["11", "22", "33"])).holds()
    assert not Symbols(load_game("mastermind", **codes, exclude_secrets=["11"])).holds()
    assert not Symbols(load_game("mastermind", **codes, avoid=["12"])).holds()
    assert not Symbols(load_game("word-mastermind", length=3, words=ANAGRAMS)).holds()
    assert not Anagrams(load_game("wordle", length=3, words=ANAGRAMS)).holds()


def test_each_subtree_is_held_once():
    game, pair = GAMES["anagrams"](), ("bat", ())
    forest = Forest.of(game, [("tea", pair, ()), ("eat", (), pair), ("tea", pair, ())])
    assert (len(forest.guesses), forest.roots) == (3, [2, 3, 2])


def test_a_false_mixture_fails_its_check():
    mixture = load_mixture(VERSION_1)
    forest, game = mixture.forest, mixture.game
    falsehoods = {
        "claims that its trees take": {"totals": (mixture.totals[0] - 1, *mixture.totals[1:])},
        "is above the high": {"total_bound": 2 * mixture.total_bound},
        "right branches": {"forest": replace(forest, roots=[1] * len(forest.roots))},
        "is illegal": {"game": replace(game, avoided=frozenset(game.secrets[1:]))},
        "would change the game": {"renaming": Symbols(game)},
    }
    for message, change in falsehoods.items():
        with pytest.raises(VerificationError, match=message):
            verify_mixture(replace(mixture, **change))


def test_a_mangled_file_is_refused_or_true(tmp_path):
    body = body_of(VERSION_1)
    true, path = load_mixture(VERSION_1), tmp_path / "mangled"
    columns = body["forest"]
    values = [
        None,
        0,
        -1,
        10**200,
        "symbols",
        [],
        [0] * 12,
        [10**200] * 12,
        b"x",
        *columns.values(),
    ]
    bodies = [body | {key: value} for key in body for value in values]
    bodies += [body | {"forest": columns | {key: value}} for key in columns for value in values]
    for mangled in bodies:
        path.write_bytes(sealed("mixture", 1, mangled))
        try:
            mixture = load_mixture(path)
            mixture.draw_tree(0), mixture.draw_secret(0)
            assert verify_mixture(mixture).mixture.high == true.high
        except TreebuildError as error:
            assert "mangled" in str(error) or isinstance(error, VerificationError)
    path.write_bytes(sealed("mixture", 3, body))
    with pytest.raises(InputError, match="Upgrade"):
        load_mixture(path)


def test_the_shipped_mixture_is_small_and_has_its_figures_in_the_manual(run):
    path = shipped_mixtures()["jotto-easy-mixed"]
    mixture = load_mixture("jotto-easy-mixed")
    assert path.stat().st_size <= 3_000_000 and mixture.high <= 7.5 and mixture.game.avoided
    manual = (Path(__file__).parents[2] / "docs/analyses.md").read_text(encoding="utf-8")
    assert "| {} | {} |".format(*bounds_text(mixture.low, mixture.high)) in manual
    assert run("play", "jotto-easy-mixed", "--secret", "mover").stdout.endswith("mover X\n")
