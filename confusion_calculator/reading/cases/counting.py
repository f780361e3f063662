"""Counts a table's rows by their cells in some columns, in the same way at any size."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.grid import MAX_COMBINATIONS, Row, Spanning, Tally
from confusion_calculator.reading.messages import never_closed
from confusion_calculator.reading.names import class_name, folded
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question
from confusion_calculator.reading.score_cells import ScoreCells
from confusion_calculator.reading.words import axis_named

Key = tuple[str, ...]
# The keys of rows that are no cases whatever their cells hold. No cell has a line break at its start.
HEADER: Key = ("\nheader",)
HIDDEN: Key = ("\nhidden",)


class Counter:
    """`columns` starts with the actual and the predicted one. Past MAX_COMBINATIONS, the tally is unfinished."""

    def __init__(
        self, table: CaseTable, columns: Sequence[int], options: ReadOptions, scores: ScoreCells | None
    ) -> None:
        self.scores = scores
        self.table, self.header, self.columns, self.options = table, table.header, tuple(columns), options
        self.hidden = table.grid.hidden_lines if options.hidden_rows is False else frozenset()
        self.names = [_spelling(self.header.at(j)) for j in columns]

    def tally(self) -> Tally:
        table, grid, tally = self.table, self.table.grid, None
        if grid.count_fast and not (grid.is_short or table.fills_down or isinstance(self.header, Spanning)):
            tally = grid.count_fast(self.columns, table.last_line_before, table.width, self.scores)
        if tally is None:
            return self._row_by_row()
        if (own := tuple(self.header.at(j) for j in self.columns)) in tally and self._columns_under(self.header):
            tally[HEADER] = tally.pop(own)
        headings = set(map(_spelling, self.header)) - {""}
        firsts = {key[0] for key in tally} if len(tally) <= MAX_COMBINATIONS else set()
        moved = any(_spelling(cell) in headings or axis_named(cell, 3) for cell in firsts - self._labels - {HEADER[0]})
        return self._row_by_row() if moved and table.has_header else tally

    def _row_by_row(self) -> Tally:
        tally: Tally = {}
        if self.scores:
            self.scores.forget()
        for key, row in self.keyed_rows(gather=True):
            if key not in tally:
                tally[key] = [0, row.line]
                if len(tally) > MAX_COMBINATIONS:
                    break
            tally[key][0] += 1
        return tally

    def keyed_rows(self, *, gather: bool) -> Iterator[tuple[Key, Row]]:
        """Each row with its key. `gather` keeps their scores."""
        columns, width, scores, known = self.columns, self.table.width, self.scores, {HIDDEN}
        for row in self.table.rows():
            if type(row) is Spanning:
                self._check_quotes(row, columns[0])
            if len(row) > width and any(row[width:]):
                raise InputError(
                    f"The row on line {row.line:,}, which starts with {quoted(', '.join(row[:4]))}, has more cells "
                    "than the header, so its labels may have shifted. Put quotation marks around values that hold "
                    "the separator, or name every column."
                )
            size = len(row)
            key = HIDDEN if row.line in self.hidden else tuple([row[j] if j < size else "" for j in columns])
            if scores and key is not HIDDEN:
                key = scores.take(key, gather)
            if key not in known:
                if moved := self._columns_under(row):
                    key, columns = HEADER, moved
                known.add(key)
            yield key, row if gather or columns == self.columns else self._as_at_first(row, columns)

    def _as_at_first(self, row: Row, columns: Sequence[int]) -> Row:
        """A row under a later header, with the counted columns where the first header has them."""
        others = iter([cell for j, cell in enumerate(row) if j not in columns])
        moved = dict(zip(self.columns, columns, strict=True))
        return Row((row.at(moved[j]) if j in moved else next(others, "") for j in range(self.table.width)), row.line)

    @cached_property
    def _labels(self) -> set[str]:
        """The actual labels of the first rows, but for those that could be a header."""
        rows = {tuple(row.at(j) for j in self.columns[:2]): row for row in self.table.sample}
        return {actual for (actual, _), row in rows.items() if not self._places_in(row)}

    def _columns_under(self, row: Row) -> tuple[int, ...] | None:
        """Where files were joined, the header comes again, perhaps in other words or in another order."""
        places = self._places_in(row)
        if not places or not self._labels.isdisjoint(row[j] for j in places[:2] if j is not None):
            return None
        if None in places:
            raise InputError(f"The header on line {row.line:,} lacks a column of the first. Read the parts one by one.")
        return tuple(j for j in places if j is not None)

    def _places_in(self, row: Row) -> list[int | None] | None:
        if not self.header or any(cell.isdecimal() for cell in row if cell not in self.header):
            return None
        cells = {_spelling(cell): j for j, cell in enumerate(row) if cell}
        places = [cells.get(name) if name else j for name, j in zip(self.names, self.columns, strict=True)]
        if None in places[:2]:
            axes = {axis_named(cell, 3): j for j, cell in enumerate(row) if len(cell) < 30}
            places[:2] = axes.get("actual"), axes.get("predicted")
        return None if None in places[:2] else places

    def _check_quotes(self, row: Spanning, actual: int) -> None:
        """Lines that are shaped like the other rows are cases, which a stray quotation mark would swallow."""
        shaped = all(len(cells) == self.table.width for cells in row.lines)
        cases = sum(cells[actual] in self._labels for cells in row.lines) if shaped else 0
        if row.closed and (cases < 2 or self.options.quotes):
            return
        choices = [Choice("Quotation marks are only text", {"quotes": "false"})]
        if row.closed:
            message = (
                f"The quoted text that starts on line {row.line:,} takes in lines that look like rows of their own."
            )
            raise Question(message, [*choices, Choice("It is all one text", {"quotes": "true"})])
        raise Question(never_closed(row.line), choices) if cases else InputError(never_closed(row.line))


def _spelling(name: str) -> str:
    return folded(class_name(name)) if len(name) <= 200 else "\n"
