"""The JSON API."""

import msgspec
from flask import Blueprint, Response, request

from confusion_calculator.core.errors import InputError, quoted
from webapp.cell_share import FIELDS, CellShare, cell_share
from webapp.json_report import report_json
from webapp.json_request import parse_json, record, scenario_from, whole_number
from webapp.report import build_report
from webapp.web.openapi import READ_PARAMETERS, description
from webapp.web.uploads import read_options, read_stream

api = Blueprint("api", __name__, url_prefix="/api/v1")


def json_reply(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, mimetype="application/json")


@api.post("/report")
def report() -> Response:
    return json_reply(report_json(build_report(scenario_from(parse_json(request.get_data())))))


@api.post("/read")
def read() -> Response:
    query = request.args.to_dict(flat=False)
    for key, values in query.items():
        if key not in READ_PARAMETERS:
            raise InputError(f"Unknown parameter {quoted(key)}. The parameters are {', '.join(READ_PARAMETERS)}.", key)
        if key in ("keep_totals", "exact_names") and values not in (["true"], ["false"]):
            raise InputError(f"{key} must be true or false.", key)
    if "class_sizes" in query:
        query["class_sizes"] = ",".join(query["class_sizes"]).split(",")
    reading = read_stream(request.stream, read_options(query))
    body: dict[str, object] = {"labels": reading.matrix.labels, "counts": reading.matrix.counts, "notes": reading.notes}
    if reading.skipped:
        body["skipped"] = reading.skipped
    if second := reading.second:
        body["compare"] = {"counts": second.matrix.counts, "paired": vars(second.pairing)}
    return json_reply(body)


@api.post("/cell-share")
def shares() -> Response:
    found = cell_share(record(parse_json(request.get_data()), None, list(FIELDS)), whole_number)
    if not isinstance(found, CellShare):
        raise found[0]
    return json_reply({"rowShare": found.of_row, "columnShare": found.of_column})


@api.get("/openapi.json")
def openapi() -> Response:
    return json_reply(description(request.script_root))
