"""The main numbers of a scenario, before anything is said about them."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from confusion_calculator.scenario.headline import headline_keys
from confusion_calculator.scenario.questions import Population
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.baseline import Contest
from confusion_calculator.stats.hits import Hits, class_hits
from confusion_calculator.stats.metrics import BRIEF, CATALOGUE, Metrics, measure_sample
from confusion_calculator.stats.samples import Extent, by_prediction, extent_of
from confusion_calculator.stats.sampling import Sampling
from confusion_calculator.stats.tally import Tally

_BACKGROUND_NAMES = {"background", "bg", "background fn", "background fp"}


class Confusion(NamedTuple):
    cases: int
    actual: int
    predicted: int


@dataclass(frozen=True)
class Results:
    scenario: Scenario
    # The counts. The figures come from the tally of `sample`, which has the weights in it.
    tally: Tally
    sample: Sampling
    metrics: Metrics
    # The real class sizes that these figures are for, if they are not for the sample's own.
    population: Population | None = None

    @property
    def settings(self) -> Settings:
        return self.scenario.settings

    @property
    def labels(self) -> tuple[str, ...]:
        return self.scenario.matrix.labels

    @cached_property
    def extent(self) -> Extent | None:
        """None without a design."""
        return extent_of(self.sample)

    @property
    def weighted(self) -> bool:
        return bool(self.population or (self.extent and self.extent.weighted))

    @cached_property
    def weighted_shares(self) -> list[list[float]] | None:
        """Each cell's share of all the weight. None where every case counts the same."""
        tally = self.sample.tally
        return [[cell / tally.total for cell in row] for row in tally.counts] if self.weighted and tally.total else None

    @cached_property
    def in_real_use(self) -> "Results | None":
        population, scenario = self.scenario.population, self.scenario
        if population is None:
            return None
        sample, wanted = scenario.sample_of(scenario.run, population), {*CATALOGUE, *self.metrics.ratings}
        metrics = measure_sample(sample, self.labels, wanted, self.settings.vocabulary)
        return Results(scenario, self.tally, sample, metrics, population)

    @property
    def leading(self) -> "Results":
        """What the summary and the tiles show. A sample picked by prediction is biased until it is weighted."""
        population = self.scenario.population
        return (population and population.of == "predicted" and not self.population and self.in_real_use) or self

    @cached_property
    def recalls(self) -> list[Hits]:
        run, population = self.scenario.run, self.population
        picked = population and population.of == "predicted" and by_prediction(run, population.sizes)
        return class_hits(picked or run, unanswered=False)

    @cached_property
    def contest(self) -> Contest | None:
        """None without cases."""
        return Contest.of(self.recalls) if self.sample.tally.total else None

    @property
    def baseline_p_value(self) -> float | None:
        """The one-sided test of accuracy against the biggest class's share."""
        return self.contest.unpaired_p_value if self.contest else None

    @property
    def baseline_paired_p_value(self) -> float | None:
        """The same question put to the cases on which the two differ. The summary goes by this one."""
        return self.contest.p_value if self.contest else None

    @cached_property
    def background(self) -> int | None:
        """An object detector's class for what is no object, whose true negatives are not counted."""
        for i in self.tally.in_use:
            if not self.tally.cells[i].tp and self.labels[i].casefold().strip("_ ") in _BACKGROUND_NAMES:
                return i if len(self.tally.in_use) > 1 else None
        return None

    @cached_property
    def confusions(self) -> list[Confusion]:
        """The ten commonest errors, most cases first."""
        rows = enumerate(self.tally.counts)
        errors = [(-cases, i, j) for i, row in rows for j, cases in enumerate(row) if cases and i != j]
        heapq.heapify(errors)
        commonest = (heapq.heappop(errors) for _ in range(min(len(errors), 10)))
        return [Confusion(-cases, i, j) for cases, i, j in commonest]


def calculate(scenario: Scenario, *, brief: bool = False) -> Results:
    """`brief` leaves out the metrics that neither the summary nor the main tables show."""
    matrix, settings = scenario.matrix, scenario.settings
    sample, wanted = scenario.sample_of(scenario.run), {*(BRIEF if brief else CATALOGUE), *headline_keys(scenario)}
    tally = sample.tally
    if tally.counts is not matrix.counts:
        tally = Tally(matrix.counts, settings.beta, scenario.ordering.order)
    return Results(scenario, tally, sample, measure_sample(sample, matrix.labels, wanted, settings.vocabulary))
