"""A table of cases with a further column, which has the largest class of a vector."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vectors import LIKELIEST_CLASS, ONE_HOT_CLASS, Vector
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.tables.column import Values, texts_of
from confusion_calculator.tables.rows import Row
from confusion_calculator.tables.table import Piece, Selection, Table


class WidenedTable(CaseTable):
    """A table with a vector's largest class as its last column, which later steps read as any column of labels."""

    def __init__(self, narrow: CaseTable, vector: Vector) -> None:
        super().__init__(narrow.grid, narrow.top, narrow.has_header)
        self._narrow, self._vector, self.added = narrow, vector, len(narrow.names)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the narrower table's columns, and then the added one's."""
        return (*self._narrow.names, self._vector.label_column)

    @cached_property
    def width(self) -> int:
        """The number of columns, with the added one."""
        return len(self.names)

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows, each with its largest class."""
        rows = self._narrow.sample
        labels = texts_of(self._vector.largest_in(rows))
        return [
            row.holding([*map(row.at, range(self.added)), label]) if label else row.holding(row[: self.added])
            for row, label in zip(rows, labels, strict=True)
        ]

    @cached_property
    def body(self) -> Table:
        """All the rows, with the added column worked out piece by piece."""
        return self._with_column(self._narrow.body)

    @property
    def as_written(self) -> CaseTable:
        """The table without any added column."""
        return self._narrow.as_written

    def written_columns(self, column: int) -> Sequence[int]:
        """The file's columns that a column comes from: for the added one, the vector's."""
        return self._vector.columns if column == self.added else self._narrow.written_columns(column)

    def widened(self, body: Table) -> Table:
        """A table of rows like the file's, with every added column."""
        return self._with_column(self._narrow.widened(body))

    def _with_column(self, body: Table) -> Table:
        vector = self._vector

        def pieces(columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
            needed = list(dict.fromkeys(k for j in columns for k in (vector.columns if j == self.added else [j])))

            def values_in(piece: Piece) -> Iterable[Values]:
                by_column = dict(zip(needed, piece.columns, strict=True))
                if self.added in columns:
                    by_column[self.added] = vector.largest(
                        vector.table_of([by_column[j] for j in vector.columns]), piece.lines
                    )
                yield from map(by_column.__getitem__, columns)

            return (
                Piece(piece.lines, values_in(piece), None, piece.unusual) for piece in body.parser(needed, selection)
            )

        return Table(self.names, pieces)


def is_added(name: str | None) -> bool:
    """Whether a column's name is that of an added one."""
    return bool(name and name.startswith((ONE_HOT_CLASS, LIKELIEST_CLASS)))


def for_columns_of(table: CaseTable, options: ReadOptions) -> ReadOptions:
    """The options without the names of columns that are yet to be added."""

    def waits(name: str | None) -> bool:
        return is_added(name) and name not in table.names

    return replace(
        options,
        actual=None if waits(options.actual) else options.actual,
        predicted=None if waits(options.predicted) else options.predicted,
        model=tuple(name for name in options.model if not waits(name)),
    )
