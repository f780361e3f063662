"""A table of cases within a grid: where its header is, and what its first rows hold."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import TypeVar

import numpy as np

from confusion_calculator.core.errors import InputError, TooLargeError
from confusion_calculator.core.limits import MAX_GROUPS_SHOWN, MAX_NAME_LENGTH
from confusion_calculator.core.names import class_name, folded
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.messages import NEVER_CALCULATED
from confusion_calculator.reading.numbers import Notation, is_number
from confusion_calculator.reading.outcomes import Columns, Preview, PreviewRow, Question, Refusal, Role
from confusion_calculator.reading.words import axis_named, cue_of, is_score_name
from confusion_calculator.tables.rows import MAX_COLUMNS, Aside, Blank, Row
from confusion_calculator.tables.table import Table

_Match = TypeVar("_Match")
# The header is looked for in this many of the first rows.
_HEADER_SEARCH = 60
# Up to this many short rows at the end are taken for closing remarks when the columns are judged.
_MOST_CLOSING = 5
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 40
# How a preview marks the columns of each role.
_SHOWN_AS: dict[str, Role] = {"rater": "actual", "actual": "actual", "count": "count", "weight": "count"}
# A longer cell is not compared with columns' names, which would be slow on long texts.
LONGEST_HEADER = 200
# A cell of more words than this reads as a piece of a sentence.
_MOST_WORDS = 5
_SHOWN_AS |= dict.fromkeys(("predicted", "second", "model", "score", "second_score"), "predicted")


@dataclass
class CaseTable:
    """A grid's rows under their header. Guesses are made from its `sample`, and counts from its `body`."""

    grid: Grid
    # The place of the header among the grid's rows, or else of the first case.
    top: int
    has_header: bool = True
    _values: dict[int, list[str]] = field(default_factory=dict, repr=False)
    _classes: dict[int, set[str]] = field(default_factory=dict, repr=False)

    @property
    def _top_row(self) -> Row:
        return self.grid.rows[self.top]

    @cached_property
    def header(self) -> Row:
        """The header's row, which is empty if there is none."""
        return self._top_row if self.has_header else Row((), 0)

    @cached_property
    def width(self) -> int:
        """The number of cells in the header, or else in the first case."""
        return len(self._top_row)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A distinct name for each column, less the empty ones that spreadsheets leave at the end."""
        first, width = self._top_row, self.width
        if width > MAX_COLUMNS:
            raise InputError(f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}. Drop some first.")
        while width and not first.at(width - 1) and not any(row.at(width - 1) for row in self.sample):
            width -= 1
        names: dict[str, None] = {}
        for j in range(width):
            name = class_name(self.header.at(j))[:200] or f"Column {j + 1}"
            while name in names:
                name = f"{name} (column {j + 1})"
            names[name] = None
        return tuple(names)

    def first_columns(self, most: int) -> range:
        """The places of the first columns, up to a limit."""
        return range(min(len(self.names), most))

    def place(self, name: str) -> int | None:
        """The column that the user means by a name, which may be typed in another case."""
        if name in self.names:
            return self.names.index(name)
        return the_only([j for j, known in enumerate(self.names) if folded(known) == folded(class_name(name))])

    @property
    def last_line_before(self) -> int:
        """The number of the line before the first case."""
        return self.header.line if self.has_header else self._top_row.line - 1

    @cached_property
    def _written(self) -> list[Row]:
        return self.grid.rows[self.top + 1 if self.has_header else self.top :]

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows under the header, which are all of them in a short table."""
        return list(self._filled(self._written))

    @cached_property
    def body(self) -> Table:
        """All the rows under the header."""
        if self.grid.table and self.sample and not self.fills_down:
            return self.grid.table(self._top_row, self.last_line_before + 1)
        return Table.of_rows(self._top_row, self.rows)

    @property
    def as_written(self) -> "CaseTable":
        """The table without any column that was worked out from others."""
        return self

    def written_columns(self, column: int) -> Sequence[int]:
        """The file's columns that a column comes from. Only an added column comes from others."""
        return [column]

    def widened(self, body: Table) -> Table:
        """A table of rows like the file's, with any columns that were worked out added to it."""
        return body

    def rows(self) -> Iterable[Row]:
        """All the rows under the header, one by one."""
        rows = self.grid.head if self.grid.is_short else self.grid.every_row()
        before = self.last_line_before
        skipped_kinds = (Aside,) if self.width == 2 else (Aside, Blank)
        return self._filled(row for row in rows if row.line > before and type(row) not in skipped_kinds)

    @cached_property
    def _typical(self) -> list[Row]:
        """The sample less any short lines that close it, which would give a false idea of the columns."""
        closing = takewhile(lambda row: len(row) < len(self.sample[0]), self.sample[::-1][:_MOST_CLOSING])
        return self.sample[: len(self.sample) - len(list(closing))]

    def rows_on(self, lines: set[int]) -> dict[int, Row]:
        """The rows on these lines, by line."""
        early = max(lines, default=0) <= self.sample[-1].line
        rows = self.sample if early else self.body.rows(np.flatnonzero(np.isin(self.body.lines, list(lines))))
        return {row.line: row for row in rows if row.line in lines}

    def values(self, column: int) -> list[str]:
        """The sample's filled cells in one column, but for those of the header where it comes again."""
        if column not in self._values:
            self._values[column] = [cell for row in self._typical if (cell := row.at(column)) and row != self.header]
        return self._values[column]

    @cached_property
    def even_values(self) -> list[set[str]]:
        """Each column's cells in the sample's rows that are as wide as the first. Other rows may have shifted."""
        rows = [row for row in self.sample if len(row) == self.width and row != self.header] or self.sample
        return [{row.at(j) for row in rows} for j in range(self.width)]

    def classes(self, column: int) -> set[str]:
        """The distinct labels in the sample's column, folded so that case and spacing do not matter."""
        if column not in self._classes:
            self._classes[column] = {folded(class_name(value)) for value in set(self.values(column))}
        return self._classes[column]

    @cached_property
    def few_values(self) -> dict[str, tuple[str, ...]]:
        """The values of each column whose values repeat and are few."""
        distinct = {name: set(self.values(j)) for j, name in enumerate(self.names[:_PREVIEW_COLUMNS])}
        most = min(MAX_GROUPS_SHOWN, len(self.sample) / 2)
        few = {name: set(map(class_name, cells)) for name, cells in distinct.items() if 0 < len(cells) <= most}
        return {name: tuple(sorted(c for c in cells if len(c) <= MAX_NAME_LENGTH)) for name, cells in few.items()}

    def repeats(self, columns: Sequence[int]) -> int:
        """The largest number of the sample's rows that are alike in these columns."""
        return max(Counter(tuple(map(row.at, columns)) for row in self._first_part(self._typical)).values(), default=0)

    def _first_part(self, rows: list[Row]) -> list[Row]:
        """The rows before the header comes again. Where tables were joined, the first tells how all are written."""
        return list(takewhile(lambda row: row != self.header, rows))

    def shown_with(self, fault: InputError, taken: Columns) -> InputError:
        """A question or a refusal, with the first rows and the columns, so that others can be chosen."""
        # No choice of columns mends these.
        if isinstance(fault, TooLargeError) or fault.message == NEVER_CALCULATED:
            return fault
        question = fault if isinstance(fault, Question) else Refusal(fault.message, columns=taken, field=fault.field)
        question.preview = self.preview(question.columns or taken)
        return question

    def preview(self, taken: Columns, reasons: Iterable[tuple[int, str]] = ()) -> Preview:
        """The header and the first rows. `reasons` has each row's line in turn, and why it was left out if it was."""
        roles: dict[str, Role] = {name: "caption" for names in taken.roles.values() for name in names}
        roles |= {name: shown for key, shown in _SHOWN_AS.items() for name in taken.of(key)}
        names = enumerate(self.names)
        shown = {j: roles.get(name, "unused") for j, name in names if j < _PREVIEW_COLUMNS or name in roles}
        rows = [PreviewRow(self.header.line, tuple((self.names[j], role) for j, role in shown.items()))]
        reasons = iter(reasons)
        for row in self.sample[:_PREVIEW_ROWS]:
            why = next((why for line, why in reasons if line == row.line), "")
            cells = tuple((class_name(row.at(j)[:80]), "unused" if why else role) for j, role in shown.items())
            rows.append(PreviewRow(row.line, cells, why))
        return tuple(rows)

    @cached_property
    def fills_down(self) -> bool:
        """Whether this is long form that writes each outer label once, as a pivot table does."""
        rows = self._first_part(self._written)
        counts = (Notation().count(row.at(2)) or Notation(decimal_comma=True).count(row.at(2)) for row in rows)
        if self.width != 3 or not rows or not rows[0].at(0) or None in counts:
            return False
        pairs = [(row[0], row.at(1)) for row in rows if row.at(1)]
        outer = [label for label, _ in pairs if label]
        blanks = [inner for label, inner in pairs if not label]
        # A query lists its missing labels together at one end, and no pair twice.
        at_the_end = len(set(blanks)) == len(blanks) and not any(label for label, _ in pairs[len(outer) :])
        filled = [(row[0], row[1]) for row in _filled_down(rows) if row.at(1)]
        return not at_the_end and len(set(outer)) == len(outer) and len(set(filled)) == len(filled)

    def _filled(self, rows: Iterable[Row]) -> Iterable[Row]:
        return _filled_down(rows) if self.fills_down else rows


def the_only(matches: Sequence[_Match]) -> _Match | None:
    """The one match, or None if there are none or several."""
    return matches[0] if len(matches) == 1 else None


def _filled_down(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, with a blank first cell taking the label above it."""
    label = ""
    for row in rows:
        label = row[0] or label
        yield Row([label, *row[1:]], row.line)


def named_header(rows: Sequence[Row], chosen: Iterable[str | None]) -> int | None:
    """The row that names an actual and a predicted column, or the columns that the user chose."""
    wanted = {folded(class_name(name)) for name in chosen if name}
    header_place = None
    for i, row in enumerate(rows[:_HEADER_SEARCH]):
        cells = [cell for cell in row[:MAX_COLUMNS] if cell and len(cell) <= LONGEST_HEADER]
        # A row of group names may stand over the header, which then has more names.
        # A numbered case under a header with a blank corner has more too, and its labels may be "human" and "model".
        if header_place is not None and (len(cells) <= sum(map(bool, rows[header_place])) or row[0].isdecimal()):
            break
        below = rows[i + 1 : i + 12]
        if len(cells) < 2 or 2 * sum(len(other) > 1 for other in below) < len(below):
            continue
        axes = {cue.axis for cell in cells if not _is_prose(cell) and (cue := cue_of(cell))}
        if "actual" in axes and any(
            is_score_name(cell) for cell in cells if not _is_prose(cell) and not axis_named(cell)
        ):
            axes.add("predicted")
        is_header = wanted <= {folded(class_name(cell)) for cell in cells} if wanted else len(axes) == 2
        if is_header:
            header_place = i
        elif header_place is not None or (i > 3 and _repeats(row, rows[i + 1 : i + _HEADER_SEARCH])):
            break
    return header_place


def _is_prose(cell: str) -> bool:
    """Whether a cell is a piece of a sentence or of code, cut out by a comma that was no separator."""
    return len(cell.split()) > _MOST_WORDS or cell.count("(") != cell.count(")") or bool(re.search("=|: ", cell))


def _repeats(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is data, since a value of it comes again in the same column."""
    return any(cell and other.at(j) == cell for j, cell in enumerate(row[:50]) for other in below)


def plain_table(grid: Grid) -> CaseTable:
    """The table that a grid's shape suggests, where no names mark its header."""
    if grid.headed or grid.pairs:
        return CaseTable(grid, 0, grid.headed)
    rows = grid.rows
    filled = [len(row) - row.count("") for row in rows[:_HEADER_SEARCH]]
    usual = Counter(size for size in filled if size > 1).most_common(1)
    least = max(2, usual[0][0] - 1) if usual else 1
    top = next((i for i, size in enumerate(filled) if size >= least), 0)
    below = rows[top + 1 :]
    words = {j: cell for j, cell in enumerate(rows[top][:50]) if cell and not is_number(cell)}
    over_numbers = bool(below) and any(all(is_number(row.at(j)) for row in below) for j in words)
    unique = bool(words) and set(words.values()).isdisjoint(cell for row in below for cell in row[:50])
    if over_numbers or unique:
        return CaseTable(grid, top)
    # A header may leave several names blank, as over row numbers and a column that was joined on.
    over = rows[top - 1] if top else []
    is_header = len(over) == len(rows[top]) > 2 and (filled[top - 1] > 1 or not over[0])
    if is_header and not _repeats(rows[top - 1], rows[top:]):
        return CaseTable(grid, top - 1)
    # Without a header, a first case that lacks a label is no title, since its other label comes again.
    while top and len(rows[top - 1]) <= len(rows[top]) and _repeats(rows[top - 1], rows[top:]):
        top -= 1
    return CaseTable(grid, top, has_header=False)
