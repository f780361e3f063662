"""Finds the cells of separated text in bulk, by where its separators, line feeds and quotation marks lie.

That is exact only while each quotation mark opens or closes a cell. A piece with any other is read row by row.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.reading.bulk.batches import Batch, batched, lines_in, pieces_from
from confusion_calculator.reading.bulk.cells import PADDING, Cells, Mask, Places, among
from confusion_calculator.reading.grid import Row
from confusion_calculator.reading.sources.text import MAX_LINE_LENGTH, Text

_FEED, _QUOTE, _SPACE = b'\n" '
_NONE = np.zeros(0, dtype=np.intp)


class Layout(NamedTuple):
    separator: int
    quotes: bool
    width: int
    # Reads lines row by row, and numbers them from 1.
    split: Callable[[Iterable[str]], Iterator[Row]]


def batches(text: Text, layout: Layout, line: int) -> Iterator[Batch]:
    """The rows from a line on, less the blank ones."""
    pieces, rest = pieces_from(text, line), b""
    # An empty piece at the end brings out whatever a quotation mark has kept open.
    for piece in chain(pieces, [b""]):
        data = b"".join((b"\n", rest, piece, PADDING))
        marks = _marks(data, layout) if piece and len(rest) <= MAX_LINE_LENGTH else None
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
            if any(row):
                yield row
            if not self._waiting:
                return


class _Marks(NamedTuple):
    """Places in a piece, which starts with a line feed."""

    # The separators and line feeds that are not quoted.
    edges: Places
    # Where any cell is quoted: every one of those and of the quotation marks, and whether it is an edge.
    every: tuple[NDArray[np.uint8], Mask] | None = None
    # The quotation marks that are doubled.
    doubled: Places = _NONE


def _marks(data: bytes, layout: Layout) -> _Marks | None:
    codes = np.frombuffer(data, dtype=np.uint8)
    is_mark = codes == layout.separator
    is_mark |= codes == _FEED
    if not layout.quotes or _QUOTE not in data:
        return _Marks(np.flatnonzero(is_mark))
    is_mark |= codes == _QUOTE
    marks = np.flatnonzero(is_mark)
    found = codes.take(marks)
    is_quote = found == _QUOTE
    quotes = marks.compress(is_quote)
    before, after = codes.take(quotes[::2] - 1), codes.take(quotes[1::2] + 1)
    beside = np.concatenate([before, after])
    if ((beside == layout.separator) | (beside == _FEED) | (beside == _QUOTE)).all():
        is_edge = ~(np.logical_xor.accumulate(is_quote) | is_quote)
        return _Marks(marks.compress(is_edge), (found, is_edge), quotes[::2].compress(before == _QUOTE))
    # A quotation mark within a cell, as in 5" disk, is only text.
    return None if _may_open(codes, quotes, layout.separator) else _Marks(marks.compress(~is_quote))


def _may_open(codes: NDArray[np.uint8], quotes: Places, separator: int) -> bool:
    """Whether any of these stands first in a cell, or after nothing but a space or more."""
    before = quotes - 1
    before -= codes.take(before) == _SPACE
    return bool(among([separator, _FEED, _SPACE]).take(codes.take(before)).any())


class _Scanned(Batch):
    def __init__(self, data: bytes, marks: _Marks, layout: Layout, line: int) -> None:
        self._data, self._marks, self._layout = data, marks, layout
        self._codes = np.frombuffer(data, dtype=np.uint8)
        feeds = np.flatnonzero(self._codes.take(marks.edges) == _FEED)
        # For each row: the edge before it, how many cells it has, and whether its lines look like rows.
        self._firsts, self._widths = feeds[:-1], np.diff(feeds)
        lines, self._swallowing = np.arange(len(feeds)), np.zeros(len(self._firsts), dtype=bool)
        if marks.every is not None and len(ends := np.flatnonzero(marks.every[0] == _FEED)) > len(feeds):
            found, is_edge = marks.every
            lines = np.flatnonzero(is_edge.take(ends))
            shaped = np.diff((found != _QUOTE).cumsum(dtype=np.int32).take(ends)) == layout.width
            self._swallowing = (np.diff(lines) > 1) & shaped.take(lines[:-1]) & shaped.take(lines[1:] - 1)
        self.lines, self.next_line = line + lines[:-1], line + int(lines[-1])
        self.end = int(marks.edges[feeds[-1]]) + 1
        # Whether all its rows are there, and have the same cells, so that a column's edges come at even steps.
        self._is_even = bool((self._widths == layout.width).all())
        if len(blank := self._blank()):
            self._keep(np.delete(np.arange(len(self)), blank))

    def _keep(self, places: Places) -> None:
        self._is_even = False
        arrays = self.lines, self._firsts, self._widths, self._swallowing
        self.lines, self._firsts, self._widths, self._swallowing = (array[places] for array in arrays)

    def at(self, places: Places) -> "_Scanned":
        some = copy(self)
        some._keep(places)
        return some

    def cells(self, column: int) -> Cells:
        cells = self._cells(column)
        if not len(doubled := self._marks.doubled):
            return cells
        quoted = np.flatnonzero(self._codes.take(cells.starts - 1) == _QUOTE)
        starts, ends = cells.starts[quoted], (cells.starts + cells.sizes)[quoted]
        escaped = quoted[doubled.searchsorted(starts) < doubled.searchsorted(ends)]
        return cells.replaced(escaped, [text.replace('""', '"') for text in cells.at(escaped).texts()])

    def rows(self, places: Places) -> list[Row]:
        rows = list(self._layout.split(lines_in(b"\n".join([*self._from(0, places).spans(), b""]))))
        for row, line in zip(rows, self.lines.take(places).tolist(), strict=True):
            row.line = line
        return rows

    def unusual(self) -> Iterable[Row]:
        width = self._layout.width
        wide = np.flatnonzero(self._widths > width)
        unusual = self._swallowing.copy()
        unusual[wide[~self._is_empty_from(width, wide)]] = True
        return self.rows(np.flatnonzero(unusual))

    def _edges_before(self, column: int) -> Places:
        if self._is_even:
            return self._marks.edges[column :: self._layout.width][: len(self)]
        return self._marks.edges.take(self._firsts + column, mode="clip")

    def _cells(self, column: int) -> Cells:
        starts = self._edges_before(column) + 1
        sizes = self._edges_before(column + 1) - starts
        if not self._is_even:
            sizes[self._widths <= column] = 0
        cells = Cells(self._data, starts, sizes)
        if self._marks.every is None:
            return cells
        quoted = (cells.byte(0) == _QUOTE) & (sizes > 0)
        return cells.less(quoted, quoted)

    def _from(self, column: int, places: Places) -> Cells:
        """The rest of some rows as written, from a column that they have."""
        edges, at = self._marks.edges, self._firsts.take(places)
        starts = edges.take(at + column) + 1
        return Cells(self._data, starts, edges.take(at + self._widths.take(places)) - starts)

    def _is_empty_from(self, column: int, places: Places) -> Mask:
        found: Mask = self._from(column, places).sizes < self._widths.take(places) - column
        return found

    def _blank(self) -> Places:
        doubtful = np.flatnonzero(self._cells(0).may_be_blank())
        if not len(doubtful):
            return doubtful
        is_empty = self._is_empty_from(0, doubtful)
        empty, doubtful = doubtful[is_empty], doubtful[~is_empty]
        for column in range(1, self._layout.width):
            if not len(doubtful):
                break
            doubtful = doubtful[self.at(doubtful)._cells(column).may_be_blank()]
        return np.concatenate([empty, doubtful[[not any(row) for row in self.rows(doubtful)]]])
