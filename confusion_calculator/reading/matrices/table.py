"""A block of a grid's cells with the names of its rows and columns, before any line of it has a role."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import TypeVar

from confusion_calculator.core.errors import quoted
from confusion_calculator.reading.names import class_key

_Found = TypeVar("_Found")


@dataclass(frozen=True)
class CountTable:
    cells: Sequence[Sequence[str]]
    # Empty for an axis without names.
    row_names: Sequence[str] = ()
    column_names: Sequence[str] = ()
    # What was taken off the names of the rows, and off those of the columns.
    captions: tuple[str, str] = ("", "")

    @property
    def height(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return len(self.cells[0])

    @cached_property
    def flipped(self) -> "CountTable":
        """Rows as columns, so that one rule can serve both axes."""
        return CountTable(list(zip(*self.cells, strict=True)), self.column_names, self.row_names)

    @cached_property
    def opposite(self) -> dict[int, int]:
        """For each row whose name is also a column's, that column."""
        across = {class_key(name): j for j, name in enumerate(self.column_names) if name}
        return {i: across[key] for i, key in enumerate(map(class_key, self.row_names)) if key in across}

    @cached_property
    def distinct(self) -> list[str]:
        """Each text that some cell holds. A large matrix has far fewer of these than cells."""
        return list(dict.fromkeys(chain.from_iterable(self.cells)))

    def mapped(self, read: Callable[[str], _Found]) -> list[list[_Found]]:
        """What a function gives for each cell, asked once for each text."""
        remembered = lru_cache(None, typed=True)(read)
        return [list(map(remembered, row)) for row in self.cells]

    def only(self, rows: Sequence[int], columns: Sequence[int]) -> "CountTable":
        if list(rows) == list(range(self.height)) and list(columns) == list(range(self.width)):
            return self
        return CountTable(
            [[row[j] for j in columns] for row in map(self.cells.__getitem__, rows)],
            [self.row_names[i] for i in rows if self.row_names],
            [self.column_names[j] for j in columns if self.column_names],
        )

    def name(self, row: int) -> str:
        return self.row_names[row] if self.row_names else ""

    def title(self, row: int) -> str:
        return quoted(self.name(row)) if self.name(row) else str(row + 1)

    def place(self, row: int, column: int) -> str:
        return f"row {self.title(row)}, column {self.flipped.title(column)}"
