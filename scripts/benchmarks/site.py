"""The static site in Chromium, beside the server."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from file_host import FileHost, built_site
from harness import Server, launch_chromium
from playwright.sync_api import Browser, Page, sync_playwright

from .timing import Row, marked

KEYS = 60
MOST_MEGABYTES = 12
MOST_SLOWER = 1.25
ROWS = 1_000_000
PATIENCE_MS = 300_000
READY = "html[data-stage='ready']"

# From the key going down until the frame that shows the new figures has been drawn.
KEY_TO_PAINT = """() => {
    window.times = [];
    let pressed = null;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => {
        const since = pressed;
        pressed = null;
        const note = () => times.push(performance.now() - since);
        if (since) requestAnimationFrame(() => scheduler.postTask(note, { priority: "user-blocking" }));
    }).observe(document.getElementById("headline"), { subtree: true, childList: true, characterData: true });
}"""
PROGRESS = """() => {
    window.shares = new Set();
    const bar = document.querySelector("#progress progress");
    new MutationObserver(() => bar.value && shares.add(bar.value)).observe(bar, { attributes: true });
}"""


def seconds_to_start(page: Page, url: str) -> float:
    """The seconds until the site is ready to calculate."""
    page.goto("about:blank")
    page.goto(url)
    page.wait_for_selector(READY, state="attached")
    return float(page.evaluate("performance.now()")) / 1000


def start_rows(browser: Browser, host: FileHost) -> Iterator[Row]:
    """What the site fetches first, and how long it takes to start."""
    # The service worker fetches the rest once the first result is there, which is not to be counted.
    with browser.new_context(service_workers="block") as context:
        seconds_to_start(context.new_page(), host.url)
    megabytes = sum(size for _, size in host.sent) / 1e6
    size = marked(f"{megabytes:.1f} MB", met=megabytes <= MOST_MEGABYTES)
    yield "Site: fetched before the first live result", size, "", "", f"{MOST_MEGABYTES} MB"
    with browser.new_page() as page:
        first = seconds_to_start(page, host.url)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        yield (
            "Site: first start, on loopback",
            f"{first:.1f} s",
            f"later {seconds_to_start(page, host.url):.1f} s",
            "",
            "",
        )


def key_row(browser: Browser, host: FileHost) -> Row:
    """Key to paint on the site and on the server. Two windows take keys in turn, so a busy moment costs both alike."""
    with Server() as server:
        pages = [browser.new_page(viewport={"width": 1440, "height": 900}) for _ in range(2)]
        seconds_to_start(pages[0], host.url)
        pages[0].wait_for_function("() => navigator.serviceWorker.controller")
        pages[1].goto(server.url)
        for page in pages:
            page.locator('[data-preset="emotions"]').first.dispatch_event("click")
            page.locator("#counts-7-7").wait_for()
            page.locator("#counts-2-3").click()
            page.evaluate(KEY_TO_PAINT)
        pauses = np.random.default_rng(0)
        for i in range(KEYS):
            for page in pages:
                page.keyboard.press("Backspace" if i % 2 and i > 1 else str(i % 9 + 1))
                time.sleep(pauses.uniform(0.12, 0.16))
        site, served = (float(statistics.median(page.evaluate("times"))) for page in pages)
        for page in pages:
            page.close()
    result = marked(f"{site / served:.2f}× as long", met=site / served <= MOST_SLOWER)
    return "Site: key to paint, 8×8", f"{site:.1f} ms", f"server {served:.1f} ms", result, f"{MOST_SLOWER}× at most"


def million_row(browser: Browser, host: FileHost, folder: Path) -> Row:
    """Reading a million rows in the browser."""
    random, names = np.random.default_rng(0), np.array(["cat", "dog", "bird", "fish"])
    actual = random.integers(0, len(names), ROWS)
    predicted = np.where(random.random(ROWS) < 0.8, actual, random.integers(0, len(names), ROWS))
    lines = map("{},{},{}\n".format, range(ROWS), names[actual], names[predicted])
    file = folder / "cases.csv"
    file.write_text("id,actual,predicted\n" + "".join(lines))
    with browser.new_page() as page:
        seconds_to_start(page, host.url)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.evaluate(PROGRESS)
        start = time.perf_counter()
        page.locator("#file").set_input_files(file)
        page.locator("#headline", has_text=f"{ROWS:,}").wait_for(timeout=PATIENCE_MS)
        seconds = time.perf_counter() - start
        steps = page.evaluate("shares.size")
    work = f"Site: a million rows of CSV, {file.stat().st_size / 1e6:.0f} MB"
    return work, f"{seconds:.1f} s", "", f"{steps} steps of progress", "read, with progress"


def site_rows() -> Iterator[Row]:
    """The site's start, its typing, and a long file."""
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, browser = Path(name), launch_chromium(playwright)
        with FileHost(built_site(folder / "site")) as host:
            yield from start_rows(browser, host)
            yield key_row(browser, host)
            yield million_row(browser, host, folder)
