"""The real class sizes, and the metrics that they lead to."""

import math
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from confusion_calculator.analyses.real_use.strata import Axis, StratifiedSample
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.schema import Record
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import Metrics, measure_sample

SIZE_RANGE = (1e-12, 1e18)
_SIZE_RULE = "must be 0, or a positive number from 1e-12 to 1e18."


class Population(Record, frozen=True):
    """The real size of each class, in any unit, on the axis that the cases were picked by."""

    of: Axis
    sizes: tuple[Annotated[float, Meta(ge=0, le=SIZE_RANGE[1], extra={"out_of_range": f"A size {_SIZE_RULE}"})], ...]


@dataclass(frozen=True)
class Adjusted:
    """The metrics of the user's population, and each class's actual size in the user's own unit."""

    population: Population
    metrics: Metrics
    sizes: tuple[Estimate, ...]


def check_population(population: Population, matrix: Matrix) -> Population:
    if len(population.sizes) != matrix.size:
        raise InputError(
            f"Give one size for each of the {matrix.size} classes, not {len(population.sizes)}.",
            "population.sizes",
        )
    totals = matrix.row_totals if population.of == "actual" else matrix.column_totals
    for i, (label, size, cases) in enumerate(zip(matrix.labels, population.sizes, totals, strict=True)):
        field = f"population.sizes[{i}]"
        if size and not SIZE_RANGE[0] <= size <= SIZE_RANGE[1]:
            raise InputError(f"The size of {label} {_SIZE_RULE}", field)
        if size and not cases:
            raise InputError(
                f"{label} has a size but no {population.of} cases in the matrix, so nothing shows how the "
                "model does on it. Add cases, or set its size to 0.",
                field,
            )
    if not any(population.sizes):
        raise InputError("Every size is 0. Give at least one class a size.", "population.sizes")
    return population


def adjust(scenario: Scenario, population: Population) -> Adjusted:
    matrix, settings = scenario.matrix, scenario.settings
    sample = StratifiedSample(
        matrix, population.of, population.sizes, settings.beta, settings.level, scenario.ordering.order
    )
    metrics = measure_sample(sample, matrix.labels, vocabulary=settings.vocabulary)
    whole = math.fsum(population.sizes)
    return Adjusted(population, metrics, tuple(figures["prevalence"].scaled(whole) for figures in metrics.classes))
