"""Array helpers that number the rows that are alike, and add up by those numbers.

Rows that are alike are of one "kind". Kinds are codes from 0, with none left out.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Cases, Codes, blocks_of
from confusion_calculator.core.scores import Floats, Integers

# Up to this many possible codes, or as many as there are rows, a table of them is quicker than a sort.
_SMALL = 2**16


def numbered(columns: Iterable[Codes | None], rows: int) -> Codes:
    """A code for each row, shared by rows that agree in all these columns. A column of None is skipped.

    The columns [5, 5, 9, 5] and [1, 0, 0, 1] give [1, 0, 2, 1]. The result may be a given array itself, and no copy.
    """
    codes: Codes | None = None
    size = 1
    for column in columns:
        if column is None or not rows:
            continue
        lowest = int(column.min())
        span = int(column.max()) - lowest + 1
        if codes is not None and size * span >= 2**62:
            codes, size = _closed_up(codes, size), rows
        size *= span
        if codes is None and not lowest and column.dtype in (np.int32, np.int64):
            codes = column
            continue
        combined: Codes = np.empty(rows, dtype=np.int64 if size >= 2**31 else np.int32)
        for block in blocks_of(rows):
            from_zero = column[block].astype(np.int64) - lowest
            combined[block] = from_zero if codes is None else from_zero + codes[block].astype(np.int64) * span
        codes = combined
    return np.zeros(rows, dtype=np.int32) if codes is None else _closed_up(codes, size)


def distinct(*columns: Codes) -> int:
    """The number of different rows in these columns."""
    return int(numbered(columns, len(columns[0])).max(initial=-1)) + 1


def turns_within(codes: Codes, by: NDArray[Any]) -> Codes:
    """Each row's rank from 0 among the rows with its code, in the order of `by`."""
    order, turns = np.lexsort((by, codes)), np.empty(len(codes), dtype=np.int64)
    turns[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return turns


def spans(starts: Codes, sizes: Codes) -> Codes:
    """The places in some ranges, one range after another. Starts [2, 7] and sizes [2, 3] give [2, 3, 7, 8, 9]."""
    ends = np.cumsum(sizes, dtype=np.intp)
    places: Codes = np.repeat(starts - ends + sizes, sizes)
    places += np.arange(len(places))
    return places


def _closed_up(codes: Codes, size: int) -> Codes:
    """The codes renumbered from 0 without gaps, in the same order. All are under `size`."""
    if size > max(len(codes), _SMALL):
        return np.unique(codes, return_inverse=True)[1].astype(np.int32)
    used = np.zeros(size, dtype=np.bool_)
    for block in blocks_of(len(codes)):
        used[codes[block]] = True
    return codes if used.all() else looked_up(np.cumsum(used, dtype=np.int32) - 1, codes)


def looked_up(table: NDArray[Any], codes: Codes) -> NDArray[Any]:
    """The table's entry for each code: `table[codes]`, a block at a time to save memory."""
    entries = np.empty(len(codes), dtype=table.dtype)
    for block in blocks_of(len(codes)):
        entries[block] = table[codes[block]]
    return entries


def searched(steps: Floats, values: Floats, side: Literal["left", "right"] = "left") -> Codes:
    """What `np.searchsorted` gives. Each block is searched in order of value, which stays in the processor's cache."""
    places = np.empty(len(values), dtype=np.int32)
    for block in blocks_of(len(values)):
        order = np.argsort(values[block])
        places[block][order] = np.searchsorted(steps, values[block][order], side=side)
    return places


def added(codes: Codes, amounts: NDArray[Any] | Callable[[slice], Floats], size: int = 0) -> Floats:
    """The sum of the amounts for each code. `amounts` may be a function that gives those of a slice of rows."""
    sums = np.zeros(max(size, int(codes.max(initial=-1)) + 1))
    for block in blocks_of(len(codes)):
        np.add.at(sums, codes[block], amounts(block) if callable(amounts) else np.asarray(amounts[block], np.float64))
    return sums


def cases_of_each(kinds: Codes, cases: Cases) -> Integers:
    """The number of cases of each kind. It adds integers, which stay exact where `added` would round."""
    count = np.zeros(int(kinds.max()) + 1, dtype=np.int64)
    for block in blocks_of(len(cases)):
        np.add.at(count, kinds[block], cases.count[block])
    return count


def kinds_of(cases: Cases) -> Codes:
    """A code for each row, shared by those with the same class, group, predictions, confidence and scores."""
    return numbered(_outcomes(cases), len(cases))


def _outcomes(cases: Cases) -> Iterator[Codes | None]:
    """The columns of codes in which rows of one kind agree."""
    yield cases.actual
    yield cases.group_codes
    for model in cases.models:
        if model.confidence is not None:
            yield np.unique(model.confidence, return_inverse=True)[1]
        if model.scores is None:
            yield model.predicted
        else:
            places = np.searchsorted(np.unique(model.scores), model.scores)
            np.copyto(places, model.predicted, where=model.predicted < 0)
            yield places
