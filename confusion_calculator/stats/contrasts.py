"""Tests between proportions, with allowance for how many are made."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from confusion_calculator.stats.binomial import binomial_tail, share
from confusion_calculator.stats.designs.contrasts import (
    contrast,
    mean_at_mix,
    mean_of,
    score_test_p_value,
    unseen_at_mix,
)
from confusion_calculator.stats.designs.effective import Effective, at_effective_size, share_limits
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate
from confusion_calculator.stats.hits import Hits
from confusion_calculator.stats.special import normal_below

_Name = TypeVar("_Name")

# From this variance on, the exact sum is long and the normal curve is right to within a few percent of p.
_NORMAL_FROM = 10**4
_NEGLIGIBLE = 1e-12
_STRATIFIED = "Normal, for independent samples of each class"
_WITH_DESIGN = "Student's t, at a fixed class mix and the design's effective size"


class Gap(NamedTuple):
    """A mean of the classes' recalls, for each of two models, and second minus first."""

    first: float
    second: float
    difference: Estimate

    def side(self, z: float, level: Level) -> int:
        """1 or -1 if the second or the first is ahead by `z` standard errors, and otherwise 0."""
        value, low, high = self.difference.numbers
        return (value > (value - low) * z / level.z) - (-value > (high - value) * z / level.z)


def effective_cases(hits: Hits) -> Effective:
    return mean_of(hits.drawn).effective if hits.drawn else Effective.independent(hits.cases)


def share_of(hits: Hits, level: Level) -> Estimate:
    """For hits that have some weight."""
    if hits.drawn is None:
        return share(hits.found, hits.cases, level)
    drawn, mean = hits.drawn, mean_of(hits.drawn)
    allowed = drawn.draws.allowance(drawn.unseen, hits.weight / float(mean.effective.least), level.z)
    limits = share_limits(drawn.found, drawn.missed, mean.effective, allowed, level)
    return estimate(hits.share, at_effective_size(limits, math.sqrt(drawn.draws.units.variance(mean.sums))))


def share_at_mix(classes: Sequence[Hits], mix: Sequence[float], value: float, level: Level) -> Estimate:
    """`value` is the mean of the classes' shares, each counted as `mix` says."""
    if drawn := [hits.drawn for hits in classes if hits.drawn]:
        weights = np.array(mix) / sum(mix)
        effective = mean_at_mix(drawn, weights, np.full(len(mix), value)).effective
        allowed = drawn[0].draws.allowance(unseen_at_mix(classes, weights), 1 / float(effective.least), level.z)
    else:
        cases = sum(mix) ** 2 / math.fsum(size**2 / hits.cases for size, hits in zip(mix, classes, strict=True))
        effective, allowed = Effective.independent(cases), (0.0, 0.0)
    limits = share_limits(value, 1 - value, effective, allowed, Level(level.confidence))
    return estimate(value, Limits(limits.low, limits.high, "Wilson, at the effective size"))


def dependence(one: Hits, other: Hits) -> float:
    """The variance of the difference of two shares, as a multiple of what it would be if they had no unit in common."""
    if one.drawn and other.drawn and one.drawn.draws.units is other.drawn.draws.units:
        return one.drawn.draws.dependence(mean_of(one.drawn), mean_of(other.drawn), -1)
    return 1.0


def p_value_of_higher_share(hits: Hits, part: float, whole: float) -> float:
    """The one-sided test that the share is above part / whole. For independent cases it is exact."""
    if hits.drawn:
        return score_test_p_value(hits.drawn, part / whole)
    return binomial_tail(hits.found, hits.cases, int(part), int(whole))


def p_value_of_lower_share(one: Hits, other: Hits) -> float:
    """The one-sided test that `one` has the lower share. For independent cases it is Fisher's."""
    if one.drawn or other.drawn:
        return contrast([(one, other)], [1]).p_value_of_lower if one.weight and other.weight else 1.0
    a, b, c, d = one.found, one.cases - one.found, other.found, other.cases - other.found
    total = one.cases + other.cases
    if not b or not c:
        return 1.0
    variance = one.cases * other.cases * (a + c) * (b + d) / (total**2 * (total - 1))
    if variance > _NORMAL_FROM:
        return normal_below(((a * d - b * c) / total + 0.5) / math.sqrt(variance))
    cells = float(a), float(d), float(b), float(c)
    fewer, more = 1 + _beyond(*cells), _beyond(*cells[::-1])
    return 1.0 if fewer == math.inf else fewer / (fewer + more)


def _beyond(a: float, d: float, b: float, c: float) -> float:
    """The chance of the tables with less in cells a and d and the same totals, as a multiple of this table's."""
    weight, found = 1.0, 0.0
    while weight > _NEGLIGIBLE * found:
        b += 1.0
        c += 1.0
        weight *= a * d / (b * c)
        found += weight
        a -= 1.0
        d -= 1.0
    return found


def mean_gap(pairs: Sequence[tuple[Hits, Hits]], mix: Sequence[float], level: Level) -> Gap:
    """Takes the larger of the samples' own variance and the pooled one: for a small class, either can be too low."""
    if any(hits.drawn for hits in pairs[0]):
        found = contrast(pairs, mix)
        first, second, error, method = found.first, found.second, found.error(level.tail), _WITH_DESIGN
    else:
        first = second = own = pooled = 0.0
        whole = sum(mix)
        for (a, b), size in zip(pairs, mix, strict=True):
            weight, cases, right = size / whole, a.cases + b.cases, a.found + b.found
            first += weight * a.share
            second += weight * b.share
            own += weight**2 * sum(
                (h.found + 0.5) * (h.cases - h.found + 0.5) / (h.cases + 1) ** 2 / h.cases for h in (a, b)
            )
            pooled += weight**2 * (right * (cases - right) / ((cases - 1) * a.cases * b.cases))
        first, second, error, method = min(first, 1.0), min(second, 1.0), math.sqrt(max(own, pooled)), _STRATIFIED
    gap, reach = second - first, level.z * error
    return Gap(first, second, estimate(gap, Limits(gap - reach, gap + reach, method), -1.0))


def holm(p_values: Mapping[_Name, float], tests: int) -> dict[_Name, float]:
    """Holm's adjusted p-values, the smallest first. Those of the `tests` that are not given count as 1."""
    adjusted, floor = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[key] = floor = min(max(floor, (tests - rank) * p_values[key]), 1.0)
    return adjusted
