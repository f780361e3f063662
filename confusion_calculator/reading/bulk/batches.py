"""Rows that come many at a time, and give their cells by column."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.cells import Cells, Places
from confusion_calculator.reading.bulk.gathering import NumberStyle
from confusion_calculator.reading.grid import Grid, Row, Spanning
from confusion_calculator.reading.sources.text import Text

_FIRST_ROWS, _MOST_ROWS, _MOST_CELLS = 1024, 8000, 200_000


class Batch(ABC):
    # The line of each row.
    lines: Places

    def __len__(self) -> int:
        return len(self.lines)

    @abstractmethod
    def cells(self, column: int) -> Cells: ...

    @abstractmethod
    def rows(self, places: Places) -> list[Row]: ...

    def at(self, places: Places) -> "Batch":
        """Some of its rows."""
        return _Some(self, places)

    def every_row(self) -> list[Row]:
        return self.rows(np.arange(len(self)))

    def numbers(self, column: int, style: NumberStyle) -> Floats:
        return style.numbers(self.cells(column))

    def unusual(self) -> Iterable[Row]:
        """At least the rows that have more cells than the table, or whose quoted text may have swallowed others."""
        return ()


class _Some(Batch):
    def __init__(self, batch: Batch, places: Places) -> None:
        self._batch, self._places, self.lines = batch, places, batch.lines[places]

    def cells(self, column: int) -> Cells:
        return self._batch.cells(column).at(self._places)

    def rows(self, places: Places) -> list[Row]:
        return self._batch.rows(self._places[places])

    def numbers(self, column: int, style: NumberStyle) -> Floats:
        return self._batch.numbers(column, style)[self._places]


class Listed(Batch):
    """Rows that were read one by one."""

    def __init__(self, rows: list[Row], width: int) -> None:
        self._rows, self._width = rows, width
        self.lines = np.array([row.line for row in rows], dtype=np.intp)

    def cells(self, column: int) -> Cells:
        return Cells.of([row[column] if column < len(row) else "" for row in self._rows])

    def rows(self, places: Places) -> list[Row]:
        return [self._rows[place] for place in places.tolist()]

    def unusual(self) -> Iterable[Row]:
        return (row for row in self._rows if len(row) > self._width or type(row) is Spanning)


def batched(rows: Iterable[Row], width: int) -> Iterator[Batch]:
    most = min(_MOST_ROWS, _MOST_CELLS // width + 1)
    run: list[Row] = []
    try:
        for row in rows:
            run.append(row)
            if len(run) == most:
                yield Listed(run, width)
                run = []
    except InputError:
        # A fault in the rows before may be the cause of this one.
        yield Listed(run, width)
        raise
    if run:
        yield Listed(run, width)


def batches_at(batches: Iterable[Batch], places: Places) -> Iterator[Batch]:
    """Only the rows at these rising places."""
    start = done = 0
    for batch in batches if len(places) else ():
        if (upto := int(places.searchsorted(start + len(batch)))) > done:
            yield batch if upto - done == len(batch) else batch.at(places[done:upto] - start)
        start, done = start + len(batch), upto
        if done == len(places):
            return


@contextmanager
def read_ahead(batches: Iterable[Batch]) -> Iterator[Iterable[Batch]]:
    """While one is worked on, another thread makes the next. The file is that thread's until this closes."""
    rest = iter(batches)
    if sys.platform == "emscripten":
        yield rest
        return
    from concurrent.futures import ThreadPoolExecutor

    def in_turn() -> Iterator[Batch]:
        # A table of one batch is not worth a thread.
        yield from islice(rest, 1)
        coming = None
        while (batch := coming.result() if coming else next(rest, None)) is not None:
            coming = pool.submit(next, rest, None)
            yield batch

    with ThreadPoolExecutor(1) as pool:
        yield in_turn()


def grid_of(names: Sequence[str], batches: Callable[[], Iterable[Batch]]) -> Grid:
    """A table that is kept by columns, whose header is on line 0."""

    def every_row() -> Iterator[Row]:
        yield Row(names, 0)
        step = min(_FIRST_ROWS, _MOST_CELLS // len(names) + 1)
        for batch in batches():
            for start in range(0, len(batch), step):
                yield from batch.rows(np.arange(start, min(start + step, len(batch))))

    return Grid(every_row, lambda _line, _width: batches(), headed=True)


def pieces_from(text: Text, line: int) -> Iterator[bytes]:
    """Runs of whole lines, each with its line feed."""
    before = line - 1
    for piece in text.pieces():
        if before:
            *skipped, piece = piece.split(b"\n", before)
            before -= len(skipped)
        if piece:
            yield piece if piece.endswith(b"\n") else piece + b"\n"


def lines_in(piece: bytes) -> list[str]:
    return [f"{line}\n" for line in piece.decode(errors="replace").split("\n")[:-1]]
