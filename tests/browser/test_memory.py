"""What Undo, Back and a reload bring back, and what the page catches up with. The cases are made up."""

import random
import re
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from scripts.harness import Server
from tests.browser.driver import TYPE_AND_RELOAD
from tests.browser.test_drafts import THREE
from webapp.presets import PRESET_LINKS

TWO_MODELS = "actual,pred_old,pred_new,site\n" + "x,x,x,n\ny,y,y,s\nz,z,z,n\nx,y,x,s\nz,x,z,s\ny,z,y,n\n" * 4
# All that is in the form's boxes, the lines about the reading, and the summary.
IN_SIGHT = """() => [
    [...document.querySelectorAll("#calculator :is(input:not([type=hidden]), select)")]
        .filter((box) => !box.closest(".rearrange"))
        .map((box) => `${box.name}=${box.matches("[type=checkbox], [type=radio]") ? box.checked : box.value}`)
        .sort(),
    document.getElementById("reading").textContent.trim(),
    document.querySelector(".lead").textContent,
]"""


def with_a_hidden_class(visit, **options):
    app = visit(THREE, **options)
    app.size.select_option("2")
    app.expect_link("label=a&label=b&row=9,1&row=3,8")
    return app


def expect_all_to_be_kept(app):
    app.expect_grid([[42, 1], [3, 8]])
    app.size.select_option("3")
    app.expect_grid([[42, 1, 2], [3, 8, 4], [5, 6, 7]])


def test_a_reload_while_the_server_is_down(visit):
    with Server() as first:
        app = with_a_hidden_class(visit, url=first.url)
    app.cell("a", "a").fill("42")
    with suppress(Error):
        app.page.reload()
    with Server(port=first.port):
        app.page.reload()
        expect_all_to_be_kept(app)


def test_a_reload_while_a_reply_is_on_its_way(visit, server):
    app, held = with_a_hidden_class(visit), []
    app.page.route(re.compile(r"/\?begin"), lambda route: held.append(route))
    app.page.evaluate(TYPE_AND_RELOAD)
    app.page.wait_for_timeout(1000)
    with app.page.expect_navigation():
        held[0].continue_()
    expect_all_to_be_kept(app)


def test_choices_made_while_the_server_is_down_catch_up(visit):
    with Server() as first:
        app = visit(THREE, url=first.url)
    app.page.get_by_label("These classes are a scale").check()
    app.page.get_by_label("Show in the grid").select_option("rows")
    expect(app.page.get_by_text("Cannot reach the server")).to_be_visible()
    with Server(port=first.port):
        app.expect_link(f"{THREE}&ordered=true&show=rows")
        expect(app.page.locator("#grid td span").first).to_have_text("75.0%")


def test_undo_after_clear_brings_back_an_examples_section_and_answer(app):
    app.preset("Screening test")
    app.press("Clear")
    app.expect_grid([["", ""], ["", ""]])
    app.press("Undo")
    app.expect_link(PRESET_LINKS["screening"])
    expect(app.page.locator("#population .answer")).to_be_visible()


def test_a_reload_keeps_the_question_the_reading_and_undo(app):
    app.paste("\tcat\tdog\ncat\t9\t1\ndog\t2\t8\n")
    app.expect_grid([[9, 1], [2, 8]])
    app.page.reload()
    expect(app.page.get_by_role("group", name="Which class are you looking for?")).to_be_visible()
    app.open_reading()
    app.press("Rows are predicted: swap them")
    app.expect_grid([[9, 2], [1, 8]])
    expect(app.reading.locator("summary")).not_to_contain_text("taken as actual")
    for rows in ([[9, 1], [2, 8]], [[50, 10], [5, 85]]):
        app.press("Undo")
        app.expect_grid(rows)


def test_a_notice_ends_with_its_cause(visit):
    app = with_a_hidden_class(visit)
    app.cell("a", "a").click()
    app.paste("7\t8")
    expect(app.notice).to_contain_text("Pasted 1 row")
    app.cell("a", "a").fill("1")
    expect(app.notice).to_have_text(re.compile(r"^\s*The results leave out the counts of c"))
    app.size.select_option("3")
    expect(app.notice).to_have_text("")


def test_a_group_is_scrolled_to_has_its_rows_and_back_returns_from_it(app):
    app.upload(TWO_MODELS)
    app.page.get_by_label("Group by column").select_option("site")
    app.press("s")
    app.expect_grid([[0, 4, 0], [0, 4, 0], [4, 0, 0]])
    expect(app.summary).to_be_in_viewport()
    expect(app.reading.get_by_text("edited", exact=True)).to_be_hidden()
    app.cell("x", "y").click()
    expect(app.page.locator("#cell-rows tbody th")).to_have_text(["5", "11", "17", "23"])
    app.page.go_back()
    app.expect_grid([[4, 4, 0], [0, 4, 4], [4, 0, 4]])
    expect(app.page.get_by_label("Group by column")).to_have_value("site")


@pytest.mark.parametrize("seed", [1, 2])
def test_undo_restores_every_step_and_a_reload_changes_nothing(app, seed):
    page, chance = app.page, random.Random(seed)
    app.upload(TWO_MODELS)
    page.get_by_label("Group by column").select_option("site")
    expect(page.locator("#groups")).to_be_visible()
    app.open("Reorder, merge")
    buttons = [
        "#swap",
        "#move-down",
        "#merge",
        "#keep",
        "#edit-other",
        "#forget",
        "#scale",
        '[value="group:s"]',
        "#clear",
    ]

    def redrawn(press):
        editor = page.locator('[name="state"]').element_handle()
        press()
        page.wait_for_function("editor => !editor.isConnected", arg=editor)
        page.wait_for_load_state("networkidle")
        return page.evaluate(IN_SIGHT)

    seen = [page.evaluate(IN_SIGHT)]
    for _ in range(5):
        offered = [button for button in buttons if page.locator(button).is_visible()]
        seen.append(redrawn(page.locator(chance.choice(offered)).click))
    page.reload()
    expect(app.reading).to_have_text(seen[-1][1])
    expect(page.locator("#results")).not_to_have_class(re.compile("stale"))
    assert page.evaluate(IN_SIGHT) == seen.pop()
    while seen:
        assert redrawn(lambda: app.press("Undo")) == seen.pop()
