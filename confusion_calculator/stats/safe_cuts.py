"""The most lenient cut on a score past which errors stay under a rate, on new cases too."""

import math

import numpy as np

from confusion_calculator.core.cases import Mask
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.estimate import z_for_tail
from confusion_calculator.stats.means import Sample, size_of
from confusion_calculator.stats.special import beta_below

_MOST_TIMES_AS_MANY = 1e9
# The search stops within 1%, since its answer is only told as "about".
_CLOSE_ENOUGH = 1.01


def safe_step(right: Floats, wrong: Floats, rate: float, confidence: float) -> int | None:
    """The first step at which an exact binomial test shows fewer errors than `rate`. None if it does at none.

    `right` and `wrong` are the independent cases that each step keeps, from the most lenient step on. Trying many
    steps gives chance many tries, so the level is divided by about as many as are distinct, by a fit to simulations.
    """
    kept = right + wrong
    # The divisor's coefficients were fitted by simulation. docs/probabilities.md gives the rule.
    log_errors = math.log(max(float(kept[0]) * rate / 3, 1))
    level = (1 - confidence) / (1 + 1.5 * log_errors + 0.22 * log_errors**2)
    # The deviance gives a p-value that is never too large (Zubkov and Serov 2013), so few steps need the exact test.
    steps = np.flatnonzero((wrong < rate * kept) & np.r_[True, wrong[1:] < wrong[:-1]])
    parts = (wrong[steps], rate), (right[steps], 1 - rate)
    deviance = 2 * sum(cases * np.log(np.maximum(cases, 1e-300) / (kept[steps] * share)) for cases, share in parts)
    for step in steps[deviance >= z_for_tail(level) ** 2].tolist():
        if beta_below(right[step], wrong[step] + 1, 1 - rate, rate) <= level:
            return int(step)
    return None


def times_as_many(right: Floats, wrong: Floats, rate: float, confidence: float) -> float | None:
    """How many times these cases a safe step would take, if their rates held. None if no number would do."""
    too_few, enough = 1.0, _MOST_TIMES_AS_MANY
    if safe_step(right * enough, wrong * enough, rate, confidence) is None:
        return None
    while enough > _CLOSE_ENOUGH * too_few:
        times = math.sqrt(too_few * enough)
        if safe_step(right * times, wrong * times, rate, confidence) is None:
            too_few = times
        else:
            enough = times
    return enough


def effective_size_of_kept(run: Run, kept: Mask, right: Mask, confidence: float) -> float:
    """The effective size of the error rate among the kept rows."""
    sample = Sample(run, np.flatnonzero(kept))
    return size_of(sample.capped(sample.mean(right[sample.rows])), 1 - confidence)
