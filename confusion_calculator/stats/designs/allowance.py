"""How far the cases and units that a sample may lack would move each figure of its matrix."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.stats.binomial import modified_wilson
from confusion_calculator.stats.class_metrics import ClassMetric
from confusion_calculator.stats.designs.unseen import FAILING_UNITS, Unseen
from confusion_calculator.stats.gradients import Shares, class_cells, float_cells, off_diagonal
from confusion_calculator.stats.sampling import Smooth

# For each axis, which of TP, FP, FN and TN lie in the class's own row or column.
_IN_CLASS = np.array([[True, False, True, False], [True, True, False, False]])
# A cell with so many cases is served by the usual limits.
_MANY = 30.0


class Allowance:
    """The values that figures would take if the sample had drawn a few cases that it may have missed.

    It tries the matrix with one cell changed at a time, and with more errors in all cells at once.
    """

    def __init__(self, seen: Shares, unseen: Unseen, scales: Floats, fixed: int | None, z: float) -> None:
        """Work out the changes to try.

        `scales` turn each cell's weights into shares. The classes on the axis `fixed` keep their real sizes.
        """
        self._seen, self._fixed = seen, fixed
        used = np.isin(np.arange(len(scales)), seen.tally.in_use)
        scales, wrong = scales * np.outer(used, used), off_diagonal(len(scales))
        # The share of one unseen case in each cell.
        self.cases: Floats = unseen.cases * scales
        # What one cell may gain: z² cases or, if it is an error, a few failing units.
        self._gains = np.maximum(z * z * self.cases, FAILING_UNITS * unseen.units * scales * wrong)
        other_classes = max(used.sum() - 1, 1)
        mix = (seen.rows[:, None], seen.columns)[unseen.axis] * (scales > 0)
        failing = FAILING_UNITS * unseen.unit * float(seen.rows @ scales @ seen.columns) * mix
        # What all the errors may gain at once, spread evenly over the wrong classes.
        self._spread_errors = np.maximum(failing, z * z * self.cases / used.sum()) * wrong / other_classes
        self._z = z
        self._extremes: dict[str, list[list[float]]] = {}

    @cached_property
    def _class_cells(self) -> Floats:
        """Each class's TP, FP, FN and TN after each addition. The axes are cell, addition and class."""
        gains, cells = self._gains, self._seen.cells
        errors = gains * off_diagonal(len(gains))
        # Another class's hit is this one's TN.
        other_hits = (gains.diagonal() * off_diagonal(len(gains))).max(axis=1)
        parts = np.array([gains.diagonal(), errors.max(axis=0), errors.max(axis=1), other_hits])
        additions = np.concatenate([np.eye(4)[:, :, None] * parts, class_cells(self._spread_errors)[:, None]], axis=1)
        after: Floats = cells[:, None] + additions
        if self._fixed is not None:
            # The class keeps its real size, and so do the others together.
            for side in (_IN_CLASS[self._fixed], ~_IN_CLASS[self._fixed]):
                after[side] *= cells[side].sum(axis=0) / np.maximum(after[side].sum(axis=0), 1e-300)
        return after

    def class_extremes(self, metric: ClassMetric) -> list[list[float]]:
        """Each class's lowest and highest value of the metric, over the additions that leave it defined."""
        if metric.key not in self._extremes:
            numerators, denominators = metric.parts(float_cells(self._class_cells, self._seen.tally))
            values = np.divide(numerators, denominators, out=np.full_like(numerators, np.nan), where=denominators > 0)
            self._extremes[metric.key] = np.array([np.fmin.reduce(values), np.fmax.reduce(values)]).T.tolist()
        return self._extremes[metric.key]

    def smooth_extremes(self, figures: Sequence[Smooth], gradients: Floats) -> list[list[float]]:
        """Each figure's values after the additions that its gradient says would move it furthest down and up."""
        changes = np.array([self._gains, self._losses])
        # The key is a place in the flattened changes, or None for the spread errors, which every figure gets.
        figures_by_change: dict[int | None, list[int]] = {None: list(range(len(figures)))}
        for i, gradient in enumerate(gradients):
            moves = gradient * changes
            for place in (int(moves.argmin()), int(moves.argmax())):
                figures_by_change.setdefault(place, []).append(i)
        # An average's value may have been corrected for bias, and its extremes are then shifted as far.
        shifts = [figure.value - figure.gradient(self._seen).value for figure in figures]
        extremes: list[list[float]] = [[] for _ in figures]
        for change, members in figures_by_change.items():
            table = self._shares_after(self._spread_errors if change is None else _single_change(changes, change))
            for i in members:
                extremes[i].append(figures[i].gradient(table).value + shifts[i])
        return extremes

    @cached_property
    def _losses(self) -> Floats:
        """What each cell loses at its lower limit. One heavy error may stand for a far smaller share."""
        table = self._seen.table
        cases = np.clip(table / np.maximum(self.cases, 1e-300), 1, _MANY).round()
        losses: Floats = table * (modified_wilson(cases, _MANY**2, self._z)[0] * _MANY**2 / cases - 1) * (cases < _MANY)
        return losses

    def _shares_after(self, addition: Floats) -> Shares:
        """The matrix of shares after an addition, with any real class sizes restored."""
        table = self._seen.table + addition
        if self._fixed is not None:
            before, after = (matrix.sum(axis=1 - self._fixed, keepdims=True) for matrix in (self._seen.table, table))
            table *= before / np.maximum(after, 1e-300)
        return Shares(table / table.sum(), self._seen.tally, self._seen.reach)


def _single_change(changes: Floats, place: int) -> Floats:
    """A matrix with only the change at this place among some matrices of changes."""
    change = np.zeros(changes.shape[1:])
    change.flat[place % change.size] = changes.flat[place]
    return change
