"""Before Python runs, when it cannot, and without a connection."""

import re
import shutil
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.site.support import PATIENCE_MS, SECRET, SECRET_SUMMARY, download, drop, expect_ready

CASES = "actual,predicted\n" + "cat,cat\n" * 7 + "cat,dog\n" * 2 + "dog,dog\n" * 11
KEPT = "() => navigator.serviceWorker.controller"


def test_the_first_example_shows_at_once_and_typing_is_kept(slow_download, visit, host):
    app = visit(wait=False)
    expect(app.summary).to_contain_text("90.0% of 150")
    expect(app.page.get_by_role("progressbar", name="Loading the calculator")).to_be_visible()
    app.cell("Spam", "Spam").fill("900")
    expect(app.page.locator("#headline")).to_have_css("opacity", "0.3")
    slow_download()
    expect_ready(app.page)
    expect(app.summary).to_contain_text("98.5% of 1,000")
    expect(app.page.locator("#headline")).to_have_css("opacity", "1")
    expect(app.page.get_by_role("progressbar")).to_be_hidden()
    assert not re.search("server|upload", app.page.locator("body").text_content(), re.I)


@pytest.fixture(params=["wasm", "main.js"])
def slow_line(request, host):
    """Holds back Python, or even the page's own scripts, until this is called."""
    released = threading.Event()
    host.serves = lambda path: request.param not in path or released.wait()
    yield released.set
    released.set()


def test_typing_replaces_a_count_while_the_page_loads(slow_line, visit):
    app = visit(wait=False, until="commit")
    app.cell("Spam", "Spam").click()
    app.page.keyboard.type("90")
    slow_line()
    expect_ready(app.page)
    app.expect_grid([[90, 10], [5, 85]])


def test_what_happens_first_while_the_page_loads_is_applied_first(slow_line, visit):
    app = visit(wait=False, until="commit")
    app.cell("Not spam", "Spam").fill("1")
    app.press("Clear")
    app.cell("Spam", "Spam").fill("7")
    slow_line()
    expect_ready(app.page)
    app.expect_grid([[7, ""], ["", ""]])


def test_an_example_pressed_while_the_page_loads_is_not_mixed_with_later_typing(slow_line, visit):
    app = visit(wait=False, until="commit")
    app.page.get_by_role("link", name="Sentiment").click()
    app.cell("Spam", "Spam").fill("7")
    slow_line()
    expect_ready(app.page)
    expect(app.size).to_have_value("3")
    expect(app.page.locator("#counts-0-0")).to_have_value("7")


@pytest.mark.parametrize("link", ["", SECRET], ids=["first example", "link"])
def test_a_file_dropped_meanwhile_is_read(slow_download, visit, link):
    app = visit(link, wait=False)
    drop(app.page, "cases.csv", CASES)
    slow_download()
    expect_ready(app.page)
    app.expect_grid([[7, 2], [0, 11]])


def test_a_failed_download_can_be_tried_again(visit, host):
    host.serves = lambda path: "wasm" not in path
    app = visit(wait=False)
    expect(app.page.get_by_text("The calculator could not be loaded")).to_be_visible()
    app.cell("Spam", "Spam").fill("900")
    host.serves = lambda path: "xlsxwriter" not in path
    app.press("Try again")
    expect_ready(app.page)
    expect(app.summary).to_contain_text("98.5% of 1,000")

    app.open("Export")
    app.page.locator('[data-format="xlsx"]').click()
    expect(app.page.get_by_text("could not be downloaded")).to_be_visible()
    host.serves = lambda path: True
    assert download(app, "Excel workbook").startswith(b"PK")


@pytest.mark.parametrize("script", ["transport.js", "worker.js", "main.js"])
def test_a_missing_script_is_a_failed_download(visit, host, script):
    host.serves = lambda path: not path.endswith(script)
    app = visit(wait=False)
    expect(app.page.get_by_text("The calculator could not be loaded")).to_be_visible()


@pytest.mark.parametrize("missing", ["WebAssembly", "DecompressionStream"])
def test_an_old_browser_is_told(visit, slow_download, missing):
    app = visit(wait=False)
    app.page.add_init_script(f"delete window.{missing}")
    app.page.reload()
    expect(app.page.get_by_text("This browser cannot run the calculator")).to_be_visible()
    expect(app.results).to_be_hidden()


def test_a_browser_without_javascript_is_told_and_shown_no_other_matrix(visit):
    app = visit(SECRET, wait=False, java_script_enabled=False)
    expect(app.page.locator("#starting p").last).to_be_visible()
    expect(app.results).to_be_hidden()


def next_build(site, folder):
    """The same site under other names, as a change to its sources would give."""
    shutil.copytree(site, folder)
    (assets,) = folder.glob("static/*")
    assets.rename(assets.with_name("newer"))
    build = re.search(r'"id": "(\w+)"', (site / "service-worker.js").read_text())[1]
    for file in [*folder.glob("*.html"), folder / "service-worker.js"]:
        file.write_text(file.read_text("utf-8").replace(assets.name, "newer").replace(build, "newer-build"), "utf-8")
    return folder


def test_it_works_offline_and_a_new_build_replaces_the_old_one_whole(visit, host, site, tmp_path):
    app = visit(offline=True)
    page = app.page
    page.wait_for_function(KEPT, timeout=PATIENCE_MS)

    host.folder = next_build(site, tmp_path / "newer")
    page.reload()
    expect(page.locator('script[src*="/newer/"]').first).to_be_attached()
    expect_ready(page)
    expect_caches(page, [f"{host.url} newer-build"])

    host.stop()
    page.goto("about:blank")
    page.goto(f"{host.url}#{SECRET}")
    expect_ready(page)
    expect(app.summary).to_contain_text(SECRET_SUMMARY)
    assert all("/newer/" in source for source in page.evaluate("[...document.scripts].map((script) => script.src)"))
    assert download(app, "Excel workbook").startswith(b"PK")
    app.upload(CASES)
    app.expect_grid([[7, 2], [0, 11]])


def test_a_tab_that_loaded_past_the_service_worker_is_taken_in(visit):
    page = visit(offline=True).page
    page.wait_for_function(KEPT, timeout=PATIENCE_MS)
    with page.expect_navigation():
        page.context.new_cdp_session(page).send("Page.reload", {"ignoreCache": True})
    page.wait_for_function(KEPT, timeout=PATIENCE_MS)


def expect_caches(page, names):
    for _ in range(300):
        if page.evaluate("caches.keys()") == names:
            return
        page.wait_for_timeout(100)
    assert page.evaluate("caches.keys()") == names
