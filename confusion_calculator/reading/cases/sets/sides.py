"""One side's labels as they stand in a table's rows, before their spellings are settled."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.cases.sets.building import Labelling, check_label_count
from confusion_calculator.reading.cases.sets.cells import are_rows_of_flags, is_listed, items_in, mark_of, parted
from confusion_calculator.reading.cases.sets.series import BLANK, NO_FLAG, Series, flag_of
from confusion_calculator.reading.cases.trials import MOST_SPELLINGS
from confusion_calculator.reading.cases.whole_rows import WholeRows
from confusion_calculator.reading.names import is_missing, natural_order
from confusion_calculator.reading.numbers import is_fraction
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Doubt
from confusion_calculator.tables.rows import NESTED

_CHECKED_EVERY = 1000


def of_series(rows: WholeRows, series: Series) -> Labelling:
    """The labels whose columns have a 1. A row of blanks has no set, unless blanks are how the side writes 0."""
    cases, has_zeros, is_given = [], False, np.zeros(int(rows.kept.sum()), dtype=bool)
    for j in series.columns.values():
        flags = _flags(rows, j)
        cases.append(np.flatnonzero(flags == 1))
        has_zeros, is_given = has_zeros or bool((flags == 0).any()), is_given | (flags != BLANK)
    code = np.repeat(np.arange(len(cases)), list(map(len, cases)))
    return Labelling(list(series.columns), np.concatenate(cases), code, is_given | (not has_zeros), is_declared=True)


def of_long_flags(rows: WholeRows, column: int, label_column: int) -> Labelling:
    """The label of each row that has a 1."""
    flags, labels = _flags(rows, column), rows.columns[label_column]
    codes, ones = labels.codes[rows.kept], np.flatnonzero(flags == 1)
    used = sorted(np.flatnonzero(np.bincount(codes)).tolist(), key=lambda code: natural_order(labels.values[code]))
    check_label_count(len(used) // MOST_SPELLINGS)
    places = np.zeros(len(labels.values), dtype=np.int32)
    places[used] = np.arange(len(used))
    is_given = (flags != BLANK) | (flags != 0).all()
    return Labelling([labels.values[code] for code in used], ones, places[codes[ones]], is_given, is_declared=True)


def _flags(rows: WholeRows, column: int) -> Codes:
    flags: Codes = rows.converted[column][rows.kept]
    if (flags == NO_FLAG).any():
        cell, line = rows.written(column, int(flags.argmin()))
        way = "Sets of labels take no scores, so cut those first." if is_fraction(cell) else "Write 1 or 0."
        raise InputError(
            f"{quoted(rows.plan.table.names[column])} holds {quoted(cell)} on line {line:,}. {way}", "sets"
        )
    return flags


def of_cells(rows: WholeRows, column: int, options: ReadOptions) -> tuple[Labelling, list[Doubt]]:
    """The labels in each row's cell, and what was assumed. A blank is an empty set, but beside lists it is no set."""
    cells, title = rows.columns[column].values, quoted(rows.plan.table.names[column])
    codes = rows.columns[column].codes[rows.kept]
    if NESTED in cells:
        raise InputError(f"{title} holds records or very long lists, and not labels. Choose another column.")
    is_blank, listed, doubts = np.array(list(map(is_missing, cells))), is_listed(cells), []
    mark = mark_of(cells) if options.separator is None else options.separator
    mark = "" if listed and not options.separator else mark
    names, sets = _coded_sets(
        ["" if blank else cell for cell, blank in zip(cells, is_blank, strict=True)], mark, listed
    )
    filled = [
        [names[code] for code in own] for own, blank in zip(sets[:_CHECKED_EVERY], is_blank, strict=False) if not blank
    ]
    is_declared = listed and are_rows_of_flags(filled) and len({len(own) for own in sets if own}) == 1
    if is_declared and all(flag_of(name) >= 0 for name in names):
        is_one = [flag_of(name) == 1 for name in names]
        names, sets = (
            list(map(str, range(len(filled[0])))),
            [[k for k, code in enumerate(own) if is_one[code]] for own in sets],
        )
    if scores := [name for name in names if is_fraction(name) and 0 < abs(float(name.replace(",", "."))) < 1]:
        raise InputError(
            f"{title} holds scores such as {quoted(scores[0])}. Sets of labels take none, so cut them first.", "sets"
        )
    if mark and options.separator is None:
        parts = {" ": "spaces", "\n": "line breaks"}.get(mark, quoted(mark))
        doubts.append(
            Doubt(
                f"The labels in {title} were parted at {parts}.", (Choice("Take each cell whole", {"separator": ""}),)
            )
        )
    if not listed and (blanks := int(is_blank[codes].sum())):
        doubts.append(Doubt(f"In {title}, {counted(blanks, 'blank cell')} stood for no label."))
    case = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    code = np.fromiter((code for own in sets for code in own), np.int32, len(case))
    return Labelling(names, case, code, ~(is_blank & listed), is_declared).at(codes), doubts


def _coded_sets(cells: Sequence[str], mark: str, listed: bool) -> tuple[list[str], list[list[int]]]:
    """The labels in some distinct cells, and each cell's as places among those."""
    places: dict[str, int] = defaultdict(count().__next__)
    sets = []
    for cell in cells:
        items = items_in(cell) if listed else None
        sets.append(list(map(places.__getitem__, parted(cell, mark) if items is None else items)))
        if len(places) > MOST_SPELLINGS * MAX_CLASSES:
            check_label_count(len(places))
    return list(places), sets
