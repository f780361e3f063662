"""The cases that a gate judges, of this run or an earlier one, and the figures that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from confusion_calculator.analyses.scores.question import SCORES
from confusion_calculator.core.breakdowns import Groups
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.scores import Scores, Steps
from confusion_calculator.core.origin import Uncounted, with_unanswered_as_errors
from confusion_calculator.report.gates.rules import AREAS, Gate
from confusion_calculator.scenario.results import calculate
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.estimate import Estimate, undefined
from confusion_calculator.stats.metrics import Metrics, Scope

# Under the name of each group, or "" for all the cases, the areas under its curves.
Areas = Mapping[str, Mapping[str, float]]


class Figure(NamedTuple):
    estimate: Estimate
    # Less its bias, for the interval of a change.
    unbiased: Estimate


@dataclass(frozen=True)
class Run:
    scenario: Scenario
    skip_unanswered: bool
    scores: Scores | None = None
    # An export's link pools the scores, so the areas that it states outrank those of its steps.
    stated_areas: Areas = field(default_factory=dict)

    @classmethod
    def of(cls, scenario: Scenario, *, skip_unanswered: bool) -> "Run":
        given = scenario.asked.get(SCORES.key)
        return cls(scenario, skip_unanswered, given.scores if given else None)

    @property
    def missed(self) -> Sequence[int]:
        """For each class, the unanswered cases that count as wrong."""
        return () if self.skip_unanswered else self.scenario.uncounted.unanswered

    @cached_property
    def matrix(self) -> Matrix:
        return with_unanswered_as_errors(self.scenario.matrix, self.missed)

    @cached_property
    def classes(self) -> list[str]:
        """Those that have actual cases."""
        return [label for label, cases in zip(self.matrix.labels, self.matrix.row_totals, strict=True) if cases]

    @cached_property
    def groups(self) -> dict[str, "Run"]:
        if "groups" not in self.scenario.asked:
            return {}
        found: Groups = self.scenario.asked["groups"].groups
        runs = {}
        for group in found.groups:
            matrix, uncounted = Matrix(self.matrix.labels, group.counts), Uncounted(unanswered=group.unanswered)
            scores = replace(self.scores, steps=group.steps) if self.scores and group.steps else None
            scenario = replace(self.scenario, matrix=matrix, uncounted=uncounted, asked={})
            runs[group.name] = Run(scenario, self.skip_unanswered, scores, {"": self.stated_areas.get(group.name, {})})
        return runs

    def spelt_like(self, other: "Run") -> "Run":
        """With the other's settings, and its names for the same classes."""
        labels = spelt_like(self.matrix.labels, other.matrix.labels)
        matrix = Matrix(labels, self.scenario.matrix.counts)
        return replace(self, scenario=replace(self.scenario, matrix=matrix, settings=other.scenario.settings))

    @cached_property
    def _metrics(self) -> Metrics:
        return calculate(replace(self.scenario, matrix=self.matrix)).metrics

    def figure(self, gate: Gate, label: str | None) -> Figure:
        """`label` is the class that the gate is about, or that the scores point to."""
        if label is not None and label not in self.matrix.labels:
            return _both(undefined(f"there is no class called {label}"))
        if gate.key in AREAS:
            return _both(self._area(gate.key, label))
        scope: Scope = gate.scope or self.matrix.labels.index(label or "")
        return Figure(self._metrics.of(scope)[gate.key], self._metrics.unbiased(scope, gate.key))

    def _area(self, key: str, label: str | None) -> Estimate:
        """Cases without a score rank as badly as they could."""
        scores, level, missed = self.scores, self.scenario.settings.level, self.missed
        if scores is None or self.matrix.labels[scores.positive] != label:
            return undefined(f"there are no scores for {label}")
        steps = scores.steps
        if missed:
            positives = np.r_[missed[scores.positive], steps.positives, 0]
            negatives = np.r_[0, steps.negatives, missed[1 - scores.positive]]
            steps = Steps(np.r_[-np.inf, steps.values, np.inf], positives, negatives)
        found = AREAS[key](steps, level)
        stated = self.stated_areas.get("", {})
        if found.defined and key in stated and (pooled := AREAS[key](scores.steps, level).value):
            value, low, high = (min(number / pooled * stated[key], 1.0) for number in found.numbers)
            return found._replace(value=value, low=low, high=high)
        return found


def group_areas(scenario: Scenario) -> Areas:
    """Those of each group that has both classes, for an export to state."""
    level, found = scenario.settings.level, {}
    for name, run in Run.of(scenario, skip_unanswered=True).groups.items():
        if run.scores and all(run.scores.steps.sizes):
            found[name] = {key: float(area(run.scores.steps, level).numbers[0]) for key, area in AREAS.items()}
    return found


def _both(estimate: Estimate) -> Figure:
    return Figure(estimate, estimate)


def spelt_like(names: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    """Case and spaces do not count, unless they tell two names of one side apart."""
    own, theirs = ({name.casefold().replace(" ", ""): name for name in side} for side in (names, others))
    if len(own) < len(names) or len(theirs) < len(others):
        return tuple(names)
    return tuple(theirs.get(key, name) for key, name in own.items())
