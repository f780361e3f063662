"""Counting with polars. Columns are taken by position, so that no name is ever read as a pattern."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.phrases import size_text
from confusion_calculator.reading.case_table import (
    MAX_COMBINATIONS,
    NESTED,
    SAMPLE_ROWS,
    CaseTable,
    Tally,
    TooVariedError,
    column_names,
)
from confusion_calculator.reading.numbers import Typed
from confusion_calculator.reading.options import ReadOptions

POLARS_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)
# Cells past the header's last are read too, since they show that a row's labels may have shifted.
_SPARE_COLUMNS = 3
_PARQUET_ROWS = 2_000_000
# The least that a case takes as text, "0,1" and a line end, by which a file's unpacked size is judged.
_BYTES_PER_CASE = 4


def _grouped(frame: pl.LazyFrame, keys: Sequence[pl.Expr]) -> pl.DataFrame:
    named = [key.alias(f"key{k}") for k, key in enumerate(keys)]
    return frame.select(named).group_by(pl.all()).len().collect(engine="streaming")


def add_groups(groups: pl.DataFrame, tally: Tally) -> None:
    for *labels, rows in groups.head(MAX_COMBINATIONS + 1).iter_rows():
        tally[tuple([(label or "").strip() for label in labels])] += rows
    if len(tally) > MAX_COMBINATIONS or groups.height > MAX_COMBINATIONS:
        raise TooVariedError(tally)


def end_of_regular_rows(data: bytes, separator: str) -> int | None:
    """Where the last whole row ends, or None unless every quotation mark opens or closes a cell."""
    if b'"' not in data:
        return len(data)
    codes = np.frombuffer(b"\n" + data + b"\n", dtype=np.uint8)
    marks = np.flatnonzero(codes == ord('"'))
    edge = np.zeros(256, dtype=bool)
    edge[[ord(separator), ord("\n"), ord('"')]] = True
    if not (edge[codes[marks[::2] - 1]].all() and edge[codes[marks[1::2] + 1]].all()):
        return None
    if len(marks) % 2 == 0:
        return len(data)
    breaks = np.flatnonzero(codes == ord("\n"))
    return int(breaks[np.searchsorted(marks, breaks) % 2 == 0][-1])


def group_separated(data: bytes, separator: str, width: int, columns: Sequence[int]) -> pl.DataFrame | None:
    """The counts of whole rows by the chosen columns, or None if they need a closer look."""
    quote = '"' if b'"' in data else None
    names = [f"c{j}" for j in range(width + (_SPARE_COLUMNS if quote else 1))]
    header = separator.join(names).encode() + b"\n"
    frame = pl.scan_csv(header + data, separator=separator, quote_char=quote, infer_schema=False)
    spare = pl.any_horizontal(pl.nth(range(width, len(names))).is_not_null())
    keys = [pl.nth(j) for j in columns]
    try:
        groups = _grouped(frame, [*keys, spare])
        if groups.to_series(len(keys)).any():
            return None
        if not quote and _occurrences(data, separator) > (width - 1) * groups["len"].sum():
            return None
        groups = groups.drop(f"key{len(keys)}")
        if groups.select(_is_blank(len(keys)).any()).item():
            # Only the other columns tell an empty line from a case with no labels.
            groups = _grouped(frame.filter(~_is_blank(width)), keys)
    except POLARS_ERRORS:
        return None
    return groups


def _occurrences(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, dtype=np.uint8) == ord(character)))


def _is_blank(width: int) -> pl.Expr:
    return pl.all_horizontal(pl.nth(range(width)).fill_null("").str.strip_chars() == "")


def count_json_lines(data: bytes, keys: Sequence[str], tally: Tally) -> bool:
    """Adds whole lines to the tally. False, with nothing added, if they need a closer look."""
    try:
        frame = pl.read_ndjson(data, schema=dict.fromkeys(keys, pl.String))
        groups = _grouped(frame.lazy(), [pl.nth(k) for k in range(len(keys))])
    except POLARS_ERRORS:
        return False
    if groups.select(pl.any_horizontal(pl.nth(range(len(keys))).str.contains(r"^[\[{]")).any()).item():
        return False
    add_groups(groups, tally)
    return True


def parquet_table(path: Path, options: ReadOptions) -> CaseTable:
    frame = pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)
    schema = frame.collect_schema()
    names = column_names(schema.names(), len(schema))
    height: int = frame.select(pl.len()).collect().item()
    if options.max_bytes is not None and height * _BYTES_PER_CASE > options.max_bytes:
        raise TooLargeError(
            f"The file unpacks to {height:,} rows, over the limit of {size_text(options.max_bytes)}. "
            "Count the pairs of labels first, or use the command line."
        )
    if not names:
        raise InputError("The Parquet file has no columns. Export it again.")
    types = schema.dtypes()
    texts = [_as_text(j, kind).alias(f"c{j}") for j, kind in enumerate(types)]
    head = frame.head(SAMPLE_ROWS).select(text.str.head(200) for text in texts).collect()
    sample = [
        [
            Typed(cell) if cell and kind.is_numeric() else (cell or "").strip()
            for cell, kind in zip(row, types, strict=True)
        ]
        for row in head.iter_rows()
    ]

    def count(columns: Sequence[int]) -> Tally:
        tally: Tally = Counter()
        for start in range(0, height, _PARQUET_ROWS):
            add_groups(_grouped(frame.slice(start, _PARQUET_ROWS), [texts[j] for j in columns]), tally)
        return tally

    return CaseTable(names, sample, count)


def _as_text(column: int, kind: pl.DataType) -> pl.Expr:
    if kind.is_nested() or kind in (pl.Binary, pl.Duration, pl.Object):
        return pl.when(pl.nth(column).is_not_null()).then(pl.lit(NESTED))
    return pl.nth(column).cast(pl.String)
