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
_START = 1000
_SCALAR = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()]{1,100})\)")


def without_scalar_types(text: str) -> str:
    """np.int64(50) as 50."""
    return _SCALAR.sub(r"\1", text)


def is_large_array(text: str) -> bool:
    """Whether a text starts with an array, and has no more rows than a few of the largest."""
    return bool(_OPENING.search(text, endpos=_START)) and text.count("[") <= 5 * MAX_CLASSES


def _cells(text: str) -> list[str] | None:
    cells = re.split(", ?| ", " ".join(text.split()).replace(" ,", ",").removesuffix(","))
    typed = {cell: Typed(cell) for cell in set(cells)}
    return [typed[cell] for cell in cells] if len(cells) > 1 and all(map(is_figure, typed)) else None


def _shaped(found: re.Match[str]) -> list[list[str]]:
    cells = _cells(found["values"] or found["r_values"]) or []
    if "..." in cells:
        raise shortened()
    side = isqrt(len(cells))
    sizes = re.findall(r"\d+", found["rows"] or found["arguments"])
    if side < 2 or side**2 != len(cells) or set(sizes) != {str(side)}:
        return []
    by_row = re.search(r"\b(?:True|TRUE|T)\b", found["flag"] or found["arguments"]) or found["flag"] == "1"
    return [cells[i * side : (i + 1) * side] if by_row else cells[i::side] for i in range(side)]


def _arrays(text: str) -> Iterator[tuple[int, int, list[list[str]]]]:
    """Where each array starts and ends, and its rows."""
    yield from ((*found.span(), _shaped(found)) for found in _FLAT.finditer(text))
    rows: list[list[str]] = []
    start = end = 0
    for found in _INNERMOST.finditer(text):
        # MATLAB and Julia write all rows in one pair of brackets.
        inner = [_cells(line) or [] for line in found[1].split(";") if line.strip()]
        gap = text[end : found.start()]
        if len(inner) != 1 or not inner[0] or not _BETWEEN_ROWS.fullmatch(gap):
            yield start, end, rows
            rows = []
        elif rows and "..." in gap:
            raise shortened()
        start, end = start if rows else found.start(), found.end()
        rows += inner if all(inner) else []
    yield start, end, rows


def grids(text: str) -> Iterator[Grid]:
    text = without_scalar_types(text)
    lines = text.split("\n")
    for start, end, cells in islice((array for array in _arrays(text) if len(array[2]) > 1), MOST_TABLES + 1):
        first, last = (text.count("\n", 0, at) + 1 for at in (start, end))
        rows = [Row(row, min(first + i, len(lines))) for i, row in enumerate(cells)]
        wrapped = {rows[-1].line: last} if last > rows[-1].line else {}
        yield Grid(rows.copy, text=lines, remarks=lines[:1000], wrapped=wrapped, bracketed=True)
