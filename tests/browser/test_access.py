"""Screen readers, small screens, dark mode, and no JavaScript."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import SPAM
from webapp.presets import PRESET_LINKS

STATES = {
    "every section": f"{SPAM}&population=actual&sizes=1,99&a=54,6&a=7,83&flagged=259&of=509&open=all&explain=0.recall",
    "eight classes": f"{PRESET_LINKS['emotions']}&show=rows&sort=f1",
    "a map": PRESET_LINKS["forest"],
    "undefined": "row=0,14&row=0,86",
    "long names": f"label={'W' * 80}&label={'M' * 80}&row=9007199254740991,1&row=2,3&open=all&sizes=1,2&a=1,2&a=3,4",
    "broken": "row=1,x&row=3",
}


def assert_accessible(page):
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("query", STATES.values(), ids=STATES)
@pytest.mark.parametrize(("width", "scheme"), [(1366, "light"), (360, "dark")])
def test_axe_finds_nothing_and_the_page_never_scrolls_sideways(visit, query, width, scheme):
    assert_accessible(visit(query, viewport={"width": width, "height": 800}, color_scheme=scheme).page)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_panels_and_stale_results_are_accessible(visit, scheme):
    app = visit(color_scheme=scheme)
    app.upload("actual,predicted,id\na,a,1\nb,a,2\nb,b,3\n")
    app.cell("a", "b").fill("x")
    expect(app.results).to_contain_text("out of date")
    for title in ("How to read this", "Reorder", "Export"):
        app.open(title)
    assert_accessible(app.page)


def test_the_cell_share_page(app):
    app.page.get_by_role("link", name="One cell's shares").click()
    for name, text in (("Cell count", "12"), ("Row total", "20"), ("Column total", "30")):
        app.page.get_by_label(name).fill(text)
    app.page.keyboard.press("Enter")
    expect(app.results).to_contain_text("60.0%")
    assert_accessible(app.page)


def test_the_keyboard_alone(app):
    keyboard = app.page.keyboard
    for key in ("Tab", "Enter", "7", "Escape", "Enter"):
        keyboard.press(key)
    app.expect_link("label=Spam&label=Not+spam&row=7,5&row=10,85")
    expect(app.page.get_by_role("button", name="Swap axes")).to_be_focused()
    expect(app.page.locator("#announcer")).to_contain_text("86.0% of 107")


def test_the_first_load_does_not_shift_even_on_a_slow_device(app):
    app.page.context.new_cdp_session(app.page).send("Emulation.setCPUThrottlingRate", {"rate": 5})
    app.page.reload()
    shifts = app.page.evaluate(
        """() => new Promise((resolve) => setTimeout(() => {
            const observer = new PerformanceObserver(() => {});
            observer.observe({ type: "layout-shift", buffered: true });
            resolve(observer.takeRecords().map((entry) => entry.value));
        }, 300))"""
    )
    assert shifts == []


def test_without_javascript(visit):
    app = visit(java_script_enabled=False)
    app.cell("Spam", "Spam").fill("900")
    app.page.keyboard.press("Enter")
    app.expect_link("label=Spam&label=Not+spam&row=900,10&row=5,85")
    app.cell("Spam", "Not spam").fill("ten")
    app.press("Calculate")
    expect(app.results).to_contain_text("out of date")
    expect(app.summary).to_contain_text("of 1,000 predictions")
    app.cell("Spam", "Not spam").fill("10")
    app.size.select_option("3")
    app.press("Calculate")
    app.press("Swap axes")
    app.expect_grid([[900, 5, ""], [10, 85, ""], ["", "", ""]])
    app.press("Undo")
    app.expect_grid([[900, 10, ""], [5, 85, ""], ["", "", ""]])
    app.open("All metrics")
    app.press("Show")
    expect(app.results).to_contain_text("Gwet's AC1")
    app.open("Import a file")
    app.page.get_by_label("Or paste text").fill("TP: 1, FP: 2, FN: 3, TN: 4")
    app.press("Read")
    app.expect_grid([[1, 3], [2, 4]])
