"""A whole run as a short text: deflated JSON in URL-safe Base64. The page holds it, and users store it in links and
exports.

`pack` and `unpack` keep every row and the view. They leave out only the tables of probabilities, which `reducing.py`
has replaced beforehand. `packed_within` also fits the text into some room, by making the cases compact first:
`core/compact.py` says what that loses.

A packed text may come from anyone, so `unpack` checks all of it. The fields of an origin, a view and a scoring are
matched to the stored ones by name, so one that is renamed or added fails until it is mapped here.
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

# The sizes of compact form that `packed_within` starts from and gives up at.
_MOST_ROWS, _FEWEST_ROWS = 30_000, 500
# For each stored key, the field of a Design that it fills.
_AMOUNTS = {"weight": "weight", "mass": "added_weight", "copies": "copies"}
_LONGEST_JSON = 16 * MEGABYTE


def pack(run: Run) -> str:
    """The run as text, with all of its rows."""
    cases, ratings, grouping = run.cases, None, None
    if cases.ratings:
        # The rows follow from the ratings, so none is stored.
        ratings = packed_ratings(cases.ratings)
        cases = replace(cases, design=None).rows(np.arange(0))
    if cases.design and cases.design.unit is not None:
        cases = cases.rows(np.lexsort([*(model.predicted for model in cases.models), cases.actual, cases.design.unit]))
    if groups := cases.grouping:
        grouping = PackedGrouping(groups.column, groups.names, groups.codes.tolist(), dict(groups.pooled))
    models = [
        PackedModel(
            model.name,
            model.predicted.tolist(),
            _packed_numbers(model.scores),
            _packed_numbers(model.confidence),
            model.threshold,
        )
        for model in cases.models
    ]
    only_right, second, groups_at, assessed, has_stops = cases.stated
    table = PackedRun(
        cases.classes,
        cases.actual.tolist(),
        cases.count.tolist(),
        models,
        grouping,
        _packed_design(cases.design) if cases.design else None,
        PackedScoring(**cases.scoring._asdict()) if cases.scoring else None,
        PackedStated(only_right, PackedSecondScore(**second._asdict()) if second else None, groups_at),
        PackedOrigin(**vars(cases.origin)),
        PackedView(**vars(run.view)),
        assessed,
        has_stops,
        ratings,
        cases.sets,
    )
    return deflated(msgspec.json.encode(table))


def _packed_design(design: Design) -> PackedDesign:
    """The stored form of a design whose rows go unit by unit."""
    unit = None if design.unit is None else np.diff(numbered([design.unit], len(design.unit)), prepend=0).tolist()
    stratum = None if design.stratum is None else design.stratum.tolist()
    amounts: Any = {
        key: numbers for key, name in _AMOUNTS.items() if (numbers := _packed_numbers(getattr(design, name)))
    }
    return PackedDesign(cast(Any, dict(design.columns)), unit, stratum, amounts)


def packed_within(run: Run, room: int) -> str:
    """The run as a text of at most `room` characters, or else as short as compaction can make it.

    Ratings, sets of labels, and cases with neither a design nor scores are packed whole, at any length.
    """
    if run.cases.ratings or run.cases.sets:
        return pack(run)
    cases = compact(run.cases, _MOST_ROWS, run.view)
    rows, has_grown = _MOST_ROWS, False
    while True:
        small = compact(cases, rows, run.view)
        text = pack(Run(small, run.view))
        # A compact form's rows pack better than the cases' own, so the first guess at their number is often low.
        # One that fills under two thirds of the room is tried again with more rows, once.
        if 3 * len(text) < 2 * room and small is not cases and not has_grown:
            has_grown = True
        elif len(text) <= room or rows <= _FEWEST_ROWS or not (cases.design or cases.scoring):
            return text
        # The next guess would fill nine tenths of the room, at this text's length for each row.
        rows = max(min(rows, len(small)) * room * 9 // (10 * len(text)), _FEWEST_ROWS)


@lru_cache(maxsize=4)
def unpack(text: str) -> Run:
    """The run that `pack` made into this text. Raises an InputError if it is damaged."""
    try:
        table = msgspec.json.decode(inflated(text, _LONGEST_JSON), type=PackedRun)
        run = Run(check_design(_cases(table)), _view(table))
        run = with_ratings(run, table.ratings) if table.ratings else run
        run = _with_sets(run, table.sets) if table.sets else run
        # Making the matrix checks its counts and names.
        run.matrix  # noqa: B018
    except (ValueError, LookupError, RecursionError):
        raise InputError("The packed cases are damaged. Import the file again.", "cases") from None
    return run


def pack_assessments(run: Run) -> str:
    """The figures of the run's probabilities as text, for a summary that has counts and no packed cases."""

    def as_shown(assessment: Assessment) -> Assessment:
        return (
            assessment
            if assessment.positive is None
            else structs.replace(assessment, positive=run.place_of(assessment.positive))
        )

    stated = run.cases.stated
    assessed = [
        structs.replace(in_group, models={name: as_shown(assessment) for name, assessment in in_group.models.items()})
        for in_group in stated.assessed
        if run.view.group in (None, in_group.group)
    ]
    return deflated(msgspec.json.encode(PackedAssessments(_totals(run), tuple(assessed), stated.has_stops)))


def with_assessments(run: Run, text: str) -> Run:
    """The run with the figures that `pack_assessments` stored, unless its counts were changed since."""
    try:
        stored = msgspec.json.decode(inflated(text, _LONGEST_JSON), type=PackedAssessments)
    except (ValueError, RecursionError):
        raise InputError("The packed probabilities are damaged. Import the file again.", "probabilities") from None
    stated = run.cases.stated._replace(assessed=stored.assessed, has_stops=stored.has_stops)
    return run.with_cases(stated=stated) if stored.totals == _totals(run) else run


def _totals(run: Run) -> list[int]:
    """The totals that show whether counts were edited. A change of threshold leaves them as they are."""
    return [*run.sizes, *(() if run.scores else run.hits)]


def _packed_numbers(numbers: Floats | None) -> PackedNumbers | None:
    if numbers is None:
        return None
    known = ~np.isnan(numbers)
    values = np.unique(numbers[known])
    return PackedNumbers(values.tolist(), np.where(known, np.searchsorted(values, numbers), -1).tolist())


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _name(text: str) -> str:
    return tidy_label(text[: 10 * MAX_NAME_LENGTH])


def _cases(table: PackedRun) -> Cases:
    """The stored cases, checked. Raises a ValueError or a LookupError if they are damaged."""
    size, scoring, stated = len(table.classes), table.scoring, table.stated

    def codes(listed: Sequence[int], least: int, end: int = 2**31) -> Codes:
        array = np.array(listed, dtype=np.int32)
        _require(len(array) == len(table.count) and array.min(initial=least) >= least and array.max(initial=0) < end)
        return array

    def numbers(given: PackedNumbers) -> Floats:
        column: Floats = np.r_[given.values, np.nan][codes(given.at, -1)]
        return column

    models = tuple(
        Model(
            _name(stored_model.name),
            codes(stored_model.predicted, ABSENT, size),
            numbers(stored_model.scores) if stored_model.scores else None,
            numbers(stored_model.confidence) if stored_model.confidence else None,
            threshold=stored_model.threshold,
        )
        for stored_model in table.models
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
    if stored_design := table.design:
        columns: dict[str, str] = {role: _name(name) for role, name in stored_design.columns.items()}
        _require(bool(columns))
        unit = None if stored_design.unit is None else codes(stored_design.unit, 0, 2).cumsum()
        amounts: dict[str, Any] = {_AMOUNTS[key]: numbers(given) for key, given in stored_design.amounts.items()}
        design = Design(
            columns, unit, stratum=None if stored_design.stratum is None else codes(stored_design.stratum, 0), **amounts
        )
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
    """The stored view, checked against the cases that it is of."""
    view, places = table.view, range(len(table.models))
    sources = [code for _, codes in view.classes or () for code in codes]
    _require(all(place in places for place in (view.model, view.rival or 0, *view.ranked)))
    _require(len(set(view.ranked)) == len(view.ranked) != 1)
    _require(len(view.classes or ()) <= MAX_CLASSES and set(sources) <= set(range(len(table.classes))))
    _require(view.group is None or (table.grouping and view.group in table.grouping.names))
    classes = None if view.classes is None else tuple(Class(_name(name), codes) for name, codes in view.classes)
    return replace(View(**asdict(view)), classes=classes)
