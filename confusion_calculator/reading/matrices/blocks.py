"""Finds matrices that no names vouch for: any block of numbers will do."""

from collections.abc import Iterator
from itertools import compress, count

from confusion_calculator.core.names import natural_order
from confusion_calculator.reading.matrices.frames import Frame, Scan
from confusion_calculator.reading.names import is_numbering
from confusion_calculator.reading.numbers import is_figure, is_number
from confusion_calculator.reading.words import axis_named, cue_of, is_margin
from confusion_calculator.tables.rows import Row


class BlockSearch:
    def __init__(self, scan: Scan) -> None:
        self.grid, self.rows, self.numbers, self.is_figure = scan.grid, scan.rows, scan.numbers, scan.is_figure

    def frames(self) -> Iterator[Frame]:
        """Each run of rows of numbers, with whatever names it has."""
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
        return [all(map(self.is_figure, filter(None, row))) for row in self.rows[i - 1 : i + 2]] == [False, True, True]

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

    def _block(self, run: list[int]) -> list[Frame]:
        figures = {j for i in run for j in compress(count(), map(self.is_figure, self.rows[i]))}
        if not figures:
            return []
        start, stop = min(figures), max(figures) + 1
        first, rest = self.rows[run[0]], [self.rows[i] for i in run[1:]]
        top, named = self._header_over(run[0], start, stop), all(row.at(start - 1) for row in rest)
        # Under a header and beside its name, a first row is counts even if it reads 0, 1, 2.
        of_counts = self.grid.bracketed or (named and top is not None and first.at(start - 1))
        if not of_counts and _is_numbered_header(first, rest, start, stop):
            top, run = run[0], run[1:]
            start = start if named or is_number(first.at(start)) else start + 1
        elif top is not None:
            # With no names beside the block, a blank or a caption over its first column shows that this holds them.
            names = self.rows[top][start:stop]
            coded = _are_codes(names[0], [self.rows[i].at(start) for i in run])
            cornered = not names[0] or coded or (len(run) < len(names) and cue_of(names[0]))
            if cornered and not any(self.rows[i].at(start - 1) for i in run):
                start += 1
        # Columns that are blank throughout are only spacing.
        used = {j for i in [*run, run[0] if top is None else top] for j in compress(count(), self.rows[i])}
        at = max((j for j in used if j < start), default=None)
        columns = sorted(j for j in used if start <= j < stop)
        return [Frame(self.grid, top, at, run, columns)] if columns else []

    def _header_over(self, first: int, start: int, stop: int) -> int | None:
        for i in range(first - 1, max(first - 3, -1), -1):
            names = self.rows[i][start:stop]
            if sum(map(bool, names)) >= max(2, stop - start - 1) and not all(map(is_figure, names)):
                return i
        return None


def _is_numbered_header(first: Row, rest: list[Row], start: int, stop: int) -> bool:
    names, corner = first[start:stop], first.at(start)
    if len(rest) < 2:
        return False
    if all(row.at(start - 1) for row in rest):
        numbered = is_numbering(names) and len(rest) == len(names)
        return not first.at(start - 1) or numbered or _are_codes(first.at(start - 1), names)
    if not is_number(corner):
        # One blank among written counts is a corner, since a 0 would have been written too.
        written = all(all(row[start:stop]) for row in rest) and all(names[1:])
        numbered = not is_figure(corner) and is_numbering(names[1:])
        return (not corner and written) or numbered or _are_codes(corner, names[1:])
    # Three short rows that start with 0 and 1 may also be pairs of labels, or counts over their totals.
    telling = len(names) > 2 or (rest[0].at(start) != rest[1].at(start) and any(len(c) > 1 for r in rest for c in r))
    stars = all(name.endswith("*") for name in names)
    return len(rest) == len(names) and (stars or (telling and names == [str(i) for i in range(len(names))]))


def _are_codes(corner: str, names: list[str]) -> bool:
    """Whether numbers rise, as the codes of classes do, after the name of an axis."""
    return bool(axis_named(corner, 3)) and names == sorted(set(names), key=natural_order)
