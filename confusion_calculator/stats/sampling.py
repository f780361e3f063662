"""How the cases were drawn, which decides how uncertain each figure is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.stats.binomial import proportion, share, wilson
from confusion_calculator.stats.class_metrics import ClassMetric
from confusion_calculator.stats.delta import delta_limits, pseudo_counts
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, ratio
from confusion_calculator.stats.jackknife import Deletions
from confusion_calculator.stats.slopes import Floats, Shares, Slope
from confusion_calculator.stats.tally import Tally

_ONE_LESS = -np.eye(4)


class Smooth(NamedTuple):
    """A whole-matrix figure that wants limits."""

    value: float
    bottom: float
    slope: Callable[[Shares], Slope]
    note: str | None = None
    quotes_error: bool = False
    added_variance: float = 0.0


class Sampling(Protocol):
    tally: Tally
    level: Level

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate: ...

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        """For the share of all cases that lie in `cells`, where the tally has `hits`."""

    def deletions(self) -> Deletions: ...

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]: ...


class RandomSample:
    """Every case was drawn independently from the population that the figures describe."""

    def __init__(self, tally: Tally, level: Level) -> None:
        self.tally = tally
        self.level = level
        counts = np.array(tally.counts, dtype=np.float64)
        smoothed = counts + pseudo_counts(tally)
        self.shares = Shares(smoothed / smoothed.sum(), tally, tally.scale.reach(counts), 1 / (tally.total + 1))
        self.plain = Shares(counts / max(float(tally.total), 1), tally)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        if metric.limits is None:
            return share(numerator, denominator, self.level)
        limits = metric.limits(self.tally.cells[index], self.level)
        return estimate(ratio(numerator, denominator), limits, metric.bottom, metric.top)

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        return proportion(hits, self.tally.total - hits, self.level)

    def deletions(self) -> Deletions:
        """To each class, the case left out is a TP, an FP, an FN or a TN."""
        total = float(self.tally.total)
        cells = np.array([each[:4] for each in self.tally.cells], dtype=np.float64).T / total
        kinds, classes = cells.nonzero()
        return Deletions(cells, classes, _ONE_LESS[:, kinds] / total, cells[kinds, classes] * (total - 1))

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        total = float(self.tally.total)
        slopes = [figure.slope(self.shares) for figure in figures]
        by_cell, spreads = _centred(slopes, self.shares)
        limits = delta_limits(
            [figure.value for figure in figures],
            [figure.bottom for figure in figures],
            [slope.value for slope in slopes],
            spreads / total,
            [figure.added_variance for figure in figures],
            by_cell / (total + 1),
            self.level.z,
            wilson,
        )
        if quoting := [i for i, figure in enumerate(figures) if figure.quotes_error]:
            # Unsmoothed, the delta method's variance of a kappa is Fleiss, Cohen and Everitt's.
            _, spreads = _centred([figures[i].slope(self.plain) for i in quoting], self.plain)
            for i, error in zip(quoting, np.sqrt(spreads / total).tolist(), strict=True):
                limits[i] = limits[i]._replace(standard_error=error)
        return limits


def _centred(slopes: Sequence[Slope], at: Shares) -> tuple[Floats, Floats]:
    """Each figure's slopes about their mean, in the cells that have a share, and their variance for one case."""
    shares = at.table.ravel()
    by_cell = np.array([slope.by_cell for slope in slopes]).reshape(len(slopes), -1)
    by_cell -= (by_cell * shares).sum(axis=1, keepdims=True)
    by_cell *= shares > 0
    return by_cell, (by_cell * by_cell * shares).sum(axis=1)
