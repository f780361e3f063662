"""The values of keywords, as a request holds them."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from typing import Any

from confusion_calculator.core.errors import CONTROLS, InputError
from confusion_calculator.tables.values import is_a, name_of


def is_fraction(value: object) -> bool:
    """Whether the value is a number that is not whole."""
    return isinstance(value, float | Decimal) and not float(value).is_integer()


def name_among(classes: Mapping[Hashable, str], label: object) -> str:
    """The name of the class that equals this label, as True equals 1."""
    name = classes.get(label) if isinstance(label, Hashable) else None
    return name or name_of(label)


def by_name(value: Any, classes: Mapping[Hashable, str] | None = None) -> Any:
    """A series with labels as a dict, so that it is never taken by position. Keys are spelled as classes are."""
    if is_a(value, "pandas", "Series") and not is_unnamed(value.index):
        if not value.index.is_unique:
            raise InputError("A series has a label twice in its index. Give one value for each class.")
        value = dict(value.items())
    if not isinstance(value, Mapping):
        return value
    return {name_among(classes or {}, key): by_name(item, classes) for key, item in value.items()}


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
