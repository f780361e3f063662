"""Limits and exact tests for a count of hits among hits and misses."""

import math
from typing import Any

import numpy as np
from scipy.special import betainc, betaincc, betainccinv, betaincinv, gammaincinv, ndtr

from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, filled_estimate, ratio

WILSON = "Wilson"
CLOPPER_PEARSON = "Clopper-Pearson"

# With this many hits and as many misses the normal curve is right to five digits, and past it
# SciPy's beta functions lose theirs.
NORMAL_FROM = 10**11


def wilson(hits: Any, misses: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's limits for numbers or arrays, in a form that never subtracts."""
    total = hits + misses
    twice, square = 2.0 * hits, z * z
    reach = twice + square + z * (square + 2.0 * twice * misses / total) ** 0.5
    return twice * hits / (total * reach), reach / (2.0 * (total + square))


def poisson_low(count: Any, tail: Any) -> Any:
    """The exact lower limit of the mean behind a small count."""
    return gammaincinv(count, tail)


def modified_wilson(hits: Any, misses: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's limits for arrays, with the exact Poisson limit on the side of a count of up to 3."""
    hits, misses, z = np.broadcast_arrays(hits, misses, z)
    low, high = wilson(hits, misses, z)
    total = hits + misses

    def floor(counts: Any) -> Any:
        few, limit = (counts > 0) & (counts < 3.5), np.ones_like(total)
        limit[few] = poisson_low(counts[few], ndtr(-z[few])) / total[few]
        return limit

    return np.minimum(low, floor(hits)), np.maximum(high, 1 - floor(misses))


def clopper_pearson(hits: float, misses: float, tail: float) -> tuple[float, float]:
    if hits > misses:
        low, high = clopper_pearson(misses, hits, tail)
        return 1 - high, 1 - low
    low = _beta_quantile(hits, misses + 1, tail, upper=False) if hits else 0.0
    return low, _beta_quantile(hits + 1, misses, tail, upper=True)


def _beta_quantile(a: float, b: float, tail: float, *, upper: bool) -> float:
    a, b = float(a), float(b)
    area, inverse = (betaincc, betainccinv) if upper else (betainc, betaincinv)
    guess = float(inverse(a, b, tail))
    if math.isclose(area(a, b, guess), tail, rel_tol=1e-8):
        return guess
    # SciPy 1.17's inverse is far off for some ordinary inputs, such as 1,000 hits in a billion.
    below, above = 0.0, 1.0
    while below < (middle := (below + above) / 2) < above:
        if (area(a, b, middle) > tail) == upper:
            below = middle
        else:
            above = middle
    return middle


def proportion(hits: float, misses: float, level: Level) -> Limits:
    if level.exact and min(hits, misses) < NORMAL_FROM:
        return Limits(*clopper_pearson(hits, misses, level.tail), CLOPPER_PEARSON)
    low, high = wilson(float(hits), float(misses), level.z)
    return Limits(low, high, CLOPPER_PEARSON if level.exact else WILSON)


def share(hits: int, total: int, level: Level) -> Estimate:
    """A proportion with its interval. Most of a report's figures are these, so the usual case is kept short."""
    if 0 < hits < total and not level.exact:
        value = hits / total
        low, high = wilson(float(hits), float(total - hits), level.z)
        if low < value < high < 1:
            return filled_estimate((value, low, high, WILSON, None, None, None))
    return estimate(ratio(hits, total), proportion(hits, total - hits, level))


def chance_of_at_least(hits: int, trials: int, part: int, whole: int) -> float:
    """P(X >= hits) in `trials` tries that each succeed with probability part / whole."""
    if hits <= 0 or part == whole:
        return 1.0
    if part == 0:
        return 0.0
    if min(part, whole - part) * trials >= NORMAL_FROM * whole:
        excess = ((2 * hits - 1) * whole - 2 * trials * part) / (2 * whole)
        return float(ndtr(-excess / math.sqrt(trials * part * (whole - part) / whole**2)))
    misses = float(trials - hits + 1)
    if 2 * part > whole:
        return float(betaincc(misses, float(hits), (whole - part) / whole))
    return float(betainc(float(hits), misses, part / whole))


def cases_for_margin(share: float, margin: float, z: float) -> int:
    """The fewest cases at which a Wilson interval around `share` is at most twice `margin` wide."""
    spread = share * (1 - share) - 2 * margin**2
    root = math.sqrt(spread**2 + margin**2 * (1 - 4 * margin**2))
    return math.ceil(z * z * (spread + root) / (2 * margin**2))
