"""A report as tables of unrounded numbers, for spreadsheets."""

from collections.abc import Iterator

from confusion_calculator.answers.figures import CLASS_COUNTS, class_counts, every_figure, metric_name
from confusion_calculator.answers.sheets import (
    Number,
    Sheet,
    estimate_entries,
    estimate_header,
    matrix_sheet,
    name_entries,
)
from confusion_calculator.core.escapes import export_title
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import Report
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import AVERAGED


def matrix_table(results: Results) -> Sheet:
    return matrix_sheet("Matrix", export_title(results.tally.size), results.scenario.matrix)


def counts_table(results: Results) -> Sheet:
    rows = [[label, *class_counts(cells)] for label, cells in zip(results.labels, results.tally.cells, strict=True)]
    return Sheet("Counts", "Counts for each class", ["Class", *CLASS_COUNTS.values()], rows)


def estimate_table(results: Results) -> Sheet:
    """The page's class table, with a column for each limit."""
    names = [metric_name(key, results.scenario) for key in AVERAGED]
    groups = [
        *zip(results.labels, results.metrics.classes, strict=True),
        *((f"{name.capitalize()} average", row) for name, row in results.metrics.averages.items()),
    ]
    rows = [
        [label, *(cell for key, metric in AVERAGED.items() for cell in estimate_entries(row[key], metric.style)[:3])]
        for label, row in groups
    ]
    header = [f"{name} {part}".strip() for name in names for part in ("", *estimate_header(results.settings)[1:3])]
    return Sheet("Classes", "Each class", ["Class", *header], rows)


def data_tables(report: Report) -> Iterator[Sheet]:
    results, answers = report.results, report.answers.values()
    yield matrix_table(results)
    words = [("Summary", report.summary), *((answer.title, answer.text) for answer in answers)]
    if results.scenario.positive is not None:
        words.insert(0, ("Positive class", results.labels[results.scenario.positive]))
    yield Sheet("Summary", "In words", ["Topic", "Text"], [*words, ("Methods", methods_paragraph(report))])
    rows = [
        [*name_entries(figure), *estimate_entries(figure.within(results.metrics), figure.metric.style)]
        for figure in every_figure(results.scenario, results.labels)
    ]
    if results.baseline_p_value is not None:
        p_value = Number(results.baseline_p_value, "ratio")
        rows.append(["p against the baseline", "whole matrix", p_value, None, None, None, "exact one-sided test"])
    yield Sheet("Metrics", "Metrics", ["Metric", "Of", *estimate_header(results.settings)], rows)
    yield counts_table(results)
    for answer in answers:
        yield from answer.sheets()
