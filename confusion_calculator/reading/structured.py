"""JSON, JSON Lines and Python literals, turned into grids."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from confusion_calculator.core.errors import InputError, TooLargeError, quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.reading import case_table, four_counts
from confusion_calculator.reading.arrays import without_scalar_types
from confusion_calculator.reading.axes import text_signs
from confusion_calculator.reading.case_table import MAX_COLUMNS, NESTED
from confusion_calculator.reading.cases import read_cases
from confusion_calculator.reading.finding import name_key
from confusion_calculator.reading.grids import chosen_columns, read_grid
from confusion_calculator.reading.long_form import lists_coded_pairs
from confusion_calculator.reading.matrices import read_table
from confusion_calculator.reading.notes import several
from confusion_calculator.reading.numbers import Style, Typed, cell_text, is_number
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Reading
from confusion_calculator.reading.table import Grid, Table
from confusion_calculator.reading.words import cue_of, words_of

_LONGEST_LITERAL = 200_000
_DEEPEST_SEARCH = 5
_DEEPEST_FIELD = 3
_MOST_VALUES = 1_500_000
_MOST_CELLS = 5_000_000
_WRAPPER = re.compile(r"(?:Counter\(|defaultdict\(<class 'int'>, |\w{1,60} ?= ?)(?=\{['\"(\d\s])")
_NAME_KEYS = frozenset(("labels", "label", "classes", "names", "categories"))
_MATRIX_KEYS = frozenset(("counts", "matrix", "confusion", "cm", "confmat"))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InputError(f"The JSON has the key {quoted(repeated)} twice in one object. Keep one of them.")
    return record


def _number(text: str) -> Typed:
    """Numbers stay text, since converting one with a million digits takes quadratic time.

    Being Python code, this also lets other threads run during a long parse.
    """
    return Typed(text)


_DECODER = json.JSONDecoder(
    parse_int=_number, parse_float=_number, parse_constant=Typed, object_pairs_hook=_unique_keys
)


def decode(text: str) -> Any:
    """Raises ValueError for what is not JSON."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise InputError("The JSON is nested too deeply to be a matrix. Give only the counts.") from None


def is_json_lines(text: str) -> bool:
    return bool(re.match(r"\s*+\{[^\n]*\}[ \t]*+\n\s*+\{", text))


def records_of(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for line in filter(str.strip, lines):
        try:
            record = decode(line)
        except json.JSONDecodeError:
            record = None
        if not isinstance(record, dict):
            raise InputError(f"The line {quoted(line.strip())} is not a JSON object. Correct or remove it.")
        yield record


def flat(record: dict[Any, Any], depth: int = _DEEPEST_FIELD) -> dict[str, str]:
    """A record's cells. Those of an object within it are named as in "result.label"."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth > 1:
            cells |= {f"{key}.{inner}": cell for inner, cell in flat(value, depth - 1).items()}
        else:
            cells[cell_text(key)] = _cell(value)
    return cells


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return NESTED
    return cell_text(value)


def records_grid(records: Iterable[dict[Any, Any]]) -> Grid:
    places: dict[str, int] = {}
    rows: list[list[str]] = []
    for record in records:
        cells = flat(record)
        for key in cells:
            places.setdefault(key, len(places))
        if len(places) > MAX_COLUMNS or len(places) * len(rows) > _MOST_CELLS:
            raise InputError("The JSON records have too many different keys. Give each the same few keys.")
        # A record of nulls is a case without labels, and must not pass for an empty line.
        rows.append([cells.get(key, "") for key in places] if any(cells.values()) else ["null"] * len(places))
    return [list(places), *rows]


def parse(text: str) -> Any:
    """The value that the whole text spells, or None."""
    text = text.strip()
    if wrapper := _WRAPPER.match(text):
        text = text[wrapper.end() :].removesuffix(")")
    if not text.startswith(("[", "{")):
        return None
    if text.count(",") > _MOST_VALUES:
        raise TooLargeError("The JSON has too many values to read at once. Save it as JSON Lines or CSV.")
    try:
        return decode(text)
    except json.JSONDecodeError:
        pass
    if is_json_lines(text) and text.lstrip("{ ").startswith('"'):
        return list(records_of(text.split("\n")))
    # Python's parser warns about unknown escapes on the terminal, where a user's text must not appear.
    if len(text) > _LONGEST_LITERAL or re.search(r"\\[^'\"\\]|\d[a-df-zA-DF-Z]", re.sub(r"'[^'\\]*'", "", text)):
        return None
    try:
        return ast.literal_eval(re.sub(r"\barray\(", "(", without_scalar_types(text)))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return None


def read_value(value: Any, options: ReadOptions) -> Reading | None:
    if isinstance(value, dict) and "labels" in value and "counts" in value:
        return _verbatim(value, options)
    if _is_scalars(value) and len(value) > 1:
        raise InputError(
            f"This is one list of {len(value):,} values, which does not tell how they form a matrix. "
            "Give a list for each row, as in [[50, 10], [5, 85]]."
        )
    found = list(_readings(value, options, 0))
    if len(matrices := {reading.matrix for reading in found}) > 1:
        raise several(len(matrices))
    return found[0] if found else None


def _verbatim(report: dict[str, Any], options: ReadOptions) -> Reading:
    """Our own report or request: names are exact, rows are actual, and nothing is a total."""
    labels, counts, link = report["labels"], report["counts"], report.get("link")
    if not _is_rows(counts) or not (labels is None or _is_scalars(labels)):
        raise InputError('In the JSON, "labels" must be a list of names and "counts" a list of rows of counts.')
    check_size(len(counts), None)
    rows = [
        [Style().require_count(_cell(cell) or "null", f"row {i + 1}, column {j + 1}") for j, cell in enumerate(row)]
        for i, row in enumerate(counts)
    ]
    matrix = Matrix.of(rows, None if labels is None else [str(cell_text(label)) for label in labels])
    return Reading(matrix, named=labels is not None, link=link if type(link) is str else None)


def _is_scalars(value: Any) -> bool:
    return isinstance(value, list | tuple) and not any(isinstance(v, list | tuple | dict) for v in value)


def _is_rows(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(map(_is_scalars, value))


def _cells(rows: Any) -> list[list[str]]:
    return [["null" if cell is None else cell_text(cell) for cell in row] for row in rows]


def _readings(value: Any, options: ReadOptions, depth: int) -> Iterator[Reading]:
    if _is_rows(value):
        yield _read_rows(_cells(value), options)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        if len(value) == 1 and (inner := list(_readings(value[0], options, depth + 1))):
            yield from inner
        else:
            yield read_grid(records_grid(value), options)
    elif isinstance(value, dict) and value:
        if reading := _read_object(value, options):
            yield reading
        elif depth < _DEEPEST_SEARCH:
            # An object may wrap the matrix among other results, which are no concern here.
            keys = [key for key in value if _MATRIX_KEYS.intersection(words_of(str(key)))]
            for key in keys or list(value)[:200]:
                if keys or len(value) == 1 or isinstance(value[key], dict) or _is_data(value[key]):
                    yield from _readings(value[key], options, depth + 1)


def _is_data(value: Any) -> bool:
    if _is_rows(value):
        return len(value) == len(value[0]) > 1
    records = isinstance(value, list) and bool(value) and isinstance(value[0], dict)
    return records and case_table.named_header([list(flat(value[0]))]) is not None


def _read_rows(rows: list[list[str]], options: ReadOptions) -> Reading:
    numbers = all(is_number(cell) for row in rows[: MAX_CLASSES + 2] for cell in row[: MAX_CLASSES + 2])
    if numbers and len(rows) < len(rows[0]) + 8 and not lists_coded_pairs(rows):
        return read_table(Table(rows), options)
    return read_grid(rows, options)


def _read_object(record: dict[Any, Any], options: ReadOptions) -> Reading | None:
    names, values = [cell_text(key) for key in record], list(record.values())
    if all(isinstance(key, tuple) and len(key) == 2 for key in record):
        pairs = case_table.from_grid(_cells([*key, n] for key, n in record.items()), 0, has_header=False)
        actual, predicted, count = pairs.names
        return read_cases(pairs, replace(options, actual=actual, predicted=predicted, count=count))
    if reading := four_counts.from_grid([names, [_cell(value) for value in values]]):
        return reading
    if reading := _read_named_rows(record, options):
        return reading
    nested = len(values) > 1 and all(isinstance(v, dict) and _is_scalars(list(v.values())) for v in values)
    if nested and (reading := _read_nested(names, values, options)):
        return reading
    if records := _records_in(record):
        return read_grid(records_grid(records), options)
    named = case_table.named_header([names], chosen_columns(options)) is not None
    if named and (reading := _read_columns(record, options)):
        return reading
    if _is_rows(values) and len(values) > 1 and all(len(row) == len(values) for row in values):
        return read_table(Table(_cells(values), names), options)
    return None


def _records_in(record: dict[Any, Any]) -> list[dict[Any, Any]] | None:
    """The records of pandas' "table" form, or of its "index" form, which keys them by row number."""
    if "schema" in record and isinstance(record.get("data"), list):
        records = record["data"]
    elif all(str(key).isdecimal() for key in record) and _is_data(list(record.values())):
        records = list(record.values())
    else:
        return None
    return records if all(isinstance(item, dict) for item in records) else None


def _read_nested(names: list[str], values: list[dict[Any, Any]], options: ReadOptions) -> Reading | None:
    """An object of objects, in which a pair that is left out has no cases."""
    rows = [{cell_text(key): cell_text(cell) for key, cell in row.items()} for row in values]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if set(map(name_key, columns[: 2 * MAX_CLASSES])).isdisjoint(map(name_key, names[: 2 * MAX_CLASSES])):
        return None
    if (size := max(len(names), len(columns))) > MAX_CLASSES + 1:
        check_size(size, None)
    reading = read_table(Table([[row.get(name, "0") for name in columns] for row in rows], names, columns), options)
    if not reading.axes_assumed:
        return reading
    note = "The outer keys were taken as the rows. By default, pandas puts the columns there."
    return replace(reading, notes=(*reading.notes, note))


def _read_named_rows(record: dict[Any, Any], options: ReadOptions) -> Reading | None:
    """Rows of counts under one key and their names under another."""
    blocks = [rows for rows in record.values() if _is_rows(rows)]
    lists = {str(key): _cells([value])[0] for key, value in record.items() if _is_scalars(value) and value}
    if len(blocks) != 1:
        return None
    rows = _cells(blocks[0])
    if "columns" in lists:
        # pandas' "split" form, of a matrix or of cases.
        index = lists.get("index")
        if index is None or len(index) != len(rows):
            return read_grid([lists["columns"], *rows], options)
        corner = lists.get("index_names", [""])[0]
        header = [corner if cue_of(corner) else "", *lists["columns"]]
        return read_grid([header, *([n, *row] for n, row in zip(index, rows, strict=True))], options)
    names = [value for key, value in lists.items() if _NAME_KEYS.intersection(words_of(key))]
    if len(names) == 1 and len(names[0]) == len(rows) == len(rows[0]):
        remarks = ", ".join(f"{key}: {value}" for key, value in record.items() if type(value) is str)
        return read_table(Table(rows, names[0], names[0]), options, text_signs(remarks))
    return None


def _read_columns(record: dict[Any, Any], options: ReadOptions) -> Reading | None:
    """Cases stored column by column, as lists or as pandas' objects keyed by row."""
    columns: dict[str, dict[Any, Any]] = {}
    for key, value in record.items():
        if isinstance(value, dict | list | tuple):
            columns[cell_text(key)] = value if isinstance(value, dict) else dict(enumerate(value))
    labelled = [name for name in columns if (cue := cue_of(name)) and (cue.strength > 1 or len(columns) == 2)]
    labelled = [name for name in columns if name in chosen_columns(options)] or labelled
    if len(labelled) < 2 and len(labelled := [name for name in columns if cue_of(name)]) < 2:
        return None
    index = columns[labelled[0]].keys()
    if any(columns[name].keys() != index for name in labelled):
        raise InputError("The lists of actual and predicted labels differ in length. Give one of each per case.")
    kept = [name for name, column in columns.items() if column.keys() == index]
    rows = [[_cell(columns[name][at]) or "null" for name in kept] for at in index]
    return read_cases(case_table.from_grid([kept, *rows], 0), options)
