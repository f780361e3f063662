"""Parses text with a separator between its cells.

Each piece is scanned with numpy, unless its quotation marks leave a doubt. Then it goes to the csv module.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np

from confusion_calculator.core.cases import Mask
from confusion_calculator.tables.cells import MAY_START_SPACE, PADDING, Places, TextCells, among
from confusion_calculator.tables.marks import QUOTE, Marks, count_before, marks_in
from confusion_calculator.tables.rows import Row, Spanning
from confusion_calculator.tables.table import Piece, Selection, Table, pieces_of
from confusion_calculator.tables.text import MAX_LINE_LENGTH, Text, endless, lines_in

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
_MAY_START_BLANK_ROW = MAY_START_SPACE | among(b',;|"')
# In a quoted cell, a backslash and a quotation mark before more text. Where such marks are doubled, that cannot be.
_ESCAPED_QUOTE = re.compile(rb'(?:^|[,;\t|\n])"(?:[^"\\]++|\\[^"])*+\\" *+[^",;\t|\n]')


def split_rows(lines: Iterable[str], separator: str, quotes: bool = True) -> Iterator[Row]:
    """The rows that the csv module finds, with lines numbered from 1."""
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text

    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader(watched(), quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE):
            if len(taken) == 1:
                yield Row(map(str.strip, cells), line)
            else:
                row = Spanning(map(str.strip, cells), line)
                row.closed = _is_well_quoted(reader(taken, strict=True))
                row.lines = [[cell.strip() for cell in text.split(separator)] for text in taken[:50] if text.strip()]
                yield row
            line += len(taken)
            taken.clear()
    except csv.Error:
        raise endless() from None


def _is_well_quoted(strict_reader: Iterable[list[str]]) -> bool:
    """Whether a strict csv reader gets through its lines."""
    try:
        return bool(list(strict_reader))
    except csv.Error:
        return False


class DoubledQuotes(Text):
    """A text in which any quotation marks that a backslash escapes, as Spark's are, are doubled instead."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.chunks)

    def pieces(self) -> Iterator[bytes]:
        """The text's pieces. Escaped quotation marks are doubled from the first piece that plainly has one."""
        escapes = False
        for piece in super().pieces():
            escapes = escapes or (b"\\" in piece and b'\\"' in piece and bool(_ESCAPED_QUOTE.search(piece)))
            yield b"\\".join(part.replace(b'\\"', b'""') for part in piece.split(b"\\\\")) if escapes else piece


@dataclass(frozen=True)
class Separated:
    """A text, and how its cells are parted."""

    text: Text
    separator: str
    quotes: bool

    def split(self, lines: Iterable[str]) -> Iterator[Row]:
        """The rows of some lines, as the csv module cuts them."""
        return split_rows(lines, self.separator, self.quotes)

    def table(self, names: Sequence[str], first_line: int) -> Table:
        """The rows from a line on, less the blank ones. In a table of two columns, two blank cells are a row."""
        return Table(names, partial(self._pieces, len(names), first_line))

    def _pieces(self, width: int, line: int, columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
        """The table's parser, for the rows from a line on."""
        pieces, rest, usual_width = self.text.pieces_from(line), b"", 0
        # An empty piece at the end brings out whatever a quotation mark has kept open.
        for piece in chain(pieces, [b""]):
            data = b"".join((b"\n", rest, piece, PADDING))
            may_close = piece and len(rest) <= MAX_LINE_LENGTH
            marks = marks_in(data, ord(self.separator), quotes=self.quotes) if may_close else None
            if marks is None:
                lines = _Lines(rest + piece, pieces)
                yield from pieces_of(lines.rows(self, width, line), width, columns, selection)
                line, rest = line + lines.taken, b""
                continue
            rows = _Scanned(self, data, marks, width, line, np.arange(len(marks.feeds) - 1)).without_blanks()
            usual_width = usual_width or int(np.bincount(rows.widths, minlength=1).argmax())
            rows = rows.take(selection.among_next(len(rows.places)))
            yield Piece(rows.lines, map(rows.cells, columns), rows.widths, rows.unusual(usual_width))
            line += int(marks.lines[-1])
            # A row whose quoted text is still open at the end of the piece is carried over to the next.
            rest = data[marks.edges[marks.feeds[-1]] + 1 : -len(PADDING)]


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

    def rows(self, source: Separated, width: int, first: int) -> Iterator[Row]:
        """The rows that are not blank, from the line `first` until one ends where a piece does."""
        for row in source.split(self):
            row.line += first - 1
            if any(row) or len(row) == width == 2:
                yield row
            if not self._waiting:
                return


@dataclass(eq=False)
class _Scanned:
    """Some rows of a piece whose marks were found."""

    source: Separated
    data: bytes
    marks: Marks
    width: int
    first_line: int
    # Among all the piece's rows, rising.
    places: Places

    def __post_init__(self) -> None:
        every = len(self.places) == len(self.marks.feeds) - 1
        kept = slice(-1) if every else self.places
        # For each row: the edge before it, how many cells it has, and its line.
        self.firsts = self.marks.feeds[kept]
        self.widths = (self.marks.feeds[1:] if every else self.marks.feeds[self.places + 1]) - self.firsts
        self.lines = self.first_line + self.marks.lines[kept]
        # Whether these are all the rows, and each has the table's width. A column's edges then come at even steps.
        self.is_even = every and bool((self.widths == self.width).all())

    def take(self, places: Places) -> "_Scanned":
        """Those of the rows that stand at these rising places among them."""
        return self if len(places) == len(self.places) else replace(self, places=self.places[places])

    def cells(self, column: int) -> TextCells:
        """One column's cells, without their quotation marks and with doubled ones made single."""
        written, quoting = self._written(column), self.marks.quoting
        cells = self._unquoted(written)
        if cells is written or not (quoting and quoting.doubled.any()):
            return cells
        first, last = (count_before(quoting.doubled, at) for at in (cells.starts, cells.starts + cells.sizes))
        escaped = np.flatnonzero(first < last)
        return cells.replaced(escaped, [text.replace('""', '"') for text in cells.take(escaped).texts()])

    def unusual(self, usual_width: int) -> Iterator[Row]:
        """The rows that may have swallowed others, and those with more cells than the table or than is usual."""
        if self.is_even and not self.marks.quoting:
            return
        unusual = self.marks.swallowing(self.width).take(self.places)
        if len(wide := np.flatnonzero(self.widths > self.width)):
            spare = self.take(wide)._is_empty_from(self.width) & (self.widths[wide] <= usual_width)
            unusual[wide[~spare]] = True
        yield from self.take(np.flatnonzero(unusual))._rows()

    def without_blanks(self) -> "_Scanned":
        """The rows that have some text. In a table of two columns, two blank cells are kept as a row too.

        Cheap tests on bytes narrow down the rows that may be blank, and only those still in doubt are parsed.
        """
        first = np.frombuffer(self.data, np.uint8)[1:].take(self._edges_before(0))
        doubtful = self.take(np.flatnonzero(_MAY_START_BLANK_ROW.take(first)))
        if not len(doubtful.places):
            return self
        doubtful = doubtful.take(np.flatnonzero((doubtful.widths != 2) | (self.width != 2)))
        is_empty = doubtful._is_empty_from(0)
        empty, doubtful = doubtful.places[is_empty], doubtful.take(np.flatnonzero(~is_empty))
        for column in range(self.width):
            if len(doubtful.places):
                doubtful = doubtful.take(np.flatnonzero(self._unquoted(doubtful._written(column)).may_be_blank()))
        blank = np.concatenate([empty, doubtful.places[[not any(row) for row in doubtful._rows()]]])
        return self.take(np.delete(self.places, blank))

    def _rows(self) -> Iterator[Row]:
        """The rows as the csv module cuts them."""
        rows = self.source.split(lines_in(b"\n".join([*self._from(0).spans(), b""])))
        for row, line in zip(rows, self.lines.tolist(), strict=True):
            row.line = line
            yield row

    def _edges_before(self, column: int) -> Places:
        """The place of the separator or line feed before a column, in each row."""
        if self.is_even:
            return self.marks.edges[column :: self.width][: len(self.places)]
        return self.marks.edges.take(self.firsts + column, mode="clip")

    def _written(self, column: int) -> TextCells:
        """One column's cells as written, quotation marks included. A row that is too short has an empty one."""
        starts = self._edges_before(column) + 1
        cells = TextCells(self.data, starts, self._edges_before(column + 1) - starts)
        if not self.is_even:
            cells.sizes[self.widths <= column] = 0
        return cells

    def _unquoted(self, cells: TextCells) -> TextCells:
        """The cells without their enclosing quotation marks. It is the same object if none is quoted."""
        if not self.marks.quoting:
            return cells
        quoted = (cells.byte(0) == QUOTE) & (cells.sizes > 0)
        return cells.less(quoted, quoted) if quoted.any() else cells

    def _from(self, column: int) -> TextCells:
        """The rest of each row as written, from a column that it has."""
        starts = self._edges_before(column) + 1
        return TextCells(self.data, starts, self.marks.edges.take(self.firsts + self.widths) - starts)

    def _is_empty_from(self, column: int) -> Mask:
        """Whether each row has only separators from a column on."""
        is_empty: Mask = self._from(column).sizes < self.widths - column
        return is_empty
