"""A run with a design, as the two things that its figures need: weighted totals, and each unit's sums."""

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
from confusion_calculator.stats.designs.effective import Effective, trusted
from confusion_calculator.stats.designs.unseen import FAILING_UNITS, Unseen

# The numbers that one step may hold at once.
MOST_SUMS = 2_000_000
_MOST_UNEVEN = 4
_UNITS: WeakKeyDictionary[Cases, Units] = WeakKeyDictionary()
_UNSEEN: WeakKeyDictionary[Run, Unseen] = WeakKeyDictionary()


class Mean(NamedTuple):
    effective: Effective
    # The variance of one case's value.
    spread: float
    # For each unit, its part in the mean's error, and its share of the weight.
    sums: Floats
    sizes: Floats


class Draws:
    """Values come from `run` and variances from `shown`. Both are the given run, unless it has very many rows.

    Runs over the same cases share their `units`, and so can be set against each other unit by unit.
    """

    def __init__(self, run: Run, *, every_row: bool = False) -> None:
        """`every_row` is for values that a compact form does not keep."""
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
        return self.run.cases.weighted

    @cached_property
    def repeated(self) -> bool:
        """Whether a unit's rows are one case in repeats of a cross-validation."""
        return self.run.cases.design is not None and "repeat" in self.run.cases.design.columns

    @property
    def unseen(self) -> Unseen:
        if self._given not in _UNSEEN:
            _UNSEEN[self._given] = Unseen.of(self.shown, self.units)
        return _UNSEEN[self._given]

    def allowance(self, cases: Sequence[float], unit: float, z: float) -> tuple[float, float]:
        """The weight of hits and of misses that limits allow for, given that of an unseen one of each and of a unit."""
        return z * z * cases[0], max(z * z * cases[1], FAILING_UNITS * unit * bool(self.unseen.unit))

    def effective(self, spread: Any, variance: Any, least: Any, units: Any, varied: Any) -> Effective:
        """`Effective.of`, for this design. Repeats train on the same cases, so they add none."""
        found = Effective.of(spread, variance, least, units, varied, self.degrees_of_freedom)
        return found._replace(cases=np.minimum(found.cases, least)) if self.repeated else found

    def totals(self, codes: Codes, size: int) -> Floats:
        """The weight of each code from 0. Rows of `run` with the code -1 are left out."""
        return added(codes, weights_of(self.run.cases), size + 1)[:-1]

    def extent(self, rows: Mask) -> tuple[int, int]:
        """The units and the strata that have any of these rows of `shown`."""
        units = self.units
        present = np.bincount(units.of_row[rows], minlength=len(units)) * units.copies > 0
        return round(float(units.copies[present].sum())), len(np.unique(units.stratum[present]))

    @cached_property
    def degrees_of_freedom(self) -> float:
        """Of the whole sample, of which the run may show a part."""
        drawn = self.run.cases.drawn
        return max(sum(units - 1 for units in drawn if units), 1)

    @cached_property
    def size_inequality(self) -> float:
        """How many times fewer the units count for, as their sizes differ."""
        units = self.units
        sizes = units.sums(np.ones(len(units.added_weight))) / max(float(units.added_weight.max(initial=0)), 1e-300)
        return float(np.clip((sizes > 0) @ units.copies / max(float(units.effective_units(sizes)), 1), 1, _MOST_UNEVEN))

    def varied(self, squares: Floats) -> Floats:
        """How many units a variance with these parts comes from. They count for less where a few may have missed."""
        return self.units.effective_units(squares) / self.size_inequality

    def counted(self, rows: Rows) -> Floats:
        """The weight that these rows of `shown` stand for."""
        weights: Floats = self.units.added_weight[rows] * self.units.copies[self.units.of_row[rows]]
        return weights

    def mean(self, rows: Rows, values: Floats, factors: Floats | float = 1.0, events: Floats | None = None) -> Mean:
        """Of a value for each of these rows of `shown`, with `factors` on their weights.

        How many units the variance rests on is judged by `events`, where the values also vary for another reason.
        """
        units, counted = self.units, self.counted(rows) * factors
        whole = max(float(counted.sum()), 1e-300)

        def centred(numbers: Floats) -> Floats:
            deviations: Floats = numbers - counted @ numbers / whole
            deviations[np.abs(deviations) < 1e-12 * np.abs(numbers).max(initial=0)] = 0
            return deviations

        deviations, added_weight, unit = centred(values), units.added_weight[rows] * factors / whole, units.of_row[rows]
        squares = (deviations if events is None else centred(events)) ** 2
        sizes, sums, varying = (added(unit, added_weight * each, len(units)) for each in (1.0, deviations, squares))
        spread, even = float(counted @ deviations**2) / whole, max(float(units.effective_units(sizes)), 1)
        found = self.effective(spread, units.variance(sums), even, even, self.varied(varying))
        return Mean(found, spread, sums, sizes)

    def dependence(self, first: Mean, second: Mean, sign: int) -> float:
        """The variance of a sum or a difference of two means, as a multiple of what it would be were they unrelated."""
        variance = self.units.variance
        apart, together = variance(first.sums) + variance(second.sums), variance(first.sums + sign * second.sums)
        if apart < 1e-24:
            return 1.0
        units = self.units.effective_units(np.abs(first.sums) + np.abs(second.sums))
        return max(float(trusted(together / apart, units)), float(together / apart))


class CellSums:
    """Each unit's weight in the cells of a matrix that have any."""

    def __init__(self, draws: Draws, factors: tuple[Floats, Floats]) -> None:
        """`factors` multiply the weights of each actual class and of each predicted one."""
        run, units = draws.shown, draws.units
        rows = np.flatnonzero((run.predicted >= 0) & (units.added_weight > 0))
        actual, predicted = run.actual[rows], run.predicted[rows]
        self._cell = numbered([actual, predicted], len(rows))
        self._unit, self._units = units.of_row[rows], len(units)
        self._mass = units.added_weight[rows] * factors[0][actual] * factors[1][predicted]
        examples = examples_of(self._cell)
        self.actual, self.predicted = actual[examples], predicted[examples]
        self.shares = added(self._cell, self._mass * units.copies[self._unit])
        self._table: Floats | None = None
        if (size := len(examples) * len(units)) <= MOST_SUMS:
            places = self._cell * np.int64(len(units)) + self._unit
            self._table = added(places, self._mass, size).reshape(len(examples), len(units))

    def __call__(self, values: NDArray[Any]) -> Floats:
        """For values whose last axis is the cells, sums whose last axis is the units."""
        if self._table is not None:
            return np.asarray(values @ self._table, dtype=np.float64)
        each = values.reshape(-1, values.shape[-1])
        sums = [added(self._unit, row[self._cell] * self._mass, self._units) for row in each]
        return np.reshape(sums, (*values.shape[:-1], -1))

    def batches(self, number: int, each: int) -> Iterator[Codes]:
        """Places from 0 to `number`, few enough at a time for `each` sums apiece."""
        step = max(MOST_SUMS // (each * max(self._units, len(self.shares), 1)), 1)
        return (np.arange(start, min(start + step, number)) for start in range(0, number, step))
