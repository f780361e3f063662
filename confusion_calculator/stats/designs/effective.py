"""How many independent cases a figure is worth under a design. docs/methods.md gives the steps and their coverage."""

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
_VANISHED = 1e-12
# A figure that does not vary at all counts for at most this many times its units.
_MOST_GAIN = 1000
_PLENTY = 1e12
_DEGREES_OF_FREEDOM = (1000, 120, 60, 30, 20, 14, 10, 8, 6, 5, 4, 3, 2.5, 2, 1.5, 1)


class Effective(NamedTuple):
    """Each field is a number or an array. Nothing in it changes when every unit's sums are scaled alike."""

    cases: Any
    # What it would be worth if each unit's cases all went the same way.
    least: Any
    # Of the figure's own variance, and of the design as a whole.
    degrees_of_freedom: Any
    design_degrees_of_freedom: float

    @classmethod
    def of(
        cls, spread: Any, variance: Any, least: Any, units: Any, varied: Any, degrees_of_freedom: float
    ) -> "Effective":
        """`spread` is the variance from one independent case. The figure rests on `units`, and varies in `varied`."""
        ratio = variance * least * units / np.maximum(units - 1, 1) * degrees_of_freedom / (degrees_of_freedom + 1)
        ratio = ratio / np.maximum(spread, 1e-300)
        cases = least / np.maximum(trusted(ratio, varied * (spread > 0)), ratio)
        return cls(cases, least, np.clip(units - 1, 1, degrees_of_freedom), degrees_of_freedom)

    @classmethod
    def independent(cls, cases: float) -> "Effective":
        return cls(float(cases), float(cases), _PLENTY, _PLENTY)

    def at(self, tail: float) -> Any:
        """The cases at which normal limits are as wide as Student's are here (Korn and Graubard 1998)."""
        own = self.cases * discount(tail, self.degrees_of_freedom)
        return np.maximum(own, np.minimum(self.cases, self.least) * discount(tail, self.design_degrees_of_freedom))

    def p_value(self, z: float) -> float:
        """Of a statistic as large as one that would be `z` with `cases` independent cases."""
        if self.degrees_of_freedom >= _PLENTY:
            return normal_below(-z)
        cautious = z * float(min(self.least / self.cases, 1)) ** 0.5
        return min(t_above(z, float(self.degrees_of_freedom)), t_above(cautious, self.design_degrees_of_freedom))


def trusted(ratio: Any, units: Any) -> Any:
    """A variance as a multiple of a cautious guess at it, moved towards 1 the fewer units it comes from."""
    moved = np.maximum(ratio, _VANISHED) ** (units / (units + _PRIOR_UNITS))
    return np.where(ratio > _VANISHED, moved, 1 / np.minimum(1 + units, _MOST_GAIN))


def discount(tail: float, degrees_of_freedom: Any) -> Any:
    """The square of the normal quantile over Student's."""
    return np.interp((degrees_of_freedom < _PLENTY) / np.maximum(degrees_of_freedom, 1.0), *_discounts(tail))


@lru_cache(maxsize=16)
def _discounts(tail: float) -> tuple[Floats, Floats]:
    tail = min(tail, 0.49)
    ratios = [
        (z_for_tail(tail) / t_quantile(tail, degrees_of_freedom)) ** 2 for degrees_of_freedom in _DEGREES_OF_FREEDOM
    ]
    return np.r_[0, 1 / np.array(_DEGREES_OF_FREEDOM)], np.r_[1, ratios]


def at_effective_size(limits: Limits, error: float | None) -> Limits:
    """Limits that were made for a design's effective size, with the design's own standard error."""
    return Limits(limits.low, limits.high, AT_EFFECTIVE_SIZE.format(limits.method), error)


def share_limits(hits: float, misses: float, effective: Effective, unseen: Sequence[float], level: Level) -> Limits:
    """Limits for a proportion under a design. `unseen` is the weight of hits, and of misses, that they allow for."""
    whole, size = hits + misses, float(effective.at(level.tail))
    limits = proportion(hits / whole * size, misses / whole * size, level)
    return limits.holding(hits / (whole + unseen[1]), (hits + unseen[0]) / (whole + unseen[0]))
