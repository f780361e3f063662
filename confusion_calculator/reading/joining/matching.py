"""Finds each prediction's label, and the labels that lack a prediction."""

from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.reading.cases.ids import UNKNOWN, codes_of
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.tables.cells import Places

# The columns that match two rows: each as its place among the predictions' and the truth's. With none, places match.
JoinKey = tuple[tuple[int, int], ...]


def ids_of(predictions: Side, truth: Side, key: JoinKey) -> tuple[Codes, Codes]:
    """A code for each row of each, which those of one case share. UNKNOWN where the key has a blank."""
    if not key:
        return np.arange(len(predictions.body.lines)), np.arange(len(truth.body.lines))
    codes = codes_of([np.concatenate([predictions.ids(j), truth.ids(k)]) for j, k in key])
    rows = len(predictions.body.lines)
    return codes[:rows], codes[rows:]


def share_matched(predicted: Codes, labelled: Codes) -> float:
    """Of the rows of either, whichever is more."""
    return max(
        float((np.isin(a, b) & (a != UNKNOWN)).mean()) for a, b in ((predicted, labelled), (labelled, predicted))
    )


class TruthRows(NamedTuple):
    """The truth's rows, each of which is the one for its id or a repeat."""

    # The row for each id, or -1. The last is for UNKNOWN.
    of_id: Places
    # The rows that are cases.
    cases: Mask
    # Rows that give an id again: with the same label or none, and with another.
    repeats: Places
    conflicts: Places


def labels_of(ids: Codes, size: int, classes: Places, wanted: Mask) -> TruthRows:
    """`classes` is -1 for a blank. Of the rows with one id, the first that is wanted and has a label stands for all."""
    rows, of_id = np.arange(len(ids)), np.full(size + 1, -1, dtype=np.intp)
    # Of several that are written to one place, the last stays.
    for better in (rows, rows[wanted], rows[wanted & (classes >= 0)]):
        of_id[ids[better][::-1]] = better[::-1]
    of_id[UNKNOWN] = -1
    cases = (of_id.take(ids) == rows) | (ids == UNKNOWN)
    again = np.flatnonzero(~cases & wanted)
    differ = (classes[again] >= 0) & (classes[again] != classes[of_id[ids[again]]])
    return TruthRows(of_id, cases, again[~differ], again[differ])


def lacking(cases: Mask, matches: Places) -> Places:
    """The truth's rows that are cases, and that none of these predictions has matched."""
    rest = cases.copy()
    rest[matches] = False
    return np.flatnonzero(rest)
