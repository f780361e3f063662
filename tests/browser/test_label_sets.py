"""Sets of labels on the page: the question, any label in the grid with its rows, and an earlier run."""

from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from tests.tagged import ACTUAL, PREDICTED, TAGS, in_cells, in_flags


def two_by_two(label, actual=ACTUAL, predicted=PREDICTED):
    return confusion_matrix(actual[:, TAGS.index(label)], predicted[:, TAGS.index(label)], labels=[1, 0])


def test_any_label_opens_with_its_rows_and_a_link_reopens_it(app):
    app.upload(in_cells("; ".join).to_csv(index=False))
    app.press("Judge each label")
    expect(app.summary).to_contain_text("It never finds shipping.")
    app.press("refund")
    app.expect_grid(two_by_two("refund"))
    app.cell("refund", "Not refund").click()
    expect(app.page.locator("#cell-rows tbody tr")).to_have_count(int(two_by_two("refund")[0, 1]))
    app.press("Copy link")
    app.page.goto(app.clipboard())
    app.expect_grid(two_by_two("refund"))
    app.page.get_by_label("Label in the grid").select_option(label="login")
    app.expect_grid(two_by_two("login"))
    app.cell("login", "login").fill("1")
    expect(app.page.locator("#detached")).to_contain_text("the other labels")
    app.press("Return to those counts")
    expect(app.summary).to_contain_text("It never finds shipping.")


def test_the_menus_swap_two_series_of_columns(app):
    app.upload(in_flags().to_csv(index=False))
    app.press("Judge each label")
    app.press("login")
    app.expect_grid(two_by_two("login"))
    app.page.get_by_label("Actual column").select_option("pred_*")
    app.expect_grid(two_by_two("login", PREDICTED, ACTUAL))


def test_a_kept_run_is_compared_over_all_labels(app):
    app.upload(in_cells(";".join).to_csv(index=False))
    app.press("Judge each label")
    expect(app.summary).to_contain_text("It never finds shipping.")
    app.open("Is the new model better?")
    app.press("Keep this matrix as A")
    app.upload(in_cells(";".join, ACTUAL, ACTUAL).to_csv(index=False))
    app.press("Judge each label")
    expect(app.summary).to_contain_text("B is better than A: micro F1 changes by +")
    app.press("Put A in the grid")
    expect(app.summary).to_contain_text("B is better than A")
    expect(app.results).to_contain_text("It never finds shipping.")
