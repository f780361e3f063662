"""The JSON API."""

from dataclasses import replace

from flask import Blueprint, Response, request

from confusion_calculator.codecs.readings import scenario_of
from confusion_calculator.codecs.reply import reply_of
from confusion_calculator.codecs.request import read_reply, scenario_from
from confusion_calculator.codecs.validation import parse_json, validated
from confusion_calculator.core.errors import InputError
from confusion_calculator.reading import Reading, ReadOptions, WantedCell
from confusion_calculator.report.report import build_report
from webapp.cell_share import FIELDS, CellShare, CellShareReply, CellShareRequest, cell_share
from webapp.openapi import CELL_KEYS, description
from webapp.replies import json_reply, rows_download
from webapp.uploads import read_parts, read_stream

api = Blueprint("api", __name__, url_prefix="/api/v1")


@api.post("/report")
def report() -> Response:
    """The report on a matrix that is sent as JSON."""
    return json_reply(reply_of(build_report(scenario_from(parse_json(request.get_data())))))


def _query() -> dict[str, list[str]]:
    """The request's options, from its address and from a form's fields."""
    return request.args.to_dict(flat=False) | (request.form.to_dict(flat=False) if _has_parts() else {})


def _has_parts() -> bool:
    return request.mimetype == "multipart/form-data"


def _read(options: ReadOptions) -> Reading:
    """The body, or a form's files, of which one may be sent under the name truth."""
    if not _has_parts():
        return read_stream(request.stream, options)
    names, parts = [name for name, _ in request.files.items(multi=True)], request.files.listvalues()
    truth = str(names.index("truth") + 1) if "truth" in names else options.truth
    return read_parts([part for named in parts for part in named], replace(options, truth=truth))


@api.post("/read")
def read() -> Response:
    """The matrix in a text or file, with its report."""
    reading = _read(ReadOptions.from_query(_query()))
    return json_reply(read_reply(scenario_of(reading), reading.notes))


@api.post("/rows")
def rows() -> Response:
    """The rows of a file that are behind one cell, or its mistakes, as CSV."""
    query = _query()
    if query.pop("mistakes", ["false"])[-1] == "true":
        cell = WantedCell("", "")
    elif "items" in query:
        cell = WantedCell.of_items(query.pop("items")[-1])
    else:
        for key in CELL_KEYS:
            if key not in query or (key == "actual_class" and not query[key][-1]):
                raise InputError(f"Name the cell with {' and '.join(CELL_KEYS)}, or give mistakes=true.", key)
        cell = WantedCell(query.pop("actual_class")[-1], query.pop("predicted_class")[-1])
    cell_rows = _read(replace(ReadOptions.from_query(query), cell=cell)).cell_rows
    return rows_download(cell_rows.csv if cell_rows else b"", cell)


@api.post("/cell-share")
def shares() -> Response:
    """One cell's share of its row and of its column."""
    given = validated(parse_json(request.get_data()), CellShareRequest)
    numbers = dict(zip(FIELDS, (given.cell_count, given.row_total, given.column_total), strict=True))
    share = cell_share(numbers.__getitem__)
    if not isinstance(share, CellShare):
        raise share[0]
    return json_reply(CellShareReply(share.of_row, share.of_column))


@api.get("/openapi.json")
def openapi() -> Response:
    """The API's OpenAPI description."""
    return json_reply(description(request.script_root))
