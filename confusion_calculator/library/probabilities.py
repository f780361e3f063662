"""A label for each case and a probability for each class, from any container, as a run."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from confusion_calculator.core.cases import NO_ANSWER, Cases, Model, Probabilities
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_MODELS, MAX_NAME_LENGTH
from confusion_calculator.core.names import find_class
from confusion_calculator.core.phrases import listed
from confusion_calculator.core.run import Run
from confusion_calculator.core.scales import order_of
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.view import View
from confusion_calculator.library.arrays import Arrays
from confusion_calculator.library.labels import listed_classes, used_labels
from confusion_calculator.library.values import is_unnamed, name_among
from confusion_calculator.reading.cases.probability_tables import (
    as_scores,
    classes_named,
    with_probabilities,
    zeros_note,
)
from confusion_calculator.reading.cases.score_columns import class_of
from confusion_calculator.reading.cases.vectors import softmax
from confusion_calculator.tables.arrays import table_of_numbers
from confusion_calculator.tables.values import is_a, name_of

# So many rows are looked at for negative numbers, which suggest logits.
_ROWS_SEEN = 1000


def probabilities_run(
    actual: Any,
    given: Any,
    labels: Iterable[object] | None,
    by_keyword: Mapping[str, Any],
    positive: object,
    *,
    logits: bool,
) -> tuple[Run, dict[Hashable, str], list[str]]:
    """The run, the name of each class, and notes. `given` is one model's table, or a dict of several."""
    data = {"probabilities": given}
    if isinstance(given, Mapping) and not _holds_columns(given, actual):
        data = {name_of(name)[:MAX_NAME_LENGTH]: of_model for name, of_model in given.items()}
        if not (0 < len(data) == len(given) <= MAX_MODELS and all(data)):
            raise InputError(f"Give 1 to {MAX_MODELS} models, each under a name of its own.", "probabilities")
    tables = {name: table_of_numbers(of_model, name) for name, of_model in data.items()}
    first = next(iter(data))
    arrays, labels = _actual(actual, labels, tables[first].shape[1])
    classes = listed_classes(
        arrays.actual, _labels(arrays, data[first], tables[first], first) if labels is None else labels
    )
    names = tuple(classes.values())
    codes = {label: code for code, label in enumerate(classes)}
    truths = arrays.actual.mapped(np.array([codes.get(label, -1) for label in arrays.actual.values], np.int16))
    cases = Cases(names, truths, np.broadcast_to(np.int64(1), len(truths)), ())
    labelled, models = np.flatnonzero(truths >= 0), []
    for name, table in tables.items():
        arrays.check(data[name], name, len(table))
        if not logits and (table[:_ROWS_SEEN] < 0).any(axis=1).mean() > 0.5:
            raise InputError(f"{name} has negative numbers. If they are logits or logarithms, add logits=True.", name)
        ordered = _in_order(softmax(table) if logits else table, data[name], names, name)
        likeliest = np.where(np.isnan(np.einsum("ij->i", ordered)), NO_ANSWER, ordered.argmax(axis=1)).astype(np.int16)
        models.append(Model(name, likeliest, probabilities=Probabilities(names, ordered)))
    cases = arrays.completed(replace(cases, models=tuple(models)), by_keyword)

    def at(row: int) -> str:
        return f"at position {labelled[row]:,}"

    checked = tuple(
        with_probabilities(cases, model, model.probabilities, model.name, at)
        for model in cases.models
        if model.probabilities
    )
    if not (checked[0].predicted >= 0).any():
        raise InputError("No case has both an actual label and probabilities. Check for missing values.", first)
    place = None if positive is None or len(names) > 2 else find_class(name_among(classes, positive), names)
    is_ordered = None if len(names) == 2 or order_of(names) else False
    view = View(ranked=tuple(range(len(checked))) if len(checked) > 1 else (), positive=place, ordered=is_ordered)
    run = as_scores(Run(replace(cases, models=checked), view))
    return run, classes, zeros_note(run, at)


def _holds_columns(given: Mapping[Any, Any], actual: Any) -> bool:
    """Whether a dict has a column for each class under its name, and no models."""
    if len(np.shape(actual)) != 1 or any(
        table_of_numbers(column, str(name)).shape[1] > 1 for name, column in given.items()
    ):
        return False
    classes = list(map(name_of, used_labels(Arrays(actual).actual)))
    return set(classes) <= set(_named_for(given, classes))


def _actual(actual: Any, labels: Iterable[object] | None, size: int) -> tuple[Arrays, Iterable[object] | None]:
    """The actual labels and the classes in order, which one-hot rows give by the place of their 1."""
    shape: Any = getattr(actual, "shape", None) or np.shape(actual[:1] if isinstance(actual, list) else ())
    if len(shape) != 2 or shape[1] < 2:
        return Arrays(actual), labels
    flags = table_of_numbers(actual, "actual")
    if not (np.isin(flags, (0, 1)).all() and (flags.sum(axis=1) == 1).all()):
        raise InputError("actual has several values for a case, and not a single 1 among them.", "actual")
    if labels is None:
        labels = _columns_of(actual) or range(size)
    order = list(labels)
    if len(order) != flags.shape[1]:
        raise InputError(f"actual has {flags.shape[1]} columns, for {len(order)} classes. Give one for each.", "actual")
    return Arrays([order[place] for place in flags.argmax(axis=1).tolist()]), order


def _columns_of(data: Any) -> list[Any]:
    """A data frame's column names, unless they only count the columns."""
    if isinstance(data, Mapping):
        return list(data)
    if is_a(data, "pandas", "DataFrame"):
        return [] if is_unnamed(data.columns) else list(data.columns)
    return list(data.columns) if is_a(data, "polars", "DataFrame") else list(getattr(data, "column_names", ()))


def _labels(arrays: Arrays, data: Any, table: Floats, title: str) -> list[Any]:
    """The classes of the columns where none are listed: a frame's by name, and else the actual ones in sorted order."""
    used, size = used_labels(arrays.actual), table.shape[1]
    if columns := _columns_of(data):
        by_name = {name_of(label): label for label in used}
        return [by_name.get(name, name) for name in _named_for(columns, list(by_name))]
    if size == len(used) or (size == 1 and len(used) == 2):
        try:
            return sorted(used)
        except TypeError:
            raise InputError(
                "The actual labels cannot be sorted. List the columns' classes in labels=.", "labels"
            ) from None
    if set(used) <= set(range(size)) and 0 in used:
        return list(range(size))
    raise InputError(
        f"{title} has {size} columns, but actual has {len(used)} classes. Give a column for every class, and list "
        "their classes in labels=, as in labels=model.classes_.",
        "labels",
    )


def _named_for(columns: Iterable[object], classes: list[str]) -> list[str]:
    """The class in each of a frame's column names, such as "cat" or "prob_cat"."""
    named = classes_named(list(map(name_of, columns)), classes)
    return [name if name in classes else class_of(name, classes) or name for name in named]


def _in_order(table: Floats, data: Any, names: tuple[str, ...], title: str) -> Floats:
    """The table with a column for each class in turn. One column alone is the second of two classes'."""
    if table.shape[1] == 1 and len(names) == 2:
        return np.column_stack([1 - table[:, 0], table[:, 0]])
    columns = _named_for(_columns_of(data), list(names))
    if set(columns) == set(names) and len(columns) == len(names):
        return table if tuple(columns) == names else table[:, list(map(columns.index, names))]
    if table.shape[1] != len(names) or not set(columns).isdisjoint(names):
        have = listed(columns, 10) if columns else f"{table.shape[1]} columns"
        message = f"{quoted(title)} has {have}, but the classes are {listed(names, 10)}."
        raise InputError(f"{message} Give a column for every class.", "probabilities")
    return table
