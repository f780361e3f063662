"""A label and a score for each case, from any container, as scores by step."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from confusion_calculator.core.cases import NO_ANSWER, Cases, Model, Scoring
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH, MAX_SCORE
from confusion_calculator.core.origin import Origin
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.run import Run
from confusion_calculator.core.scores import Floats
from confusion_calculator.core.view import View
from confusion_calculator.library.columns import Column, column_of
from confusion_calculator.library.counting import check_pairing, classes_of
from confusion_calculator.library.values import is_missing, name_among
from confusion_calculator.scenario.scenario import find_class


def scored_run(
    actual: Iterable[object], models: dict[str, Any], positive: object, threshold: float | None, *, low: bool
) -> Run:
    """`models` has the scores of one model or two, under their keywords."""
    column = column_of(actual, "actual")
    numbers = [_numbers(data, role, column) for role, data in models.items()]
    classes = classes_of(column)
    names = list(classes.values())
    told = positive_of(names) if positive is None else find_class(name_among(classes, positive), names)
    if told is None:
        some = ", ".join(map(quoted, names[:10]))
        raise InputError(f"Say which class high scores point to, with positive=. The classes are {some}.", "positive")
    labels, place = (names, told) if len(names) == 2 else ([names[told], f"not {names[told]}"[:MAX_NAME_LENGTH]], 0)
    codes = [-1 if is_missing(v) else place if classes.get(v) == names[told] else 1 - place for v in column.values]
    code = np.array(codes, np.int8).take(column.codes)
    scored = tuple(
        Model(_title(data, role), np.isnan(own) * np.int8(NO_ANSWER), own)
        for (role, data), own in zip(models.items(), numbers, strict=True)
    )
    origin, scoring = Origin(unlabelled=int((code < 0).sum())), Scoring(place, low)
    cases = Cases(tuple(labels), code, np.ones(len(code), np.int64), scored, scoring=scoring, origin=origin)
    known = numbers[0][(code >= 0) & ~np.isnan(numbers[0])]
    if not len(known):
        raise InputError("No case has both an actual label and a score. Check for missing values.", "scores")
    return Run(cases.rows(code >= 0), View(threshold=_threshold(known, threshold), positive=place))


def _numbers(data: Any, role: str, actual: Column) -> Floats:
    """A missing score is NaN."""
    try:
        if not hasattr(data, "__array__") or np.ma.isMaskedArray(data) or np.asarray(data).dtype == object:
            numbers = np.array([math.nan if is_missing(value) else value for value in data], dtype=np.float64)
        else:
            numbers = np.asarray(data, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{role} must be a list, array or series with one number for each case.", role) from None
    if numbers.ndim == 0 or numbers.shape[1:] not in ((), (1,)):
        raise InputError(f"{role} has the shape {numbers.shape}. Give the positive class's column alone.", role)
    if (np.abs(numbers) > MAX_SCORE).any():
        raise InputError(f"{role} has a value that is infinite, or past {MAX_SCORE:g}. Clip it first.", role)
    index = getattr(data, "index", None)
    check_pairing(actual, role, len(numbers), None if callable(index) else index)
    return numbers.ravel()


def _title(data: Any, role: str) -> str:
    name = getattr(data, "name", None)
    return name[:MAX_NAME_LENGTH] if name and isinstance(name, str) else role.replace("_", " ")[:-1]


def _threshold(scores: Floats, given: float | None) -> float:
    if given is None:
        if not 0 <= scores.min() <= scores.max() <= 1:
            raise InputError("These scores are not probabilities, so give the cut with threshold=.", "threshold")
        return 0.5
    if not isinstance(given, int | float | np.number) or not abs(given) <= MAX_SCORE:
        raise InputError("threshold must be a number, such as 0.5.", "threshold")
    return float(given)
