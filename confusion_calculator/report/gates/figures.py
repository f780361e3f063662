"""The figures that gates judge, of this run or an earlier one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from confusion_calculator.core import unanswered
from confusion_calculator.core.run import Run
from confusion_calculator.report.gates.rules import ANSWERED, AREAS, Gate, direction_of, range_of
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.binomial import share
from confusion_calculator.stats.estimate import Estimate, undefined, with_more_at
from confusion_calculator.stats.metrics import CATALOGUE, Scope
from confusion_calculator.stats.scored import curves_of
from confusion_calculator.stats.tally import NO_CASES

# Under the name of each group, or "" for all the cases, the areas under its curves.
Areas = Mapping[str, Mapping[str, float]]


class Figure(NamedTuple):
    estimate: Estimate
    # Less its bias, for the interval of a change.
    unbiased: Estimate


@dataclass(frozen=True)
class Figures:
    scenario: Scenario
    skip_unanswered: bool
    # An export's link pools the scores, so the areas that it states outrank those of its steps.
    stated_areas: Areas = field(default_factory=dict)
    # For a group, the cases of all the groups.
    whole: int = 0

    @property
    def run(self) -> Run:
        return self.scenario.run

    @property
    def missed(self) -> int:
        """The unanswered cases that count as wrong."""
        return 0 if self.skip_unanswered else sum(self.run.unanswered)

    @property
    def failed_records(self) -> int:
        """The unanswered cases without a class that count as wrong. They are the whole run's, also for a group."""
        return 0 if self.skip_unanswered else self.run.cases.origin.failed_records

    @cached_property
    def classes(self) -> list[str]:
        """Those that have actual cases."""
        sizes = self.run.sizes if self.missed else self.run.matrix.row_totals
        return [label for label, cases in zip(self.run.labels, sizes, strict=True) if cases]

    @cached_property
    def groups(self) -> dict[str, "Figures"]:
        return {
            name: Figures(
                replace(self.scenario, run=run, population=None),
                self.skip_unanswered,
                {"": self.stated_areas.get(name, {})},
                sum(self.run.sizes),
            )
            for name, run in self.run.groups.items()
        }

    @cached_property
    def _results(self) -> Results:
        run = unanswered.as_errors(self.run) if self.missed else self.run
        return calculate(replace(self.scenario, run=run))

    def figure(self, gate: Gate, label: str | None) -> Figure:
        """`label` is the class that the gate is about, or that the scores point to."""
        if label is not None and label not in self.run.labels:
            return _both(undefined(f"there is no class called {label}"))
        if gate.key == ANSWERED:
            cases = sum(self.run.sizes) + self.run.cases.origin.failed_records * (self.run.view.group is None)
            return _both(
                share(self.run.matrix.total, cases, self.scenario.settings.level) if cases else undefined(NO_CASES)
            )
        if gate.key in AREAS:
            found = _both(self._area(gate.key, label))
        else:
            scope: Scope = gate.scope or self.run.labels.index(label or "")
            metrics = (self._results.leading if self.at_real_sizes(gate) else self._results).metrics
            found = Figure(metrics.of(scope)[gate.key], metrics.unbiased(scope, gate.key))
        return Figure(*(self._with_failed_records(each, gate.key) for each in found))

    def _with_failed_records(self, figure: Estimate, key: str) -> Estimate:
        """Their class is unknown, so each counts at the worst that the figure can be, in every class and group."""
        if not (self.failed_records and figure.defined and direction_of(key)):
            return figure
        worst, more = range_of(key)[direction_of(key) < 0], self.failed_records / (self.whole or sum(self.run.sizes))
        if worst == math.inf:
            return undefined("records without a class or a prediction could make it any size", unbounded=True)
        value, low, high = (with_more_at(number, worst, more) for number in figure.numbers)
        return structs.replace(figure, value=value, low=low, high=high)

    def at_real_sizes(self, gate: Gate) -> bool:
        """A bound is for the figures that the report leads with. Runs are compared as they were sampled."""
        return gate.kind != "max_drop" and gate.key in CATALOGUE and self._results.leading is not self._results

    def _area(self, key: str, label: str | None) -> Estimate:
        """Cases without a score rank as badly as they could."""
        level, scores = self.scenario.settings.level, self.run.scores
        own = curves_of(self.run, level)
        judged = curves_of(unanswered.ranked_last(self.run), level) if self.missed else own
        if not (scores and own and judged) or self.run.labels[scores.positive] != label:
            return undefined(f"there are no scores for {label}")
        found = AREAS[key](judged)
        stated = self.stated_areas.get("", {})
        if found.defined and key in stated and (pooled := AREAS[key](own).value):
            value, low, high = (min(number / pooled * stated[key], 1.0) for number in found.numbers)
            return structs.replace(found, value=value, low=low, high=high)
        return found


def group_areas(scenario: Scenario) -> Areas:
    """Those of each group that has both classes, for an export to state."""
    level, found = scenario.settings.level, {}
    for name, run in scenario.run.groups.items() if scenario.run.scores else ():
        if (curves := curves_of(run, level)) and curves.auc.defined:
            found[name] = {key: float(area(curves).numbers[0]) for key, area in AREAS.items()}
    return found


def _both(estimate: Estimate) -> Figure:
    return Figure(estimate, estimate)
