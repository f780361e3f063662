"""The real class sizes, and the metrics that they lead to."""

import math
from dataclasses import dataclass

from confusion_calculator.analyses.real_use.strata import StratifiedSample
from confusion_calculator.scenario.questions import Population
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import Metrics, measure_sample


@dataclass(frozen=True)
class Adjusted:
    """The metrics of the user's population, and each class's actual size in the user's own unit."""

    population: Population
    metrics: Metrics
    sizes: tuple[Estimate, ...]


def adjust(scenario: Scenario, population: Population) -> Adjusted:
    matrix, settings = scenario.matrix, scenario.settings
    sample = StratifiedSample(
        matrix, population.of, population.sizes, settings.beta, settings.level, scenario.ordering.order
    )
    metrics = measure_sample(sample, matrix.labels, vocabulary=settings.vocabulary)
    whole = math.fsum(population.sizes)
    return Adjusted(population, metrics, tuple(figures["prevalence"].scaled(whole) for figures in metrics.classes))
