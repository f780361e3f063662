"""Ordered ratings in every output. The counts are made up."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

import confusion_calculator as cc
from confusion_calculator.answers.figures import headline
from confusion_calculator.codecs.request import scenario_from
from confusion_calculator.report.report import build_report
from confusion_calculator.report.working import working
from tests.support import report

THREE, WORDS = [[12, 5, 0], [4, 10, 5], [0, 4, 12]], ["low", "medium", "high"]
LENIENT, GAPPED = [[20, 15, 0, 0], [1, 20, 12, 0], [0, 1, 20, 14], [0, 0, 1, 30]], [1, 2, 4, 5]


def cases(counts, names):
    return [
        np.array(names)[side] for side in np.divmod(np.repeat(np.arange(np.size(counts)), np.ravel(counts)), len(names))
    ]


def test_numbers_are_as_far_apart_as_their_values():
    actual, predicted = cases(LENIENT, GAPPED)
    found = cc.from_predictions(actual, predicted)
    expected = cohen_kappa_score(actual, predicted, labels=range(1, 6), weights="quadratic")
    assert found.overall.kappa_quadratic.value == approx(expected)
    assert found.ratings.within_one_step.value == approx(np.mean(abs(predicted - actual) <= 1))
    assert found.ratings.mean_signed_difference.value == approx(np.mean(predicted - actual))
    assert "It rates higher than the reference, towards class 5" in found.summary
    assert "at 0, 1, 3 and 4 steps" in found.methods


def test_a_falling_scale_says_the_same():
    rising = report(LENIENT, labels=list("1245"))
    falling = report(np.flip(LENIENT).tolist(), labels=list("5421"))
    assert falling["summary"].partition("within one step")[2] == rising["summary"].partition("within one step")[2] != ""


def test_common_words_take_their_own_order():
    found = cc.from_predictions(*cases(THREE, WORDS))
    assert (found.labels, found.counts) == (WORDS, THREE)
    assert "Quadratic weighted kappa is 0.727" in found.summary


def test_a_made_up_order_gives_no_weighted_kappa_until_one_is_given():
    names = ["VF", "F", "M"]
    actual, predicted = cases(THREE, names)
    unknown = cc.from_predictions(actual, predicted, population={"of": "actual", "sizes": [1, 1, 1]})
    for overall in (unknown.overall, unknown.population.overall):
        assert "“order”" in overall.kappa_quadratic.reason
        assert overall.kappa.defined
    assert unknown.ratings is None
    given = (
        cc.from_predictions(actual, predicted, order=names),
        cc.from_predictions(pd.Categorical(actual, names, ordered=True), predicted),
        cc.from_counts(unknown.counts, unknown.labels, order=names),
        cc.from_counts(THREE, order=names),
    )
    for found in given:
        assert found.overall.kappa_quadratic.value == approx(
            cohen_kappa_score(actual, predicted, labels=names, weights="quadratic")
        )
        assert "scale_agreement" in found.findings
    with pytest.raises(cc.InputError, match="unclear which order compare is in"):
        cc.from_counts(unknown.counts, unknown.labels, order=names, compare={"counts": unknown.counts})
    for wrong in (names[:2], "VF", [*names, "F"]):
        with pytest.raises(cc.InputError, match="order"):
            cc.from_predictions(actual, predicted, order=wrong)
        with pytest.raises(cc.InputError, match="order"):
            cc.from_counts(THREE, names, order=wrong)


@pytest.mark.parametrize(
    ("labels", "ordered", "is_scale"),
    [("123", None, True), ("012", None, False), ("012", True, True), ("abc", None, False), ("213", None, False)],
)
def test_only_a_known_scale_is_headlined_as_one(labels, ordered, is_scale):
    body = {"counts": THREE, "labels": list(labels), "ordered": ordered}
    keys = {figure.metric.key for figure in headline(scenario_from(body))}
    assert (keys >= {"kappa_quadratic", "within_one_step", "mean_signed_difference"}) is is_scale
    assert ("ratings" in report(**body)) is is_scale
    assert report(**body)["overall"]["kappa_quadratic"]["value"] == approx(0.727, abs=5e-4)


def test_two_classes_need_no_order():
    overall = report([[5, 1], [2, 7]], ordered=False)["overall"]
    assert overall["kappa_linear"]["value"] == overall["kappa"]["value"]


def test_a_comparison_puts_a_further_class_in_its_place():
    other = np.array([[9, 3, 0, 0, 0], [1, 9, 2, 0, 0], [0, 2, 9, 1, 0], [0, 0, 3, 9, 1], [0, 0, 0, 2, 9]])
    found = report(LENIENT, labels=list("1245"), compare={"counts": other.tolist(), "labels": list("12345")})
    before = found["overall"]["kappa_quadratic"]["value"]
    after = cohen_kappa_score(*cases(other, range(1, 6)), weights="quadratic")
    assert found["comparison"]["overall"]["kappa_quadratic"]["value"] == approx(after - before)


@pytest.mark.parametrize(
    ("key", "weights"), [("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")]
)
def test_a_kappas_standard_error_is_in_every_output(key, weights, tmp_path):
    expected = cohens_kappa(np.array(THREE), wt=weights).std_kappa
    found = cc.from_counts(THREE, WORDS)
    error = found.to_dict()["overall"][key]["standard_error"]
    assert error == approx(expected)
    results = build_report(scenario_from({"counts": THREE, "labels": WORDS})).results
    assert f"standard error of {expected:.3f}" in working(results, f"overall.{key}").figure.note
    for suffix, text in (
        ("md", f"{expected:.3f}"),
        ("tex", f"{expected:.3f}"),
        ("html", f"standard error {expected:.3f}"),
        ("csv", repr(error)),
    ):
        assert text in found.save(tmp_path / f"out.{suffix}").read_text("utf-8")


def test_a_ratings_working_has_its_counts():
    results = build_report(scenario_from({"counts": LENIENT, "labels": list("1245")}), brief=True).results
    assert working(results, "ratings.within_one_step").numbers == "121 / 134"
    assert working(results, "ratings.mean_signed_difference").numbers == "(53 − 4) / 134"
