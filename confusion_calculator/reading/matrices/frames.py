"""A part of a grid that may be a matrix."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress, count

from confusion_calculator.reading.captions import sides_of
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.matrices.table import CountTable
from confusion_calculator.reading.numbers import is_figure, is_number
from confusion_calculator.reading.words import axis_named, is_margin
from confusion_calculator.tables.rows import Row

_NEAR = 2


@dataclass(frozen=True)
class Frame:
    """Places in a grid's rows: the header, the column of names, and the rows and columns of numbers."""

    grid: Grid
    top: int | None
    at: int | None
    body: list[int]
    columns: list[int]
    named: bool = False
    # Where the same header serves several tables, one under another: the last row of them all.
    stacked_to: int | None = None

    @property
    def lines(self) -> range:
        first = self.grid.rows[self.body[0] if self.top is None else self.top].line
        last = self.grid.rows[self.stacked_to or self.body[-1]].line
        return range(first, self.grid.wrapped.get(last, last) + 1)

    @property
    def lone_caption(self) -> str:
        """One word beside all the rows is their caption, and none of their names."""
        words = {self.grid.rows[i].at(self.at) for i in self.body} - {""}
        return max(words) if len(words) == 1 < len(self.body) and axis_named(max(words)) else ""

    @property
    def words_around(self) -> list[str]:
        """The few lines just over the table, and under it unless more follows, which they may be the title of."""
        lines, grid = self.lines, self.grid
        written = enumerate(grid.text, 1) if grid.text else ((row.line, " ".join(row[:50])) for row in grid.head)
        filled = [(line, text) for line, text in written if text.strip()]
        under = [text for line, text in filled if line >= lines.stop]
        over = [text for line, text in filled if line < lines.start]
        return [text for text in over[-_NEAR:] + (under if len(under) <= _NEAR else []) if len(text) < 300]

    def covers(self, other: "Frame") -> bool:
        return {self.top, *self.body} >= set(other.body) and {self.at, *self.columns} >= set(other.columns)

    @cached_property
    def table(self) -> CountTable:
        """Its numbers under the names of the classes, which are without their captions."""
        rows, top = self.grid.rows, self.top
        cells = [cells_at(rows[i], self.columns) for i in self.body]
        names = [rows[i].at(self.at) for i in self.body]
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
        number = cache(is_number)
        self.grid, self.rows, self.is_figure = grid, grid.rows, cache(is_figure)
        self.numbers = [list(compress(count(), map(number, row))) for row in grid.rows]


def cells_at(row: Row, columns: list[int]) -> list[str]:
    """A row's cells in some columns, which are in order."""
    return [row[j] for j in columns] if columns and columns[-1] < len(row) else list(map(row.at, columns))
