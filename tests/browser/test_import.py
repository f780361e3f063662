import os
import re

import pytest
from playwright.sync_api import expect

from scripts.harness import Server
from tests.reading.support import write_xlsx
from tests.support import PASTES, SPAM

COPY_PICTURE = """async () => {
    const canvas = new OffscreenCanvas(4, 4);
    canvas.getContext("2d");
    await navigator.clipboard.write([new ClipboardItem({ "image/png": await canvas.convertToBlob() })]);
}"""
COPY_FLAVOURS = """(flavours) => {
    document.addEventListener("copy", (event) => {
        for (const [type, text] of Object.entries(flavours)) event.clipboardData.setData(type, text);
        event.preventDefault();
    });
    return document.execCommand("copy");
}"""


def test_a_spreadsheet_range_replaces_the_grid_from_any_cell(app):
    app.preset("Sentiment")
    app.cell("Positive", "Neutral").click()
    app.paste_sample("calc_thousands")
    app.expect_link("label=Fraud&label=Legit&row=1204,96&row=3150,1284330")
    expect(app.summary).to_contain_text("When it says Fraud, it is right 27.7% of the time (precision).")
    expect(app.reading.get_by_text("rows taken as actual")).to_be_in_viewport()
    app.size.select_option("3")
    expect(app.cell("Class 3", "Class 3")).to_have_value("")


def test_a_square_can_be_placed_at_the_cell_instead(app):
    app.cell("Not spam", "Not spam").click()
    app.paste("1\t2\n3\t4\n")
    app.expect_link("label=Spam&label=Not+spam&row=1,2&row=3,4&positive=")
    app.open_reading()
    app.press("Place it at that cell instead")
    app.expect_grid([[50, 10, ""], [5, 1, 2], ["", 3, 4]])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("7\t8\t9", [[50, 10, ""], [7, 8, 9], ["", "", ""]]),
        ("7\n8\n", [[50, 10, ""], [7, 85, ""], [8, "", ""]]),
        ("1,204\n3,150\n", [[50, 10, ""], [1204, 85, ""], [3150, "", ""]]),
        ("1,204\n", [[50, 10], ["1,204", 85]]),
        ("1\t2\t3\n4\t5\t9", [[50, 10, ""], [1, 2, 3], [4, 5, 9]]),
        ("7\t-8", [[50, 10], [7, -8]]),
    ],
)
def test_other_pastes_land_at_the_cell(app, text, rows):
    app.cell("Not spam", "Spam").click()
    app.paste(text)
    app.expect_grid(rows)
    app.page.keyboard.press("ControlOrMeta+z")
    app.expect_grid([[50, 10], [5, 85]])


def test_a_paste_anywhere_says_what_it_assumed_and_can_be_undone(app):
    app.paste_sample("caret_two_classes")
    app.expect_link("label=Class1&label=Class2&row=227,31&row=50,192")
    app.open_reading()
    expect(app.reading).to_contain_text("swapped")
    app.press("Undo this")
    app.expect_link(SPAM)


def test_guessed_totals_can_be_kept_and_guessed_axes_swapped(app):
    app.paste_sample("unlabelled_totals")
    app.open_reading()
    app.press("Keep the last row and column")
    app.expect_grid([[50, 10, 60], [5, 85, 90], [55, 95, 150]])
    app.press("Rows are predicted: swap them")
    app.expect_grid([[50, 5, 55], [10, 85, 95], [60, 90, 150]])


def test_a_refusal_leaves_the_grid_and_offers_the_text(app):
    app.cell("Spam", "Spam").click()
    app.paste_sample("totals_that_disagree")
    box, text = app.page.get_by_label("Or paste text"), (PASTES / "totals_that_disagree.txt").read_text("utf-8")
    expect(app.page.locator("#import-message")).to_contain_text("95")
    expect(box).to_have_value(text)
    app.expect_grid([[50, 10], [5, 85]])
    box.fill(text.replace("85\t95", "85\t90"))
    app.press("Read")
    app.expect_link("label=A&label=B&row=50,10&row=5,85")
    expect(box).to_be_hidden()


def test_shares_are_rebuilt_from_the_class_sizes(app):
    app.paste_sample("calc_percent")
    app.page.get_by_label("Cases of Spam").fill("60")
    app.page.get_by_label("Cases of Ham").fill("ninety")
    app.press("Read")
    expect(app.page.locator("#import-message")).to_contain_text("not a count")
    app.page.get_by_label("Cases of Ham").fill("90")
    app.press("Read")
    app.expect_link("label=Spam&label=Ham&row=50,10&row=5,85")


def test_columns_are_asked_for_and_can_be_changed(app):
    app.upload("left,middle,right\n" + "a,a,b\n" * 3 + "b,a,b\n" * 2 + ",a,a\n")
    app.page.get_by_label("Actual column").select_option("left")
    app.page.get_by_label("Predicted column").select_option("middle")
    app.expect_grid([[3, 0], [2, 0]])
    expect(app.summary).to_contain_text("5 of 6 rows")
    expect(app.reading.locator("summary")).to_contain_text("cases.csv: 5 of 6 rows")
    expect(app.page.locator("#import")).to_be_hidden()
    app.open_reading()
    expect(app.page.locator('.preview tr:first-child [data-role="predicted"]')).to_have_text("middle")
    expect(app.page.locator(".preview .fate")).to_have_text("left out: no actual label")
    app.page.get_by_label("Predicted column").select_option("right")
    app.expect_grid([[0, 3], [0, 2]])
    app.press("Undo this")
    app.expect_grid([[3, 0], [2, 0]])
    expect(app.page.get_by_label("Predicted column")).to_have_value("middle")


def test_questions_are_answered_with_buttons_and_answers_can_be_taken_back(app):
    app.upload("actual,predicted,split,weight\n" + "yes,yes,train,1\n" * 5 + "yes,no,test,2.5\nno,no,test,1\n" * 2)
    app.press("Ignore the weights")
    expect(app.page.locator("#import-message")).to_contain_text("training or tuning rows")
    app.expect_grid([[50, 10], [5, 85]])
    app.press("Only “test” (4 rows)")
    app.expect_grid([[2, 0], [2, 0]])
    # A second Enter must not swap the axes.
    expect(app.reading.locator("summary").first).to_be_focused()
    app.open_reading()
    app.press("Take back where: split=test")
    app.press("All 9 rows together")
    app.expect_grid([[2, 0], [2, 5]])


def test_the_sheet_stays_while_the_columns_change(app, tmp_path):
    rows = [["actual", "predicted", "other"], ["a", "a", "b"], ["b", "a", "b"], ["b", "a", "a"]]
    write_xlsx(tmp_path / "book.xlsx", First=rows[:3], Second=rows)
    app.press("Import")
    app.page.get_by_label("Choose a file").set_input_files(tmp_path / "book.xlsx")
    app.expect_grid([[1, 0], [1, 0]])
    app.open_reading()
    app.page.get_by_label("Sheet").select_option("Second")
    app.expect_grid([[1, 0], [2, 0]])
    app.page.get_by_label("Predicted column").select_option("other")
    app.expect_grid([[0, 1], [1, 1]])
    expect(app.page.get_by_label("Sheet")).to_have_value("Second")


@pytest.mark.parametrize("chosen", ["Spam", "Not spam"])
def test_the_positive_class_is_asked_for_where_an_import_does_not_name_it(app, chosen):
    app.paste("[[9899, 1], [95, 5]]")
    expect(app.summary).to_contain_text("recall 5.0%")
    app.page.reload()
    app.page.get_by_role("group", name="Which class are you looking for?").get_by_role(
        "button", name=chosen, exact=True
    ).click()
    expect(app.summary).to_contain_text(re.compile(rf"\d {chosen} cases \(recall"))
    expect(app.summary).not_to_contain_text("No positive class")
    expect(app.page.locator("#ask-positive")).to_have_count(0)


def test_unanswered_cases_follow_their_class(app):
    app.upload("actual,predicted\n" + "a,a\nb,b\nc,c\n" * 4 + "c,\n" * 8)
    expect(app.summary).to_contain_text("no prediction for 8 of 20 cases")
    app.size.select_option("2")
    expect(app.summary).to_contain_text("100.0% of 8 predictions")
    app.size.select_option("3")
    expect(app.summary).to_contain_text("no prediction for 8 of the 12 c cases")


def test_a_public_file_from_question_to_answer(app, shared):
    app.press("Import")
    app.page.get_by_label("Choose a file").set_input_files(shared / "predictions" / "pathology.csv")
    app.page.locator(".choices button").first.click()
    app.expect_grid([[231, 27], [32, 54]])
    expect(app.summary).to_contain_text("When it says abnorm")


def test_a_dropped_workbook(app):
    data = list((PASTES / "calc_title_merged_totals.xlsx").read_bytes())
    files = app.page.evaluate_handle(
        """data => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(data)], "matrix.xlsx"));
            return files;
        }""",
        data,
    )
    app.page.dispatch_event("main", "drop", {"dataTransfer": files})
    app.expect_link("label=Cat&label=Dog&label=Bird&row=41,6,3&row=9,52,0&row=1,4,27")


def test_an_upload_shows_progress_while_typing_is_answered(app):
    held = []
    app.page.route("**/import", lambda route: held.append(route))
    app.upload("actual,predicted\na,a\nb,a\n")
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    app.cell("Spam", "Spam").fill("900")
    expect(app.summary).to_contain_text("of 1,000 predictions")
    held[0].continue_()
    app.expect_grid([[1, 0], [1, 0]])
    expect(app.page.get_by_role("progressbar")).to_be_hidden()
    app.press("Undo")
    app.expect_grid([[900, 10], [5, 85]])


def test_a_hundred_classes_stay_editable_sortable_and_linkable(app, shared):
    app.press("Import")
    app.page.get_by_label("Choose a file").set_input_files(shared / "predictions" / "cifar100.csv")
    expect(app.page.locator(".lead")).to_contain_text("69.3% of 10,000")
    expect(app.page.locator(".confusions li")).to_have_count(10)
    app.page.locator("#counts-99-98").click()
    app.page.keyboard.type("1234567", delay=30)
    expect(app.page.locator("#counts-99-98")).to_have_value("1234567")
    # The reply widens the columns.
    app.page.wait_for_function("() => location.search.includes(1234567)", timeout=60_000)
    expect(app.page.locator("#grid thead th").nth(98)).to_be_in_viewport()
    expect(app.page.locator("#labels-99")).to_be_in_viewport()
    app.page.locator('[aria-label="Sort by Recall"]').click()
    expect(app.page.locator("#classes tbody th").first).to_have_text("99")
    expect(app.page).to_have_url(re.compile("1234567.*sort=recall"))
    app.page.reload()
    expect(app.page.locator("#counts-99-98")).to_have_value("1234567")


def test_limits_are_refused_on_the_page(visit):
    with Server("--max-upload-mb", "1") as server:
        app = visit(url=server.url)
        message = app.page.locator("#import-message")
        app.upload("a,a\n" * 300_000)
        expect(message).to_contain_text("larger than the limit of 1 MB")
        app.cell("Spam", "Spam").click()
        app.paste("1\t" * (5 * 2**20 + 1))
        expect(message).to_contain_text("larger than the limit of 10 MB")
        app.paste("\n".join(["\t".join("1" * 1020)] * 1020))
        expect(message).to_contain_text("1,020")
        app.expect_grid([[50, 10], [5, 85]])


def test_a_spreadsheets_plain_and_html_flavours_together(app):
    kinds = {"text/plain": "txt", "text/html": "html"}
    flavours = {kind: (PASTES / f"calc_title_merged_totals.{end}").read_text("utf-8") for kind, end in kinds.items()}
    app.cell("Spam", "Not spam").click()
    assert app.page.evaluate(COPY_FLAVOURS, flavours)
    app.page.keyboard.press("ControlOrMeta+v")
    app.expect_link("label=Cat&label=Dog&label=Bird&row=41,6,3&row=9,52,0&row=1,4,27")


def test_a_picture_pasted_into_a_cell_leaves_it(app):
    app.cell("Spam", "Spam").click()
    app.page.evaluate(COPY_PICTURE)
    app.page.keyboard.press("ControlOrMeta+v")
    expect(app.page.locator("#import-message")).to_contain_text("That is a picture")
    app.expect_grid([[50, 10], [5, 85]])


@pytest.mark.parametrize("text", ["We got 50 right, and 10 wrong.", "Thanks!", "模型表现很好。", " \n"])
def test_words_pasted_into_a_cell_leave_it(app, text):
    app.cell("Spam", "Spam").click()
    app.paste(text)
    expect(app.page.locator("#import-message .problems")).to_be_in_viewport()
    app.expect_grid([[50, 10], [5, 85]])


def test_a_dropped_folder_is_called_one(app, tmp_path):
    session = app.page.context.new_cdp_session(app.page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 700, "y": 300, "data": data})
    expect(app.page.locator("#import-message")).to_contain_text("is a folder")
    expect(app.page.locator("#banner")).to_be_hidden()


def test_a_file_that_changed_on_disk_is_said_to_have(app, tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("actual,predicted,other\na,a,b\nb,a,b\nb,b,a\n")
    os.utime(path, (0, 10**9))
    app.press("Import")
    app.page.get_by_label("Choose a file").set_input_files(path)
    app.open_reading()
    path.write_text("actual,predicted,other\na,a,b\nb,b,b\n")
    app.page.get_by_label("Predicted column").select_option("other")
    expect(app.page.locator("#import-message")).to_contain_text("has changed on disk")
    expect(app.page.locator("#banner")).to_be_hidden()
    expect(app.reading).to_be_empty()
    app.expect_grid([[1, 0], [1, 1]])


def test_the_reading_is_one_line_and_shows_a_wide_files_counted_columns(app):
    others = "".join(f"feature_{i}," for i in range(20))
    rows = "".join(f"{label},{f'{n}.5,' * 20}{label}\n" for n, label in enumerate("abab"))
    app.upload(f"actual,{others}predicted\n{rows}", "a rather long name for a file of predictions.csv")
    assert app.reading.locator("summary").bounding_box()["height"] < 40
    app.open_reading()
    expect(app.page.locator('.preview tr:first-child [data-role="predicted"]')).to_be_in_viewport(ratio=0.99)


def test_the_reading_says_when_the_grid_is_no_longer_as_read(app):
    app.paste("[[1, 2], [3, 4]]")
    edited = app.reading.get_by_text("edited", exact=True)
    app.expect_grid([[1, 2], [3, 4]])
    expect(edited).to_be_hidden()
    app.press("Swap axes")
    expect(edited).to_be_visible()
    app.press("Undo")
    expect(edited).to_be_hidden()


@pytest.mark.parametrize("way", ["Clear", "Undo", "Back"])
def test_nothing_of_an_import_outlasts_its_matrix(app, way):
    app.preset("Hallucination check")
    app.upload("actual,predicted\ncat,cat\ndog,cat\n,dog\n")
    expect(app.page.locator("#ask-positive")).to_be_visible()
    app.page.go_back() if way == "Back" else app.press(way)
    expect(app.page.locator("#ask-positive")).to_have_count(0)
    expect(app.reading).to_be_empty()
    expect(app.page).not_to_have_url(re.compile("cases.csv"))
