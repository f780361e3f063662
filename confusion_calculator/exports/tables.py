"""A report as tables of unrounded numbers, for spreadsheets."""

from collections.abc import Iterator, Sequence

from confusion_calculator.answers.figures import (
    CLASS_COUNTS,
    class_counts,
    distinct,
    every_figure,
    figures_of,
    metric_name,
)
from confusion_calculator.answers.sheets import (
    Number,
    Sheet,
    SheetCell,
    estimate_entries,
    estimate_header,
    matrix_sheet,
    name_entries,
)
from confusion_calculator.core.escapes import export_title
from confusion_calculator.core.vocabulary import translated
from confusion_calculator.report import about
from confusion_calculator.report.gates.rules import Outcome
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.class_metrics import AVERAGED
from confusion_calculator.stats.metrics import CATALOGUE


def matrix_table(results: Results) -> Sheet:
    """The matrix of counts."""
    return matrix_sheet("Matrix", export_title(results.tally.size), results.scenario.run, results.weights)


def counts_table(results: Results) -> Sheet:
    """Each class's TP, FP, FN and TN."""
    rows = [[label, *class_counts(cells)] for label, cells in zip(results.labels, results.tally.cells, strict=True)]
    return Sheet("Counts", "Counts for each class", ["Class", *CLASS_COUNTS.values()], rows)


def estimate_table(results: Results) -> Sheet:
    """The page's class table, with a column for each limit."""
    keys = distinct(AVERAGED, results.scenario)
    names = [metric_name(key, results.scenario) for key in keys]
    groups = [
        *zip(results.labels, results.metrics.classes, strict=True),
        *((f"{name.capitalize()} average", row) for name, row in results.metrics.over_classes.items()),
    ]
    rows = [
        [label, *(cell for key in keys for cell in estimate_entries(row[key], AVERAGED[key].style)[:3])]
        for label, row in groups
    ]
    header = [f"{name} {part}".strip() for name in names for part in ("", *estimate_header(results.settings)[1:3])]
    return Sheet("Classes", "Each class", ["Class", *header], rows)


def baseline_tests(results: Results) -> Iterator[tuple[str, str, float]]:
    """The tests of accuracy against the baseline, each as what it is against, its name and its p-value."""
    against = translated("against the baseline", results.settings.vocabulary)
    if results.baseline_p_value is not None and results.baseline_paired_p_value is not None:
        kind = "exact" if results.tests_exactly else "score"
        yield against, f"{kind} one-sided test", results.baseline_p_value
        yield f"{against}, paired", f"McNemar's {kind} one-sided test", results.baseline_paired_p_value


def _metrics_table(results: Results) -> Sheet:
    scenario = results.scenario
    rows: list[list[SheetCell]] = []
    for figure in every_figure(scenario, results.labels) + [
        figure for scope in ("ratings", "sets") for figure in figures_of(scenario, scope, results.metrics.of(scope))
    ]:
        estimate, style = figure.within(results.metrics), figure.metric.style
        error = None if estimate.standard_error is None else Number(estimate.standard_error, style)
        rows.append([*name_entries(figure), *estimate_entries(estimate, style), error])
    for against, test, p_value in baseline_tests(results):
        rows.append([f"p {against}", "whole matrix", Number(p_value, "ratio"), None, None, None, test, None])
    return Sheet("Metrics", "Metrics", ["Metric", "Of", *estimate_header(results.settings), "Standard error"], rows)


def _gates_table(outcomes: Sequence[Outcome]) -> Sheet:
    rows: list[list[SheetCell]] = []
    for outcome in outcomes:
        numbers = (
            None if number is None else Number(number, "score")
            for number in (outcome.limit, outcome.value, outcome.baseline)
        )
        rows.append([outcome.metric, outcome.kind, outcome.group, outcome.word, *numbers, outcome.message])
    return Sheet(
        "Gates", "Gates", ["Metric", "Gate", "Group", "Outcome", "Limit", "Value", "Baseline", "Message"], rows
    )


def data_tables(report: ReportContent) -> Iterator[Sheet]:
    """Every table of the report, in the order of a workbook's sheets."""
    results, answers = report.results, report.answers.values()
    yield matrix_table(results)
    words = [("Summary", report.summary), *((answer.title, answer.text) for answer in answers)]
    if (positive := results.scenario.known_positive) is not None:
        words.insert(0, ("Positive class", results.labels[positive]))
    lead = [("Answer", report.lead.text)] if report.lead.key else []
    words = [
        ("Title", report.title),
        *lead,
        *words,
        ("Methods", methods_paragraph(report, CATALOGUE)),
        *about.facts(report),
    ]
    yield Sheet("Summary", "In words", ["Topic", "Text"], words)
    if report.gates:
        yield _gates_table(report.gates)
    yield _metrics_table(results)
    yield counts_table(results)
    for answer in answers:
        yield from answer.headed_sheets()
