"""A figure with its interval, and the guarded arithmetic that produces one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import mul
from statistics import NormalDist
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from confusion_calculator.core.schema import Record

ALMOST_ONE = math.nextafter(1, 0)


@dataclass(frozen=True)
class Level:
    """How intervals are made: their confidence, and whether proportions get Clopper-Pearson limits."""

    confidence: float = 0.95
    exact: bool = False
    # The cases count as so many times fewer independent ones.
    design_effect: float = 1.0

    @property
    def tail(self) -> float:
        """The probability beyond each limit: 0.025 at 95% confidence."""
        return (1 - self.confidence) / 2

    @cached_property
    def z(self) -> float:
        """The normal quantile of the limits, widened by the design effect."""
        return z_for_tail(self.tail) * math.sqrt(self.design_effect)

    @property
    def significance(self) -> float:
        """The one-sided p-value that counts as evidence. A low confidence does not lower the bar."""
        return min(self.tail, 0.05)

    @property
    def two_sided_significance(self) -> float:
        """The two-sided p-value that counts as evidence, under the same bar."""
        return min(2 * self.tail, 0.05)


def z_for_tail(tail: float) -> float:
    """The z that leaves this probability above it: 1.96 for 0.025. It is always above 0."""
    return max(-NormalDist().inv_cdf(tail), 1e-12)


class Limits(Struct, frozen=True, gc=False):
    """The two ends of an interval, with the name of its method."""

    low: float
    high: float
    method: str
    standard_error: float | None = None

    def holding(self, *values: float) -> "Limits":
        """Widen the limits as far as it takes to hold the values."""
        return replace(self, low=float(min(self.low, *values)), high=float(max(self.high, *values)))


def with_more_at(mean: Any, value: float, added_share: Any) -> Any:
    """A mean after cases with this value are added to it. Their weight is given as a share of the weight it had."""
    return mean + (value - mean) * added_share / (1 + added_share)


class Estimate(Record, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """A figure with its interval. One that is not defined has a reason, and no limits."""

    value: float | None
    defined: bool
    low: float | None
    high: float | None
    method: str | None
    reason: str | None = None
    # Completes a sentence that starts with "It" or with the figure's name.
    note: str | None = None
    standard_error: float | None = None

    @property
    def numbers(self) -> tuple[float, float, float]:
        """The value, low and high of a defined estimate."""
        if self.value is None or self.low is None or self.high is None:
            raise ValueError("an undefined estimate has no limits")
        return self.value, self.low, self.high

    def noted(self, note: str | None) -> "Estimate":
        """The same estimate, with this note in place of any other."""
        return self if note == self.note else replace(self, note=note)

    def scaled(self, factor: float) -> "Estimate":
        """The estimate with its value, limits and standard error multiplied by a positive factor."""
        if not self.defined:
            return self
        value, low, high = (number * factor for number in self.numbers)
        error = self.standard_error and self.standard_error * factor
        return replace(self, value=value, low=low, high=high, standard_error=error)


# The method of a figure that the user's own class sizes fix, and so the one interval without width.
GIVEN = "Fixed by the class sizes"


def given(value: float) -> Estimate:
    """A figure that the user's class sizes fix, and which so has no uncertainty."""
    return Estimate(value, True, value, value, GIVEN, standard_error=0.0)


def undefined(reason: str, *, unbounded: bool = False) -> Estimate:
    """A figure that cannot be worked out. Its value is 0, or None if `unbounded`, where 0 would mislead."""
    return Estimate(None if unbounded else 0.0, False, None, None, None, reason)


def estimate(value: float, limits: Limits, bottom: float = 0.0, top: float = 1.0) -> Estimate:
    """Make an estimate whose limits hold the value, stay in range, and keep a width that rounding would lose."""
    low, high = limits.low, limits.high
    # Adding 0.0 turns a negative zero into a plain one.
    if not (bottom < low < value < high < top and value):
        low = max(low if low < value else math.nextafter(value, -math.inf), bottom) + 0.0
        high = min(high if high > value else math.nextafter(value, math.inf), top) + 0.0
    return Estimate(value + 0.0, True, low, high, limits.method, None, None, limits.standard_error)


def edge(plausible: Callable[[float], bool], inside: float, outside: float) -> float:
    """The furthest plausible value from `inside` toward `outside`, by bisection."""
    for _ in range(100):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if plausible(middle) else (inside, middle)
    return inside


def ratio(numerator: float, denominator: float) -> float:
    """A quotient as the nearest float, except that only a true 1 or -1 comes out as one."""
    value = numerator / denominator
    if value in (1, -1) and abs(numerator) != denominator:
        return math.copysign(ALMOST_ONE if abs(numerator) < denominator else math.nextafter(1, 2), value)
    return value


def weighted_mean(shares: Sequence[float], weights: Sequence[int]) -> float:
    """The mean of some shares, with weights above 0. It is 1 only when every share is."""
    if min(shares) == 1:
        return 1.0
    total = sum(weights)
    return min(math.fsum(map(mul, shares, [weight / total for weight in weights])), ALMOST_ONE)
