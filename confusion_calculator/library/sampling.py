"""The further columns that may come with labels or scores: groups, units, weights and strata."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusion_calculator.core.cases import Cases
from confusion_calculator.library.columns import Column, check_pairing, column_of, index_of, numbers_of, title_of
from confusion_calculator.library.values import is_missing, name_of
from confusion_calculator.reading import ROLES
from confusion_calculator.reading.cases.building import Given, grouping_of, with_design


def with_columns(cases: Cases, actual: Column, given: Mapping[str, Any]) -> Cases:
    """`cases` have a row for each of `actual`'s, and those without a class are left out. `given` is by keyword."""
    labelled = np.flatnonzero(cases.actual >= 0)
    origin = replace(cases.origin, unlabelled=len(cases) - len(labelled))
    cases = replace(cases.rows(labelled) if origin.unlabelled else cases, origin=origin)
    design = {}
    for role, data in given.items():
        title = title_of(data, ROLES[role].noun)
        if role == "weight":
            weights = numbers_of(data, role)
            check_pairing(actual, role, len(weights), index_of(data))
            design[role] = _given(title, weights, weights, np.arange(len(weights))).rows(labelled)
            continue
        column = column_of(data, role)
        check_pairing(actual, role, len(column.codes), column.index)
        if role == "by":
            names = ["" if is_missing(value) else name_of(value) for value in column.values]
            cases = replace(cases, grouping=grouping_of(title, names, column.codes[labelled], len(cases)))
        else:
            blank = np.array([is_missing(value) or value == "" for value in column.values])
            codes = np.where(blank[column.codes], -1, column.codes).astype(np.int32)
            design[role] = _given(title, codes, column.values, column.codes).rows(labelled)
    return with_design(cases, design)


def _given(title: str, values: NDArray[Any], written: Any, places: NDArray[np.intp]) -> Given:
    def at(row: int) -> tuple[str, str]:
        return "" if is_missing(value := written[places[row]]) else name_of(value), f"at position {row:,}"

    return Given(title, values, at)
