"""The numbers that a scenario asks for, before anything is said about them."""

import heapq
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from confusion_calculator.analyses.comparison.differences import Comparison, compare
from confusion_calculator.analyses.real_use.strata import StratifiedSample
from confusion_calculator.analyses.true_rate.correction import TrueRate, true_rate
from confusion_calculator.stats.binomial import chance_of_at_least
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import BRIEF, CATALOGUE, Metrics, measure, measure_sample
from confusion_calculator.stats.tally import Tally
from webapp.scenario import Population, Scenario, side_by_side


class Confusion(NamedTuple):
    cases: int
    actual: int
    predicted: int


@dataclass(frozen=True)
class Adjusted:
    """The metrics of the user's population, and each class's actual size in the user's own unit."""

    population: Population
    metrics: Metrics
    sizes: tuple[Estimate, ...]


@dataclass(frozen=True)
class Results:
    scenario: Scenario
    tally: Tally
    metrics: Metrics
    # The one-sided exact test of accuracy against the biggest class's share. None without cases.
    baseline_p_value: float | None
    adjusted: Adjusted | None
    comparison: Comparison | None
    true_rate: TrueRate | None

    @property
    def labels(self) -> tuple[str, ...]:
        return self.scenario.matrix.labels

    @cached_property
    def confusions(self) -> list[Confusion]:
        """The ten commonest errors, most cases first."""
        rows = enumerate(self.tally.counts)
        errors = ((-cases, i, j) for i, row in rows for j, cases in enumerate(row) if cases and i != j)
        return [Confusion(-cases, i, j) for cases, i, j in heapq.nsmallest(10, errors)]


def calculate(scenario: Scenario, *, brief: bool = False) -> Results:
    matrix, level = scenario.matrix, scenario.level
    tally = Tally(matrix.counts, scenario.beta)
    comparison = rate = None
    if rival := scenario.rival:
        comparison = compare(*side_by_side(matrix, rival), rival.pairing, scenario.beta, level)
    if scenario.flagged and scenario.positive is not None:
        rate = true_rate(tally.cells[scenario.positive], scenario.flagged.count, scenario.flagged.of, level)
    return Results(
        scenario,
        tally,
        measure(tally, matrix.labels, level, BRIEF if brief else CATALOGUE),
        chance_of_at_least(tally.correct, tally.total, max(tally.rows), tally.total) if tally.total else None,
        adjust(scenario, scenario.population) if scenario.population else None,
        comparison,
        rate,
    )


def adjust(scenario: Scenario, population: Population) -> Adjusted:
    sample = StratifiedSample(scenario.matrix, population.of, population.sizes, scenario.beta, scenario.level)
    metrics = measure_sample(sample, scenario.matrix.labels)
    whole = math.fsum(population.sizes)
    return Adjusted(population, metrics, tuple(figures["prevalence"].scaled(whole) for figures in metrics.classes))
