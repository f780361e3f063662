import pytest
from playwright.sync_api import expect

from confusion_calculator.core.limits import MAX_SITE_UPLOAD_BYTES
from tests.browser.site.support import expect_ready
from tests.support import SPAM

FOUR_ROWS = "cat,cat\ncat,dog\ndog,dog\ndog,dog\n"


@pytest.fixture(scope="module")
def long_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("long") / "long.csv"
    file.write_text("actual,predicted\n" + FOUR_ROWS * 5_000_000)
    return file


def choose(app, file):
    app.press("Import")
    app.page.get_by_label("Choose a file").set_input_files(file)


def test_typing_goes_on_during_an_import_and_cancelling_ends_it(app, long_file):
    choose(app, long_file)
    expect(app.page.locator("#progress")).to_contain_text("%")
    app.cell("Spam", "Spam").fill("900")
    expect(app.summary).to_contain_text("98.5% of 1,000")
    with app.page.workers[-1].expect_event("close"):
        app.press("Cancel")
    expect(app.page.get_by_role("progressbar")).to_be_hidden()
    app.expect_grid([[900, 10], [5, 85]])

    app.page.get_by_label("Choose a file").set_input_files(
        {"name": "million.csv", "mimeType": "text/csv", "buffer": f"actual,predicted\n{FOUR_ROWS * 250_000}".encode()}
    )
    expect(app.summary).to_contain_text("75.0% of 1,000,000")
    app.expect_grid([[250_000, 250_000], [0, 500_000]])


def test_closing_the_panel_ends_a_read(app, long_file):
    choose(app, long_file)
    expect(app.page.locator("#progress")).to_contain_text("%")
    with app.page.workers[-1].expect_event("close"):
        app.page.locator("#close-import").click()
    app.cell("Spam", "Spam").fill("900")
    expect(app.summary).to_contain_text("98.5% of 1,000")


def test_a_file_past_the_limit_is_refused_unread(slow_download, visit, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_SITE_UPLOAD_BYTES + 1)
    app = visit(wait=False)
    app.expect_link(SPAM)
    choose(app, tmp_path / "huge.csv")
    expect(app.page.locator("#import-message")).to_contain_text("larger than the 200 MB")
    expect(app.page.locator("#import-message")).to_contain_text("installed calculator")


def test_running_out_of_memory_loses_nothing(visit, slow_download, tmp_path):
    app = visit(wait=False)
    app.page.add_init_script("Object.defineProperty(navigator, 'deviceMemory', { value: 0.4 })")
    slow_download()
    app.page.reload()
    expect_ready(app.page)
    app.cell("Spam", "Spam").fill("900")
    # Every score is held, which takes more than the quarter of this device's memory that Python is allowed.
    file = tmp_path / "scores.csv"
    file.write_text("actual,score\n" + "".join(f"{i % 2},0.{i:03}\n" for i in range(1000)) * 8000)
    choose(app, file)
    expect(app.page.locator("#import-message")).to_contain_text("memory")
    app.cell("Spam", "Not spam").fill("1010")
    expect(app.summary).to_contain_text("of 2,000")
    app.page.get_by_label("Choose a file").set_input_files(
        {"name": "four.csv", "mimeType": "text/csv", "buffer": f"actual,predicted\n{FOUR_ROWS}".encode()}
    )
    app.expect_grid([[1, 1], [0, 2]])
