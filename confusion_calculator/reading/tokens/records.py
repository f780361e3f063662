"""JSON, JSON Lines and Python literals as values, and their records as rows."""

import ast
import re
from collections.abc import Collection
from itertools import chain, islice
from typing import Any

from confusion_calculator.core.errors import TooLargeError
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.tokens.brackets import without_scalar_types
from confusion_calculator.tables.records import JsonObject, decoded, flat, names_in, records_in, rows_of
from confusion_calculator.tables.rows import Row
from confusion_calculator.tables.text import Text

_LONGEST_LITERAL = 200_000
# Fewer lines than these are read by the json module sooner than a faster parser is loaded.
_FEW_RECORDS = 3000
_MOST_VALUES = 1_500_000
# What may stand before an object, as in "Counter({...})" and "cm = {...}".
_WRAPPER = re.compile(r"(?:Counter\(|defaultdict\(<class 'int'>, |\w{1,60} ?= ?)(?=\{['\"(\d\s])")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_JSON_LINES = re.compile(r'\s*+\{ *+"[^\n]*\}[ \t]*+\n\s*+\{')


def parse(text: str) -> Any:
    """The value that the whole text spells as JSON or as a Python literal, or None."""
    text = text.strip()
    if wrapper := _WRAPPER.match(text):
        text = text[wrapper.end() :].removesuffix(")")
    if not text.startswith(("[", "{")) or _JSON_LINES.match(text):
        return None
    # Commas in a string, such as an export's link, separate no values.
    if text.count(",") > _MOST_VALUES and _STRING.sub("", text).count(",") > _MOST_VALUES:
        raise TooLargeError("The JSON has too many values to read at once. Save it as JSON Lines or CSV.")
    if (value := decoded(text)) is not None or len(text) > _LONGEST_LITERAL:
        return value
    # Python's parser warns about unknown escapes on the terminal, where a user's text must not appear.
    if re.search(r"\\[^'\"\\]|\d[a-df-zA-DF-Z]", re.sub(r"'[^'\\]*'", "", text)):
        return None
    try:
        return ast.literal_eval(re.sub(r"\barray\(", "(", without_scalar_types(text)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def json_lines(text: Text) -> list[Grid]:
    """The grid of a text with a JSON object on each line, in a list that is empty for any other text."""
    if not _JSON_LINES.match("".join(text.first_lines[:10])):
        return []
    first = dict(islice(records_in(text.lines(), 1), _FEW_RECORDS))
    if len(first) < _FEW_RECORDS:
        return [of_records(first.values(), first)]
    from confusion_calculator.tables.json_lines import table_in

    return [Grid.of_table(table_in(text, list(first.values())))]


def of_records(records: Collection[JsonObject], lines: Collection[int] = ()) -> Grid:
    """A grid with a row for each record. Its line is the record's place, unless `lines` are given."""
    names = names_in(map(flat, records))
    numbered = list(zip(lines or range(1, len(records) + 1), records, strict=True))
    return Grid(lambda: chain([Row(names, 0)], rows_of(numbered, names)), headed=True)


def is_scalars(value: Any) -> bool:
    """Whether a value is a list with no lists or objects in it."""
    return isinstance(value, list | tuple) and not any(isinstance(v, list | tuple | dict) for v in value)


def is_rows(value: Any) -> bool:
    """Whether a value is a list of one or more flat lists."""
    return isinstance(value, list | tuple) and bool(value) and all(map(is_scalars, value))
