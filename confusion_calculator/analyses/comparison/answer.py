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
    overall_keys,
)
from confusion_calculator.answers.leads import Lead, Verdict
from confusion_calculator.answers.sheets import (
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    limits_header,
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

# With more classes than this, the table has the recall only of those that changed.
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
    """The verdict on two runs, their matrices, and the difference in each metric."""

    key = "compare"
    question = "Is the new model better?"
    hint = "Compare two matrices"
    reply_types: ClassVar[Mapping[str, Any]] = {"comparison": ComparisonReply, **LabelSetsComparison.reply_types}
    title = "Comparison"

    @classmethod
    def of(cls, results: Results) -> Answer | None:
        """The answer, if two runs are compared. Runs with sets of labels get a `LabelSetsComparison`."""
        compared = results.scenario.compared
        return LabelSetsComparison.of(results) or (cls(compared, results) if compared else None)

    def __init__(self, compared: Compared, results: Results) -> None:
        self.scenario = scenario = results.scenario
        weighted = on_the_basis_of(results, compared)
        self.results = results if weighted else results.in_sample
        self.voice, self.apart = Voice(self.results), results.basis_of(self.results)
        compared, samples = weighted or (compared, [])
        order = widened(scenario.ordering, scenario.matrix.labels, scenario.run.view.ordered, compared.first.labels)
        self.comparison = compare(compared, results.settings, order, samples=samples)
        self.sides = [self.comparison.first_metrics, self.comparison.second_metrics]
        if self.results.population:
            self.sides[1 if scenario.is_second else 0] = results.metrics
        self.metrics = overall_keys(scenario)
        self.minus = "{1} minus {0}".format(*compared.names)
        self.judged = judge(self.comparison, results.settings.level)
        gaps = (figure.within(self.comparison.differences) for figure in self._figures())
        self.why = wording.why_apart(
            self.voice, self.comparison, self.judged, [gap.numbers[0] for gap in gaps if gap.defined]
        )
        verdict, *grounds = wording.sentences(self.voice, self.comparison, self.judged)
        self.sentences = (verdict, *self.why, *grounds)

    @property
    def lead(self) -> Lead | None:
        """The verdict. None until the other model's counts come, since there is nothing to say of the two."""
        if not self.comparison.both_have_cases:
            return None
        return Lead(" ".join([self.sentences[0], *self.why]), wording.badge(self.comparison, self.judged))

    def blocks(self, everything: bool) -> Iterator[Block]:
        """The two matrices and the table of differences, and on request those of each average and class."""
        comparison = self.comparison
        yield MatrixPair(*comparison.runs, comparison.names)
        if not comparison.both_have_cases:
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
            "Differences between {} and {}".format(*comparison.names),
            ["Metric", *comparison.names, self.minus],
            rows,
            plot=self._chart([row.gap for row in lines]),
            plotted=3,
        )
        if not self.judged.same_mix:
            text = "The class mix moves most of these figures by itself. It leaves the recall of each class as it is."
            yield Remark(self.voice.say(text))
        if comparison.pairing and not comparison.shares_units:
            paired = "first row" if comparison.unanswered else "interval for accuracy"
            yield Remark(f"The {paired} uses the pairing; the others are for independent samples.")
        if everything:
            yield self._differences("the averages", comparison.by_average, AVERAGED)
            yield self._differences(self.voice.say("each class"), comparison.by_class, CLASS_METRICS)

    @cached_property
    def _tallies(self) -> list[Tally | None]:
        """Each model's counts, unless its figures are weighted."""
        return [None if run.cases.weighted else Tally(run.matrix.counts) for run in self.comparison.runs]

    def _row(self, figure: Figure) -> _Row:
        sides = zip(self.sides, self._tallies, strict=True)
        return _Row(
            name_of(figure),
            figure.metric.style,
            [(figure.within(metrics), fraction(figure, tally) if tally else None) for metrics, tally in sides],
            figure.within(self.comparison.differences),
        )

    def _judged_accuracy(self) -> Iterator[_Row]:
        """The accuracy that the verdict goes by, where that is not the plain one."""
        judged = self.judged
        terms = [] if judged.same_mix else [self.voice.say("at a common class mix")]
        if self.comparison.unanswered:
            terms.append(self.results.apart(unanswered="wrong"))
        if not (terms and judged.accuracy):
            return
        counts = [(sum(run.hits), sum(run.sizes)) for run in self.comparison.runs]
        figures = zip(
            accuracies(self.comparison, judged, self.scenario.settings.level), counts, self._tallies, strict=True
        )
        sides = [(figure, counts if tally and judged.same_mix else None) for figure, counts, tally in figures]
        yield _Row(Name("accuracy", f"Accuracy {', '.join(terms)}"), "percent", sides, judged.accuracy.difference)

    def _figures(self) -> list[Figure]:
        """The figures of the main table. More is better in all of these, and all share one scale."""
        scenario, labels = self.scenario, self.comparison.first.labels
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
            "line": f"Right of 0, {self.comparison.names[1]} is higher, in points",
        }
        return interval_chart(rows, lambda gap: f"{gap * 100:+.6g}" if gap else "0", legend, 0.0)

    def _differences(self, of: str, columns: list[tuple[str, Estimates]], keys: Iterable[str]) -> TableBlock:
        """A table of differences with a row for each metric, and a column for each class or average."""
        rows: list[list[Cell]] = []
        for key in distinct(keys, self.scenario):
            metric = CLASS_METRICS[key]
            name = Name(key, metric_name(key, self.scenario), remark="Lower is better" if metric.direction < 0 else "")
            rows.append([name, *(Value(gaps[key], metric.style, "change") for _, gaps in columns)])
        return TableBlock(f"{self.minus}, for {of}", ["Metric", *(title for title, _ in columns)], rows, wide=True)

    def sheets(self) -> Iterator[Sheet]:
        """The two matrices, and every figure of both with its difference."""
        comparison = self.comparison
        yield from MatrixPair(*comparison.runs, comparison.names).sheets()
        rows: list[list[SheetCell]] = []
        figures = every_figure(self.scenario, comparison.first.labels)
        for name, style, sides, gap in (*map(self._row, figures), *self._judged_accuracy()):
            values, details = [], []
            for figure, counts in sides:
                value, low, high, *_ = estimate_entries(figure, style)
                values.append(value)
                details += [low, high, *(counts or (None, None))]
            rows.append([name.text, name.of or "whole matrix", *values, *estimate_entries(gap, style), *details])
        header = ["Metric", "Of", *comparison.names, *estimate_header(self.scenario.settings, self.minus)]
        parts = [*limits_header(self.scenario.settings), "n", "N"]
        header += [f"{name} {part}" for name in comparison.names for part in parts]
        yield Sheet(self.title, self.minus, header, rows)

    def method(self) -> str:
        """The intervals and tests behind the verdict."""
        return " ".join(wording.method(self.voice, self.comparison, self.judged))

    def reply(self) -> dict[str, Any]:
        """The `comparison` of the reply."""
        comparison = self.comparison
        changed = [
            ChangedClass(comparison.first.labels[place], first.share, second.share, p_value)
            for place, first, second, p_value in self.judged.shifts
        ]
        reply = ComparisonReply(
            verdict=self.judged.verdict,
            names=list(comparison.names),
            accuracy_at_common_mix=self.judged.at_common_mix,
            changed_classes=changed,
            labels=list(comparison.first.labels),
            first_counts=list(map(list, comparison.first.counts)),
            second_counts=list(map(list, comparison.second.counts)),
            paired=comparison.pairing,
            mcnemar_p_value=comparison.p_value,
            mcnemar_p_value_range=list(comparison.p_value_range) if comparison.p_value_range else None,
            summary=self.text,
            first=_Side(**_SHAPE.filled(self.sides[0], comparison.first.labels)),
            second=_Side(**_SHAPE.filled(self.sides[1], comparison.first.labels)),
            basis=self.results.subject.basis or UNSET,
            **_SHAPE.filled(comparison.differences, comparison.first.labels),
        )
        return {"comparison": reply}
