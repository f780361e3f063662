"""The parts of a report that the page copies as text."""

from collections.abc import Callable

from confusion_calculator.exports import sheets
from confusion_calculator.exports.tables import data_tables, estimate_table, matrix_table
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import Report

CLIPBOARD: dict[str, Callable[[Report], str]] = {
    "summary": lambda report: report.in_words,
    "methods": methods_paragraph,
    "tables": lambda report: sheets.delimited(data_tables(report), "\t"),
    "matrix": lambda report: sheets.delimited([matrix_table(report.results)], "\t"),
    "classes": lambda report: sheets.delimited([estimate_table(report.results)], "\t"),
}
