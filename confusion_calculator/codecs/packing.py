"""A whole run as a short text: deflated JSON in URL-safe Base64. Users store it, in links and exports with a design."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal, cast

import msgspec
import numpy as np
from msgspec import Meta

from confusion_calculator.core.cases import ABSENT, NO_GROUP, Cases, Codes, Design, Grouping, Model, Scoring, Stated
from confusion_calculator.core.compact import compact
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.escapes import deflated, inflated
from confusion_calculator.core.kinds import numbered
from confusion_calculator.core.limits import MAX_CLASSES, MAX_COUNT, MAX_MODELS, MAX_NAME_LENGTH, MAX_SCORE, MEGABYTE
from confusion_calculator.core.matrix import label_problems, tidy_label
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.schema import Count, Record
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.units import check_design
from confusion_calculator.core.view import Class, View

_MOST_ROWS, _FEWEST_ROWS = 30_000, 500
_LONGEST_JSON = 16 * MEGABYTE
_Code = Annotated[int, Meta(ge=ABSENT, le=2**31 - 1)]
_Amount = Annotated[float, Meta(ge=-2 * MAX_SCORE, le=2 * MAX_SCORE)]


class _Numbers(Record, frozen=True):
    """Each distinct number once, and for each row its place among them, or -1 for none."""

    values: list[_Amount]
    at: list[_Code]


class _Model(Record, frozen=True, omit_defaults=True):
    name: str
    predicted: list[_Code]
    scores: _Numbers | None = None


class _Grouping(Record, frozen=True):
    column: str
    names: tuple[str, ...]
    codes: list[_Code]
    pooled: dict[str, Count]


class _Design(Record, frozen=True):
    columns: dict[Literal["unit", "weight", "stratum"], str]
    # Rows go unit by unit, so each unit's code is given as its rise from the row before.
    unit: list[_Code] | None
    stratum: list[_Code] | None
    amounts: dict[Literal["weight", "mass", "copies"], _Numbers]


class _Table(Record, frozen=True):
    classes: tuple[str, ...]
    actual: list[_Code]
    count: list[Count]
    models: list[_Model]
    grouping: _Grouping | None
    design: _Design | None
    scoring: Scoring | None
    stated: Stated
    origin: Origin
    view: View


def pack(run: Run) -> str:
    cases, grouping, design = run.cases, None, None
    if cases.design and cases.design.unit is not None:
        cases = cases.rows(np.lexsort([*(model.predicted for model in cases.models), cases.actual, cases.design.unit]))
    if own := cases.design:
        unit = None if own.unit is None else np.diff(numbered([own.unit], len(cases)), prepend=0).tolist()
        amounts: Any = {
            key: _listed(array) for key in ("weight", "mass", "copies") if (array := getattr(own, key)) is not None
        }
        design = _Design(
            cast(Any, dict(own.columns)), unit, None if own.stratum is None else own.stratum.tolist(), amounts
        )
    if groups := cases.grouping:
        grouping = _Grouping(groups.column, groups.names, groups.codes.tolist(), dict(groups.pooled))
    models = [
        _Model(each.name, each.predicted.tolist(), None if each.scores is None else _listed(each.scores))
        for each in cases.models
    ]
    rows = cases.classes, cases.actual.tolist(), cases.count.tolist()
    return deflated(
        msgspec.json.encode(
            _Table(*rows, models, grouping, design, cases.scoring, cases.stated, cases.origin, run.view)
        )
    )


def packed_within(run: Run, room: int) -> str:
    """Cases with a design, made as compact as it takes, or as they can be."""
    cases, rows, retried = compact(run.cases, _MOST_ROWS, run.view.threshold), _MOST_ROWS, False
    while True:
        small = compact(cases, rows, run.view.threshold)
        text = pack(Run(small, run.view))
        # A compact form's rows pack better than the cases' own, so the first guess at their number is often low.
        spare = 3 * len(text) < 2 * room and small is not cases and not retried
        if not spare and (len(text) <= room or rows <= _FEWEST_ROWS):
            return text
        rows, retried = max(min(rows, len(small)) * room * 9 // (10 * len(text)), _FEWEST_ROWS), retried or spare


@lru_cache(maxsize=4)
def unpack(text: str) -> Run:
    try:
        table = msgspec.json.decode(inflated(text, _LONGEST_JSON), type=_Table)
        run = Run(check_design(_cases(table)), _view(table))
        run.matrix  # noqa: B018
    except (ValueError, LookupError, RecursionError):
        raise InputError("The packed cases are damaged. Import the file again.", "cases") from None
    return run


def _listed(numbers: Floats) -> _Numbers:
    known = ~np.isnan(numbers)
    values = np.unique(numbers[known])
    return _Numbers(values.tolist(), np.where(known, np.searchsorted(values, numbers), -1).tolist())


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _name(text: str) -> str:
    return tidy_label(text[: 10 * MAX_NAME_LENGTH])


def _cases(table: _Table) -> Cases:
    size, scoring, stated = len(table.classes), table.scoring, table.stated

    def codes(listed: Sequence[int], least: int, end: int = 2**31) -> Codes:
        array = np.array(listed, dtype=np.int32)
        _require(len(array) == len(table.count) and array.min(initial=least) >= least and array.max(initial=0) < end)
        return array

    def numbers(given: _Numbers) -> Floats:
        found: Floats = np.r_[given.values, np.nan][codes(given.at, -1)]
        return found

    models = tuple(
        Model(_name(each.name), codes(each.predicted, ABSENT, size), numbers(each.scores) if each.scores else None)
        for each in table.models
    )
    _require(0 < len(models) <= MAX_MODELS and size <= MAX_CLASSES and not any(label_problems(table.classes)))
    _require(scoring is None or (size == 2 and scoring.positive in (0, 1)))
    _require(all(m.scores is None or (scoring and not np.isnan(m.scores[m.predicted >= 0]).any()) for m in models))
    only_right, second = stated.only_right, stated.second_score
    _require(
        only_right is None
        or (
            np.shape(only_right) == (len(models),) * 2
            and 0 <= min(map(min, only_right)) <= max(map(max, only_right)) <= MAX_COUNT
        )
    )
    _require(
        second is None or (0 <= second.auc <= 1 and abs(second.difference) <= 1 and 0 <= second.standard_error <= 2)
    )
    grouping = design = None
    if groups := table.grouping:
        names = tuple(map(_name, groups.names))
        _require(len(set(names)) == len(names) and all(names))
        grouping = Grouping(_name(groups.column), names, codes(groups.codes, NO_GROUP, len(names)), groups.pooled)
    if own := table.design:
        columns: dict[str, str] = {role: _name(name) for role, name in own.columns.items()}
        _require(bool(columns))
        unit = None if own.unit is None else codes(own.unit, 0, 2).cumsum()
        amounts: dict[str, Any] = {key: numbers(given) for key, given in own.amounts.items()}
        design = Design(columns, unit, stratum=None if own.stratum is None else codes(own.stratum, 0), **amounts)
    actual, count = codes(table.actual, 0, size), np.array(table.count, dtype=np.int64)
    return Cases(
        tuple(map(_name, table.classes)),
        actual,
        count,
        models,
        grouping,
        design,
        scoring,
        stated,
        table.origin.checked(),
    )


def _view(table: _Table) -> View:
    view, places = table.view, range(len(table.models))
    sources = [code for each in view.classes or () for code in each.sources]
    _require(
        all(place in places for place in (view.model, view.rival or 0, *view.ranked)) and view.positive in (None, 0, 1)
    )
    _require(len(set(view.ranked)) == len(view.ranked) != 1 and abs(view.threshold) <= 2 * MAX_SCORE)
    _require(len(view.classes or ()) <= MAX_CLASSES and set(sources) <= set(range(len(table.classes))))
    _require(view.group is None or (table.grouping and view.group in table.grouping.names))
    return replace(view, classes=view.classes and tuple(Class(_name(name), own) for name, own in view.classes))
