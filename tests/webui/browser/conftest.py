"""A browser on each module's `server`. A test fails on any console error or request to another host."""

from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.serving import CHROMIUM, chromium
from tests.conftest import require

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    require(CHROMIUM, "Chromium")
    with chromium() as browser:
        yield browser


@contextmanager
def watched(browser, server, *, refusals=0, **options):
    """`refusals` is how many requests the test means to fail; the browser logs each as an error."""
    problems = []
    with browser.new_context(base_url=server.root, **{"viewport": {"width": 1440, "height": 900}} | options) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: server.root + "/" in request.url or problems.append(request.url))
        page.on(
            "dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else problems.append(dialog.message)
        )
        page.goto(server.link())
        yield page
    assert len(problems) == refusals and all("Failed to load resource" in each for each in problems), problems


@pytest.fixture
def open_page(browser):
    with ExitStack() as stack:
        yield lambda server, **options: stack.enter_context(watched(browser, server, **options))


@pytest.fixture
def page(open_page, server):
    return open_page(server)
