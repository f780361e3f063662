"""Finds the matrices whose header and column of names list the same classes.

Shape says where those two can stand: at the edges of a block of numbers. The classes then tell how far a table goes.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain, islice

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.captions import sides_of
from confusion_calculator.reading.grid import MOST_TABLES
from confusion_calculator.reading.matrices.frames import Frame, Scan, cells_at
from confusion_calculator.reading.names import class_key, is_numbering
from confusion_calculator.reading.numbers import DASHES, is_figure, is_fraction, is_number, is_withheld
from confusion_calculator.reading.words import axis_named, cue_of, is_margin, is_rate, is_total

# How many rows of captions, units or remarks may come between the rows of one table.
_MOST_SKIPPED = 4
# After more rows of its own shape than these, a row lies within a block of numbers and heads none.
_MOST_ALIKE = 3
# How many tables may stand side by side.
_MOST_ABREAST = 8
# A table's counts start within this many rows of its header.
_COUNTS_WITHIN = 12
# A mark that parts the two captions in a corner, as in "Actual / Predicted".
_TWO_CAPTIONS = re.compile(r"[\\/↓→]| vs\b")
# The two axes of a matrix share at least this part of their names. A class may be on one axis only.
_MOST_NAMES = 0.75


def named_frames(scan: Scan) -> Iterator[Frame]:
    """A frame for each header that lists the same classes as a column under it."""
    top = 0
    # How many rows of the present block have had their numbers in each set of columns.
    shapes: Counter[tuple[int, ...]] = Counter()
    while top < len(scan.rows):
        shape = tuple(scan.numbers[top])
        if not shape or scan.rows[top].line in scan.grid.after_gap:
            shapes.clear()
        shapes[shape] += 1
        name_columns = _name_columns(scan, top) if shapes[shape] <= _MOST_ALIKE else []
        corners = [_Corner(scan, top, column, column + 1) for column in name_columns]
        if with_tables := [corner for corner in corners if corner.frames]:
            best = max(with_tables, key=_Corner.merit)
            yield from chain.from_iterable(islice(best.abreast(), _MOST_ABREAST))
            # A lone name may be a caption, with the header under it.
            top = best.frames[-1].body[-1] if len(best.across) > 1 else top
            shapes.clear()
        top += 1


def _name_columns(scan: Scan, top: int) -> list[int]:
    """The columns that could hold the names of the rows, if the row `top` is the header."""
    below = range(top + 1, min(top + 1 + _MOST_SKIPPED, len(scan.rows)))
    first = next((i for i in below if scan.numbers[i]), None)
    if first is None:
        return []
    row, start, stop = scan.rows[first], scan.numbers[first][0], scan.numbers[first][-1]
    words = [j for j, cell in enumerate(row) if cell and not is_figure(cell)]
    left, right = [j for j in words if j < start][-2:], [j for j in words if j > start][:1]
    places = {*left, start - 1, start, start + 1, 0, *right, stop + 1} - {-1}
    return sorted(j for j in places if not is_number(scan.rows[top].at(j)))


class _Corner:
    """A guess at a table's corner, where the header `top` meets the column of names, and the tables that it gives.

    The header is read from the column `start` on. If it is blank there, the names are taken to stand to the right of
    the counts.
    """

    def __init__(self, scan: Scan, top: int, name_column: int, start: int) -> None:
        self.scan, self.rows, self.top, self.name_column, self.start = scan, scan.rows, top, name_column, start
        self.header = self.rows[top]
        side = range(start, len(self.header)) if any(self.header[start:]) else range(min(name_column, len(self.header)))
        columns = [j for j in side if self.header[j]]
        names = [row.at(name_column) for row in self.rows[top + 1 : top + len(columns) + _COUNTS_WITHIN]]
        self._rows_side, self._columns_side = sides_of(names, cells_at(self.header, columns))
        # The class that each column would be of, by its place.
        self.across = dict(zip(columns, map(class_key, self._columns_side.classes), strict=True))

    @cached_property
    def down(self) -> dict[int, str]:
        """The class that each row under the header would be of, by its place."""
        key = cache(lambda name: class_key(self._rows_side.cut(name)[1]))
        rows = self.rows[self.top + 1 : self.top + 6 * MAX_CLASSES]
        return {i: key(row.at(self.name_column)) for i, row in enumerate(rows, self.top + 1)}

    @cached_property
    def frames(self) -> list[Frame]:
        """The table under the header, or each of them where the classes are listed again and again."""
        if not (columns := self._columns()):
            return []
        bodies = self._stack(columns)
        if not all(self._names_agree(body, columns) for body in bodies):
            return []
        # Counts under no name are totals or a fault, and either way must not go unseen.
        span = range(self.start if self.start == self.name_column + 1 <= columns[0] else columns[0], columns[-1] + 2)
        filled = set().union(*(self.scan.numbers[i] for i in bodies[0]))
        columns = sorted(columns + [j for j in span if j != self.name_column and not self.header.at(j) and j in filled])
        stacked_to = bodies[-1][-1] if len(bodies) > 1 else None
        return [Frame(self.scan.grid, self.top, self.name_column, body, columns, True, stacked_to) for body in bodies]

    def merit(self) -> tuple[int, ...]:
        """How well the names fit, to choose among the corners of one header.

        A caption counts too, since row numbers can pass for the names of numbered classes.
        """
        down = {self.down[i] for i in self.frames[0].body}
        across = {self.across.get(j, "") for j in self.frames[0].columns}
        captioned = cue_of(self.header.at(self.name_column)) is not None
        return len(down & across), captioned, self.name_column if captioned else 0, -len(down ^ across)

    def abreast(self) -> Iterator[list[Frame]]:
        """This corner's tables, and then those to their right, which have their own row names or share these."""
        yield self.frames
        right, first = max(self.frames[0].columns[-1], self.name_column) + 1, self.rows[self.frames[0].body[0]]
        worded = [j for j in range(right, len(first)) if first[j] and not is_figure(first[j])]
        for column in (*worded[:2], self.name_column) if any(self.header[right:]) else ():
            neighbour = _Corner(self.scan, self.top, column, max(right, column + 1))
            if neighbour.frames and neighbour.frames[0].columns[0] >= right:
                yield from neighbour.abreast()
                return

    def _columns(self) -> list[int]:
        """The table's columns: up to the first gap after the last class, or to where the classes start again."""
        columns, below = list(self.across), set(map(class_key, self._rows_side.classes))
        shared = {key: j for j, key in reversed(self.across.items()) if key in below}
        # Any row of a long table of cases shares names with a column, but has no counts under them.
        first_rows = self.rows[self.top + 1 : self.top + _COUNTS_WITHIN]
        if not any(is_figure(row.at(j)) for row in first_rows for j in shared.values()):
            return []
        last = max(shared.values())
        first_gap = next((k for k, j in enumerate(columns) if j > max(last, columns[k - 1] + 1)), None)
        columns = columns[:first_gap]
        rounds = _rounds(self.across, columns, set(shared))
        return rounds[0] if rounds else columns

    def _stack(self, columns: list[int]) -> list[list[int]]:
        """The rows of each table under the header. A line with a title and no numbers may stand between two."""
        body = first = self._body(self.top + 1, columns)
        # Cases with a score for each class list the classes again too.
        if not first or any(map(is_fraction, cells_at(self.rows[first[0]], columns)[:2])):
            return [first]
        while len(body) <= MOST_TABLES * len(first) and (more := self._continued(columns, body)):
            body = body + more
        classes = {self.down[i] for i in body} & {self.across[j] for j in columns}
        return _rounds(self.down, body, classes) or [first]

    def _continued(self, columns: list[int], body: list[int]) -> list[int]:
        """The rows of the next table under the same header, which starts with the first class again."""
        first, numbers = body[0], self.scan.numbers
        for i in range(body[-1] + 1, min(body[-1] + _MOST_SKIPPED, len(self.rows))):
            row = self.rows[i]
            same_name = row.at(self.name_column) == self.rows[first].at(self.name_column)
            if numbers[i] and same_name and numbers[i][-1:] == numbers[first][-1:]:
                return [] if any(map(is_fraction, row)) else self._body(i, columns)
            if any(row[max(self.name_column + 1, columns[0]) :]):
                break
        return []

    def _body(self, start: int, columns: list[int]) -> list[int]:
        """The rows of one table, from the row `start` on. Captions and remarks among them are passed over."""
        header, span, gaps = cells_at(self.header, columns), set(columns), self.scan.grid.after_gap
        classes = {self.across[j] for j in columns}
        unseen, skipped, after_gap = set(classes), 0, False
        body: list[int] = []
        for i in range(start, self.top + 1 + len(self.down)):
            row, key = self.rows[i], self.down[i]
            name = row.at(self.name_column)
            cells, filled = cells_at(row, columns), len(span.intersection(self.scan.numbers[i]))
            # Whether a gap has come since the last class of the header was met.
            after_gap = key not in unseen and (after_gap or row.line in gaps)
            # The header may come again, but a row's counts may also equal numbered classes by chance.
            repeats_header = body and cells == header and key not in classes
            if repeats_header and (
                not filled or name == self.header.at(self.name_column) or self.down.get(i + 1) in classes - unseen
            ):
                break
            # The names of metrics head another table, whose rows may be the same classes.
            if not filled and (body or row.line in gaps) and sum(map(is_rate, cells[:50])) > 1:
                break
            if name and key in unseen:
                # Before the first counts, "True" or "Actual" alone is the caption of the rows.
                belongs = bool(body or filled) or not (cue_of(name) and (axis_named(name) or not any(cells)))
            elif filled and body and not is_margin(name):
                is_sparser = filled < len(span.intersection(self.scan.numbers[body[0]]))
                belongs = not skipped and not (is_sparser and after_gap)
            else:
                belongs = bool(filled) or (bool(name) and not DASHES.isdisjoint(cells))
            skipped = 0 if belongs else skipped + 1
            if belongs:
                unseen.discard(key)
                body.append(i)
            elif skipped >= _MOST_SKIPPED or (body and not unseen and not filled):
                break
        return body

    def _names_agree(self, body: list[int], columns: list[int]) -> bool:
        """Whether the rows and the columns have more classes in common than chance would give them."""
        header, corner = self.header, self.header.at(self.name_column)
        names = [name for i in body if (name := self.rows[i].at(self.name_column))]
        down, across = [self.down[i] for i in body if self.down[i]], {self.across[j] for j in columns}
        shared, all_keys = across.intersection(down), across.union(down)
        fewest_shared = min(2, *(len([key for key in keys if not is_total(key)]) for keys in (set(down), across)))
        shared_classes = len(shared) - 1 if any(map(is_total, shared)) and len(all_keys) > 2 else len(shared)
        if len(set(names)) < len(names) or len(all_keys) < 2 or shared_classes < max(fewest_shared, 1):
            return False
        if self._takes_counts_for_names(
            body, columns, all_match=all(key in shared or is_margin(key) for key in all_keys)
        ):
            return False
        # One column is thin evidence: it may be a heading over a list, or a row taken for a header.
        corner_is_class = any(f"{name} ".startswith(f"{corner} ") for name in names)
        if len(columns) == 1 and (corner_is_class or header[columns[0]].endswith(":")):
            return False
        if all(is_number(header[j]) for j in columns):
            # Counts can pass for names by chance, as in a bare block whose first cell is a blank 0.
            captioned = cue_of(corner) or body[0] > self.top + 1
            if (len(shared) < 2 and not captioned) or len(shared) < _MOST_NAMES * min(len(set(down)), len(columns)):
                return False
        elif is_numbering(down) and set(names).isdisjoint(header):
            # So can row numbers, beside columns such as human_1 and human_2.
            spare = [j for j in columns if self.across[j] not in shared and not is_margin(header[j])]
            if len(names) > len(shared) and (spare or len(names) > 2 * len(columns)):
                return False
        under = [j for j in columns if self.across[j] in shared]
        inner = Counter(chain.from_iterable(cells_at(self.rows[i], under) for i in body))
        figures = sum(cells for cell, cells in inner.items() if self.scan.is_figure(cell) or is_withheld(cell))
        # Half is enough with two classes on both axes, so that one faulty row of the two is reported.
        non_figures = inner.total() - inner[""] - figures
        return figures > non_figures or (figures == non_figures > 0 and len(shared) > 1)

    def _takes_counts_for_names(self, body: list[int], columns: list[int], *, all_match: bool) -> bool:
        """Whether the header or the column of names lies within the block of numbers.

        It does if the corner is one more name of an axis. It also does if other names stand just outside it, unless
        all its numbers are classes, as codes beside their names are.
        """
        corner = self.header.at(self.name_column)
        is_name = bool(corner) and not axis_named(corner) and not _TWO_CAPTIONS.search(corner)
        over = cells_at(self.rows[self.top - 1], columns) if self.top else [""]
        left = [self.rows[i].at(self.name_column - 1).rstrip(":") for i in body]
        has_row_caption, has_column_caption = (
            is_name and side.cut(corner)[0] for side in (self._rows_side, self._columns_side)
        )
        in_first_row = has_row_caption or (is_name and _are_names(over) and not all_match)
        in_first_column = has_column_caption or (_are_names(left) and not is_numbering(left) and not all_match)
        if in_first_row and all(is_number(self.header[j]) for j in columns):
            return True
        return bool(in_first_column) and self.name_column in self.scan.numbers[body[0]]


def _are_names(cells: list[str]) -> bool:
    """Whether cells are all filled and all different."""
    return all(cells) and len(set(cells)) == len(cells)


def _rounds(keys: dict[int, str], places: Sequence[int], classes: set[str]) -> list[list[int]]:
    """Cut a run of rows or columns wherever the classes start again: "cat dog cat dog" gives two rounds.

    The list is empty unless there are several rounds, each with most of the classes.
    """
    rounds: list[list[int]] = [[]]
    seen: list[set[str]] = [set()]
    for place in places:
        if keys[place] in seen[-1]:
            rounds.append([])
            seen.append(set())
        rounds[-1].append(place)
        seen[-1] |= {keys[place]} & classes
    return rounds if len(rounds) > 1 and all(2 * len(met) > max(len(classes), 2) for met in seen) else []
