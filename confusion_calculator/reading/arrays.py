"""Arrays in brackets, as numpy, PyTorch, TensorFlow and most languages print or write them."""

import re
from collections.abc import Iterator
from math import isqrt

from confusion_calculator.reading.notes import shortened
from confusion_calculator.reading.numbers import Typed, is_figure
from confusion_calculator.reading.table import Table

_INNERMOST = re.compile(r"[\[({]([^\[\](){}]+)[\])}]")
_BETWEEN_ROWS = re.compile(r"(?:[\s,;)]|- |array\(|tensor\(|list\(|dtype=[\w.]+|\.\.\.)*+")
# A flat list with its shape, as Spark prints and R writes it. Both fill column by column unless a flag is set.
_FLAT = re.compile(
    r"\bDenseMatrix\((?P<rows>\d{1,3}), \d{1,3}, \[(?P<values>[^\[\]]++)\], (?P<flag>\w{1,5})\)"
    r"|\bmatrix\(\s*+c\((?P<r_values>[^()]++)\)(?P<arguments>(?:,\s*+(?:(?:nrow|ncol|byrow) ?= ?)?\w{1,5}){1,3})\s*+\)"
)
_SCALAR = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()]{1,100})\)")


def without_scalar_types(text: str) -> str:
    """np.int64(50) as 50."""
    return _SCALAR.sub(r"\1", text)


def _cells(text: str) -> list[str] | None:
    cells = re.split(r"\s*+,\s*+|\s++", " ".join(text.split()).removesuffix(","))
    return list(map(Typed, cells)) if len(cells) > 1 and all(map(is_figure, cells)) else None


def _shaped(found: re.Match[str]) -> Table | None:
    cells = _cells(found["values"] or found["r_values"]) or []
    if "..." in cells:
        raise shortened()
    side = isqrt(len(cells))
    sizes = re.findall(r"\d+", found["rows"] or found["arguments"])
    if side < 2 or side**2 != len(cells) or set(sizes) != {str(side)}:
        return None
    table = Table([cells[at : at + side] for at in range(0, len(cells), side)])
    by_row = re.search(r"\b(?:True|TRUE|T)\b", found["flag"] or found["arguments"]) or found["flag"] == "1"
    return table if by_row else table.flipped()


def arrays(text: str) -> Iterator[Table]:
    text = without_scalar_types(text)
    yield from filter(None, map(_shaped, _FLAT.finditer(text)))
    rows: list[list[str]] = []
    end = 0
    for found in _INNERMOST.finditer(text):
        cells = None if ";" in found[1] else _cells(found[1])
        gap = text[end : found.start()]
        if cells is None or not _BETWEEN_ROWS.fullmatch(gap):
            if len(rows) > 1:
                yield Table(rows)
            rows = []
        elif rows and "..." in gap:
            raise shortened()
        if cells:
            rows.append(cells)
        elif ";" in found[1]:
            # MATLAB and Julia write all rows in one pair of brackets.
            lines = [_cells(line) for line in found[1].split(";") if line.strip()]
            if len(lines) > 1 and all(lines):
                yield Table([line for line in lines if line])
        end = found.end()
    if len(rows) > 1:
        yield Table(rows)
