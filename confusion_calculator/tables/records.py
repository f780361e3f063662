"""JSON's values, and its records as rows."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.tables.lists import list_text, lone_item
from confusion_calculator.tables.rows import DEEPEST_FIELD, MAX_COLUMNS, NESTED, Row, Typed, cell_text

JsonObject = dict[Any, Any]

# How many objects of a list are opened into columns.
_MOST_ITEMS = 3


def _unique_keys(pairs: list[tuple[str, Any]]) -> JsonObject:
    """An object from its keys and values. Refuses a key that comes twice."""
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"The JSON has the key {quoted(repeated)} twice in one object. Keep one of them.")
    return record


# Numbers stay text, since converting one with a million digits takes quadratic time.
_DECODER = json.JSONDecoder(parse_int=Typed, parse_float=Typed, parse_constant=Typed, object_pairs_hook=_unique_keys)


def decoded(text: str) -> Any:
    """The value that a text spells, or None where it is no JSON."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a matrix. Give only the counts.") from None
    except json.JSONDecodeError:
        return None


def records_in(lines: Iterable[str], first: int) -> Iterator[tuple[int, JsonObject]]:
    """The record on each line that is not blank, with the line's number, which is counted from `first`."""
    for number, line in enumerate(lines, first):
        if not line.strip():
            continue
        if not isinstance(record := decoded(line), dict):
            raise InputError(f"Line {number:,}, {quoted(line.strip())}, is not a JSON object. Correct or remove it.")
        yield number, record


def rows_of(records: Iterable[tuple[int, JsonObject]], names: Sequence[str]) -> Iterator[Row]:
    """A row for each record and its line, with the cells that have these names."""
    for number, record in records:
        cells = flat(record)
        yield Row([cells.get(name, "") for name in names], number)


def names_in(records: Iterable[Iterable[str]]) -> list[str]:
    """The names of all these records' cells, in the order in which they first come."""
    names = list(dict.fromkeys(name for record in records for name in record))
    if len(names) > MAX_COLUMNS:
        raise InputError("The JSON records have too many different keys. Give each the same few keys.")
    return names


def flat(record: JsonObject, depth: int = DEEPEST_FIELD) -> dict[str, str]:
    """A record's cells by name. Nested values are named as in "result.label" and "choices.0.text"."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth > 1:
            cells |= {f"{key}.{inner}": cell for inner, cell in flat(value, depth - 1).items()}
        elif isinstance(value, list):
            cells[cell_text(key)] = lone_item(cell_of(value[0], "")) if len(value) == 1 else list_text(value)
            if depth > 1:
                objects = {f"{key}.{k}": item for k, item in enumerate(value[:_MOST_ITEMS]) if isinstance(item, dict)}
                cells |= flat(objects, depth)
        else:
            cells[cell_text(key)] = cell_of(value, "")
    return cells


def cell_of(value: Any, nothing: str = "null") -> str:
    """A JSON value as a cell's text, with `nothing` for null."""
    if isinstance(value, list | tuple):
        return list_text(value)
    if isinstance(value, dict):
        return NESTED
    return nothing if value is None else cell_text(value)
