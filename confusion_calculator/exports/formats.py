"""The formats. The page's menu, /export.FORMAT, the command and Report.save all offer what is listed here."""

from typing import NamedTuple

from confusion_calculator.core.lazy import loaded
from confusion_calculator.report.report import ReportContent
from confusion_calculator.scenario.display import Display


class Format(NamedTuple):
    """A file format that a report can be written in."""

    name: str
    mimetype: str
    # Its function in this folder, which is imported when it is used.
    writer: str
    # Whether it keeps to the model and threshold as they were given, like the API's reply.
    as_given: bool = False

    def write(self, report: ReportContent, display: Display) -> str | bytes:
        """The report in this format."""
        written: str | bytes = loaded("exports", self.writer)(report if self.as_given else report.shown, display)
        return written


def as_bytes(written: str | bytes) -> bytes:
    """A written report as bytes, in UTF-8 if it is text."""
    return written if isinstance(written, bytes) else written.encode()


FORMATS = {
    "xlsx": Format(
        "Excel workbook", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "sheets.xlsx"
    ),
    "csv": Format("CSV", "text/csv", "sheets.csv_file"),
    "html": Format("HTML report", "text/html", "pages.html"),
    "md": Format("Markdown", "text/markdown", "markdown.markdown"),
    "tex": Format("LaTeX", "text/x-tex", "latex.latex"),
    "json": Format("JSON", "application/json", "json_file.json_file", as_given=True),
    "svg": Format("SVG heat map", "image/svg+xml", "pictures.svg"),
}
