"""Finds the cells of separated text in bulk, by where its separators, line feeds and quotation marks lie.

That is exact only while each quotation mark opens or closes a cell. A piece with any other is read row by row.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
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
    # All of them, and the quotation marks that are doubled, where any cell is quoted.
    with_quoted: Places | None = None
    doubled: Places = _NONE


def _marks(data: bytes, layout: Layout) -> _Marks | None:
    codes = np.frombuffer(data, dtype=np.uint8)
    is_mark = codes == layout.separator
    is_mark |= codes == _FEED
    if not layout.quotes or _QUOTE not in data:
        return _Marks(np.flatnonzero(is_mark))
    is_mark |= codes == _QUOTE
    marks = np.flatnonzero(is_mark)
    is_quote = codes.take(marks) == _QUOTE
    quotes, beside = marks.compress(is_quote), among([layout.separator, _FEED, _QUOTE])
    before, after = codes.take(quotes[::2] - 1), codes.take(quotes[1::2] + 1)
    if beside.take(before).all() and beside.take(after).all():
        quoted = np.logical_xor.accumulate(is_quote)
        return _Marks(marks.compress(~(quoted | is_quote)), marks.compress(~is_quote), quotes[::2][before == _QUOTE])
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
        if marks.with_quoted is not None and len(marks.with_quoted) > len(marks.edges):
            every = np.flatnonzero(self._codes.take(marks.with_quoted) == _FEED)
            lines = marks.with_quoted.take(every).searchsorted(marks.edges.take(feeds))
            shaped = np.diff(every) == layout.width
            self._swallowing = (np.diff(lines) > 1) & shaped.take(lines[:-1]) & shaped.take(lines[1:] - 1)
        self.lines, self.next_line = line + lines[:-1], line + int(lines[-1])
        self.end = int(marks.edges[feeds[-1]]) + 1
        self._narrowest = int(self._widths.min(initial=layout.width))
        if len(blank := self._blank()):
            arrays = self.lines, self._firsts, self._widths, self._swallowing
            self.lines, self._firsts, self._widths, self._swallowing = (np.delete(array, blank) for array in arrays)

    def cells(self, column: int) -> Cells:
        cells = self._cells(column, slice(None))
        if not len(doubled := self._marks.doubled):
            return cells
        escaped = np.flatnonzero(doubled.searchsorted(cells.starts) < doubled.searchsorted(cells.starts + cells.sizes))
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

    def _cells(self, column: int, places: Places | slice) -> Cells:
        edges, at = self._marks.edges, self._firsts[places]
        starts = edges.take(at + column, mode="clip") + 1
        sizes = edges.take(at + (column + 1), mode="clip") - starts
        if column >= self._narrowest:
            sizes[self._widths[places] <= column] = 0
        cells = Cells(self._data, starts, sizes)
        if self._marks.with_quoted is None:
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
        doubtful = np.flatnonzero(self._cells(0, slice(None)).may_be_blank())
        is_empty = self._is_empty_from(0, doubtful)
        empty, doubtful = doubtful[is_empty], doubtful[~is_empty]
        for column in range(1, self._layout.width):
            if not len(doubtful):
                break
            doubtful = doubtful[self._cells(column, doubtful).may_be_blank()]
        return np.concatenate([empty, doubtful[[not any(row) for row in self.rows(doubtful)]]])
