"""Limits and exact tests for a count of hits among hits and misses."""

import math
from typing import Any

import numpy as np

from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, ratio
from confusion_calculator.stats.special import beta_below, beta_quantile, gamma_quantile, normal_below

WILSON = "Wilson"
CLOPPER_PEARSON = "Clopper-Pearson"
# Counts that round to 3 or less get the exact Poisson limit, since Wilson's is too tight there.
_FEW = 3.5


def wilson(hits: Any, misses: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's limits for numbers or arrays, in a form that never subtracts."""
    total = hits + misses
    twice, square = 2.0 * hits, z * z
    reach = twice + square + z * (square + 2.0 * twice * misses / total) ** 0.5
    return twice * hits / (total * reach), reach / (2.0 * (total + square))


def poisson_low(count: float, tail: float) -> float:
    """The exact lower limit of the mean behind a small count."""
    return gamma_quantile(count, tail)


def modified_wilson(hits: Any, misses: Any, z: Any) -> tuple[Any, Any]:
    """Wilson's limits for arrays, with the exact Poisson limit on the side of a count of up to 3."""
    hits, misses, z = np.broadcast_arrays(hits, misses, z)
    low, high = wilson(hits, misses, z)
    total = hits + misses

    def poisson_limit(counts: Any) -> Any:
        few, limit = (counts > 0) & (counts < _FEW), np.ones_like(total)
        pairs = zip(counts[few].tolist(), z[few].tolist(), strict=True)
        limit[few] = [poisson_low(count, normal_below(-quantile)) for count, quantile in pairs] / total[few]
        return limit

    return np.minimum(low, poisson_limit(hits)), np.maximum(high, 1 - poisson_limit(misses))


def clopper_pearson(hits: float, misses: float, tail: float) -> tuple[float, float]:
    """The exact limits of a proportion, each with probability `tail` beyond it. The counts may be fractional."""
    if hits > misses:
        low, high = clopper_pearson(misses, hits, tail)
        return 1 - high, 1 - low
    low = beta_quantile(hits, misses + 1, tail) if hits else 0.0
    return low, beta_quantile(hits + 1, misses, tail, upper=True) if misses else 1.0


def proportion(hits: float, misses: float, level: Level) -> Limits:
    """Limits for a proportion: Wilson's, or Clopper-Pearson's if the level asks for exact ones."""
    # A design can make a figure worth more cases than any count. The two methods then agree to every digit.
    if level.exact and min(hits, misses) < 2**64:
        effective = hits / level.design_effect, misses / level.design_effect
        return Limits(*clopper_pearson(*effective, level.tail), CLOPPER_PEARSON)
    low, high = wilson(float(hits), float(misses), level.z)
    return Limits(low, high, WILSON)


def share(hits: int, total: int, level: Level) -> Estimate:
    """A proportion with its interval. Most of a report's figures are these, so the usual case is kept short."""
    if 0 < hits < total and not level.exact:
        value = hits / total
        low, high = wilson(float(hits), float(total - hits), level.z)
        if low < value < high < 1:
            return Estimate(value, True, low, high, WILSON)
    return estimate(ratio(hits, total), proportion(hits, total - hits, level))


def binomial_tail(hits: int, trials: int, part: int, whole: int) -> float:
    """P(X >= hits) in `trials` tries that each succeed with probability part / whole."""
    if hits <= 0 or part == whole:
        return 1.0
    if hits > trials:
        return 0.0
    return beta_below(hits, trials - hits + 1, part / whole, (whole - part) / whole)


def cases_for_margin(share: float, margin: float, z: float) -> int:
    """The fewest cases at which a Wilson interval around `share` is at most twice `margin` wide."""
    excess = share * (1 - share) - 2 * margin**2
    root = math.sqrt(excess**2 + margin**2 * (1 - 4 * margin**2))
    return math.ceil(z * z * (excess + root) / (2 * margin**2))
