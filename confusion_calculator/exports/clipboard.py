"""What the page's Copy buttons give: words, or tables as they stand in sight, for a spreadsheet."""

from collections.abc import Callable, Iterable

from confusion_calculator.answers import formatting
from confusion_calculator.answers.figures import class_order
from confusion_calculator.answers.sheets import Number, Sheet, SheetCell
from confusion_calculator.exports.sheets import delimited
from confusion_calculator.exports.tables import counts_table, data_tables, estimate_table, matrix_table
from confusion_calculator.report import about
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import SHARE_VIEWS, Display, shares_of
from confusion_calculator.scenario.results import Results
from confusion_calculator.stats.metrics import CATALOGUE


def _matrix(results: Results, display: Display) -> Sheet:
    """The matrix as the page shows it, in counts or in shares."""
    counts = matrix_table(results)
    if display.show == "counts":
        return counts
    rows: list[list[SheetCell]] = [
        [label, *(None if share is None else Number(share, "percent") for share in row)]
        for label, row in zip(results.labels, shares_of(results.weights, display.show), strict=True)
    ]
    title = f"{SHARE_VIEWS[display.show]}{', weighted' if results.weighted else ''} (rows: actual, columns: predicted)"
    return counts._replace(title=title, rows=rows)


def _subject(report: ReportContent) -> str:
    """What a copy is about, since it leaves the page that says so."""
    return about.in_a_line([*report.subject, *about.changed(report)])


def _summary(report: ReportContent) -> str:
    level = f"Ranges are {formatting.confidence(report.results.settings.confidence)} confidence intervals."
    return f"{report.in_words}\n\n" + f"{_subject(report)} {level}".strip()


def _alone(table: Sheet, report: ReportContent) -> str:
    """One table as tab-separated text, with what it is about in its title."""
    return delimited([table._replace(title=". ".join(filter(None, [table.title, _subject(report)])))], "\t")


def _in_order(table: Sheet, results: Results, display: Display) -> Sheet:
    """A table whose first rows are the classes', with those in the page's order."""
    order = class_order(results, display.sort)
    return table._replace(rows=[*(table.rows[i] for i in order), *table.rows[len(order) :]])


def _all_tables(report: ReportContent, display: Display) -> Iterable[Sheet]:
    results = report.results
    matrix, by_class = matrix_table(results), counts_table(results).name
    for table in data_tables(report):
        yield _in_order(table, results, display) if table.name == by_class else table
        if table == matrix and display.show != "counts":
            yield _matrix(results, display)


CLIPBOARD: dict[str, Callable[[ReportContent, Display], str]] = {
    "summary": lambda report, _: _summary(report),
    "methods": lambda report, display: methods_paragraph(report, CATALOGUE if display.everything else ()),
    "tables": lambda report, display: delimited(_all_tables(report, display), "\t"),
    "matrix": lambda report, display: _alone(_matrix(report.results, display), report),
    "classes": lambda report, display: _alone(
        _in_order(estimate_table(report.results), report.results, display), report
    ),
}
