"""The explorer, in real Chromium."""

import re
from dataclasses import replace

import pytest
from sample_trees import hand_tree, plain_tree
from tools_needed import lacking, program

from treebuild.games.game import Game
from treebuild.games.load import load_game
from treebuild.graph.drawing import draw_tree
from treebuild.graph.inspection import inspect_tree

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("playwright")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a tree's page at a phone's width. A script error or a request fails the test."""
    page, faults = browser.new_page(viewport={"width": 320, "height": 640}), []
    path = tmp_path / "tree.html"
    page.set_default_timeout(10_000)
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("request", lambda sent: sent.url.startswith(path.as_uri()) or faults.append(sent))

    def open_page(tree, address="", **options):
        draw_tree(tree, path, **options)
        page.goto("about:blank")
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def wordle():
    return plain_tree(load_game("wordle", words=load_game("wordle").secrets[::6]))


def guess(page):
    return page.inner_text("#prompt .guess")


def rows(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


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

    def press(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {selector}")

    press("[data-reply='1']")
    assert guess(page) == "least"
    press("summary:has-text('slate')")
    assert page.is_visible("#branches >> text=stale")
    press("[data-show='length:4']")
    assert rows(page, "#result .word") == ["stale"]
    press("#undo")
    assert guess(page) == "mover"
    press("#secret")
    page.keyboard.type("OVER")
    assert rows(page, "#matches button") == ["hover", "mover"]
    page.keyboard.press("Home")
    page.keyboard.type("H\n")
    assert page.inner_text("#result h3") == "hover takes 2 guesses"


def test_nothing_overflows_a_phone(visit, wordle):
    page = visit(wordle, worst=True)
    page.click("#replies summary")
    for _ in range(5):
        page.locator("#branches details:not([open]) > summary:visible").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_address_wins_over_the_drawn_position_and_may_be_wrong(visit):
    assert guess(visit(hand_tree(), after="mover=0")) == "fuzzy"
    page = visit(hand_tree(), "#after=MOVER=1+least=2&show=constructor:%", after="mover=0")
    assert guess(page) == "least" and "no turn least=2" in page.inner_text("#notice")


def test_words_and_addresses_stay_text(visit):
    words = ("<!--<script>", "</script><i>", "a&b=%", "grüße")
    tree = plain_tree(Game("<i>$x", hand_tree().game.rules, words))
    page = visit(tree, "#show=secret:<i>y")
    assert page.inner_text("h1").endswith("<i>$x") and "<i>y" in page.inner_text("#result")
    for step in inspect_tree(tree).path("</script><i>"):
        page.click(f"[data-reply='{step.reply}']")
    assert guess(page) == "</script><i>" and page.locator("i").count() == 0
