"""Differences between two matrices with the same classes, second minus first."""

import math
from collections.abc import Container
from dataclasses import dataclass

from confusion_calculator.core.matrix import Matrix, Pairing
from confusion_calculator.scenario.comparing import UNNAMED, Compared, Names, possible_pairings
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.binomial import chance_of_at_least
from confusion_calculator.stats.estimate import Estimate, Limits, estimate, undefined
from confusion_calculator.stats.metrics import CATALOGUE, Estimates, Metrics, Scope, measure
from confusion_calculator.stats.scale import Order
from confusion_calculator.stats.tally import Tally

INDEPENDENT = "Square-and-add, for independent samples"
PAIRED = "Tango, for paired cases"


@dataclass(frozen=True)
class Comparison:
    first: Matrix
    second: Matrix
    first_metrics: Metrics
    second_metrics: Metrics
    differences: Metrics
    # For each model, each class's cases without a prediction. Empty where neither model gained by what it left.
    unanswered: tuple[tuple[int, ...], ...]
    # With a case that has no prediction as wrong.
    pairing: Pairing | None
    # McNemar's exact two-sided p, known only with the pairing.
    p_value: float | None
    # Without the pairing, the least and most that p could be if both matrices count the same cases.
    p_value_range: tuple[float, float] | None
    names: Names

    @property
    def by_class(self) -> list[tuple[str, Estimates]]:
        return list(zip(self.first.labels, self.differences.classes, strict=True))

    @property
    def by_average(self) -> list[tuple[str, Estimates]]:
        return [(name.capitalize(), figures) for name, figures in self.differences.averages.items()]


def compare(
    compared: Compared, settings: Settings, order: Order | None = None, wanted: Container[str] = CATALOGUE
) -> Comparison:
    """The metrics describe the cases that each model answered."""
    runs, names, pairing = compared[:2], compared.names, compared.pairing
    first, second = (run.matrix for run in runs)
    unanswered = tuple(run.unanswered or (0,) * first.size for run in runs)
    apart = pairing.only_first_right + pairing.only_second_right if pairing else 0
    if not any(map(any, unanswered)) or (pairing and unanswered[0] == unanswered[1] and apart <= first.total):
        unanswered = ()
    level = settings.level
    a, b = (
        measure(Tally(matrix.counts, settings.beta, order), matrix.labels, level, wanted, settings.vocabulary)
        for matrix in (first, second)
    )
    overall = differences_in("overall", a, b, names)
    averages = {name: differences_in(name, a, b, names) for name in a.averages}
    if pairing and first.total and not unanswered:
        paired = paired_difference(pairing, first.total, level.z)
        # The averages that are accuracy under another name share its interval.
        for name, figures in averages.items():
            for key in figures:
                if all(side.averages[name][key] is side.overall["accuracy"] for side in (a, b)):
                    figures[key] = paired
        overall["accuracy"] = paired
    classes = tuple(differences_in(i, a, b, names) for i in range(first.size))
    extremes = None if pairing else possible_pairings(*runs)
    return Comparison(
        first,
        second,
        a,
        b,
        Metrics(overall, classes, averages),
        unanswered,
        pairing,
        mcnemar(pairing) if pairing else None,
        (mcnemar(extremes[0]), mcnemar(extremes[1])) if extremes else None,
        names,
    )


def differences_in(scope: Scope, a: Metrics, b: Metrics, names: Names = UNNAMED) -> Estimates:
    """Limits come from the figures less their bias where they have one, so that like biases cancel."""
    found = {}
    for key, first in a.of(scope).items():
        second, metric = b.of(scope)[key], CATALOGUE[key]
        unbiased = a.unbiased(scope, key), b.unbiased(scope, key)
        found[key] = difference(first, second, metric.top - metric.bottom, unbiased, names)
    return found


def difference(
    first: Estimate,
    second: Estimate,
    span: float,
    unbiased: tuple[Estimate, Estimate] | None = None,
    names: Names = UNNAMED,
) -> Estimate:
    """Second minus first, for independent figures whose range is `span` wide."""
    for name, figure in zip(names, (first, second), strict=True):
        if not figure.defined:
            return undefined(f"in {name}, {figure.reason}", unbounded=span == math.inf)
    limits = _square_and_add(*unbiased or (first, second))
    found = estimate(second.numbers[0] - first.numbers[0], limits, -span, span)
    return found._replace(note=first.note or second.note)


def _square_and_add(first: Estimate, second: Estimate) -> Limits:
    """Newcombe's limits, which keep each interval's skew."""
    (a, a_low, a_high), (b, b_low, b_high) = first.numbers, second.numbers
    down, up = math.hypot(b - b_low, a_high - a), math.hypot(b_high - b, a - a_low)
    return Limits(b - a - down, b - a + up, INDEPENDENT)


def mcnemar(pairing: Pairing) -> float:
    counts = pairing.only_first_right, pairing.only_second_right
    return min(1.0, 2 * chance_of_at_least(max(counts), sum(counts), 1, 2))


def paired_difference(pairing: Pairing, cases: int, z: float) -> Estimate:
    """Tango's score interval for the second model's accuracy minus the first's."""
    gains, losses = pairing.only_second_right / cases, pairing.only_first_right / cases
    value = (pairing.only_second_right - pairing.only_first_right) / cases

    def plausible(difference: float) -> bool:
        slope = gains + losses - (2 - gains + losses) * difference
        lost = (math.sqrt(max(slope**2 + 8 * losses * difference * (1 - difference), 0)) + slope) / 4
        return cases * (value - difference) ** 2 <= z * z * (2 * lost + difference * (1 - difference))

    def limit(outside: float) -> float:
        inside = value
        for _ in range(100):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if plausible(middle) else (inside, middle)
        return inside

    return estimate(value, Limits(limit(-1.0), limit(1.0), PAIRED), -1.0)
