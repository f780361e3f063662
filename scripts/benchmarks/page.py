"""The page in Chromium, beside a reply that is empty."""

import gzip
import re
import statistics
import time
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import numpy as np
from harness import Server, launch_chromium
from playwright.sync_api import Browser, sync_playwright

import confusion_calculator as cc
from webapp.presets import PRESET_LINKS

from .timing import Row, made_up, made_up_probabilities, marked

KEYS = 60
MOST_MILLISECONDS = 20

# From the key going down until the frame that shows the reply has been drawn.
KEY_TO_PAINT = """(empty) => {
    window.times = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const { open } = XMLHttpRequest.prototype;
    XMLHttpRequest.prototype.open = function (method, url) {
        // The server answers an unknown path at once, and the page is kept from drawing that answer.
        open.call(this, method, empty ? "/empty" : url);
        if (empty) this.addEventListener("load", (event) => event.stopImmediatePropagation());
        this.addEventListener("loadend", () =>
            requestAnimationFrame(() =>
                scheduler.postTask(() => times.push(performance.now() - pressed), { priority: "user-blocking" }),
            ),
        );
    };
}"""


def scored() -> cc.Report:
    """A report on 10,000 made-up scores."""
    random = np.random.default_rng(0)
    return cc.from_scores(np.repeat([1, 0], 5000), np.r_[random.beta(4, 2, 5000), random.beta(2, 4, 5000)])


def key_to_paint(browser: Browser, url: str, scroll: int, control: str, keys: Sequence[str]) -> list[float]:
    """The median with the real reply and with an empty one. Two windows take keys in turn."""
    pages = [browser.new_page(viewport={"width": 1440, "height": 900}) for _ in range(2)]
    for page, empty in zip(pages, (False, True), strict=True):
        page.goto(url)
        page.evaluate(KEY_TO_PAINT, empty)
        page.locator(control).click()
        page.evaluate("top => scrollTo(0, top)", scroll)
    pauses = np.random.default_rng(0)
    for key in keys:
        for page in pages:
            page.keyboard.press(key)
            time.sleep(pauses.uniform(0.12, 0.16))
    medians = [float(statistics.median(page.evaluate("times"))) for page in pages]
    for page in pages:
        page.close()
    return medians


def keys_kept(browser: Browser, url: str) -> bool:
    """Whether every key that is typed into a large grid arrives, while replies come between them."""
    with browser.new_page() as page:
        page.goto(url)
        box = page.locator("#counts-40-41")
        box.click()
        for i, key in enumerate("123456789012"):
            page.keyboard.press(key)
            # Every third pause is long enough for a reply to arrive between keys.
            time.sleep(0.06 if i % 3 else 0.35)
        page.wait_for_function("() => location.search.includes('123456789012')")
        return box.input_value() == "123456789012"


def first_load(url: str) -> int:
    """The compressed bytes of the page and its assets."""

    def fetch(address: str) -> bytes:
        with urlopen(Request(address, headers={"Accept-Encoding": "gzip"})) as reply:
            return bytes(reply.read())

    page = fetch(url)
    return len(page) + sum(
        len(fetch(url + path)) for path in set(re.findall(r'"/(static/[^"]+)"', gzip.decompress(page).decode()))
    )


def page_rows() -> Iterator[Row]:
    """Typing, the sliders, and the first load."""
    with Server() as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        typing = ["Backspace" if i % 2 and i > 1 else str(i % 9 + 1) for i in range(KEYS)]
        for work, query, scroll, control, keys in (
            ("Key to paint, 8×8, first screen", PRESET_LINKS["emotions"], 0, "#counts-2-3", typing),
            ("Key to paint, 8×8, class tables in view", PRESET_LINKS["emotions"], 700, "#counts-2-3", typing),
            (
                "Slider to paint, 1,000 steps",
                urlsplit(scored().link()).query,
                0,
                "#threshold-slider",
                ["ArrowRight"] * KEYS,
            ),
            (
                "Hand-over's slider to paint, 5,000 cases of 4 classes",
                urlsplit(cc.from_probabilities(*made_up_probabilities(5000, 4)).link()).query,
                0,
                "#cut-slider",
                ["ArrowRight"] * KEYS,
            ),
        ):
            full, empty = key_to_paint(browser, f"{server.url}?{query}", scroll, control, keys)
            result = marked(f"{full - empty:.1f} ms more, {full / empty:.1f}×", met=full - empty <= MOST_MILLISECONDS)
            yield work, f"{full:.1f} ms", f"empty reply {empty:.1f} ms", result, f"{MOST_MILLISECONDS} ms more"
        kept = keys_kept(browser, cc.from_counts(made_up(80)).link(server.url))
        typed = "none dropped" if kept else "KEYS DROPPED"
        yield "Typing in 80×80", "12 keys", f"Chromium {browser.version}", typed, "none"
        yield "First load, compressed", f"{first_load(server.url) / 1000:.1f} KB", "", "", "60 KB"
