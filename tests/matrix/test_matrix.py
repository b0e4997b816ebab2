import itertools
import random

import pytest

from treebuild.games.jotto import SCORINGS
from treebuild.games.load import load_game
from treebuild.games.renaming import is_symmetric
from treebuild.games.rules import Rules
from treebuild.matrix.scores import hint_bits, score_matrix

RULES = [
    *(Rules("jotto", 2, 7, scoring=scoring) for scoring in SCORINGS),
    *(Rules("jotto", 3, 4, scoring=scoring, anagram_wins=True) for scoring in SCORINGS),
    *(Rules("pegs", length, length) for length in (1, 4, 7, 24)),
    *(Rules("wordle", length, length) for length in (1, 3, 5, 6, 10)),
]


@pytest.mark.parametrize("alphabet", ["ab", "abcdeñß", "яблоко字典\U0001d400"])
@pytest.mark.parametrize("rules", RULES, ids=repr)
def test_each_kernel_gives_the_plain_reply(rules, alphabet):
    chance = random.Random(1)
    words = [
        "".join(chance.choices(alphabet, k=chance.randint(rules.min_length, rules.max_length)))
        for _ in range(100)
    ]
    secrets, guesses = words[:40], words[30:]
    scores = score_matrix(rules, secrets, guesses)
    texts = [[scores.reply_text(cell) for cell in row] for row in scores.cells.tolist()]
    assert texts == [[rules.reply(guess, secret) for guess in guesses] for secret in secrets]


def test_a_family_with_no_kernel_gets_the_same_matrix(monkeypatch):
    rules, words = Rules("pegs", 3, 3), load_game("mastermind", pegs=3, colors=3).secrets
    quick = score_matrix(rules, words[:20], words[5:]).rows
    monkeypatch.setattr(rules.kind, "kernel", lambda: None)
    assert (score_matrix(rules, words[:20], words[5:]).rows == quick).all()


def test_the_bits_that_guess_and_secret_share_are_what_hard_mode_demands():
    rules = Rules("wordle", 3, 3, guess_rule="hard")
    words = list(map("".join, itertools.product("ab1", repeat=3)))
    bits = dict(zip(words, hint_bits(words, rules), strict=True))
    for guess, secret in itertools.permutations(words, 2):
        revealed = bits[guess] & bits[secret]
        legal = [word for word in words if (bits[word] & revealed == revealed).all()]
        assert legal == rules.allowed(words, [(guess, rules.reply(guess, secret))])


@pytest.mark.parametrize(
    ("weight", "symmetric"),
    [
        (lambda code: 1, True),
        (lambda code: len(set(code)), True),
        (lambda code: len(set(code)) > 1 or None, True),
        (lambda code: code != "123" or None, False),
        (lambda code: 1 + ("1" in code), False),
        (lambda code: 1 + (code[0] == code[1]), False),
        (lambda code: 1 + (code in ("112", "121", "211", "223", "232", "322")), False),
    ],
)
def test_a_game_has_the_whole_symmetry_only_if_its_secrets_and_weights_do(weight, symmetric):
    game = load_game("mastermind", pegs=3, colors=4)
    weight_of = {code: weight(code) for code in game.secrets if weight(code)}
    assert is_symmetric(game, weight_of, game.secrets) == symmetric
