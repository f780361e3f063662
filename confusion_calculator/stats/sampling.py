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
    """A whole-matrix figure that wants limits."""

    value: float
    bottom: float
    gradient: Callable[[Shares], Gradient]
    note: str | None = None
    quotes_error: bool = False
    added_variance: float = 0.0


class Sampling(Protocol):
    tally: Tally
    level: Level
    # The cases of each actual class, without their weights.
    supports: Sequence[int]
    # The matrix as shares of the whole, with any weights.
    plain: Shares

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate: ...

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        """For the share of all cases that lie in `cells`, where the tally has `hits`."""

    def deletions(self) -> Deletions: ...

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]: ...


def class_estimate(metric: ClassMetric, cells: Cells, level: Level) -> Estimate:
    """One class's figure for independent cases, where it is defined."""
    numerator, denominator = metric.parts(cells)
    if metric.limits is None:
        return share(numerator, denominator, level)
    return estimate(ratio(numerator, denominator), metric.limits(cells, level), metric.bottom, metric.top)


class RandomSample:
    """Every case was drawn independently from the population that the figures describe."""

    def __init__(self, tally: Tally, level: Level) -> None:
        self.tally = tally
        self.level = level
        self.supports: Sequence[int] = tally.rows
        counts = np.array(tally.counts, dtype=np.float64)
        self.cells = np.array([each.counts for each in tally.cells], dtype=np.float64).T
        case = 1 / (tally.total + 1)
        self.shares = Shares((counts + pseudo_counts(tally)) * case, tally, tally.scale.reach(counts), case)
        # The tally has these sums already, and adding up the table again is slow.
        self.shares.cells = (self.cells + pseudo_cells(tally)) * case
        self.plain = Shares(counts / float(tally.total or 1), tally)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        return class_estimate(metric, self.tally.cells[index], self.level)

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        return proportion(hits, self.tally.total - hits, self.level)

    def deletions(self) -> Deletions:
        return single_deletions(self.cells)

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        total = float(self.tally.total)
        values, bottoms, functions, _, quoting, added = zip(*map(astuple, figures), strict=True)
        gradients = [function(self.shares) for function in functions]
        by_cell, spreads = _centred(gradients, self.shares)
        smoothed = [gradient.value for gradient in gradients]
        influences = by_cell / (total + 1)
        limits = delta_limits(values, bottoms, smoothed, spreads / total, added, influences, self.level.z, wilson)
        if places := [i for i, quotes in enumerate(quoting) if quotes]:
            # Unsmoothed, the delta method's variance of a kappa is Fleiss, Cohen and Everitt's.
            _, spreads = _centred([functions[i](self.plain) for i in places], self.plain)
            for i, spread in zip(places, spreads.tolist(), strict=True):
                limits[i] = replace(limits[i], standard_error=math.sqrt(spread / total))
        return limits


def _centred(gradients: Sequence[Gradient], at: Shares) -> tuple[Floats, Floats]:
    """Each figure's gradients about their mean, in the cells that have a share, and their variance for one case."""
    shares = at.table.ravel()
    by_cell = np.array([gradient.by_cell for gradient in gradients]).reshape(len(gradients), -1)
    by_cell -= (by_cell @ shares)[:, None]
    by_cell *= shares > 0
    return by_cell, (by_cell * by_cell) @ shares
