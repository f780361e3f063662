"""What a newcomer sees first: few numbers, the worst failure, and where each class went. The counts are made up."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.test_calm import LAPTOP, PHONE

ROUTING = "label=Billing&label=Technical&label=Cancel&row=412,31,7&row=44,298,8&row=38,9,53"
NUMBERS_IN_SIGHT = """() => {
    const walker = document.createTreeWalker(document.getElementById("results"), NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
        const [node, range] = [walker.currentNode, new Range()];
        range.selectNode(node);
        const { top, height } = range.getBoundingClientRect();
        const inSight = node.parentElement.checkVisibility() && height && top < innerHeight;
        if (inSight) found.push(...(node.data.match(/\\b\\d[\\d,.]*/g) ?? []));
    }
    return found;
}"""


def test_the_results_have_fifty_numbers_at_most_and_limits_on_selection(visit):
    app = visit(ROUTING, viewport=LAPTOP)
    assert 30 < len(app.page.evaluate(NUMBERS_IN_SIGHT)) <= 50
    expect(app.page.locator("#headline dt")).to_contain_text(["Accuracy", "Precision", "Recall", "F1", "MCC", "kappa"])
    # Wilson's limits for 53 of 100.
    limits = app.page.locator("#classes").get_by_text("43.3% to 62.5%")
    expect(limits).to_be_hidden()
    app.page.locator('#classes [value="2.recall"]').click()
    expect(limits).to_be_visible()


def test_a_bar_shows_where_each_class_went_and_follows_typing(visit):
    app = visit(ROUTING, viewport=LAPTOP)
    bar = app.page.get_by_role("img", name="53.0% right, 38.0% as Billing, 9.0% as Technical")
    expect(bar).to_be_in_viewport()
    widths = bar.locator("rect").evaluate_all("all => all.map((one) => one.getBoundingClientRect().width)")
    assert [width / sum(widths) for width in widths] == pytest.approx([0.53, 0.38, 0.09], abs=0.01)
    app.cell("Cancel", "Cancel").fill("153")
    expect(app.page.get_by_role("img", name=re.compile("^76.5% right, 19.0% as Billing"))).to_be_visible()


def test_shading_tells_half_from_nearly_all(visit):
    cells = visit(ROUTING).page.locator("#grid td:has(#counts-0-0, #counts-2-2)")
    nearly_all, half = map(int, cells.evaluate_all("all => all.map((cell) => cell.dataset.heat)"))
    assert nearly_all - half >= 3


@pytest.mark.parametrize(
    "names",
    [list("abcd"), ["Severe diabetic retinopathy", "Other_finding_needing_review", "W" * 40, "No abnormality"]],
    ids=["short", "long"],
)
def test_four_classes_are_wholly_in_view_on_a_phone(visit, names):
    page = visit(urlencode({"label": names, "row": ["1204,31,7,15"] * 4}, doseq=True), viewport=PHONE).page
    assert page.locator("#grid-scroll").evaluate("box => box.scrollWidth - box.clientWidth") == 0
    assert page.locator('[name="cell"]').evaluate_all("all => all.every((box) => box.scrollWidth <= box.clientWidth)")


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_mistakes_fix_shows_beside_the_grid(visit, viewport):
    app = visit(ROUTING, viewport=viewport)
    app.cell("Cancel", "Billing").fill("3.5")
    fix = app.page.locator("#grid-problems")
    expect(fix).to_contain_text("whole number")
    grid = app.page.locator("#grid").bounding_box()
    assert 0 <= fix.bounding_box()["y"] - grid["y"] - grid["height"] < 40
