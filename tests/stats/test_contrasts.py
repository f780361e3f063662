"""The tests behind claims, against SciPy and statsmodels."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from confusion_calculator.stats.contrasts import holm, p_value_of_lower_share
from confusion_calculator.stats.hits import Hits
from tests.support import BIGGEST, random_matrices, report


@pytest.mark.parametrize("most", [3, 40, 3000])
def test_fishers_test_is_scipys(most):
    for a, b, c, d in np.random.default_rng(most).integers(0, most, (100, 4)).tolist():
        if a + b and c + d:
            expected = stats.fisher_exact([[a, b], [c, d]], alternative="less").pvalue
            assert p_value_of_lower_share(Hits(a, a + b), Hits(c, c + d)) == approx(expected, rel=1e-9, abs=1e-250)


def test_fishers_test_holds_at_any_size():
    expected = stats.fisher_exact([[199_200, 100_800], [400_000, 200_000]], alternative="less").pvalue
    assert p_value_of_lower_share(Hits(199_200, 300_000), Hits(400_000, 600_000)) == approx(expected, rel=0.01)
    assert p_value_of_lower_share(Hits(0, 3), Hits(BIGGEST // 2, BIGGEST)) == approx(1 / 8)
    assert p_value_of_lower_share(Hits(0, 5000), Hits(BIGGEST - 1, BIGGEST)) == 0
    assert p_value_of_lower_share(Hits(4999, 5000), Hits(1, BIGGEST)) == 1


def test_holms_correction_is_statsmodels():
    p_values = (np.random.default_rng(0).random(12) ** 4).tolist()
    adjusted = holm(dict(enumerate(p_values)), 15)
    assert [adjusted[i] for i in range(12)] == approx(multipletests([*p_values, 1, 1, 1], method="holm")[1][:12])


@pytest.mark.parametrize("counts", [[[15, 85], [0, 900]], *random_matrices(8, least=1)])
def test_the_paired_test_of_the_baseline_is_a_sign_test(counts):
    actual, predicted = np.divmod(np.repeat(np.arange(len(counts) ** 2), np.ravel(counts)), len(counts))
    model, guess = predicted == actual, actual == np.bincount(actual).argmax()
    expected = stats.binomtest(int((model & ~guess).sum()), int((model != guess).sum()), alternative="greater")
    assert report(counts)["baseline_paired_p_value"] == approx(expected.pvalue)


def test_a_tie_for_the_biggest_class_does_not_depend_on_their_order():
    one, other = (report(counts)["baseline_paired_p_value"] for counts in ([[9, 1], [4, 6]], [[6, 4], [1, 9]]))
    assert one == other == approx(stats.binomtest(9, 13, alternative="greater").pvalue)
