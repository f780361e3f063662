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

# With 2, a sample that happens to have none of the failing units is too sure up to one time in seven.
FAILING_UNITS = 2.5
_TINY = 1e-300


class Unseen(NamedTuple):
    """What a case or a unit that the sample lacks would weigh."""

    # Of one independent case in each cell of the matrix.
    cases: Floats
    # Of one unit's cases of a class, were they all in this cell. They are 0 without units.
    units: Floats
    # Of a whole unit.
    unit: float
    # 0 if a case's weight goes with its actual class, and 1 if it goes more with its prediction.
    axis: int

    @classmethod
    def of(cls, run: Run, units: Units) -> "Unseen":
        """Those weights for a run with a design, from the cases that it has."""
        design, size = run.cases.design, len(run.labels)
        rows = np.flatnonzero((run.predicted >= 0) & (units.added_weight > 0))
        unit, added_weight, axes = units.of_row[rows], units.added_weight[rows], (run.actual[rows], run.predicted[rows])
        counted = added_weight * units.copies[unit]
        if design is None or design.unit is None:
            each, whole = added_weight, 0.0
            sizes = [_mean_by(classes, added_weight, counted, size) for classes in axes]
            alike = 1.0
        else:
            each = np.ones(len(rows)) if design.weight is None else design.weight[rows]
            whole = float(_unit_sizes(np.zeros_like(unit), unit, added_weight, counted, 1)[0])
            sizes = [_unit_sizes(classes, unit, added_weight, counted, size) for classes in axes]
            alike = _alike_within(unit, added_weight, axes[0] == axes[1], units.copies)
        by_actual, by_predicted = (
            _with_heavier(own, classes, each, counted) for own, classes in zip(sizes, axes, strict=True)
        )
        lean = _lean(run) if run.cases.weighted else -1.0
        # A sample without errors does not tell which of the two the weights go with.
        by_cell = np.maximum.outer(by_actual * (lean < 1e-9), by_predicted * (lean > -1e-9))
        return cls(alike * by_cell, by_cell * bool(whole), whole, int(lean >= 1e-9))

    def of_classes(self) -> list[tuple[float, float]]:
        """For each actual class, the weight of an unseen hit and of an unseen miss."""
        misses = (self.cases * off_diagonal(len(self.cases))).max(axis=1)
        return list(zip(self.cases.diagonal().tolist(), misses.tolist(), strict=True))


def _mean_by(classes: Codes, values: Floats, weights: Floats, size: int) -> Floats:
    means: Floats = added(classes, values * weights, size) / np.maximum(added(classes, weights, size), _TINY)
    return means


def _unit_sizes(classes: Codes, unit: Codes, added_weight: Floats, counted: Floats, size: int) -> Floats:
    """For each class, Σs² / Σs over the units' weights s in it."""
    parts = numbered([unit, classes], len(unit))
    return _mean_by(classes[examples_of(parts)], added(parts, added_weight), added(parts, counted), size)


def _alike_within(unit: Codes, added_weight: Floats, right: Codes, copies: Floats) -> float:
    """The part of the variance in being right that lies between units. One independent case is so much of a unit."""
    sizes, hits = (added(unit, each, len(copies)) for each in (added_weight, added_weight * right))
    shares, copies = hits / np.maximum(sizes, _TINY), copies * (sizes > 0)
    mean = float(shares @ copies / max(copies.sum(), _TINY))
    spread = mean * (1 - mean) * float(copies.sum())
    return float((shares - mean) ** 2 @ copies) / spread if spread > 1e-12 else 1.0


def _with_heavier(own: Floats, classes: Codes, each: Floats, counted: Floats) -> Floats:
    """A class may lack heavy cases by chance, so it takes Σw² / Σw over the classes whose weights reach its own."""
    heavy, totals = _mean_by(classes, each, counted, len(own)), added(classes, counted, len(own))
    lightest = np.full(len(own), np.inf)
    np.minimum.at(lightest, classes, np.where(each > 0, each, np.inf))
    overlap = lightest <= heavy[:, None] * (1 + 1e-9)
    pooled = overlap @ (heavy * totals) / np.maximum(overlap @ totals, _TINY)
    raised: Floats = own * np.maximum(pooled / np.maximum(heavy, _TINY), 1)
    return raised


def _lean(run: Run) -> float:
    """Above 0 if the cells' mean weights are more alike down the columns than along the rows, and below if less."""
    size, counts = len(run.labels), np.array(run.matrix.counts, dtype=np.float64)
    cells = np.where(run.predicted >= 0, run.actual * np.int32(size) + run.predicted, -1)
    table = added(cells, weights_of(run.cases), size * size + 1)[:-1].reshape(size, size)
    seen, misfits = table > 0, []
    for axis in (1, 0):
        means = table.sum(axis, keepdims=True) / np.maximum(counts.sum(axis, keepdims=True), 1)
        misfits.append(float(np.sum(np.log(table[seen] / (counts * means)[seen]) ** 2)))
    return misfits[0] - misfits[1]


def p_value_of_lead(lead: float, case: float) -> float:
    """The least one-sided p-value of a lead. It is that of the z at which z² unseen cases would undo it."""
    return normal_below(-math.sqrt(lead / case)) if min(lead, case) > 0 else 0.0
