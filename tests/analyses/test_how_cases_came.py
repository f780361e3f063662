"""Answers that depend on how the cases were drawn, picked or ordered. Counts without a source are made up."""

import numpy as np
import pytest
from scipy.stats import norm

import confusion_calculator as cc
from confusion_calculator.analyses.groups.times import times_of
from confusion_calculator.answers.blocks import TableBlock
from confusion_calculator.answers.designs import unit_nouns
from confusion_calculator.answers.plots import Plots
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.core import unanswered
from confusion_calculator.core.cases import Design, Grouping
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import build_report
from confusion_calculator.report.working import working
from confusion_calculator.scenario.settings import Settings
from tests.designs import body_of, cases_of, drawn, report_of

# Olofsson et al. 2014.
FOREST = [[66, 0, 1, 2], [0, 55, 0, 1], [5, 8, 153, 9], [4, 12, 11, 313]]
HECTARES = {"of": "predicted", "sizes": [18000, 13500, 288000, 580500]}


def grouped(groups, column="site"):
    each = [{"name": name, "counts": counts} for name, counts in groups.items()]
    return {"counts": np.sum(list(groups.values()), axis=0).tolist(), "groups": {"column": column, "groups": each}}


def test_an_unanswered_case_is_not_flagged():
    found = cc.from_counts([[450, 50], [25, 225]], unanswered=[0, 250], flagged={"count": 9500, "of": 20_000})
    assert found.true_rate.value == pytest.approx(0.5)
    assert "90.0% of actual Class 1 cases and 5.0% of the others" in found.true_rate_summary


def test_the_true_rate_follows_a_sample_picked_by_prediction():
    population = {"of": "predicted", "sizes": [16_000, 4000]}
    found = cc.from_counts([[90, 20], [10, 80]], population=population, flagged={"count": 16_000, "of": 20_000})
    assert found.true_rate.value == pytest.approx(0.76)
    size = found.population.classes[0].size
    assert found.true_rate.low < size.low / 20_000 + 0.01 < 0.76 < size.high / 20_000 - 0.01 < found.true_rate.high


def test_a_sample_picked_by_prediction_leads_with_the_population():
    found = cc.from_counts(FOREST, population=HECTARES)
    assert found.summary.startswith("The model gets 94.7% right at the real class sizes")
    assert "91.7%" not in found.summary
    assert found.overall.accuracy.value == 587 / 640
    tiles = found._repr_html_().partition('class="tiles"')[2].partition("</dl>")[0]
    assert tiles.index("94.7%") < tiles.index("sample: 91.7%")
    assert "91.7%" in cc.from_counts(FOREST, population=HECTARES | {"of": "actual"}).summary


def test_a_steady_fall_is_shown_in_order_and_tested():
    right = np.rint(np.linspace(0.92, 0.87, 12) * 250).astype(int).tolist()
    months = {f"2025-{i + 1:02}": [[n, 250 - n], [250 - n, n]] for i, n in enumerate(right)}
    request = grouped(dict(sorted(months.items(), reverse=True)), "month")
    found = cc.from_counts(**request).breakdown
    times, hits = np.repeat(np.arange(12), 500), np.concatenate([np.arange(500) < 2 * n for n in right])
    assert found.trend_p_value == pytest.approx(2 * norm.sf(abs(np.corrcoef(times, hits)[0, 1]) * 6000**0.5), rel=0.05)
    assert found.summary.startswith("Accuracy falls over time, by about 4.")
    assert "no more than chance" not in found.summary
    line, table, *_ = build_report(scenario_from(request)).answers["groups"].blocks(everything=False)
    assert isinstance(line, Plots)
    assert isinstance(table, TableBlock)
    assert [row[0] for row in table.rows[:-1]] == list(months)
    assert cc.from_counts(**grouped({"a": months["2025-01"], "b": months["2025-12"]})).breakdown.trend_p_value is None


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("x", ["2024-12", "2025-01", "2025-10"]),
        ("x", ["2025-01-31", "2025-02-01T08:00:00Z", "2025-02-01 09:30"]),
        ("x", ["2024-W52", "2025-W02", "2025-W10"]),
        ("x", ["Q4 2024", "Q1 2025", "2025Q2"]),
        ("x", ["Feb", "March", "Sept"]),
        ("x", ["Dec 2024", "Jan 2025", "Feb 2025"]),
        ("x", ["Dec-24", "Jan-25", "Feb-25"]),
        ("x", ["30/01/2025", "01/02/2025", "02/02/2025"]),
        ("x", ["1/30/2025", "2/1/2025", "2/2/2025"]),
        ("x", ["9:00", "10:00", "17:30"]),
        ("week", ["Week 2", "Week 10", "Week 11"]),
        ("period", ["202412", "202501", "202502"]),
        ("Year", ["1999", "2001", "2010"]),
    ],
)
def test_times_are_put_in_order(column, names):
    assert list(times_of(Grouping(column, (*sorted(names, reverse=True), "(blank)"), np.zeros(0)))) == names


@pytest.mark.parametrize(
    "names", [("1", "2", "3"), ("May", "Mark"), ("1.2.10", "1.3.11"), ("18-24", "25-34"), ("2024", "all"), ("", "-")]
)
def test_other_names_are_no_times(names):
    assert not times_of(Grouping("site", names, np.zeros(0)))


def test_groups_whose_errors_lie_further_off_stand_out():
    near, far = 70 * np.eye(5, dtype=int), 70 * np.eye(5, dtype=int)
    near[range(5), [1, 2, 3, 4, 3]], far[range(5), [4, 4, 0, 0, 0]] = 30, 30
    request = grouped({"near": near.tolist(), "far": far.tolist()})
    found = cc.from_counts(**request, labels=list("12345"), ordered=True)
    assert [group.stands_out for group in found.groups] == [False, True]
    assert "within one step" in found.breakdown.summary
    assert "none stands out" in cc.from_counts(**request, labels=list("vwxyz")).breakdown.summary


def test_where_most_groups_stand_out_the_weakest_are_named_by_the_metric_shown():
    hits = {"a": (990, 600), "b": (900, 700), "c": (800, 990), "d": (700, 950), "e": (600, 900), "f": (500, 999)}
    request = grouped({name: [[yes, 1000 - yes], [1000 - no, no]] for name, (yes, no) in hits.items()})
    found = cc.from_counts(**request, labels=["yes", "no"], group_metric="recall").breakdown
    assert found.worst_first == list("fedcba")
    assert "differ widely. The weakest in recall (yes) are “f” (50.0%), “e” (60.0%)" in found.summary
    assert cc.from_counts(**request, labels=["yes", "no"], group_metric="specificity").breakdown.worst_first[0] == "a"


def test_a_failing_group_without_the_figure_comes_first():
    request = grouped({"a": [[50, 0], [0, 50]], "b": [[50, 0], [0, 50]], "never": [[0, 50], [0, 50]]})
    found = cc.from_counts(**request, labels=["yes", "no"], group_metric="precision").breakdown
    assert found.worst_first[0] == "never"
    assert "100.0% in each where it is defined" in found.summary


def test_a_group_of_one_case_does_not_hide_a_real_gap():
    groups = {"a": [[180, 20], [20, 180]], "b": [[110, 90], [20, 180]], "lone": [[0, 1], [0, 0]]}
    gap = {each.rate: each for each in cc.from_counts(**grouped(groups)).breakdown.gaps}["false_negative_rate"]
    assert (gap.highest, gap.lowest) == ("b", "a")
    assert gap.difference.value == pytest.approx(0.35)
    assert gap.difference.low > 0.2


def test_two_areas_from_four_cases_are_not_tested():
    found = cc.from_scores([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9], second_scores=[0.9, 0.8, 0.2, 0.1]).scores
    assert found.delong_p_value is None
    assert not found.auc_difference.defined
    assert "too few" in found.summary


@pytest.mark.parametrize("positives", [6, 10])
def test_equal_areas_from_few_positives_are_seldom_told_apart(positives):
    random, actual = np.random.default_rng(positives), (np.arange(100) < positives).astype(int)
    draws = (random.normal(size=(2, 100)) + actual for _ in range(300))
    p_values = [cc.from_scores(actual, a, second_scores=b).scores.delong_p_value for a, b in draws]
    assert np.mean(np.array(p_values) < 0.05) <= 0.07


def test_the_summary_and_the_methods_name_the_design():
    cases = drawn(1, 35, most=29)
    report, body = report_of(cases, settings=Settings(margin_points=2)), body_of(cases)
    accuracy, design = body["overall"]["accuracy"], body["design"]
    worth = accuracy["value"] * (1 - accuracy["value"]) / accuracy["standard_error"] ** 2
    assert design == {"units": 35, "strata": 1, "weighted": False, "degrees_of_freedom": 34} | {
        "effective_cases": pytest.approx(worth)
    }
    assert (
        f"{len(cases)} cases from 35 patients are worth about {round(worth, -1):.0f} independent ones" in report.summary
    )
    assert "more patients like these would narrow accuracy to ±2 points" in report.summary
    methods = methods_paragraph(report)
    assert "units from “patient”. There are 35 patients" in methods
    assert "as independent" not in methods


@pytest.mark.parametrize(
    ("column", "several"),
    [("PatientID", "patients"), ("study_no", "studies"), ("id", "units"), ("<b>", "units"), ("batch", "batches")],
)
def test_units_are_called_after_their_column(column, several):
    assert unit_nouns(Design({"unit": column}))[1] == several


def test_the_working_of_a_weighted_figure_adds_up():
    results = report_of(cases_of([0, 0, 1, 1], [0, 1, 1, 1], weight=[3, 1, 2, 2])).results
    found = working(results, "0.recall")
    assert (found.numbers, found.figure.value) == ("375 / (375 + 125)", 0.75)
    assert (np.array(results.weights) / np.sum(results.weights)).tolist() == [[0.375, 0.125], [0, 0.5]]


def test_groups_of_one_unit_each_are_not_said_to_be_alike():
    unit = np.repeat(np.arange(4), 200)
    predicted = np.where(np.arange(800) % 200 < np.array([190, 180, 170, 120])[unit], unit % 2, 1 - unit % 2)
    body = body_of(cases_of(unit % 2, predicted, groups=unit, unit=unit))
    assert not any(group["stands_out"] for group in body["groups"])
    assert "4 groups have only one patient" in body["breakdown"]["summary"]


def test_unanswered_cases_keep_their_units_and_weights_as_errors():
    given = {"count": [5, 4, 1, 1], "unit": [0, 1, 2, 2], "weight": [1, 2, 3, 4], "classes": 3}
    run = unanswered.as_errors(Run(cases_of([0, 0, 1, 2], [0, -1, -1, 2], **given), View()))
    assert run.matrix.counts == ((5, 2, 2), (1, 0, 0), (0, 0, 1))
    wrong = cases_of([0, 0, 1, 2], [0, 1, 0, 2], **given)
    assert body_of(run.cases)["overall"]["accuracy"] == body_of(wrong)["overall"]["accuracy"]
