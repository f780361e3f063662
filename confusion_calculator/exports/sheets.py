"""CSV, tab-separated text for the clipboard, and the Excel workbook."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from functools import cache
from typing import Any

from confusion_calculator.answers.sheets import Number, Sheet, SheetCell
from confusion_calculator.codecs import link
from confusion_calculator.core.escapes import LINK_SHEET, link_lines, to_sheet
from confusion_calculator.exports.pictures import shade
from confusion_calculator.exports.tables import data_tables
from confusion_calculator.report.dates import date_of_writing
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display

# Excel shows fifteen digits of a number and turns the rest into zeros.
_LONGEST_NUMBER = 10**15
_WIDEST_COLUMN = 100
# A workbook must say when it was made. This is the first day that a zip file can name.
_NO_DATE = date(1980, 1, 1)


def delimited(tables: Iterable[Sheet], separator: str) -> str:
    """The tables as separated text, each under its title, with an empty row between them."""
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC if separator == "," else csv.QUOTE_MINIMAL
    )
    for i, table in enumerate(tables):
        rows = [*([[]] if i else []), [table.title], table.header, *table.rows]
        writer.writerows([_plain(cell) for cell in row] for row in rows)
    return text.getvalue()


def _plain(cell: SheetCell) -> str | float:
    if isinstance(cell, Number):
        return cell.value
    return cell if isinstance(cell, int) else to_sheet(cell or "")


def _with_link(report: ReportContent) -> Iterator[Sheet]:
    yield from data_tables(report)
    if lines := link_lines(link.carried(report.results.scenario)):
        yield Sheet(LINK_SHEET, "For importing this file again", ["Settings and counts"], [[line] for line in lines])


def csv_file(report: ReportContent, _display: Display) -> bytes:
    """The report as CSV. It has a byte-order mark, without which Excel reads it in the system's own code page."""
    return delimited(_with_link(report), ",").encode("utf-8-sig")


def xlsx(report: ReportContent, _display: Display) -> bytes:
    """The report as an Excel workbook, with a sheet for each table."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        day = date_of_writing(repeatable=report.repeatable) or _NO_DATE
        book.set_properties({"title": report.title, "created": datetime.combine(day, time())})

        @cache
        def style(**properties: Any) -> Any:
            return book.add_format({"valign": "top", **properties})

        for table in _with_link(report):
            _write_sheet(book.add_worksheet(table.name), table, style)
    return file.getvalue()


def _write_sheet(sheet: Any, table: Sheet, style: Any) -> None:
    sheet.write_string(0, 0, table.title, style(bold=True, font_size=13))
    for j, name in enumerate(table.header):
        numeric = any(isinstance(row[j], int | Number) for row in table.rows if j < len(row))
        _write_text(
            sheet,
            1,
            j,
            name,
            style(bold=True, bottom=1, align="right" if numeric else "left", indent=int(j and not numeric)),
        )
        texts = [name, *(f"{row[j]}" for row in table.rows if j < len(row) and isinstance(row[j], str | int))]
        sheet.set_column(j, j, min(max(10, *(len(text) * 1.15 + 2 for text in texts)), _WIDEST_COLUMN))
    levels = table.shades
    for i, row in enumerate(table.rows):
        if (longest := max(len(str(cell)) for cell in row)) > _WIDEST_COLUMN and table.name != LINK_SHEET:
            # Not every spreadsheet makes room for wrapped text by itself.
            sheet.set_row(i + 2, min(15 * (longest // (_WIDEST_COLUMN - 10) + 1), 400))
        for j, cell in enumerate(row):
            fill = {"bg_color": shade(levels[i][j - 1], right=i == j - 1), "bold": i == j - 1} if levels and j else {}
            if isinstance(cell, Number):
                sheet.write_number(i + 2, j, cell.value, style(num_format=_number_format(cell)))
            elif isinstance(cell, int) and cell < _LONGEST_NUMBER:
                sheet.write_number(i + 2, j, cell, style(num_format="#,##0", **fill))
            elif cell is not None:
                _write_text(
                    sheet,
                    i + 2,
                    j,
                    str(cell),
                    style(text_wrap=len(str(cell)) > _WIDEST_COLUMN, indent=min(j, 1), **fill),
                )
    sheet.freeze_panes(2, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text markup and writes it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _number_format(number: Number) -> str:
    """Excel's format for a number, with enough digits that it never shows 0 or 100% for something that is not."""
    size = abs(number.value)
    if number.style == "ratio":
        if 0 < size < 0.001:
            return "0.00E+00"
        return "#,##0" if size >= 100 else "0.000"
    digits = next((n for n in range(3, 16) if size in (0, 1) or round(size, n) not in (0, 1)), 15)
    return f"0.{'0' * (digits - 2)}%" if number.style == "percent" else f"0.{'0' * digits}"
