import random

import pytest

from treebuild.games.jotto import SCORINGS
from treebuild.games.rules import Rules
from treebuild.matrix.scores import score_matrix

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
