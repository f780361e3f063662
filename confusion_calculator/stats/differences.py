"""The difference between two figures, with its interval."""

import math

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
    """Second minus first, for figures whose range is `span` wide. They are independent unless a relation is given."""
    for name, figure in zip(names, (first, second), strict=True):
        if not figure.defined:
            return undefined(f"in {name}, {figure.reason}", unbounded=span == math.inf)
    correlation, error = relation or (0.0, None)
    low, high = _square_and_add(*unbiased or (first, second), correlation)
    limits = Limits(low, high, CORRELATED if relation else INDEPENDENT, error)
    found = estimate(second.numbers[0] - first.numbers[0], limits, -span, span)
    return found.noted(first.note or second.note)


def _square_and_add(first: Estimate, second: Estimate, correlation: float) -> tuple[float, float]:
    """Newcombe's limits, which keep each interval's skew."""

    def added(one: float, other: float) -> float:
        if not correlation:
            return math.hypot(one, other)
        return math.sqrt(max((one - other) ** 2 + 2 * (1 - correlation) * one * other, 0))

    (a, a_low, a_high), (b, b_low, b_high) = first.numbers, second.numbers
    return b - a - added(b - b_low, a_high - a), b - a + added(b_high - b, a - a_low)
