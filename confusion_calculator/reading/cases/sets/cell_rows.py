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

    found: SetRows
    places: Codes
    case: Codes


def rows_behind(cell: WantedCell, judged: Judged, run: Run, tables: Sequence[TableRows]) -> CellRows:
    """The wanted rows. Of two files, they are the truth's where the predictions have none for some of the cases."""
    if cell.items:
        raise InputError("That list needs several raters. Name their columns with rater.", "items")
    sets, wanted = run.cases.sets, judged.labelled & ~(judged.entries.is_exact & judged.answered)
    if cell.actual:
        run = replace(run, view=cell.view or run.view)
        places = np.array([*map(run.place_of, range(len(run.cases.classes))), NO_ANSWER])
        actual, predicted = judged.classes_of(sets.shown) if sets else judged.single_labels
        row = find_class(cell.actual, run.labels, "actual_class")
        answer = find_class(cell.predicted, run.labels, "predicted_class") if cell.predicted else NO_ANSWER
        said = places[np.where(judged.answered, predicted, NO_ANSWER)]
        wanted = judged.labelled & (places[actual] == row) & (said == answer)
    found, places, case = next((each for each in tables if np.isin(np.flatnonzero(wanted), each.case).all()), tables[0])
    inside, table = wanted[case] & (case >= 0), found.plan.table
    if sets and cell.actual and found.plan.label is not None:
        column = found.rows.columns[found.plan.label]
        of_label = inside & column.mapped([is_among(text, [run.cases.classes[0]]) for text in column.values])[places]
        inside = of_label if of_label.sum() == wanted.sum() else inside
    return listing.cell_rows(table.body, table.names, cell, places[inside], None)
