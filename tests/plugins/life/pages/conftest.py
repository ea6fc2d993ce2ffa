import os
import shutil

import pytest

from tests.plugins.life.pages.hall import Referee, day_page

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="package")
def browser():
    chosen = os.environ.get("SOLVER_CHROMIUM")
    program = chosen or next(filter(None, map(shutil.which, _NAMES)), None)
    if not program:
        pytest.skip("no Chromium on PATH; install one, or name it in SOLVER_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which(program) or program)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page has an error, or asks for anything but itself."""
    context, faults = browser.new_context(offline=True), []

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


@pytest.fixture(scope="package")
def phones(browser):
    """Two pages that share no storage. They are kept, as opening one costs more than most tests."""
    pages = [browser.new_context(offline=True).new_page() for _ in range(2)]
    yield pages
    for page in pages:
        page.context.close()


@pytest.fixture
def referee(phones, tmp_path):
    yield from _refereeing(phones[0], tmp_path)


@pytest.fixture
def colleague(phones, tmp_path):
    yield from _refereeing(phones[1], tmp_path)


def _refereeing(page, folder):
    faults = []

    def note(fault):
        faults.append(fault)

    for event in ("pageerror", "console"):
        page.on(event, note)
    page.goto(day_page(folder).as_uri())
    yield Referee(page)
    page.evaluate("localStorage.clear()")
    for event in ("pageerror", "console"):
        page.remove_listener(event, note)
    assert faults == []
