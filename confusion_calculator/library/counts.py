"""A matrix from nested lists, an array or a data frame, as a request holds it."""

from collections.abc import Iterable
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import Matrix, check_size
from confusion_calculator.library.values import as_json, is_a, name_of


def counts_and_labels(counts: Any, labels: Iterable[object] | None) -> tuple[Any, list[str] | None]:
    if isinstance(labels, str | set | frozenset) or not isinstance(labels, Iterable | None):
        raise InputError("labels must be a list of class names, in the order of the rows.", "labels")
    names = None if labels is None else list(map(name_of, labels))
    if is_a(counts, "pandas", "DataFrame"):
        return _from_frame(counts, names)
    if is_a(counts, "polars", "DataFrame"):
        return as_json(counts.rows()), names or counts.columns
    return as_json(counts), names


def in_order(matrix: Matrix, order: Iterable[object], *, named: bool) -> Matrix:
    """A matrix without names takes those of `order`. A point of the scale that it lacks gets no cases."""
    if isinstance(order, str | set | frozenset) or not isinstance(order, Iterable):
        raise InputError("order must be a list of class names, from low to high.", "order")
    names = list(map(name_of, order))
    if not named and len(names) == matrix.size and set(names) != set(matrix.labels):
        return Matrix.of(matrix.counts, names)
    if len(set(names)) < len(names) or not set(names) >= set(matrix.labels):
        raise InputError("order must list each of the matrix's classes once, from low to high.", "order")
    check_size(len(names), "order")
    groups = [[matrix.labels.index(name)] if name in matrix.labels else [] for name in names]
    return Matrix.of(
        [[sum(matrix.counts[i][j] for i in row for j in column) for column in groups] for row in groups], names
    )


def _from_frame(frame: Any, names: list[str] | None) -> tuple[Any, list[str] | None]:
    """Position cannot be trusted: a crosstab leaves out a class that was never predicted, and may end in totals."""
    check_size(len(frame))
    counts = as_json(frame.to_numpy())
    if "pred" in str(frame.index.name).casefold() and "pred" not in str(frame.columns.name).casefold():
        message = f"The rows are called {quoted(str(frame.index.name))}, but rows must be the actual classes."
        raise InputError(f"{message} Pass the data frame's .T, or to_numpy() if they are.", "counts")
    rows, columns = (list(map(name_of, axis)) for axis in (frame.index, frame.columns))
    unnamed = _is_unnamed(frame.index), _is_unnamed(frame.columns)
    if all(unnamed):
        return counts, names
    if any(unnamed):
        if rows != columns and sorted(rows) == sorted(columns):
            message = "The data frame numbers its rows and its columns in different orders. Name both axes."
            raise InputError(message, "counts")
        rows = columns = columns if unnamed[0] else rows
    if frame.shape != (len(rows), len(rows)) or sorted(rows) != sorted(columns) or len(set(rows)) < len(rows):
        raise InputError(
            "The data frame's rows and columns do not name the same classes, once each. Complete it with "
            "reindex(index=classes, columns=classes, fill_value=0), or pass to_numpy() and labels.",
            "counts",
        )
    if names is not None and sorted(names) != sorted(rows):
        raise InputError(
            "labels differ from the data frame's own names. Leave labels out, or pass to_numpy().", "labels"
        )
    if rows[-1].casefold() in ("all", "total") and counts[-1] == as_json(frame.iloc[:-1].sum()):
        raise InputError(f"The last row, {quoted(rows[-1])}, holds totals. Drop them with iloc[:-1, :-1].", "counts")
    order = names or rows
    return [[counts[rows.index(actual)][columns.index(predicted)] for predicted in order] for actual in order], order


def _is_unnamed(axis: Any) -> bool:
    return is_a(axis, "pandas", "RangeIndex") and axis.name is None and list(axis) == list(range(len(axis)))
