"""Intervals against SciPy and statsmodels, and the properties that every metric in the catalogue must have."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from confusion_calculator.stats import gradients
from confusion_calculator.stats.binomial import binomial_tail, cases_for_margin, clopper_pearson
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.metrics import CATALOGUE
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.tally import Tally
from tests.support import BIGGEST, any_counts, estimates, limits, random_matrices, report

PROPORTIONS = {
    "precision": ("tp", "fp"),
    "recall": ("tp", "fn"),
    "specificity": ("tn", "fp"),
    "npv": ("tn", "fn"),
    "false_positive_rate": ("fp", "tn"),
    "false_negative_rate": ("fn", "tp"),
    "false_discovery_rate": ("fp", "tp"),
    "false_omission_rate": ("fn", "tn"),
}
options = st.fixed_dictionaries(
    {
        "confidence": st.sampled_from([0.95, 0.9, 0.99, 0.5, 1e-9, 1 - 1e-12]),
        "interval": st.sampled_from(["wilson", "exact"]),
        "beta": st.sampled_from([1, 2, 0.001, 1000]),
    }
)


def assert_sound(found, span=lambda metric: (metric.bottom, metric.top)):
    assert {key for _, key, _ in estimates(found)} >= CATALOGUE.keys()
    for scope, key, figure in estimates(found):
        if key == "size":
            continue
        if not figure["defined"]:
            assert figure["reason"]
            assert limits(figure) == (None, None)
            assert figure["value"] == (None if CATALOGUE[key].style == "ratio" else 0)
            continue
        bottom, top = span(CATALOGUE[key])
        assert bottom <= figure["low"] <= figure["value"] <= figure["high"] <= top, (scope, key)
        assert figure["low"] < figure["high"] or figure["method"] == "Fixed by the class sizes", (scope, key)
        assert all(math.copysign(1, number) == 1 for number in (figure["value"], *limits(figure)) if number == 0)


@given(any_counts, options)
def test_every_interval_is_sound_and_repeatable(counts, chosen):
    found = report(counts, **chosen)
    assert_sound(found)
    assert found == report(counts, **chosen)


@given(any_counts, options, st.sampled_from(["actual", "predicted"]), st.data())
def test_every_reweighted_interval_is_sound(counts, chosen, of, data):
    strata = counts if of == "actual" else list(zip(*counts, strict=True))
    size = st.sampled_from([0, 1, 3.5, 1e-12, 1e18, 99])
    sizes = [data.draw(size) if any(stratum) else 0 for stratum in strata]
    if any(sizes):
        found = report(counts, population={"of": of, "sizes": sizes}, **chosen)["population"]
        assert_sound(found)
        assert all(figure["standard_error"] >= 0 for _, _, figure in estimates(found) if figure["defined"])


@given(any_counts, options, st.randoms(use_true_random=False))
def test_every_difference_is_sound(counts, chosen, random):
    other = [random.sample(row, len(row)) for row in counts]
    found = report(counts, compare={"counts": other}, **chosen)["comparison"]
    assert_sound(found, lambda metric: (metric.bottom - metric.top, metric.top - metric.bottom))


@given(any_counts, st.sampled_from(["wilson", "exact"]))
def test_equal_metrics_have_equal_intervals(counts, interval):
    found = report(counts, interval=interval)
    overall, averages = found["overall"], found["averages"]
    for figure in (averages["weighted"]["recall"], *(averages["micro"][key] for key in ("precision", "recall", "f1"))):
        assert limits(figure) == limits(overall["accuracy"])
    for row in (*found["classes"], *averages.values()):
        assert row["f_beta"] == row["f1"]
    if all(row["support"] for row in found["classes"]):
        assert averages["macro"]["recall"] == overall["balanced_accuracy"]
        if len(counts) == 2:
            assert overall["kappa"] == overall["kappa_linear"] == overall["kappa_quadratic"]
            assert averages["macro"]["specificity"] == overall["balanced_accuracy"]
            assert limits(found["classes"][0]["recall"]) == limits(found["classes"][1]["specificity"])


@pytest.mark.parametrize("counts", list(random_matrices(8, least=1)))
def test_intervals_narrow_with_more_cases_and_less_confidence(counts):
    usual, surer = report(counts), report(counts, confidence=0.99)
    larger = report((np.array(counts) * 100).tolist())
    for (_, key, a), (_, _, b), (_, _, c) in zip(*map(estimates, (larger, usual, surer)), strict=True):
        assert a["high"] - a["low"] < b["high"] - b["low"] < c["high"] - c["low"], key


def test_a_perfect_matrix_keeps_a_real_width():
    for _, key, figure in estimates(report([[5, 0], [0, 5]])):
        assert not figure["defined"] or figure["high"] - figure["low"] > 0.15, key


@pytest.mark.parametrize("counts", list(random_matrices(12)))
@pytest.mark.parametrize(("interval", "method", "confidence"), [("wilson", "wilson", 0.95), ("exact", "beta", 0.87)])
def test_proportions_agree_with_statsmodels(counts, interval, method, confidence):
    found = report(counts, interval=interval, confidence=confidence)
    for row in found["classes"]:
        for key, (hits, misses) in PROPORTIONS.items():
            if row[key]["defined"]:
                expected = proportion_confint(row[hits], row[hits] + row[misses], 1 - confidence, method)
                assert limits(row[key]) == approx(expected, abs=1e-10)
    test = stats.binomtest(np.trace(counts), np.sum(counts), np.sum(counts, axis=1).max() / np.sum(counts), "greater")
    assert found["baseline_p_value"] == approx(test.pvalue, rel=1e-9)


@pytest.mark.parametrize("counts", list(random_matrices(12, least=3, size=2)))
def test_ratios_and_youden_agree_with_statsmodels(counts):
    (tp, fn), (fp, tn) = counts
    row = report(counts)["classes"][0]
    assert limits(row["odds_ratio"]) == approx(Table2x2(counts).oddsratio_confint())
    assert limits(row["lr_positive"]) == approx(Table2x2(counts).riskratio_confint())
    assert limits(row["lr_negative"]) == approx(Table2x2([[fn, tp], [tn, fp]]).riskratio_confint())
    assert limits(row["youden_j"]) == approx(confint_proportions_2indep(tp, tp + fn, fp, fp + tn, method="newcomb"))
    jaccard = proportion_confint(tp, tp + fp + fn, method="wilson")
    assert limits(row["f1"]) == approx([2 * limit / (1 + limit) for limit in jaccard])


def test_ratios_stay_sensible_with_a_zero_cell():
    row = report([[20, 0], [4, 16]])["classes"][0]
    assert (row["lr_negative"]["value"], row["lr_negative"]["low"]) == (0, 0)
    most_missed = proportion_confint(0, 20, method="wilson")[1]
    assert most_missed / (16 / 20) < row["lr_negative"]["high"] < most_missed / (12 / 20)
    assert 1.5 < row["lr_positive"]["low"] < 5 == row["lr_positive"]["value"] < row["lr_positive"]["high"] < 15
    assert row["odds_ratio"]["value"] is None


@pytest.mark.parametrize("counts", list(random_matrices(6, least=1)))
@pytest.mark.parametrize(
    ("key", "weights"), [("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")]
)
def test_large_sample_kappa_limits_agree_with_statsmodels(counts, key, weights):
    counts = np.array(counts) * 10**5
    figure, expected = report(counts.tolist())["overall"][key], cohens_kappa(counts, wt=weights)
    assert (figure["high"] - figure["low"]) / 2 == approx(1.959964 * expected.std_kappa, rel=1e-3)


@pytest.mark.parametrize("counts", list(random_matrices(4, least=1)))
def test_every_slope_is_the_derivative_of_its_value(counts):
    base = np.array(counts) * 10**8
    shares = gradients.Shares(base / base.sum(), Tally(base.tolist(), 2.0))
    found = {("overall", key): metric.gradient(shares) for key, metric in OVERALL_METRICS.items() if metric.gradient}
    for key in AVERAGED:
        found["macro", key] = shares.mean(key, shares.tally.in_use)
        found["weighted", key] = shares.mean(key, None)
    nudge = np.random.default_rng(1).integers(-1000, 1000, base.shape)
    nudge[0, 0] -= nudge.sum()
    before, after = (
        {(s, k): f["value"] for s, k, f in estimates(report(m.tolist(), beta=2))} for m in (base, base + nudge)
    )
    for place, gradient in found.items():
        assert gradient.value == approx(before[place]), place
        assert (gradient.by_cell * nudge).sum() / base.sum() == approx(after[place] - before[place], rel=1e-3, abs=0), (
            place
        )


@pytest.mark.parametrize(("hits", "total"), [(1000, 10**9), (999, 10**9), (1000, BIGGEST), (3, 10**19)])
def test_exact_limits_for_rare_events_match_the_poisson_limits(hits, total):
    expected = stats.chi2.ppf(0.025, 2 * hits) / 2 / total, stats.chi2.ppf(0.975, 2 * hits + 2) / 2 / total
    assert clopper_pearson(hits, total - hits, 0.025) == approx(expected, rel=1e-5, abs=0)


def test_the_exact_test_holds_at_the_largest_counts():
    assert binomial_tail(2 * 10**16 + 2 * 10**8, 4 * 10**16, 1, 2) == approx(stats.norm.sf(2), rel=1e-6)
    assert binomial_tail(10**17 - 2, 10**17, 10**17 - 9, 10**17) == approx(stats.poisson.cdf(2, 9), rel=1e-6)


@pytest.mark.parametrize("share", [0, 0.5, 0.83, 0.99, 1])
@pytest.mark.parametrize("margin", [0.01, 0.05, 0.2])
def test_the_cases_needed_are_the_fewest_that_reach_the_margin(share, margin):
    cases = cases_for_margin(share, margin, 1.959963984540054)
    widths = [np.diff(proportion_confint(share * n, n, method="wilson"))[0] for n in (cases - 1, cases)]
    assert widths[0] > 2 * margin >= widths[1]
