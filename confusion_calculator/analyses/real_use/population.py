"""The real class sizes, and the metrics that they lead to."""

import math
from dataclasses import dataclass
from functools import cached_property

from confusion_calculator.scenario.questions import Population
from confusion_calculator.stats.estimate import Estimate, given
from confusion_calculator.stats.metrics import Metrics


@dataclass(frozen=True)
class Adjusted:
    """The metrics at the real class sizes, with the sizes that the user gave."""

    population: Population
    metrics: Metrics

    @cached_property
    def sizes(self) -> tuple[Estimate, ...]:
        """Each class's actual size, in the user's own unit."""
        if self.population.of == "actual":
            return tuple(map(given, self.population.sizes))
        whole = math.fsum(self.population.sizes)
        return tuple(figures["prevalence"].scaled(whole) for figures in self.metrics.classes)
