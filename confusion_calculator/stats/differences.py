"""The difference between two figures, with its interval."""

import math
from collections.abc import Sequence

from confusion_calculator.stats.estimate import Estimate, Limits, estimate, undefined

INDEPENDENT = "Square-and-add, for independent samples"
CORRELATED = "Square-and-add, with the correlation between the two over the design's units"


def difference(
    first: Estimate,
    second: Estimate,
    span: float,
    unbiased: tuple[Estimate, Estimate] | None = None,
    names: tuple[str, str] = ("A", "B"),
    relation: tuple[float, float] | None = None,
) -> Estimate:
    """Second minus first, for figures whose range is `span` wide.

    The limits come from the `unbiased` figures, if given. The two are independent unless `relation` gives their
    correlation and the standard error of their difference.
    """
    for name, figure in zip(names, (first, second), strict=True):
        if not figure.defined:
            return undefined(f"in {name}, {figure.reason}", unbounded=span == math.inf)
    correlation, error = relation or (0.0, None)
    a, b = unbiased or (first, second)
    limits = Limits(*square_and_add(a.numbers, b.numbers, correlation), CORRELATED if relation else INDEPENDENT, error)
    gap = estimate(second.numbers[0] - first.numbers[0], limits, -span, span)
    return gap.noted(first.note or second.note)


def square_and_add(first: Sequence[float], second: Sequence[float], correlation: float = 0.0) -> tuple[float, float]:
    """Newcombe's limits for second minus first, which keep each interval's skew. Each is a value, low and high."""
    (a, a_low, a_high), (b, b_low, b_high) = first, second
    return b - a - _combined(b - b_low, a_high - a, correlation), b - a + _combined(b_high - b, a - a_low, correlation)


def _combined(first: float, second: float, correlation: float) -> float:
    """The margin of error of a difference, from those of its two terms."""
    if not correlation:
        return math.hypot(first, second)
    return math.sqrt(max((first - second) ** 2 + 2 * (1 - correlation) * first * second, 0))
