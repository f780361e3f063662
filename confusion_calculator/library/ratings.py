"""Several raters' labels from Python, as the columns of one table."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.library.arrays import title_of
from confusion_calculator.reading.cases.raters.names import names_a_judge, series_in
from confusion_calculator.tables.frames import columns_in
from confusion_calculator.tables.values import is_a, name_of


def rating_frame(ratings: Any, judge: Any, unit: Any, where: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The input of `from_ratings` as columns by name, and the keywords of `from_frame` that give each its role."""
    people = _named(ratings, "ratings")
    unit_column = {} if unit is None else _taken_from(people, unit, "unit")
    further = {name: people.pop(name) for name in _filtered_by(where) if name in people} | unit_column
    if judge is None:
        named = list(filter(names_a_judge, people))
        judges = {name: people.pop(name) for name in named} if len(people) - len(named) > 1 else {}
    else:
        judges = _taken_from(people, judge, "judge")
    if len(people) < 2:
        raise InputError("Agreement needs two raters or more. Give ratings a column for each.", "ratings")
    columns = people | judges | further
    if len(columns) < len(people) + len(judges) + len(further):
        raise InputError("A rater is called as the judge or the unit is. Rename one.", "ratings")
    roles = {"rater": list(people), "model": list(judges) or "", "unit": next(iter(unit_column), "")}
    return _lined_up(columns, list(judges)), roles | {"item": "", "count": ""}


def _filtered_by(where: Any) -> list[str]:
    """The columns that a filter names."""
    if isinstance(where, Mapping):
        return list(map(name_of, where))
    return [text.partition("=")[0] for text in ([where] if isinstance(where, str) else where or ())]


def _named(frame: Any, keyword: str) -> dict[str, Any]:
    """A frame's columns. An index holds the items, and no rater's labels."""
    names, columns = columns_in(
        frame.rename_axis([None] * frame.index.nlevels) if is_a(frame, "pandas", "DataFrame") else frame, keyword
    )
    if len(set(names)) < len(names):
        raise InputError(f"Two columns of {keyword} have one name. Rename one.", keyword)
    return dict(zip(names, columns, strict=True))


def _taken_from(people: dict[str, Any], given: Any, keyword: str) -> dict[str, Any]:
    """The columns that a keyword gives, by name. If it only names a column, that is removed from `people`."""
    if isinstance(given, str | int):
        if name_of(given) not in people:
            raise InputError(f"ratings has no column {quoted(name_of(given))}. Give {keyword} its values.", keyword)
        return {name_of(given): people.pop(name_of(given))}
    if isinstance(given, Mapping):
        are_several = all(hasattr(column, "__len__") and not isinstance(column, str) for column in given.values())
    else:
        are_several = hasattr(given, "columns")
    if are_several:
        return _named(given, keyword)
    name = title_of(given, keyword)
    return {keyword if name in people else name: given if hasattr(given, "__len__") else list(given)}


def _lined_up(columns: dict[str, Any], judges: list[str]) -> dict[str, Any]:
    """The columns with the same items in the same order."""
    indexes = [column.index for column in columns.values() if is_a(column, "pandas", "Series")]
    indexes_differ = not all(indexes[0].equals(index) for index in indexes[1:])
    if indexes_differ or any(isinstance(column, Mapping) for column in columns.values()):
        return _by_item({name: _labels_by_item(column) for name, column in columns.items()}, judges)
    first, *rest = columns
    for name in rest:
        if len(columns[name]) != len(columns[first]):
            raise InputError(
                f"{quoted(first)} has {len(columns[first]):,} labels and {quoted(name)} has {len(columns[name]):,}. "
                "Give one of each for every item, with None for a gap.",
                "ratings",
            )
    return columns


def _labels_by_item(column: Any) -> dict[str, Any]:
    if not (isinstance(column, Mapping) or (is_a(column, "pandas", "Series") and column.index.is_unique)):
        raise InputError(
            "Some labels go by item and others by position. Give all as dicts, or all as lists.", "ratings"
        )
    return {name_of(item): label for item, label in column.items()}


def _by_item(columns: dict[str, dict[str, Any]], judges: list[str]) -> dict[str, list[Any]]:
    """Each rater's labels as a list, with a gap for any item that they lack."""
    items = Counter(item for labels in columns.values() for item in labels)
    are_numbered = all(map(str.isdecimal, columns)) and not any(map(str.isdecimal, items))
    if len(items) < len(columns) and (are_numbered or series_in(list(items))):
        raise InputError("ratings seems to have a dict for each item. Give a dict for each rater.", "ratings")
    for name in judges:
        if all(items[item] == 1 for item in columns[name]):
            raise InputError(f"{quoted(name)} has no item in common with the raters. Give all the same ids.", "judge")
    return {name: list(map(labels.get, items)) for name, labels in columns.items()}
