"""The main numbers of a scenario, before anything is said about them."""

import heapq
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from confusion_calculator.scenario.headline import headline_keys
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.scenario.settings import Settings
from confusion_calculator.stats.baseline import contest
from confusion_calculator.stats.binomial import chance_of_at_least
from confusion_calculator.stats.metrics import BRIEF, CATALOGUE, Metrics, measure
from confusion_calculator.stats.tally import Tally

_BACKGROUND_NAMES = {"background", "bg", "background fn", "background fp"}


class Confusion(NamedTuple):
    cases: int
    actual: int
    predicted: int


@dataclass(frozen=True)
class Results:
    scenario: Scenario
    tally: Tally
    metrics: Metrics
    # The one-sided exact test of accuracy against the biggest class's share. None without cases.
    baseline_p_value: float | None
    # The same question put to the cases on which the two differ. The summary goes by this one.
    baseline_paired_p_value: float | None

    @property
    def settings(self) -> Settings:
        return self.scenario.settings

    @property
    def labels(self) -> tuple[str, ...]:
        return self.scenario.matrix.labels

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
    tally = Tally(matrix.counts, settings.beta, scenario.ordering.order)
    wanted = {*(BRIEF if brief else CATALOGUE), *headline_keys(scenario)}
    return Results(
        scenario,
        tally,
        measure(tally, matrix.labels, settings.level, wanted, settings.vocabulary),
        chance_of_at_least(tally.correct, tally.total, max(tally.rows), tally.total) if tally.total else None,
        contest(tally).p_value if tally.total else None,
    )
