"""A data frame, which the files' reader takes as it takes any other table of cases."""

from dataclasses import replace
from typing import Any

import numpy as np

from confusion_calculator.reading import Input, Reading, ReadOptions, read_files
from confusion_calculator.reading.cases.table import CaseTable
from confusion_calculator.reading.cases.tallying import read_cases
from confusion_calculator.reading.grid import Grid
from confusion_calculator.reading.ordering import in_order
from confusion_calculator.tables.frames import table_of
from confusion_calculator.tables.values import name_of


def grid_of(frame: Any, keyword: str) -> Grid:
    """A data frame as a grid whose labels stand as they are given. Errors call it by `keyword`."""
    return replace(Grid.of_table(table_of(frame, keyword)), as_given=True)


def read_frame(frame: Any, truth: Input | None, options: ReadOptions) -> Reading:
    """Read a data frame of cases. An ordered categorical column gives the classes' order, unless the options do."""
    options.check_effect("cases")
    grids = [grid_of(frame, "frame"), *([truth.source] if truth and isinstance(truth.source, Grid) else [])]
    if truth or options.on:
        reading = read_files([Input("frame", grids[0]), *filter(None, [truth])], options)
    else:
        reading = read_cases(CaseTable(grids[0], 0), options)
    if options.order or options.wants_sets or reading.run.cases.scoring or not reading.columns:
        return reading
    names = [reading.columns.of(role)[0] for role in ("actual", "predicted") if reading.columns.of(role)]
    typed = (_scale_of(CaseTable(grid, 0), name) for name in names for grid in grids)
    scale = tuple(map(name_of, next(filter(None, typed), ())))
    return in_order(reading, replace(options, order=scale)) if set(scale) >= set(reading.run.labels) else reading


def _scale_of(table: CaseTable, name: str) -> list[object] | None:
    """The order of an ordered categorical column, which even its first row shows."""
    if name not in table.names:
        return None
    (piece,) = table.body.pieces([table.names.index(name)], np.arange(1))
    return getattr(next(iter(piece.columns)), "scale", None)
