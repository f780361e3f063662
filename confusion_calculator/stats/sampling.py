"""How the cases were drawn, which decides how uncertain each figure is."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.typing import NDArray

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.binomial import proportion, share, wilson
from confusion_calculator.stats.class_metrics import ClassMetric
from confusion_calculator.stats.delta import delta_limits, pseudo_cells, pseudo_counts
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, ratio
from confusion_calculator.stats.gradients import Gradient, Shares
from confusion_calculator.stats.jackknife import Deletions, single_deletions
from confusion_calculator.stats.tally import Cells, Tally


class Smooth(Struct, frozen=True):
    """A figure that is a smooth function of the whole matrix, and so takes its limits from the delta method."""

    value: float
    # The least that the figure can be. The most is 1.
    bottom: float
    gradient: Callable[[Shares], Gradient]
    note: str | None = None
    # Whether a random sample also gives its standard error.
    quotes_error: bool = False
    # What the jackknife adds to the delta method's variance.
    added_variance: float = 0.0


class Sampling(Protocol):
    """A matrix with the way in which its cases were drawn, which gives each kind of figure its limits."""

    tally: Tally
    level: Level
    # The cases of each actual class, without their weights.
    supports: Sequence[int]
    # The matrix as shares of the whole, with any weights.
    plain: Shares

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        """One class's figure with its limits, given its exact numerator and a denominator above 0."""

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        """Limits for the share of all cases that lie in `cells`, where the tally has `hits`."""

    def deletions(self) -> Deletions:
        """The ways in which the jackknife can leave out a case."""

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        """Limits for each of some whole-matrix figures."""


def class_estimate(metric: ClassMetric, cells: Cells, level: Level) -> Estimate:
    """One class's figure for independent cases, where it is defined."""
    numerator, denominator = metric.parts(cells)
    if metric.limits is None:
        return share(numerator, denominator, level)
    return estimate(ratio(numerator, denominator), metric.limits(cells, level), metric.bottom, metric.top)


class RandomSample:
    """The `Sampling` of cases that were drawn independently from the population that the figures describe."""

    def __init__(self, tally: Tally, level: Level) -> None:
        self.tally = tally
        self.level = level
        self.supports: Sequence[int] = tally.rows
        counts = np.array(tally.counts, dtype=np.float64)
        self.cells = np.array([cells.counts for cells in tally.cells], dtype=np.float64).T
        case = 1 / (tally.total + 1)
        self.shares = Shares((counts + pseudo_counts(tally)) * case, tally, tally.scale.reach(counts), case)
        # The tally has these sums already, and adding up the table again is slow.
        self.shares.cells = (self.cells + pseudo_cells(tally)) * case
        self.plain = Shares(counts / float(tally.total or 1), tally)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        """One class's figure, with the limits that its catalogue record names."""
        return class_estimate(metric, self.tally.cells[index], self.level)

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        """Limits for the hits as a binomial proportion."""
        return proportion(hits, self.tally.total - hits, self.level)

    def deletions(self) -> Deletions:
        """The jackknife's deletions of one case at a time."""
        return single_deletions(self.cells)

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        """Delta-method limits, from the multinomial variance of the smoothed matrix."""
        total = float(self.tally.total)
        values, bottoms, functions, _, quoting, added = zip(*map(astuple, figures), strict=True)
        gradients = [function(self.shares) for function in functions]
        by_cell = centred_gradients(gradients, self.shares)
        variances = (by_cell * by_cell) @ self.shares.table.ravel() / total
        smoothed = [gradient.value for gradient in gradients]
        influences = by_cell / (total + 1)
        limits = delta_limits(values, bottoms, smoothed, variances, added, influences, self.level.z, wilson)
        if places := [i for i, quotes in enumerate(quoting) if quotes]:
            # Unsmoothed, the delta method's variance of a kappa is Fleiss, Cohen and Everitt's.
            by_cell = centred_gradients([functions[i](self.plain) for i in places], self.plain)
            for i, variance in zip(places, (by_cell * by_cell) @ self.plain.table.ravel(), strict=True):
                limits[i] = replace(limits[i], standard_error=math.sqrt(variance / total))
        return limits


def centred_gradients(gradients: Sequence[Gradient], at: Shares) -> Floats:
    """Each figure's gradient about its mean, as a row over the flattened cells. Cells without a share get 0."""
    shares = at.table.ravel()
    by_cell = np.array([gradient.by_cell for gradient in gradients]).reshape(len(gradients), -1)
    by_cell -= (by_cell @ shares)[:, None]
    by_cell *= shares > 0
    return by_cell
