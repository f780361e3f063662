"""Two matrices side by side, and B minus A for each metric."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.comparison import wording
from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.analyses.comparison.verdict import Verdict, judge
from confusion_calculator.answers.blocks import Block, Cell, MatrixPair, Name, Remark, Table, Value, name_of
from confusion_calculator.answers.charts import IntervalChart, interval_chart
from confusion_calculator.answers.figures import Figure, distinct, every_figure, figures_of, main_scope, metric_name
from confusion_calculator.answers.formatting import percent
from confusion_calculator.answers.leads import Lead
from confusion_calculator.answers.sheets import (
    Entry,
    Number,
    Sheet,
    estimate_entries,
    estimate_header,
    name_entries,
    value_entry,
)
from confusion_calculator.answers.structs import MetricsShape, record
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.schema import CountRows, Labels, Record, Share
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.ordering import widened
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.contrasts import Gap
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metrics import Estimates
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS

_MOST_CLASS_ROWS = 8


class ChangedClass(Record, frozen=True):
    """A class whose recall changed by more than chance. The p-value allows for the number of classes."""

    label: str
    first_recall: Share
    second_recall: Share
    p_value: Share


class _Compared(Record, frozen=True):
    verdict: Verdict
    names: list[str]
    accuracy_at_common_mix: Estimate
    changed_classes: list[ChangedClass]
    labels: Labels
    first_counts: CountRows
    second_counts: CountRows
    paired: Pairing | None
    mcnemar_p_value: Share | None
    mcnemar_p_value_range: list[Share] | None
    summary: str


_SHAPE = MetricsShape("ComparisonClass")
ComparisonReply = record("ComparisonReport", _SHAPE.fields, _Compared)


class ComparisonAnswer(Answer):
    key = "compare"
    question = "Is the new model better?"
    hint = "Compare two matrices"
    reply_types: ClassVar[Mapping[str, Any]] = {"comparison": ComparisonReply}
    title = "Comparison"

    @classmethod
    def of(cls, results: Results) -> "ComparisonAnswer | None":
        compared = results.scenario.compared
        return cls(compared, results) if compared else None

    def __init__(self, compared: Compared, results: Results) -> None:
        self.scenario = scenario = results.scenario
        self.voice = Voice(results)
        order = widened(scenario.matrix.labels, scenario.run.view.ordered, compared.first.labels)
        self.found = compare(compared, results.settings, order)
        self.sides = self.found.first_metrics, self.found.second_metrics
        self.minus = "{1} minus {0}".format(*compared.names)
        self.judged = judge(self.found, results.settings.level)
        gaps = (figure.within(self.found.differences) for figure in self._figures())
        self.why = wording.why_apart(
            self.voice, self.found, self.judged, [gap.numbers[0] for gap in gaps if gap.defined]
        )
        verdict, *grounds = wording.sentences(self.voice, self.found, self.judged)
        self.sentences = (verdict, *self.why, *grounds)

    @property
    def lead(self) -> Lead | None:
        """Until the other model's counts come, there is nothing to say of the two."""
        if not (self.found.first.total and self.found.second.total):
            return None
        return Lead(" ".join([self.sentences[0], *self.why]), wording.badge(self.found, self.judged))

    def blocks(self, everything: bool) -> Iterator[Block]:
        found, figures = self.found, self._figures()
        yield MatrixPair(found.first, found.second, found.names)
        if not (found.first.total and found.second.total):
            return
        rows: list[list[Cell]] = [
            [
                name_of(f),
                *(Value(f.within(side), f.metric.style, "alone") for side in self.sides),
                Value(f.within(found.differences), f.metric.style, "change"),
            ]
            for f in figures
        ]
        for name, gap in self._judged_accuracy():
            sides = (percent(gap.first), percent(gap.second))
            rows.insert(0, [name, *sides, Value(gap.difference, "percent", "change")])
        yield Table(
            "Differences between {} and {}".format(*found.names),
            ["Metric", *found.names, self.minus],
            rows,
            plot=self._chart(figures),
            plotted=3,
        )
        if not self.judged.same_mix:
            text = "The class mix moves most of these figures by itself. It leaves the recall of each class as it is."
            yield Remark(self.voice.say(text))
        if found.pairing and not found.shares_units:
            paired = "first row" if found.unanswered else "interval for accuracy"
            yield Remark(f"The {paired} uses the pairing; the others are for independent samples.")
        if everything:
            yield self._differences("the averages", found.by_average, AVERAGED)
            yield self._differences(self.voice.say("each class"), found.by_class, CLASS_METRICS)

    def _judged_accuracy(self) -> Iterator[tuple[str, Gap]]:
        """The accuracy that the verdict goes by, where that is not the plain one."""
        terms = ["at a common class mix"] * (not self.judged.same_mix)
        terms += ["with unanswered cases as wrong"] * bool(self.found.unanswered)
        if terms and self.judged.accuracy:
            yield self.voice.say(f"Accuracy {', '.join(terms)}"), self.judged.accuracy

    def _figures(self) -> list[Figure]:
        """More is better in all of these, and all share one scale."""
        scenario, labels = self.scenario, self.found.first.labels
        overall = [key for key, metric in OVERALL_METRICS.items() if metric.direction]
        overall = [key for key in overall if scenario.ordering.is_scale or not key.startswith("kappa_")]
        figures = figures_of(scenario, "overall", overall)
        figures += figures_of(scenario, main_scope(scenario), distinct(AVERAGED, scenario))
        if scenario.matrix.size == 2:
            return figures + figures_of(scenario, main_scope(scenario), ["npv"])
        changed = sorted(shift.place for shift in self.judged.shifts)
        classes = range(len(labels)) if len(labels) <= _MOST_CLASS_ROWS else changed
        return figures + [figures_of(scenario, i, ["recall"], labels)[0] for i in classes]

    def _chart(self, figures: list[Figure]) -> IntervalChart:
        gaps = [
            *(gap.difference for _, gap in self._judged_accuracy()),
            *(f.within(self.found.differences) for f in figures),
        ]
        rows = [
            {"main" if gap.defined and (gap.numbers[1] > 0 or gap.numbers[2] < 0) else "plain": gap} for gap in gaps
        ]
        legend = {
            "main": "Interval clear of 0",
            "plain": "Interval includes 0",
            "line": f"Right of 0, {self.found.names[1]} is higher, in points",
        }
        return interval_chart(rows, lambda gap: f"{gap * 100:+.6g}" if gap else "0", legend, 0.0)

    def _differences(self, of: str, columns: list[tuple[str, Estimates]], keys: Iterable[str]) -> Table:
        rows: list[list[Cell]] = []
        for key in distinct(keys, self.scenario):
            metric = CLASS_METRICS[key]
            name = Name(key, metric_name(key, self.scenario), remark="Lower is better" if metric.direction < 0 else "")
            rows.append([name, *(Value(gaps[key], metric.style, "change") for _, gaps in columns)])
        return Table(f"{self.minus}, for {of}", ["Metric", *(title for title, _ in columns)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        found = self.found
        yield from MatrixPair(found.first, found.second, found.names).sheets()
        rows: list[list[Entry]] = [
            [
                *name_entries(f),
                *(value_entry(f.within(side), f.metric.style) for side in self.sides),
                *estimate_entries(f.within(found.differences), f.metric.style),
            ]
            for f in every_figure(self.scenario, found.first.labels)
        ]
        for name, gap in self._judged_accuracy():
            sides = (Number(gap.first, "percent"), Number(gap.second, "percent"))
            rows.append([name, "whole matrix", *sides, *estimate_entries(gap.difference, "percent")])
        header = ["Metric", "Of", *found.names, *estimate_header(self.scenario.settings, self.minus)]
        yield Sheet(self.title, self.minus, header, rows)

    def method(self) -> str:
        if self.found.has_design:
            return self._method_with_design()
        paired = ", except accuracy, which has Tango's paired interval and McNemar's exact test"
        mix = " Accuracy was compared at the class mix of both samples together, with a normal interval."
        return self.voice.say(
            "Differences between models have square-and-add intervals for independent samples"
            f"{paired if self.found.pairing else ''}.{'' if self.judged.same_mix else mix}"
            f"{' The verdict counts unanswered cases as wrong.' if self.found.unanswered else ''} "
            "The recall of each class was compared with Fisher's exact test and Holm's correction."
        )

    def _method_with_design(self) -> str:
        found = self.found
        kind = "that allow for their correlation over the units" if found.shares_units else "for independent samples"
        paired = ", except accuracy, which has Tango's interval and McNemar's score test at its effective size"
        mix = " Accuracy was compared at the class mix of both samples together."
        return self.voice.say(
            f"Differences between models have square-and-add intervals {kind}{paired if found.pairing else ''}."
            f"{'' if self.judged.same_mix else mix}"
            f"{' The verdict counts unanswered cases as wrong.' if found.unanswered else ''} The recall of each class "
            "was compared by a likelihood-ratio test at the effective size, with Student's t and Holm's correction."
        )

    def reply(self) -> dict[str, Any]:
        found = self.found
        changed = [
            ChangedClass(found.first.labels[place], first.share, second.share, p_value)
            for place, first, second, p_value in self.judged.shifts
        ]
        reply = ComparisonReply(
            verdict=self.judged.verdict,
            names=list(found.names),
            accuracy_at_common_mix=self.judged.at_common_mix,
            changed_classes=changed,
            labels=list(found.first.labels),
            first_counts=list(map(list, found.first.counts)),
            second_counts=list(map(list, found.second.counts)),
            paired=found.pairing,
            mcnemar_p_value=found.p_value,
            mcnemar_p_value_range=list(found.p_value_range) if found.p_value_range else None,
            summary=self.text,
            **_SHAPE.filled(found.differences, found.first.labels),
        )
        return {"comparison": reply}
