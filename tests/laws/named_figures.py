"""The figures in a page, an export or a copy, each under all that its headings say of it."""

import csv
import io
import re
from html.parser import HTMLParser
from typing import NamedTuple

import openpyxl

from confusion_calculator.core.escapes import from_latex, from_markdown

METRICS = ("Balanced accuracy", "Accuracy", "Precision", "Recall", "Specificity", "F1", "MCC", "Cohen's kappa", "NPV")
AVERAGES = ("macro", "weighted average", "micro")
BASES = {"in this sample": "sample", "in real use": "real_sizes", "at the real class sizes": "real_sizes"}
TERMS = ("as wrong", "as not flagged", "common class mix", "meets the goal", "keeps it")
# Headings of what is not the metric itself, and of the sheet on groups, which has a column of metrics.
OTHERS = re.compile(
    r"minus|\bgap|\blow\b|\bhigh\b|standard error|baseline|contribution|difference\b"
    r"|method|\b(?:n|cases)$|weighted kappa"
)
NUMBER = re.compile(r"(-?\d+\.?(\d*)(?:e-\d+)?)(%?)\*?(?: .*?(-?[\d.]+%? to -?[\d.]+%?).*| .*)?")


class Found(NamedTuple):
    value: float
    # Half of its last digit.
    slack: float
    limits: str | None


class _Tables(HTMLParser):
    """Each table as its title and rows. The tiles are one too."""

    def __init__(self):
        super().__init__()
        self.tables, self.title, self.text = [], "", []

    def handle_starttag(self, tag, attributes):
        if tag == "table" or (tag == "dl" and ("class", "tiles") in attributes):
            self.tables.append((self.title, [] if tag == "table" else [["Metric", "Value"]]))
        if self.tables and tag in ("tr", "dt"):
            self.tables[-1][1].append([])
        if tag in ("th", "td", "dt", "dd", "h2", "h3", "h4"):
            self.text = []

    def handle_data(self, data):
        self.text.append(data)

    def handle_endtag(self, tag):
        text = " ".join(" ".join(self.text).split())
        if tag in ("h2", "h3", "h4"):
            self.title = text
        elif tag in ("th", "td", "dt", "dd") and self.tables and self.tables[-1][1]:
            self.tables[-1][1][-1].append(text)


def _in_lines(text, cells, heading):
    tables, title, rows = [], "", None
    for line in text.splitlines():
        if row := cells(line):
            if rows is None:
                tables.append((title, rows := []))
            rows.append(row)
        elif found := re.match(heading, line):
            title, rows = found[1], None
        elif not line.strip():
            rows = None
    return tables


def _cell_text(cell):
    return f"{cell:.12f}" if isinstance(cell, int | float) else cell or ""


def tables_in(kind, data):
    """Each table's title, and its rows with the header first."""
    if kind == "xlsx":
        sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(data))]
        return [(title[0], [list(map(_cell_text, row)) for row in rows]) for title, *rows in sheets]
    text = data.decode("utf-8-sig")
    if kind == "html":
        parser = _Tables()
        parser.feed(text.split('id="glossary"')[0])
        return parser.tables
    if kind == "md":
        return _in_lines(
            text,
            lambda line: line.startswith("|") and [from_markdown(cell.strip()) for cell in line[1:-1].split("|")],
            r"(?:### |<details><summary>)(.*)",
        )
    if kind == "tex":
        return _in_lines(
            text.replace(r"\wordbreak{}", ""),
            lambda line: line.endswith(r" \\") and [from_latex(cell.strip()) for cell in line[:-2].split(" & ")],
            r"\\subsection\*\{(.*)\}",
        )
    parts = (csv.reader(io.StringIO(part), delimiter="," if kind == "csv" else "\t") for part in text.split("\r\n\r\n"))
    return [(title[0], rows) for title, *rows in map(list, parts)]


def named_figures(tables, names, subject):
    """`names` has the classes, models and groups. What the headings do not say is as `subject` has it."""
    for title, (header, *rows) in tables:
        if (
            title.startswith(("Matrix", "Confusion matrix", "The largest gaps", "The cells", "In words"))
            or ", for " in title
        ):
            continue
        for row in (row for row in rows if row):
            labels = [cell for cell in row[:5] if not NUMBER.fullmatch(cell)]
            for column, cell in zip(header, row, strict=False):
                number = NUMBER.fullmatch(cell)
                if number and "." in cell and not OTHERS.search(f"{' '.join(labels[:2])} {column}".lower().strip()):
                    name = _name(title, labels, column, names, subject)
                    scale = 100 if number[3] else 1
                    slack = max(0.5 * 10.0 ** -len(number[2]) / scale, 1e-9)
                    if name and column.lower() not in ("note", "threshold"):
                        yield name, Found(float(number[1]) / scale, slack, number[4])


def _name(title, labels, column, names, subject):
    heads = " | ".join([*labels, column])
    metric = next((name for name in METRICS if re.search(rf"(?:^|\| ){name}\b", heads)), None)
    everything = f"{heads} | {title}".lower()

    def among(choices, text):
        return next((choice for choice in choices if re.search(rf"\b{choice}\b", text.lower())), None)

    of = (
        among(AVERAGES, heads) or among(names["classes"], heads.replace("| No |", "")) or among(names["classes"], title)
    )
    if metric is None or (column == "Value" and title.startswith("Thresholds")):
        return None
    basis = among(BASES, column) or among(BASES, title)
    return (
        metric,
        of if metric in METRICS[2:6] or metric == "NPV" else None,
        among(names["models"], heads) or subject.model,
        among(names["groups"], heads),
        BASES.get(basis, subject.basis),
        tuple(term for term in TERMS if term in everything),
    )
