"""Times the calculator beside scikit-learn and PyCM. Prints the table in docs/performance.md.

python scripts/benchmark.py
"""

import gzip
import http.client
import json
import re
import statistics
import time
from collections.abc import Callable
from importlib.metadata import version
from urllib.request import Request, urlopen

import numpy as np
from harness import Server, launch_chromium
from playwright.sync_api import Browser, sync_playwright
from pycm import ConfusionMatrix
from sklearn import metrics

from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import report_json
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.scenario import Scenario
from webapp.presets import PRESETS

ROUNDS = 12
CALLS = 20
KEYS = 100

# From the key going down until the frame that shows the reply has been drawn.
KEY_TO_PAINT = """(empty) => {
    window.times = [];
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    const form = document.getElementById("calculator");
    if (empty) {
        // The server answers an unknown path at once, and the page is kept from drawing that answer.
        form.addEventListener("htmx:config:request", (event) => (event.detail.ctx.request.action = "/empty"));
        form.addEventListener("htmx:before:response", (event) => event.preventDefault());
    }
    form.addEventListener("htmx:finally:request", () =>
        requestAnimationFrame(() =>
            scheduler.postTask(() => times.push(performance.now() - pressed), { priority: "user-blocking" }),
        ),
    );
}"""


def side_by_side(jobs: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Each job's median milliseconds. The jobs take turns, so that a busy moment costs them all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            job()
            for _ in range(CALLS):
                start = time.perf_counter()
                job()
                times[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(found) for name, found in times.items()}


def made_up(size: int) -> Matrix:
    random = np.random.default_rng(0)
    return Matrix.of((random.integers(0, 10, (size, size)) + np.diag(random.integers(50, 200, size))).tolist())


def report_times(server: Server, eight: Matrix) -> dict[str, float]:
    eighty = made_up(80)
    actual, predicted = np.divmod(np.repeat(np.arange(64), np.ravel(eight.counts)), 8)
    peers = (
        metrics.classification_report,
        metrics.matthews_corrcoef,
        metrics.cohen_kappa_score,
        metrics.balanced_accuracy_score,
    )
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    body = json.dumps({"counts": eight.counts}).encode()

    def over_http() -> object:
        connection.request("POST", "/api/v1/report", body)
        return json.load(connection.getresponse())["summary"]

    return side_by_side(
        {
            "ours": lambda: report_json(build_report(Scenario(Matrix.of(eight.counts)))),
            "eighty": lambda: report_json(build_report(Scenario(Matrix.of(eighty.counts)))),
            "http": over_http,
            "sklearn": lambda: [function(actual, predicted) for function in peers],
            "pycm": lambda: ConfusionMatrix(matrix=[list(row) for row in eight.counts]),
        }
    )


def key_to_paint(browser: Browser, url: str, scroll: int) -> list[float]:
    """The median with the real reply and with an empty one. Two windows take keys in turn."""
    pages = [browser.new_page(viewport={"width": 1440, "height": 900}) for _ in range(2)]
    for page, empty in zip(pages, (False, True), strict=True):
        page.goto(url)
        page.evaluate(KEY_TO_PAINT, empty)
        page.locator("#counts-2-3").click()
        page.evaluate("top => scrollTo(0, top)", scroll)
    pauses = np.random.default_rng(0)
    for i in range(KEYS):
        for page in pages:
            page.keyboard.press("Backspace" if i % 2 and i > 1 else str(i % 9 + 1))
            time.sleep(pauses.uniform(0.12, 0.16))
    medians = [float(statistics.median(page.evaluate("times"))) for page in pages]
    for page in pages:
        page.close()
    return medians


def keys_kept(browser: Browser, url: str) -> bool:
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
    def fetch(address: str) -> bytes:
        with urlopen(Request(address, headers={"Accept-Encoding": "gzip"})) as reply:
            return bytes(reply.read())

    page = fetch(url)
    return len(page) + sum(
        len(fetch(url + path)) for path in set(re.findall(r'"/(static/[^"]+)"', gzip.decompress(page).decode()))
    )


def main() -> None:
    eight = PRESETS["emotions"].scenario
    with Server() as server:
        ms = report_times(server, eight.matrix)
        with sync_playwright() as playwright:
            browser = launch_chromium(playwright)
            keys = [key_to_paint(browser, f"{server.url}?{link.encode(eight)}", scroll) for scroll in (0, 700)]
            kept = keys_kept(browser, f"{server.url}?{link.encode(Scenario(made_up(80)))}")
            chromium = browser.version
        size = first_load(server.url)
    rows = [
        (
            "8×8 report, in process",
            f"{ms['ours']:.1f} ms",
            f"scikit-learn {ms['sklearn']:.1f} ms",
            f"{ms['sklearn'] / ms['ours']:.1f}× as fast",
            "10×",
        ),
        (
            "The same",
            f"{ms['ours']:.1f} ms",
            f"PyCM {ms['pycm']:.1f} ms",
            f"{ms['pycm'] / ms['ours']:.1f}× as fast",
            "2×",
        ),
        (
            "The same over HTTP",
            f"{ms['http']:.1f} ms",
            f"scikit-learn {ms['sklearn']:.1f} ms",
            f"{ms['sklearn'] / ms['http']:.1f}× as fast",
            "4×",
        ),
        *(
            (
                f"Key to paint, 8×8, {view}",
                f"{full:.1f} ms",
                f"empty reply {empty:.1f} ms",
                f"{full - empty:.1f} ms more",
                "17 ms",
            )
            for view, (full, empty) in zip(("first screen", "class tables in view"), keys, strict=True)
        ),
        (
            "80×80 report",
            f"{ms['eighty']:.1f} ms",
            "the 8×8 report",
            f"{ms['eighty'] / ms['ours']:.1f}× as long",
            "20×",
        ),
        ("Typing in 80×80", "12 keys", "", "none dropped" if kept else "KEYS DROPPED", "none"),
        ("First load, compressed", f"{size / 1000:.1f} KB", "", "", "60 KB"),
    ]
    print("| Work | Calculator | Beside | Result | Target |\n|---|---|---|---|---|")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))
    print(f"\nChromium {chromium},", ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "pycm")))


if __name__ == "__main__":
    main()
