"""Whether what is given a probability comes true that often. docs/probabilities.md has the methods."""

import math
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from confusion_calculator.core.assessments import Assessment, Average, Bin, ScoreTest
from confusion_calculator.core.cases import Mask
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.binomial import clopper_pearson
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, undefined
from confusion_calculator.stats.means import Sample, size_of
from confusion_calculator.stats.special import t_above

CalibrationVerdict = Literal["overconfident", "underconfident", "too_high", "too_low", "no_sign"]
_FEWEST_BINS, _MOST_BINS = 3, 10
# The log odds of 99%. No case counts for more in a test, or the surest few would decide it.
_MOST_LOG_ODDS = 4.6
# The shares of the level of significance: for probabilities that are too high or low, and for all bins together.
_LEVEL_SHARE, _BINS_SHARE = 0.2, 0.1
_NEWTON_STEPS = 60


class Point(NamedTuple):
    """A bin on the reliability curve."""

    probability: float
    observed: Estimate
    share_of_cases: float


def bins_of(sample: Sample, probability: Floats, outcome: Mask) -> tuple[list[Bin], Average]:
    """The bins, and the mean square of their gaps less its bias, whose variance is that of its linear part.

    They are about the cube root of the cases in number, and of equal weight. Equal probabilities share a bin.
    """
    number = min(max(round(float(sample.counts.sum(dtype=float)) ** (1 / 3)), _FEWEST_BINS), _MOST_BINS)
    even = sample.shares.min() == sample.shares.max()
    order = None if even else np.argsort(probability)
    rising = np.sort(probability) if order is None else probability[order]
    reached = (sample.shares if order is None else sample.shares[order]).cumsum()
    # The margin keeps an edge that falls just between two cases from depending on rounding.
    edges = np.unique(rising[np.searchsorted(reached, np.arange(1, number) / number - 1e-10)])
    places, bins = np.searchsorted(edges, probability), []
    gaps, square = np.empty(len(places)), 0.0
    for rows in filter(len, (np.flatnonzero(places == place) for place in range(len(edges) + 1))):
        share, seen = float(sample.shares[rows].sum()), sample.mean(outcome, rows)
        mean = float(sample.shares[rows] @ probability[rows]) / share
        bins.append(Bin(min(round(mean, 14), 1.0), min(share, 1.0), sample.capped(seen, rows)))
        square += share * ((seen.value - mean) ** 2 - seen.variance / max(seen.cases - 1, 1))
        gaps[rows] = seen.value - mean
    return bins, replace(sample.mean(gaps * (2 * (outcome - probability) - gaps)), value=square)


def log_odds_of(probability: Floats) -> Floats:
    """The log odds of each probability, which are infinite at 0 and 1."""
    with np.errstate(divide="ignore"):
        return np.log(probability) - np.log1p(-probability)


def emphasis_of(probability: Floats, *, two_classes: bool) -> Floats:
    """How much each case counts in the test for probabilities that are too extreme."""
    if two_classes:
        return log_odds_of(probability).clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)
    return -np.log(np.maximum(1 - probability, math.exp(-_MOST_LOG_ODDS)))


def score_test(sample: Sample, probability: Floats, outcome: Mask, emphasis: Floats | float) -> ScoreTest:
    """The score test of Σ weight × emphasis × (outcome − probability).

    It takes the variance and skewness that the sum would have if the probabilities were right, inflated for units.
    """
    case_weights, residuals = sample.shares / sample.counts * emphasis, outcome - probability
    squares = sample.counts * case_weights * case_weights
    variances = squares * probability * (1 - probability)
    variance, inflation, degrees_of_freedom = max(float(variances.sum()), 1e-60), 1.0, 1e12
    skewness = float(variances @ (case_weights * (1 - 2 * probability))) / variance**1.5
    if (draws := sample.draws) and draws.run.cases.design and draws.run.cases.design.unit is not None:
        centred = residuals * emphasis - sample.shares @ (residuals * emphasis)
        apart = float(sample.shares**2 / sample.counts @ centred**2)
        mean = draws.mean(sample.rows, residuals * emphasis)
        together = float(draws.units.variance(mean.influences))
        inflation = max(together / max(apart, 1e-300), 1.0)
        degrees_of_freedom = float(mean.effective.degrees_of_freedom)
    z = float(sample.counts * case_weights @ residuals) / math.sqrt(variance * inflation)
    return ScoreTest(
        math.copysign(min(abs(z), abs(_unskewed(z, skewness * math.sqrt(inflation)))), z), degrees_of_freedom
    )


def _unskewed(z: float, skewness: float) -> float:
    """The normal deviate as far out as z is in a gamma distribution of this skewness (Wilson and Hilferty)."""
    if abs(skewness) < 1e-6:
        return z
    return 6 / skewness * (math.cbrt(1 + skewness * z / 2) - 1) + skewness / 6


def slope_of(sample: Sample, probability: Floats, outcome: Mask) -> Average | None:
    """The slope of a logistic regression of the outcome on the log odds, without probabilities of 0 and 1.

    Its variance is the larger of the model's and the sandwich one. None where the classes do not overlap.
    """
    log_odds = log_odds_of(probability)
    finite = np.isfinite(log_odds)
    sides = [log_odds[finite & (outcome == side)] for side in (False, True)]
    if not all(map(len, sides)) or sides[0].max() <= sides[1].min() or sides[1].max() <= sides[0].min():
        return None
    log_odds, shares = np.where(finite, log_odds, 0), sample.shares * finite
    terms, fit = np.array([np.ones(len(shares)), log_odds - shares @ log_odds / shares.sum()]), np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        fitted = (1 + np.tanh(fit @ terms / 2)) / 2
        inverse = np.linalg.pinv(terms * (shares * fitted * (1 - fitted)) @ terms.T)
        fit += (step := inverse @ (terms @ (shares * (outcome - fitted))))
        if np.abs(step).max() < 1e-9:
            influence = sample.mean(inverse[1] @ terms * (outcome - fitted) * finite)
            return replace(influence, value=float(fit[1]), variance=max(influence.variance, float(inverse[1, 1])))
    return None


def turned(assessment: Assessment) -> Assessment:
    """An assessment of two classes, for the other class's probability."""
    bins = [
        Bin(1 - bin_.probability, bin_.share_of_cases, replace(bin_.observed, value=1 - bin_.observed.value))
        for bin_ in reversed(assessment.bins)
    ]
    level_test = replace(assessment.level_test, statistic=-assessment.level_test.statistic)
    return replace(assessment, positive=0 if assessment.positive else 1, bins=bins, level_test=level_test)


def curve_of(assessment: Assessment, tail: float) -> list[Point]:
    """The reliability curve. By Bonferroni's rule, the band holds all its true points but for twice `tail`."""
    points, tail = [], tail / len(assessment.bins)
    for bin_ in assessment.bins:
        share, size = bin_.observed.value, size_of(bin_.observed, tail)
        limits = Limits(*clopper_pearson(share * size, (1 - share) * size, tail), "Clopper-Pearson, with Bonferroni")
        points.append(Point(bin_.probability, estimate(share, limits), bin_.share_of_cases))
    return points


def calibration_error(assessment: Assessment, level: Level) -> Estimate:
    """The root mean square gap between the bins and their probabilities, less what chance alone would give."""
    if assessment.cases < 2:
        return undefined("there is only one case")
    shares, given = np.array([(bin_.share_of_cases, bin_.probability) for bin_ in assessment.bins]).T
    seen, sizes = np.array([(bin_.observed.value, size_of(bin_.observed, level.tail)) for bin_ in assessment.bins]).T
    square, raw = assessment.square_gap, float(shares @ (seen - given) ** 2)
    # Each bin's variance is taken with two more cases, one of each kind, so that it never vanishes.
    smoothed = (seen * sizes + 1) / (sizes + 2)
    noise = shares * np.maximum(smoothed * (1 - smoothed), given * (1 - given)) / sizes
    # At a true square s, the estimate's variance is a constant plus so many times s.
    growth = max(4 * float(noise.mean()), square.variance / size_of(square, level.tail) / (raw or 1))
    constant, value = 2 * float(noise @ noise), min(max(square.value, 0), 1)
    middle = value + level.z**2 * growth / 2
    reach = math.sqrt(middle**2 - value**2 + level.z**2 * constant)
    limits = Limits(math.sqrt(max(middle - reach, 0)), math.sqrt(middle + reach), "Score interval of its square")
    return estimate(math.sqrt(value), limits)


def verdict_of(assessment: Assessment, significance: float) -> CalibrationVerdict:
    """The verdict of the calibration tests. A calibrated model gets any but "no_sign" by this chance at most."""
    two_classes, spread, level = assessment.positive is not None, assessment.spread_test, assessment.level_test
    level_share = _LEVEL_SHARE if two_classes else 0.0
    shifted = two_classes and _p_value(level) < significance * level_share
    stretched = _p_value(spread) < significance * (1 - _BINS_SHARE - level_share)
    if shifted and not (stretched and abs(spread.statistic) > abs(level.statistic)):
        return "too_low" if level.statistic > 0 else "too_high"
    if stretched:
        return "underconfident" if spread.statistic > 0 else "overconfident"
    # Gaps in opposite directions can cancel in the tests, and still be plain on the curve.
    point = max(curve_of(assessment, significance * _BINS_SHARE / 2), key=distance_outside)
    if distance_outside(point) <= 0:
        return "no_sign"
    falls_short = point.observed.numbers[0] < point.probability
    if two_classes and point.probability < 0.5:
        # A low probability of one class is confidence in the other.
        return "underconfident" if falls_short else "overconfident"
    return "overconfident" if falls_short else "underconfident"


def distance_outside(point: Point) -> float:
    """How far a bin's probability lies outside the band. It is negative within it."""
    _, low, high = point.observed.numbers
    return max(low - point.probability, point.probability - high)


def _p_value(test: ScoreTest) -> float:
    return 2 * t_above(abs(test.statistic), test.degrees_of_freedom)
