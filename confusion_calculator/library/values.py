"""Single values from Python, numpy, pandas or polars. The last two are never imported here."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from enum import Enum
from typing import Any

import numpy as np

from confusion_calculator.core.errors import CONTROLS, InputError
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.reading.messages import listed


def is_a(value: object, module: str, *kinds: str) -> bool:
    """A value of a library's type can exist only once someone has imported that library."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, kind) for kind in kinds))


def native(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or value is np.ma.masked or (pandas is not None and value is pandas.NA) or bool(value != value)


def is_fraction(value: object) -> bool:
    return isinstance(value, float | Decimal) and not float(value).is_integer()


def name_of(label: object) -> str:
    """What a class is called. 1.0 is called 1, since a column of integers turns to floats when one is missing."""
    label = native(label)
    if isinstance(label, Enum):
        return tidy_label(label.value if isinstance(label.value, str) else label.name)
    if isinstance(label, float) and label.is_integer():
        return str(int(label))
    if isinstance(label, datetime) and label.tzinfo is None and label.time() == time():
        return label.date().isoformat()
    return tidy_label(label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label))


def name_among(classes: Mapping[Hashable, str], label: object) -> str:
    """The name of the class that equals this label, as True equals 1."""
    return (classes.get(label) if isinstance(label, Hashable) else None) or name_of(label)


def by_name(value: Any, classes: Mapping[Hashable, str] | None = None) -> Any:
    """A series with labels as a dict, so that it is never taken by position. Keys are spelled as classes are."""
    if is_a(value, "pandas", "Series") and not is_unnamed(value.index):
        if not value.index.is_unique:
            raise InputError("A series has a label twice in its index. Give one value for each class.")
        value = dict(value.items())
    if not isinstance(value, Mapping):
        return value
    return {name_among(classes or {}, key): by_name(item, classes) for key, item in value.items()}


def in_order_of(labels: Sequence[str], named: Mapping[str, Any], keyword: str, absent: int | None = None) -> list[Any]:
    """A value for each class. `absent` is that of a class which is not named, if one may be left out."""
    if not named.keys() <= set(labels) or (absent is None and len(named) < len(labels)):
        message = f"{keyword} names {listed([*named], 10)}, but the classes are {listed(labels, 10)}."
        raise InputError(f"{message} Give a number for each of them.", keyword)
    return [named.get(label, absent) for label in labels]


def is_unnamed(axis: Any) -> bool:
    """Whether a pandas index only counts the rows."""
    return is_a(axis, "pandas", "RangeIndex") and axis.name is None and list(axis) == list(range(len(axis)))


def as_json(value: Any) -> Any:
    """Lists, dicts and plain numbers in place of arrays, series, tuples and numpy's numbers."""
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if is_a(value, "polars", "Series") or isinstance(value, list | tuple | range):
        return [item if type(item) is int else as_json(item) for item in value]
    if hasattr(value, "tolist"):
        return as_json(value.tolist())
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return CONTROLS.sub(" ", value) if isinstance(value, str) else value
