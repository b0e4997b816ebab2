import json

import pytest
from played_games import REVELS, TWO_LETTER_WORDS, before_the_win

from treebuild import load_game, rank_guesses


def test_json_gives_the_parts_and_measures(run):
    result = run("rank", "mastermind", "--by", "largest", "--top", 2, "--json")
    first, second = json.loads(result.stdout)
    assert (first["guess"], second["guess"]) == ("1122", "1133")
    assert (first["parts"]["X"], max(first["parts"].values())) == (1, 256)
    assert set(first) == {"guess", "place", "parts", "entropy", "eliminated", "largest"}


def test_one_guess_is_shown_in_its_place_with_every_part(run):
    result = run("rank", "mastermind", "--by", "largest", "--guess", "1133")
    row = result.stdout.splitlines()[1].split()
    assert row[:2] == ["2", "1133"]
    assert sum(int(cell.split(":")[1]) for cell in row if ":" in cell) == 1296


def test_an_unlisted_or_forbidden_guess_gets_a_remark(run):
    result = run("rank", "twisted-jotto", "--after", "sport=2", "--guess", "passe", "--json")
    assert json.loads(result.stdout)[0]["guess"] == "passe"
    assert "not in the word lists" in result.stderr
    result = run("rank", "twisted-jotto", "--after", "sport=2", "--guess", "spore")
    assert (result.exit_code, "would score 4 and not 2" in result.stderr) == (0, True)


def test_optimal_ranks_by_proven_totals(run):
    result = run("rank", "mastermind", "--pegs", 3, "--colors", 3, "--by", "optimal", "--json")
    ranking = json.loads(result.stdout)
    totals = [entry["total"] for entry in ranking]
    assert (len(totals), totals[0], totals) == (10, 73, sorted(totals))
    assert all(entry["optimal"] for entry in ranking)


def test_the_total_of_one_guess_agrees_with_the_ranking():
    game = load_game("jotto", words=TWO_LETTER_WORDS[:20])
    ranking = rank_guesses(game, by="optimal", top=20, time=None)
    [last] = rank_guesses(game, by="optimal", guess=ranking[-1].guess, time=None)
    assert (last.total, last.optimal, last.place) == (ranking[-1].total, True, None)
    assert ranking[0].total < last.total


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["x-jotto", "--after", before_the_win(REVELS)], "No secret fits"),
        (["jotto", "--after", "sport=X"], "won the game"),
        (["jotto", "--top", 0], "1 or more"),
        (["jotto", "--exact"], "--by optimal"),
        (["jotto", "--by", "optimal", "--exact", "--time", 1], "--time"),
        (["jotto", "--by", "optimal", "--time", "nan"], "0 or more"),
    ],
)
def test_bad_input_gets_one_sentence(run, args, cause):
    result = run("rank", *args)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr.splitlines()[-1]
