"""A sample's weighted totals, and the totals of each unit (cluster) from which its variances come."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Cases, Codes, Mask, Rows, examples_of
from confusion_calculator.core.compact import thinned
from confusion_calculator.core.kinds import added, numbered
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import Units, weights_of
from confusion_calculator.stats.designs.effective import Effective, shrunk_ratio
from confusion_calculator.stats.designs.unseen import FAILING_UNITS, Unseen

# The numbers that one step may hold in memory at once.
MOST_SUMS = 2_000_000
# Unequal sizes make the units count for at most this many times fewer.
_MOST_UNEVEN = 4
_UNITS: WeakKeyDictionary[Cases, Units] = WeakKeyDictionary()
_UNSEEN: WeakKeyDictionary[Run, Unseen] = WeakKeyDictionary()


class Mean(NamedTuple):
    """How uncertain a weighted mean is under a design."""

    effective: Effective
    # The variance of one case's value.
    case_variance: float
    # For each unit, its part in the mean's error, and its share of the weight.
    influences: Floats
    sizes: Floats


class Draws:
    """A run with a design, as the units that were drawn.

    Estimates come from `run` and variances from `shown`. Both are the given run, unless it has so many rows that a
    compact form stands in for it. Runs over the same cases share their `units`, and so can be compared unit by unit.
    """

    def __init__(self, run: Run, *, every_row: bool = False) -> None:
        """Find the run's units. `every_row` forbids the compact form, for values that it does not keep."""
        cases = run.cases if every_row else thinned(run.cases, run.view)
        self._given = run
        self.shown = run if cases is run.cases else Run(cases, run.view)
        # A compact form's totals are exact, unless it has pooled the scores.
        self.run = run if cases.scoring else self.shown
        if cases not in _UNITS:
            _UNITS[cases] = Units.of(cases)
        self.units = _UNITS[cases]

    @cached_property
    def weighted(self) -> bool:
        """Whether the cases have sampling weights."""
        return self.run.cases.weighted

    @cached_property
    def repeated(self) -> bool:
        """Whether a unit's rows are one case in repeats of a cross-validation."""
        return self.run.cases.design is not None and "repeat" in self.run.cases.design.columns

    @property
    def unseen(self) -> Unseen:
        """What a case or a unit that this sample lacks would weigh."""
        if self._given not in _UNSEEN:
            _UNSEEN[self._given] = Unseen.of(self.shown, self.units)
        return _UNSEEN[self._given]

    def allowance(self, case_weights: Sequence[float], unit_weight: float, z: float) -> tuple[float, float]:
        """The weights of unseen hits and of unseen misses that limits allow for: z² cases, or a few failing units.

        `case_weights` are those of one such hit and of one such miss.
        """
        failing = FAILING_UNITS * unit_weight if self.unseen.unit else 0.0
        return z * z * case_weights[0], max(z * z * case_weights[1], failing)

    def effective(self, case_variance: Any, variance: Any, least: Any, units: Any, varying_units: Any) -> Effective:
        """An effective size on this design's degrees of freedom. `Effective.of` explains the arguments.

        Repeats of a cross-validation train on the same cases, so they never raise it past the cautious size.
        """
        size = Effective.of(case_variance, variance, least, units, varying_units, self.degrees_of_freedom)
        return size._replace(cases=np.minimum(size.cases, least)) if self.repeated else size

    def totals(self, codes: Codes, size: int) -> Floats:
        """The weight of each code from 0. Rows of `run` with the code -1 are left out."""
        return added(codes, weights_of(self.run.cases), size + 1)[:-1]

    def extent(self, rows: Mask) -> tuple[int, int]:
        """The numbers of units and of strata that have any of these rows of `shown`."""
        units = self.units
        present = np.bincount(units.of_row[rows], minlength=len(units)) * units.copies > 0
        return round(float(units.copies[present].sum())), len(np.unique(units.stratum[present]))

    @cached_property
    def degrees_of_freedom(self) -> float:
        """The design's degrees of freedom: units minus strata in the whole sample, of which the run may show a part."""
        drawn = self.run.cases.drawn
        return max(sum(units - 1 for units in drawn if units), 1)

    @cached_property
    def size_inequality(self) -> float:
        """The number of units over Kish's effective number of them, which is 1 if their sizes are equal."""
        units = self.units
        sizes = units.sums(np.ones(len(units.added_weight))) / max(float(units.added_weight.max(initial=0)), 1e-300)
        return float(np.clip((sizes > 0) @ units.copies / max(float(units.effective_units(sizes)), 1), 1, _MOST_UNEVEN))

    def varying_units(self, squares: Floats) -> Floats:
        """The effective number of units that a variance comes from, given each unit's part of it.

        It is reduced where the units' sizes are unequal.
        """
        return self.units.effective_units(squares) / self.size_inequality

    def row_weights(self, rows: Rows) -> Floats:
        """The weight that each of these rows of `shown` stands for."""
        weights: Floats = self.units.added_weight[rows] * self.units.copies[self.units.of_row[rows]]
        return weights

    def mean(self, rows: Rows, values: Floats, factors: Floats | float = 1.0, events: Floats | None = None) -> Mean:
        """Linearise the weighted mean of a value for each of these rows of `shown`.

        `factors` multiply the rows' weights. Where the values also vary for another reason, such as their class,
        `events` are used in their place to judge how many units the variance comes from.
        """
        units, weights = self.units, self.row_weights(rows) * factors
        whole = max(float(weights.sum()), 1e-300)

        def centred(numbers: Floats) -> Floats:
            deviations: Floats = numbers - weights @ numbers / whole
            deviations[np.abs(deviations) < 1e-12 * np.abs(numbers).max(initial=0)] = 0
            return deviations

        deviations, added_weight, unit = centred(values), units.added_weight[rows] * factors / whole, units.of_row[rows]
        squares = (deviations if events is None else centred(events)) ** 2
        sizes, influences, unit_squares = (
            added(unit, added_weight * amounts, len(units)) for amounts in (1.0, deviations, squares)
        )
        case_variance = float(weights @ deviations**2) / whole
        units_behind = max(float(units.effective_units(sizes)), 1)
        effective = self.effective(
            case_variance, units.variance(influences), units_behind, units_behind, self.varying_units(unit_squares)
        )
        return Mean(effective, case_variance, influences, sizes)

    def dependence(self, first: Mean, second: Mean, sign: int) -> float:
        """The variance of a sum or a difference of two means, as a multiple of what it would be were they independent.

        `sign` is 1 for the sum and -1 for the difference.
        """
        variance = self.units.variance
        apart = variance(first.influences) + variance(second.influences)
        together = variance(first.influences + sign * second.influences)
        if apart < 1e-24:
            return 1.0
        units = self.units.effective_units(np.abs(first.influences) + np.abs(second.influences))
        return float(shrunk_ratio(together / apart, units))


class CellSums:
    """Each unit's weight in the occupied cells of a matrix.

    `actual`, `predicted` and `shares` have an entry for each such cell: its two classes, and its weight over all units.
    """

    def __init__(self, draws: Draws, factors: tuple[Floats, Floats]) -> None:
        """Add up the weights. `factors` multiply those of each actual class and of each predicted one."""
        run, units = draws.shown, draws.units
        rows = np.flatnonzero((run.predicted >= 0) & (units.added_weight > 0))
        actual, predicted = run.actual[rows], run.predicted[rows]
        self._cell = numbered([actual, predicted], len(rows))
        self._unit, self._units = units.of_row[rows], len(units)
        self._weight = units.added_weight[rows] * factors[0][actual] * factors[1][predicted]
        examples = examples_of(self._cell)
        self.actual, self.predicted = actual[examples], predicted[examples]
        self.shares = added(self._cell, self._weight * units.copies[self._unit])
        self._table: Floats | None = None
        if (size := len(examples) * len(units)) <= MOST_SUMS:
            places = self._cell * np.int64(len(units)) + self._unit
            self._table = added(places, self._weight, size).reshape(len(examples), len(units))

    def __call__(self, values: NDArray[Any]) -> Floats:
        """Each unit's weighted total of a value for each cell. The last axis changes from cells to units."""
        if self._table is not None:
            return np.asarray(values @ self._table, dtype=np.float64)
        rows = values.reshape(-1, values.shape[-1])
        sums = [added(self._unit, row[self._cell] * self._weight, self._units) for row in rows]
        return np.reshape(sums, (*values.shape[:-1], -1))

    def batches(self, number: int, sums_apiece: int) -> Iterator[Codes]:
        """Split the indexes below `number` into batches whose units' totals fit in memory."""
        step = max(MOST_SUMS // (sums_apiece * max(self._units, len(self.shares), 1)), 1)
        return (np.arange(start, min(start + step, number)) for start in range(0, number, step))
