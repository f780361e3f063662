"""A sample drawn class by class, and reweighted to the classes' real sizes (Olofsson et al. 2014)."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import numpy as np
from scipy.special import ndtr

from confusion_calculator.core.matrix import Matrix
from confusion_calculator.stats import slopes
from confusion_calculator.stats.binomial import CLOPPER_PEARSON, WILSON, modified_wilson, proportion
from confusion_calculator.stats.class_metrics import ClassMetric
from confusion_calculator.stats.delta import delta_limits, pseudo_counts
from confusion_calculator.stats.estimate import GIVEN, Estimate, Level, Limits, estimate, ratio
from confusion_calculator.stats.sampling import Smooth
from confusion_calculator.stats.slopes import Floats, Shares
from confusion_calculator.stats.tally import Tally

Axis = Literal["actual", "predicted"]

# Ways to share z between two independent sources of error: z cos(angle) and z sin(angle).
_ANGLES = np.linspace(0, np.pi / 2, 13)
_FIXED_BY_ACTUAL_SIZES = "prevalence"


def reweighted(rows: Sequence[Sequence[int]], sizes: Sequence[float]) -> list[list[int]]:
    """Whole numbers with each row in proportion to its size, so that the values stay exact."""
    factors = [Fraction(repr(size)) / (sum(row) or 1) for row, size in zip(rows, sizes, strict=True)]
    scale = math.lcm(*(factor.denominator for factor in factors))
    wholes = [int(factor * scale) for factor in factors]
    return [[count * whole for count in row] for row, whole in zip(rows, wholes, strict=True)]


class StratifiedSample:
    """Arrays here have one stratum in each row, whichever axis the cases were picked by."""

    def __init__(self, matrix: Matrix, of: Axis, sizes: Sequence[float], beta: float, level: Level) -> None:
        self.of = of
        self.level = level
        rows = matrix.counts if of == "actual" else matrix.transposed().counts
        weighted = reweighted(rows, sizes)
        self.tally = Tally(weighted if of == "actual" else list(zip(*weighted, strict=True)), beta)
        self.weights = np.array(sizes, dtype=np.float64) / math.fsum(sizes)
        self.counts = np.array(rows, dtype=np.float64)
        self.cases = np.maximum(self.counts.sum(axis=1), 1)

        pseudo = pseudo_counts(self.tally)
        self.smoothed = _row_shares(self.counts + pseudo)
        self.shares = Shares(self._turned(self.smoothed * self.weights[:, None]), self.tally)
        # Olofsson's variance is zero for a stratum whose cases all fell in one cell.
        uniform = (self.counts > 0).sum(axis=1, keepdims=True) == 1
        self.observed = _row_shares(self.counts + pseudo * uniform)
        self.plain = Shares(self._turned(_row_shares(self.counts) * self.weights[:, None]), self.tally)
        self._corners = self._propagated_cells()
        self._by_metric: dict[str, list[Limits]] = {}

    def _turned(self, table: Floats) -> Floats:
        return table if self.of == "actual" else table.swapaxes(-1, -2)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        value = ratio(numerator, denominator)
        if self.of == "actual" and metric.key == _FIXED_BY_ACTUAL_SIZES:
            return Estimate(value, value, value, GIVEN, 0.0)
        if metric.key not in self._by_metric:
            self._by_metric[metric.key] = self._all_class_limits(metric)
        return estimate(value, self._by_metric[metric.key][index], metric.bottom, metric.top)

    def accuracy_limits(self) -> Limits:
        value = self.tally.correct / self.tally.total
        return self.smooth_limits([Smooth(value, 0.0, slopes.accuracy)])[0]

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        values, bottoms, functions, _ = zip(*figures, strict=True)
        found = [function(self.shares) for function in functions]
        by_cell = self._turned(np.array([slope.by_cell for slope in found]))
        variances = self._variances(by_cell, self.smoothed, self.cases)
        centred = by_cell - (by_cell * self.smoothed).sum(axis=2, keepdims=True)
        influences = centred * (self.weights / (self.cases + 1))[:, None] * (self.smoothed > 0)
        limits = delta_limits(
            values, bottoms, found, variances, influences.reshape(len(found), -1), self.level.z, modified_wilson
        )

        at_data = self._turned(np.array([function(self.plain).by_cell for function in functions]))
        textbook = self._variances(at_data, self.observed, np.maximum(self.cases - 1, 1))
        errors = np.sqrt(np.where(textbook > variances * 1e-12, textbook, variances)).tolist()
        return [limit._replace(standard_error=error) for limit, error in zip(limits, errors, strict=True)]

    def _variances(self, by_cell: Floats, shares: Floats, cases: Floats) -> Floats:
        centred = by_cell - (by_cell * shares).sum(axis=2, keepdims=True)
        variances: Floats = (centred**2 * shares).sum(axis=2) @ (self.weights**2 / cases)
        return variances

    def _propagated_cells(self) -> Floats:
        """Each class's TP, FP, FN and TN at the edge of what its two sources of error allow.

        The sources are the share right in the class's own stratum, and the share of the other strata
        that falls to the class. The result's axes are cell, point on the edge, and class.
        """
        off_diagonal = slopes.costs(self.tally.size, 0)
        hits, misses = self.counts.diagonal(), (self.counts * off_diagonal).sum(axis=1)
        own = self._share_limits(hits, misses + (hits + misses == 0), np.cos(_ANGLES))
        other_weights = self.weights[:, None] * off_diagonal
        rest = other_weights.sum(axis=0)
        mix = other_weights / np.where(rest > 0, rest, 1)
        strays = [self._share_limits(*self._pooled(mix, side), np.sin(_ANGLES))[side] for side in (0, 1)]
        corners = []
        for right, wrong in own:
            for stray, stay in strays:
                lost, gained = wrong * self.weights, stray * rest
                fp, fn = (gained, lost) if self.of == "actual" else (lost, gained)
                corners.append([right * self.weights, fp, fn, stay * rest])
        return np.concatenate(corners, axis=1)

    def _pooled(self, mix: Floats, side: int) -> tuple[Floats, Floats]:
        """The other strata's share in each class, as the hits and misses of one equally certain sample."""
        cases = self.cases[:, None]
        hits, misses = self.counts, cases - self.counts
        heaviest = (np.arange(len(mix))[:, None] == (mix / cases).argmax(axis=0)).astype(np.float64)
        extra = 0.25 / len(mix)
        smooth_hits, smooth_misses = hits + extra + heaviest * side, misses + extra + heaviest * (1 - side)
        p, q = (part / (smooth_hits + smooth_misses) for part in (smooth_hits, smooth_misses))
        variance = (mix**2 * p * q / cases).sum(axis=0)
        spread = (mix * p).sum(axis=0) * (mix * q).sum(axis=0)
        size = np.divide(spread, variance, out=np.ones_like(spread), where=variance > 0)
        # Strata that differ would make the pool seem larger than it is (Korn and Graubard 1998).
        size = np.minimum(size, np.maximum(self.cases @ (mix > 0), 1))
        no_others = mix.sum(axis=0) == 0
        return size * (mix * hits / cases).sum(axis=0), size * (mix * misses / cases).sum(axis=0) + no_others

    def _share_limits(self, hits: Floats, misses: Floats, portions: Floats) -> list[tuple[Floats, Floats]]:
        """The low and the high share at each portion of z, each with its complement."""
        z = np.maximum(self.level.z * portions, 1e-20)[:, None]
        (low, high), (low_rest, high_rest) = (self._limits(*pair, z) for pair in ((hits, misses), (misses, hits)))
        return [(low, high_rest), (high, low_rest)]

    def _limits(self, hits: Floats, misses: Floats, z: Floats) -> tuple[Floats, Floats]:
        if not self.level.exact:
            return modified_wilson(hits, misses, z)
        levels = [Level(1 - 2 * float(ndtr(-each)), exact=True) for each in z.ravel()]
        pairs = list(zip(hits.tolist(), misses.tolist(), strict=True))
        found = np.array([[proportion(*pair, level)[:2] for pair in pairs] for level in levels])
        return found[..., 0], found[..., 1]

    def _all_class_limits(self, metric: ClassMetric) -> list[Limits]:
        """Newcombe's propagation of imprecision: the extremes of the metric along that edge."""
        numerator, denominator = metric.parts(slopes.float_cells(self._corners, self.tally))
        usable = denominator > 0
        values = numerator / np.where(usable, denominator, 1)
        lows = np.where(usable, values, np.inf).min(axis=0)
        highs = np.where(usable, values, -np.inf).max(axis=0)
        textbook = self._class_variances(metric, self.plain, self.observed)
        smoothed = self._class_variances(metric, self.shares, self.smoothed)
        errors = np.sqrt(np.where(textbook > smoothed * 1e-12, textbook, smoothed))
        method = f"{CLOPPER_PEARSON if self.level.exact else WILSON} limits, propagated"
        rows = zip(lows.tolist(), highs.tolist(), errors.tolist(), strict=True)
        return [Limits(low, high, method, error) for low, high, error in rows]

    def _class_variances(self, metric: ClassMetric, at: Shares, shares: Floats) -> Floats:
        tp, fp, fn, tn = at.class_slopes([metric])[1][0]
        lost, gained = (fn, fp) if self.of == "actual" else (fp, fn)
        off_diagonal = slopes.costs(self.tally.size, 0)
        weight = self.weights**2 / np.maximum(self.cases - 1, 1)
        by_cell = shares * (shares @ off_diagonal) * weight[:, None]
        others = (by_cell * off_diagonal).sum(axis=0)
        variances: Floats = (tp - lost) ** 2 * by_cell.diagonal() + (gained - tn) ** 2 * others
        return variances


def _row_shares(table: Floats) -> Floats:
    totals = table.sum(axis=1, keepdims=True)
    shares: Floats = table / np.where(totals > 0, totals, 1)
    return shares
