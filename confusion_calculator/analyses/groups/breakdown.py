"""A chosen metric in each group, and the tests of which groups stand out."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from confusion_calculator.analyses.groups import folds, gaps
from confusion_calculator.analyses.groups.measured import Measured
from confusion_calculator.analyses.groups.times import times_of
from confusion_calculator.answers.figures import (
    Figure,
    distinct,
    figures_of,
    headline,
    main_scope,
    overall_keys,
)
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.cases import Grouping
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN
from confusion_calculator.core.pooling import with_small_groups_pooled
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.questions import GROUP_METRICS
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.hits import group_hits
from confusion_calculator.stats.outliers import Outlier, standing_out
from confusion_calculator.stats.ratings import RATING_METRICS, near_cells
from confusion_calculator.stats.samples import extent_of
from confusion_calculator.stats.trend import trend

GroupStanding = Literal["worse", "better", "mixed"]

# The share of the significance level that goes to the tests of agreement within one step. The exact tests of the share
# that is right leave this much unused.
_FOR_DISTANCE = 0.2
# The fewest groups that can be said to differ widely.
_SEVERAL = 5


def _figures(scenario: Scenario) -> dict[str, Figure]:
    """The figures by which the groups can be shown and ordered, under their metrics' keys."""
    figures = figures_of(scenario, "overall", overall_keys(scenario))
    by_class = distinct(AVERAGED if scenario.positive is None else CLASS_METRICS, scenario)
    figures += figures_of(scenario, main_scope(scenario), by_class)
    figures += figures_of(scenario, "ratings", RATING_METRICS if scenario.ordering.is_scale else ())
    return {figure.metric.key: figure for figure in figures if figure.metric.key in GROUP_METRICS}


def metric_choices(scenario: Scenario) -> dict[str, str]:
    """The title of each metric that the groups can be ordered by. Accuracy, the default, has an empty key."""
    return {"" if key == "accuracy" else key: figure.title for key, figure in _figures(scenario).items()}


@dataclass(frozen=True)
class GroupRow:
    """One group: its figures, and the tests in which it stands out."""

    name: str
    run: Run
    measured: Measured
    # Of the chosen metric.
    value: Estimate
    findings: list[Outlier]

    @property
    def cases(self) -> int:
        """The number of cases in the group's matrix."""
        return self.run.matrix.total

    @property
    def stands_out(self) -> bool:
        """Whether any test sets the group apart from the others."""
        return bool(self.findings)

    @property
    def standing(self) -> GroupStanding | None:
        """Whether it stands out as worse, as better, or as some of each. None if it does not stand out."""
        sides = {finding.worse for finding in self.findings}
        if not sides:
            return None
        if len(sides) == 2:
            return "mixed"
        return "worse" if True in sides else "better"


class Breakdown:
    """The figures of every group and of the whole, with the tests for groups that stand out and for a trend."""

    def __init__(self, run: Run, grouping: Grouping, results: Results) -> None:
        self.run, self.column, self.scenario = run, grouping.column, results.scenario
        self.voice = Voice(results.in_sample)
        scenario, groups, choices = self.scenario, run.groups, _figures(results.scenario)
        self.level = scenario.settings.level
        self.figure = choices.get(scenario.group_metric, choices["accuracy"])
        headline_figures = [figure for figure in headline(scenario) if figure.metric.key in choices]
        self.figures = list(dict.fromkeys([self.figure, *headline_figures]))
        self._keys = {figure.metric.key for figure in self.figures}
        self.whole = Measured(scenario.run, scenario, self._keys)
        self.significance, hits = self.level.two_sided_significance, group_hits(run)
        outliers = standing_out(list(hits.values()), self.significance)
        for i, findings in self._far_off().items():
            outliers[i] = [*outliers.get(i, []), *(finding._replace(near=True) for finding in findings)]
        self.times = times_of(grouping)
        self.trend = trend([hits[name] for name in self.times], list(self.times.values())) if self.times else None
        self.rows_as_given = [
            self._row(name, group, outliers.get(i, [])) for i, (name, group) in enumerate(groups.items())
        ]
        direction = self.figure.metric.direction
        # The worst first.
        self.rows = sorted(
            self.rows_as_given, key=lambda row: (not row.value.defined, direction * (row.value.value or 0))
        )
        # A group without the figure comes last, unless it stands out as worse.
        self.rows.sort(key=lambda row: row.value.defined or row.standing != "worse")
        self.are_folds = folds.are_folds(grouping)
        spreads = {f: folds.spread_of(row.measured[f] for row in self.rows) for f in self.figures if self.are_folds}
        self.spreads = {figure: spread for figure, spread in spreads.items() if spread}

    @cached_property
    def tests_distance(self) -> bool:
        """Whether agreement within one step is tested too: on a scale where an error can be further off than that."""
        return self.scenario.ordering.is_scale and not near_cells(self.whole.sample.tally).all()

    def _far_off(self) -> dict[int, list[Outlier]]:
        """The groups that stand out in agreement within one step, by their places.

        On a scale, groups that are right as often can still differ in how far off their errors are.
        """
        if not self.tests_distance:
            return {}
        near = group_hits(self.run, near_cells(self.whole.sample.tally))
        return standing_out(list(near.values()), self.significance * _FOR_DISTANCE)

    @property
    def differ_widely(self) -> bool:
        """Whether most of several groups stand out, so that standing out says little of any one."""
        return 2 * sum(row.stands_out for row in self.rows) > len(self.rows) >= _SEVERAL

    @property
    def drifts(self) -> bool:
        """Whether accuracy rises or falls over time by more than chance."""
        return self.trend is not None and self.trend.p_value <= self.significance

    @cached_property
    def lone_units(self) -> int:
        """How many groups have cases of one unit only, so that nothing tells the group's effect from the unit's."""
        design = self.run.cases.design
        extents = (extent_of(row.measured.sample) for row in self.rows if design and design.unit is not None)
        return sum(extent is not None and extent.units == 1 for extent in extents)

    def _row(self, name: str, run: Run, findings: list[Outlier]) -> GroupRow:
        measured = Measured(run, self.scenario, self._keys)
        return GroupRow(name, run, measured, measured[self.figure], findings)

    @property
    def rows_in_table_order(self) -> list[GroupRow]:
        """The rows in order of time where the groups are times, and else the worst first."""
        return sorted(self.rows, key=lambda row: self.times.get(row.name, math.inf))

    @cached_property
    def shown_rows(self) -> list[GroupRow]:
        """The rows for a table or a chart. Of too many, the smallest are pooled at the end, unless they stand out."""
        shown = with_small_groups_pooled(self.run, MAX_GROUPS_SHOWN, {row.name for row in self.rows if row.stands_out})
        pooled = (self._row(name, run, []) for name, run in shown.groups.items() if name not in self.run.groups)
        return [*(row for row in self.rows_in_table_order if row.name in shown.groups), *pooled]

    @cached_property
    def largest_gaps(self) -> list[tuple[str, str, str, Estimate]]:
        """Each rate's key, the two groups with the best supported gap in it, and that gap."""
        positive, groups = self.scenario.positive, self.rows_as_given
        if positive is None:
            return []
        largest = {key: gaps.largest_gap(rates, self.level) for key, rates in gaps.rates_of(self.run, positive).items()}
        return [
            (key, groups[gap.highest].name, groups[gap.lowest].name, gap.difference)
            for key, gap in largest.items()
            if gap
        ]
