"""Times the calculator beside scikit-learn and PyCM. Prints the table in docs/performance.md.

python scripts/benchmark.py [reports] [labels] [import] [page]
"""

import argparse
import gzip
import http.client
import json
import re
import statistics
import subprocess
import sys
import time
import timeit
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any
from urllib.request import Request, urlopen

import numpy as np
from harness import Server, launch_chromium
from playwright.sync_api import Browser, sync_playwright
from pycm import ConfusionMatrix
from sklearn import metrics

import confusion_calculator as cc
from confusion_calculator.analyses.scores.answer import Thresholding
from confusion_calculator.codecs import link
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.scores import Scores, Steps
from confusion_calculator.scenario.scenario import Scenario
from webapp.presets import PRESETS

ROUNDS = 12
CALLS = 20
KEYS = 100
LABELS = 1_000_000
EIGHT = PRESETS["emotions"].scenario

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


def side_by_side(jobs: dict[str, Callable[[], object]], rounds: int = ROUNDS, calls: int = CALLS) -> dict[str, float]:
    """Each job's median milliseconds. The jobs take turns, so that a busy moment costs them all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            job()
            for _ in range(calls):
                start = time.perf_counter()
                job()
                times[name].append((time.perf_counter() - start) * 1000)
    return {name: statistics.median(found) for name, found in times.items()}


def made_up(size: int) -> Matrix:
    random = np.random.default_rng(0)
    return Matrix.of((random.integers(0, 10, (size, size)) + np.diag(random.integers(50, 200, size))).tolist())


def scored() -> Scenario:
    random = np.random.default_rng(0)
    scores = Scores("score", Steps.of(random.beta(4, 2, 5000), random.beta(2, 4, 5000)), 0, 0.5)
    return Scenario(Matrix.of(scores.counts), asked={"scores": Thresholding(scores)})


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
            "ours": lambda: cc.from_counts(eight.counts).to_dict(),
            "eighty": lambda: cc.from_counts(eighty.counts).to_dict(),
            "http": over_http,
            "sklearn": lambda: [function(actual, predicted) for function in peers],
            "pycm": lambda: ConfusionMatrix(matrix=[list(row) for row in eight.counts]),
        }
    )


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


Row = tuple[str, str, str, str, str]


def as_fast(work: str, ours: float, peer: str, theirs: float, target: int) -> Row:
    return work, f"{ours:,.1f} ms", f"{peer} {theirs:,.1f} ms", f"{theirs / ours:.1f}× as fast", f"{target}×"


def report_rows() -> Iterator[Row]:
    with Server() as server:
        ms = report_times(server, EIGHT.matrix)
    yield as_fast("8×8 report, in process", ms["ours"], "scikit-learn", ms["sklearn"], 10)
    yield as_fast("The same", ms["ours"], "PyCM", ms["pycm"], 2)
    yield as_fast("The same over HTTP", ms["http"], "scikit-learn", ms["sklearn"], 6)
    yield "80×80 report", f"{ms['eighty']:.1f} ms", "the 8×8 report", f"{ms['eighty'] / ms['ours']:.1f}× as long", "20×"


def label_row(kind: str, actual: Any, predicted: Any, target: int) -> Row:
    jobs: dict[str, Callable[[], object]] = {
        "ours": lambda: cc.from_predictions(actual, predicted).to_dict(),
        "sklearn": lambda: metrics.classification_report(actual, predicted),
    }
    ms = side_by_side(jobs, rounds=3, calls=1)
    return as_fast(f"A million labels, {kind}", ms["ours"], "scikit-learn", ms["sklearn"], target)


def label_rows() -> Iterator[Row]:
    random, shares = np.random.default_rng(0), np.ravel(EIGHT.matrix.counts) / EIGHT.matrix.total
    actual, predicted = np.divmod(random.choice(len(shares), LABELS, p=shares), EIGHT.matrix.size)
    names = np.array(EIGHT.matrix.labels)
    yield label_row("integers in arrays", actual, predicted, 10)
    yield label_row("integers in lists", actual.tolist(), predicted.tolist(), 10)
    yield label_row("strings in arrays", names[actual], names[predicted], 5)
    yield label_row("strings in lists", names[actual].tolist(), names[predicted].tolist(), 5)


def class_rows() -> Iterator[Row]:
    """Memory is the most that Python and numpy hold at once, which tracing slows, so it has a run of its own."""
    for size in (100, 1000):
        counts = made_up(size).counts
        seconds = statistics.median(timeit.repeat(partial(cc.from_counts, counts), number=1, repeat=3))
        tracemalloc.start()
        cc.from_counts(counts)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        work, each = (
            f"Report on {size:,} classes",
            f"{1e6 * seconds / size**2:.1f} µs and {peak / size**2:.0f} bytes a cell",
        )
        yield work, f"{1000 * seconds:,.0f} ms, {peak / 1e6:.0f} MB", "", each, "no more for each cell"


def import_rows() -> Iterator[Row]:
    # The package loads its parts on first use, so a bare import would prove nothing.
    lines = {"ours": "from confusion_calculator import from_predictions", "sklearn": "import sklearn.metrics"}
    ms = side_by_side(
        {name: partial(subprocess.run, [sys.executable, "-c", line], check=True) for name, line in lines.items()},
        rounds=5,
        calls=1,
    )
    yield as_fast("Starting Python and importing", ms["ours"], "sklearn.metrics", ms["sklearn"], 1)


def page_rows() -> Iterator[Row]:
    with Server() as server, sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        typing = ["Backspace" if i % 2 and i > 1 else str(i % 9 + 1) for i in range(KEYS)]
        for work, scenario, scroll, control, keys in (
            ("Key to paint, 8×8, first screen", EIGHT, 0, "#counts-2-3", typing),
            ("Key to paint, 8×8, class tables in view", EIGHT, 700, "#counts-2-3", typing),
            ("Slider to paint, 1,000 steps", scored(), 0, "#threshold-slider", ["ArrowRight"] * KEYS),
        ):
            full, empty = key_to_paint(browser, f"{server.url}?{link.encode(scenario)}", scroll, control, keys)
            yield work, f"{full:.1f} ms", f"empty reply {empty:.1f} ms", f"{full - empty:.1f} ms more", "25 ms"
        kept = keys_kept(browser, f"{server.url}?{link.encode(Scenario(made_up(80)))}")
        typed = "none dropped" if kept else "KEYS DROPPED"
        yield "Typing in 80×80", "12 keys", f"Chromium {browser.version}", typed, "none"
        yield "First load, compressed", f"{first_load(server.url) / 1000:.1f} KB", "", "", "60 KB"


def main() -> None:
    parts = {
        "reports": report_rows,
        "labels": label_rows,
        "classes": class_rows,
        "import": import_rows,
        "page": page_rows,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - parts.keys():
        parser.error(f"there is no part called {unknown.pop()}")
    print("| Work | Calculator | Beside | Result | Target |\n|---|---|---|---|---|")
    for part in chosen:
        for row in parts[part]():
            print(f"| {' | '.join(row)} |", flush=True)
    print("\n" + ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "pycm")))


if __name__ == "__main__":
    main()
