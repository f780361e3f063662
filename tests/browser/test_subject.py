"""The grid, its menus and the results keep to one subject. The cases are made up."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support import SPAM

RANDOM = np.random.default_rng(31)
PETS = ["cat", "dog", "fox"]
TRUTH = RANDOM.choice(PETS, 200)
MODELS = pd.DataFrame(
    {"truth": TRUTH, "site": RANDOM.choice(["north", "south"], 200)}
    | {
        name: np.where(RANDOM.random(200) < right, TRUTH, RANDOM.choice(PETS, 200))
        for name, right in (("pred_a", 0.4), ("pred_b", 0.9), ("pred_c", 0.6))
    }
)


def crossed(actual, predicted):
    return pd.crosstab(MODELS[actual], MODELS[predicted]).to_numpy().tolist()


def test_unanswered_cases_are_typed_like_any_count(app):
    app.press("Add a column for cases with no answer")
    app.page.get_by_label("Actual Spam, no answer").fill("40")
    app.expect_link(f"{SPAM}&skipped=40&unanswered=40,0")
    expect(app.page.locator("#cell-shares")).to_contain_text("40 of 100 actual Spam")
    app.page.keyboard.press("Tab")
    expect(app.cell("Not spam", "Spam")).to_be_focused()
    app.name(1).fill("Junk")
    expect(app.page.get_by_label("Actual Junk, no answer")).to_have_value("40")


def test_the_threshold_follows_the_goal_until_one_is_chosen(app):
    box, goal = app.page.get_by_label("Cut at this score"), app.page.get_by_label("In percent")
    app.preset("Risk scores")
    expect(box).to_have_value("0.3")
    goal.fill("50")
    expect(box).to_have_value("0.65")
    app.expect_grid([[80, 70], [30, 820]])
    goal.fill("90")
    app.page.get_by_label("Positive class").select_option(label="Repaid")
    expect(app.summary).to_contain_text("with Repaid as positive, take 0.5: recall 90.4%")
    app.expect_grid([[112, 38], [82, 768]])
    box.fill("0.6")
    goal.fill("80")
    expect(app.summary).to_contain_text("at least 80.0%")
    app.expect_grid([[92, 58], [43, 807]])


def test_the_best_model_is_shown_and_a_menu_shows_another(app):
    app.upload(MODELS.to_csv(index=False))
    app.page.get_by_role("button", name="Rank").click()
    app.expect_grid(crossed("truth", "pred_b"))
    expect(app.reading.get_by_label("Predicted column")).to_have_value("pred_b")
    app.page.get_by_label("Model in the grid").select_option(label="pred_c")
    app.expect_grid(crossed("truth", "pred_c"))
    app.reading.get_by_label("Group by column").select_option("site")
    expect(app.page.get_by_label("Group in the grid")).to_be_visible()
    app.expect_grid(crossed("truth", "pred_c"))
    app.reading.get_by_label("Predicted column").select_option("pred_a")
    app.expect_grid(crossed("truth", "pred_a"))


def test_the_menus_follow_a_swap(app):
    app.upload(MODELS[["truth", "pred_a", "site"]].to_csv(index=False))
    app.expect_grid(crossed("truth", "pred_a"))
    app.press("Swap axes")
    expect(app.reading.get_by_label("Actual column")).to_have_value("pred_a")
    app.reading.get_by_label("Group by column").select_option("site")
    expect(app.page.get_by_label("Group in the grid")).to_be_visible()
    app.expect_grid(crossed("pred_a", "truth"))
    app.reading.get_by_label("Actual column").select_option("truth")
    app.expect_grid(crossed("truth", "pred_a"))
    expect(app.reading.get_by_label("Predicted column")).to_have_value("pred_a")


def test_the_menus_follow_the_model_of_a_pair(app):
    app.upload(MODELS[["truth", "pred_a", "pred_b"]].to_csv(index=False))
    app.press("Put pred_b in the grid")
    expect(app.reading.get_by_label("Predicted column")).to_have_value("pred_b")
    expect(app.reading.get_by_label("Second model column")).to_have_value("pred_a")
    app.reading.get_by_label("Predicted column").select_option("pred_a")
    app.expect_grid(crossed("truth", "pred_a"))


def test_the_menus_follow_a_rename(app):
    app.preset("Five languages")
    app.name(1).fill("Toxic!")
    expect(app.page.locator("#group-metric option[value=recall]")).to_have_text("Recall (Toxic!)")
    app.upload("actual,predicted\n" + "1,true\n0,false\n1,false\n" * 5)
    expect(app.name(1)).to_have_value("0")
    app.name(1).fill("zero")
    expect(app.page.get_by_label("Predicted false means").locator("option:checked")).to_have_text("zero")


def test_a_menu_that_could_not_act_goes_back(app):
    app.preset("Five languages")
    app.page.route("**/metrics", lambda route: route.abort())
    app.page.get_by_label("Group in the grid").select_option("German")
    expect(app.page.locator("#banner")).to_be_visible()
    expect(app.page.get_by_label("Group in the grid")).to_have_value("")


def test_another_classs_scores_predict_that_class(app):
    scores = {f"p_{name}": (0.4 * (name == TRUTH) + 0.6 * RANDOM.random(200)).round(3) for name in PETS}
    app.upload(pd.DataFrame({"truth": TRUTH} | scores).to_csv(index=False))
    app.page.get_by_role("button", name="Use the scores in “p_dog”").click()
    app.reading.get_by_label("Scores column", exact=True).select_option("p_fox")
    expect(app.page.locator("#threshold")).to_contain_text("Predicts fox")


def test_a_cells_shares_follow_the_weights_until_an_edit(app):
    app.upload("actual,predicted,weight\n" + "cat,cat,1\ncat,dog,3\ndog,dog,1\n" * 10)
    app.page.get_by_role("button", name="Weight the cases").click()
    app.cell("cat", "dog").click()
    expect(app.page.locator("#cell-shares")).to_contain_text("75.0% of actual cat, 75.0% of predicted dog")
    app.cell("cat", "dog").fill("30")
    expect(app.page.locator("#cell-shares")).to_contain_text("30 of 40 actual cat")
    expect(app.page.locator("#weighting")).to_be_empty()
