"""Matrices printed with only spaces between the cells, as pandas, R, MATLAB and Stata print them.

Names may hold spaces and digits, so a row is cut from the right, where its numbers are. A header is cut in
the way that best agrees with the names of the rows.
"""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import NamedTuple

from confusion_calculator.core.errors import InputError
from confusion_calculator.reading.grid import Grid, Unplaced
from confusion_calculator.reading.names import is_numbering, name_key
from confusion_calculator.reading.numbers import Notation, is_fraction, is_number
from confusion_calculator.reading.tokens import parts
from confusion_calculator.reading.tokens.headings import cuts_of
from confusion_calculator.reading.tokens.lines import WIDEST, Line, is_in_parts, is_large_print, lines_of
from confusion_calculator.reading.tokens.parts import MATLAB_PART
from confusion_calculator.reading.tokens.ruled import BARS
from confusion_calculator.reading.words import LIKELY, axis_named, cue_of, is_rate
from confusion_calculator.tables.rows import Aside, Row, Typed

_MOST_LINES = 3000
_MOST_LINES_OF_PARTS = 150_000
# The common factor over a table of MATLAB's, as in "1.0e+03 *".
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
    """The rows of a table, as one way to cut its lines: each into a name and `width` numbers."""

    lines: list[Line]
    rows: list[Row]
    width: int
    # Whether the width is the one that most lines of the run suggest.
    usual: bool
    # The names come again under each group, whose own name stands to their left.
    grouped: bool = False

    @property
    def names(self) -> list[str]:
        """The name of each row, without any row number or group before it."""
        return [row[-self.width - 1] for row in self.rows]

    @property
    def distinct(self) -> bool:
        """Whether no name comes twice, other than under different groups. Rows with no names count as distinct."""
        return self.grouped or len(set(self.names)) == len(self.rows) or not any(self.names)


class _Panel(NamedTuple):
    """One way to cut a run of lines into a header, if any, and a body, with how well they fit."""

    merit: _Merit
    header: Row | None
    body: _Body


def grids(text: str) -> Iterator[Grid]:
    """The one grid of a print, with a row for each line. There is none unless some line ends in numbers.

    Refuses a wrapped print whose parts are missing or do not fit together.
    """
    if text.count("\n") > (_MOST_LINES_OF_PARTS if is_in_parts(text) else _MOST_LINES):
        return
    lines, drawn = lines_of(text.translate(BARS), "|", is_large_print(text))
    if not any(line.tail for line in lines):
        return
    headings = {word for line in lines if not line.tail for word in line.words}
    rows = {row.line: row for row in (*drawn, *map(partial(_loose_row, headings), lines, [lines[0], *lines]))}
    tables = list(islice(_tables(lines), _MOST_LINES))
    wrapped, joins = {}, 0
    for table, further, parts_joined in tables:
        rows |= {row.line: row for row in table}
        for line in further:
            del rows[line.number]
        if further:
            last = wrapped[table[-1].line] = further[-1].number
            rows[last] = Aside([further[-1].text], last)
            joins += parts_joined
    if joins < sum(line.wraps for line in lines) and any(table for table, _, _ in tables):
        raise InputError(
            "The print is wrapped into parts, and they are not all here or do not fit together. "
            "Print it in one piece (in pandas, with to_string()) or save it as CSV."
        )
    if scale := _MATLAB_SCALE.search(text):
        for row in rows.values():
            row[:] = [_scaled(cell, scale[1]) for cell in row]
    # If no row of numbers has a name, the blank column of names is dropped.
    if {row[0] for row in rows.values() if len(row) > 2} == {""}:
        rows = {n: Row(row[1:], n) if len(row) > 1 and not row[0] else row for n, row in rows.items()}
    ordered = [rows[number] for number in sorted(rows)]
    yield Grid(ordered.copy, text=text.split("\n"), wrapped=wrapped, suits="matrix")


def _tables(lines: list[Line]) -> Iterator[tuple[list[Row], list[Line], int]]:
    """For each run of lines: its best header and rows, the lines of further parts joined to it, and how many parts."""
    places = {line.number: at for at, line in enumerate(lines)}
    done = 0
    for start, stop in _runs(lines):
        start = max(start, done)
        if start >= stop or lines[start].tail > WIDEST:
            continue
        before = lines[max(start - 3, done) : start]
        headless = before and MATLAB_PART.fullmatch(before[-1].text)
        _, header, body = max(_panels([] if headless else before, lines[start:stop]), key=lambda panel: panel.merit)
        end, announced = places[body.rows[-1].line] + 1, any(line.wraps for line in (*before, lines[start]))
        ends = parts.join(header, body.rows, body.names, lines, end, announced) if len(body.rows) > 1 else []
        done = max(ends, default=done)
        table = [header, *body.rows] if header else body.rows
        # One row without a header is no table.
        yield table if len(table) > 1 else [], lines[end:done], len(ends)


def _loose_row(headings: set[str], line: Line, above: Line) -> Row:
    """The row of a line that is in no table. It is one cell, unless it is a row with too few counts or a faulty one."""
    width = line.tail if line.tail > 1 or line.words[0] in headings else 0
    if len(line.words) == len(above.words) > above.tail > 1 and not line.after_gap:
        width = above.tail
    if not width or MATLAB_PART.fullmatch(line.text):
        return Row(["", line.text] if line.indent > 4 else [line.text], line.number)
    return _row(line, width)


def _row(line: Line, width: int) -> Row:
    """A line cut into a name and its last `width` words."""
    return Row([" ".join(line.words[:-width]), *line.words[-width:]], line.number)


def _runs(lines: list[Line]) -> Iterator[tuple[int, int]]:
    """The start and stop of each stretch of lines that end in numbers.

    An empty line ends one, unless the same kind of row goes on.
    """
    start, wraps = None, False
    for at, line in enumerate(lines):
        ends_in_numbers = line.tail > 0 and not MATLAB_PART.fullmatch(line.text)
        parted = line.wraps or (line.after_gap and (wraps or _shape(line) != _shape(lines[at - 1])))
        wraps = line.wraps or (wraps and not line.after_gap)
        if start is not None and (parted or not ends_in_numbers or _heads_a_part(lines, start, at)):
            yield start, at
            start = None
        if ends_in_numbers and start is None:
            start = at
    if start is not None:
        yield start, len(lines)


def _shape(line: Line) -> tuple[int, bool]:
    """How many numbers a line ends in, and whether a name stands before them."""
    return line.tail, line.tail < len(line.words)


def _heads_a_part(lines: list[Line], start: int, at: int) -> bool:
    """Whether a line names further columns, under which the rows start again, as R prints them."""
    line, above = lines[at], lines[at - 1]
    if at + 1 == len(lines) or line.indent <= above.indent + len(above.words[0]):
        return False
    below = lines[at + 1]
    name = below.words[: sum(end <= line.indent for _, end in below.spans)]
    return bool(name) and any(row.words[: len(name)] == name for row in lines[start : min(start + 3, at)])


def _panels(before: list[Line], run: list[Line]) -> Iterator[_Panel]:
    """Every way to cut a run of lines into a table, with a header from the lines before it, from its first, or none."""
    tails = Counter(line.tail for line in run)
    usual = max(tails, key=lambda tail: (tails[tail] * min(tail, 2), tail > 1, -tail))
    # The first of the numbers may be a row's name, or end it, and a data frame's row number may come before that.
    for width in range(usual, max(usual - 3, 0), -1):
        first, *later = (k for k, line in enumerate(run) if line.tail >= width)
        lines, above = [run[k] for k in (first, *later)], [*before, *run[:first]]
        # A caption or the columns' types may stand under the header, but a line of metrics is the header itself.
        headers = above[-1:] if above and _names_metrics(above[-1]) else above[:-3:-1]
        if above and above[-1].after_gap and lines[0].after_gap:
            headers = headers[:1]
        for body in _bodies(lines, width, width == usual):
            if body.usual or not any(map(is_number, body.names)):
                yield _Panel(_Merit(0, 0, body.distinct, body.usual, 0), None, body)
            for line in headers:
                yield from _headed(line, line is above[-1], body)
        # Numbered classes make the header look like a row.
        if later:
            for body in _bodies(lines[1:], width, width == usual):
                yield from _headed(lines[0], True, body)


def _names_metrics(line: Line) -> bool:
    """Whether a line names several metrics, as the header of a classification report does."""
    return sum(map(is_rate, line.words[:50])) > 1


def _bodies(lines: list[Line], width: int, usual: bool) -> Iterator[_Body]:
    """The ways to cut lines into rows of `width` numbers: with one name each, or also a row number or a group."""
    rows = [_row(line, width) for line in lines]
    yield _Body(lines, rows, width, usual)
    names = [row[0].partition(" ") for row in rows]
    if all(rest for _, _, rest in names) and is_numbering([number.rstrip(":") for number, _, _ in names]):
        rows = [Row([number, rest, *row[1:]], row.line) for (number, _, rest), row in zip(names, rows, strict=True)]
        yield _Body(lines, rows, width, usual)
    elif len(set(names)) < len(names) and lines[0].indent < (inner := max(line.indent for line in lines)):
        # pandas writes an outer name once, and leaves its place blank in the rows that follow.
        cuts = [(line.between(0, inner), line.between(inner, line.spans[-width][0])) for line in lines]
        if cuts[0][0] and all(name for _, name in cuts[:-1]) and sum(bool(group) for group, _ in cuts) > 1:
            rows = [Row([*cut, *row[1:]], row.line) for cut, row in zip(cuts, rows, strict=True)]
            yield _Body(lines, rows, width, usual, grouped=True)


def _headed(line: Line, adjacent: bool, body: _Body) -> Iterator[_Panel]:
    """A panel for each cut of a line that makes it a likely header of a body. `adjacent` says that it is just above."""
    names, width = body.names, body.width
    keys = set(map(name_key, names)) - {""} if body.distinct else set()
    worded = line.tail < width
    # Each metric has a column of its own, which tells the numbers from the names of numbered classes.
    usual = body.usual or (len(line.phrases()) == width and _names_metrics(line))
    flush = adjacent and all(row.indent <= 1 for row in body.lines)
    for (corner, *cells), layout in cuts_of(line, body.lines[0], width, names):
        shared = len(keys.intersection(map(name_key, cells)))
        # One name in common, or a few numbers, may be chance.
        may_be_chance = shared == 1 and not cue_of(corner) and (line.tail or not body.usual)
        if not line.wraps and (may_be_chance or (not worded and 4 * shared < 3 * min(width, len(keys) or len(names)))):
            shared = 0
        # A line of a log that ends in a number is no header of rows that stand further down.
        lined_up = usual and worded and (adjacent or not line.tail) and layout >= (1 if any(names) else 2)
        lined_up = lined_up and not any(map(is_fraction, cells[:2] + cells[-2:]))
        is_sentence = cells[-1].endswith((":", ",")) and (width == 1 or not shared)
        if is_sentence or not (shared or lined_up):
            continue
        same = len(set(names).intersection(cells))
        if len(body.rows[0]) > width + 1:
            corners = _corners(corner, line)
            if cue_of(corners[1]):
                same += 1
        else:
            corners = [Unplaced(corner) if flush and not corner.endswith(":") else corner]
        merit = _Merit(shared, same if shared else 0, body.distinct, usual, layout)
        yield _Panel(merit, Row([*corners, *cells], line.number), body)


def _corners(corner: str, line: Line) -> list[str]:
    """Cut a corner in two, for a table with two columns of names.

    pandas prints the caption of the columns over the row numbers, just before that of the rows.
    """
    words = corner.split()
    if line.indent or axis_named(corner) or len(words) < 2:
        return ["", corner]
    pairs = [[" ".join(words[:k]), " ".join(words[k:])] for k in range(1, len(words))]
    naming_axes = (pair for pair in pairs[::-1] if axis_named(pair[0]) and axis_named(pair[1], LIKELY))
    return next(naming_axes, pairs[0])


def _scaled(cell: str, scale: str) -> str:
    """A cell multiplied by the common factor that MATLAB prints over a table of large numbers."""
    value = Notation().value(cell) if is_number(cell) else None
    return cell if value is None else Typed(value.scaleb(Decimal(scale).adjusted()))
