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
_OWN = np.array([[True, False, True, False], [True, True, False, False]])
# A cell with so many cases is served by the usual limits.
_MANY = 30.0


class Allowance:
    """The matrix with one cell changed at a time, and with more errors in all cells at once."""

    def __init__(self, seen: Shares, unseen: Unseen, scales: Floats, fixed: int | None, z: float) -> None:
        """`scales` turn each cell's weights into shares. The classes on the axis `fixed` keep their real sizes."""
        self._seen, self._fixed = seen, fixed
        used = np.isin(np.arange(len(scales)), seen.tally.in_use)
        scales, wrong = scales * np.outer(used, used), off_diagonal(len(scales))
        # The share of one unseen case in each cell, and all that a cell is given.
        self.cases: Floats = unseen.cases * scales
        self._more = np.maximum(z * z * self.cases, FAILING_UNITS * unseen.units * scales * wrong)
        others = max(used.sum() - 1, 1)
        mix = (seen.rows[:, None], seen.columns)[unseen.axis] * (scales > 0)
        failing = FAILING_UNITS * unseen.unit * float(seen.rows @ scales @ seen.columns) * mix
        self._errors = np.maximum(failing, z * z * self.cases / used.sum()) * wrong / others
        self._z = z
        self._extremes: dict[str, list[list[float]]] = {}

    @cached_property
    def _class_cells(self) -> Floats:
        """Each class's TP, FP, FN and TN after each addition. The axes are cell, addition and class."""
        more, cells = self._more, self._seen.cells
        errors = more * off_diagonal(len(more))
        # Another class's hit is this one's TN.
        others = (more.diagonal() * off_diagonal(len(more))).max(axis=1)
        parts = np.array([more.diagonal(), errors.max(axis=0), errors.max(axis=1), others])
        additions = np.concatenate([np.eye(4)[:, :, None] * parts, class_cells(self._errors)[:, None]], axis=1)
        after: Floats = cells[:, None] + additions
        for side in () if self._fixed is None else (_OWN[self._fixed], ~_OWN[self._fixed]):
            after[side] *= cells[side].sum(axis=0) / np.maximum(after[side].sum(axis=0), 1e-300)
        return after

    def class_extremes(self, metric: ClassMetric) -> list[list[float]]:
        """For each class, the metric's values after the additions, where it is defined."""
        if metric.key not in self._extremes:
            tops, bottoms = metric.parts(float_cells(self._class_cells, self._seen.tally))
            values = np.divide(tops, bottoms, out=np.full_like(tops, np.nan), where=bottoms > 0)
            self._extremes[metric.key] = np.array([np.fmin.reduce(values), np.fmax.reduce(values)]).T.tolist()
        return self._extremes[metric.key]

    def smooth_extremes(self, figures: Sequence[Smooth], gradients: Floats) -> list[list[float]]:
        """Each figure's values after the additions that its gradient says would move it furthest down and up."""
        changes = np.array([self._more, self._less])
        wanted: dict[int | None, list[int]] = {None: list(range(len(figures)))}
        for i, gradient in enumerate(gradients):
            moves = gradient * changes
            for place in (int(moves.argmin()), int(moves.argmax())):
                wanted.setdefault(place, []).append(i)
        # An average's value may be less its bias, so it takes the change.
        shifts = [figure.value - figure.gradient(self._seen).value for figure in figures]
        found: list[list[float]] = [[] for _ in figures]
        for cell, members in wanted.items():
            table = self._with(self._errors if cell is None else _alone(changes, cell))
            for i in members:
                found[i].append(figures[i].gradient(table).value + shifts[i])
        return found

    @cached_property
    def _less(self) -> Floats:
        """What each cell loses at its lower limit. One heavy error may stand for a far smaller share."""
        table = self._seen.table
        cases = np.clip(table / np.maximum(self.cases, 1e-300), 1, _MANY).round()
        less: Floats = table * (modified_wilson(cases, _MANY**2, self._z)[0] * _MANY**2 / cases - 1) * (cases < _MANY)
        return less

    def _with(self, addition: Floats) -> Shares:
        table = self._seen.table + addition
        if self._fixed is not None:
            before, after = (each.sum(axis=1 - self._fixed, keepdims=True) for each in (self._seen.table, table))
            table *= before / np.maximum(after, 1e-300)
        return Shares(table / table.sum(), self._seen.tally, self._seen.reach)


def _alone(changes: Floats, place: int) -> Floats:
    """A matrix with only the change at this place among some matrices of changes."""
    change = np.zeros(changes.shape[1:])
    change.flat[place % change.size] = changes.flat[place]
    return change
