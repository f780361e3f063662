"""Sets of labels from Python: a collection of labels for each case, or an array of 0 and 1."""

from collections.abc import Iterable, Mapping, Set
from itertools import chain
from typing import Any

import numpy as np

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.library.arrays import Arrays, title_of
from confusion_calculator.library.values import is_fraction
from confusion_calculator.reading.cases.building import with_blanks_apart
from confusion_calculator.reading.cases.sets.building import ONE_EACH, Judged, Labelling, check_label_count
from confusion_calculator.tables.arrays import column_of, numbers_of
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.frames import columns_in
from confusion_calculator.tables.values import is_a, is_missing, name_of

# An array is searched in parts of so many cells, so that no copy of it is made.
_CELLS_AT_ONCE = 2**20


def sets_run(actual: Any, predicted: Any, labels: Iterable[object] | None, unit: Any) -> tuple[Run, list[str]]:
    """The run of both sides' sets, and any note on it."""
    order = None if labels is None else list(map(name_of, labels))
    given = {"actual": _as_rows(actual, "actual"), "predicted": _as_rows(predicted, "predicted")}
    are_flags = {role: _are_rows_of_flags(rows) for role, rows in given.items()}
    for role, rows in given.items():
        # [0, 1] could also be a set of two labels, but no set has a label twice.
        if (
            isinstance(rows, list)
            and are_flags[role]
            and (all(are_flags.values()) or any(len({*row}) < len(row) for row in rows))
        ):
            given[role] = np.array(rows)
    # An array beside a data frame has the same columns.
    names = order or next((columns_in(data, role)[0] for role, data in given.items() if _is_a_frame(data)), None)
    truth, answers = (
        _of_collections(data, role) if isinstance(data, list) else _of_flags(data, role, names, order)
        for role, data in given.items()
    )
    if names is None and truth.is_declared and answers.is_declared and truth.names != answers.names:
        message = f"actual has {len(truth.names):,} columns and predicted has {len(answers.names):,}."
        raise InputError(f"{message} Give both a column for each label, in the same order.", "predicted")
    arrays = Arrays(actual, Column.of(truth.is_given))
    arrays.check(predicted, "predicted", len(answers.is_given))
    units = None if unit is None else with_blanks_apart(arrays.codes(unit, "unit")[1])
    run = Judged.of(truth, answers, order).run(Origin(), units, "" if unit is None else title_of(unit, "unit"))
    return run, [] if run.cases.sets else [ONE_EACH]


def _is_a_frame(data: Any) -> bool:
    return is_a(data, "pandas", "DataFrame") or is_a(data, "polars", "DataFrame") or is_a(data, "pyarrow", "Table")


def _as_rows(data: Any, role: str) -> Any:
    """A table of flags as it is, and anything else as a list with an item for each case."""
    if _is_a_frame(data) or hasattr(data, "tocoo"):
        return data
    if len(getattr(data, "shape", ())) == 2:
        return np.asarray(data) if np.asarray(data).dtype.kind in "biuf" else np.asarray(data).tolist()
    if isinstance(data, str | bytes | Mapping | Set) or not isinstance(data, Iterable):
        raise InputError(f"{role} must have each case's labels, in a list or as a row of 0 and 1.", role)
    return data.to_pylist() if hasattr(data, "to_pylist") else list(data)


def _are_rows_of_flags(rows: Any) -> bool:
    """Whether the rows are a table, or nested lists that could be an array of 0 and 1."""
    if not isinstance(rows, list):
        return True
    if not (rows and all(isinstance(row, list | tuple | np.ndarray) and len(row) == len(rows[0]) > 1 for row in rows)):
        return False
    return all(
        isinstance(flag, int | float | np.number | np.bool_) and flag in (0, 1) for flag in chain.from_iterable(rows)
    )


def _of_collections(rows: list[Any], role: str) -> Labelling:
    """Each case's labels from its list or set. None and NaN are no set, and any other value is a set of one."""
    is_given = np.ones(len(rows), dtype=bool)
    odd_types = set(map(type, rows)) - {list, set, frozenset, tuple}
    for i in [i for i, row in enumerate(rows) if type(row) in odd_types] if odd_types else ():
        if isinstance(rows[i], str | bytes | Mapping) or (
            not isinstance(rows[i], Iterable) and not is_missing(rows[i])
        ):
            raise InputError(
                f"{role} has {quoted(str(rows[i]))} for a case, but each needs a list of labels. Split texts first, "
                "or read them with from_frame(frame, sets=True).",
                role,
            )
        is_given[i] = isinstance(rows[i], Iterable)
        rows[i] = list(rows[i]) if is_given[i] else []
    column = column_of(list(chain.from_iterable(rows)), role)
    names = ["" if is_missing(label) else name_of(label) for label in column.values]
    if any(map(is_fraction, column.values)):
        raise _not_flags(role)
    return Labelling(
        names, np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.intp)), column.codes, is_given
    )


def _of_flags(data: Any, role: str, names: list[str] | None, order: list[str] | None) -> Labelling:
    """Each case's labels from its row of 0 and 1. A row of NaN is no set."""
    if _is_a_frame(data):
        column_names, columns = columns_in(data.reset_index(drop=True) if hasattr(data, "reset_index") else data, role)
        names = column_names if order is None or set(column_names) <= set(order) else order
        data = np.column_stack([numbers_of(column, role) for column in columns])
    cases, width = data.shape
    check_label_count(width)
    if names is not None and len(names) != width:
        raise InputError(f"{role} has {width:,} columns for {len(names):,} labels. Give a column for each.", role)
    if hasattr(data, "tocoo"):
        sparse = data.tocoo()
        case, code, flags = (array[sparse.data != 0] for array in (sparse.row, sparse.col, sparse.data))
    else:
        step = max(_CELLS_AT_ONCE // max(width, 1), 1)
        places = [start * width + np.flatnonzero(data[start : start + step] != 0) for start in range(0, cases, step)]
        case, code = np.divmod(np.concatenate([np.zeros(0, np.intp), *places]), width)
        flags = data[case, code]
    # Only NaN differs from itself.
    is_given = np.bincount(case[flags != flags], minlength=cases) < width
    if (flags[is_given[case]] != 1).any():
        raise _not_flags(role)
    return Labelling(names or list(map(str, range(width))), case, code, is_given, is_declared=True)


def _not_flags(role: str) -> InputError:
    return InputError(
        f"{role} has numbers other than 0 and 1. Sets of labels take no scores: cut them first, as in scores >= 0.5.",
        role,
    )
