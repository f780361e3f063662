"""A matrix from nested lists, an array or a data frame, as a request holds it."""

from collections.abc import Iterable
from typing import Any

from confusion_calculator.core.errors import InputError, quoted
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


def _from_frame(frame: Any, names: list[str] | None) -> tuple[Any, list[str] | None]:
    """Position cannot be trusted: a crosstab leaves out a class that was never predicted, and may end in totals."""
    counts = as_json(frame.to_numpy())
    rows, columns = (None if _is_unnamed(axis) else list(map(name_of, axis)) for axis in (frame.index, frame.columns))
    own = rows or columns
    if own is None:
        return counts, names
    rows, columns = rows or own, columns or own
    if frame.shape != (len(own), len(own)) or sorted(rows) != sorted(columns) or len(set(own)) < len(own):
        raise InputError(
            "The data frame's rows and columns do not name the same classes, once each. Complete it with "
            "reindex(index=classes, columns=classes, fill_value=0), or pass to_numpy() and labels.",
            "counts",
        )
    if names is not None and sorted(names) != sorted(own):
        raise InputError(
            "labels differ from the data frame's own names. Leave labels out, or pass to_numpy().", "labels"
        )
    if own[-1].casefold() in ("all", "total") and counts[-1] == as_json(frame.iloc[:-1].sum()):
        raise InputError(f"The last row, {quoted(own[-1])}, holds totals. Drop them with iloc[:-1, :-1].", "counts")
    order = names or own
    return [[counts[rows.index(actual)][columns.index(predicted)] for predicted in order] for actual in order], order


def _is_unnamed(axis: Any) -> bool:
    return is_a(axis, "pandas", "RangeIndex") and axis.name is None and list(axis) == list(range(len(axis)))
