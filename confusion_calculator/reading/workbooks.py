"""XLSX, XLS and ODS workbooks: finds the sheet that holds a matrix or cases."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path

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
from confusion_calculator.reading import own_exports
from confusion_calculator.reading.grids import GridReader, nothing_found
from confusion_calculator.reading.matrices import BLANKS_NOTE
from confusion_calculator.reading.notes import SHEET_TOO_LARGE, listed
from confusion_calculator.reading.numbers import cell_text, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import ColumnsQuestion, Reading
from confusion_calculator.reading.table import Grid

_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*+><f[^<>]*+>[^<>]*+</f>(?:<v ?/>|<v></v>)?</c>')
_MOST_SHEETS_SEARCHED = 50
_MOST_MERGED_CELLS = 100_000


def read_workbook(path: Path, options: ReadOptions) -> Reading:
    try:
        # Given a path, calamine would go by its extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            reading = _read_book(book, options)
    except PasswordError:
        raise InputError("The workbook is locked with a password. Save a copy without one.") from None
    except CalamineError as fault:
        if "limit exceeded" in str(fault):
            raise TooLargeError(SHEET_TOO_LARGE) from None
        raise InputError(
            "The file is not a workbook that can be read, or it is damaged. Save it again as XLSX or CSV."
        ) from None
    if BLANKS_NOTE in reading.notes and _has_uncalculated_formulas(path):
        raise InputError(
            "The workbook has formulas with no saved results, which would be read as 0. "
            "Open it in a spreadsheet and save it again."
        )
    return reading


def _has_uncalculated_formulas(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as book:
        sheets = (name for name in book.namelist() if name.startswith("xl/worksheets/"))
        return any(_UNCALCULATED.search(book.read(name)) for name in sheets)


def _read_book(book: CalamineWorkbook, options: ReadOptions) -> Reading:
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
    sheets = tuple(sheet.name for sheet in shown or worksheets)
    if options.sheet and options.sheet not in sheets:
        raise InputError(f"There is no sheet called {quoted(options.sheet)}. The sheets are {listed(sheets, 20)}.")
    # A sheet whose names vouch for it wins over an earlier one that merely has a block of numbers.
    outcomes: list[tuple[int, str, Reading | InputError]] = []
    for name in [options.sheet] if options.sheet else sheets[:_MOST_SHEETS_SEARCHED]:
        rank, outcome = _read_sheet(_rows(book, name), name, options)
        outcomes.append((rank, name, outcome))
        if rank == 0:
            break
    if not outcomes:
        raise nothing_found()
    _, name, outcome = min(outcomes, key=lambda found: found[0])
    if isinstance(outcome, Reading):
        note = [f"Of the {len(sheets):,} sheets, {quoted(name)} was read."] * (len(sheets) > 1)
        return replace(outcome, notes=(*note, *outcome.notes), sheets=sheets, sheet=name)
    if isinstance(outcome, ColumnsQuestion):
        outcome.sheets, outcome.sheet = sheets, name
    if len(sheets) > 1:
        outcome.message += f" This is about the sheet {quoted(name)}."
    raise outcome


def _read_sheet(rows: Grid, name: str, options: ReadOptions) -> tuple[int, Reading | InputError]:
    """What a sheet gives, and its rank: the lower, the surer it is that this sheet was meant."""
    if exported := own_exports.from_rows(rows, name):
        return 0, exported
    reader = GridReader(rows, options)
    for rank, attempt in enumerate((reader.by_names, reader.by_shape, reader.as_cases)):
        try:
            if reading := attempt():
                return 3 * rank, reading
        except InputError as fault:
            return 3 * rank + (1 if isinstance(fault, ColumnsQuestion) else 2), fault
    return 9, nothing_found()


def _rows(book: CalamineWorkbook, name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    if sheet.start is None:
        return []
    top, left = sheet.start
    # Labels repeat, and sharing their texts keeps a long sheet small.
    shared: dict[str, str] = {}
    rows = []
    for values in sheet.to_python(preserve_errors=True):
        cells = [value.value if isinstance(value, CellError) else cell_text(value) for value in values]
        rows.append([shared.setdefault(cell, cell) if type(cell) is str else cell for cell in cells])
    # A label merged down over several rows belongs to each of them.
    for (first, column), (last, _) in merged[:_MOST_MERGED_CELLS]:
        if 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            label = rows[first - top][column - left]
            if not is_number(label) or column == left:
                for row in rows[first - top + 1 : last - top + 1]:
                    row[column - left] = row[column - left] or label
    return rows
