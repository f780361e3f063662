"""The areas under the ROC and precision-recall curves, with their intervals."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from confusion_calculator.core.scores import Floats, Integers, Scores, Steps
from confusion_calculator.stats.binomial import wilson
from confusion_calculator.stats.estimate import Estimate, Level, Limits, edge, estimate, undefined, with_more_at
from confusion_calculator.stats.special import expit, logit

# Up to this many distinct scores travel whole. More are pooled, as finely as these errors need.
MOST_EXACT_STEPS = 1000
MOST_STEPS = 4000
_AUC_ERROR, _AVERAGE_PRECISION_ERROR = 0.0005, 0.001
# So many cases' worth of a proportion's variance is mixed into that of average precision.
_PRIOR_CASES = 10
# With fewer cases of a class, the AUC's lower limit is widened to Newcombe's.
_FEW_CASES = 40


def _area(steps: Steps) -> tuple[float, float | None]:
    """The area under the ROC curve, and DeLong's variance of it."""
    sides, variance = zip(steps.placements(), (steps.positives, steps.negatives), steps.sizes, strict=True), 0.0
    areas = []
    # In place, here and below, since there may be millions of steps.
    for shares, cases, size in sides:
        areas.append(min(_weighted_sum(shares, cases) / size, 1.0))
        shares -= areas[0]
        variance += _weighted_sum(np.square(shares, out=shares), cases) / size / max(size - 1, 1)
    return areas[0], variance if min(steps.sizes) > 1 else None


def area_under(steps: Steps) -> float:
    """The area under the ROC curve, with ties counted as a half."""
    return _area(steps)[0]


def _weighted_sum(values: Floats, cases: Integers) -> float:
    return float(np.einsum("i,i", values, cases))


def auc(steps: Steps, level: Level) -> Estimate:
    """The AUC of independent cases. Its limits allow for z² more cases of the smaller class that rank by chance."""
    if not all(steps.sizes):
        return undefined("the cases are all of one class")
    area, variance = _area(steps)
    limits = auc_limits(area, None if variance is None else math.sqrt(variance), steps.sizes, level.z)
    return estimate(area, limits.holding(with_more_at(area, 0.5, level.z**2 / min(steps.sizes))))


def auc_limits(area: float, error: float | None, sizes: tuple[float, float], z: float) -> Limits:
    """Limits for an AUC with this standard error, on the logit scale. Newcombe's serve where it has none."""
    if not error or error < 1e-12 or not 0 < area < 1:
        return Limits(*_newcombe(area, *sizes, z), "Newcombe's score interval", error)
    reach = z * error / (area * (1 - area))
    low, high = (expit(logit(area) + side * reach) for side in (-1, 1))
    if min(sizes) >= _FEW_CASES:
        return Limits(low, high, "DeLong, on the logit scale", error)
    # A few cases can all miss the overlap, and then understate their own variance.
    least, _ = _newcombe(area, *sizes, z)
    return Limits(min(low, least), high, "DeLong on the logit scale, widened to Newcombe's", error)


def _newcombe(area: float, positives: float, negatives: float, z: float) -> tuple[float, float]:
    """The areas that the observed one is within z standard errors of, by Hanley and McNeil's variance."""
    other_cases = (positives + negatives) / 2 - 1

    def fits(at: float) -> bool:
        variance = at * (1 - at) * (1 + other_cases * ((1 - at) / (2 - at) + at / (1 + at))) / positives / negatives
        return (at - area) ** 2 <= z * z * variance

    return edge(fits, area, 0.0), edge(fits, area, 1.0)


def mean_precision(steps: Steps) -> float:
    """The value of average precision: the mean over the positives of the precision at each one's score."""
    return min(_weighted_sum(steps.precisions(), steps.positives) / steps.sizes[0], 1.0)


def average_precision(steps: Steps, level: Level) -> Estimate:
    """The average precision of independent cases, with its limits."""
    positives, negatives = steps.sizes
    if not (positives and negatives):
        return undefined("the cases are all of one class")
    value, (gained, lost) = mean_precision(steps), steps.precision_gradients()
    variance = _weighted_sum(np.square(lost, out=lost), steps.negatives)
    variance += _weighted_sum(np.square(gained, out=gained), steps.positives)
    return estimate(value, precision_limits(value, variance, positives, level.z))


def precision_limits(value: float, squares: float, positives: float, z: float) -> Limits:
    """Wilson's limits for average precision, at its effective size. `squares` sums the cases' squared gradients."""
    # Few positives understate the variance, so a few cases' worth of a proportion's own are mixed in.
    binomial_variance = value * (1 - value)
    case_variance = (squares + _PRIOR_CASES * binomial_variance) / (positives + _PRIOR_CASES)
    size = positives * binomial_variance / case_variance if binomial_variance > 1e-12 else positives
    low, high = wilson(value * size, (1 - value) * size, z)
    return Limits(float(low), float(high), "Wilson, at the delta method's effective size")


def portable(scores: Scores, cuts: Iterable[float] = ()) -> Scores:
    """The scores in few enough steps for a page or a link.

    The counts stay the same at the threshold and at these cuts of confidence, and the areas nearly so.
    """
    steps = scores.steps
    if len(steps) <= (MOST_STEPS if steps.pooled else MOST_EXACT_STEPS):
        return scores
    area, precision = (area_under(steps), mean_precision(steps)) if all(steps.sizes) else (None, 0.0)
    for number in (MOST_EXACT_STEPS, 1400, 2000, MOST_STEPS):
        pooled = steps.pooled_into(number, scores.threshold, cuts)
        if area is None:
            return replace(scores, steps=pooled)
        shift = area_under(pooled) - area
        if abs(shift) <= _AUC_ERROR and abs(mean_precision(pooled) - precision) <= _AVERAGE_PRECISION_ERROR:
            break
    return replace(scores, steps=pooled)
