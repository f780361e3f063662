"""Class sizes typed for a table of percentages. All are made up."""

from playwright.sync_api import expect


def test_sizes_take_thousands_commas_and_are_asked_for_again_after_a_swap(app):
    app.upload(",a,b\na,90%,10%\nb,20%,80%")
    expect(app.page.get_by_text("How many actual cases did each class have?")).to_be_visible()
    app.page.get_by_label("Cases of a").fill("1,500")
    app.page.get_by_label("Cases of b").fill("900")
    app.press("Read")
    app.expect_grid([[1350, 150], [180, 720]])
    app.open_reading()
    app.press("Rows are predicted: swap them")
    expect(app.page.get_by_text("How many predicted cases did each class have?")).to_be_visible()
    app.page.get_by_label("Cases of a").fill("100")
    app.page.get_by_label("Cases of b").fill("1,000")
    app.press("Read")
    app.expect_grid([[90, 200], [10, 800]])


def test_a_total_takes_a_thousands_comma(app):
    app.upload(",a,b\na,30%,10%\nb,20%,40%")
    app.page.get_by_label("Cases of All classes").fill("1,500")
    app.press("Read")
    app.expect_grid([[450, 150], [300, 600]])
