"""How many independent cases a figure is worth under a design. This is its effective sample size."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.binomial import proportion
from confusion_calculator.stats.estimate import Level, Limits, z_for_tail
from confusion_calculator.stats.special import normal_below, t_above, t_quantile

AT_EFFECTIVE_SIZE = "{}, at the design's effective size"
# A figure's own variance and the cautious guess at it count equally when its variation comes from this many units.
_PRIOR_UNITS = 0.55
# A ratio of variances below this is rounding error.
_VANISHED = 1e-12
# A figure that does not vary at all counts for at most this many times its units.
_MOST_GAIN = 1000
# These degrees of freedom stand for infinitely many, at which Student's t is the normal curve.
_UNLIMITED = 1e12
# Student's quantile is worked out at these, and interpolated between them.
_DEGREES_OF_FREEDOM = (1000, 120, 60, 30, 20, 14, 10, 8, 6, 5, 4, 3, 2.5, 2, 1.5, 1)


class Effective(NamedTuple):
    """A figure's effective sample size, with its degrees of freedom.

    Each field is a number, or an array for several figures. None changes when all weights are scaled alike.
    """

    # The independent cases that would give the figure's variance.
    cases: Any
    # The cautious size: what that would be if each unit's cases all went the same way.
    least: Any
    # Of the figure's own variance, and of the design as a whole.
    degrees_of_freedom: Any
    design_degrees_of_freedom: float

    @classmethod
    def of(
        cls, case_variance: Any, variance: Any, least: Any, units: Any, varying_units: Any, degrees_of_freedom: float
    ) -> "Effective":
        """The effective size of a figure with this design-based variance.

        `case_variance` is the variance that one independent case would give. The figure rests on `units` units, and its
        variance comes from `varying_units` of them. Both are Kish's effective numbers.
        """
        # The variance as a multiple of the cautious one. Its n / (n − 1) is changed from that of the whole design to
        # that of the units behind this figure.
        ratio = variance * least * units / np.maximum(units - 1, 1) * degrees_of_freedom / (degrees_of_freedom + 1)
        ratio = ratio / np.maximum(case_variance, 1e-300)
        cases = least / shrunk_ratio(ratio, varying_units * (case_variance > 0))
        return cls(cases, least, np.clip(units - 1, 1, degrees_of_freedom), degrees_of_freedom)

    @classmethod
    def independent(cls, cases: float) -> "Effective":
        """The size of a simple random sample, which takes the normal curve."""
        return cls(float(cases), float(cases), _UNLIMITED, _UNLIMITED)

    @classmethod
    def student(cls, degrees_of_freedom: float) -> "Effective":
        """A size of one case, which serves only to bring in Student's t."""
        return cls(1.0, 1.0, degrees_of_freedom, degrees_of_freedom)

    def at(self, tail: float) -> Any:
        """The size reduced so that normal limits at this tail are as wide as Student's (Korn and Graubard 1998).

        A figure with few degrees of freedom is not reduced below the cautious size on those of the whole design.
        """
        reduced = self.cases * discount(tail, self.degrees_of_freedom)
        return np.maximum(reduced, np.minimum(self.cases, self.least) * discount(tail, self.design_degrees_of_freedom))

    def p_value(self, z: float) -> float:
        """The one-sided p-value of a statistic that was worked out as if from `cases` independent cases.

        As in `at`, it takes the figure's degrees of freedom, or the cautious size on the design's if that is sharper.
        """
        if self.degrees_of_freedom >= _UNLIMITED:
            return normal_below(-z)
        cautious = z * float(min(self.least / self.cases, 1)) ** 0.5
        return min(t_above(z, float(self.degrees_of_freedom)), t_above(cautious, self.design_degrees_of_freedom))


def shrunk_ratio(ratio: Any, units: Any) -> Any:
    """A variance over a cautious guess at it, shrunk towards 1 the fewer units it comes from.

    It is only ever raised: a ratio of 0.25 becomes 0.41 from one unit and 0.27 from ten, and a ratio of 2 stays.
    """
    moved = np.maximum(ratio, _VANISHED) ** (units / (units + _PRIOR_UNITS))
    return np.maximum(np.where(ratio > _VANISHED, moved, 1 / np.minimum(1 + units, _MOST_GAIN)), ratio)


def discount(tail: float, degrees_of_freedom: Any) -> Any:
    """The factor on a sample size that allows for Student's t: the square of the normal quantile over Student's."""
    return np.interp((degrees_of_freedom < _UNLIMITED) / np.maximum(degrees_of_freedom, 1.0), *_discounts(tail))


@lru_cache(maxsize=16)
def _discounts(tail: float) -> tuple[Floats, Floats]:
    """The table that `discount` interpolates in: reciprocals of the degrees of freedom, and the factor at each."""
    tail = min(tail, 0.49)
    ratios = [
        (z_for_tail(tail) / t_quantile(tail, degrees_of_freedom)) ** 2 for degrees_of_freedom in _DEGREES_OF_FREEDOM
    ]
    return np.r_[0, 1 / np.array(_DEGREES_OF_FREEDOM)], np.r_[1, ratios]


def at_effective_size(limits: Limits, error: float | None) -> Limits:
    """The same limits, labelled as made at a design's effective size, and with the design's standard error."""
    return Limits(limits.low, limits.high, AT_EFFECTIVE_SIZE.format(limits.method), error)


def share_limits(hits: float, misses: float, effective: Effective, allowance: Sequence[float], level: Level) -> Limits:
    """Limits for a proportion at its effective size, widened for the cases that the sample may lack.

    `allowance` is the weight of the unseen hits, and of the unseen misses, to allow for.
    """
    whole, size = hits + misses, float(effective.at(level.tail))
    limits = proportion(hits / whole * size, misses / whole * size, level)
    return limits.holding(hits / (whole + allowance[1]), (hits + allowance[0]) / (whole + allowance[0]))
