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
    AT_EFFECTIVE_SIZE,
    Effective,
    at_effective_size,
    share_limits,
    trusted,
)
from confusion_calculator.stats.estimate import Estimate, Level, Limits, estimate, given, ratio
from confusion_calculator.stats.gradients import Shares, class_cells, float_cells
from confusion_calculator.stats.jackknife import Deletions, deletions_within_strata
from confusion_calculator.stats.sampling import Smooth
from confusion_calculator.stats.scale import Order
from confusion_calculator.stats.tally import Tally

_TINY = 1e-300
# Of TP, FP, FN and TN, those of the class's own cases.
_OWN = np.array([1.0, 0, 1, 0])[:, None]


class _Moments(NamedTuple):
    """Of each class's TP, FP, FN and TN over the units, with the class as the last axis."""

    totals: Floats
    covariances: Floats
    products: Floats


class _Worth(NamedTuple):
    """For each class, a figure's effective size as a number of all the cases, and its standard error."""

    effective: Effective
    errors: Floats


class DesignSample:
    def __init__(
        self,
        run: Run,
        beta: float,
        order: Order | None,
        level: Level,
        population: tuple[Axis, Sequence[float]] | None = None,
    ) -> None:
        """`population` gives the real size of each class on one axis, to which the weights are then scaled."""
        self.level, self.draws, size = level, Draws(run), len(run.labels)
        self.counts = table = np.array(run.matrix.counts, dtype=np.float64)
        if self.draws.weighted:
            run = self.draws.run
            cells = np.where(run.predicted >= 0, run.actual * np.int32(size) + run.predicted, -1)
            table = self.draws.totals(cells, size * size).reshape(size, size)
        factors = np.ones((2, size))
        self.fixed = population and population[0]
        if population:
            turned = int(self.fixed == "predicted")
            totals = table.sum(axis=1 - turned)
            factors[turned] = np.divide(population[1], totals, out=np.zeros(size), where=totals > 0)
            table = table * np.outer(*factors)
        whole = float(table.sum()) or 1.0
        plain = not (self.draws.weighted or population)
        self.tally = Tally(run.matrix.counts if plain else whole_numbers(table).tolist(), beta, order)
        self.supports: Sequence[int] = run.matrix.row_totals
        self.table: Floats = table / whole
        self.plain = Shares(self.table, self.tally, self.tally.scale.reach(self.counts))
        self.sums = CellSums(self.draws, (factors[0] / whole, factors[1]))
        self._scales = np.outer(*factors) / whole
        self._axis = int(self.fixed == "predicted") if self.fixed else self.draws.unseen.axis
        self._worths: dict[str, _Worth] = {}
        self._gradients: dict[str, Floats] = {}
        self._sizes: dict[str, Floats] = {}

    def influences(self, values: Floats) -> Floats:
        """Each unit's part in the error of figures with these gradients in the cells of `sums`."""
        if self.fixed:
            classes, shares = getattr(self.sums, self.fixed), self.sums.shares
            members = classes[:, None] == np.unique(classes)
            means = (values * shares) @ members / np.maximum(shares @ members, _TINY)
            values = values - means @ members.T
        return self.sums(values)

    def class_parts(self, classes: NDArray[Any]) -> Floats:
        """By class, and by TP, FP, FN and TN: 1 for each cell of `sums` that is one."""
        own, said = self.sums.actual == classes[:, None], self.sums.predicted == classes[:, None]
        return np.stack([own & said, ~own & said, own & ~said, ~own & ~said], axis=1).astype(np.float64)

    @cached_property
    def _moments(self) -> _Moments:
        units, found = self.draws.units, []
        for classes in self.sums.batches(self.tally.size, 4):
            parts = self.class_parts(classes)
            sums = self.sums(parts)
            deviations = units.deviations(self.influences(parts) if self.fixed else sums)
            covariances, products = deviations @ deviations.swapaxes(1, 2), (sums * units.copies) @ sums.swapaxes(1, 2)
            found.append((sums @ units.copies, covariances, products))
        return _Moments(*(np.moveaxis(np.concatenate(each), 0, -1) for each in zip(*found, strict=True)))

    def _means(self, axis: int) -> Floats:
        sums, cases = (each.sum(axis=1 - axis, keepdims=True) for each in (self.table, self.counts))
        means: Floats = sums / np.maximum(cases, 1)
        return means

    @cached_property
    def _likely_weights(self) -> Floats:
        """Of a case that is each class's TP, FP, FN or TN. A sample may have none of the heavy cases that matter."""
        likely = np.outer(self.plain.rows + 1e-9, self.plain.columns + 1e-9)
        weights: Floats = class_cells(likely * self._means(self._axis)) / class_cells(likely)
        return weights

    def _worth(self, gradients: Floats, used: Floats) -> _Worth:
        """`used` marks the parts that the figure depends on, among TP, FP, FN and TN."""
        totals, covariances, products = self._moments

        def squared(values: Floats, moments: Floats) -> Floats:
            found: Floats = np.maximum(np.einsum("ic,ijc,jc->c", values, moments, values), 0)
            return found

        def effective_units(values: Floats) -> Floats:
            even: Floats = (values * totals).sum(axis=0) ** 2 / np.maximum(squared(values, products), _TINY)
            return even

        scale = np.maximum(np.abs(gradients).max(axis=0), _TINY)
        gradients, cells = gradients / scale, self.plain.cells
        gradients[np.abs(gradients) < 1e-14] = 0
        variance, spread = squared(gradients, covariances), (gradients**2 * totals).sum(axis=0)
        units, support = np.maximum(effective_units(used), 1), np.maximum((used * cells).sum(axis=0), 1e-100)
        likely = self._likely_weights
        heavier = (used * likely).max(axis=0) * support / np.maximum((used * likely * cells).sum(axis=0), _TINY)
        least = units / support / np.clip(heavier, 1, 1e100)
        varied = effective_units(gradients**2) / self.draws.size_inequality
        effective = self.draws.effective(spread, variance, least, units, varied)
        # Stand-ins give the design's effect, and the totals give the spread that it multiplies.
        errors = scale * np.sqrt(variance * (gradients**2 * cells).sum(axis=0) / np.maximum(spread, _TINY))
        return _Worth(effective, errors)

    def class_gradients(self, metric: ClassMetric) -> Floats:
        if metric.key not in self._gradients:
            self._gradients[metric.key] = self.plain.class_gradients([metric])[1][0]
        return self._gradients[metric.key]

    def _worth_of(self, key: str) -> _Worth:
        if key not in self._worths:
            metric = CLASS_METRICS[key]
            used = np.array([[float(part in metric.formula)] for part in ("TP", "FP", "FN", "TN")])
            self._worths[key] = self._worth(self.class_gradients(metric), used.repeat(self.tally.size, axis=1))
        return self._worths[key]

    def _size(self, metric: ClassMetric) -> Floats:
        """What each class's shares of TP, FP, FN and TN are multiplied by, to give independent cases."""
        if metric.key in self._sizes:
            return self._sizes[metric.key]
        worth = self._worth_of(metric.key)
        size: Floats = worth.effective.at(self.level.tail) * np.ones((4, 1))
        if metric.bottom < 0 or metric.style == "ratio":
            # These set the class's own cases against the others, and each side has a size of its own.
            gradients, apart, size = self.class_gradients(metric), 0.0, np.zeros_like(size)
            for side, key in ((_OWN, "recall"), (1 - _OWN, "specificity")):
                size += side * self._size(CLASS_METRICS[key])
                apart += (np.abs(gradients * side).sum(axis=0) * self._support(side) * self._worth_of(key).errors) ** 2
            together = np.divide(worth.errors**2, apart, out=np.ones(self.tally.size), where=apart > 0)
            size /= np.maximum(trusted(together, worth.effective.degrees_of_freedom / 4), together)
        self._sizes[metric.key] = size
        return size

    def _support(self, parts: Floats) -> Floats:
        support: Floats = (self.plain.cells * parts).sum(axis=0)
        return support

    def class_estimate(self, metric: ClassMetric, index: int, numerator: int, denominator: int) -> Estimate:
        value = ratio(numerator, denominator)
        if self.fixed == "actual" and metric.key == "prevalence":
            return given(value)
        counts = (self.plain.cells[:, index] * self._size(metric)[:, index]).tolist()
        if metric.style == "ratio":
            counts = [count and max(count, 0.5) for count in counts]
        cells = float_cells(counts, self.tally)
        part, whole = metric.parts(cells)
        limits = (
            metric.limits(cells, self.level) if metric.limits else proportion(part, max(whole - part, 0), self.level)
        )
        shift = value * whole / part if metric.style == "ratio" and part else 1.0
        error = float(self._worth_of(metric.key).errors[index])
        limits = Limits(limits.low * shift, limits.high * shift, AT_EFFECTIVE_SIZE.format(limits.method), error)
        limits = limits.holding(*self._allowance.class_extremes(metric)[index])
        return estimate(value, limits, metric.bottom, metric.top)

    @cached_property
    def _allowance(self) -> Allowance:
        return Allowance(self.plain, self.draws.unseen, self._scales, self._axis if self.fixed else None, self.level.z)

    def effective(self, cells: NDArray[np.bool_]) -> tuple[Effective, float]:
        """For the share of all cases that lie in these cells, with its standard error."""
        units, shares = self.draws.units, self.sums.shares
        inside, share = cells[self.sums.actual, self.sums.predicted], float(self.table[cells].sum())
        within, without = float(shares @ inside), float(shares @ ~inside)
        deviations = np.where(inside, without, -within) / max(within + without, _TINY)
        spread, variance = float(shares @ deviations**2), units.variance(self.influences(deviations))
        even, varied = np.maximum(units.effective_units(self.sums(np.ones(len(shares)))), 1), self.sums(deviations**2)
        found = self.draws.effective(spread, variance, even, even, self.draws.varied(varied))
        return found, float(variance * max(share * (1 - share), 0) / max(spread, _TINY)) ** 0.5

    def share_limits(self, hits: int, cells: NDArray[np.bool_]) -> Limits:
        effective, error = self.effective(cells)
        cases, total = self._allowance.cases, self.tally.total
        unseen = [cases[side].max(initial=0) for side in (cells, ~cells)]
        allowed = self.draws.allowance(unseen, 1 / float(effective.least), self.level.z)
        return at_effective_size(
            share_limits(hits / total, (total - hits) / total, effective, allowed, self.level), error
        )

    @cached_property
    def _grains(self) -> Floats:
        """For each cell, the share of the whole that one effective case of it has."""
        key, totals = ("precision", self.plain.columns) if self._axis else ("recall", self.plain.rows)
        grains = 1 / self._worth_of(key).effective.cases
        grains[totals == 0] = grains[totals > 0].min()
        return np.broadcast_to(grains if self._axis else grains[:, None], self.table.shape)

    def deletions(self) -> Deletions:
        """As if the cases left out, one at a time, were effective ones."""
        cells = self.plain.cells
        if self.fixed:
            counts, sizes = self.table / self._grains, (self.plain.rows, self.plain.columns)[self._axis]
            return deletions_within_strata(cells, counts.T if self._axis else counts, sizes, self.fixed)
        grains = np.minimum(class_cells(self.table * self._grains) / np.maximum(cells, _TINY), cells)
        times = cells / np.maximum(grains, _TINY) * (1 - np.minimum(grains, 1))
        return Deletions(cells, -np.eye(4)[:, :, None] * grains, times)

    def smooth_limits(self, figures: Sequence[Smooth]) -> list[Limits]:
        grains, units, sums = self._grains, self.draws.units, self.sums
        table = self.table + pseudo_counts(self.tally) * grains
        grains = grains / table.sum()
        shares = Shares(table / table.sum(), self.tally, self.plain.reach, float(grains.min()))
        smoothed = [figure.gradient(shares) for figure in figures]
        by_cell = np.array([gradient.by_cell.ravel() for gradient in smoothed])
        by_cell -= (by_cell @ shares.table.ravel())[:, None]
        by_cell *= table.ravel() > 0

        # The variance that effective cases would give is corrected by how far the units' own differs from it.
        plain = np.array([figure.gradient(self.plain).by_cell for figure in figures])
        plain -= np.tensordot(plain, self.table)[:, None, None]
        plain[np.abs(plain) < 1e-12] = 0
        seen, modelled = plain[:, sums.actual, sums.predicted], np.tensordot(plain**2, self.table * self._grains)
        squares = seen**2 * self._grains[sums.actual, sums.predicted]
        variances, varied = np.zeros((2, len(figures)))
        for places in sums.batches(len(figures), 2):
            variances[places] = units.variance(self.influences(seen[places]))
            varied[places] = self.draws.varied(sums(squares[places]))
        factors = variances / np.maximum(squares @ sums.shares, _TINY)
        # They are all averages of hits, and so get the same allowance for having few units as accuracy does.
        accuracy, error = self.effective(np.eye(self.tally.size, dtype=np.bool_))
        right = self.tally.correct / self.tally.total
        caution = max(right * (1 - right) / accuracy.cases / error**2, 1) ** 0.7 if error > 1e-12 else 1.0
        widening = accuracy.cases / accuracy.at(self.level.tail)
        effects = np.maximum(trusted(factors, varied), factors)
        if self.draws.repeated:
            # Repeats add no cases, so they cannot bring a variance under that of the cases.
            effects = np.maximum(effects, 1)
        limits = delta_limits(
            [figure.value for figure in figures],
            [figure.bottom for figure in figures],
            [gradient.value for gradient in smoothed],
            by_cell**2 @ (shares.table * grains).ravel() * effects * caution,
            [figure.added_variance for figure in figures],
            by_cell * grains.ravel(),
            self.level.z * float(widening) ** 0.5,
            wilson,
        )
        errors = np.sqrt(factors * modelled).tolist()
        extremes = self._allowance.smooth_extremes(figures, plain)
        return [
            at_effective_size(own.holding(*far), error)
            for own, far, error in zip(limits, extremes, errors, strict=True)
        ]
