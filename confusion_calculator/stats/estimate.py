"""A figure with its interval, and the guarded arithmetic that produces one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import mul
from statistics import NormalDist
from typing import NamedTuple

ALMOST_ONE = math.nextafter(1, 0)


@dataclass(frozen=True)
class Level:
    """How intervals are made: their confidence, and whether proportions get Clopper-Pearson limits."""

    confidence: float = 0.95
    exact: bool = False

    @property
    def tail(self) -> float:
        return (1 - self.confidence) / 2

    @cached_property
    def z(self) -> float:
        return z_for_tail(self.tail)

    @property
    def significance(self) -> float:
        """The one-sided p-value that counts as evidence. A low confidence does not lower the bar."""
        return min(self.tail, 0.05)


def z_for_tail(tail: float) -> float:
    return max(-NormalDist().inv_cdf(tail), 1e-12)


class Limits(NamedTuple):
    low: float
    high: float
    method: str
    standard_error: float | None = None


class Estimate(NamedTuple):
    """`reason` is set when a zero denominator leaves the figure undefined; it then has no limits."""

    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    standard_error: float | None = None
    reason: str | None = None
    # Completes a sentence that starts with "It" or with the figure's name.
    note: str | None = None

    @property
    def defined(self) -> bool:
        return self.reason is None

    @property
    def numbers(self) -> tuple[float, float, float]:
        """The value, low and high of a defined estimate."""
        if self.value is None or self.low is None or self.high is None:
            raise ValueError("an undefined estimate has no limits")
        return self.value, self.low, self.high

    def scaled(self, factor: float) -> "Estimate":
        if not self.defined:
            return self
        value, low, high = (number * factor for number in self.numbers)
        error = self.standard_error and self.standard_error * factor
        return self._replace(value=value, low=low, high=high, standard_error=error)


# From all seven fields. A report makes hundreds of estimates, and the constructor's defaults double the cost of each.
filled_estimate: Callable[[tuple[float, float, float, str, float | None, None, None]], Estimate]
filled_estimate = partial(tuple.__new__, Estimate)

# The method of a figure that the user's own class sizes fix, and so the one interval without width.
GIVEN = "Fixed by the class sizes"


def undefined(reason: str, *, unbounded: bool = False) -> Estimate:
    return Estimate(None if unbounded else 0.0, reason=reason)


def estimate(value: float, limits: Limits, bottom: float = 0.0, top: float = 1.0) -> Estimate:
    """Limits that hold the value and stay in range, and keep a width that rounding would lose."""
    low, high, method, error = limits
    if bottom < low < value < high < top and value:
        return filled_estimate((value, low, high, method, error, None, None))
    if not low < value:
        low = math.nextafter(value, -math.inf)
    if not high > value:
        high = math.nextafter(value, math.inf)
    return Estimate(value + 0.0, max(low, bottom) + 0.0, min(high, top) + 0.0, method, error)


def edge(plausible: Callable[[float], bool], inside: float, outside: float) -> float:
    """The furthest plausible value from `inside` toward `outside`, by halving."""
    for _ in range(100):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if plausible(middle) else (inside, middle)
    return inside


def ratio(numerator: float, denominator: float) -> float:
    """The nearest float, except that only a true 1 or -1 comes out as one."""
    value = numerator / denominator
    if value in (1, -1) and abs(numerator) != denominator:
        return math.copysign(ALMOST_ONE if abs(numerator) < denominator else math.nextafter(1, 2), value)
    return value


def weighted_mean(shares: Sequence[float], weights: Sequence[int]) -> float:
    """For weights above 0. It is 1 only when every share is."""
    if min(shares) == 1:
        return 1.0
    total = sum(weights)
    return min(math.fsum(map(mul, shares, [weight / total for weight in weights])), ALMOST_ONE)
