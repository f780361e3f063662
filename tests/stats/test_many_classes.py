"""Averages over many small classes."""

import numpy as np
import pytest
from pytest import approx

from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.core.matrix import Matrix, default_labels
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.designs.stratified import StratifiedSample
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.jackknife import corrections
from confusion_calculator.stats.metrics import measure_sample
from confusion_calculator.stats.sampling import RandomSample
from confusion_calculator.stats.tally import Tally
from scripts.simulation.populations import Population

LEVEL = Level()
COUNTS = np.array([[5, 2, 0, 1], [1, 4, 2, 0], [0, 1, 3, 1], [2, 0, 1, 6]])


def class_terms(table):
    """Each class's part of each average, straight from the definitions, with a beta of 2."""
    hits, actual, predicted, total = table.diagonal(), table.sum(axis=1), table.sum(axis=0), table.sum()
    ratios = {
        "precision": hits / predicted,
        "recall": hits / actual,
        "specificity": 1 - (predicted - hits) / (total - actual),
        "f1": 2 * hits / (actual + predicted),
        "f_beta": 5 * hits / (4 * actual + predicted),
    }
    weights = {"macro": 1 / len(table), "weighted": actual / total}
    return {f"{average} {key}": ratios[key] * weight for average, weight in weights.items() for key in ratios}


@pytest.mark.parametrize("of", [None, "actual", "predicted"])
def test_the_bias_is_that_of_leaving_out_each_case_in_turn(of):
    sizes, axis = np.array([4.0, 1, 2, 3]), {None: None, "actual": 1, "predicted": 0}[of]
    strata = np.broadcast_to(COUNTS.sum(axis=axis, keepdims=True), COUNTS.shape)

    def terms(table):
        return class_terms(table / table.sum(axis=axis, keepdims=True) * (np.expand_dims(sizes, axis) if of else 1))

    whole = terms(COUNTS)
    biases = dict.fromkeys(whole, 0)
    for cell in map(tuple, np.argwhere(COUNTS)):
        less = COUNTS.copy()
        less[cell] -= 1
        for name, parts in terms(less).items():
            biases[name] += COUNTS[cell] * (1 - 1 / strata[cell]) * (parts - whole[name])

    matrix = Matrix.of(COUNTS.tolist())
    if of:
        sample = StratifiedSample(matrix, of, sizes.tolist(), 2.0, LEVEL)
    else:
        sample = RandomSample(Tally(matrix.counts, 2.0), LEVEL)
    found = corrections(sample.deletions(), 2.0)
    for name, parts in biases.items():
        shared = max(1 - (parts**2).sum() / (parts.sum() ** 2 + 1e-300), 0)
        # The weights of a random sample are not rescaled for the case left out.
        scaled = 1 - 1 / COUNTS.sum() if of is None and name.startswith("weighted") else 1
        assert found[name].bias == approx(parts.sum() * shared * scaled, abs=1e-12), name


def test_the_bias_fades_at_the_largest_counts():
    sample = RandomSample(Tally((COUNTS * 10**15).tolist()), LEVEL)
    assert all(abs(found.bias) < 1e-15 for found in corrections(sample.deletions(), 1.0).values())


def macro_precision(counts):
    sample = RandomSample(Tally(counts.tolist()), LEVEL)
    return measure_sample(sample, default_labels(100)).averages["macro"]["precision"]


def test_a_class_that_was_never_predicted_widens_an_average_by_about_its_own_share():
    counts = 40 * np.eye(100, dtype=int) + 10 * np.roll(np.eye(100, dtype=int), 1, axis=1)
    before = macro_precision(counts)
    counts[:, 1] += counts[:, 0]
    counts[:, 0] = 0
    after = macro_precision(counts)
    assert 0.005 < (after.high - after.low) - (before.high - before.low) < 0.02


def test_like_biases_cancel_in_a_difference():
    table = np.random.default_rng(0).multinomial(500, Population(100, 500, 1, 0.7).shares().ravel()).reshape(100, 100)
    matrix = Matrix.of(table.tolist())
    found = compare(Compared(Run.of(matrix), Run.of(matrix)), Settings())
    alone, gap = (side.averages["weighted"]["precision"] for side in (found.first_metrics, found.differences))
    assert alone.value - alone.low > 3 * (alone.high - alone.value)
    assert gap.high < alone.value - alone.low
