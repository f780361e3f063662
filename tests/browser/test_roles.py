"""The columns' roles, as menus by the grid. The cases are made up."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

RANDOM = np.random.default_rng(20)
CASES = pd.DataFrame(
    {
        **{name: RANDOM.choice(["no", "yes"], 120) for name in ("actual", "predicted", "rules", "oracle")},
        "site": RANDOM.choice(["north", "south"], 120),
        "factor": RANDOM.choice([1.5, 6.5], 120),
    }
)


def counts(predicted, cases=CASES, **more):
    return confusion_matrix(cases.actual, cases[predicted], **more)


def test_the_main_roles_are_in_sight_and_the_rest_one_click_away(app):
    page = app.page
    app.upload(CASES.to_csv(index=False))
    for title in ("Actual", "Predicted", "Group by"):
        expect(page.get_by_label(f"{title} column")).to_be_in_viewport()
    page.get_by_label("Predicted column").select_option("rules")
    app.expect_grid(counts("rules"))
    app.open_reading()
    page.get_by_label("Only the rows where").select_option("site=south")
    app.expect_grid(counts("rules", CASES[CASES.site == "south"]))
    for name in ("predicted", "rules", "oracle"):
        page.get_by_role("checkbox", name=name).check()
    app.press("Use the ticked columns")
    expect(app.summary).to_contain_text("Of 3 models")


def test_weights_are_marked_and_their_shares_can_be_shown(app):
    page = app.page
    app.upload(CASES.to_csv(index=False))
    app.open_reading()
    page.get_by_label("Weight column").select_option("factor")
    expect(page.get_by_text("figures are weighted by “factor”")).to_be_visible()
    app.expect_grid(counts("predicted"))
    page.get_by_label("Show in the grid").select_option(label="Shares of all")
    shares = counts("predicted", sample_weight=CASES.factor, normalize="all").ravel()
    expect(page.locator("#grid td span")).to_have_text([f"{100 * share:.1f}%" for share in shares])
    app.cell("no", "no").fill("1")
    expect(page.locator("#detached")).to_contain_text("weights")
    expect(page.get_by_text("figures are weighted by")).to_be_hidden()


def test_a_guessed_unit_is_in_sight_and_can_be_undone(app):
    app.upload(CASES[["actual", "predicted"]].assign(patient_id=np.arange(120) // 4).to_csv(index=False))
    expect(app.summary).to_contain_text("30 patients")
    expect(app.page.get_by_label("Unit column")).to_have_value("patient_id")
    expect(app.reading.locator(".doubt")).to_be_in_viewport()
    app.press("The rows are independent")
    expect(app.summary).not_to_contain_text("patients")


def test_two_vocabularies_are_offered_a_pairing(app):
    app.upload("actual,predicted\n" + "malignant,positive\n" * 9 + "benign,negative\n" * 8 + "benign,positive\n")
    app.page.locator("#import-detail .choices button").first.click()
    app.expect_grid([[8, 1], [0, 9]])


def test_two_files_are_matched_by_their_ids(app):
    table = CASES.assign(id=[f"case {i}" for i in range(120)])
    parts = {"answers.csv": table[["id", "predicted"]][::-1], "labels.csv": table[["id", "actual"]]}
    app.press("Import")
    app.page.get_by_label("Choose a file").set_input_files(
        [
            {"name": name, "mimeType": "text/csv", "buffer": part.to_csv(index=False).encode()}
            for name, part in parts.items()
        ]
    )
    app.expect_grid(counts("predicted"))
    expect(app.reading.locator("summary")).to_contain_text("answers.csv and labels.csv")
    app.cell("no", "yes").click()
    expect(app.page.locator("#cell-rows h3")).to_contain_text(f"{counts('predicted')[0, 1]} cases")


def test_a_list_of_labels_in_a_cell_is_placed_only_when_asked(app):
    app.cell("Spam", "Spam").click()
    app.paste("0\n1\n1\n0\n")
    expect(app.page.locator("#import-message")).to_contain_text("list of 4 labels")
    app.expect_grid([[50, 10], [5, 85]])
    app.press("Place it at that cell instead")
    expect(app.cell("Class 3", "Spam")).to_have_value("1")


def test_swapped_shares_ask_for_the_sizes_of_the_other_axis(app):
    app.paste_sample("calc_percent")
    for name, size in (("Spam", "60"), ("Ham", "90")):
        app.page.get_by_label(f"Cases of {name}").fill(size)
    app.press("Read")
    app.expect_grid([[50, 10], [5, 85]])
    app.open_reading()
    app.press("Rows are predicted: swap them")
    expect(app.page.get_by_role("group", name="How many predicted cases did each class have?")).to_be_visible()
    expect(app.page.get_by_label("Cases of Spam")).to_have_value("")
