"""The one browser page that the explorer's tests share, and ways to read it.

With TREEBUILD_BROWSER=firefox they run in a stock Firefox, driven through WebDriver BiDi.
"""

import os
from contextlib import contextmanager
from itertools import count

from tools_needed import lacking, program

from treebuild import draw_tree

FIREFOX = os.environ.get("TREEBUILD_BROWSER") == "firefox"
PHONE = {"width": 390, "height": 720}
NARROW = {"width": 320, "height": 568}
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def phone_page():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("playwright")
    with sync_playwright() as playwright:
        if FIREFOX:
            path = program("firefox-esr", "firefox")
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            path = program("chromium", "chromium-browser")
            browser = playwright.chromium.launch(executable_path=path, args=OFFLINE)
        page = browser.new_page(viewport=PHONE, has_touch=True)
        page.set_default_timeout(20_000)
        yield page
        browser.close()


@contextmanager
def visitor(page, folder):
    """A function that opens a tree's page. A script error or a request is a failure."""
    faults, numbers = [], count()

    def check_request(sent):
        if not sent.url.startswith((folder.as_uri(), "data:")):
            faults.append(sent)

    def visit(tree, address="", **options):
        path = folder / f"{next(numbers)}.html"
        draw_tree(tree, path, **options)
        page.goto(path.as_uri() + address)
        return page

    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message),
        "request": check_request,
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield visit
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    page.set_viewport_size(PHONE)
    assert not faults


def guess(page):
    return page.inner_text("#prompt .guess")


def rows(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def marks(page):
    return "".join(rows(page, ".picker small"))


def type_own(page, text):
    page.fill("#own-guess", text)
    page.keyboard.press("Enter")


def every(page, selector, test):
    """Whether `selector` finds something on show, and `test` holds of each `part` and its `box`."""
    script = f"""parts => {{
        parts = parts.filter(part => part.checkVisibility());
        const holds = (part, box) => {test};
        return parts.length > 0 && parts.every(part => holds(part, part.getBoundingClientRect()));
    }}"""
    return page.eval_on_selector_all(selector, script)


def on_screen(page, selector):
    return every(page, selector, "box.top >= 0 && box.bottom <= innerHeight")
