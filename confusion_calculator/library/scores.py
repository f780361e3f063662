"""A label and a score for each case, from any container, as a run."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from confusion_calculator.core.cases import Cases, Model, Scoring
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.limits import MAX_NAME_LENGTH, MAX_SCORE
from confusion_calculator.core.names import find_class
from confusion_calculator.core.polarity import positive_of
from confusion_calculator.core.run import Run
from confusion_calculator.core.view import View
from confusion_calculator.library.arrays import Arrays, title_of
from confusion_calculator.library.labels import classes_of
from confusion_calculator.library.values import name_among
from confusion_calculator.reading.cases.building import scored_model
from confusion_calculator.reading.cases.score_scales import first_threshold, odd_scores, without_scores
from confusion_calculator.tables.column import widened
from confusion_calculator.tables.values import is_missing


def scored_run(
    actual: Iterable[object], scores: Mapping[str, Any], by_keyword: Mapping[str, Any], positive: object, *, low: bool
) -> Run:
    """The run of `from_scores`. `scores` has one model's or two, and `by_keyword` the groups and the design.

    With more than two classes, the positive one stands against the rest.
    """
    arrays = Arrays(actual)
    models: list[Model] = []
    for role, data in scores.items():
        numbers, unnamed = arrays.numbers(data, role), role.replace("_", " ").removesuffix("s")
        title = title_of(data, unnamed)
        models.append(scored_model(unnamed if models and title == models[0].name else title, numbers))
    classes = classes_of(arrays.actual)
    names = list(classes.values())
    sought = positive_of(names) if positive is None else find_class(name_among(classes, positive), names)
    if sought is None:
        some = ", ".join(map(quoted, names[:10]))
        raise InputError(f"Say which class high scores point to, with positive=. The classes are {some}.", "positive")
    labels, place = (
        (names, sought) if len(names) == 2 else ([names[sought], f"not {names[sought]}"[:MAX_NAME_LENGTH]], 0)
    )

    def code_of(label: Any) -> int:
        if is_missing(label):
            return -1
        return place if classes.get(label) == names[sought] else 1 - place

    codes = np.array(list(map(code_of, arrays.actual.values)), np.int8).take(arrays.actual.codes)
    if not ((codes >= 0) & (models[0].predicted >= 0)).any():
        raise InputError("No case has both an actual label and a score. Check for missing values.", "scores")
    cases = Cases(tuple(labels), codes, np.ones(len(codes), np.int64), tuple(models), scoring=Scoring(place, low))
    return Run(arrays.completed(cases, by_keyword), View(positive=place))


def at_threshold(run: Run, given: object) -> tuple[Run, list[str]]:
    """The run at the given threshold, or else at the usual one, with notes on what had to be guessed."""
    if given is None:
        notes = []
        if odd := odd_scores(run):
            if odd.are_many:
                way = "If that stands for no score, put NaN in its place. If it is a real score, give threshold=."
                raise InputError(f"{odd.text} {way}", "scores")
            run = without_scores(run, odd.values)
            notes.append(f"{odd.text} It was taken as no score.")
        cut, note = first_threshold(run)
        if cut != View().threshold:
            notes.append(note)
        return run.viewed(threshold=cut), notes
    if not isinstance(given, int | float | np.number) or not abs(float(given)) <= MAX_SCORE:
        raise InputError("threshold must be a number, such as 0.5.", "threshold")
    return run.viewed(threshold=float(widened(np.asarray(given)))), []
