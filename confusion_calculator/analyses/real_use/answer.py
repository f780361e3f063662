"""The sample's figures beside those for real use."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from confusion_calculator.analyses.analysis import Answer
from confusion_calculator.analyses.real_use import wording
from confusion_calculator.analyses.real_use.curve import prevalence_curve
from confusion_calculator.analyses.real_use.population import Adjusted
from confusion_calculator.answers import formatting
from confusion_calculator.answers.blocks import Block, Cell, TableBlock, Value, class_table, name_of, value_of
from confusion_calculator.answers.charts import IntervalChart, interval_chart, percent_tick
from confusion_calculator.answers.figures import Figure, every_figure, figures_of, main_scope
from confusion_calculator.answers.leads import Lead
from confusion_calculator.answers.sheets import (
    Number,
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    limits_header,
    name_entries,
    number_entry,
    value_entry,
)
from confusion_calculator.answers.structs import MetricsShape, estimate_with_error, record
from confusion_calculator.answers.voice import Voice
from confusion_calculator.core.typed import plain
from confusion_calculator.scenario.headline import f_key
from confusion_calculator.scenario.questions import Population
from confusion_calculator.scenario.results import Results
from confusion_calculator.scenario.subject import headed
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from confusion_calculator.stats.metrics import Metrics

_SHAPE = MetricsShape("PopulationClass", [("size", Estimate)], with_errors=True)
PopulationReply = record("PopulationReport", [("summary", str), *_SHAPE.fields], Population)


class RealUseAnswer(Answer):
    """The figures at the real class sizes, beside the sample's."""

    key = "population"
    question = "What will I see in real use?"
    hint = "When real class sizes differ from the test set's"
    reply_types: ClassVar[Mapping[str, Any]] = {"population": PopulationReply}
    title = "In real use"
    metrics = ("balanced_accuracy", "mcc", "kappa")

    @classmethod
    def of(cls, results: Results) -> "RealUseAnswer | None":
        """The answer, if real class sizes were given."""
        given, real = results.scenario.population, results.in_real_use
        return cls(given, real.metrics, results) if given and real else None

    def __init__(self, population: Population, metrics: Metrics, results: Results) -> None:
        self.population = population
        self.results = results = results.in_sample
        self.adjusted = Adjusted(population, metrics)
        self.voice = Voice(results)
        # Of more than two classes, the figures for real use are of the answered cases, as the sample's are.
        self.unflagged = bool(results.scenario.run.unanswered and results.tally.size == 2 and population.of == "actual")
        self.heading = headed("In real use", results.apart(unanswered="not_flagged") if self.unflagged else "")
        self.class_keys = ("precision", "recall", f_key(results.scenario))
        self.sentences = tuple(wording.sentences(self.voice, self.adjusted, unflagged=self.unflagged))

    @property
    def lead(self) -> Lead | None:
        """The first sentence. None where the sample's figures are biased, since the summary then leads with these."""
        if self.results.scenario.picked_by_prediction:
            return None
        return Lead(self.sentences[0])

    def blocks(self, everything: bool) -> Iterator[Block]:
        """Any curve over the prevalence, the main figures, each class's, and any true sizes."""
        figures, sides = self._figures(), (self.results.metrics, self.adjusted.metrics)
        if curve := prevalence_curve(self.results, self.adjusted):
            yield curve
        rows: list[list[Cell]] = [
            [name_of(f), *(value_of(f.within(side), f.metric) for side in sides)] for f in figures
        ]
        yield TableBlock(
            "This sample beside real use",
            ["Metric", "In this sample", self.heading],
            rows,
            plot=None if curve else self._chart(figures),
            plotted=2,
        )
        yield self._classes()
        if self.population.of == "predicted":
            yield self._sizes()

    def _figures(self) -> list[Figure]:
        scenario = self.results.scenario
        keys = self.class_keys if scenario.positive is None else ("precision", "npv", *self.class_keys[1:])
        return [
            *figures_of(scenario, "overall", ["accuracy"]),
            *figures_of(scenario, main_scope(scenario), keys),
            *figures_of(scenario, "overall", self.metrics),
        ]

    def _chart(self, figures: list[Figure]) -> IntervalChart:
        sides = {"plain": self.results.metrics, "main": self.adjusted.metrics}
        rows = [{series: f.within(side) for series, side in sides.items()} for f in figures]
        return interval_chart(rows, percent_tick, {"plain": "In this sample", "main": "In real use"})

    def _classes(self) -> TableBlock:
        """Each class's figures in real use, with the sample's as asides."""
        table, sample = (
            class_table(
                self.voice.say("Each class ") + self.heading.lower(), self.results.scenario, side, self.class_keys
            )
            for side in (self.adjusted.metrics, self.results.metrics)
        )
        return replace(table, rows=[list(map(_beside, *rows)) for rows in zip(table.rows, sample.rows, strict=True)])

    def _sizes(self) -> TableBlock:
        """Each class's predicted size beside the estimate of its true size."""
        rows: list[list[Cell]] = [
            [
                label,
                formatting.significant(given),
                Value(size, "ratio"),
                formatting.significant(size.standard_error or 0),
            ]
            for label, given, size in zip(self.results.labels, self.population.sizes, self.adjusted.sizes, strict=True)
        ]
        header = map(self.voice.say, ["Class", "Predicted size", "True size", "Standard error"])
        return TableBlock(self.voice.say("Each class's true size"), list(header), rows)

    def sheets(self) -> Iterator[Sheet]:
        """Every figure in the sample and in real use, and the classes' sizes."""
        results, adjusted = self.results, self.adjusted
        rows: list[list[SheetCell]] = [
            [
                *name_entries(f),
                value_entry(f.within(results.metrics), f.metric.style),
                *_with_error(f.within(adjusted.metrics), f.metric.style),
                *estimate_entries(f.within(results.metrics), f.metric.style)[1:3],
            ]
            for f in every_figure(results.scenario, results.labels)
        ]
        for label, size in zip(results.labels, adjusted.sizes, strict=True):
            rows.append(["True size", label, None, *_with_error(size, "ratio")])
        for label, given in zip(results.labels, self.population.sizes, strict=True):
            rows.append([f"Given {self.population.of} size", label, None, Number(given, "ratio")])
        header = ["Metric", "Of", "In this sample", *estimate_header(results.settings, self.heading), "Standard error"]
        header += [f"In this sample, {limit}" for limit in limits_header(results.settings)]
        yield Sheet(self.title, self.title, header, rows)

    def method(self) -> str:
        """How the cases were weighted to the real sizes."""
        of, sizes = self.population.of, ", ".join(map(plain, self.population.sizes))
        text = (
            f"Figures for real use treat each {of} class as a stratum of known size ({{sizes}}), "
            "following Olofsson et al. (2014), with uncertainty from the observed counts."
        )
        if self.results.extent:
            text = (
                f"For real use, the weights of each {of} class were scaled to its known size "
                "({sizes}), and the design's variance was taken within those classes (post-stratification)."
            )
        if self.results.scenario.run.unanswered and of == "actual":
            text += " A size includes the unanswered cases" + (
                ", which count as not flagged." if self.unflagged else "."
            )
        return self.voice.say(text, sizes=sizes)

    def reply(self) -> dict[str, Any]:
        """The `population` of the reply."""
        sizes = [[estimate_with_error(size)] for size in self.adjusted.sizes]
        metrics = _SHAPE.filled(self.adjusted.metrics, self.results.labels, sizes)
        return {"population": PopulationReply(self.population.of, list(self.population.sizes), self.text, **metrics)}


def _beside(cell: Cell, sample: Cell) -> Cell:
    """A cell for real use, with the sample's figure as its aside."""
    if isinstance(cell, Value) and isinstance(sample, Value):
        return replace(cell, aside=f"sample: {formatting.figure(sample.estimate, sample.style)}")
    return cell


def _with_error(figure: Estimate, style: Style) -> list[SheetCell]:
    """An estimate's cells in a sheet, and then its standard error."""
    return [*estimate_entries(figure, style), number_entry(figure.standard_error, style)]
