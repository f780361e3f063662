"""The ways to a Report. Their keywords are the keys of the API's request, and for a file those of its query."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from confusion_calculator.codecs.readings import notes_of, scenario_of
from confusion_calculator.codecs.request import CHOICES, amended
from confusion_calculator.core.errors import InputError, quoted
from confusion_calculator.core.label_runs import run_of_label
from confusion_calculator.core.matrix import tidy_label
from confusion_calculator.core.names import find_class, in_class_order
from confusion_calculator.core.run import Run
from confusion_calculator.core.typed import parse_number
from confusion_calculator.library.counts import scenario_of_counts
from confusion_calculator.library.files import (
    FileOrigin,
    answered,
    existing_file,
    read_in_memory,
    read_whole,
    sized_classes,
    truth_in,
)
from confusion_calculator.library.label_sets import sets_run
from confusion_calculator.library.labels import labelled_run
from confusion_calculator.library.probabilities import probabilities_run
from confusion_calculator.library.ratings import rating_frame
from confusion_calculator.library.report import Report
from confusion_calculator.library.scores import at_threshold, scored_run
from confusion_calculator.library.values import as_json, by_name, name_among
from confusion_calculator.reading import OPTIONS, ROLES, Input, Reading, ReadOptions
from confusion_calculator.reading.cases.probability_tables import with_handover, zeros_note
from confusion_calculator.reading.cases.raters.layouts import check_option
from confusion_calculator.reading.cases.sets.layouts import REFUSED, refusal_of
from confusion_calculator.scenario.scenario import Scenario
from confusion_calculator.tables.column import widened
from confusion_calculator.tables.values import name_of


def from_predictions(
    actual: Iterable[object],
    predicted: Iterable[object],
    *,
    labels: Iterable[object] | None = None,
    order: Iterable[object] | None = None,
    positive: object = None,
    by: Iterable[object] | None = None,
    unit: Iterable[object] | None = None,
    weight: Iterable[object] | None = None,
    stratum: Iterable[object] | None = None,
    **options: object,
) -> Report:
    """The report on one actual and one predicted label for each case.

    Both may be lists, numpy arrays, or pandas or polars series. A case without an actual label is left out, one
    without a prediction is unanswered, and the summary says so.
    `labels` lists every class, in order. `order` does the same and makes them a scale, from low to high, as an ordered
    categorical does. `options` are settings such as `confidence=0.9`, and the inputs of further questions, as in
    the JSON API.
    `by` gives each case's group. `unit` gives what several cases may be of, such as a patient, `weight` each case's
    sampling weight, and `stratum` the stratum that it was drawn from.
    """
    by_keyword = _given(by=by, unit=unit, weight=weight, stratum=stratum)
    run, classes = labelled_run(actual, predicted, labels, order, by_keyword)
    return Report(amended(Scenario(run), _choices(options, positive, classes=classes)))


def from_scores(
    actual: Iterable[object],
    scores: Iterable[object],
    *,
    positive: object = None,
    threshold: float | None = None,
    second_scores: Iterable[object] | None = None,
    low_scores: bool = False,
    handover: float | None = None,
    by: Iterable[object] | None = None,
    unit: Iterable[object] | None = None,
    weight: Iterable[object] | None = None,
    stratum: Iterable[object] | None = None,
    **options: object,
) -> Report:
    """The report on one actual label and one score for each case, with the curves' areas.

    A score at the threshold or above is positive, and a case without one is unanswered. With more than two classes,
    `positive` stands against the rest. Without a threshold, probabilities are cut at 0.5, logits at 0 and other scores
    at their median. The other keywords are as for `from_predictions`, such as `goal={"recall": 0.9}`.
    """
    choices = _choices(options, None)
    models = {"scores": scores} | _given(second_scores=second_scores)
    by_keyword = _given(by=by, unit=unit, weight=weight, stratum=stratum)
    run, notes = at_threshold(scored_run(actual, models, by_keyword, positive, low=low_scores), threshold)
    notes += zeros_note(run, lambda row: f"in case {row + 1:,} of those with a label")
    return Report(amended(_unchosen(run, threshold, handover), choices), notes)


def from_probabilities(
    actual: Any,
    probabilities: Any,
    *,
    labels: Iterable[object] | None = None,
    positive: object = None,
    logits: bool = False,
    threshold: float | None = None,
    handover: float | None = None,
    by: Iterable[object] | None = None,
    unit: Iterable[object] | None = None,
    weight: Iterable[object] | None = None,
    stratum: Iterable[object] | None = None,
    **options: object,
) -> Report:
    """The report on one actual label for each case and a probability for each class, as `predict_proba` gives them.

    The likeliest class is the prediction, and a row of NaN is unanswered. A dict of such arrays is a ranking of models.

    `labels` lists the columns' classes. Without it, a data frame's go by name, and an array's are the actual classes in
    sorted order. `logits` takes logits or log-likelihoods. Cases with less confidence than `handover` go unanswered,
    and `goal={"error": 0.01}` finds such a cut. The other keywords are as for `from_scores`.
    """
    by_keyword = _given(by=by, unit=unit, weight=weight, stratum=stratum)
    run, classes, notes = probabilities_run(actual, probabilities, labels, by_keyword, positive, logits=logits)
    if threshold is not None:
        if run.cases.scoring is None:
            raise InputError("A threshold needs two classes. Leave it out, or give handover=.", "threshold")
        run, _ = at_threshold(run, threshold)
    choices = _choices(options, positive, classes=classes)
    return Report(amended(_unchosen(run, threshold, handover), choices), notes)


def _unchosen(run: Run, threshold: float | None, handover: float | None) -> Scenario:
    """The run's scenario with any hand-over. Its goals and its ranking may choose what the user did not give."""
    if handover is not None:
        run = with_handover(run, parse_number(str(handover), "handover"))
    given = {"scores": threshold, "handover": handover, "models": None}
    return Scenario(run, unchosen=frozenset(key for key, value in given.items() if value is None))


def from_ratings(ratings: Any, judge: Any = None, *, unit: Iterable[object] | None = None, **options: Any) -> Report:
    """The report on several people's labels for the same items, and on a judge's if there is one.

    `ratings` is a data frame with a column for each person, or a dict of their labels: lists or arrays in the order of
    the items, or dicts by item. None and NaN are gaps. `judge` is one more such column, a dict of several by name,
    or the name of one of those columns. `unit` gives what several items may be of, such as a prompt. The other
    keywords are those of `from_frame`, such as `order` and `pair`.
    """
    for key in _given(**options):
        check_option(key)
    frame, roles = rating_frame(ratings, judge, unit, options.get("where"))
    return from_frame(frame, **roles, **options)


def from_label_sets(
    actual: Any,
    predicted: Any,
    *,
    labels: Iterable[object] | None = None,
    unit: Iterable[object] | None = None,
    show_label: object = None,
    **options: object,
) -> Report:
    """The report on a set of actual labels and a set of predicted ones for each case.

    Each side has a list or set of labels for each case, or is an array, sparse matrix or data frame of 0 and 1 with a
    column for each label. An empty set is an answer, and None is none. `labels` lists every label, in the order of an
    array's columns. `show_label` names the one whose two-by-two is the matrix. The other keywords are as for
    `from_predictions`.
    """
    for key in REFUSED:
        if options.pop(key, None) is not None:
            raise refusal_of(key)
    run, notes = sets_run(actual, predicted, labels, unit)
    if (sets := run.cases.sets) and show_label is not None:
        run = run_of_label(sets, find_class(name_of(show_label), sets.names, "show_label"), run.cases.origin)
    return Report(amended(Scenario(run), _choices(options, None)), notes)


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
    Where the actual classes are in another file or a data frame, `truth` gives it, and `on` the column of ids.
    """
    file = existing_file(path, "path")
    return _read_report(partial(read_whole, file), file.name, positive, swap_axes, options)


def from_frame(frame: object, *, positive: object = None, swap_axes: bool = False, **options: object) -> Report:
    """The report on a data frame of pandas, polars or pyarrow, with a row for each case.

    The keywords are those of `from_file`, and name its columns: `actual="truth"`, `model=["a", "b"]`, `by="language"`.
    Labels are taken as given: "NA" is a class, and "spam" is not "Spam".
    """
    return _read_report(partial(read_in_memory, frame), "", positive, swap_axes, options)


def _read_report(
    source: Callable[[Input | None, ReadOptions], Reading],
    name: str,
    positive: object,
    swapped: bool,
    options: Mapping[str, object],
) -> Report:
    """The report on a file or a frame, with `options` parted into those of the reader and those of the request."""
    choices = _choices(options, positive, OPTIONS)
    given = {key: value for key, value in options.items() if key in OPTIONS and value is not None}
    truth = truth_in(given["truth"]) if "truth" in given else None
    read = partial(source, truth)
    if truth:
        # The option names the input that holds the actual classes, which is the second.
        given["truth"] = "2"
    sizes = by_name(given.pop("class_sizes", None))
    query = {key: _texts(key, value) for key, value in given.items()}
    if isinstance(sizes, dict):
        sizes = in_class_order(sizes, sized_classes(read, ReadOptions.from_query(query)), "class_sizes")
    if sizes is not None:
        query["class_sizes"] = _texts("class_sizes", sizes)
    if positive is not None:
        query["positive"] = [choices["positive"]]
    origin = FileOrigin(tidy_label(name), ReadOptions.from_query(query), swapped, truth)
    reading = answered(read, origin.how)
    scenario = scenario_of(reading, name, swapped=swapped)
    if positive is not None:
        choices["positive"] = reading.positive
    return Report(amended(scenario, choices), notes_of(reading, swapped=swapped), origin)


def _given(**columns: object) -> dict[str, object]:
    """The keywords that are not None."""
    return {keyword: column for keyword, column in columns.items() if column is not None}


def _choices(
    options: Mapping[str, object],
    positive: object,
    also_known: Iterable[str] = (),
    classes: Mapping[Hashable, str] | None = None,
) -> dict[str, Any]:
    """The keywords that are keys of a request, as plain data. Refuses any other that is not `also_known`."""
    known = dict.fromkeys([*CHOICES, *also_known])
    for key in options:
        if key not in known:
            raise InputError(f"Unknown keyword {quoted(key)}. The keywords are {', '.join(known)}.", key)
    choices = {key: as_json(by_name(value, classes)) for key, value in options.items() if key in CHOICES}
    return choices if positive is None else {**choices, "positive": name_among(classes or {}, positive)}


def _texts(key: str, value: object) -> list[str]:
    """A keyword's value as a query would hold it. A dict stands for pairs, as in `where={"split": "test"}`."""
    if isinstance(value, Mapping) and "=" in OPTIONS[key].placeholder:
        return [f"{name_of(name)}={text}" for name, held in value.items() for text in _texts("keep", held)]
    plain = as_json(float(widened(np.asarray(value))) if isinstance(value, np.floating) else value)
    values = plain if isinstance(plain, list) else [plain]
    if key in ROLES and not isinstance(value, str | int | list | tuple) and not ROLES[key].several:
        raise InputError(f"{key} must be the name of a column, and this is a {type(value).__name__}.", key)
    return [str(part).lower() if OPTIONS[key].kind == "switch" else str(part) for part in values]
