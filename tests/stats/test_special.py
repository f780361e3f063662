"""The distributions, against SciPy where it keeps its digits and against mpmath for counts up to 2^53."""

import itertools
import math

import mpmath
import numpy as np
import pytest
from scipy import special as scipys
from scipy import stats

from confusion_calculator.stats import special

ORDINARY = [0.02, 0.5, 1, 1.5, 2, 3, 7.25, 19, 20, 150, 4321.5, 10**5]
HUGE = [999_999, 10**6, 10**9 + 0.5, 10**12, 2**53]
TAILS = [1e-12, 0.0005, 0.025, 0.3, 0.5, 0.95]
FREEDOMS = [0.7, 1, 2, 3.5, 14, 200, 10**5]


def close(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=1e-290)


def integrated(a, b, x):
    """P(X <= x) by integrating the density of the log odds at 40 digits, since mpmath's own series needs a terms."""
    with mpmath.workdps(40):
        a, b, x = map(mpmath.mpf, (a, b, x))
        log_beta, end = mpmath.log(mpmath.beta(a, b)), mpmath.log(x / (1 - x))
        marks = [end - mpmath.sqrt(1 / a + 1 / b) * back for back in (80, 20, 8, 3, 1, 0)]

        def density(t):
            return mpmath.exp(a * t - (a + b) * mpmath.log1p(mpmath.exp(t)) - log_beta)

        return float(mpmath.quad(density, marks, method="gauss-legendre", maxdegree=3))


@pytest.mark.parametrize("a", ORDINARY)
def test_beta_tails_and_quantiles_are_scipys(a):
    for b, tail in itertools.product(ORDINARY, TAILS):
        x = scipys.betaincinv(a, b, tail)
        assert special.beta_quantile(a, b, tail) == close(x)
        assert special.beta_quantile(a, b, tail, upper=True) == close(scipys.betainccinv(a, b, tail))
        if 1e-290 < x < 0.999:
            assert special.beta_below(a, b, x, 1 - x) == close(scipys.betainc(a, b, x))
            assert special.beta_below(b, a, 1 - x, x) == close(scipys.betaincc(a, b, x))


@pytest.mark.parametrize(("a", "b"), [(a, b) for a in [0.5, 1, 3, 1000, *HUGE] for b in HUGE if a <= b])
def test_huge_counts_agree_with_mpmath(a, b):
    # One step between floats is a hundred-millionth of the spread at 2^53.
    digits = 1e-9 + 2e-15 * math.sqrt(a)
    for tail in (1e-9, 0.025, 0.5, 0.975):
        x = special.beta_quantile(a, b, tail)
        expected = integrated(a, b, x)
        assert special.beta_below(a, b, x, 1 - x) == close(expected, digits)
        assert special.beta_below(b, a, 1 - x, x) == close(1 - expected, 40 * digits)
        assert tail == close(expected, 10 * digits)
    assert special.beta_quantile(a, b, 0.025, upper=True) == close(x, 1e-12)


def test_a_quantile_is_found_for_any_shapes_and_gives_its_tail_back():
    random = np.random.default_rng(0)
    for a, b, tail in (10 ** random.uniform([-3, -3, -30], [16, 16, 0], (3000, 3))).tolist():
        x, y = special.beta_quantile(a, b, tail), special.beta_quantile(b, a, tail, upper=True)
        assert x + y == close(1, 1e-15)
        if min(x, y) > 1e-290:
            assert special.beta_below(a, b, x, y) == close(tail, 1e-5)


def test_far_tails_keep_their_digits():
    assert special.beta_below(900, 101, 0.5, 0.5) == close(stats.binom.sf(899, 1000, 0.5))
    assert special.beta_below(10**7, 10**7, 0.498, 0.502) == close(scipys.betainc(10**7, 10**7, 0.498))
    assert special.beta_below(2**53, 2**53, 0.25, 0.75) == 0
    assert special.beta_below(2**53, 2**53, 0.75, 0.25) == 1


@pytest.mark.parametrize("shape", ORDINARY)
def test_gamma_quantiles_are_scipys(shape):
    for tail in TAILS:
        assert special.gamma_quantile(shape, tail) == pytest.approx(scipys.gammaincinv(shape, tail), 1e-9, 1e-250)
        assert special.gamma_quantile(shape, tail, upper=True) == close(scipys.gammainccinv(shape, tail))


@pytest.mark.parametrize("degrees_of_freedom", [*FREEDOMS, 2**53, math.inf])
def test_students_t_is_scipys(degrees_of_freedom):
    for tail in TAILS:
        assert special.t_quantile(tail, degrees_of_freedom) == close(stats.t.isf(tail, degrees_of_freedom))
    for t in (-math.inf, -3, 0, 0.01, 1.96, 30, math.inf):
        assert special.t_above(t, degrees_of_freedom) == close(stats.t.sf(t, degrees_of_freedom))


@pytest.mark.parametrize("top", FREEDOMS)
def test_chi_squared_and_f_are_scipys(top):
    for value in (0, 0.01, 0.99, 1, 1.02, 3.84, 50, math.inf):
        assert special.f_above(value, top, float("inf")) == close(stats.chi2.sf(value * top, top))
        for bottom in FREEDOMS:
            assert special.f_above(value, top, bottom) == close(stats.f.sf(value, top, bottom))


def test_the_normal_curve_and_log_odds_are_scipys():
    for z in (-800, -35, -1.96, 0, 0.3, 9, 800):
        assert special.normal_below(z) == close(scipys.ndtr(z), 1e-12)
        assert special.expit(z) == close(scipys.expit(z), 1e-14)
    for share in TAILS:
        assert special.normal_quantile(share) == close(scipys.ndtri(share), 1e-14)
        assert special.logit(share) == close(scipys.logit(share), 1e-14)
