"""Two matrices side by side, and B minus A for each metric."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from msgspec import UNSET, UnsetType

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.comparison import wording
from confusion_calculator.analyses.comparison.differences import compare
from confusion_calculator.analyses.comparison.real_sizes import on_the_basis_of
from confusion_calculator.analyses.comparison.verdict import accuracies, judge
from confusion_calculator.analyses.label_sets.change import LabelSetsComparison
from confusion_calculator.answers.blocks import Block, Cell, MatrixPair, Name, Remark, TableBlock, Value, name_of
from confusion_calculator.answers.charts import IntervalChart, interval_chart
from confusion_calculator.answers.figures import (
    Figure,
    distinct,
    every_figure,
    figures_of,
    fraction,
    fraction_text,
    main_scope,
    metric_name,
)
from confusion_calculator.answers.leads import Lead, Verdict
from confusion_calculator.answers.sheets import (
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
)
from confusion_calculator.answers.structs import MetricsShape, record
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.matrix import Pairing
from confusion_calculator.core.schema import CountRows, Labels, Record, Share
from confusion_calculator.scenario.comparing import Compared
from confusion_calculator.scenario.ordering import widened
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.subject import Basis
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.metrics import Estimates
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from confusion_calculator.stats.tally import Tally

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
_Side = record("ComparedModel", _SHAPE.fields)
ComparisonReply = record(
    "ComparisonReport",
    [*_SHAPE.fields, ("first", _Side), ("second", _Side), ("basis", Basis | UnsetType, UNSET)],
    _Compared,
)


class _Row(NamedTuple):
    """A figure of both models, each with the counts behind it if it is a plain proportion, and their difference."""

    name: Name
    style: Style
    sides: list[tuple[Estimate, tuple[int, int] | None]]
    gap: Estimate


class ComparisonAnswer(Answer):
    key = "compare"
    question = "Is the new model better?"
    hint = "Compare two matrices"
    reply_types: ClassVar[Mapping[str, Any]] = {"comparison": ComparisonReply, **LabelSetsComparison.reply_types}
    title = "Comparison"

    @classmethod
    def of(cls, results: Results) -> Answer | None:
        compared = results.scenario.compared
        return LabelSetsComparison.of(results) or (cls(compared, results) if compared else None)

    def __init__(self, compared: Compared, results: Results) -> None:
        self.scenario = scenario = results.scenario
        weighted = on_the_basis_of(results, compared)
        self.results = results if weighted else results.in_sample
        self.voice, self.apart = Voice(self.results), results.basis_of(self.results)
        compared, samples = weighted or (compared, [])
        order = widened(scenario.ordering, scenario.matrix.labels, scenario.run.view.ordered, compared.first.labels)
        self.found = compare(compared, results.settings, order, samples=samples)
        self.sides = [self.found.first_metrics, self.found.second_metrics]
        if self.results.population:
            self.sides[scenario.is_second] = results.metrics
        self.metrics = [key for key in OVERALL_METRICS if scenario.ordering.is_scale or not key.startswith("kappa_")]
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
        found = self.found
        yield MatrixPair(*found.runs, found.names)
        if not (found.first.total and found.second.total):
            return
        lines = [*self._judged_accuracy(), *map(self._row, self._figures())]
        rows: list[list[Cell]] = [
            [
                name,
                *(Value(figure, style, counts=fraction_text(counts)) for figure, counts in sides),
                Value(gap, style, "change"),
            ]
            for name, style, sides, gap in lines
        ]
        yield TableBlock(
            "Differences between {} and {}".format(*found.names),
            ["Metric", *found.names, self.minus],
            rows,
            plot=self._chart([row.gap for row in lines]),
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

    @cached_property
    def _tallies(self) -> list[Tally | None]:
        """Each model's counts, unless its figures are weighted."""
        return [None if run.cases.weighted else Tally(run.matrix.counts) for run in self.found.runs]

    def _row(self, figure: Figure) -> _Row:
        sides = zip(self.sides, self._tallies, strict=True)
        return _Row(
            name_of(figure),
            figure.metric.style,
            [(figure.within(metrics), fraction(figure, tally) if tally else None) for metrics, tally in sides],
            figure.within(self.found.differences),
        )

    def _judged_accuracy(self) -> Iterator[_Row]:
        """The accuracy that the verdict goes by, where that is not the plain one."""
        judged, unanswered = self.judged, bool(self.found.unanswered)
        terms = [self.voice.say("at a common class mix")] * (not judged.same_mix)
        terms += [self.results.apart(unanswered="wrong")] * unanswered
        if not (terms and judged.accuracy):
            return
        counts = [(sum(run.hits), sum(run.sizes)) for run in self.found.runs]
        figures = zip(accuracies(self.found, judged, self.scenario.settings.level), counts, self._tallies, strict=True)
        sides = [(figure, counts if tally and judged.same_mix else None) for figure, counts, tally in figures]
        yield _Row(Name("accuracy", f"Accuracy {', '.join(terms)}"), "percent", sides, judged.accuracy.difference)

    def _figures(self) -> list[Figure]:
        """More is better in all of these, and all share one scale."""
        scenario, labels = self.scenario, self.found.first.labels
        figures = figures_of(scenario, "overall", (key for key in self.metrics if OVERALL_METRICS[key].direction))
        figures += figures_of(scenario, main_scope(scenario), distinct(AVERAGED, scenario))
        if scenario.matrix.size == 2:
            return figures + figures_of(scenario, main_scope(scenario), ["npv"])
        changed = sorted(shift.place for shift in self.judged.shifts)
        classes = range(len(labels)) if len(labels) <= _MOST_CLASS_ROWS else changed
        return figures + [figures_of(scenario, i, ["recall"], labels)[0] for i in classes]

    def _chart(self, gaps: list[Estimate]) -> IntervalChart:
        rows = [
            {"main" if gap.defined and (gap.numbers[1] > 0 or gap.numbers[2] < 0) else "plain": gap} for gap in gaps
        ]
        legend = {
            "main": "Interval clear of 0",
            "plain": "Interval includes 0",
            "line": f"Right of 0, {self.found.names[1]} is higher, in points",
        }
        return interval_chart(rows, lambda gap: f"{gap * 100:+.6g}" if gap else "0", legend, 0.0)

    def _differences(self, of: str, columns: list[tuple[str, Estimates]], keys: Iterable[str]) -> TableBlock:
        rows: list[list[Cell]] = []
        for key in distinct(keys, self.scenario):
            metric = CLASS_METRICS[key]
            name = Name(key, metric_name(key, self.scenario), remark="Lower is better" if metric.direction < 0 else "")
            rows.append([name, *(Value(gaps[key], metric.style, "change") for _, gaps in columns)])
        return TableBlock(f"{self.minus}, for {of}", ["Metric", *(title for title, _ in columns)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        found = self.found
        yield from MatrixPair(*found.runs, found.names).sheets()
        rows: list[list[SheetCell]] = []
        figures = every_figure(self.scenario, found.first.labels)
        for name, style, sides, gap in (*map(self._row, figures), *self._judged_accuracy()):
            values, details = [], []
            for figure, counts in sides:
                value, low, high, *_ = estimate_entries(figure, style)
                values.append(value)
                details += [low, high, *(counts or (None, None))]
            rows.append([name.text, name.of or "whole matrix", *values, *estimate_entries(gap, style), *details])
        header = ["Metric", "Of", *found.names, *estimate_header(self.scenario.settings, self.minus)]
        parts = [*estimate_header(self.scenario.settings)[1:3], "n", "N"]
        header += [f"{name} {part}" for name in found.names for part in parts]
        yield Sheet(self.title, self.minus, header, rows)

    def method(self) -> str:
        return " ".join(wording.method(self.voice, self.found, self.judged))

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
            first=_Side(**_SHAPE.filled(self.sides[0], found.first.labels)),
            second=_Side(**_SHAPE.filled(self.sides[1], found.first.labels)),
            basis=self.results.subject.basis or UNSET,
            **_SHAPE.filled(found.differences, found.first.labels),
        )
        return {"comparison": reply}
