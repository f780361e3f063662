"""The classes of two arrays of labels, and their cases. Labels are taken as given: those that differ stay apart."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from confusion_calculator.core.cases import NO_ANSWER, Cases, Model
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_CLASSES, MAX_NAME_LENGTH, MIN_CLASSES
from confusion_calculator.core.names import check_order, natural_order
from confusion_calculator.core.pooling import merged
from confusion_calculator.core.run import Run
from confusion_calculator.core.scales import order_of
from confusion_calculator.core.view import View
from confusion_calculator.library.arrays import Arrays
from confusion_calculator.library.values import is_fraction
from confusion_calculator.tables.arrays import column_of
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.tally import RowTally
from confusion_calculator.tables.values import is_missing, name_of


def labelled_run(
    actual: Any,
    predicted: Any,
    labels: Iterable[object] | None,
    scale: Iterable[object] | None,
    by_keyword: Mapping[str, Any],
) -> tuple[Run, dict[Hashable, str]]:
    """The run of `from_predictions`, and each class's name by its label. `by_keyword` has the groups and design."""
    arrays = Arrays(actual)
    both = {"actual": arrays.actual, "predicted": arrays.labels(predicted, "predicted")}
    tally = RowTally.of([column.codes for column in both.values()])
    entries = {role: column.take(tally.firsts) for role, column in both.items()}
    used = {role: used_labels(column) for role, column in entries.items()}
    order, ordered = _classes(used, labels, scale, arrays.actual.scale or both["predicted"].scale)
    classes, places = _named(order), {label: i for i, label in enumerate(order)}
    truths, answers = (
        side.mapped([places.get(label, NO_ANSWER) for label in side.values]) for side in entries.values()
    )
    if not ((truths >= 0) & (answers >= 0)).any():
        raise InputError("No case has both an actual and a predicted label. Check for missing values.")
    cases = Cases(tuple(classes.values()), truths, tally.sizes, (Model("", answers),))
    if by_keyword:
        cases = replace(cases, count=np.ones_like(tally.sizes)).rows(tally.entries)
    return Run(merged(arrays.completed(cases, by_keyword)), View(ordered=ordered)), classes


def _classes(
    used: dict[str, list[Any]],
    labels: Iterable[object] | None,
    scale: Iterable[object] | None,
    categories: list[Any] | None,
) -> tuple[list[Any], bool | None]:
    """The classes in order, and whether that is a scale. `categories` are an ordered categorical's."""
    if scale is not None:
        if labels is not None:
            raise InputError("order already lists every class. Leave labels out.", "order")
        return _listed_classes(used, scale, "order"), True
    if labels is not None:
        listed = _listed_classes(used, labels, "labels")
        return listed, True if listed == categories else None
    classes = _found_classes(used, categories)
    if categories and len(classes) == len(categories):
        return classes, True
    if len(classes) == MIN_CLASSES:
        return classes, None
    places = None if categories else order_of(list(map(name_of, classes)))
    return (classes, False) if places is None else ([classes[i] for i in places], None)


def classes_of(actual: Column) -> dict[Hashable, str]:
    """The name of each class among the actual labels. If there is only one, its opposite is added."""
    used = used_labels(actual)
    if len(used) == 1:
        used.append(type(used[0])(not used[0]) if used[0] in (0, 1) else f"not {name_of(used[0])}")
    return _named(_found_classes({"actual": used, "predicted": []}, actual.scale))


def listed_classes(actual: Column, labels: Iterable[object]) -> dict[Hashable, str]:
    """The name of each of these labels, which must hold all the actual ones."""
    return _named(_listed_classes({"actual": used_labels(actual)}, labels, "labels"))


def used_labels(column: Column) -> list[Any]:
    """The labels that some case has."""
    return [label for label in dict.fromkeys(column.used()) if not is_missing(label)]


def _found_classes(used: dict[str, list[Any]], scale: list[Any] | None) -> list[Any]:
    """The classes that occur: those of an ordered categorical's `scale` first, and the rest sorted.

    Refuses labels that look like scores, and two arrays of which only one holds numbers.
    """
    scale = scale or []
    for role, labels in used.items():
        if fraction := next((label for label in labels if is_fraction(label) and label not in scale), None):
            raise InputError(
                f"{role} holds numbers such as {fraction:.4g}, which look like probabilities or scores and not like "
                f"labels. Give them to from_scores, or turn them into labels first, as with {role} >= 0.5. "
                "If they are classes, list them in labels=.",
                role,
            )
    classes = list(dict.fromkeys([*scale, *used["actual"], *used["predicted"]]))
    _check_number(len(classes))
    kinds = [{isinstance(label, Real) for label in labels} for labels in used.values()]
    if all(kinds) and kinds[0].isdisjoint(kinds[1]) and set(used["actual"]).isdisjoint(used["predicted"]):
        raise InputError(
            f"actual has labels such as {used['actual'][0]!r} and predicted such as {used['predicted'][0]!r}, so no "
            "prediction could be right. Write both in the same way first.",
            "predicted",
        )
    return classes[: len(scale)] + sorted(classes[len(scale) :], key=_by_value_or_name)


def _listed_classes(used: dict[str, list[Any]], labels: Iterable[object], keyword: str) -> list[Any]:
    """The classes that a keyword lists, once they are seen to hold every label in use."""
    listed = column_of(labels, keyword)
    order = ["" if is_missing(listed.values[code]) else listed.values[code] for code in listed.codes]
    check_order(order, dict.fromkeys(chain.from_iterable(used.values())), keyword)
    _check_number(len(order))
    return order


def _check_number(classes: int) -> None:
    if classes < MIN_CLASSES:
        raise InputError(f"Fewer than {MIN_CLASSES} classes occur. List all the classes in labels=.", "labels")
    if classes > MAX_CLASSES:
        raise InputError(
            f"Found {classes:,} classes, and the limit is {MAX_CLASSES}. Check that these are labels and not ids or "
            "scores, or merge some classes first."
        )


def _by_value_or_name(label: object) -> tuple[int, Any]:
    """A sort key: numbers by their values, and then other labels in the natural order of their names."""
    return (0, label) if isinstance(label, Real) else (1, natural_order(name_of(label)))


def _named(order: Sequence[Hashable]) -> dict[Hashable, str]:
    """Each label's name. Refuses one that is blank, too long, or the same as another's."""
    owners: dict[str, Hashable] = {}
    for label in order:
        name = name_of(label)
        if not name:
            raise InputError(
                f"The label {label!r} is blank. Give it a name, or put None in its place to leave those out."
            )
        if len(name) > MAX_NAME_LENGTH:
            raise InputError(f"The label {quoted(name)} is too long. Shorten it to {MAX_NAME_LENGTH} characters.")
        if owners.setdefault(name, label) is not label:
            raise InputError(
                f"The labels {owners[name]!r} and {label!r} differ, but both would be called {quoted(name)}. "
                "Make them equal if they are one class, or rename one."
            )
    return {label: name for name, label in owners.items()}
