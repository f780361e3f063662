"""Curves, goals and their links, against pROC's published figures, scikit-learn and SciPy."""

import json
from urllib.parse import urlsplit
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.metrics import (
    average_precision_score,
    confusion_matrix,
    f1_score,
    precision_score,
    recall_score,
    roc_auc_score,
)

import confusion_calculator as cc
from confusion_calculator.analyses.scores.pictures import spread_of_scores
from confusion_calculator.cli import main
from confusion_calculator.core.scores import Steps
from tests.support import opened


def cases(seed, size=200, digits=1, prevalence=0.3):
    random = np.random.default_rng(seed)
    truth = (random.random(size) < prevalence) * 1
    return truth, (1 / (1 + np.exp(-random.normal(1.5 * truth - 1, 1.2)))).round(digits)


def reopened(report):
    return cc.Report(opened(urlsplit(report.link()).query))


@pytest.mark.parametrize(
    ("score", "area", "error", "p_value"),
    [("ndka", 0.6119579946, 0.0564872601, 0.1642951752), ("wfns", 0.8236788618, 0.0383394667, 0.0271757822)],
)
def test_procs_figures(shared, score, area, error, p_value):
    found = cc.from_file(shared / "predictions" / "asah.csv", score=score, second_score="s100b", positive="Poor").scores
    assert (found.auc.value, found.auc.standard_error) == pytest.approx((area, error), abs=1e-9)
    assert (found.auc_difference.value, found.delong_p_value) == pytest.approx((0.7313685637 - area, p_value), abs=1e-9)


def test_youdens_best_cut_is_procs(shared):
    report = cc.from_file(shared / "predictions" / "asah.csv", score="s100b", positive="poor", goal={"best": "youden"})
    assert (report.labels, report.scores.choice.counts) == (["Good", "Poor"], [[58, 14], [15, 26]])


@pytest.mark.parametrize("seed", range(8))
def test_areas_are_scikit_learns_with_ties_and_survive_a_link(seed):
    truth, scores = cases(seed, digits=1 + seed)
    report = cc.from_scores(truth, scores)
    for found in (report, reopened(report)):
        assert found.scores.auc.value == pytest.approx(roc_auc_score(truth, scores), abs=1e-12)
        assert found.scores.average_precision.value == pytest.approx(average_precision_score(truth, scores), abs=1e-12)
        assert found.counts == confusion_matrix(truth, scores >= 0.5).tolist()


@pytest.mark.parametrize("prevalence", [0.5, 0.01])
def test_a_link_pools_many_scores_within_the_stated_errors(prevalence):
    truth, scores = cases(1, 50_000, 15, prevalence)
    report = cc.from_scores(truth, scores, threshold=0.4321)
    found = reopened(report)
    assert report.scores.auc.value == pytest.approx(roc_auc_score(truth, scores), abs=1e-12)
    assert found.scores.auc.value == pytest.approx(roc_auc_score(truth, scores), abs=0.001)
    assert found.scores.average_precision.value == pytest.approx(average_precision_score(truth, scores), abs=0.002)
    assert found.counts == confusion_matrix(truth, scores >= 0.4321).tolist()


@pytest.mark.parametrize("low", [False, True])
def test_a_shown_threshold_typed_back_gives_the_same_counts(low):
    truth, scores = cases(2, 3000, 15)
    whole = Steps.of(scores[truth == 1] - 0.5, scores[truth == 0] - 0.5, low=low)
    for steps in (whole, whole.pooled_into(100, 0.1)):
        for step in range(0, len(steps) + 1, len(steps) // 50):
            flagged = steps.sign * (scores - 0.5) >= steps.sign * steps.shown_threshold(step)
            assert (steps.hits[step], steps.alarms[step]) == (flagged[truth == 1].sum(), flagged[truth == 0].sum())


@pytest.mark.parametrize(
    ("goal", "merit"),
    [
        ({"recall": 0.9}, lambda t, p: -p.sum() if recall_score(t, p) >= 0.9 else -1e9),
        ({"precision": 0.7}, lambda t, p: recall_score(t, p) if precision_score(t, p) >= 0.7 else -1),
        ({"miss_cost": 10, "false_alarm_cost": 1}, lambda t, p: -10 * (t > p).sum() - (t < p).sum()),
        ({"best": "f1"}, f1_score),
    ],
)
def test_a_goals_threshold_is_the_best_of_all(goal, merit):
    truth, scores = cases(3)
    choice = cc.from_scores(truth, scores, goal=goal).scores.choice
    assert merit(truth, scores >= choice.threshold) == max(merit(truth, scores >= cut) for cut in set(scores))
    assert choice.counts == confusion_matrix(truth, scores >= choice.threshold).tolist()


def test_precision_is_judged_at_the_real_prevalence():
    truth, scores = cases(3, 2000, 2)
    population = {"of": "actual", "sizes": [90, 10]}
    (tn, fp), (fn, tp) = cc.from_scores(
        truth, scores, goal={"precision": 0.5}, population=population
    ).scores.choice.counts
    assert 0.5 <= 10 * tp / (tp + fn) / (10 * tp / (tp + fn) + 90 * fp / (fp + tn)) < 0.55


def test_the_threshold_for_new_cases_is_the_binomial_bounds_order_statistic():
    truth, scores = cases(4, 400, 15)
    positives = np.sort(scores[truth == 1])
    k = max(k for k in range(1, 50) if binom.sf(k - 1, len(positives), 0.1) >= 0.95)
    assert cc.from_scores(truth, scores, goal={"recall": 0.9}).scores.safe_choice.threshold == positives[k - 1]


def test_too_few_positives_say_how_many_are_needed():
    found = cc.from_scores(*cases(4, 40), goal={"recall": 0.9}).scores
    assert found.safe_choice is None
    assert "needs 29 cases of class 1" in found.summary  # 0.9 ** 29 is the first power under 0.05.


def test_constant_scores_and_a_single_class():
    assert cc.from_scores([0, 1, 1, 0], [0.3] * 4).scores.auc.value == 0.5
    alone = cc.from_scores([1, 1, 1], [0.2, 0.7, 0.9], goal={"recall": 0.5})
    assert (alone.scores.auc.reason, alone.scores.choice) == ("the cases are all of one class", None)
    assert alone.counts == [[0, 0], [1, 2]]


def test_scores_that_point_the_other_way_are_called_so():
    truth, scores = cases(5)
    assert "low scores may mean class 1" in cc.from_scores(truth, 1 - scores).scores.summary
    turned = cc.from_scores(truth, 1 - scores, low_scores=True)
    assert turned.scores.auc.value == pytest.approx(roc_auc_score(truth, scores))


def test_a_missing_score_is_unanswered():
    report = cc.from_scores(["no", "yes", "yes", None], pd.Series([0.1, None, 0.8, 0.5], dtype="Float64"))
    assert (report.counts, report.unanswered) == ([[1, 0], [0, 1]], [0, 1])


@pytest.mark.parametrize(
    ("actual", "scores", "options", "said"),
    [
        (["a", "b"], [0.1, 0.9], {}, "with positive="),
        ([0, 1], [3, 9], {"threshold": "high"}, "must be a number"),
        ([0, 1], [[0.1, 0.9], [0.2, 0.8]], {}, "column alone"),
        ([0, 1], [0.1], {}, "one of each"),
        ([0, 1], ["low", "high"], {}, "one number for each"),
        ([0, 1], [0.1, 0.9], {"goal": {"recall": 0.9, "best": "f1"}}, "A goal is one of"),
    ],
)
def test_bad_input_is_named(actual, scores, options, said):
    with pytest.raises(cc.InputError, match=said):
        cc.from_scores(actual, scores, **options)


def test_the_pictures_are_in_the_exports_with_names_as_text(tmp_path):
    truth, scores = cases(6)
    report = cc.from_scores(truth, pd.Series(scores, name="<b>&"))
    texts = set(ElementTree.parse(report.save(tmp_path / "r.svg")).getroot().itertext())
    assert {"ROC curve", "Precision-recall curve", "<b>&"} <= texts
    assert "ROC curve" in report.save(tmp_path / "r.html").read_text()


def test_the_command_is_exact_and_gates_on_the_areas(tmp_path, capfd):
    truth, scores = cases(7, 3000, 15)
    pd.DataFrame({"label": truth, "score": scores}).to_csv(tmp_path / "run.csv", index=False)
    area, command = roc_auc_score(truth, scores), ["report", str(tmp_path / "run.csv"), "--format", "json"]
    assert main([*command, "--goal", "recall=90%", "--fail-under", f"auc={area - 1e-9}"]) == 0
    found = json.loads(capfd.readouterr().out)["scores"]
    assert (found["auc"]["value"], found["choice"]["counts"][1][1]) == (pytest.approx(area), np.ceil(0.9 * truth.sum()))
    assert main([*command, "--fail-under", f"average_precision={average_precision_score(truth, scores) + 1e-9}"]) == 1


def test_no_threshold_keeps_a_recall_that_unscored_positives_rule_out():
    truth, scores = np.repeat([1, 0], 100), np.r_[[np.nan] * 30, np.linspace(0.6, 0.9, 70), [0.1] * 100]
    found = cc.from_scores(truth, scores, goal={"recall": 0.9}).scores
    assert (found.choice, found.safe_choice) == (None, None)
    assert "the most is 70.0%" in found.summary
    assert cc.from_scores(truth, scores, goal={"recall": 0.35}).scores.choice.counts[1] == [35, 35]


@pytest.mark.parametrize("unit", [None, list(range(8)) * 5])
def test_a_group_without_any_score_opens_and_is_stored(unit):
    scores = [0.2, 0.8] * 15 + [None] * 10
    whole = cc.from_scores([0, 1] * 20, scores, by=["scored"] * 30 + ["silent"] * 10, unit=unit)
    assert [group.total for group in reopened(whole).groups] == [30, 0]
    silent = cc.Report(opened(urlsplit(whole.link()).query).viewed(group="silent"))
    assert (reopened(silent).unanswered, silent.scores) == ([5, 5], None)


def test_the_histogram_has_a_rare_class_s_true_shape_and_the_threshold_in_place():
    random = np.random.default_rng(32)
    rare, rest = random.uniform(0.05, 1, 50), random.beta(1, 60, 20_000)
    report = cc.from_scores([1] * 50 + [0] * 20_000, np.r_[rare, rest], threshold=0.6)
    plot = spread_of_scores(opened(urlsplit(report.link()).query).run.scores, ("1", "0"))
    assert (plot.ticks_across[0].text, plot.ticks_across[-1].text, plot.mark) == ("0", "1", (60, None))
    heights = [100 - float(point.split(",")[1]) for point in plot.lines["main"].split()[1:-1:2]]
    expected = np.histogram(rare, len(heights), (0, 1))[0]
    assert np.divide(heights, sum(heights)) == pytest.approx(expected / 50, abs=0.021)
