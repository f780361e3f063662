"""Cases drawn in units, with weights or within strata. Each figure gets the usual limits at its effective size."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import whole_numbers
from confusion_calculator.stats.binomial import proportion, wilson
from confusion_calculator.stats.class_metrics import CLASS_METRICS, ClassMetric
from confusion_calculator.stats.delta import delta_limits, pseudo_counts
from confusion_calculator.stats.designs.allowance import Allowance
from confusion_calculator.stats.designs.draws import CellSums, Draws
from confusion_calculator.stats.designs.effective import (
    Effective,
    at_effective_size,
    share_limits,
    shrunk_ratio,
)
from confusion_calculator.stats.designs.unseen import weighted_matrix
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, given, ratio
from confusion_calculator.stats.gradients import Shares, class_cells, float_cells
from confusion_calculator.stats.jackknife import Deletions, deletions_within_strata
from confusion_calculator.stats.sampling import Smooth, centred_gradients
from confusion_calculator.stats.scale import Order
from confusion_calculator.stats.tally import Tally

_TINY = 1e-300
# Marks TP and FN among TP, FP, FN and TN: the cases that really are the class.
_POSITIVES = np.array([1.0, 0, 1, 0])[:, None]
# Where few units vary, accuracy's variance is raised above the linearised one. The other whole-matrix figures are
# averages of hits too, so theirs are raised by the same factor to this power: 0 would pass on none of it, and 1 all.
# 0.7 is a cautious choice and is not derived: on 10 to 50 units, 0 covers up to a point less and 1 hardly more.
_INFLATION_EXPONENT = 0.7
# The covariance of recall and specificity is shrunk as if it came from one unit for so many degrees of freedom.
_DEGREES_PER_UNIT = 4


class _Moments(NamedTuple):
    """The moments over the units of each class's TP, FP, FN and TN, with the class as the last axis."""

    totals: Floats
    # The design-based covariances of those totals.
    covariances: Floats
    # The sums of squares and products over the units, for Kish's effective number of them.
    products: Floats


class _Uncertainty(NamedTuple):
    """One metric's effective size and standard error, for each class.

    The size is that of a whole sample, and not only of the cases in the metric's denominator.
    """

    effective: Effective
    errors: Floats


class DesignSample:
    """The `Sampling` of a run with units, weights or strata. The package's docstring gives the method.

    `table` is the estimated matrix, as shares of the total weight, and `counts` the matrix without weights.
    """

    def __init__(
        self,
        run: Run,
        beta: float,
        order: Order | None,
        level: Level,
        population: tuple[Axis, Sequence[float]] | None = None,
    ) -> None:
        """Estimate the matrix. `population` gives each class's real size on one axis, to post-stratify the weights."""
        self.level, self.draws, size = level, Draws(run), len(run.labels)
        self.counts = table = np.array(run.matrix.counts, dtype=np.float64)
        if self.draws.weighted:
            run = self.draws.run
            table = weighted_matrix(run)
        factors = np.ones((2, size))
        # The axis whose class sizes are known, if there is one.
        self.fixed = population and population[0]
        # The axis that the weights go with: 0 for the actual classes, and 1 for the predicted ones.
        self._axis = int(self.fixed == "predicted") if self.fixed else self.draws.unseen.axis
        if population:
            totals = table.sum(axis=1 - self._axis)
            factors[self._axis] = np.divide(population[1], totals, out=np.zeros(size), where=totals > 0)
            table = table * np.outer(*factors)
        whole = float(table.sum()) or 1.0
        unweighted = not (self.draws.weighted or population)
        self.tally = Tally(run.matrix.counts if unweighted else whole_numbers(table).tolist(), beta, order)
        self.supports: Sequence[int] = run.matrix.row_totals
        self.table: Floats = table / whole
        self.plain = Shares(self.table, self.tally, self.tally.scale.reach(self.counts))
        self.sums = CellSums(self.draws, (factors[0] / whole, factors[1]))
        self._scales = np.outer(*factors) / whole
        self._uncertainties: dict[str, _Uncertainty] = {}
        self._gradients: dict[str, Floats] = {}
        self._known_multipliers: dict[str, Floats] = {}

    def influences(self, gradients: Floats) -> Floats:
        """Each unit's part in the error of figures that have these gradients in the cells of `sums`."""
        if self.fixed:
            # Post-stratification leaves only the residuals within each class of known size.
            classes, shares = getattr(self.sums, self.fixed), self.sums.shares
            members = classes[:, None] == np.unique(classes)
            means = (gradients * shares) @ members / np.maximum(shares @ members, _TINY)
            gradients = gradients - means @ members.T
        return self.sums(gradients)

    def class_parts(self, classes: NDArray[Any]) -> Floats:
        """Indicators of which cells of `sums` are each class's TP, FP, FN and TN. The axes are class, part and cell."""
        actual, predicted = self.sums.actual == classes[:, None], self.sums.predicted == classes[:, None]
        parts = [actual & predicted, ~actual & predicted, actual & ~predicted, ~actual & ~predicted]
        return np.stack(parts, axis=1).astype(np.float64)

    @cached_property
    def _moments(self) -> _Moments:
        units, batches = self.draws.units, []
        for classes in self.sums.batches(self.tally.size, 4):
            parts = self.class_parts(classes)
            sums = self.sums(parts)
            deviations = units.deviations(self.influences(parts) if self.fixed else sums)
            covariances, products = deviations @ deviations.swapaxes(1, 2), (sums * units.copies) @ sums.swapaxes(1, 2)
            batches.append((sums @ units.copies, covariances, products))
        return _Moments(*(np.moveaxis(np.concatenate(moment), 0, -1) for moment in zip(*batches, strict=True)))

    @cached_property
    def _likely_weights(self) -> Floats:
        """The expected weight of a case that is each class's TP, FP, FN or TN.

        It comes from the classes' mean weights, since a part may have none of the heavy cases that matter.
        """
        totals, cases = (table.sum(axis=1 - self._axis, keepdims=True) for table in (self.table, self.counts))
        likely = np.outer(self.plain.rows + 1e-9, self.plain.columns + 1e-9)
        weights: Floats = class_cells(likely * (totals / np.maximum(cases, 1))) / class_cells(likely)
        return weights

    def _uncertainty(self, gradients: Floats, used: Floats) -> _Uncertainty:
        """Linearise a metric with these gradients. `used` marks which of TP, FP, FN and TN it depends on."""
        totals, covariances, products = self._moments

        def quadratic_form(values: Floats, moments: Floats) -> Floats:
            form: Floats = np.maximum(np.einsum("ic,ijc,jc->c", values, moments, values), 0)
            return form

        def effective_units(values: Floats) -> Floats:
            number: Floats = (values * totals).sum(axis=0) ** 2 / np.maximum(quadratic_form(values, products), _TINY)
            return number

        scale = np.maximum(np.abs(gradients).max(axis=0), _TINY)
        gradients, cells = gradients / scale, self.plain.cells
        gradients[np.abs(gradients) < 1e-14] = 0
        variance, case_variance = quadratic_form(gradients, covariances), (gradients**2 * totals).sum(axis=0)
        units, support = np.maximum(effective_units(used), 1), np.maximum((used * cells).sum(axis=0), 1e-100)
        likely = self._likely_weights
        # The cautious size is smaller where one of the parts is likely to have heavier cases than the rest.
        heavier = (used * likely).max(axis=0) * support / np.maximum((used * likely * cells).sum(axis=0), _TINY)
        least = units / support / np.clip(heavier, 1, 1e100)
        varying_units = effective_units(gradients**2) / self.draws.size_inequality
        effective = self.draws.effective(case_variance, variance, least, units, varying_units)
        # In a compact form, the sampled units give the design effect, and the exact totals the variance it multiplies.
        errors = scale * np.sqrt(variance * (gradients**2 * cells).sum(axis=0) / np.maximum(case_variance, _TINY))
        return _Uncertainty(effective, errors)

    def class_gradients(self, metric: ClassMetric) -> Floats:
        """The metric's gradient in TP, FP, FN and TN, for each class."""
        if metric.key not in self._gradients:
            self._gradients[metric.key] = self.plain.class_gradients([metric])[1][0]
        return self._gradients[metric.key]

    def _uncertainty_of(self, key: str) -> _Uncertainty:
        if key not in self._uncertainties:
            metric = CLASS_METRICS[key]
            used = np.array([[float(part in metric.formula)] for part in ("TP", "FP", "FN", "TN")])
            self._uncertainties[key] = self._uncertainty(
                self.class_gradients(metric), used.repeat(self.tally.size, axis=1)
            )
        return self._uncertainties[key]

    def _multipliers(self, metric: ClassMetric) -> Floats:
        """The factors that turn each class's shares of TP, FP, FN and TN into effective counts, for this metric."""
        if metric.key in self._known_multipliers:
            return self._known_multipliers[metric.key]
        effective, errors = self._uncertainty_of(metric.key)
        size: Floats = effective.at(self.level.tail) * np.ones((4, 1))
        if metric.bottom < 0 or metric.style == "ratio":
            # Youden's J and the ratios set the positives against the negatives, and each side has a size of its own.
            gradients, variance_apart, size = self.class_gradients(metric), 0.0, np.zeros_like(size)
            for side, key in ((_POSITIVES, "recall"), (1 - _POSITIVES, "specificity")):
                size += side * self._multipliers(CLASS_METRICS[key])
                support = (self.plain.cells * side).sum(axis=0)
                derivative = np.abs(gradients * side).sum(axis=0) * support
                variance_apart += (derivative * self._uncertainty_of(key).errors) ** 2
            # The two sides share units, so the variance may differ from the sum of theirs.
            dependence = np.divide(errors**2, variance_apart, out=np.ones(self.tally.size), where=variance_apart > 0)
            size /= shrunk_ratio(dependence, effective.degrees_of_freedom / _DEGREES_PER_UNIT)
        self._known_multipliers[metric.key] = size
        return size

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        """One class's figure, with the usual limits at its effective counts, widened for unseen cases."""
        value = ratio(numerator, denominator)
        if self.fixed == "actual" and metric.key == "prevalence":
            return given(value)
        counts = (self.plain.cells[:, index] * self._multipliers(metric)[:, index]).tolist()
        if metric.style == "ratio":
            counts = [count and max(count, 0.5) for count in counts]
        cells = float_cells(counts, self.tally)
        part, whole = metric.parts(cells)
        if metric.limits:
            limits = metric.limits(cells, self.level)
        else:
            limits = proportion(part, max(whole - part, 0), self.level)
        # A ratio's limits were made around the effective counts, and are moved to lie around its value.
        shift = value * whole / part if metric.style == "ratio" and part else 1.0
        error = float(self._uncertainty_of(metric.key).errors[index])
        limits = at_effective_size(Limits(limits.low * shift, limits.high * shift, limits.method), error)
        limits = limits.holding(*self._allowance.class_extremes(metric)[index])
        return estimate(value, limits, metric.bottom, metric.top)

    @cached_property
    def _allowance(self) -> Allowance:
        return Allowance(self.plain, self.draws.unseen, self._scales, self._axis if self.fixed else None, self.level.z)

    def effective(self, cells: NDArray[np.bool_]) -> tuple[Effective, float]:
        """The effective size and the standard error of the share of all cases that lie in these cells."""
        units, shares = self.draws.units, self.sums.shares
        inside, share = cells[self.sums.actual, self.sums.predicted], float(self.table[cells].sum())
        within, without = float(shares @ inside), float(shares @ ~inside)
        deviations = np.where(inside, without, -within) / max(within + without, _TINY)
        case_variance, variance = float(shares @ deviations**2), units.variance(self.influences(deviations))
        units_behind = np.maximum(units.effective_units(self.sums(np.ones(len(shares)))), 1)
        varying_units = self.draws.varying_units(self.sums(deviations**2))
        effective = self.draws.effective(case_variance, variance, units_behind, units_behind, varying_units)
        return effective, float(variance * max(share * (1 - share), 0) / max(case_variance, _TINY)) ** 0.5

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        """Limits for the share of all cases that lie in these cells, at its effective size."""
        effective, error = self.effective(cells)
        cases, total = self._allowance.cases, self.tally.total
        unseen = [cases[side].max(initial=0) for side in (cells, ~cells)]
        allowed = self.draws.allowance(unseen, 1 / float(effective.least), self.level.z)
        return at_effective_size(
            share_limits(hits / total, (total - hits) / total, effective, allowed, self.level), error
        )

    @cached_property
    def _case_shares(self) -> Floats:
        """The share of the total weight that one effective case has, in each cell."""
        key, totals = ("precision", self.plain.columns) if self._axis else ("recall", self.plain.rows)
        shares = 1 / self._uncertainty_of(key).effective.cases
        shares[totals == 0] = shares[totals > 0].min()
        return np.broadcast_to(shares if self._axis else shares[:, None], self.table.shape)

    def deletions(self) -> Deletions:
        """The jackknife's deletions, with one effective case left out at a time."""
        cells = self.plain.cells
        if self.fixed:
            counts, sizes = self.table / self._case_shares, (self.plain.rows, self.plain.columns)[self._axis]
            return deletions_within_strata(cells, counts.T if self._axis else counts, sizes, self.fixed)
        case_shares = np.minimum(class_cells(self.table * self._case_shares) / np.maximum(cells, _TINY), cells)
        times = cells / np.maximum(case_shares, _TINY) * (1 - np.minimum(case_shares, 1))
        return Deletions(cells, -np.eye(4)[:, :, None] * case_shares, times)

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        """Delta-method limits for whole-matrix figures.

        Each variance is first taken as if the effective cases were independent, on a matrix smoothed with one more
        such case. It is then corrected by how far the linearised variance differs on the matrix as observed.
        """
        table = self.table + pseudo_counts(self.tally) * self._case_shares
        case_shares = self._case_shares / table.sum()
        shares = Shares(table / table.sum(), self.tally, self.plain.reach, float(case_shares.min()))
        smoothed = [figure.gradient(shares) for figure in figures]
        by_cell = centred_gradients(smoothed, shares)

        observed = np.array([figure.gradient(self.plain).by_cell for figure in figures])
        observed -= np.tensordot(observed, self.table)[:, None, None]
        observed[np.abs(observed) < 1e-12] = 0
        ratios, varying_units = self._variance_ratios(observed)
        effects = shrunk_ratio(ratios, varying_units)
        if self.draws.repeated:
            # Repeats add no cases, so they cannot bring a variance under that of the cases.
            effects = np.maximum(effects, 1)

        # These figures take their allowance for few units, and their degrees of freedom, from accuracy.
        accuracy, accuracy_error = self.effective(np.eye(self.tally.size, dtype=np.bool_))
        right, inflation = self.tally.correct / self.tally.total, 1.0
        if accuracy_error > 1e-12:
            inflation = max(right * (1 - right) / accuracy.cases / accuracy_error**2, 1) ** _INFLATION_EXPONENT
        student_widening = accuracy.cases / accuracy.at(self.level.tail)

        limits = delta_limits(
            [figure.value for figure in figures],
            [figure.bottom for figure in figures],
            [gradient.value for gradient in smoothed],
            by_cell**2 @ (shares.table * case_shares).ravel() * effects * inflation,
            [figure.added_variance for figure in figures],
            by_cell * case_shares.ravel(),
            self.level.z * float(student_widening) ** 0.5,
            wilson,
        )
        errors = np.sqrt(ratios * np.tensordot(observed**2, self.table * self._case_shares)).tolist()
        extremes = self._allowance.smooth_extremes(figures, observed)
        return [
            at_effective_size(interval.holding(*values), error)
            for interval, values, error in zip(limits, extremes, errors, strict=True)
        ]

    def _variance_ratios(self, gradients: Floats) -> tuple[Floats, Floats]:
        """Each figure's linearised variance over that of independent effective cases, and how many units vary in it."""
        sums = self.sums
        occupied = gradients[:, sums.actual, sums.predicted]
        squares = occupied**2 * self._case_shares[sums.actual, sums.predicted]
        variances, varying_units = np.zeros((2, len(gradients)))
        for places in sums.batches(len(gradients), 2):
            variances[places] = self.draws.units.variance(self.influences(occupied[places]))
            varying_units[places] = self.draws.varying_units(sums(squares[places]))
        return variances / np.maximum(squares @ sums.shares, _TINY), varying_units
