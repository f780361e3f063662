"""The rows behind a cell of one label's two-by-two, or behind every set that is not exactly right."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import NO_ANSWER, Codes
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.names import find_class, is_among
from confusion_calculator.core.run import Run
from confusion_calculator.reading.cases import listing
from confusion_calculator.reading.cases.sets.building import Judged
from confusion_calculator.reading.cases.sets.fetching import SetRows
from confusion_calculator.reading.options import WantedCell
from confusion_calculator.reading.outcomes import CellRows


class TableRows(NamedTuple):
    """A table, the places of the rows that count, and the case of each, or -1."""

    set_rows: SetRows
    places: Codes
    case: Codes


def rows_behind(cell: WantedCell, judged: Judged, run: Run, tables: Sequence[TableRows]) -> CellRows:
    """The rows of the cases in a cell.

    Of two files they are the predictions', or the truth's if only that has a row for every such case.
    """
    if cell.items:
        raise InputError("That list needs several raters. Name their columns with rater.", "items")
    sets, wanted = run.cases.sets, judged.labelled & ~(judged.entries.is_exact & judged.answered)
    if cell.actual:
        run = replace(run, view=cell.view or run.view)
        places = np.array([*map(run.place_of, range(len(run.cases.classes))), NO_ANSWER])
        actual, predicted = judged.classes_of(sets.shown) if sets else judged.single_labels
        cell_row = find_class(cell.actual, run.labels, "actual_class")
        cell_column = find_class(cell.predicted, run.labels, "predicted_class") if cell.predicted else NO_ANSWER
        predicted_places = places[np.where(judged.answered, predicted, NO_ANSWER)]
        wanted = judged.labelled & (places[actual] == cell_row) & (predicted_places == cell_column)
    complete = (table for table in tables if np.isin(np.flatnonzero(wanted), table.case).all())
    set_rows, places, case = next(complete, tables[0])
    inside, table = wanted[case] & (case >= 0), set_rows.plan.table
    # In long form, a case's row for the label that is shown is enough, if every case has one.
    if sets and cell.actual and set_rows.plan.label is not None:
        column = set_rows.rows.columns[set_rows.plan.label]
        of_label = inside & column.mapped([is_among(text, [run.cases.classes[0]]) for text in column.values])[places]
        inside = of_label if of_label.sum() == wanted.sum() else inside
    return listing.cell_rows(table.body, table.names, cell, places[inside], None)
