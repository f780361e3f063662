"""A label and a score for each case, from any container, as scores by step."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from confusion_calculator.analyses.scores.answer import Thresholding
from confusion_calculator.analyses.scores.question import SCORES
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH, MAX_SCORE
from confusion_calculator.core.matrix import Matrix
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.scores import Floats, Scores, Steps, paired
from confusion_calculator.core.origin import Uncounted
from confusion_calculator.library.columns import Column, column_of
from confusion_calculator.library.counting import check_pairing, classes_of
from confusion_calculator.library.values import is_missing, name_among
from confusion_calculator.scenario.scenario import Scenario, find_class


def scored_scenario(
    actual: Iterable[object], models: dict[str, Any], positive: object, threshold: float | None, *, low: bool
) -> Scenario:
    """`models` has the scores of one model or two, under their keywords."""
    column = column_of(actual, "actual")
    numbers = [_numbers(data, role, column) for role, data in models.items()]
    classes = classes_of(column)
    names = list(classes.values())
    told = positive_of(names) if positive is None else find_class(name_among(classes, positive), names)
    if told is None:
        some = ", ".join(map(quoted, names[:10]))
        raise InputError(f"Say which class high scores point to, with positive=. The classes are {some}.", "positive")
    sides = [-1 if is_missing(label) else int(classes.get(label) == names[told]) for label in column.values]
    side, scored = np.array(sides, np.int8).take(column.codes), np.logical_and.reduce([~np.isnan(n) for n in numbers])
    first, *others = ((scores[scored & (side == 1)], scores[scored & (side == 0)]) for scores in numbers)
    if not sum(map(len, first)):
        raise InputError("No case has both an actual label and a score. Check for missing values.", "scores")
    steps, titles = Steps.of(*first, low=low), [_title(data, role) for role, data in models.items()]
    labels, place = (names, told) if len(names) == 2 else ([names[told], f"not {names[told]}"[:MAX_NAME_LENGTH]], 0)
    second = paired(titles[1], first, others[0], low=low) if others else None
    scores = Scores(titles[0], steps, place, _threshold(steps, threshold), second)
    matrix = Matrix.of(scores.counts, labels)
    unanswered = tuple(int((~scored & (side == (i == place))).sum()) for i in (0, 1))
    uncounted = Uncounted(len(side) - matrix.total, unanswered).beside(matrix)
    return Scenario(matrix, place, uncounted=uncounted, asked={SCORES.key: Thresholding(scores)})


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


def _threshold(steps: Steps, given: float | None) -> float:
    if given is None:
        if not all(0 <= steps.sign * end <= 1 for end in steps.values[[0, -1]]):
            raise InputError("These scores are not probabilities, so give the cut with threshold=.", "threshold")
        return 0.5
    if not isinstance(given, int | float | np.number) or not abs(given) <= MAX_SCORE:
        raise InputError("threshold must be a number, such as 0.5.", "threshold")
    return float(given)
