"""The rows of separated text in bulk. A piece whose quotation marks leave a doubt is read row by row."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import chain
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Mask
from confusion_calculator.reading.bulk.batches import Batch, batched, lines_in, pieces_from
from confusion_calculator.reading.bulk.cells import PADDING, Cells, Places
from confusion_calculator.reading.bulk.marks import QUOTE, Marks, count_before, marks_in
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.sources.text import MAX_LINE_LENGTH, Text


class Layout(NamedTuple):
    separator: int
    quotes: bool
    width: int
    # Reads lines row by row, and numbers them from 1.
    split: Callable[[Iterable[str]], Iterator[Row]]


def batches(text: Text, layout: Layout, line: int) -> Iterator[Batch]:
    """The rows from a line on, less the blank ones. In a table of two columns, two blank cells are a row."""
    pieces, rest = pieces_from(text, line), b""
    # An empty piece at the end brings out whatever a quotation mark has kept open.
    for piece in chain(pieces, [b""]):
        data = b"".join((b"\n", rest, piece, PADDING))
        may_close = piece and len(rest) <= MAX_LINE_LENGTH
        marks = marks_in(data, layout.separator, quotes=layout.quotes) if may_close else None
        if marks is None:
            lines = _Lines(rest + piece, pieces)
            yield from batched(lines.rows(layout, line), layout.width)
            line, rest = line + lines.taken, b""
        else:
            scanned = _Scanned(data, marks, layout, line)
            line, rest = scanned.next_line, data[scanned.end : -len(PADDING)]
            if len(scanned):
                yield scanned


class _Lines:
    """The lines of a piece, and of as many more as it takes for one to end with a row."""

    def __init__(self, piece: bytes, more: Iterator[bytes]) -> None:
        self._waiting, self._more, self.taken = deque(lines_in(piece)), more, 0

    def __iter__(self) -> Iterator[str]:
        while self._waiting:
            self.taken += 1
            yield self._waiting.popleft()
            if not self._waiting:
                self._waiting.extend(lines_in(next(self._more, b"")))

    def rows(self, layout: Layout, first: int) -> Iterator[Row]:
        for row in layout.split(self):
            row.line += first - 1
            if any(row) or len(row) == layout.width == 2:
                yield row
            if not self._waiting:
                return


class _Scanned(Batch):
    def __init__(self, data: bytes, marks: Marks, layout: Layout, line: int) -> None:
        self._data, self._marks, self._layout = data, marks, layout
        # For each row: its place in the piece, the edge before it, and how many cells it has.
        self._places = np.arange(len(marks.feeds) - 1)
        self._firsts, self._widths = marks.feeds[:-1], np.diff(marks.feeds)
        self.lines, self.next_line = line + marks.lines[:-1], line + int(marks.lines[-1])
        self.end = int(marks.edges[marks.feeds[-1]]) + 1
        # Whether all its rows are there, and have the same cells, so that a column's edges come at even steps.
        self._is_even = bool((self._widths == layout.width).all())
        if len(blank := self._blank()):
            self._keep(np.delete(np.arange(len(self)), blank))

    def _keep(self, places: Places) -> None:
        self._is_even = False
        arrays = self.lines, self._firsts, self._widths, self._places
        self.lines, self._firsts, self._widths, self._places = (array[places] for array in arrays)

    def at(self, places: Places) -> "_Scanned":
        some = copy(self)
        some._keep(places)
        return some

    def cells(self, column: int) -> Cells:
        written = self._written(column)
        cells, quoting = self._unquoted(written), self._marks.quoting
        if cells is written or not (quoting and quoting.doubled.any()):
            return cells
        first, last = (count_before(quoting.doubled, at) for at in (cells.starts, cells.starts + cells.sizes))
        escaped = np.flatnonzero(first < last)
        return cells.replaced(escaped, [text.replace('""', '"') for text in cells.at(escaped).texts()])

    def rows(self, places: Places) -> list[Row]:
        rows = list(self._layout.split(lines_in(b"\n".join([*self._from(0, places).spans(), b""]))))
        for row, line in zip(rows, self.lines.take(places).tolist(), strict=True):
            row.line = line
        return rows

    def unusual(self) -> Iterable[Row]:
        if self._is_even and not self._marks.quoting:
            return ()
        width = self._layout.width
        wide = np.flatnonzero(self._widths > width)
        unusual = self._marks.swallowing(width).take(self._places)
        unusual[wide[~self._is_empty_from(width, wide)]] = True
        return self.rows(np.flatnonzero(unusual)) if unusual.any() else ()

    def _edges_before(self, column: int) -> Places:
        if self._is_even:
            return self._marks.edges[column :: self._layout.width][: len(self)]
        return self._marks.edges.take(self._firsts + column, mode="clip")

    def _written(self, column: int) -> Cells:
        starts = self._edges_before(column) + 1
        sizes = self._edges_before(column + 1) - starts
        if not self._is_even:
            sizes[self._widths <= column] = 0
        return Cells(self._data, starts, sizes)

    def _unquoted(self, cells: Cells) -> Cells:
        if not self._marks.quoting:
            return cells
        quoted = (cells.byte(0) == QUOTE) & (cells.sizes > 0)
        return cells.less(quoted, quoted) if quoted.any() else cells

    def _from(self, column: int, places: Places) -> Cells:
        """The rest of some rows as written, from a column that they have."""
        edges, at = self._marks.edges, self._firsts.take(places)
        starts = edges.take(at + column) + 1
        return Cells(self._data, starts, edges.take(at + self._widths.take(places)) - starts)

    def _is_empty_from(self, column: int, places: Places) -> Mask:
        found: Mask = self._from(column, places).sizes < self._widths.take(places) - column
        return found

    def _blank(self) -> Places:
        doubtful = np.flatnonzero(self._unquoted(self._written(0)).may_be_blank())
        doubtful = doubtful[self._widths[doubtful] != 2] if self._layout.width == 2 else doubtful
        if not len(doubtful):
            return doubtful
        is_empty = self._is_empty_from(0, doubtful)
        empty, doubtful = doubtful[is_empty], doubtful[~is_empty]
        for column in range(1, self._layout.width):
            if not len(doubtful):
                break
            doubtful = doubtful[self._unquoted(self.at(doubtful)._written(column)).may_be_blank()]
        return np.concatenate([empty, doubtful[[not any(row) for row in self.rows(doubtful)]]])
