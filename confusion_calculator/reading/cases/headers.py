"""Finds the header where it comes again in joined files, perhaps in other words or in another order."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from confusion_calculator.core.errors import InputError
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.reading.cases.table import LONGEST_HEADER, CaseTable
from confusion_calculator.reading.words import CERTAIN, axis_named
from confusion_calculator.tables.rows import Row

# At most this many cells are suspected of being a header's, besides those with the first header's own words.
_MOST_SUSPECTS = 5000
# A word in more rows than this is taken for a class, unless the first header has it or it plainly names an axis.
_MOST_HEADERS = 100
# A cell this long is a case's text, and not a header's word for an axis.
_LONG_NAME = 30


class LaterHeaders:
    """Tells repeated headers from cases. `columns` are those in use, starting with the actual and the predicted one."""

    def __init__(self, table: CaseTable, columns: Sequence[int]) -> None:
        self.table, self.columns = table, tuple(columns)
        self._words = set(table.header)
        self._names = [_spelling(table.header.at(j)) for j in columns]

    @cached_property
    def labels(self) -> set[str]:
        """The actual labels of the first rows, but for those whose every row could be a header."""
        labels: set[str] = set()
        for row in self.table.sample:
            if (actual := row.at(self.columns[0])) not in labels and not self._places_in(row):
                labels.add(actual)
        return labels

    def suspects(self, uses: Mapping[str, int]) -> set[str]:
        """The cells of the actual column whose rows are worth a closer look. `uses` says how many rows have each."""
        unknown = [cell for cell in uses if cell not in self.labels] if self._words else []
        rare = [cell for cell in unknown if uses[cell] <= _MOST_HEADERS or axis_named(cell[:LONGEST_HEADER], CERTAIN)]
        return self._words.intersection(unknown).union([cell for cell in rare if not cell.isdecimal()][:_MOST_SUSPECTS])

    def columns_under(self, row: Row) -> tuple[int, ...] | None:
        """The places of the columns in use under this header, or None for a row that is no header."""
        places = self._places_in(row)
        if not places or not self.labels.isdisjoint(row.at(j) for j in places[:2] if j is not None):
            return None
        if None in places:
            raise InputError(f"The header on line {row.line:,} lacks a column of the first. Read the parts one by one.")
        return tuple(j for j in places if j is not None)

    def realigned(self) -> Iterator[Row]:
        """The table's rows, each with the columns in use where the first header has them."""
        columns, classes = self.columns, set(self.labels)
        for row in self.table.rows():
            if (actual := row.at(columns[0])) not in classes:
                header_columns = self.columns_under(row)
                columns = header_columns or columns
                if not (header_columns or actual in self._words or axis_named(actual[:LONGEST_HEADER], CERTAIN)):
                    classes.add(actual)
            if columns != self.columns:
                unused_cells = iter([cell for j, cell in enumerate(row) if j not in columns])
                moved = dict(zip(self.columns, columns, strict=True))
                cells = [row.at(moved[j]) if j in moved else next(unused_cells, "") for j in range(self.table.width)]
                row = row.holding([*cells, *unused_cells])
            yield row

    def _places_in(self, row: Row) -> list[int | None] | None:
        """The place at which a row names each column in use. It is None unless it names the actual and the predicted
        one.
        """
        if not self._words or any(cell.isdecimal() for cell in row if cell not in self._words):
            return None
        cells = {_spelling(cell): j for j, cell in enumerate(row) if cell}
        places = [cells.get(name) if name else j for name, j in zip(self._names, self.columns, strict=True)]
        if None in places[:2]:
            axes = {axis_named(cell, CERTAIN): j for j, cell in enumerate(row) if len(cell) < _LONG_NAME}
            places[:2] = axes.get("actual"), axes.get("predicted")
        return None if None in places[:2] else places


def _spelling(name: str) -> str:
    return folded(class_name(name)) if len(name) <= LONGEST_HEADER else "\n"
