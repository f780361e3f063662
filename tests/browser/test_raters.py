"""Several raters on the page: the verdict, any pair in the grid, and the lists of items."""

import pandas as pd
from playwright.sync_api import expect

from tests.rated import in_long_form, rated

FRAME = rated(200, judge=0.6)


def test_a_pair_opens_in_the_grid_with_its_items_and_a_link_reopens_it(app):
    page, people = app.page, FRAME.iloc[:, :3]
    app.upload(FRAME.to_csv(index=False))
    expect(app.summary).to_contain_text("which is clearly worse")
    page.get_by_label("First rater").select_option(label="rater3")
    page.get_by_label("Second rater").select_option(label="rater1")
    app.press("Open in the grid")
    counts = pd.crosstab(FRAME.rater3, FRAME.rater1).to_numpy()
    app.expect_grid(counts)
    app.press("List the disputed items")
    disputed = (people.nunique(axis=1) > 1).sum()
    expect(page.locator("#cell-rows")).to_contain_text(f"People differ: {disputed} items")
    app.press("List the items on which only the judge differs")
    missed = FRAME[(people.nunique(axis=1) == 1) & (FRAME.judge != FRAME.rater1)]
    expect(page.locator("#cell-rows")).to_contain_text(f"Only the judge differs: {len(missed)} items")
    with page.expect_download() as download:
        app.press("Download as CSV")
    assert pd.read_csv(download.value.path()).line.tolist() == (missed.index + 2).tolist()
    app.press("Copy link")
    page.goto(app.clipboard())
    app.expect_grid(counts)
    expect(app.summary).to_contain_text("rater3 and rater1 agree on")


def test_a_row_for_each_rating_with_units(app):
    long = in_long_form(FRAME.rename(columns={"judge": "run7"})).assign(prompt_id=lambda rows: rows.item // 4)
    app.upload(long.to_csv(index=False))
    expect(app.summary).to_contain_text("Any two of the 4 raters agree on")
    expect(app.summary).to_contain_text("from 50 prompts")
    expect(app.results).to_contain_text("run7 stands apart")


def test_columns_are_ticked_as_raters(app):
    app.upload(FRAME.set_axis(["gold", "bo", "cy", "predicted"], axis=1).to_csv(index=False))
    app.open_reading()
    app.press("Raters…")
    raters = app.page.get_by_role("group", name="Raters")
    for name in ("gold", "bo", "cy"):
        raters.get_by_label(name).check()
    raters.get_by_role("button").click()
    expect(app.summary).to_contain_text("The judge predicted agrees with them on")
    app.page.get_by_label("Judge column").select_option("")
    expect(app.summary).not_to_contain_text("The judge")
