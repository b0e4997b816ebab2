import json
from functools import cache

import pytest
from played_games import INCHED, MOVER, PEARL, REVELS, TWO_LETTER_WORDS, random_game

from treebuild import load_game, review_game
from treebuild.games.rules import WIN, Turn


def plain_totals(game):
    """The least total after a history and a next guess, by trying everything."""

    def after_guess(history, guess):
        secrets = game.possible(history)
        replies = set(game.split(secrets, guess)) - {WIN}
        below = sum(least((*history, Turn(guess, reply))) for reply in replies)
        return sum(game.weight_of[secret] for secret in secrets) + below

    @cache
    def least(history):
        secrets = game.possible(history)
        legal = [guess for guess in game.guesses if game.rules.allows(guess, history)]
        useful = [g for g in legal if g in secrets or len(game.split(secrets, g)) > 1]
        return min(after_guess(history, guess) for guess in useful)

    return after_guess, least


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_costs_match_a_search_that_prunes_nothing(seed):
    game = random_game(seed, size=5)
    secret = game.secrets[-1]
    history = [Turn(guess, game.rules.reply(guess, secret)) for guess in ("azb", "ezz", secret)]
    after_guess, least = plain_totals(game)
    turns = list(review_game(game, history, time=None))
    assert len(turns) == 3
    for number, turn in enumerate(turns):
        earlier = tuple(history[:number])
        weight = sum(game.weight_of[secret] for secret in game.possible(earlier))
        assert turn.cost == (after_guess(earlier, turn.guess) - least(earlier)) / weight
        assert after_guess(earlier, turn.best) == least(earlier)
        assert turn.secrets_left == len(game.possible(history[: number + 1]))
        assert turn.proven


def reviewed(run, name, played):
    result = run("review", name, "--after", played, "--time", 0.01, "--json")
    return {turn["guess"]: turn for turn in json.loads(result.stdout)}, result.stderr


@pytest.mark.slow
def test_guesses_that_twisted_jotto_forbids_are_marked(run):
    turns, _ = reviewed(run, "jotto", MOVER)
    assert (turns["sport"]["consistent"], turns["sport"]["proven"]) == (True, False)
    assert (turns["spore"]["consistent"], turns["spore"]["legal"]) == (False, True)
    assert (turns["mover"]["secrets_left"], turns["mover"]["cost"]) == (1, 0)


@pytest.mark.slow
def test_a_guess_that_the_lists_lack_is_reviewed(run):
    turns, remarks = reviewed(run, "twisted-jotto", PEARL)
    assert [turn["legal"] for turn in turns.values()] == [True] * 9
    assert remarks.count("passe") == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "played", "slip"),
    [("count-rugen", INCHED, ("sevens", "3", "2")), ("x-jotto", REVELS, ("frees", "2", "4"))],
)
def test_the_published_slips_are_put_right(name, played, slip):
    words = load_game(name).secrets[::40]
    turns = review_game(load_game(name, words=words), played, time=0.01)
    assert [(t.guess, t.misscored_as, t.reply) for t in turns if t.misscored_as] == [slip]


def test_the_table_names_slips_forbidden_guesses_and_an_unlisted_secret(run):
    words = "\n".join(TWO_LETTER_WORDS[:12])
    result = run("review", "jotto", "--words", "-", "--after", "ad=0 be=0 ax=X", input=words)
    _, first, second, _, last = result.stdout.splitlines()
    assert first.split()[:4] == ["1", "ad", "1", "9"]
    assert first.endswith("misscored as 0")
    assert second.endswith("Twisted Jotto forbids it")
    assert last.startswith("In all")
    assert "'ax' is not among the secrets" in result.stderr


@pytest.mark.parametrize(
    ("after", "cause"), [("", "no turn"), ("sport=0 ports=3", "No secret fits these replies. If")]
)
def test_a_game_that_cannot_be_reviewed_is_refused(run, after, cause):
    result = run("review", "jotto", "--after", after)
    assert (result.exit_code, result.stdout, cause in result.stderr) == (2, "", True)
