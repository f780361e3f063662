"""Whole-matrix metrics on a matrix of shares, each with its slope in every cell, for the delta method."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.stats.class_metrics import AVERAGED, ClassMetric
from confusion_calculator.stats.tally import Cells, Tally, distances

Floats = NDArray[np.float64]

_STEP = 1e-100
_NUDGES = (np.eye(4) * _STEP * 1j)[:, :, None]
# A case is an FN of its row's class, an FP of its column's or a TP of both, and in neither case their TN.
_TO_CELLS = np.array([[0.0, 0, 1, -1], [0, 1, 0, -1], [1, -1, -1, 1]])


class Slope(NamedTuple):
    value: float
    by_cell: Floats


class Shares:
    """A matrix that sums to 1, with the tally whose classes and beta it follows."""

    def __init__(self, table: Floats, tally: Tally) -> None:
        self.table = table
        self.tally = tally
        self.rows: Floats = table.sum(axis=1)
        self.columns: Floats = table.sum(axis=0)
        off_diagonal = costs(tally.size, 0)
        errors = table * off_diagonal
        tn = (_all_but_one(table) * off_diagonal).sum(axis=1)
        self.cells = np.array([table.diagonal(), errors.sum(axis=0), errors.sum(axis=1), tn])
        self._nudged = float_cells(self.cells[:, None, :] + _NUDGES, tally)
        self._means: dict[tuple[int, ...] | None, dict[str, Slope]] = {}

    def class_slopes(self, metrics: Iterable[ClassMetric]) -> tuple[Floats, Floats]:
        """For each metric, each class's value and its slopes in TP, FP, FN and TN.

        An imaginary step through the catalogue's own formula gives the derivative to full precision.
        """
        numerators, denominators = np.array([metric.parts(self._nudged) for metric in metrics]).swapaxes(0, 1)
        quotients = numerators / np.where(denominators.real > 0, denominators, np.inf)
        return quotients[:, 0].real, quotients.imag / _STEP

    @cached_property
    def _averaged(self) -> tuple[Floats, Floats]:
        values, slopes = self.class_slopes(AVERAGED.values())
        return values, (_TO_CELLS @ slopes).swapaxes(0, 1)

    def mean(self, key: str, classes: Sequence[int] | None) -> Slope:
        """The plain mean over `classes`, or with None the mean weighted by actual cases."""
        members = None if classes is None else tuple(classes)
        if members not in self._means:
            self._means[members] = self._every_mean(classes)
        return self._means[members][key]

    def _every_mean(self, classes: Sequence[int] | None) -> dict[str, Slope]:
        values, slopes = self._averaged
        weights = self.rows
        if classes is not None:
            weights = np.zeros(len(weights))
            weights[classes] = 1 / len(classes)
        by_row, by_column, on_diagonal = slopes * weights
        by_row = by_row + values if classes is None else by_row
        by_cell = np.add(by_row[:, :, None], by_column[:, None, :], order="C")
        by_cell.reshape(len(values), -1)[:, :: len(weights) + 1] += on_diagonal
        return dict(zip(AVERAGED, map(Slope, (values @ weights).tolist(), by_cell), strict=True))


def _all_but_one(table: Floats) -> Floats:
    """Each row replaced by the sum of the others. Subtracting from the total would lose small rows."""
    sums = np.zeros(table.shape)
    sums[1:] = table[:-1].cumsum(axis=0)
    sums[:-1] += table[:0:-1].cumsum(axis=0)[::-1]
    return sums


@cache
def costs(size: int, power: int) -> Floats:
    return np.array(distances(size, power), dtype=np.float64)


def float_cells(cells: Any, tally: Tally) -> Cells:
    tp, fp, fn, tn = cells
    return Cells(tp, fp, fn, tn, tally.beta**2, 1.0, len(tally.with_cases))


def accuracy(shares: Shares) -> Slope:
    return Slope(float(shares.cells[0].sum()), -costs(shares.tally.size, 0))


def kappa(shares: Shares, power: int) -> Slope:
    cost = costs(shares.tally.size, power)
    by_row, by_column = cost @ shares.columns, cost @ shares.rows
    chance = shares.rows @ by_row
    shortfall = (shares.table * cost).sum() / chance
    return Slope(float(1 - shortfall), (shortfall * (by_row[:, None] + by_column) - cost) / chance)


def mcc(shares: Shares) -> Slope:
    cost = costs(shares.tally.size, 0)
    other_columns, other_rows = cost @ shares.columns, cost @ shares.rows
    actual, predicted = shares.rows @ other_rows, shares.columns @ other_columns
    scale = np.sqrt(actual * predicted)
    value = (shares.rows @ other_columns - shares.cells[1].sum()) / scale
    covariance = other_columns[:, None] + other_rows - cost
    variances = other_rows[:, None] / actual + other_columns / predicted
    return Slope(float(value), covariance / scale - value * variances)


def gwet_ac1(shares: Shares) -> Slope:
    cost = costs(shares.tally.size, 0)
    usage = (shares.rows + shares.columns) / 2
    others = cost @ usage / (shares.tally.size - 1)
    room = 1 - usage @ others
    shortfall = shares.cells[1].sum() / room
    return Slope(float(1 - shortfall), -(cost + shortfall * (others[:, None] + others)) / room)
