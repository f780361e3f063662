"""Matrices printed with only spaces between the cells, as pandas, R, MATLAB and Stata print them.

Names may hold spaces and digits, so a row is cut from the right, where its numbers are. A header is cut in
the way that best agrees with the names of the rows.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading.grid import Aside, Grid, Row, Unplaced
from confusion_calculator.reading.names import folded, is_numbering, name_key
from confusion_calculator.reading.numbers import Style, Typed, is_number
from confusion_calculator.reading.tokens.lines import Line, lines_of
from confusion_calculator.reading.tokens.ruled import BARS
from confusion_calculator.reading.words import axis_named, cue_of, is_margin, is_rate

_MOST_LINES = 3000
_LONGEST_NAME = 12
_MATLAB_PANEL = re.compile(r"Columns? (\d+)(?: (?:through|to|and) \d+)?:?")
_MATLAB_SCALE = re.compile(r"(?m)^ *(1\.0+e[-+]\d{1,3}) \* *$")


class _Merit(NamedTuple):
    """How well a header fits some rows, with the weightiest sign first."""

    # How many names it has in common with them, and how many of those are spelled just the same.
    shared: int
    same: int
    distinct_names: bool
    usual_width: bool
    layout: int


class _Body(NamedTuple):
    """Lines cut into a name and so many numbers."""

    lines: list[Line]
    rows: list[Row]
    width: int
    usual: bool

    @property
    def names(self) -> list[str]:
        return [row[-self.width - 1] for row in self.rows]

    @property
    def distinct(self) -> bool:
        return len(set(self.names)) == len(self.rows) or not any(self.names)


class _Panel(NamedTuple):
    merit: _Merit
    header: Row | None
    rows: list[Row]


def grids(text: str) -> Iterator[Grid]:
    lines, drawn = lines_of(text.translate(BARS), "|") if text.count("\n") <= _MOST_LINES else ([], [])
    if not any(line.tail for line in lines):
        return
    headings = {word for line in lines if not line.tail for word in line.words}
    rows = {row.line: row for row in (*drawn, *map(partial(_loose_row, headings), lines, [lines[0], *lines]))}
    earlier, joins, wrapped = None, 0, {}
    announced = sum(line.wraps for line in lines)
    for start, stop in _runs(lines):
        before, run = lines[max(start - 3, 0) : start], lines[start:stop]
        part = _MATLAB_PANEL.fullmatch(before[-1].text) if before else None
        panel = max(_panels([] if part else before, run), key=lambda panel: panel.merit)
        if earlier and _join(earlier, panel, part[1] != "1" if part else joins < announced):
            joins, wrapped[earlier.rows[-1].line] = joins + 1, run[-1].number
            since = [line for line in lines if earlier.rows[-1].line < line.number <= run[-1].number]
            rows |= {line.number: Aside([line.text], line.number) for line in since}
        elif panel.header or len(panel.rows) > 1:
            rows |= {row.line: row for row in (panel.header, *panel.rows) if row}
            earlier = panel if len(panel.rows) > 1 else earlier
    if scale := _MATLAB_SCALE.search(text):
        for row in rows.values():
            row[:] = [_scaled(cell, scale[1]) for cell in row]
    if joins < announced and earlier:
        raise InputError(
            "The print is wrapped into parts, and they are not all here or do not fit together. "
            "Print it in one piece (in pandas, with to_string()) or save it as CSV."
        )
    if {row[0] for row in rows.values() if len(row) > 2} == {""}:
        rows = {n: Row(row[1:], n) if len(row) > 1 and not row[0] else row for n, row in rows.items()}
    ordered = [rows[number] for number in sorted(rows)]
    yield Grid(ordered.copy, text=text.split("\n"), wrapped=wrapped, suits="matrix")


def _loose_row(headings: set[str], line: Line, above: Line) -> Row:
    """A line that fits no run. It is one cell, unless it is a row that has too few counts or a faulty one."""
    width = line.tail if line.tail > 1 or line.words[0] in headings else 0
    if len(line.words) == len(above.words) > above.tail > 1 and not line.after_gap:
        width = above.tail
    if not width or _MATLAB_PANEL.fullmatch(line.text):
        return Row(["", line.text] if line.indent > 4 else [line.text], line.number)
    return _row(line, width)


def _row(line: Line, width: int) -> Row:
    return Row([" ".join(line.words[:-width]), *line.words[-width:]], line.number)


def _runs(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """Stretches of lines that end in numbers. An empty line ends one, unless the same kind of row goes on."""
    start = None
    for at, line in enumerate([*lines, None]):
        ends_in_numbers = line is not None and line.tail > 0 and not _MATLAB_PANEL.fullmatch(line.text)
        parted = line is not None and line.after_gap and (line.wraps or line.tail != lines[at - 1].tail)
        if start is not None and (parted or not ends_in_numbers):
            yield start, at
            start = None
        if ends_in_numbers and start is None:
            start = at


def _panels(before: list[Line], run: list[Line]) -> Iterator[_Panel]:
    tails = Counter(line.tail for line in run)
    usual = max(tails, key=lambda tail: (tails[tail] * min(tail, 2), tail > 1, -tail))
    # The first of the numbers may be a row's name, or end it, and a data frame's row number may come before that.
    for width in range(usual, max(usual - 3, 0), -1):
        first, *others = (k for k, line in enumerate(run) if line.tail >= width)
        lines, above = [run[k] for k in (first, *others)], [*before, *run[:first]]
        # A caption or the columns' types may stand under the header, but a line of metrics is the header itself.
        headers = above[-1:] if above and sum(map(is_rate, above[-1].words[:50])) > 1 else above[:-3:-1]
        for body in _bodies(lines, width, width == usual):
            if body.usual or not any(map(is_number, body.names)):
                yield _Panel(_Merit(0, 0, body.distinct, body.usual, 0), None, body.rows)
            for line in headers:
                yield from _headed(line, line is above[-1], body)
        # Numbered classes make the header look like a row.
        for body in _bodies(lines[1:], width, width == usual) if others else ():
            yield from _headed(lines[0], True, body)


def _bodies(lines: list[Line], width: int, usual: bool) -> Iterator[_Body]:
    rows = [_row(line, width) for line in lines]
    yield _Body(lines, rows, width, usual)
    parts = [row[0].partition(" ") for row in rows]
    if all(rest for _, _, rest in parts) and is_numbering([number.rstrip(":") for number, _, _ in parts]):
        rows = [Row([number, rest, *row[1:]], row.line) for (number, _, rest), row in zip(parts, rows, strict=True)]
        yield _Body(lines, rows, width, usual)


def _headed(line: Line, adjacent: bool, body: _Body) -> Iterator[_Panel]:
    names, width = body.names, body.width
    keys = set(map(name_key, names)) - {""} if body.distinct else set()
    worded = line.tail < width
    flush = adjacent and all(row.indent <= 1 for row in body.lines)
    for (corner, *cells), layout in _cuts(line, body.lines[0], width, names):
        shared = len(keys.intersection(map(name_key, cells)))
        # One name in common, or a few numbers, may be chance.
        if shared == 1 and not cue_of(corner) and (line.tail or not body.usual):
            shared = 0
        if not worded and 4 * shared < 3 * min(width, len(names)):
            shared = 0
        # A line of a log that ends in a number is no header of rows that stand further down.
        lined_up = body.usual and worded and (adjacent or not line.tail) and layout >= (1 if any(names) else 2)
        heads_list = cells[-1].endswith(":") and (width == 1 or not shared)
        if heads_list or not (shared or lined_up):
            continue
        same = len(set(names).intersection(cells))
        if len(body.rows[0]) > width + 1:
            start = _corners(corner, line)
            same += bool(cue_of(start[1]))
        else:
            start = [Unplaced(corner) if flush and not corner.endswith(":") else corner]
        merit = _Merit(shared, same if shared else 0, body.distinct, body.usual, layout)
        yield _Panel(merit, Row([*start, *cells], line.number), body.rows)


def _corners(corner: str, line: Line) -> list[str]:
    """pandas prints the caption of the columns over the row numbers, just before that of the rows."""
    words = corner.split() if not line.indent and not axis_named(corner) else []
    parts = [[" ".join(words[:k]), " ".join(words[k:])] for k in range(1, len(words))]
    both = (part for part in parts[::-1] if axis_named(part[0]) and axis_named(part[1], 2))
    return next(both, parts[0] if parts else ["", corner])


def _cuts(line: Line, first: Line, width: int, names: list[str]) -> Iterator[tuple[list[str], int]]:
    """Ways to cut a line into a corner and one name for each column, with how well each fits the layout."""
    if not width <= len(line.words) <= _LONGEST_NAME * (width + 1):
        return
    phrases, by_names = line.phrases(), _by_names(line.words, names, name_key)
    for cells, fit in (
        (phrases, 3 if 1 < len(phrases) <= width + 1 else 0),
        (_by_edges(line, first, width), 2),
        (_by_names(line.words, names, folded), 0),
        (by_names, 0),
        (_with_margins(by_names, names), 0),
        (line.words, 1 if len(line.words) <= width + 1 else 0),
    ):
        if len(cells) >= width:
            yield [" ".join(cells[:-width]), *cells[-width:]], fit


def _by_edges(line: Line, first: Line, width: int) -> list[str]:
    """Cuts where the columns of numbers end, or else where they start, if the words line up there."""
    columns = first.spans[-width:]
    ends, starts = [end for _, end in line.spans], [start for start, _ in line.spans]
    # The first line of a paste has often lost its indent.
    shift = columns[-1][1] - ends[-1] if starts[0] == 0 and first.tail < len(first.words) else 0
    if {end - shift for _, end in columns} <= set(ends) and ends[-1] + shift == columns[-1][1]:
        stops = [ends.index(end - shift) + 1 for _, end in columns]
        names_end = first.spans[-width - 1][1] if len(first.spans) > width else 0
        cuts = [0, min(sum(start + shift < names_end for start in starts), stops[0] - 1), *stops]
    elif {start for start, _ in columns} <= set(starts):
        cuts = [0, *(starts.index(start) for start, _ in columns), len(starts)]
    else:
        return []
    return [" ".join(line.words[a:b]) for a, b in pairwise(cuts)]


def _by_names(words: list[str], names: list[str], key: Callable[[str], str]) -> list[str]:
    """Joins the words that spell a row's name, from the right and longest first."""
    keys = set(map(key, names))
    longest = min(max(len(name.split()) for name in names) + 1, _LONGEST_NAME)
    cells: list[str] = []
    stop = len(words)
    while stop:
        sizes = range(min(longest, stop), 0, -1)
        size = next((n for n in sizes if key(" ".join(words[stop - n : stop])) in keys), 1)
        # The first word of the line may be the corner, as "Prediction" is in a print by caret.
        if size == stop > 1 and key(" ".join(words[1:stop])) in keys and words[0] not in " ".join(cells):
            size -= 1
        cells.append(" ".join(words[stop - size : stop]))
        stop -= size
    return cells[::-1]


def _with_margins(cells: list[str], names: list[str]) -> list[str]:
    """Joins the words after the last class into names such as "Row total" and "User's accuracy (%)"."""
    keys = {name_key(name) for name in names if not is_margin(name)}
    start = 1 + max((k for k, cell in enumerate(cells) if name_key(cell) in keys), default=0)
    margins: list[str] = []
    for word in cells[start:]:
        if margins and (word.startswith("(") or not is_margin(margins[-1]) or margins[-1].lower().endswith("'s")):
            margins[-1] += " " + word
        else:
            margins.append(word)
    return cells[:start] + margins


def _join(panel: _Panel, more: _Panel, continues: bool) -> bool:
    """Adds the next part of a print that was too wide for one, if it is that."""
    names = [row[0] for row in panel.rows]
    if names != [row[0] for row in more.rows]:
        return False
    if panel.header and more.header and any(names) and not more.header[-1].endswith(":"):
        complete = not continues and set(names) <= set(panel.header)
        if set(panel.header[1:]) & set(more.header[1:]) or (complete and all(map(is_margin, more.header[1:]))):
            return False
        panel.header.extend(more.header[1:])
    elif not continues:
        return False
    for row, rest in zip(panel.rows, more.rows, strict=True):
        row.extend(rest[1:])
    return True


def _scaled(cell: str, scale: str) -> str:
    """MATLAB prints large numbers as a common factor and a table of small ones."""
    value = Style().value(cell) if is_number(cell) else None
    return cell if value is None else Typed(value.scaleb(Decimal(scale).adjusted()))
