"""Finds the parts of a grid that may be matrices.

The surest sign is a row and a column that list the same names. Failing that, any block of numbers will do.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, compress, count, islice

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.grid import Grid, Row
from confusion_calculator.reading.matrices.table import Table
from confusion_calculator.reading.names import is_numbering, name_key
from confusion_calculator.reading.numbers import DASHES, is_figure, is_number, is_withheld
from confusion_calculator.reading.words import axis_named, cue_of, is_margin, is_total

# How many rows of captions, units or remarks may come between the rows of one table.
_MOST_SKIPPED = 4
_MOST_ABREAST = 8
_COUNTS_WITHIN = 12
_NEAR = 2


@dataclass(frozen=True)
class Frame:
    """Places in a grid's rows: the header, the column of names, and the rows and columns of numbers."""

    grid: Grid
    top: int | None
    at: int | None
    body: list[int]
    columns: list[int]
    named: bool = False

    @property
    def lines(self) -> range:
        first = self.grid.rows[self.body[0] if self.top is None else self.top].line
        last = self.grid.rows[self.body[-1]].line
        return range(first, self.grid.wrapped.get(last, last) + 1)

    @property
    def lone_caption(self) -> str:
        """One word beside all the rows is their caption, and none of their names."""
        words = {self.grid.rows[i].at(self.at) for i in self.body} - {""}
        return max(words) if len(words) == 1 < len(self.body) and axis_named(max(words)) else ""

    @property
    def words_around(self) -> list[str]:
        """The few lines just over the table, and under it unless more follows, which they may be the title of."""
        lines, grid = self.lines, self.grid
        written = enumerate(grid.text, 1) if grid.text else ((row.line, " ".join(row[:50])) for row in grid.head)
        filled = [(line, text) for line, text in written if text.strip()]
        under = [text for line, text in filled if line >= lines.stop]
        over = [text for line, text in filled if line < lines.start]
        return [text for text in over[-_NEAR:] + (under if len(under) <= _NEAR else []) if len(text) < 300]

    def covers(self, other: "Frame") -> bool:
        return {self.top, *self.body} >= set(other.body) and {self.at, *self.columns} >= set(other.columns)

    def table(self) -> Table:
        rows, top = self.grid.rows, self.top
        cells = [_cells(rows[i], self.columns) for i in self.body]
        names = [rows[i].at(self.at) for i in self.body]
        if not any(names) or (self.lone_caption and not self.named):
            names = []
        if top is None:
            return Table(cells, names)
        # The name of a total or a rate is often merged with the cell above it.
        upper = {j: rows[top - 1].at(j) for j in self.columns if top and is_margin(rows[top - 1].at(j))}
        return Table(cells, names, [rows[top].at(j) or upper.get(j, "") for j in self.columns])


class Search:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.rows = grid, grid.rows
        number, self.is_figure = cache(is_number), cache(is_figure)
        self.numbers = [list(compress(count(), map(number, row))) for row in self.rows]
        self.key = cache(name_key)
        self.keys_down = cache(lambda j: [self.key(row.at(j)) for row in self.rows])

    def named(self) -> Iterator[Frame]:
        """Each header that lists the same names as a column under it."""
        top = 0
        while top < len(self.rows):
            found = [frame for at in self._name_columns(top) if (frame := self._named_at(top, at, at + 1))]
            if found:
                frame = max(found, key=partial(self._merit, self.rows[top]))
                yield from islice(self._abreast(top, frame), _MOST_ABREAST)
                top = frame.body[-1]
            top += 1

    def _name_columns(self, top: int) -> list[int]:
        """Where the row names could be, if this row is the header."""
        below = range(top + 1, min(top + 1 + _MOST_SKIPPED, len(self.rows)))
        first = next((i for i in below if self.numbers[i]), None)
        if first is None:
            return []
        row, start, stop = self.rows[first], self.numbers[first][0], self.numbers[first][-1]
        words = [j for j, cell in enumerate(row) if cell and not is_figure(cell)]
        left, right = [j for j in words if j < start][-2:], [j for j in words if j > start][:1]
        places = {*left, start - 1, start, start + 1, 0, *right, stop + 1} - {-1}
        return sorted(j for j in places if not is_number(self.rows[top].at(j)))

    def _merit(self, header: Row, frame: Frame) -> tuple[int, ...]:
        """Row numbers, and small counts, can pass for the names of numbered classes."""
        down = {self.key(self.rows[i].at(frame.at)) for i in frame.body}
        across = {self.key(header.at(j)) for j in frame.columns}
        captioned = cue_of(header.at(frame.at)) is not None
        return len(down & across), captioned, (frame.at or 0) if captioned else 0, -len(down ^ across)

    def _abreast(self, top: int, frame: Frame | None) -> Iterator[Frame]:
        """A table and those to its right, which have their own names or share its."""
        while frame and frame.at is not None:
            yield frame
            right, first = max(frame.columns[-1], frame.at) + 1, self.rows[frame.body[0]]
            if not any(self.rows[top][right:]):
                return
            own = [j for j in range(right, len(first)) if first[j] and not is_figure(first[j])]
            found = [self._named_at(top, at, max(right, at + 1)) for at in (*own[:2], frame.at)]
            frame = next((other for other in found if other and other.columns[0] >= right), None)

    def _named_at(self, top: int, at: int, start: int) -> Frame | None:
        header = self.rows[top]
        side = range(start, len(header)) if any(header[start:]) else range(min(at, len(header)))
        columns = [j for j in side if header[j]]
        below = set(self.keys_down(at)[top + 1 : top + 6 * MAX_CLASSES])
        firsts = {self.key(header[j]): j for j in reversed(columns)}
        shared = [j for key, j in firsts.items() if key in below]
        # Any row of a long table of cases shares names with a column, but has no counts under them.
        if not any(is_figure(row.at(j)) for row in self.rows[top + 1 : top + _COUNTS_WITHIN] for j in shared):
            return None
        # The header ends at the first gap after its last class.
        columns = columns[: next((k for k, j in enumerate(columns) if j > max(*shared, columns[k - 1] + 1)), None)]
        body = self._body(top, at, columns)
        if not self._names_agree(top, at, body, columns):
            return None
        # Counts under no name are totals or a fault, and either way must not go unseen.
        span = range(start if start == at + 1 <= columns[0] else columns[0], columns[-1] + 2)
        columns = [j for j in span if j != at and (j in columns or any(j in self.numbers[i] for i in body))]
        return Frame(self.grid, top, at, body, columns, named=True)

    def _body(self, top: int, at: int, columns: list[int]) -> list[int]:
        header, span = _cells(self.rows[top], columns), set(columns)
        wanted = set(map(self.key, header))
        unseen, skipped, apart = set(wanted), 0, False
        body: list[int] = []
        for i in range(top + 1, min(top + 6 * MAX_CLASSES, len(self.rows))):
            row, name = self.rows[i], self.rows[i].at(at)
            cells, filled = _cells(row, columns), len(span.intersection(self.numbers[i]))
            apart = self.key(name) not in unseen and (apart or row.line in self.grid.after_gap)
            if body and cells == header and self.key(name) not in wanted:
                break
            if name and self.key(name) in unseen:
                # Before the first counts, "True" or "Actual" alone is the caption of the rows.
                belongs = bool(body or filled) or not (cue_of(name) and (axis_named(name) or not any(cells)))
            elif filled and body and not is_margin(name):
                thin = filled < len(span.intersection(self.numbers[body[0]]))
                belongs = not skipped and not (thin and apart)
            else:
                belongs = bool(filled) or (bool(name) and not DASHES.isdisjoint(cells))
            skipped = 0 if belongs else skipped + 1
            if belongs:
                unseen.discard(self.key(name))
                body.append(i)
            elif skipped >= _MOST_SKIPPED or (body and not unseen and not filled):
                break
        return body

    def _names_agree(self, top: int, at: int, body: list[int], columns: list[int]) -> bool:
        header, corner = self.rows[top], self.rows[top].at(at)
        names = [name for i in body if (name := self.rows[i].at(at))]
        down, across = set(map(self.key, names)), {self.key(header[j]) for j in columns}
        shared = down & across
        least = min(2, *(len([key for key in keys if not is_total(key)]) for keys in (down, across)))
        classes = len(shared) - 1 if any(map(is_total, shared)) and len(down | across) > 2 else len(shared)
        if len(set(names)) < len(names) or len(down | across) < 2 or classes < max(least, 1):
            return False
        # One column is thin evidence: it may be a heading over a list, or a row taken for a header.
        corner_is_class = any(f"{name} ".startswith(f"{corner} ") for name in names)
        if len(columns) == 1 and (corner_is_class or header[columns[0]].endswith(":")):
            return False
        if all(is_number(header[j]) for j in columns):
            # Counts can pass for names by chance, as in a bare block whose first cell is a blank 0.
            captioned = cue_of(corner) or body[0] > top + 1
            if (len(shared) < 2 and not captioned) or 4 * len(shared) < 3 * min(len(down), len(columns)):
                return False
        elif is_numbering(names) and set(names).isdisjoint(header):
            # So can row numbers, beside columns such as human_1 and human_2.
            spare = [j for j in columns if self.key(header[j]) not in shared and not is_margin(header[j])]
            if len(names) > len(shared) and (spare or len(names) > 2 * len(columns)):
                return False
        under = [j for j in columns if self.key(header[j]) in shared]
        inner = Counter(chain.from_iterable(_cells(self.rows[i], under) for i in body))
        figures = sum(cells for cell, cells in inner.items() if self.is_figure(cell) or is_withheld(cell))
        # Half is enough with two classes on both axes, so that one faulty row of the two is reported.
        others = inner.total() - inner[""] - figures
        return figures > others or (figures == others > 0 and len(shared) > 1)

    def blocks(self) -> Iterator[Frame]:
        """Each run of rows of numbers, with whatever names it has."""
        run: list[int] = []
        for i in range(len(self.rows) + 1):
            if i < len(self.rows) and (self.grid.bracketed or self._holds_counts(i, bool(run))):
                run.append(i)
            elif run:
                if frame := self._block(run):
                    yield frame
                run = []

    def _holds_counts(self, i: int, continues: bool) -> bool:
        row = self.rows[i]
        first = next(filter(None, row), "")
        if len(row) > 1 and all(map(self.is_figure, filter(None, row))):
            return continues or bool(self.numbers[i]) or all(row)
        if len(self.numbers[i]) != 1:
            return bool(self.numbers[i])
        if first.startswith("#") or first.endswith((":", "=")) or is_margin(first):
            return False
        return (continues and row.line not in self.grid.after_gap) or sum(map(is_figure, row)) > 1

    def _block(self, run: list[int]) -> Frame | None:
        figures = {j for i in run for j in compress(count(), map(self.is_figure, self.rows[i]))}
        if not figures:
            return None
        start, stop = min(figures), max(figures) + 1
        first, top = self.rows[run[0]], None
        if not self.grid.bracketed and _is_numbered_header(first, [self.rows[i] for i in run[1:]], start, stop):
            top, run = run[0], run[1:]
            start = start if is_number(first.at(start)) else start + 1
        elif (top := self._header_over(run[0], start, stop)) is not None:
            # With no names beside the block, a blank or a caption over its first column shows that this holds them.
            names = self.rows[top][start:stop]
            cornered = not names[0] or (len(run) < len(names) and cue_of(names[0]))
            if cornered and not any(self.rows[i].at(start - 1) for i in run):
                start += 1
        # Columns that are blank throughout are only spacing.
        used = {j for i in [*run, run[0] if top is None else top] for j in compress(count(), self.rows[i])}
        at = max((j for j in used if j < start), default=None)
        columns = sorted(j for j in used if start <= j < stop)
        return Frame(self.grid, top, at, run, columns) if columns else None

    def _header_over(self, first: int, start: int, stop: int) -> int | None:
        for i in range(first - 1, max(first - 3, -1), -1):
            names = self.rows[i][start:stop]
            if sum(map(bool, names)) >= max(2, stop - start - 1) and not all(map(is_figure, names)):
                return i
        return None


def _cells(row: Row, columns: list[int]) -> list[str]:
    """A row's cells in some columns, which are in order."""
    return [row[j] for j in columns] if columns and columns[-1] < len(row) else list(map(row.at, columns))


def _is_numbered_header(first: Row, rest: list[Row], start: int, stop: int) -> bool:
    names, corner = first[start:stop], first.at(start)
    if len(rest) < 2:
        return False
    if all(row.at(start - 1) for row in rest):
        return not first.at(start - 1) or (is_numbering(names) and len(rest) == len(names))
    if not is_number(corner):
        # One blank among written counts is a corner, since a 0 would have been written too.
        written = all(all(row[start:stop]) for row in rest) and all(names[1:])
        return (not corner and written) or (not is_figure(corner) and is_numbering(names[1:]))
    # Three short rows that start with 0 and 1 may also be pairs of labels, or counts over their totals.
    telling = len(names) > 2 or (rest[0].at(start) != rest[1].at(start) and any(len(c) > 1 for r in rest for c in r))
    stars = all(name.endswith("*") for name in names)
    return len(rest) == len(names) and (stars or (telling and names == [str(i) for i in range(len(names))]))
