import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from confusion_calculator.core.compact import compact
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.scenario.questions import Flagged, Goal, Population
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.designs.effective import discount
from tests.designs import body_of, cases_of, drawn, numbers_in, ratio_influences, report_of, textbook_error, weights

EVERYTHING = ("unit", "weight", "stratum")
ROLES = [("unit",), ("weight",), ("weight", "stratum"), EVERYTHING]


def by_differences(cases, figure):
    """Each case's slope, from a small change in its weight."""
    weight, nudges = weights(cases), 1e-6 * np.eye(len(cases))
    return np.array([(figure(weight + nudge) - figure(weight - nudge)) / 2e-6 for nudge in nudges])


@pytest.mark.parametrize("name", ["stehman.csv", "schools_by_district.csv", "schools_by_type.csv"])
def test_values_and_errors_equal_those_of_the_survey_package(shared, name):
    wanted = json.loads((shared / "designs/expected.json").read_text())[name]
    rows = list(csv.DictReader((shared / "designs" / name).read_text().splitlines()))
    classes = sorted({row["actual"] for row in rows})
    actual, predicted = ([classes.index(row[key]) for row in rows] for key in ("actual", "predicted"))
    columns = {role: [row[column] for row in rows] for role, column in wanted["query"].items()}
    design = {
        role: own if role == "weight" else np.unique(own, return_inverse=True)[1] for role, own in columns.items()
    }
    body = body_of(cases_of(actual, predicted, **design))
    figures = body["overall"] | body["classes"][classes.index(wanted["class"])]
    for key in ("accuracy", "kappa", "recall", "precision", "f1"):
        assert [figures[key]["value"], figures[key]["standard_error"]] == pytest.approx(wanted[key], abs=1e-9)
    assert body["design"]["degrees_of_freedom"] == wanted["degrees_of_freedom"]
    assert body["total"] == len(rows)


@pytest.mark.parametrize("roles", ROLES)
def test_values_are_scikit_learns_and_errors_are_its_slopes(roles):
    cases = drawn(1, 12, classes=3, roles=roles, most=6)
    body, labels = body_of(cases, View(ordered=True)), (cases.actual, cases.models[0].predicted)
    for found, figure, options in (
        (body["overall"]["mcc"], metrics.matthews_corrcoef, {}),
        (body["overall"]["balanced_accuracy"], metrics.balanced_accuracy_score, {}),
        (body["overall"]["kappa_quadratic"], metrics.cohen_kappa_score, {"weights": "quadratic"}),
        (body["averages"]["macro"]["f1"], metrics.f1_score, {"average": "macro"}),
        (body["averages"]["weighted"]["precision"], metrics.precision_score, {"average": "weighted"}),
        (body["classes"][1]["jaccard"], metrics.jaccard_score, {"average": "macro", "labels": [1]}),
    ):

        def at(weight, figure=figure, options=options):
            return figure(*labels, sample_weight=weight, **options)

        assert found["value"] == pytest.approx(at(weights(cases)))
        assert found["standard_error"] == pytest.approx(textbook_error(cases, by_differences(cases, at)), rel=1e-5)


@pytest.mark.parametrize("roles", ROLES)
def test_areas_are_scikit_learns_and_errors_are_its_slopes(roles):
    cases = drawn(2, 24, roles=roles, scored=True, models=2, most=4)
    found, (first, second) = body_of(cases)["scores"], (model.scores for model in cases.models)

    def auc(weight, scores=first):
        return metrics.roc_auc_score(cases.actual, scores, sample_weight=weight)

    for key, at in {
        "auc": auc,
        "average_precision": lambda weight: metrics.average_precision_score(cases.actual, first, sample_weight=weight),
        "auc_difference": lambda weight: auc(weight, second) - auc(weight),
    }.items():
        assert found[key]["value"] == pytest.approx(at(weights(cases)))
        assert found[key]["standard_error"] == pytest.approx(textbook_error(cases, by_differences(cases, at)), rel=1e-5)


def test_differences_and_groups_have_the_errors_of_the_whole_design():
    cases = drawn(3, 30, roles=EVERYTHING, models=2, groups=4, most=4)
    body, ones = body_of(cases, View(rival=1)), np.ones(len(cases))
    first, second = ((model.predicted == cases.actual) * 1.0 for model in cases.models)
    positive, own = (cases.actual == 1) * 1.0, (cases.grouping.codes == 2) * 1.0
    for found, top, bottom in (
        (body["comparison"]["overall"]["accuracy"], second - first, ones),
        (body["comparison"]["classes"][1]["recall"], (second - first) * positive, positive),
        (body["groups"][2]["overall"]["accuracy"], first * own, own),
    ):
        assert found["value"] == pytest.approx(weights(cases) @ top / (weights(cases) @ bottom))
        assert found["standard_error"] == pytest.approx(textbook_error(cases, ratio_influences(cases, top, bottom)))


def test_real_class_sizes_rescale_the_weights_within_the_design():
    cases = drawn(4, 30, roles=EVERYTHING, most=4)
    found = body_of(cases, population=Population("actual", (95.0, 5.0)))["population"]["classes"][1]["precision"]

    def precision(weight):
        factors = np.array([95, 5]) / np.bincount(cases.actual, weight)
        return metrics.precision_score(
            cases.actual, cases.models[0].predicted, sample_weight=weight * factors[cases.actual]
        )

    assert found["value"] == pytest.approx(precision(weights(cases)))
    assert found["standard_error"] == pytest.approx(textbook_error(cases, by_differences(cases, precision)), rel=1e-5)


QUESTIONS = [
    ({"models": 3, "groups": 3, "classes": 3}, View(rival=1, ranked=(0, 1, 2), ordered=True), {}),
    (
        {"models": 2, "groups": 3, "scored": True},
        View(rival=1),
        {"goal": Goal(recall=0.7), "flagged": Flagged(40, 100)},
    ),
    ({}, View(), {"population": Population("predicted", (9.0, 1.0)), "settings": Settings(interval="exact")}),
]


@pytest.mark.parametrize(("kind", "view", "asked"), QUESTIONS)
@pytest.mark.parametrize("roles", [("unit",), EVERYTHING])
def test_repeating_every_row_within_its_unit_changes_no_figure(roles, kind, view, asked):
    cases = drawn(5, roles=roles, **kind)
    repeated = replace(cases, count=7 * cases.count)
    once, again = (body_of(each, view, **asked) for each in (cases, repeated))
    assert numbers_in(again) == pytest.approx(numbers_in(once), rel=1e-7, abs=1e-12)
    assert again["total"] == 7 * once["total"]


@pytest.mark.parametrize(("kind", "view", "asked"), QUESTIONS)
@pytest.mark.parametrize("roles", [("weight",), EVERYTHING])
@pytest.mark.parametrize("factor", [1e-30, 1e30])
def test_scaling_the_weights_changes_nothing(factor, roles, kind, view, asked):
    cases = drawn(6, roles=roles, **kind)
    scaled = replace(cases, design=replace(cases.design, weight=factor * cases.design.weight))
    before, after = (body_of(each, view, **asked) for each in (cases, scaled))
    assert numbers_in(after) == pytest.approx(numbers_in(before), rel=1e-7, abs=1e-12)
    assert after["summary"] == before["summary"]


@pytest.mark.parametrize("roles", [("unit",), ("weight", "stratum")])
def test_a_compact_form_gives_the_same_report(roles):
    cases, view = drawn(7, 3000, roles=roles, models=2, most=2), View(rival=1)
    small = compact(cases, 1000)
    assert len(small) <= 1000
    assert numbers_in(body_of(small, view)) == pytest.approx(numbers_in(body_of(cases, view)), rel=1e-7, abs=1e-12)


def test_units_of_one_case_give_nearly_the_figures_of_independent_cases():
    cases = drawn(8, 2000, models=2, most=1)
    found, wanted = (numbers_in(body_of(each, View(rival=1))) for each in (cases, replace(cases, design=None)))
    keys = [key for key in wanted if key.startswith((".overall", ".classes", ".comparison.overall.accuracy"))]
    assert [found[key] for key in keys] == pytest.approx([wanted[key] for key in keys], rel=0.01, abs=0.001)


def test_no_error_in_some_units_is_evidence_from_those_units_alone():
    unit = np.repeat(np.arange(30), 20)
    accuracy = body_of(cases_of(unit % 2, unit % 2, unit=unit))["overall"]["accuracy"]
    assert accuracy["low"] == pytest.approx(30 / (30 + stats.t.ppf(0.975, 29) ** 2), abs=1e-4)


@pytest.mark.parametrize("tail", [0.1, 0.025, 1e-4])
def test_the_allowance_for_few_units_is_students(tail):
    freedoms = np.array([1, 2, 7, 9, 17, 45, 300, 10**6])
    assert discount(tail, freedoms) == pytest.approx(
        (stats.norm.isf(tail) / stats.t.isf(tail, freedoms)) ** 2, rel=0.02
    )


ROWS = st.tuples(
    *[st.integers(0, 2)] * 2, *[st.integers(-1, 2)] * 2, st.integers(0, 3), st.sampled_from([0, 1e-9, 1, 3])
)


@settings(max_examples=25)
@given(st.lists(ROWS, min_size=1, max_size=10), st.sampled_from(ROLES), st.sampled_from([2, 3]), st.booleans())
def test_any_small_design_gives_intervals_that_hold_their_values(rows, roles, classes, scored):
    rows = [(0, 0, 0, 1, 0, 1), (1, 1, 1, 1, 1, 1), *rows]
    actual, group, first, second, unit, weight = map(np.array, zip(*rows, strict=True))
    design = {"unit": unit, "weight": weight, "stratum": unit // 2}
    actual, first, second = (np.minimum(each, classes - 1) for each in (actual, first, second))
    scores = [first / 2, second / 2] if scored and classes == 2 else []
    models = [] if scores else [first, second]
    cases = cases_of(
        actual, *models, scores=scores, groups=group, classes=classes, **{key: design[key] for key in roles}
    )
    asked = {"flagged": Flagged(3, 10), "goal": Goal(recall=0.5) if scores else None} if classes == 2 else {}
    population = Population("predicted" if scored else "actual", (5.0, 1.0, 0.0)[:classes])
    view = View(rival=1, ranked=(0, 1), ordered=True)
    report = report_of(cases, view, population=population, **asked)
    assert methods_paragraph(report)
    for answer in report.answers.values():
        assert [*answer.blocks(everything=True), *answer.sheets(), answer.lead]
    numbers = numbers_in(body_of(cases, view, population=population, **asked))
    assert np.isfinite(list(numbers.values())).all()
    for path in (key.removesuffix("low") for key in numbers if key.endswith(".low")):
        assert numbers[f"{path}low"] <= numbers[f"{path}value"] <= numbers[f"{path}high"]
    assert Run(cases).matrix.total == report.results.tally.total


@pytest.mark.parametrize("scored", [False, True])
def test_very_many_rows_are_thinned_without_changing_the_main_figures(monkeypatch, scored):
    cases = drawn(9, 4000, roles=EVERYTHING, groups=2, scored=scored)
    wanted = body_of(cases)
    monkeypatch.setattr("confusion_calculator.core.compact._MOST_ROWS", 10_000)
    monkeypatch.setattr("confusion_calculator.core.compact._SCORES_SEEN", 3000)
    found = body_of(replace(cases))
    assert found["design"] == pytest.approx(wanted["design"] | {"effective_cases": found["design"]["effective_cases"]})
    assert found["design"]["effective_cases"] == pytest.approx(wanted["design"]["effective_cases"], rel=0.05)
    for key in ("overall", "groups", "scores")[: 2 + scored]:
        for keys, error in ((["value"], 1e-12), (["standard_error"], 0.1)):
            assert numbers_in(found[key], keys) == pytest.approx(numbers_in(wanted[key], keys), rel=error)


def test_a_real_size_for_a_class_without_weight_is_refused():
    run = Run(cases_of([0, 0, 1, 1], [0, 1, 1, 0], weight=[1, 1, 0, 0]))
    with pytest.raises(InputError, match="B has a size but no actual cases"):
        Population("actual", (1.0, 1.0)).checked(run)


def test_a_model_that_answers_nothing_can_be_ranked():
    cases = cases_of([0, 1] * 20, [0, 1] * 20, [-1] * 40, unit=range(40))
    assert [model["behind_best"] for model in body_of(cases, View(ranked=(0, 1)))["models"]] == [False, True]
