"""`Grid`: an input cut into rows of cells, before any cell is understood."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.tables.rows import Aside, Blank, Row
from confusion_calculator.tables.table import Table

# The head is the first rows, which settle what a table is, whatever its length. It ends at the first of these limits,
# but that on cells never cuts short a square matrix with some lines around it.
_HEAD_ROWS = 3000
_HEAD_CELLS = 150_000
_AROUND_A_SQUARE = 20
# With more matrices than this in one input, the user is not asked to choose.
MOST_TABLES = 50
# A line this long beside a table is no caption, and is not searched for words about the axes.
LONG_LINE = 300


class Unplaced(str):
    """A caption in a print's corner, which names the columns if pandas wrote it and otherwise the rows."""

    __slots__ = ()


def after_gaps(lines: Iterable[int]) -> set[int]:
    """The numbers of the filled lines that follow a blank one: {5} of 1, 2, 3, 5.

    Where copying has put a blank after every line, only a wider gap counts.
    """
    steps = {line: line - before for before, line in pairwise(lines)}
    usual = 1 if min(steps.values(), default=0) < 2 else 2
    return {line for line, step in steps.items() if step > usual}


@dataclass(eq=False)
class Grid:
    """One way to cut an input into cells."""

    # Gives all the rows afresh, so that a long file is never held in memory.
    every_row: Callable[[], Iterable[Row]]
    # Gives the same rows by columns, which is faster: under these names, from a line on.
    table: Callable[[Sequence[str], int], Table] | None = None
    # The lines as written, where cutting them changes their wording.
    text: Sequence[str] = ()
    # For a row that goes on further down, the line where it ends.
    wrapped: Mapping[int, int] = field(default_factory=dict)
    # Text about the table that is on none of its lines.
    remarks: Sequence[str] = ()
    # Grids of different parts, such as two values of a JSON object, share no lines.
    part: int = 0
    # The marks that it was cut at may be no separators, so only names can show that it holds a table.
    doubtful: bool = False
    # The whole grid is one array.
    bracketed: bool = False
    # The first row is known to be a header.
    headed: bool = False
    # The kind of table that it was cut for. A cut for one kind would misplace the other's header.
    suits: Literal["matrix", "cases", "both"] = "both"
    # Each row is known to be two labels and their count.
    pairs: bool = False
    # Its source may have written it transposed.
    either_way: bool = False
    # Its cells are a program's own values, so that none is a remark, a mark for a gap or another's spelling.
    as_given: bool = False
    # Where two tables were joined, the columns from the truth's file. None of those holds predictions.
    truth_columns: frozenset[int] = frozenset()
    # The lines of the rows that a sheet hides.
    hidden_lines: frozenset[int] = frozenset()
    # What was assumed in cutting it, in sentences for the user.
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, cells: Iterable[Iterable[str]], first_line: int = 1) -> "Grid":
        """The grid of some rows of cells, which are on consecutive lines. Empty rows are dropped."""
        rows = [row for line, texts in enumerate(cells, first_line) if any(row := Row(texts, line))]
        return cls(lambda: rows)

    @classmethod
    def of_table(cls, table: Table) -> "Grid":
        """The grid of a table whose columns have names of their own. Its header is on line 0."""

        def every_row() -> Iterator[Row]:
            yield Row(table.names, 0)
            start, size = 0, min(_HEAD_ROWS, 2 * _HEAD_CELLS // len(table.names) + 1)
            # Each fetch starts from the first row, so each takes twice as many.
            while len(rows := table.rows(np.arange(start, start + size))) == size:
                yield from rows
                start, size = start + size, 2 * size
            yield from rows

        return cls(every_row, lambda _names, _line: table, headed=True)

    @cached_property
    def _start(self) -> tuple[list[Row], bool]:
        """The first rows, and whether they are all the rows."""
        rows: list[Row] = []
        cells = 0
        for row in self.every_row():
            rows_of_a_square = len(row) + _AROUND_A_SQUARE if len(row) <= MAX_CLASSES + _AROUND_A_SQUARE else 10
            if len(rows) == _HEAD_ROWS or (cells > _HEAD_CELLS and len(rows) > rows_of_a_square):
                return rows, False
            rows.append(row)
            cells += len(row) - row.count("")
        return rows, True

    @property
    def head(self) -> list[Row]:
        """The first rows, which settle what the table is. They include asides, such as comments."""
        return self._start[0]

    @property
    def is_short(self) -> bool:
        """Whether the head holds every row."""
        return self._start[1]

    @cached_property
    def rows(self) -> list[Row]:
        """The head without its asides."""
        return [row for row in self.head if not isinstance(row, Aside)]

    @cached_property
    def after_gap(self) -> set[int]:
        """The lines of the head that follow a gap."""
        return after_gaps(row.line for row in self.head if type(row) is not Blank)

    def lines_besides(self, lines: range) -> Iterator[str]:
        """The short texts around a table that is on these lines: the remarks, and the other lines near the start."""
        written = enumerate(self.text[:_HEAD_ROWS], 1) if self.text else ((r.line, ", ".join(r)) for r in self.head)
        return (
            text for text in (*self.remarks, *(t for line, t in written if line not in lines)) if len(text) < LONG_LINE
        )
