"""A chosen metric for each group, the groups that stand out, and the figures for fairness and for folds."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import GenericAlias
from typing import Any, ClassVar, Literal

from msgspec import UNSET

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.groups import folds, gaps, wording
from confusion_calculator.analyses.groups.measured import Measured
from confusion_calculator.analyses.groups.reply import (
    GROUP_SHAPE,
    BreakdownReport,
    GroupReport,
    LargestGap,
    OverFolds,
    Reason,
)
from confusion_calculator.analyses.groups.timeline import timeline
from confusion_calculator.analyses.groups.times import times_of
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, Name, Remark, TableBlock, Value, name_of, value_of
from confusion_calculator.answers.charts import IntervalChart, interval_chart, percent_tick
from confusion_calculator.answers.figures import (
    Figure,
    class_counts,
    distinct,
    figures_of,
    headline,
    main_scope,
    metric_name,
)
from confusion_calculator.answers.leads import Badge, Lead
from confusion_calculator.answers.plots import Plots
from confusion_calculator.answers.sheets import (
    Number,
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    filled_cells,
    name_entries,
    value_entry,
)
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.cases import Grouping
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN
from confusion_calculator.core.pooling import most_groups, with_small_groups_pooled
from confusion_calculator.core.run import Run
from confusion_calculator.scenario.questions import GROUP_METRICS
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.hits import group_hits
from confusion_calculator.stats.metrics import CATALOGUE
from confusion_calculator.stats.outliers import Outlier, standing_out
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.ratings import RATING_METRICS, near_cells
from confusion_calculator.stats.samples import extent_of
from confusion_calculator.stats.tally import Tally
from confusion_calculator.stats.trend import trend

GroupStanding = Literal["worse", "better", "mixed"]

_STANDINGS = {"worse": "Worse", "better": "Better", "mixed": "Other errors", None: "No"}
_WHOLE = "All together"
# The exact tests of the share that is right leave this much of the risk unused.
_FOR_DISTANCE = 0.2
_SEVERAL = 5


def _figures(scenario: Scenario) -> dict[str, Figure]:
    scale = scenario.ordering.is_scale
    found = figures_of(scenario, "overall", (key for key in OVERALL_METRICS if scale or not key.startswith("kappa_")))
    by_class = distinct(AVERAGED if scenario.positive is None else CLASS_METRICS, scenario)
    found += figures_of(scenario, main_scope(scenario), by_class)
    found += figures_of(scenario, "ratings", RATING_METRICS if scale else ())
    return {figure.metric.key: figure for figure in found if figure.metric.key in GROUP_METRICS}


def metric_choices(scenario: Scenario) -> dict[str, str]:
    """The first, accuracy, is the default, and its key is empty."""
    return {"" if key == "accuracy" else key: figure.title for key, figure in _figures(scenario).items()}


@dataclass(frozen=True)
class GroupRow:
    name: str
    run: Run
    measured: Measured
    # Of the chosen metric.
    value: Estimate
    findings: list[Outlier]

    @property
    def cases(self) -> int:
        return self.run.matrix.total

    @property
    def stands_out(self) -> bool:
        return bool(self.findings)

    @property
    def standing(self) -> GroupStanding | None:
        sides = {finding.worse for finding in self.findings}
        return "mixed" if len(sides) == 2 else "worse" if True in sides else "better" if sides else None


class GroupsAnswer(Answer):
    key = "groups"
    question = "Where does it fail?"
    hint = "Each group's figures, and those that stand out"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"groups": GenericAlias(list, GroupReport), "breakdown": BreakdownReport}
    title = "Groups"

    @classmethod
    def of(cls, results: Results) -> "GroupsAnswer | None":
        run = results.scenario.run
        if run.view.group is not None or not run.knows_groups:
            return None
        run = with_small_groups_pooled(run, most_groups(len(run.labels)))
        return cls(run, run.cases.grouping, results) if run.cases.grouping else None

    def __init__(self, run: Run, grouping: Grouping, results: Results) -> None:
        self.run, self.column, self.scenario = run, grouping.column, results.scenario
        self.voice, self.apart = Voice(results.in_sample), results.basis_of(results.in_sample)
        scenario, groups, choices = self.scenario, run.groups, _figures(results.scenario)
        self.level = scenario.settings.level
        self.figure = choices.get(scenario.group_metric, choices["accuracy"])
        usual = [figure for figure in headline(scenario) if figure.metric.key in choices]
        self.figures = list(dict.fromkeys([self.figure, *usual]))
        self._keys = {figure.metric.key for figure in self.figures}
        self.whole = Measured(scenario.run, scenario, self._keys)
        self.risk, hits = min(2 * self.level.tail, 0.05), group_hits(run)
        found = standing_out(list(hits.values()), self.risk)
        for i, findings in self._far_off().items():
            found[i] = [*found.get(i, []), *(finding._replace(near=True) for finding in findings)]
        self.times = times_of(grouping)
        self.trend = trend([hits[name] for name in self.times], list(self.times.values())) if self.times else None
        self._as_given = [self._row(name, group, found.get(i, [])) for i, (name, group) in enumerate(groups.items())]
        direction = self.figure.metric.direction
        self.rows = sorted(self._as_given, key=lambda row: (not row.value.defined, direction * (row.value.value or 0)))
        # A group without the figure comes last, unless it stands out as worse.
        self.rows.sort(key=lambda row: row.value.defined or row.standing != "worse")
        self.are_folds = folds.are_folds(grouping)
        spreads = {f: folds.spread_of(row.measured[f] for row in self.rows) for f in self.figures if self.are_folds}
        self.spreads = {figure: spread for figure, spread in spreads.items() if spread}
        self.sentences = tuple(wording.sentences(self))

    @cached_property
    def tests_distance(self) -> bool:
        return self.scenario.ordering.is_scale and not near_cells(self.whole.sample.tally).all()

    def _far_off(self) -> dict[int, list[Outlier]]:
        """On a scale, groups that are right as often can still differ in how far off their errors are."""
        if not self.tests_distance:
            return {}
        near = group_hits(self.run, near_cells(self.whole.sample.tally))
        return standing_out(list(near.values()), self.risk * _FOR_DISTANCE)

    @property
    def differ_widely(self) -> bool:
        """Whether most of several groups stand out, so that standing out says little of any one."""
        return 2 * sum(row.stands_out for row in self.rows) > len(self.rows) >= _SEVERAL

    @property
    def drifts(self) -> bool:
        return self.trend is not None and self.trend.p_value <= self.risk

    @cached_property
    def lone_units(self) -> int:
        """The groups whose cases are all of one unit, so that nothing tells the group's effect from the unit's."""
        design = self.run.cases.design
        extents = (extent_of(row.measured.sample) for row in self.rows if design and design.unit is not None)
        return sum(extent is not None and extent.units == 1 for extent in extents)

    def _row(self, name: str, run: Run, findings: list[Outlier]) -> GroupRow:
        measured = Measured(run, self.scenario, self._keys)
        return GroupRow(name, run, measured, measured[self.figure], findings)

    @cached_property
    def shown_rows(self) -> list[GroupRow]:
        """Few enough for a table or a chart. Small groups are pooled at the end, unless they stand out."""
        shown = with_small_groups_pooled(self.run, MAX_GROUPS_SHOWN, {row.name for row in self.rows if row.stands_out})
        pooled = (self._row(name, run, []) for name, run in shown.groups.items() if name not in self.run.groups)
        rows = sorted(self.rows, key=lambda row: self.times.get(row.name, math.inf))
        return [*(row for row in rows if row.name in shown.groups), *pooled]

    @property
    def lead(self) -> Lead | None:
        apart = any(row.stands_out for row in self.rows)
        if len(self.rows) == 1:
            return None
        badge = Badge("caution", "Uneven groups") if apart else Badge("plain", "No clear gap")
        if self.trend and self.drifts:
            badge = Badge("caution", "Falls over time") if self.trend.change < 0 else Badge("plain", "Rises over time")
        return Lead(self.sentences[0], badge)

    @cached_property
    def largest_gaps(self) -> list[tuple[str, str, str, Estimate]]:
        """Each rate's key, the two groups with the best supported gap in it, and that gap."""
        positive, groups = self.scenario.positive, self._as_given
        if positive is None:
            return []
        found = {key: gaps.largest_gap(rates, self.level) for key, rates in gaps.rates_of(self.run, positive).items()}
        return [(key, groups[g.highest].name, groups[g.lowest].name, g.difference) for key, g in found.items() if g]

    def _rate_name(self, key: str) -> str:
        return "Share flagged" if key == gaps.FLAGGED else metric_name(key, self.scenario)

    def blocks(self, everything: bool) -> Iterator[Block]:
        figure, say, column = self.figure, self.voice.say, self.column
        figures = self.figures if everything else [figure]

        def cells(cases: int, measured: Measured) -> list[Cell]:
            return [formatting.count(cases), *(Value(measured[f], f.metric.style) for f in figures)]

        rows: list[list[Cell]] = [
            [row.name, *cells(row.cases, row.measured), _STANDINGS[row.standing]] for row in self.shown_rows
        ]
        header: list[Cell] = [column, say("Cases"), *map(name_of, figures), "Stands out"]
        if line := timeline(figure, column, self.times, {row.name: row.value for row in self.rows}):
            yield Plots([line])
        yield TableBlock(
            "Each group, in order of time" if self.times else "Each group, worst first",
            header,
            [*rows, [_WHOLE, *cells(self.scenario.matrix.total, self.whole), ""]],
            wide=everything,
            plot=self._chart(),
            plotted=2,
        )
        yield Remark(
            say(
                "Whether a group stands out is judged within each actual class, so a group can be the lowest for its "
                "class mix or by chance, and not stand out. A small group can hide a real difference."
            )
        )
        if self.spreads:
            yield self._folds_table()
        if self.scenario.positive is not None and (everything or not self.are_folds):
            yield from self._fairness(self.scenario.matrix.labels[self.scenario.positive])

    def _chart(self) -> IntervalChart:
        whole = self.whole[self.figure]
        rows = [*({"main" if row.stands_out else "plain": row.value} for row in self.shown_rows), {"plain": whole}]
        ticks = percent_tick if self.figure.metric.style == "percent" else "{:.6g}".format
        legend = {"main": "Stands out", "plain": "Does not", "line": _WHOLE}
        return interval_chart(rows, ticks, legend, whole.value if whole.defined else None)

    def _folds_table(self) -> TableBlock:
        rows: list[list[Cell]] = []
        for figure, spread in self.spreads.items():
            mean, deviation, lowest, highest = (formatting.number(value, figure.metric.style) for value in spread[:4])
            numbers = mean, deviation.replace("%", " points"), f"{lowest} to {highest}", str(spread.folds)
            rows.append([name_of(figure), value_of(self.whole[figure], figure.metric), *numbers])
        return TableBlock("Over the folds", ["Metric", "Pooled", "Mean", "Standard deviation", "Range", "Folds"], rows)

    def _fairness(self, positive: str) -> Iterator[Block]:
        names = {key: self._rate_name(key) for key in gaps.RATES}
        header: list[Cell] = [name if key == gaps.FLAGGED else Name(key, name) for key, name in names.items()]
        named = [*((row.name, row.measured) for row in self.shown_rows), (_WHOLE, self.whole)]
        rows: list[list[Cell]] = [
            [name, *(Value(rate, "percent") for rate in measured.rates.values())] for name, measured in named
        ]
        yield TableBlock(f"Errors in each group, with {positive} as positive", [self.column, *header], rows)
        if self.largest_gaps:
            rows = [[names[key], *ends, Value(gap, "percent", "change")] for key, *ends, gap in self.largest_gaps]
            yield TableBlock("The largest gaps between groups", ["Rate", "Higher in", "Lower in", "Gap"], rows)
            yield Remark(
                self.voice.say(
                    "Each gap is the best supported of all pairs, and its interval allows for that. Precision and "
                    "the share flagged move with a group's class mix, even where the model treats all groups alike."
                )
            )

    def sheets(self) -> Iterator[Sheet]:
        settings, labels = self.scenario.settings, self.scenario.matrix.labels
        rows: list[list[SheetCell]] = []
        for row in sorted(self.rows, key=lambda row: self.times.get(row.name, math.inf)):
            start: list[SheetCell] = [row.name, row.cases, _STANDINGS[row.standing]]
            rows += [
                [*start, *name_entries(f), *estimate_entries(row.measured[f], f.metric.style)] for f in self.figures
            ]
            rows += [
                [*start, self._rate_name(key), labels[self.scenario.positive or 0], *estimate_entries(rate, "percent")]
                for key, rate in row.measured.rates.items()
                if all(key != figure.metric.key for figure in self.figures)
            ]
        header = ["Group", "Cases", "Stands out", "Metric", "Of", *estimate_header(settings)]
        yield Sheet("Groups", f"Groups by {self.column}", header, rows)
        rows = filled_cells(self.run.groups.items())
        yield Sheet("Group counts", "The cells of each group", ["Group", "Actual", "Predicted", "Cases"], rows)
        if self.largest_gaps:
            rows = [
                [self._rate_name(k), *ends, *estimate_entries(gap, "percent")] for k, *ends, gap in self.largest_gaps
            ]
            header = ["Rate", "Highest in", "Lowest in", *estimate_header(settings, "Gap")]
            yield Sheet("Gaps", "The largest gaps between groups", header, rows)
        if self.spreads:
            rows = [
                [
                    *name_entries(f),
                    value_entry(self.whole[f], f.metric.style),
                    *(Number(value, f.metric.style) for value in spread[:4]),
                    spread.folds,
                ]
                for f, spread in self.spreads.items()
            ]
            header = ["Metric", "Of", "Pooled", "Mean", "Standard deviation", "Lowest", "Highest", "Folds"]
            yield Sheet("Folds", "Over the folds", header, rows)

    def method(self) -> str:
        return wording.method(self)

    def _group_report(self, row: GroupRow) -> Any:
        tally, flagged = Tally(row.run.matrix.counts), row.measured.rates.get(gaps.FLAGGED)
        metrics = row.measured.metrics(set(CATALOGUE))
        return GroupReport(
            name=row.name,
            counts=list(map(list, tally.counts)),
            total=tally.total,
            stands_out=row.stands_out,
            unanswered=list(row.run.unanswered) or UNSET,
            share_flagged=flagged or UNSET,
            **GROUP_SHAPE.filled(metrics, self.scenario.matrix.labels, list(map(class_counts, tally.cells))),
        )

    def reply(self) -> dict[str, Any]:
        labels = self.scenario.matrix.labels

        def reason(name: str, found: Outlier) -> Reason:
            actual, counts = None if found.place is None else labels[found.place], (found.own.found, found.own.cases)
            return Reason(name, actual, found.worse, *counts, found.expected, found.p_value, found.near or UNSET)

        reasons = [reason(row.name, found) for row in self.rows for found in row.findings]
        largest = [LargestGap(key, high, low, gap) for key, high, low, gap in self.largest_gaps]
        spreads = [OverFolds(f.metric.key, self.whole[f].value, *spread) for f, spread in self.spreads.items()]
        names, metric = [row.name for row in self.rows], self.figure.metric.key
        return {
            "groups": list(map(self._group_report, self._as_given)),
            "breakdown": BreakdownReport(
                self.column,
                metric,
                self.text,
                names,
                reasons,
                self.trend and self.trend.p_value,
                largest or UNSET,
                spreads or UNSET,
            ),
        }
