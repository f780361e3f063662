"""The OpenAPI description. Metric keys come from the catalogue, and limits from where they are enforced."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any, get_args

from confusion_calculator.core import limits
from confusion_calculator.stats.class_metrics import AVERAGED, CLASS_METRICS
from confusion_calculator.stats.metric import VOCABULARIES
from confusion_calculator.stats.metrics import AVERAGES, CATALOGUE
from confusion_calculator.stats.overall_metrics import OVERALL_METRICS
from webapp import scenario
from webapp.cell_share import FIELDS
from webapp.figures import CLASS_COUNTS
from webapp.summary.findings import Kind

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "number"}
WHOLE: Schema = {"type": "integer", "minimum": 0}
COUNT: Schema = {**WHOLE, "maximum": limits.MAX_COUNT}
TOTAL: Schema = {**COUNT, "minimum": 1}
SHARE: Schema = {"type": "number", "minimum": 0, "maximum": 1}

READ_PARAMETERS: dict[str, tuple[Schema, str]] = {
    "actual": (TEXT, "The column of actual labels."),
    "predicted": (TEXT, "The column of predicted labels."),
    "second": (TEXT, "A second model's column. Empty takes none."),
    "count": (TEXT, "The column that says how many cases a row stands for. Empty takes none."),
    "sheet": (TEXT, "The workbook's sheet."),
    "class_sizes": (TEXT, "For a matrix of shares: the cases in each class, with commas between."),
    "keep_totals": ({"type": "boolean"}, "Keep a last row and column that look like totals."),
    "exact_names": ({"type": "boolean"}, "Keep names apart that differ only in case or spacing."),
}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _object(required: Schema, optional: Schema | None = None) -> Schema:
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def _request(required: Schema, optional: Schema) -> Schema:
    return _object(required, {key: _or_null(schema) for key, schema in optional.items()})


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _for_each_class(items: Schema) -> Schema:
    return {**_list(items), "minItems": limits.MIN_CLASSES, "maxItems": limits.MAX_CLASSES}


def _between(bounds: tuple[float, float], **more: object) -> Schema:
    return {**NUMBER, "minimum": bounds[0], "maximum": bounds[1], **more}


def _choice(values: Iterable[str]) -> Schema:
    return {**TEXT, "enum": list(values)}


def _metrics(class_extras: Schema) -> Schema:
    def estimates(keys: Iterable[str]) -> Schema:
        return {key: {**_ref("Estimate"), "description": CATALOGUE[key].meaning} for key in keys}

    return {
        "overall": _object(estimates(OVERALL_METRICS)),
        "classes": _list(_object({"label": TEXT, **class_extras, **estimates(CLASS_METRICS)})),
        "averages": _object(dict.fromkeys(AVERAGES, _object(estimates(AVERAGED)))),
    }


def _schemas() -> Schema:
    counts, labels, paired = _ref("Counts"), _ref("Labels"), _ref("Paired")
    population = {"of": _choice(scenario.AXES), "sizes": _for_each_class(_between((0, scenario.SIZE_RANGE[1])))}
    settings = {
        "beta": _between(scenario.BETA_RANGE, default=1),
        "confidence": {**NUMBER, "exclusiveMinimum": 0, "exclusiveMaximum": 1, "default": 0.95},
        "interval": _choice(scenario.INTERVALS),
    }
    comparison = {
        "labels": labels,
        "first_counts": counts,
        "second_counts": counts,
        "paired": _or_null(paired),
        "mcnemar_p_value": _or_null(SHARE),
        "mcnemar_p_value_range": _or_null(_list(SHARE)),
        "summary": TEXT,
    }
    return {
        "Counts": {**_for_each_class(_for_each_class(COUNT)), "description": "Square, with actual classes in rows."},
        "Labels": {**_for_each_class({**TEXT, "minLength": 1}), "description": "Unique names of up to 80 characters."},
        "Paired": _object({"only_first_right": WHOLE, "only_second_right": WHOLE}),
        "Estimate": _object(
            {
                "value": _or_null(NUMBER),
                "defined": {"type": "boolean"},
                "low": _or_null(NUMBER),
                "high": _or_null(NUMBER),
                "method": _or_null(TEXT),
            },
            {"reason": TEXT, "note": TEXT, "standard_error": _or_null(NUMBER)},
        ),
        "ReportRequest": _request(
            {"counts": counts},
            {
                "labels": labels,
                "positive": TEXT,
                **settings,
                "margin_points": _between(scenario.MARGIN_RANGE, default=5),
                "vocabulary": _choice(VOCABULARIES),
                "skipped": COUNT,
                "population": _object(population),
                "compare": _request({"counts": counts}, {"labels": labels, "paired": paired}),
                "flagged": _object({"count": COUNT, "of": TOTAL}),
            },
        ),
        "Report": _object(
            {
                "labels": labels,
                "counts": counts,
                "total": WHOLE,
                "positive": _or_null(TEXT),
                **settings,
                "summary": TEXT,
                "findings": _list(_choice(get_args(Kind))),
                "baseline_p_value": _or_null(SHARE),
                **_metrics(dict.fromkeys(CLASS_COUNTS, WHOLE)),
            },
            {
                "population": _object({**population, "summary": TEXT, **_metrics({"size": _ref("Estimate")})}),
                "comparison": _object(comparison | _metrics({})),
                "true_rate": _ref("Estimate"),
                "true_rate_summary": TEXT,
            },
        ),
        "Reading": _object(
            {"labels": labels, "counts": counts, "notes": _list(TEXT)},
            {"skipped": WHOLE, "compare": _object({"counts": counts, "paired": paired})},
        ),
        "Error": _object({"error": _object({"message": TEXT}, {"field": TEXT, "columns": _list(TEXT)})}),
    }


def _post(summary: str, body: Schema, reply: Schema, **more: object) -> Schema:
    def answer(meaning: str, schema: Schema) -> Schema:
        return {"description": meaning, "content": {"application/json": {"schema": schema}}}

    errors = {"413": "Too much input", "422": "Bad input", "4XX": "Refused for the reason given"}
    responses = {"200": answer("The result", reply)} | {
        code: answer(text, _ref("Error")) for code, text in errors.items()
    }
    return {
        "post": {"summary": summary, "requestBody": {"required": True, "content": body}, "responses": responses, **more}
    }


def _json_body(schema: Schema, *examples: object) -> Schema:
    named = {f"example {i + 1}": {"value": example} for i, example in enumerate(examples)}
    return {"application/json": {"schema": schema, "examples": named}}


def description(script_root: str) -> Schema:
    spam = {"counts": [[50, 10], [5, 85]], "labels": ["Spam", "Not spam"]}
    questions = {
        "population": {"of": "actual", "sizes": [1, 99]},
        "compare": {"counts": [[54, 6], [7, 83]]},
        "flagged": {"count": 259, "of": 509},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "confusion-calculator", "version": version("confusion-calculator")},
        "servers": [{"url": script_root or "/"}],
        "paths": {
            "/api/v1/report": _post(
                "Metrics, intervals and a summary for a confusion matrix",
                _json_body(_ref("ReportRequest"), spam, spam | questions),
                _ref("Report"),
            ),
            "/api/v1/read": _post(
                "The matrix in a pasted text or a file, whatever its content type",
                {
                    "text/plain": {"schema": TEXT, "example": "TP: 50, FP: 5, FN: 10, TN: 85"},
                    "application/octet-stream": {"schema": {**TEXT, "format": "binary"}},
                },
                _ref("Reading"),
                parameters=[
                    {"name": name, "in": "query", "schema": schema, "description": meaning}
                    for name, (schema, meaning) in READ_PARAMETERS.items()
                ],
            ),
            "/api/v1/cell-share": _post(
                "One cell's share of its row and of its column",
                _json_body(
                    _object({key: COUNT if key == "cellCount" else TOTAL for key in FIELDS}),
                    {"cellCount": 12, "rowTotal": 20, "columnTotal": 30},
                ),
                _object({"rowShare": SHARE, "columnShare": SHARE}),
            ),
        },
        "components": {"schemas": _schemas()},
    }
