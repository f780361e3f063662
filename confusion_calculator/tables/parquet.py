"""Parses Parquet files. A row's line is its place in the file.

pyarrow opens them where it is installed, since it can pass over columns. arro3 cannot, but runs in a browser too.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from arro3.core import Array, DataType, RecordBatch, Schema
from arro3.io import read_parquet

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MEGABYTE
from confusion_calculator.tables.arrow import is_text, leaves_of, piece_of
from confusion_calculator.tables.parquet_footer import DAMAGED, rows_in, without_arrow_types
from confusion_calculator.tables.table import Piece, Selection, Table

try:
    from pyarrow.parquet import ParquetFile
except ImportError:
    ParquetFile = None

_FEW_ROWS, _MOST_ROWS, _BATCH_BYTES = 256, 2**17, 16 * MEGABYTE


def table_in(file: IO[bytes], on_progress: Callable[[float], None] | None = None) -> Table:
    """The file's table, in which the fields of a column of records are columns too."""
    source = _Source(file)
    leaves = leaves_of(source.schema)
    if not leaves:
        raise InputError("The Parquet file has no columns. Export it again.")

    def pieces(columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
        wanted = [leaves[j] for j in columns]
        most = _MOST_ROWS if selection.places is None else int(selection.places[-1]) + 1
        tops = sorted({leaf.top for leaf in wanted or leaves[:1]})
        for batch in source.batches(tops, min(most, _MOST_ROWS)):
            yield piece_of(batch, tops, wanted, selection.passed + 1, selection)
            if on_progress:
                on_progress(min(selection.passed / max(source.height, 1), 0.99))

    return Table(["" if leaf.name.startswith("__index_level_") else leaf.name for leaf in leaves], pieces)


class _Source:
    """An open file, which gives Arrow's batches whichever library reads it."""

    def __init__(self, file: IO[bytes]) -> None:
        # A damaged footer is told here, since in a browser a panic of the parser's ends the program.
        self.height = rows_in(file)
        self.file = file if _has_known_types(file) else without_arrow_types(file)
        self.schema = _schema_of(self.file)
        self.first = next(self._read(list(range(len(self.schema))), _FEW_ROWS), None)

    def batches(self, columns: list[int], most_rows: int) -> Iterator[RecordBatch]:
        """The batches of some columns, given in rising order, at a size that the first rows show to be safe."""
        if self.first is None:
            return iter(())
        size = sum(self.first[j].nbytes for j in (columns if ParquetFile else range(len(self.schema)))) + 1
        rows = max(min(_BATCH_BYTES * self.first.num_rows // size, most_rows), _FEW_ROWS)
        return self._read(columns, rows, [self.schema.names[j] for j in columns if _holds_labels(self.first[j])])

    def _read(self, columns: list[int], rows: int, labels: Sequence[str] = ()) -> Iterator[RecordBatch]:
        """The batches of some columns, with so many rows each. pyarrow reads those named in `labels` as codes."""
        names = self.schema.names
        with _parsing():
            if ParquetFile is None:
                yield from (batch.select(columns) for batch in read_parquet(self.file, batch_size=rows))
                return
            # pyarrow picks columns by name, which serves only where no two have the same.
            picked = [names[j] for j in columns] if len(set(names)) == len(names) else None
            # With a buffer, it reads no further into a column than the rows that are taken.
            opened = ParquetFile(self.file, read_dictionary=labels, buffer_size=2**16, pre_buffer=False)
            for batch in opened.iter_batches(rows, columns=picked):
                yield RecordBatch.from_arrow(batch.select(picked or columns))


def _holds_labels(first: Array) -> bool:
    """Whether a column's first texts repeat, so that it is quicker to read as the codes that the file stores."""
    return is_text(first.type) and 2 * len(set(first.to_pylist())) < len(first)


def _schema_of(file: IO[bytes]) -> Schema:
    with _parsing():
        return Schema.from_arrow(ParquetFile(file).schema_arrow) if ParquetFile else read_parquet(file).schema


def _has_known_types(file: IO[bytes]) -> bool:
    """Whether the parser can take the Arrow types that the writer noted in the file.

    Neither parser has Int128, and arro3 aborts on booleans that are stored as a dictionary.
    """
    with suppress(InputError):
        kinds = [leaf.field.type for leaf in leaves_of(_schema_of(file))]
        return not any(DataType.is_dictionary(kind) and kind.value_type == DataType.bool() for kind in kinds)
    return False


@contextmanager
def _parsing() -> Iterator[None]:
    """Turn a parser's failure into the error for a damaged file."""
    try:
        yield
    except (MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    # The parsers' faults have no class in common, and arro3's panics are not even exceptions.
    except BaseException:
        raise InputError(DAMAGED) from None
