"""Nothing that was typed is lost, and nothing that was not is counted."""

import re
from urllib.parse import quote_plus

import pytest
from playwright.sync_api import expect

from confusion_calculator.codecs.link import marked
from scripts.harness import Server
from tests.support import SPAM
from webapp.presets import PRESET_LINKS

THREE = "label=a&label=b&label=c&row=9,1,2&row=3,8,4&row=5,6,7"
FOUR = "label=a&label=b&label=c&label=d&row=9,1,2,1&row=3,8,4,1&row=5,6,7,1&row=1,1,1,9"


def type_matrix(app, *counts):
    for box, count in zip(app.page.locator('[name="cell"]').all(), counts, strict=True):
        box.fill(str(count))


def test_a_reload_keeps_a_slip_and_what_was_typed_after_it(app):
    type_matrix(app, "5x", 11, 12, "1,300")
    app.name(1).fill("Junk")
    app.page.reload()
    app.expect_grid([["5x", 11], [12, "1,300"]])
    expect(app.cell("Junk", "Junk")).to_have_attribute("aria-invalid", "true")
    expect(app.results).to_contain_text("out of date")
    app.cell("Junk", "Junk").fill("5")
    app.expect_link("label=Junk&label=Not+spam&row=5,11&row=12,1300")


def test_a_reload_keeps_a_hidden_class(visit):
    app = visit(THREE)
    app.size.select_option("2")
    app.expect_link("label=a&label=b&row=9,1&row=3,8")
    app.page.reload()
    expect(app.notice).to_contain_text("leave out the counts of c")
    app.size.select_option("3")
    app.expect_link(THREE)


def test_a_reload_keeps_the_matrix_of_a_closed_comparison(visit):
    app = visit(f"{SPAM}&a=40,20&a=9,81")
    app.open("Is the new model better?")
    app.expect_link(SPAM)
    app.page.reload()
    expect(app.page.locator("#beside-grid")).to_contain_text("Matrix A is kept")
    app.open("Is the new model better?")
    app.expect_link(f"{SPAM}&a=40,20&a=9,81")


def test_back_and_forward_go_between_my_matrix_and_the_examples(app):
    type_matrix(app, 1, 2, 3, "4x")
    app.preset("Grader audit")
    app.preset("Sentiment")
    app.page.go_back()
    app.expect_link(PRESET_LINKS["grader"])
    expect(app.page.get_by_label("New cases flagged")).to_have_value("600")
    app.page.go_back()
    app.expect_grid([[1, 2], [3, "4x"]])
    expect(app.results).not_to_contain_text("Unsafe")
    app.cell("Not spam", "Not spam").fill("4")
    app.expect_link("label=Spam&label=Not+spam&row=1,2&row=3,4")
    app.page.go_forward()
    app.expect_grid([[176, 24], [48, 752]])
    app.page.reload()
    app.page.go_back()
    app.expect_grid([[1, 2], [3, 4]])


def test_back_from_another_page_keeps_the_draft(app):
    app.cell("Spam", "Spam").fill("5x")
    app.page.get_by_role("link", name="One cell's shares").click()
    expect(app.page.get_by_role("heading", name="One cell's shares")).to_be_visible()
    app.page.go_back()
    app.expect_grid([["5x", 10], [5, 85]])


def test_a_draft_reaches_neither_another_link_nor_another_tab(app, server):
    app.cell("Spam", "Spam").fill("5x")
    address = app.page.url
    app.page.goto(f"{server.url}?{THREE}")
    app.expect_grid([[9, 1, 2], [3, 8, 4], [5, 6, 7]])
    other = app.page.context.new_page()
    other.goto(address)
    expect(other.locator("#counts-0-0")).to_have_value("50")
    assert other.evaluate("[localStorage.length, JSON.stringify(sessionStorage).includes('5x')]") == [0, False]


def test_the_page_works_where_storage_is_refused(app):
    app.page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error(); } })")
    app.page.reload()
    app.cell("Spam", "Spam").fill("7")
    app.expect_link("label=Spam&label=Not+spam&row=7,10&row=5,85")
    app.preset("Sentiment")
    app.page.go_back()
    app.expect_grid([[7, 10], [5, 85]])


@pytest.mark.parametrize("by_link", [False, True])
@pytest.mark.parametrize(
    ("key", "name", "link"),
    [
        ("screening", "Screening test", "label=Disease&label=Healthy&row=1,2&row=3,4"),
        ("upgrade", "Model upgrade", "label=Urgent&label=Routine&row=1,2&row=3,4&positive=Urgent"),
        ("grader", "Grader audit", "label=Unsafe&label=Safe&row=1,2&row=3,4"),
    ],
)
def test_clear_takes_an_examples_other_inputs_too(visit, key, name, link, by_link):
    app = visit(PRESET_LINKS[key] if by_link else "")
    if not by_link:
        app.preset(name)
    app.press("Clear")
    app.expect_grid([["", ""], ["", ""]])
    type_matrix(app, 1, 2, 3, 4)
    app.expect_link(link)
    expect(app.page.get_by_role("link", name="See why")).to_have_count(0)


def test_clear_keeps_the_inputs_that_are_my_own(app):
    app.preset("Screening test")
    app.page.get_by_label("Real size of Disease").fill("5")
    app.press("Clear")
    app.expect_grid([["", ""], ["", ""]])
    type_matrix(app, 1, 2, 3, 4)
    app.expect_link("label=Disease&label=Healthy&row=1,2&row=3,4&population=actual&sizes=5,99")


def test_an_examples_inputs_are_pointed_out_after_typing_and_go_with_a_paste(app):
    app.preset("Grader audit")
    type_matrix(app, 9, 2, 3, 40)
    app.press("Remove them")
    app.expect_link("label=Unsafe&label=Safe&row=9,2&row=3,40")
    app.preset("Model upgrade")
    app.paste("\tUrgent\tRoutine\nUrgent\t9\t1\nRoutine\t2\t8\n")
    app.expect_link("label=Urgent&label=Routine&row=9,1&row=2,8&positive=Urgent")


def test_a_links_missing_row_stays_marked_until_it_is_typed(visit):
    app = visit("label=a&label=b&row=50,10")
    app.cell("a", "a").fill("51")
    expect(app.page.locator("td.total").first).to_have_text("61")
    app.page.reload()
    app.expect_grid([[51, 10], ["?", "?"]])
    expect(app.page.locator("[aria-invalid]")).to_have_count(2)
    expect(app.summary).to_have_count(0)
    type_matrix(app, 51, 10, 5, 85)
    app.expect_link("label=a&label=b&row=51,10&row=5,85")


def test_a_link_cut_inside_its_last_count_shows_it(app):
    app.press("Copy link")
    link = app.clipboard()
    app.page.goto(link[: link.index("5,85") + len("5,8")])
    expect(app.cell("Not spam", "Not spam")).to_have_accessible_description(re.compile("cut short"))
    expect(app.summary).to_have_count(0)
    app.cell("Not spam", "Not spam").fill("85")
    app.expect_link(SPAM)


def test_a_link_cut_after_its_counts_gives_no_results_until_it_is_accepted(visit):
    app = visit(marked(f"{SPAM}&flagged=60&of=5000").partition("0&end")[0])
    app.cell("Spam", "Spam").fill("51")
    expect(app.page.locator("td.total").first).to_have_text("61")
    expect(app.page.locator("#grid-problems")).to_contain_text("cut short")
    expect(app.summary).to_have_count(0)
    app.press("I have checked it: use what is here")
    app.expect_link("label=Spam&label=Not+spam&row=51,10&row=5,85&flagged=60&of=500")


@pytest.mark.parametrize("name", ["Churn risk", "normal"])
@pytest.mark.parametrize("flagged", ["", "&flagged=200&of=1000"])
def test_renaming_keeps_the_positive_class(visit, name, flagged):
    app = visit(f"label=0&label=1&row=85,5&row=10,50{flagged}")
    app.name(2).click()
    app.page.keyboard.type(name)
    written = name.replace(" ", "+")
    app.expect_link(f"label=0&label={written}&row=85,5&row=10,50&positive={written}{flagged}")
    expect(app.page.get_by_label("Positive class")).to_have_value("1")


@pytest.mark.parametrize("reload", [False, True])
def test_swapping_two_names_keeps_a_and_b_matched(visit, reload):
    app = visit("label=x&label=y&row=50,10&row=5,85&a=40,20&a=9,81")
    app.name(1).fill("y")
    if reload:
        app.page.reload()
    expect(app.name(2)).to_have_attribute("aria-invalid", "true")
    app.name(2).fill("x")
    app.expect_link("label=y&label=x&row=50,10&row=5,85&a=40,20&a=9,81")


@pytest.mark.parametrize(
    ("button", "link"),
    [
        ("Remove", "label=b&label=c&label=d&row=8,4,1&row=6,7,1&row=1,1,9&removed=a"),
        (
            "Merge",
            "label=b+%2B+a&label=c&label=d&row=21,6,2&row=11,7,1&row=2,1,9&change="
            + quote_plus("“b” and “a” were merged into one class"),
        ),
    ],
)
@pytest.mark.parametrize("reply_between", [False, True])
def test_a_double_click_takes_one_class(visit, button, link, reply_between):
    app = visit(FOUR)
    app.open("Reorder, merge")
    target = app.page.get_by_role("button", name=button, exact=True)
    if reply_between:
        target.click()
        expect(app.name(4)).to_have_count(0)
        target.hover()
        app.page.mouse.down(click_count=2)
        app.page.mouse.up(click_count=2)
    else:
        target.dblclick()
    # Redraws run in turn, so once this one shows, a second press would have shown too.
    app.page.get_by_label("Show in the grid").select_option("rows")
    app.expect_link(f"{link}&show=rows")


def test_a_scale_is_declared_undone_and_kept(visit):
    app = visit(f"{THREE}&ordered=false")
    app.open("Reorder, merge")
    box = app.page.get_by_label("These classes are a scale, in this order")
    box.check()
    app.expect_link(f"{THREE}&ordered=true")
    app.press("Undo")
    app.expect_link(f"{THREE}&ordered=false")
    expect(box).not_to_be_checked()
    app.press("Redo")
    expect(box).to_be_checked()
    app.press("Move down")
    app.expect_link("label=b&label=a&label=c&row=8,3,4&row=1,9,2&row=6,5,7&ordered=true")
    app.press("Clear")
    app.expect_link("label=b&label=a&label=c&row=0,0,0&row=0,0,0&row=0,0,0&ordered=true")


def test_names_that_are_a_scale_tick_the_box_and_it_can_be_unticked(visit):
    app = visit(THREE)
    app.open("Reorder, merge")
    for number, name in enumerate(("low", "medium", "high"), 1):
        app.name(number).fill(name)
    box = app.page.get_by_label("These classes are a scale, in this order")
    expect(box).to_be_checked()
    app.cell("low", "low").fill("1")
    query = "label=low&label=medium&label=high&row=1,1,2&row=3,8,4&row=5,6,7"
    app.expect_link(query)
    box.uncheck()
    app.expect_link(f"{query}&ordered=false")


def test_a_restart_on_the_default_port_while_someone_types(visit):
    with Server(port=None) as first:
        app = visit(url=first.url)
        app.cell("Spam", "Spam").click()
        app.page.keyboard.type("12")
    app.page.keyboard.type("3")
    expect(app.page.get_by_text("Cannot reach the server")).to_be_visible()
    with Server(port=None) as second:
        assert second.port == first.port
        app.page.keyboard.type("4")
        app.expect_link("label=Spam&label=Not+spam&row=1234,10&row=5,85")
        expect(app.page.get_by_text("Cannot reach the server")).to_be_hidden()
