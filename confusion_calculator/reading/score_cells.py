"""Gathers the scores in a table's rows, so that the rows can be counted by their other cells."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.numbers import DASHES, Style, Typed

Key = tuple[str, ...]
# Stands in a key for a score that was gathered. No cell has a line break at its start.
SCORED = "\nscored"
_DECIMAL_COMMA = re.compile(r"[-+−]?(?:0,\d+|[\d.]+,(?:\d{1,2}|\d{4,}|\d+[eE][-+]?\d+)) ?%?")


class ScoreCells:
    """A key's scores, of one model or of two, follow its actual label. `sample` tells how they are written."""

    def __init__(self, models: int, sample: Iterable[str]) -> None:
        cells = [cell for cell in sample if not isinstance(cell, Typed)]
        self.places = range(1, 1 + models)
        self.style = Style(decimal_comma=any(map(_DECIMAL_COMMA.fullmatch, cells)))
        self.percent = any(cell.endswith("%") for cell in cells)
        self.forget()

    def forget(self) -> None:
        self._blocks: dict[Key, list[Floats]] = defaultdict(list)
        self._singles: dict[Key, array[float]] = defaultdict(lambda: array("d"))

    def number(self, cell: str) -> float | None:
        value = None if not cell or cell in DASHES else self.style.value(cell)
        return None if value is None or abs(value) > MAX_SCORE else float(value)

    def take(self, key: Key, rows: int = 1) -> Key:
        """The key of rows with these cells. A score that is missing is gathered as NaN."""
        found = [self.number(key[place]) for place in self.places]
        key = (key[0], *["" if number is None else SCORED for number in found], *key[self.places.stop :])
        self._singles[key].extend([np.nan if number is None else number for number in found] * rows)
        return key

    def add(self, key: Key, block: Floats) -> None:
        """`block` has a row for each case, and a column for each model."""
        self._blocks[key].append(block)

    def first(self, key: Key) -> float:
        return float(self._blocks[key][0][0, 0] if key in self._blocks else self._singles[key][0])

    def pop(self, key: Key) -> Floats:
        singles = np.array(self._singles.pop(key, ()), dtype=np.float64).reshape(-1, len(self.places))
        return np.concatenate([singles, *self._blocks.pop(key, ())])
