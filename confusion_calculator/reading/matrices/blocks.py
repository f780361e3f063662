"""Finds matrices by their shape alone, as blocks of numbers, whether or not their axes have matching names."""

from collections.abc import Iterator
from itertools import compress, count

from confusion_calculator.core.names import natural_order
from confusion_calculator.reading.matrices.frames import Frame, Scan
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import is_figure, is_number
from confusion_calculator.reading.words import CERTAIN, axis_named, cue_of, is_margin
from confusion_calculator.tables.rows import Row


class BlockSearch:
    """The search of one grid for blocks of numbers."""

    def __init__(self, scan: Scan) -> None:
        self.grid, self.rows, self.numbers, self.is_figure = scan.grid, scan.rows, scan.numbers, scan.is_figure

    def frames(self) -> Iterator[Frame]:
        """A frame for each run of rows that hold numbers, with whatever names it has."""
        run: list[int] = []
        for i in range(len(self.rows) + 1):
            if i == len(self.rows) or not (self.grid.bracketed or self._holds_counts(i, bool(run))):
                yield from self._block(run)
                run = []
            elif run and self._starts_anew(i):
                yield from self._block(run)
                run = [i]
            else:
                run.append(i)

    def _starts_anew(self, i: int) -> bool:
        """Whether rows of bare numbers follow a gap under rows with names, as a matrix may follow a report."""
        if self.rows[i].line not in self.grid.after_gap:
            return False
        return list(map(self._is_bare, self.rows[i - 1 : i + 2])) == [False, True, True]

    def _is_bare(self, row: Row) -> bool:
        """Whether a row holds only figures and blanks, and so has no name."""
        return all(map(self.is_figure, filter(None, row)))

    def _holds_counts(self, i: int, continues: bool) -> bool:
        """Whether a row belongs in a block. `continues` says that the row before it does."""
        row = self.rows[i]
        first = next(filter(None, row), "")
        if len(row) > 1 and self._is_bare(row):
            return continues or bool(self.numbers[i]) or all(row)
        if len(self.numbers[i]) != 1:
            return bool(self.numbers[i])
        if first.startswith("#") or first.endswith((":", "=")) or is_margin(first):
            return False
        return (continues and row.line not in self.grid.after_gap) or sum(map(is_figure, row)) > 1

    def _block(self, run: list[int]) -> list[Frame]:
        """The frame of a run of rows, in a list that is empty if they hold no figures."""
        figure_columns = {j for i in run for j in compress(count(), map(self.is_figure, self.rows[i]))}
        if not figure_columns:
            return []
        start, stop = min(figure_columns), max(figure_columns) + 1
        first, rest = self.rows[run[0]], [self.rows[i] for i in run[1:]]
        top, has_row_names = self._header_over(run[0], start, stop), all(row.at(start - 1) for row in rest)
        # Under a header and beside its name, a first row is counts even if it reads 0, 1, 2.
        starts_with_counts = self.grid.bracketed or (has_row_names and top is not None and first.at(start - 1))
        if not starts_with_counts and _is_numbered_header(first, rest, start, stop, has_row_names):
            top, run = run[0], run[1:]
            if not has_row_names and not is_number(first.at(start)):
                start += 1
        elif top is not None:
            # With no names beside the block, a blank or a caption over its first column shows that this holds them.
            names = self.rows[top][start:stop]
            coded = _are_codes(names[0], [self.rows[i].at(start) for i in run])
            has_corner = not names[0] or coded or (len(run) < len(names) and cue_of(names[0]))
            if has_corner and not any(self.rows[i].at(start - 1) for i in run):
                start += 1
        # Columns that are blank throughout are only spacing.
        used = {j for i in [*run, run[0] if top is None else top] for j in compress(count(), self.rows[i])}
        name_column = max((j for j in used if j < start), default=None)
        columns = sorted(j for j in used if start <= j < stop)
        return [Frame(self.grid, top, name_column, run, columns)] if columns else []

    def _header_over(self, first: int, start: int, stop: int) -> int | None:
        """The nearer of the two rows over a block that has names for nearly all of its columns."""
        for i in range(first - 1, max(first - 3, -1), -1):
            names = self.rows[i][start:stop]
            if sum(map(bool, names)) >= max(2, stop - start - 1) and not all(map(is_figure, names)):
                return i
        return None


def _is_numbered_header(first: Row, rest: list[Row], start: int, stop: int, has_row_names: bool) -> bool:
    """Whether a block's first row names numbered classes, as "0 1 2" may, rather than holding counts."""
    names, corner = first[start:stop], first.at(start)
    if len(rest) < 2:
        return False
    if has_row_names:
        numbered = is_numbering(names) and len(rest) == len(names)
        return not first.at(start - 1) or numbered or _are_codes(first.at(start - 1), names)
    if not is_number(corner):
        # One blank among written counts is a corner, since a 0 would have been written too.
        written = all(all(row[start:stop]) for row in rest) and all(names[1:])
        numbered = not is_figure(corner) and is_numbering(names[1:])
        return (not corner and written) or numbered or _are_codes(corner, names[1:])
    # Three short rows that start with 0 and 1 may also be pairs of labels, or counts over their totals.
    is_distinctive = len(names) > 2 or (
        rest[0].at(start) != rest[1].at(start) and any(len(c) > 1 for r in rest for c in r)
    )
    starred = all(name.endswith("*") for name in names)
    return len(rest) == len(names) and (starred or (is_distinctive and names == [str(i) for i in range(len(names))]))


def _are_codes(corner: str, names: list[str]) -> bool:
    """Whether numbers rise, as the codes of classes do, after the name of an axis."""
    return bool(axis_named(corner, CERTAIN)) and names == sorted(set(names), key=natural_order)
