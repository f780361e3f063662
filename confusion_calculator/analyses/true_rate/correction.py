"""The real share of positives behind an imperfect checker's flags (Rogan and Gladen; Lang and Reiczigel)."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from confusion_calculator.stats import binomial, class_intervals
from confusion_calculator.stats.class_metrics import CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, ratio, undefined, z_for_tail
from confusion_calculator.stats.gradients import Gradient, Shares
from confusion_calculator.stats.sampling import RandomSample, Sampling, Smooth
from confusion_calculator.stats.tally import Cells

METHOD = "Lang-Reiczigel"
INVERTED = "Fieller, with square-and-add limits for the design"
_RATES_TRIED = 33

CorrectionOutcome = Literal["corrected", "clipped", "untested", "near chance", "inverted", "too few", "too many"]
_REASONS: dict[CorrectionOutcome, str] = {
    "untested": "the matrix needs actual cases of both classes",
    "near chance": "the checker is too near chance to correct",
    "inverted": "the checker does worse than chance",
    "too few": "the checker could hardly flag so few, even with no real cases",
    "too many": "the checker could hardly flag so many, even if every case were real",
}


@dataclass(frozen=True)
class TrueRate:
    flagged: Estimate
    rate: Estimate
    outcome: CorrectionOutcome

    @property
    def named(self) -> list[tuple[str, Estimate]]:
        return [("Flagged", self.flagged), ("True rate", self.rate)]


def true_rate(cells: Cells, count: int, of: int, level: Level) -> TrueRate:
    """From a matrix of independent cases."""
    flagged = binomial.share(count, of, level)
    if not cells.support or not cells.others:
        return _refusal(flagged, "untested")
    signal = class_intervals.youden(cells, Level(1 - 2 * level.significance))
    recall, alarms = (cells.tp + 1) / (cells.support + 2), (cells.fp + 1) / (cells.others + 2)
    if signal.low <= 0 or recall <= alarms:
        return _refusal(flagged, "inverted" if signal.high < 0 else "near chance")

    z = level.z
    share = (count + z * z / 2) / (of + z * z)
    recall_variance = recall * (cells.fn + 1) / (cells.support + 2) ** 2
    alarm_variance = alarms * (cells.tn + 1) / (cells.others + 2) ** 2
    centre = (share - alarms) / (recall - alarms)
    variance = share * (1 - share) / (of + z * z) + centre**2 * recall_variance + (1 - centre) ** 2 * alarm_variance
    reach = z * math.sqrt(variance) / (recall - alarms)
    centre += 2 * z * z * (centre * recall_variance - (1 - centre) * alarm_variance)

    return _within_range(flagged, _corrected(cells, count, of), Limits(centre - reach, centre + reach, METHOD))


def true_rate_of(sample: Sampling, positive: int, count: int, of: int) -> TrueRate:
    """However the cases were drawn: the limits are the rates at which the checker could flag such a share."""
    if isinstance(sample, RandomSample):
        return true_rate(sample.tally.cells[positive], count, of, sample.level)
    cells, flagged = sample.tally.cells[positive], binomial.share(count, of, sample.level)
    if not cells.support or not cells.others:
        return _refusal(flagged, "untested")
    youden = CLASS_METRICS["youden_j"]
    signal, low, high = sample.class_estimate(youden, positive, *youden.parts(cells)).numbers
    stretch = z_for_tail(sample.level.significance) / sample.level.z
    if signal - (signal - low) * stretch <= 0:
        return _refusal(flagged, "inverted" if signal + (high - signal) * stretch < 0 else "near chance")

    value, (share, least, most) = _corrected(cells, count, of), flagged.numbers
    rates = np.unique(np.r_[np.linspace(0, 1, _RATES_TRIED), min(max(value, 0), 1)])
    expected = rates * (cells.tp / cells.support) + (1 - rates) * (cells.fp / cells.others)
    gradients = (partial(_flagged_at, positive=positive, rate=rate) for rate in rates.tolist())
    found = sample.smooth_limits(
        [Smooth(at, 0.0, gradient) for at, gradient in zip(expected.tolist(), gradients, strict=True)]
    )
    lows, highs = np.array([(limits.low, limits.high) for limits in found]).T
    # Each rises with the rate, and passes the flagged share at one of its limits.
    upper, lower = (
        expected + np.hypot(highs - expected, share - least),
        expected - np.hypot(expected - lows, most - share),
    )
    low, high = (float(np.interp(share, np.maximum.accumulate(edge), rates)) for edge in (upper, lower))
    error = found[int(np.searchsorted(rates, min(max(value, 0), 1)))].standard_error or 0.0
    return _within_range(
        flagged, value, Limits(low, high, INVERTED, math.hypot(error, (share * (1 - share) / of) ** 0.5) / signal)
    )


def _flagged_at(shares: Shares, positive: int, rate: float) -> Gradient:
    """The share that the checker would flag if this were the true rate."""
    flags = np.arange(2) == positive
    mix, own = np.where(flags, rate, 1 - rate), shares.table[:, positive] / shares.rows
    return Gradient(float(mix @ own), (mix / shares.rows)[:, None] * (flags - own[:, None]))


def _corrected(cells: Cells, count: int, of: int) -> float:
    return ratio(
        (count * cells.others - cells.fp * of) * cells.support, of * (cells.tp * cells.tn - cells.fp * cells.fn)
    )


def _refusal(flagged: Estimate, outcome: CorrectionOutcome) -> TrueRate:
    return TrueRate(flagged, undefined(_REASONS[outcome]), outcome)


def _within_range(flagged: Estimate, value: float, limits: Limits) -> TrueRate:
    if limits.high <= 0 and value < 0:
        return _refusal(flagged, "too few")
    if limits.low >= 1 and value > 1:
        return _refusal(flagged, "too many")
    clipped = min(max(value, 0.0), 1.0)
    rate = estimate(clipped, limits)
    if clipped == value:
        return TrueRate(flagged, rate, "corrected")
    return TrueRate(
        flagged,
        rate.noted(f"was cut to {clipped:g}, since the correction fell outside 0 to 1"),
        "clipped",
    )
