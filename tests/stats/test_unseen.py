"""Limits allow for the cases and units that a sample did not show. All cases are made up."""

import numpy as np
import pytest
from scipy.stats import norm

import confusion_calculator as cc
from confusion_calculator.core.compact import compact
from tests.designs import body_of, cases_of, numbers_in

SQUARE = norm.ppf(0.975) ** 2
# 60 sick cases with 4 missed, and 60 healthy ones with none wrong.
ACTUAL = np.repeat([1, 0], 60)
PREDICTED = np.repeat([1, 0], [56, 64])
WEIGHT = np.repeat([1, 99], 60)


def test_heavy_cases_without_an_error_allow_for_some():
    report = cc.from_predictions(ACTUAL, PREDICTED, weight=WEIGHT)
    assert report.overall.accuracy.low == pytest.approx(5996 / (6000 + 99 * SQUARE))
    assert report.classes[1].precision.low == pytest.approx(56 / (56 + 99 * SQUARE), abs=0.005)
    real = cc.from_counts([[60, 0], [4, 56]], population={"of": "actual", "sizes": [99, 1]}).population
    assert report.overall.accuracy.low == pytest.approx(real.overall.accuracy.low, abs=0.005)


def test_a_light_class_is_not_charged_with_another_ones_weight():
    weighted, plain = (cc.from_predictions(ACTUAL, PREDICTED, **how).classes[1] for how in ({"weight": WEIGHT}, {}))
    assert weighted.recall.low == pytest.approx(plain.recall.low, abs=0.01)


def test_a_class_whose_weights_overlap_a_heavy_ones_may_have_missed_heavy_cases():
    weight = np.repeat([1, 99], [90, 30])
    assert cc.from_predictions(ACTUAL, PREDICTED, weight=weight).classes[1].recall.low < 0.15


def test_weights_that_follow_the_prediction_make_unseen_misses_heavy():
    report = cc.from_predictions(PREDICTED, ACTUAL, weight=WEIGHT)
    assert report.classes[1].recall.low == pytest.approx(56 / (56 + 99 * SQUARE), abs=0.005)


def test_units_that_all_did_well_allow_for_a_few_that_fail():
    actual = np.tile([0, 1], 400)
    report = cc.from_predictions(actual, actual ^ (np.arange(800) % 41 == 0), unit=np.arange(800) // 20)
    assert report.overall.accuracy.low == pytest.approx(780 / (800 + 2.5 * 20))


def test_a_lead_among_light_cases_is_no_proof():
    frame = {"actual": ACTUAL, "a": np.repeat([1, 0], [30, 90]), "b": ACTUAL, "w": WEIGHT}
    report = cc.from_frame(frame, predicted="a", second="b", weight="w")
    assert report.comparison.mcnemar_p_value == pytest.approx(2 * norm.sf((30 / 99) ** 0.5))
    assert report.comparison.overall.accuracy.low == pytest.approx((30 - 99 * SQUARE) / (6000 + 99 * SQUARE))
    assert report.baseline_paired_p_value == pytest.approx(norm.sf((30 / 99) ** 0.5), abs=0.01)


def test_an_area_near_1_allows_for_cases_that_rank_by_chance():
    scores = np.r_[np.arange(60) + 58.5, np.arange(60)]
    auc = cc.from_scores(ACTUAL, scores).scores.auc
    assert auc.low == pytest.approx((60 * auc.value + SQUARE / 2) / (60 + SQUARE))


def test_a_safe_threshold_is_withheld_where_heavy_positives_could_be_missing():
    actual, scores = np.repeat([1, 0], 200), np.r_[np.arange(200) + 190, np.arange(200)]
    assert cc.from_scores(actual, scores, goal={"recall": 0.9}).scores.safe_choice
    weight = np.repeat([1, 99], [300, 100])
    assert not cc.from_scores(actual, scores, weight=weight, goal={"recall": 0.9}).scores.safe_choice


@pytest.mark.parametrize("rows", [1, 5], ids=["cases", "units"])
def test_a_compact_form_allows_for_the_same_cases(rows):
    actual, place = np.repeat([1, 0], 3000), np.arange(6000)
    design = {"weight": np.repeat([1, 50], [3500, 2500])} | ({"unit": place // rows} if rows > 1 else {})
    cases = cases_of(actual, actual ^ ((place % 100 == 0) & (place < 3500)), **design)
    assert numbers_in(body_of(compact(cases, 500))) == pytest.approx(numbers_in(body_of(cases)))
