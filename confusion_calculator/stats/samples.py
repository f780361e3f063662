"""The sampling that fits a run, so that nothing else need ask how its cases were drawn."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import ABSENT, Design
from confusion_calculator.core.kinds import added
from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.run import Run
from confusion_calculator.core.units import weights_of
from confusion_calculator.stats.designs.sample import DesignSample
from confusion_calculator.stats.designs.stratified import StratifiedSample
from confusion_calculator.stats.estimate import Level
from confusion_calculator.stats.sampling import RandomSample, Sampling
from confusion_calculator.stats.scale import Order
from confusion_calculator.stats.tally import Tally


class Extent(NamedTuple):
    """The size of a sample with a design, over the cases that its matrix counts."""

    units: int
    strata: int
    weighted: bool
    # The independent cases whose accuracy would have the same standard error.
    effective_cases: float
    degrees_of_freedom: int


def sampling_of(
    run: Run, beta: float, order: Order | None, level: Level, population: tuple[Axis, Sequence[float]] | None = None
) -> Sampling:
    """The estimator that fits how a run's cases were drawn.

    `population` gives the real size of each class on the axis that the cases were picked by.
    """
    if run.cases.design:
        return DesignSample(run, beta, order, level, population)
    if population:
        return StratifiedSample(run.matrix, *population, beta, level, order)
    return RandomSample(Tally(run.matrix.counts, beta, order), level)


def extent_of(sample: Sampling) -> Extent | None:
    """The sample's units, strata and effective size. None if it has no design."""
    if not isinstance(sample, DesignSample):
        return None
    draws, tally = sample.draws, sample.tally
    units, strata = draws.extent(draws.shown.predicted >= 0)
    cases = 0.0
    if tally.total:
        effective, error = sample.effective(np.eye(tally.size, dtype=np.bool_))
        case_variance = tally.correct * (tally.total - tally.correct) / tally.total**2
        cases = case_variance / error**2 if error > 1e-12 else float(effective.cases)
    return Extent(units, strata, draws.weighted, cases, units - strata)


def at_sizes(run: Run, of: Axis, sizes: Sequence[float]) -> Run:
    """The run with each class on one axis weighted to its real size. Without a design, those become its strata."""
    places = np.maximum(np.where(run.predicted == ABSENT, ABSENT, getattr(run, of)), -1) + 1
    totals = added(places, weights_of(run.cases), len(sizes) + 1)
    factors = np.divide([0.0, *sizes], totals, out=np.zeros(len(totals)), where=totals > 0)[places]
    design = run.cases.design or Design({}, stratum=places)
    weight = factors if design.weight is None else design.weight * factors
    design = replace(
        design, weight=weight, added_weight=None if design.added_weight is None else design.added_weight * factors
    )
    return Run(replace(run.cases, design=design), run.view)
