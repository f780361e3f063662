"""What needs the imported file again, which only the browser has kept: a cell's rows, and exports of many classes."""

from flask import Blueprint, Response, request

from confusion_calculator.codecs.draft import grid_of
from confusion_calculator.codecs.readings import scenario_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.queries import last, parse_query
from confusion_calculator.reading import WantedCell
from confusion_calculator.report.report import build_report
from confusion_calculator.scenario.display import Display
from webapp.importing import file_name, read_posted
from webapp.replies import download, html
from webapp.views import export_reply

from_file = Blueprint("from_file", __name__, url_prefix="/import")

FIRST_ROWS = 10


@from_file.post("/rows")
def rows() -> Response:
    form = request.form.to_dict(flat=False)
    whole, answers = "whole" in form, dict(parse_query(last(form, "answers")))
    cell = WantedCell(last(form, "actual_class"), last(form, "predicted_class"), None if whole else FIRST_ROWS)
    answers |= {"threshold": form["threshold"]} if "threshold" in form else {}
    reading = read_posted(form, answers, cell)
    matrix, found = reading.matrix, reading.cell_rows
    counts = [text for row in grid_of(matrix.counts) for text in row] if "cell" in form else []
    if found is None or form.get("cell", []) != counts or not {cell.actual, cell.predicted} <= {*matrix.labels}:
        raise InputError("The file no longer gives these counts. Import it again.")
    if whole:
        return download(found.csv, "rows.csv", "text/csv")
    total = matrix.counts[matrix.labels.index(cell.actual)][matrix.labels.index(cell.predicted)]
    return html("import/rows.html", cell=cell, total=total, rows=found, columns=reading.columns)


@from_file.post("/export.<extension>")
def export(extension: str) -> Response:
    form = request.form.to_dict(flat=False)
    reading = read_posted(form, parse_query(last(form, "answers")))
    return export_reply(extension, lambda: (build_report(scenario_of(reading, file_name())), Display()))
