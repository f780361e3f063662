"""A block of cells with the names and captions around it, before any of it is understood."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from confusion_calculator.core.errors import InputError, quoted

# Rows of cells without surrounding spaces. Rows may differ in length.
Grid = Sequence[Sequence[str]]


class BrokenRow(list[str]):
    """A row that has swallowed the lines after it, because a quotation mark was left open."""

    def fault(self) -> InputError:
        return InputError(
            f"A quotation mark in the row that starts with {quoted(', '.join(self[:4]))} is never closed. "
            "Close it or remove it."
        )


def cell_at(row: Sequence[str], column: int) -> str:
    return row[column] if 0 <= column < len(row) else ""


@dataclass(frozen=True)
class Captions:
    """Words around a table that may say what its axes are."""

    # Where the row of names meets the column of names.
    corner: str = ""
    above: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    # What stands where the caption of the rows would, then that of the columns.
    pair: tuple[str, ...] = ()


@dataclass(frozen=True)
class Table:
    cells: Grid
    row_names: list[str] | None = None
    column_names: list[str] | None = None
    captions: Captions = field(default_factory=Captions)
    notes: tuple[str, ...] = ()

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.column_names) if self.column_names else max(map(len, self.cells), default=0)

    def flipped(self) -> "Table":
        """Rows as columns, so that one rule can serve both axes. Flip it back afterwards."""
        cells = [[row[j] for row in self.cells] for j in range(self.width)]
        return replace(self, cells=cells, row_names=self.column_names, column_names=self.row_names)

    def with_rows(self, kept: Sequence[int]) -> "Table":
        names = None if self.row_names is None else [self.row_names[i] for i in kept]
        return replace(self, cells=[self.cells[i] for i in kept], row_names=names)

    def with_columns(self, kept: Sequence[int]) -> "Table":
        return self.flipped().with_rows(kept).flipped()

    def row_title(self, i: int) -> str:
        return quoted(self.row_names[i]) if self.row_names and self.row_names[i] else str(i + 1)

    def column_title(self, j: int) -> str:
        return quoted(self.column_names[j]) if self.column_names and self.column_names[j] else str(j + 1)

    def place(self, i: int, j: int) -> str:
        return f"row {self.row_title(i)}, column {self.column_title(j)}"
