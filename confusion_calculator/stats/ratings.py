"""Figures for classes on a scale. They are not in the catalogue, since most matrices have no order."""

from operator import mul

import numpy as np

from confusion_calculator.stats import slopes
from confusion_calculator.stats.estimate import Estimate, Limits, estimate, ratio, undefined
from confusion_calculator.stats.sampling import Sampling, Smooth
from confusion_calculator.stats.tally import NO_CASES


def within_one_step(sample: Sampling) -> Estimate:
    """The share of predictions that are right or one step off."""
    tally = sample.tally
    if reason := _lack(sample):
        return undefined(reason)
    # Nearer to one step than to two, so that rounded positions such as 0, 0.33, 0.67 and 1 are neighbours.
    near = tally.scale.distances < 1.5 - 1e-9
    if near.all():
        return undefined("the scale is only one step long")
    hits = sum(tally.counts[i][j] for i, j in np.argwhere(near).tolist())
    return estimate(ratio(hits, tally.total), sample.share_limits(hits, near))


def mean_signed_difference(sample: Sampling) -> Estimate:
    """Predicted minus actual, in steps. Above 0, the model rates higher than the reference."""
    tally, scale = sample.tally, sample.tally.scale
    if reason := _lack(sample):
        return undefined(reason)
    excess = sum(map(mul, tally.columns, scale.marks)) - sum(map(mul, tally.rows, scale.marks))
    of_span = Smooth(ratio(excess, tally.total * max(scale.marks)), -1.0, slopes.signed_difference)
    low, high, method, error = sample.smooth_limits([of_span])[0]
    limits = Limits(low * scale.span, high * scale.span, method, error and error * scale.span)
    return estimate(excess / (tally.total * scale.step), limits, -scale.span, scale.span)


def _lack(sample: Sampling) -> str | None:
    return sample.tally.no_order if sample.tally.total else NO_CASES
