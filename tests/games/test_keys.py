"""What a key is: its cases, verdicts, weights and costs, and its known optima."""

import functools
import itertools
import json
import math
import random
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from plain_solver import least_total, loosest_depth, random_key_case

from treebuild import ImpossibleError, InputError, build_tree, define_key, load_game, new_player
from treebuild.tree.model import Options

CASES = Path(__file__).parent.parent / "files/cases"
FAULTS = {"cost_row": "minutes", "weighted": True, "weight_column": "weight"}


def proven(game, **options):
    tree = build_tree(game, exact=True, threads=1, **options)
    assert tree.optimal
    return tree


def saved(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    return tmp_path / "table.csv"


@pytest.mark.parametrize(
    ("file", "reading", "options", "total"),
    [
        ("faults.csv", FAULTS | {"label_column": "fix"}, {}, 953),
        ("faults.csv", FAULTS | {"label_column": "fix"}, {"max_depth": 3}, 1005),
        ("faults.csv", FAULTS | {"ignore_column": "fix"}, {}, 2513),
        ("plants.csv", {}, {}, 13.5),
        ("plants-commas.csv", {"split": ","}, {}, 13.5),
        ("birds.csv", {}, {}, 24),
        ("birds.json", {}, {}, 24),
        ("birds-ticks.csv", {"blank": "no"}, {}, 24),
        ("birds-turned.csv", {"transpose": True}, {}, 24),
    ],
)
def test_the_optimum_of_a_table(file, reading, options, total):
    assert proven(load_game("key", table=CASES / file, **reading), **options).total == total


def test_a_mean_is_in_the_costs_and_a_depth_in_questions():
    game = load_game("key", table=CASES / "faults.csv", label_column="fix", **FAULTS)
    assert proven(game).mean == 9.53
    with pytest.raises(ImpossibleError, match="2 questions"):
        proven(game, max_depth=2)


@pytest.mark.parametrize(
    ("reading", "total"), [({"ignore_column": "type"}, 492), ({"label_column": "type"}, 210)]
)
def test_the_zoo(shared, reading, total):
    assert proven(load_game("key", table=shared / "tables/zoo.csv", **reading)).total == total


def sorting(size, label=None):
    orders = list(itertools.permutations(range(size)))
    return define_key(
        orders,
        itertools.combinations(range(size), 2),
        lambda pair, order: order[pair[0]] < order[pair[1]],
        labels=label and {order: label(order) for order in orders},
    )


@pytest.mark.parametrize(("size", "total"), [(3, 16), (4, 112), (5, 832)])
def test_sorting_by_comparisons(size, total):
    assert proven(sorting(size)).total == total


def test_the_median_of_five():
    game = sorting(5, lambda order: order.index(2))
    assert proven(game).total == 704
    assert proven(game, minimize="worst").worst == 6


@pytest.mark.slow
def test_the_twelve_coins_take_three_weighings():
    def tilt(pans, fake):
        (left, right), (coin, sign) = pans, fake
        return sign * ((coin in left) - (coin in right))

    coins = range(12)
    weighings = [
        (left, right)
        for left in itertools.combinations(coins, 4)
        for right in itertools.combinations(sorted(set(coins) - set(left)), 4)
        if left < right
    ]
    game = define_key(itertools.product(coins, (-1, 1)), weighings, tilt)
    assert proven(game, minimize="worst").worst == 3


def least_by_the_definition(rows, weights, labels, costs):
    """From the cells, with fractions. None if there is nothing to ask."""
    weight_of, verdict_of = {}, {}
    for row, weight, label in zip(rows, weights, labels, strict=True):
        for case in itertools.product(*row):
            weight_of[case] = weight_of.get(case, 0) + weight / math.prod(map(len, row))
            verdict_of[case] = verdict_of.get(case, frozenset()) | {label}

    @functools.cache
    def least(cases):
        if len({verdict_of[case] for case in cases}) == 1:
            return 0
        totals = []
        for column, cost in enumerate(costs):
            if len(replies := {case[column] for case in cases}) > 1:
                parts = (tuple(c for c in cases if c[column] == reply) for reply in replies)
                totals.append(cost * sum(map(weight_of.get, cases)) + sum(map(least, parts)))
        return min(totals)

    undecided = sorted(sorted(each) for each in set(verdict_of.values()) if len(each) > 1)
    return least(tuple(weight_of)) or None, undecided, sum(weights)


@pytest.mark.parametrize("seed", range(40))
def test_a_table_costs_what_the_definition_says(seed, tmp_path):
    chance = random.Random(seed)
    size, width = chance.randint(2, 7), chance.randint(2, 4)
    pool = ["a", "b", "c"] * 2 + ["a|b", "c|a|b", "?"]
    cells = [["a"] * width, *(chance.choices(pool, k=width) for _ in range(size - 1))]
    weights = chance.choices(["1", "0.1", "2.5", "7"], k=size)
    labels, costs = chance.choices("pqrs", k=size), chance.choices(["1", "0.3", "4"], k=width)
    lines = [["name", "w", "label", *(f"Q{n}" for n in range(width))], ["cost", "", "", *costs]]
    lines += [[f"s{n}", weights[n], labels[n], *cells[n]] for n in range(size)]
    path = saved(tmp_path, "\n".join(map(",".join, lines)))
    reading = {"cost_row": "cost", "label_column": "label", "weighted": True, "weight_column": "w"}
    columns = [set("|".join(column)) - set("|?") for column in zip(*cells, strict=True)]
    rows = [[columns[n] if c == "?" else c.split("|") for n, c in enumerate(r)] for r in cells]
    numbers = [list(map(Fraction, texts)) for texts in (weights, costs)]
    total, undecided, whole = least_by_the_definition(rows, numbers[0], labels, numbers[1])
    if total is None:
        with pytest.raises(InputError, match="nothing to ask"):
            load_game("key", table=path, **reading)
        return
    game = load_game("key", table=path, **reading)
    summary = proven(game).summary()
    assert (summary["total"], summary["mean"]) == (float(total), float(total / whole))
    assert (summary["secrets"], sum(summary["histogram"].values())) == (size, size)
    assert summary["undecided"] == undecided
    # A question that cannot be answered leaves the key of the other columns.
    rest, _, _ = least_by_the_definition([r[1:] for r in rows], numbers[0], labels, numbers[1][1:])
    player = new_player(game, "Q0=?", time=None, threads=1)
    assert player.won if rest is None else player.advice().mean == float(rest / whole)


@pytest.mark.parametrize("seed", range(30))
def test_weights_near_the_search_s_limit_give_true_bounds(seed):
    chance = random.Random(seed)
    game, options = random_key_case(seed)
    dearest_way = sum(map(game.price_of, game.guesses))
    most = (1 << 42 + seed % 2 * 9) // dearest_way // len(game.secrets)
    game = replace(game, weights=tuple(chance.randrange(most // 2, most) for _ in game.secrets))
    starts = {"opening": options.opening, "first_from": options.first_from}
    tree = build_tree(game, exact=True, threads=1, **starts)
    least = least_total(game, Options(**starts), loosest_depth(game, options))
    assert tree.total_bound <= least <= tree.figures.total
    assert tree.optimal or seed % 2


def test_secrets_that_no_question_parts_are_named(run, tmp_path):
    result = run("build", "key", "--table", CASES / "plants.csv", "--json", "-o", tmp_path / "t")
    assert "'rocket' and 'tormentil'" in result.stderr
    assert json.loads(result.stdout)["undecided"] == [["rocket", "tormentil"]]


def test_the_order_of_a_file_changes_nothing(tmp_path):
    header, *rows = (line.split(",") for line in (CASES / "plants.csv").read_text().splitlines())
    turned = "\n".join(",".join([row[0], *row[:0:-1]]) for row in [header, *rows[::-1]])
    one, other = (
        load_game("key", table=f) for f in (saved(tmp_path, turned), CASES / "plants.csv")
    )
    assert one == other


def test_too_many_cases_name_the_columns_that_multiply_most(tmp_path):
    lines = ["name,Habitat," + ",".join(f"Q{n}" for n in range(60))]
    lines += [f"s{n},h{n % 5}," + ",".join(["yes" if n % 2 else "no"] * 60) for n in range(6)]
    with pytest.raises(InputError, match=r"200,000 cases.*most: 'Habitat', .*--ignore-column"):
        load_game("key", table=saved(tmp_path, "\n".join([*lines, "blur" + ",?" * 61])))


def test_a_function_gives_uncertain_replies_as_a_table_does():
    header, *rows = (line.split(",") for line in (CASES / "plants.csv").read_text().splitlines())
    cells = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    from_file = load_game("key", table=CASES / "plants.csv")
    for form in (str, lambda text: set(text.split("|"))):
        game = define_key(cells, header[1:], lambda q, s, f=form: f(cells[s][q]), name="key")
        assert game == from_file
    pairs = define_key(range(4), ["bits"], lambda _, n: f"{n // 2}|{n % 2}")
    assert (proven(pairs).total, pairs.ending.undecided) == (4, [])


def test_a_secret_may_have_the_name_of_a_question_and_give_the_reply_x():
    game = define_key(
        [*"abc"], [*"ab"], lambda question, secret: "X" if question == secret else "-"
    )
    assert proven(game).total == 5
    assert new_player(proven(game), "a=X").answer == {"a": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"costs": {"a": 1}}, "cost of 'b' is missing"),
        ({"costs": {"a": 1, "b": 0}}, "cost of 'b' must be above zero"),
        ({"costs": {"a": 1, "b": -2}}, "cost of 'b' is -2, and cannot be negative"),
        ({"costs": {"a": math.nan, "b": 1}}, "cost of 'a' is 'nan', which is not a number"),
        ({"costs": {"a": 1, "b": 1, "z": 1}}, "'z' has a cost, but is not a question"),
        ({"costs": [1, 2]}, "must be a mapping"),
        ({"weights": dict.fromkeys("abc", 0)}, "Every weight is zero"),
        ({"labels": dict.fromkeys("abc", "same")}, "nothing to ask.*'same'"),
        ({"questions": []}, "no questions"),
        ({"secrets": []}, "no secrets"),
        ({"reply": lambda question, secret: 1 / 0}, "question 'a' at the secret 'a' raised Zero"),
    ],
)
def test_a_bad_definition_names_its_fault(arguments, message):
    usual = {"secrets": list("abc"), "questions": list("ab"), "reply": str.__eq__}
    with pytest.raises(InputError, match=message):
        define_key(**usual | arguments)
