"""Finds the matrices and tables of cases in a JSON document or a Python literal, in each shape that they may have.

These grids have no lines of text, so a row's line number is its place in the table.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.wordlists import words_of
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.grid import MOST_TABLES, Grid
from confusion_calculator.reading.messages import one_list
from confusion_calculator.reading.names import name_key
from confusion_calculator.reading.numbers import is_figure, is_fraction
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.tokens.json_names import JsonNames, names_around
from confusion_calculator.reading.tokens.records import is_rows, is_scalars, of_records, parse
from confusion_calculator.reading.words import LIKELY, cue_of, is_score_name
from confusion_calculator.tables.records import JsonObject, cell_of
from confusion_calculator.tables.rows import cell_text

_DEEPEST_SEARCH = 5
# Raters get a column each unless that makes this many cells for every rating.
_MOST_GAPS = 10
# Values are taken for unnamed raters' labels only if each comes this often on average.
_USES_OF_A_LABEL = 3
_OPENING = re.compile(r"""^(?:[^\n{}\t,;]{0,80}[:=] ?)?(\[?\{)\s*+["']""", re.MULTILINE)
_COMMENT = re.compile(r"^ *+(?://|#).*", re.MULTILINE)


def grids(value: Any, options: ReadOptions) -> list[Grid]:
    """A grid for each table in a parsed value. Refuses a single flat list."""
    if is_scalars(value) and len(value) > 1:
        if not any(is_figure(cell_text(item)) for item in value):
            raise one_list()
        raise InputError(
            f"This is one list of {len(value):,} values, which does not tell how they form a matrix. "
            "Give a list for each row, as in [[50, 10], [5, 85]]."
        )
    tables = islice(_search(value, options, ()), MOST_TABLES + 1)
    return [replace(grid, part=part) for part, grid in enumerate(tables)]


def within(text: str, options: ReadOptions) -> list[Grid]:
    """The grids of a JSON object that stands among other lines, as under a comment or a prompt.

    Bare arrays are left out, since `brackets` finds those.
    """
    opening, end = _OPENING.search(text), max(text.rfind("}"), text.rfind("}]") + 1)
    with suppress(InputError):
        if opening and (value := parse(_COMMENT.sub("", text[opening.start(1) : end + 1]))):
            return [grid for grid in grids(value, options) if not (grid.bracketed or grid.doubtful)]
    return []


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _grid(rows: Iterable[Iterable[Any]], first_line: int = 0) -> Grid:
    """A grid of rows of JSON values."""
    return Grid.of((map(cell_of, row) for row in rows), first_line)


def _search(value: Any, options: ReadOptions, around: tuple[JsonObject, ...]) -> Iterator[Grid]:
    """The grids in a value, at any depth. `around` holds the objects that it lies within, the innermost last."""
    if is_rows(value):
        yield _of_rows(value, around)
    elif isinstance(value, list) and all(map(is_rows, value)):
        yield from (_of_rows(rows, around) for rows in value)
    elif _is_records(value):
        inner = list(_search(value[0], options, around)) if len(value) == 1 else []
        yield from inner or [of_records(value)]
    elif isinstance(value, dict) and value:
        around = (*around, value)
        # The keys of the matrices whose classes this object names.
        named = [key for key, rows in value.items() if is_rows(rows) and _names(rows, [value]).down]
        grid = _of_pairs(value) or _of_split(value)
        if not grid and not named:
            grid = _of_objects(value) or _of_lists(value, options) or _of_raters(value, options)
        if grid:
            yield grid
            return
        yield replace(_grid([value, value.values()]), doubtful=True)
        if len(around) > _DEEPEST_SEARCH:
            return
        # An object may wrap the matrix among other results, which are no concern here.
        nests = [
            key for key, inner in value.items() if isinstance(inner, list | tuple | dict) and not is_scalars(inner)
        ]
        keys = [key for key in nests if lexicon.MATRIX_KEYS.intersection(words_of(str(key)))] or named
        for key in keys or nests[:200]:
            inner = value[key]
            square = is_rows(inner) and len(inner) == len(inner[0]) > 1
            for grid in _search(inner, options, around):
                meant = keys or len(value) == 1 or square or isinstance(inner, dict) or _is_records(inner)
                yield grid if meant else replace(grid, doubtful=True)


def _names(rows: Sequence[Sequence[Any]], around: Sequence[JsonObject]) -> JsonNames:
    """The class names that the objects around some rows give them, if the rows are an array of numbers."""
    return names_around(around, len(rows), len(rows[0])) if _is_array(rows) else JsonNames()


def _is_array(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether rows start with figures alone, and so have no header."""
    return all(is_figure(cell_of(cell)) for cell in rows[0])


def _of_rows(rows: Sequence[Sequence[Any]], around: Sequence[JsonObject]) -> Grid:
    """The grid of a list of rows, with any class names and remarks on the axes from the objects around it."""
    down, across, disputed = _names(rows, around)
    statements = (f"{key}: {value}" for record in around[-1:] for key, value in record.items() if type(value) is str)
    # `Grid.lines_besides` passes over a remark of 300 characters or more.
    remarks = [", ".join(statements)[:299]]
    if down:
        grid = _grid([["", *across], *([name, *row] for name, row in zip(down, rows, strict=True))])
        return replace(grid, remarks=remarks)
    notes = (f"{listed(disputed)} name the classes differently, so their names were not used.",) if disputed else ()
    return replace(_grid(rows, 1), bracketed=_is_array(rows), remarks=remarks, notes=notes)


def _of_pairs(record: JsonObject) -> Grid | None:
    """The grid of a Counter of pairs, such as {("cat", "dog"): 5}: a row for each pair, and no header."""
    paired = all(isinstance(key, tuple) and len(key) == 2 for key in record)
    return replace(_grid(([*key, count] for key, count in record.items()), 1), pairs=True) if paired else None


def _of_split(record: JsonObject) -> Grid | None:
    """The grid of pandas' "split" or "tight" form, which has the keys "columns", "index" and "data"."""
    blocks = [rows for rows in record.values() if is_rows(rows)] if "columns" in record else []
    lists = {str(key): value for key, value in record.items() if is_scalars(value) and value}
    if len(blocks) != 1 or "columns" not in lists:
        return None
    rows, index = blocks[0], lists.get("index", ())
    if len(index) != len(rows):
        return _grid([lists["columns"], *rows])
    down, across = ((lists.get(key, [""])[0] or "") for key in ("index_names", "column_names"))
    # A colon marks a corner as the caption of the columns.
    corner = down if cue_of(cell_of(down)) or not across else f"{across}:"
    return _grid([[corner, *lists["columns"]], *([name, *row] for name, row in zip(index, rows, strict=True))])


def _of_objects(record: JsonObject) -> Grid | None:
    """The grid of an object of objects.

    That is a matrix such as {"cat": {"cat": 50, "dog": 5}, ...}, where a pair that is left out has no cases, or else
    records keyed by row number.
    """
    if len(record) < 2 or not all(isinstance(row, dict) and is_scalars([*row.values()]) for row in record.values()):
        return None
    rows = {cell_text(name): {cell_text(key): count for key, count in row.items()} for name, row in record.items()}
    across = list(dict.fromkeys(key for row in rows.values() for key in row))
    if set(map(name_key, across[: 2 * MAX_CLASSES])).isdisjoint(map(name_key, islice(rows, 2 * MAX_CLASSES))):
        numbered = all(map(str.isdecimal, rows))
        return of_records(record.values()) if numbered else None
    if (size := max(len(rows), len(across))) > MAX_CLASSES + 1:
        check_size(size, None)
    grid = _grid([["", *across], *([name, *(row.get(key, 0) for key in across)] for name, row in rows.items())])
    # pandas writes every pair, with the columns as the outer keys.
    return replace(grid, either_way=all(len(row) == len(across) for row in rows.values()))


def _columns_in(record: JsonObject) -> dict[str, JsonObject]:
    """An object's lists and objects as columns. Each maps a row's key, or its place in the list, to its value."""
    return {
        cell_text(key): value if isinstance(value, dict) else dict(enumerate(value))
        for key, value in record.items()
        if isinstance(value, dict | list | tuple)
    }


def _of_lists(record: JsonObject, options: ReadOptions) -> Grid | None:
    """The grid of cases stored by column, as in {"actual": [...], "predicted": [...]}, or with objects keyed by row.

    Failing that, it is the grid of a square with a named list for each row, as in {"cat": [50, 5], "dog": [10, 85]}.
    """
    columns = _columns_in(record)
    square = (
        len(record) > 1
        and is_rows([*record.values()])
        and all(len(column) == len(record) for column in columns.values())
    )
    cues = {name: cue for name in columns if (cue := cue_of(name))}
    label_keys = [name for name in columns if name in (options.actual, options.predicted, options.score)]
    if len(label_keys) < 2 and len({cue.axis for cue in cues.values()}) == 2:
        sure = [name for name, cue in cues.items() if cue.strength >= LIKELY]
        label_keys = sure if len(sure) > 1 else list(cues)
    if len(label_keys) < 2 and not square and (actual := [name for name in cues if cues[name].axis == "actual"]):
        label_keys = [actual[0], *[name for name in columns if is_score_name(name) and name != actual[0]][:1]]
    if len(label_keys) < 2:
        return _grid(([name, *row] for name, row in record.items()), 1) if square else None
    index = columns[label_keys[0]].keys()
    if any(columns[name].keys() != index for name in label_keys):
        raise InputError("The lists of actual and predicted labels differ in length. Give one of each per case.")
    kept = [name for name, column in columns.items() if column.keys() == index]
    return replace(_grid([kept, *([columns[name][at] for name in kept] for at in index)]), headed=True)


def _of_raters(record: JsonObject, options: ReadOptions) -> Grid | None:
    """The grid of ratings stored by rater: for each a list of labels, or an object with their label for each item."""
    if len(record) < 2 or not all(isinstance(value, dict | list) for value in record.values()):
        return None
    columns = _columns_in(record)
    labels = [label for column in columns.values() for label in column.values()]
    items = list(dict.fromkeys(item for column in columns.values() for item in column))
    if not is_scalars(labels) or len(items) == len(labels):
        return None
    named = [name for name in columns if lexicon.ONE_RATER.fullmatch(" ".join(words_of(name)))]
    are_named = any(options.rater) or len(named) > 1
    are_lists = any(isinstance(value, list) for value in record.values())
    if not are_named:
        # They must then have a few labels that repeat, as metrics by name and rows of counts do not.
        texts = {cell_of(label) for label in labels if label is not None}
        if _USES_OF_A_LABEL * len(texts) > len(labels) or any(map(is_figure if are_lists else is_fraction, texts)):
            return None
        if len(items) < len(columns) or any(cue_of(cell_text(item)) for item in items[:5]):
            # It is the other way round: an object for each item.
            return None if are_lists else of_records([{"id": key} | column for key, column in columns.items()])
    if (are_named or are_lists) and len(items) * len(columns) <= _MOST_GAPS * len(labels):
        if "item" not in columns and not are_lists:
            columns = {"item": {item: item for item in items}} | columns
        rows = ([column.get(item) for column in columns.values()] for item in items)
        return replace(_grid([columns, *rows]), headed=True)
    ratings = ([item, name, label] for name, column in columns.items() for item, label in column.items())
    return replace(_grid([["item", "rater", "label"], *ratings]), headed=True)
