"""A sample drawn class by class, and reweighted to the classes' real sizes (Olofsson et al. 2014)."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from confusion_calculator.core.matrix import Axis, Matrix
from confusion_calculator.core.scores import Floats
from confusion_calculator.stats import gradients
from confusion_calculator.stats.binomial import CLOPPER_PEARSON, WILSON, modified_wilson, proportion
from confusion_calculator.stats.class_metrics import ClassMetric
from confusion_calculator.stats.delta import delta_limits, pseudo_counts
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, given, ratio
from confusion_calculator.stats.gradients import Shares
from confusion_calculator.stats.jackknife import Deletions, deletions_within_strata
from confusion_calculator.stats.sampling import Smooth
from confusion_calculator.stats.scale import Order
from confusion_calculator.stats.special import normal_below
from confusion_calculator.stats.tally import Tally

# Ways to share z between two independent sources of error: z cos(angle) and z sin(angle).
_ANGLES = np.linspace(0, np.pi / 2, 13)


def reweighted(rows: Sequence[Sequence[int]], sizes: Sequence[float]) -> list[list[int]]:
    """Scale each row in proportion to its size, in whole numbers so that the values stay exact."""
    factors = [Fraction(repr(size)) / (sum(row) or 1) for row, size in zip(rows, sizes, strict=True)]
    scale = math.lcm(*(factor.denominator for factor in factors))
    wholes = [int(factor * scale) for factor in factors]
    return [[count * whole for count in row] for row, whole in zip(rows, wholes, strict=True)]


class StratifiedSample:
    """The `Sampling` of independent cases whose strata are the classes on the axis `of`.

    Arrays here have one stratum in each row, whichever axis that is. Limits rest on smoothed shares, and the standard
    errors that are quoted are Olofsson's.
    """

    def __init__(
        self, matrix: Matrix, of: Axis, sizes: Sequence[float], beta: float, level: Level, order: Order | None = None
    ) -> None:
        self.of = of
        self.level = level
        self.supports: Sequence[int] = matrix.row_totals
        rows = matrix.counts if of == "actual" else matrix.transposed().counts
        weighted = reweighted(rows, sizes)
        self.tally = Tally(weighted if of == "actual" else list(zip(*weighted, strict=True)), beta, order)
        self.weights = np.array(sizes, dtype=np.float64) / math.fsum(sizes)
        self.counts = np.array(rows, dtype=np.float64)
        self.cases = np.maximum(self.counts.sum(axis=1), 1)
        self._variance_weights = self.weights**2 / np.maximum(self.cases - 1, 1)

        pseudo = pseudo_counts(self.tally)
        self.smoothed = _row_shares(self.counts + pseudo)
        reach = self.tally.scale.reach(self.counts)
        lightest = float((self.weights / (self.cases + 1))[self.weights > 0].min())
        self.shares = Shares(self._turned(self.smoothed * self.weights[:, None]), self.tally, reach, lightest)
        # Olofsson's variance is zero for a stratum whose cases all fell in one cell.
        self._uniform = (self.counts > 0).sum(axis=1, keepdims=True) == 1
        self.observed = _row_shares(self.counts + pseudo * self._uniform)
        self.plain = Shares(self._turned(_row_shares(self.counts) * self.weights[:, None]), self.tally, reach)
        self._by_metric: dict[str, list[Limits]] = {}

    def _turned(self, table: Floats) -> Floats:
        """Convert between strata in rows and actual classes in rows."""
        return table if self.of == "actual" else table.swapaxes(-1, -2)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        """One class's figure in the population, with limits propagated from its strata."""
        value = ratio(numerator, denominator)
        if self.of == "actual" and metric.key == "prevalence":
            return given(value)
        if metric.key not in self._by_metric:
            self._by_metric[metric.key] = self._all_class_limits(metric)
        return estimate(value, self._by_metric[metric.key][index], metric.bottom, metric.top)

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        """Limits for the population's share in these cells. Each stratum is reduced to its cases inside and outside."""
        inside = cells if self.of == "actual" else cells.T
        counts = np.array([(self.counts * side).sum(axis=1) for side in (inside, ~inside)]).T
        pseudo = 0.5 / max(len(self.tally.in_use), 2)
        smoothed = _row_shares(counts + pseudo)
        observed = _row_shares(counts + pseudo * self._uniform)
        by_cell = np.array([[[0.0, -1.0]]])
        centred = _centred(by_cell, smoothed)
        variances = self._variances(centred, smoothed)
        [limits] = delta_limits(
            [hits / self.tally.total],
            [0.0],
            [float(self.weights @ smoothed[:, 0])],
            variances,
            [0.0],
            self._influences(centred, smoothed),
            self.level.z,
            modified_wilson,
        )
        textbook = self._variances(_centred(by_cell, observed), observed)
        return replace(limits, standard_error=float(_standard_errors(textbook, variances)[0]))

    def deletions(self) -> Deletions:
        """The jackknife's deletions, within strata."""
        return deletions_within_strata(self.plain.cells, self.counts, self.weights, self.of)

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        """Delta-method limits for whole-matrix figures, with the variance added up over the strata."""
        smoothed = [figure.gradient(self.shares) for figure in figures]
        centred = _centred(self._turned(np.array([gradient.by_cell for gradient in smoothed])), self.smoothed)
        variances = self._variances(centred, self.smoothed)
        limits = delta_limits(
            [figure.value for figure in figures],
            [figure.bottom for figure in figures],
            [gradient.value for gradient in smoothed],
            variances,
            [figure.added_variance for figure in figures],
            self._influences(centred, self.smoothed),
            self.level.z,
            modified_wilson,
        )
        at_data = self._turned(np.array([figure.gradient(self.plain).by_cell for figure in figures]))
        textbook = self._variances(_centred(at_data, self.observed), self.observed)
        errors = _standard_errors(textbook, variances).tolist()
        return [replace(limit, standard_error=error) for limit, error in zip(limits, errors, strict=True)]

    def _variances(self, centred: Floats, shares: Floats) -> Floats:
        """Each figure's stratified variance, Σ W² s² / (n − 1), from its centred gradients."""
        variances: Floats = (centred**2 * shares).sum(axis=2) @ self._variance_weights
        return variances

    def _influences(self, centred: Floats, shares: Floats) -> Floats:
        """How far one more case in each cell would move each figure."""
        influences: Floats = centred * ((self.weights / (self.cases + 1))[:, None] * (shares > 0))
        return influences.reshape(len(centred), -1)

    @cached_property
    def _corners(self) -> Floats:
        """Each class's TP, FP, FN and TN at the edge of what its two sources of error allow.

        The sources are the share right in the class's own stratum, and the share of the other strata
        that falls to the class. The result's axes are cell, point on the edge, and class.
        """
        off_diagonal = gradients.off_diagonal(self.tally.size)
        hits, misses = self.counts.diagonal(), (self.counts * off_diagonal).sum(axis=1)
        stratum_limits = self._share_limits(hits, misses + (hits + misses == 0), np.cos(_ANGLES))
        other_weights = self.weights[:, None] * off_diagonal
        rest = other_weights.sum(axis=0)
        mix = other_weights / np.where(rest > 0, rest, 1)
        strays = [self._share_limits(*self._pooled(mix, side), np.sin(_ANGLES))[side] for side in (0, 1)]
        corners = []
        for right, wrong in stratum_limits:
            for stray, stay in strays:
                lost, gained = wrong * self.weights, stray * rest
                fp, fn = (gained, lost) if self.of == "actual" else (lost, gained)
                corners.append([right * self.weights, fp, fn, stay * rest])
        return np.concatenate(corners, axis=1)

    def _pooled(self, mix: Floats, side: int) -> tuple[Floats, Floats]:
        """The other strata's share in each class, as the hits and misses of one equally certain sample.

        The variance allows for one more case in the stratum whose cases weigh most: a miss for the lower limit (`side`
        0), and a hit for the upper (1).
        """
        cases = self.cases[:, None]
        hits, misses = self.counts, cases - self.counts
        heaviest = (np.arange(len(mix))[:, None] == (mix / cases).argmax(axis=0)).astype(np.float64)
        extra = 0.25 / len(mix)
        smooth_hits, smooth_misses = hits + extra + heaviest * side, misses + extra + heaviest * (1 - side)
        p, q = (part / (smooth_hits + smooth_misses) for part in (smooth_hits, smooth_misses))
        variance = (mix**2 * p * q / cases).sum(axis=0)
        case_variance = (mix * p).sum(axis=0) * (mix * q).sum(axis=0)
        size = np.divide(case_variance, variance, out=np.ones_like(case_variance), where=variance > 0)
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
        """Limits for each proportion at each z, exact or Wilson's as the level asks."""
        if not self.level.exact:
            return modified_wilson(hits, misses, z)
        levels = [Level(1 - 2 * normal_below(-quantile), exact=True) for quantile in z.ravel()]
        pairs = list(zip(hits.tolist(), misses.tolist(), strict=True))
        limits = np.array([[astuple(proportion(*pair, level))[:2] for pair in pairs] for level in levels])
        return limits[..., 0], limits[..., 1]

    def _all_class_limits(self, metric: ClassMetric) -> list[Limits]:
        """Each class's limits, as the metric's extremes over `_corners` (Newcombe's propagation of imprecision)."""
        numerator, denominator = metric.parts(gradients.float_cells(self._corners, self.tally))
        usable = denominator > 0
        values = numerator / np.where(usable, denominator, 1)
        lows = np.where(usable, values, np.inf).min(axis=0)
        highs = np.where(usable, values, -np.inf).max(axis=0)
        textbook = self._class_variances(metric, self.plain, self.observed)
        smoothed = self._class_variances(metric, self.shares, self.smoothed)
        errors = _standard_errors(textbook, smoothed)
        method = f"{CLOPPER_PEARSON if self.level.exact else WILSON} limits, propagated"
        rows = zip(lows.tolist(), highs.tolist(), errors.tolist(), strict=True)
        return [Limits(low, high, method, error) for low, high, error in rows]

    def _class_variances(self, metric: ClassMetric, at: Shares, shares: Floats) -> Floats:
        """The metric's stratified variance for each class, with its gradient taken `at` one matrix."""
        tp, fp, fn, tn = at.class_gradients([metric])[1][0]
        lost, gained = (fn, fp) if self.of == "actual" else (fp, fn)
        off_diagonal = gradients.off_diagonal(self.tally.size)
        by_cell = shares * gradients.all_but_one(shares.T).T * self._variance_weights[:, None]
        other_strata = (by_cell * off_diagonal).sum(axis=0)
        variances: Floats = (tp - lost) ** 2 * by_cell.diagonal() + (gained - tn) ** 2 * other_strata
        return variances


def _centred(by_cell: Floats, shares: Floats) -> Floats:
    """Each figure's gradients about their mean in each stratum."""
    centred: Floats = by_cell - (by_cell * shares).sum(axis=2, keepdims=True)
    return centred


def _standard_errors(textbook: Floats, smoothed: Floats) -> Floats:
    """The textbook's standard errors, or the smoothed matrix's where those vanish."""
    return np.sqrt(np.where(textbook > smoothed * 1e-12, textbook, smoothed))


def _row_shares(table: Floats) -> Floats:
    totals = table.sum(axis=1, keepdims=True)
    shares: Floats = table / np.where(totals > 0, totals, 1)
    return shares
