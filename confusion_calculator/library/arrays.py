"""The arrays that come with the actual labels: predictions, scores, groups, units, weights and strata."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from confusion_calculator.core.cases import Cases, Codes
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.limits import MAX_NAME_LENGTH
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.scores import Floats
from confusion_calculator.reading import ROLES
from confusion_calculator.reading.cases.bands import in_bands, usual_bands
from confusion_calculator.reading.cases.building import Given, grouping_of, with_design
from confusion_calculator.tables.arrays import column_of, numbers_of
from confusion_calculator.tables.column import Column
from confusion_calculator.tables.values import is_a, is_missing, name_of


class Arrays:
    """The actual labels, with which each other array must line up."""

    def __init__(self, actual: Any, column: Column | None = None) -> None:
        """Hold the actual labels. Where they are no array of single labels, `column` has a row for each case."""
        self.actual = column_of(actual, "actual") if column is None else column
        self._index = _index_of(actual)

    def labels(self, data: Any, role: str) -> Column:
        """An array of labels, once it is seen to line up."""
        column = column_of(data, role)
        self.check(data, role, len(column))
        return column

    def codes(self, data: Any, role: str) -> tuple[Column, Codes]:
        """An array of labels, and each case's code, which is -1 for a blank."""
        column = self.labels(data, role)
        blank = column.mapped([is_missing(value) or value == "" for value in column.values])
        return column, np.where(blank, -1, column.codes).astype(np.int32)

    def numbers(self, data: Any, role: str) -> Floats:
        """An array of numbers, once it is seen to line up."""
        numbers = numbers_of(data, role)
        self.check(data, role, len(numbers))
        return numbers

    def completed(self, cases: Cases, given: Mapping[str, Any]) -> Cases:
        """The cases that have a class, with the groups and the design that are `given` for each row, by keyword."""
        labelled = np.flatnonzero(cases.actual >= 0)
        origin = replace(cases.origin, unlabelled=int(cases.count[cases.actual < 0].sum()))
        cases = replace(cases.rows(labelled) if origin.unlabelled else cases, origin=origin)
        design = {}
        for role, data in given.items():
            title = title_of(data, ROLES[role].noun)
            if role == "weight":
                weights = self.numbers(data, role)
                design[role] = Given(title, weights, partial(_written, Column.of(weights))).rows(labelled)
                continue
            column, codes = self.codes(data, role)
            if role == "by":
                names = _group_names(column, title)
                cases = replace(cases, grouping=grouping_of(title, names, column.codes[labelled], len(cases)))
            else:
                design[role] = Given(title, codes, partial(_written, column)).rows(labelled)
        return with_design(cases, design)

    def check(self, data: Any, role: str, cases: int) -> None:
        """Refuse data with this many cases unless it has the actual labels' length, and any index of theirs."""
        if len(self.actual) != cases:
            raise InputError(
                f"actual has {len(self.actual):,} labels and {role} has {cases:,}. "
                "Give one of each for every case, in the same order.",
                role,
            )
        if not cases:
            raise InputError(f"There are no cases. Give actual and {role} a value for each.", "actual")
        if self._index is not None and (index := _index_of(data)) is not None and not self._index.equals(index):
            raise InputError(
                "The two series have different indexes, so their cases may not line up. Match them by index with "
                f"{role}.reindex(actual.index), or by position with {role}.to_numpy().",
                role,
            )


def _group_names(column: Column, title: str) -> Sequence[str]:
    """The group of each of the column's values. Many numbers are cut into bands, as in a file."""
    values = [None if is_missing(value) else value for value in column.values]
    if all(value is None or isinstance(value, Real) for value in values):
        numbers = np.array(values, dtype=np.float64)
        if bands := usual_bands(title, numbers):
            return in_bands(numbers, np.bincount(column.codes, minlength=len(values)), bands)
    return ["" if value is None else name_of(value) for value in values]


def title_of(data: Any, otherwise: str) -> str:
    """What to call a sequence: its own name, if it has one as a Series does."""
    name = getattr(data, "name", None)
    if not isinstance(name, str):
        return otherwise
    return tidy_label(name)[:MAX_NAME_LENGTH].strip() or otherwise


def _index_of(data: Any) -> Any:
    return data.index if is_a(data, "pandas", "Series", "DataFrame") else None


def _written(column: Column, row: int) -> tuple[str, str]:
    """A row's value and its position, as an error would name them."""
    value = column.values[column.codes[row]]
    return "" if is_missing(value) else name_of(value), f"at position {row:,}"
