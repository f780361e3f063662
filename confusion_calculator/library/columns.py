"""One label for each case, from any container, as small integers and the values that they stand for."""

import struct
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.errors import InputError
from confusion_calculator.library.values import is_a, native

# Integers that lie this close together are their own codes, which spares sorting them.
_DENSE_RANGE = 1024


@dataclass(frozen=True)
class Column:
    # For each case, a place in `values`.
    codes: NDArray[np.intp]
    # These may include missing values, and ones that no case has.
    values: list[Any]
    # The classes of an ordered categorical, in their order.
    scale: list[Any] | None = None
    # A pandas series' index.
    index: Any = None


def column_of(data: Any, role: str) -> Column:
    if is_a(data, "pandas", "DataFrame") or is_a(data, "polars", "DataFrame"):
        if data.shape[1] != 1:
            raise _not_labels(role, f"is a table of {data.shape[1]} columns")
        data = data[data.columns[0]]
    if is_a(data, "pandas", "Series", "Index", "Categorical"):
        return _from_pandas(data, role)
    if is_a(data, "polars", "Series"):
        return _from_polars(data, role)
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


def _not_labels(role: str, what: str) -> InputError:
    return InputError(
        f"{role} {what}, but each case needs a single label. For one-hot rows or a probability for each class, "
        f"take each row's largest with numpy.argmax({role}, axis=1).",
        role,
    )


def _flat(array: Any, role: str) -> Any:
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
    try:
        places = {label: i for i, label in enumerate(dict.fromkeys(labels))}
    except TypeError:
        raise _not_labels(role, "has several values for a case") from None
    if any(isinstance(label, tuple | frozenset) for label in places):
        raise _not_labels(role, "has several values for a case")
    return Column(np.fromiter(map(places.__getitem__, labels), np.intp, len(labels)), list(map(native, places)))


def _from_array(array: NDArray[Any], role: str) -> Column:
    if array.dtype.kind == "b":
        return Column(array.astype(np.intp), [False, True])
    if array.dtype.kind in "iu" and array.size:
        least, most = int(array.min()), int(array.max())
        if most - least < _DENSE_RANGE and most <= np.iinfo(np.intp).max:
            return Column(np.subtract(array, least, dtype=np.intp, casting="unsafe"), list(range(least, most + 1)))
    if array.dtype.kind in "iuf":
        values = np.unique(array)
        return Column(np.searchsorted(values, array), values.tolist())
    return _from_list(array.tolist(), role)


def _from_pandas(data: Any, role: str) -> Column:
    index = getattr(data, "index", None)
    if isinstance(data.dtype, np.dtype) and data.dtype.kind in "biuf":
        return replace(_from_array(data.to_numpy(), role), index=index)
    try:
        codes, values = data.factorize()
    except (TypeError, NotImplementedError):
        return replace(_from_list(data.tolist(), role), index=index)
    distinct = _from_list([None, *values.tolist()], role)
    scale = data.dtype.categories.tolist() if getattr(data.dtype, "ordered", False) else None
    return Column(distinct.codes[codes + 1], distinct.values, scale, index)


def _from_polars(data: Any, role: str) -> Column:
    if data.dtype.is_nested():
        raise _not_labels(role, "has several values for a case")
    if (data.dtype.is_integer() or data.dtype.is_float()) and not data.null_count():
        return _from_array(data.to_numpy(), role)
    scale = data.dtype.categories.to_list() if is_a(data.dtype, "polars", "Enum") else None
    return replace(_from_list(data.to_list(), role), scale=scale)
