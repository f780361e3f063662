"""A block of a grid's cells with the names of its rows and columns, before any of those has a role."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypeVar

from confusion_calculator.core.errors import quoted
from confusion_calculator.reading.names import class_key

_Parsed = TypeVar("_Parsed")


@dataclass(frozen=True)
class CountTable:
    """The cells of what may be a matrix, as text, with the names of its rows and columns."""

    cells: Sequence[Sequence[str]]
    # Empty for an axis without names.
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    # What was taken off the names of the rows, and off those of the columns.
    captions: tuple[str, str] = ("", "")

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.cells)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.cells[0])

    @cached_property
    def flipped(self) -> "CountTable":
        """The table transposed, so that a rule written for rows can serve the columns too."""
        return CountTable(list(zip(*self.cells, strict=True)), self.column_names, self.row_names)

    @cached_property
    def opposite(self) -> dict[int, int]:
        """The column of the same class, for each row that has one."""
        across = {class_key(name): j for j, name in enumerate(self.column_names) if name}
        return {i: across[key] for i, key in enumerate(map(class_key, self.row_names)) if key in across}

    @cached_property
    def distinct(self) -> list[str]:
        """Each text that some cell holds. A large matrix has far fewer of these than cells."""
        return list(dict.fromkeys(chain.from_iterable(self.cells)))

    def mapped(self, read: Callable[[str], _Parsed]) -> list[list[_Parsed]]:
        """Apply a function to every cell, calling it once for each distinct text."""
        remembered = lru_cache(None, typed=True)(read)
        return [list(map(remembered, row)) for row in self.cells]

    def only(self, rows: Sequence[int], columns: Sequence[int]) -> "CountTable":
        """The table with just these rows and columns."""
        if list(rows) == list(range(self.height)) and list(columns) == list(range(self.width)):
            return self
        return CountTable(
            [[row[j] for j in columns] for row in map(self.cells.__getitem__, rows)],
            [self.row_names[i] for i in rows if self.row_names],
            [self.column_names[j] for j in columns if self.column_names],
        )

    @property
    def spare_names(self) -> list[str]:
        """The names of the rows that no column shares."""
        return [name for i, name in enumerate(self.row_names) if i not in self.opposite]

    def name(self, row: int) -> str:
        """A row's name, or "" if the rows have none."""
        return self.row_names[row] if self.row_names else ""

    def title(self, row: int) -> str:
        """What a message calls a row: its name in quotation marks, or else its number from 1."""
        return quoted(self.name(row)) if self.name(row) else str(row + 1)

    def place(self, row: int, column: int) -> str:
        """What a message calls a cell, as in "row “cat”, column 2"."""
        return f"row {self.title(row)}, column {self.flipped.title(column)}"
