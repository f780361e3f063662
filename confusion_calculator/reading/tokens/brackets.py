"""Arrays in brackets, as numpy, PyTorch, TensorFlow and most languages print or write them."""

import re
from collections.abc import Iterator
from itertools import islice
from math import isqrt

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.grid import MOST_TABLES, Grid
from confusion_calculator.reading.messages import shortened
from confusion_calculator.reading.numbers import is_figure
from confusion_calculator.tables.rows import Row, Typed

_INNERMOST = re.compile(r"[\[({]([^\[\](){}]+)[\])}]")
_BETWEEN_ROWS = re.compile(r"(?:[\s,;)]|- |array\(|tensor\(|list\(|dtype=[\w.]+|\.\.\.)*+")
# A flat list with its shape, as Spark prints and R writes it. Both fill column by column unless a flag is set.
_FLAT = re.compile(
    r"\bDenseMatrix\((?P<rows>\d{1,3}), \d{1,3}, \[(?P<values>[^\[\]]++)\], (?P<flag>\w{1,5})\)"
    r"|\bmatrix\(\s*+c\((?P<r_values>[^()]++)\)(?P<arguments>(?:,\s*+(?:(?:nrow|ncol|byrow) ?= ?)?\w{1,5}){1,3})\s*+\)"
)
_OPENING = re.compile(r"^[\w =]{0,60}\(?\[\[ *\d", re.MULTILINE)
# A large array must open within this many characters.
_START = 1000
_SCALAR = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()]{1,100})\)")


def without_scalar_types(text: str) -> str:
    """The text with numpy's scalars written plainly, so that "np.int64(50)" becomes "50"."""
    return _SCALAR.sub(r"\1", text)


def is_large_array(text: str) -> bool:
    """Whether a text starts with an array, and has no more rows than a few of the largest."""
    return bool(_OPENING.search(text, endpos=_START)) and text.count("[") <= 5 * MAX_CLASSES


def _cells(text: str) -> list[str] | None:
    """The figures between one pair of brackets. None unless there are several, and nothing else."""
    cells = re.split(", ?| ", " ".join(text.split()).replace(" ,", ",").removesuffix(","))
    typed = {cell: Typed(cell) for cell in set(cells)}
    return [typed[cell] for cell in cells] if len(cells) > 1 and all(map(is_figure, typed)) else None


def _shaped(match: re.Match[str]) -> list[list[str]]:
    """The rows of a flat list with a stated shape, as in "matrix(c(50, 5, 10, 85), 2)". Empty unless it is square."""
    cells = _cells(match["values"] or match["r_values"]) or []
    if "..." in cells:
        raise shortened()
    side = isqrt(len(cells))
    sizes = re.findall(r"\d+", match["rows"] or match["arguments"])
    if side < 2 or side**2 != len(cells) or set(sizes) != {str(side)}:
        return []
    by_row = re.search(r"\b(?:True|TRUE|T)\b", match["flag"] or match["arguments"]) or match["flag"] == "1"
    return [cells[i * side : (i + 1) * side] if by_row else cells[i::side] for i in range(side)]


def _arrays(text: str) -> Iterator[tuple[int, int, list[list[str]]]]:
    """Where each array starts and ends, and its rows."""
    yield from ((*match.span(), _shaped(match)) for match in _FLAT.finditer(text))
    rows: list[list[str]] = []
    start = end = 0
    for match in _INNERMOST.finditer(text):
        # MATLAB and Julia write all rows in one pair of brackets.
        inner = [_cells(line) or [] for line in match[1].split(";") if line.strip()]
        gap = text[end : match.start()]
        if len(inner) != 1 or not inner[0] or not _BETWEEN_ROWS.fullmatch(gap):
            yield start, end, rows
            rows = []
        elif rows and "..." in gap:
            raise shortened()
        if not rows:
            start = match.start()
        end = match.end()
        if all(inner):
            rows += inner
    yield start, end, rows


def grids(text: str) -> Iterator[Grid]:
    """A grid for each array in the text that has more than one row."""
    text = without_scalar_types(text)
    lines = text.split("\n")
    for start, end, cells in islice((array for array in _arrays(text) if len(array[2]) > 1), MOST_TABLES + 1):
        first, last = (text.count("\n", 0, at) + 1 for at in (start, end))
        rows = [Row(row, min(first + i, len(lines))) for i, row in enumerate(cells)]
        wrapped = {rows[-1].line: last} if last > rows[-1].line else {}
        yield Grid(rows.copy, text=lines, remarks=lines[:1000], wrapped=wrapped, bracketed=True)
