"""Joins the parts of a print that was too wide for one piece, where the same rows get more columns further down."""

import re
from typing import NamedTuple

from confusion_calculator.reading.names import name_key
from confusion_calculator.reading.tokens.headings import cuts_of
from confusion_calculator.reading.tokens.lines import WIDEST, Line
from confusion_calculator.reading.words import is_margin
from confusion_calculator.tables.rows import Row

MATLAB_PART = re.compile(r"Columns? (\d+)(?: (?:through|to|and) \d+)?:?")
_MOST_HEADINGS = 3


class _Part(NamedTuple):
    """A further part of a print: the lines over it, its rows, and how many numbers each row adds."""

    headings: list[Line]
    lines: list[Line]
    width: int


def join(
    header: Row | None, rows: list[Row], classes: list[str], lines: list[Line], at: int, announced: bool
) -> list[int]:
    """Extend a table's header and rows with the parts that follow it, from the line at `at` on.

    `announced` says that the print marked the table as going on. Returns the place among the lines after each part.
    """
    ends = []
    names = [row[0] for row in rows]
    while len(rows[0]) <= WIDEST and (part := _next_part(names, lines, at)):
        matlab = MATLAB_PART.fullmatch(part.headings[-1].text)
        if header and any(names):
            if not (columns := _further_columns(header, classes, part, announced)):
                break
            header.extend(columns)
        elif matlab:
            # "Columns 1 through 8" starts another matrix.
            if matlab[1] == "1":
                break
        elif not announced:
            break
        for row, line in zip(rows, part.lines, strict=True):
            row.extend(line.words[-part.width :])
        at += len(part.headings) + len(rows)
        announced = any(line.wraps for line in part.headings)
        ends.append(at)
    return ends


def _next_part(names: list[str], lines: list[Line], at: int) -> _Part | None:
    """The part at `at`, if any: a few lines of headings, then these rows again with equally many numbers."""

    def is_row(line: Line, name: str, width: int) -> bool:
        return line.tail >= width and " ".join(line.words[:-width]) == name

    for start in range(at + 1, min(at + _MOST_HEADINGS, len(lines) - len(names)) + 1):
        stop, first = start + len(names), lines[start]
        for width in range(first.tail, max(first.tail - 3, 0), -1):
            has_more_rows = stop < len(lines) and not lines[stop].after_gap and is_row(lines[stop], "", width)
            if all(is_row(lines[start + i], name, width) for i, name in enumerate(names)):
                return None if has_more_rows and not any(names) else _Part(lines[at:start], lines[start:stop], width)
    return None


def _further_columns(header: Row, names: list[str], part: _Part, announced: bool) -> list[str] | None:
    """The column names over a part, or None if they show it to be another table of the same classes."""
    keys = set(map(name_key, names))
    shared, same_corner, layout, columns = max(
        (
            (len(keys.intersection(map(name_key, cells))), corner == header[0], layout, cells)
            for line in reversed(part.headings)
            for (corner, *cells), layout in cuts_of(line, part.lines[0], part.width, names)
        ),
        key=lambda cut: cut[:3],
        default=(0, False, 0, []),
    )
    if not columns or columns[-1].endswith(":") or not set(header[1:]).isdisjoint(columns):
        return None
    only_metrics = set(names) <= set(header) and all(map(is_margin, columns))
    return columns if announced or ((shared or (same_corner and layout > 1)) and not only_metrics) else None
