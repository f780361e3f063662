"""The rows of a table that are cases, with any of their columns as codes."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Codes, Rows
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.tables.column import Column


class KeptRows:
    """The ledger's entries that are cases, and their rows. Rows are numbered among the kept ones only."""

    def __init__(self, ledger: Ledger, counted: Counted) -> None:
        self.ledger, self.counted, self.entries = ledger, counted, ledger.kept
        # The number of cases.
        self.total = sum(entry.cases for entry in self.entries)
        self._columns: dict[int, Column] = {}
        self._is_kept = np.array([not entry.left_out for entry in ledger.entries])

    @cached_property
    def _rows(self) -> Rows | slice:
        return slice(None) if self._is_kept.all() else self._is_kept[self.counted.tally.entries]

    @cached_property
    def entry_of_row(self) -> Codes:
        """The place in `entries` of each kept row's entry."""
        places = self.counted.tally.entries[self._rows]
        return places if self._is_kept.all() else (np.cumsum(self._is_kept, dtype=np.int32) - 1)[places]

    def places(self, rows: Rows) -> Rows:
        """The places of some kept rows among all the table's rows."""
        return rows if isinstance(self._rows, slice) else np.flatnonzero(self._rows)[rows]

    def numbers(self, column: int) -> Rows:
        """Each kept row's number in a column that was gathered as numbers."""
        return self.counted.numbers[column][self._rows]

    def read(self, columns: Iterable[int]) -> None:
        """Read, in one pass, those of the columns that are not yet at hand."""
        if lacking := [j for j in columns if j not in self._columns and not self.may_repeat(j)]:
            self._fetch(lacking)

    def _fetch(self, columns: list[int]) -> None:
        for j, whole in self.counted.table.columns(columns).coded.items():
            self._columns[j] = Column(whole.codes[self._rows], whole.values)

    def column(self, column: int) -> Column:
        """The kept rows of a column, with its texts. The table is read again if need be."""
        if column not in self._columns:
            self._fetch([column])
        return self._columns[column]

    def codes(self, column: int) -> Codes:
        """A code for each kept row, equal for equal values.

        A blank is -1, unless the column was not counted and has to be read again.
        """
        if column in self.counted.identities:
            return self.counted.identities[column][self._rows]
        if column not in self.counted.columns:
            return self.column(column).codes
        codes = {"": -1}
        names = self.ledger.names_in(column, self.entries)
        return np.array([codes.setdefault(name, len(codes) - 1) for name in names], np.int32)[self.entry_of_row]

    def may_repeat(self, column: int) -> bool:
        """Whether a column was counted or kept as ids. A column of ids with no value twice is not kept."""
        return column in self.counted.columns or column in self.counted.identities

    def labels(self, part: int) -> Codes:
        """A code for each kept row's label in one part: 0 for the actual label, and 1 for the first prediction."""
        return np.unique([entry.labels[part] for entry in self.entries], return_inverse=True)[1][self.entry_of_row]

    def place(self, row: int) -> str:
        """A kept row's line for a message, as in "on line 7"."""
        return f"on line {self.counted.lines[self.places(np.array([row]))[0]]:,}"

    def written(self, column: int, row: int) -> tuple[str, str]:
        """A kept row's cell as it was written, and where the row is, for a message."""
        (cells,) = self.counted.table.rows(self.places(np.array([row])))
        return cells.at(column), self.place(row)
