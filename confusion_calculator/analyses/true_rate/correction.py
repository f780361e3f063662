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
_DESIGN_METHOD = "Fieller, with square-and-add limits for the design"
# Under a design, the limits are interpolated between this many true rates from 0 to 1.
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
    """The share that was flagged, the true rate behind it, and how the correction went."""

    flagged: Estimate
    rate: Estimate
    outcome: CorrectionOutcome

    @property
    def named(self) -> list[tuple[str, Estimate]]:
        """The two rates, each with its name."""
        return [("Flagged", self.flagged), ("True rate", self.rate)]


def true_rate_of(sample: Sampling, positive: int, count: int, of: int) -> TrueRate:
    """The true rate behind `count` flags among `of` new cases, however the matrix's cases were drawn."""
    cells, flagged = sample.tally.cells[positive], binomial.share(count, of, sample.level)
    if not cells.support or not cells.others:
        return _refusal(flagged, "untested")
    if isinstance(sample, RandomSample):
        return _of_independent_cases(cells, flagged, count, of, sample.level)
    return _under_a_design(sample, positive, flagged, count, of)


def _of_independent_cases(cells: Cells, flagged: Estimate, count: int, of: int, level: Level) -> TrueRate:
    """The true rate with Lang and Reiczigel's interval."""
    youden_j = class_intervals.youden(cells, Level(1 - 2 * level.significance))
    recall, alarms = (cells.tp + 1) / (cells.support + 2), (cells.fp + 1) / (cells.others + 2)
    if youden_j.low <= 0 or recall <= alarms:
        return _refusal(flagged, "inverted" if youden_j.high < 0 else "near chance")

    z = level.z
    share = (count + z * z / 2) / (of + z * z)
    recall_variance = recall * (cells.fn + 1) / (cells.support + 2) ** 2
    alarm_variance = alarms * (cells.tn + 1) / (cells.others + 2) ** 2
    centre = (share - alarms) / (recall - alarms)
    variance = share * (1 - share) / (of + z * z) + centre**2 * recall_variance + (1 - centre) ** 2 * alarm_variance
    half_width = z * math.sqrt(variance) / (recall - alarms)
    centre += 2 * z * z * (centre * recall_variance - (1 - centre) * alarm_variance)

    return _within_range(
        flagged, _corrected(cells, count, of), Limits(centre - half_width, centre + half_width, METHOD)
    )


def _under_a_design(sample: Sampling, positive: int, flagged: Estimate, count: int, of: int) -> TrueRate:
    """The true rate with a Fieller interval: its limits are the rates at which the checker could flag such a share."""
    cells = sample.tally.cells[positive]
    youden = CLASS_METRICS["youden_j"]
    youden_j, low, high = sample.class_estimate(youden, positive, *youden.parts(cells)).numbers
    stretch = z_for_tail(sample.level.significance) / sample.level.z
    if youden_j - (youden_j - low) * stretch <= 0:
        return _refusal(flagged, "inverted" if youden_j + (high - youden_j) * stretch < 0 else "near chance")

    value, (share, least, most) = _corrected(cells, count, of), flagged.numbers
    clipped = min(max(value, 0), 1)
    rates = np.unique(np.r_[np.linspace(0, 1, _RATES_TRIED), clipped])
    expected = rates * (cells.tp / cells.support) + (1 - rates) * (cells.fp / cells.others)
    gradients = (partial(_flagged_at, positive=positive, rate=rate) for rate in rates.tolist())
    expected_limits = sample.smooth_limits(
        [Smooth(at, 0.0, gradient) for at, gradient in zip(expected.tolist(), gradients, strict=True)]
    )
    lows, highs = np.array([(limits.low, limits.high) for limits in expected_limits]).T
    # Each rises with the rate, and passes the flagged share at one of its limits.
    upper, lower = (
        expected + np.hypot(highs - expected, share - least),
        expected - np.hypot(expected - lows, most - share),
    )
    low, high = (float(np.interp(share, np.maximum.accumulate(edge), rates)) for edge in (upper, lower))
    error = expected_limits[int(np.searchsorted(rates, clipped))].standard_error or 0.0
    return _within_range(
        flagged,
        value,
        Limits(low, high, _DESIGN_METHOD, math.hypot(error, (share * (1 - share) / of) ** 0.5) / youden_j),
    )


def _flagged_at(shares: Shares, positive: int, rate: float) -> Gradient:
    """The share that the checker would flag if this were the true rate, with its gradient."""
    flags = np.arange(2) == positive
    mix, flag_rates = np.where(flags, rate, 1 - rate), shares.table[:, positive] / shares.rows
    return Gradient(float(mix @ flag_rates), (mix / shares.rows)[:, None] * (flags - flag_rates[:, None]))


def _corrected(cells: Cells, count: int, of: int) -> float:
    """The Rogan-Gladen rate, which may lie outside 0 to 1."""
    return ratio(
        (count * cells.others - cells.fp * of) * cells.support, of * (cells.tp * cells.tn - cells.fp * cells.fn)
    )


def _refusal(flagged: Estimate, outcome: CorrectionOutcome) -> TrueRate:
    """The answer that there is no true rate, with the reason."""
    return TrueRate(flagged, undefined(_REASONS[outcome]), outcome)


def _within_range(flagged: Estimate, value: float, limits: Limits) -> TrueRate:
    """The rate cut to the range from 0 to 1, or a refusal if its whole interval lies outside."""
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
