"""Figures for classes on a scale. They have a catalogue of their own, since most matrices have no order."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import mul

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.stats import gradients
from confusion_calculator.stats.estimate import Estimate, Limits, estimate, ratio, undefined
from confusion_calculator.stats.metric import Metric
from confusion_calculator.stats.sampling import Sampling, Smooth
from confusion_calculator.stats.tally import NO_CASES, Tally


@dataclass(frozen=True, kw_only=True, eq=False)
class RatingMetric(Metric):
    """A metric of classes on a scale, which makes its own estimate from a sample."""

    estimate: Callable[[Sampling], Estimate]
    terms: Callable[[Tally], Mapping[str, int | float]]
    # The cells that the working lights up most.
    leads: Callable[[Tally], NDArray[np.bool_]]


def near_cells(tally: Tally) -> NDArray[np.bool_]:
    """The cells that are right or one step off.

    That is under 1½ steps, so that rounded positions such as 0, 0.33, 0.67 and 1 are neighbours.
    """
    return tally.scale.distances < 1.5 - 1e-9


def near_cases(tally: Tally) -> int:
    """The number of cases that are right or one step off."""
    return sum(tally.counts[i][j] for i, j in np.argwhere(near_cells(tally)).tolist())


def _steps_off(tally: Tally, sign: int) -> int | float:
    """The total steps by which predictions are too high (`sign` 1) or too low (-1)."""
    marks, step = tally.scale.marks, tally.scale.step
    rows = zip(marks, tally.counts, strict=True)
    off = sum(max(sign * (to - at), 0) * cases for at, row in rows for to, cases in zip(marks, row, strict=True))
    return off / step if off % step else off // step


def within_one_step(sample: Sampling) -> Estimate:
    """The share of predictions that are right or one step off."""
    tally = sample.tally
    if reason := _why_undefined(sample):
        return undefined(reason)
    near = near_cells(tally)
    if near.all():
        return undefined("the scale is only one step long")
    hits = near_cases(tally)
    return estimate(ratio(hits, tally.total), sample.share_limits(hits, near))


def mean_signed_difference(sample: Sampling) -> Estimate:
    """The mean of predicted minus actual, in steps. Above 0, the model rates higher than the reference."""
    tally, scale = sample.tally, sample.tally.scale
    if reason := _why_undefined(sample):
        return undefined(reason)
    excess = sum(map(mul, tally.columns, scale.marks)) - sum(map(mul, tally.rows, scale.marks))
    of_span = Smooth(ratio(excess, tally.total * max(scale.marks)), -1.0, gradients.signed_difference)
    (span_limits,) = sample.smooth_limits([of_span])
    error = span_limits.standard_error
    limits = Limits(
        span_limits.low * scale.span, span_limits.high * scale.span, span_limits.method, error and error * scale.span
    )
    return estimate(excess / (tally.total * scale.step), limits, -scale.span, scale.span)


def _why_undefined(sample: Sampling) -> str | None:
    return sample.tally.no_order if sample.tally.total else NO_CASES


_RECORDS = (
    RatingMetric(
        key="within_one_step",
        name="Within one step",
        meaning="For a scale: the share of predictions that are right or only one step off.",
        formula="{right or one step off} / {total}",
        estimate=within_one_step,
        terms=lambda t: {"right or one step off": near_cases(t), "total": t.total},
        leads=near_cells,
    ),
    RatingMetric(
        key="mean_signed_difference",
        name="Mean signed difference",
        meaning="For a scale: predicted minus actual, in steps. Above 0, the model rates higher than the reference.",
        formula="({steps too high} − {steps too low}) / {total}",
        style="score",
        bottom=-1.0,
        direction=0,
        estimate=mean_signed_difference,
        terms=lambda t: {"steps too high": _steps_off(t, 1), "steps too low": _steps_off(t, -1), "total": t.total},
        leads=lambda t: t.scale.distances > 0,
    ),
)

RATING_METRICS = {metric.key: metric for metric in _RECORDS}
