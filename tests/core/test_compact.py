from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from confusion_calculator.core.compact import compact
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.run import Run
from confusion_calculator.core.units import Units, check_design, weights_of
from confusion_calculator.core.view import View
from tests.designs import body_of, cases_of, drawn, ratio_influences, textbook_error, weights

ROLES = [("unit",), ("weight",), ("stratum",), ("weight", "stratum"), ("unit", "weight"), ("unit", "weight", "stratum")]


def recall_and_error(cases, view):
    run, units, weight = Run(cases, view), Units.of(cases), weights_of(cases)
    own = run.actual == 1
    recall = weight @ (own & run.right) / (weight @ own)
    return recall, units.variance(units.sums(own * (run.right - recall) / (weight @ own))) ** 0.5


def expected(cases, view):
    run = Run(cases, view)
    own, found = (run.actual == 1) * 1.0, ((run.actual == 1) & run.right) * 1.0
    return weights(cases) @ found / (weights(cases) @ own), textbook_error(cases, ratio_influences(cases, found, own))


@pytest.mark.parametrize("roles", ROLES)
@pytest.mark.parametrize("scored", [False, True])
def test_a_compact_form_keeps_counts_values_and_errors(roles, scored):
    cases, view = drawn(1, 4000, roles=roles, scored=scored), View(threshold=0.4)
    small = check_design(compact(cases, 4000, View(threshold=0.4)))
    smaller = check_design(compact(small, 2000, View(threshold=0.4)))
    assert len(small) <= 4000
    assert len(smaller) <= 2100
    for form in (small, smaller):
        assert Run(form, view).matrix == Run(cases, view).matrix
        assert form.drawn == cases.drawn
        (value, error), wanted = recall_and_error(form, view), expected(cases, view)
        assert value == pytest.approx(wanted[0], rel=1e-8)
        # So many units do not fit, and a sample stands for them.
        assert error == pytest.approx(wanted[1], rel=0.05 if "unit" in roles else 1e-8)


@pytest.mark.parametrize("roles", ROLES)
def test_other_models_and_groups_keep_their_values_and_nearly_their_errors(roles):
    cases = drawn(2, 4000, classes=4, roles=roles, models=2, groups=3)
    small = compact(cases, 6000)
    assert Run(small).pairing(Run(small).of_model(1)) == Run(cases).pairing(Run(cases).of_model(1))
    for view in (View(model=1), View(group="g1")):
        (value, error), wanted = recall_and_error(small, view), expected(cases, view)
        assert value == pytest.approx(wanted[0], rel=1e-12)
        assert error == pytest.approx(wanted[1], rel=0.1 if "unit" in roles else 1e-9)


@pytest.mark.parametrize(("units", "most"), [(5000, 8), (30, 2000)])
def test_pooled_scores_keep_their_areas(units, most):
    cases = drawn(3, units, roles=("unit", "weight"), scored=True, most=most)
    small = compact(cases, 5000)
    assert small.scoring.pooled
    for area in (roc_auc_score, average_precision_score):
        found, wanted = (area(c.actual, c.models[0].scores, sample_weight=weights_of(c)) for c in (small, cases))
        assert found == pytest.approx(wanted, abs=0.001)
    assert recall_and_error(small, View(threshold=0.6)) == pytest.approx(expected(cases, View(threshold=0.6)), rel=0.1)


def test_a_part_of_a_sample_remembers_the_units_that_it_lacks():
    cases = drawn(4, 30, roles=("unit", "weight", "stratum"), groups=6, most=3)
    part = Run(cases).groups["g2"]
    assert recall_and_error(part.cases, part.view) == pytest.approx(expected(cases, part.view))


@pytest.mark.parametrize(
    ("design", "says"),
    [
        ({"weight": [1, -1, 1, 1]}, "weight must be"),
        ({"weight": [1, np.nan, 1, 1]}, "weight must be"),
        ({"weight": [0, 0, 0, 0]}, "Every weight is 0"),
        ({"unit": [3, 3, 3, 3]}, "one unit"),
        ({"unit": [0, 1, 2, -1]}, "does not have"),
        ({"stratum": [0, 0, 0, 1]}, "stratum has only one unit"),
        ({"unit": [0, 1, 1, 2], "stratum": [0, 0, 1, 1]}, "two strata"),
    ],
)
def test_a_design_that_cannot_be_is_refused(design, says):
    with pytest.raises(InputError, match=says):
        check_design(cases_of([0, 1, 0, 1], [0, 1, 1, 1], **design))


def test_few_rows_or_no_design_are_left_alone():
    cases = drawn(5)
    plain = replace(cases, design=None)
    assert compact(cases, len(cases)) is cases
    assert compact(plain, 10) is plain


def test_a_few_large_units_are_all_kept():
    cases = drawn(6, 40, classes=20, most=3000)
    small = compact(cases, 1000)
    assert recall_and_error(small, View()) == pytest.approx(expected(cases, View()))


def test_the_errors_of_many_large_units_are_merged_within_each_class():
    cases = drawn(7, 160, classes=26, most=3000)
    small = compact(cases, 1000)
    assert len(small) < 10_000
    assert Run(small).matrix == Run(cases).matrix
    assert recall_and_error(small, View()) == pytest.approx(expected(cases, View()), rel=0.1)


def test_a_sample_of_units_nearly_keeps_the_errors_of_areas_and_groups():
    cases = drawn(8, 3000, roles=("unit", "weight"), scored=True, models=2, groups=4, most=8)

    def errors(body):
        figures = [body["scores"]["auc"], body["scores"]["auc_difference"]]
        return [each["standard_error"] for each in figures + [group["overall"]["accuracy"] for group in body["groups"]]]

    assert errors(body_of(compact(cases, 8000))) == pytest.approx(errors(body_of(cases)), rel=0.06)
