"""The title and an earlier run, on the page. The counts are made up."""

import json
import re

from playwright.sync_api import expect

from tests.support import SPAM


def test_a_title_travels_in_the_link_and_the_export_and_comes_back(visit, tmp_path):
    page = visit(f"{SPAM}").page
    page.get_by_text("Export", exact=True).click()
    page.get_by_label("Title of the report").fill("Run <7>")
    expect(page).to_have_url(re.compile("title=Run"))
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    download.value.save_as(tmp_path / "run.json")
    assert json.loads((tmp_path / "run.json").read_text("utf-8"))["title"] == "Run <7>"
    page.reload()
    expect(page.locator("#title")).to_have_value("Run <7>")
    fresh = visit().page
    fresh.locator("#file").set_input_files(tmp_path / "run.json")
    expect(fresh.locator("#title")).to_have_value("Run <7>")


def test_an_earlier_export_opens_as_the_model_to_compare_with(visit, client, tmp_path):
    (tmp_path / "last.json").write_bytes(client.get("/export.json?label=Not+spam&label=Spam&row=90,0&row=0,60").data)
    page = visit(f"{SPAM}&open=compare").page
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open an earlier run").click()
    chooser.value.set_files(tmp_path / "last.json")
    expect(page.locator("#compare-results")).to_contain_text("Earlier run is better")
    expect(page.get_by_label("Actual Spam, predicted Not spam")).to_have_value("10")
