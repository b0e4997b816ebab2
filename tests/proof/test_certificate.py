"""Certificates: true ones are proven again, forged ones fail, costly ones stay claims."""

import functools
import json
import random
from dataclasses import replace

import pytest
from plain_solver import anagram_game
from tree.test_tree_file import plain_tree

from treebuild.errors import VerificationError
from treebuild.games.load import load_game
from treebuild.games.rules import WIN
from treebuild.proof.certificate import check_certificate, explain
from treebuild.proof.verify import verify_tree
from treebuild.tree.file import load_tree, save_tree
from treebuild.tree.model import Options

TWO_TRIOS = ("pare", "pear", "reap", "opts", "post", "stop")


def certified(tree, secrets, depth):
    return replace(tree, certificate=tuple(secrets), certified_depth=depth, worst_bound=depth)


def least_depth(game, secrets):
    """By trying every guess everywhere."""

    @functools.cache
    def depth(part):
        splits = [game.rules.split(part, guess) for guess in game.guesses]
        useful = [split for split in splits if WIN in split or len(split) > 1]
        return 1 + min(
            max((depth(tuple(p)) for reply, p in split.items() if reply != WIN), default=0)
            for split in useful
        )

    return depth(tuple(secrets))


@pytest.mark.parametrize("seed", range(120))
def test_exactly_the_true_depths_pass(seed):
    rng = random.Random(seed)
    name, options = rng.choice(
        [
            ("jotto", {}),
            ("jotto", {"anagram_wins": True}),
            ("x-jotto", {"scoring": rng.choice(["matched", "distinct", "guess-letters"])}),
            ("wordle", {}),
            ("word-mastermind", {}),
        ]
    )
    sizes = [3, 4] if name == "x-jotto" else [3]
    letters = "abcdef"[: rng.randint(4, 6)]
    pick = rng.sample if name == "word-mastermind" else rng.choice([rng.sample, rng.choices])
    words = ["".join(pick(letters, k=rng.choice(sizes))) for _ in range(16)]
    game = load_game(name, words=words[:13], guesses=words[13:], **options)
    secrets = rng.sample(game.secrets, min(len(game.secrets), rng.randint(1, 11)))
    tree, depth = plain_tree(game), least_depth(game, secrets)
    assert check_certificate(certified(tree, secrets, depth))
    with pytest.raises(VerificationError, match="certificate is false"):
        check_certificate(certified(tree, secrets, depth + 1))


@pytest.mark.parametrize("seed", [seed for seed in range(100) if seed % 5])
def test_exactly_the_true_depths_of_chains_pass(seed):
    game = anagram_game(seed)
    tree, depth = plain_tree(game), least_depth(game, game.secrets)
    assert check_certificate(certified(tree, game.secrets, depth))
    with pytest.raises(VerificationError, match="certificate is false"):
        check_certificate(certified(tree, game.secrets, depth + 1))


@pytest.mark.slow
def test_two_sets_of_twelve_anagrams_force_thirteen_guesses():
    full = load_game("jotto", words="full", avoid="none")
    sets = [[w for w in full.secrets if sorted(w) == sorted(key)] for key in ("spare", "stare")]
    tree = plain_tree(
        load_game("jotto", words=sets[0] + sets[1], guesses="full", avoid="none"), minimize="worst"
    )
    tree = certified(tree, tree.game.secrets, 13)
    assert verify_tree(tree).optimal_checked
    assert explain(tree).startswith("Two sets of twelve anagrams force a thirteenth guess")


@pytest.fixture
def tree():
    game = load_game("jotto", words=TWO_TRIOS, guesses=["mule"])
    return certified(plain_tree(game, minimize="worst"), TWO_TRIOS, 4)


def test_verify_separates_what_it_checked_from_what_is_claimed(tree, tmp_path, run):
    save_tree(tree, tmp_path / "tree")
    for limit, status, bound in [(10_000, "checked", 4), (10, "claimed", 1)]:
        command = ["verify", tmp_path / "tree", "--work-limit", limit]
        summary = json.loads(run(*command, "--json").stdout)
        assert (summary["certificate"], summary["checked_worst_bound"]) == (status, bound)
        assert summary["optimal_checked"] == (status == "checked")
        checked, claimed = run(*command).stdout.split("Checked:")[1].split("Only claimed")
        for phrase in ("certificate of 6 secrets", "is optimal"):
            assert (phrase in checked, phrase in claimed) == (bound == 4, bound == 1)
        assert "total below" in claimed


def test_the_work_limit_stops_the_search_itself():
    game = load_game("mastermind", pegs=3, colors=4)
    tree = certified(plain_tree(game), game.secrets, 4)
    replies_alone = 3 * 64 * (64 + 64)
    assert not check_certificate(tree, replies_alone + 100)
    assert check_certificate(tree)


def test_a_bound_above_the_certificate_is_only_claimed(tree):
    verification = verify_tree(replace(tree, certificate=TWO_TRIOS[:3], certified_depth=3))
    assert (verification.checked_worst_bound, verification.optimal_checked) == (3, False)
    assert "No strategy has a worst case below 4." in verification.claimed


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"certificate": TWO_TRIOS[:5]}, "is false"),
        ({"certificate": TWO_TRIOS[:3] * 2}, "repeats"),
        ({"certificate": (*TWO_TRIOS, "rape")}, "not a secret"),
        ({"certificate": ()}, "lacks its secrets"),
        ({"certified_depth": 5}, "above the tree's own"),
    ],
)
def test_forged_certificates_fail(tree, changes, message):
    with pytest.raises(VerificationError, match=message):
        verify_tree(replace(tree, **changes))


def test_a_certificate_of_the_free_game_holds_under_a_guess_rule():
    tree = plain_tree(load_game("twisted-jotto", words=TWO_TRIOS))
    assert verify_tree(certified(tree, TWO_TRIOS, 4)).checked_worst_bound == 4


@pytest.mark.parametrize("option", ["opening", "first_from"])
def test_an_unlisted_first_guess_counts_against_a_certificate(option):
    game = load_game("wordle", words=["bumpy", "dumpy", "jumpy"])
    tree = certified(plain_tree(game), game.secrets, 3)
    assert check_certificate(replace(tree, options=Options(**{option: ("zzzzz",)})))
    with pytest.raises(VerificationError, match="2 are enough"):
        check_certificate(replace(tree, options=Options(**{option: ("jibed",)})))


def test_explanations(tree):
    assert explain(replace(tree, certificate=(), certified_depth=0)) == ""
    assert explain(certified(tree, TWO_TRIOS[:4], 3)).splitlines() == [
        "One set of three anagrams and one other secret force a third guess, whatever is guessed:",
        "  pare pear reap",
        "  opts",
    ]


def test_a_long_certificate_is_not_listed_in_full():
    lines = explain(load_tree("jotto-easy-worst")).splitlines()
    assert "115 sets of three anagrams force a ninth guess" in lines[0]
    assert len(lines) < 20 and lines[-1] == "  and 449 more secrets"
