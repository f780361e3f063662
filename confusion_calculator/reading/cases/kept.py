"""The rows of a table that are cases, with any of their columns as codes."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from confusion_calculator.core.cases import Codes, Rows
from confusion_calculator.reading.cases.counting import Counted
from confusion_calculator.reading.cases.ledger import Ledger
from confusion_calculator.tables.column import Column


class KeptRows:
    """The entries that are cases, and their rows among all the table's."""

    def __init__(self, ledger: Ledger, counted: Counted) -> None:
        self.ledger, self.counted, self.entries = ledger, counted, ledger.kept
        self._columns: dict[int, Column] = {}
        self._counts = np.array([not entry.left_out for entry in ledger.entries])

    @cached_property
    def _rows(self) -> Rows | slice:
        return slice(None) if self._counts.all() else self._counts[self.counted.tally.entries]

    @cached_property
    def entry_of_row(self) -> Codes:
        own = self.counted.tally.entries[self._rows]
        return own if self._counts.all() else (np.cumsum(self._counts, dtype=np.int32) - 1)[own]

    def places(self, rows: Rows) -> Rows:
        """Where some of the rows are among all the table's."""
        return rows if isinstance(self._rows, slice) else np.flatnonzero(self._rows)[rows]

    def numbers(self, column: int) -> Rows:
        return self.counted.numbers[column][self._rows]

    def read(self, columns: Iterable[int]) -> None:
        """Reads in one pass those of the columns that were not counted."""
        if lacking := [j for j in columns if j not in self._columns and not self.may_repeat(j)]:
            self._fetch(lacking)

    def _fetch(self, columns: list[int]) -> None:
        for j, whole in self.counted.table.columns(columns).coded.items():
            self._columns[j] = Column(whole.codes[self._rows], whole.values)

    def column(self, column: int) -> Column:
        """A column with its values, which is read again for them."""
        if column not in self._columns:
            self._fetch([column])
        return self._columns[column]

    def codes(self, column: int) -> Codes:
        """Equal for rows with equal values. A blank is -1, unless the column was not counted and is read only now."""
        if column in self.counted.identities:
            return self.counted.identities[column][self._rows]
        if column not in self.counted.columns:
            return self.column(column).codes
        codes = {"": -1}
        names = self.ledger.names_in(column, self.entries)
        return np.array([codes.setdefault(name, len(codes) - 1) for name in names], np.int32)[self.entry_of_row]

    def may_repeat(self, column: int) -> bool:
        """False for a column of ids that was read and had no value twice."""
        return column in self.counted.columns or column in self.counted.identities

    def labels(self, part: int) -> Codes:
        """Codes for the actual label as the table has it, which is part 0, or for the first prediction."""
        return np.unique([entry.labels[part] for entry in self.entries], return_inverse=True)[1][self.entry_of_row]

    def place(self, row: int) -> str:
        """Where one of the rows is, for a message."""
        return f"on line {self.counted.lines[self.places(np.array([row]))[0]]:,}"

    def written(self, column: int, row: int) -> tuple[str, str]:
        (found,) = self.counted.table.rows(self.places(np.array([row])))
        return found.at(column), self.place(row)
