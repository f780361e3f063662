"""Reads our own exports, whose names are taken exactly: a class may be called Total, or 1 beside 1.0."""

import csv
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Any

import msgspec

from confusion_calculator.core.cases import Cases
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.escapes import (
    ALLOWED_FOR,
    BEYOND_COUNTS,
    CORNER,
    NO_ANSWER_COLUMN,
    export_title,
    from_latex,
    from_markdown,
    from_sheet,
    link_in,
)
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.queries import parse_query
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_count, parse_counts
from confusion_calculator.reading.numbers import Notation
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.tokens.records import is_rows, is_scalars
from confusion_calculator.tables.rows import cell_text

_TITLE = re.compile(re.escape(export_title(0)).replace("0", "([0-9]{1,4})"))
_MADE_WITH = re.compile(r"Made\swith:\sconfusion-calculator\s\d")
_PRINTED_HEADER = re.compile(f"^{CORNER}  ", re.MULTILINE)
_JSON_START = re.compile(r'\s*\{\s*"(?:format|labels|counts)"')
# The title comes first, or after LaTeX's preamble.
_TITLE_WITHIN = 1000
_LINES_AROUND_MATRIX = 90


def from_text(text: str) -> Reading | None:
    """The reading of one of our exports or printed reports. None for JSON and for any other text."""
    if _JSON_START.match(text):
        _check_whole(text)
    title = _TITLE.search(text, endpos=_TITLE_WITHIN)
    if text.lstrip().startswith(("{", "[")):
        return None
    if not title:
        return _printed(text)
    if CORNER in text and not text.startswith("<!doctype"):
        reading = _matrix_after(title, text)
        return reading and with_link(reading, text)
    if text[: title.start()].endswith("<!-- "):
        return _packed(link_in(text))
    return None


def _printed(text: str) -> Reading | None:
    """The reading of the command's printed report, in which two spaces part the columns.

    None for a log of several reports, which is left to the general rules.
    """
    if _PRINTED_HEADER.search(text) and any(f"\n{mark}" in text for mark in (ALLOWED_FOR, BEYOND_COUNTS)):
        raise InputError(
            "This printed report rests on unanswered cases or a design, which its counts do not show. Import the file "
            "that it was made from or an export, or give only the rows of its matrix."
        )
    if len(_MADE_WITH.findall(text)) != 1 or not (header := _PRINTED_HEADER.search(text)):
        return None
    rows = [re.split("  +", line.rstrip()) for line in text[header.start() :].split("\n", MAX_CLASSES + 1)[:-1]]
    size = len(list(takewhile(lambda row: len(row) == len(rows[0]), rows[1:])))
    return _exactly(rows, size, str)


def _packed(link: str | None) -> Reading:
    """The reading of the link in an HTML report, or in a Markdown one whose matrix was too large for a comment."""
    query = parse_query(link or "")
    if "row" not in query:
        raise InputError("This report was shortened, and no longer holds its matrix. Import the JSON export.")
    return Reading(Run.of(Matrix.of(list(map(parse_counts, query["row"])), query.get("label"))), link=link)


def with_link(reading: Reading, text: str) -> Reading:
    """The reading, with the link that an export's last lines carry."""
    return replace(reading, link=link_in(text))


def _check_whole(text: str) -> None:
    """Refuse JSON that was cut short. What is left of an export can hold its counts, and pass for a bare matrix."""
    try:
        msgspec.json.decode(text.encode(errors="replace"), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError) as fault:
        if "truncated" in str(fault) or not ("trailing characters" in str(fault) or text.rstrip().endswith("}")):
            raise InputError("This JSON was cut short: a bracket is never closed. Export or copy it again.") from None


def _matrix_after(title: re.Match[str], text: str) -> Reading | None:
    """The reading of the table under an export's title: in Markdown, LaTeX, CSV or TSV."""
    lines = text[title.end() :].split("\n", MAX_CLASSES + _LINES_AROUND_MATRIX)[1 : MAX_CLASSES + _LINES_AROUND_MATRIX]
    header = next((line.rstrip("\r") for line in lines if CORNER in line), "")
    size = int(title[1])
    if header.startswith("|"):
        rows = [_cells(line.strip()[1:], "|") for line in lines if line.startswith("|")]
        return _exactly(rows[:1] + rows[2:], size, from_markdown)
    if header.endswith(r" \\"):
        return _exactly([_cells(line.rstrip()[:-2], "&") for line in lines if " & " in line], size, from_latex)
    # A spreadsheet may have saved it again with its own separator.
    separator = re.search(f'{CORNER}"?([,;\t])', header)
    try:
        return _exactly(list(csv.reader(lines, delimiter=separator[1])), size, from_sheet) if separator else None
    except csv.Error:
        return None


def from_rows(rows: Sequence[Sequence[str]], sheet: str) -> Reading | None:
    """The reading of a workbook's sheet that starts with the title of our exports. None for any other."""
    title = _TITLE.match(rows[0][0]) if rows and rows[0] else None
    if not title:
        return None
    # On any other sheet than our own, the cells came from the CSV or the clipboard.
    return _exactly(rows[1:], int(title[1]), str if sheet == "Matrix" else from_sheet)


def from_json(document: Any) -> Reading | None:
    """The reading of our own JSON: a report, a request or the reply to a read. None for any other value.

    Its rows are actual, and nothing is a total.
    """
    if not isinstance(document, dict) or "labels" not in document or "counts" not in document:
        return None
    labels, counts, unanswered = document["labels"], document["counts"], document.get("unanswered") or ()
    if not is_rows(counts) or not is_scalars(labels or ()):
        raise InputError('In the JSON, "labels" must be a list of names and "counts" a list of rows of counts.')
    check_size(len(counts), None)
    if not is_scalars(unanswered) or len(unanswered) not in (0, len(counts)):
        raise InputError('In the JSON, "unanswered" must be a list with a count for each class.')
    rows = [
        [_count(cell, f"row {i + 1}, column {j + 1}") for j, cell in enumerate(row)] for i, row in enumerate(counts)
    ]
    unanswered = tuple(_count(cell, "“unanswered”") for cell in unanswered)
    link, positive = (text if type(text := document.get(key)) is str else None for key in ("link", "positive"))
    matrix = Matrix.of(rows, None if labels is None else [str(cell_text(label)) for label in labels])
    unlabelled = max(_count(document.get("skipped") or 0, "“skipped”") - sum(unanswered), 0)
    return Reading(
        Run(replace(Cases.of(matrix, unanswered), origin=Origin(unlabelled=unlabelled))),
        named=labels is not None,
        link=link,
        # A link says whether its positive class was chosen, or only stood first.
        positive=None if link else positive,
    )


def _count(cell: Any, place: str) -> int:
    return Notation().require_count(cell_text(cell) or "null", place)


def _cells(line: str, separator: str) -> list[str]:
    """Cut a line of Markdown or LaTeX at each separator that has no backslash before it."""
    cuts = [-1, *(mark.start() for mark in re.finditer(rf"\\.|[{separator}]", line) if mark[0] == separator), len(line)]
    return [line[start + 1 : stop].strip() for start, stop in pairwise(cuts)]


def _exactly(rows: Sequence[Sequence[str]], size: int, unescape: Callable[[str], str]) -> Reading | None:
    """The reading of a header and `size` rows as we export them.

    None if someone has changed the table's shape, which leaves it to the general rules.
    """
    header, *body = [*rows[: size + 1]] or [[]]
    end = size + 1
    if NO_ANSWER_COLUMN in header[end : end + 1]:
        end += 1
    if len(body) != size or any(len(row) < end or any(row[end:]) for row in (header, *body)):
        return None
    names = list(header[1 : size + 1])
    if not names or header[0] != CORNER or [row[0] for row in body] != names:
        return None
    try:
        counts = [[parse_count(cell) for cell in row[1:end]] for row in body]
        matrix = Matrix.of([row[:size] for row in counts], [unescape(name) for name in names])
    except InputError:
        return None
    return Reading(Run.of(matrix, tuple(cases for row in counts for cases in row[size:])))
