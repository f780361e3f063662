"""Rows and their cells, as text."""

from collections.abc import Iterable
from copy import copy
from typing import Self

MAX_COLUMNS = 16_384
# Stands for a value that is itself a list or an object.
NESTED = "[…]"
# How many levels of a record are opened into columns.
DEEPEST_FIELD = 3


class Row(list[str]):
    """A row's cells, without surrounding spaces, and the number of its line.

    An empty line gives no row, and shows as a gap between line numbers.
    """

    __slots__ = ("line",)

    def __init__(self, cells: Iterable[str], line: int) -> None:
        super().__init__(cells)
        self.line = line

    def at(self, column: int | None) -> str:
        """The cell in a column, or "" if the row has no such column."""
        return self[column] if column is not None and 0 <= column < len(self) else ""

    def holding(self, cells: Iterable[str]) -> Self:
        """The same row of the input, with other cells."""
        row = copy(self)
        row[:] = cells
        return row


class Aside(Row):
    """A line of a drawn or printed table that is none of its rows: a rule, a prompt or a footer."""

    __slots__ = ()


class Blank(Aside):
    """Two empty cells. In a table of two columns they are a case without labels, and elsewhere an empty line."""

    __slots__ = ()


class Spanning(Row):
    """A row whose quoted text runs over several lines. If the quotation marks are stray, those lines are rows."""

    __slots__ = ("closed", "lines")
    # Whether its quotation marks are all properly closed.
    closed: bool
    # Its first lines, each cut as if nothing were quoted.
    lines: list[list[str]]


class Typed(str):
    """A number that its source stored as one, so that its point is known to be a decimal point."""

    __slots__ = ()


def cell_text(value: object) -> str:
    """A value from a workbook or from JSON as the text of a cell."""
    if isinstance(value, Typed):
        return value
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return Typed(int(value))
    if isinstance(value, int | float):
        return Typed(value)
    return "" if value is None else str(value)
