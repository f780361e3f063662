"""Finds matrices by their surest sign: a row and a column that list the same names."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.reading.grid import MOST_TABLES, Row
from confusion_calculator.reading.matrices.frames import Frame, Scan, cells_at
from confusion_calculator.reading.names import is_numbering, name_key
from confusion_calculator.reading.numbers import DASHES, is_figure, is_fraction, is_number, is_withheld
from confusion_calculator.reading.words import axis_named, cue_of, is_margin, is_rate, is_total

# How many rows of captions, units or remarks may come between the rows of one table.
_MOST_SKIPPED = 4
_MOST_ABREAST = 8
_COUNTS_WITHIN = 12


class NameSearch:
    def __init__(self, scan: Scan) -> None:
        self.grid, self.rows, self.numbers, self.is_figure = scan.grid, scan.grid.rows, scan.numbers, scan.is_figure
        self.key = cache(name_key)
        self.keys_down = cache(lambda j: [self.key(row.at(j)) for row in self.rows])

    def frames(self) -> Iterator[Frame]:
        """Each header that lists the same names as a column under it."""
        top = 0
        while top < len(self.rows):
            found = [stack for at in self._name_columns(top) if (stack := self._named_at(top, at, at + 1))]
            if found:
                stack = max(found, key=lambda stack: self._merit(self.rows[top], stack[0]))
                yield from chain.from_iterable(islice(self._abreast(top, stack), _MOST_ABREAST))
                top = stack[-1].body[-1]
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

    def _abreast(self, top: int, stack: list[Frame]) -> Iterator[list[Frame]]:
        """Some tables and those to their right, which have their own names or share theirs."""
        while stack and (frame := stack[0]).at is not None:
            yield stack
            right, first = max(frame.columns[-1], frame.at) + 1, self.rows[frame.body[0]]
            if not any(self.rows[top][right:]):
                return
            own = [j for j in range(right, len(first)) if first[j] and not is_figure(first[j])]
            found = [self._named_at(top, at, max(right, at + 1)) for at in (*own[:2], frame.at)]
            stack = next((other for other in found if other and other[0].columns[0] >= right), [])

    def _named_at(self, top: int, at: int, start: int) -> list[Frame]:
        """The table under a header, or each of them where the classes are listed again and again."""
        header = self.rows[top]
        side = range(start, len(header)) if any(header[start:]) else range(min(at, len(header)))
        columns = [j for j in side if header[j]]
        below = set(self.keys_down(at)[top + 1 : top + 6 * MAX_CLASSES])
        firsts = {self.key(header[j]): j for j in reversed(columns)}
        shared = [j for key, j in firsts.items() if key in below]
        # Any row of a long table of cases shares names with a column, but has no counts under them.
        if not any(is_figure(row.at(j)) for row in self.rows[top + 1 : top + _COUNTS_WITHIN] for j in shared):
            return []
        # The header ends at the first gap after its last class.
        columns = columns[: next((k for k, j in enumerate(columns) if j > max(*shared, columns[k - 1] + 1)), None)]
        if rounds := self._rounds(header, columns, {self.key(header[j]) for j in shared}):
            columns = rounds[0]
        bodies = self._stack(top, at, columns)
        if not all(self._names_agree(top, at, body, columns) for body in bodies):
            return []
        # Counts under no name are totals or a fault, and either way must not go unseen.
        span = range(start if start == at + 1 <= columns[0] else columns[0], columns[-1] + 2)
        unnamed = [j for j in span if j != at and not header.at(j) and any(j in self.numbers[i] for i in bodies[0])]
        stacked_to = bodies[-1][-1] if len(bodies) > 1 else None
        return [Frame(self.grid, top, at, body, sorted([*columns, *unnamed]), True, stacked_to) for body in bodies]

    def _rounds(
        self, names: Sequence[str] | Mapping[int, str], places: list[int], classes: set[str]
    ) -> list[list[int]]:
        """The places cut wherever the classes start again. None unless most of them come in each of several rounds."""
        rounds: list[list[int]] = [[]]
        seen: list[set[str]] = [set()]
        for place in places:
            if (key := self.key(names[place])) in seen[-1]:
                rounds.append([])
                seen.append(set())
            rounds[-1].append(place)
            seen[-1] |= {key} & classes
        return rounds if len(rounds) > 1 and all(2 * len(keys) > max(len(classes), 2) for keys in seen) else []

    def _stack(self, top: int, at: int, columns: list[int]) -> list[list[int]]:
        """The rows of each table under a header. A line with a title and no numbers may stand between two."""
        body = first = self._body(top, top + 1, at, columns)
        # Cases with a score for each class list the classes again too.
        if not first or any(map(is_fraction, cells_at(self.rows[first[0]], columns)[:2])):
            return [first]
        while len(body) <= MOST_TABLES * len(first) and (more := self._continued(top, at, columns, body)):
            body = body + more
        names = {i: self.rows[i].at(at) for i in body}
        classes = set(map(self.key, names.values())) & set(map(self.key, cells_at(self.rows[top], columns)))
        return self._rounds(names, body, classes) or [first]

    def _continued(self, top: int, at: int, columns: list[int], body: list[int]) -> list[int]:
        """Rows of counts that start with the first class again, after a title."""
        first = self.rows[body[0]]
        for i in range(body[-1] + 1, min(body[-1] + _MOST_SKIPPED, len(self.rows))):
            row, numbers = self.rows[i], self.numbers[i]
            if numbers and row.at(at) == first.at(at) and numbers[-1:] == self.numbers[body[0]][-1:]:
                return [] if any(map(is_fraction, row)) else self._body(top, i, at, columns)
            if any(row[max(at + 1, columns[0]) :]):
                break
        return []

    def _body(self, top: int, start: int, at: int, columns: list[int]) -> list[int]:
        header, span = cells_at(self.rows[top], columns), set(columns)
        wanted = set(map(self.key, header))
        unseen, skipped, apart = set(wanted), 0, False
        body: list[int] = []
        for i in range(start, min(start + 6 * MAX_CLASSES, len(self.rows))):
            row, name = self.rows[i], self.rows[i].at(at)
            cells, filled = cells_at(row, columns), len(span.intersection(self.numbers[i]))
            apart = self.key(name) not in unseen and (apart or row.line in self.grid.after_gap)
            if body and cells == header and self.key(name) not in wanted:
                break
            # The names of metrics head another table, whose rows may be the same classes.
            if not filled and (body or row.line in self.grid.after_gap) and sum(map(is_rate, cells[:50])) > 1:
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
        inner = Counter(chain.from_iterable(cells_at(self.rows[i], under) for i in body))
        figures = sum(cells for cell, cells in inner.items() if self.is_figure(cell) or is_withheld(cell))
        # Half is enough with two classes on both axes, so that one faulty row of the two is reported.
        others = inner.total() - inner[""] - figures
        return figures > others or (figures == others > 0 and len(shared) > 1)
