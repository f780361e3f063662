"""Classes on a scale: the weighted kappas, their standard errors, and the two figures for ratings."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from confusion_calculator.analyses.comparison.differences import compare, difference
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix, default_labels
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.designs.stratified import StratifiedSample
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.metrics import measure_sample
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import mean_signed_difference, within_one_step
from confusion_calculator.stats.sampling import RandomSample
from confusion_calculator.stats.scale import Scale, Unordered
from confusion_calculator.stats.tally import Tally
from tests.support import any_counts, random_matrices

LEVEL = Level()
POWERS = {"kappa_linear": 1, "kappa_quadratic": 2}
RATED = [[20, 6, 1, 0], [3, 25, 4, 2], [0, 2, 30, 9], [1, 0, 4, 18]]
GAPPED = [1, 2, 4, 5]


def overall(counts, order=None):
    return measure_sample(RandomSample(Tally(counts, order=order), LEVEL), default_labels(len(counts))).overall


def sample(counts, order=None, level=LEVEL):
    return RandomSample(Tally(counts, order=order), level)


def cases(counts, positions):
    actual, predicted = np.divmod(np.repeat(np.arange(np.size(counts)), np.ravel(counts)), len(counts))
    return np.array(positions)[actual], np.array(positions)[predicted]


@pytest.mark.parametrize("counts", [RATED, *random_matrices(12, least=1)])
def test_kappas_and_their_standard_errors_agree_with_statsmodels(counts):
    positions = np.random.default_rng(len(counts)).choice(40, len(counts), replace=False) / 4 - 3
    gaps = np.abs(positions - positions[:, None])
    plain, placed = overall(counts), overall(counts, Scale.of(positions.tolist()))
    table = np.array(counts)
    pairs = [
        (plain["kappa"], cohens_kappa(table)),
        (placed["kappa"], cohens_kappa(table)),
        (plain["kappa_linear"], cohens_kappa(table, wt="linear")),
        (plain["kappa_quadratic"], cohens_kappa(table, wt="quadratic")),
        *((placed[key], cohens_kappa(table, weights=(gaps / gaps.max()) ** power)) for key, power in POWERS.items()),
    ]
    for figure, expected in pairs:
        assert (figure.value, figure.standard_error) == approx((expected.kappa, expected.std_kappa), rel=1e-9)


def test_only_the_kappas_have_a_standard_error():
    found = measure_sample(RandomSample(Tally(RATED), LEVEL), default_labels(4))
    assert {metric.key for _, metric, figure in found if figure.standard_error is not None} == {"kappa", *POWERS}


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_a_rating_that_nobody_used_keeps_its_place(weights):
    expected = cohen_kappa_score(*cases(RATED, GAPPED), labels=[1, 2, 3, 4, 5], weights=weights)
    padded = np.insert(np.insert(RATED, 2, 0, axis=0), 2, 0, axis=1).tolist()
    figure = overall(RATED, Scale.of(GAPPED))[f"kappa_{weights}"]
    assert figure.value == approx(expected)
    assert figure.numbers == approx(overall(padded)[f"kappa_{weights}"].numbers)


def test_a_scale_is_the_same_in_any_unit_and_any_order_of_the_grid():
    mixed = [2, 0, 3, 1]
    shuffled = np.array(RATED)[np.ix_(mixed, mixed)].tolist()
    scale, tenths = Scale.of(GAPPED), Scale.of([(GAPPED[i] - 3) / 10 for i in mixed])
    for key in POWERS:
        assert overall(shuffled, tenths)[key].numbers == approx(overall(RATED, scale)[key].numbers)
        terms = OVERALL_METRICS[key].terms
        assert terms(Tally(shuffled, order=tenths)) == approx(terms(Tally(RATED, order=scale)))
    for figure in (within_one_step, mean_signed_difference):
        assert figure(sample(shuffled, tenths)).numbers == approx(figure(sample(RATED, scale)).numbers)
    assert overall(RATED, Scale.of([10, 20, 30, 40])) == overall(RATED)


def test_real_use_and_differences_follow_the_scale():
    scale, matrix, sizes = Scale.of(GAPPED), Matrix.of(RATED), [5, 1, 1, 3]
    actual, predicted = cases(RATED, GAPPED)
    weights = np.repeat(np.divide(sizes, matrix.row_totals), matrix.row_totals)
    options = {"labels": [1, 2, 3, 4, 5], "weights": "quadratic"}
    real = StratifiedSample(matrix, "actual", sizes, 1.0, LEVEL, scale)
    expected = cohen_kappa_score(actual, predicted, sample_weight=weights, **options)
    assert measure_sample(real, matrix.labels).overall["kappa_quadratic"].value == approx(expected)
    for figure, scores in (
        (within_one_step, abs(predicted - actual) <= 1),
        (mean_signed_difference, predicted - actual),
    ):
        means = [
            stats.sem(scores[actual == rating]) * size / sum(sizes) for rating, size in zip(GAPPED, sizes, strict=True)
        ]
        assert figure(real).value == approx(np.average(scores, weights=weights))
        assert figure(real).standard_error == approx(math.hypot(*means))

    better = (np.array(RATED) + 30 * np.eye(4, dtype=int)).tolist()
    gain = cohen_kappa_score(*cases(better, GAPPED), **options) - cohen_kappa_score(actual, predicted, **options)
    found = compare(Compared(Run.of(matrix), Run.of(Matrix.of(better))), Settings(), scale)
    assert found.differences.overall["kappa_quadratic"].value == approx(gain)


def test_without_an_order_only_the_figures_that_need_one_are_undefined():
    order, matrix = Unordered("give the order"), Matrix.of(RATED)
    real = StratifiedSample(matrix, "predicted", [1, 2, 3, 4], 1.0, LEVEL, order)
    for drawn in (sample(RATED, order), real):
        found = measure_sample(drawn, matrix.labels).overall
        assert {key: f.reason for key, f in found.items() if not f.defined} == dict.fromkeys(POWERS, "give the order")
        assert within_one_step(drawn).reason == mean_signed_difference(drawn).reason == "give the order"
    differences = compare(Compared(Run.of(matrix), Run.of(matrix)), Settings(), order).differences.overall
    assert "give the order" in differences["kappa_linear"].reason


@pytest.mark.parametrize(
    ("positions", "step"),
    [([1, 1.0], None), ([1], None), ([1, math.nan], None), ([0, 1e-30, 1], None), ([1, 2], 0), ([1, 2, 3], None)],
)
def test_a_scale_that_cannot_be_is_refused(positions, step):
    with pytest.raises(InputError) as error:
        Tally([[1, 2], [3, 4]], order=Scale.of(positions, step))
    assert error.value.field == "order"


@pytest.mark.parametrize(("exact", "method"), [(False, "wilson"), (True, "beta")])
def test_agreement_within_one_step_is_a_proportion(exact, method):
    actual, predicted = cases(RATED, GAPPED)
    hits = (abs(predicted - actual) <= 1).sum()
    expected = hits / len(actual), *proportion_confint(hits, len(actual), method=method)
    assert within_one_step(sample(RATED, Scale.of(GAPPED), Level(exact=exact))).numbers == approx(expected)


def test_what_counts_as_one_step():
    assert within_one_step(sample(RATED, Scale.of([0, 0.33, 0.67, 1]))) == within_one_step(sample(RATED))
    assert within_one_step(sample(RATED, Scale.of([1, 3, 5, 7], step=1))).value == np.trace(RATED) / np.sum(RATED)
    assert not within_one_step(sample([[5, 1], [2, 7]])).defined


def test_the_signed_difference_is_predicted_minus_actual_with_a_paired_interval():
    counts = (np.array(RATED) * 1000).tolist()
    actual, predicted = cases(counts, GAPPED)
    expected = np.mean(predicted - actual), *stats.ttest_rel(predicted, actual).confidence_interval()
    assert mean_signed_difference(sample(counts, Scale.of(GAPPED))).numbers == approx(expected, rel=1e-3)


@given(any_counts, st.data())
def test_every_interval_on_a_scale_is_sound(counts, data):
    size = len(counts)
    place = st.sampled_from([-3, 0, 0.001, 0.5, 1, 2, 3, 10, 1e6])
    scale = Scale.of(data.draw(st.lists(place, min_size=size, max_size=size, unique=True)))
    samples = [sample(counts, scale)]
    if any(map(any, counts)):
        sizes = [data.draw(st.sampled_from([1, 1e-9, 99])) * any(row) for row in counts]
        samples.append(StratifiedSample(Matrix.of(counts), "actual", sizes, 1.0, LEVEL, scale))
    for drawn in samples:
        lean = mean_signed_difference(drawn)
        figures = [(within_one_step(drawn), 0, 1), (lean, -scale.span, scale.span)]
        figures.append((difference(lean, lean, 2 * scale.span), -2 * scale.span, 2 * scale.span))
        if drawn.tally.total:
            figures += [(measure_sample(drawn, default_labels(size)).overall[key], -1, 1) for key in POWERS]
        for figure, bottom, top in figures:
            if figure.defined:
                assert bottom <= figure.low <= figure.value <= figure.high <= top
                assert figure.low < figure.high
                assert 0 <= (figure.standard_error or 0) < math.inf


def test_near_misses_give_an_interval_near_the_usual_width():
    counts = 18 * np.eye(5, dtype=int) + np.eye(5, k=1, dtype=int) + np.eye(5, k=-1, dtype=int)
    figure, usual = overall(counts.tolist())["kappa_quadratic"], cohens_kappa(counts, wt="quadratic")
    assert 1 < (figure.high - figure.low) / (usual.kappa_upp - usual.kappa_low) < 1.6
