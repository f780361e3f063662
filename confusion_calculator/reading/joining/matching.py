"""Finds each prediction's label, and the labels that lack a prediction."""

from typing import NamedTuple

import numpy as np

from confusion_calculator.core.cases import Codes, Mask
from confusion_calculator.core.phrases import listed
from confusion_calculator.reading.cases.ids import UNKNOWN, codes_of
from confusion_calculator.reading.joining.sides import Side
from confusion_calculator.tables.cells import Places

# The columns that match two rows, each as its place in the predictions and in the truth. Empty matches by position.
JoinKey = tuple[tuple[int, int], ...]


def ids_of(predictions: Side, truth: Side, key: JoinKey) -> tuple[Codes, Codes]:
    """A code for the id of each prediction, and of each of the truth's rows.

    The rows of one case share a code. It is UNKNOWN where the key has a blank.
    """
    if not key:
        return np.arange(len(predictions.body.lines)), np.arange(len(truth.body.lines))
    codes = codes_of([np.concatenate([predictions.ids(j), truth.ids(k)]) for j, k in key])
    rows = len(predictions.body.lines)
    return codes[:rows], codes[rows:]


def key_text(truth: Side, key: JoinKey) -> str:
    """What the rows were matched by, for a message: the key's columns as the truth names them, or "position"."""
    return listed([truth.names[k] for _, k in key]) or "position"


def share_matched(predicted: Codes, labelled: Codes) -> float:
    """The share of a table's ids that the other table has too, for the table in which that is larger."""
    return max(
        float((np.isin(a, b) & (a != UNKNOWN)).mean()) for a, b in ((predicted, labelled), (labelled, predicted))
    )


class TruthRows(NamedTuple):
    """The truth's rows, sorted into those that stand for their id and those that repeat one."""

    # The row for each id, or -1. The last is for UNKNOWN.
    of_id: Places
    # The rows that are cases.
    cases: Mask
    # Rows that give an id again: with the same label or none, and with another.
    repeats: Places
    conflicts: Places


def truth_rows(ids: Codes, id_count: int, classes: Places, wanted: Mask) -> TruthRows:
    """Choose the row that stands for each id: the first that is `wanted` and has a label, or else the next best.

    `classes` has each row's class, or -1 for a blank.
    """
    rows, of_id = np.arange(len(ids)), np.full(id_count + 1, -1, dtype=np.intp)
    # Of several rows that are written to one place, the last stays. So they are written backwards, the preferred last.
    for preferred in (rows, rows[wanted], rows[wanted & (classes >= 0)]):
        of_id[ids[preferred][::-1]] = preferred[::-1]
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
