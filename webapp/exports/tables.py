"""A report as tables of unrounded numbers, for spreadsheets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from confusion_calculator.analyses.comparison.differences import Comparison
from confusion_calculator.analyses.true_rate.correction import TrueRate
from confusion_calculator.core.escapes import CORNER, export_title
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.estimate import Estimate
from confusion_calculator.stats.metric import Style
from webapp import formatting
from webapp.exports.methods import methods_paragraph
from webapp.figures import CLASS_COUNTS, Figure, every_figure, metric_name
from webapp.report import Report
from webapp.results import Adjusted, Results


class Number(NamedTuple):
    value: float
    style: Style


Cell = str | int | Number | None


class Table(NamedTuple):
    sheet: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    is_matrix: bool = False


def matrix_table(matrix: Matrix, title: str = "", sheet: str = "Matrix") -> Table:
    rows: list[list[Cell]] = [[label, *row] for label, row in zip(matrix.labels, matrix.counts, strict=True)]
    return Table(sheet, title or export_title(matrix.size), [CORNER, *matrix.labels], rows, is_matrix=True)


def counts_table(results: Results) -> Table:
    rows = [
        [label, *(getattr(cells, key) for key in CLASS_COUNTS)]
        for label, cells in zip(results.labels, results.tally.cells, strict=True)
    ]
    return Table("Counts", "Counts for each class", ["Class", *CLASS_COUNTS.values()], rows)


def _value(figure: Estimate, style: Style) -> Cell:
    return Number(figure.numbers[0], style) if figure.defined else "undefined"


def _estimate(figure: Estimate, style: Style) -> list[Cell]:
    if not figure.defined:
        return ["undefined", None, None, None, figure.reason]
    return [*(Number(number, style) for number in figure.numbers), figure.method, figure.note]


def _estimate_header(results: Results, name: str = "Value") -> list[str]:
    level = formatting.confidence(results.scenario.confidence)
    return [name, f"{level} low", f"{level} high", "Interval method", "Note"]


def estimate_table(results: Results) -> Table:
    """The page's class table, with a column for each limit."""
    names = [metric_name(key, results.scenario) for key in AVERAGED]
    groups = [
        *zip(results.labels, results.metrics.classes, strict=True),
        *((f"{name.capitalize()} average", row) for name, row in results.metrics.averages.items()),
    ]
    rows = [
        [label, *(cell for key, metric in AVERAGED.items() for cell in _estimate(row[key], metric.style)[:3])]
        for label, row in groups
    ]
    header = [f"{name} {part}".strip() for name in names for part in ("", *_estimate_header(results)[1:3])]
    return Table("Classes", "Each class", ["Class", *header], rows)


def _named(figure: Figure) -> list[Cell]:
    return [figure.name, figure.of or "whole matrix"]


def data_tables(report: Report) -> Iterator[Table]:
    results = report.results
    yield matrix_table(results.scenario.matrix)
    words = [("Summary", report.summary), *report.answers, ("Methods", methods_paragraph(report))]
    if results.scenario.positive is not None:
        words.insert(0, ("Positive class", results.labels[results.scenario.positive]))
    yield Table("Summary", "In words", ["Topic", "Text"], words)
    rows = [
        [*_named(figure), *_estimate(figure.within(results.metrics), figure.metric.style)]
        for figure in every_figure(results.scenario, results.labels)
    ]
    if results.baseline_p_value is not None:
        p_value = Number(results.baseline_p_value, "ratio")
        rows.append(["p against the baseline", "whole matrix", p_value, None, None, None, "exact one-sided test"])
    yield Table("Metrics", "Metrics", ["Metric", "Of", *_estimate_header(results)], rows)
    yield counts_table(results)
    if results.adjusted:
        yield _population(results, results.adjusted)
    if results.comparison:
        yield from _comparison(results, results.comparison)
    if results.true_rate:
        yield _true_rate(results, results.true_rate)


def _population(results: Results, adjusted: Adjusted) -> Table:
    found: list[tuple[list[Cell], Estimate, Style]] = [
        ([*_named(f), _value(f.within(results.metrics), f.metric.style)], f.within(adjusted.metrics), f.metric.style)
        for f in every_figure(results.scenario, results.labels)
    ]
    found += [
        (["True size", label, None], size, "ratio") for label, size in zip(results.labels, adjusted.sizes, strict=True)
    ]
    rows = [
        [
            *start,
            *_estimate(figure, style),
            None if figure.standard_error is None else Number(figure.standard_error, style),
        ]
        for start, figure, style in found
    ]
    given = f"Given {adjusted.population.of} size"
    rows += [
        [given, label, None, Number(size, "ratio")]
        for label, size in zip(results.labels, adjusted.population.sizes, strict=True)
    ]
    header = ["Metric", "Of", "In this sample", *_estimate_header(results, "In real use"), "Standard error"]
    return Table("In real use", "In real use", header, rows)


def _comparison(results: Results, found: Comparison) -> Iterator[Table]:
    yield matrix_table(found.first, "Matrix A", "A")
    yield matrix_table(found.second, "Matrix B", "B")
    rows = [
        [
            *_named(figure),
            *(_value(figure.within(side), figure.metric.style) for side in (found.first_metrics, found.second_metrics)),
            *_estimate(figure.within(found.differences), figure.metric.style),
        ]
        for figure in every_figure(results.scenario, found.first.labels)
    ]
    yield Table("Comparison", "B minus A", ["Metric", "Of", "A", "B", *_estimate_header(results, "B minus A")], rows)


def _true_rate(results: Results, found: TrueRate) -> Table:
    rows = [[name, *_estimate(figure, "percent")] for name, figure in found.named]
    return Table("True rate", "The true rate", ["Rate", *_estimate_header(results)], rows)
