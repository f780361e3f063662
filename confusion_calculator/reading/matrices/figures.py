"""A table's cells as numbers, worked out once for all the rules that look at them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading.matrices.table import CountTable
from confusion_calculator.reading.numbers import Notation, is_number


@dataclass(frozen=True)
class PrintedFigures:
    """A table with each cell parsed, both as a count and as a number of any kind."""

    table: CountTable
    style: Notation
    # None where a cell is no count.
    counts: Sequence[Sequence[int | None]]
    # None where a cell is no number.
    values: Sequence[Sequence[int | Decimal | None]]

    @classmethod
    def of(cls, table: CountTable, style: Notation) -> "PrintedFigures":
        """Parse a table's cells in one style of number."""
        counts = table.mapped(style.count)
        values: list[Sequence[int | Decimal | None]] = list(counts)
        for i, row in enumerate(counts):
            if None in row:
                values[i] = [style.value(cell) if n is None else n for n, cell in zip(row, table.cells[i], strict=True)]
        return cls(table, style, counts, values)

    @cached_property
    def flipped(self) -> "PrintedFigures":
        """The same figures, transposed."""
        counts, values = list(zip(*self.counts, strict=True)), list(zip(*self.values, strict=True))
        return PrintedFigures(self.table.flipped, self.style, counts, values)

    def only(self, rows: Sequence[int], columns: Sequence[int]) -> "PrintedFigures":
        """The figures of just these rows and columns."""
        table = self.table.only(rows, columns)
        return self if table is self.table else PrintedFigures.of(table, self.style)

    def fault(self, row: int, column: int) -> InputError:
        """The error that says why a cell is not a count."""
        return self.style.fault(self.table.cells[row][column], self.table.place(row, column))

    def odd_cells(self) -> Iterator[tuple[int, int]]:
        """The row and column of each cell that is not a count."""
        return ((i, j) for i in range(self.table.height) for j in self.not_counts(i, range(self.table.width)))

    def counts_in(self, row: int, columns: Sequence[int]) -> list[int]:
        """A row's counts in some columns, with 0 for a cell that is not a count."""
        counts = self.counts[row]
        return [counts[j] or 0 for j in columns]

    def values_in(self, row: int, columns: Sequence[int]) -> list[int | Decimal]:
        """A row's numbers in some columns, with 0 for a cell that is not a number."""
        values = self.values[row]
        return [values[j] or 0 for j in columns]

    def not_counts(self, row: int, columns: Sequence[int]) -> list[int]:
        """Those of the columns in which a row holds something other than a count."""
        counts = self.counts[row]
        return [j for j in columns if counts[j] is None] if None in counts else []

    def are_whole(self, rows: Sequence[int], columns: Sequence[int]) -> bool:
        """Whether every number in these rows and columns is a count."""
        return not any(is_number(self.table.cells[i][j]) for i in rows for j in self.not_counts(i, columns))
