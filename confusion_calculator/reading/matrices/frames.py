"""A part of a grid that may be a matrix."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, count

from confusion_calculator.reading.captions import sides_of
from confusion_calculator.reading.grid import LONG_LINE, Grid
from confusion_calculator.reading.matrices.table import CountTable
from confusion_calculator.reading.numbers import is_figure, is_number
from confusion_calculator.reading.words import axis_named, is_margin
from confusion_calculator.tables.rows import Row

# How many lines over or under a table may be its title or legend.
_NEAR = 2


@dataclass(frozen=True)
class Frame:
    """Where a possible matrix stands among a grid's rows: its header, its column of names and its numbers."""

    grid: Grid
    # The header's row, if there is one.
    top: int | None
    # The column that holds the names of the rows, if there is one.
    name_column: int | None
    # The rows and the columns that hold the numbers.
    body: list[int]
    columns: list[int]
    # Whether it was found by having the same classes on both axes.
    named: bool = False
    # Where the same header serves several tables, one under another: the last row of them all.
    stacked_to: int | None = None

    @property
    def lines(self) -> range:
        """The lines of the input that it takes up."""
        first = self.grid.rows[self.body[0] if self.top is None else self.top].line
        last = self.grid.rows[self.stacked_to or self.body[-1]].line
        return range(first, self.grid.wrapped.get(last, last) + 1)

    @property
    def lone_caption(self) -> str:
        """The caption of the rows, if the column of names holds nothing but one such as "Actual". Otherwise ""."""
        words = {self.grid.rows[i].at(self.name_column) for i in self.body} - {""}
        if len(words) == 1 and len(self.body) > 1 and axis_named(word := words.pop()):
            return word
        return ""

    @property
    def words_around(self) -> list[str]:
        """The lines that may be the table's title or legend.

        They are the few just over it, and those under it if the input ends with them.
        """
        lines, grid = self.lines, self.grid
        written = enumerate(grid.text, 1) if grid.text else ((row.line, " ".join(row[:50])) for row in grid.head)
        filled = [(line, text) for line, text in written if text.strip()]
        under = [text for line, text in filled if line >= lines.stop]
        over = [text for line, text in filled if line < lines.start]
        return [text for text in over[-_NEAR:] + (under if len(under) <= _NEAR else []) if len(text) < LONG_LINE]

    def covers(self, other: "Frame") -> bool:
        """Whether all of another frame's numbers lie within this one, its header and names included."""
        return {self.top, *self.body} >= set(other.body) and {self.name_column, *self.columns} >= set(other.columns)

    @cached_property
    def table(self) -> CountTable:
        """The frame's cells, with the names of its rows and columns parted from their captions."""
        rows, top = self.grid.rows, self.top
        cells = [cells_at(rows[i], self.columns) for i in self.body]
        names = [rows[i].at(self.name_column) for i in self.body]
        if not any(names) or (self.lone_caption and not self.named):
            names = []
        # The name of a total or a rate is often merged with the cell above it.
        upper = {j: rows[top - 1].at(j) for j in self.columns if top and is_margin(rows[top - 1].at(j))}
        header = [] if top is None else [rows[top].at(j) or upper.get(j, "") for j in self.columns]
        down, across = sides_of(names, header)
        return CountTable(cells, down.classes, across.classes, (down.caption, across.caption))


class Scan:
    """Where a grid's numbers are, for the searches to share."""

    def __init__(self, grid: Grid) -> None:
        holds_number = cache(is_number)
        self.grid, self.rows, self.is_figure = grid, grid.rows, cache(is_figure)
        # For each row, the columns that hold a number.
        self.numbers = [list(compress(count(), map(holds_number, row))) for row in grid.rows]


def cells_at(row: Row, columns: list[int]) -> list[str]:
    """A row's cells in some columns, which are in order."""
    return [row[j] for j in columns] if columns and columns[-1] < len(row) else list(map(row.at, columns))
