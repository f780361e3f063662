"""How the cases were drawn, which decides how uncertain each figure is."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from confusion_calculator.stats.binomial import proportion, share, wilson
from confusion_calculator.stats.class_metrics import ClassMetric
from confusion_calculator.stats.delta import delta_limits, pseudo_counts
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, ratio
from confusion_calculator.stats.slopes import Shares, Slope
from confusion_calculator.stats.tally import Tally


class Smooth(NamedTuple):
    """A whole-matrix figure that wants limits."""

    value: float
    bottom: float
    slope: Callable[[Shares], Slope]
    note: str | None = None


class Sampling(Protocol):
    tally: Tally
    level: Level

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate: ...

    def accuracy_limits(self) -> Limits: ...

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]: ...


class RandomSample:
    """Every case was drawn independently from the population that the figures describe."""

    def __init__(self, tally: Tally, level: Level) -> None:
        self.tally = tally
        self.level = level
        smoothed = np.array(tally.counts, dtype=np.float64) + pseudo_counts(tally)
        self.shares = Shares(smoothed / smoothed.sum(), tally)

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        if metric.limits is None:
            return share(numerator, denominator, self.level)
        limits = metric.limits(self.tally.cells[index], self.level)
        return estimate(ratio(numerator, denominator), limits, metric.bottom, metric.top)

    def accuracy_limits(self) -> Limits:
        return proportion(self.tally.correct, self.tally.total - self.tally.correct, self.level)

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        values, bottoms, functions, _ = zip(*figures, strict=True)
        slopes = [function(self.shares) for function in functions]
        shares = self.shares.table.ravel()
        possible = shares > 0
        shares = shares[possible]
        by_cell = np.array([slope.by_cell for slope in slopes]).reshape(len(slopes), -1)[:, possible]
        by_cell -= (by_cell * shares).sum(axis=1, keepdims=True)
        total = float(self.tally.total)
        variances = (by_cell**2 * shares).sum(axis=1) / total
        return delta_limits(values, bottoms, slopes, variances, by_cell / (total + 1), self.level.z, wilson)
