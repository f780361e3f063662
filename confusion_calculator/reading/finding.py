"""Finds the blocks of a grid that may be matrices.

The surest sign is a row and a column that list the same names. Failing that, any block of numbers will do.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.matrix import check_size
from confusion_calculator.reading.names import class_name, is_numbering, loose
from confusion_calculator.reading.notes import listed, was
from confusion_calculator.reading.numbers import DASHES, Style, is_figure, is_number, is_withheld
from confusion_calculator.reading.table import Captions, Grid, Table, cell_at
from confusion_calculator.reading.words import cue_of, is_metric, is_total, map_accuracy, split_role

# Room for the largest matrix with its totals, its rates and a long report around it.
_MOST_ROWS = 1500
_MOST_CELLS = 60_000
# How many rows of captions, units or remarks may come between the rows of one table.
_MOST_SKIPPED = 4
# How many tables are looked for side by side.
_MOST_ABREAST = 8


def name_key(name: str) -> str:
    """Equal for the names that one class may have on the two axes."""
    return loose(class_name(split_role(name)[1]))


def _is_caption(name: str, cells: Iterable[str]) -> bool:
    """Whether a row before the first counts only names an axis, though "True" and "Actual yes" may be classes."""
    cue, text = cue_of(name), "".join(cell[:20] for cell in cells)
    return cue is not None and (not text or (cue.alone and not any(map(str.isdecimal, text))))


def _is_lone_caption(row: Sequence[str]) -> bool:
    cue = None if any(row[1:]) else cue_of(row[0])
    return cue is not None and cue.alone


class Search:
    def __init__(self, grid: Grid) -> None:
        filled = list(islice((i for i, row in enumerate(grid) if any(row)), _MOST_ROWS + 1))
        self.rows = [grid[i] for i in filled]
        self.after_gap = [k > 0 and filled[k - 1] != i - 1 for k, i in enumerate(filled)]
        self._keys: dict[str, str] = {}
        if len(self.rows) > _MOST_ROWS or sum(len(row) - row.count("") for row in self.rows) > _MOST_CELLS:
            refuse_wide_matrix(self.rows)
            self.rows = []
        self.numbers = [[j for j, cell in enumerate(row) if cell and is_number(cell)] for row in self.rows]

    def key(self, name: str) -> str:
        if name not in self._keys:
            self._keys[name] = name_key(name)
        return self._keys[name]

    def named_tables(self, abreast: int = _MOST_ABREAST) -> Iterator[Table]:
        top = 0
        while top < len(self.rows) and abreast:
            found = next(filter(None, (self._named_at(top, c) for c in self._name_columns(top))), None)
            if not found:
                top += 1
                continue
            table, beside, top = found
            yield table
            yield from Search(beside).named_tables(abreast - 1)

    def _name_columns(self, top: int) -> list[int]:
        """Where the row names could be, if this row is the header."""
        below = range(top + 1, min(top + 1 + _MOST_SKIPPED, len(self.rows)))
        first = next((i for i in below if self.numbers[i]), None)
        if first is None:
            return []
        row, numbers = self.rows[first], self.numbers[first]
        words = [j for j, cell in enumerate(row) if cell and not is_figure(cell)]
        left = [j for j in words if j < numbers[0]][-2:][::-1]
        right = [j for j in words if j > numbers[-1]][:1]
        places = dict.fromkeys([*left, numbers[0], numbers[0] - 1, 0, *right])
        return [j for j in places if j >= 0 and not is_number(cell_at(self.rows[top], j))]

    def _named_at(self, top: int, at: int) -> tuple[Table, Grid, int] | None:
        """The table with this header and column of names, the cells to its right, and the row after it."""
        header = self.rows[top]
        side = range(at + 1, len(header)) if any(header[at + 1 :]) else range(min(at, len(header)))
        columns = [j for j in side if header[j]]
        nearby = {self.key(cell_at(row, at)) for row in self.rows[top + 1 : top + 2 * MAX_CLASSES]}
        if not any(self.key(header[j]) in nearby for j in columns):
            return None
        columns, beside = self._own_columns(top, columns, nearby)
        body, left_out = self._body(top, at, columns)
        row_names = [cell_at(self.rows[i], at) for i in body]
        if not self._names_agree(top, at, body, columns):
            return None
        # Counts under no name are totals or a fault, and either way must not go unseen.
        last = columns[-1] + 1
        unnamed = [j for j in range(at + 1 if at < last else columns[0], last + 1) if j != at]
        unnamed = [j for j in unnamed if not cell_at(header, j)]
        columns = sorted(columns + [j for j in unnamed if any(j in self.numbers[i] for i in body)])
        notes = ["Cells beside the table were left out."] if beside else []
        if left_out:
            notes.append(f"{listed(left_out)} below the table {was(len(left_out))} left out.")
        table = Table(
            [[self.rows[i][j] for j in columns if j < len(self.rows[i])] for i in body],
            row_names,
            [self._heading(top, j) for j in columns],
            self._captions(top, at, body),
            tuple(notes),
        )
        # A table to the right may share this one's row names.
        right = max(columns[-1], at) + 1
        rest = [[cell_at(row, at), *row[right:]] for row in self.rows[max(top - 2, 0) : body[-1] + 1]]
        return table, rest, body[-1] + 1

    def _own_columns(self, top: int, columns: list[int], nearby: set[str]) -> tuple[list[int], bool]:
        """The header ends at a gap, unless a class that has no column yet follows it."""
        header = self.rows[top]
        first_use = {self.key(header[j]): j for j in reversed(columns)}
        last_class = max(j for key, j in first_use.items() if key in nearby)
        for k, j in enumerate(columns):
            if j > last_class and j > columns[k - 1] + 1:
                return columns[:k], True
        return columns, False

    def _body(self, top: int, at: int, columns: list[int]) -> tuple[list[int], list[str]]:
        """The table's rows, and the name of a row of numbers that follows but is not one of them."""
        header = self.rows[top]
        wanted = {self.key(header[j]) for j in columns}
        unseen, span = set(wanted), set(columns)
        rated = any(map_accuracy(header[j]) for j in columns)
        body: list[int] = []
        skipped, closed, passed = 0, False, []
        for i in range(top + 1, min(top + 6 * MAX_CLASSES, len(self.rows))):
            row, name = self.rows[i], cell_at(self.rows[i], at)
            filled = len(span.intersection(self.numbers[i]))
            if body and all(cell_at(row, j) == header[j] for j in columns) and self.key(name) not in wanted:
                break
            if (
                name
                and self.key(name) in unseen
                and (body or not _is_caption(name, (cell_at(row, j) for j in columns)))
            ):
                belongs = True
            elif not filled:
                belongs = bool(name) and any(cell_at(row, j) in DASHES for j in columns)
            elif not name and body and self._has_shares(i, span) and not self._has_shares(body[0], span):
                continue
            elif is_total(name) or is_metric(name) or not body or (rated and map_accuracy(name)):
                belongs = True
            else:
                apart = self.after_gap[i] and filled < len(span.intersection(self.numbers[body[0]]))
                belongs = not (closed or skipped or apart)
                passed += [] if belongs or not name else [name]
            if belongs:
                footer = is_metric(name) and self.key(name) not in wanted and filled < len(wanted)
                closed = closed or (bool(body) and (is_total(name) or footer))
                unseen.discard(self.key(name))
                body.append(i)
                skipped = 0
            elif (skipped := skipped + 1) >= _MOST_SKIPPED or (body and not unseen and not filled):
                break
        return body, passed

    def _has_shares(self, i: int, span: set[int]) -> bool:
        cells = [self.rows[i][j] for j in self.numbers[i] if j in span]
        return 2 * sum(Style().count(c) is None and Style(True).count(c) is None for c in cells) > len(cells)

    def _names_agree(self, top: int, at: int, body: list[int], columns: list[int]) -> bool:
        header = self.rows[top]
        names = [name for i in body if (name := cell_at(self.rows[i], at))]
        down, across = set(map(self.key, names)), {self.key(header[j]) for j in columns}
        shared = down & across
        if len(set(names)) < len(names) or len(down | across) < 2:
            return False
        if len(shared) < min(2, len(down), len(across)) or not shared or all(map(is_total, shared)):
            return False
        corner = cell_at(header, at)
        # One column is thin evidence: it may be a heading over a list, or a row taken for a header.
        corner_is_class = any(f"{name} ".startswith(f"{corner} ") for name in names)
        if len(columns) == 1 and (corner_is_class or header[columns[0]].endswith(":")):
            return False
        if all(is_number(header[j]) for j in columns):
            # Counts can pass for names by chance, as in a bare block whose first cell is a blank 0.
            if len(shared) < 2 and not cue_of(corner) and not self._captions(top, at, body).beside:
                return False
            if 4 * len(shared) < 3 * min(len(down), len(across)):
                return False
        inner = [cell_at(self.rows[i], j) for i in body for j in columns if self.key(header[j]) in shared]
        figures = sum(is_figure(cell) or is_withheld(cell) for cell in inner)
        # Half is enough with two classes on both axes, so that one faulty row of the two is reported.
        return figures > 0 and 2 * figures + (len(shared) > 1) > len(inner) - inner.count("")

    def _heading(self, top: int, column: int) -> str:
        """A column's name. That of a total or a rate is often merged with the cell above it."""
        above = cell_at(self.rows[top - 1], column) if top else ""
        return cell_at(self.rows[top], column) or (above if is_total(above) or is_metric(above) else "")

    def _captions(self, top: int, at: int, body: Sequence[int]) -> Captions:
        corner = next((cell for cell in self.rows[top][: at + 1][::-1] if cell), "")
        beside = [cell for row in self.rows[top + 1 : body[0]] for cell in row[: at + 1] if cell]
        beside += [cell for i in body for cell in self.rows[i][: max(at, 0)] if cell and not is_figure(cell)]
        above: list[str] = []
        for row in self.rows[max(top - 2, 0) : top]:
            over, aside = [c for c in row[at + 1 :] if c], [c for c in row[: at + 1] if c and c != corner]
            # A cell that starts a row is a title, unless it names an axis and nothing else.
            axes = [cell for cell in aside if (cue := cue_of(cell)) and cue.alone]
            if over:
                beside += axes
            if not aside or axes:
                above += over or axes
            elif row is self.rows[top - 1]:
                above += [cell for cell in over if (cue := cue_of(cell)) and cue.alone]
        # A corner that is split by a diagonal is copied as a stack of lines, which name both axes.
        stack = list(takewhile(_is_lone_caption, self.rows[max(top - 4, 0) : top][::-1]))
        above += [row[0] for row in stack[2:]]
        # Charts put the caption of the columns under them.
        under = self.rows[body[-1] + 1] if body[-1] + 1 < len(self.rows) else []
        if sum(map(bool, under)) == 1 and not self.after_gap[body[-1] + 1]:
            above += [cell for cell in under[at + 1 :] if (cue := cue_of(cell)) and cue.alone]
        heads = [c for c in self.rows[top - 1] if c and not (is_total(c) or is_metric(c))] if top else []
        # In a header of two rows, the upper one may hold the caption of the rows too.
        pair = heads if len(heads) == 2 and not corner else [*(beside[:1] or [corner]), *above[-1:]]
        return Captions(corner, tuple(above), tuple(dict.fromkeys(beside)), tuple(pair))

    def blocks(self) -> Iterator[Table]:
        """Each run of rows of numbers, with whatever names it has."""
        run: list[int] = []
        for i in range(len(self.rows) + 1):
            if i < len(self.rows) and self._holds_counts(i, bool(run)):
                run.append(i)
                continue
            if run:
                yield self._block(run)
            run = []

    def _holds_counts(self, i: int, continues: bool) -> bool:
        row = self.rows[i]
        first = next(cell for cell in row if cell)
        if len(row) > 1 and all(is_figure(cell) for cell in row if cell):
            return continues or bool(self.numbers[i]) or all(row)
        if len(self.numbers[i]) != 1:
            return bool(self.numbers[i])
        if first.startswith("#") or first.endswith((":", "=")) or is_metric(first):
            return False
        return (continues and not self.after_gap[i]) or sum(map(is_figure, row)) > 1

    def _block(self, run: list[int]) -> Table:
        figures = [j for i in run for j, cell in enumerate(self.rows[i]) if is_figure(cell)]
        start, stop = min(figures), max(figures) + 1
        first, top = self.rows[run[0]], None
        if self._is_numbered_header(run, start, stop):
            top, run = run[0], run[1:]
            start += not is_number(cell_at(first, start))
        else:
            for i in range(run[0] - 1, max(run[0] - 3, -1), -1):
                names = self.rows[i][start:stop]
                if sum(map(bool, names)) >= max(2, stop - start - 1) and not all(map(is_figure, names)):
                    top, corner = i, cell_at(names, 0)
                    named = any(cell_at(self.rows[k], start - 1) for k in run)
                    start += not named and (not corner or (len(run) < len(names) and bool(cue_of(corner))))
                    break
        # Columns that are blank throughout are only spacing.
        used = {j for i in [*run, run[0] if top is None else top] for j, c in enumerate(self.rows[i]) if c}
        columns = sorted(j for j in used if start <= j < stop)
        at = max((j for j in used if j < start), default=-1)
        row_names = [cell_at(self.rows[i], at) for i in run]
        cells = [[self.rows[i][j] for j in columns if j < len(self.rows[i])] for i in run]
        cue = cue_of(" ".join(row_names)) if len(set(row_names) - {""}) == 1 < len(run) else None
        beside = (max(row_names),) if cue and cue.alone else ()
        table = Table(cells, row_names if any(row_names) and not beside else None)
        if top is None:
            return replace(table, captions=self._headless_captions(run, beside))
        names = [self._heading(top, j) for j in columns]
        return replace(table, column_names=names, captions=self._captions(top, at, run))

    def _headless_captions(self, run: list[int], beside: tuple[str, ...]) -> Captions:
        above = [cell for cell in self.rows[run[0] - 1] if cell] if run[0] else []
        cue = cue_of(above[0]) if len(above) == 1 else None
        return Captions(above=tuple(above) if cue and cue.alone else (), beside=beside)

    def _is_numbered_header(self, run: list[int], start: int, stop: int) -> bool:
        first, rest = self.rows[run[0]], [self.rows[i] for i in run[1:]]
        names = list(first[start:stop])
        if len(rest) < 2:
            return False
        if all(cell_at(row, start - 1) for row in rest):
            corner = cell_at(first, start - 1)
            return not corner or (is_numbering(names) and len(rest) == len(names))
        if not is_number(cell_at(first, start)):
            # One blank among written counts is a corner, since a 0 would have been written too.
            corner = cell_at(first, start)
            written = all(all(row[start:stop]) for row in rest) and all(names[1:])
            return (not corner and written) or (not is_figure(corner) and is_numbering(names[1:]))
        if len(rest) == len(names) and all(name.endswith("*") for name in names):
            # Star ratings, and not counts with a footnote.
            return True
        # Three short rows that start with 0 and 1 may also be pairs of labels, or counts over their totals.
        telling = len(names) > 2 or (
            cell_at(rest[0], start) != cell_at(rest[1], start) and any(len(cell) > 1 for row in rest for cell in row)
        )
        return telling and len(rest) == len(names) and names == [str(i) for i in range(len(names))]


def refuse_wide_matrix(rows: Grid) -> None:
    """Says how many classes a matrix has that is too large to search, judging by its first rows."""
    for top, header in enumerate(rows[:10]):
        below = [row for row in rows[top + 1 : top + 4] if len(row) > MAX_CLASSES]
        if len(header) > MAX_CLASSES and below and all(all(map(is_number, row[1:50])) for row in below):
            if is_number(header[0]) and len(header) == len(below[0]):
                check_size(len(header), None)
            if name_key(below[0][0]) in map(name_key, header[:2]):
                check_size(len(below[0]) - 1 - is_total(header[-1]), None)


def refuse_wide_print(text: str) -> None:
    refuse_wide_matrix([line.split() for line in text.split("\n", 20)[:20]])
