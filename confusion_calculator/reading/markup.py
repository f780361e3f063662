"""Tables written in LaTeX or HTML, as grids."""

import re
from html import unescape

from confusion_calculator.reading.table import Grid

_WIDEST_SPAN = 120
_MOST_SPANS = 2000
_MOST_CELLS = 40_000

_ARGUMENT = r"\{[^{}]{0,200}\}"
_OPTION = r"(?:\[[^\[\]]{0,40}\])?"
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


def latex(text: str) -> Grid | None:
    if "&" not in text or "\\\\" not in text:
        return None
    if text.count("\\multicolumn") > _MOST_SPANS or text.count("&") + text.count("\\\\") > _MOST_CELLS:
        return None
    start = max(text.find("\\begin{tabular"), 0)
    rows = []
    for line in re.split(rf"\\\\{_OPTION}", _LATEX_LAYOUT.sub("", text[start:])):
        row: list[str] = []
        for cell in re.split(r"(?<!\\)&", line):
            span = _LATEX_SPAN.search(cell)
            row.append(_latex_cell(_LATEX_SPAN.sub("", cell)))
            row += [""] * (min(int(span[1]), _WIDEST_SPAN) - 1 if span else 0)
        rows.append(row)
    return rows


def _latex_cell(cell: str) -> str:
    def plain(found: re.Match[str]) -> str:
        if found[1]:
            return _LATEX_SYMBOLS.get(found[1], "")
        return " " if found[0] in ("~", "\\,", "\\ ") else found[2] or ""

    cell = _LATEX_CORNER.sub(r"\1 / \2", cell)
    return " ".join(re.sub(r"\\([A-Za-z]+)|\\(.)|[{}$~]", plain, cell).split())


_TAG = re.compile(r"<(/?)([A-Za-z][\w:]{0,20})([^<>]*+)>")
_SPAN = re.compile(r"""(col|row)span=["']?(\d{1,3})""", re.IGNORECASE)


def html(text: str) -> Grid | None:
    """The rows of a page's tables. Some tools save these under the name of a workbook."""
    if not re.match(r"\s*<", text) or not re.search("<tr[ >]", text, re.IGNORECASE):
        return None
    if len(_SPAN.findall(text)) > _MOST_SPANS:
        return None
    rows: list[list[str]] = [[]]
    # For each column that a cell above reaches into: the last row that it covers, and its text.
    covered: dict[int, tuple[int, str]] = {}
    opened: re.Match[str] | None = None
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if name not in ("table", "tr", "td", "th"):
            continue
        if opened:
            row = rows[-1]
            while len(row) in covered and covered[len(row)][0] >= len(rows):
                row.append(covered[len(row)][1])
            spans = {kind.lower(): min(int(size), _WIDEST_SPAN) for kind, size in _SPAN.findall(opened[3])}
            inner = _TAG.sub(lambda found: " " * (found[2] in ("br", "p")), text[opened.end() : tag.start()])
            for k in range(max(spans.get("col", 1), 1)):
                cell = "" if k else " ".join(unescape(inner).split())
                if len(row) < _WIDEST_SPAN:
                    covered[len(row)] = len(rows) + spans.get("row", 1) - 1, cell
                row.append(cell)
        opened = tag if name in ("td", "th") and not tag[1] else None
        if name in ("table", "tr") and not tag[1]:
            rows.append([])
    return rows
