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
        """Goes through the table once."""
        plan = layout.plan
        ids = [*plan.of("case", "unit"), *id_columns(plan)]
        ids = ids or ([] if plan.label is None else list(plan.free)[:2])
        cells = [side for side in layout.sides.values() if isinstance(side, int) and plan.label is None]
        flags = [j for j in plan.of(*layout.sides) if j not in cells]
        rows = WholeRows(
            plan, options, [*cells, *plan.of("label")] or flags[:1], ids, dict.fromkeys(flags, flags_of), np.inf
        )
        if not rows.kept.any():
            raise InputError("No row is left to count.")
        found = {}
        for axis, side in layout.sides.items():
            if isinstance(side, Series):
                found[axis] = sides.of_series(rows, side)
            elif plan.label is not None:
                found[axis] = sides.of_long_flags(rows, side, plan.label)
            else:
                found[axis], doubts = sides.of_cells(rows, side, options)
                plan = replace(plan, doubts=(*plan.doubts, *doubts))
            own = (rows.converted[j][rows.kept][found[axis].is_given] for j in plan.of(axis) if j in flags)
            if blanks := sum(int((column == BLANK).sum()) for column in own):
                plan = plan.doubting(
                    f"Among the {axis} labels, a blank or -1 stood for 0 in {counted(blanks, 'cell')}."
                )
        return cls(layout._replace(plan=plan), rows, found, ids)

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

    def first_repeat(self, case: Codes) -> int | None:
        """The first row that gives its case again, or in long form its case and label."""
        label = None if self.plan.label is None else self.rows.columns[self.plan.label].codes[self.rows.kept]
        keys = numbered([case, label], len(case))
        if keys.max() + 1 == len(keys):
            return None
        return int(np.setdiff1d(np.arange(len(keys)), np.unique(keys, return_index=True)[1])[0])

    def case_column(self) -> int | None:
        """The column that tells the cases: the widest that has no label twice, or else the finest that repeats."""
        ids = [j for j in self.ids if j != self.plan.unit or self.plan.label is not None]
        codes = {j: with_blanks_apart(self.rows.ids_in(j)) for j in ids}
        repeating = sorted((j for j in codes if distinct(codes[j]) < len(codes[j])), key=lambda j: -distinct(codes[j]))
        fitting = [j for j in repeating if self.plan.label is not None and self.first_repeat(codes[j]) is None]
        return next(iter(fitting[::-1] or repeating), None)

    def _take_case_column(self) -> None:
        """Gives the plan the column that tells the cases. Without flags, the rows could also be cases of their own."""
        plan = self.plan.giving(case=self.case_column())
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
        """Where the sides are the only columns, a case without a label may be an empty row, and those are skipped."""
        lines, plan = self.rows.lines, self.plan
        skipped = int(lines[-1]) - int(lines[0]) + 1 - len(lines)
        if skipped and len(plan.table.names) == 2:
            text = f"Skipped {counted(skipped, 'line')} without a case. To count cases that have no label, add ids."
            self.layout = self.layout._replace(plan=plan.doubting(text))

    def refuse_repeats(self, case: Codes, column: int) -> None:
        """Refuses a second row for one case, or in long form for one case and label. `column` has the cases' ids."""
        if (row := self.first_repeat(case)) is not None:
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
