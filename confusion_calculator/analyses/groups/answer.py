"""The groups' tables, chart and reply, with the figures for fairness and for folds."""

from collections.abc import Iterator, Mapping
from types import GenericAlias
from typing import Any, ClassVar

from msgspec import UNSET

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.groups import gaps, wording
from confusion_calculator.analyses.groups.breakdown import Breakdown, GroupRow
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
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, Name, Remark, TableBlock, Value, name_of, value_of
from confusion_calculator.answers.charts import IntervalChart, interval_chart, percent_tick
from confusion_calculator.answers.figures import (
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
from confusion_calculator.core.pooling import most_groups, with_small_groups_pooled
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.metrics import CATALOGUE
from confusion_calculator.stats.outliers import Outlier

_STANDINGS = {"worse": "Worse", "better": "Better", "mixed": "Other errors", None: "No"}
_WHOLE = "All together"


class GroupsAnswer(Answer):
    """A chosen metric for each group, and the groups that stand out."""

    key = "groups"
    question = "Where does it fail?"
    hint = "Each group's figures, and those that stand out"
    needs_a_file = True
    reply_types: ClassVar[Mapping[str, Any]] = {"groups": GenericAlias(list, GroupReport), "breakdown": BreakdownReport}
    title = "Groups"

    @classmethod
    def of(cls, results: Results) -> "GroupsAnswer | None":
        """The answer, if the cases have groups and no single group is in view. Of too many, the smallest are pooled."""
        run = results.scenario.run
        if run.view.group is not None or not run.knows_groups:
            return None
        run = with_small_groups_pooled(run, most_groups(len(run.labels)))
        return cls(Breakdown(run, run.cases.grouping, results), results) if run.cases.grouping else None

    def __init__(self, breakdown: Breakdown, results: Results) -> None:
        self.breakdown, self.scenario = breakdown, results.scenario
        self.apart = results.basis_of(results.in_sample)
        self.sentences = tuple(wording.sentences(breakdown))

    @property
    def lead(self) -> Lead | None:
        """Any trend over time, or else whether any group stands out. None for a single group."""
        breakdown = self.breakdown
        uneven = any(row.stands_out for row in breakdown.rows)
        if len(breakdown.rows) == 1:
            return None
        badge = Badge("caution", "Uneven groups") if uneven else Badge("plain", "No clear gap")
        if breakdown.trend and breakdown.drifts:
            badge = (
                Badge("caution", "Falls over time") if breakdown.trend.change < 0 else Badge("plain", "Rises over time")
            )
        return Lead(self.sentences[0], badge)

    def _rate_name(self, key: str) -> str:
        return "Share flagged" if key == gaps.FLAGGED else metric_name(key, self.scenario)

    def blocks(self, everything: bool) -> Iterator[Block]:
        """Any timeline, the table of groups, and the tables for folds and for fairness where they apply."""
        breakdown = self.breakdown
        figure, say, column = breakdown.figure, breakdown.voice.say, breakdown.column
        figures = breakdown.figures if everything else [figure]

        def cells(cases: int, measured: Measured) -> list[Cell]:
            return [formatting.count(cases), *(Value(measured[f], f.metric.style) for f in figures)]

        rows: list[list[Cell]] = [
            [row.name, *cells(row.cases, row.measured), _STANDINGS[row.standing]] for row in breakdown.shown_rows
        ]
        header: list[Cell] = [column, say("Cases"), *map(name_of, figures), "Stands out"]
        if line := timeline(figure, column, breakdown.times, {row.name: row.value for row in breakdown.rows}):
            yield Plots([line])
        yield TableBlock(
            "Each group, in order of time" if breakdown.times else "Each group, worst first",
            header,
            [*rows, [_WHOLE, *cells(self.scenario.matrix.total, breakdown.whole), ""]],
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
        if breakdown.spreads:
            yield self._folds_table()
        if self.scenario.positive is not None and (everything or not breakdown.are_folds):
            yield from self._fairness(self.scenario.matrix.labels[self.scenario.positive])

    def _chart(self) -> IntervalChart:
        breakdown = self.breakdown
        whole = breakdown.whole[breakdown.figure]
        rows = [*({"main" if row.stands_out else "plain": row.value} for row in breakdown.shown_rows), {"plain": whole}]
        ticks = percent_tick if breakdown.figure.metric.style == "percent" else "{:.6g}".format
        legend = {"main": "Stands out", "plain": "Does not", "line": _WHOLE}
        return interval_chart(rows, ticks, legend, whole.value if whole.defined else None)

    def _folds_table(self) -> TableBlock:
        rows: list[list[Cell]] = []
        for figure, spread in self.breakdown.spreads.items():
            mean, deviation, lowest, highest = (formatting.number(value, figure.metric.style) for value in spread[:4])
            numbers = mean, deviation.replace("%", " points"), f"{lowest} to {highest}", str(spread.folds)
            rows.append([name_of(figure), value_of(self.breakdown.whole[figure], figure.metric), *numbers])
        return TableBlock("Over the folds", ["Metric", "Pooled", "Mean", "Standard deviation", "Range", "Folds"], rows)

    def _fairness(self, positive: str) -> Iterator[Block]:
        """Each group's four rates, and the largest gaps in them."""
        breakdown = self.breakdown
        names = {key: self._rate_name(key) for key in gaps.RATES}
        header: list[Cell] = [name if key == gaps.FLAGGED else Name(key, name) for key, name in names.items()]
        named = [*((row.name, row.measured) for row in breakdown.shown_rows), (_WHOLE, breakdown.whole)]
        rows: list[list[Cell]] = [
            [name, *(Value(rate, "percent") for rate in measured.rates.values())] for name, measured in named
        ]
        yield TableBlock(f"Errors in each group, with {positive} as positive", [breakdown.column, *header], rows)
        if breakdown.largest_gaps:
            rows = [[names[key], *ends, Value(gap, "percent", "change")] for key, *ends, gap in breakdown.largest_gaps]
            yield TableBlock("The largest gaps between groups", ["Rate", "Higher in", "Lower in", "Gap"], rows)
            yield Remark(
                breakdown.voice.say(
                    "Each gap is the best supported of all pairs, and its interval allows for that. Precision and "
                    "the share flagged move with a group's class mix, even where the model treats all groups alike."
                )
            )

    def sheets(self) -> Iterator[Sheet]:
        """Each group's figures and cells, and any gaps and spreads over folds."""
        breakdown = self.breakdown
        settings, labels = self.scenario.settings, self.scenario.matrix.labels
        rows: list[list[SheetCell]] = []
        for row in breakdown.rows_in_table_order:
            start: list[SheetCell] = [row.name, row.cases, _STANDINGS[row.standing]]
            rows += [
                [*start, *name_entries(f), *estimate_entries(row.measured[f], f.metric.style)]
                for f in breakdown.figures
            ]
            rows += [
                [*start, self._rate_name(key), labels[self.scenario.positive or 0], *estimate_entries(rate, "percent")]
                for key, rate in row.measured.rates.items()
                if all(key != figure.metric.key for figure in breakdown.figures)
            ]
        header = ["Group", "Cases", "Stands out", "Metric", "Of", *estimate_header(settings)]
        yield Sheet("Groups", f"Groups by {breakdown.column}", header, rows)
        rows = filled_cells(breakdown.run.groups.items())
        yield Sheet("Group counts", "The cells of each group", ["Group", "Actual", "Predicted", "Cases"], rows)
        if breakdown.largest_gaps:
            rows = [
                [self._rate_name(k), *ends, *estimate_entries(gap, "percent")]
                for k, *ends, gap in breakdown.largest_gaps
            ]
            header = ["Rate", "Highest in", "Lowest in", *estimate_header(settings, "Gap")]
            yield Sheet("Gaps", "The largest gaps between groups", header, rows)
        if breakdown.spreads:
            rows = [
                [
                    *name_entries(f),
                    value_entry(breakdown.whole[f], f.metric.style),
                    *(Number(value, f.metric.style) for value in spread[:4]),
                    spread.folds,
                ]
                for f, spread in breakdown.spreads.items()
            ]
            header = ["Metric", "Of", "Pooled", "Mean", "Standard deviation", "Lowest", "Highest", "Folds"]
            yield Sheet("Folds", "Over the folds", header, rows)

    def method(self) -> str:
        """The tests that were made on the groups."""
        return wording.method(self.breakdown)

    def _group_report(self, row: GroupRow) -> Any:
        metrics = row.measured.metrics(set(CATALOGUE))
        return GroupReport(
            name=row.name,
            stands_out=row.stands_out,
            share_flagged=row.measured.rates.get(gaps.FLAGGED, UNSET),
            **GROUP_SHAPE.filled_with_counts(metrics, self.scenario.matrix.labels, row.run),
        )

    def reply(self) -> dict[str, Any]:
        """The `groups` of the reply, in their own order, and its `breakdown`."""
        breakdown = self.breakdown
        labels = self.scenario.matrix.labels

        def reason(name: str, finding: Outlier) -> Reason:
            actual = None if finding.place is None else labels[finding.place]
            counts = finding.hits.right, finding.hits.cases
            return Reason(
                name, actual, finding.worse, *counts, finding.expected, finding.p_value, finding.near or UNSET
            )

        reasons = [reason(row.name, finding) for row in breakdown.rows for finding in row.findings]
        largest = [LargestGap(*gap) for gap in breakdown.largest_gaps]
        spreads = [
            OverFolds(f.metric.key, breakdown.whole[f].value, *spread) for f, spread in breakdown.spreads.items()
        ]
        names, metric = [row.name for row in breakdown.rows], breakdown.figure.metric.key
        return {
            "groups": list(map(self._group_report, breakdown.rows_as_given)),
            "breakdown": BreakdownReport(
                breakdown.column,
                metric,
                self.text,
                names,
                reasons,
                breakdown.trend and breakdown.trend.p_value,
                largest or UNSET,
                spreads or UNSET,
            ),
        }
