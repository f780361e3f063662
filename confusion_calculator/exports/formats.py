"""The formats. The page's menu, /export.FORMAT, the command and Report.save all offer what is listed here."""

import json
from collections.abc import Callable
from typing import NamedTuple

import msgspec

from confusion_calculator.codecs import link
from confusion_calculator.codecs.reply import as_dict, reply_of
from confusion_calculator.exports import latex, markdown, pages, pictures, sheets
from confusion_calculator.exports.tables import data_tables, estimate_table, matrix_table
from confusion_calculator.report.gates.figures import group_areas
from confusion_calculator.report.methods import methods_paragraph
from confusion_calculator.report.report import Report
from confusion_calculator.scenario.display import Display


class Format(NamedTuple):
    name: str
    mimetype: str
    write: Callable[[Report, Display], str | bytes]


def as_bytes(written: str | bytes) -> bytes:
    return written if isinstance(written, bytes) else written.encode()


def _json(report: Report, display: Display) -> str:
    body = {"format": 1, "link": link.encode(report.results.scenario, display), **as_dict(reply_of(report))}
    more = {"gates": msgspec.to_builtins(report.gates), "group_areas": group_areas(report.results.scenario)}
    body |= {key: value for key, value in more.items() if value}
    lines = (
        f" {json.dumps(key)}: {json.dumps(value, allow_nan=False, ensure_ascii=False)}" for key, value in body.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


FORMATS = {
    "xlsx": Format("Excel workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", sheets.xlsx),
    "csv": Format("CSV", "text/csv", sheets.csv_file),
    "html": Format("HTML report", "text/html", pages.html),
    "md": Format("Markdown", "text/markdown", markdown.markdown),
    "tex": Format("LaTeX", "text/x-tex", latex.latex),
    "json": Format("JSON", "application/json", _json),
    "svg": Format("SVG heat map", "image/svg+xml", pictures.svg),
}

CLIPBOARD: dict[str, Callable[[Report], str]] = {
    "summary": lambda report: report.in_words,
    "methods": methods_paragraph,
    "tables": lambda report: sheets.delimited(data_tables(report), "\t"),
    "matrix": lambda report: sheets.delimited([matrix_table(report.results)], "\t"),
    "classes": lambda report: sheets.delimited([estimate_table(report.results)], "\t"),
}
