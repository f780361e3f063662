"""What the user set up is kept, or its loss is said with an Undo. The cases are made up."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.test_drafts import THREE
from tests.browser.test_from_file import CASES, RANDOM, at, threshold_box


def give_a_title(app):
    app.open("Export")
    app.page.get_by_label("Title").fill("Run 7")
    app.page.keyboard.press("Escape")
    expect(app.page).to_have_url(re.compile("title=Run"))


def with_scores(app, cases=CASES):
    app.upload(cases.to_csv(index=False))
    app.expect_grid(at(0.5, cases))


@pytest.mark.parametrize(("first", "then"), [("0.", "3"), (".4", "2")])
def test_a_pause_in_a_threshold_rewrites_nothing(app, first, then):
    many = pd.DataFrame({"label": RANDOM.integers(0, 2, 20_000), "score": RANDOM.random(20_000).round(7)})
    with_scores(app, many)
    threshold_box(app).select_text()
    app.page.keyboard.type(first)
    app.expect_grid(at(float(first), many))
    app.page.wait_for_timeout(1500)
    app.page.keyboard.type(then)
    app.expect_grid(at(float(first + then), many))
    expect(threshold_box(app)).to_have_value(first + then)


def test_a_file_given_again_after_a_reload_keeps_the_view(app):
    with_scores(app)
    app.press("Break down by “site”")
    expect(app.page.locator("#groups-results")).to_contain_text("worst first")
    threshold_box(app).fill("0.3")
    app.name(2).fill("toxic")
    give_a_title(app)
    app.page.reload()
    app.upload(CASES.to_csv(index=False))
    expect(app.page.get_by_label("Choose a file")).to_be_hidden()
    app.cell("toxic", 0).click()
    expect(app.page.locator("#cell-rows tbody tr").first).to_be_visible()
    app.expect_grid(at(0.3))
    expect(app.page.locator("#groups-results")).to_contain_text("worst first")
    expect(app.page).to_have_url(re.compile("title=Run"))


def test_grouping_says_that_it_replaced_a_corrected_cell(app):
    app.upload(CASES.assign(predicted=(CASES.score >= 0.5) * 1).drop(columns="score").to_csv(index=False))
    app.expect_grid(at(0.5))
    app.cell(0, 0).fill("7")
    app.page.get_by_label("Group by").select_option("site")
    expect(app.notice).to_contain_text("The counts that you typed were replaced")
    app.press("Undo that")
    expect(app.cell(0, 0)).to_have_value("7")


def test_reordering_says_that_it_dropped_a_hidden_class(visit):
    app = visit(THREE)
    app.size.select_option("2")
    app.expect_grid([[9, 1], [3, 8]])
    app.open("Reorder, merge or remove")
    app.press("Move down")
    expect(app.notice).to_contain_text("The hidden counts of c are gone.")
    app.press("Undo that")
    app.expect_grid([[9, 1], [3, 8]])
    app.size.select_option("3")
    app.expect_grid([[9, 1, 2], [3, 8, 4], [5, 6, 7]])


def test_clear_says_that_it_took_the_title(app):
    give_a_title(app)
    app.press("Clear")
    expect(app.notice).to_contain_text("The title “Run 7” was cleared.")
    app.press("Undo that")
    expect(app.page).to_have_url(re.compile("title=Run"))


def test_a_resize_keeps_the_thresholds_section(app):
    with_scores(app)
    app.size.select_option("3")
    expect(app.name(3)).to_be_visible()
    expect(app.page.get_by_text("Which threshold?")).to_be_visible()
    app.size.select_option("2")
    expect(app.name(3)).to_have_count(0)
    threshold_box(app).fill("0.7")
    app.expect_grid(at(0.7))


def test_all_mistakes_download_under_a_telling_name(app):
    with_scores(app)
    threshold_box(app).fill("0.4")
    app.expect_grid(at(0.4))
    with app.page.expect_download() as download:
        app.press("Download all mistakes")
    assert download.value.suggested_filename == "cases-mistakes.csv"
    assert list(pd.read_csv(download.value.path()).text) == list(CASES.text[CASES.label != (CASES.score >= 0.4)])


@pytest.mark.parametrize("way", ["browser", "link"])
def test_the_way_back_from_a_cells_shares_keeps_the_counts_and_their_link(app, way):
    app.cell("Spam", "Spam").fill("42")
    expect(app.page).to_have_url(re.compile("row=42,10"))
    app.page.get_by_role("link", name="One cell's shares").click()
    back = app.page.get_by_role("link", name="Back to the calculator")
    expect(back).to_be_visible()
    if way == "link":
        back.click()
    else:
        app.page.go_back()
    app.expect_grid([[42, 10], [5, 85]])
    expect(app.page).to_have_url(re.compile("row=42,10"))
    app.press("Undo")
    app.expect_grid([[50, 10], [5, 85]])
