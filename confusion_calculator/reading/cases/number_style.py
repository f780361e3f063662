"""Reads a column as numbers, in the notation that its first rows show."""

import math
import re
from collections.abc import Iterable

import numpy as np

from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.numbers import DASHES, Notation
from confusion_calculator.tables.cells import TextCells
from confusion_calculator.tables.column import Column, Values, coded, widened
from confusion_calculator.tables.rows import Typed

_DECIMAL_COMMA = re.compile(r"[-+−]?(?:0,\d+|[\d.]+,(?:\d{1,2}|\d{4,}|\d+[eE][-+]?\d+)) ?%?")
_INFINITY = re.compile(r"[-+−]?(?:inf|infinity|∞)", re.IGNORECASE)
# Reading this many numbers one by one takes less time than loading the faster parser.
_FEWEST_IN_BULK = 3000
_LONGEST_PLAIN_NUMBER = 32


class NumberStyle:
    """How a column's numbers are written, as a sample of its cells tells."""

    def __init__(self, sample: Iterable[str]) -> None:
        cells = [cell for cell in sample if not isinstance(cell, Typed)]
        self.notation = Notation(decimal_comma=any(map(_DECIMAL_COMMA.fullmatch, cells)))
        self.percent = any(cell.endswith("%") for cell in cells)

    def number(self, cell: str) -> float | None:
        """A cell's number, or None if it has none. Infinity is a number, since it is the logit of a certainty."""
        if _INFINITY.fullmatch(cell):
            return -math.inf if cell[0] in "-−" else math.inf
        value = None if not cell or cell in DASHES else self.notation.value(cell)
        return None if value is None else float(value)

    def numbers(self, values: Values) -> Floats:
        """Each row's number, or NaN where it has none."""
        if isinstance(values, np.ndarray):
            return widened(values)
        if isinstance(values, Column):
            return values.mapped(self.numbers(TextCells.of(values.values)))
        numbers = self._plain(values) if len(values) > _FEWEST_IN_BULK else np.full(len(values), np.nan)
        if len(rest := np.flatnonzero(np.isnan(numbers))):
            unparsed = coded(values.take(rest))
            numbers[rest] = unparsed.mapped(np.array(list(map(self.number, unparsed.values)), dtype=float))
        return numbers

    def _plain(self, cells: TextCells) -> Floats:
        """Parse plain numbers in bulk. Any other cell gives NaN."""
        from confusion_calculator.tables.arrow import parsed

        if self.percent:
            cells = cells.less(0, (cells.byte(-1) == ord("%")) & (cells.sizes > 0))
        texts = cells.fixed(_LONGEST_PLAIN_NUMBER)
        texts[cells.sizes > _LONGEST_PLAIN_NUMBER] = b""
        if self.notation.decimal_comma:
            codes = texts.view(np.uint8)
            points, commas = codes == ord("."), codes == ord(",")
            codes[points], codes[commas] = ord(","), ord(".")
        return parsed(texts)
