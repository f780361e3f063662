"""Which rows of a table are alike, as codes from 0 with none left out."""

from collections.abc import Iterable, Iterator

import numpy as np

from confusion_calculator.core.cases import Cases, Codes
from confusion_calculator.core.scores import Floats

# Up to this many possible codes, or as many as there are rows, a table of them is quicker than a sort.
_SMALL = 2**16


def numbered(columns: Iterable[Codes | None], rows: int) -> Codes:
    """A code for each combination of these columns' values."""
    codes, size = np.zeros(rows, dtype=np.int64), 1
    for column in columns:
        if column is not None and rows:
            lowest = int(column.min())
            span = int(column.max()) - lowest + 1
            if size * span >> 62:
                codes = _closed_up(codes, size).astype(np.int64)
                size = rows
            codes *= span
            codes += column
            codes -= lowest
            size *= span
    return _closed_up(codes, size)


def _closed_up(codes: Codes, size: int) -> Codes:
    if size > max(len(codes), _SMALL):
        return np.unique(codes, return_inverse=True)[1].astype(np.int32)
    used = np.zeros(size, dtype=np.bool_)
    used[codes] = True
    places: Codes = np.cumsum(used, dtype=np.int32) - 1
    return places[codes]


def added(codes: Codes, amounts: Floats, size: int = 0) -> Floats:
    """The sum of the amounts for each code."""
    return np.bincount(codes, amounts, size).astype(np.float64, copy=False)


def kinds_of(cases: Cases) -> Codes:
    """Rows of one kind have the same class, group, predictions and scores."""
    return numbered(_outcomes(cases), len(cases))


def _outcomes(cases: Cases) -> Iterator[Codes | None]:
    yield cases.actual
    yield None if cases.grouping is None else cases.grouping.codes
    for model in cases.models:
        if model.scores is None:
            yield model.predicted
        else:
            places = np.searchsorted(np.unique(model.scores), model.scores)
            np.copyto(places, model.predicted, where=model.predicted < 0)
            yield places
