"""Parquet files, which hold cases or, now and then, a saved matrix. A row's line is its place in the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from arro3.core import Array, RecordBatch
from arro3.io import read_parquet

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.arrow import Column
from confusion_calculator.reading.bulk.batches import Batch, grid_of
from confusion_calculator.reading.bulk.cells import Cells, Places
from confusion_calculator.reading.bulk.gathering import NumberStyle
from confusion_calculator.reading.decide import candidates, decide
from confusion_calculator.reading.grid import Grid, Row
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.sources.parquet_footer import DAMAGED, rows_in

_FEW_ROWS, _MOST_ROWS, _BATCH_BYTES = 256, 2**16, 16 * MEGABYTE


def read(file: IO[bytes], options: ReadOptions) -> Reading:
    return decide(candidates([table_in(file, options)], options), options)


def table_in(file: IO[bytes], options: ReadOptions) -> Grid:
    # A damaged footer is told here, since in a browser a panic of the parser's ends the program.
    height = rows_in(file)
    with _parsing():
        reader = read_parquet(file, batch_size=_FEW_ROWS)
        columns = list(Column.all_in(reader.schema.field(j) for j in range(len(reader.schema))))
        sample = next(iter(reader), None)
    if not columns:
        raise InputError("The Parquet file has no columns. Export it again.")
    at_once = _BATCH_BYTES * sample.num_rows // max(sample.nbytes, 1) if sample else 0

    def batches() -> Iterator[_Stored]:
        line = 1
        for batch in _batches(file, min(max(at_once, _FEW_ROWS), _MOST_ROWS)):
            yield _Stored(batch, columns, np.arange(line, line + batch.num_rows))
            line += batch.num_rows
            if options.on_progress:
                options.on_progress(min(line / max(height, 1), 0.99))

    return grid_of(["" if column.name.startswith("__index_level_") else column.name for column in columns], batches)


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except (MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    # The parser's faults have no class of their own, and its panics are not even exceptions.
    except BaseException:
        raise InputError(DAMAGED) from None


def _batches(file: IO[bytes], size: int) -> Iterator[RecordBatch]:
    with _parsing():
        yield from read_parquet(file, batch_size=size)


class _Stored(Batch):
    def __init__(self, batch: RecordBatch, columns: list[Column], lines: Places) -> None:
        self._batch, self._columns, self.lines = batch, columns, lines

    def at(self, places: Places) -> "_Stored":
        return _Stored(self._batch.take(Array.from_numpy(places)), self._columns, self.lines[places])

    def cells(self, column: int) -> Cells:
        kind = self._columns[column]
        return kind.cells(kind.values(self._batch))

    def numbers(self, column: int, style: NumberStyle) -> Floats:
        kind = self._columns[column]
        stored = kind.numbers(kind.values(self._batch))
        return super().numbers(column, style) if stored is None else stored

    def rows(self, places: Places) -> list[Row]:
        some = self.at(places)
        texts = (kind.texts(kind.values(some._batch)) for kind in self._columns)
        return list(map(Row, zip(*texts, strict=True), some.lines.tolist()))
