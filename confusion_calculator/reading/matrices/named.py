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
_MOST_ABREAST = 8
_COUNTS_WITHIN = 12
_TWO_CAPTIONS = re.compile(r"[\\/↓→]| vs\b")


def named_frames(scan: Scan) -> Iterator[Frame]:
    """Each header that lists the same classes as a column under it, with the counts between them."""
    top = 0
    # How many rows of the present block have had their numbers in each set of columns.
    shapes: Counter[tuple[int, ...]] = Counter()
    while top < len(scan.rows):
        shape = tuple(scan.numbers[top])
        if not shape or scan.rows[top].line in scan.grid.after_gap:
            shapes.clear()
        shapes[shape] += 1
        places = _name_columns(scan, top) if shapes[shape] <= _MOST_ALIKE else []
        corners = [_Corner(scan, top, at, at + 1) for at in places]
        if found := [corner for corner in corners if corner.frames]:
            best = max(found, key=_Corner.merit)
            yield from chain.from_iterable(islice(best.abreast(), _MOST_ABREAST))
            # A lone name may be a caption, with the header under it.
            top = best.frames[-1].body[-1] if len(best.across) > 1 else top
            shapes.clear()
        top += 1


def _name_columns(scan: Scan, top: int) -> list[int]:
    """Where the names of the rows could be, if this row is the header."""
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
    """Where a header, `top`, would meet a column of names, `at`. The header is read from the column `start` on."""

    def __init__(self, scan: Scan, top: int, at: int, start: int) -> None:
        self.scan, self.rows, self.top, self.at, self.start = scan, scan.rows, top, at, start
        self.header = self.rows[top]
        side = range(start, len(self.header)) if any(self.header[start:]) else range(min(at, len(self.header)))
        columns = [j for j in side if self.header[j]]
        names = [row.at(at) for row in self.rows[top + 1 : top + len(columns) + _COUNTS_WITHIN]]
        self._rows_side, self._columns_side = sides_of(names, cells_at(self.header, columns))
        # The class that each column would be of, by its place.
        self.across = dict(zip(columns, map(class_key, self._columns_side.classes), strict=True))

    @cached_property
    def down(self) -> dict[int, str]:
        """The class that each row under the header would be of, by its place."""
        key = cache(lambda name: class_key(self._rows_side.cut(name)[1]))
        rows = self.rows[self.top + 1 : self.top + 6 * MAX_CLASSES]
        return {i: key(row.at(self.at)) for i, row in enumerate(rows, self.top + 1)}

    @cached_property
    def frames(self) -> list[Frame]:
        """The table under the header, or each of them where the classes are listed again and again."""
        if not (columns := self._columns()):
            return []
        bodies = self._stack(columns)
        if not all(self._names_agree(body, columns) for body in bodies):
            return []
        # Counts under no name are totals or a fault, and either way must not go unseen.
        span = range(self.start if self.start == self.at + 1 <= columns[0] else columns[0], columns[-1] + 2)
        filled = set().union(*(self.scan.numbers[i] for i in bodies[0]))
        columns = sorted(columns + [j for j in span if j != self.at and not self.header.at(j) and j in filled])
        stacked_to = bodies[-1][-1] if len(bodies) > 1 else None
        return [Frame(self.scan.grid, self.top, self.at, body, columns, True, stacked_to) for body in bodies]

    def merit(self) -> tuple[int, ...]:
        """How well the names fit. Row numbers can pass for the names of numbered classes."""
        down = {self.down[i] for i in self.frames[0].body}
        across = {self.across.get(j, "") for j in self.frames[0].columns}
        captioned = cue_of(self.header.at(self.at)) is not None
        return len(down & across), captioned, self.at * captioned, -len(down ^ across)

    def abreast(self) -> Iterator[list[Frame]]:
        """Its tables, and then those to their right, which have their own names or share these."""
        yield self.frames
        right, first = max(self.frames[0].columns[-1], self.at) + 1, self.rows[self.frames[0].body[0]]
        own = [j for j in range(right, len(first)) if first[j] and not is_figure(first[j])]
        for at in (*own[:2], self.at) if any(self.header[right:]) else ():
            other = _Corner(self.scan, self.top, at, max(right, at + 1))
            if other.frames and other.frames[0].columns[0] >= right:
                yield from other.abreast()
                return

    def _columns(self) -> list[int]:
        """The header up to the first gap after its last class, or to where its classes start again."""
        columns, below = list(self.across), set(map(class_key, self._rows_side.classes))
        shared = {key: j for j, key in reversed(self.across.items()) if key in below}
        # Any row of a long table of cases shares names with a column, but has no counts under them.
        first_rows = self.rows[self.top + 1 : self.top + _COUNTS_WITHIN]
        if not any(is_figure(row.at(j)) for row in first_rows for j in shared.values()):
            return []
        last = max(shared.values())
        columns = columns[: next((k for k, j in enumerate(columns) if j > max(last, columns[k - 1] + 1)), None)]
        return (_rounds(self.across, columns, set(shared)) or [columns])[0]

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
        """Rows of counts that start with the first class again, after a title."""
        first, numbers = body[0], self.scan.numbers
        for i in range(body[-1] + 1, min(body[-1] + _MOST_SKIPPED, len(self.rows))):
            row = self.rows[i]
            if (
                numbers[i]
                and row.at(self.at) == self.rows[first].at(self.at)
                and numbers[i][-1:] == numbers[first][-1:]
            ):
                return [] if any(map(is_fraction, row)) else self._body(i, columns)
            if any(row[max(self.at + 1, columns[0]) :]):
                break
        return []

    def _body(self, start: int, columns: list[int]) -> list[int]:
        """The rows of one table, from this one on."""
        header, span, gaps = cells_at(self.header, columns), set(columns), self.scan.grid.after_gap
        wanted = {self.across[j] for j in columns}
        unseen, skipped, apart = set(wanted), 0, False
        body: list[int] = []
        for i in range(start, self.top + 1 + len(self.down)):
            row, name, key = self.rows[i], self.rows[i].at(self.at), self.down[i]
            cells, filled = cells_at(row, columns), len(span.intersection(self.scan.numbers[i]))
            apart = key not in unseen and (apart or row.line in gaps)
            # The header may come again, but a row's counts may also equal numbered classes by chance.
            again = body and cells == header and key not in wanted
            if again and (not filled or name == self.header.at(self.at) or self.down.get(i + 1) in wanted - unseen):
                break
            # The names of metrics head another table, whose rows may be the same classes.
            if not filled and (body or row.line in gaps) and sum(map(is_rate, cells[:50])) > 1:
                break
            if name and key in unseen:
                # Before the first counts, "True" or "Actual" alone is the caption of the rows.
                belongs = bool(body or filled) or not (cue_of(name) and (axis_named(name) or not any(cells)))
            elif filled and body and not is_margin(name):
                thin = filled < len(span.intersection(self.scan.numbers[body[0]]))
                belongs = not skipped and not (thin and apart)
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
        header, corner = self.header, self.header.at(self.at)
        names = [name for i in body if (name := self.rows[i].at(self.at))]
        down, across = [self.down[i] for i in body if self.down[i]], {self.across[j] for j in columns}
        shared, every = across.intersection(down), across.union(down)
        least = min(2, *(len([key for key in keys if not is_total(key)]) for keys in (set(down), across)))
        classes = len(shared) - 1 if any(map(is_total, shared)) and len(every) > 2 else len(shared)
        if len(set(names)) < len(names) or len(every) < 2 or classes < max(least, 1):
            return False
        if self._takes_counts_for_names(body, columns, all_match=all(key in shared or is_margin(key) for key in every)):
            return False
        # One column is thin evidence: it may be a heading over a list, or a row taken for a header.
        corner_is_class = any(f"{name} ".startswith(f"{corner} ") for name in names)
        if len(columns) == 1 and (corner_is_class or header[columns[0]].endswith(":")):
            return False
        if all(is_number(header[j]) for j in columns):
            # Counts can pass for names by chance, as in a bare block whose first cell is a blank 0.
            captioned = cue_of(corner) or body[0] > self.top + 1
            if (len(shared) < 2 and not captioned) or 4 * len(shared) < 3 * min(len(set(down)), len(columns)):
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
        others = inner.total() - inner[""] - figures
        return figures > others or (figures == others > 0 and len(shared) > 1)

    def _takes_counts_for_names(self, body: list[int], columns: list[int], *, all_match: bool) -> bool:
        """Whether the header or the column of names lies within the block of numbers.

        It does if the corner is one more name of an axis. It also does if other names stand just outside it, unless
        all its numbers are classes, as codes beside their names are.
        """
        corner = self.header.at(self.at)
        is_name = bool(corner) and not axis_named(corner) and not _TWO_CAPTIONS.search(corner)
        over = cells_at(self.rows[self.top - 1], columns) if self.top else [""]
        left = [self.rows[i].at(self.at - 1).rstrip(":") for i in body]
        of_a_row, of_a_column = (is_name and side.cut(corner)[0] for side in (self._rows_side, self._columns_side))
        in_first_row = of_a_row or (is_name and _are_names(over) and not all_match)
        in_first_column = of_a_column or (_are_names(left) and not is_numbering(left) and not all_match)
        if in_first_row and all(is_number(self.header[j]) for j in columns):
            return True
        return bool(in_first_column) and self.at in self.scan.numbers[body[0]]


def _are_names(cells: list[str]) -> bool:
    """Whether cells are all filled and all different."""
    return all(cells) and len(set(cells)) == len(cells)


def _rounds(keys: dict[int, str], places: Sequence[int], classes: set[str]) -> list[list[int]]:
    """The places cut wherever the classes start again. Empty unless most of them come in each of several rounds."""
    rounds: list[list[int]] = [[]]
    seen: list[set[str]] = [set()]
    for place in places:
        if keys[place] in seen[-1]:
            rounds.append([])
            seen.append(set())
        rounds[-1].append(place)
        seen[-1] |= {keys[place]} & classes
    return rounds if len(rounds) > 1 and all(2 * len(own) > max(len(classes), 2) for own in seen) else []
