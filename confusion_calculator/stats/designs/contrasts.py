"""Tests under a design: the usual statistic at the effective size, against Student's t."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.kinds import added
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.designs.draws import Mean
from confusion_calculator.stats.designs.effective import Effective
from confusion_calculator.stats.designs.unseen import p_value_of_lead
from confusion_calculator.stats.estimate import z_for_tail
from confusion_calculator.stats.hits import Drawn, Hits


class Contrast(NamedTuple):
    """Two weighted means of shares."""

    first: float
    second: float
    # What each is worth in independent cases, allowing for the units that they share.
    sizes: tuple[float, float]
    effective: Effective
    # How far one case that the samples lack could narrow the gap between the two.
    unseen: float

    @property
    def _pooled(self) -> float:
        return (self.first * self.sizes[0] + self.second * self.sizes[1]) / sum(self.sizes)

    @property
    def p_value_of_lower(self) -> float:
        """One-sided, that the first is the lower. The root of the deviance keeps its level near 0 and 1."""
        deviance, pooled = 0.0, self._pooled
        for share, size in zip((self.first, self.second), self.sizes, strict=True):
            for seen, expected in ((share, pooled), (1 - share, 1 - pooled)):
                deviance += 2 * size * seen * math.log(seen / expected) if min(seen, expected) > 0 else 0.0
        lead = self.second - self.first
        seen = self.effective.p_value(math.copysign(math.sqrt(max(deviance, 0)), lead))
        return max(seen, p_value_of_lead(lead, self.unseen))

    def error(self, tail: float) -> float:
        """Of the difference, widened for use with a normal quantile. The larger of the own and the pooled one."""
        sides = list(zip((self.first, self.second), self.sizes, strict=True))
        own = sum((p * n + 0.5) * ((1 - p) * n + 0.5) / (n + 1) ** 2 / n for p, n in sides)
        pooled = self._pooled * (1 - self._pooled) * sum(1 / n for n in self.sizes)
        seen = math.sqrt(max(own, pooled) * self.effective.cases / self.effective.at(tail))
        return max(seen, z_for_tail(tail) * self.unseen)


def contrast(pairs: Sequence[tuple[Hits, Hits]], mix: Sequence[float]) -> Contrast:
    """Each pair is one class's cases on the two sides, and counts as `mix` says. Either side may have no design."""
    weights = np.array(mix) / math.fsum(mix)
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    shares = np.array([[hits.share for hits in side] for side in sides])
    cases = np.array([[float(hits.cases) for hits in side] for side in sides])
    common = (shares * cases).sum(axis=0) / cases.sum(axis=0)
    spreads = np.maximum(common * (1 - common), 1e-12)
    drawn = [[hits.drawn for hits in side if hits.drawn] for side in sides]
    means = [mean_at_mix(side, weights, common) if side else None for side in drawn]
    plain = weights @ spreads / ((weights**2 * spreads / cases).sum(axis=1))
    a, b = (m.effective if m else Effective.independent(n) for m, n in zip(means, plain, strict=True))

    dependence, most = 1.0, min(a.design_degrees_of_freedom, b.design_degrees_of_freedom)
    degrees_of_freedom = min(
        (1 / a.cases + 1 / b.cases) ** 2 / sum(1 / e.cases**2 / e.degrees_of_freedom for e in (a, b)), most
    )
    if means[0] and means[1] and (draws := drawn[0][0].draws).units is drawn[1][0].draws.units:
        # A side whose own variance came out low by chance is moved halfway to what both together show.
        both = (a.least + b.least) / sum(e.least**2 / e.cases for e in (a, b))
        a, b = (e._replace(cases=min(e.cases, math.sqrt(e.cases * e.least * both))) for e in (a, b))
        dependence = draws.dependence(means[0], means[1], -1)
        together = means[0].sizes * b.cases + means[1].sizes * a.cases
        degrees_of_freedom = min(degrees_of_freedom, max(float(draws.units.effective_units(together)) - 1, 1))
    least = 1 / sum(1 / min(e.cases, e.least) for e in (a, b)) / max(dependence, 1)
    effective = Effective(1 / (1 / a.cases + 1 / b.cases) / dependence, least, degrees_of_freedom, most)
    # Classes that differ from each other add nothing to the variance, since their mix is fixed.
    overall = float(weights @ common)
    gain = max(overall * (1 - overall) / float(weights @ spreads), 1) / dependence
    first, second = np.minimum(shares @ weights, 1).tolist()
    # The leader's unseen misses would lower it in proportion to its share.
    missed = unseen_at_mix(sides[second > first], weights)[1] * max(first, second)
    return Contrast(first, second, (float(a.cases) * gain, float(b.cases) * gain), effective, missed)


def unseen_at_mix(classes: Sequence[Hits], weights: Floats) -> list[float]:
    """The largest share of the whole that an unseen hit has, and an unseen miss, where classes count as `weights`."""
    largest: list[float] = (weights[:, None] * np.array([hits.unseen_shares for hits in classes])).max(axis=0).tolist()
    return largest


def mean_at_mix(parts: Sequence[Drawn], weights: Floats, common: Floats) -> Mean:
    """Measured from the shares that both sides have in common, which a small class cannot fit too well."""
    draws, rows = parts[0].draws, np.concatenate([part.rows for part in parts])
    places = np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts])
    factors = weights / np.maximum(added(places, draws.counted(rows), len(parts)), 1e-200)
    right = parts[0].right[rows].astype(np.float64)
    return draws.mean(rows, right - common[places], factors[places], right)


def mean_of(drawn: Drawn) -> Mean:
    return drawn.draws.mean(drawn.rows, drawn.right[drawn.rows].astype(np.float64))


def score_test_p_value(drawn: Drawn, share: float) -> float:
    """The one-sided score test that the share found is above this one."""
    weight = drawn.found + drawn.missed
    if not weight or not 0 < share < 1:
        return float(not weight or share > 0 or not drawn.found)
    effective = mean_of(drawn).effective
    # Half a case of continuity where units act as single cases, and less as they become finer.
    excess = drawn.found / weight - share - 0.5 * min(effective.least / effective.cases, 1) / effective.cases
    seen = effective.p_value(excess * math.sqrt(effective.cases / (share * (1 - share))))
    return max(seen, p_value_of_lead(drawn.found / share - weight, drawn.unseen[1]))
