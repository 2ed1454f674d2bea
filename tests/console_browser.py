"""The console in Chromium. Each test also fails on a script error, a broken content policy or an outside request."""

import re
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from console_scene import Author, running_console, scripted_reviewer
from requirements import needs

expect.set_options(timeout=20_000)


@pytest.fixture(name="served", scope="module")
def served_fixture(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    author = Author(folder / "ledger.db", scripted_reviewer(folder), "")
    with running_console(folder / "ledger.db") as console, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=needs("chromium"))
        yield SimpleNamespace(console=console, author=author, browser=browser, db=folder / "ledger.db")


@pytest.fixture(name="author")
def author_fixture(served, request):
    served.author.task = request.node.name
    return OnItsOwnThread(served.author)


class OnItsOwnThread:
    """Playwright's event loop has the test's thread, and the agent starts one of its own for each call."""

    def __init__(self, author):
        self._author = author

    def __getattr__(self, name):
        def call(*arguments, **options):
            with ThreadPoolExecutor() as pool:
                return pool.submit(getattr(self._author, name), *arguments, **options).result()

        return call


@pytest.fixture(name="page")
def page_fixture(served):
    page, faults = served.browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "Failed to load resource" in said.text or faults.append(said.text))
    page.on("request", lambda sent: re.match(r"(blob:)?http://127\.0\.0\.1:", sent.url) or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(name="visit")
def visit_fixture(served, page):
    return lambda decision="", **place: page.goto(f"{served.console.address}&{urlencode({'id': decision, **place})}")


def button(page, name):
    return page.get_by_role("button", name=name)


def row(page, decision):
    return page.locator(f"nav a[data-id={decision}]")


def region(page, name):
    return page.get_by_role("region", name=name)
