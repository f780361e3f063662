"""Whole columns of a table of ratings or of sets, and which of its rows count."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.names import class_name, is_among
from confusion_calculator.core.origin import LeftOut, Source
from confusion_calculator.core.scores import Integers
from confusion_calculator.reading.cases import ids, selection
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.shifted import check_row
from confusion_calculator.reading.numbers import decide_style
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.table import Conversion

# A column of labels or raters with more different values than this is not read to its end.
MOST_VALUES = 200_000
_MOST_HEADERS = 10_000


class WholeRows:
    """Some whole columns of a table, and the account of its rows: each is kept, or left out with a reason."""

    def __init__(
        self,
        plan: Plan,
        options: ReadOptions,
        labels: Sequence[int],
        id_columns: Sequence[int],
        conversions: Mapping[int, Conversion] = {},
        most_values: float = MOST_VALUES,
    ) -> None:
        """Fetch the columns and apply the filters.

        `labels` are fetched as texts. The ids and the columns that have a conversion go into `converted`.
        """
        table, wanted = plan.table, selection.conditions(plan.table, options)
        if options.hidden_rows is None:
            selection.ask_about_hidden_rows(table)
        runs = [j for j in selection.run_columns(plan, options) if j not in wanted]
        texts = dict.fromkeys([*labels, *plan.of("rater", "count"), *wanted, *runs])
        conversions = {**dict.fromkeys(id_columns, ids.short_keys_of), **conversions}
        check = partial(check_row, table, options, labels[:2])
        fetched = table.body.columns(texts, conversions, most_values=most_values, check=check)
        if not fetched.is_whole:
            widest = max(fetched.coded, key=lambda j: len(fetched.coded[j].values))
            raise InputError(
                f"{quoted(table.names[widest])} has over {MOST_VALUES:,} different values. Choose another column."
            )
        self.plan, self.columns, self.lines, self.converted = plan, fetched.coded, fetched.lines, fetched.converted
        self.kept: Mask = np.ones(len(self.lines), dtype=bool)
        self._left_out: list[LeftOut] = []
        # For each row, 0 if it is kept, and else the place of its reason in `_left_out`, counted from 1.
        self._reason = np.zeros(len(self.lines), dtype=np.int16)
        self._leave_out_headers(self.columns[labels[0]])
        if options.hidden_rows is False:
            self.leave_out(np.isin(self.lines, list(table.grid.hidden_lines)), "hidden in the sheet")
        for j, values in wanted.items():
            selection.check_present(table.names[j], values, self.columns[j].uses(self.kept))
            meets = self.columns[j].mapped([is_among(class_name(cell), values) for cell in self.columns[j].values])
            self.leave_out(~meets, f"{table.names[j]} is not {' or '.join(values)}")
        for j in runs:
            selection.ask_unless_one_run(table.names[j], self.columns[j].uses(self.kept), plan, options)

    def _leave_out_headers(self, labels: Column) -> None:
        """Leave out the header where it comes again in joined files. Its columns must be in the same order."""
        table, again = self.plan.table, np.zeros(len(self.lines), dtype=bool)
        names = {table.header.at(j) for j in self.columns} - {""}
        places = np.flatnonzero(labels.mapped([cell in names for cell in labels.values]))[:_MOST_HEADERS]
        for place, row in zip(places, table.body.rows(places), strict=True):
            again[place] = names <= set(row)
            if again[place] and any(row.at(j) != table.header.at(j) for j in self.columns):
                raise InputError(f"The header comes again on line {row.line:,}, in another order. Use one throughout.")
        self.leave_out(again, "the header again")

    def leave_out(self, rows: Mask, reason: str) -> None:
        """Leaves out those of these rows that are still kept."""
        if len(gone := np.flatnonzero(rows & self.kept)):
            self._left_out.append(LeftOut(reason, len(gone), int(self.lines[gone[0]])))
            self.kept[gone], self._reason[gone] = False, len(self._left_out)

    def reasons(self) -> Iterator[str]:
        """The reason that each row in turn was left out, or a blank."""
        return (self._left_out[place - 1].reason if place else "" for place in self._reason)

    @property
    def source(self) -> Source:
        """How many rows there were, how many count, and why the others were left out."""
        return Source(len(self.lines), int(self.kept.sum()), tuple(self._left_out))

    def ids_in(self, column: int) -> Codes:
        """A code for each kept row's id in a column, or ids.UNKNOWN for a blank."""
        return ids.codes_of([self.converted[column][self.kept]]).astype(np.intp)

    def written(self, column: int, row: int) -> tuple[str, int]:
        """A cell of one of the kept rows, and its line."""
        (cells,) = self.plan.table.body.rows(np.flatnonzero(self.kept)[row : row + 1])
        return cells.at(column), cells.line

    def counts(self, column: int) -> Integers:
        """How many items each kept row stands for."""
        kept_cells = Column(self.columns[column].codes[self.kept], self.columns[column].values)
        cells, title = kept_cells.used(), quoted(self.plan.table.names[column])
        style = decide_style(cells)
        if style.doubt or "" in cells:
            raise InputError(style.doubt or f"A row has no count in {title}. Fill it in, with 0 for no items.", "count")
        counts = {cell: style.require_count(cell, f"column {title}") for cell in cells}
        of_row: Integers = kept_cells.mapped(
            np.array([counts.get(cell, 0) for cell in kept_cells.values], dtype=np.int64)
        )
        return of_row
