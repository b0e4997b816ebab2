import math
from dataclasses import replace
from fractions import Fraction

import pytest
from played_games import TWO_LETTER_WORDS, random_game

from treebuild import InputError, load_game, rank_guesses
from treebuild.analysis.greedy import greedy_root
from treebuild.analysis.settings import MEASURES
from treebuild.games.rules import WIN, Turn
from treebuild.tree.model import Node, Options, measure


def exact_cost(by, weights):
    """A cost with no rounding in it: Σ w log w is compared as Π w^w."""
    if by == "entropy" and sum(weights) > 1000:
        return math.fsum(w * math.log(w) for w in weights)
    return {
        "entropy": lambda: math.prod(w**w for w in weights),
        "eliminated": lambda: sum(w * w for w in weights),
        "largest": lambda: max(weights),
        "parts": lambda: -len(weights),
    }[by]()


def plain_ranking(game, history, by, guesses=None):
    secrets = game.possible(history)

    def key(guess):
        parts = game.split(secrets, guess).values()
        weights = [sum(game.weight_of[secret] for secret in part) for part in parts]
        return exact_cost(by, weights), guess not in secrets, guess

    return sorted(guesses or game.legal_guesses(history), key=key)


def plain_greedy(game, options, by, history=()):
    forced = options.opening[len(history) :]
    choices = None if history else options.first_from
    guess = forced[0] if forced else plain_ranking(game, history, by, choices)[0]
    replies = set(game.split(game.possible(history), guess)) - {WIN}
    below = {r: plain_greedy(game, options, by, (*history, Turn(guess, r))) for r in replies}
    return Node(guess, below)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("by", "total"), [("largest", 5801), ("entropy", 5722), ("eliminated", 5696), ("parts", 5668)]
)
def test_greedy_mastermind_has_the_published_totals(by, total):
    game = load_game("mastermind")
    assert measure(game, greedy_root(game, Options(), by)).total == total


@pytest.mark.parametrize("seed", range(24))
def test_greedy_trees_keep_to_ultra_and_to_avoided_words(seed):
    game = random_game(seed, 14)
    rules = replace(game.rules, guess_rule="ultra") if seed % 2 else game.rules
    game, by = replace(game, rules=rules, avoided=frozenset(game.guesses[::3])), MEASURES[seed % 4]
    assert greedy_root(game, Options(), by) == plain_greedy(game, Options(), by)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(36))
def test_greedy_trees_and_rankings_match_the_plain_rules(seed):
    game, cells = random_game(seed), 300 if seed % 2 else 10**6
    options = [
        Options(),
        Options(opening=("abz", "cde")),
        Options(first_from=("aab", "zed", "dec")),
    ]
    history = [Turn("bad", game.rules.reply("bad", game.secrets[-1]))]
    history = [] if history[0].reply == WIN else history
    for by in MEASURES:
        root = greedy_root(game, options[seed % 3], by, most_cells=cells)
        assert root == plain_greedy(game, options[seed % 3], by)
        ranking = rank_guesses(game, history, by=by, top=100)
        assert [entry.guess for entry in ranking] == plain_ranking(game, history, by)
        for entry in ranking:
            parts = game.split(game.possible(history), entry.guess)
            assert entry.parts == {reply: len(part) for reply, part in parts.items()}


def test_the_guess_to_splits_the_two_letter_words_as_corrected():
    [entry] = rank_guesses(load_game("jotto", words=TWO_LETTER_WORDS), guess="to")
    assert entry.parts == {"0": 49, "1": 17, "X": 1}
    assert round(entry.entropy, 2) == 0.92


@pytest.mark.parametrize(
    ("weights", "entropy", "eliminated"),
    [
        ((51, 15, 1), 0.87, 1 - Fraction(51**2 + 15**2 + 1, 67**2)),
        ((1, 4, 1), 1.25, Fraction(1, 2)),
        ((1, 1, 1), 1.58, Fraction(2, 3)),
    ],
)
def test_measures_go_by_weight_and_parts_by_count(weights, entropy, eliminated):
    game = load_game(
        "jotto", words=dict(zip(["ab", "ac", "de"], weights, strict=True)), weighted=True
    )
    [entry] = rank_guesses(game, guess="ab")
    assert entry.parts == {"0": 1, "1": 1, "X": 1}
    assert (round(entry.entropy, 2), entry.eliminated) == (entropy, float(eliminated))


def test_equal_partitions_tie_exactly_and_go_in_sorted_order():
    ranking = rank_guesses(load_game("mastermind"), top=361)
    all_different = [entry.guess for entry in ranking[:360]]
    assert all_different == sorted(load_game("mastermind", no_repeats=True).secrets)
    assert len({entry.entropy for entry in ranking[:360]}) == 1
    assert ranking[360].entropy < ranking[0].entropy


@pytest.mark.slow
def test_more_replies_than_a_byte_holds():
    game = load_game("wordle", length=6)
    [best] = rank_guesses(game, top=1, by="parts")
    parts = game.split(game.secrets, best.guess)
    assert best.parts == {reply: len(part) for reply, part in parts.items()}
    assert len(parts) > 256


def test_an_unknown_measure_is_refused():
    with pytest.raises(InputError, match="choose from entropy"):
        greedy_root(load_game("mastermind"), Options(), "luck")


@pytest.mark.parametrize("heavy", [1, 10**60])
def test_weights_may_be_zero_or_beyond_a_machine_word(heavy):
    words = {"ab": heavy, "ac": heavy, "de": 0, "df": 0, "fg": 0}
    game = load_game("jotto", words=words, weighted=True)
    [entry] = rank_guesses(game, guess="ab")
    assert (entry.entropy, entry.parts) == (1, {"0": 3, "1": 1, "X": 1})
    for by in MEASURES:
        assert measure(game, greedy_root(game, Options(), by)).total == 3 * heavy
    assert [e.guess for e in rank_guesses(game, by="parts", top=5)] == plain_ranking(
        game, [], "parts"
    )
