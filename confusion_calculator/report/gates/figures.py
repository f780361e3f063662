"""The figures that gates judge, of this run or an earlier one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, cast

from msgspec import Struct, structs

from confusion_calculator.core import unanswered
from confusion_calculator.core.assessments import FigureKey
from confusion_calculator.core.label_runs import without_unanswered
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import Count, Share
from confusion_calculator.report.gates.rules import (
    ANSWERED,
    AREAS,
    OF_PROBABILITIES,
    OF_RATERS,
    Gate,
    direction_of,
    range_of,
)
from confusion_calculator.scenario.results import Results, calculate
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.binomial import share
from confusion_calculator.stats.estimate import Estimate, undefined, with_more_at
from confusion_calculator.stats.hits import class_hits, pooled
from confusion_calculator.stats.label_sets.figures import SetFigures
from confusion_calculator.stats.metrics import CATALOGUE, Scope
from confusion_calculator.stats.probabilities.figures import ProbabilityFigures
from confusion_calculator.stats.raters.agreement import Judge
from confusion_calculator.stats.scored import curves_of
from confusion_calculator.stats.tally import NO_CASES

# Under the name of each group, or "" for all the cases, the areas under its curves.
Areas = dict[str, dict[str, Share]]


class Exported(Struct, frozen=True, omit_defaults=True):
    """What a JSON export states for gates beyond its link, which pools the scores and may not account for every row."""

    group_areas: Areas = {}
    # With the cases that have no score ranked last.
    areas_with_unanswered: Areas = {}
    failed_records: Count = 0

    def of_group(self, name: str) -> "Exported":
        """The same for one group, as if its cases were all the cases."""
        answered, every = (areas.get(name, {}) for areas in (self.group_areas, self.areas_with_unanswered))
        return Exported({"": answered}, {"": every}, self.failed_records)


class GatedFigure(NamedTuple):
    """A figure that a gate judges."""

    estimate: Estimate
    # Less its bias, for the interval of a change.
    unbiased: Estimate


@dataclass(frozen=True)
class RunFigures:
    """The figures of one run or group as gates see them, with unanswered cases counted as wrong unless skipped."""

    scenario: Scenario
    skip_unanswered: bool
    exported: Exported = field(default_factory=Exported)
    # For a group, the cases of all the groups.
    whole: int = 0

    @property
    def run(self) -> Run:
        """The run that is judged."""
        return self.scenario.run

    @property
    def missed(self) -> int:
        """The unanswered cases that count as wrong."""
        return 0 if self.skip_unanswered else sum(self.run.unanswered)

    @property
    def failed_records(self) -> int:
        """The number of cases with neither a class nor a prediction. It is the whole run's, also for a group."""
        return self.exported.failed_records or self.run.cases.origin.failed_records

    @property
    def failed(self) -> int:
        """The failed records that count as wrong."""
        return 0 if self.skip_unanswered else self.failed_records

    def counted_wrong(self, key: str) -> int:
        """How many unanswered cases a figure counts as wrong."""
        if (
            key == "kappa_gap"
            and not self.skip_unanswered
            and (agreement := self.scenario.agreement)
            and agreement.judge
        ):
            return agreement.judge.unanswered
        if key == ANSWERED or key in OF_RATERS:
            return 0
        return self.missed if self.whole else self.missed + self.failed

    @cached_property
    def classes(self) -> list[str]:
        """The classes, or the labels of sets, that have actual cases."""
        if self._set_figures:
            return [label.name for label in self._set_figures.sets.labels if label.tp + label.fn]
        sizes = self.run.sizes if self.missed else self.run.matrix.row_totals
        return [label for label, cases in zip(self.run.labels, sizes, strict=True) if cases]

    @cached_property
    def groups(self) -> dict[str, "RunFigures"]:
        """Each group's figures, by its name."""
        return {
            name: RunFigures(
                replace(self.scenario, run=run, population=None),
                self.skip_unanswered,
                self.exported.of_group(name),
                sum(self.run.sizes),
            )
            for name, run in self.run.groups.items()
        }

    @cached_property
    def _results(self) -> Results:
        run = unanswered.as_errors(self.run) if self.missed else self.run
        return calculate(replace(self.scenario, run=run))

    @cached_property
    def _set_figures(self) -> SetFigures | None:
        """The figures of any sets of labels. An unanswered case that counts as wrong misses all of its labels."""
        figures = self.scenario.set_figures
        if figures is None or not self.missed:
            return figures
        return SetFigures(without_unanswered(figures.sets), figures.beta, figures.level)

    def figure(self, gate: Gate, label: str | None) -> GatedFigure:
        """The figure that a gate judges. `label` is the class that the gate is about, or that the scores point to."""
        if label is not None and label not in self.run.gated_labels:
            return _both(undefined(f"there is no class called {label}"))
        if gate.key == ANSWERED:
            cases = sum(self.run.sizes) + (0 if self.whole else self.failed_records)
            level = self.scenario.settings.level
            return _both(share(self.run.matrix.total, cases, level) if cases else undefined(NO_CASES))
        if sets := self._set_figures:
            scopes = {"sets": sets.whole, **sets.averages}
            return _both(
                (scopes[gate.scope] if gate.scope else sets.of_label(sets.sets.names.index(label or "")))[gate.key]
            )
        if gate.key in OF_RATERS:
            return _both(self._of_raters(gate.key))
        if gate.key in OF_PROBABILITIES or (gate.key == "auc" and label is None):
            gated = _both(self._of_probabilities(gate.key))
        elif gate.key in AREAS:
            gated = _both(self._area(gate.key, label))
        else:
            scope: Scope = gate.scope or self.run.labels.index(label or "")
            metrics = (self._results if self.at_real_sizes(gate) else self._results.in_sample).metrics
            gated = GatedFigure(metrics.of(scope)[gate.key], metrics.unbiased(scope, gate.key))
        return GatedFigure(*(self._with_failed_records(estimate, gate.key) for estimate in gated))

    def _with_failed_records(self, figure: Estimate, key: str) -> Estimate:
        """A figure with the failed records counted in.

        Their class is unknown, so each counts at the worst that the figure can be, in every class and group.
        """
        if not self.failed:
            return figure
        return _at_worst(
            figure, key, self.failed / (self.whole or sum(self.run.sizes)), "records without a class or a prediction"
        )

    def _of_raters(self, key: str) -> Estimate:
        """One of the people's coefficients, or the judge's gap to them."""
        if (agreement := self.scenario.agreement) is None:
            return undefined("there are not several raters", unbounded=True)
        if key != "kappa_gap":
            return agreement.figures.get(key) or undefined("the classes are not a scale", unbounded=True)
        if agreement.judge is None:
            return undefined("there is no judge", unbounded=True)
        return Judge(agreement, agreement.judge.rater, answered_only=self.skip_unanswered).gap

    def _of_probabilities(self, key: str) -> Estimate:
        """A figure of the probabilities, before any hand-over. Cases without probabilities count at the worst."""
        run = self.run.before_handover
        figures = ProbabilityFigures.of(run, self.scenario.settings.level)
        if figures is None:
            return undefined("there are no probabilities for these cases and classes", unbounded=True)
        estimate = figures.calibration_error if key == "calibration_error" else figures.figure(cast(FigureKey, key))
        if self.skip_unanswered or not (run.unanswered or figures.assessment.lacking):
            return estimate
        answered = pooled(class_hits(run, unanswered=False)).weight / pooled(class_hits(run)).weight
        scored = figures.assessment.cases / (figures.assessment.cases + figures.assessment.lacking)
        return _at_worst(estimate, key, 1 / (answered * scored) - 1, "cases without probabilities")

    def at_real_sizes(self, gate: Gate) -> bool:
        """Whether a gate judges its figure at the real class sizes.

        A floor or ceiling does where the report leads with those figures. Two runs are compared as they were sampled.
        """
        return gate.kind != "max_drop" and gate.key in CATALOGUE and self.scenario.picked_by_prediction

    def _area(self, key: str, label: str | None) -> Estimate:
        """AUC or average precision, with the cases that have no score ranked as badly as they could be."""
        level, scores = self.scenario.settings.level, self.run.scores
        answered = curves_of(self.run, level)
        judged = curves_of(unanswered.ranked_last(self.run), level) if self.missed else answered
        if not (scores and answered and judged) or self.run.labels[scores.positive] != label:
            return undefined(f"there are no scores for {label}")
        area = AREAS[key](judged)
        # An export that states only the areas of the answered cases shows by how much its pooling moved them.
        exact = self.exported.areas_with_unanswered.get("") if self.missed else None
        stated = exact or self.exported.group_areas.get("", {})
        if area.defined and key in stated and (pooled := area.value if exact else AREAS[key](answered).value):
            value, low, high = (min(number / pooled * stated[key], 1.0) for number in area.numbers)
            return structs.replace(area, value=value, low=low, high=high)
        return area


def exported(scenario: Scenario) -> Exported:
    """What the export of this scenario states. The areas of all the answered cases are in its reply."""
    run, level = scenario.run, scenario.settings.level

    def areas_of(runs: Mapping[str, Run]) -> Areas:
        return {
            name: {key: float(area(curves).numbers[0]) for key, area in AREAS.items()}
            for name, part in runs.items()
            if (curves := curves_of(part, level)) and curves.auc.defined
        }

    groups = run.groups if run.scores else {}
    parts = {"": run, **groups}
    ranked = {name: unanswered.ranked_last(part) for name, part in parts.items() if part.unanswered and part.scores}
    return Exported(areas_of(groups), areas_of(ranked), run.cases.origin.failed_records)


def _at_worst(figure: Estimate, key: str, more: float, what: str) -> Estimate:
    """A figure after cases at its worst are added. `more` is their weight, as a share of those that it had."""
    if not (figure.defined and direction_of(key)):
        return figure
    worst = max(range_of(key)) if direction_of(key) < 0 else min(range_of(key))
    if worst == math.inf:
        return undefined(f"{what} could make it any size", unbounded=True)
    value, low, high = (with_more_at(number, worst, more) for number in figure.numbers)
    return structs.replace(figure, value=value, low=low, high=high)


def _both(estimate: Estimate) -> GatedFigure:
    """A figure whose bias is not corrected."""
    return GatedFigure(estimate, estimate)
