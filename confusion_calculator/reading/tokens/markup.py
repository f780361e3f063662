"""Tables written in LaTeX or HTML, as grids."""

import re
from html.parser import HTMLParser
from itertools import dropwhile
from operator import not_

from confusion_calculator.reading.grid import Grid

_WIDEST_SPAN = 120
_MOST_SPANS = 2000
_MOST_CELLS = 40_000

_ARGUMENT = r"\{[^{}]{0,200}\}"
_OPTION = r"(?:\[[^\[\]]{0,40}\])?"
# Commands that only lay out or decorate the table, with their arguments, and comments.
_LATEX_LAYOUT = re.compile(
    rf"\\begin\{{(?:tabular|array|longtable)[x*]?\}}{_OPTION}(?:\{{(?:[^{{}}]|{_ARGUMENT}){{0,400}}\}}){{1,2}}"
    rf"|\\(?:begin|end|cline|hhline|label|caption|cellcolor|rowcolor|color|textcolor|rotatebox){_OPTION}"
    rf"{_ARGUMENT}{_OPTION}"
    rf"|\\cmidrule(?:\(\w{{1,2}}\))?{_ARGUMENT}|\\multirow{_OPTION}{_ARGUMENT}{_ARGUMENT}"
    r"|(?<![\\\d])%.*"
)
_LATEX_SPAN = re.compile(rf"\\multicolumn\{{(\d{{1,3}})\}}{_ARGUMENT}")
_LATEX_CORNER = re.compile(rf"\\(?:diagbox|backslashbox){_OPTION}({_ARGUMENT})({_ARGUMENT})")
_LATEX_SYMBOLS = {"textbackslash": "\\", "backslash": "\\", "textasciitilde": "~", "textasciicircum": "^"}


def latex(text: str) -> list[Grid]:
    """The grid of a LaTeX table, in a list that is empty if the text holds none."""
    if "&" not in text or "\\\\" not in text:
        return []
    if text.count("\\multicolumn") > _MOST_SPANS or text.count("&") + text.count("\\\\") > _MOST_CELLS:
        return []
    start = max(text.find("\\begin{tabular"), 0)
    rows = []
    for line in re.split(rf"\\\\{_OPTION}", _LATEX_LAYOUT.sub("", text[start:])):
        row: list[str] = []
        for cell in re.split(r"(?<!\\)&", line):
            span = _LATEX_SPAN.search(cell)
            row.append(_latex_cell(_LATEX_SPAN.sub("", cell)))
            if span:
                row += [""] * (min(int(span[1]), _WIDEST_SPAN) - 1)
        rows.append(row)
    return [Grid.of(rows, text.count("\n", 0, start) + 1)]


def _latex_cell(cell: str) -> str:
    """A cell's text without LaTeX's commands, braces and escapes."""

    def plain(token: re.Match[str]) -> str:
        if token[1]:
            return _LATEX_SYMBOLS.get(token[1], "")
        if token[0] in ("~", "\\,", "\\ "):
            return " "
        return token[2] or ""

    cell = _LATEX_CORNER.sub(r"\1 / \2", cell)
    return " ".join(re.sub(r"\\([A-Za-z]+)|\\(.)|[{}$~]", plain, cell).split())


class _Tables(HTMLParser):
    """Gathers the rows of all a page's tables.

    A cell that spans rows is repeated, and one that spans columns is padded.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]
        # The text of the open cell, if one is open, and how many columns and rows it spans.
        self._text: list[str] | None = None
        self._spans = (1, 1)
        # For each column that a cell above reaches into: the last row that it covers, and its text.
        self._covered: dict[int, tuple[int, str]] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        if tag in ("table", "tr"):
            self.rows.append([])
        elif tag in ("td", "th"):
            sizes = {key: int(size) for key, size in attrs if size and len(size) < 4 and size.isdecimal()}
            self._text, self._spans = [], (sizes.get("colspan", 1), sizes.get("rowspan", 1))
        elif tag in ("br", "p"):
            self.handle_data(" ")

    def handle_data(self, data: str) -> None:
        if self._text is not None:
            self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        if self._text is None or tag not in ("table", "tr", "td", "th"):
            return
        row, (across, down) = self.rows[-1], self._spans
        while len(row) in self._covered and self._covered[len(row)][0] >= len(self.rows):
            row.append(self._covered[len(row)][1])
        for cell in [" ".join("".join(self._text).split()), *[""] * min(across - 1, _WIDEST_SPAN - len(row))]:
            if down > 1 and len(row) < _WIDEST_SPAN:
                self._covered[len(row)] = len(self.rows) + min(down, _WIDEST_SPAN) - 1, cell
            row.append(cell)
        self._text = None


def html(text: str) -> list[Grid]:
    """The rows of an HTML page's tables as one grid, in a list that is empty for any other text.

    Some tools save such pages under the name of a workbook.
    """
    if not re.match(r"\s*<", text) or not re.search("<tr[ >]", text, re.IGNORECASE):
        return []
    tables = _Tables()
    # The parser takes a marked section that it does not know for a fault of its own.
    tables.feed(text.replace("<![", "<!--[").replace("]>", "]-->"))
    tables.handle_endtag("table")
    return [Grid.of(list(dropwhile(not_, tables.rows)))]
