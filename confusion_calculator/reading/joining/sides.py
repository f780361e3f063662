"""`Side`: one of two tables that are to be matched, and how it is found in its file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import folded
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon, stored
from confusion_calculator.reading.cases.ids import Keys, short_keys_of
from confusion_calculator.reading.cases.shifted import check_row
from confusion_calculator.reading.cases.table import CaseTable, plain_table
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.messages import faults_named
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Sheets
from confusion_calculator.reading.tokens import documents, records, separated
from confusion_calculator.reading.words import axis_named
from confusion_calculator.tables.records import JsonObject
from confusion_calculator.tables.table import Piece, Selection, Table
from confusion_calculator.tables.text import Text

# Of a table's columns, how many may be guessed to have a role.
MOST_SEARCHED = 200


def grids_in(text: Text, options: ReadOptions) -> list[Grid]:
    """The ways to cut one of the two files into cells. Refuses a saved report."""
    document = records.parse(text.whole or "")
    if stored.from_json(document) or stored.from_text(text.whole or ""):
        raise InputError("This is a saved report, which has no row for each case. Give it alone.")
    if document is None:
        return records.json_lines(text) or separated.grids(text, options) or [separated.one_column(text)]
    rows = _records_in(document)
    return documents.grids(document, options) if rows is None else [records.of_records(rows)]


def _records_in(document: Any) -> list[JsonObject] | None:
    """JSON that holds only one side of the cases, as records. None for any other shape.

    Examples are ["cat", "dog"], {"q1": "cat"}, {"q1": {"label": "cat"}} and {"id": [1, 2], "label": ["cat", "dog"]}.
    """
    if records.is_scalars(document):
        return [{"label": label} for label in document]
    if not isinstance(document, dict):
        return None
    members = list(document.values())
    if records.is_scalars(members):
        return [{"id": key, "label": label} for key, label in document.items()]
    if all(isinstance(member, dict) for member in members):
        if len(members) >= len(members[0]):
            return [{"id": key, **member} for key, member in document.items()]
        # pandas writes an object for each column, by the frame's index.
        return [{"": key} | {name: document[name].get(key) for name in document} for key in members[0]]
    if not all(map(records.is_scalars, members)):
        return None
    if len(set(map(len, members))) > 1:
        raise InputError("Its lists differ in length. Give one value in each for every case.")
    return [dict(zip(document, cells, strict=True)) for cells in zip(*members, strict=True)]


@dataclass(eq=False)
class Side:
    """One of the two files, with its name and its table."""

    name: str
    table: CaseTable
    options: ReadOptions
    sheets: Sheets
    _ids: dict[int, Keys] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, grids: Iterable[Grid], options: ReadOptions, sheets: Sheets) -> "Side":
        """The side whose table has, of all these grids, the most rows as wide as its header."""
        tables = [table for grid in grids if grid.rows and (table := _table_of(grid, options)).sample]
        if not tables:
            raise InputError("There are no rows. Give a row for each case, with its id.")
        return cls(name, max(tables, key=lambda t: sum(len(row) == t.width for row in t.sample)), options, sheets)

    @property
    def title(self) -> str:
        """The file's name as messages quote it."""
        return quoted(self.name)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its columns."""
        return self.table.names

    @property
    def searched(self) -> range:
        """The places of the columns whose roles may be guessed."""
        return range(len(self.names))[:MOST_SEARCHED]

    def place(self, name: str) -> int | None:
        """The column that a name means, or None."""
        return self.table.place(name)

    def lacks(self, name: str, field: str) -> InputError:
        """The refusal of an option that names a column which this file does not have."""
        return InputError(f"{self.title} has no column {quoted(name)}. It has {listed(self.names, 40)}.", field)

    @cached_property
    def body(self) -> Table:
        """Its rows, which are checked as they are read. A fault names its file."""
        body = self.table.body
        # Which column holds the labels is not known yet, but it is likely to have the fewest values.
        # An empty column is given a large number, so that it is not taken.
        labels = min(range(len(self.names[:50])), key=lambda j: len(set(self.table.values(j))) or 99)

        def pieces(columns: Sequence[int], selection: Selection) -> Iterator[Piece]:
            with faults_named(self.name):
                for piece in body.parser(columns, selection):
                    for row in piece.unusual if selection.places is None else ():
                        check_row(self.table, self.options, [labels], row)
                    yield piece

        return Table(body.names, pieces)

    def ids(self, column: int) -> Keys:
        """A whole column as the keys of its ids."""
        if column not in self._ids:
            self._ids[column] = self.body.columns([], {column: short_keys_of}).converted[column]
        return self._ids[column]


def _table_of(grid: Grid, options: ReadOptions) -> CaseTable:
    """The table in a grid. An early row that names an id or a label is its header, however few rows follow."""
    given = {folded(name) for text in options.on for name in text.split("=") if name} | lexicon.IDENTIFIERS
    for top, row in enumerate(grid.rows[: 1 if grid.headed else 5]):
        below = [other for other in grid.rows[top + 1 : top + 200] if other != row]
        named = [j for j, cell in enumerate(row[:50]) if folded(cell) in given or axis_named(cell)]
        if named and below and len(row) >= len(below[0]) and all(r.at(j) != row[j] for r in below for j in named):
            return CaseTable(grid, top)
    return plain_table(grid)
