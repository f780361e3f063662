"""Probabilities on the page: the verdict, and the slider that hands cases over."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix, log_loss

from tests.probable import drawn, frame_of

ACTUAL, TABLE = drawn(1500, stretch=1.6)


def kept_at(cut, actual=ACTUAL, table=TABLE):
    kept = table.max(axis=1) >= cut
    return confusion_matrix(actual[kept], table[kept].argmax(axis=1))


def test_the_slider_hands_cases_over_and_a_link_reopens_it(app):
    page = app.page
    app.upload(frame_of(1500, stretch=1.6).to_csv(index=False))
    app.expect_grid(kept_at(0))
    expect(app.results).to_contain_text("Its probabilities are overconfident.")
    expect(app.results).to_contain_text(f"{log_loss(ACTUAL, TABLE):.3f}")
    box = page.get_by_label("Least confidence to keep")
    box.fill("0.8")
    app.expect_grid(kept_at(0.8))
    page.get_by_role("slider", name="Hand over under").press("ArrowRight")
    expect(box).to_have_value("0.81")
    app.expect_grid(kept_at(0.81))
    handed_over = np.bincount(ACTUAL[TABLE.max(axis=1) < 0.81])
    expect(page.get_by_label("Actual ant, no answer")).to_have_value(str(handed_over[0]))
    expect(app.summary).to_contain_text(f"leaves {handed_over.sum()} of 1,500 cases to a person")
    page.get_by_label("errors of at most").fill("15")
    page.get_by_role("button", name="keeps the goal on new cases").click()
    expect(page.get_by_role("button", name="keeps the goal on new cases")).to_have_count(0)
    cut = box.input_value()
    app.expect_grid(kept_at(float(cut)))
    app.press("Copy link")
    page.goto(app.clipboard())
    expect(app.summary).to_contain_text(f"For at most 15% errors, hand over cases under {cut}")
    page.get_by_role("slider", name="Hand over under").press("Home")
    app.expect_grid(kept_at(0))


def test_scores_get_their_column_once_the_hand_over_is_opened(app):
    actual, table = drawn(400, 2)
    app.upload(pd.DataFrame({"label": actual, "score": table[:, 1]}).to_csv(index=False))
    app.expect_grid(kept_at(0, actual, table))
    expect(app.page.get_by_label("Actual 1, no answer")).to_have_count(0)
    app.open("When should a person decide?")
    expect(app.page.get_by_label("Actual 1, no answer")).to_have_value("0")
    app.page.get_by_label("Least confidence to keep").fill("0.9")
    app.expect_grid(kept_at(0.9, actual, table))
    app.press("Undo")
    expect(app.page.get_by_label("Least confidence to keep")).to_have_value("0.00")
    app.expect_grid(kept_at(0, actual, table))
