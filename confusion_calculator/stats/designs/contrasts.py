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
    """Two proportions to be compared, each a mean of its classes' shares of hits at one class mix."""

    first: float
    second: float
    # Each one's effective size, allowing for the units that they share.
    sizes: tuple[float, float]
    # The effective size of their difference.
    effective: Effective
    # How far one case that the samples lack could narrow the gap between the two.
    unseen: float

    @property
    def _pooled(self) -> float:
        """The proportion that both would have if they were equal."""
        return (self.first * self.sizes[0] + self.second * self.sizes[1]) / sum(self.sizes)

    @property
    def p_value_of_lower(self) -> float:
        """The one-sided p-value that the first is the lower, by the likelihood ratio.

        The signed root of the deviance keeps its level near 0 and 1.
        """
        deviance, pooled = 0.0, self._pooled
        for share, size in zip((self.first, self.second), self.sizes, strict=True):
            for seen, expected in ((share, pooled), (1 - share, 1 - pooled)):
                if min(seen, expected) > 0:
                    deviance += 2 * size * seen * math.log(seen / expected)
        lead = self.second - self.first
        p_value = self.effective.p_value(math.copysign(math.sqrt(max(deviance, 0)), lead))
        return max(p_value, p_value_of_lead(lead, self.unseen))

    def error(self, tail: float) -> float:
        """The standard error of the difference, widened for use with a normal quantile.

        It takes the larger of the pooled variance and the unpooled one.
        """
        sides = list(zip((self.first, self.second), self.sizes, strict=True))
        unpooled = sum((p * n + 0.5) * ((1 - p) * n + 0.5) / (n + 1) ** 2 / n for p, n in sides)
        pooled = self._pooled * (1 - self._pooled) * sum(1 / n for n in self.sizes)
        error = math.sqrt(max(unpooled, pooled) * self.effective.cases / self.effective.at(tail))
        return max(error, z_for_tail(tail) * self.unseen)


def contrast(pairs: Sequence[tuple[Hits, Hits]], mix: Sequence[float]) -> Contrast:
    """Compare two sides' shares of hits at a fixed class mix.

    Each pair is one class's cases on the two sides, and counts as `mix` says. Either side may have no design.
    """
    weights = np.array(mix) / math.fsum(mix)
    sides = [[pair[side] for pair in pairs] for side in (0, 1)]
    shares = np.array([[hits.share for hits in side] for side in sides])
    cases = np.array([[float(hits.cases) for hits in side] for side in sides])
    common = (shares * cases).sum(axis=0) / cases.sum(axis=0)
    case_variances = np.maximum(common * (1 - common), 1e-12)
    drawn = [[hits.drawn for hits in side if hits.drawn] for side in sides]
    means = [mean_at_mix(side, weights, common) if side else None for side in drawn]
    independent_sizes = weights @ case_variances / ((weights**2 * case_variances / cases).sum(axis=1))
    a, b = (
        mean.effective if mean else Effective.independent(number)
        for mean, number in zip(means, independent_sizes, strict=True)
    )

    dependence, design_degrees = 1.0, min(a.design_degrees_of_freedom, b.design_degrees_of_freedom)
    # Welch and Satterthwaite's degrees of freedom.
    degrees_of_freedom = min(
        (1 / a.cases + 1 / b.cases) ** 2 / sum(1 / size.cases**2 / size.degrees_of_freedom for size in (a, b)),
        design_degrees,
    )
    if means[0] and means[1] and (draws := drawn[0][0].draws).units is drawn[1][0].draws.units:
        # A side whose own variance came out low by chance is moved halfway to what both together show.
        both = (a.least + b.least) / sum(size.least**2 / size.cases for size in (a, b))
        a, b = (size._replace(cases=min(size.cases, math.sqrt(size.cases * size.least * both))) for size in (a, b))
        dependence = draws.dependence(means[0], means[1], -1)
        together = means[0].sizes * b.cases + means[1].sizes * a.cases
        degrees_of_freedom = min(degrees_of_freedom, max(float(draws.units.effective_units(together)) - 1, 1))
    least = 1 / sum(1 / min(size.cases, size.least) for size in (a, b)) / max(dependence, 1)
    effective = Effective(1 / (1 / a.cases + 1 / b.cases) / dependence, least, degrees_of_freedom, design_degrees)
    # Classes that differ from each other add nothing to the variance, since their mix is fixed.
    overall = float(weights @ common)
    gain = max(overall * (1 - overall) / float(weights @ case_variances), 1) / dependence
    first, second = np.minimum(shares @ weights, 1).tolist()
    leader = sides[1] if second > first else sides[0]
    # The leader's unseen misses would lower it in proportion to its share.
    unseen = unseen_at_mix(leader, weights)[1] * max(first, second)
    return Contrast(first, second, (float(a.cases) * gain, float(b.cases) * gain), effective, unseen)


def unseen_at_mix(classes: Sequence[Hits], weights: Floats) -> list[float]:
    """The largest share of the whole that an unseen hit has, and an unseen miss, where classes count as `weights`."""
    largest: list[float] = (weights[:, None] * np.array([hits.unseen_shares for hits in classes])).max(axis=0).tolist()
    return largest


def mean_at_mix(parts: Sequence[Drawn], weights: Floats, common: Floats) -> Mean:
    """Linearise the share of hits where the classes count as `weights`.

    Residuals are taken from the shares that both sides have in `common`, which a small class cannot fit too well.
    """
    draws, rows = parts[0].draws, np.concatenate([part.rows for part in parts])
    places = np.repeat(np.arange(len(parts)), [len(part.rows) for part in parts])
    factors = weights / np.maximum(added(places, draws.row_weights(rows), len(parts)), 1e-200)
    right = parts[0].is_hit[rows].astype(np.float64)
    return draws.mean(rows, right - common[places], factors[places], right)


def mean_of(drawn: Drawn) -> Mean:
    """Linearise the share of hits among some cases."""
    return drawn.draws.mean(drawn.rows, drawn.is_hit[drawn.rows].astype(np.float64))


def score_test_p_value(drawn: Drawn, share: float) -> float:
    """The one-sided p-value that the share of hits is above this one, by a score test."""
    weight = drawn.hit_weight + drawn.miss_weight
    if not weight or not 0 < share < 1:
        # One hit is enough to rule out a share of 0, and nothing can exceed a share of 1.
        return 0.0 if drawn.hit_weight and share <= 0 else 1.0
    effective = mean_of(drawn).effective
    # Half a case of continuity where units act as single cases, and less as they become finer.
    excess = drawn.hit_weight / weight - share - 0.5 * min(effective.least / effective.cases, 1) / effective.cases
    p_value = effective.p_value(excess * math.sqrt(effective.cases / (share * (1 - share))))
    return max(p_value, p_value_of_lead(drawn.hit_weight / share - weight, drawn.unseen[1]))
