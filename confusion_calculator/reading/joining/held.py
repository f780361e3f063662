"""A table's rows in memory, to be taken in any order."""

from collections.abc import Iterable

import numpy as np

from confusion_calculator.reading.bulk.batches import Batch
from confusion_calculator.reading.bulk.cells import Places
from confusion_calculator.reading.bulk.gathering import Coded
from confusion_calculator.reading.grid import Row


class Held:
    def __init__(self, batches: Iterable[Batch]) -> None:
        self.batches = [batch for batch in batches if len(batch)]
        self.lines: Places = np.concatenate([batch.lines for batch in self.batches])
        self._starts = np.cumsum([0, *map(len, self.batches)])
        self._columns: dict[int, Coded] = {}

    def column(self, column: int) -> Coded:
        if column not in self._columns:
            self._columns[column] = Coded(batch.cells(column) for batch in self.batches)
        return self._columns[column]

    def rows(self, places: Places) -> list[Row]:
        """An empty row for a place of -1."""
        rows, homes = [Row((), 0)] * len(places), self._starts.searchsorted(places, "right") - 1
        for home in np.unique(homes[homes >= 0]).tolist():
            wanted = np.flatnonzero(homes == home)
            found = self.batches[home].rows((places[wanted] - self._starts[home]).astype(np.intp))
            for i, row in zip(wanted.tolist(), found, strict=True):
                rows[i] = row
        return rows
