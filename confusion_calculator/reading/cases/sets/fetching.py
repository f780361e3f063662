"""A table of sets as whole columns: its sides' labels, and each row's case."""

from dataclasses import dataclass, replace

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.kinds import distinct, numbered
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.named_units import with_units
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.sets import sides
from confusion_calculator.reading.cases.sets.building import Labelling
from confusion_calculator.reading.cases.sets.layouts import Layout, id_columns
from confusion_calculator.reading.cases.sets.series import BLANK, Series, flags_of
from confusion_calculator.reading.cases.whole_rows import WholeRows
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Question


@dataclass(eq=False)
class SetRows:
    """The rows that count, with the labels that each has on the table's sides."""

    layout: Layout
    rows: WholeRows
    sides: dict[str, Labelling]
    # The columns that may tell a case or a unit.
    ids: list[int]

    @classmethod
    def of(cls, layout: Layout, options: ReadOptions) -> "SetRows":
        """Read the layout's columns, in one pass through the table."""
        plan = layout.plan
        ids = [*plan.of("case", "unit"), *id_columns(plan)]
        if not ids and plan.label is not None:
            ids = list(plan.free)[:2]
        cell_columns = [side for side in layout.sides.values() if isinstance(side, int) and plan.label is None]
        flag_columns = [j for j in plan.of(*layout.sides) if j not in cell_columns]
        # One column at least is read as text, to find where the header comes again.
        text_columns = [*cell_columns, *plan.of("label")] or flag_columns[:1]
        rows = WholeRows(plan, options, text_columns, ids, dict.fromkeys(flag_columns, flags_of), np.inf)
        if not rows.kept.any():
            raise InputError("No row is left to count.")
        labellings = {}
        for axis, side in layout.sides.items():
            if isinstance(side, Series):
                labellings[axis] = sides.of_series(rows, side)
            elif plan.label is not None:
                labellings[axis] = sides.of_long_flags(rows, side, plan.label)
            else:
                labellings[axis], doubts = sides.of_cells(rows, side, options)
                plan = replace(plan, doubts=(*plan.doubts, *doubts))
            given_flags = (
                rows.converted[j][rows.kept][labellings[axis].is_given] for j in plan.of(axis) if j in flag_columns
            )
            if blanks := sum(int((column == BLANK).sum()) for column in given_flags):
                plan = plan.doubting(
                    f"Among the {axis} labels, a blank or -1 stood for 0 in {counted(blanks, 'cell')}."
                )
        return cls(layout._replace(plan=plan), rows, labellings, ids)

    @property
    def plan(self) -> Plan:
        """The columns' roles."""
        return self.layout.plan

    @property
    def has_a_label_a_row(self) -> bool:
        """Whether the table is in long form, or could be since no cell has several labels."""
        if any(isinstance(side, Series) for side in self.layout.sides.values()):
            return False
        return all(np.bincount(side.case).max(initial=0) <= 1 for side in self.sides.values())

    def _first_repeat(self, case: Codes) -> int | None:
        """The first row that gives its case again, or in long form its case and label."""
        label = None if self.plan.label is None else self.rows.columns[self.plan.label].codes[self.rows.kept]
        keys = numbered([case, label], len(case))
        if keys.max() + 1 == len(keys):
            return None
        return int(np.setdiff1d(np.arange(len(keys)), np.unique(keys, return_index=True)[1])[0])

    def _case_column(self) -> int | None:
        """The column that tells the cases, among the ids that repeat.

        It is the one with the fewest values under which no case has a label twice, or else the one with the most.
        """
        ids = [j for j in self.ids if j != self.plan.unit or self.plan.label is not None]
        codes = {j: with_blanks_apart(self.rows.ids_in(j)) for j in ids}
        repeating = sorted((j for j in codes if distinct(codes[j]) < len(codes[j])), key=lambda j: -distinct(codes[j]))
        fitting = [j for j in repeating if self.plan.label is not None and self._first_repeat(codes[j]) is None]
        return fitting[-1] if fitting else next(iter(repeating), None)

    def _take_case_column(self) -> None:
        """Gives the plan the column that tells the cases. Without flags, the rows could also be cases of their own."""
        plan = self.plan.giving(case=self._case_column())
        if plan.case is not None and plan.label is None:
            text = f"No cell has several labels, so the rows of one {quoted(plan.table.names[plan.case])} are one case."
            plan = plan.doubting(text, Choice("Each row is a case", {"case": ""}))
        self.layout = self.layout._replace(plan=plan)

    def cases(self, options: ReadOptions) -> Codes:
        """Each row's case. The plan gets the column that tells it."""
        if options.case is None and self.has_a_label_a_row:
            self._take_case_column()
        plan, rows = self.plan, int(self.rows.kept.sum())
        if plan.case is None and plan.label is not None:
            message = "Each row is about one label, so a column must tell which rows are one case. Choose it."
            raise Question(message, [Choice("The column of ids", {"case": "COL"})], self.layout.columns)
        if plan.case is None:
            return np.arange(rows)
        case = numbered([with_blanks_apart(self.rows.ids_in(plan.case))], rows)
        if plan.label is not None:
            self.refuse_repeats(case, plan.case)
        return case

    def doubt_empty_rows(self) -> None:
        """Add a doubt if empty lines were skipped in a table of two columns: they may be cases without a label."""
        lines, plan = self.rows.lines, self.plan
        skipped = int(lines[-1]) - int(lines[0]) + 1 - len(lines)
        if skipped and len(plan.table.names) == 2:
            text = f"Skipped {counted(skipped, 'line')} without a case. To count cases that have no label, add ids."
            self.layout = self.layout._replace(plan=plan.doubting(text))

    def refuse_repeats(self, case: Codes, column: int) -> None:
        """Refuses a second row for one case, or in long form for one case and label. `column` has the cases' ids."""
        if (row := self._first_repeat(case)) is not None:
            cell, line = self.rows.written(column, row)
            label = "" if self.plan.label is None else " with the same label"
            raise InputError(
                f"The case {quoted(cell)} of {quoted(self.plan.table.names[column])} comes again{label} on line "
                f"{line:,}. Keep one row, or choose one model's or run's rows with where."
            )

    def units(self, case: Codes, options: ReadOptions) -> Codes | None:
        """Each case's unit, where `case` numbers them from 0. The plan gets the column that tells it."""
        plan, unit = with_units(self.plan, self.rows, case, [] if options.unit == "" else self.ids, "case")
        self.layout = self.layout._replace(plan=plan)
        return unit
