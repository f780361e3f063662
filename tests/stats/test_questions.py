"""Real use, comparison and the true rate."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import optimize
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from confusion_calculator.core.errors import InputError
from tests.support import estimates, limits, random_matrices, report

A, B = [[63, 17], [16, 104]], [[68, 12], [13, 107]]


@pytest.mark.parametrize("counts", list(random_matrices(10)))
@pytest.mark.parametrize(("of", "axis"), [("actual", 1), ("predicted", 0)])
def test_the_samples_own_sizes_change_no_value(counts, of, axis):
    found = report(counts, population={"of": of, "sizes": np.sum(counts, axis=axis).tolist()})
    adjusted = {(scope, key): figure["value"] for scope, key, figure in estimates(found["population"])}
    assert all(adjusted[scope, key] == figure["value"] for scope, key, figure in estimates(found))


def test_uncertainty_follows_the_counts_and_not_the_unit_of_the_sizes():
    small, large = (report(A, population={"of": "actual", "sizes": [n, 99 * n]})["population"] for n in (0.01, 1e9))
    assert limits(small["classes"][0]["precision"]) == approx(limits(large["classes"][0]["precision"]))
    assert limits(small["classes"][0]["recall"]) == approx(limits(report(A)["classes"][0]["recall"]))


def test_uncertainty_survives_a_class_without_errors():
    found = report([[45, 5], [0, 50]], population={"of": "actual", "sizes": [1, 999]})["population"]
    precision = found["classes"][0]["precision"]
    assert precision["value"] == 1
    # No false alarm in 50 leaves a rate of up to 7%, which would swamp one case in a thousand.
    assert precision["low"] < 0.02
    assert found["overall"]["accuracy"]["low"] < 0.95
    assert found["overall"]["accuracy"]["standard_error"] > 0.005


def test_a_class_with_weight_but_no_cases_is_refused():
    with pytest.raises(InputError, match="Class 2 has a size but no actual cases") as error:
        report([[5, 1], [0, 0]], population={"of": "actual", "sizes": [1, 1]})
    assert error.value.field == "population.sizes[1]"


def test_natural_frequencies():
    found = report([[80, 20], [55, 935]], labels=["Ill", "Well"], population={"of": "actual", "sizes": [1, 99]})
    assert "Of 1,000 cases it flags about 63 as Ill, and 8 of those are real" in found["population"]["summary"]


def test_differences_are_second_minus_first_with_newcombes_limits():
    found = report(A, compare={"counts": B})["comparison"]
    assert found["overall"]["accuracy"]["value"] == approx(0.04)
    assert limits(found["overall"]["accuracy"]) == approx(confint_proportions_2indep(175, 200, 167, 200, "newcomb"))
    assert limits(found["classes"][0]["recall"]) == approx(confint_proportions_2indep(68, 80, 63, 80, "newcomb"))


def test_without_the_pairing_only_a_range_of_p_is_given():
    found = report(A, compare={"counts": B})["comparison"]
    assert found["mcnemar_p_value"] is None
    assert found["mcnemar_p_value_range"] == [approx(0.008, abs=5e-4), approx(0.36, abs=5e-3)]
    assert "independent samples" in found["summary"]
    assert report(A, compare={"counts": [[68, 12], [13, 108]]})["comparison"]["mcnemar_p_value_range"] is None


def test_the_range_of_p_is_that_of_every_possible_pairing():
    first, second = [[9, 1], [7, 5]], [[7, 3], [1, 11]]
    p_values = []
    for both in itertools.product(range(6, 8), range(4, 6)):
        p_values.append(mcnemar([[0, 14 - sum(both)], [18 - sum(both), 0]]).pvalue)
    found = report(first, compare={"counts": second})["comparison"]["mcnemar_p_value_range"]
    assert found == approx([min(p_values), max(p_values)])


@pytest.mark.parametrize(("losses", "gains"), [(0, 8), (3, 11), (25, 33)])
def test_paired_cases_get_mcnemar_and_a_score_interval(losses, gains):
    paired = {"only_first_right": losses, "only_second_right": gains}
    found = report(A, compare={"counts": B, "paired": paired})["comparison"]
    assert found["mcnemar_p_value"] == approx(mcnemar([[0, losses], [gains, 0]]).pvalue)
    assert found["averages"]["micro"]["f1"] == found["overall"]["accuracy"]
    observed = np.array([losses, gains, 200 - losses - gains])
    for limit in limits(found["overall"]["accuracy"]):
        # At a score limit, the best-fitting model with that difference has a Pearson statistic of z squared.
        def shares(lost, limit=limit):
            return np.array([lost, lost + limit, 1 - 2 * lost - limit])

        bounds = max(0, -limit) + 1e-12, (1 - limit) / 2 - 1e-12
        fit = optimize.minimize_scalar(lambda x: -observed @ np.log(shares(x)), bounds=bounds, options={"xatol": 1e-12})
        expected = 200 * shares(fit.x)
        assert ((observed - expected) ** 2 / expected).sum() == approx(3.841459, rel=1e-4)


def test_a_pairing_that_cannot_be_is_refused():
    with pytest.raises(InputError, match="do not fit"):
        report(A, compare={"counts": B, "paired": {"only_first_right": 26, "only_second_right": 34}})


def test_classes_are_matched_by_name():
    turned = {"counts": [[107, 13], [12, 68]], "labels": ["routine", "Urgent"]}
    plain, matched = (report(A, labels=["Urgent", "Routine"], compare=other) for other in ({"counts": B}, turned))
    assert plain == matched
    with pytest.raises(InputError, match="matched by name"):
        report(A, labels=["Urgent", "Routine"], compare={"counts": B, "labels": ["Urgent", "Other"]})


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (A, B, "It is too close to call between A and B."),
        (A, [[78, 2], [3, 117]], "B is better"),
        ([[78, 2], [3, 117]], A, "A is better"),
        ([[20, 80], [10, 9890]], [[90, 10], [400, 9500]], "It is a trade: A is more accurate"),
        (A, A, "A and B have the same counts."),
        (A, [[0, 0], [0, 0]], "B has no cases yet."),
    ],
)
def test_the_verdict(first, second, verdict):
    assert report(first, compare={"counts": second})["comparison"]["summary"].startswith(verdict)


def test_the_true_rate_is_rogan_and_gladens_for_the_positive_class():
    counts, flagged = [[176, 24], [48, 752]], {"count": 600, "of": 5000}
    assert report(counts, flagged=flagged)["true_rate"]["value"] == approx((0.12 - 0.06) / (0.88 - 0.06))
    other = report(counts, positive="Class 2", flagged={"count": 4400, "of": 5000})
    assert other["true_rate"]["value"] == approx(1 - (0.12 - 0.06) / (0.88 - 0.06))


@pytest.mark.parametrize(
    ("counts", "flagged", "defined", "words"),
    [
        ([[27, 23], [24, 26]], 500, False, "too near chance"),
        ([[5, 45], [45, 5]], 500, False, "swapped labels"),
        ([[900, 100], [200, 800]], 20, False, "could hardly produce"),
        ([[700, 300], [20, 980]], 950, False, "could hardly produce"),
        ([[900, 100], [200, 800]], 195, True, "cut off at the edge"),
        ([[9, 1], [0, 0]], 500, False, "both classes"),
    ],
)
def test_a_true_rate_that_cannot_be_trusted_says_so(counts, flagged, defined, words):
    found = report(counts, flagged={"count": flagged, "of": 1000})
    assert found["true_rate"]["defined"] is defined
    assert words in found["true_rate_summary"]


def test_pooled_strata_are_no_surer_than_their_own_cases():
    # Of the 24 cases in two equal strata, 2 are false positives, and both come from one of them.
    counts = [[12, 0, 0], [2, 10, 0], [0, 0, 12]]
    body = report(counts, interval="exact", population={"of": "actual", "sizes": [1, 1, 1]})
    low, high = proportion_confint(2, 24, method="beta")
    assert limits(body["population"]["classes"][0]["false_positive_rate"]) == approx((low, high))
