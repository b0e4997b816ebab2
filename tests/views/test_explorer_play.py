"""The explorer off the beaten path: typed replies, unlisted secrets, limits and keys."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import plain_solver
import pytest
from explorer_page import NARROW, guess, marks, on_screen, rows, type_own
from own_games import OWN_GAMES
from sample_trees import hand_tree, plain_tree, random_game, tree_of

from treebuild import (
    InputError,
    Node,
    define_game,
    define_key,
    draw_tree,
    export_tree,
    inspect_tree,
    load_game,
    parse_position,
    save_tree,
)
from treebuild.games.rules import WIN, Turn
from treebuild.tree.model import Options

pytestmark = pytest.mark.slow

TYPED = [
    *["x", "WIN", "won", "0", "2", "3", "03", "9", "\uff12", "y", "n", "YES", "no", "[X]", "4"],
    *["1,0", "1 1", "0, 2", "2,0", "3,0", "1A0B", "0b2w", "1 b 0 c", "5,5"],
    *["byg", "GGG", "0 1 2", ".-y", "b,y,b", "bygb", "⬛🟨🟩", "⬜\ufe0f🟦🟧", "🟪⬛⬛"],
    *["GY+", "gb-", "🟩🟧⬆\ufe0f", "equal, different, lower", "+++", "GY+G"],
    ":black_large_square::large_yellow_square::green_square:",
]
HEROES = Path(__file__).parents[1] / "files" / "cases" / "heroes.csv"
NAMES = ["Flo & Co", "it's", "a=b", "Bob"]
TYPED_GAMES = {
    "wordle": lambda: random_game(1),
    "pegs": lambda: load_game("mastermind", pegs=2, colors=3),
    "jotto": lambda: load_game("jotto", words=["abc", "bca", "abd", "xyz"], anagram_wins=True),
    "x-jotto": lambda: load_game("x-jotto", words=["abc", "aabb"], scoring="secret-letters"),
    "table": OWN_GAMES["table"],
    "attributes": lambda: load_game("attributes", table=HEROES),
}


@pytest.mark.parametrize("name", TYPED_GAMES)
def test_a_typed_reply_is_read_as_play_reads_it(visit, name):
    game = TYPED_GAMES[name]()
    page, pairs = visit(plain_tree(game)), [[w, text] for w in game.guesses[:7] for text in TYPED]
    script = "pairs => pairs.map((pair) => typedReply(positionAt(ROOT), ...pair) ?? null)"
    expected = [game.rules.kind.typed_reply(text, word) for word, text in pairs]
    assert page.evaluate(script, pairs) == expected and any(expected)


def test_typed_turns_are_cut_as_play_cuts_them(visit):
    named = define_game(NAMES, lambda guess, secret: "no" if guess > secret else "not so")
    for game, texts in [
        (named, ["Flo & Co='not so'", "'Flo & Co'=win", "a=b=no", """"it's"=n bob=won"""]),
        (TYPED_GAMES["pegs"](), ["12=1, 0, 13 = 0 1", "12=2,0", "11=0A0B; 22=win"]),
        (TYPED_GAMES["wordle"](), [f"{random_game(1).secrets[0]}=🟩 🟩 🟩"]),
    ]:
        page = visit(plain_tree(game))
        script = "text => parseTurns(positionAt(ROOT), text).position.turns"
        for text in texts:
            turns = [Turn(turn["guess"], turn["reply"]) for turn in page.evaluate(script, text)]
            assert turns == list(parse_position(game, text))


def test_a_reply_may_be_typed_alone_and_a_fault_has_its_true_reason(visit):
    page = visit(hand_tree())
    for text, cause in [("mover=two", "is not a reply"), ("5", "No listed secret")]:
        type_own(page, text)
        assert cause in page.inner_text("#own-fault")
    type_own(page, "1")
    type_own(page, "win")
    assert "Won in 2 guesses" in page.inner_text("#prompt")
    page = visit(plain_tree(load_game("x-jotto", words=["win", "lose", "draw"])))
    type_own(page, "win")
    page.click("#own-fault >> text=My own guess")
    assert guess(page) == "win" and not rows(page, "#history li")


def test_an_unlisted_secret_is_looked_for_in_the_dictionary_before_a_slip(visit):
    page = visit(hand_tree())
    assert "undo" not in page.inner_text("#replies")
    page.click("#other-replies summary")
    page.click("#other-replies [data-reply='3']")
    page.reload()
    assert "the full dictionary" in page.inner_text("#prompt")
    for _ in range(15):
        if page.is_hidden("#own"):
            break
        page.click(f"[data-reply='{hand_tree().game.rules.reply(guess(page), 'crime')}']")
    assert guess(page) == "crime" and "Won" in page.inner_text("#prompt")
    page.click("#restart")
    assert "full" not in page.url and guess(page) == "mover"


def test_a_wordle_offers_its_guesses_when_no_secret_fits(visit):
    words = load_game("wordle").secrets[::20]
    tree = plain_tree(load_game("wordle", words=words, guesses=["zzzzz", "qqqqq"]))
    first = tree.root.guess
    unlisted = first[:4] + "z"
    tree = replace(tree, game=replace(tree.game, extra_guesses=(unlisted,)))
    page = visit(tree)
    for place in range(4):
        page.locator(".picker button").nth(place).click(click_count=2)
    page.reload()
    assert marks(page) == "GGGGB" and "1 word of the list of guesses" in page.inner_text("#replies")
    page.click("#enter")
    assert guess(page) == unlisted
    page = visit(tree, f"#after={first}=GGGGB")
    page.click("#widen")
    assert guess(page) == unlisted and page.is_hidden("#notice")
    page.click("#undo")
    page.locator(".picker button").nth(4).click()
    assert page.is_disabled("#enter") and "nor any word" in page.inner_text("#replies")


def best_chance(game, history, turns):
    """By trying every legal guess: the most weight that is won in `turns`, and that by guess."""

    reply_to = cache(game.rules.reply)
    allows = cache(lambda word, turn: game.rules.allows(word, [turn]))

    @cache
    def most(secrets, words, turns):
        legal = (word for word in words if not game.avoids(word, secrets))
        return max(won(secrets, words, word, turns) for word in legal)

    def won(secrets, words, word, turns):
        parts = {}
        for secret in secrets:
            parts.setdefault(reply_to(word, secret), []).append(secret)
        total = sum(map(weight_of.get, parts.pop(WIN, ())))
        for reply, part in parts.items() if turns > 1 else ():
            later = tuple(each for each in words if allows(each, Turn(word, reply)))
            total += most(tuple(part), later, turns - 1)
        return total

    secrets = game.possible(history)
    weight_of = (
        game.weight_of if any(map(game.weight_of.get, secrets)) else dict.fromkeys(secrets, 1)
    )
    whole = sum(map(weight_of.get, secrets))
    words, legal = game.rules.allowed(game.guesses, history), game.legal_guesses(history)
    return {word: Fraction(won(secrets, words, word, turns), whole) for word in legal}


LIMITED = {seed: lambda seed=seed: random_game(seed) for seed in (1, 2, 3, 4, 5, 6, 9, 10, 13)}
LIMITED |= {name: OWN_GAMES[name] for name in ("avoid, hard", "avoid, ultra", "table")}


@pytest.mark.parametrize("name", LIMITED)
def test_under_a_limit_the_advice_has_the_best_chance(visit, name):
    game = LIMITED[name]()
    tree = plain_tree(game)
    page = visit(replace(tree, options=Options(max_depth=tree.worst)))
    others = [word for word in game.guesses if word != tree.root.guess]
    for word in random.Random(name).sample(others, 2):
        reply, part = max(game.split(game.secrets, word).items(), key=lambda item: len(item[1]))
        for left in (1, 2, 3)[: 0 if reply == WIN else 3 if len(part) < 12 else 2]:
            chances = best_chance(game, (Turn(word, reply),), left)
            script = """([word, reply, left]) => {
                const position = after(positionAt(ROOT), word, reply);
                return bestChance(position, left, advise(position));
            }"""
            advice = page.evaluate(script, [word, reply, left])
            assert advice["isExact"] and advice["chance"] == pytest.approx(max(chances.values()))
            assert chances[advice["guess"]] == max(chances.values())


def test_on_the_last_turn_the_advice_can_win_and_shows_its_chance(visit):
    words = {"cover": 1, "hover": 3, "lover": 1}
    game = load_game("wordle", words=words, guesses=["chalk", "zover"], weighted=True)
    leaves = {game.rules.reply("chalk", word): Node(word) for word in words}
    page = visit(tree_of(game, Node("chalk", leaves), max_depth=2), "#after=zover=BGGGG")
    assert guess(page) == "hover"
    assert "within 2 guesses. This guess has the best chance: 60%" in page.inner_text("#prompt")


def test_a_tree_that_may_miss_shows_its_chance_and_yields_to_a_better_last_guess(visit):
    game = load_game("jotto", words={"ab": 1, "cd": 1, "ef": 2}, weighted=True)
    root = Node("ab", {"0": Node("cd", {"0": Node("ef")})})
    page = visit(tree_of(game, root, minimize="misses", within=2), "#after=ab=0")
    assert guess(page) == "ef" and "best chance: 67%" in page.inner_text("#prompt")


def test_the_daily_tree_has_the_puzzle_s_limit_of_six(visit):
    assert "chance of winning within 6 guesses" in visit("wordle-daily").inner_text("#prompt")


def test_a_search_with_one_match_opens_it(visit):
    page = visit(hand_tree())
    for text, heading in [("over", ""), ("uzz", "fuzzy takes 2 guesses")]:
        page.fill("#secret", text)
        page.keyboard.press("Enter")
        assert "".join(rows(page, "#result h3")) == heading


def test_a_page_has_its_tree_s_name(tmp_path):
    save_tree(table := plain_tree(OWN_GAMES["table"]()), tmp_path / "zoo.msgpack")
    for source, name in [
        ("mastermind", "mastermind"),
        (tmp_path / "zoo.msgpack", "zoo"),
        (table, "Bat, cat, crab and 2 more"),
    ]:
        draw_tree(source, tmp_path / "page.html")
        for page in ((tmp_path / "page.html").read_text("utf-8"), export_tree(source, "sheet")):
            assert f" for {name}</title>" in page


def test_the_anagrams_that_force_a_worst_case_are_shown_with_the_reason(visit):
    page = visit("jotto-full-worst")
    first, second = (line.split() for line in rows(page, "#certificate li"))
    assert len(first) == len(second) == 12 and {"spare", "stare"} <= {*first, *second}
    assert "takes 12 more guesses" in page.inner_text("#certificate")


@cache
def long_codes():
    codes = load_game("mastermind", pegs=5, colors=8).secrets
    near = [code for code in codes if len(set(code) - set("12345")) < 2]
    game = load_game("mastermind", pegs=5, colors=8, words=[*codes[::200], *near[::20], "12345"])
    leaves = game.outcome(list(game.secrets), "12345").open.items()
    below = {r: plain_tree(replace(game, secrets=tuple(part)), tries=0).root for r, part in leaves}
    return tree_of(game, Node("12345", below))


def test_every_reply_of_super_mastermind_is_on_a_small_phone_s_screen(visit):
    page = visit(hand_tree())
    page.set_viewport_size(NARROW)
    page = visit(long_codes(), "#after=")
    assert on_screen(page, "#replies button, #prompt")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_hangul_has_a_tile_for_each_jamo(visit):
    page = visit(plain_tree(game := load_game("wordle", words=["한국", "간장"], language="ko")))
    assert page.evaluate("lettersShown('한국').length") == 6
    assert page.evaluate("replyTo('낙장', '간장')") == game.rules.reply("낙장", "간장")


def test_an_attribute_game_s_reply_is_entered_column_by_column(visit):
    game = TYPED_GAMES["attributes"]()
    page, kind = visit(plain_tree(game)), game.rules.kind
    type_own(page, "cedar")
    cells = zip(kind.columns, kind.cells_of("Cedar"), strict=True)
    assert rows(page, ".column legend") == [f"{name} {cell}" for name, cell in cells]
    for column in range(3):
        assert page.is_disabled("#enter")
        page.locator(".column").nth(column).get_by_text("Equal").click()
        page.reload()
    page.click("#enter")
    assert guess(page) == "Larch" and "Won" not in page.inner_text("#prompt")
    page.click("#win")
    assert "Won in 2 guesses" in page.inner_text("#prompt")
    assert f"marks each of {', '.join(kind.columns)}" in export_tree(plain_tree(game), "sheet")


def plants():
    cells = {
        "poppy": ("red", "no", "dry"),
        "rocket": ({"red", "white"}, "no", "dry"),
        "rose": ("red", "yes", "dry"),
        "lily": ("white", "no", "wet"),
    }
    questions = ["Colour <i>", "Thorns?", "Ground"]
    costs = dict(zip(questions, [1, 2, 4.5], strict=True))
    key = define_key(cells, questions, lambda q, s: cells[s][questions.index(q)], costs=costs)
    return plain_solver.plain_tree(key)


def test_a_key_speaks_of_questions_costs_and_answers(visit):
    page = visit(plants())
    type_own(page, "colour <i>=red")
    assert guess(page) == "Thorns?" and "costs 2." in page.inner_text("#prompt")
    page.click("[data-reply=no]")
    assert "Answered in 2 questions, at a cost of 3" in page.inner_text("#prompt")
    assert guess(page) == "poppy (67%) or rocket (33%)"
    page.click("#restart")
    page.click("#worst")
    assert not {"guess", "guesses", "won", "win"} & set(page.inner_text("body").lower().split())


def test_a_question_that_cannot_be_answered_is_skipped(visit):
    page = visit(plants())
    type_own(page, "'Colour <i>'=white")
    assert guess(page) == "Ground"
    page.click("#skip")
    page.reload()
    assert guess(page) == "lily (67%) or rocket (33%)" and "skipped" in page.inner_text("#prompt")
    page.click("#restart")
    first = guess(page)
    type_own(page, "?")
    assert guess(page) != first and "no longer the tree's" in page.inner_text("#prompt")


@pytest.mark.parametrize("seed", range(6))
def test_the_page_of_a_key_agrees_with_its_tree(visit, seed):
    tree = plain_solver.plain_tree(plain_solver.random_key(random.Random(seed)))
    page, view = visit(tree), inspect_tree(tree)
    play = """([secret, skips]) => {
        let position = positionAt(ROOT);
        if (skips) position = after(position, advised(position), SKIPPED);
        while (!position.isOver)
            position = after(position, advised(position), replyTo(advised(position), secret));
        return [answersOf(position.secrets).join(" or "), position.turns.length, position.secrets];
    }"""
    for case in tree.game.secrets[:10]:
        answer, length, left = page.evaluate(play, [case, False])
        assert (answer, length) == (tree.game.ending.answer(left), view.lengths[case])
        assert case in left and case in page.evaluate(play, [case, True])[2]
    counts = [int(text.split()[1]) for text in rows(page, "#histogram button")]
    assert counts == list(tree.figures.histogram.values())


def test_the_sheet_of_a_key_is_followed_by_its_numbers(visit, tmp_path):
    tree, path = plants(), tmp_path / "sheet.html"
    path.write_text(export_tree(tree, "sheet"), encoding="utf-8")
    (page := visit(tree)).goto(path.as_uri())
    for case in tree.game.secrets:
        step, steps = page.locator("#step-1"), inspect_tree(tree).path(case)
        for question, reply, left in steps:
            assert step.locator(".question").inner_text() == question
            lead = step.locator(f"p:has(> bdi:first-child:text-is('{reply}'))")
            step = page.locator(lead.locator("a").get_attribute("href")) if left else lead
        assert tree.game.ending.verdict_of[case][0] in step.locator(".answer").inner_text()
    with pytest.raises(InputError, match="whole key"):
        export_tree(tree, "sheet", turns=1)


def test_on_a_phone_the_sheet_s_secrets_have_its_whole_width(visit, tmp_path):
    (path := tmp_path / "sheet.html").write_text(export_tree(long_codes(), "sheet"), "utf-8")
    (page := visit(hand_tree())).set_viewport_size(NARROW)
    page.goto(path.as_uri())
    assert page.locator(".left").first.bounding_box()["width"] > 280
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
