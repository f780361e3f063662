"""What a file adds to the page: a threshold, groups, a ranking, the rows behind a cell, and many classes."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix, roc_auc_score

RANDOM = np.random.default_rng(15)
TRUTH = RANDOM.integers(0, 2, 300)
CASES = pd.DataFrame(
    {
        "text": [f"<b>message {i}</b>" for i in range(300)],
        "site": RANDOM.choice(["north", "south"], 300),
        "label": TRUTH,
        "score": np.clip(RANDOM.normal(0.35 + 0.3 * TRUTH, 0.2), 0, 1).round(3),
    }
)


def at(threshold, cases=CASES):
    return confusion_matrix(cases.label, cases.score >= threshold)


@pytest.fixture
def scored(app):
    app.upload(CASES.to_csv(index=False))
    app.expect_grid(at(0.5))
    return app


def threshold_box(app):
    return app.page.get_by_label("Cut at this score")


def test_a_typed_matrix_shows_none_of_it(app):
    assert not any(words in app.page.content() for words in ("Which threshold?", "Where does it fail?"))
    expect(app.page.get_by_role("slider", name="Threshold")).to_have_count(0)


def test_the_box_the_slider_and_the_curve_move_the_grid_and_a_link_reopens_it(scored):
    page, box = scored.page, threshold_box(scored)
    expect(scored.results).to_contain_text(f"AUC is {roc_auc_score(CASES.label, CASES.score):.3f}")
    box.fill("0.7")
    scored.expect_grid(at(0.7))
    expect(scored.summary).to_contain_text(f"{100 * np.trace(at(0.7)) / 300:.1f}% of 300")
    curve, seen = page.get_by_role("img", name="ROC curve"), {"0.7"}
    for move in (
        lambda: page.get_by_role("slider", name="Threshold").press("PageDown"),
        lambda: curve.click(position={"x": 150, "y": 50}),
        lambda: curve.press("ArrowRight"),
    ):
        move()
        assert box.input_value() not in seen
        seen.add(box.input_value())
        scored.expect_grid(at(float(box.input_value())))
        expect(scored.results).to_contain_text(f"at or above {box.input_value()}.")
    threshold = float(box.input_value())
    page.wait_for_url(f"**threshold={box.input_value()}&**")
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.get_by_role("img", name="ROC curve")).to_be_visible()
    expect(other.get_by_label("Actual 1, predicted 1")).to_have_value(str(at(threshold)[1, 1]))


def test_editing_the_grid_detaches_the_scores_and_undo_brings_them_back(scored):
    curve = scored.page.get_by_role("img", name="ROC curve")
    scored.cell(1, 1).press("7")
    expect(curve).to_have_count(0)
    scored.press("Undo")
    expect(curve).to_be_visible()
    threshold_box(scored).fill("0.2")
    scored.expect_grid(at(0.2))
    scored.press("Undo")
    scored.expect_grid(at(0.5))


def test_a_threshold_between_pooled_scores_is_counted_from_the_file(app):
    many = pd.DataFrame({"label": RANDOM.integers(0, 2, 20_000), "score": RANDOM.random(20_000).round(7)})
    app.upload(many.to_csv(index=False))
    threshold_box(app).fill("0.35012")
    app.expect_grid(at(0.35012, many))
    expect(app.page).to_have_url(re.compile("threshold=0.35012&"))
    expect(threshold_box(app)).to_have_value("0.35012")


def test_a_goal_offers_its_threshold(scored):
    threshold_box(scored).fill("0.9")
    scored.page.get_by_label("Choose by a goal").select_option("recall")
    scored.page.get_by_role("button", name="meets the goal here").click()
    positives = np.sort(CASES.score[CASES.label == 1])
    scored.expect_grid(at(positives[len(positives) // 10]))
    expect(scored.reading.get_by_text("edited", exact=True)).to_be_hidden()


def test_groups_follow_the_threshold_and_open_with_a_way_back(scored):
    threshold_box(scored).fill("0.3")
    scored.press("Break down by “site”")
    expect(scored.page.locator("#groups-results")).to_contain_text("worst first")
    scored.expect_grid(at(0.3))
    threshold_box(scored).fill("0.7")
    expect(scored.results).to_contain_text("at or above 0.7.")
    scored.press("south")
    scored.expect_grid(at(0.7, CASES[CASES.site == "south"]))
    scored.press("Back to the whole file")
    scored.expect_grid(at(0.7))
    expect(scored.page.locator("#groups-results")).to_contain_text("worst first")


def test_a_cells_rows_show_as_text_download_and_need_the_file_after_a_reload(scored):
    page, rows = scored.page, scored.page.locator("#cell-rows")
    threshold_box(scored).fill("0.4")
    missed = CASES[(CASES.label == 1) & (CASES.score < 0.4)].sort_values("score", kind="stable")
    scored.cell(1, 0).click()
    expect(rows.locator("tbody tr").first).to_contain_text(missed.text.iloc[0])
    with page.expect_download() as download:
        scored.press("Download as CSV")
    assert list(pd.read_csv(download.value.path()).line) == list(missed.index + 2)
    assert "message" not in page.url
    page.reload()
    scored.cell(1, 0).click()
    expect(rows).to_contain_text("import the file again")


def test_a_ranking_opens_any_two_models_as_a_comparison(app):
    models = {
        name: np.where(RANDOM.random(300) < share, TRUTH, 1 - TRUTH)
        for name, share in zip("xyz", (0.7, 0.9, 0.88), strict=True)
    }
    app.upload(pd.DataFrame({"truth": TRUTH, **models}).to_csv(index=False))
    app.page.get_by_role("button", name="Rank").click()
    app.expect_grid(confusion_matrix(TRUTH, models[max("xyz", key=lambda name: sum(models[name] == TRUTH))]))
    app.page.get_by_label("First model").select_option(label="z")
    app.page.get_by_label("Second model", exact=True).select_option(label="x")
    app.press("Compare these two")
    app.expect_grid(confusion_matrix(TRUTH, models["z"]))
    expect(app.page.locator("#compare-results")).to_contain_text("McNemar")


def test_past_a_hundred_classes_the_results_are_only_shown(app):
    page = app.page
    rows = [f"r{i},intent_{i % 150},intent_{i % 150}" for i in range(600)] + ["odd one,intent_7,intent_8"] * 3
    app.upload("\n".join(["id,actual,predicted", *rows]))
    expect(app.summary).to_contain_text("99.5% of 603")
    expect(app.size).to_be_hidden()
    expect(page.locator("#classes tbody th").first).to_have_text("intent_7")
    page.get_by_label("Find a class").fill("intent_14")
    expect(page.locator("#classes .even tbody tr:visible")).to_have_count(11)
    app.press("Show the rows")
    expect(page.locator("#cell-rows tbody tr")).to_have_text([f"{line}odd one" for line in (602, 603, 604)])
    app.open("Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON", exact=True).click()
    assert '"total":603' in download.value.path().read_text().replace(" ", "")
    page.get_by_role("link", name="Back to the calculator").click()
    app.expect_grid([[50, 10], [5, 85]])


def test_without_a_grid_it_is_the_same_page(app):
    rows = [f"intent_{i % 150},intent_{i % 150}" for i in range(600)] + ["intent_7,intent_8"] * 3
    app.setting("Confidence").select_option("0.99")
    app.upload("\n".join(["actual,predicted", *rows]))
    expect(app.summary).to_contain_text("99.5% of 603 predictions right (99% interval")
    expect(app.page.locator(".examples [aria-current]")).to_have_count(0)
    app.press("Swap axes")
    expect(app.page.locator(".confusions")).to_contain_text("intent_8 predicted as intent_7")
    app.paste("Thanks!")
    expect(app.page.locator("#import-message .problems")).to_be_visible()
    app.page.reload()
    expect(app.page.locator(".confusions")).to_contain_text("intent_8 predicted as intent_7")
    app.page.keyboard.press("ControlOrMeta+z")
    expect(app.page.locator(".confusions")).to_contain_text("intent_7 predicted as intent_8")
    app.page.keyboard.press("ControlOrMeta+z")
    app.expect_grid([[50, 10], [5, 85]])


def test_the_threshold_moves_without_javascript(visit):
    app = visit(
        "label=a&label=b&row=5,5&row=1,9&steps=0.1_1_6,0.4_4_3,0.8_5_1&score_class=0&threshold=0.5",
        java_script_enabled=False,
    )
    threshold_box(app).fill("0.3")
    app.press("Apply this cut")
    app.expect_grid([[9, 1], [4, 6]])


def test_a_real_file_offers_its_scores_and_its_folds(app, shared):
    cases = pd.read_csv(shared / "predictions" / "hpc_cv.csv")
    app.upload(cases.to_csv(index=False))
    app.press("Break down by “Resample”")
    expect(app.results).to_contain_text("Over the folds")
    app.press("Use the scores in “VF”: “VF” against the rest")
    app.expect_grid(confusion_matrix(cases.obs == "VF", cases.VF >= 0.5, labels=[True, False]))
