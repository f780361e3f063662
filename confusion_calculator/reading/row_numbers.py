"""Takes off the row numbers that a data frame puts before a matrix's class names.

Left in place, they pass for class names, and their heading passes for the caption of the rows.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.layouts import is_rule, is_type_row
from confusion_calculator.reading.names import class_name
from confusion_calculator.reading.numbers import is_figure, is_number
from confusion_calculator.reading.table import Grid, cell_at
from confusion_calculator.reading.words import cue_of, is_total

_HEADER_SEARCH = 60
_MOST_LINES = 3000
_LONGEST_LINE = 10_000
_TWO_CAPTIONS = re.compile(r"(\w++(?: (?:label|class|value)(?:e?s)?\b)?) +(\w++) ", re.IGNORECASE)
_ROW_NUMBER = re.compile(r" *(\d{1,3}):?(?= )")


def _run(numbers: Iterable[str]) -> int:
    """How many of the first values count up from 0 or from 1."""
    values = list(islice(numbers, MAX_CLASSES + 2))
    start = int(values[:1] == ["1"])
    return len(list(takewhile(lambda pair: pair[1] == str(pair[0]), enumerate(values, start))))


def _are_classes(names: Sequence[str], in_header: int) -> bool:
    return len(set(names)) == len(names) and in_header >= max(2, len(names) / 2)


def from_grid(grid: Grid) -> Grid:
    for top, header in enumerate(grid[:_HEADER_SEARCH]):
        corner = cell_at(header, 1)
        if len(header) < 4 or not corner or is_number(corner):
            continue
        below = list(takewhile(any, grid[top + 1 : top + MAX_CLASSES + 3]))
        size = _run(row[0] for row in below)
        names = [class_name(cell_at(row, 1)) for row in below[:size]]
        # Small counts look like numbered classes, so only a caption vouches for those.
        if any(row[0] == corner for row in below) or (any(map(is_number, names)) and not cue_of(corner)):
            continue
        classes = set(map(class_name, header[2 : 2 * MAX_CLASSES]))
        # Cases can have a column for each class too, but their second column of labels is no class.
        others = {name for name in classes.difference(names) if (cue := cue_of(name)) and cue.alone}
        if not others and _are_classes(names, len(classes.intersection(names))):
            stop = top + 1 + size
            return [*grid[:top], *(["", *row[1:]] for row in grid[top:stop]), *grid[stop:]]
    return grid


def from_print(text: str) -> str:
    """The text with spaces in place of the numbers, so that the columns still line up."""
    lines = text.split("\n", _MOST_LINES)
    if len(lines) > _MOST_LINES or max(map(len, lines)) > _LONGEST_LINE:
        return text
    kept = [i for i, line in enumerate(lines) if not is_rule(line) and not is_type_row(line.split())]
    numbers = [found[1] if (found := _ROW_NUMBER.match(lines[i])) else "" for i in kept]
    for k, top in enumerate(kept):
        if numbers[k] or not (size := _run(numbers[k + 1 : k + MAX_CLASSES + 3])):
            continue
        body = kept[k + 1 : k + 1 + size]
        if _numbers_a_matrix(lines[top].replace("`", "").split(), [lines[i].split() for i in body]):
            lines[top] = _without_column_caption(lines[top])
            for i in body:
                lines[i] = _ROW_NUMBER.sub(lambda found: " " * len(found[0]), lines[i], count=1)
    return "\n".join(lines)


def _numbers_a_matrix(header: list[str], rows: list[list[str]]) -> bool:
    names = [" ".join([*row[1:2], *takewhile(lambda word: not is_figure(word), row[2:])]) for row in rows]
    if len(set(names)) < len(names) and not any(map(is_number, names)):
        # Names may end in a number, as "Grade 1" does.
        names = [" ".join(row[1 : len(name.split()) + 2]) for row, name in zip(rows, names, strict=True)]
    heading = f" {' '.join(header)} "
    # The number belongs to the name in "1 star".
    pairs = zip(rows, names, strict=True)
    if any(f" {row[0]} {name} " in heading for row, name in pairs if not name[-1:].isdecimal()):
        return False
    classes = [name for name in names if f" {name} " in heading and not is_total(name)]
    if not _are_classes(names, len(classes)):
        return False
    if not any(map(is_number, classes)):
        return all(len(row) > 3 and all(map(is_figure, row[-2:])) for row in rows)
    # The first counts may look like class names by chance, but then the rows are a cell shorter.
    corner = next((j for j, word in enumerate(header) if is_number(word)), 0)
    return corner > 0 and bool(cue_of(header[corner - 1])) and all(len(row) == len(header) - corner + 2 for row in rows)


def _without_column_caption(header: str) -> str:
    """pandas prints the caption of the columns over the row numbers, just before that of the rows."""
    found = _TWO_CAPTIONS.match(header)
    columns, rows = (cue_of(found[1]), cue_of(found[2])) if found else (None, None)
    if found and columns and rows and columns.role != rows.role:
        return " " * found.start(2) + header[found.start(2) :]
    return header
