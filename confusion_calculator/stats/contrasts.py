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
NORMAL_FROM = 10**4
# A sum of probabilities stops at a term that is this share of it.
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
        if value > (value - low) * z / level.z:
            return 1
        return -1 if -value > (high - value) * z / level.z else 0


def effective_cases(hits: Hits) -> Effective:
    """The effective size of the share of hits, which without a design is the number of cases."""
    return mean_of(hits.drawn).effective if hits.drawn else Effective.independent(hits.cases)


def share_of(hits: Hits, level: Level) -> Estimate:
    """The share of hits with its limits, under any design. The cases must have some weight."""
    if hits.drawn is None:
        return share(hits.right, hits.cases, level)
    drawn, mean = hits.drawn, mean_of(hits.drawn)
    allowed = drawn.draws.allowance(drawn.unseen, hits.weight / float(mean.effective.least), level.z)
    limits = share_limits(drawn.hit_weight, drawn.miss_weight, mean.effective, allowed, level)
    return estimate(hits.share, at_effective_size(limits, math.sqrt(drawn.draws.units.variance(mean.influences))))


def share_at_mix(classes: Sequence[Hits], mix: Sequence[float], value: float, level: Level) -> Estimate:
    """Put limits on `value`, which is the mean of the classes' shares when each counts as `mix` says."""
    if drawn := [hits.drawn for hits in classes if hits.drawn]:
        weights = np.array(mix) / sum(mix)
        effective = mean_at_mix(drawn, weights, np.full(len(mix), value)).effective
        allowed = drawn[0].draws.allowance(unseen_at_mix(classes, weights), 1 / float(effective.least), level.z)
    else:
        cases = sum(mix) ** 2 / math.fsum(size**2 / hits.cases for size, hits in zip(mix, classes, strict=True))
        effective, allowed = Effective.independent(cases), (0.0, 0.0)
    limits = share_limits(value, 1 - value, effective, allowed, Level(level.confidence))
    return estimate(value, Limits(limits.low, limits.high, "Wilson, at the effective size"))


def dependence(first: Hits, second: Hits) -> float:
    """The variance of the difference of two shares, as a multiple of what it would be if they had no unit in common."""
    if first.drawn and second.drawn and first.drawn.draws.units is second.drawn.draws.units:
        return first.drawn.draws.dependence(mean_of(first.drawn), mean_of(second.drawn), -1)
    return 1.0


def p_value_of_higher_share(hits: Hits, part: float, whole: float) -> float:
    """The one-sided p-value that the share is above part / whole. For independent cases it is exact."""
    if hits.drawn:
        return score_test_p_value(hits.drawn, part / whole)
    return binomial_tail(hits.right, hits.cases, int(part), int(whole))


def p_value_of_lower_share(first: Hits, second: Hits) -> float:
    """The one-sided p-value that the first has the lower share. For independent cases the test is Fisher's."""
    if first.drawn or second.drawn:
        return contrast([(first, second)], [1]).p_value_of_lower if first.weight and second.weight else 1.0
    a, b, c, d = first.right, first.missed, second.right, second.missed
    total = first.cases + second.cases
    if not b or not c:
        return 1.0
    variance = first.cases * second.cases * (a + c) * (b + d) / (total**2 * (total - 1))
    if variance > NORMAL_FROM:
        return normal_below(((a * d - b * c) / total + 0.5) / math.sqrt(variance))
    cells = float(a), float(d), float(b), float(c)
    fewer, more = 1 + _beyond(*cells), _beyond(*cells[::-1])
    return 1.0 if fewer == math.inf else fewer / (fewer + more)


def _beyond(a: float, d: float, b: float, c: float) -> float:
    """The chance of the tables with less in cells a and d and the same totals, as a multiple of this table's."""
    weight, total = 1.0, 0.0
    while weight > _NEGLIGIBLE * total:
        b += 1.0
        c += 1.0
        weight *= a * d / (b * c)
        total += weight
        a -= 1.0
        d -= 1.0
    return total


def mean_gap(pairs: Sequence[tuple[Hits, Hits]], mix: Sequence[float], level: Level) -> Gap:
    """The gap between two models' mean recalls, where each class's pair counts as `mix` says.

    It takes the larger of the pooled variance and the unpooled one: for a small class, either can be too low.
    """
    if any(hits.drawn for hits in pairs[0]):
        compared = contrast(pairs, mix)
        first, second, error, method = compared.first, compared.second, compared.error(level.tail), _WITH_DESIGN
    else:
        first = second = unpooled = pooled = 0.0
        whole = sum(mix)
        for (a, b), size in zip(pairs, mix, strict=True):
            weight, cases, right = size / whole, a.cases + b.cases, a.right + b.right
            first += weight * a.share
            second += weight * b.share
            unpooled += weight**2 * sum(
                (side.right + 0.5) * (side.missed + 0.5) / (side.cases + 1) ** 2 / side.cases for side in (a, b)
            )
            pooled += weight**2 * (right * (cases - right) / ((cases - 1) * a.cases * b.cases))
        first, second, error, method = min(first, 1.0), min(second, 1.0), math.sqrt(max(unpooled, pooled)), _STRATIFIED
    gap, reach = second - first, level.z * error
    return Gap(first, second, estimate(gap, Limits(gap - reach, gap + reach, method), -1.0))


def holm(p_values: Mapping[_Name, float], tests: int) -> dict[_Name, float]:
    """Holm's adjusted p-values, the smallest first. Those of the `tests` that are not given count as 1."""
    adjusted, floor = {}, 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[key] = floor = min(max(floor, (tests - rank) * p_values[key]), 1.0)
    return adjusted
