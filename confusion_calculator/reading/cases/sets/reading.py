"""Reads a table of sets: both sides' labels are matched case by case, and one label becomes the matrix."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.label_runs import NOT, run_of_label
from confusion_calculator.core.names import find_class, labels_called
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading import lexicon
from confusion_calculator.reading.cases import design, selection
from confusion_calculator.reading.cases.ledger import NO_LABEL
from confusion_calculator.reading.cases.plan import Plan
from confusion_calculator.reading.cases.sets.building import ONE_EACH, Judged, Labelling
from confusion_calculator.reading.cases.sets.cell_rows import TableRows, rows_behind
from confusion_calculator.reading.cases.sets.fetching import SetRows
from confusion_calculator.reading.cases.sets.layouts import (
    REFUSED,
    Layout,
    layout_of,
    refusal_of,
    with_label_column,
    with_labels_paired,
)
from confusion_calculator.reading.cases.sets.naming import named
from confusion_calculator.reading.cases.sets.series import Series
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.options import ReadOptions, WantedCell
from confusion_calculator.reading.outcomes import Choice, Columns, Question, Reading

# Counted rows are repeated, so their cases need memory.
_MOST_COUNTED = 20_000_000


class Matched(NamedTuple):
    """Both sides' labels for the same cases, and each case's unit."""

    actual: Labelling
    predicted: Labelling
    unit: Codes | None
    # The table of the predictions, and then any other that holds the truth.
    tables: Sequence[TableRows]


def read_sets(table: CaseTable, options: ReadOptions) -> Reading:
    """The reading of a table that holds both sides."""
    check_options(options, but="by")
    layout = layout_of(table, options)
    actual, predicted = layout.sides["actual"], layout.sides["predicted"]
    if isinstance(actual, Series) and isinstance(predicted, Series):
        actual, predicted = with_labels_paired(actual, predicted, (table, table), options)
        layout = Layout.of(layout.plan, actual=actual, predicted=predicted)
    try:
        return _read(with_label_column(layout, options), options)
    except InputError as fault:
        raise table.shown_with(fault, layout.columns) from None


def check_options(options: ReadOptions, but: str = "") -> None:
    """Refuses what sets do not combine with."""
    for key in options.given(key for key in REFUSED if key != but):
        raise refusal_of(key)


def _read(layout: Layout, options: ReadOptions) -> Reading:
    """Read the rows of a table whose layout is settled. A row with a count is repeated so many times."""
    plan = _with_counts_settled(design.with_weights_settled(layout.plan, options), options)
    # In long form, the groups that were asked for may be the labels.
    if options.by and (plan.label is None or plan.table.place(options.by) != plan.label):
        raise refusal_of("by")
    set_rows = SetRows.of(layout._replace(plan=plan), options)
    case = set_rows.cases(options)
    set_rows.doubt_empty_rows()
    unit, cases = set_rows.units(case, options), int(case.max()) + 1
    actual, predicted = (set_rows.sides[axis].gathered(case, cases) for axis in ("actual", "predicted"))
    places, lacking = np.flatnonzero(set_rows.rows.kept), set_rows.rows.kept.copy()
    lacking[places] = ~actual.is_given[case]
    if plan.count is not None:
        counts = set_rows.rows.counts(plan.count)
        if set_rows.plan.case is not None or counts.sum(dtype=float) > _MOST_COUNTED:
            raise InputError(
                f"Sets take counts of up to {_MOST_COUNTED:,} cases in all, and none in long form.", "count"
            )
        copies, case = np.repeat(case, counts), np.where(counts > 0, np.cumsum(counts) - 1, -1)
        actual, predicted = actual.at(copies), predicted.at(copies)
        unit = None if unit is None else unit[copies]
    set_rows.rows.leave_out(lacking, NO_LABEL)
    columns = set_rows.layout.columns
    origin = Origin(
        columns=columns.taken, filters=selection.filters_of(plan.table, options), source=set_rows.rows.source
    )
    reading = reading_of(
        Matched(actual, predicted, unit, [TableRows(set_rows, places, case)]), origin, columns, options
    )
    return replace(reading, notes=(*reading.notes, *set_rows.rows.source.notes))


def _with_counts_settled(plan: Plan, options: ReadOptions) -> Plan:
    """Asks about a column that is named as if it held counts."""
    for name in (plan.table.names[j] for j, words in plan.free.items() if lexicon.COUNT.fullmatch(words)):
        if options.count is None:
            choices = [Choice("It does", {"count": name}), Choice("Each row counts once", {"count": ""})]
            raise Question(f"Does {quoted(name)} say how many cases each row stands for?", choices)
    return plan


def reading_of(matched: Matched, origin: Origin, columns: Columns, options: ReadOptions) -> Reading:
    """The reading of both sides' labels, from one table or two."""
    first = matched.tables[0].set_rows
    sides = named(matched.actual, matched.predicted, options, as_given=first.plan.table.grid.as_given)
    judged = Judged.of(sides.actual, sides.predicted)
    run = judged.run(replace(origin, changes=tuple(sides.changes)), matched.unit, columns.unit or "")
    if (sets := run.cases.sets) and (name := options.show_label or _label_of(options.cell, judged.labels)):
        run = run_of_label(sets, find_class(name, judged.labels, "show_label"), run.cases.origin)
    doubts = (
        *{doubt.text: doubt for table in matched.tables for doubt in table.set_rows.plan.doubts}.values(),
        *sides.doubts,
    )
    actual, predicted = (listed(columns.of(axis)) for axis in ("actual", "predicted"))
    taken = f"{actual} was taken as the actual labels, and {predicted} as the predicted."
    notes = [taken, *(f"Rows with the same {quoted(name)} were taken as one case." for name in columns.of("case"))]
    if not sets:
        notes.append(ONE_EACH)
    return Reading(
        run,
        (*notes, *(doubt.text for doubt in doubts)),
        tuple(choice for doubt in doubts for choice in doubt.choices),
        doubts,
        preview=first.plan.table.preview(first.plan.columns, zip(first.rows.lines, first.rows.reasons(), strict=False)),
        columns=columns,
        cell_rows=options.cell and rows_behind(options.cell, judged, run, matched.tables),
    )


def _label_of(cell: WantedCell | None, labels: Sequence[str]) -> str:
    """The label that a wanted cell is named for, if any."""
    names = (cell.actual, cell.actual.removeprefix(NOT)) if cell else ()
    return next((name for name in names if labels_called(name, labels)), "")
