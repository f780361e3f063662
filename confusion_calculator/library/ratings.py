"""Several raters' labels from Python, as the columns of one table."""

from collections.abc import Mapping
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.library.arrays import title_of
from confusion_calculator.tables.frames import columns_in
from confusion_calculator.tables.values import is_a, name_of


def rating_frame(ratings: Any, judge: Any, unit: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The columns by name, and the keywords that give each its role."""
    people = _named(ratings, "ratings")
    unit_column = {} if unit is None else _taken_from(people, unit, "unit")
    judges = {} if judge is None else _taken_from(people, judge, "judge")
    if len(people) < 2:
        raise InputError("Agreement needs two raters or more. Give ratings a column for each.", "ratings")
    columns = people | judges | unit_column
    if len(columns) < len(people) + len(judges) + len(unit_column):
        raise InputError("A rater is called as the judge or the unit is. Rename one.", "ratings")
    roles = {
        "rater": list(people),
        "model": list(judges) or "",
        "item": "",
        "count": "",
        "unit": next(iter(unit_column), ""),
    }
    return _lined_up(columns), roles


def _named(frame: Any, keyword: str) -> dict[str, Any]:
    """A frame's columns. An index holds the items, and no rater's labels."""
    names, columns = columns_in(
        frame.rename_axis([None] * frame.index.nlevels) if is_a(frame, "pandas", "DataFrame") else frame, keyword
    )
    if len(set(names)) < len(names):
        raise InputError(f"Two columns of {keyword} have one name. Rename one.", keyword)
    return dict(zip(names, columns, strict=True))


def _taken_from(people: dict[str, Any], given: Any, keyword: str) -> dict[str, Any]:
    """The columns that a keyword gives. One that it only names is no person's."""
    if isinstance(given, str | int):
        if name_of(given) not in people:
            raise InputError(f"ratings has no column {quoted(name_of(given))}. Give {keyword} its values.", keyword)
        return {name_of(given): people.pop(name_of(given))}
    if isinstance(given, Mapping):
        are_several = all(hasattr(own, "__len__") and not isinstance(own, str) for own in given.values())
    else:
        are_several = hasattr(given, "columns")
    if are_several:
        return _named(given, keyword)
    name = title_of(given, keyword)
    return {keyword if name in people else name: given if hasattr(given, "__len__") else list(given)}


def _lined_up(columns: dict[str, Any]) -> dict[str, Any]:
    """The columns with the same items in the same order. Those that go by item get a gap for any that they lack."""
    indexes = [own.index for own in columns.values() if is_a(own, "pandas", "Series")]
    if any(isinstance(own, Mapping) for own in columns.values()) or not all(
        indexes[0].equals(own) for own in indexes[1:]
    ):
        if not all(
            isinstance(own, Mapping) or (is_a(own, "pandas", "Series") and own.index.is_unique)
            for own in columns.values()
        ):
            raise InputError(
                "Some labels go by item and others by position. Give all as dicts, or all as lists.", "ratings"
            )
        by_item = {name: dict(own.items()) for name, own in columns.items()}
        items = dict.fromkeys(item for own in by_item.values() for item in own)
        return {name: list(map(own.get, items)) for name, own in by_item.items()}
    first, *others = columns
    for name in (name for name in others if len(columns[name]) != len(columns[first])):
        raise InputError(
            f"{quoted(first)} has {len(columns[first]):,} labels and {quoted(name)} has {len(columns[name]):,}. "
            "Give one of each for every item, with None for a gap.",
            "ratings",
        )
    return columns
