"""XLSX, XLS and ODS workbooks: each sheet is a grid, and the first with the surest evidence is read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.core.escapes import LINK_SHEET
from confusion_calculator.core.names import folded
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import stored
from confusion_calculator.reading.cases.table import plain_table
from confusion_calculator.reading.decide import candidates, decide, surviving
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.messages import SHEET_TOO_LARGE
from confusion_calculator.reading.numbers import UNCALCULATED, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Candidate, Choice, Evidence, Question, Reading, Refusal, Sheets
from confusion_calculator.reading.sources.sheet_marks import FEW_CELLS, marks_of
from confusion_calculator.tables.rows import Row, cell_text

_MOST_SHEETS_SEARCHED = 50
_MOST_MERGED_CELLS = 100_000
# How many cells a sheet may span, beyond FEW_CELLS, for each byte of its file.
_CELLS_FOR_A_BYTE = 4


def read(file: IO[bytes], options: ReadOptions) -> Reading:
    """The reading of a workbook: of the sheet that the user named, or else of the first with the surest evidence."""
    with _opened(file) as book:
        sheets, wanted = _sheets_of(book), "".join(options.sheet[-1:])
        # Sheets rank by evidence, with all from HEADED up as equal, and then by whether they give a matrix.
        best_rank, best_name = (0, False), wanted
        best_candidates: list[Candidate] = []
        for name in _searched(sheets, wanted):
            grid = _grid(book, file, name)
            if reading := stored.from_rows(grid.rows, name):
                last = _grid(book, file, LINK_SHEET) if LINK_SHEET in sheets else grid
                reading = stored.with_link(reading, "\n".join(row[0] for row in last.rows))
                return replace(reading, sheets=(Sheets(sheets, name),))
            sheet_candidates = candidates([grid], options)
            for candidate in surviving(sheet_candidates):
                rank = min(candidate.evidence, Evidence.HEADED), isinstance(candidate.outcome, Reading)
                if rank > best_rank:
                    best_rank, best_name, best_candidates = rank, name, sheet_candidates
            if best_rank == (Evidence.HEADED, True):
                break
        return _read_sheet(best_candidates, Sheets(sheets, best_name), options)


def table_in(file: IO[bytes], wanted: str, *, optional: bool) -> tuple[Grid, Sheets]:
    """The sheet to join, where a workbook is one of two files: the `wanted` one, or else the longest.

    Other sheets that share a column's name with it are listed as its rivals. With `optional`, a wanted sheet that the
    workbook lacks is no fault, since the other file may have it.
    """
    with _opened(file) as book:
        sheets = _sheets_of(book)
        names = _searched(sheets, "" if optional and wanted not in sheets else wanted)
        grids = sorted(((name, _grid(book, file, name)) for name in names), key=lambda entry: -len(entry[1].rows))
    headers = [{folded(cell) for cell in plain_table(grid).header if cell} for _, grid in grids if len(grid.rows) > 1]
    rivals = tuple(name for (name, _), header in zip(grids, headers, strict=False) if header & headers[0])
    name, grid = grids[0] if grids else ("", Grid.of([]))
    return grid, Sheets(sheets, name, rivals=rivals[1:])


def _searched(sheets: tuple[str, ...], wanted: str) -> tuple[str, ...]:
    """The sheets to look in: the wanted one, or else the first of them all."""
    if wanted and wanted not in sheets:
        raise InputError(f"There is no sheet called {quoted(wanted)}. The sheets are {listed(sheets, 20)}.")
    return (wanted,) if wanted else sheets[:_MOST_SHEETS_SEARCHED]


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[CalamineWorkbook]:
    """Open a workbook, and turn the parser's errors into InputErrors."""
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            yield book
    except PasswordError:
        raise InputError("The workbook is locked with a password. Save a copy without one.") from None
    except CalamineError as fault:
        if "limit exceeded" in str(fault):
            raise TooLargeError(SHEET_TOO_LARGE) from None
        raise InputError(
            "The file is not a workbook that can be read, or it is damaged. Save it again as XLSX or CSV."
        ) from None


def _sheets_of(book: CalamineWorkbook) -> tuple[str, ...]:
    """The names of the visible worksheets, or of all worksheets if none is visible."""
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    return tuple(sheet.name for sheet in visible or worksheets)


def _read_sheet(sheet_candidates: list[Candidate], sheets: Sheets, options: ReadOptions) -> Reading:
    """Decide among the chosen sheet's candidates. Of several sheets, a refusal offers the others."""
    name = sheets.chosen
    several = len(sheets.names) > 1
    try:
        reading = decide(sheet_candidates, options)
    except InputError as fault:
        if (isinstance(fault, Refusal) or not isinstance(fault, Question)) and several and name:
            choices = [
                Choice(f"Read the sheet {quoted(other)}", {"sheet": other})
                for other in sheets.names[:12]
                if other != name
            ]
            fault = Question(fault.message, choices, getattr(fault, "columns", None))
        if isinstance(fault, Question):
            fault.sheets = (sheets,)
            if several:
                fault.message += f" This is about the sheet {quoted(name)}."
        raise fault from None
    notes = [f"Of the {len(sheets.names):,} sheets, {quoted(name)} was read."] if several else []
    return replace(reading, notes=(*notes, *reading.notes), sheets=(sheets,))


def _grid(book: CalamineWorkbook, file: IO[bytes], name: str) -> Grid:
    """A sheet as a grid, with its merged labels filled down and its uncalculated formulas marked."""
    marks = marks_of(file, name)
    _check_extent(marks.cells, file)
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    _check_extent(sheet.height * sheet.width, file)
    top, left = sheet.start or (0, 0)
    # Labels repeat, and sharing their texts keeps a long sheet small.
    shared: dict[str, str] = {}
    rows: list[Row] = []
    for values in sheet.to_python(preserve_errors=True):
        cells = [value.value if isinstance(value, CellError) else cell_text(value) for value in values]
        cells = [shared.setdefault(cell, cell) if type(cell) is str else cell for cell in cells]
        rows.append(Row(cells, top + len(rows) + 1))
    # A label merged down over several rows belongs to each of them.
    for (first, column), (last, _) in merged[:_MOST_MERGED_CELLS]:
        if 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            label = rows[first - top][column - left]
            if not is_number(label) or column == left:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = row[column - left] or label
    for line, column in marks.uncalculated:
        if 0 < line - top <= len(rows) and 0 <= column - left < len(rows[0]):
            rows[line - top - 1][column - left] = UNCALCULATED
    return Grid([row for row in rows if any(row)].copy, hidden_lines=frozenset(marks.hidden_lines))


def _check_extent(cells: int, file: IO[bytes]) -> None:
    """Refuse a sheet that is vast and nearly all blank, since each blank cell takes memory too."""
    if cells > FEW_CELLS + _CELLS_FOR_A_BYTE * file.seek(0, os.SEEK_END):
        raise TooLargeError(SHEET_TOO_LARGE)
