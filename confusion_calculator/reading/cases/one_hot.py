"""Classes that are written one-hot: as a list with a single 1, or as a column of 0 and 1 for each class."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from confusion_calculator.core.matrix import Axis
from confusion_calculator.core.names import is_among
from confusion_calculator.reading.cases import trials
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.vector_columns import MOST_SEARCHED, lists_in, vector_of
from confusion_calculator.reading.cases.vectors import FLAGS, Vector
from confusion_calculator.reading.cases.widened import WidenedTable, for_columns_of
from confusion_calculator.reading.names import unwrapped
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.words import cue_of

# In fewer rows, columns of 0 and 1 may have a single 1 between them by chance.
_FEWEST_ROWS = 10


def with_one_hot_classes(table: CaseTable, options: ReadOptions) -> tuple[CaseTable, ReadOptions]:
    """The table with a column of classes for each side that is one-hot, and the options that take those."""
    if options.keep or not table.has_header:
        return table, options
    written = table
    for axis in ("actual", "predicted"):
        given = getattr(for_columns_of(table, options), axis)
        vectors = list(filter(None, _one_hot_vectors(written, axis, given)))
        if len(vectors) == 1:
            table = WidenedTable(table, vectors[0])
            options = replace(options, **{axis: table.names[-1]})  # type: ignore[arg-type]
    return table, options


def _one_hot_vectors(table: CaseTable, axis: Axis, given: str | None) -> Iterator[Vector | None]:
    """The vectors that may hold one axis's classes, with None for each that turns out not to be one-hot."""
    names = dict(enumerate(table.names[:MOST_SEARCHED]))
    if given:
        columns = [j for j, name in names.items() if is_among(name, [given])]
    else:
        columns = [j for j, name in names.items() if (cue := cue_of(name)) and cue.axis == axis]
    if lists := [vector for j in columns if (vector := lists_in(table, j))]:
        yield from (_if_one_hot(table, vector) for vector in lists)
    elif len(columns) > 1 and len(table.sample) >= _FEWEST_ROWS:
        labelled = [j for j in columns if trials.holds_labels(table, j)]
        if len(labelled) > 1 and all(FLAGS.keys() >= set(map(unwrapped, set(table.values(j)))) for j in labelled):
            yield _if_one_hot(table, vector_of(table, labelled, *_shared_ends([names[j] for j in labelled])))


def _shared_ends(names: list[str]) -> tuple[str, str]:
    """The whole words that all the names start with, and those that they end with."""
    parts = [re.split(r"([\W_]+)", name) for name in names]

    def shared(step: int) -> str:
        places = zip(*(pieces[::step][:-1] for pieces in parts), strict=False)
        return "".join([same[0] for same in takewhile(lambda at_place: len(set(at_place)) == 1, places)][::step])

    return shared(1), shared(-1)


def _if_one_hot(table: CaseTable, vector: Vector) -> Vector | None:
    """The vector as a one-hot one, if each of the first rows that has its numbers has a single 1."""
    vector = replace(vector, scale="one-hot")
    numbers = vector.in_rows(table.sample)
    numbers = numbers[~np.isnan(numbers).any(axis=1)]
    return vector if len(numbers) and np.isin(numbers, (0, 1)).all() and (numbers.sum(axis=1) == 1).all() else None
