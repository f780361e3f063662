"""Reads labels or numbers, one for each case, from a list, an array, or a series of pandas, polars or pyarrow."""

import struct
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.scores import Floats
from confusion_calculator.tables.column import Coder, Column, coded_numbers, widened
from confusion_calculator.tables.values import is_a, is_missing, native

# The shortest kind of float, so that it widens no others.
_NO_NUMBER = np.float16("nan")


def column_of(data: Any, role: str) -> Column:
    """The labels in a list, array or series, as Python's own values. `role` names it in a refusal."""
    if is_a(data, "pandas", "DataFrame") or is_a(data, "polars", "DataFrame"):
        if data.shape[1] != 1:
            raise _not_labels(role, f"is a table of {data.shape[1]} columns")
        data = data[data.columns[0]]
    if is_a(data, "pandas", "Series", "Index", "Categorical"):
        return _from_pandas(data, role)
    if is_a(data, "polars", "Series"):
        return _from_polars(data, role)
    if is_a(data, "pyarrow", "Array", "ChunkedArray"):
        return _from_arrow(data, role)
    if np.ma.isMaskedArray(data):
        return _from_list(_flat(data, role).tolist(), role)
    if hasattr(data, "__array__"):
        return _from_array(_flat(np.asarray(data), role), role)
    if hasattr(data, "toarray"):
        raise _not_labels(role, "is a sparse matrix")
    if isinstance(data, str | bytes | Mapping | Set) or not isinstance(data, Iterable):
        message = f"{role} must be a list, array or series with one label for each case, not a {type(data).__name__}."
        raise InputError(message, role)
    return _from_list(data if isinstance(data, list) else list(data), role)


def numbers_of(data: Any, role: str) -> Floats:
    """The numbers in a list, array or series. A missing one is NaN."""
    if is_a(data, "pyarrow", "Array", "ChunkedArray") and hasattr(data.type, "index_type"):
        data = data.cast(data.type.value_type)
    try:
        if not hasattr(data, "__array__") or np.ma.isMaskedArray(data) or np.asarray(data).dtype == object:
            values = data.to_pylist() if hasattr(data, "to_pylist") else data
            data = [_NO_NUMBER if is_missing(value) else value for value in values]
        numbers = widened(np.asarray(data))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{role} must be a list, array or series with one number for each case.", role) from None
    if numbers.ndim == 0 or numbers.shape[1:] not in ((), (1,)):
        raise InputError(
            f"{role} has the shape {numbers.shape}. Give the positive class's column alone, or give them all to "
            "from_probabilities.",
            role,
        )
    return numbers.ravel()


def table_of_numbers(data: Any, role: str) -> Floats:
    """The numbers in an array, a data frame or nested lists, with a row for each case. A missing one is NaN."""
    try:
        if isinstance(data, Mapping):
            data = np.column_stack([numbers_of(column, role) for column in data.values()])
        elif is_a(data, "pandas", "DataFrame"):
            data = data.to_numpy(dtype=np.float64, na_value=np.nan)
        elif is_a(data, "pandas", "Series") or is_a(data, "polars", "Series"):
            data = data.to_list()
        table = np.ma.filled(np.ma.asarray(data, dtype=np.float64), np.nan)
    except (TypeError, ValueError, OverflowError):
        table = np.zeros(())
    if table.ndim not in (1, 2) or not table.size:
        raise InputError(f"{role} must be an array with a row for each case, and a number for each class.", role)
    return np.asarray(table).reshape(len(table), -1)


def _not_labels(role: str, description: str) -> InputError:
    """The error for an argument that does not hold one label for each case."""
    return InputError(
        f"{role} {description}, but each case needs a single label. Give sets of labels, or rows of 0 and 1, to "
        "from_label_sets, and a probability for each class to from_probabilities.",
        role,
    )


def _flat(array: Any, role: str) -> Any:
    """An array of one dimension or one column, flattened. Refuses any other shape."""
    if array.ndim == 0:
        raise InputError(f"{role} is a single value. Give a label for each case.", role)
    if array.shape[1:] not in ((), (1,)):
        raise _not_labels(role, f"has the shape {array.shape}")
    return array.ravel()


def _from_list(labels: list[Any], role: str) -> Column:
    if labels and type(labels[0]) is int:
        # Packing refuses all but integers, and is several times as fast as looking each label up.
        with suppress(struct.error, TypeError):
            return _from_array(np.frombuffer(struct.pack(f"{len(labels)}q", *labels), np.int64), role)
    coder = Coder()
    try:
        codes = coder.codes_of(Column.of(labels))
    except TypeError:
        raise _not_labels(role, "has several values for a case") from None
    if any(isinstance(label, tuple | frozenset) for label in coder.known):
        raise _not_labels(role, "has several values for a case")
    return Column(codes, list(map(native, coder.known)))


def _from_array(array: NDArray[Any], role: str) -> Column:
    if array.dtype.kind == "b":
        return Column(array.astype(np.intp), [False, True])
    if array.dtype.kind in "iuf" and array.itemsize <= 8:
        codes, distinct = coded_numbers(array)
        return Column(codes, distinct.tolist())
    # numpy gives its finest times as bare integers.
    return _from_list((array.astype("M8[us]") if array.dtype.kind == "M" else array).tolist(), role)


def _from_pandas(data: Any, role: str) -> Column:
    if isinstance(data.dtype, np.dtype) and data.dtype.kind in "biuf":
        return _from_array(data.to_numpy(), role)
    try:
        codes, values = data.factorize()
    except (TypeError, NotImplementedError):
        return _from_list(data.tolist(), role)
    # A missing value has the code -1, so None is put first and the codes move up by one.
    distinct = _from_list([None, *values.tolist()], role)
    scale = data.dtype.categories.tolist() if getattr(data.dtype, "ordered", False) else None
    return Column(distinct.codes[codes + 1], distinct.values, scale)


def _from_arrow(data: Any, role: str) -> Column:
    whole = data.combine_chunks() if hasattr(data, "chunks") else data
    try:
        coded = whole.dictionary_encode()
    except NotImplementedError:
        return _from_list(whole.to_pylist(), role)
    names = coded.dictionary.to_pylist()
    distinct = _from_list([None, *names], role)
    codes = distinct.codes[coded.indices.cast("int64").fill_null(-1).to_numpy() + 1]
    return Column(codes, distinct.values, names if coded.type.ordered else None)


def _from_polars(data: Any, role: str) -> Column:
    if data.dtype.is_nested():
        raise _not_labels(role, "has several values for a case")
    if (data.dtype.is_integer() or data.dtype.is_float()) and not data.null_count():
        return _from_array(data.to_numpy(), role)
    scale = data.dtype.categories.to_list() if is_a(data.dtype, "polars", "Enum") else None
    return replace(_from_list(data.to_list(), role), scale=scale)
