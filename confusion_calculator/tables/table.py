"""A table of any length, from which whole columns or some rows are fetched."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.errors import InputError
from confusion_calculator.tables.cells import Places
from confusion_calculator.tables.column import Coder, Column, Values, narrowed, texts_of
from confusion_calculator.tables.rows import Row, Spanning

_CELLS_IN_A_PIECE, _ROWS_IN_A_PIECE = 200_000, 8000


class Piece(NamedTuple):
    """Some rows that follow one another, with the columns that were asked for."""

    lines: Places
    # May be worked out only as it is gone through, and so only once.
    columns: Iterable[Values]
    # How many cells each row has, where rows can differ in that.
    widths: Places | None = None
    # At least the rows whose cells may have shifted, or whose quoted text may have swallowed other rows.
    unusual: Iterable[Row] = ()

    def rows(self) -> Iterator[Row]:
        """Its rows, if it has all the columns."""
        widths = [None] * len(self.lines) if self.widths is None else self.widths.tolist()
        for line, width, *cells in zip(self.lines.tolist(), widths, *map(texts_of, self.columns), strict=True):
            yield Row(cells[:width], line)


@dataclass
class Selection:
    """The rows that a parser is to give, by their rising places. None asks for all."""

    places: Places | None = None
    # How many rows of the source the parser has gone past.
    passed: int = 0

    def among_next(self, rows: int) -> Places:
        """The wanted rows among the next so many, counted from the first of those. This moves on past them."""
        start, self.passed = self.passed, self.passed + rows
        if self.places is None:
            return np.arange(rows)
        first, last = self.places.searchsorted([start, self.passed])
        return self.places[first:last] - start


# Goes through a source from its first row, for the columns at these places.
Parser = Callable[[Sequence[int], Selection], Iterable[Piece]]
# Turns a piece's values into a number for each row, or into a row of them.
Conversion = Callable[[Values], NDArray[Any]]


class Fetched(NamedTuple):
    """Columns by their places in the table, and the line of each of their rows."""

    lines: Places
    coded: dict[int, Column]
    converted: dict[int, NDArray[Any]]
    # False if the fetch stopped early, at too many values.
    is_whole: bool


@dataclass(eq=False)
class Table:
    """Rows under named columns. Only what is fetched is held in memory, and each fetch goes through the source."""

    names: Sequence[str]
    parser: Parser
    _lines: Places | None = field(default=None, init=False)

    @classmethod
    def of_rows(cls, names: Sequence[str], rows: Callable[[], Iterable[Row]]) -> "Table":
        """A table whose source gives its rows one by one."""
        return cls(names, lambda columns, selection: pieces_of(rows(), len(names), columns, selection))

    @property
    def lines(self) -> Places:
        """The line of each row."""
        return self.columns([]).lines if self._lines is None else self._lines

    def pieces(self, columns: Sequence[int], places: Places | None = None) -> Iterator[Piece]:
        """Some columns in pieces, of all rows or of those at these rising places. Parsing stops after the last of
        those.
        """
        rows_left = math.inf if places is None else len(places)
        if not rows_left:
            return
        for piece in self.parser(columns, Selection(places)):
            if len(piece.lines):
                yield piece
            rows_left -= len(piece.lines)
            if not rows_left:
                return

    def columns(
        self,
        texts: Iterable[int],
        conversions: Mapping[int, Conversion] = {},
        places: Places | None = None,
        most_values: float = math.inf,
        check: Callable[[Row], None] | None = None,
    ) -> Fetched:
        """Fetch the columns `texts` as coded texts, and those in `conversions` as numbers, in one pass.

        It stops early where a column passes `most_values` distinct texts. `check` is shown each unusual row, and may
        refuse it.
        """
        coders = {j: Coder() for j in texts}
        wanted = [*coders, *conversions]
        steps = [*(coder.codes_of for coder in coders.values()), *conversions.values()]
        lines, arrays, is_whole = _Growing(), [_Growing() for _ in wanted], True
        for piece in _read_ahead(self.pieces(wanted, places)):
            if check:
                for row in piece.unusual:
                    check(row)
            lines.add(narrowed(piece.lines))
            for array, step, values in zip(arrays, steps, piece.columns, strict=True):
                array.add(step(values))
            if any(len(coder.known) > most_values for coder in coders.values()):
                is_whole = False
                break
        if is_whole and places is None:
            self._lines = lines.whole()
        gathered = map(_Growing.whole, arrays)
        columns = {j: Column(next(gathered), list(coder.known)) for j, coder in coders.items()}
        return Fetched(lines.whole(), columns, dict(zip(conversions, gathered, strict=True)), is_whole)

    def column(self, column: int) -> Column:
        """One whole column, as coded texts."""
        return self.columns([column]).coded[column]

    def rows(self, places: Sequence[int] | NDArray[Any]) -> list[Row]:
        """The rows at these places, in this order. A place past the last row gives none."""
        rising, order = np.unique(np.asarray(places, dtype=np.intp), return_inverse=True)
        rows = [row for piece in self.pieces(range(len(self.names)), rising) for row in piece.rows()]
        return [rows[i] for i in order.tolist() if i < len(rows)]


def pieces_of(rows: Iterable[Row], width: int, columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
    """Gather rows that were read one by one into pieces. `width` is the table's number of columns."""

    def piece_of(run: list[Row]) -> Piece:
        kept = [run[i] for i in selection.among_next(len(run)).tolist()]
        return Piece(
            np.array([row.line for row in kept], dtype=np.intp),
            [Column.of([row.at(j) for row in kept]) for j in columns],
            np.array(list(map(len, kept))),
            (row for row in kept if len(row) > width or type(row) is Spanning),
        )

    most, run = min(_ROWS_IN_A_PIECE, _CELLS_IN_A_PIECE // width + 1), []
    try:
        for row in rows:
            run.append(row)
            if len(run) == most:
                yield piece_of(run)
                run = []
    except InputError:
        # A fault in the rows before may be the cause of this one.
        yield piece_of(run)
        raise
    yield piece_of(run)


def _read_ahead(pieces: Iterator[Piece]) -> Iterator[Piece]:
    """Each piece in turn. While one is worked on, another thread parses the next, unless the table has only one."""
    # A browser has no threads.
    yield from pieces if sys.platform == "emscripten" else islice(pieces, 1)
    if piece := next(pieces, None):
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as pool:
            while piece:
                coming = pool.submit(next, pieces, None)
                yield piece
                piece = coming.result()


class _Growing:
    """An array that is added to, in the shortest type that holds all that it was given."""

    def __init__(self) -> None:
        self._room: NDArray[Any] = np.zeros(0, dtype=np.int8)
        self._size = 0

    def add(self, numbers: NDArray[Any]) -> None:
        """Append some numbers, with more room or a wider type if they need it."""
        dtype, end = np.promote_types(self._room.dtype, numbers.dtype), self._size + len(numbers)
        if dtype != self._room.dtype or end > len(self._room):
            known, self._room = self.whole(), np.empty((2 * end, *numbers.shape[1:]), dtype=dtype)
            self._room[: self._size] = known if self._size else 0
        self._room[self._size : end] = numbers
        self._size = end

    def whole(self) -> NDArray[Any]:
        """All that was added."""
        return self._room[: self._size]
