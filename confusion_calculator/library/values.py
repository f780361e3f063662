"""The values of keywords, as a request holds them."""

from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from confusion_calculator.core.errors import CONTROLS, InputError
from confusion_calculator.reading.messages import listed
from confusion_calculator.tables.values import is_a, name_of


def is_fraction(value: object) -> bool:
    return isinstance(value, float | Decimal) and not float(value).is_integer()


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
