"""Parquet files, which hold cases or, now and then, a saved matrix. A row's line is its place in the file."""

from collections.abc import Iterator, Sequence
from typing import IO

import polars as pl

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.decide import candidates, decide
from confusion_calculator.reading.grid import MAX_COMBINATIONS, NESTED, Grid, Row, Tally
from confusion_calculator.reading.numbers import Typed
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.score_cells import ScoreCells
from confusion_calculator.reading.tokens import bulk

_ROWS_COUNTED_AT_ONCE, _CELLS_LISTED_AT_ONCE = 2_000_000, 200_000
# The least that a case takes as text, "0,1" and a line end, by which a file's unpacked size is judged.
_BYTES_PER_CASE = 4
_LONGEST_CELL = 200


def read(file: IO[bytes], options: ReadOptions) -> Reading:
    try:
        return decide(candidates([_grid(pl.scan_parquet(file), options.max_bytes)], options), options)
    except (*bulk.POLARS_ERRORS, OSError):
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from None


def _grid(frame: pl.LazyFrame, limit: int | None) -> Grid:
    schema = frame.collect_schema()
    height: int = frame.select(pl.len()).collect().item()
    if limit is not None and height * _BYTES_PER_CASE > limit:
        raise TooLargeError(
            f"The file unpacks to {height:,} rows, over the limit of {size_text(limit)}. "
            "Count the pairs of labels first, or use the command line."
        )
    if not schema:
        raise InputError("The Parquet file has no columns. Export it again.")
    texts = [_as_text(j, kind).alias(f"c{j}") for j, kind in enumerate(schema.dtypes())]
    kinds = [Typed if kind.is_numeric() else str.strip for kind in schema.dtypes()]

    def rows() -> Iterator[Row]:
        yield Row(("" if name.startswith("__index_level_") else name for name in schema), 0)
        step = max(_CELLS_LISTED_AT_ONCE // len(texts), 1)
        for start in range(0, height, step):
            for line, cells in enumerate(frame.slice(start, step).select(texts).collect().iter_rows(), start + 1):
                yield Row([kind(cell or "") for kind, cell in zip(kinds, cells, strict=True)], line)

    def count(columns: Sequence[int], _after: int, _width: int, scores: ScoreCells | None) -> Tally | None:
        tally: Tally = {}
        for start in range(0, height, _ROWS_COUNTED_AT_ONCE):
            if len(tally) <= MAX_COMBINATIONS:
                groups = bulk.grouped(frame.slice(start, _ROWS_COUNTED_AT_ONCE), [texts[j] for j in columns], scores)
                if scores and groups.height > MAX_COMBINATIONS:
                    return None
                bulk.add(tally, groups, start + 1, scores)
        return tally

    return Grid(rows, count, headed=True)


def _as_text(column: int, kind: pl.DataType) -> pl.Expr:
    if kind.is_nested() or kind in (pl.Binary, pl.Duration, pl.Object):
        return pl.when(pl.nth(column).is_not_null()).then(pl.lit(NESTED))
    return pl.nth(column).cast(pl.String).str.head(_LONGEST_CELL)
