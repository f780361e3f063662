"""A table's rows in memory, to be taken in any order."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from confusion_calculator.reading.bulk.batches import Batch
from confusion_calculator.reading.bulk.cells import Cells, Places
from confusion_calculator.reading.bulk.numbering import Codes, Numbering
from confusion_calculator.reading.grid import Row


class Coded:
    """A whole column, as its distinct texts and a code for each row."""

    def __init__(self, parts: Iterable[Cells]) -> None:
        numbering, codes = Numbering(), []
        self.texts: list[str] = []
        for cells in parts:
            own, firsts = numbering.add(cells.hashes())
            codes.append(own)
            self.texts += cells.at(firsts).texts()
        self.codes: Codes = np.concatenate(codes)

    @cached_property
    def _cells(self) -> Cells:
        return Cells.of([*self.texts, ""])

    def at(self, places: Places) -> Cells:
        """A blank for a place of -1."""
        return self._cells.at(np.where(places < 0, len(self.texts), self.codes.take(places)).astype(np.intp))

    def mapped(self, values: Sequence[int]) -> Places:
        """For each row, the value that stands at its text's place."""
        return np.array(values, dtype=np.intp).take(self.codes)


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
