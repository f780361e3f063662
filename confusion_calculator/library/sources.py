"""The ways to a Report. Their keywords are the keys of the API's request, and for a file those of its query."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from confusion_calculator.codecs.readings import notes_of, scenario_of
from confusion_calculator.codecs.request import CHOICES, amended
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.library.columns import column_of
from confusion_calculator.library.counting import count_cases
from confusion_calculator.library.counts import scenario_of_counts
from confusion_calculator.library.files import Origin, existing_file, read
from confusion_calculator.library.report import Report
from confusion_calculator.library.scores import scored_run
from confusion_calculator.library.values import as_json, name_among, name_of
from confusion_calculator.reading import OPTIONS, ReadOptions
from confusion_calculator.scenario.scenario import Scenario


def from_predictions(
    actual: Iterable[object],
    predicted: Iterable[object],
    *,
    labels: Iterable[object] | None = None,
    order: Iterable[object] | None = None,
    positive: object = None,
    **options: object,
) -> Report:
    """The report on one actual and one predicted label for each case.

    Both may be lists, numpy arrays, or pandas or polars series. A case without an actual label is left out, one
    without a prediction is unanswered, and the summary says so.
    `labels` lists every class, in order. `order` does the same and makes them a scale, from low to high, as an ordered
    categorical does. `options` are settings such as `confidence=0.9`, and the inputs of further questions, as in
    the JSON API.
    """
    choices = _choices(options, positive)
    columns = column_of(actual, "actual"), column_of(predicted, "predicted")
    run, classes = count_cases(*columns, labels, order)
    if positive is not None:
        choices["positive"] = name_among(classes, positive)
    return Report(amended(Scenario(run), choices))


def from_scores(
    actual: Iterable[object],
    scores: Iterable[object],
    *,
    positive: object = None,
    threshold: float | None = None,
    second_scores: Iterable[object] | None = None,
    low_scores: bool = False,
    **options: object,
) -> Report:
    """The report on one actual label and one score for each case, with the curves' areas.

    A score at the threshold or above is positive, and a case without one is unanswered. With more than two classes,
    `positive` stands against the rest. `options` are as for `from_predictions`, such as `goal={"recall": 0.9}`.
    """
    choices = _choices(options, None)
    models = {"scores": scores} | ({} if second_scores is None else {"second_scores": second_scores})
    return Report(amended(Scenario(scored_run(actual, models, positive, threshold, low=low_scores)), choices))


def from_counts(
    counts: object,
    labels: Iterable[object] | None = None,
    *,
    order: Iterable[object] | None = None,
    positive: object = None,
    **options: object,
) -> Report:
    """The report on a square matrix with actual classes in rows: nested lists, an array, or a data frame.

    A data frame's rows and columns are matched by name. `order` lists the classes from low to high, which makes them a
    scale and rearranges the matrix. `options` are as for `from_predictions`.
    """
    return Report(scenario_of_counts(counts, labels, order, _choices(options, positive)))


def from_file(
    path: str | os.PathLike[str], *, positive: object = None, swap_axes: bool = False, **options: object
) -> Report:
    """The report on any file that the calculator reads. Its `notes` say what was assumed.

    `options` are as for `from_predictions`, and also steer the reading: `actual="truth"`, `sheet="Run 7"` and so on.
    """
    choices = _choices(options, positive, OPTIONS)
    query = {key: _texts(value) for key, value in options.items() if key in OPTIONS and value is not None}
    query |= {} if positive is None else {"positive": [choices["positive"]]}
    file = existing_file(path, "path")
    origin = Origin(tidy_label(file.name), ReadOptions.from_query(query), swap_axes)
    reading = read(file, origin.how)
    scenario = scenario_of(reading, file.name, swapped=swap_axes)
    choices |= {} if positive is None else {"positive": reading.positive}
    return Report(amended(scenario, choices), notes_of(reading, swapped=swap_axes), origin)


def _choices(options: Mapping[str, object], positive: object, others: Iterable[str] = ()) -> dict[str, Any]:
    known = dict.fromkeys([*CHOICES, *others])
    for key in options:
        if key not in known:
            raise InputError(f"Unknown keyword {quoted(key)}. The keywords are {', '.join(known)}.", key)
    choices = {key: as_json(value) for key, value in options.items() if key in CHOICES}
    return choices if positive is None else {**choices, "positive": name_of(positive)}


def _texts(value: object) -> list[str]:
    """A keyword's value as a query would hold it."""
    plain = as_json(value)
    return [
        str(each).lower() if isinstance(each, bool) else str(each)
        for each in (plain if isinstance(plain, list) else [plain])
    ]
