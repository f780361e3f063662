"""Arrow's columns as cells and as numbers."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from arro3.compute import can_cast_types, cast, dictionary_encode, is_null, take
from arro3.compute import filter as only
from arro3.core import (
    Array,
    DataType,
    Field,
    RecordBatch,
    dictionary_dictionary,
    dictionary_indices,
    list_flatten,
    list_offsets,
    struct_field,
)
from numpy.typing import NDArray

from confusion_calculator.core.scores import Floats
from confusion_calculator.reading.bulk.cells import Cells
from confusion_calculator.reading.grid import DEEPEST_FIELD, NESTED
from confusion_calculator.reading.numbers import Typed

_MOST_BYTES_SHOWN = 100
_TEXT = DataType.large_string()
# pandas' frequencies, as numpy's units.
_PERIODS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "s": "s"}


def parsed(texts: NDArray[np.bytes_]) -> Floats:
    """NaN where a text is not a plain number."""
    return _filled(cast(cast(Array.from_numpy(texts), _TEXT), DataType.float64()), np.nan)


def _filled(values: Array, blank: float) -> NDArray[Any]:
    if not values.null_count:
        return np.array(values.to_numpy())
    given = ~is_null(values).to_numpy()
    filled = np.full(len(values), blank)
    filled[given] = only(values, Array.from_numpy(given)).to_numpy()
    return filled


class Column(NamedTuple):
    """A table's column, or a field of its records, which is named as in "result.label"."""

    name: str
    field: Field
    # The column's place, and then the field's within each record.
    path: tuple[int, ...]

    @classmethod
    def all_in(cls, fields: Iterable[Field], above: str = "", path: tuple[int, ...] = ()) -> Iterator["Column"]:
        for k, field in enumerate(fields):
            if DataType.is_struct(field.type) and len(path) + 1 < DEEPEST_FIELD:
                yield from cls.all_in(field.type.fields, f"{above}{field.name}.", (*path, k))
            else:
                yield cls(above + field.name, field, (*path, k))

    def values(self, batch: RecordBatch) -> Array:
        column = batch.column(self.path[0])
        return struct_field(column, list(self.path[1:])) if self.path[1:] else column

    def numbers(self, values: Array) -> Floats | None:
        """None unless numbers are what it stores. A short float is taken as it prints, so that its 0.7 is 0.7."""
        if not DataType.is_numeric(values.type):
            return None
        exact = DataType.is_float64(values.type) or DataType.is_integer(values.type)
        return _filled(cast(values if exact else _printed(values), DataType.float64()), np.nan)

    def cells(self, values: Array) -> Cells:
        """Each distinct value becomes a text only once."""
        if not DataType.is_dictionary(values.type):
            if not _prints(values.type):
                return Cells.of(self.texts(values))
            values = dictionary_encode(values if DataType.is_integer(values.type) else _printed(values))
        texts = self.texts(dictionary_dictionary(values))
        return Cells.of([*texts, ""]).at(_filled(dictionary_indices(values), len(texts)).astype(np.intp))

    def texts(self, values: Array) -> list[str]:
        kind = values.type
        if DataType.is_dictionary(kind):
            return self.texts(take(dictionary_dictionary(values), dictionary_indices(values)))
        if self.field.metadata.get(b"ARROW:extension:name") == b"pandas.period":
            frequency = json.loads(self.field.metadata[b"ARROW:extension:metadata"])["freq"]
            return ["" if number is None else _period(number, frequency) for number in values.to_pylist()]
        if _is_bytes(kind):
            return [_decoded(data or b"") for data in values.to_pylist()]
        if not _prints(kind):
            return self._nested(values)
        tidy = Typed if DataType.is_numeric(self.field.type) else str.strip
        return [tidy(text or "") for text in _printed(values).to_pylist()]

    def _nested(self, values: Array) -> list[str]:
        """A list of one value is that value, as it is in JSON."""
        texts = ["" if blank else NESTED for blank in is_null(values).to_pylist()]
        if DataType.is_list(values.type) or DataType.is_large_list(values.type):
            offsets = list_offsets(values).to_numpy()
            single = np.flatnonzero(np.diff(offsets) == 1)
            items = take(list_flatten(values), Array.from_numpy(offsets[single] - offsets[0]))
            for i, text in zip(single.tolist(), self._replace(field=items.field).texts(items), strict=True):
                texts[i] = texts[i] and text
        return texts


def _is_bytes(kind: DataType) -> bool:
    tests = DataType.is_binary, DataType.is_large_binary, DataType.is_binary_view, DataType.is_fixed_size_binary
    return any(test(kind) for test in tests)


def _prints(kind: DataType) -> bool:
    return not DataType.is_nested(kind) and not _is_bytes(kind) and can_cast_types(kind, _TEXT)


def _printed(values: Array) -> Array:
    if DataType.is_float16(values.type):
        # Arrow prints these with the digits of a longer float.
        halves = _filled(cast(values, DataType.float64()), np.nan).astype(np.float16)
        return Array(halves.astype(str).tolist(), _TEXT)
    return cast(values, _TEXT)


def _decoded(data: bytes) -> str:
    """Older writers store texts as bytes, and an id may be bytes that are no text."""
    try:
        return data.decode().strip()
    except UnicodeDecodeError:
        return data.hex() if len(data) <= _MOST_BYTES_SHOWN else NESTED


def _period(number: int, frequency: str) -> str:
    """pandas stores a period as how many of them have passed since 1970."""
    if frequency.startswith("Q"):
        return f"{1970 + number // 4}Q{number % 4 + 1}"
    if frequency == "W-SUN":
        number, frequency = 7 * number - 10, "D"
    unit = _PERIODS.get(frequency.partition("-")[0])
    return str(np.array(number).astype(f"datetime64[{unit}]")) if unit else str(number)
