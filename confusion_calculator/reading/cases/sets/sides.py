"""One side's labels as they stand in a table's rows, before their spellings are settled."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count

import numpy as np

from confusion_calculator.core.cases import Codes
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES
from confusion_calculator.core.names import is_among, natural_order
from confusion_calculator.core.phrases import counted
from confusion_calculator.reading.cases.sets.building import Labelling, check_label_count
from confusion_calculator.reading.cases.sets.cells import is_listed, items_in, mark_of, parted
from confusion_calculator.reading.cases.sets.series import BLANK, NO_FLAG, Series, flag_of
from confusion_calculator.reading.cases.trials import MOST_SPELLINGS
from confusion_calculator.reading.cases.whole_rows import WholeRows
from confusion_calculator.reading.names import is_missing
from confusion_calculator.reading.numbers import is_fraction
from confusion_calculator.reading.options import ReadOptions
from confusion_calculator.reading.outcomes import Choice, Doubt
from confusion_calculator.tables.rows import NESTED


def of_series(rows: WholeRows, series: Series) -> Labelling:
    """The labels whose columns have a 1. A row of blanks has no set, unless blanks are how the side writes 0."""
    cases, has_zeros, is_given = [], False, np.zeros(int(rows.kept.sum()), dtype=bool)
    for j in series.columns.values():
        flags = _flags(rows, j)
        cases.append(np.flatnonzero(flags == 1))
        has_zeros = has_zeros or bool((flags == 0).any())
        is_given |= flags != BLANK
    code = np.repeat(np.arange(len(cases)), list(map(len, cases)))
    return Labelling(list(series.columns), np.concatenate(cases), code, is_given | (not has_zeros), is_declared=True)


def of_long_flags(rows: WholeRows, column: int, label_column: int) -> Labelling:
    """The label of each row that has a 1."""
    flags, labels = _flags(rows, column), rows.columns[label_column]
    codes, flagged_rows = labels.codes[rows.kept], np.flatnonzero(flags == 1)
    used = sorted(np.flatnonzero(np.bincount(codes)).tolist(), key=lambda code: natural_order(labels.values[code]))
    check_label_count(len(used) // MOST_SPELLINGS)
    places = np.zeros(len(labels.values), dtype=np.int32)
    places[used] = np.arange(len(used))
    is_given = (flags != BLANK) | (flags != 0).all()
    return Labelling(
        [labels.values[code] for code in used], flagged_rows, places[codes[flagged_rows]], is_given, is_declared=True
    )


def _flags(rows: WholeRows, column: int) -> Codes:
    """A column's flags in the kept rows. Refuses a cell that is none."""
    flags: Codes = rows.converted[column][rows.kept]
    if (flags == NO_FLAG).any():
        cell, line = rows.written(column, int(flags.argmin()))
        way = "Sets of labels take no scores, so cut those first." if is_fraction(cell) else "Write 1 or 0."
        raise InputError(
            f"{quoted(rows.plan.table.names[column])} holds {quoted(cell)} on line {line:,}. {way}", "sets"
        )
    return flags


def of_cells(rows: WholeRows, column: int, options: ReadOptions) -> tuple[Labelling, list[Doubt]]:
    """The labels in each row's cell, and what was assumed."""
    cells, title = rows.columns[column].values, quoted(rows.plan.table.names[column])
    codes = rows.columns[column].codes[rows.kept]
    if NESTED in cells:
        raise InputError(f"{title} holds records or very long lists, and not labels. Choose another column.")
    is_gap, are_lists, doubts = np.array(list(map(is_missing, cells))), is_listed(cells), []
    mark = options.separator or ""
    if options.separator is None:
        mark = mark_of(compress(cells, ~is_gap))
        if mark:
            marks = {" ": "spaces", "\n": "line breaks"}.get(mark, quoted(mark))
            whole = Choice("Take each cell whole", {"separator": ""})
            doubts.append(Doubt(f"The labels in a cell were parted at {marks}.", (whole,)))
    names, sets = _coded_sets(["" if gap else cell for cell, gap in zip(cells, is_gap, strict=True)], mark, are_lists)
    if scores := [name for name in names if is_fraction(name) and name.startswith(("0.", "0,", "."))]:
        message = f"{title} holds scores such as {quoted(scores[0])}. Sets of labels take none, so cut them first."
        raise InputError(message, "sets")
    is_declared = are_lists and _are_rows_of_flags(names, list(compress(sets, ~is_gap)))
    if is_declared:
        # The labels are the places in a list, so that [0, 1, 1] is the set of "1" and "2".
        codes_of_one = {code for code, name in enumerate(names) if flag_of(name) == 1}
        names = list(map(str, range(max(map(len, sets)))))
        sets = [[place for place, code in enumerate(row) if code in codes_of_one] for row in sets]
    # A column of lists writes its empty sets as []. Any other does so in one way: as a blank, or else by a mark.
    empty = "" if are_lists or "" in cells else min(compress(cells, is_gap), default="")
    is_empty = np.array([cell == empty and not are_lists and not is_among(cell, options.no_answer) for cell in cells])
    if blanks := int(is_empty[codes].sum()):
        choices = (Choice("It is no answer", options.adding("no_answer", empty)),) if empty else ()
        text = f"In {title}, {quoted(empty) if empty else 'a blank'} stood for no label in {counted(blanks, 'row')}."
        doubts.append(Doubt(text, choices))
    case = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    code = np.fromiter(chain.from_iterable(sets), np.int32, len(case))
    return Labelling(names, case, code, is_empty | ~is_gap, is_declared).at(codes), doubts


def _are_rows_of_flags(names: Sequence[str], lists: Sequence[Sequence[int]]) -> bool:
    """Whether some lists have a 0 or a 1 for each label, as the rows of an array do."""
    return len(set(map(len, lists))) == 1 and len(lists[0]) > 1 and all(flag_of(name) >= 0 for name in names)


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
