"""The cases that a sample with a design may have been too small to show. A variance reflects only those seen.

No limit is closer than the figure would be with z² more cases in any one cell, or with a few more units that
are all wrong. For equal weights, Wilson's interval allows for as many cases already.
"""

import math
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, examples_of
from confusion_calculator.core.kinds import added, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import Units, weights_of
from confusion_calculator.stats.gradients import off_diagonal
from confusion_calculator.stats.special import normal_below

# The all-wrong units that limits allow for.
# With 2, a sample that happens to have none of the failing units is too sure up to one time in seven.
FAILING_UNITS = 2.5
_TINY = 1e-300


class Unseen(NamedTuple):
    """What a case or a unit that the sample lacks would weigh."""

    # The weight of one independent case in each cell of the matrix.
    cases: Floats
    # For each cell, the weight of one unit's cases of a class, were they all in that cell. It is 0 without units.
    units: Floats
    # The weight of a whole unit. It is 0 without units.
    unit: float
    # 0 if a case's weight goes with its actual class, and 1 if it goes more with its prediction.
    axis: int

    @classmethod
    def of(cls, run: Run, units: Units) -> "Unseen":
        """Estimate those weights from the cases that a run has."""
        design, size = run.cases.design, len(run.labels)
        rows = np.flatnonzero((run.predicted >= 0) & (units.added_weight > 0))
        unit, added_weight, axes = units.of_row[rows], units.added_weight[rows], (run.actual[rows], run.predicted[rows])
        row_weights = added_weight * units.copies[unit]
        if design is None or design.unit is None:
            case_weights, unit_weight = added_weight, 0.0
            sizes = [_mean_by(classes, added_weight, row_weights, size) for classes in axes]
            between_share = 1.0
        else:
            case_weights = np.ones(len(rows)) if design.weight is None else design.weight[rows]
            unit_weight = float(_unit_sizes(np.zeros_like(unit), unit, added_weight, row_weights, 1)[0])
            sizes = [_unit_sizes(classes, unit, added_weight, row_weights, size) for classes in axes]
            between_share = _share_between_units(unit, added_weight, axes[0] == axes[1], units.copies)
        by_actual, by_predicted = (
            _with_heavier(class_sizes, classes, case_weights, row_weights)
            for class_sizes, classes in zip(sizes, axes, strict=True)
        )
        prediction_fit = _fit_to_predictions(run) if run.cases.weighted else -1.0
        # A sample without errors does not tell which of the two the weights go with.
        by_cell = np.maximum.outer(by_actual * (prediction_fit < 1e-9), by_predicted * (prediction_fit > -1e-9))
        return cls(between_share * by_cell, by_cell * bool(unit_weight), unit_weight, int(prediction_fit >= 1e-9))

    def of_classes(self) -> list[tuple[float, float]]:
        """The weights of an unseen hit and of an unseen miss, for each actual class."""
        misses = (self.cases * off_diagonal(len(self.cases))).max(axis=1)
        return list(zip(self.cases.diagonal().tolist(), misses.tolist(), strict=True))


def weighted_matrix(run: Run) -> Floats:
    """The total weight in each cell of a run's matrix."""
    size = len(run.labels)
    cells = np.where(run.predicted >= 0, run.actual * np.int32(size) + run.predicted, -1)
    return added(cells, weights_of(run.cases), size * size + 1)[:-1].reshape(size, size)


def _mean_by(classes: Codes, values: Floats, weights: Floats, size: int) -> Floats:
    """The weighted mean of the values in each class."""
    means: Floats = added(classes, values * weights, size) / np.maximum(added(classes, weights, size), _TINY)
    return means


def _unit_sizes(classes: Codes, unit: Codes, added_weight: Floats, row_weights: Floats, size: int) -> Floats:
    """The size-biased mean weight of a unit in each class: Σs² / Σs over the units' weights s in it."""
    parts = numbered([unit, classes], len(unit))
    return _mean_by(classes[examples_of(parts)], added(parts, added_weight), added(parts, row_weights), size)


def _share_between_units(unit: Codes, added_weight: Floats, right: Codes, copies: Floats) -> float:
    """The part of the variance in being right that lies between units. One independent case is so much of a unit."""
    sizes, hits = (added(unit, amounts, len(copies)) for amounts in (added_weight, added_weight * right))
    shares, copies = hits / np.maximum(sizes, _TINY), copies * (sizes > 0)
    mean = float(shares @ copies / max(copies.sum(), _TINY))
    total_squares = mean * (1 - mean) * float(copies.sum())
    return float((shares - mean) ** 2 @ copies) / total_squares if total_squares > 1e-12 else 1.0


def _with_heavier(sizes: Floats, classes: Codes, case_weights: Floats, row_weights: Floats) -> Floats:
    """Each class's size, raised where similar classes have heavier cases.

    A class may lack heavy cases by chance, so it takes Σw² / Σw over the classes whose weights reach down to its own.
    """
    heavy, totals = _mean_by(classes, case_weights, row_weights, len(sizes)), added(classes, row_weights, len(sizes))
    lightest = np.full(len(sizes), np.inf)
    np.minimum.at(lightest, classes, np.where(case_weights > 0, case_weights, np.inf))
    overlap = lightest <= heavy[:, None] * (1 + 1e-9)
    pooled = overlap @ (heavy * totals) / np.maximum(overlap @ totals, _TINY)
    raised: Floats = sizes * np.maximum(pooled / np.maximum(heavy, _TINY), 1)
    return raised


def _fit_to_predictions(run: Run) -> float:
    """How much better the predicted class explains the cells' mean weights than the actual class does.

    It is above 0 if they are more alike down the columns than along the rows, and below 0 if less.
    """
    table, counts = weighted_matrix(run), np.array(run.matrix.counts, dtype=np.float64)
    seen, misfits = table > 0, []
    for axis in (1, 0):
        means = table.sum(axis, keepdims=True) / np.maximum(counts.sum(axis, keepdims=True), 1)
        misfits.append(float(np.sum(np.log(table[seen] / (counts * means)[seen]) ** 2)))
    return misfits[0] - misfits[1]


def p_value_of_lead(lead: float, case_weight: float) -> float:
    """The least one-sided p-value that a lead may have: that of the z at which z² unseen cases would undo it."""
    return normal_below(-math.sqrt(lead / case_weight)) if min(lead, case_weight) > 0 else 0.0
