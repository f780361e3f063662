"""A whole run as a short text: deflated JSON in URL-safe Base64. Users store it, in links and exports with a design.

A live field is matched to a stored one by its name, so one that is renamed or added fails until it is mapped here.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

import msgspec
import numpy as np
from msgspec import structs
from msgspec.structs import asdict

from confusion_calculator.codecs.packed_format import (
    PackedAssessments,
    PackedDesign,
    PackedGrouping,
    PackedModel,
    PackedNumbers,
    PackedOrigin,
    PackedRun,
    PackedScoring,
    PackedSecondScore,
    PackedStated,
    PackedView,
)
from confusion_calculator.codecs.packed_ratings import packed_ratings, with_ratings
from confusion_calculator.core.assessments import Assessment
from confusion_calculator.core.cases import ABSENT, NO_GROUP, Cases, Codes, Design, Grouping, Model, Scoring, Stated
from confusion_calculator.core.compact import compact
from confusion_calculator.core.errors import InputError
from confusion_calculator.core.escapes import deflated, inflated
from confusion_calculator.core.kinds import numbered
from confusion_calculator.core.label_runs import run_of_label
from confusion_calculator.core.label_sets import LabelSets
from confusion_calculator.core.limits import MAX_CLASSES, MAX_MODELS, MAX_NAME_LENGTH, MEGABYTE
from confusion_calculator.core.matrix import label_problems, tidy_label
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats, SecondScore
from confusion_calculator.core.units import check_design
from confusion_calculator.core.view import Class, View

_MOST_ROWS, _FEWEST_ROWS = 30_000, 500
# For each stored key, the field of a Design that it fills.
_AMOUNTS = {"weight": "weight", "mass": "added_weight", "copies": "copies"}
_LONGEST_JSON = 16 * MEGABYTE


def pack(run: Run) -> str:
    cases, grouping, design = run.cases, None, None
    if ratings := packed_ratings(cases.ratings) if cases.ratings else None:
        cases = replace(cases, design=None).rows(np.arange(0))
    if cases.design and cases.design.unit is not None:
        cases = cases.rows(np.lexsort([*(model.predicted for model in cases.models), cases.actual, cases.design.unit]))
    if own := cases.design:
        unit = None if own.unit is None else np.diff(numbered([own.unit], len(cases)), prepend=0).tolist()
        amounts: Any = {
            key: _listed(array) for key, name in _AMOUNTS.items() if (array := getattr(own, name)) is not None
        }
        design = PackedDesign(
            cast(Any, dict(own.columns)), unit, None if own.stratum is None else own.stratum.tolist(), amounts
        )
    if groups := cases.grouping:
        grouping = PackedGrouping(groups.column, groups.names, groups.codes.tolist(), dict(groups.pooled))
    models = [
        PackedModel(
            each.name,
            each.predicted.tolist(),
            None if each.scores is None else _listed(each.scores),
            None if each.confidence is None else _listed(each.confidence),
            each.threshold,
        )
        for each in cases.models
    ]
    rows = cases.classes, cases.actual.tolist(), cases.count.tolist()
    only_right, second, groups_at, assessed, has_stops = cases.stated
    scoring = PackedScoring(**cases.scoring._asdict()) if cases.scoring else None
    stated = PackedStated(only_right, PackedSecondScore(**second._asdict()) if second else None, groups_at)
    origin, view = PackedOrigin(**vars(cases.origin)), PackedView(**vars(run.view))
    table = PackedRun(*rows, models, grouping, design, scoring, stated, origin, view, assessed, has_stops, ratings)
    return deflated(msgspec.json.encode(structs.replace(table, sets=cases.sets)))


def packed_within(run: Run, room: int) -> str:
    """The cases, made as compact as it takes, or as they can be."""
    if run.cases.ratings or run.cases.sets:
        return pack(run)
    cases, rows, retried = compact(run.cases, _MOST_ROWS, run.view), _MOST_ROWS, False
    while True:
        small = compact(cases, rows, run.view)
        text = pack(Run(small, run.view))
        # A compact form's rows pack better than the cases' own, so the first guess at their number is often low.
        spare = 3 * len(text) < 2 * room and small is not cases and not retried
        if not spare and (len(text) <= room or rows <= _FEWEST_ROWS or not (cases.design or cases.scoring)):
            return text
        rows, retried = max(min(rows, len(small)) * room * 9 // (10 * len(text)), _FEWEST_ROWS), retried or spare


@lru_cache(maxsize=4)
def unpack(text: str) -> Run:
    try:
        table = msgspec.json.decode(inflated(text, _LONGEST_JSON), type=PackedRun)
        run = Run(check_design(_cases(table)), _view(table))
        run = with_ratings(run, table.ratings) if table.ratings else run
        run = _with_sets(run, table.sets) if table.sets else run
        run.matrix  # noqa: B018
    except (ValueError, LookupError, RecursionError):
        raise InputError("The packed cases are damaged. Import the file again.", "cases") from None
    return run


def pack_assessments(run: Run) -> str:
    """What the run states of its probabilities, for cases that will be made anew from its counts."""

    def as_shown(found: Assessment) -> Assessment:
        return found if found.positive is None else structs.replace(found, positive=run.place_of(found.positive))

    stated = run.cases.stated
    assessed = [
        structs.replace(each, models={name: as_shown(found) for name, found in each.models.items()})
        for each in stated.assessed
        if run.view.group in (None, each.group)
    ]
    return deflated(msgspec.json.encode(PackedAssessments(_totals(run), tuple(assessed), stated.has_stops)))


def with_assessments(run: Run, text: str) -> Run:
    """The run that states those, unless its counts were changed since."""
    try:
        found = msgspec.json.decode(inflated(text, _LONGEST_JSON), type=PackedAssessments)
    except (ValueError, RecursionError):
        raise InputError("The packed probabilities are damaged. Import the file again.", "probabilities") from None
    stated = run.cases.stated._replace(assessed=found.assessed, has_stops=found.has_stops)
    return Run(replace(run.cases, stated=stated), run.view) if found.totals == _totals(run) else run


def _totals(run: Run) -> list[int]:
    """What a change to the counts would change, and a change of threshold would not."""
    return [*run.sizes, *(() if run.scores else run.hits)]


def _listed(numbers: Floats) -> PackedNumbers:
    known = ~np.isnan(numbers)
    values = np.unique(numbers[known])
    return PackedNumbers(values.tolist(), np.where(known, np.searchsorted(values, numbers), -1).tolist())


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _name(text: str) -> str:
    return tidy_label(text[: 10 * MAX_NAME_LENGTH])


def _cases(table: PackedRun) -> Cases:
    size, scoring, stated = len(table.classes), table.scoring, table.stated

    def codes(listed: Sequence[int], least: int, end: int = 2**31) -> Codes:
        array = np.array(listed, dtype=np.int32)
        _require(len(array) == len(table.count) and array.min(initial=least) >= least and array.max(initial=0) < end)
        return array

    def numbers(given: PackedNumbers) -> Floats:
        found: Floats = np.r_[given.values, np.nan][codes(given.at, -1)]
        return found

    models = tuple(
        Model(
            _name(each.name),
            codes(each.predicted, ABSENT, size),
            numbers(each.scores) if each.scores else None,
            numbers(each.confidence) if each.confidence else None,
            threshold=each.threshold,
        )
        for each in table.models
    )
    _require(0 < len(models) <= MAX_MODELS and size <= MAX_CLASSES and not any(label_problems(table.classes)))
    _require(scoring is None or size == 2)
    _require(all(m.scores is None or (scoring and not np.isnan(m.scores[m.predicted >= 0]).any()) for m in models))
    _require(all(m.confidence is None or ((m.confidence >= 0) & (m.confidence <= 1)).all() for m in models))
    only_right, second = stated.only_right, stated.second_score
    _require(only_right is None or np.shape(only_right) == (len(models),) * 2)
    grouping = design = None
    if groups := table.grouping:
        names = tuple(map(_name, groups.names))
        _require(len(set(names)) == len(names) and all(names))
        grouping = Grouping(_name(groups.column), names, codes(groups.codes, NO_GROUP, len(names)), groups.pooled)
    if own := table.design:
        columns: dict[str, str] = {role: _name(name) for role, name in own.columns.items()}
        _require(bool(columns))
        unit = None if own.unit is None else codes(own.unit, 0, 2).cumsum()
        amounts: dict[str, Any] = {_AMOUNTS[key]: numbers(given) for key, given in own.amounts.items()}
        design = Design(columns, unit, stratum=None if own.stratum is None else codes(own.stratum, 0), **amounts)
    actual, count = codes(table.actual, 0, size), np.array(table.count, dtype=np.int64)
    return Cases(
        tuple(map(_name, table.classes)),
        actual,
        count,
        models,
        grouping,
        design,
        Scoring(**asdict(scoring)) if scoring else None,
        Stated(
            only_right,
            SecondScore(**asdict(second)) if second else None,
            stated.groups_at,
            table.assessed,
            table.has_stops,
        ),
        Origin(**asdict(table.origin)).checked(),
    )


def _with_sets(run: Run, sets: LabelSets) -> Run:
    """The run with the cases that follow from these sums."""
    _require(
        not any(label_problems(sets.names)) and all(name == _name(name) for name in [*sets.names, sets.unit_column])
    )
    _require(sets.exact <= sets.answered > 0 and len(run.cases.models) == 1 and not run.cases.grouping)
    _require(len(run.cases.classes) == 2 and not run.regroups_classes)
    for label in sets.labels:
        _require(
            min(sets.cells_of(label)) >= 0 and label.unanswered <= sets.unanswered and label.unreplaced <= label.fn
        )
        _require(all(place < len(sets.labels) and 0 < cases <= label.fn for place, cases in label.replaced_by))
    return Run(run_of_label(sets, sets.shown, run.cases.origin).cases, run.view)


def _view(table: PackedRun) -> View:
    view, places = table.view, range(len(table.models))
    sources = [code for _, codes in view.classes or () for code in codes]
    _require(all(place in places for place in (view.model, view.rival or 0, *view.ranked)))
    _require(len(set(view.ranked)) == len(view.ranked) != 1)
    _require(len(view.classes or ()) <= MAX_CLASSES and set(sources) <= set(range(len(table.classes))))
    _require(view.group is None or (table.grouping and view.group in table.grouping.names))
    classes = None if view.classes is None else tuple(Class(_name(name), codes) for name, codes in view.classes)
    return replace(View(**asdict(view)), classes=classes)
