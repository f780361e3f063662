"""What is in sight, and what is not."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import SPAM
from webapp.presets import PRESET_LINKS

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
# The numbers that cross an edge of their scroller, or of their own cell.
CUT_NUMBERS = """() => [...document.querySelectorAll(".data td, .grid td")].flatMap((cell) => {
    const frame = cell.closest(".scroll, .grid-scroll").getBoundingClientRect();
    const own = cell.getBoundingClientRect();
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    const boxes = [...cell.querySelectorAll("input")].map((input) => input.getBoundingClientRect());
    while (walker.nextNode()) {
        const text = new Range();
        text.selectNodeContents(walker.currentNode);
        if (/\\d/.test(text.toString())) boxes.push(...text.getClientRects());
    }
    const crosses = (box, edge) => box.left < edge - 1 && box.right > edge + 1;
    return boxes.some((box) => crosses(box, frame.right) || crosses(box, own.right)) ? [cell.outerHTML] : [];
})"""
CONTROLS_IN_SIGHT = """() => [...document.querySelectorAll(":any-link, button, input, select, summary")]
.filter((control) => {
    const { top, bottom } = control.getBoundingClientRect();
    return control.checkVisibility() && bottom > 0 && top < innerHeight;
}).length"""
BROKEN_WORDS = """() => [...document.querySelectorAll(".grid th span, .data tbody th")]
.flatMap(({ firstChild: text }) =>
    [...(text.data ?? "").matchAll(/\\w+/g)].filter((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
    }).map(String))"""


def test_the_first_screen_has_few_controls_and_says_that_it_is_an_example(visit):
    app = visit(viewport=LAPTOP)
    assert 40 < app.page.evaluate(CONTROLS_IN_SIGHT) <= 61
    expect(app.page.get_by_text("Example: Spam filter")).to_be_in_viewport()
    assert not re.search("Wilson|delta|standard error|Landis", app.results.inner_text())
    app.page.locator('.tiles [value="overall.kappa"]').click()
    expect(app.page.get_by_role("region", name="Working")).to_contain_text(re.compile("Landis.*standard error", re.S))


def test_nothing_shows_a_positive_class_until_there_is_one(visit):
    app = visit("label=cat&label=dog&row=5,3&row=2,9")
    expect(app.summary).to_contain_text("No positive class has been chosen")
    expect(app.page.get_by_label("Positive class")).to_have_value("")
    assert not re.search("cat|dog", app.page.locator(".tiles").inner_text())
    expect(app.page.locator("#classes .tag")).to_have_count(0)
    app.page.get_by_label("Positive class").select_option(label="cat")
    expect(app.page.locator(".tiles")).to_contain_text("Recall cat")


@pytest.mark.parametrize("key", ["forest", "hallucination"])
def test_no_name_breaks_inside_a_word_on_a_phone(visit, key):
    assert visit(PRESET_LINKS[key], viewport=PHONE).page.evaluate(BROKEN_WORDS) == []


def test_no_class_table_scrolls_on_a_laptop(visit):
    scrollers = visit(viewport=LAPTOP).page.locator("#classes .scroll")
    assert scrollers.evaluate_all("all => all.map((one) => one.scrollWidth - one.clientWidth)") == [0]


def test_the_first_screen_holds_the_class_table_and_folds_the_rest_away(visit):
    app = visit(viewport=LAPTOP)
    expect(app.page.locator("#classes .even tbody")).to_be_in_viewport(ratio=1)
    expect(app.page.get_by_label("Beta", exact=True)).to_be_in_viewport()
    expect(app.page.get_by_label("Confidence")).to_be_hidden()
    examples = app.page.get_by_role("navigation", name="Examples").get_by_role("link")
    expect(examples).to_have_text(["Spam filter", "Sentiment", "Hallucination check"])


@pytest.mark.parametrize("title", ["More examples", "Settings", "Export"])
@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_menu_fits_and_closes_with_escape(visit, title, viewport):
    app = visit(viewport=viewport)
    app.open(title)
    box = app.page.locator(".menu[open] > div").bounding_box()
    assert 0 <= box["x"] <= viewport["width"] - box["width"]
    app.page.keyboard.press("Escape")
    expect(app.page.locator(".menu[open]")).to_have_count(0)


def test_a_faulty_setting_is_explained_while_its_menu_is_closed(app):
    app.setting("Margin").fill("99")
    app.page.keyboard.press("Escape")
    expect(app.results.get_by_text("The margin must be")).to_be_visible()


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("figure", ['.tiles [value="overall.kappa"]', '#classes [value="1.f1"]'])
def test_the_working_leaves_its_figure_in_sight_and_escape_closes_it(visit, viewport, figure):
    app = visit(viewport=viewport)
    app.page.locator(figure).evaluate("figure => figure.scrollIntoView({ block: 'end' })")
    app.page.locator(figure).click()
    working = app.page.get_by_role("region", name="Working")
    expect(working).to_be_in_viewport(ratio=0.99)
    one, other = working.bounding_box(), app.page.locator(figure).bounding_box()
    assert one["x"] + one["width"] <= other["x"] or other["y"] + other["height"] <= one["y"]
    app.page.keyboard.press("Escape")
    expect(working).to_have_count(0)
    expect(app.page.locator(figure)).to_be_focused()


@pytest.mark.parametrize(
    "query",
    [
        f"{SPAM}&beta=2&sizes=1,99&a=54,6&a=7,83",
        PRESET_LINKS["emotions"],
        PRESET_LINKS["forest"],
        "row=12345678,2345&row=34567,987654321",
    ],
    ids=["two", "eight", "map", "large"],
)
def test_no_number_is_cut_on_a_phone(visit, query):
    assert visit(f"{query}&open=all", viewport=PHONE).page.evaluate(CUT_NUMBERS) == []


def test_names_that_share_a_start_can_be_told_apart(visit):
    app = visit("label=Customer+support+billing&label=Other&row=1,2&row=3,4", viewport=PHONE)
    app.name(2).fill("Customer support refunds")
    app.name(2).blur()
    for place in ("#grid thead [data-short]", "#grid tbody th span", "#positive option:not([hidden])"):
        expect(app.page.locator(place)).to_have_text(["Cus…billing", "Cus…refunds"])
    expect(app.name(1)).to_have_value("Customer support billing")


def test_the_slider_stops_at_round_percentages(visit):
    app = visit(f"{SPAM}&sizes=5,95")
    for percent in (4, 3, 2, 1):
        app.page.get_by_role("slider").press("ArrowLeft")
        app.expect_link(f"{SPAM}&population=actual&sizes={percent},{100 - percent}")


def test_a_copied_link_says_where_it_opens_and_offers_the_report(app):
    app.press("Copy link")
    expect(app.page.get_by_text("opens only on this computer")).to_be_in_viewport()
    with app.page.expect_download() as download:
        app.press("download the HTML report")
    assert "90.0%" in download.value.path().read_text("utf-8")
