"""The main numbers of a scenario, before anything is said about them."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.run import Run
from confusion_calculator.core.unanswered import as_class
from confusion_calculator.core.units import weights_of, whole_numbers
from confusion_calculator.scenario.headline import headline_keys
from confusion_calculator.scenario.questions import Population
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.scenario.subject import Subject, subject_of
from confusion_calculator.stats.baseline import Contest
from confusion_calculator.stats.hits import Hits, class_hits
from confusion_calculator.stats.metrics import BRIEF, CATALOGUE, Metrics, measure_sample
from confusion_calculator.stats.samples import Extent, at_sizes, extent_of
from confusion_calculator.stats.sampling import Sampling
from confusion_calculator.stats.tally import Tally

_BACKGROUND_NAMES = {"background", "bg", "background fn", "background fp"}


class Confusion(NamedTuple):
    """An error's cell, and its weight in `Results.weights`."""

    weight: int
    actual: int
    predicted: int


@dataclass(frozen=True)
class Results:
    """The figures of one subject. Those that `calculate` gives are the report's."""

    scenario: Scenario
    # The counts. The figures come from the tally of `sample`, which has the weights in it.
    tally: Tally
    sample: Sampling
    metrics: Metrics
    # The sample's own figures, where these are for the real class sizes.
    unadjusted: "Results | None" = None

    @property
    def population(self) -> Population | None:
        """The real class sizes that these figures are for."""
        return self.scenario.population if self.unadjusted else None

    @property
    def in_sample(self) -> "Results":
        """The figures of the cases as they were drawn."""
        return self.unadjusted or self

    @cached_property
    def subject(self) -> Subject:
        """What these figures are about."""
        return subject_of(self.scenario, "real_sizes" if self.population else "sample")

    def basis_of(self, other: "Results") -> str:
        """The words that a heading adds for the other's figures, such as "in this sample". Empty on the same basis."""
        return self.apart(basis=other.subject.basis, handover=other.subject.handover)

    @cached_property
    def before_handover(self) -> "Results":
        """The figures with every prediction kept."""
        return calculate(self.scenario.viewed(cut=0.0)) if self.scenario.run.view.cut else self

    @property
    def tests_exactly(self) -> bool:
        """Whether exact tests apply, which they do to independent cases of equal weight."""
        return not (self.weighted or self.extent)

    def apart(self, **changes: object) -> str:
        """The words that a heading adds for figures whose subject differs from this one by these changes."""
        return self.subject.but(**changes).apart_from(self.subject, self.settings.vocabulary)

    @property
    def settings(self) -> Settings:
        """The scenario's settings."""
        return self.scenario.settings

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the classes."""
        return self.scenario.matrix.labels

    @cached_property
    def extent(self) -> Extent | None:
        """The units, strata and effective size of the design. None without one."""
        return extent_of(self.sample)

    @property
    def weighted(self) -> bool:
        """Whether the figures rest on sampling weights or on real class sizes, and not on plain counts."""
        return bool(self.population or (self.extent and self.extent.weighted))

    @cached_property
    def run(self) -> Run:
        """The scenario's run, with the real class sizes as its weights where the figures are for those."""
        population = self.population
        return at_sizes(self.scenario.run, population.of, population.sizes) if population else self.scenario.run

    def alike(self, other: Run) -> Run | None:
        """Another model of the same table, weighted as `run` is.

        None where only its counts are known, or where unanswered cases lie in no predicted class and so have no weight.
        """
        main = self.scenario.run
        if not self.population:
            return other
        known = main.pairing(other) and not (main.cases.stated.only_right or main.unanswered or other.unanswered)
        return Run(self.run.cases, other.view) if known else None

    @cached_property
    def weights(self) -> Sequence[Sequence[int]]:
        """The run's table in proportion to the weights. Every share, shade and order of cells comes from it."""
        run = self.run
        if not self.weighted:
            return run.table
        cells = np.roll(run.cell_sums(weights_of(run.cases)), -1, axis=1)[:, : len(run.columns)]
        table: list[list[int]] = whole_numbers(cells).tolist()
        return table

    @cached_property
    def in_real_use(self) -> "Results | None":
        """The figures at the real class sizes. None where none were given."""
        scenario = self.scenario
        if self.population:
            return self
        if scenario.population is None:
            return None
        sample, wanted = _real_sample(scenario, scenario.population), {*CATALOGUE, *self.metrics.ratings}
        metrics = measure_sample(sample, self.labels, wanted, self.settings.vocabulary)
        return Results(scenario, self.tally, sample, metrics, self)

    @cached_property
    def recalls(self) -> list[Hits]:
        """Each class's hits among its answered cases."""
        return class_hits(self.run, unanswered=False)

    @cached_property
    def contest(self) -> Contest | None:
        """The test against always guessing. None without cases, and for one label of a set."""
        return Contest.of(self.recalls) if self.sample.tally.total and not self.metrics.sets else None

    @property
    def baseline_p_value(self) -> float | None:
        """The one-sided p-value of accuracy against the biggest class's share."""
        return self.contest.unpaired_p_value if self.contest else None

    @property
    def baseline_paired_p_value(self) -> float | None:
        """The p-value against always guessing, paired case by case. The summary goes by this one."""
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
        """The ten commonest errors, the heaviest first."""
        rows, size = enumerate(self.weights), self.tally.size
        errors = [(-weight, i, j) for i, row in rows for j, weight in enumerate(row[:size]) if weight and i != j]
        return [Confusion(-weight, i, j) for weight, i, j in heapq.nsmallest(10, errors)]


def with_blanks_unflagged(scenario: Scenario) -> Run:
    """The run of two classes as it works on new cases, where one that gets no answer is not flagged."""
    return as_class(scenario.run, 1 - (scenario.positive or 0))


def _real_sample(scenario: Scenario, population: Population) -> Sampling:
    """The sample at the real class sizes. An actual class's size includes its unanswered cases."""
    run = scenario.run
    if scenario.picked_by_prediction or not run.unanswered:
        return scenario.sample_of(run, population)
    if scenario.positive is None:
        return scenario.sample_of(at_sizes(run, "actual", population.sizes))
    return scenario.sample_of(with_blanks_unflagged(scenario), population)


def calculate(scenario: Scenario, *, brief: bool = False) -> Results:
    """The report's figures. For a sample picked by prediction, which is biased, they are the population's.

    `brief` leaves out the metrics that neither the summary nor the main tables show.
    """
    matrix, settings = scenario.matrix, scenario.settings
    sample, wanted = scenario.sample_of(scenario.run), {*(BRIEF if brief else CATALOGUE), *headline_keys(scenario)}
    tally = sample.tally
    if tally.counts is not matrix.counts:
        tally = Tally(matrix.counts, settings.beta, scenario.ordering.order)
    metrics = measure_sample(sample, matrix.labels, wanted, settings.vocabulary)
    if figures := scenario.set_figures:
        classes = list(metrics.classes)
        classes[scenario.run.place_of(0)] = figures.of_label(figures.sets.shown, wanted)
        metrics = Metrics(metrics.overall, tuple(classes), figures.averages, sets=figures.whole)
    results = Results(scenario, tally, sample, metrics)
    if scenario.picked_by_prediction and results.in_real_use:
        return results.in_real_use
    return results
