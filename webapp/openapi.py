"""The OpenAPI description. Its schemas come from the Structs that the API reads and writes."""

from collections.abc import Mapping
from typing import Any

import msgspec

from confusion_calculator.codecs.reply import ReportReply
from confusion_calculator.codecs.request import ReadReply, ReportRequest
from confusion_calculator.core.version import VERSION
from confusion_calculator.reading import OPTIONS
from webapp.cell_share import CellShareReply, CellShareRequest
from webapp.errors import ErrorReply

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_PARAMETER_TYPES: dict[str, Schema] = {"switch": {"type": "boolean"}, "texts": {"type": "array", "items": _TEXT}}
CELL_KEYS = {"actual_class": "The cell's actual class.", "predicted_class": "The cell's predicted class."}
_ERRORS = {"413": "Too much input", "422": "Bad input", "4XX": "Refused for the reason given"}
QUESTIONS = {
    "scores": {"steps": [0.2, 0.8], "positives": [10, 50], "negatives": [85, 5], "threshold": 0.5, "positive": 0},
    "groups": {
        "column": "language",
        "groups": [{"name": "English", "counts": [[38, 2], [3, 57]]}, {"name": "Welsh", "counts": [[12, 8], [2, 28]]}],
    },
    "models": {
        "models": [
            {"name": "small", "counts": [[50, 10], [5, 85]]},
            {"name": "large", "counts": [[54, 6], [7, 83]]},
            {"name": "rules", "counts": [[35, 25], [10, 80]]},
        ]
    },
    "population": {"of": "actual", "sizes": [1, 99]},
    "compare": {"counts": [[54, 6], [7, 83]]},
    "flagged": {"count": 259, "of": 509},
}


def description(script_root: str) -> Schema:
    """The OpenAPI document, for an app that is served under `script_root`."""
    shapes = [ReportRequest, ReportReply, ReadReply, CellShareRequest, CellShareReply, ErrorReply]
    references, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(shapes, references, strict=True))

    def content(shape: type, *examples: Mapping[str, object]) -> Schema:
        named = {f"example {i + 1}": {"value": example} for i, example in enumerate(examples)}
        return {"application/json": {"schema": schemas[shape], **({"examples": named} if named else {})}}

    def post(summary: str, body: Schema, reply: Schema, **more: object) -> Schema:
        responses = {"200": {"description": "The result", "content": reply}}
        responses |= {code: {"description": text, "content": content(ErrorReply)} for code, text in _ERRORS.items()}
        request = {"required": True, "content": body}
        return {"post": {"summary": summary, "requestBody": request, "responses": responses, **more}}

    spam = {"counts": [[50, 10], [5, 85]], "labels": ["Spam", "Not spam"]}
    binary = {**_TEXT, "format": "binary"}
    parts = {"type": "object", "properties": {"file": binary, "truth": binary}, "required": ["file"]}
    file = {"application/octet-stream": {"schema": binary}, "multipart/form-data": {"schema": parts}}
    options = [
        {"name": key, "in": "query", "schema": _PARAMETER_TYPES.get(option.kind, _TEXT), "description": option.meaning}
        for key, option in OPTIONS.items()
    ]
    cell: list[Schema] = [
        {"name": key, "in": "query", "schema": _TEXT, "description": meaning, "example": "cat"}
        for key, meaning in CELL_KEYS.items()
    ]
    mistakes = "Every wrong or unanswered case, in place of one cell's."
    cell.append({"name": "mistakes", "in": "query", "schema": _PARAMETER_TYPES["switch"], "description": mistakes})
    items = "With several raters, in place of a cell: the items that people dispute, or that only the judge missed."
    cell.append({"name": "items", "in": "query", "schema": {"enum": ["disputed", "missed"]}, "description": items})
    return {
        "openapi": "3.1.0",
        "info": {"title": "confusion-calculator", "version": VERSION},
        "servers": [{"url": script_root or "/"}],
        "paths": {
            "/api/v1/report": post(
                "Metrics, intervals and a summary for a confusion matrix",
                content(ReportRequest, spam, {**spam, **QUESTIONS}),
                content(ReportReply),
            ),
            "/api/v1/read": post(
                "The matrix in a pasted text or a file, or in predictions with their truth in a second file",
                {"text/plain": {"schema": _TEXT, "example": "TP: 50, FP: 5, FN: 10, TN: 85"}, **file},
                content(ReadReply),
                parameters=options,
            ),
            "/api/v1/rows": post(
                "The rows of a table of cases that are behind one cell",
                {"text/plain": {"schema": _TEXT, "example": "actual,predicted\ncat,cat\ndog,cat\ndog,dog"}, **file},
                {"text/csv": {"schema": _TEXT}},
                parameters=[*cell, *options],
            ),
            "/api/v1/cell-share": post(
                "One cell's share of its row and of its column",
                content(CellShareRequest, {"cellCount": 12, "rowTotal": 20, "columnTotal": 30}),
                content(CellShareReply),
            ),
        },
        "components": {"schemas": components},
    }
