"""Converts Arrow's arrays, from Parquet, JSON Lines or a data frame, into a table's values."""

import json
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from arro3.compute import can_cast_types, cast, dictionary_encode, is_null, take
from arro3.compute import filter as only
from arro3.core import (
    Array,
    ChunkedArray,
    DataType,
    Field,
    RecordBatch,
    Schema,
    dictionary_dictionary,
    dictionary_indices,
    list_flatten,
    list_offsets,
    struct_field,
)
from numpy.typing import NDArray

from confusion_calculator.core.limits import MAX_CLASSES, MAX_COUNT
from confusion_calculator.core.scores import Floats
from confusion_calculator.tables.cells import PADDING, TextCells
from confusion_calculator.tables.column import Column, Values, factorized
from confusion_calculator.tables.lists import joined, list_text, lone_item, quoted_item
from confusion_calculator.tables.rows import DEEPEST_FIELD, NESTED, Typed
from confusion_calculator.tables.table import Piece, Selection

_MOST_BYTES_SHOWN = 100
_TEXT = DataType.large_string()
# A UUID or an Int128, and never a text.
_SIXTEEN_BYTES = DataType.binary(16)
# pandas' frequencies, as numpy's units.
_PERIODS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "s": "s"}


def parsed(texts: NDArray[np.bytes_]) -> Floats:
    """The texts as numbers, with NaN where one is no plain number."""
    return _filled(cast(cast(Array.from_numpy(texts), _TEXT), DataType.float64()), np.nan).copy()


def leaves_of(schema: Schema) -> list["Leaf"]:
    """A table's columns, where a column of records gives one for each of its fields."""
    return [leaf for j, name in enumerate(schema.names) for leaf in Leaf(name, schema.field(j), j).leaves()]


def piece_of(batch: RecordBatch, tops: list[int], wanted: list["Leaf"], line: int, selection: Selection) -> Piece:
    """The piece for the selected rows of a batch that starts on this line.

    `tops` are the places, in the source's schema, of the batch's columns.
    """
    places = selection.among_next(batch.num_rows)
    arrays = dict(zip(tops, batch.columns, strict=True))
    if len(places) < batch.num_rows:
        arrays = {top: take(array, Array.from_numpy(places)) for top, array in arrays.items()}
    return Piece(line + places, (leaf.values(arrays[leaf.top]) for leaf in wanted))


def values_in(series: Any) -> Values:
    """The values of another library's series, which hands them over as Arrow's."""
    array = ChunkedArray.from_arrow(series).combine_chunks()
    return Leaf("", array.field, 0).values(array)


def _filled(values: Array, blank: float) -> NDArray[Any]:
    """An array of numbers as numpy's, with `blank` for each null."""
    if not values.null_count:
        return values.to_numpy()
    given = ~is_null(values).to_numpy()
    known = only(values, Array.from_numpy(given)).to_numpy()
    filled = np.full(len(values), blank, dtype=known.dtype if known.dtype.kind == "f" else np.int64)
    filled[given] = known
    return filled


class Leaf(NamedTuple):
    """A table's column, or a field of its records, which is named as in "result.label"."""

    name: str
    field: Field
    # The place of the top-level column, and then the field's place within each record on the way down.
    top: int
    path: tuple[int, ...] = ()

    def leaves(self) -> Iterator["Leaf"]:
        """This column itself, or else the fields of its records, down to DEEPEST_FIELD."""
        if not DataType.is_struct(self.field.type) or len(self.path) + 1 == DEEPEST_FIELD:
            yield self
            return
        for k, field in enumerate(self.field.type.fields):
            yield from Leaf(f"{self.name}.{field.name}", field, self.top, (*self.path, k)).leaves()

    def values(self, column: Array) -> Values:
        """This leaf's values, from the top-level column that holds it. Each distinct one becomes a text only once."""
        values = struct_field(column, list(self.path)) if self.path else column
        if DataType.is_dictionary(values.type):
            dictionary, indices = dictionary_dictionary(values), dictionary_indices(values)
            if len(dictionary) <= len(values):
                return Column(_filled(indices, len(dictionary)), [*self.texts(dictionary), ""])
            values = take(dictionary, indices)
        kind = values.type
        if DataType.is_floating(kind):
            return _filled(values, np.nan)
        if DataType.is_integer(kind) and not self._frequency:
            if not values.null_count:
                return values.to_numpy()
            numbers = _filled(cast(values, DataType.float64()), np.nan)
            if not (np.abs(numbers) > MAX_COUNT).any():
                return numbers
        if is_text(kind) and sys.modules.get("pyarrow"):
            return _cells(values)
        if self._frequency or (DataType.is_temporal(kind) and can_cast_types(kind, DataType.int64())):
            codes, examples = factorized(_filled(cast(values, DataType.int64()), np.iinfo(np.int64).min))
            return Column(codes, self.texts(take(values, Array.from_numpy(examples))))
        if not _prints(kind):
            return Column.of(self.texts(values))
        return self._replace(path=()).values(dictionary_encode(cast(values, _TEXT)))

    @property
    def _frequency(self) -> str:
        """The frequency of a column of pandas' periods, such as "M". It is "" for any other column."""
        if self.field.metadata.get(b"ARROW:extension:name") != b"pandas.period":
            return ""
        return str(json.loads(self.field.metadata[b"ARROW:extension:metadata"])["freq"])

    def texts(self, values: Array) -> list[str]:
        """Each of some values as a cell's text."""
        kind = values.type
        if DataType.is_dictionary(kind):
            return self.texts(take(dictionary_dictionary(values), dictionary_indices(values)))
        if frequency := self._frequency:
            return ["" if number is None else _period(number, frequency) for number in values.to_pylist()]
        if kind == _SIXTEEN_BYTES:
            return [(data or b"").hex() for data in values.to_pylist()]
        if _is_bytes(kind):
            return [_decoded(data or b"") for data in values.to_pylist()]
        if not _prints(kind):
            return self._nested(values)
        tidy = Typed if DataType.is_numeric(self.field.type) else str.strip
        return [tidy(text or "") for text in _printed(values)]

    def _nested(self, values: Array) -> list[str]:
        """The texts of lists and records.

        A list of one value is that value, and one of numbers or texts is written out as in JSON. A record is NESTED.
        """
        if DataType.is_fixed_size_list(values.type) and (item := values.type.value_field):
            values = cast(values, DataType.list(item))
        texts = ["" if blank else NESTED for blank in is_null(values).to_pylist()]
        if not (DataType.is_list(values.type) or DataType.is_large_list(values.type)):
            return texts
        items, offsets = list_flatten(values), list_offsets(values).to_numpy()
        offsets, sizes = offsets - offsets[0], np.diff(offsets)
        single = np.flatnonzero(sizes == 1)
        lone_items = take(items, Array.from_numpy(offsets[single]))
        # In each loop, a null list keeps its blank text.
        for i, text in zip(single.tolist(), self._replace(field=lone_items.field).texts(lone_items), strict=True):
            texts[i] = texts[i] and lone_item(text)
        several = np.flatnonzero((sizes != 1) & (sizes <= MAX_CLASSES)).tolist()
        if several and (DataType.is_numeric(items.type) or is_text(items.type)):
            written = cache(quoted_item) if is_text(items.type) else lambda number: number or "nan"
            parts, ends = list(map(written, _printed(items))), offsets.tolist()
            for i in several:
                texts[i] = texts[i] and joined(parts[ends[i] : ends[i + 1]])
        elif several and not DataType.is_struct(items.type):
            for i, nested in zip(several, take(values, Array.from_numpy(np.array(several))).to_pylist(), strict=True):
                texts[i] = texts[i] and list_text(nested)
        return texts


def _cells(texts: Array) -> TextCells:
    """Texts as their bytes, which spares a Python object for each of many ids. Only pyarrow hands those out."""
    array = sys.modules["pyarrow"].array(cast(texts, _TEXT))
    _, offsets, data = array.buffers()
    edges = np.frombuffer(offsets, np.int64)[array.offset :][: len(array) + 1]
    sizes = np.diff(edges)
    if texts.null_count:
        sizes[is_null(texts).to_numpy()] = 0
    return TextCells(b"".join((data[edges[0] : edges[-1]], PADDING)), edges[:-1] - edges[0], sizes)


def _is_bytes(kind: DataType) -> bool:
    tests = DataType.is_binary, DataType.is_large_binary, DataType.is_binary_view, DataType.is_fixed_size_binary
    return any(test(kind) for test in tests)


def _prints(kind: DataType) -> bool:
    """Whether Arrow can write values of this type as text."""
    return not DataType.is_nested(kind) and not _is_bytes(kind) and can_cast_types(kind, _TEXT)


def is_text(kind: DataType) -> bool:
    """Whether a type is one of Arrow's kinds of string."""
    return DataType.is_string(kind) or DataType.is_large_string(kind) or DataType.is_string_view(kind)


def _printed(values: Array) -> list[str | None]:
    """Each value as Arrow prints it. A time that no calendar has, such as `infinity`, is the number stored for it."""
    try:
        return list(cast(values, _TEXT).to_pylist())
    # arro3's faults have no class of their own.
    except Exception:
        if len(values) == 1:
            return _printed(cast(values, DataType.int64()))
        return [text for i in range(len(values)) for text in _printed(values.slice(i, 1))]


def _decoded(data: bytes) -> str:
    """Bytes as text if they are UTF-8, and otherwise in hexadecimal, or NESTED if they are long.

    Older writers store texts as bytes, and an id may be bytes that are no text.
    """
    try:
        return data.decode().strip()
    except UnicodeDecodeError:
        return data.hex() if len(data) <= _MOST_BYTES_SHOWN else NESTED


def _period(number: int, frequency: str) -> str:
    """A period of pandas as text, such as "2024Q1". It is stored as how many periods have passed since 1970."""
    if frequency.startswith("Q"):
        return f"{1970 + number // 4}Q{number % 4 + 1}"
    if frequency == "W-SUN":
        number, frequency = 7 * number - 10, "D"
    unit = _PERIODS.get(frequency.partition("-")[0])
    return str(np.array(number).astype(f"datetime64[{unit}]")) if unit else str(number)
