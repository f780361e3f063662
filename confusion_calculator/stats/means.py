"""The mean of a value for each case, under any design, and its limits."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.assessments import Average
from confusion_calculator.core.cases import Codes
from confusion_calculator.core.run import Run
from confusion_calculator.core.units import weights_of
from confusion_calculator.stats.binomial import proportion
from confusion_calculator.stats.designs.draws import Draws
from confusion_calculator.stats.designs.effective import Effective, at_effective_size
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, with_more_at


class Sample:
    """Some rows of a run, over which to take means. Values are given for those rows alone."""

    def __init__(self, run: Run, rows: Codes) -> None:
        weights = weights_of(run.cases)[rows]
        self.rows, self.counts, self.shares = rows, run.cases.count[rows], weights / weights.sum()
        self._weights = weights
        self.draws = Draws(run, every_row=True) if run.cases.design else None

    def mean(self, values: NDArray[Any], among: Codes | slice = slice(None)) -> Average:
        """The weighted mean of the values, or of those at some places."""
        values, weights = values[among].astype(np.float64, copy=False), self._weights[among]
        # Dividing last keeps a share of counts exact, however its rows are merged.
        total = weights.sum()
        shares = weights / total
        value = float(np.clip(weights @ values / total, values.min(), values.max()))
        if self.draws is None:
            return Average(value, float(shares @ (values - value) ** 2), float(self.counts[among].sum(dtype=float)))
        mean = self.draws.mean(self.rows[among], values)
        cases, least, degrees_of_freedom, design_degrees_of_freedom = map(float, mean.effective)
        return Average(value, mean.case_variance, cases, (least, degrees_of_freedom, design_degrees_of_freedom))

    def capped(self, average: Average, among: Codes | slice = slice(None)) -> Average:
        """A proportion with its effective size capped at the rows' weight over that of the heaviest unseen case."""
        if self.draws is None or average.design is None:
            return average
        most = max(
            float(self.draws.row_weights(self.rows[among]).sum() / max(self.draws.unseen.cases.max(), 1e-300)), 1
        )
        least, degrees_of_freedom, design_degrees_of_freedom = average.design
        return Average(
            average.value,
            average.variance,
            min(average.cases, most),
            (min(least, most), degrees_of_freedom, design_degrees_of_freedom),
        )


def effective_of(average: Average) -> Effective:
    """The effective size behind a mean."""
    return Effective(average.cases, *average.design) if average.design else Effective.independent(average.cases)


def size_of(average: Average, tail: float) -> float:
    """A mean's effective size, reduced for Student's t so that normal limits are wide enough."""
    return max(float(effective_of(average).at(tail)), 1e-6)


def limited(average: Average, limits: Limits, bottom: float = 0.0, top: float = 1.0) -> Estimate:
    """The mean with these limits, whose method names any design."""
    return estimate(average.value, at_effective_size(limits, None) if average.design else limits, bottom, top)


def as_share(average: Average, level: Level) -> Estimate:
    """A mean of zeros and ones, with its limits."""
    size = size_of(average, level.tail)
    return limited(average, proportion(average.value * size, (1 - average.value) * size, level))


def as_loss(average: Average, level: Level, mistake: float, top: float) -> Estimate:
    """A mean of losses, which a few cases dominate, with its limits. `mistake` is the loss of a confident error.

    The lower limit is on the log scale. The upper is a score limit, for a variance that grows with the mean, and it
    also allows for mistakes that the sample was too small to show.
    """
    mean, more = average.value, level.z**2 / size_of(average, level.tail)
    step = more * average.variance / mean if mean else 0.0
    low = mean * math.exp(-math.sqrt(step / mean)) if mean else 0.0
    high = max(mean + step / 2 + math.sqrt(step * mean + step**2 / 4), with_more_at(mean, mistake, more))
    return limited(average, Limits(low, high, "Log scale below, and a score limit above"), top=top)


def as_normal(average: Average, level: Level) -> Estimate:
    """A mean that may have either sign, with limits at the same distance on both sides."""
    reach = level.z * math.sqrt(average.variance / max(size_of(average, level.tail) - 1, 1e-6))
    return limited(average, Limits(average.value - reach, average.value + reach, "Wald"), -math.inf, math.inf)


def p_value_above_zero(average: Average) -> float:
    """The one-sided p-value of a mean so far above 0, by Student's t."""
    if average.cases < 2 or average.value <= 0:
        return 0.5
    degrees_of_freedom = average.cases - 1
    effective = effective_of(average) if average.design else Effective.student(degrees_of_freedom)
    return effective.p_value(average.value * math.sqrt(degrees_of_freedom / max(average.variance, 1e-300)))
