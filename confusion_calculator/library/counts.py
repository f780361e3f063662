"""A matrix from nested lists, an array or a data frame, as a request holds it."""

from collections.abc import Iterable
from typing import Any

from confusion_calculator.codecs.request import amended, scenario_from
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import check_size
from confusion_calculator.core.names import check_order, in_class_order
from confusion_calculator.core.run import Run
from confusion_calculator.library.values import as_json, is_unnamed
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.tables.values import is_a, name_of


def scenario_of_counts(
    counts: object, labels: Iterable[object] | None, order: Iterable[object] | None, choices: dict[str, Any]
) -> Scenario:
    """The scenario of `from_counts`. `choices` are its other keywords, as a request holds them."""
    rows, names = _counts_and_labels(counts, labels)
    request = {"counts": rows, "labels": names}
    if isinstance(unanswered := choices.get("unanswered"), dict):
        shown = scenario_from(request).run.labels
        choices = {**choices, "unanswered": in_class_order(unanswered, shown, "unanswered", 0)}
    if order is None:
        return scenario_from(request | choices)
    given = scenario_from(request).run
    run = _in_order(given, order, named=names is not None)
    moved = run.labels != given.labels and set(given.labels) <= set(run.labels)
    if moved and (by_place := [key for key, value in choices.items() if _goes_by_place(key, value)]):
        message = f"order moves the classes, so it is unclear which order {by_place[0]} is in."
        raise InputError(f"{message} Give the counts and labels in the scale's order.", "order")
    return amended(Scenario(Run.of(run.matrix).viewed(ordered=True)), choices)


def _goes_by_place(key: str, value: object) -> bool:
    """Whether a keyword's value depends on the order of the classes."""
    if key == "population" and isinstance(value, dict):
        return not isinstance(value.get("sizes"), dict)
    return isinstance(value, list | dict)


def _counts_and_labels(counts: Any, labels: Iterable[object] | None) -> tuple[Any, list[str] | None]:
    names = None if labels is None else _names_in(labels, "labels", "in the order of the rows")
    if is_a(counts, "pandas", "DataFrame"):
        return _from_frame(counts, names)
    if is_a(counts, "polars", "DataFrame"):
        return as_json(counts.rows()), names or counts.columns
    return as_json(counts), names


def _names_in(labels: object, keyword: str, order: str) -> list[str]:
    """The names of the classes that a keyword lists. A text or a set is refused, since it gives no order."""
    if isinstance(labels, str | set | frozenset) or not isinstance(labels, Iterable):
        raise InputError(f"{keyword} must be a list of class names, {order}.", keyword)
    return list(map(name_of, labels))


def _in_order(run: Run, order: Iterable[object], *, named: bool) -> Run:
    """The run with its classes in this order. A point of the scale that it lacks gets no cases.

    A matrix without names takes those of `order`.
    """
    names = _names_in(order, "order", "from low to high")
    if not named and len(names) == len(run.labels) and set(names) != set(run.labels):
        return run.renamed(names)
    check_order(names, run.labels, "order")
    check_size(len(names), "order")
    return run.reordered(names)


def _from_frame(frame: Any, names: list[str] | None) -> tuple[Any, list[str] | None]:
    """The counts and class names of a pandas data frame, with rows and columns matched by name.

    Position cannot be trusted: a crosstab leaves out a class that was never predicted, and may end in totals.
    """
    check_size(len(frame))
    frame = frame.T if _has_predictions_in_rows(frame) else frame
    counts = as_json(frame.to_numpy())
    rows, columns = (list(map(name_of, axis)) for axis in (frame.index, frame.columns))
    unnamed = is_unnamed(frame.index), is_unnamed(frame.columns)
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


def _has_predictions_in_rows(frame: Any) -> bool:
    """Whether the names of a frame's axes say that its rows are predictions, as in a printed crosstab."""
    from confusion_calculator.reading.words import LIKELY, cue_of

    def lean_to_predicted(axis: Any) -> float:
        cue = cue_of(" ".join(str(name) for name in axis.names if name is not None))
        if not cue or cue.strength < LIKELY:
            return 0
        return cue.strength if cue.axis == "predicted" else -cue.strength

    return lean_to_predicted(frame.index) > lean_to_predicted(frame.columns)
