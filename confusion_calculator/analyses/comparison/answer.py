"""Two matrices side by side, and B minus A for each metric."""

from collections.abc import Iterable, Iterator
from typing import Any

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.comparison import wording
from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.analyses.comparison.rival import Rival, side_by_side
from confusion_calculator.answers.blocks import Block, Cell, MatrixPair, Name, Table, Value, name_of
from confusion_calculator.answers.charts import IntervalChart, interval_chart, short_title
from confusion_calculator.answers.figures import Figure, every_figure, figures_of, main_scope, metric_name
from confusion_calculator.answers.sheets import (
    Sheet,
    estimate_entries,
    estimate_header,
    matrix_sheet,
    name_entries,
    value_entry,
)
from confusion_calculator.answers.structs import MetricsShape, record
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.schema import CountRows, Labels, Record, Share, Whole
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.metrics import Estimates
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS

_MOST_CLASS_ROWS = 8


class Paired(Record, frozen=True):
    """Of the cases that both models judged, how many just one of them got right."""

    only_first_right: Whole
    only_second_right: Whole

    @classmethod
    def of(cls, pairing: Pairing | None) -> "Paired | None":
        return cls(pairing.only_first_right, pairing.only_second_right) if pairing else None


class _Compared(Record, frozen=True):
    labels: Labels
    first_counts: CountRows
    second_counts: CountRows
    paired: Paired | None
    mcnemar_p_value: Share | None
    mcnemar_p_value_range: list[Share] | None
    summary: str


_SHAPE = MetricsShape("ComparisonClass")
ComparisonReply = record("ComparisonReport", _SHAPE.fields, _Compared)


class ComparisonAnswer(Answer):
    title = "Comparison"
    lead_in = "A against B:"

    def __init__(self, rival: Rival, results: Results) -> None:
        self.scenario = results.scenario
        first, second = side_by_side(self.scenario.matrix, rival)
        self.found = compare(first, second, rival.pairing, results.settings.beta, results.settings.level)
        self.sides = self.found.first_metrics, self.found.second_metrics
        own, theirs = sum(self.scenario.uncounted.unanswered), sum(rival.unanswered)
        unanswered = (theirs, own) if rival.role == "a" else (own, theirs)
        self.sentences = tuple(wording.sentences(Voice(results), self.found, unanswered))

    def blocks(self, everything: bool) -> Iterator[Block]:
        found, figures = self.found, self._figures()
        yield MatrixPair(found.first, found.second)
        if not (found.first.total and found.second.total):
            return
        yield self._chart(figures)
        rows: list[list[Cell]] = [
            [
                name_of(f),
                *(Value(f.within(side), f.metric.style, "alone") for side in self.sides),
                Value(f.within(found.differences), f.metric.style, "change"),
            ]
            for f in figures
        ]
        yield Table("Differences between A and B", ["Metric", "A", "B", "B minus A"], rows)
        if everything:
            yield self._differences("the averages", found.by_average, AVERAGED)
            yield self._differences("each class", found.by_class, CLASS_METRICS)

    def _figures(self) -> list[Figure]:
        """More is better in all of these, and all share one scale."""
        scenario, size = self.scenario, self.scenario.matrix.size
        overall = [key for key, metric in OVERALL_METRICS.items() if metric.direction]
        overall = [key for key in overall if size > 2 or not key.startswith("kappa_")]
        keys = [key for key in AVERAGED if key != "f_beta" or scenario.settings.beta != 1]
        figures = figures_of(scenario, "overall", overall) + figures_of(scenario, main_scope(scenario), keys)
        if size == 2:
            return figures + figures_of(scenario, main_scope(scenario), ["npv"])
        return figures + [figures_of(scenario, i, ["f1"])[0] for i in range(size) if size <= _MOST_CLASS_ROWS]

    def _chart(self, figures: list[Figure]) -> IntervalChart:
        rows = []
        for figure in figures:
            gap = figure.within(self.found.differences)
            clear = gap.defined and (gap.numbers[1] > 0 or gap.numbers[2] < 0)
            rows.append(
                (short_title(figure) + ("" if gap.defined else ": undefined"), {"main" if clear else "plain": gap})
            )
        return interval_chart(
            "B minus A for each metric, with its interval. The table below has the same figures.",
            rows,
            lambda gap: f"{gap * 100:+.6g}" if gap else "0",
            title="B minus A, in points (hundredths of a score). Right of 0, B is better",
            legend={"main": "Interval clear of 0", "plain": "Interval includes 0"},
        )

    def _differences(self, of: str, columns: list[tuple[str, Estimates]], keys: Iterable[str]) -> Table:
        rows: list[list[Cell]] = []
        for key in keys:
            metric = CLASS_METRICS[key]
            name = Name(key, metric_name(key, self.scenario), remark="Lower is better" if metric.direction < 0 else "")
            rows.append([name, *(Value(gaps[key], metric.style, "change") for _, gaps in columns)])
        return Table(f"B minus A, for {of}", ["Metric", *(title for title, _ in columns)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        found = self.found
        yield matrix_sheet("A", "Matrix A", found.first)
        yield matrix_sheet("B", "Matrix B", found.second)
        rows = [
            [
                *name_entries(f),
                *(value_entry(f.within(side), f.metric.style) for side in self.sides),
                *estimate_entries(f.within(found.differences), f.metric.style),
            ]
            for f in every_figure(self.scenario, found.first.labels)
        ]
        header = ["Metric", "Of", "A", "B", *estimate_header(self.scenario.settings, "B minus A")]
        yield Sheet(self.title, "B minus A", header, rows)

    def method(self) -> str:
        paired = ", except accuracy, which has Tango's paired interval and McNemar's exact test"
        return (
            "Differences between models have square-and-add intervals for independent samples"
            f"{paired if self.found.pairing else ''}."
        )

    def reply(self) -> dict[str, Any]:
        found = self.found
        reply = ComparisonReply(
            labels=list(found.first.labels),
            first_counts=list(map(list, found.first.counts)),
            second_counts=list(map(list, found.second.counts)),
            paired=Paired.of(found.pairing),
            mcnemar_p_value=found.p_value,
            mcnemar_p_value_range=list(found.p_value_range) if found.p_value_range else None,
            summary=self.text,
            **_SHAPE.filled(found.differences, found.first.labels),
        )
        return {"comparison": reply}
