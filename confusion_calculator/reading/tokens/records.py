"""JSON, JSON Lines and Python literals as values, and their records as rows."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.reading.bulk.batches import Batch
from confusion_calculator.reading.grid import DEEPEST_FIELD, MAX_COLUMNS, NESTED, Grid, Row
from confusion_calculator.reading.numbers import Typed, cell_text
from confusion_calculator.reading.sources.text import Text
from confusion_calculator.reading.tokens.brackets import without_scalar_types

Record = dict[Any, Any]

_LONGEST_LITERAL = 200_000
_MOST_ITEMS = 3
_MOST_VALUES = 1_500_000
_RECORDS_FOR_KEYS = 3000
_WRAPPER = re.compile(r"(?:Counter\(|defaultdict\(<class 'int'>, |\w{1,60} ?= ?)(?=\{['\"(\d\s])")
_JSON_LINES = re.compile(r'\s*+\{ *+"[^\n]*\}[ \t]*+\n\s*+\{')


def _unique_keys(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"The JSON has the key {quoted(repeated)} twice in one object. Keep one of them.")
    return record


# Numbers stay text, since converting one with a million digits takes quadratic time.
_DECODER = json.JSONDecoder(parse_int=Typed, parse_float=Typed, parse_constant=Typed, object_pairs_hook=_unique_keys)


def _decoded(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a matrix. Give only the counts.") from None
    except json.JSONDecodeError:
        return None


def parse(text: str) -> Any:
    """The value that the whole text spells, or None."""
    text = text.strip()
    if wrapper := _WRAPPER.match(text):
        text = text[wrapper.end() :].removesuffix(")")
    if not text.startswith(("[", "{")) or _JSON_LINES.match(text):
        return None
    if text.count(",") > _MOST_VALUES:
        raise TooLargeError("The JSON has too many values to read at once. Save it as JSON Lines or CSV.")
    if (value := _decoded(text)) is not None or len(text) > _LONGEST_LITERAL:
        return value
    # Python's parser warns about unknown escapes on the terminal, where a user's text must not appear.
    if re.search(r"\\[^'\"\\]|\d[a-df-zA-DF-Z]", re.sub(r"'[^'\\]*'", "", text)):
        return None
    try:
        return ast.literal_eval(re.sub(r"\barray\(", "(", without_scalar_types(text)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def json_lines(text: Text) -> list[Grid]:
    def in_bulk(line: int, _width: int) -> Iterator[Batch]:
        from confusion_calculator.reading.bulk.json_lines import Layout, batches

        keys = grid.head[0]
        return batches(text, Layout(keys, lambda lines, first: _rows(keys, _records(lines, first)), _member), line)

    if not _JSON_LINES.match("".join(text.first_lines[:10])):
        return []
    grid = replace(of_records(lambda: _records(text.lines(), 1)), in_bulk=in_bulk)
    return [grid]


def _records(lines: Iterable[str], first: int) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, first):
        if isinstance(record := _decoded(line), dict):
            yield number, record
        elif line.strip():
            raise InputError(f"Line {number:,}, {quoted(line.strip())}, is not a JSON object. Correct or remove it.")


def _member(text: str) -> str:
    """The cell of a record's value, which is given as JSON."""
    return _flat({"": _decoded(text)}).get("", "")


def of_records(records: Callable[[], Iterable[tuple[int, Record]]]) -> Grid:
    keys = list(dict.fromkeys(key for _, record in islice(records(), _RECORDS_FOR_KEYS) for key in _flat(record)))
    if len(keys) > MAX_COLUMNS:
        raise InputError("The JSON records have too many different keys. Give each the same few keys.")
    return Grid(lambda: chain([Row(keys, 0)], _rows(keys, records())), headed=True)


def _rows(keys: Sequence[str], records: Iterable[tuple[int, Record]]) -> Iterator[Row]:
    for number, record in records:
        cells = _flat(record)
        yield Row([cells.get(key, "") for key in keys], number)


def _flat(record: Record, depth: int = DEEPEST_FIELD) -> dict[str, str]:
    """A record's cells. Those within it are named as in "result.label" and "choices.0.text"."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth > 1:
            cells |= {f"{key}.{inner}": cell for inner, cell in _flat(value, depth - 1).items()}
        elif isinstance(value, list):
            cells[cell_text(key)] = cell_of(value[0] if len(value) == 1 else value, "")
            objects = {f"{key}.{k}": item for k, item in enumerate(value[:_MOST_ITEMS]) if isinstance(item, dict)}
            cells |= _flat(objects, depth) if depth > 1 else {}
        else:
            cells[cell_text(key)] = cell_of(value, "")
    return cells


def cell_of(value: Any, nothing: str = "null") -> str:
    return NESTED if isinstance(value, list | tuple | dict) else nothing if value is None else cell_text(value)


def is_scalars(value: Any) -> bool:
    return isinstance(value, list | tuple) and not any(isinstance(v, list | tuple | dict) for v in value)


def is_rows(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(map(is_scalars, value))
