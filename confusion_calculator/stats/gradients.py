"""Whole-matrix metrics on a matrix of shares, each with its gradient in every cell, for the delta method."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from msgspec import Struct

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.class_metrics import AVERAGED, ClassMetric
from confusion_calculator.stats.tally import Cells, Tally

# The complex step that differentiates a formula, and that step in each of TP, FP, FN and TN in turn.
_STEP = 1e-100
_NUDGES = (np.eye(4) * _STEP * 1j)[:, :, None]
# A case is an FN of its row's class, an FP of its column's or a TP of both, and in neither case their TN.
_TO_CELLS = np.array([[0.0, 0, 1, -1], [0, 1, 0, -1], [1, -1, -1, 1]])


class Gradient(Struct, frozen=True):
    """A figure's value, and its derivative in each cell's share, with actual classes in rows."""

    value: float
    by_cell: Floats


class Shares:
    """A matrix that sums to 1, with the tally whose classes, scale and beta it follows.

    `reach` and `case` bear only on the cases that smoothing imagines. An error counts as `reach` steps off at most,
    and no class's ratio is steeper than if it rested on one case, whose share is `case`.
    """

    def __init__(self, table: Floats, tally: Tally, reach: float = np.inf, case: float = 0.0) -> None:
        self.table = table
        self.tally = tally
        self.reach = reach
        self.case = case
        self.rows: Floats = table.sum(axis=1)
        self.columns: Floats = table.sum(axis=0)
        self._means: dict[tuple[int, ...] | None, dict[str, Gradient]] = {}

    @cached_property
    def cells(self) -> Floats:
        """The shares of TP, FP, FN and TN, with a row for each of those and a column for each class."""
        return class_cells(self.table)

    @cached_property
    def _nudged(self) -> Cells:
        return float_cells(self.cells[:, None, :] + _NUDGES, self.tally)

    def class_gradients(self, metrics: Iterable[ClassMetric]) -> tuple[Floats, Floats]:
        """The values of some metrics for each class, and their gradients in TP, FP, FN and TN.

        A complex step through the catalogue's own formula gives the derivative to full precision.
        """
        numerators, denominators = np.array([metric.parts(self._nudged) for metric in metrics]).swapaxes(0, 1)
        quotients = numerators / np.where(denominators.real > 0, denominators, np.inf)
        return quotients[:, 0].real, quotients.imag / _STEP

    @cached_property
    def _averaged(self) -> tuple[Floats, Floats]:
        """Each averaged metric's value for each class, and its gradient by row, by column and on the diagonal."""
        numerators, denominators = averaged_forms(self.tally.beta) @ self.cells
        denominators[denominators == 0] = np.inf
        values = numerators / denominators
        numerator_gradients, denominator_gradients = _gradients_of_forms(self.tally.beta)
        return values, (numerator_gradients - values * denominator_gradients) / np.maximum(denominators, self.case)

    def mean(self, key: str, classes: Sequence[int] | None) -> Gradient:
        """A metric's plain mean over `classes`, or with None its mean weighted by actual cases."""
        members = None if classes is None else tuple(classes)
        if members not in self._means:
            self._means[members] = self._every_mean(classes)
        return self._means[members][key]

    def _every_mean(self, classes: Sequence[int] | None) -> dict[str, Gradient]:
        """The mean of every averaged metric over these classes, by key."""
        values, gradients = self._averaged
        weights = self.rows
        if classes is not None:
            weights = np.zeros(len(weights))
            weights[classes] = 1 / len(classes)
        by_row, by_column, on_diagonal = gradients * weights
        by_row = by_row + values if classes is None else by_row
        by_cell = np.add(by_row[:, :, None], by_column[:, None, :], order="C")
        by_cell.reshape(len(values), -1)[:, :: len(weights) + 1] += on_diagonal
        return dict(zip(AVERAGED, map(Gradient, (values @ weights).tolist(), by_cell), strict=True))


def class_cells(table: Floats) -> Floats:
    """TP, FP, FN and TN, each for every class."""
    wrong = off_diagonal(len(table))
    errors = table * wrong
    return np.array(
        [table.diagonal(), errors.sum(axis=0), errors.sum(axis=1), (all_but_one(table) * wrong).sum(axis=1)]
    )


def all_but_one(table: Floats) -> Floats:
    """Each row replaced by the sum of the others. Subtracting from the total would lose small rows."""
    sums = np.zeros(table.shape)
    sums[1:] = table[:-1].cumsum(axis=0)
    sums[:-1] += table[:0:-1].cumsum(axis=0)[::-1]
    return sums


@lru_cache(maxsize=8)
def off_diagonal(size: int) -> Floats:
    """A matrix with 1 for each error and 0 on the diagonal. It is shared, so it must not be changed."""
    return 1 - np.eye(size)


@lru_cache(maxsize=8)
def averaged_forms(beta: float) -> Floats:
    """The numerator and the denominator of each averaged metric, as weights on TP, FP, FN and TN."""
    tp, fp, fn, tn = np.eye(4)
    return np.array([metric.parts(Cells(tp, fp, fn, tn, beta**2)) for metric in AVERAGED.values()]).swapaxes(0, 1)


@lru_cache(maxsize=8)
def _gradients_of_forms(beta: float) -> Floats:
    """What a case adds to `averaged_forms` for its row's class, for its column's, and further on the diagonal."""
    gradients: Floats = _TO_CELLS @ averaged_forms(beta).swapaxes(1, 2)
    return gradients[..., None]


def float_cells(cells: Any, tally: Tally) -> Cells:
    """Four floats or arrays as `Cells`, with the tally's beta and number of classes."""
    tp, fp, fn, tn = cells
    return Cells(tp, fp, fn, tn, tally.beta**2, 1.0, len(tally.with_cases))


def kappa(shares: Shares, power: int) -> Gradient:
    """Cohen's kappa with its gradient. `power` is 0 for plain, 1 for linear and 2 for quadratic weights."""
    cost = charged = shares.tally.scale.costs[power] if power else off_diagonal(shares.tally.size)
    if power and shares.reach < shares.tally.scale.span:
        charged = np.minimum(cost, shares.reach**power)
    by_row, by_column = cost.dot(shares.columns), cost.dot(shares.rows)
    chance = float(shares.rows.dot(by_row))
    shortfall = float(np.vdot(shares.table, charged)) / chance
    return Gradient(1 - shortfall, (shortfall * (by_row[:, None] + by_column) - charged) / chance)


def signed_difference(shares: Shares) -> Gradient:
    """The mean of predicted minus actual with its gradient, as a share of the scale's span: from −1 to 1."""
    scale = shares.tally.scale
    by_cell = np.clip(scale.offsets, -shares.reach, shares.reach) / scale.span
    return Gradient(float((shares.table * by_cell).sum()), by_cell)


def mcc(shares: Shares) -> Gradient:
    """The Matthews correlation coefficient with its gradient."""
    cost = off_diagonal(shares.tally.size)
    other_columns, other_rows = cost.dot(shares.columns), cost.dot(shares.rows)
    actual, predicted = float(shares.rows.dot(other_rows)), float(shares.columns.dot(other_columns))
    scale = math.sqrt(actual * predicted)
    value = float(shares.rows.dot(other_columns) - np.vdot(shares.table, cost)) / scale
    by_row = other_columns / scale - other_rows * (value / actual)
    by_column = other_rows / scale - other_columns * (value / predicted)
    return Gradient(value, by_row[:, None] + by_column - cost / scale)


def gwet_ac1(shares: Shares) -> Gradient:
    """Gwet's AC1 with its gradient."""
    cost = off_diagonal(shares.tally.size)
    usage = (shares.rows + shares.columns) / 2
    other_usage = cost.dot(usage) / (shares.tally.size - 1)
    room = 1 - float(usage.dot(other_usage))
    shortfall = float(np.vdot(shares.table, cost)) / room
    return Gradient(1 - shortfall, (cost + shortfall * (other_usage[:, None] + other_usage)) / -room)
