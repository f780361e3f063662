"""A data frame as a table. A row's line is its place, from 1."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from types import NoneType
from typing import Any

import numpy as np

from confusion_calculator.core.cases import blocks_of
from confusion_calculator.core.errors import InputError
from confusion_calculator.tables.arrays import column_of, numbers_of
from confusion_calculator.tables.cells import Places
from confusion_calculator.tables.column import Column, Values
from confusion_calculator.tables.lists import list_text
from confusion_calculator.tables.rows import NESTED, Typed
from confusion_calculator.tables.table import Piece, Selection, Table
from confusion_calculator.tables.values import is_a, is_missing, name_of, native

# The three libraries' names for types, in lower case.
_FLOAT, _INTEGER = re.compile(r"(?:half)?float|double"), re.compile(r"u?int\d*")
_TEXT = re.compile(r"(?:large_)?str(?:ing)?\b")


def table_of(frame: Any, keyword: str) -> Table:
    """The table of a data frame or a dict of columns, which was given as this keyword."""
    names, columns = columns_in(frame, keyword)
    if len(lengths := set(map(len, columns))) != 1:
        raise InputError(f"{keyword} must have some columns, all of one length.", keyword)
    (height,) = lengths

    def pieces(wanted: Sequence[int], selection: Selection) -> Iterator[Piece]:
        for block in blocks_of(height):
            places = block.start + selection.among_next(block.stop - block.start)
            if len(places):
                yield Piece(places + 1, [_values_of(_taken(columns[j], places)) for j in wanted])

    return Table(names, pieces)


def columns_in(frame: Any, keyword: str) -> tuple[list[str], list[Any]]:
    """The names of a frame's columns, and the columns as they are stored. A named index of pandas counts as one."""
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


def _taken(series: Any, places: Places) -> Any:
    """A column at some rising places."""
    by_place = series.iloc if is_a(series, "pandas", "Series") else series
    # Places without a gap are a slice.
    if places[-1] - places[0] < len(places):
        return by_place[int(places[0]) : int(places[-1]) + 1]
    if is_a(series, "polars", "Series"):
        return series.gather(places)
    return series.take(places) if hasattr(series, "take") else [series[place] for place in places.tolist()]


def _values_of(series: Any) -> Values:
    """A series as a piece's values: numbers and texts as they are stored, and anything else as its text."""
    if hasattr(series, "dtype") or hasattr(series, "type"):
        kinds = {str(series.dtype if hasattr(series, "dtype") else series.type).lower()}
    else:
        kinds = {kind.__name__ for kind in set(map(type, series)) - {NoneType}}
    if all(map(_FLOAT.match, kinds)):
        return numbers_of(series, "frame")
    if all(map(_INTEGER.fullmatch, kinds)) and (numbers := np.asarray(series)).dtype.kind in "iu":
        return numbers
    # pandas hands over Arrow's arrays only where pyarrow is installed.
    with suppress(ImportError):
        if all(map(_TEXT.match, kinds)) and hasattr(series, "__arrow_c_stream__"):
            from confusion_calculator.tables.arrow import values_in

            return values_in(series)
    try:
        column = column_of(series, "frame").take(np.arange(len(series)))
    except InputError:
        column = Column.of(series.to_pylist() if hasattr(series, "to_pylist") else list(series))
    return replace(column, values=list(map(_text, column.values)))


def _text(value: Any) -> str:
    """A Python value as a cell's text."""
    if isinstance(value, list | tuple | set | frozenset | np.ndarray) or is_a(value, "polars", "Series"):
        items = np.atleast_1d(value).tolist() if isinstance(value, np.ndarray) else list(map(native, value))
        return list_text(sorted(items, key=str) if isinstance(value, set | frozenset) else items)
    if isinstance(value, dict):
        return NESTED
    if is_missing(value):
        return ""
    return Typed(name_of(value)) if type(value) in (int, float) else name_of(value)
