"""The shapes in which a JSON document or a Python literal holds a matrix or cases. A row's line is its place."""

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
from confusion_calculator.reading.words import cue_of, is_score_name
from confusion_calculator.tables.records import JsonObject, cell_of
from confusion_calculator.tables.rows import cell_text

_DEEPEST_SEARCH = 5
# Raters get a column each unless that makes this many cells for every rating.
_MOST_GAPS = 10
# On average, at the least.
_USES_OF_A_LABEL = 3
_OPENING = re.compile(r"""^(?:[^\n{}\t,;]{0,80}[:=] ?)?(\[?\{)\s*+["']""", re.MULTILINE)
_COMMENT = re.compile(r"^ *+(?://|#).*", re.MULTILINE)


def grids(value: Any, options: ReadOptions) -> list[Grid]:
    if is_scalars(value) and len(value) > 1:
        if not any(is_figure(cell_text(item)) for item in value):
            raise one_list()
        raise InputError(
            f"This is one list of {len(value):,} values, which does not tell how they form a matrix. "
            "Give a list for each row, as in [[50, 10], [5, 85]]."
        )
    found = islice(_search(value, options, ()), MOST_TABLES + 1)
    return [replace(grid, part=part) for part, grid in enumerate(found)]


def within(text: str, options: ReadOptions) -> list[Grid]:
    """What an object among other lines holds, such as one under a comment or a prompt. Bare arrays are found anyway."""
    opening, end = _OPENING.search(text), max(text.rfind("}"), text.rfind("}]") + 1)
    with suppress(InputError):
        if opening and (value := parse(_COMMENT.sub("", text[opening.start(1) : end + 1]))):
            return [grid for grid in grids(value, options) if not (grid.bracketed or grid.doubtful)]
    return []


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _grid(rows: Iterable[Iterable[Any]], first_line: int = 0) -> Grid:
    return Grid.of((map(cell_of, row) for row in rows), first_line)


def _search(value: Any, options: ReadOptions, around: tuple[JsonObject, ...]) -> Iterator[Grid]:
    """The grids in a value, which lies within these objects."""
    if is_rows(value):
        yield _of_rows(value, around)
    elif isinstance(value, list) and all(map(is_rows, value)):
        yield from (_of_rows(rows, around) for rows in value)
    elif _is_records(value):
        inner = list(_search(value[0], options, around)) if len(value) == 1 else []
        yield from inner or [of_records(value)]
    elif isinstance(value, dict) and value:
        around = (*around, value)
        named = [key for key, rows in value.items() if is_rows(rows) and _names(rows, [value]).down]
        grid = _of_pairs(value) or _of_split(value)
        if grid := grid or (
            None if named else _of_objects(value) or _of_lists(value, options) or _of_raters(value, options)
        ):
            yield grid
            return
        yield replace(_grid([value, value.values()]), doubtful=True)
        # An object may wrap the matrix among other results, which are no concern here.
        nests = [
            key for key, inner in value.items() if isinstance(inner, list | tuple | dict) and not is_scalars(inner)
        ]
        keys = [key for key in nests if lexicon.MATRIX_KEYS.intersection(words_of(str(key)))] or named
        for inner in (value[key] for key in keys or nests[:200] if len(around) <= _DEEPEST_SEARCH):
            square = is_rows(inner) and len(inner) == len(inner[0]) > 1
            for grid in _search(inner, options, around):
                meant = keys or len(value) == 1 or square or isinstance(inner, dict) or _is_records(inner)
                yield grid if meant else replace(grid, doubtful=True)


def _names(rows: Sequence[Sequence[Any]], around: Sequence[JsonObject]) -> JsonNames:
    return names_around(around, len(rows), len(rows[0])) if _is_array(rows) else JsonNames()


def _is_array(rows: Sequence[Sequence[Any]]) -> bool:
    return all(is_figure(cell_of(cell)) for cell in rows[0])


def _of_rows(rows: Sequence[Sequence[Any]], around: Sequence[JsonObject]) -> Grid:
    """With the names that the objects around them give, and what those say of the axes."""
    down, across, disputed = _names(rows, around)
    said = (f"{key}: {value}" for record in around[-1:] for key, value in record.items() if type(value) is str)
    remarks = [", ".join(said)[:299]]
    if down:
        grid = _grid([["", *across], *([name, *row] for name, row in zip(down, rows, strict=True))])
        return replace(grid, remarks=remarks)
    notes = (f"{listed(disputed)} name the classes differently, so their names were not used.",) if disputed else ()
    return replace(_grid(rows, 1), bracketed=_is_array(rows), remarks=remarks, notes=notes)


def _of_pairs(record: JsonObject) -> Grid | None:
    """A Counter of pairs, which is long form without a header."""
    paired = all(isinstance(key, tuple) and len(key) == 2 for key in record)
    return replace(_grid(([*key, n] for key, n in record.items()), 1), pairs=True) if paired else None


def _of_split(record: JsonObject) -> Grid | None:
    """pandas' "split" and "tight" forms, of a matrix or of cases."""
    blocks = [rows for rows in record.values() if is_rows(rows)] if "columns" in record else []
    lists = {str(key): value for key, value in record.items() if is_scalars(value) and value}
    if len(blocks) != 1 or "columns" not in lists:
        return None
    rows, index = blocks[0], lists.get("index", ())
    if len(index) != len(rows):
        return _grid([lists["columns"], *rows])
    down, across = ((lists.get(key, [""])[0] or "") for key in ("index_names", "column_names"))
    corner = down if cue_of(cell_of(down)) or not across else f"{across}:"
    return _grid([[corner, *lists["columns"]], *([name, *row] for name, row in zip(index, rows, strict=True))])


def _of_objects(record: JsonObject) -> Grid | None:
    """An object of objects: a matrix, in which a pair that is left out has no cases, or records by row number."""
    if len(record) < 2 or not all(isinstance(row, dict) and is_scalars([*row.values()]) for row in record.values()):
        return None
    rows = {cell_text(name): {cell_text(key): n for key, n in row.items()} for name, row in record.items()}
    across = list(dict.fromkeys(key for row in rows.values() for key in row))
    if set(map(name_key, across[: 2 * MAX_CLASSES])).isdisjoint(map(name_key, islice(rows, 2 * MAX_CLASSES))):
        numbered = all(map(str.isdecimal, rows))
        return of_records(record.values()) if numbered else None
    if (size := max(len(rows), len(across))) > MAX_CLASSES + 1:
        check_size(size, None)
    grid = _grid([["", *across], *([name, *(row.get(key, 0) for key in across)] for name, row in rows.items())])
    # pandas writes every pair, with the columns as the outer keys.
    return replace(grid, either_way=all(len(row) == len(across) for row in rows.values()))


def _of_lists(record: JsonObject, options: ReadOptions) -> Grid | None:
    """Cases stored column by column, as lists or as pandas' objects keyed by row. Else a named list for each row."""
    columns = {
        cell_text(key): value if isinstance(value, dict) else dict(enumerate(value))
        for key, value in record.items()
        if isinstance(value, dict | list | tuple)
    }
    square = len(record) > 1 and is_rows([*record.values()]) and all(len(c) == len(record) for c in columns.values())
    cues = {name: cue for name in columns if (cue := cue_of(name))}
    labelled = [name for name in columns if name in (options.actual, options.predicted, options.score)]
    if len(labelled) < 2 and len({cue.axis for cue in cues.values()}) == 2:
        sure = [name for name, cue in cues.items() if cue.strength > 1]
        labelled = sure if len(sure) > 1 else list(cues)
    if len(labelled) < 2 and not square and (actual := [name for name in cues if cues[name].axis == "actual"]):
        labelled = [actual[0], *[name for name in columns if is_score_name(name) and name != actual[0]][:1]]
    if len(labelled) < 2:
        return _grid(([name, *row] for name, row in record.items()), 1) if square else None
    index = columns[labelled[0]].keys()
    if any(columns[name].keys() != index for name in labelled):
        raise InputError("The lists of actual and predicted labels differ in length. Give one of each per case.")
    kept = [name for name, column in columns.items() if column.keys() == index]
    return replace(_grid([kept, *([columns[name][at] for name in kept] for at in index)]), headed=True)


def _of_raters(record: JsonObject, options: ReadOptions) -> Grid | None:
    """A list for each rater, or an object that has their label under each item."""
    if len(record) < 2 or not all(isinstance(value, dict | list) for value in record.values()):
        return None
    columns = {cell_text(key): own if isinstance(own, dict) else dict(enumerate(own)) for key, own in record.items()}
    labels = [label for column in columns.values() for label in column.values()]
    items = list(dict.fromkeys(item for column in columns.values() for item in column))
    if not is_scalars(labels) or len(items) == len(labels):
        return None
    named = [name for name in columns if lexicon.ONE_RATER.fullmatch(" ".join(words_of(name)))]
    are_named, are_lists = any(options.rater) or len(named) > 1, any(isinstance(own, list) for own in record.values())
    if not are_named:
        # They must then have a few labels that repeat, as metrics by name and rows of counts do not.
        texts = {cell_of(label) for label in labels if label is not None}
        if _USES_OF_A_LABEL * len(texts) > len(labels) or any(map(is_figure if are_lists else is_fraction, texts)):
            return None
        if len(items) < len(columns) or any(cue_of(cell_text(item)) for item in items[:5]):
            # It is the other way round: an object for each item.
            return None if are_lists else of_records([{"id": key} | column for key, column in columns.items()])
    if (are_named or are_lists) and len(items) * len(columns) <= _MOST_GAPS * len(labels):
        ids = [] if "item" in columns or are_lists else ["item"]
        rows = ([*[item] * len(ids), *(column.get(item) for column in columns.values())] for item in items)
        return replace(_grid([[*ids, *columns], *rows]), headed=True)
    ratings = ([item, name, label] for name, column in columns.items() for item, label in column.items())
    return replace(_grid([["item", "rater", "label"], *ratings]), headed=True)
