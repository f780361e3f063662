"""Replies to typing are morphed into the page, so the page is held to a fresh load of its own link."""

import random

import pytest
from playwright.sync_api import expect

from tests.support import AWKWARD_NAMES, SPAM

FIVE = "row=30,2,1,0,4&row=3,25,2,1,0&row=0,4,41,3,2&row=1,0,5,18,1&row=2,2,0,1,60"
# Where the results differ from those that the server gives for the page's address, or "" if nowhere.
DIFFERENCE = """async () => {
    const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    for (const element of document.querySelectorAll(".computed, #beside-grid, #status")) {
        const wanted = fresh.getElementById(element.id);
        const [have, want] = [element, wanted].map((side) => [...side.children]);
        if (have.length !== want.length || have.some((child, i) => !child.isEqualNode(want[i]))) {
            return `${element.innerHTML} is not ${wanted.innerHTML}`;
        }
    }
    return "";
}"""


def fill(app, box, text):
    before = app.page.url
    box.fill(text)
    expect(app.page).not_to_have_url(before)


@pytest.mark.parametrize(
    "query",
    [
        f"{SPAM}&open=all&explain=0.f1&population=actual&sizes=1,99&a=40,20&a=9,81&flagged=30&of=100",
        f"{FIVE}&sort=-f1",
        f"{FIVE}&open=all&population=predicted&sizes=5,1,1,2,9&explain=macro.recall",
    ],
)
def test_after_each_edit_the_page_is_what_its_link_shows(visit, query):
    app = visit(query, viewport={"width": 1366, "height": 600})
    chance = random.Random(1)
    cells, names = app.page.locator('[name="cell"]').all(), iter([*AWKWARD_NAMES, '&amp; ="x"', "</hx-partial>"])
    for step in range(16):
        box = chance.choice(cells)
        if step % 2:
            fill(app, app.name(chance.choice([1, 2])), next(names))
        else:
            counts = {"1", "2", "17", "450", "900000000000"} - {box.input_value()}
            fill(app, box, chance.choice(sorted(counts)))
        app.page.mouse.wheel(0, chance.randint(-900, 900))
        assert app.page.evaluate(DIFFERENCE) == ""


def test_figures_come_and_go_as_they_become_undefined(visit):
    app = visit(f"{SPAM}&open=all")
    cells = app.page.locator('[name="cell"]').all()
    for index, text in [(0, "51"), (0, "0"), (2, "0"), (1, "11"), (1, "0"), (3, "0"), (3, "4"), (3, "5"), (0, "9")]:
        fill(app, cells[index], text)
        assert app.page.evaluate(DIFFERENCE) == ""


def test_a_key_leaves_the_results_elements_in_place(visit):
    app = visit(f"{FIVE}&open=all")
    figure = app.page.locator('#classes [value="4.recall"]').element_handle()
    fill(app, app.cell("Class 5", "Class 5"), "62")
    assert figure.evaluate("figure => figure.isConnected")
    assert "92.5%" in figure.text_content()


def test_a_bar_is_drawn_where_its_numbers_lie(app):
    bar = app.page.locator('.tiles [value="0.recall"] .bar')
    app.cell("Spam", "Spam").fill("10")
    # Wilson's limits for 10 of 20 are 29.9% and 70.1%.
    for name, place in (("--value", "50%"), ("--low", "30%"), ("--high", "70%")):
        expect(bar).to_have_css(name, place)
