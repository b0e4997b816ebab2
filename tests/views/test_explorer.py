"""The explorer, in a real browser at a phone's size."""

import random
import re
import time
from dataclasses import replace

import pytest
from explorer_page import (
    FIREFOX,
    NARROW,
    every,
    guess,
    marks,
    on_screen,
    rows,
    type_own,
)
from own_games import GREEK, ODD_NAMES, OWN_GAMES, rude_tree
from sample_trees import hand_tree, plain_tree, random_game

from treebuild import Game, draw_tree, inspect_tree, load_game
from treebuild.games.rules import WIN, Turn
from treebuild.views.explorer import explorer_page

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wordle():
    return plain_tree(load_game("wordle", words=load_game("wordle").secrets[::6]))


@pytest.fixture(scope="module")
def jotto():
    return plain_tree(load_game("jotto", words=load_game("jotto").secrets[::4]), tries=0)


def address(steps):
    return "#after=" + "+".join(f"{step.guess}={step.reply}" for step in steps)


def test_the_page_is_one_file_that_states_the_rules_and_the_proof(tmp_path):
    for bound, proof in ((17, "is proven optimal"), (16, "is not proven optimal")):
        draw_tree(replace(hand_tree(), total_bound=bound), tmp_path / "tree.html")
        page = (tmp_path / "tree.html").read_text(encoding="utf-8")
        assert f"The mean {proof}: no strategy has a total below {bound}" in page
    assert "one of 7 words of 5 letters" in page
    assert re.findall(r'(?:src|href)="([^"]*)"', page) == ["data:,"]


def test_playing_with_undo_and_a_link_to_the_position(visit):
    page = visit(hand_tree())
    assert guess(page) == "mover" and page.is_disabled("#undo")
    page.click("[data-reply='1']")
    page.click("[data-reply='5']")
    assert page.url.endswith("#after=mover=1+least=5")
    page.reload()
    assert guess(page) == "slate"
    page.click("[data-reply='X']")
    assert "Won in 3 guesses" in page.inner_text("#prompt")
    page.click("#undo")
    page.click("#undo")
    assert guess(page) == "least"
    page.go_back()
    page.wait_for_selector("#prompt >> text=slate")
    page.click("#restart")
    assert guess(page) == "mover"


def test_wordle_is_played_by_tapping_letters(visit, wordle):
    page = visit(wordle)
    reply = next(reply for reply in wordle.root.branches if {"G", "Y"} <= set(reply))
    for place, mark in enumerate(reply):
        for _ in range("BYG".index(mark)):
            page.locator(".picker button").nth(place).click()
    page.click("#enter")
    assert guess(page) == wordle.root.branches[reply].guess
    page.click("#undo")
    for place, taps in enumerate([2, 2, 2, 2, 1]):
        page.locator(".picker button").nth(place).click(click_count=taps)
    assert page.is_disabled("#enter") and "No secret fits" in page.inner_text("#replies")


def test_branches_open_and_close(visit):
    page = visit(hand_tree())
    page.click("#branches summary:has-text('fuzzy')")
    assert "0 fuzzy 2 left, mean 1.50, worst 2" in rows(page, "#branches summary")
    assert page.is_visible("#branches >> text=chick")
    page.click("#branches summary:has-text('fuzzy')")
    assert not page.is_visible("#branches >> text=chick")
    page.click("#branches summary:has-text('least')")
    page.click("button:visible:has-text('Play from here')")
    assert guess(page) == "least"


def test_a_bar_lists_its_secrets_and_a_secret_shows_its_path(visit, wordle):
    page, view = visit(wordle), inspect_tree(wordle)
    length, count = max(wordle.figures.histogram.items(), key=lambda entry: entry[1])
    page.click(f"[data-show='length:{length}']")
    assert count > 200 == page.locator("#result .word").count()
    page.click("#result .more")
    listed = rows(page, "#result .word")
    assert listed == sorted(word for word, turns in view.lengths.items() if turns == length)
    page.click(f"#result button:has-text('{listed[0]}')")
    assert rows(page, "#result li .word") == [step.guess for step in view.path(listed[0])]


def test_one_click_shows_the_worst_paths(visit, wordle):
    page = visit(hand_tree())
    page.click("#worst")
    assert rows(page, "#result li") == [
        "1 mover 1 3 left",
        "2 least 5 2 left only anagrams left",
        "3 slate 5 1 left",
        "4 stale Win",
    ]
    page = visit(wordle, worst=True)
    assert rows(page, ".path button") == list(inspect_tree(wordle).worst_paths())[:25]


def test_everything_is_reached_by_keyboard(visit):
    page = visit(hand_tree())

    def press(selector, key="Tab"):
        for _ in range(30):
            page.keyboard.press(key)
            if page.locator(f"{selector}:focus").count():
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {selector}")

    press("[data-reply='1']")
    assert guess(page) == "least"
    press("summary:has-text('slate')")
    assert page.is_visible("#branches >> text=stale")
    press("[data-show='length:4']")
    assert rows(page, "#result button") == ["stale"]
    press("#undo", "Shift+Tab")
    assert guess(page) == "mover"
    press("#secret")
    page.keyboard.type("OVER")
    assert rows(page, "#matches button") == ["hover", "mover"]
    page.keyboard.press("Home")
    page.keyboard.type("H\n")
    assert page.inner_text("#result h3") == "hover takes 2 guesses"


def test_nothing_overflows_a_phone(visit, wordle):
    page = visit(wordle, worst=True)
    page.set_viewport_size(NARROW)
    page.click("#all-replies summary")
    for _ in range(5):
        page.locator("#branches details:not([open]) > summary:visible").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_address_wins_over_the_drawn_position_and_may_be_wrong(visit):
    assert guess(visit(hand_tree(), after="mover=0")) == "fuzzy"
    page = visit(hand_tree(), "#after=MOVER=1+least=2&show=constructor:%", after="mover=0")
    assert guess(page) == "least" and "stops before least=2" in page.inner_text("#notice")


def test_words_and_addresses_stay_text(visit):
    words = ("<!--<script>", "</script><i>", "a&b=%", "grüße")
    tree = plain_tree(Game("<i>$x", hand_tree().game.rules, words))
    page = visit(tree, "#show=secret:<i>y")
    assert page.inner_text("h1").endswith("<i>$x") and "<i>y" in page.inner_text("#result")
    for step in inspect_tree(tree).path("</script><i>"):
        page.click(f"[data-reply='{step.reply}']")
    assert guess(page) == "</script><i>" and page.locator("i").count() == 0


def test_a_guess_of_ones_own_leaves_the_tree_and_undo_returns_to_it(visit):
    page = visit(hand_tree())
    for text, cause in (
        ("abc", "has 3 letters"),
        ("ab1de", "not a word"),
        ("fuzzy=3", "No listed secret"),
    ):
        type_own(page, text)
        assert cause in page.inner_text("#own-fault") and guess(page) == "mover"
    type_own(page, "TALES")
    assert guess(page) == "tales" and "not in the word lists" in page.inner_text("#prompt")
    assert rows(page, "#replies button") == ["0 2 secrets", "1 2 secrets", "5 3 secrets"]
    page.click("[data-reply='1']")
    page.reload()
    assert guess(page) == "hover" and "no longer the tree's" in page.inner_text("#prompt")
    assert not rows(page, "#histogram button, #branches summary")
    page.click("[data-show=left]")
    assert rows(page, "#result .words button") == ["hover", "mover"]
    page.click("#undo")
    assert guess(page) == "tales"
    page.click("#undo")
    type_own(page, "Mover=1")
    assert guess(page) == "least" and "mean" in page.inner_text("#prompt")


GAMES = {f"random-{seed}": lambda seed=seed: random_game(seed) for seed in range(16)} | OWN_GAMES


@pytest.mark.parametrize("name", GAMES)
def test_the_page_scores_judges_and_advises_by_the_games_rules(visit, name):
    game, chance = GAMES[name](), random.Random(name)
    page, words = visit(plain_tree(game)), sorted(game.listed)
    script = "([words, secrets]) => words.map(word => secrets.map(s => replyTo(word, s)).join())"
    assert page.evaluate(script, [words, game.secrets]) == [
        ",".join(game.rules.reply(word, secret) for secret in game.secrets) for word in words
    ]
    assert page.evaluate(
        "words => words.map(spelled)", [w.upper() for w in words if "ß" not in w]
    ) == [game.spelled(w.upper()) for w in words if "ß" not in w]
    starts = [[chance.choice(words), secret] for secret in game.secrets[:12]]
    play = """starts => starts.map(([guess, secret]) => {
        const turns = [];
        for (let position = positionAt(ROOT); turns.length < 50; guess = advised(position)) {
            const legal = listedWords.filter(word => !objection(word, position));
            turns.push([guess, replyTo(guess, secret), legal.sort().join()]);
            const next = after(position, guess, replyTo(guess, secret));
            position = parseTurns(positionAt(ROOT), formatTurns(next.turns)).position;
            if (position.isOver) return turns;
        }
    })"""
    for turns in page.evaluate(play, starts):
        history = []
        for word, reply, legal in turns:
            assert legal == ",".join(sorted(game.legal_guesses(history)))
            assert not history or not game.why_illegal(word, history)
            history.append(Turn(word, reply))
        assert reply == WIN


def test_other_letters_are_typed_and_shown_as_their_language_has_them(visit):
    page = visit(plain_tree(OWN_GAMES["greek"]()))
    type_own(page, "ΛΟΓΟΣ")
    assert guess(page) == "λόγος"
    unfolded = load_game("jotto", words=GREEK)
    page = visit(plain_tree(unfolded), "#show=secret:λόγος")
    assert page.inner_text("#result h3").startswith(f"{unfolded.spelled('λόγος')} takes")
    page = visit(plain_tree(OWN_GAMES["welsh"]()))
    type_own(page, "LLYGAD=BYGBB")
    assert rows(page, "#history li .word") == ["llygad"] and guess(page) == "ysgol"
    page = visit(plain_tree(OWN_GAMES["hebrew"]()), "#after=שולחן=BBBYY")
    first, *_, last = (tile.bounding_box() for tile in page.locator("#history .tiles *").all())
    assert first["x"] > last["x"]


def test_names_and_replies_stay_text_through_a_link(visit):
    game = OWN_GAMES["odd names"]()
    page = visit(plain_tree(game))
    type_own(page, "nobody")
    assert "not one of this game's guesses" in page.inner_text("#own-fault")
    type_own(page, ODD_NAMES[0])
    reply = game.rules.reply(*ODD_NAMES[:2])
    page.get_by_role("button").filter(has=page.get_by_text(reply, exact=True)).click()
    page.reload()
    assert rows(page, "#history bdi") == [ODD_NAMES[0], reply] and not page.locator("i").count()


def test_no_single_tap_reveals_an_offensive_secret(visit):
    tree, rude = rude_tree()
    steps, hidden = inspect_tree(tree).path(rude), f"{rude[0]}••••"
    page = visit(tree, f"#show=length:{len(steps)}")
    page.click(f"#result button:has-text('{hidden}')")
    assert page.inner_text("#result h3").startswith(f"{hidden} takes")
    assert rude not in page.inner_text("main") + page.url
    page.click("#result .reveal")
    assert page.inner_text("#result h3").startswith(f"{rude} takes")
    page = visit(tree, address(steps[:-1]))
    assert guess(page) == hidden and rude not in page.inner_text("main")
    page.click("#prompt .reveal")
    assert guess(page) == rude


@pytest.mark.parametrize("length", [8, 10])
def test_long_replies_keep_inside_their_buttons_and_tiles_to_one_row(visit, length):
    words = load_game("wordle", length=length).secrets[::100]
    page = visit(plain_tree(load_game("wordle", length=length, words=words)))
    page.set_viewport_size(NARROW)
    page.click("#all-replies summary")
    inside = "box.right < part.closest('button').getBoundingClientRect().right"
    assert every(page, ".choices .tiles span", inside)
    assert every(page, ".picker button", "part.offsetTop === part.parentNode.firstChild.offsetTop")


@pytest.mark.skipif(FIREFOX, reason="Playwright sends Firefox no taps")
def test_a_double_tap_enters_one_reply(visit, jotto):
    page = visit(jotto)
    box = page.locator("[data-reply='1']").bounding_box()
    session = page.context.new_cdp_session(page)
    touch = {"x": box["x"] + 20, "y": box["y"] + 30}
    # The taps carry their own times, so that a slow machine cannot set them apart.
    start = time.time()
    for step, kind in enumerate(["touchStart", "touchEnd"] * 2):
        points = [touch] * (kind == "touchStart")
        event = {"type": kind, "touchPoints": points, "timestamp": start + 0.06 * step}
        session.send("Input.dispatchTouchEvent", event)
    assert len(rows(page, "#history li")) == 1


@pytest.mark.skipif(FIREFOX, reason="Playwright sends Firefox two single clicks")
def test_a_double_click_presses_once(visit, jotto):
    page = visit(jotto)
    page.dblclick("[data-reply='1']")
    assert len(rows(page, "#history li")) == 1
    page.click("#restart")
    page.dblclick("[data-show='length:6']")
    assert page.url.endswith("show=length:6")


def test_marks_get_no_early_complaint_and_outlast_a_search_and_an_undo(visit, wordle):
    words = [word for word in wordle.game.secrets if "e" in word]
    page = visit(plain_tree(load_game("wordle", words=words)))
    assert marks(page) == "BBBBB" and "No secret fits" not in page.inner_text("#replies")
    page.click("#enter")
    assert "No secret fits" in page.inner_text("#replies")
    page.locator(".picker button").nth(1).click()
    page.fill("#secret", words[0])
    page.keyboard.press("Enter")
    assert marks(page) == "BYBBB" and words[0] in page.inner_text("#result h3")
    page.click("#all-replies summary")
    choice = page.locator("[data-reply]").nth(7)
    reply = choice.get_attribute("data-reply")
    choice.click()
    page.click("#undo")
    assert marks(page) == reply


def test_after_a_win_no_panel_counts_secrets_as_left(visit):
    page = visit(hand_tree(), "#after=mover=1&show=worst")
    assert "Only from the current position, after mover 1" in rows(page, "#result .hint")[0]
    page.click("[data-reply='X']")
    assert not rows(page, "#histogram button, #branches > *, #result > *")
    assert "no secret is left" in page.inner_text("#lengths-hint") and page.is_hidden("#worst")


def test_back_returns_to_the_place_in_a_list_and_in_branches(visit, jotto):
    length = max(jotto.figures.histogram, key=jotto.figures.histogram.get)
    page = visit(jotto, f"#show=length:{length}")
    page.click("#result .more")
    for _ in range(2):
        page.locator("#branches details:not([open]) > summary:visible").first.click()
    for selector in ("#result .words button", "#branches .link:visible"):
        control = page.locator(selector).last
        control.scroll_into_view_if_needed()
        box, text = control.bounding_box(), page.inner_text("main")
        control.click()
        page.evaluate("new Promise(done => { onhashchange = done; history.back(); })")
        assert control.bounding_box() == pytest.approx(box, abs=1)
        assert page.inner_text("main") == text


def test_a_links_warning_stays_in_sight(visit, jotto):
    for link in ("#after=zz=9&show=worst", "#show=length:99", "#guess=z&show=secret:x"):
        assert on_screen(visit(jotto, link), "#notice")


def test_late_in_a_game_the_replies_are_on_a_phones_screen_and_fit_a_thumb(visit, jotto):
    view = inspect_tree(jotto)
    steps = view.path(next(iter(view.worst_paths())))
    page = visit(jotto, address(steps[:-2]) + "&show=worst")
    assert len(steps) > 10
    page.click(f"[data-reply='{steps[-2].reply}']")
    assert on_screen(page, "#replies button, #prompt, #undo")
    page = visit(jotto, address(steps[:-3]))
    assert on_screen(page, "#replies button, #prompt, #undo")
    page.click("#worst")
    page.locator("#branches details:not([open]) > summary").first.click()
    assert every(page, "button, summary, input", "box.height >= 44 && box.width >= 44")


def test_a_game_whose_table_is_too_large_is_played_within_its_tree(visit, tmp_path):
    tree, path = plain_tree(OWN_GAMES["table"]()), tmp_path / "large.html"
    path.write_text(explorer_page(inspect_tree(tree), "large", most_cells=1), encoding="utf-8")
    (page := visit(tree)).goto(f"{path.as_uri()}#after=nobody=no")
    assert page.is_visible("#no-own")
    assert "only the tree's guesses" in page.inner_text("#notice")
    reply, below = next(iter(tree.root.branches.items()))
    page.click(f"[data-reply='{reply}']")
    assert guess(page) == below.guess
