"""A data frame as a table of cases, which the files' reader then takes as it takes any other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_SCORE
from confusion_calculator.core.scores import Floats
from confusion_calculator.library.columns import Column, column_of, numbers_of
from confusion_calculator.library.values import is_a, is_missing, name_of
from confusion_calculator.reading import Input, Reading, ReadOptions, read_files
from confusion_calculator.reading.bulk.batches import Batch, grid_of
from confusion_calculator.reading.bulk.cells import Cells, Places
from confusion_calculator.reading.bulk.gathering import NumberStyle
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.tallying import read_cases
from confusion_calculator.reading.grid import NESTED, Grid, Row
from confusion_calculator.reading.numbers import Typed
from confusion_calculator.reading.ordering import in_order


def table_of(frame: Any, keyword: str) -> Grid:
    return _Frame(frame, keyword).grid


def read_frame(frame: Any, truth: Input | None, options: ReadOptions) -> Reading:
    options.check_effect("cases")
    grids = [table_of(frame, "frame"), *([truth.source] if truth and isinstance(truth.source, Grid) else [])]
    if truth or options.on:
        reading = read_files([Input("frame", grids[0]), *filter(None, [truth])], options)
    else:
        reading = read_cases(CaseTable(grids[0], 0), options)
    if options.order or reading.run.cases.scoring or not reading.columns:
        return reading
    names = [reading.columns.of(role)[0] for role in ("actual", "predicted")]
    typed = (_scale_of(grid, name) for name in names for grid in grids)
    scale = tuple(map(name_of, next(filter(None, typed), ())))
    return in_order(reading, replace(options, order=scale)) if set(scale) >= set(reading.run.labels) else reading


def _scale_of(grid: Grid, name: str) -> Sequence[object] | None:
    """The order of an ordered categorical column."""
    table = CaseTable(grid, 0)
    (rows,) = grid.in_bulk(1, table.width) if grid.in_bulk else ()
    return rows.column(table.names.index(name)).scale if isinstance(rows, _Frame) and name in table.names else None


class _Frame(Batch):
    """All the rows as one batch. A row's line is its place, from 1."""

    def __init__(self, frame: Any, keyword: str) -> None:
        self._names, self._series = _columns_in(frame, keyword)
        if len({len(series) for series in self._series}) != 1:
            raise InputError(f"{keyword} must have some columns, all of one length.", keyword)
        self.lines = np.arange(1, len(self._series[0]) + 1)
        self.column = cache(self._column)

    @property
    def grid(self) -> Grid:
        return replace(grid_of(self._names, lambda: [self]), as_given=True)

    def _column(self, column: int) -> Column:
        return column_of(self._series[column], self._names[column])

    def cells(self, column: int) -> Cells:
        found = self.column(column)
        return Cells.of(list(map(_text, found.values))).at(found.codes)

    def numbers(self, column: int, style: NumberStyle) -> Floats:
        try:
            return numbers_of(self._series[column], self._names[column]).clip(-MAX_SCORE, MAX_SCORE)
        except InputError:
            return super().numbers(column, style)

    def rows(self, places: Places) -> list[Row]:
        cells = (map(_text, _values_at(series, places)) for series in self._series)
        return list(map(Row, zip(*cells, strict=True), self.lines[places].tolist()))


def _columns_in(frame: Any, keyword: str) -> tuple[list[str], list[Any]]:
    if is_a(frame, "polars", "LazyFrame"):
        frame = frame.collect()
    if is_a(frame, "pandas", "DataFrame"):
        levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
        named = [*frame.items(), *((name, frame.index.get_level_values(name).to_series()) for name in levels)]
    elif is_a(frame, "polars", "DataFrame"):
        named = [(series.name, series) for series in frame.get_columns()]
    elif is_a(frame, "pyarrow", "Table", "RecordBatch"):
        named = list(zip(frame.schema.names, frame.columns, strict=True))
    elif isinstance(frame, Mapping) and all(hasattr(values, "__len__") for values in frame.values()):
        named = list(frame.items())
    else:
        kinds = "a data frame of pandas, polars or pyarrow, or a dict of columns"
        raise InputError(f"{keyword} must be {kinds}, and this is a {type(frame).__name__}.", keyword)
    names = [" ".join(map(name_of, name if isinstance(name, tuple) else [name])).strip() for name, _ in named]
    return names, [series for _, series in named]


def _values_at(series: Any, places: Places) -> Any:
    if is_a(series, "pandas", "Series"):
        some = series.iloc[places]
    elif is_a(series, "polars", "Series"):
        some = series.gather(places)
    elif is_a(series, "pyarrow", "Array", "ChunkedArray"):
        some = series.take(places)
    else:
        return [series[place] for place in places.tolist()]
    if str(some.dtype if hasattr(some, "dtype") else some.type).lower().startswith("float"):
        return numbers_of(some, "frame").tolist()
    return some.to_pylist() if hasattr(some, "to_pylist") else some.to_list()


def _text(value: Any) -> str:
    if type(value) is int:
        return Typed(value)
    if isinstance(value, np.floating):
        value = float(str(value))
    if isinstance(value, list | tuple | set | frozenset | dict | np.ndarray):
        return NESTED
    return "" if is_missing(value) else Typed(name_of(value)) if isinstance(value, float) else name_of(value)
