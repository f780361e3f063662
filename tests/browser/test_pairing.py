"""Correcting the reader's guesses on the page: captions, names, sheets and files given in turn. The data is made up."""

import pytest
from playwright.sync_api import expect

from tests.reading.support import write_xlsx

PAIRS = {("fail", "bad"): 30, ("fail", "fine"): 4, ("pass", "bad"): 3, ("pass", "fine"): 40, ("pass", "great"): 20}
ROWS = [pair for pair, cases in PAIRS.items() for _ in range(cases)]
SOURCES = {
    "matrix": "\tbad\tfine\tgreat\nfail\t30\t4\t0\npass\t3\t40\t20\n",
    "cases": "truth\tprediction\n" + "".join(f"{label}\t{word}\n" for label, word in ROWS),
}


def menu(app, word):
    return app.page.get_by_label(f"Predicted {word} means")


def drop(app, path):
    files = app.page.evaluate_handle(
        """([data, name]) => {
            const files = new DataTransfer();
            files.items.add(new File([new Uint8Array(data)], name));
            return files;
        }""",
        [list(path.read_bytes()), path.name],
    )
    app.page.dispatch_event("main", "drop", {"dataTransfer": files})


def test_unfamiliar_captions_stand_by_the_grid_with_the_swap(app):
    app.paste("\tKit: a\tKit: b\nLab: a\t50\t10\nLab: b\t5\t85\n")
    expect(app.reading.locator(".doubt")).to_contain_text("rows (“Lab”) were taken as actual, and the columns (“Kit”)")
    app.press("Swap them")
    app.expect_grid([[50, 5], [10, 85]])
    expect(app.reading.locator(".doubt")).to_contain_text("rows (“Lab”) were taken as predicted")


@pytest.mark.parametrize("kind", SOURCES)
def test_each_word_has_a_menu_in_the_question_and_afterwards(app, kind):
    app.paste(SOURCES[kind])
    for word, label in {"bad": "fail", "fine": "pass", "great": "pass"}.items():
        expect(menu(app, word)).to_have_value(label)
    menu(app, "great").select_option(label="no answer")
    app.press("Use this pairing")
    app.expect_grid([[30, 4], [3, 40]])
    menu(app, "great").select_option("fail")
    app.expect_grid([[30, 4], [23, 40]])
    menu(app, "great").select_option(label="a class of its own")
    expect(app.cell("pass", "great")).to_have_value("20")
    menu(app, "great").select_option("pass")
    app.expect_grid([[30, 4], [3, 60]])


def test_two_files_are_dropped_in_turn_and_each_has_its_sheet(app, tmp_path):
    truth, words = (
        [["id", name], *enumerate(row[k] for row in ROWS)] for k, name in enumerate(("label", "prediction"))
    )
    all_wrong = [truth[0], *([i, "fail" if label == "pass" else "pass"] for i, label in truth[1:]), [999, "pass"]]
    write_xlsx(tmp_path / "labels.xlsx", Draft=all_wrong, Final=truth)
    write_xlsx(tmp_path / "run.xlsx", Notes=[["seed", 7]], Output=words)
    drop(app, tmp_path / "run.xlsx")
    expect(app.page.locator("#import-message")).to_contain_text("actual classes")
    drop(app, tmp_path / "labels.xlsx")
    app.press("“Final”")
    app.press("Use this pairing")
    app.expect_grid([[30, 4], [3, 60]])
    expect(app.page.get_by_label("Sheet of run.xlsx")).to_have_value("Output")
    app.page.get_by_label("Sheet of labels.xlsx").select_option("Draft")
    expect(menu(app, "bad")).to_have_value("pass")


def test_a_whole_file_replaces_the_one_before_and_half_of_one_may_join_it(app, tmp_path):
    (tmp_path / "old.csv").write_text("id,label,prediction\nq1,a,a\nq2,a,b\nq3,b,b\n")
    (tmp_path / "new.csv").write_text("id,guess\nq1,a\nq2,a\nq3,b\n")
    drop(app, tmp_path / "new.csv")
    expect(app.page.locator("#import-message")).to_contain_text("actual classes")
    drop(app, tmp_path / "old.csv")
    app.expect_grid([[1, 1], [0, 1]])
    drop(app, tmp_path / "new.csv")
    app.press("Read it together with “old.csv”")
    expect(app.page.locator("#import-message")).to_contain_text("Which holds the actual classes")


@pytest.mark.parametrize("cell", [0, 3])
@pytest.mark.parametrize("text", ["50\t10\t60\n5\t85\t90", "50\t10\n5\t85\n55\t95"])
def test_counts_with_their_totals_pasted_at_a_cell_are_a_whole_matrix(app, text, cell):
    app.page.locator('input[name="cell"]').nth(cell).fill("1")
    app.paste(text)
    app.expect_grid([[50, 10], [5, 85]])
    expect(app.reading).to_contain_text("dropped as totals")


def test_a_swap_stays_when_a_word_gets_another_class(app):
    app.paste(SOURCES["matrix"])
    app.press("Use this pairing")
    app.expect_grid([[30, 4], [3, 60]])
    app.press("Swap axes")
    app.expect_grid([[30, 3], [4, 60]])
    menu(app, "great").select_option("fail")
    app.expect_grid([[30, 23], [4, 40]])
