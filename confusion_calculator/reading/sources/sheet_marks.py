"""What a workbook says of a sheet beyond its values: its extent, its hidden rows, and formulas without a result."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading.sources.packed import XLS_SIGNATURE

# A sheet may span so many cells whatever the size of its file.
FEW_CELLS = 8_000_000


@dataclass
class SheetMarks:
    """A sheet's hidden rows, its formulas without a result, and its extent."""

    hidden_lines: set[int] = field(default_factory=set)
    # Each as its line, and its column counted from 0.
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    # How many cells the rectangle around its values has. It is 0 if they are few, or unknown until the sheet is loaded.
    cells: int = 0


def marks_of(file: IO[bytes], sheet: str) -> SheetMarks:
    """The marks of one sheet of an XLSX, ODS or XLS workbook."""
    file.seek(0)
    if file.read(4) == XLS_SIGNATURE:
        return _of_xls(file, sheet)
    book = zipfile.ZipFile(file)
    try:
        return _of_ods(book, sheet) if "content.xml" in book.namelist() else _of_xlsx(book, sheet)
    except (KeyError, ParseError, ValueError):
        # The values were read, so these are parts that the workbook does without.
        return SheetMarks()


def _elements(book: zipfile.ZipFile, part: str, *tags: str) -> Iterator[tuple[str, dict[str, str], Element]]:
    """Each element with one of these tags in a part of the workbook, as it closes: its tag, its attributes, and itself.

    The tag and the attributes' names come without their namespaces.
    """
    for _, element in iterparse(book.open(part)):
        if (tag := element.tag.rpartition("}")[2]) in tags:
            yield tag, {key.rpartition("}")[2]: value for key, value in element.items()}, element
            element.clear()


def _of_xlsx(book: zipfile.ZipFile, sheet: str) -> SheetMarks:
    listed = [entry for _, entry, _ in _elements(book, "xl/workbook.xml", "sheet", "calcPr")]
    targets = {
        link["Id"]: link["Target"] for _, link, _ in _elements(book, "xl/_rels/workbook.xml.rels", "Relationship")
    }
    target = targets[{entry.get("name"): entry.get("id", "") for entry in listed}[sheet]]
    part = target[1:] if target.startswith("/") else f"xl/{target}"
    data = book.read(part)
    marks = SheetMarks(cells=_cells_around(data))
    # A sheet with no hidden rows and no formulas need not be parsed.
    if not re.search(rb"""hidden=["'][1t]|[<:]f[ >]""", data):
        return marks
    line, results = 0, {}
    for _, row, element in _elements(book, part, "row"):
        line = int(row.get("r", line + 1))
        if row.get("hidden") in ("1", "true"):
            marks.hidden_lines.add(line)
        for place, cell in enumerate(element):
            parts = {child.tag.rpartition("}")[2]: child.text or "" for child in cell}
            if "f" in parts and (parts.get("v") or cell.get("t") != "str"):
                results[line, _column(cell.get("r", ""), place)] = parts.get("v", "")
    # A script stores no result, or 0 for every formula and a request to calculate them when the file is opened.
    requested = any(entry.get("fullCalcOnLoad") in ("1", "true") for entry in listed)
    pending = requested and set(results.values()) <= {"", "0"}
    marks.uncalculated = [cell for cell, result in results.items() if pending or not result]
    return marks


def _cells_around(sheet: bytes) -> int:
    """How many cells the rectangle around a sheet's values has, or 0 if the sheet says that it is small."""
    stated = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"', sheet[:10_000])
    if stated and (_column(stated[1].decode(), 0) + 1) * int(stated[2]) < FEW_CELLS:
        return 0
    # The stated size includes cells that have only a format. Their tags close at once, so this passes over them.
    filled = re.findall(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>/]*>', sheet)
    columns = [_column(letters.decode(), 0) for letters in {letters for letters, _ in filled}]
    return (max(columns) - min(columns) + 1) * (int(filled[-1][1]) - int(filled[0][1]) + 1) if filled else 0


def _column(reference: str, place: int) -> int:
    """The column, from 0, of a reference such as "AB12". It is `place` if the reference has no letters."""
    number = 0
    for letter in reference.rstrip("0123456789"):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1 if number else place


def _of_ods(book: zipfile.ZipFile, sheet: str) -> SheetMarks:
    hidden: list[range] = []
    line = 1
    for tag, entry, _ in _elements(book, "content.xml", "table", "table-row"):
        if tag == "table-row":
            rows = range(line, line + min(int(entry.get("number-rows-repeated", 1)), 2**20))
            if entry.get("visibility", "visible") != "visible":
                hidden.append(rows)
            line = rows.stop
        elif entry.get("name") == sheet:
            return SheetMarks({number for rows in hidden for number in rows})
        else:
            hidden, line = [], 1
    return SheetMarks()


def _of_xls(file: IO[bytes], sheet: str) -> SheetMarks:
    import xlrd

    file.seek(0)
    opened = partial(xlrd.open_workbook, formatting_info=True, on_demand=True, logfile=io.StringIO())
    try:
        with opened(file_contents=file.read()) as book:
            return SheetMarks({i + 1 for i, row in book.sheet_by_name(sheet).rowinfo_map.items() if row.hidden})
    except MemoryError:
        raise
    # xlrd meets damage with faults of every kind.
    except Exception:
        raise InputError("The workbook is damaged. Save it again, or save it as CSV.") from None
