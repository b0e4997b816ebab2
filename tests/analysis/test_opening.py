"""The best opening against every opening, each solved with no pruning."""

import itertools
import json
import signal
from dataclasses import replace
from functools import partial

import pytest
from plain_solver import least_total, loosest_depth, random_case

from treebuild import InputError, Stopped, best_openings, build_tree, define_game, load_game
from treebuild.analysis.opening.search import OpeningSearch
from treebuild.analysis.opening.shortlist import Shortlist
from treebuild.matrix.matrix import Matrix
from treebuild.matrix.openings import OpeningTable
from treebuild.solve.budget import Clock
from treebuild.solve.solver import Solver
from treebuild.tree.model import Options

WORDS = ["bat", "cat", "hat", "tab", "act", "pig", "dig", "dog", "god"]
WORDS += ["log", "cog", "bog", "big", "bit", "hit", "hot", "cot", "tag"]


def plain_total(game, guesses):
    options = Options(opening=guesses)
    return least_total(game, options, loosest_depth(game, options))


class WorstFirst(Shortlist):
    def openings(self, should_stop):
        return super().openings(should_stop)[::-1]


def proven_openings(game, size, top, **settings):
    solver = Solver(Matrix(game), threads=1)
    return OpeningSearch(game, size, top, Clock(None, lambda: None), solver).run(**settings)


def check_against_every_opening(game, size, **settings):
    words = [word for word in game.guesses if word not in game.avoided]
    totals = {each: plain_total(game, each) for each in itertools.permutations(words, size)}
    found = proven_openings(game, size, 2, **settings)
    assert found[0].total == game.unscaled(min(totals.values()))
    assert all(each.total == game.unscaled(totals[each.opening]) for each in found)
    assert [each.optimal for each in found] == [each.total == found[0].total for each in found]
    table = OpeningTable(game, game.secrets, game.guesses)
    for guesses, total in totals.items():
        *others, last = map(game.guesses.index, guesses)
        assert max(table.bounds(others, last)[0] * table.unit, table.least_total(size)) <= total


@pytest.mark.parametrize("seed", range(24))
def test_a_random_game_has_no_better_opening(seed):
    game, _ = random_case(seed)
    weights = game.weights[:6] if 0 < sum(game.weights[:6]) < 10**9 else ()
    game = replace(game, secrets=game.secrets[:6], extra_guesses=game.extra_guesses[:1])
    game = replace(game, weights=weights, weight_scale=1)
    size = min(1 + seed % 3, len(set(game.guesses) - game.avoided))
    # With the worst of shortlists, the proof must find the best by itself.
    settings = {"new_shortlist": WorstFirst, "patience": 0} if seed % 2 else {}
    check_against_every_opening(game, size, **settings)


GAMES = {
    "codes": lambda: load_game("mastermind", pegs=2, colors=3),
    "function": lambda: define_game(range(7), lambda guess, secret: secret > guess),
    "avoid": lambda: load_game("jotto", length=3, words=WORDS[:7], avoid=["tab", "pig"]),
}


@pytest.mark.parametrize("name", GAMES)
def test_every_kind_of_game_is_served(name):
    check_against_every_opening(GAMES[name](), 2)


@pytest.mark.slow
def test_thirty_common_words_have_a_proven_opening(shared):
    words = (shared / "words/sgb-words.txt").read_text(encoding="utf-8").split()[:30]
    [best] = best_openings(load_game("jotto", words=words), 2, exact=True, threads=1)
    assert (best.total, best.total_bound, best.optimal) == (98, 98, True)


@pytest.mark.slow
def test_a_sample_of_the_secrets_leads_to_the_same_proof():
    game = load_game("jotto", length=3, words=WORDS)
    [best] = best_openings(game, 2, exact=True, threads=1)
    [sampled] = proven_openings(game, 2, 1, new_shortlist=partial(Shortlist, most_rows=5))
    assert (sampled.total, sampled.optimal) == (best.total, True)
    assert best.total == build_tree(game, opening=best.opening, exact=True, threads=1).total


def test_a_search_that_is_cut_short_claims_no_more_than_it_knows():
    game = load_game("jotto", length=3, words=WORDS)
    [best] = best_openings(game, 2, exact=True, threads=1)
    with pytest.raises(Stopped) as stop:
        best_openings(game, 2, threads=1, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    for [early] in (stop.value.best, best_openings(game, 2, time=0, threads=1)):
        assert early.size_bound <= best.total <= early.total and not early.optimal
        assert early.total_bound <= plain_total(game, early.opening) <= early.total


@pytest.mark.parametrize("seed", range(24))
def test_with_no_time_any_size_gets_true_figures_and_no_search(seed):
    game, _ = random_case(seed)
    size = min(1 + seed % 6, len(set(game.guesses) - game.avoided))
    [hasty] = OpeningSearch(game, size, 1, Clock(0, lambda: None), solver=None).run()
    assert len(set(hasty.opening) - game.avoided) == size
    assert hasty.total_bound <= game.unscaled(plain_total(game, hasty.opening)) <= hasty.total


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["any", "consistent"])
def test_a_long_opening_has_the_total_of_its_tree(rule):
    game = load_game("jotto", length=3, words=WORDS, guess_rule=rule, avoid=["cat"])
    for each in best_openings(game, 2, top=200, exact=True, threads=1)[::3]:
        assert each.total == build_tree(game, opening=each.opening, exact=True, threads=1).total


def test_the_command_lists_openings(run):
    args = ["opening", "mastermind", "--pegs", 2, "--colors", 3, "--size", 1, "--top", 9]
    listed = json.loads(run(*args, "--json").stdout)
    shown = [(each["opening"], each["total"], each["optimal"]) for each in listed]
    assert shown == [(["12"], 21, True), (["11"], plain_total(GAMES["codes"](), ("11",)), False)]
    assert "no opening of 1 guess does better than 21" in run(*args).stdout


@pytest.mark.parametrize("size, top", [(0, 1), (19, 1), (1, 0)])
def test_a_bad_size_is_refused(size, top):
    with pytest.raises(InputError, match="must be"):
        best_openings(load_game("jotto", length=3, words=WORDS), size, top=top)
