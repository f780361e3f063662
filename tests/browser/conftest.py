from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.harness import launch_chromium
from tests.browser.driver import Calculator

PATIENCE_MS = 20_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens the page, and afterwards checks that it threw nothing, broke no policy and left no origin."""
    contexts, faults = [], []

    def visit(query="", *, url=server.url, after="?", until="load", **options):
        options.setdefault("viewport", {"width": 1366, "height": 900})
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        ours = (url, f"blob:{urljoin(url, '/')}")
        page.on("request", lambda request: request.url.startswith(ours) or faults.append(request.url))
        page.goto(f"{url}{after}{query}" if query else url, wait_until=until)
        return Calculator(page)

    yield visit
    for context in contexts:
        assert not context.cookies()
        context.close()
    assert not faults


@pytest.fixture
def app(visit):
    return visit()
